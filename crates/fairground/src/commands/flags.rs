//! The flags that give a game, and the readers of flags' values.

use fairground_api::{Effort, Rules};

#[derive(clap::Args)]
pub struct Game {
    /// A .fair file, the name of a built-in game, or a roll such as 3d6
    pub game: String,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct Settings {
    /// Replace a parameter of the rules (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Play by a function (NAME or PLAYER=NAME), `random`, a .fair file of functions, or a saved
    /// .strategy file (repeatable)
    #[arg(long, value_name = "STRATEGY")]
    pub strategy: Vec<String>,
    /// Insist on fractions, however long they take
    #[arg(long, conflicts_with = "approx", help_heading = "Effort")]
    exact: bool,
    /// Accept a proven error of at most EPS, such as 1e-9
    #[arg(long, value_name = "EPS", value_parser = tolerance, help_heading = "Effort")]
    approx: Option<f64>,
    /// The most states to explore
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Effort")]
    #[arg(default_value_t = Effort::default().max_states)]
    max_states: u64,
    /// The most steps that the rules may take between two chance events
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Effort")]
    #[arg(default_value_t = Effort::default().max_steps)]
    max_steps: u64,
}

impl Game {
    pub fn rules(&self) -> Rules {
        self.settings.rules(&self.game)
    }
}

impl Settings {
    pub fn rules(&self, game: &str) -> Rules {
        let Settings { exact, approx, max_states, max_steps, .. } = *self;
        let effort = Effort { exact, approx, max_states, max_steps };
        Rules {
            set: self.set.clone(),
            strategy: self.strategy.clone(),
            effort,
            ..Rules::named(game)
        }
    }
}

/// Reads a flag's whole number of at least 1, also as `1_000_000`, `1,000,000` or `1e6`.
pub fn count(text: &str) -> Result<u64, String> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let plain = text.replace(['_', ','], "");
    let scientific = || {
        let number = plain.parse::<f64>().ok()?;
        (number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
    };
    let count = plain.parse().ok().or_else(scientific).filter(|&count| grouped && count > 0);
    count.ok_or_else(|| "expected a whole number of at least 1, such as 5000 or 1e6".into())
}

/// Reads a flag's small positive number.
pub fn tolerance(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "expected a number above 0, such as 0.001 or 1e-9".into())
}
