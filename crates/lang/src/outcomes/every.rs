//! Lists every outcome of an event, one by one.

use dashu::integer::UBig;

use super::{Outcomes, Room, power_bits, totals};
use crate::diagnostic::Result;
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
        Event::Roll { dice: 0, .. } => vec![(Value::list(vec![]), UBig::ONE)],
        Event::Roll { dice, faces } => {
            let all: UBig = faces.iter().map(|(_, weight)| weight).sum();
            let stock: Vec<_> = faces.iter().map(|(face, _)| (face.clone(), dice)).collect();
            hands(&stock, dice, power_bits(&all, dice), room, |face, left, taken| {
                &faces[face].1 * (left - taken)
            })?
        }
        Event::Draw { count, cards } => {
            let all: usize = cards.iter().map(|(_, copies)| copies).sum();
            hands(&cards, count, all, room, |card, _, taken| (cards[card].1 - taken).into())?
        }
        Event::Shuffle(cards) => orders(&cards, room)?,
    }))
}

/// Every ascending list of `size` values from a stock, with its weight.
///
/// `ways(value, left, taken)` is the number of ways to add one more of a value to `taken` of them,
/// when `left` places were open before the first.
fn hands(
    stock: &[(Value, usize)],
    size: usize,
    bits: usize,
    room: Room,
    ways: impl Fn(usize, usize, usize) -> UBig,
) -> Result<Vec<(Value, UBig)>> {
    let count = count_hands(stock, size, |count| room.admit(count, size, bits))?;
    let mut beyond = vec![0; stock.len() + 1];
    for (index, (_, copies)) in stock.iter().enumerate().rev() {
        beyond[index] = beyond[index + 1] + copies;
    }
    let mut listed = Vec::with_capacity(count);
    // A hand so far, the first value that may follow, and its weight.
    let mut open = vec![(Vec::new(), 0, UBig::ONE)];
    while let Some((hand, first, weight)) = open.pop() {
        let left = size - hand.len();
        if left == 0 {
            listed.push((Value::list(hand), weight));
            continue;
        }
        for index in (first..stock.len()).rev().filter(|&index| beyond[index] >= left) {
            let (value, copies) = &stock[index];
            let mut weight = weight.clone();
            for taken in 1..=left.min(*copies) {
                weight = weight * ways(index, left, taken - 1) / taken;
                if beyond[index + 1] >= left - taken {
                    let mut longer = Vec::with_capacity(hand.len() + taken);
                    longer.extend_from_slice(&hand);
                    longer.resize(hand.len() + taken, value.clone());
                    open.push((longer, index + 1, weight.clone()));
                }
            }
        }
    }
    Ok(listed)
}

/// How many different hands there are. `admit` is asked about lower bounds on the way.
fn count_hands(
    stock: &[(Value, usize)],
    size: usize,
    admit: impl Fn(usize) -> Result<()>,
) -> Result<usize> {
    let mut unseen: usize = stock.iter().map(|(_, copies)| copies).sum();
    let mut counts = vec![0u128; size + 1];
    counts[0] = 1;
    for (_, copies) in stock {
        unseen -= copies;
        for held in 1..=size {
            counts[held] += counts[held - 1];
        }
        for held in (copies + 1..=size).rev() {
            counts[held] -= counts[held - copies - 1];
        }
        // Hands that can no longer be filled don't count.
        counts[..size.saturating_sub(unseen)].fill(0);
        admit(counts.iter().sum::<u128>().try_into().unwrap_or(usize::MAX))?;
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
