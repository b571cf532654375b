//! Exploitability against work done, on logarithmic axes.

use super::svg::{self, MUTED};
use crate::words::{grouped, rounded};

/// The lines' colours: Okabe and Ito's darker ones, which the colour-blind tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// Lines also differ by their dashes, for print in black and white.
const DASHES: [&str; 5] = ["none", "8 4", "2 3", "10 3 2 3", "4 4"];

/// Past this many, a lone line's points are not marked.
const MAX_MARKS: usize = 200;

/// The room at the right for the lines' names.
const LEGEND_WIDTH: f64 = 150.0;

pub(crate) struct Plot<'a> {
    pub size: [f64; 2],
    /// What the horizontal axis counts.
    pub across: &'a str,
    /// The unit of exploitability.
    pub unit: &'a str,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    /// A line with no name has its points marked, in place of a legend.
    pub name: Option<String>,
    pub points: Vec<Sample>,
}

/// A point of a line, and the height of the band around it.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub work: f64,
    pub level: f64,
    pub least: f64,
    pub most: f64,
}

/// A logarithmic axis over whole powers of ten.
struct Axis {
    powers: [i32; 2],
    /// Where those are in the picture.
    ends: [f64; 2],
}

fn is_shown(number: &f64) -> bool {
    number.is_normal() && *number > 0.0
}

impl Axis {
    fn over(numbers: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Option<Self> {
        let numbers = numbers.filter(is_shown);
        let low = numbers.clone().reduce(f64::min)?.log10().floor() as i32;
        let high = numbers.reduce(f64::max)?.log10().ceil() as i32;
        Some(Self { powers: [low, high.max(low + 1)], ends })
    }

    /// Zero, which the scale has no place for, goes at its low end.
    fn place(&self, number: f64) -> f64 {
        let [low, high] = self.powers.map(f64::from);
        let share = (number.log10() - low).max(0.0) / (high - low);
        self.ends[0] + share * (self.ends[1] - self.ends[0])
    }

    /// All of an axis is written in full, or else all of it with exponents.
    fn label(&self, tick: f64) -> String {
        match self.powers {
            [low, high] if low < -5 || high > 6 => format!("{tick:.0e}"),
            _ if tick >= 1.0 => grouped(tick.round() as u64),
            _ => short(tick),
        }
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

/// A figure to four significant digits.
pub(super) fn short(figure: f64) -> String {
    rounded(format!("{figure:.3e}").parse().unwrap_or(figure))
}

impl Plot<'_> {
    /// The picture's elements, unless no point is above zero.
    pub(crate) fn draw(&self) -> Option<String> {
        let [width, height] = self.size;
        let has_legend = self.lines.iter().any(|line| line.name.is_some());
        let right = width - if has_legend { LEGEND_WIDTH } else { 44.0 };
        let points = self.lines.iter().flat_map(|line| &line.points);
        let across = Axis::over(points.clone().map(|point| point.work), [84.0, right])?;
        let up =
            Axis::over(points.flat_map(|point| [point.least, point.most]), [height - 46.0, 12.0])?;
        let lines = (0..self.lines.len()).map(|index| self.line(index, &across, &up));
        Some(self.axes(&across, &up) + &lines.collect::<String>())
    }

    fn axes(&self, across: &Axis, up: &Axis) -> String {
        let ([left, right], [bottom, top]) = (across.ends, up.ends);
        let label = |at, anchor: &str, words: &str| {
            svg::text(at, &format!("text-anchor=\"{anchor}\" fill=\"{MUTED}\""), words)
        };
        let (mut grid, mut labels) = (String::new(), String::new());
        for (tick, x) in across.ticks().map(|tick| (tick, across.place(tick))) {
            grid += &format!("M{x:.1} {top}V{bottom}");
            labels += &label([x, bottom + 18.0], "middle", &across.label(tick));
        }
        for (tick, y) in up.ticks().map(|tick| (tick, up.place(tick))) {
            grid += &format!("M{left} {y:.1}H{right}");
            labels += &label([left - 8.0, y + 4.0], "end", &up.label(tick));
        }
        labels += &label([(left + right) / 2.0, self.size[1] - 6.0], "middle", self.across);
        let title = format!("Exploitability ({})", self.unit);
        let upright = label([-(top + bottom) / 2.0, 14.0], "middle", &title);
        format!(
            "<path d=\"{grid}\" stroke=\"#dde2e9\"/>\n{labels}\n<g transform=\"rotate(-90)\">{upright}</g>\n"
        )
    }

    fn line(&self, index: usize, across: &Axis, up: &Axis) -> String {
        let (Line { name, points }, colour) = (&self.lines[index], COLOURS[index % COLOURS.len()]);
        let at = |work, level| format!("{:.1},{:.1} ", across.place(work), up.place(level));
        let mut parts = String::new();
        if points.iter().any(|point| point.least < point.most) {
            let upper = points.iter().map(|point| at(point.work, point.most));
            let band: String =
                upper.chain(points.iter().rev().map(|point| at(point.work, point.least))).collect();
            parts +=
                &format!("<polygon points=\"{band}\" fill=\"{colour}\" fill-opacity=\"0.2\"/>\n");
        }
        let stroke = |through: String| {
            format!(
                "<polyline points=\"{through}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" \
                 stroke-dasharray=\"{}\"/>\n",
                DASHES[index % DASHES.len()]
            )
        };
        parts += &stroke(points.iter().map(|point| at(point.work, point.level)).collect());
        if let Some(name) = name {
            let (x, y) = (across.ends[1] + 14.0, up.ends[1] + 12.0 + 22.0 * index as f64);
            return parts
                + &stroke(format!("{x},{y} {},{y}", x + 30.0))
                + &svg::text([x + 36.0, y + 4.0], "", name);
        }
        let mark = |point: &Sample| {
            format!(
                "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"3.5\" fill=\"{colour}\"><title>{} {}; {} {}</title></circle>\n",
                across.place(point.work),
                up.place(point.level),
                self.across,
                grouped(point.work as u64),
                short(point.level),
                self.unit
            )
        };
        parts.extend(points.iter().filter(|_| points.len() <= MAX_MARKS).map(mark));
        parts
    }
}
