//! Lengths of time, as every flag, step and script writes them: `1.5 s`, `2min`, `150u`.

/// Each unit's spellings, and its seconds.
const UNITS: [(&str, f64); 8] = [
    ("ps", 1e-12),
    ("ns nsec nanosecond nanoseconds", 1e-9),
    ("us µs μs usec µsec μsec microsecond microseconds", 1e-6),
    ("ms msec msecs millisecond milliseconds", 1e-3),
    ("s sec secs second seconds", 1.0),
    ("min mins minute minutes", 60.0),
    ("h hr hrs hour hours", 3600.0),
    ("day days", 86400.0),
];

/// SPICE's suffixes, which must touch their number: `2 m` could as well be minutes.
const SUFFIXES: [(&str, f64); 6] =
    [("f fs", 1e-15), ("p", 1e-12), ("n", 1e-9), ("u µ μ", 1e-6), ("m", 1e-3), ("k ks", 1e3)];

/// The number that starts `text`, its unit in seconds if one follows, and the rest.
pub fn leading_duration(text: &str) -> Option<(f64, Option<f64>, &str)> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let text = text.trim_start();
    let mut rest = text.trim_start_matches(|letter| is_digit(letter) || letter == '.');
    if let Some(signed) = rest.strip_prefix(['e', 'E'])
        && let exponent = signed.strip_prefix(['+', '-']).unwrap_or(signed)
        && exponent.starts_with(is_digit)
    {
        rest = exponent.trim_start_matches(is_digit);
    }
    let number = text[..text.len() - rest.len()].parse().ok()?;
    let spaced = rest.trim_start();
    let after = spaced.trim_start_matches(char::is_alphabetic);
    let word = spaced[..spaced.len() - after.len()].to_lowercase();
    let suffixes = SUFFIXES.iter().filter(|_| spaced.len() == rest.len());
    let mut units = UNITS.iter().chain(suffixes);
    Some(match units.find(|(names, _)| names.split(' ').any(|name| name == word)) {
        Some(&(_, unit)) => (number, Some(unit), after.trim()),
        None => (number, None, spaced.trim_end()),
    })
}

/// The seconds of a text that is one length of time. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<f64, String> {
    let seconds = match leading_duration(text.strip_prefix('+').unwrap_or(text)) {
        Some((number, unit, "")) => Some(number * unit.unwrap_or(1.0)),
        _ => None,
    };
    (seconds.filter(|seconds| seconds.is_finite()))
        .ok_or_else(|| format!("`{text}` is not a time such as 1.5s, 200ms or 2min"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_and_suffixes_give_seconds() {
        for (texts, seconds) in [
            ("120|120s|2min|2 MIN| 2 minutes |1.2e2|0.12k", 120.0),
            ("1h|1 hour|60mins", 3600.0),
            ("20m|20M|20ms|20 msec|2e-2 s|.02", 0.02),
            ("150u|150µs|150 us|150000n", 150e-6),
        ] {
            for text in texts.split('|') {
                assert!((parse_duration(text).unwrap() / seconds - 1.0).abs() < 1e-15, "{text}");
            }
        }
    }

    #[test]
    fn nothing_is_dropped_or_guessed() {
        for text in "|s|-1|2 m|1m30s|1h30|1:30|1,5s|2mn|5V|1kHz|2 weeks|1e|1e999|inf".split('|') {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        assert_eq!(leading_duration("2 hold a"), Some((2.0, None, "hold a")));
    }
}
