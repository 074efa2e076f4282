//! Tallies as people and programs save them.

use fairground_audit::{Expected, Layout, Look, Settings, Tally};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

fn rolls() -> Vec<u64> {
    let mut luck = SplitMix64::seed_from_u64(1);
    (0..240).map(|_| luck.random_range(1..=6)).collect()
}

fn counts() -> Vec<u64> {
    (1..=6).map(|face| rolls().iter().filter(|&&roll| roll == face).count() as u64).collect()
}

/// The counts, and whether the order is known; or the error.
fn read(text: &str, expression: &str) -> Result<(Vec<u64>, bool), String> {
    let expected = Expected::of_expression(expression).unwrap();
    let tally =
        Tally::read(text, &expected, &Layout::default()).map_err(|error| error.to_string())?;
    let report = tally.audit(&Settings::default(), Look::Only);
    Ok((report.shares[0].rows.iter().map(|row| row.count).collect(), tally.is_ordered()))
}

/// Fills in a line for each number: `{n}` counts from 1, `{i}` from 0, and `{x}` is the number.
fn written(top: &str, line: &str, numbers: &[u64]) -> String {
    let filled = |(at, number): (usize, &u64)| {
        let line = line.replace("{x}", &number.to_string());
        line.replace("{i}", &at.to_string()).replace("{n}", &(at + 1).to_string())
    };
    top.to_owned() + &numbers.iter().enumerate().map(filled).collect::<String>()
}

#[test]
fn lists_are_read_however_they_are_saved() {
    for (top, line) in [
        ("", "{x}\n"),
        ("\u{feff}Roll\r\n\r\n", " {x}\t\r\n"),
        ("# my die\n", "{x}\r"),
        ("", "{x}, "),
        ("", "{x} "),
        ("", "{x}.0,\n"),
        ("", "{x}.000000e+00\n"),
        ("\"value\"\n", "\"{x}\"\n"),
        ("roll,result\n", "{n},{x}\n"),
        ("count,value\n", "{n},{x}\n"),
        (",roll\n", "{i},{x}\n"),
        ("sep=;\n", "{n};{x}\n"),
        ("time,who,die\n", "2024-05-01 10:{i},Ann,{x}\n"),
        ("", "10:11:12.345 -> {x}\n"),
        ("Dice 3000 ready\n", "Roll {n}: {x}\n"),
        ("", "Roll {n}, you got {x}!\n"),
        ("Dice v2\nReady\n", "{x}\nRolling...\n"),
    ] {
        assert_eq!(read(&written(top, line, &rolls()), "d6"), Ok((counts(), true)), "{top}{line}");
    }
}

#[test]
fn tables_are_read_however_they_are_saved() {
    for (top, line, end) in [
        ("face,count\n", "{n},{x}\n", "Total,240\n"),
        ("", "{n}\t{x}\n", ""),
        ("```\n", "{n}E+00,{x}E+00\n", "```\n"),
        ("", "{n}: {x}\n", ""),
        ("", "     {x} {n}\n", ""),
        ("count,face\n", "{x},{n}\n", ""),
        (",outcome,count\n", "{i},{n},{x}\n", ""),
        ("My die;;\nAugen;Häufigkeit;Anteil\n", "{n};{x};16,7%\n", ";240;\n"),
        ("| face | rolls |\n|---|---|\n", "| {n} | {x} |\n", ""),
        ("face,1,2,3,4,5,6\ncount", ",{x}", "\n"),
        ("", "{x} ", ""),
    ] {
        let text = written(top, line, &counts()) + end;
        assert_eq!(read(&text, "d6"), Ok((counts(), false)), "{text}");
    }
    let coin = "pick([heads, tails])";
    assert_eq!(read("Heads,\"1,003\"\nTAILS,997\n", coin), Ok((vec![1003, 997], false)));
    assert_eq!(read("flip\nheads\nTails\nheads\n", coin), Ok((vec![2, 1], true)));
}

#[test]
fn a_sorted_list_is_not_taken_as_the_order_of_play() {
    let mut sorted = rolls();
    sorted.sort();
    assert_eq!(read(&written("", "{x}\n", &sorted), "d6"), Ok((counts(), false)));
}

#[test]
fn what_cannot_be_read_is_named() {
    for (text, message) in [
        ("", "there are no results"),
        ("face,count\n1,0\n2,0\n", "there are no results"),
        ("1\n2\nfive\n3\n", "`five` is not an outcome"),
        ("1\n2.5\n3\n4\n", "`2.5` is not an outcome"),
        ("face,count\n#N/A,7\n2,5\n3,9\n", "`#N/A` is not an outcome"),
        ("face,count\n1,\n2,\n3,\n", "this count is missing"),
        ("roll\n5\n6\n7\n8\n9\n10\n11\n", "the column `roll` seems to number the rolls"),
        ("face,count\n1,5\n2,-3\n", "`-3` is not a count"),
        ("face,count\n1,997\n2,1,003\n", "this count seems to have a comma in it"),
        ("red,blue\n1,2\n3,4\n1,4\n", "`red` and `blue` could each hold the outcomes"),
    ] {
        assert_eq!(read(text, "d6"), Err(message.to_owned()), "{text}");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let pieces = [
        "1",
        "6",
        "0",
        "99999999999999999999",
        "-",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        "\"",
        " ",
        "count",
        "é",
        ".",
        "1,000",
    ];
    let (mut luck, die) = (SplitMix64::seed_from_u64(2), Expected::of_expression("d6").unwrap());
    let mut understood = 0;
    for _ in 0..3_000 {
        let text: String = (0..luck.random_range(0..24))
            .map(|_| pieces[luck.random_range(0..pieces.len())])
            .collect();
        if let Ok(tally) = Tally::read(&text, &die, &Layout::default()) {
            assert_eq!(tally.audit(&Settings::default(), Look::Only).rounds, tally.total());
            understood += 1;
        }
    }
    assert!(understood > 300);
}
