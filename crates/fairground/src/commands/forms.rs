//! The flags that ask for an answer in another form than text.

use std::path::PathBuf;

use fairground_views::View;

use crate::failure::Outcome;
use crate::files::{self, Existing};
use crate::output;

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
    /// Draws the answer if that was asked, and prints it in the form asked.
    pub fn deliver(&self, answer: &impl View, in_full: bool) -> Outcome<()> {
        self.draw(|| answer.svg())?;
        if self.json {
            output::print_json(answer)
        } else if self.csv {
            output::print(&answer.csv())?;
            answer.caveats().lines().for_each(output::tell);
            Ok(())
        } else {
            output::print(&answer.text(in_full)?)
        }
    }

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
