//! The odds for a terminal: each report in turn, then who gains and whether the claims hold.

use dashu::rational::RBig;
use fairground_lang::Type;
use fairground_solve::{Number, Odds, ReportOdds};

use super::{View, claims, heading, histogram};
use crate::views::number;
use crate::views::table::Table;

impl View<'_> {
    pub fn text(&self) -> String {
        let mut blocks = vec![heading(self.program, self.play.as_deref())];
        match self.by {
            Some(by) => blocks.push(self.by_text(by)),
            None if self.distributions().next().is_none() => blocks.push(self.means()),
            None => blocks.extend(self.shown().map(|(of, report)| self.report(of, report))),
        }
        blocks.push(self.conclusion());
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    /// What a reader must know beside any of the numbers, a sentence to a line.
    pub fn caveats(&self) -> String {
        let kept = (self.odds.kept.iter())
            .map(|kept| format!("These odds are among the {} that `given` keeps.", chance(kept)));
        let endless = endless(self.odds).map(|share| format!("A round may never end: {share}."));
        let lines = kept.chain(endless).chain(self.odds.warnings.iter().cloned());
        lines.map(|line| line + "\n").collect::<String>()
            + &claims::doubts(self.program, &self.odds.claims)
    }

    fn means(&self) -> String {
        let mut table = Table::new(["", ""]).left(1);
        for (_, report) in self.shown() {
            if let Some(mean) = &report.mean {
                table.row([format!("mean({})", report.name), number::text(mean)]);
            }
        }
        table.text("")
    }

    fn report(&self, of: &Type, report: &ReportOdds) -> String {
        let name = &report.name;
        if report.distribution.as_ref().is_some_and(|all| all.listed.is_empty())
            && report.mean.as_ref().is_none_or(|mean| *mean == Number::Undefined)
            && self.odds.never_ends.exact() == Some(&RBig::ONE)
        {
            return format!("{name}\n  no value, since no round ends\n");
        }
        if let (Type::Bool, Some(probability)) = (of, &report.mean) {
            let endless = endless(self.odds).map(|share| format!("  no value in {share}\n"));
            let endless = endless.unwrap_or_default();
            return format!("{name}\n  true in {}\n{endless}", chance(probability));
        }
        let is_player = self.program.players.contains(name);
        let title = if is_player { format!("{name} (net winnings)") } else { name.clone() };
        if let Some(all) = report.distribution.as_ref().filter(|all| all.unlisted.is_zero())
            && let [(only, _)] = &all.listed[..]
        {
            return format!("{title}\n  always {}\n", histogram::label(self.program, only));
        }
        let mut facts = Table::new(["", ""]).left(1);
        if let Some(mean) = &report.mean {
            facts.row(["mean".into(), number::text(mean)]);
        }
        if let Some(mirrored) = self.mirror(report) {
            return format!(
                "{title}\n{}  The odds mirror those of {mirrored}.\n",
                facts.text("  ")
            );
        }
        if let Some(variance) = &report.variance {
            facts.row(["variance".into(), number::text(variance)]);
            facts.row(["std dev".into(), number::deviation(variance)]);
        }
        let Some(distribution) = &report.distribution else {
            return format!("{title}\n{}", facts.text("  "));
        };
        if *of == Type::Number {
            facts.row(["median".into(), histogram::percentiles(self.program, distribution)]);
        }
        let gap = if *of == Type::Number { "\n" } else { "" };
        let bars = histogram::text(self.program, distribution, self.every_value);
        format!("{title}\n{}{gap}{bars}", facts.text("  "))
    }

    /// An earlier player whose wins are as likely as this one's losses, value for value.
    fn mirror(&self, report: &ReportOdds) -> Option<&str> {
        let is_player = |report: &ReportOdds| self.program.players.contains(&report.name);
        let own =
            report.distribution.as_ref().filter(|_| is_player(report) && !self.every_value)?;
        let mut earlier = self.distributions().take_while(|(other, _)| other.name != report.name);
        earlier
            .find(|&(other, all)| is_player(other) && histogram::mirror(all, own))
            .map(|(other, _)| &*other.name)
    }

    /// Who gains, the caveats, and whether the claims hold.
    pub fn conclusion(&self) -> String {
        let players =
            self.shown().filter(|(_, report)| self.program.players.contains(&report.name));
        let fortunes: Vec<_> = players.filter_map(|(_, report)| fortune(report)).collect();
        let mut text = String::new();
        if !fortunes.is_empty() {
            text += &format!("In an average round, {}.\n", fortunes.join(", and "));
        }
        if self.odds.reports.is_empty() {
            text += "These rules report nothing. End them with a line such as `report total`.\n";
        }
        text += &self.caveats();
        if !self.odds.claims.is_empty() {
            let tally = claims::tally(&self.odds.claims);
            text += &format!("{}{}.\n", tally[..1].to_uppercase(), &tally[1..]);
        }
        text
    }
}

/// `first loses 1/2`
fn fortune(player: &ReportOdds) -> Option<String> {
    let (name, mean) = (&player.name, player.mean.as_ref()?);
    let (loses, amount) = match *mean {
        _ if mean.is_zero() => return Some(format!("{name} breaks even")),
        Number::Exact(ref exact) if *exact < RBig::ZERO => (true, Number::Exact(-exact)),
        Number::Bounded { value, error } => {
            (value < 0.0, Number::Bounded { value: value.abs(), error })
        }
        Number::Exact(_) => (false, mean.clone()),
        _ => return None,
    };
    Some(format!("{name} {} {}", if loses { "loses" } else { "wins" }, number::short(&amount)))
}

/// `0.1441% of rounds (6/4165, about 1 in 694)`
fn chance(probability: &Number) -> String {
    let mut details = match probability {
        Number::Exact(exact) if exact.is_int() => vec![],
        Number::Exact(exact) => vec![number::fraction(exact)],
        other => vec![number::text(other)],
    };
    let is_plain = probability.exact().is_some_and(|exact| exact.numerator().is_one());
    let is_rare = (1e-15..0.1).contains(&probability.to_f64());
    let is_sharp = probability.error().is_some_and(|error| error < probability.to_f64() / 1e3);
    if is_rare && is_sharp && !is_plain {
        details.push(format!(
            "about 1 in {}",
            number::grouped((1.0 / probability.to_f64()).round() as u64)
        ));
    }
    let details =
        if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    format!("{} of rounds{details}", number::percent(probability))
}

/// The rounds that never end, as [`chance`] gives them, if there are any.
pub fn endless(odds: &Odds) -> Option<String> {
    odds.may_never_end.then(|| chance(&odds.never_ends))
}
