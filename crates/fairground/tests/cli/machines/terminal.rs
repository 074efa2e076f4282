//! `play`, in a terminal that tmux provides.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::program::Folder;

/// A tmux server of its own, which ends with the test.
struct Terminal(Folder);

impl Terminal {
    fn play(flags: &str) -> Terminal {
        let terminal = Terminal(Folder::new());
        let line =
            format!("'{}' play {flags}; echo status $?; cat", env!("CARGO_BIN_EXE_fairground"));
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", &line]);
        terminal
    }

    fn tmux(&self, words: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        let done =
            tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("socket")).args(words);
        String::from_utf8(done.output().expect("tmux is installed").stdout).unwrap()
    }

    fn press(&self, keys: &str) {
        self.tmux(&[vec!["send-keys"], keys.split(' ').collect()].concat());
    }

    /// Waits for a screen that passes the test.
    #[track_caller]
    fn until(&self, test: impl Fn(&str) -> bool) -> String {
        let screens = (0..1200).map(|_| {
            sleep(Duration::from_millis(50));
            self.tmux(&["capture-pane", "-p"])
        });
        let found = screens.into_iter().find(|screen| test(screen));
        found.unwrap_or_else(|| panic!("{}", self.tmux(&["capture-pane", "-p"])))
    }

    #[track_caller]
    fn shows(&self, text: &str) -> String {
        self.until(|screen| screen.contains(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn two_people_play_hot_slot_and_the_pot_is_kept() {
    let terminal = Terminal::play("hot-slot --seed 1");
    assert!(terminal.shows("first to play").contains("Press the button to start a round."));
    terminal.press("Tab Tab Enter");
    terminal.shows("┃ button");
    terminal.press("Enter");
    terminal.until(|screen| screen.contains("│ button") && screen.contains("▄██▄"));
    terminal.press("?");
    let inside = terminal.shows("XU3 ");
    let live = inside.split("XU3 ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    let live: u8 = live.parse().unwrap();
    terminal.press(&format!("{:x}", (live + 1) % 16));
    terminal.shows("1 coin in the pot · second to play");
    terminal.press(&format!("{live:x}"));
    assert!(terminal.shows("BEEP!").contains("second takes 2 coins!"));
    terminal.press(&format!("{:x} Enter", (live + 2) % 16));
    assert!(!terminal.shows("The round starts when the button comes up.").contains('●'));
    terminal.press("Enter");
    assert!(terminal.shows("Put a coin in an empty slot, first.").contains("0 coins in the pot"));
    terminal.press("BSpace q");
    assert!(terminal.shows("status 0").contains("first -1 · second +1"));
}

#[test]
fn tin_can_alley_is_live_at_any_size_and_speed() {
    let terminal = Terminal::play("tin-can-alley --set rounds=1 --speed 8");
    terminal.shows("x  x  x");
    terminal.press("+ + +");
    assert!(terminal.shows("Batch done").contains("speed 64×"));
    terminal.press("Space");
    terminal.shows("Round 2:");
    for size in ["1", "7", "200"] {
        terminal.tmux(&["resize-window", "-x", size, "-y", size]);
        sleep(Duration::from_millis(200));
    }
    terminal.shows("█▀▀▀");
    terminal.press("C-c");
    terminal.shows("status 0");
}
