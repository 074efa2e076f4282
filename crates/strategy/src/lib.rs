//! Strategies in words, tables and files.
