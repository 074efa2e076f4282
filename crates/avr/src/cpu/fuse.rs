//! Joins the runs of instructions that compilers use for wide numbers. Only the last of a run has
//! to work out all the flags, and the whole run costs one dispatch.

use super::alu::Z;
use super::op::Op::{self, *};

/// No entry of the fused table takes more cycles than this.
pub const LONGEST_FUSED: u64 = 8;

/// The fused entry for `pc`, where `ops` starts.
pub fn fuse(pc: u16, ops: &[Op]) -> Op {
    if let Some(countdown) = countdown(pc, ops) {
        return countdown;
    }
    match *ops {
        [Add(a, p), Adc(b, q), Adc(c, r), Adc(d, s), ..] => Add4([a, b, c, d], [p, q, r, s]),
        [Add(a, p), Adc(b, q), Adc(c, r), ..] => Add3([a, b, c], [p, q, r]),
        [Add(a, p), Adc(b, q), ..] => Add2([a, b], [p, q]),
        [Adc(a, p), Adc(b, q), Adc(c, r), Adc(d, s), ..] => Adc4([a, b, c, d], [p, q, r, s]),
        [Adc(a, p), Adc(b, q), Adc(c, r), ..] => Adc3([a, b, c], [p, q, r]),
        [Sub(a, p), Sbc(b, q), Sbc(c, r), Sbc(d, s), ..] => Sub4([a, b, c, d], [p, q, r, s]),
        [Sub(a, p), Sbc(b, q), Sbc(c, r), ..] => Sub3([a, b, c], [p, q, r]),
        [Sub(a, p), Sbc(b, q), ..] => Sub2([a, b], [p, q]),
        [Cp(a, p), Cpc(b, q), Cpc(c, r), Cpc(d, s), ..] => Cp4([a, b, c, d], [p, q, r, s]),
        [Cp(a, p), Cpc(b, q), Cpc(c, r), ..] => Cp3([a, b, c], [p, q, r]),
        [Cp(a, p), Cpc(b, q), ..] => Cp2([a, b], [p, q]),
        [Eor(a, p), Eor(b, q), Eor(c, r), Eor(d, s), ..] => Eor4([a, b, c, d], [p, q, r, s]),
        [Lsr(a), Ror(b), Ror(c), Ror(d), ..] => Lsr4([a, b, c, d]),
        [Lsr(a), Ror(b), Ror(c), ..] => Lsr3([a, b, c]),
        [Lsr(a), Ror(b), ..] => Lsr2([a, b]),
        [Ror(a), Ror(b), Ror(c), Ror(d), ..] => Ror4([a, b, c, d]),
        [Movw(a, p), Movw(b, q), ..] => Movw2([a, b], [p, q]),
        [Dec(d), Brbc(Z, target), ..] => DecBrne(d, target),
        _ => ops[0],
    }
}

/// A decrement of one to four bytes, perhaps some NOPs, and a BRNE back to the start.
fn countdown(pc: u16, ops: &[Op]) -> Option<Op> {
    let (counter, bytes, words, cycles) = match *ops {
        [Sbiw(a, 1), ..] => ([a, a + 1, 0, 0], 2, 1, 2),
        [Subi(a, 1), Sbci(b, 0), Sbci(c, 0), Sbci(d, 0), ..] => ([a, b, c, d], 4, 4, 4),
        [Subi(a, 1), Sbci(b, 0), Sbci(c, 0), ..] => ([a, b, c, 0], 3, 3, 3),
        [Subi(a, 1), Sbci(b, 0), ..] => ([a, b, 0, 0], 2, 2, 2),
        [Subi(a, 1) | Dec(a), ..] => ([a, 0, 0, 0], 1, 1, 1),
        _ => return None,
    };
    let distinct = (1..bytes).all(|byte| !counter[..byte].contains(&counter[byte]));
    let nops = ops[words..].iter().take(64).take_while(|&&op| op == Nop).count();
    let period = cycles + nops as u8 + 2;
    (distinct && ops.get(words + nops) == Some(&Brbc(Z, pc))).then_some(Countdown {
        counter,
        bytes: bytes as u8,
        period,
    })
}
