//! TEMPORARY: moved.

mod description;

pub use self::description::Description;
