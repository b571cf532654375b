//! `train`: runs CFR on a game and saves the result.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use counterfold::cfr::{Algorithm, Updates};
use counterfold::strategy::{OpenOptions, Spot, Strategy};
use counterfold::train::{Destination, Limits, Lock, Run, Settings, Trace};
use counterfold::words::parse_count_as;
use counterfold::{Definition, Error, Precision, Result};

use crate::args::{ExponentOptions, GameOptions};
use crate::output::{Output, note};
use crate::session::{RunOptions, WATCHING};
use crate::steps::Steps;
use crate::{ranks, trace};

/// Where checkpoints go by default. It is the only folder that is made on demand.
const FOLDER: &str = "checkpoints";

/// Train a strategy with CFR, and save it as a checkpoint
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold train leduc --target 0.001\n  \
    counterfold train flop-holdem --target 1mbb --out flop.cfr")]
pub(crate) struct Args {
    /// A built-in name (see `games`), or an .efg, .nfg, .csv, .toml or ACPC .game file
    game: String,

    #[command(flatten)]
    game_options: GameOptions,

    #[command(flatten)]
    played: Played,

    #[command(flatten)]
    method: Method,

    #[command(flatten)]
    options: RunOptions,

    /// Show each iteration's strategy, values and regrets in a tiny game [default: 10 iterations]
    #[arg(long, conflicts_with = "time", help_heading = WATCHING)]
    trace: bool,
}

/// The options that take a hold'em subgame from a hand that was played.
#[derive(clap::Args)]
#[command(next_help_heading = "A played hand (holdem and nl-holdem)")]
struct Played {
    /// Solve the subgame from the start of a street, with the pot and ranges that this strategy
    /// brings there
    #[arg(long, value_name = "STRATEGY")]
    from: Option<PathBuf>,

    /// The betting up to that street, from the strategy's first street, such as rc/
    #[arg(long, value_name = "BETTING", requires = "from")]
    history: Option<String>,

    /// The whole board on that street
    #[arg(long, value_name = "CARDS", requires = "from")]
    board: Option<String>,
}

impl Played {
    /// The game to train: `game`, or the subgame of it that these options name.
    fn narrow(
        &self,
        game: Definition,
        encoding: Option<&str>,
        limits: &Limits,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Definition> {
        let Some(from) = &self.from else { return game.check().map(|()| game) };
        if !matches!(game.name(), "holdem" | "nl-holdem") {
            let message = "--from solves a subgame of holdem or nl-holdem; name one as the game";
            return Err(Error::Invalid(message.into()));
        }
        let whole = Definition::new("holdem")?;
        let mut options = OpenOptions::default();
        (options.default_game, options.encoding) = (Some(whole), encoding.map(String::from));
        let [strategy] = Strategy::open_all([from], &options, limits)?;
        inputs.extend(strategy.files());
        let [history, board] =
            [&self.history, &self.board].map(|text| text.as_deref().unwrap_or(""));
        let subgame = strategy.subgame_with_warning(&Spot::poker(history, board))?;
        let changed = subgame.changed_by(&game)?;
        note(format_args!(
            "note: the pot and ranges come from {}, so this solution inherits that strategy's \
             errors; its exploitability is measured within the subgame alone",
            from.display()
        ));
        subgame.warning.into_iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(changed)
    }
}

/// The options that decide the result, which a checkpoint keeps.
#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
struct Method {
    /// cfr+, cfr, linear, dcfr, dcfr+, pcfr+, pdcfr+, mccfr, mccfr-outcome or cfr-br [default: dcfr+ on
    /// the poker engine, cfr-br with --buckets, and else cfr+]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<Algorithm>,

    /// Train two-card limit poker approximately, with N kinds of hand on each street after the first
    #[arg(long, value_name = "N", value_parser = parse_count_as::<usize>, conflicts_with = "trace")]
    buckets: Option<usize>,

