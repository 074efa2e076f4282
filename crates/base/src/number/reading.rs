//! Reads a number exactly as it is written.

use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;

use super::power_of_ten;

/// The most characters in a number.
pub const LENGTH: usize = 100_000;

#[derive(Debug, PartialEq)]
pub struct Written {
    pub value: RBig,
    /// How many places it has after the point, if it is a decimal.
    pub places: usize,
}

#[derive(Debug, PartialEq)]
pub enum Misread {
    NotANumber,
    ZeroDenominator,
    /// Past [`LENGTH`], or the largest exponent.
    TooLarge,
}

/// Reads `3`, `1_000`, `-1/2`, `0.25` or `1e-3`. The exponent may be at most `largest_exponent`.
pub fn read(text: &str, largest_exponent: u32) -> Result<Written, Misread> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok(Written { value: whole.into(), places: 0 });
    }
    if text.len() > LENGTH {
        return Err(Misread::TooLarge);
    }
    let text = text.replace('_', "");
    if let Some((top, bottom)) = text.split_once('/') {
        return match (signed(top)?, digits(bottom)?) {
            (_, bottom) if bottom.is_zero() => Err(Misread::ZeroDenominator),
            (top, bottom) => Ok(Written { value: RBig::from_parts(top, bottom), places: 0 }),
        };
    }
    let (decimal, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, decimals) = decimal.split_once('.').unwrap_or((decimal, ""));
    if decimals.starts_with(['-', '+']) {
        return Err(Misread::NotANumber);
    }
    let mantissa = signed(&[whole, decimals].concat())?;
    let exponent = i32::try_from(signed(exponent)?).ok();
    let exponent = exponent.filter(|exponent| exponent.unsigned_abs() <= largest_exponent);
    let power = exponent.ok_or(Misread::TooLarge)? as isize - decimals.len() as isize;
    Ok(Written { value: mantissa * power_of_ten(power), places: (-power).max(0) as usize })
}

fn digits(text: &str) -> Result<UBig, Misread> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain).ok_or(Misread::NotANumber)
}

fn signed(text: &str) -> Result<IBig, Misread> {
    let size = IBig::from(digits(text.strip_prefix(['-', '+']).unwrap_or(text))?);
    Ok(if text.starts_with('-') { -size } else { size })
}
