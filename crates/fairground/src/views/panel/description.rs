//! TEMPORARY: moved.

pub struct Description;
