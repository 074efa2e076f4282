//! The course of the game: the show, then batches of rounds.

use crate::alley::Alley;
use crate::lcd::Lcd;
use crate::luck::Luck;
use crate::settings::{self, Settings};
use crate::tally::{self, Tally};
use crate::text::Line;
use crate::{Hardware, show};

const CANS_MS: u16 = 600;
const BALL_MS: u16 = 80;
const GAP_MS: u16 = 20;
const RESULT_MS: u16 = 3000;
/// The contact must read the same for this many ticks in a row to count.
const STEADY_TICKS: u8 = 3;

pub struct Stall<H> {
    pub hardware: H,
    settings: Settings,
    lcd: Lcd,
    luck: Luck,
    tally: Tally,
    theory: u32,
}

impl<H: Hardware> Stall<H> {
    /// Starts up, and plays the show.
    pub fn open(mut hardware: H) -> Self {
        let settings = Settings::read(&mut hardware);
        let luck = Luck::new(settings::count_power_up(&mut hardware));
        let lcd = Lcd::start(&mut hardware, settings.columns);
        let theory = tally::theory(settings.cells());
        let mut stall = Stall { hardware, settings, lcd, luck, tally: Tally::default(), theory };
        let mut line = Line::new();
        line.text(b"Tin Can Alley: ").number(settings.cells().into()).text(b" cans, batches of ");
        stall.log(line.number(settings.rounds.into()));
        if !stall.lcd.is_present() {
            stall.log(Line::new().text(b"No display answers. Check SDA and SCL."));
        }
        show::play(&mut stall.hardware, &stall.lcd, settings);
        stall
    }

    pub fn play_batch(&mut self) {
        for _ in 0..self.settings.rounds {
            let throws = self.play_round();
            self.tally.add(throws);
            self.report(throws);
            self.hardware.pause(RESULT_MS);
        }
    }

    /// Waits for a fresh press: one that is already held down does not count.
    pub fn await_button(&mut self) {
        let Stall { hardware, lcd, settings, .. } = self;
        let top = settings.rows / 2 - 1;
        lcd.clear(hardware);
        lcd.centre(
            hardware,
            top,
            Line::new().text(b"Average ").hundredths(self.tally.average()).bytes(),
        );
        lcd.centre(hardware, top + 1, b"Press for more");
        self.log(Line::new().text(b"Batch done. Press the button for another."));
        for down in [false, true] {
            let mut steady = 0;
            while steady < STEADY_TICKS {
                if down && steady == 0 {
                    self.hardware.doze();
                }
                self.hardware.tick();
                steady = if self.hardware.button_is_down() == down { steady + 1 } else { 0 };
            }
        }
    }

    fn play_round(&mut self) -> u16 {
        let Settings { columns, rows, log_throws, .. } = self.settings;
        for row in 0..rows {
            self.lcd.write(&mut self.hardware, row, 0, &[b'x'; 20]);
        }
        self.luck.stir(&mut self.hardware);
        self.hardware.pause(CANS_MS);

        let mut alley = Alley::new(self.settings.cells());
        while alley.cans > 0 {
            let cell = self.luck.cell(self.settings.cells());
            let hit = alley.throw_at(cell);
            let (row, column) = (cell / columns, cell % columns);
            self.lcd.put(&mut self.hardware, row, column, b'o');
            if log_throws {
                let mut line = Line::new();
                line.text(b"Throw ").number(alley.throws.into());
                line.text(if hit { b": hit in cell " } else { b": miss in cell " });
                self.log(line.number(u32::from(cell) + 1));
            }
            self.hardware.pause(BALL_MS);
            self.lcd.put(&mut self.hardware, row, column, b' ');
            self.hardware.pause(GAP_MS);
        }
        alley.throws
    }

    fn report(&mut self, throws: u16) {
        let (round, throws, average) = (self.tally.rounds, throws.into(), self.tally.average());
        let Stall { hardware, lcd, theory, .. } = self;
        let mut show = |row, line: &mut Line| lcd.centre(hardware, row, line.bytes());
        if self.settings.rows > 2 {
            show(0, Line::new().text(b"Round ").number(round));
            show(1, Line::new().number(throws).text(b" throws"));
            show(2, Line::new().text(b"Average ").hundredths(average));
            show(3, Line::new().text(b"Theory  ").hundredths(*theory));
        } else {
            show(0, Line::new().number(throws).text(b" throws"));
            show(1, Line::new().text(b"Average ").hundredths(average));
        }
        let mut line = Line::new();
        line.text(b"Round ").number(round).text(b": ").number(throws).text(b" throws, average ");
        self.log(line.hundredths(average).text(b", theory ").hundredths(self.theory));
    }

    fn log(&mut self, line: &mut Line) {
        for &byte in line.text(b"\r\n").bytes() {
            self.hardware.send_serial(byte);
        }
    }
}
