//! A machine must be fair whether or not its contacts bounce, so every other lane has clean ones.

use crate::Finding;
use crate::settings::LANES;

/// The share of a test's false alarms for each kind of contacts by itself.
const ALONE: f64 = 0.1;
/// A fault belongs to one kind if the other does not show it even with this many false alarms.
const HINT: f64 = 0.01;

/// The lanes that are meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contacts {
    Either,
    Clean,
    Bouncing,
}

impl Contacts {
    pub const ALL: [Contacts; 3] = [Contacts::Either, Contacts::Clean, Contacts::Bouncing];

    pub fn of_lane(lane: usize) -> Contacts {
        if lane % 2 == 1 { Contacts::Clean } else { Contacts::Bouncing }
    }

    /// Lanes are few where they may repeat each other, and then they are never counted together.
    pub fn has(self, lane: usize, lanes: usize) -> bool {
        match self {
            Contacts::Either => lanes == LANES || lane == 0,
            kind => kind == Contacts::of_lane(lane),
        }
    }

    pub fn among<T>(self, lanes: &[T]) -> impl Iterator<Item = &T> + Clone {
        (0..lanes.len()).filter(move |&lane| self.has(lane, lanes.len())).map(|lane| &lanes[lane])
    }

    /// Makes a test, which is given its false alarms, on both kinds together and on each alone.
    pub fn find(
        alarms: f64,
        test: impl Fn(Contacts, f64) -> Option<Finding>,
    ) -> Option<(Contacts, Finding)> {
        let together = test(Contacts::Either, (1.0 - 2.0 * ALONE) * alarms);
        let alone = |kind: Contacts, other| {
            let finding = test(kind, ALONE * alarms)?;
            (together.is_none() || test(other, HINT).is_none()).then(|| (kind, kind.noted(finding)))
        };
        let alone = alone(Contacts::Clean, Contacts::Bouncing)
            .or_else(|| alone(Contacts::Bouncing, Contacts::Clean));
        alone.or(together.map(|finding| (Contacts::Either, finding)))
    }

    /// Says with which contacts a fault was found.
    pub fn noted(self, mut finding: Finding) -> Finding {
        finding.summary += match self {
            Contacts::Either => "",
            Contacts::Clean => " This is with clean contacts, which do not bounce.",
            Contacts::Bouncing => " This is with contacts that bounce.",
        };
        finding
    }
}
