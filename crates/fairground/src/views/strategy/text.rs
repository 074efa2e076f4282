//! Best play for a terminal: what it is worth, and then how it goes.

use fairground_strategy::{Entry, Passage, Sheet};
use fairground_tree::{InfoSetId, PureStrategy, Tree};

use super::{Standing, View, option_table, shortfall};
use crate::views::number;
use crate::views::table::{Table, printable};

/// About how many lines of advice there may be.
const ADVICE_LINES: usize = 60;
/// With more situations than this, advice on all of them is not even tried.
const MOST_IN_DUEL: usize = 100_000;
/// `when` gives values for at most this many situations.
const MOST_VALUED: usize = 12;
/// A player with more pure strategies than this gets no table of them.
const MOST_PURE: usize = 5;

impl View<'_> {
    pub fn text(&self) -> String {
        let mut blocks = vec![self.heading.clone(), self.values()];
        blocks.extend(self.standings.iter().map(|standing| self.standing(standing)));
        if let Some(sheet) = self.sheet {
            let most = if self.every_rule { usize::MAX } else { MOST_VALUED };
            match self.when.is_some() && self.entries().nth(most).is_none() {
                true => blocks.extend(self.entries().map(|entry| self.options(entry))),
                false => blocks.extend(self.advice(sheet)),
            }
        }
        blocks.push(self.footing.clone());
        blocks.push(self.caveats());
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    /// What a reader must know beside any of the numbers, a sentence to a line.
    pub fn caveats(&self) -> String {
        self.solved.warnings().iter().map(|line| printable(line) + "\n").collect()
    }

    fn values(&self) -> String {
        let mut table = Table::new(["", ""]).left(1);
        for (player, name) in self.solved.players().iter().enumerate() {
            table.row([format!("value to {name}"), number::text(&self.solved.value_to(player))]);
        }
        let exploitability = self.solved.exploitability();
        if !exploitability.is_zero() {
            let most = exploitability.to_f64() + exploitability.error().unwrap_or(0.0);
            let note = format!("about {} (what a best reply would gain)", number::float(most, 2));
            table.row(["exploitability".into(), note]);
        }
        table.text("")
    }

    fn standing(&self, standing: &Standing) -> String {
        let name = printable(&self.solved.players()[standing.player]);
        let has_rival = self.solved.players().len() > 1;
        let mut table = Table::new(["", ""]).left(1);
        let wins = if has_rival { "wins against the best reply" } else { "wins" };
        table.row([wins.into(), number::text(&standing.wins)]);
        table.row(["best play wins".into(), number::text(&standing.best)]);
        table.row(["so it loses".into(), number::text(&shortfall(&standing.best, &standing.wins))]);
        format!("The strategy given for {name}\n{}", table.text("  "))
    }

    /// Unless `when` asks for them, situations are left out if what is played there was given, or
    /// if play never comes there.
    fn advice(&self, sheet: &Sheet) -> Vec<String> {
        let (mut open, is_asked) = (self.shown(sheet), self.when.is_some());
        if let Some(given) = self.given.filter(|_| !is_asked) {
            (0..open.len()).for_each(|at| open[at] &= given.get(at).is_none());
        }
        let most = if self.every_rule { usize::MAX } else { ADVICE_LINES };
        let advise =
            |covered: &[bool]| sheet.advice(self.solved.strategy(), &|at| covered[at], most);
        let is_complete = |passages: &[Passage]| passages.iter().all(|it| it.is_complete);
        let count = |marks: &[bool]| marks.iter().filter(|&&mark| mark).count() as u64;

        let everywhere = (is_asked || self.rival_may_stray(sheet)).then(|| advise(&open));
        let mut remarks = String::new();
        let passages = everywhere.filter(|it| is_asked || is_complete(it)).unwrap_or_else(|| {
            let reached: Vec<_> =
                (0..open.len()).map(|at| open[at] && self.solved.reaches(at)).collect();
            if reached != open {
                let [some, all] = [&reached, &open].map(|marks| number::grouped(count(marks)));
                remarks =
                    format!("This covers the {some} of {all} situations that play comes to.\n");
            }
            advise(&reached)
        });
        if is_asked {
            let fitting = number::counted(count(&open), "situation");
            remarks += &format!("{fitting} fit. --all gives the values of their options.\n");
        } else if !is_complete(&passages) {
            remarks +=
                "--all lists every rule, --when picks out situations, and --plot draws them.\n";
        }
        let blocks = passages.iter().map(|passage| {
            let lines = passage.lines.iter().map(|line| format!("  {}", printable(line)));
            let all = [printable(&passage.heading)].into_iter().chain(lines);
            all.map(|line| line.trim_end().to_owned() + "\n").collect()
        });
        blocks.chain([remarks]).collect()
    }

    /// In a duel such as Nim, best play on both sides is a single line, and advice is worth little
    /// unless it also answers mistakes. It does if that is short enough.
    fn rival_may_stray(&self, sheet: &Sheet) -> bool {
        let chooses = |&player: &usize| sheet.situations_of(player).next().is_some();
        let is_duel = (0..sheet.players().len()).filter(chooses).count() > 1;
        is_duel && !self.solved.is_hidden() && sheet.situations() <= MOST_IN_DUEL
    }

    fn options(&self, entry: Entry) -> String {
        let options = entry.options();
        let probabilities = self.probabilities(entry, options.len());
        let values = self.solved.option_values(entry.number());
        let table = option_table(options, &probabilities, &values, self.solved.is_hidden());
        let line = entry.line().map(|line| format!(" (line {line})")).unwrap_or_default();
        let title = format!("{}{line}: {entry}", self.solved.players()[entry.player()]);
        let note = match self.solved.reaches(entry.number()) {
            true => "",
            false => "  This play never comes here.\n",
        };
        format!("{}\n{table}{note}", printable(title.trim_end_matches([':', ' '])))
    }
}

/// What each pure strategy wins against each other, if both players have a few. The sheet must
/// number its situations as the tree does.
pub fn pure_table(tree: &Tree, sheet: &Sheet) -> Option<String> {
    let pure = tree.pure_table(MOST_PURE).filter(|it| it.rows.len().min(it.columns.len()) > 1)?;
    let has_options = |set: InfoSetId| tree.info_set(set).actions().len() > 1;
    let name = |strategy: &PureStrategy| {
        let moves = strategy.iter().filter(|(set, _)| has_options(*set));
        let moves = moves.filter_map(|&(set, action)| tree.info_set(set).actions().nth(action));
        moves.collect::<Vec<_>>().join(" / ")
    };
    let side = |player: usize| {
        let own = tree.info_sets().filter(|set| set.player().index() == player);
        let entries = own
            .filter(|set| has_options(set.id()))
            .filter_map(|set| sheet.entries().find(|entry| entry.number() == set.id().index()));
        match entries.map(|entry| entry.to_string()).collect::<Vec<_>>().join(" / ") {
            known if known.is_empty() || known == "strategy" => tree.players()[player].clone(),
            known => format!("{} ({known})", tree.players()[player]),
        }
    };
    let mut table = Table::new([String::new()].into_iter().chain(pure.columns.iter().map(name)));
    for (row, payoffs) in pure.rows.iter().zip(&pure.payoffs) {
        table.row([name(row)].into_iter().chain(payoffs.iter().map(number::fraction)));
    }
    let title = format!("What {} wins by each pure strategy", tree.players()[0]);
    let legend = format!("Rows are for {}, and columns for {}.", side(0), side(1));
    Some(format!("{}\n{}  {}\n", printable(&title), table.left(0).text("  "), printable(&legend)))
}
