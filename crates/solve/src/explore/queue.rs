//! The states that wait to be expanded, each with how unlikely the way to it was.

use std::collections::VecDeque;

use crate::arithmetic::Fraction;
use crate::graph::Node;

/// Minus the base-2 logarithm of a probability, in sixteenths.
pub type Cost = u32;

pub const BIT: Cost = 16;
/// A certain step costs something too, so that an endless run of them can't hold up the rest.
pub const LEAST_COST: Cost = 1;

pub fn cost_of(chance: &Fraction) -> Cost {
    ((-chance.rough().log2() * f64::from(BIT)) as Cost).clamp(LEAST_COST, 1024 * BIT)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Newest,
    Likeliest,
}

pub struct Queue {
    order: Order,
    /// For the likeliest there is a bucket for each whole bit of cost, the cheapest first.
    buckets: VecDeque<Vec<(Node, Cost)>>,
    first_bit: u32,
    waiting: usize,
}

impl Queue {
    pub fn new(order: Order, start: Node) -> Self {
        Queue { order, buckets: [vec![(start, 0)]].into(), first_bit: 0, waiting: 1 }
    }

    /// The cost must be no less than that of the last state taken out.
    #[inline]
    pub fn push(&mut self, node: Node, cost: Cost) {
        let bucket = match self.order {
            Order::Newest => 0,
            Order::Likeliest => (cost / BIT - self.first_bit) as usize,
        };
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.buckets[bucket].push((node, cost));
        self.waiting += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Node, Cost)> {
        self.waiting = self.waiting.checked_sub(1)?;
        while self.buckets[0].is_empty() {
            self.buckets.pop_front();
            self.first_bit += 1;
        }
        self.buckets[0].pop()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }
}
