//! The analog comparator, against the datasheet's tables.

use fairground_avr::{Board, Pin};

use crate::assembler::{self, FOREVER, NOP, RETI, SEI, inc, lds, rjmp, set};

const ACSR: u16 = 0x50;

fn hold(board: &mut Board, voltages: &[(Pin, f64)]) {
    voltages.iter().for_each(|&(pin, volts)| board.set_voltage(pin, Some(volts)));
    board.advance(0.001).unwrap();
    assert_eq!(board.warnings(), []);
}

#[test]
fn the_output_says_which_input_is_higher() {
    let [ain0, ain1, a2] = [Pin::digital(6), Pin::digital(7), Pin::analog(2)];
    // ACSR, ADCSRB, and the output with AIN0 at 2 V, A2 at 3 V, and AIN1 at 1, 1.5 and 2.5 V.
    for (control, multiplexer, outputs) in [
        (0x00, 0x00, [true, true, false]),
        (0x40, 0x00, [true, false, false]),
        (0x00, 0x40, [false; 3]),
        (0x80, 0x00, [false; 3]),
    ] {
        let setup = [set(0x7C, 2), set(0x7B, multiplexer), set(ACSR, control)].concat();
        let poll = [&lds(2, ACSR)[..], &[rjmp(2, 0)]].concat();
        let mut board = assembler::board(&[setup, poll].concat());
        for (volts, output) in [1.0, 1.5, 2.5].into_iter().zip(outputs) {
            hold(&mut board, &[(ain0, 2.0), (a2, 3.0), (ain1, volts)]);
            assert_eq!(board.snapshot().registers[2] & 0x20 != 0, output, "{control} {volts}");
        }
    }
}

#[test]
fn the_chosen_edges_interrupt() {
    // Both edges, falling and rising, while the output goes up three times and down twice.
    for (edges, interrupts) in [(0, 5), (2, 2), (3, 3)] {
        let mut words = vec![NOP; 48];
        (words[0], words[46], words[47]) = (rjmp(0, 48), inc(2), RETI);
        words.extend([&set(ACSR, 0x08 | edges)[..], &[SEI, FOREVER]].concat());
        let mut board = assembler::board(&words);
        let before = board.snapshot().registers[2];
        for volts in [1.0, 2.1, 1.9, 4.0, 0.0, 2.1] {
            hold(&mut board, &[(Pin::digital(7), 2.0), (Pin::digital(6), volts)]);
        }
        assert_eq!(board.snapshot().registers[2].wrapping_sub(before), interrupts);
    }
}
