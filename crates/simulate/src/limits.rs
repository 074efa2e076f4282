//! The sizes past which a simulation stops. `docs/limits.md` lists them for users.

/// The default for the rolls and choices of one round.
pub const EVENTS: u64 = 10_000_000;
/// The most rounds that a precision may call for, unless the caller names a number.
pub const ROUNDS_FOR_PRECISION: u64 = 100_000_000_000;
pub const THREADS: usize = 256;
/// The different values of a report that are kept exactly. Past that they are rounded.
pub const HISTOGRAM_VALUES: usize = 4096;
/// The steps that are told of one round.
pub const STEPS_TOLD: usize = 2000;
/// Longer programs take longer to compile than they are likely to gain, and are interpreted.
pub(crate) const NATIVE_INSTRUCTIONS: usize = 20_000;
