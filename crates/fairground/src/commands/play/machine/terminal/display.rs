//! A character display: dot by dot where there is room, and else as letters and Braille.

use fairground_machine::{Colour, Screen};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Text;

/// The lines to leave for the rest of the panel.
const OTHER_LINES: usize = 3;

pub fn draw(screen: &Screen, colour: Colour, room: Rect) -> Text<'static> {
    let fits = |lines: &Vec<String>| {
        lines[0].chars().count() + 4 <= room.width.into()
            && lines.len() + 2 + OTHER_LINES <= room.height.into()
    };
    let lines = [dot_by_dot(screen), letters(screen)].into_iter().find(fits);
    let lines = lines.unwrap_or_else(|| screen.rows());
    let (ink, glass) = match (screen.backlight(), colour) {
        (false, _) => (16, 240),
        (true, Colour::Blue) => (231, 26),
        (true, Colour::White) => (16, 254),
        (true, Colour::Red) => (16, 203),
        (true, Colour::Orange | Colour::Yellow) => (16, 214),
        (true, _) => (16, 148),
    };
    let edge = "─".repeat(lines[0].chars().count() + 2);
    let framed = lines.iter().map(|line| format!("│ {line} │"));
    let all = [format!("┌{edge}┐")].into_iter().chain(framed).chain([format!("└{edge}┘")]);
    Text::from_iter(all).style(Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(glass)))
}

fn has_dot(dots: &[u8; 8], x: usize, y: usize) -> bool {
    x < 5 && y < 8 && dots[y] >> (4 - x) & 1 == 1
}

/// Makes `height` lines of each row, from what `cell` gives for a row, a column and a line.
fn lines(
    screen: &Screen,
    height: usize,
    cell: impl Fn(usize, usize, usize) -> String,
) -> Vec<String> {
    let line = |at: usize| {
        (0..screen.size().columns()).map(|column| cell(at / height, column, at % height)).collect()
    };
    (0..screen.size().rows() * height).map(line).collect()
}

/// A cell takes six columns and five lines, with two dots to a character.
fn dot_by_dot(screen: &Screen) -> Vec<String> {
    let mut lines = lines(screen, 5, |row, column, line| {
        let dots = screen.dots(row, column);
        let dot = |x, lower: usize| usize::from(has_dot(&dots, x, 2 * line + lower)) << lower;
        (0..6).map(|x| [' ', '▀', '▄', '█'][dot(x, 0) | dot(x, 1)]).collect()
    });
    lines.pop();
    lines
}

/// A cell takes three columns and two lines. Custom characters fill them with Braille dots.
fn letters(screen: &Screen) -> Vec<String> {
    const CUSTOM_CODES: u8 = 16;
    /// The column and row of each bit of a Braille character.
    const BITS: [(usize, usize); 8] =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let text: Vec<Vec<char>> = screen.rows().iter().map(|row| row.chars().collect()).collect();
    lines(screen, 2, |row, column, line| {
        if screen.codes(row)[column] >= CUSTOM_CODES && screen.cursor() != Some((row, column)) {
            return format!(" {} ", if line == 0 { text[row][column] } else { ' ' });
        }
        let dots = screen.dots(row, column);
        let braille = |left: usize| {
            let lit = BITS.map(|(x, y)| u32::from(has_dot(&dots, left + x, 4 * line + y)));
            char::from_u32(0x2800 + lit.iter().rev().fold(0, |bits, dot| bits << 1 | dot))
        };
        [0, 2, 4].into_iter().filter_map(braille).collect()
    })
}
