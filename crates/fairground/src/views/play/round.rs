//! One round, from its first roll to its last payment.

use fairground_base::Diagnostic;
use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Pause, Value};
use fairground_simulate::brief;

use super::diary::{Diary, Line};
use super::oracle::Moment;
use super::{Question, Table, Turn, amounts};
use crate::failure::Outcome;

/// The most rolls and moves between two questions to a person.
const MAX_UNASKED_EVENTS: usize = 100_000;

pub(super) struct Round<'a> {
    execution: Execution<'a>,
    diary: Diary<'a>,
    /// The players' winnings, and then the other running totals.
    tallies: Vec<Value>,
    /// Whose eyes the news is for: one person, or all of them.
    viewers: Vec<usize>,
    waiting: Option<Moment>,
}

impl<'a> Round<'a> {
    pub fn new(table: &Table<'a>) -> Self {
        Round {
            execution: Execution::new(table.program),
            diary: Diary::new(table.program),
            tallies: vec![Value::ZERO; table.program.tallies],
            viewers: table.people.clone(),
            waiting: None,
        }
    }

    pub fn tallies(&self) -> &[Value] {
        &self.tallies
    }

    pub fn waiting(&self) -> Option<&Moment> {
        self.waiting.as_ref()
    }

    pub fn choose(&mut self, option: usize) -> Option<Moment> {
        let moment = self.waiting.take_if(|moment| option < moment.options.len())?;
        self.go_on(Line::chosen(&self.execution, moment.player, &moment.options, option));
        Some(moment)
    }

    pub fn advance(&mut self, table: &mut Table) -> Outcome<Turn> {
        let source = &table.program.source;
        let fault = |error: Diagnostic| source.placed(error);
        let mut news = String::new();
        for _ in 0..MAX_UNASKED_EVENTS {
            let mut ledger = Ledger::default();
            let pause = self.execution.next_event(&mut ledger).map_err(fault)?;
            news += &self.enter(ledger);
            let line = match pause {
                Pause::Chance => Line::rolled(
                    &self.execution,
                    table.luck.outcome(&self.execution).map_err(fault)?,
                ),
                Pause::Choice => {
                    let (player, options) = self.execution.choice().map_err(fault)?;
                    let history =
                        if self.has_secrets() { self.diary.lines().to_vec() } else { vec![] };
                    let moment = Moment::new(&self.execution, player, &options, history);
                    if table.people.contains(&player) {
                        return Ok(self.ask(table, moment, news));
                    }
                    let option = best_move(table, &moment)?;
                    Line::chosen(&self.execution, player, &moment.options, option)
                }
                ended => return Ok(self.finish(table, ended, news)),
            };
            self.go_on(line);
        }
        let message =
            format!("this round has had {MAX_UNASKED_EVENTS} rolls and moves without you");
        Err(Diagnostic::limit(message).hint("`simulate` plays long rounds"))
    }

    fn go_on(&mut self, line: Line) {
        self.execution.resume(line.value.clone());
        self.diary.push(line);
    }

    fn has_secrets(&self) -> bool {
        self.execution.program().secret.is_some()
    }

    /// The news up to now. With secrets it has to wait, and payments, which could give one away,
    /// are only told at the end.
    fn enter(&mut self, mut ledger: Ledger) -> String {
        let program = self.execution.program();
        ledger.compact();
        for (value, audience) in ledger.shown {
            self.diary.push(Line::shown(value, audience));
        }
        let mut payments = String::new();
        for (tally, amount) in ledger.gains {
            self.tallies[tally] = self.tallies[tally].plus(&amount);
            let Some(name) = program.players.get(tally) else { continue };
            payments += &match amount > Value::ZERO {
                true => format!("  {name} gets {}\n", program.show(&amount)),
                false => format!("  {name} pays {}\n", program.show(&Value::ZERO.minus(&amount))),
            };
        }
        match self.has_secrets() {
            true => String::new(),
            false => self.diary.news(&self.viewers, false, None) + &payments,
        }
    }

    /// Whether others were looking until now, in a game with secrets.
    fn show_to(&mut self, viewers: &[usize]) -> bool {
        let is_new = self.has_secrets() && self.viewers != viewers;
        if is_new {
            self.viewers = viewers.to_vec();
            self.diary.start_again();
        }
        is_new
    }

    fn ask(&mut self, table: &Table, moment: Moment, mut news: String) -> Turn {
        let (program, is_new_viewer) = (table.program, self.show_to(&[moment.player]));
        let mut variables = Vec::new();
        if self.has_secrets() {
            news = self.diary.news(&self.viewers, true, moment.situation(table.oracle).as_ref());
        } else {
            variables.extend(self.execution.variables().filter_map(|variable| {
                Some(format!("{} = {}", variable.name?, brief(program, &variable.value)))
            }));
        }
        let options = moment.options.iter().map(|option| program.show(option)).collect();
        let question = Question { player: moment.player, variables: variables.join(", "), options };
        self.waiting = Some(moment);
        Turn { news, question: Some(question), is_new_viewer }
    }

    fn finish(&mut self, table: &Table, pause: Pause, mut news: String) -> Turn {
        let is_new_viewer = self.show_to(&table.people);
        news += &self.diary.news(&self.viewers, false, None);
        news += &match pause {
            Pause::Discarded => {
                self.tallies.fill(Value::ZERO);
                "A `given` rules this round out, so it counts for nothing.\n".into()
            }
            Pause::Circling => {
                "From here the round goes on for ever, so it is called off.\n".into()
            }
            _ => self.result(),
        };
        Turn { news, question: None, is_new_viewer }
    }

    /// Reports are left out if they could give a secret away.
    fn result(&self) -> String {
        let program = self.execution.program();
        let results: Vec<_> = self.execution.results().collect();
        let own = &program.reports[..program.reports.len() - program.players.len()];
        let reports = own.iter().filter(|_| !self.has_secrets()).map(|report| {
            let value = match report.reading {
                Reading::Final(at) => results[at],
                Reading::Tally(at) => &self.tallies[at],
            };
            format!("{} = {}", report.name, brief(program, value))
        });
        let winnings = Some(amounts(program, &self.tallies)).filter(|text| !text.is_empty());
        format!("Result: {}\n", reports.chain(winnings).collect::<Vec<_>>().join(", "))
    }
}

fn best_move(table: &mut Table, moment: &Moment) -> Outcome<usize> {
    if moment.options.len() == 1 {
        return Ok(0);
    }
    let opinions = moment.opinions(table.oracle).map_err(|failure| {
        failure.hint("add `--strategy random`, or give every player to a person with `--as`")
    })?;
    let weights: Vec<_> = opinions.into_iter().map(|opinion| opinion.probability).collect();
    Ok(table.luck.pick(&weights))
}
