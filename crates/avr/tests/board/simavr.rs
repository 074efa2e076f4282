//! Holds the emulator to simavr.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use fairground_avr::{Board, OpenPins, Snapshot, Wiring};

use crate::assembler::{self, Dice, FOREVER, RET, bytes, ldi, lds};
use crate::tools::{built, load, output_of, root, scratch, serial, tin_can_alley_hex};

static SIMAVR_RUN: LazyLock<PathBuf> = LazyLock::new(|| compile("benches/baselines/simavr_run.c"));

fn compile(source: &str) -> PathBuf {
    let program = scratch().join(Path::new(source).file_stem().unwrap());
    let flags = ["-O2", "-Wall", "-Werror", "-I/usr/include/simavr", "-lsimavr", "-o"];
    output_of(Command::new("cc").arg(root().join(source)).args(flags).arg(&program));
    program
}

#[test]
fn firmware_prints_the_same() {
    // simavr reads 0 on an open pin.
    let open_pins = OpenPins { lowest: 0, highest: 0, noise: 0.0 };
    let wiring = Wiring { open_pins, ..Wiring::default() };
    let sketches = ["workload", "timers", "lcd_hello", "library_tour", "blink", "sleeper"];
    let runs = sketches.map(|name| (built(name), 4.5)).into_iter();
    for (hex, seconds) in runs.chain([(tin_can_alley_hex(), 400.0)]) {
        let theirs = output_of(Command::new(&*SIMAVR_RUN).arg(&hex).arg(seconds.to_string()));
        let ours = serial(&mut Board::new(&load(&hex), &wiring, 1).unwrap(), seconds);
        assert!(!ours.is_empty());
        assert_eq!(ours, String::from_utf8(theirs).unwrap(), "{}", hex.display());
    }
}

#[test]
fn the_libraries_keep_the_same_time_except_where_simavr_leaves_the_datasheet() {
    let hex = built("timing_tour");
    let theirs = output_of(Command::new(&*SIMAVR_RUN).arg(&hex).arg("2"));
    let ours = serial(&mut Board::new(&load(&hex), &Wiring::default(), 1).unwrap(), 2.0);
    let theirs = String::from_utf8(theirs).unwrap();
    assert_eq!((ours.lines().count(), theirs.lines().count()), (12, 12));
    let by_the_datasheet = [
        // 101 counts of 4 µs. In simavr, PWM does not reach the input register.
        "pwm pulse / 100 4",
        // A conversion starts on an edge of its 125 kHz clock, so each takes 14 periods in all.
        "conversions ms 11",
        // Every 64 ms. simavr clears WDIE even when the watchdog is only an interrupt.
        "barks 5",
    ];
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        assert!(ours == theirs || by_the_datasheet.contains(&ours), "{ours}, not {theirs}");
    }
    assert!(by_the_datasheet.iter().all(|line| ours.contains(line)), "{ours}");
}

#[test]
fn random_instructions_leave_the_same_state_at_the_same_cycle() {
    let programs: Vec<_> = (0..400).map(|seed| random_program(&mut Dice::new(seed))).collect();
    let framed = |words: &Vec<u16>| {
        let ram = assembler::board(words).snapshot().ram;
        [bytes(&[2 * words.len() as u16]), bytes(words), ram].concat()
    };
    let input = scratch().join("programs.bin");
    fs::write(&input, programs.iter().flat_map(framed).collect::<Vec<_>>()).unwrap();
    let simavr = compile("crates/avr/tests/board/simavr_state.c");
    let states = output_of(Command::new(simavr).stdin(File::open(input).unwrap()));
    assert_eq!(states.len(), programs.len() * 0x905);

    for (seed, (words, state)) in programs.iter().zip(states.chunks(0x905)).enumerate() {
        let data = &state[5..];
        let theirs = Snapshot {
            cycles: u32::from_le_bytes(state[..4].try_into().unwrap()).into(),
            pc: 2 * (words.len() as u32 - 1),
            sp: u16::from_le_bytes([data[0x5D], data[0x5E]]),
            sreg: state[4],
            registers: data[..32].to_vec(),
            ram: data[0x100..].to_vec(),
        };
        for shortcuts in [false, true] {
            let mut board = assembler::board(words);
            board.set_shortcuts(shortcuts);
            board.advance_cycles(theirs.cycles).unwrap();
            assert_eq!(board.snapshot(), theirs, "seed {seed}, shortcuts {shortcuts}");
        }
    }
}

/// Every kind of instruction. SREG is pushed after each, so that no wrong flag goes unseen.
fn random_program(dice: &mut Dice) -> Vec<u16> {
    const GPIOR0: u16 = 0x1E;
    let all: Vec<u16> = (0..32).collect();
    let mut words = vec![];
    for r in 0..32 {
        words.extend([ldi(r, dice.byte()), assembler::two(0x2C00, r, r | 16)]);
    }
    for _ in 0..300 {
        let (d, here) = (dice.below(26), words.len() as u16);
        let point = |pair: u16, at: u16| [ldi(pair, at & 0xFF), ldi(pair + 1, at >> 8)];
        let (ram, store) = (0x101 + dice.below(0x100), dice.pick(&[0, 0x200]));
        match dice.below(20) {
            0..=5 => words.push(dice.arithmetic(&all)),
            6..=8 => words.extend(dice.chain(&all)),
            9 => words.extend([dice.skip(&all), dice.arithmetic(&all)]),
            // MOVW twice, the signed multiplications, ADIW and SBIW
            10 => words.extend([0x0100 | dice.below(256), 0x0100 | dice.below(256)]),
            11 => words.push(0x0200 | dice.below(512)),
            12 => words.push(0x9600 | dice.below(512)),
            13 => {
                let modes = [(30, 1), (30, 2), (28, 9), (28, 10), (26, 12), (26, 13), (26, 14)];
                let (pair, mode) = dice.pick(&modes);
                words.extend(point(pair, ram));
                words.push(0x9000 | store | d << 4 | mode);
            }
            14 => {
                let (pair, mode) = dice.pick(&[(30, 0), (28, 8)]);
                words.extend(point(pair, ram));
                words.push(0x8000 | dice.below(0x4000) & 0x2C07 | store | d << 4 | mode);
            }
            // A skip over LDS or STS
            15 => words.extend([0xFC00 | dice.below(32) << 4, lds(d, ram)[0] | store, ram]),
            16 => {
                words.extend(point(30, dice.below(2 * here)));
                words.push(dice.pick(&[0x95C8, 0x9004 | d << 4, 0x9005 | d << 4]));
            }
            // OUT, then SBI, CBI, SBIC or SBIS, then IN
            17 => {
                let bit = 0x9800 | dice.below(4) << 8 | GPIOR0 << 3 | dice.below(8);
                words.extend([0xBA0E | dice.below(32) << 4, bit, 0xB20E | d << 4]);
            }
            // A call of each kind to a RET, and a jump of each kind past it
            18 => match dice.below(3) {
                0 => words.extend([0xD001, 0xC001, RET]),
                1 => words.extend([0x940E, here + 4, 0x940C, here + 5, RET]),
                _ => {
                    let [call, jump] = [point(30, here + 6), point(30, here + 7)];
                    words.extend([&call[..], &[0x9509], &jump, &[0x9409, RET]].concat());
                }
            },
            // PUSH and POP, and a countdown
            _ => words.extend([
                0x920F | d << 4,
                0x900F | dice.below(32) << 4,
                0x940A | d << 4,
                0xF7F1,
            ]),
        }
        words.extend([0xB60F, 0x920F]);
    }
    words.push(FOREVER);
    words
}
