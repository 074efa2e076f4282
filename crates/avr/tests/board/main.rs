//! Tests of whole boards. They need the Debian packages in `scripts/setup/avr.packages`.

mod assembler;
mod bad_input;
mod comparator;
mod display;
mod peripherals;
mod power_up;
mod reference_sketches;
mod shortcuts;
mod simavr;
mod tin_can_alley;
mod tools;
