//! What keys and the mouse do to a machine.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use fairground_base::Result;
use fairground_machine::{Action, Item, Kind, Session, Step};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Rect;

use crate::views::panel::terminal::Scene;

pub const SPEEDS: RangeInclusive<f64> = 0.0001..=1024.0;

const LOG_LINES: usize = 200;
const LOG_LINE_BYTES: usize = 1000;
/// A key that is held repeats faster than this, and so keeps its button down.
const KEY_REPEAT: Duration = Duration::from_millis(150);
/// The most simulated time between two looks at the clock.
const STRIDE: Duration = Duration::from_millis(250);
const KNOB_STEPS: f64 = 10.0;

pub struct Console {
    pub session: Session,
    pub is_done: bool,
    speed: f64,
    is_behind: bool,
    /// When each tapped control springs back, in the machine's time.
    releases: BTreeMap<usize, Duration>,
    /// The control that Enter works.
    focus: Option<usize>,
    under_mouse: Option<usize>,
    shows_inside: bool,
    typing: Option<String>,
    log: VecDeque<Vec<u8>>,
}

impl Console {
    pub fn new(mut session: Session, speed: f64) -> Console {
        session.stop_recording();
        Console {
            session,
            is_done: false,
            speed,
            is_behind: false,
            releases: BTreeMap::new(),
            focus: None,
            under_mouse: None,
            shows_inside: false,
            typing: None,
            log: VecDeque::from([vec![]]),
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene {
            machine: self.session.machine(),
            speed: self.speed,
            is_behind: self.is_behind,
            focus: self.focus,
            shows_inside: self.shows_inside,
            typing: self.typing.as_deref(),
            log: self.log.iter().map(|line| String::from_utf8_lossy(line)).collect(),
        }
    }

    fn items(&self) -> &[Item] {
        &self.session.machine().blueprint().panel().items
    }

    fn items_where(&self, test: impl Fn(&Item) -> bool) -> Vec<usize> {
        (0..self.items().len()).filter(|&index| test(&self.items()[index])).collect()
    }

    pub fn is_sounding(&self) -> bool {
        let beepers = self.items_where(|item| item.kind == Kind::Beeper);
        beepers.into_iter().any(|beeper| self.session.machine().is_on(beeper))
    }

    /// Lets the machine run for some real time, but works on that for no longer than `budget`.
    pub fn pass(&mut self, real: Duration, budget: Duration) -> Result<()> {
        let started = Instant::now();
        let mut now = self.session.machine().time();
        let end = now + real.mul_f64(self.speed);
        while now < end && started.elapsed() < budget {
            let next = self.releases.values().copied().fold(end.min(now + STRIDE), Duration::min);
            self.session.act(Action::Wait(next - now))?;
            now = next;
            for (item, _) in self.releases.extract_if(.., |_, due| *due <= now) {
                self.session.handle(item, 0.0);
            }
            self.add_to_log();
        }
        self.is_behind = now < end;
        Ok(())
    }

    fn add_to_log(&mut self) {
        for byte in self.session.take_serial() {
            match self.log.back_mut() {
                Some(line) if byte != b'\n' && line.len() < LOG_LINE_BYTES => line.push(byte),
                _ => self.log.push_back(if byte == b'\n' { vec![] } else { vec![byte] }),
            }
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    /// `places` says where each control was drawn, in reading order.
    pub fn handle(&mut self, event: &Event, places: &[(usize, Rect)]) -> Result<()> {
        match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key, places)?,
            Event::Mouse(mouse) => self.mouse(mouse, places),
            _ => {}
        }
        Ok(())
    }

    fn key(&mut self, key: KeyEvent, places: &[(usize, Rect)]) -> Result<()> {
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            self.is_done |= matches!(key.code, KeyCode::Char('c' | 'd'));
            return Ok(());
        }
        if let Some(mut line) = self.typing.take() {
            match key.code {
                KeyCode::Enter => return self.session.act(Action::Type(line)),
                KeyCode::Esc => return Ok(()),
                KeyCode::Backspace => drop(line.pop()),
                code => line.extend(code.as_char()),
            }
            self.typing = Some(line);
            return Ok(());
        }
        match key.code {
            KeyCode::Esc | KeyCode::Char('q' | 'Q') => self.is_done = true,
            KeyCode::Char('+' | '=') => self.speed = (self.speed * 2.0).min(*SPEEDS.end()),
            KeyCode::Char('-') if self.speed / 2.0 >= *SPEEDS.start() => self.speed /= 2.0,
            KeyCode::Char('?') => self.shows_inside ^= true,
            KeyCode::Char('!') => self.session.act(Action::CyclePower)?,
            KeyCode::Char(':')
                if !self.items_where(|item| item.kind == Kind::Serial).is_empty() =>
            {
                self.typing = Some(String::new());
            }
            KeyCode::Backspace | KeyCode::Delete => {
                let slots = self.items_where(|item| item.kind == Kind::Slot);
                self.session.perform(&[Step::Empty(slots)])?;
            }
            KeyCode::Tab | KeyCode::Right => self.move_focus(places.iter()),
            KeyCode::BackTab | KeyCode::Left => self.move_focus(places.iter().rev()),
            KeyCode::Up => self.focus.into_iter().for_each(|item| self.turn(item, 1.0)),
            KeyCode::Down => self.focus.into_iter().for_each(|item| self.turn(item, -1.0)),
            KeyCode::Enter => self.focus.into_iter().for_each(|item| self.toggle(item)),
            KeyCode::Char(letter) => {
                for item in self.items_where(|item| item.key == Some(letter.to_ascii_lowercase())) {
                    self.tap(item);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn mouse(&mut self, mouse: MouseEvent, places: &[(usize, Rect)]) {
        let pointed =
            places.iter().find(|(_, area)| area.contains((mouse.column, mouse.row).into()));
        match (mouse.kind, pointed) {
            (MouseEventKind::Down(MouseButton::Left), Some(&(item, _))) => {
                self.toggle(item);
                self.under_mouse = Some(item).filter(|&item| self.items()[item].kind.is_sprung());
            }
            (MouseEventKind::Up(MouseButton::Left), _) => {
                self.under_mouse.take().into_iter().for_each(|item| self.session.handle(item, 0.0));
            }
            (MouseEventKind::ScrollUp, Some(&(item, _))) => self.turn(item, 1.0),
            (MouseEventKind::ScrollDown, Some(&(item, _))) => self.turn(item, -1.0),
            _ => {}
        }
    }

    fn move_focus<'a>(&mut self, places: impl Iterator<Item = &'a (usize, Rect)>) {
        let order: Vec<usize> = places.map(|place| place.0).collect();
        let next = order.iter().position(|&item| Some(item) == self.focus).map_or(0, |at| at + 1);
        self.focus = order.get(next).or(order.first()).copied();
    }

    /// A terminal does not say when a key comes up, so a tap holds a button for as long as the
    /// simulated person would.
    fn tap(&mut self, item: usize) {
        if !self.items()[item].kind.is_sprung() {
            return self.toggle(item);
        }
        let machine = self.session.machine();
        let now = machine.time();
        let usual =
            Step::flatten(machine.blueprint().round()).into_iter().find_map(|step| match step {
                Step::Hold { item: held, time } if *held == item => Some(*time),
                _ => None,
            });
        let due = match self.releases.get(&item) {
            Some(&due) => due.max(now + KEY_REPEAT.mul_f64(self.speed)),
            None => {
                let seconds = self.session.draw_time(usual.unwrap_or(self.session.person.press));
                now + Duration::from_secs_f64(seconds)
            }
        };
        self.releases.insert(item, due);
        self.session.handle(item, 1.0);
    }

    /// Moves a control to its other position, where it stays. A knob goes a step further round.
    fn toggle(&mut self, item: usize) {
        self.releases.remove(&item);
        match (self.items()[item].kind, self.session.machine().position(item)) {
            (Kind::Knob, ..1.0) => self.turn(item, 1.0),
            (_, position) => self.session.handle(item, 1.0 - position),
        }
    }

    fn turn(&mut self, item: usize, steps: f64) {
        if self.items()[item].kind == Kind::Knob {
            let step = (self.session.machine().position(item) * KNOB_STEPS).round() + steps;
            self.session.handle(item, step / KNOB_STEPS);
        }
    }
}
