//! Options and printing that the commands on a STRATEGY share.

use std::path::{Path, PathBuf};

use clap::Args;
use counterfold::strategy::{OpenOptions, Spot, Strategy};
use counterfold::words::percent;
use counterfold::{Device, Result};

use super::args::{GameOptions, Resources};
use super::out_file::{Force, OutFile};

/// The options that go with a STRATEGY argument.
#[derive(Args)]
pub(crate) struct StrategyOptions {
    /// The game, for a strategy that does not hold its own
    #[arg(long)]
    game: Option<String>,

    #[command(flatten)]
    game_options: GameOptions,

    #[command(flatten)]
    resources: Resources,
}

impl StrategyOptions {
    /// Opens strategies for one game, which `--game` or any of them may name.
    pub(crate) fn open<const N: usize>(&self, paths: [&Path; N]) -> Result<[Strategy; N]> {
        self.open_as(Device::Cpu, false, paths)
    }

    fn open_as<const N: usize>(
        &self,
        device: Device,
        current: bool,
        paths: [&Path; N],
    ) -> Result<[Strategy; N]> {
        let (mut options, mut limits) = (OpenOptions::default(), self.resources.limits()?);
        options.game = self.game_options.define_if_named(self.game.as_deref())?;
        options.encoding.clone_from(&self.game_options.encoding);
        (limits.device, options.current) = (device, current);
        Strategy::open_all(paths, &options, &limits)
    }
}

/// The option of the commands that can re-solve.
#[derive(Args)]
pub(crate) struct Resolve {
    /// Heads-up poker: play the strategy up to this street, and a safe re-solve from there: flop,
    /// turn or river
    #[arg(long, value_name = "STREET")]
    resolve: Option<String>,
}

impl Resolve {
    pub(crate) fn apply(&self, strategy: Strategy) -> Result<Strategy> {
        match &self.resolve {
            Some(street) => strategy.resolving(street),
            None => Ok(strategy),
        }
    }
}

/// One STRATEGY, with its options.
#[derive(Args)]
pub(crate) struct OneStrategy {
    /// A checkpoint, a strategy in JSON or CSV, or with --game: uniform, always-fold, always-call or
    /// always-raise
    strategy: PathBuf,

    /// Use a checkpoint's last iterate, not its average strategy
    #[arg(long)]
    current: bool,

    #[command(flatten)]
    options: StrategyOptions,
}

impl OneStrategy {
    /// Opens it for a server, which keeps the main thread to itself.
    pub(crate) fn open_to_serve(mut self) -> Result<Strategy> {
        self.options.resources.is_serving = true;
        self.open()
    }

    pub(crate) fn open(&self) -> Result<Strategy> {
        self.open_on(Device::Cpu)
    }

    pub(crate) fn open_on(&self, device: Device) -> Result<Strategy> {
        self.options.open_as(device, self.current, [&self.strategy]).map(|[strategy]| strategy)
    }

    /// Opens the strategy for a command that writes `out`, which may not be one of its files.
    pub(crate) fn open_to_write<'a>(
        &self,
        out: &'a Path,
        force: &Force,
    ) -> Result<(Strategy, OutFile<'a>)> {
        let strategy = self.open()?;
        let game = self.options.game.iter().flat_map(|game| self.options.game_options.inputs(game));
        let file = force.allow(out, game.chain(strategy.files()).collect())?;
        Ok((strategy, file))
    }
}

/// A place in the game.
#[derive(Args)]
pub(crate) struct SpotOptions {
    /// Poker: the betting so far, from the game's first street, such as rc/c
    #[arg(long, value_name = "BETTING")]
    history: Option<String>,

    /// Poker: the whole board so far, such as Td9d6h
    #[arg(long, value_name = "CARDS")]
    board: Option<String>,

    /// Any game: an information set's key, as `export` lists them
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["history", "board"])]
    infoset: Option<String>,

    /// Whose information set it is, where several players have that key
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    player: Option<u16>,
}

impl SpotOptions {
    pub(crate) fn spot(&self) -> Spot {
        let [history, board] =
            [&self.history, &self.board].map(|text| text.as_deref().unwrap_or(""));
        let spot =
            self.infoset.as_deref().map_or_else(|| Spot::poker(history, board), Spot::infoset);
        match self.player {
            Some(player) => spot.with_player(usize::from(player) - 1),
            None => spot,
        }
    }
}

/// The command that solves the street of a poker decision afresh, if it is a hold'em subgame.
pub(crate) fn resolve_command(strategy: &Strategy, history: &str, board: &str) -> Option<String> {
    let game = strategy.subgame(&Spot::poker(history, board)).ok()?;
    let file = strategy.files().pop()?.display().to_string();
    let is_plain = file.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    let file = if is_plain { file } else { format!("'{}'", file.replace('\'', r"'\''")) };
    let earlier = history.rfind('/').map(|end| format!(" --history {}", &history[..=end]));
    let (name, earlier) = (game.name(), earlier.unwrap_or_default());
    Some(format!("counterfold train {name} --from {file}{earlier} --board {board} --target 0.02%"))
}

/// Each action with its probability, as in `fold 25.0%, call 75.0%`.
pub(crate) fn mix(actions: &[String], probabilities: &[f64]) -> String {
    let parts = actions.iter().zip(probabilities);
    let parts: Vec<_> = parts.map(|(action, &p)| format!("{action} {}", percent(p))).collect();
    parts.join(", ")
}
