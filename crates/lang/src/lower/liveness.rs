//! Finds the slots that will be read again, and drops the work whose result will not be.
//!
//! A slot that only feeds itself, such as a counter that nothing reports, is dead too.

use fairground_base::{Diagnostic, Result, Span};
use fixedbitset::FixedBitSet;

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
    // For each instruction, the slots that are live before it.
    let mut before = vec![FixedBitSet::with_capacity(slots); lines.len()];
    let after = |before: &[FixedBitSet], instr: &Instr, pc: usize| {
        let mut live = FixedBitSet::with_capacity(slots);
        let successors = instr.successors(pc as u32).filter_map(|next| before.get(next as usize));
        successors.for_each(|next| live.union_with(next));
        live
    };
    let mut needed = vec![false; lines.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (pc, Line { instr, .. }) in lines.iter().enumerate().rev() {
            let mut live = after(&before, instr, pc);
            needed[pc] = !is_harmless(instr, constants)
                || instr.writes().iter().any(|&slot| live[slot as usize]);
            if needed[pc] {
                instr.writes().iter().for_each(|&slot| live.remove(slot as usize));
                for operand in instr.reads() {
                    if let Operand::Slot(slot) = operand {
                        live.insert(slot as usize);
                    }
                }
            }
            changed |= std::mem::replace(&mut before[pc], live) != before[pc];
        }
    }
    for (pc, line) in lines.iter_mut().enumerate() {
        let live = match &line.instr {
            Instr::Chance { .. }
            | Instr::Choose { .. }
            | Instr::Repeat(_)
            | Instr::TailCall { .. } => before[pc].clone(),
            Instr::Call { results, .. } => {
                let mut live = after(&before, &line.instr, pc);
                results.iter().for_each(|&slot| live.remove(slot as usize));
                live
            }
            Instr::JumpUnless { condition: Operand::Slot(slot), .. } => {
                line.is_last_read = !after(&before, &line.instr, pc)[*slot as usize];
                continue;
            }
            Instr::Jump(target) => {
                needed[pc] = *target as usize != pc + 1;
                continue;
            }
            _ => continue,
        };
        line.live = live.ones().map(|slot| slot as Slot).collect();
    }
    Ok(compact(lines, &needed))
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
