//! Sets out a plan as sentences and tables of thresholds.

use std::cmp::Reverse;

use fairground_base::words::capitalised;

use super::plan::Plan;
use super::words::{context, figures, statement};
use crate::column::Column;
use crate::rules::{Codes, Rules, Test};
use crate::term::Family;

/// The width of a line, which leaves room for an indent.
const WIDTH: usize = 78;
/// A threshold that changes at least this often gets a table.
const FEWEST_IN_TABLE: usize = 6;
const MOST_CASES_IN_SENTENCE: usize = 4;
const MOST_FIXED: usize = 3;

type Arms = [(Codes, Rules)];

pub(super) struct Prose<'p> {
    plan: &'p Plan,
    is_numeric: Vec<bool>,
    /// What the player knows that is always the same, where it helps to say so.
    fixed: Vec<Test<'static>>,
}

/// Two actions, between which one number decides at a point that depends on another.
struct Thresholds {
    across: usize,
    deciding: usize,
    usual: u32,
    marked: u32,
}

impl<'p> Prose<'p> {
    pub fn new(plan: &'p Plan, is_hidden: bool) -> Self {
        const ONLY_VALUE: &[std::ops::Range<u32>] = std::slice::from_ref(&(0..1));
        // A Gambit file's label for a player's only situation adds nothing.
        let helps = |column: &Column| {
            is_hidden && !column.varies() && column.values[0].family() != Some(&Family::Label)
        };
        let fixed = (0..plan.known).filter(|&at| helps(&plan.columns[at]));
        let fixed = fixed.take(MOST_FIXED).map(|column| Test { column, codes: ONLY_VALUE });
        let is_numeric = plan.columns.iter().map(Column::is_numeric).collect();
        Prose { plan, is_numeric, fixed: fixed.collect() }
    }

    /// The sentences and tables with at most so many `conditions`, each as its lines. It stops once
    /// there are more lines than `most`.
    pub fn blocks(&self, conditions: usize, most: usize) -> Vec<Vec<String>> {
        let (mut blocks, mut lines) = (Vec::new(), 0);
        let is_end = |rules: &Rules| self.is_sentence(rules) || self.thresholds(rules).is_some();
        self.plan.rules.walk(&is_end, &mut |path, rules| {
            if lines <= most && path.len() <= conditions {
                blocks.push(self.block(path, rules));
                lines += blocks[blocks.len() - 1].len();
            }
        });
        blocks
    }

    pub fn action(&self, label: u32) -> String {
        self.plan.actions[label as usize].words(&self.plan.columns)
    }

    /// `rest` follows the word "choose".
    pub fn sentence(&self, path: &[Test], rest: &str) -> Vec<String> {
        let context = context(&self.plan.columns, &[&self.fixed, path].concat());
        wrapped(&capitalised(&format!("{context}choose {rest}.")))
    }

    fn block(&self, path: &[Test], rules: &Rules) -> Vec<String> {
        match (rules, self.thresholds(rules)) {
            (Rules::Do(label), _) => self.sentence(path, &self.action(*label)),
            (Rules::Split { arms, .. }, Some(thresholds)) => self.table(path, arms, &thresholds),
            (Rules::Split { column, arms }, None) => {
                self.sentence(path, &self.cases(*column, arms))
            }
        }
    }

    /// Whether one number decides between a few plain actions.
    fn is_sentence(&self, rules: &Rules) -> bool {
        let Rules::Split { column, arms } = rules else { return true };
        let is_plain = |rules: &Rules| matches!(rules, Rules::Do(label) if self.plan.actions[*label as usize].is_plain());
        self.is_numeric[*column]
            && arms.len() <= MOST_CASES_IN_SENTENCE
            && arms.iter().all(|(_, rules)| is_plain(rules))
    }

    /// The arm that would take longest to spell out becomes "otherwise".
    fn cases(&self, column: usize, arms: &Arms) -> String {
        let words = |rules: &Rules| match rules {
            Rules::Do(label) => self.action(*label),
            Rules::Split { .. } => unreachable!("the arms of a sentence are actions"),
        };
        let usual = arms.iter().min_by_key(|(codes, _)| Reverse(codes.len()));
        let usual = &usual.expect("a split has arms").1;
        let cases = arms.iter().filter(|(_, rules)| rules != usual).map(|(codes, rules)| {
            let condition = statement(&self.plan.columns, Test { column, codes });
            format!("{} if {condition}, ", words(rules))
        });
        format!("{}otherwise {}", cases.collect::<String>(), words(usual))
    }

    fn thresholds(&self, rules: &Rules) -> Option<Thresholds> {
        let Rules::Split { column: across, arms } = rules else { return None };
        let steps: usize = arms.iter().map(|(codes, _)| codes.len()).sum();
        if !self.is_numeric[*across] || steps < FEWEST_IN_TABLE || arms.len() < 3 {
            return None;
        }
        let (deciding, usual, marked) = arms.iter().find_map(|(_, rules)| match rules {
            Rules::Split { column, arms } => match &arms[..] {
                [(_, Rules::Do(usual)), (_, Rules::Do(marked))] => Some((*column, *usual, *marked)),
                _ => None,
            },
            Rules::Do(_) => None,
        })?;
        let is_either = |rules: &Rules| [usual, marked].map(Rules::Do).contains(rules);
        let fits = |rules: &Rules| match rules {
            Rules::Split { column, arms } => {
                *column == deciding && arms.iter().all(|(_, rules)| is_either(rules))
            }
            rules => is_either(rules),
        };
        (self.is_numeric[deciding] && arms.iter().all(|(_, rules)| fits(rules)))
            .then_some(Thresholds { across: *across, deciding, usual, marked })
    }

    fn table(&self, path: &[Test], arms: &Arms, thresholds: &Thresholds) -> Vec<String> {
        let &Thresholds { across, deciding, usual, marked } = thresholds;
        let (across, deciding) = (&self.plan.columns[across], &self.plan.columns[deciding]);
        let cell = |rules: &Rules| match rules {
            Rules::Do(label) => if *label == marked { "always" } else { "never" }.into(),
            Rules::Split { arms, .. } => {
                let arm = arms.iter().find(|(_, rules)| *rules == Rules::Do(marked));
                figures(deciding, &arm.expect("both actions occur").0, true)
            }
        };
        let mut steps: Vec<_> = (arms.iter())
            .flat_map(|(codes, rules)| codes.iter().map(move |range| (range, rules)))
            .collect();
        steps.sort_by_key(|(range, _)| range.start);

        let (marked, usual) = (self.action(marked), self.action(usual));
        let rest = format!("{marked} if {} is as below, otherwise {usual}", deciding.name);
        let mut lines = self.sentence(path, &rest);
        let mut room = 0;
        for (range, rules) in steps {
            let mut cells =
                vec![[figures(across, std::slice::from_ref(range), false), cell(rules)]];
            if room < widest(&cells[0]) + 2 {
                lines.extend([String::new(), String::new(), String::new()]);
                cells.insert(0, [across.name.clone(), deciding.name.clone()]);
                room = WIDTH;
            }
            for pair in cells {
                let (width, end) = (widest(&pair), lines.len());
                room = room.saturating_sub(width + 2);
                for (line, text) in lines[end - 2..].iter_mut().zip(pair) {
                    line.push_str(&format!("  {text:>width$}"));
                }
            }
        }
        lines
    }
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.chars().count()).max().unwrap_or(0)
}

/// Lines after the first are indented.
pub(super) fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word]);
            }
            Some(_) => lines.push(format!("  {word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
