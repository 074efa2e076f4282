//! The sequence form: each player's sequences, and the sparse matrix of payoffs between them.

use std::ops::Range;

use dashu::base::BitTest;
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;
use foldhash::HashMap;

use crate::builder::TreeError;
use crate::numbers::{Fractions, Pool};
use crate::tree::{InfoSetId, Node, NodeId, Parts, Player, span};

pub(crate) const MAX_NUMBER_BITS: u64 = 1 << 31;

/// An information set. Its actions are the sequences from `first` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub id: InfoSetId,
    parent: u32,
    first: u32,
    count: u32,
}

impl Choice {
    /// The sequence that leads here.
    pub fn parent(&self) -> usize {
        self.parent as usize
    }

    pub fn actions(&self) -> Range<usize> {
        span(self.first, self.count)
    }
}

/// One player's choices. All that follow from a choice come straight after it, and the sequences
/// are numbered in the same order. Sequence 0 is the empty one.
#[derive(Debug)]
pub(crate) struct Side {
    pub choices: Vec<Choice>,
    pub sequences: usize,
}

impl Side {
    pub fn has_options(&self) -> bool {
        self.sequences > self.choices.len() + 1
    }
}

/// The leaves that one pair of sequences leads to. `weight` indexes the form's payoffs and chances.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    sequences: [u32; 2],
    pub weight: u32,
}

impl Cell {
    pub fn sequence(&self, player: Player) -> usize {
        self.sequences[player.index()] as usize
    }
}

#[derive(Debug)]
pub(crate) struct Form {
    sides: [Side; 2],
    pub cells: Vec<Cell>,
    /// Sums over leaves of the first player's payoff times the probability of chance's moves.
    pub payoffs: Fractions,
    /// The same sums without the payoff.
    pub chances: Fractions,
    /// Taken from every payoff, so that floats see the differences between large ones.
    pub offset: RBig,
}

/// A leaf, with the players' last actions (as label ids, or 0) and chance's probability.
struct Ending {
    last: [u32; 2],
    chance: u32,
    payoff: u32,
}

impl Form {
    pub fn new(parts: &Parts, numbers: &[RBig], root: NodeId) -> Result<Form, TreeError> {
        let Walk { mut endings, parents, chances } = Walk::new(parts, numbers, root)?;
        let labels = parts.sets.last().map_or(0, |set| set.label + set.actions);
        let mut sequence_of = vec![0; labels as usize + 1];
        let sides = Player::BOTH.map(|player| side(parts, player, &parents, &mut sequence_of));
        for ending in &mut endings {
            ending.last = ending.last.map(|action| sequence_of[action as usize]);
        }
        endings.sort_unstable_by_key(|ending| {
            u64::from(ending.last[0]) << 32 | u64::from(ending.last[1])
        });

        // Probabilities share the pool with payoffs, and must not enlarge their denominator.
        let mut is_payoff = vec![false; numbers.len()];
        endings.iter().for_each(|ending| is_payoff[ending.payoff as usize] = true);
        let used = numbers.iter().zip(&is_payoff).filter(|pair| *pair.1).map(|pair| pair.0);
        let (least, most) = (used.clone().min(), used.max());
        let offset =
            RBig::ZERO.clamp(least.cloned().unwrap_or_default(), most.cloned().unwrap_or_default());
        let shifted =
            |(number, used): (&RBig, bool)| if used { number - &offset } else { RBig::ZERO };
        let payoffs: Vec<RBig> = numbers.iter().zip(is_payoff).map(shifted).collect();

        let whole =
            |values| Fractions::within(values, MAX_NUMBER_BITS).ok_or(TreeError::NumbersTooLarge);
        let (payoff_of, chance_of) = (whole(&payoffs)?, whole(&chances.values)?);

        let denominator = &payoff_of.denominator * &chance_of.denominator;
        let empty = |denominator: UBig| Fractions { numerators: Vec::new(), denominator };
        let (mut payoffs, mut chances) = (empty(denominator), empty(chance_of.denominator));
        let (mut known, mut cells, mut bits) = (HashMap::default(), Vec::new(), 0);
        for run in endings.chunk_by(|a, b| a.last == b.last) {
            let fresh = payoffs.numerators.len() as u32;
            let weight = match run {
                [only] => *known.entry((only.chance, only.payoff)).or_insert(fresh),
                _ => fresh,
            };
            if weight == fresh {
                let (mut payoff, mut chance) = (IBig::ZERO, IBig::ZERO);
                for ending in run {
                    let probability = &chance_of.numerators[ending.chance as usize];
                    payoff += probability * &payoff_of.numerators[ending.payoff as usize];
                    chance += probability;
                }
                bits += (payoff.bit_len() + chance.bit_len()) as u64;
                if bits > MAX_NUMBER_BITS {
                    return Err(TreeError::NumbersTooLarge);
                }
                payoffs.numerators.push(payoff);
                chances.numerators.push(chance);
            }
            cells.push(Cell { sequences: run[0].last, weight });
        }
        Ok(Form { sides, cells, payoffs, chances, offset })
    }

