mod pools;
#[path = "../../../solve/tests/solve/random_programs.rs"]
mod random_programs;
mod rounds;
