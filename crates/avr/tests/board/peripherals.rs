//! The peripherals, through the Arduino libraries, against the datasheet's formulas.

use fairground_avr::{Board, Button, Digit, FaultKind, Led, Level, Pin, WarningKind, Wiring};

use crate::assembler::{self, FOREVER, NOP, RETI, SEI, SLEEP, inc, ldi, lds, rjmp, set};
use crate::tools::{backpack, board, serial, tap, with_button};

fn console(wiring: &Wiring) -> Board {
    let mut board = board("console", wiring);
    assert_eq!(serial(&mut board, 0.02), "reset 1\r\n");
    board
}

fn tell(board: &mut Board, line: &str) {
    board.send_serial(format!("{line}\n").as_bytes());
    board.advance(0.005).unwrap();
}

fn answer(board: &mut Board, seconds: f64) -> i64 {
    serial(board, seconds).trim().parse().unwrap()
}

fn ask(board: &mut Board, line: &str) -> i64 {
    tell(board, line);
    answer(board, 0.02)
}

/// The cycles at which a pin changed since recording began, and whether it went high.
fn edges(board: &mut Board, pin: u8) -> Vec<(u64, bool)> {
    let changes = board.take_pin_changes().into_iter().filter(|c| c.pin == Pin::digital(pin));
    changes.skip(1).map(|change| (change.cycle, change.level == Level::High)).collect()
}

/// The cycles that a steady wave spends high, and its period.
fn wave(board: &mut Board, pin: u8) -> (u64, u64) {
    board.advance(0.05).unwrap();
    board.record_pins(true);
    board.advance(0.07).unwrap();
    let edges = edges(board, pin);
    let rise = edges.iter().position(|edge| edge.1).unwrap();
    (edges[rise + 1].0 - edges[rise].0, edges[rise + 2].0 - edges[rise].0)
}

fn warnings(board: &Board) -> Vec<WarningKind> {
    board.warnings().iter().map(|warning| warning.kind).collect()
}

/// Reads one byte off a serial line.
fn decode_frame(edges: &[(u64, bool)], bit: u64) -> u8 {
    let start = edges.iter().find(|edge| !edge.1).unwrap().0;
    let level = |at| edges.iter().rfind(|edge| edge.0 <= at).unwrap().1;
    (0..8).map(|index| u8::from(level(start + bit * (2 * index + 3) / 2)) << index).sum()
}

#[test]
fn serial_goes_both_ways_and_shows_on_the_pin() {
    let mut board = console(&Wiring::default());
    board.record_pins(true);
    assert_eq!(ask(&mut board, "+ 100000 -30000"), 70_000);
    assert_eq!(decode_frame(&edges(&mut board, 1), 17 * 8), b'7');
    board.record_pins(true);
    ask(&mut board, "S 0x53");
    assert_eq!(decode_frame(&edges(&mut board, 8), 16_000_000 / 9600), 0x53);
}

#[test]
fn pwm_has_the_datasheets_duty_and_period() {
    let leds = [3, 5, 6, 9, 10, 11].map(|pin| Led::to_ground(Pin::digital(pin))).to_vec();
    let mut board = console(&Wiring { leds, ..Wiring::default() });
    for (index, pin) in [3, 5, 6, 9, 10, 11].into_iter().enumerate() {
        for level in [1, 64, 254] {
            ask(&mut board, &format!("w {pin} {level}"));
            let fast = matches!(pin, 5 | 6);
            let (high, period) = if fast { (level + 1, 256) } else { (2 * level, 510) };
            assert_eq!(wave(&mut board, pin), (high * 64, period * 64), "D{pin} at {level}");
            assert!((board.led(index) - level as f64 / 255.0).abs() < 0.02);
        }
    }
    ask(&mut board, "v 1500");
    board.advance(0.05).unwrap();
    assert_eq!(wave(&mut board, 9), (1500 * 16, 20_000 * 16));
}

#[test]
fn a_tone_has_its_pitch_and_ends() {
    let mut board = console(&Wiring::default());
    board.record_pins(true);
    ask(&mut board, "t 7 1000");
    board.advance(1.0).unwrap();
    let rises: Vec<_> = edges(&mut board, 7).into_iter().filter(|edge| edge.1).collect();
    assert_eq!(rises.len(), 500);
    assert!((rises[499].0 - rises[0].0).abs_diff(499 * 16_000) < 200);
}

