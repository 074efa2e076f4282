//! The outcome of a chance event, for the interpreter. Native code draws the very same ones.

use dashu::rational::RBig;
use fairground_base::Diagnostic;
use fairground_lang::Execution;
use fairground_lang::Value::{self, Int};
use fairground_lang::limits::LIST_ELEMENTS;
use fairground_lang::program::{Chance, Instr};

use crate::generator::{Generator, Lottery};

/// The outcomes of a simulation, one at a time, for a round that the caller runs.
#[derive(Clone, Debug)]
pub struct Luck(Generator);

impl Luck {
    pub fn new(seed: u64) -> Self {
        Luck(Generator::new(seed, 0))
    }

    /// An outcome of the chance event that the execution waits at.
    pub fn outcome(&mut self, execution: &Execution) -> Result<Value, Diagnostic> {
        draw(execution, &mut self.0)
    }

    /// The position of one of the weights. None may be negative, and one must be positive.
    pub fn pick(&mut self, weights: &[RBig]) -> usize {
        Lottery::new(weights).expect("the weights are sound").draw(&mut self.0)
    }
}

pub fn draw(execution: &Execution, generator: &mut Generator) -> Result<Value, Diagnostic> {
    let Instr::Chance { kind, args, .. } = execution.instruction() else {
        panic!("the machine is not waiting for chance")
    };
    let args: Vec<_> = args.iter().map(|&arg| execution.read(arg)).collect();
    outcome(*kind, &args, generator)
        .ok_or_else(|| execution.event().expect_err("only a faulty event has no outcome"))
}

/// There is no outcome if the arguments are faulty.
fn outcome(kind: Chance, args: &[&Value], generator: &mut Generator) -> Option<Value> {
    let items = args[0].items();
    Some(match (kind, args) {
        (Chance::Dice, [dice, Int(sides @ 1..)]) => {
            let mut total = 0;
            generator.dice(count(dice)?, *sides as u64, |face| total += u128::from(face) + 1);
            i64::try_from(total).map_or_else(|_| RBig::from(total).into(), Int)
        }
        (Chance::Roll | Chance::Reroll, [dice, die, again @ ..]) => {
            ascending(roll(count(dice)?, die, again.first().map(|list| list.items()), generator)?)
        }
        (Chance::Coin, [p]) => Value::Bool(Lottery::coin(p.to_ratio())?.draw(generator) == 0),
        (Chance::Between, [Int(low), Int(high)]) if low <= high => {
            Int(generator.between(*low, *high))
        }
        (Chance::Pick | Chance::DrawOne, [_]) if !items.is_empty() => {
            items[generator.below(items.len())].clone()
        }
        (Chance::Pick, [_, weights]) if weights.items().len() == items.len() => {
            let weights: Vec<_> = weights.items().iter().map(Value::to_ratio).collect();
            items[Lottery::new(&weights)?.draw(generator)].clone()
        }
        (Chance::Draw, [_, cards]) => ascending(deal(items, count(cards)?, generator)?),
        (Chance::Shuffle, _) => Value::list(deal(items, items.len(), generator)?),
        _ => return None,
    })
}

fn count(number: &Value) -> Option<usize> {
    let Int(number) = *number else { return None };
    usize::try_from(number).ok().filter(|&count| count <= LIST_ELEMENTS)
}

fn roll(
    dice: usize,
    die: &Value,
    again: Option<&[Value]>,
    generator: &mut Generator,
) -> Option<Vec<Value>> {
    let sides = if die.is_number() { count(die)? } else { die.items().len() };
    if sides == 0 && (dice > 0 || die.is_number()) {
        return None;
    }
    let face = |index: usize| die.items().get(index).cloned().unwrap_or(Int(index as i64 + 1));
    let mut faces = Vec::with_capacity(dice);
    match again {
        None => generator.dice(dice, sides as u64, |index| faces.push(face(index as usize))),
        Some(again) => faces.extend((0..dice).map(|_| match face(generator.below(sides)) {
            first if again.contains(&first) => face(generator.below(sides)),
            first => first,
        })),
    }
    Some(faces)
}

fn deal(deck: &[Value], count: usize, generator: &mut Generator) -> Option<Vec<Value>> {
    (count <= deck.len()).then(|| {
        let mut cards = deck.to_vec();
        generator.deal(&mut cards, count);
        cards.truncate(count);
        cards
    })
}

fn ascending(mut items: Vec<Value>) -> Value {
    items.sort_unstable();
    Value::list(items)
}
