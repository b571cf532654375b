//! Exploitability against iterations, on logarithmic axes.

use super::figures::{short, unit};
use super::svg::{self, MUTED};
use crate::strategy::Strategy;
use crate::words::grouped;

const SIZE: [f64; 2] = [920.0, 320.0];
const LINE: &str = "#1f62ad";

/// Past this many, the points are not marked.
const MAX_MARKS: usize = 200;

/// A logarithmic axis over whole powers of ten.
struct Axis {
    powers: [i32; 2],
    /// Where those are in the picture.
    ends: [f64; 2],
}

impl Axis {
    fn over(numbers: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Self {
        let low = numbers.clone().fold(f64::MAX, f64::min).log10().floor() as i32;
        let high = numbers.fold(f64::MIN, f64::max).log10().ceil() as i32;
        Self { powers: [low, high.max(low + 1)], ends }
    }

    fn place(&self, number: f64) -> f64 {
        let [low, high] = self.powers.map(f64::from);
        self.ends[0] + (number.log10() - low) / (high - low) * (self.ends[1] - self.ends[0])
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let [low, high] = self.powers;
        let steps: &[f64] = if high - low <= 2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (low..=high).step_by((high - low) as usize / 9 + 1);
        powers.flat_map(move |power| {
            let steps = if power == high { &steps[..1] } else { steps };
            steps.iter().map(move |step| step * 10.0_f64.powi(power))
        })
    }
}

/// The plot in SVG, or a sentence on why there is none.
pub(super) fn picture(strategy: &Strategy) -> Result<String, &'static str> {
    let (unit, scale) = unit(strategy);
    let history = strategy.training.iter().flat_map(|training| &training.history.points);
    let points =
        history.map(|point| [point.iteration as f64, scale * point.evaluation.exploitability()]);
    let points: Vec<_> =
        points.filter(|point| point.iter().all(|n| n.is_normal() && *n > 0.0)).collect();
    match &strategy.training {
        _ if !points.is_empty() => {
            Ok(svg::inline(SIZE, "Exploitability by iteration", &plot(&points, unit)))
        }
        Some(run) if run.history.points.is_empty() => {
            Err("Training did not measure exploitability.")
        }
        Some(_) => Err("Training measured no exploitability above zero."),
        None => Err("Only a checkpoint has a record of its training."),
    }
}

fn plot(points: &[[f64; 2]], unit: &str) -> String {
    let across = Axis::over(points.iter().map(|point| point[0]), [84.0, SIZE[0] - 44.0]);
    let up = Axis::over(points.iter().map(|point| point[1]), [SIZE[1] - 46.0, 12.0]);
    let ([left, right], [bottom, top]) = (across.ends, up.ends);
    let label = |at, anchor: &str, words: &str| {
        svg::text(at, &format!("text-anchor=\"{anchor}\" fill=\"{MUTED}\""), words)
    };
    let (mut grid, mut body) = (String::new(), String::new());
    for (tick, x) in across.ticks().map(|tick| (tick, across.place(tick))) {
        grid += &format!("M{x:.1} {top}V{bottom}");
        body += &label([x, bottom + 18.0], "middle", &grouped(tick as u128));
    }
    for (tick, y) in up.ticks().map(|tick| (tick, up.place(tick))) {
        grid += &format!("M{left} {y:.1}H{right}");
        body += &label([left - 8.0, y + 4.0], "end", &short(tick));
    }
    body += &label([(left + right) / 2.0, SIZE[1] - 6.0], "middle", "Iterations");
    let upright =
        label([-(top + bottom) / 2.0, 14.0], "middle", &format!("Exploitability ({unit})"));
    let place = |&[iteration, level]: &[f64; 2]| [across.place(iteration), up.place(level)];
    let line: String = points.iter().map(place).map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
    let mark = |point: &[f64; 2]| {
        let ([x, y], iteration, level) = (place(point), grouped(point[0] as u64), short(point[1]));
        format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\">\
             <title>Iteration {iteration}; {level} {unit}</title></circle>\n"
        )
    };
    let marks: String = points.iter().filter(|_| points.len() <= MAX_MARKS).map(mark).collect();
    format!(
        "<path d=\"{grid}\" stroke=\"#dde2e9\"/>\n{body}\n<g transform=\"rotate(-90)\">{upright}</g>\n\
         <polyline points=\"{line}\" fill=\"none\" stroke=\"{LINE}\" stroke-width=\"2\"/>\n\
         <g fill=\"{LINE}\">\n{marks}</g>\n"
    )
}
