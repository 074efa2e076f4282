//! TEMPORARY: moved.
