//! A comparison as a table and as a plot.

use super::{Comparison, Curve, Measurement};
use crate::format::sheet::label_cell;
use crate::strategy::report::plot::{Line, Plot, Sample};
use crate::strategy::report::{document, unit};
use crate::words::unknown;
use crate::{Error, Result};

const SIZE: [f64; 2] = [720.0, 400.0];

/// The legend has room for a name this long, and grows by about a letter's width for each one more.
const LEGEND_LETTERS: usize = 12;
const LETTER_WIDTH: f64 = 8.0;

/// What the horizontal axis of a plot counts. It parses from `iterations`, `seconds` or `nodes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Against {
    /// Iterations, which cost far less under sampling.
    #[default]
    Iterations,
    /// The time spent in iterations.
    Seconds,
    /// [Nodes touched](crate::train::Point::nodes_touched).
    Nodes,
}

impl std::str::FromStr for Against {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "iterations" => Ok(Self::Iterations),
            "seconds" => Ok(Self::Seconds),
            "nodes" => Ok(Self::Nodes),
            _ => Err(Error::Invalid(unknown("axis", text, &["iterations", "seconds", "nodes"]))),
        }
    }
}

impl Comparison {
    /// A CSV file with a row for each measurement.
    pub fn csv(&self) -> String {
        let mut text = "algorithm,seed,iteration,seconds,nodes_touched,exploitability\n".to_owned();
        for Curve { algorithm, seed, points } in &self.runs {
            let algorithm = label_cell(algorithm);
            for Measurement { iteration, seconds, nodes_touched, exploitability } in points {
                text += &format!(
                    "{algorithm},{seed},{iteration},{seconds:.9},{nodes_touched},{exploitability:e}\n"
                );
            }
        }
        text
    }

    /// A plot in SVG, on logarithmic axes. Each algorithm has a line through the mean of its runs, in
    /// a band from the lowest of them to the highest.
    pub fn plot(&self, against: Against) -> String {
        let (unit, scale) = unit(self.stakes);
        let (across, work): (_, fn(&Measurement) -> f64) = match against {
            Against::Iterations => ("Iterations", |point| point.iteration as f64),
            Against::Seconds => ("Seconds", |point| point.seconds),
            Against::Nodes => ("Nodes touched", |point| point.nodes_touched as f64),
        };
        let sample = |points: Vec<&Measurement>| {
            let levels = || points.iter().map(|point| scale * point.exploitability);
            Sample {
                work: points.iter().copied().map(work).sum::<f64>() / points.len() as f64,
                level: levels().sum::<f64>() / points.len() as f64,
                least: levels().fold(f64::MAX, f64::min),
                most: levels().fold(0.0, f64::max),
            }
        };
        let line = |algorithm: &str| {
            let runs = || self.runs.iter().filter(move |run| run.algorithm == algorithm);
            let at = |index| runs().filter_map(|run| run.points.get(index)).collect::<Vec<_>>();
            let points =
                (0..).map(at).take_while(|points| !points.is_empty()).map(sample).collect();
            Line { name: Some(algorithm.to_string()), points }
        };
        let unit = if self.current { format!("last iterate, {unit}") } else { unit.to_owned() };
        let lines = self.algorithms().into_iter().map(line).collect();
        let drawn = Plot { size: SIZE, across, unit: &unit, lines }.draw();
        let empty = || "<text x=\"20\" y=\"40\">No exploitability is above zero.</text>\n".into();
        let longest = self.runs.iter().map(|run| run.algorithm.chars().count()).max().unwrap_or(0);
        document(
            [SIZE[0] + LETTER_WIDTH * longest.saturating_sub(LEGEND_LETTERS) as f64, SIZE[1]],
            &format!("Convergence on {}", self.title),
            &drawn.unwrap_or_else(empty),
        )
    }

    /// The runs' algorithms, each once.
    pub fn algorithms(&self) -> Vec<&str> {
        let mut distinct = Vec::new();
        for run in &self.runs {
            if !distinct.contains(&run.algorithm.as_str()) {
                distinct.push(&run.algorithm);
            }
        }
        distinct
    }
}
