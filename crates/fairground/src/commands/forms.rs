//! The flags that ask for an answer in another form than text.

use std::path::PathBuf;

use crate::failure::Outcome;
use crate::files::{self, Existing};

#[derive(clap::Args)]
pub struct Forms {
    /// Print one JSON object, with every fraction whole
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print the whole answer as a table for a spreadsheet
    #[arg(long)]
    pub csv: bool,
    /// Also draw the answer
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

impl Forms {
    /// Writes the picture, if one was asked for.
    pub fn draw(&self, picture: impl FnOnce() -> Outcome<String>) -> Outcome<()> {
        match &self.plot {
            Some(path) => files::write(path, picture()?.as_bytes(), Existing::Replace),
            None => Ok(()),
        }
    }

    /// Refuses a picture's name before the work starts.
    pub fn check(&self) -> Outcome<()> {
        self.plot.iter().try_for_each(|path| files::check_ending(path, "svg"))
    }
}
