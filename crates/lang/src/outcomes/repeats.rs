//! Pools in which it matters only how often faces repeat, and all faces are as likely. The birthday
//! problem has 365 faces, but they need not be gone through one by one.

use dashu::integer::UBig;
use fairground_base::Result;

use super::Room;
use super::gauge::{Gauge, Rule};
use super::group::{Group, Stock};
use crate::Value;

/// One example of each class with its weight, or `None` for a pool of another kind.
pub fn list(stock: &Stock, gauges: &[Gauge], room: Room) -> Result<Option<Vec<(Value, UBig)>>> {
    let is_blind = |gauge: &Gauge| {
        gauge.rule.forgets()
            && gauge.window.len() == stock.size
            && gauge.marks == gauges[0].marks
            && !gauge.marks.contains(&0)
    };
    if gauges.is_empty() || !gauges.iter().all(is_blind) {
        return Ok(None);
    }
    let groups = stock.groups(gauges);
    if groups.iter().any(|group| group.weight != groups[0].weight) {
        return Ok(None);
    }
    let classes = match (gauges.iter().any(|gauge| gauge.rule == Rule::Repeats), stock.is_deck) {
        (true, _) => partitions(stock, &groups, room)?,
        (false, false) => different_faces(stock, groups.len(), room)?,
        (false, true) => return Ok(None),
    };
    let example =
        |(repeats, ways): (Vec<usize>, _)| (stock.example(groups.iter().zip(repeats)), ways);
    Ok(Some(classes.into_iter().map(example).collect()))
}

/// For each number of different faces, some repeats that have it, and the ways to roll it.
fn different_faces(stock: &Stock, faces: usize, room: Room) -> Result<Vec<(Vec<usize>, UBig)>> {
    let (dice, most) = (stock.size, stock.size.min(faces));
    room.admit(most.saturating_mul(dice) / 16, 0, stock.bits())?;
    let mut ways = vec![UBig::ZERO; most + 1];
    ways[1] = faces.into();
    for rolled in 2..=dice {
        for seen in (1..=rolled.min(most)).rev() {
            ways[seen] = &ways[seen] * seen + &ways[seen - 1] * (faces - seen + 1);
        }
    }
    let repeats = |seen: usize| [vec![dice - seen + 1], vec![1; seen - 1]].concat();
    Ok(ways.into_iter().enumerate().skip(1).map(|(seen, ways)| (repeats(seen), ways)).collect())
}

/// Each descending list of repeats, with the ways to get it.
fn partitions(stock: &Stock, groups: &[Group], room: Room) -> Result<Vec<(Vec<usize>, UBig)>> {
    let (mut listed, bits) = (Vec::new(), stock.bits());
    let mut open = vec![(Vec::new(), stock.size, UBig::ONE)];
    while let Some((repeats, left, mut ways)) = open.pop() {
        if left == 0 {
            listed.push((repeats, ways));
            room.admit(listed.len(), 2 * stock.size, bits)?;
            continue;
        }
        let unused = groups.len() - repeats.len();
        for times in 1..=left.min(repeats.last().map_or(groups[0].most, |last| *last)) {
            ways = stock.one_more(&ways, &groups[0].weight, left, times - 1);
            if times * unused >= left {
                // Faces that come equally often can be picked in any order.
                let alike = 1 + repeats.iter().filter(|&&other| other == times).count();
                open.push((
                    [&repeats[..], &[times]].concat(),
                    left - times,
                    &ways * unused / alike,
                ));
            }
        }
    }
    Ok(listed)
}
