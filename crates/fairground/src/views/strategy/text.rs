//! Best play for a terminal: what it is worth, and then how it goes.

use fairground_base::number;
use fairground_base::words::{counted, printable};
use fairground_strategy::{Entry, Scope, Sheet};
use fairground_tree::{InfoSetId, PureStrategy, Tree};

use super::{Standing, View, option_table, shortfall};
use crate::views::table::Table;

/// About how many lines of advice there may be.
const ADVICE_LINES: usize = 60;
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

    /// Unless `when` asks for it, a `choose` is left out if all that is played there was given.
    fn advice(&self, sheet: &Sheet) -> Vec<String> {
        let shown = self.shown(sheet);
        let given = self.given.filter(|_| self.when.is_none());
        let is_wanted = |at| shown[at] && given.is_none_or(|given| given.get(at).is_none());
        let scope = self.when.as_ref().map(|holds| Scope { condition: &self.condition, holds });
        let most = if self.every_rule { usize::MAX } else { ADVICE_LINES };
        let passages = sheet.advice(self.solved.strategy(), &is_wanted, scope, most);
        let remarks = if self.when.is_some() {
            let fitting = counted(self.entries().count(), "situation");
            format!("{fitting} fit. --all gives the values of their options.\n")
        } else if passages.iter().any(|passage| !passage.is_complete) {
            "--all lists every rule, --when picks out situations, and --plot draws them.\n".into()
        } else {
            String::new()
        };
        let blocks = passages.iter().map(|passage| {
            let lines = passage.lines.iter().map(|line| format!("  {}", printable(line)));
            let all = [printable(&passage.heading)].into_iter().chain(lines);
            all.map(|line| line.trim_end().to_owned() + "\n").collect()
        });
        blocks.chain([remarks]).collect()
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
