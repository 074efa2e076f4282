//! The AVR core, from the AVR Instruction Set Manual.

pub mod alu;
mod decode;
mod execute;
mod fuse;
mod op;
mod running;

pub use fuse::LONGEST_FUSED;
pub use op::{Op, Pointer, Z};

pub const FLASH_BYTES: usize = 32 * 1024;
pub const FLASH_WORDS: usize = FLASH_BYTES / 2;
pub const RAM_START: usize = 0x100;
pub const RAM_END: usize = 0x900;

// The core's own registers in the data space.
pub const SPL: u16 = 0x5D;
pub const SPH: u16 = 0x5E;
pub const SREG: u16 = 0x5F;

pub type Ops = [Op; FLASH_WORDS];

/// Flash, decoded once. Each table has an entry for every word, since a jump may land anywhere.
pub struct Program {
    pub flash: Box<[u8; FLASH_BYTES]>,
    pub single: Box<Ops>,
    /// As `single`, but where a common run of instructions starts, one entry does the whole run.
    pub fused: Box<Ops>,
}

impl Program {
    /// `image` has `None` where the file put nothing.
    pub fn new(image: &[Option<u8>]) -> Program {
        let flash: Box<[u8; FLASH_BYTES]> = table(|address| image[address].unwrap_or(0xFF));
        let word = |pc: usize| {
            let address = pc % FLASH_WORDS * 2;
            u16::from_le_bytes([flash[address], flash[address + 1]])
        };
        let single: Box<Ops> = table(|pc| match image[pc * 2] {
            None => Op::Unprogrammed,
            Some(_) => decode::decode(pc as u16, word(pc), word(pc + 1)),
        });
        let fused = table(|pc| fuse::fuse(pc as u16, &single[pc..]));
        Program { flash, single, fused }
    }
}

fn table<T, const N: usize>(entry: impl Fn(usize) -> T) -> Box<[T; N]> {
    let entries: Box<[T]> = (0..N).map(entry).collect();
    entries.try_into().unwrap_or_else(|_| unreachable!("there are N entries"))
}

#[derive(Clone)]
pub struct Cpu {
    /// The 32 registers and RAM, at their data addresses.
    pub data: [u8; RAM_END],
    /// In words.
    pub pc: u16,
    pub sp: u16,
    pub sreg: u8,
    pub cycle: u64,
    /// When interrupts were last enabled. One more instruction runs before any is taken.
    pub enabled_at: u64,
    /// From where and to where the last jump, call or return went.
    pub last_jump: (u16, u16),
}

impl Cpu {
    pub fn new(cycle: u64) -> Cpu {
        let sp = RAM_END as u16 - 1;
        Cpu { data: [0; RAM_END], pc: 0, sp, sreg: 0, cycle, enabled_at: 0, last_jump: (0, 0) }
    }

    #[inline(always)]
    pub fn register(&self, number: u8) -> u8 {
        self.data[usize::from(number)]
    }

    #[inline(always)]
    pub fn set_register(&mut self, number: u8, value: u8) {
        self.data[usize::from(number)] = value;
    }

    #[inline(always)]
    pub fn pair(&self, low: u8) -> u16 {
        let low = usize::from(low);
        u16::from_le_bytes([self.data[low], self.data[low + 1]])
    }

    #[inline(always)]
    pub fn set_pair(&mut self, low: u8, value: u16) {
        let low = usize::from(low);
        [self.data[low], self.data[low + 1]] = value.to_le_bytes();
    }
}
