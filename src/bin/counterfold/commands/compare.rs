//! `compare`: several algorithms and seeds on one game.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use counterfold::cfr::{Algorithm, Exponents, Updates};
use counterfold::compare::{Against, Comparison, Experiment};
use counterfold::train::{Observer, Settings};
use counterfold::words::{grouped, parse_count};
use counterfold::{Error, Result};

use crate::args::{ExponentOptions, GameOptions, Resources};
use crate::out_file::Force;
use crate::output::{Output, columns};
use crate::score::Units;
use crate::steps::Steps;

const MAX_SEEDS: usize = 1000;

/// Train several algorithms and seeds on one game, and table or plot how they converge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  counterfold compare leduc --iterations 1000 --out leduc.svg\n  \
    counterfold compare kuhn --algorithm cfr,mccfr --seed 1..5 --iterations 1e5 --out kuhn.csv"
)]
pub(crate) struct Args {
    /// A built-in name (see `games`), or a game file
    game: String,

    #[command(flatten)]
    game_options: GameOptions,

    /// The algorithms, with commas between [default: all that pass over the whole game]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    algorithm: Vec<Algorithm>,

    /// The seeds, as in 1..5 (both ends included) or 1,2,7. Each algorithm runs once with each
    #[arg(long, value_name = "SEEDS", value_delimiter = ',', value_parser = seeds, default_value = "0")]
    seed: Vec<RangeInclusive<u64>>,

    /// The length of each run
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "1000")]
    iterations: u64,

    #[command(flatten)]
    exponents: ExponentOptions,

    /// Whether the players' updates are alternating or simultaneous
    #[arg(long, value_name = "KIND", default_value_t)]
    updates: Updates,

    /// Measure the last iterate, not the average strategy
    #[arg(long)]
    current: bool,

    /// The file to write: .csv for every measurement, or .svg for a plot
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// The plot's horizontal axis: iterations, seconds or nodes
    #[arg(long, value_name = "AXIS", default_value = "iterations")]
    against: Against,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    resources: Resources,
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (parse_count(first)?, parse_count(last.trim_start_matches('='))?);
    if last < first {
        return Err(Error::Invalid(format!("the range is empty; write {last}..{first}")));
    }
    Ok(first..=last)
}

/// A progress bar that leaves Ctrl-C to end the process, as there is nothing to save.
struct Progress(Steps);

impl Observer for Progress {
    fn steps(&mut self, done: u64, total: u64) {
        self.0.steps(done, total);
    }
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let limits = self.resources.limits()?;
        let game = self.game_options.define_within(&self.game, limits.memory)?;
        let allow = |path| self.force.allow(path, self.game_options.inputs(&self.game));
        let (out, is_plot) = (self.out.as_deref().map(allow).transpose()?, self.is_plot()?);
        let mut experiment = Experiment::new(self.runs()?, self.iterations);
        experiment.current = self.current;
        let bar = Steps::new("{bar:10} {percent}%");
        let found = Comparison::run(&game, &experiment, &limits, &mut Progress(bar))?;
        if let Some(out) = out {
            out.write_text(&if is_plot { found.plot(self.against) } else { found.csv() })?;
        }
        output.result(&found, || self.text(&found))
    }

    fn is_plot(&self) -> Result<bool> {
        let Some(path) = &self.out else { return Ok(false) };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some(extension @ ("csv" | "svg")) => Ok(extension == "svg"),
            _ => Err(Error::Invalid(format!("{}: end its name in .csv or .svg", path.display()))),
        }
    }

    fn runs(&self) -> Result<Vec<Settings>> {
        let seeds: Vec<_> = self.seed.iter().cloned().flatten().take(MAX_SEEDS + 1).collect();
        if seeds.len() > MAX_SEEDS {
            return Err(Error::TooLarge(format!("give at most {MAX_SEEDS} seeds")));
        }
        let mut algorithms = self.algorithm.clone();
        if algorithms.is_empty() {
            algorithms.extend(Algorithm::ALL.iter().filter(|algorithm| !algorithm.is_sampled()));
        }
        // An exponent goes to each rule that has it. If none has, it goes to all, to be refused.
        let (given, mut runs) = (self.exponents.given(), Vec::new());
        for &algorithm in &algorithms {
            let pick = |exponent: fn(Exponents) -> Option<f64>| {
                let has = |rule: &Algorithm| exponent(rule.exponents()).is_some();
                exponent(given).filter(|_| has(&algorithm) || !algorithms.iter().any(has))
            };
            let [alpha, beta, gamma] =
                [pick(|all| all.alpha), pick(|all| all.beta), pick(|all| all.gamma)];
            let mut settings =
                Settings::new(algorithm.with_exponents(Exponents { alpha, beta, gamma })?);
            settings.updates = self.updates;
            for &seed in &seeds {
                settings.seed = seed;
                runs.push(settings.clone());
            }
        }
        Ok(runs)
    }

    /// Where each run ended.
    fn text(&self, found: &Comparison) -> String {
        let heading = ["Algorithm", "Seed", "Seconds", "Nodes touched", "Exploitability"];
        let mut rows = vec![heading.map(String::from)];
        for run in &found.runs {
            rows.extend(run.points.last().map(|last| {
                [
                    run.algorithm.clone(),
                    run.seed.to_string(),
                    format!("{:.3}", last.seconds),
                    grouped(last.nodes_touched),
                    Units(found.stakes).amount(last.exploitability),
                ]
            }));
        }
        let which = if found.current { "last iterate" } else { "average strategy" };
        let wrote = self.out.as_ref().map(|out| format!("\nWrote {}", out.display()));
        format!(
            "{}: the {which} after {} iterations\n\n{}{}",
            found.title,
            grouped(self.iterations),
            columns(&rows),
            wrote.unwrap_or_default()
        )
    }
}
