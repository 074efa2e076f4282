//! Without the feature `native`, no program has code, as on a processor that Cranelift does not know.

use fairground_lang::Program;

use crate::Options;
use crate::generator::Generator;
use crate::statistics::Counts;

pub enum Code {}

pub fn compile(_: &Program, _: &Options) -> Option<Code> {
    None
}

pub struct Runner<'a>(&'a Code);

impl<'a> Runner<'a> {
    pub fn new(code: &'a Code, _: &Program, _: &Options) -> Self {
        Runner(code)
    }

    pub fn run(&mut self, _: u64, _: &mut Generator, _: &mut [Counts]) -> (u64, u64) {
        match *self.0 {}
    }
}
