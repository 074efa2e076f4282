//! A match of many rounds, as text, JSON, a table and a picture.

use fairground_base::words::{counted, grouped};
use fairground_base::{Number, number};
use fairground_lang::Program;
use fairground_matches::{Match, Probability, Ruin, Standing, Terms};
use serde_json::{Value as Json, json};

use super::chart::{self, Axis, Chart};
use super::odds::{self, histogram};
use super::table::Table;

pub struct View<'a> {
    pub program: &'a Program,
    pub terms: &'a Terms,
    pub result: &'a Match,
    /// How the players choose, such as "best play".
    pub play: Option<String>,
    /// Whether text lists every total, however many there are.
    pub every_value: bool,
}

impl View<'_> {
    pub fn text(&self) -> String {
        let mut blocks =
            vec![odds::heading(self.program, self.play.as_deref()) + &self.terms() + ".\n"];
        for (index, (name, player)) in self.players().enumerate() {
            let mut facts = Table::new(["", ""]).left(1);
            facts.row(["mean".into(), number::text(&player.mean)]);
            let earlier = self.players().take(index).filter(|_| !self.every_value);
            let mirrored = earlier.filter(|(_, other)| {
                histogram::mirror(self.program, &other.totals, &player.totals)
            });
            let bars = match mirrored.map(|(name, _)| name).next() {
                Some(other) => format!("  The odds mirror those of {other}.\n"),
                None => {
                    facts.row([
                        "median".into(),
                        histogram::percentiles(self.program, &player.totals),
                    ]);
                    format!("\n{}", histogram::text(self.program, &player.totals, self.every_value))
                }
            };
            blocks.push(format!("{name} (total winnings)\n{}{bars}", facts.text("  ")));
        }
        blocks.push(format!("When the match stops\n{}", self.chances().text("  ")));
        blocks.extend(self.result.ruin.as_ref().map(ruin_text));
        blocks.push(self.result.warnings.iter().map(|warning| format!("{warning}\n")).collect());
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    /// `A match of 200 rounds, from a bankroll of 100 each`
    fn terms(&self) -> String {
        let bankrolls = &self.terms.bankrolls;
        let owned = self.program.players.iter().zip(bankrolls);
        let owned =
            owned.filter_map(|(name, coins)| Some(format!("{} for {name}", coins.as_ref()?)));
        let from = match &bankrolls[..] {
            _ if self.result.ruin.is_none() => String::new(),
            [Some(first), _, ..] if bankrolls.iter().all(|other| other.as_ref() == Some(first)) => {
                format!(", from a bankroll of {first} each")
            }
            _ => format!(", from a bankroll of {}", owned.collect::<Vec<_>>().join(" and ")),
        };
        format!("A match of {}{from}", counted(self.terms.rounds, "round"))
    }

    fn chances(&self) -> Table {
        let mut table = Table::new([""; 4]).left(3);
        for (name, player) in self.players() {
            // Where it is not rare, a reader can take it from `ahead`.
            let is_rare =
                !player.level.to_number().is_zero() && player.ahead.to_number().to_f64() > 0.99;
            let shown =
                sides(player).into_iter().filter(|(side, _)| *side != "not_ahead" || is_rare);
            for (index, (side, chance)) in shown.enumerate() {
                let (percent, whole) = match &chance {
                    Probability::Plain(chance) => (number::percent(chance), in_full(chance)),
                    Probability::Tiny { log10, relative_error } => {
                        let shown = |shift: f64| tiny(log10 + shift, *relative_error);
                        (shown(2.0) + "%", format!("≈ {}", shown(0.0)))
                    }
                };
                table.row([
                    if index == 0 { name } else { "" },
                    &side.replace('_', " "),
                    &percent,
                    &whole,
                ]);
            }
        }
        table
    }

    pub fn json(&self) -> Json {
        let player = |(name, player): (&str, &Standing)| {
            let sides = sides(player).into_iter().map(|(side, chance)| {
                let mut json = crate::views::number_json(&chance.to_number());
                if let Probability::Tiny { log10, relative_error } = chance {
                    json["decimal"] = tiny(log10, relative_error).into();
                }
                (side, json)
            });
            let mut json = Json::from_iter(sides);
            json["mean"] = crate::views::number_json(&player.mean);
            odds::add_distribution(&mut json, self.program, &player.totals);
            (name.to_owned(), json)
        };
        let mut json = json!({
            "rounds": self.terms.rounds,
            "parameters": odds::parameters_json(self.program),
            "warnings": self.result.warnings,
        });
        if let Some(ruin) = &self.result.ruin {
            json["ruin"] = json!({
                "probability": crate::views::number_json(&ruin.chance),
                "mean_round": ruin.mean_round.as_ref().map(crate::views::number_json),
                "median_round": ruin.median_round(),
                "mean_length": crate::views::number_json(&ruin.mean_length),
            });
        }
        json["players"] = Json::from_iter(self.players().map(player));
        json
    }

    pub fn csv(&self) -> String {
        let totals = self.players().map(|(name, player)| (name, &player.totals));
        odds::distributions_table(self.program, "player", totals).csv()
    }

    /// The fan of each player's total, and below them the chance of ruin.
    pub fn svg(&self) -> String {
        let title = odds::title(self.program);
        let fans = self.players().enumerate().map(|(index, (name, player))| {
            let between = |low: usize, high: usize| {
                player
                    .fan
                    .iter()
                    .map(move |(round, totals)| (*round as f64, totals[low], totals[high]))
            };
            let key = "median, with the middle 50% and 90% of matches";
            let fan = Chart::new(
                &format!("{title}: winnings of {name}"),
                Axis::whole("round"),
                Axis::linear("total"),
            )
            .subtitle(&self.terms())
            .band(key, between(0, 4))
            .band(key, between(1, 3))
            .line(key, between(2, 2).map(|(round, median, _)| (round, median)));
            let lowest = between(0, 0).map(|(_, total, _)| total).fold(0.0, f64::min);
            let floor = self
                .terms
                .bankrolls
                .get(index)
                .and_then(Option::as_ref)
                .map(|coins| -coins.to_f64().value());
            // A floor far below would flatten the fan.
            match floor.filter(|&floor| floor > 3.0 * lowest) {
                Some(floor) => fan.level("ruin", floor),
                None => fan,
            }
        });
        let ruin = self.result.ruin.iter().filter(|ruin| !ruin.by_round.is_empty()).map(|ruin| {
            let points =
                [0.0].iter().chain(&ruin.by_round).enumerate().map(|(n, &p)| (n as f64, p));
            Chart::new(
                "The chance that somebody is ruined by now",
                Axis::whole("round"),
                Axis::percent("chance"),
            )
            .line("", points)
        });
        chart::stack(&fans.chain(ruin).map(|chart| chart.height(190.0)).collect::<Vec<_>>())
    }

    fn players(&self) -> impl Iterator<Item = (&str, &Standing)> {
        self.program.players.iter().map(String::as_str).zip(&self.result.players)
    }
}

