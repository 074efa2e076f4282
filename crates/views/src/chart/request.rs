//! A chart that the page asks for.

use fairground_base::Diagnostic;
use fairground_base::words::{grouped, printable};
use maud::html;
use serde::{Deserialize, Serialize};

use super::axis::Scale;
use super::look::Look;
use super::marks::Plot;
use super::{Chart, fitted, frame, pixels};

const MOST_SERIES: usize = 16;
const MOST_POINTS: usize = 100_000;
const MOST_PIXELS: f64 = 10_000.0;
const WIDEST_NAME: f64 = 112.0;

#[derive(Debug, Deserialize)]
pub struct Request {
    chart: Chart,
    /// Of a picture that stands in a page. Without it, the picture is a file with a title.
    width: Option<f64>,
    /// Whether the colours are the page's CSS variables.
    #[serde(default)]
    is_themed: bool,
    /// The values of x that can be pointed at.
    #[serde(default)]
    stops: Vec<f64>,
}

/// A picture, and where its parts lie if it has a `width`.
#[derive(Debug, Default, Serialize)]
pub struct Drawing {
    svg: String,
    stops: Vec<f64>,
    /// The room for one bar.
    step: f64,
    top: f64,
    height: f64,
}

impl Request {
    pub fn draw(self) -> Result<Drawing, Diagnostic> {
        self.check()?;
        let look = if self.is_themed { &Look::THEMED } else { &Look::SAVED };
        let chart = tidied(Chart { look, ..self.chart });
        let Some(width) = self.width else {
            return Ok(Drawing { svg: chart.svg(), ..Drawing::default() });
        };
        let frame::Frame { drawing, height, left, top, x } = frame::draw(&chart, Some(width));
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) }
                fill=(look.ink) font-size="12" font-family="system-ui, sans-serif" { (drawing) }
        };
        Ok(Drawing {
            svg: svg.into_string(),
            stops: self.stops.iter().map(|&stop| pixels(left + x.place(stop))).collect(),
            step: Plot::bar_room(&chart, &x),
            top,
            height: chart.height,
        })
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let Chart { series, x, y, height, .. } = &self.chart;
        let points = series.iter().map(|series| series.marks.count()).sum::<usize>();
        let names = [x, y].map(|axis| match &axis.scale {
            Scale::Names(names) => names.len(),
            _ => 0,
        });
        let most = points.max(self.stops.len()).max(names[0] + names[1]);
        let mut sides = self.width.iter().chain([height]);
        let (limit, things) = if series.len() > MOST_SERIES {
            (MOST_SERIES, "series")
        } else if most > MOST_POINTS {
            (MOST_POINTS, "points")
        } else if !sides.all(|side| (1.0..=MOST_PIXELS).contains(side)) {
            (MOST_PIXELS as usize, "pixels to a side, and at least 1")
        } else {
            return Ok(());
        };
        Err(Diagnostic::limit(format!("a chart has at most {} {things}", grouped(limit))))
    }
}

/// Makes each text fit for an SVG, as the builder does, and short enough to be measured quickly.
fn tidied(mut chart: Chart) -> Chart {
    let cut = |text: &str, most| printable(&text.chars().take(most).collect::<String>());
    let names = chart.series.iter_mut().map(|series| &mut series.name);
    for text in names.chain([&mut chart.title, &mut chart.x.label, &mut chart.y.label]) {
        *text = cut(text, 200);
    }
    for scale in [&mut chart.x.scale, &mut chart.y.scale] {
        match scale {
            Scale::Names(names) => {
                names.iter_mut().for_each(|name| *name = fitted(&cut(name, 40), WIDEST_NAME));
            }
            Scale::Unit(unit) => *unit = cut(unit, 8),
            _ => {}
        }
    }
    chart
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn draw(width: f64, x: &Json, series: Json) -> Result<Drawing, Diagnostic> {
        let chart = json!({"title": "", "height": 100, "x": x, "y": x, "series": series});
        let request = json!({"chart": chart, "width": width, "stops": [1, 2]});
        Request::deserialize(request).unwrap().draw()
    }

    #[test]
    fn a_stop_lies_on_its_mark_and_a_line_breaks_at_a_gap() {
        let series = json!([{"dots": [[1, 1], [2, 3]]}, {"line": [[0, 1], [1, null], [4, 2]]}]);
        let Drawing { svg, stops, .. } = draw(464.0, &json!({}), series).unwrap();
        // The plot is 400 wide, from 0 to 4.
        assert_eq!(stops, [140.0, 240.0]);
        assert!(svg.contains("translate(40 ") && svg.contains(r#"cx="200""#), "{svg}");
        assert_eq!(svg.matches("<polyline").count(), 2);
    }

    #[test]
    fn text_stays_text() {
        let text = "<b>\u{0}";
        for scale in [json!({"names": [text, text]}), json!({"unit": text})] {
            let (x, bars) = (json!({"label": text, "scale": scale}), json!([[0, 1], [1, 1]]));
            let svg = draw(400.0, &x, json!([{"name": text, "bars": bars}])).unwrap().svg;
            assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>") && !svg.contains('\0'));
        }
    }

    #[test]
    fn a_huge_chart_is_refused() {
        let x = json!({});
        assert!(draw(1e9, &x, json!([])).is_err() && draw(-1.0, &x, json!([])).is_err());
        assert!(draw(400.0, &x, json!(vec![json!({"level": 1}); MOST_SERIES + 1])).is_err());
        assert!(draw(400.0, &x, json!([{"dots": vec![[0, 0]; MOST_POINTS + 1]}])).is_err());
    }

    #[test]
    fn extreme_numbers_give_a_small_picture_with_finite_places() {
        let numbers = [f64::MIN, -1.0, 0.0, 5e-324, 1e-300, 1.0, 1e17, f64::MAX];
        let plain = ["linear", "whole", "percent", "logarithmic"].map(|scale| json!(scale));
        for scale in plain.into_iter().chain([json!({"names": ["a"]}), json!({"unit": "V"})]) {
            for (at, (a, b)) in numbers.iter().flat_map(|a| numbers.map(|b| (a, b))).enumerate() {
                let x = json!({"scale": scale, "range": (at % 3 == 0).then_some((a, b))});
                let series = json!([{"bars": [[a, b], [b, a]], "tone": at}, {"outline": [[b, b]]}]);
                let svg = draw([1.0, 400.0][at % 2], &x, series).unwrap().svg;
                assert!(svg.len() < 20_000 && !svg.contains("NaN"), "{x}: {svg}");
            }
        }
    }
}