#[test]
fn the_converter_reads_voltages_and_open_pins() {
    let mut board = console(&Wiring { voltages: vec![(Pin::analog(1), 1.0)], ..Wiring::default() });
    assert_eq!(ask(&mut board, "a 1"), 204);
    let mut levels = vec![];
    for _ in 0..10 {
        let readings: Vec<_> = (0..100).map(|_| ask(&mut board, "a 0") as f64).collect();
        let mean = readings.iter().sum::<f64>() / 100.0;
        let spread = (readings.iter().map(|r| (r - mean).powi(2)).sum::<f64>() / 99.0).sqrt();
        assert!((299.0..401.0).contains(&mean) && (1.5..2.5).contains(&spread), "{mean} {spread}");
        levels.push(mean);
        board.power_cycle();
        serial(&mut board, 0.02);
    }
    assert!(levels.iter().any(|level| (level - levels[0]).abs() > 20.0));
    assert_eq!([ask(&mut board, "d 14 2"), ask(&mut board, "a 0")], [1, 1023]);
    ask(&mut board, "r 3");
    assert_eq!(ask(&mut board, "a 1"), 930);
}

#[test]
fn the_converter_runs_free_or_on_a_timer() {
    // 100 ms holds 961 conversions of 13 clocks at 125 kHz, or 97 overflows of Timer0.
    for (trigger, conversions) in [(0, 960..963), (4, 97..100)] {
        let mut board = console(&Wiring::default());
        tell(&mut board, &format!("f {trigger}"));
        let count = answer(&mut board, 0.2);
        assert!(conversions.contains(&count), "{count}");
    }
}

#[test]
fn the_eeprom_survives_a_power_cycle() {
    let mut board = console(&Wiring { eeprom: vec![(5, 42)], ..Wiring::default() });
    ask(&mut board, "e 1023 7");
    board.power_cycle();
    assert_eq!(serial(&mut board, 0.02), "reset 1\r\n");
    assert_eq!(["E 5", "E 1023", "E 6"].map(|line| ask(&mut board, line)), [42, 7, 255]);
}

#[test]
fn an_interrupt_counts_every_bounce() {
    for (bounce, calls) in [(0.0, 2..=2), (0.003, 6..=18)] {
        let buttons = vec![Button { bounce, ..Button::to_ground(Pin::digital(2)) }];
        let mut board = console(&Wiring { buttons, ..Wiring::default() });
        ask(&mut board, "i 1");
        tap(&mut board);
        assert!(calls.contains(&ask(&mut board, "c")));
    }
}

#[test]
fn pulses_are_timed_and_counted() {
    let buttons = vec![Button { bounce: 0.0, ..Button::to_ground(Pin::digital(8)) }];
    let mut board = console(&Wiring { buttons, ..Wiring::default() });
    tell(&mut board, "p 8");
    tap(&mut board);
    // pulseIn counts turns of a loop, so it misses the time spent in interrupts.
    assert!((99_000..100_000).contains(&answer(&mut board, 0.0)));
    tell(&mut board, "C 0");
    tap(&mut board);
    tap(&mut board);
    assert_eq!(answer(&mut board, 0.0), 200_000 / 64);
    assert_eq!(ask(&mut board, "T 40"), 320);
}

#[test]
fn power_down_stops_the_timers_until_a_pin_or_the_watchdog_wakes_it() {
    let mut board = console(&with_button());
    assert!(ask(&mut board, "P") <= 1);
    ask(&mut board, "i 2");
    tell(&mut board, "z");
    assert_eq!(serial(&mut board, 100.0), "");
    tap(&mut board);
    assert!(answer(&mut board, 0.0) <= 1);
    ask(&mut board, "X");
    tell(&mut board, "z");
    assert_eq!(serial(&mut board, 0.2), "");
    assert!(answer(&mut board, 0.05) <= 1);
}

#[test]
fn the_watchdog_resets_a_sketch_that_stops_feeding_it() {
    let mut board = console(&Wiring::default());
    ask(&mut board, "x 3");
    tell(&mut board, "k 1000");
    assert_eq!(serial(&mut board, 1.12 + 0.065), "0\r\n");
    assert_eq!(serial(&mut board, 0.02), "reset 8\r\n");
    assert_eq!(serial(&mut board, 1.0), "");
}

#[test]
fn the_watchdog_is_off_after_its_reset_as_the_bootloader_leaves_it() {
    // Counts its starts in r2, and starts the watchdog unless MCUSR has WDRF: SBRS r17, 3.
    let arm = [&lds(17, 0x54)[..], &[inc(2), ldi(16, 0x08), 0xFF13, 0x9300, 0x60, FOREVER]];
    let mut board = assembler::board(&arm.concat());
    let before = board.snapshot().registers[2];
    for (seconds, starts) in [(0.016 + 0.064, 1), (0.002, 2), (1.0, 2)] {
        board.advance(seconds).unwrap();
        assert_eq!(board.snapshot().registers[2].wrapping_sub(before), starts);
    }
}

