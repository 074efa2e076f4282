//! The whole game, on a board with no display and a pin that has no noise.

use std::collections::{HashSet, VecDeque};

use tin_can_alley::{Hardware, Stall};

struct Bench {
    eeprom: [u8; 8],
    serial: String,
    /// What the button reads, look by look.
    contact: VecDeque<bool>,
}

impl Hardware for Bench {
    fn tick(&mut self) {}

    fn button_is_down(&mut self) -> bool {
        self.contact.pop_front().expect("the press was missed")
    }

    fn noise(&mut self) -> u16 {
        0
    }

    fn read_eeprom(&mut self, address: u8) -> u8 {
        self.eeprom[usize::from(address)]
    }

    fn write_eeprom(&mut self, address: u8, byte: u8) {
        self.eeprom[usize::from(address)] = byte;
    }

    fn send_serial(&mut self, byte: u8) {
        self.serial.push(byte.into());
    }

    fn write_i2c(&mut self, _: u8, _: &[u8]) -> bool {
        false
    }
}

fn after_a_batch(eeprom: [u8; 8]) -> Stall<Bench> {
    let mut stall = Stall::open(Bench { eeprom, serial: String::new(), contact: VecDeque::new() });
    stall.play_batch();
    stall
}

/// Throws, average and theory, from each round's line.
fn rounds(stall: &Stall<Bench>) -> Vec<[f64; 3]> {
    let lines = stall.hardware.serial.lines().filter(|line| line.starts_with("Round "));
    let numbers = |line: &str| {
        let numbers = line.split([' ', ',']).filter_map(|word| word.parse().ok());
        numbers.collect::<Vec<f64>>().try_into().unwrap()
    };
    lines.map(numbers).collect()
}

#[test]
fn an_erased_eeprom_gives_ten_rounds_of_32_cans() {
    let stall = after_a_batch([0xFF; 8]);
    assert!(stall.hardware.serial.starts_with("Tin Can Alley: 32 cans, batches of 10\r\n"));
    assert_eq!(rounds(&stall).len(), 10);
}

#[test]
fn the_average_is_that_of_the_rounds_and_agrees_with_theory() {
    for (columns, mean, deviation) in [(16, 129.87, 39.026), (20, 397.24, 100.254)] {
        let [low, high] = 10_000_u16.to_le_bytes();
        let rounds = rounds(&after_a_batch([columns, low, high, 0, 0, 0, 0, 0]));
        let [_, average, theory] = rounds[9_999];
        assert_eq!(theory, mean);
        assert!((average - rounds.iter().map(|round| round[0]).sum::<f64>() / 1e4).abs() < 0.0051);
        assert!((average - mean).abs() < 3.0 * deviation / 100.0, "{average}");
    }
}

#[test]
fn no_power_up_repeats_another() {
    let mut eeprom = [16, 1, 0, 1, 0xFF, 0xFF, 0xFF, 0xFF];
    let mut logs = HashSet::new();
    for _ in 0..600 {
        let bench = after_a_batch(eeprom).hardware;
        eeprom = bench.eeprom;
        assert!(logs.insert(bench.serial));
    }
}

#[test]
fn only_a_fresh_and_steady_press_starts_a_batch() {
    let mut stall = after_a_batch([0xFF; 8]);
    let (held, release, glitch, press) = ("11111", "0101000", "0110000", "10111");
    stall.hardware.contact =
        [held, release, glitch, press].concat().chars().map(|c| c == '1').collect();
    stall.await_button();
    assert!(stall.hardware.contact.is_empty());
}