    pub fn side(&self, player: Player) -> &Side {
        &self.sides[player.index()]
    }

    pub fn sequences(&self) -> usize {
        self.sides[0].sequences + self.sides[1].sequences
    }
}

/// What one pass over the tree finds. An action is known by its label's id, which is never 0.
struct Walk {
    endings: Vec<Ending>,
    /// For each information set that is in the tree, its player's last action before it.
    parents: Vec<Option<u32>>,
    chances: Pool,
}

impl Walk {
    fn new(parts: &Parts, numbers: &[RBig], root: NodeId) -> Result<Walk, TreeError> {
        let (mut endings, mut parents) = (Vec::new(), vec![None; parts.sets.len()]);
        let (mut chances, mut products) = (Pool::default(), HashMap::default());
        let never = chances.intern(RBig::ZERO);
        let mut stack = vec![(root, [0, 0], chances.intern(RBig::ONE))];
        while let Some((node, last, chance)) = stack.pop() {
            match parts.nodes[node.0 as usize] {
                Node::Leaf { .. } if chance == never => {}
                Node::Leaf { payoff } => endings.push(Ending { last, chance, payoff }),
                Node::Chance { first, count } => {
                    for outcome in parts.outcomes[span(first, count)].iter().rev() {
                        let product = products.entry((chance, outcome.probability));
                        let product = product.or_insert_with(|| {
                            let probability = &numbers[outcome.probability as usize];
                            chances.intern(&chances.values[chance as usize] * probability)
                        });
                        stack.push((outcome.child, last, *product));
                        if chances.bits > MAX_NUMBER_BITS {
                            return Err(TreeError::NumbersTooLarge);
                        }
                    }
                }
                Node::Decision { set, first } => {
                    let record = &parts.sets[set.index()];
                    let (player, mover) = (record.player, record.player.index());
                    if *parents[set.index()].get_or_insert(last[mover]) != last[mover] {
                        let label = parts.labels.get(record.label).into();
                        return Err(TreeError::ImperfectRecall { set, player, label });
                    }
                    for action in (0..record.actions).rev() {
                        let mut last = last;
                        last[mover] = record.label + 1 + action;
                        stack.push((parts.children[(first + action) as usize], last, chance));
                    }
                }
            }
        }
        Ok(Walk { endings, parents, chances })
    }
}

/// Numbers a player's sequences. A set that is in no node hangs from the empty sequence.
fn side(parts: &Parts, player: Player, parents: &[Option<u32>], sequence_of: &mut [u32]) -> Side {
    let own = (0..parts.sets.len()).filter(|&set| parts.sets[set].player == player);
    let mut links: Vec<_> = own.map(|set| (parents[set].unwrap_or(0), set as u32)).collect();
    links.sort_unstable();
    let after = |actions: Range<u32>| {
        let from = |action| links.partition_point(|link| link.0 < action);
        links[from(actions.start)..from(actions.end)].iter().rev().copied()
    };
    let (mut choices, mut first) = (Vec::with_capacity(links.len()), 1);
    let mut stack: Vec<_> = after(0..1).collect();
    while let Some((parent, set)) = stack.pop() {
        let record = &parts.sets[set as usize];
        let (parent, count) = (sequence_of[parent as usize], record.actions);
        choices.push(Choice { id: InfoSetId(set), parent, first, count });
        let actions = record.label + 1..record.label + 1 + count;
        for action in actions.clone() {
            sequence_of[action as usize] = first;
            first += 1;
        }
        stack.extend(after(actions));
    }
    Side { choices, sequences: first as usize }
}