    #[command(flatten)]
    exponents: ExponentOptions,

    /// Whether the players' updates are alternating or simultaneous
    #[arg(long, value_name = "KIND", default_value_t)]
    updates: Updates,

    /// The seed for mccfr's sampling and for the clustering of --buckets
    #[arg(long, value_name = "S", default_value_t = Settings::default().seed)]
    seed: u64,

    /// The numbers in the poker engine's tables: f32, or i16 in half the memory
    #[arg(long, value_name = "KIND", default_value = "f32")]
    precision: Precision,

    /// Fix the strategy at the information sets in this JSON or CSV file, and solve the rest
    #[arg(long, value_name = "FILE")]
    lock: Option<PathBuf>,
}

impl Method {
    fn settings(&self, encoding: Option<&str>, memory: Option<u64>) -> Result<Settings> {
        let exponents = self.exponents.given();
        let algorithm = self.algorithm.unwrap_or(Algorithm::Auto).with_exponents(exponents)?;
        let mut settings = Settings::new(algorithm);
        (settings.updates, settings.seed) = (self.updates, self.seed);
        (settings.precision, settings.buckets) = (self.precision, self.buckets);
        let read = |path| Lock::read_as(path, encoding, memory);
        settings.lock = self.lock.as_ref().map(read).transpose()?;
        Ok(settings)
    }
}

impl Args {
    pub(crate) fn run(mut self, output: &Output) -> Result<ExitCode> {
        let encoding = self.game_options.encoding.as_deref();
        let memory = self.options.resources.memory;
        let settings = self.method.settings(encoding, memory)?;
        let game = self.game_options.read(&self.game, memory)?;
        let is_shareable = || match self.played.from {
            // Only the strategy can complete the game, which is hold'em in any case.
            Some(_) => Run::is_shareable(&Definition::new("holdem")?, &settings),
            None => Run::is_shareable(&game, &settings),
        };
        if !ranks::takes_part(|| Ok((is_shareable()?, (&game, &settings))))? {
            return Ok(ExitCode::SUCCESS);
        }
        let mut inputs = self.game_options.inputs(&self.game);
        inputs.extend(self.method.lock.iter().chain(&self.played.from).cloned());
        let (limits, mut policy) = (self.options.prepare()?, self.options.policy(inputs));
        if self.options.files().any(|file| file.parent().is_some_and(is_default_folder)) {
            make_default_folder()?;
        }
        self.options.check_log(&policy)?;
        let game = self.played.narrow(game, encoding, &limits, &mut policy.inputs)?;
        let tracer = self.trace.then(|| Trace::new(&game, &settings, &limits)).transpose()?;
        if self.trace {
            self.options.iterations = Some(Trace::iterations_for(&self.options.plan())?);
        }

        let claim = |out| Destination::new(out, &policy);
        let mut destination = self.options.out.as_ref().map(claim).transpose()?;
        let bar = "{bar:10} building the abstraction, {percent}%";
        let mut run = Run::observed(&game, &settings, &limits, &mut Steps::new(bar))?;
        if destination.is_none() && !self.options.no_save {
            run.check(&self.options.plan(), None)?;
            destination = Some(Destination::fresh(make_default_folder()?, &game)?);
        }

        let mut report = self.options.train(&mut run, destination, policy)?;
        if let Some(tracer) = tracer {
            let steps: Vec<_> = tracer.take(report.outcome.iterations as usize).collect();
            trace::add(&steps, &mut report);
        }
        report.print(output)
    }
}

fn is_default_folder(folder: &Path) -> bool {
    folder.strip_prefix(".").unwrap_or(folder) == Path::new(FOLDER)
}

fn make_default_folder() -> Result<&'static Path> {
    std::fs::create_dir_all(FOLDER).map(|()| Path::new(FOLDER)).map_err(|error| {
        Error::Invalid(format!("cannot make the folder {FOLDER}: {error}; give --out or --no-save"))
    })
}
