//! Runs the program as a user does.

mod firmware;
