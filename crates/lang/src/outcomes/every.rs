//! Lists every outcome of an event, one by one.

use dashu::integer::UBig;
use fairground_base::Result;

use super::group::Stock;
use super::{Outcomes, Room, power_bits, totals};
use crate::{Event, Value};

pub fn list(event: Event, room: Room) -> Result<Outcomes> {
    Ok(Outcomes::new(match event {
        Event::Total { dice, sides } => {
            let count = dice.saturating_mul(sides as usize - 1).saturating_add(1);
            room.admit(count, 0, power_bits(&sides.into(), dice))?;
            (dice..).map(Value::from).zip(totals::of_plain_dice(dice, sides as usize)).collect()
        }
        Event::Between { low, high } => {
            room.admit((high.abs_diff(low) as usize).saturating_add(1), 0, 0)?;
            (low..=high).map(|number| (Value::Int(number), UBig::ONE)).collect()
        }
        Event::Weighted(listed) => room.admit(listed.len(), 0, 0).map(|()| listed)?,
        Event::Roll { .. } | Event::Draw { .. } => match Stock::of(&event) {
            Some(stock) => hands(&stock, room)?,
            None => vec![(Value::list(vec![]), UBig::ONE)],
        },
        Event::Shuffle(cards) => orders(&cards, room)?,
    }))
}

/// Every ascending list that can be rolled or drawn, with its weight.
fn hands(stock: &Stock, room: Room) -> Result<Vec<(Value, UBig)>> {
    let mut listed = Vec::with_capacity(count(stock, room)?);
    let copies: Vec<usize> = stock.weights.iter().map(|weight| stock.most(weight)).collect();
    let mut beyond = vec![0; copies.len() + 1];
    for face in (0..copies.len()).rev() {
        beyond[face] = beyond[face + 1] + copies[face];
    }
    let mut hand = Vec::new();
    // So many of a face, after the first so many dice of the hand, and the weight of all these.
    let mut open = vec![(0, 0, 0, UBig::ONE)];
    while let Some((before, face, taken, weight)) = open.pop() {
        hand.truncate(before);
        hand.resize(before + taken, stock.faces[face].clone());
        let left = stock.size - hand.len();
        if left == 0 {
            listed.push((Value::list(hand.clone()), weight));
            continue;
        }
        let later = face + taken.min(1)..copies.len();
        for face in later.rev().filter(|&face| beyond[face] >= left) {
            let mut weight = weight.clone();
            for taken in 1..=left.min(copies[face]) {
                weight = stock.one_more(&weight, &stock.weights[face], left, taken - 1);
                if beyond[face + 1] >= left - taken {
                    open.push((hand.len(), face, taken, weight.clone()));
                }
            }
        }
    }
    Ok(listed)
}

/// How many different lists can be rolled or drawn, if there is room for them.
pub fn count(stock: &Stock, room: Room) -> Result<usize> {
    let (size, bits) = (stock.size, stock.bits());
    let copies = stock.weights.iter().map(|weight| stock.most(weight));
    let mut unseen: usize = copies.clone().sum();
    let mut counts = vec![0u128; size + 1];
    counts[0] = 1;
    for copies in copies {
        unseen -= copies;
        for held in 1..=size {
            counts[held] += counts[held - 1];
        }
        for held in (copies + 1..=size).rev() {
            counts[held] -= counts[held - copies - 1];
        }
        // Each hand that can still be filled is the start of at least one.
        counts[..size.saturating_sub(unseen)].fill(0);
        room.admit(counts.iter().sum::<u128>().try_into().unwrap_or(usize::MAX), size, bits)?;
    }
    Ok(counts[size] as usize)
}

/// Every different order of some cards. They are equally likely.
fn orders(cards: &[(Value, usize)], room: Room) -> Result<Vec<(Value, UBig)>> {
    let (mut order, mut count) = (Vec::new(), 1usize);
    let size = cards.iter().map(|(_, copies)| copies).sum();
    for (card, (_, copies)) in cards.iter().enumerate() {
        for copy in 1..=*copies {
            order.push(card);
            count = (count as u128 * order.len() as u128 / copy as u128)
                .try_into()
                .unwrap_or(usize::MAX);
            room.admit(count, size, 0).map_err(|error| {
                error.note("`draw` needs no shuffled deck, and has far fewer outcomes")
            })?;
        }
    }
    let mut listed = Vec::with_capacity(count);
    loop {
        let values = order.iter().map(|&card| cards[card].0.clone()).collect();
        listed.push((Value::list(values), UBig::ONE));
        let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return Ok(listed);
        };
        let larger = order.iter().rposition(|&card| card > order[rise]).unwrap_or(rise);
        order.swap(rise, larger);
        order[rise + 1..].reverse();
    }
}
