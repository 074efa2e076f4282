//! The start-up show: a line of special characters, a greeting, and a ball that bounces along the
//! line and erases it.

use crate::Hardware;
use crate::lcd::Lcd;
use crate::settings::Settings;

const CAN: u8 = 0;
const HEART: u8 = 1;
const STAR: u8 = 2;
const BELL: u8 = 3;
const NOTE: u8 = 4;
const HIGH_BALL: u8 = 5;
const MIDDLE_BALL: u8 = 6;
const LOW_BALL: u8 = 7;

const GLYPHS: [[u8; 8]; 8] = [
    [0x0E, 0x11, 0x0E, 0x1F, 0x11, 0x1F, 0x1F, 0x0E],
    [0x00, 0x0A, 0x1F, 0x1F, 0x1F, 0x0E, 0x04, 0x00],
    [0x04, 0x04, 0x1F, 0x0E, 0x0E, 0x1B, 0x11, 0x00],
    [0x04, 0x0E, 0x0A, 0x0A, 0x0A, 0x1F, 0x00, 0x04],
    [0x04, 0x06, 0x05, 0x05, 0x04, 0x1C, 0x1C, 0x00],
    [0x0E, 0x1F, 0x1F, 0x0E, 0x00, 0x00, 0x00, 0x00],
    [0x00, 0x00, 0x0E, 0x1F, 0x1F, 0x0E, 0x00, 0x00],
    [0x00, 0x00, 0x00, 0x00, 0x0E, 0x1F, 0x1F, 0x0E],
];

/// The custom characters among the display's own: → α β μ π Σ Ω ∞ √ ÷ ← ° ¥.
const SPECIALS: [u8; 20] = [
    CAN, 0x7E, HEART, 0xE0, 0xE2, STAR, 0xE4, 0xF7, BELL, 0xF6, 0xF4, NOTE, 0xF3, 0xE8, 0xFD, 0x7F,
    0xDF, 0x5C, HEART, CAN,
];

const BOUNCE: [u8; 4] = [HIGH_BALL, MIDDLE_BALL, LOW_BALL, MIDDLE_BALL];

pub fn play(hardware: &mut impl Hardware, lcd: &Lcd, settings: Settings) {
    let line = settings.rows - 1;
    lcd.define(hardware, &GLYPHS);
    for (column, code) in (0..settings.columns).zip(SPECIALS) {
        lcd.put(hardware, line, column, code);
        hardware.pause(40);
    }
    if settings.rows > 2 {
        lcd.centre(hardware, 0, b"Roll up! Welcome to");
        lcd.centre(hardware, 1, b"Tin Can Alley");
    } else {
        lcd.centre(hardware, 0, b"Roll up, folks!");
        hardware.pause(1000);
        lcd.centre(hardware, 0, b" Tin Can Alley! ");
    }
    hardware.pause(1000);
    for (column, &ball) in (0..settings.columns).zip(BOUNCE.iter().cycle()) {
        lcd.put(hardware, line, column, ball);
        hardware.pause(140);
        lcd.put(hardware, line, column, b' ');
    }
    hardware.pause(400);
}
