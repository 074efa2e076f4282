//! Tin Can Alley on an Arduino Uno. avr-libc supplies the vector table, and calls `main`.

#![no_std]
#![no_main]
#![feature(abi_avr_interrupt, asm_experimental_arch)]

mod board;
mod registers;

use tin_can_alley::Stall;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut stall = Stall::open(board::Uno::start());
    loop {
        stall.play_batch();
        stall.await_button();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    board::halt()
}
