//! Tests whether a machine, or a tally of real results, delivers its odds.
