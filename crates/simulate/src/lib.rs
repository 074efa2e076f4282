//! Plays rounds of a game in native code, and estimates its odds.
