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

/// Cells by their names, with their volts. A chemistry outranks a size.
const CELLS: [(&str, f64); 7] = [
    ("NIMH NI-MH NICD", 1.2),
    ("LIPO LI-PO LIION LI-ION LIR 18650 14500", 3.7),
    ("2032 2025 2016 CR2 CR1", 3.0),
    ("PP3 6LR61 6F22", 9.0),
    ("A23 23A MN21", 12.0),
    ("3R12 3LR12", 4.5),
    ("AA LR6 LR03 LR44 AG13", 1.5),
];

/// A resistance, capacitance or inductance, as SPICE writes it. Anything after it, such as a
/// voltage or a tolerance, is dropped. Only a resistance may be a bare number.
pub fn passive(text: &str, is_resistance: bool) -> Option<String> {
    let text = text.trim().replace("Meg", "M").replace("MEG", "M").replace("meg", "M");
    // `10k/22k` leaves the choice open, and `1 000` is no 1.
    let is_rival = |word: &str| match word.parse::<u32>() {
        Ok(_) => word.len() == 3,
        Err(_) => leading_size(word, is_resistance).is_some() && !word.ends_with(['%', 'R']),
    };
    let mut later = text.split([' ', '/', '-', '~']).skip(1);
    // `4k 7` may be 4.7k.
    let is_torn =
        text.split_whitespace().skip(1).any(|word| word.parse::<u8>().is_ok() && word.len() < 3);
    leading_size(&text, is_resistance).filter(|_| !is_torn && !later.any(is_rival))
}

fn leading_size(text: &str, is_resistance: bool) -> Option<String> {
    let (number, rest) = decimal(text)?;
    let rest = rest.trim_start();
    let first = rest.chars().next().unwrap_or(' ');
    let prefix = PREFIXES.iter().find(|(letters, _)| letters.contains(first));
    let (number, rest) = match prefix {
        // `1E3` is a thousand to some, and 1.3 to others.
        Some(_) if first == 'E' && rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
            return None;
        }
        Some(_) => with_places(number, &rest[first.len_utf8()..])?,
        // Such as `330 5%`.
        None if first.is_ascii_digit() => (number, ""),
        None => (number, rest),
    };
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

/// A number in a text in capitals, with what stands on each side of it.
struct Figure<'a> {
    number: String,
    before: &'a str,
    after: &'a str,
}

fn figures(text: &str) -> impl Iterator<Item = Figure<'_>> {
    let in_number = |letter: char| letter.is_ascii_digit() || ".,".contains(letter);
    let starts =
        text.match_indices(in_number).filter(move |(at, _)| !text[..*at].ends_with(in_number));
    starts.filter_map(|(at, _)| {
        let (number, after) = decimal(&text[at..])?;
        Some(Figure { number, before: &text[..at], after: after.trim_start() })
    })
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}

impl Figure<'_> {
    fn unit(&self) -> &str {
        self.after.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default()
    }

    /// `12V`, `3V3`, `05VDC` or `DC12`, but not the 5 of a part's number such as `G5V`.
    fn volts(&self) -> Option<f64> {
        let (stem, lead) = (last_word(self.before), last_word(self.before.trim_end()));
        let is_dc = lead != "AC" && !self.after.replace(' ', "").starts_with("VAC");
        let number = match self.unit() {
            "V" | "VOLT" | "VOLTS" if is_dc && (!(1..=2).contains(&stem.len()) || stem == "DC") => {
                with_places(self.number.clone(), &self.after[1..])?.0
            }
            "VDC" => self.number.clone(),
            "" if lead == "DC" => self.number.clone(),
            _ => return None,
        };
        number.parse().ok().filter(|&volts| volts > 0.0)
    }
}

/// The different DC voltages that a value states.
pub fn voltages(text: &str) -> Vec<f64> {
    let mut all: Vec<f64> = figures(&text.to_uppercase()).filter_map(|one| one.volts()).collect();
    all.sort_by(f64::total_cmp);
    all.dedup();
    all
}

pub fn is_for_mains(text: &str) -> bool {
    text.to_uppercase()
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| ["AC", "VAC"].contains(&word))
}

/// The current of a lamp such as `6V 50mA` or `12V/5W`.
pub fn lamp_current(text: &str) -> Option<f64> {
    let current = figures(&text.to_uppercase()).find_map(|figure| {
        let number: f64 = figure.number.parse().ok()?;
        match figure.unit() {
            "A" => Some(number),
            "MA" => Some(number / 1000.0),
            "W" => Some(number / voltages(text).first()?),
            _ => None,
        }
    });
    current.filter(|&amperes| amperes > 0.0)
}