fn sides(player: &Standing) -> Vec<(&'static str, Probability)> {
    let sides = [("ahead", &player.ahead), ("level", &player.level), ("behind", &player.behind)];
    let others = [("leads", &player.leads), ("ruined", &player.ruined)];
    let others =
        others.into_iter().filter_map(|(side, p)| Some((side, Probability::Plain(p.clone()?))));
    let not_ahead = [("not_ahead", player.not_ahead())];
    sides
        .map(|(side, chance)| (side, chance.clone()))
        .into_iter()
        .chain(not_ahead)
        .chain(others)
        .collect()
}

/// What stands beside a percentage. A column of shortened fractions would tell nothing.
fn in_full(chance: &Number) -> String {
    match chance.exact() {
        Some(exact) if exact.is_int() => String::new(),
        Some(exact) if number::is_long(exact) => format!("≈ {}", number::decimal(chance)),
        _ => number::text(chance),
    }
}

/// With no more digits than the error allows.
fn tiny(log10: f64, relative_error: f64) -> String {
    let digits = (-relative_error.log10() - 1.0).clamp(1.0, 5.0) as usize;
    format!("{}e{}", number::float(10f64.powf(log10.rem_euclid(1.0)), digits), log10.floor())
}

fn ruin_text(ruin: &Ruin) -> String {
    if ruin.chance.is_zero() {
        return "Nobody can be ruined in so few rounds.\n".into();
    }
    let mut text = format!("Ruin stops {} of matches", number::percent(&ruin.chance));
    if let Some((mean, median)) = ruin.mean_round.as_ref().zip(ruin.median_round()) {
        let (mean, median) = (number::decimal(mean), grouped(median));
        text += &format!(": at round {mean} on average, and half of them by round {median}");
    }
    format!(
        "{text}.\nThe mean number of rounds played is {}.\n",
        number::decimal(&ruin.mean_length)
    )
}
