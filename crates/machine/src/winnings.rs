//! Who has won what: read from counters, or kept by the players in a pot.

pub enum Winnings {
    /// For each player, the numbers on the panel to add up: a sign, and a counter or some digits.
    Shown(Vec<Vec<(i64, Vec<usize>)>>),
    /// The players take turns to put a coin in a slot. A coin that sets off `signal` wins them all.
    Pot { slots: Vec<usize>, signal: usize },
}

/// The coins on the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pot {
    /// What each player has won, less what they have put in.
    pub net: Vec<i64>,
    pub coins: i64,
    /// The player who puts in the next coin.
    pub turn: usize,
    /// Who took the last pot and how many coins, until the next coin goes in.
    pub taken: Option<(usize, i64)>,
    /// The player whose coin was the last thing to move.
    claimant: Option<usize>,
}

impl Pot {
    pub(crate) fn new(players: usize) -> Pot {
        Pot { net: vec![0; players], coins: 0, turn: 0, taken: None, claimant: None }
    }

    pub(crate) fn note_move(&mut self, is_coin: bool) {
        self.claimant = is_coin.then_some(self.turn);
        if is_coin {
            self.net[self.turn] -= 1;
            self.coins += 1;
            self.turn = (self.turn + 1) % self.net.len();
            self.taken = None;
        }
    }

    pub(crate) fn note_signal(&mut self) {
        if let Some(winner) = self.claimant.take() {
            self.net[winner] += self.coins;
            self.taken = Some((winner, self.coins));
            (self.coins, self.turn) = (0, 0);
        }
    }
}