/// The voltage of `9V`, `3x1.5V`, `4 AA` or `CR2032`; none if the value says nothing of it.
pub fn battery(text: &str) -> Result<Option<f64>, &'static str> {
    const UNCLEAR: &str = "its value gives no one voltage; write it like 4.5V or 3xAA";
    let text = text.to_uppercase().replace(['X', '×', '*'], " X ");
    if let Ok(volts @ 0.5..100.0) = text.trim().parse() {
        return Ok(Some(volts));
    }
    let cell = CELLS.iter().find(|(names, _)| names.split(' ').any(|name| text.contains(name)));
    let cell = cell.map(|cell| cell.1);
    let is_factor = |one: &Figure| {
        last_word(one.before.trim_end()) == "X"
            || one.after.trim_start_matches(['V', ' ']).starts_with('X')
    };
    let counts = figures(&text).filter(|one| {
        let counts_cells = ["AA", "AAA", "CR", "S", "CELL", "CELLS"].contains(&one.unit());
        one.volts().is_none() && (is_factor(one) || counts_cells)
    });
    let counts: Vec<f64> = counts
        .filter_map(|one| one.number.parse().ok())
        .filter(|count| (1.0..100.0).contains(count))
        .collect();
    let is_each = |volts: f64| match cell {
        Some(cell) => volts < 1.3 * cell,
        None => figures(&text).any(|one| one.volts().is_some() && is_factor(&one)),
    };
    let volts = match (&counts[..], &voltages(&text)[..]) {
        _ if text.contains("PARALLEL") => return Err(UNCLEAR),
        ([], []) => cell,
        ([count], []) => Some(count * cell.ok_or(UNCLEAR)?),
        ([], &[volts]) => Some(volts),
        ([count], &[volts]) if is_each(volts) => Some(count * volts),
        ([_], &[volts]) if cell.is_some() || volts > 2.0 => Some(volts),
        ([count], &[each, whole]) if (count * each - whole).abs() < 1e-9 => Some(whole),
        _ => return Err(UNCLEAR),
    };
    Ok(volts.map(|volts| (volts * 1e6).round() / 1e6))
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
        // These digits are a figure of their own: `10k1%`, `12V5W`.
        _ if after.starts_with(['%', 'W', 'w', '.']) || after.to_lowercase().starts_with("ma") => {
            Some((number, ""))
        }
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
            ("330 5%", "330"),
            ("470 1/4W", "470"),
            ("10k1%", "10k"),
            ("10 0805", "10"),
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
    fn a_value_that_could_be_two_is_not_read() {
        for text in ["10k/22k", "10k - 100k", "1 000", "1E3", "4k 7"] {
            assert_eq!(passive(text, true), None, "{text}");
        }
        for text in ["3V-9V", "2x", "3x1.5V 6V", "2x18650 parallel"] {
            assert!(battery(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_battery_is_the_sum_of_its_cells() {
        for (texts, volts) in [
            ("3x1.5V|1,5V x 3|3 × AA|AAAx3|3 AA 1.5V|3xAA 4.5V|4V5|4.5|4.5V (3x1.5V)", 4.5),
            ("CR2032|2xAA|3V 220mAh|BAT_3V", 3.0),
            ("2S LiPo|2x18650|2x3.7V", 7.4),
            ("3xAA NiMH", 3.6),
            ("A23", 12.0),
            ("9V|PP3|6LR61|9V max", 9.0),
        ] {
            texts.split('|').for_each(|text| assert_eq!(battery(text), Ok(Some(volts)), "{text}"));
        }
        assert_eq!(battery("Battery_Cell"), Ok(None));
    }

    #[test]
    fn a_part_number_is_no_voltage() {
        for text in ["G5V-2 12VDC", "G5V-2-DC12", "SRD-12VDC-SL-C", "12V 10A 250VAC", "12V5W"] {
            assert_eq!(voltages(text), [12.0], "{text}");
        }
        assert!(voltages("G5V-2").is_empty());
    }

    #[test]
    fn voltages_are_found_in_names() {
        let texts = ["+9V", "+3V3", "BZX55C5V1", "SRD-05VDC", "4,5 V", "VCC"];
        assert_eq!(texts.map(volts), [Some(9.0), Some(3.3), Some(5.1), Some(5.0), Some(4.5), None]);
    }
}
