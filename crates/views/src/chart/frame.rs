//! What surrounds the data: the titles, the legend and the axes.

use fairground_base::number;
use maud::{Markup, html};

use super::axis::{Ruler, ends};
use super::marks::{Plot, heat_colour};
use super::{COLOURS, Chart, FAINT_INK, Marks, WIDTH, fitted, pixels, text_width};

const MARGIN: f64 = 20.0;
const LINE: f64 = 20.0;
const GRID: &str = "#e4e7eb";

/// The drawing and its height.
pub(super) fn draw(chart: &Chart) -> (Markup, f64) {
    let mut names: Vec<&str> = vec![];
    for (name, marks) in &chart.series {
        if !names.contains(&name.as_str()) && !matches!(marks, Marks::Level(_)) {
            names.push(name);
        }
    }
    let colour = |name: &str| match names.iter().position(|known| *known == name) {
        Some(index) => COLOURS[index % COLOURS.len()],
        None => super::INK,
    };
    let heading = MARGIN + LINE + if chart.subtitle.is_empty() { 0.0 } else { LINE };
    let (legend, legend_height) = legend(chart, &colour);
    let top = heading + legend_height + 14.0;

    let (xs, ys) = Plot::extents(chart);
    let is_grid = chart.series.iter().any(|(_, marks)| marks.is_grid());
    let y = chart.y.fit(&ys, chart.plot_height, true, !is_grid);
    let widest = y.ticks.iter().map(|(_, label)| text_width(label)).fold(28.0, f64::max);
    let left = MARGIN + LINE + widest + 6.0;
    let x = chart.x.fit(&xs, WIDTH - left - 2.0 * MARGIN, false, false);

    let drawing = html! {
        text x=(MARGIN) y=(MARGIN + 12.0) font-size="16" font-weight="bold" {
            (fitted(&chart.title, 0.75 * WIDTH))
        }
        @if !chart.subtitle.is_empty() {
            text x=(MARGIN) y=(heading - 8.0) fill=(FAINT_INK) { (fitted(&chart.subtitle, WIDTH)) }
        }
        g transform={ "translate(" (MARGIN) " " (heading) ")" } { (legend) }
        g transform={ "translate(" (left) " " (top + y.length) ")" } {
            (axes(chart, &x, &y, left))
            (Plot { chart, x: &x, y: &y }.draw(&colour))
        }
    };
    (drawing, top + y.length + 2.0 * LINE + MARGIN)
}

/// The origin is the lower left corner of the plot.
fn axes(chart: &Chart, x: &Ruler, y: &Ruler, left: f64) -> Markup {
    html! {
        g fill=(FAINT_INK) text-anchor="end" {
            @for (value, label) in &y.ticks {
                @let at = pixels(-y.place(*value));
                @let stroke = if *value == 0.0 { FAINT_INK } else { GRID };
                path d={ "M0 " (at) "h" (x.length) } stroke=(stroke) {}
                text x="-7" y=(at + 4.0) { (label) }
            }
        }
        g fill=(FAINT_INK) text-anchor="middle" {
            @for (value, label) in &x.ticks {
                @let at = pixels(x.place(*value));
                path d={ "M" (at) " 0v5" } stroke=(FAINT_INK) {}
                text x=(at) y="19" { (label) }
            }
        }
        path d={ "M0 0h" (x.length) } stroke=(FAINT_INK) {}
        text x=(x.length / 2.0) y="40" text-anchor="middle" { (fitted(&chart.x.label, x.length)) }
        text transform="rotate(-90)" x=(y.length / 2.0) y=(MARGIN + 10.0 - left)
            text-anchor="middle" { (fitted(&chart.y.label, y.length + 2.0 * LINE)) }
    }
}

/// The legend and its height.
fn legend(chart: &Chart, colour: &dyn Fn(&str) -> &'static str) -> (Markup, f64) {
    let room = WIDTH - 2.0 * MARGIN;
    let (mut x, mut y) = (0.0, 0.0);
    let mut entries: Vec<(&str, Markup)> = vec![];
    for (name, marks) in &chart.series {
        let is_heat = matches!(marks, Marks::Heat(_));
        if name.is_empty() && !is_heat || entries.iter().any(|(known, _)| known == name) {
            continue;
        }
        let (key, key_width) = key(marks, colour(name));
        let label = fitted(name, room - key_width);
        let width = key_width + text_width(&label) + 12.0;
        if x + width > room && x > 0.0 {
            (x, y) = (0.0, y + LINE);
        }
        let entry = html! {
            g transform={ "translate(" (x) " " (y) ")" } {
                (key) text x=(key_width) y="13" { (label) }
            }
        };
        entries.push((name, entry));
        x += width;
    }
    let height = if entries.is_empty() { 0.0 } else { y + LINE };
    (html! { @for (_, entry) in entries { (entry) } }, height)
}

/// A sample of the marks, and its width.
fn key(marks: &Marks, colour: &str) -> (Markup, f64) {
    const SHADES: u8 = 30;
    let sample = match marks {
        Marks::Heat(cells) => {
            let (low, high) = ends(cells.iter().map(|cell| cell.2));
            let labels = [low, high].map(|end| number::float(end, 4));
            let start = text_width(&labels[0]) + 5.0;
            let end = start + 4.0 * f64::from(SHADES) + 5.0;
            let scale = html! {
                text x=(start - 5.0) y="13" text-anchor="end" fill=(FAINT_INK) { (labels[0]) }
                @for shade in (0..SHADES).map(f64::from) {
                    rect x=(start + 4.0 * shade) y="3" width="4" height="12"
                        fill=(heat_colour(low + (high - low) * shade / f64::from(SHADES - 1), low, high)) {}
                }
                text x=(end) y="13" fill=(FAINT_INK) { (labels[1]) }
            };
            return (scale, end + text_width(&labels[1]) + 12.0);
        }
        Marks::Line(_) => html! { path d="M0 9h16" stroke=(colour) stroke-width="2" {} },
        Marks::Level(_) => html! { path d="M0 9h16" stroke=(colour) stroke-dasharray="5 3" {} },
        Marks::Dots(_) => html! { circle cx="10" cy="9" r="3.5" fill=(colour) {} },
        Marks::Band(_) => html! { path d="M4 3h12v12h-12z" fill=(colour) opacity="0.3" {} },
        Marks::Bars(_) | Marks::Region(_) => html! { path d="M4 3h12v12h-12z" fill=(colour) {} },
    };
    (sample, 21.0)
}