#[test]
fn spi_clocks_its_byte_out_and_reads_miso() {
    for (mode, samples_on_rise) in [(0x00, true), (0x04, false), (0x08, false), (0x0C, true)] {
        let wiring = Wiring { voltages: vec![(Pin::digital(12), 5.0)], ..Wiring::default() };
        let mut board = console(&wiring);
        assert_eq!(ask(&mut board, &format!("s 0 {mode}")), 255);
        board.record_pins(true);
        ask(&mut board, &format!("s 0xA7 {mode}"));
        let (data, clock) = (edges(&mut board.clone(), 11), edges(&mut board, 13));
        assert_eq!((clock.len(), clock[2].0 - clock[0].0), (16, 16));
        let samples = clock.iter().filter(|edge| edge.1 == samples_on_rise);
        let bits = samples.map(|at| data.iter().rfind(|edge| edge.0 < at.0).unwrap().1);
        assert_eq!(bits.fold(0, |byte, bit| byte << 1 | u8::from(bit)), 0xA7);
    }
}

#[test]
fn i2c_finds_the_backpack_and_reads_it_back() {
    for (display, found) in [(None, -1), (backpack("16x2"), 0x27)] {
        let mut board = console(&Wiring { display, ..Wiring::default() });
        assert_eq!(ask(&mut board, "I"), found);
        assert_eq!(ask(&mut board, "R 0x27 0xA9"), if found < 0 { -1 } else { 0xA9 });
    }
}

#[test]
fn multiplexed_digits_look_steady() {
    let digit = |common| Digit {
        segments: [2, 3, 4, 5, 6, 7, 8].map(Pin::digital),
        point: Some(Pin::digital(9)),
        lit_high: true,
        select: Some((Pin::digital(common), false)),
    };
    let digits = (10..14).map(digit).collect();
    let mut board = board("digits", &Wiring { digits, ..Wiring::default() });
    board.advance(3.1).unwrap();
    for _ in 0..100 {
        board.advance(0.0071).unwrap();
        let lit = [0, 1, 2, 3].map(|index| board.digit(index));
        assert_eq!(lit.map(fairground_avr::segments_to_char), ['1', '2', '3', '7'].map(Some));
        assert_eq!(lit.map(|segments| segments >> 7), [0, 1, 0, 0]);
    }
}

#[test]
fn doubtful_wiring_and_missing_peripherals_are_reported() {
    let mut board = console(&with_button());
    tap(&mut board);
    ask(&mut board, "w 2 255");
    tap(&mut board);
    ask(&mut board, "o");
    let d2 = Pin::digital(2);
    let expected = [
        WarningKind::FloatingButton(d2),
        WarningKind::ShortCircuit(d2),
        WarningKind::FloatingComparator,
    ];
    assert_eq!(warnings(&board), expected);

    board.send_serial(b"q\n");
    assert!(matches!(board.advance(0.1).unwrap_err().kind, FaultKind::NotEmulated(_)));
    board.power_cycle();
    board.send_serial(b"j 0x3000\n");
    assert_eq!(board.advance(0.1).unwrap_err().kind, FaultKind::OutsideProgram(0x6000));
}

/// Starts Timer0, whose overflow handler counts in r2.
fn with_overflow(main: &[u16]) -> Board {
    let mut words = vec![NOP; 34];
    (words[0], words[32], words[33]) = (rjmp(0, 34), inc(2), RETI);
    words.extend([set(0x53, 1), set(0x45, 1), set(0x6E, 1)].as_flattened());
    words.extend(main);
    assembler::board(&words)
}

#[test]
fn an_interrupt_takes_four_cycles_and_four_more_from_sleep() {
    let running = [&[SEI][..], &[NOP; 300]].concat();
    // The timer starts at cycle 6, so it overflows at 262.
    for (main, entered) in [(&running[..], 266), (&[SEI, SLEEP, FOREVER], 270)] {
        let mut board = with_overflow(main);
        let count = board.snapshot().registers[2];
        board.advance_cycles(entered).unwrap();
        let state = board.snapshot();
        assert_eq!((state.cycles, state.pc, state.registers[2]), (entered, 64, count));
    }
}

#[test]
fn one_instruction_runs_after_sei_before_a_waiting_interrupt() {
    let mut board = with_overflow(&[&[NOP; 300][..], &[SEI, inc(3), inc(3), FOREVER]].concat());
    let before = board.snapshot().registers;
    while board.snapshot().registers[2] == before[2] {
        board.advance_cycles(1).unwrap();
    }
    assert_eq!(board.snapshot().registers[3], before[3].wrapping_add(1));
}
