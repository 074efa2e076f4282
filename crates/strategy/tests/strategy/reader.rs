//! Follows advice on the game [`GRID`](crate::GRID) as a person would, from its text alone.

/// The options that the advice names for these values of `a`, `b` and `c`: one for each sentence
/// that applies.
pub fn follow(lines: &[String], values: [i64; 3]) -> Vec<String> {
    let (mut answers, mut lines) = (Vec::new(), lines.iter().peekable());
    while let Some(first) = lines.next() {
        let mut sentence = first.trim().to_lowercase();
        while !sentence.ends_with(['.', ':']) {
            sentence = format!("{sentence} {}", lines.next().unwrap().trim());
        }
        let mut table = Vec::new();
        while lines.next_if(|line| line.trim().is_empty()).is_some() {
            let [above, below] = [(); 2].map(|()| {
                lines.next().unwrap().split("  ").map(str::trim).filter(|cell| !cell.is_empty())
            });
            table.extend(above.zip(below));
        }
        let Some((context, rest)) = sentence.trim_end_matches('.').split_once("choose ") else {
            continue;
        };
        if applies(context, values) {
            answers.push(choice(rest, &table, values));
        }
    }
    answers
}

fn applies(context: &str, values: [i64; 3]) -> bool {
    let context = context.trim_end_matches(", ").replace(", with ", " and with ");
    context.split(" and ").filter(|clause| !clause.is_empty()).all(|clause| {
        let clause = clause.trim_start_matches("when ").trim_start_matches("with ");
        let (name, range) = clause.split_once(" is ").or(clause.split_once(' ')).unwrap();
        is_among(figure(name, values), range)
    })
}

fn choice(text: &str, table: &[(&str, &str)], values: [i64; 3]) -> String {
    let mut cell = "";
    if let Some(&(across, _)) = table.first() {
        let mut steps = table.iter().filter(|step| step.0 != across);
        cell = steps
            .find(|step| is_in_cell(figure(across, values), step.0))
            .map_or("never", |step| step.1);
    }
    let Some((cases, usual)) = text.split_once(", otherwise ") else { return text.into() };
    let cases = ["x", "y", "z"].iter().fold(cases.to_owned(), |cases, option| {
        cases.replace(&format!(", {option} if"), &format!(";{option} if"))
    });
    let taken = cases.split(';').find_map(|case| {
        let (option, condition) = case.split_once(" if ").unwrap();
        let (name, range) = condition.split_once(" is ").unwrap();
        let holds = match range {
            "as below" => is_in_cell(figure(name, values), cell),
            _ => is_among(figure(name, values), range),
        };
        holds.then_some(option)
    });
    taken.unwrap_or(usual).into()
}

fn figure(text: &str, values: [i64; 3]) -> i64 {
    let one = |word: &str| ["a", "b", "c"].iter().position(|n| *n == word).map(|at| values[at]);
    match text.split(' ').collect::<Vec<_>>()[..] {
        [name] => one(name).unwrap_or_else(|| panic!("what is {name:?}?")),
        [left, "+", right] => one(left).unwrap() + one(right).unwrap(),
        [left, "-", right] => one(left).unwrap() - one(right).unwrap(),
        [left, "%", right] => one(left).unwrap().rem_euclid(right.parse().unwrap()),
        _ => panic!("what is {text:?}?"),
    }
}

/// `2, 4 to 6 or 9 or more`
fn is_among(value: i64, text: &str) -> bool {
    let text = text.replace(" or more", " to 999").replace(" or less", " down").replace(" or", ",");
    text.split(", ").any(|part| match part.split(' ').collect::<Vec<_>>()[..] {
        [only] => value == number(only),
        [most, "down"] => value <= number(most),
        [least, "to", most] => (number(least)..=number(most)).contains(&value),
        _ => panic!("what is {part:?}?"),
    })
}

/// `2,4-6,9+`, `-3..-1`, `always` or `never`
fn is_in_cell(value: i64, text: &str) -> bool {
    text.split(',').any(|part| {
        let dashed = part.split_once('-').filter(|(least, _)| !least.is_empty());
        match (part, part.strip_suffix('+'), part.split_once("..").or(dashed)) {
            ("always" | "never", ..) => part == "always",
            (_, Some(least), _) => value >= number(least),
            (.., Some((least, most))) => (number(least)..=number(most)).contains(&value),
            _ => value == number(part),
        }
    })
}

fn number(text: &str) -> i64 {
    text.parse().unwrap_or_else(|_| panic!("{text:?} is not a number"))
}
