//! Exact standings and ruin over many rounds of a game.
