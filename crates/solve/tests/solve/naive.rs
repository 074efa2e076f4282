//! The reference: follows every path of a round to its end. It merges nothing, and shares only the
//! interpreter with the solver.

use std::collections::BTreeMap;

use dashu::rational::RBig;
use fairground_base::Diagnostic;
use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Pause, Program, Value};

/// What a player has seen so far, and the options that they were offered.
pub type Knowledge = Vec<Sight>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Seen(Vec<u8>),
    Offered(Vec<u8>),
}

#[derive(Clone)]
pub enum Happening {
    Seen { value: Value, audience: i64 },
    Offer { player: usize, options: Vec<Value> },
}

pub enum Node {
    /// The value of each report.
    End(Vec<Value>),
    Discarded,
    Chance(Vec<(RBig, Node)>),
    Choice(Box<Choice>),
}

pub struct Choice {
    pub player: usize,
    pub knowledge: Knowledge,
    /// Up to this choice.
    pub history: Vec<Happening>,
    pub state: Vec<u8>,
    pub options: Vec<Value>,
    pub children: Vec<Node>,
}

/// The probability of each option of a choice.
pub type Behaviour<'a> = &'a dyn Fn(&Choice) -> Vec<RBig>;

#[derive(Clone)]
struct Path<'p> {
    execution: Execution<'p>,
    tallies: Vec<Value>,
    history: Vec<Happening>,
    knowledge: Vec<Knowledge>,
}

pub fn tree(program: &Program) -> Result<Node, Diagnostic> {
    let (tallies, knowledge) =
        (vec![Value::ZERO; program.tallies], vec![vec![]; program.players.len()]);
    Path { execution: Execution::new(program), tallies, history: vec![], knowledge }.follow()
}

pub fn packed(pack: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    pack(&mut bytes);
    bytes
}

impl Path<'_> {
    fn follow(mut self) -> Result<Node, Diagnostic> {
        let mut ledger = Ledger::default();
        let pause = self.execution.next_event(&mut ledger)?;
        for (tally, amount) in ledger.gains {
            self.tallies[tally] = self.tallies[tally].plus(&amount);
        }
        for (value, audience) in ledger.shown {
            self.reveal(value, audience);
        }
        Ok(match pause {
            Pause::Finished => Node::End(reports(&self.execution, &self.tallies)),
            Pause::Discarded => Node::Discarded,
            Pause::Circling => panic!("the round never ends"),
            Pause::Chance => {
                let outcomes = self.execution.every_outcome(usize::MAX)?;
                let branches = outcomes.listed.into_iter().map(|(value, weight)| {
                    Ok((
                        RBig::from_parts(weight.into(), outcomes.total.clone()),
                        self.after(value)?,
                    ))
                });
                Node::Chance(branches.collect::<Result<_, Diagnostic>>()?)
            }
            Pause::Choice => {
                let (player, options) = self.execution.choice()?;
                let options = options.items().to_vec();
                let mut offer = options.clone();
                offer.sort();
                let offer = packed(|bytes| Value::list(offer).pack(bytes));
                self.knowledge[player].push(Sight::Offered(offer));
                let history = self.history.clone();
                self.history.push(Happening::Offer { player, options: options.clone() });
                let children = options.iter().map(|option| self.after(option.clone()));
                Node::Choice(Box::new(Choice {
                    children: children.collect::<Result<_, _>>()?,
                    state: packed(|bytes| self.execution.pack(bytes)),
                    knowledge: self.knowledge.swap_remove(player),
                    history,
                    player,
                    options,
                }))
            }
        })
    }

    fn after(&self, outcome: Value) -> Result<Node, Diagnostic> {
        let mut next = self.clone();
        next.reveal(outcome.clone(), self.execution.audience());
        next.execution.resume(outcome);
        next.follow()
    }

    fn reveal(&mut self, value: Value, audience: i64) {
        if self.execution.program().choice.is_none() {
            return;
        }
        for (player, knowledge) in self.knowledge.iter_mut().enumerate() {
            if audience >> player & 1 == 1 {
                knowledge.push(Sight::Seen(packed(|bytes| value.pack(bytes))));
            }
        }
        self.history.push(Happening::Seen { value, audience });
    }
}

pub fn reports(execution: &Execution, tallies: &[Value]) -> Vec<Value> {
    let finals: Vec<_> = execution.results().collect();
    let readings = execution.program().reports.iter().map(|report| match report.reading {
        Reading::Final(index) => finals[index].clone(),
        Reading::Tally(index) => tallies[index].clone(),
    });
    readings.collect()
}

impl Node {
    fn branches(&self, behaviour: Behaviour) -> Vec<(RBig, &Node)> {
        match self {
            Node::End(_) | Node::Discarded => vec![],
            Node::Chance(branches) => branches.iter().map(|(p, node)| (p.clone(), node)).collect(),
            Node::Choice(choice) => behaviour(choice).into_iter().zip(&choice.children).collect(),
        }
    }

    /// The probability of each combination of reports. Discarded rounds are missing.
    pub fn endings(&self, behaviour: Behaviour) -> BTreeMap<&[Value], RBig> {
        let (mut endings, mut open) = (BTreeMap::new(), vec![(RBig::ONE, self)]);
        while let Some((reach, node)) = open.pop() {
            if let Node::End(reports) = node {
                *endings.entry(&reports[..]).or_default() += &reach;
            }
            let possible = node.branches(behaviour).into_iter().filter(|(p, _)| !p.is_zero());
            open.extend(possible.map(|(p, child)| (p * &reach, child)));
        }
        endings
    }
}

/// The most that a player can expect of a report against the others' behaviour, summed over nodes
/// that are reached with these probabilities. They choose alike wherever they know the same.
pub fn best_reply(
    mut open: Vec<(RBig, &Node)>,
    player: usize,
    report: usize,
    behaviour: Behaviour,
) -> RBig {
    let (mut sum, mut situations) = (RBig::ZERO, BTreeMap::<_, Vec<_>>::new());
    while let Some((reach, node)) = open.pop() {
        match node {
            Node::End(reports) => sum += reach * reports[report].to_ratio(),
            Node::Choice(choice) if choice.player == player => {
                situations.entry(&choice.knowledge).or_default().push((reach, choice));
            }
            _ => open
                .extend(node.branches(behaviour).into_iter().map(|(p, child)| (p * &reach, child))),
        }
    }
    for alike in situations.values() {
        let values = alike[0].1.options.iter().map(|option| {
            let children = alike.iter().map(|(reach, choice)| {
                let position = choice.options.iter().position(|other| other == option).unwrap();
                (reach.clone(), &choice.children[position])
            });
            best_reply(children.collect(), player, report, behaviour)
        });
        sum += values.max().unwrap();
    }
    sum
}
