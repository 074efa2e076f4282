mod chance;
mod claims;
mod diagnostics;
mod dice;
mod knowledge;
mod limits;
mod pools;
#[path = "../../../solve/tests/solve/random_programs.rs"]
mod random_programs;
mod remarks;
mod rounds;
mod state;
mod statements;
mod strategies;
mod text;
mod values;
