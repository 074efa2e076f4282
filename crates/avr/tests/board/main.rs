//! Tests of whole boards. They need the Debian packages in `scripts/setup/avr.packages`.

mod reference_sketches;
mod tools;
