//! A strategy laid out over the two variables that matter most, ready to be drawn.

use std::collections::BTreeMap;

use fairground_solve::Strategy;

use crate::column::{Classes, Column};
use crate::rules::relevant;
use crate::sheet::{Decision, Played, Sheet};
use crate::term::Term;

/// Where more than two variables matter, this many settings of the others are shown.
const MOST_SLICES: usize = 4;

/// What is played at one `choose`, with any further variables that matter held fixed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    pub title: String,
    /// The variables that are held fixed, if any.
    pub setting: String,
    pub across: Scale,
    pub up: Scale,
    /// One for each option that is played, ascending.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scale {
    pub name: String,
    /// What stands at 0, 1, 2 and so on. It is empty if positions are the numbers themselves.
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    pub option: String,
    /// The option, if it is a number.
    pub number: Option<f64>,
    /// The position across and up, and the option's probability there.
    pub cells: Vec<(f64, f64, f64)>,
}

impl Sheet {
    /// Maps of the situations that are `wanted`. A `choose` where nothing varies has none.
    pub fn maps(&self, strategy: &Strategy, wanted: &dyn Fn(usize) -> bool) -> Vec<Map> {
        let maps = self.decisions.iter().filter_map(|decision| {
            let played = decision.played(strategy, wanted);
            (!played.rows.is_empty()).then(|| self.slices(decision, &played))?
        });
        maps.flatten().collect()
    }

    fn slices(&self, decision: &Decision, played: &Played) -> Option<Vec<Map>> {
        let columns = decision.knowledge(&played.rows);
        let mut used = relevant(&columns, &played.labels);
        let spare = (0..columns.len()).filter(|at| columns[*at].varies() && !used.contains(at));
        used.extend(spare.take(2usize.saturating_sub(used.len())).collect::<Vec<_>>());
        let mut rest: Vec<_> = used.into_iter().map(|at| &columns[at]).collect();
        // A later variable changes faster, and so is the one that a threshold is set on.
        let up = take_rich(&mut rest, true)?;
        let blank = Column::new("", vec![Term::List(vec![])], vec![0; played.rows.len()]);
        let (across, up) = take_rich(&mut rest, false).map_or((up, &blank), |across| (across, up));

        let slices = Classes::by(played.rows.len(), rest.iter().copied());
        let mut examples = vec![0; slices.count];
        slices.of.iter().enumerate().for_each(|(row, &slice)| examples[slice as usize] = row);
        examples.sort_by_key(|&row| rest.iter().map(|it| it.codes[row]).collect::<Vec<_>>());
        let (across, up) = (Ruler::new(across), Ruler::new(up));
        let maps = examples.iter().step_by(slices.count.div_ceil(MOST_SLICES)).map(|&example| {
            let fixed =
                rest.iter().map(|column| format!("{} = {}", column.name, column.get(example)));
            let mut setting = fixed.collect::<Vec<_>>().join(", ");
            if slices.count > MOST_SLICES {
                setting += &format!(" (one of {} cases)", slices.count);
            }
            let rows = (0..played.rows.len()).filter(|&row| slices.of[row] == slices.of[example]);
            Map {
                title: self.heading(&[decision.player], decision),
                setting,
                layers: layers(played, rows, &across, &up),
                across: across.scale.clone(),
                up: up.scale.clone(),
            }
        });
        Some(maps.collect())
    }
}

/// Takes out the first or last column that has at least half as many values as any.
fn take_rich<'c>(columns: &mut Vec<&'c Column>, last: bool) -> Option<&'c Column> {
    let most = columns.iter().map(|column| column.values.len()).max()?;
    let mut rich = (0..columns.len()).filter(|&at| 2 * columns[at].values.len() >= most);
    let at = if last { rich.next_back() } else { rich.next() }?;
    Some(columns.remove(at))
}

struct Ruler<'c> {
    column: &'c Column,
    scale: Scale,
    /// For each code.
    positions: Vec<f64>,
}

impl<'c> Ruler<'c> {
    fn new(column: &'c Column) -> Self {
        let whole =
            |value: &Term| value.number().filter(|n| n.is_int()).map(|n| n.to_f64().value());
        let numbers: Option<Vec<_>> = column.values.iter().map(whole).collect();
        let names = column.values.iter().filter(|_| numbers.is_none());
        let names =
            names.map(|name| if column.varies() { name.to_string() } else { String::new() });
        let scale = Scale { name: column.name.clone(), names: names.collect() };
        let ranks = || (0..column.values.len()).map(|code| code as f64).collect();
        Ruler { column, scale, positions: numbers.unwrap_or_else(ranks) }
    }
}

fn layers(
    played: &Played,
    rows: impl Iterator<Item = usize>,
    across: &Ruler,
    up: &Ruler,
) -> Vec<Layer> {
    let place = |row: usize| (across.column.codes[row] as usize, up.column.codes[row] as usize);
    let labels: BTreeMap<_, _> = rows.map(|row| (place(row), played.labels[row])).collect();
    let mut cells = BTreeMap::<&Term, Vec<_>>::new();
    for ((x, y), label) in labels {
        for (option, probability) in &played.mixes[label as usize] {
            let cell = (across.positions[x], up.positions[y], probability.to_f64().value());
            cells.entry(option).or_default().push(cell);
        }
    }
    let layers = cells.into_iter().map(|(option, cells)| Layer {
        option: option.to_string(),
        number: option.number().map(|number| number.to_f64().value()),
        cells,
    });
    layers.collect()
}
