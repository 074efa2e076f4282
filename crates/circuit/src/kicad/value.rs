//! Values as they are written on schematics, where `1M` is a megohm and `4k7` is 4.7 kΩ.

const PREFIXES: [(&str, i32); 8] = [
    ("pP", -12),
    ("nN", -9),
    ("uUµμ", -6),
    ("m", -3),
    ("RrEΩ\u{2126}", 0),
    ("kK", 3),
    ("M", 6),
    ("G", 9),
];

/// A resistance, capacitance or inductance, as SPICE writes it. Anything after it, such as a
/// voltage or a tolerance, is dropped. Only a resistance may be a bare number.
pub fn passive(text: &str, is_resistance: bool) -> Option<String> {
    let text = text.trim().replace("Meg", "M").replace("MEG", "M").replace("meg", "M");
    let (number, rest) = decimal(&text)?;
    let rest = rest.trim_start();
    let first = rest.chars().next().unwrap_or(' ');
    let prefix = PREFIXES.iter().find(|(letters, _)| letters.contains(first));
    let rest = if prefix.is_some() { &rest[first.len_utf8()..] } else { rest };
    let (number, rest) = with_places(number, rest)?;
    let unit = rest.split(|letter: char| !letter.is_alphanumeric()).next()?.to_lowercase();
    let exponent = prefix.map_or(0, |prefix| prefix.1);
    let is_sound = match is_resistance {
        true => ["", "r", "ω", "ohm", "ohms"].contains(&unit.as_str()) && exponent >= -3,
        false => {
            exponent <= 0
                && (["f", "h"].contains(&unit.as_str()) || unit.is_empty() && exponent < 0)
        }
    };
    let suffix = ["p", "n", "u", "m", "", "k", "Meg", "G"][(exponent / 3 + 4) as usize];
    is_sound.then(|| format!("{number}{suffix}"))
}

/// The first voltage in a text such as `9V`, `+3V3`, `BZX55C5V1` or `SRD-05VDC`.
pub fn volts(text: &str) -> Option<f64> {
    text.match_indices(['V', 'v']).find_map(|(at, _)| {
        let before = text[..at].trim_end();
        let start = before.trim_end_matches(|c: char| c.is_ascii_digit() || ".,".contains(c)).len();
        let (number, _) = with_places(decimal(&before[start..])?.0, &text[at + 1..])?;
        number.parse().ok().filter(|volts| (0.5..1000.0).contains(volts))
    })
}

/// The number that starts a text, and the rest. `1,000` could be one or a thousand, so is refused.
fn decimal(text: &str) -> Option<(String, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let written = text[..text.len() - rest.len()].trim_end_matches(',');
    let is_ambiguous = written.split_once(',').is_some_and(|(_, places)| places.len() == 3);
    let number = written.replace(',', ".");
    (number.parse::<f64>().is_ok() && !is_ambiguous).then_some((number, rest))
}

/// Adds the decimal places that follow a letter which stands for the point.
fn with_places(number: String, rest: &str) -> Option<(String, &str)> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    match &rest[..rest.len() - after.len()] {
        "" => Some((number, after)),
        places => (!number.contains('.')).then(|| (format!("{number}.{places}"), after)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schematic_values_become_spice_values() {
        let resistors = [
            ("4k7", "4.7k"),
            ("1M", "1Meg"),
            ("2M2", "2.2Meg"),
            ("470R", "470"),
            ("4R7", "4.7"),
            ("4,7 kΩ", "4.7k"),
            ("330", "330"),
            ("10K 1%", "10k"),
            ("100 Ohm", "100"),
        ];
        for (text, spice) in resistors {
            assert_eq!(passive(text, true).as_deref(), Some(spice), "{text}");
        }
        for (text, spice) in
            [("100nF", "100n"), ("4u7", "4.7u"), ("10µF/16V", "10u"), (".1uF", ".1u"), ("1H", "1")]
        {
            assert_eq!(passive(text, false).as_deref(), Some(spice), "{text}");
        }
        for text in ["C", "104", "0.1", "10MF", "1,000u", ""] {
            assert_eq!(passive(text, false), None, "{text}");
        }
    }

    #[test]
    fn voltages_are_found_in_names() {
        let texts = ["+9V", "+3V3", "BZX55C5V1", "SRD-05VDC", "4,5 V", "VCC"];
        assert_eq!(texts.map(volts), [Some(9.0), Some(3.3), Some(5.1), Some(5.0), Some(4.5), None]);
    }
}
