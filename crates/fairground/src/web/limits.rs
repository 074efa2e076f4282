//! Limits far above what one person with a few tabs needs.

use std::time::Duration;

/// It holds the largest rules file, written as JSON.
pub const REQUEST_BYTES: usize = 4 << 20;
/// Requests that are being worked on.
pub const JOBS: usize = 8;
/// How long a further request waits for one of those to end.
pub const QUEUE: Duration = Duration::from_secs(3);
/// Machines and games that are being played. One more ends the one that has rested longest.
pub const SESSIONS: usize = 16;
/// Requests that wait for one session.
pub const SESSION_QUEUE: usize = 8;
/// A session that is left alone for this long ends.
pub const SESSION_REST: Duration = Duration::from_secs(3600);
/// The work on one request to a machine, after which the machine falls behind instead.
pub const MACHINE_WORK: Duration = Duration::from_millis(100);
/// The games and machines that are listed from the folder.
pub const LISTED_FILES: usize = 200;
/// The entries of the folder that are looked at to find those, nearest first.
pub const SEARCHED_ENTRIES: usize = 10_000;
/// The situations in the table of best play.
pub const STRATEGY_ROWS: usize = 300;
/// The situations in a strategy that is downloaded.
pub const STRATEGY_SITUATIONS: usize = 2_000_000;
