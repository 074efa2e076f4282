//! Who has won what: read from counters, or kept by the players in a pot.

pub enum Winnings {
    /// For each player, the numbers on the panel to add up: a sign, and a counter or some digits.
    Shown(Vec<Vec<(i64, Vec<usize>)>>),
    /// The players take turns to put a coin in a slot. A coin that sets off `signal` wins them all.
    Pot { slots: Vec<usize>, signal: usize },
}
