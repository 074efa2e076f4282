//! Finds the slots that will be read again, and drops the work whose result will not be.
//!
//! A slot that only feeds itself, such as a counter that nothing reports, is dead too.

use fairground_base::{Diagnostic, Result, Span};

use crate::program::{Instr, Op, Operand, Slot};
use crate::{Value, limits};

pub struct Line {
    pub instr: Instr,
    pub span: Span,
    pub live: Box<[Slot]>,
    /// For a conditional jump, that nothing reads its condition again.
    pub is_last_read: bool,
}

/// Fills in the live slots where a round can wait, and removes dead instructions.
pub fn prune(mut lines: Vec<Line>, slots: usize, constants: &[Value]) -> Result<Vec<Line>> {
    if lines.len().saturating_mul(slots) > limits::FUNCTION_SIZE {
        return Err(Diagnostic::limit(
            "these rules have more variables and statements than the limit allows",
        )
        .hint("move parts of them into functions, or keep the values in lists"));
    }
    let mut sets = Sets::new(lines.len(), slots);
    let mut needed = vec![false; lines.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (pc, Line { instr, .. }) in lines.iter().enumerate().rev() {
            let mut live = sets.after(instr, pc);
            needed[pc] = !is_harmless(instr, constants)
                || instr.writes().iter().any(|&slot| has(&live, slot));
            if needed[pc] {
                instr.writes().iter().for_each(|&slot| set(&mut live, slot, false));
                for operand in instr.reads() {
                    if let Operand::Slot(slot) = operand {
                        set(&mut live, slot, true);
                    }
                }
            }
            changed |= std::mem::replace(&mut sets.before[pc], live) != sets.before[pc];
        }
    }
    for (pc, line) in lines.iter_mut().enumerate() {
        let live = match &line.instr {
            Instr::Chance { .. }
            | Instr::Choose { .. }
            | Instr::Repeat(_)
            | Instr::TailCall { .. } => sets.before[pc].clone(),
            Instr::Call { results, .. } => {
                let mut live = sets.after(&line.instr, pc);
                results.iter().for_each(|&slot| set(&mut live, slot, false));
                live
            }
            Instr::JumpUnless { condition: Operand::Slot(slot), .. } => {
                line.is_last_read = !has(&sets.after(&line.instr, pc), *slot);
                continue;
            }
            Instr::Jump(target) => {
                needed[pc] = *target as usize != pc + 1;
                continue;
            }
            _ => continue,
        };
        line.live = (0..slots as Slot).filter(|&slot| has(&live, slot)).collect();
    }
    Ok(compact(lines, &needed))
}

/// For each instruction, the slots that are live before it, as bits.
struct Sets {
    before: Vec<Vec<u64>>,
    words: usize,
}

impl Sets {
    fn new(lines: usize, slots: usize) -> Sets {
        let words = slots.div_ceil(64);
        Sets { before: vec![vec![0; words]; lines], words }
    }

    fn after(&self, instr: &Instr, pc: usize) -> Vec<u64> {
        let mut live = vec![0; self.words];
        for next in instr.successors(pc as u32).filter_map(|next| self.before.get(next as usize)) {
            live.iter_mut().zip(next).for_each(|(word, more)| *word |= more);
        }
        live
    }
}

fn has(bits: &[u64], slot: Slot) -> bool {
    bits[slot as usize / 64] >> (slot % 64) & 1 == 1
}

fn set(bits: &mut [u64], slot: Slot, live: bool) {
    let word = &mut bits[slot as usize / 64];
    *word = *word & !(1 << (slot % 64)) | u64::from(live) << (slot % 64);
}

/// Whether an instruction does nothing but fill its slot, and cannot fail except by a limit.
fn is_harmless(instr: &Instr, constants: &[Value]) -> bool {
    use Op::*;
    match instr {
        Instr::Copy { .. } | Instr::Push { .. } => true,
        Instr::Binary { op: Divide | FloorDivide | Remainder, args: [_, divisor], .. } => {
            matches!(divisor, Operand::Constant(index) if constants[*index as usize] != Value::ZERO)
        }
        Instr::Apply { op: Min | Max, args, .. } => args.len() > 1,
        Instr::Binary { op, .. } | Instr::Apply { op, .. } => {
            !matches!(op, Power | Repeat | Range | Index | Slice | Highest | Lowest | Whole | Sized)
        }
        _ => false,
    }
}

fn compact(lines: Vec<Line>, needed: &[bool]) -> Vec<Line> {
    let mut kept = 0;
    let positions: Vec<u32> =
        needed.iter().map(|&needed| (kept, kept += u32::from(needed)).0).collect();
    let retarget = |(mut line, _): (Line, _)| {
        if let Instr::Jump(target) | Instr::Repeat(target) | Instr::JumpUnless { target, .. } =
            &mut line.instr
        {
            *target = positions[*target as usize];
        }
        line
    };
    lines.into_iter().zip(needed).filter(|(_, needed)| **needed).map(retarget).collect()
}
