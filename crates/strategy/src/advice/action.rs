//! What a piece of advice says to do.

use std::cmp::Reverse;

use dashu::integer::UBig;
use dashu::rational::RBig;
use fairground_base::words::listed;

use super::words::spelled;
use crate::column::Column;
use crate::sheet::Mix;
use crate::term::Term;

/// A probability with a larger denominator is given as a percentage.
const LARGEST_DENOMINATOR: u8 = 12;
/// More values than this are no hand of dice or cards.
const MOST_FACES: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    Take(Term),
    /// The rarest option comes first.
    Mix(Mix),
    /// Likewise, but in whole percentages. Options that round to 0 are left out.
    Roughly(Vec<(Term, u8)>),
    /// The first of these that is on offer.
    Prefer(Vec<Term>),
    Follow(Habit),
}

/// A way to choose that fits many lists of options. Variables are named by their column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Habit {
    Lowest,
    Highest,
    Same(usize),
    /// The only option that is not the same.
    Other(usize),
    LargestGroup {
        of: usize,
        highest: bool,
    },
    AtLeast(usize, Term),
    AtMost(usize, Term),
}

impl Action {
    pub fn of(mix: &Mix) -> Action {
        let mut mix = mix.clone();
        mix.sort_by(|a, b| a.1.cmp(&b.1));
        if let [(option, _)] = &mix[..] {
            return Action::Take(option.clone());
        }
        if mix.iter().all(|(_, share)| *share.denominator() <= UBig::from(LARGEST_DENOMINATOR)) {
            return Action::Mix(mix);
        }
        let percent = |share: RBig| u8::try_from((share * RBig::from(100)).round()).unwrap_or(100);
        let rounded = mix.into_iter().map(|(option, share)| (option, percent(share)));
        Action::Roughly(rounded.filter(|&(_, percent)| percent > 0).collect())
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Action::Take(_) | Action::Prefer(_))
    }

    /// What follows the word "choose".
    pub fn words(&self, columns: &[Column]) -> String {
        match self {
            Action::Take(option) => option.to_string(),
            Action::Mix(mix) if mix.iter().all(|(_, share)| *share == mix[0].1) => {
                let options = listed(mix.iter().map(|(option, _)| option.to_string()), "or");
                format!("{options} at random, each {}", often(&mix[0].1))
            }
            Action::Mix(mix) => shared(mix, often),
            Action::Roughly(mix) => match &mix[..] {
                [] => "among very many options, each less than 1% of the time".into(),
                [(option, 99..)] => format!("{option} almost always"),
                _ if mix.iter().map(|(_, percent)| u32::from(*percent)).sum::<u32>() < 95 => {
                    let shares = mix.iter().map(|(option, n)| format!("{option} {n}% of the time"));
                    listed(shares.chain(["otherwise something rarer".into()]), "and")
                }
                _ => shared(mix, |percent| format!("{percent}% of the time")),
            },
            Action::Prefer(options) => {
                let rest: Vec<_> = options[1..].iter().map(Term::to_string).collect();
                format!("{} ({} if you cannot)", options[0], rest.join(", then "))
            }
            Action::Follow(habit) => habit.words(columns),
        }
    }
}

fn shared<T>(mix: &[(Term, T)], often: impl Fn(&T) -> String) -> String {
    let (usual, rarer) = mix.split_last().expect("a mix has options");
    let shares = rarer.iter().map(|(option, share)| format!("{option} {}, ", often(share)));
    format!("{}and otherwise {}", shares.collect::<String>(), usual.0)
}

fn often(share: &RBig) -> String {
    let small = |number: String| number.parse().expect("the share is a small fraction");
    match (small(share.numerator().to_string()), small(share.denominator().to_string())) {
        (1, 2) => "half of the time".into(),
        (1, all) => format!("one time in {}", spelled(all)),
        (times, all) => format!("{} times in {}", spelled(times), spelled(all)),
    }
}

impl Habit {
    /// Those that make sense with these options and variables, the simplest first.
    pub fn all(options: &Column, columns: &[Column]) -> Vec<Habit> {
        let Some(option) = options.values[0].items().first().filter(|_| options.varies()) else {
            return Vec::new();
        };
        let mut habits = Vec::new();
        for (at, column) in columns.iter().enumerate() {
            if column.values.iter().all(|value| value.kind() == option.kind()) {
                habits.extend([Habit::Same(at), Habit::Other(at)]);
            }
            if column.is_list() && matches!(option, Term::List(_)) {
                habits.extend([false, true].map(|highest| Habit::LargestGroup { of: at, highest }));
                let mut faces: Vec<_> = column.values.iter().flat_map(Term::items).collect();
                faces.sort_unstable();
                faces.dedup();
                for &face in faces.iter().take(MOST_FACES) {
                    habits.extend([Habit::AtLeast, Habit::AtMost].map(|it| it(at, face.clone())));
                }
            }
        }
        if matches!(option, Term::Number(_) | Term::Tuple(_)) {
            habits.extend([Habit::Lowest, Habit::Highest]);
        }
        habits
    }

    /// What it comes to in one row.
    pub fn pick(&self, options: &[Term], columns: &[Column], row: usize) -> Option<Term> {
        let sorted = |at: usize, keep: &dyn Fn(&Term) -> bool| {
            let items = columns[at].get(row).items().iter();
            let mut kept: Vec<_> = items.filter(|item| keep(item)).cloned().collect();
            kept.sort_unstable();
            kept
        };
        match self {
            Habit::Lowest => options.iter().min().cloned(),
            Habit::Highest => options.iter().max().cloned(),
            Habit::Same(at) => Some(columns[*at].get(row).clone()),
            Habit::Other(at) => {
                let mut others = options.iter().filter(|&option| option != columns[*at].get(row));
                others.next().filter(|_| others.next().is_none()).cloned()
            }
            Habit::LargestGroup { of, highest } => {
                let items = sorted(*of, &|_| true);
                let groups = items.chunk_by(|a, b| a == b);
                let group = match highest {
                    true => groups.max_by_key(|group| group.len()),
                    false => groups.min_by_key(|group| Reverse(group.len())),
                };
                Some(Term::List(group?.to_vec()))
            }
            Habit::AtLeast(at, least) => Some(Term::List(sorted(*at, &|item| item >= least))),
            Habit::AtMost(at, most) => Some(Term::List(sorted(*at, &|item| item <= most))),
        }
    }

    fn words(&self, columns: &[Column]) -> String {
        let name = |at: &usize| &columns[*at].name;
        match self {
            Habit::Lowest => "the lowest option".into(),
            Habit::Highest => "the highest option".into(),
            Habit::Same(at) => format!("the same as {}", name(at)),
            Habit::Other(at) => format!("the option that is not {}", name(at)),
            Habit::LargestGroup { of, highest } => {
                let end = if *highest { "highest" } else { "lowest" };
                format!("the largest group of alike {} (the {end}, if there are several)", name(of))
            }
            Habit::AtLeast(at, least) => format!("all of {} that are {least} or more", name(at)),
            Habit::AtMost(at, most) => format!("all of {} that are {most} or less", name(at)),
        }
    }
}
