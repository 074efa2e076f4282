//! The same machine with contacts that do not bounce.

use std::collections::HashMap;

use fairground_base::Text;

use super::File;
use crate::Blueprint;

/// All that a machine was read from, so that it can be read again.
pub struct Papers {
    pub source: Text,
    /// By the name of the file that names each, and the path as written there.
    pub files: HashMap<(String, String), File>,
    pub is_clean: bool,
}

impl Blueprint {
    /// The setting that takes the bounce from every contact, on a board or in a netlist.
    pub const CLEAN_CONTACTS: &str = "person.bounce=0ms";

    pub fn has_clean_contacts(&self) -> bool {
        self.0.papers.is_clean
    }
}
