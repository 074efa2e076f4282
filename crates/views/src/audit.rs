//! TEMPORARY: to be written.
