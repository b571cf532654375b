//! What a checkpoint says about its run, beside the tables.

use std::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::settings::Settings;
use crate::Evaluation;
use crate::catalog::Definition;
use crate::poker::Precision;

/// Everything about a run but what its engine holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Header {
    /// `None` for a game written in a user's code.
    pub game: Option<Definition>,
    /// A hash of the game's rules, for a game without a definition.
    pub fingerprint: Option<u64>,
    pub settings: Settings,
    pub engine: EngineKind,
    pub history: History,
}

impl Header {
    /// The header for tables whose numbers now have this many bits.
    pub(super) fn with_table_bits(&self, bits: Option<u16>) -> Self {
        let mut header = self.clone();
        if bits == Some(32) {
            header.settings.precision = Precision::F32;
        }
        header
    }

    /// The width of the numbers in the tables.
    pub(crate) fn precision_bits(&self) -> u16 {
        match (self.engine, self.settings.precision) {
            (EngineKind::General | EngineKind::Sampling | EngineKind::Abstraction, _) => 64,
            (EngineKind::Poker, Precision::F32) => 32,
            (EngineKind::Poker, Precision::I16) => 16,
        }
    }
}

/// Which engine's layout the chunks have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    General,
    Sampling,
    Poker,
    Abstraction,
}

impl EngineKind {
    pub(super) const ALL: [Self; 4] =
        [Self::General, Self::Sampling, Self::Poker, Self::Abstraction];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Sampling => "sampling",
            Self::Poker => "poker",
            Self::Abstraction => "abstraction",
        }
    }
}

/// One measurement on the way to an equilibrium. Its counts include earlier runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// Iterations done.
    pub iteration: u64,
    /// Time spent in those iterations.
    pub seconds: f64,
    /// The histories that they visited after a player's action: each time that a player's pass comes
    /// to a decision, it counts the actions there. The unit is the same for every algorithm, so a full
    /// pass counts the whole tree, however much work its engine shares.
    pub nodes_touched: u64,
    /// The score of the average strategy.
    pub evaluation: Evaluation,
}

/// The work done over all runs, and how it converged.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct History {
    pub seconds: f64,
    /// The engine's own count, which sets the price of a best response in iterations.
    pub nodes_touched: u64,
    pub points: Vec<Point>,
}

impl History {
    /// Adds the latest point. Earlier ones stay about 1% apart, so there are never many thousands.
    pub(crate) fn record(&mut self, point: Point) {
        if let [.., kept, latest] = self.points.as_slice()
            && latest.iteration.saturating_sub(kept.iteration) < kept.iteration / 100
        {
            self.points.pop();
        }
        self.points.push(point);
    }
}

/// A hash of the tables' contents, shown as sixteen hexadecimal digits. Equal runs have equal
/// digests, whatever the machine, the threads or the breaks between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub(super) u64);

impl Digest {
    /// Combines the chunks' hashes in order.
    pub(super) fn of(hashes: impl IntoIterator<Item = u64>) -> Self {
        let mut hasher = Xxh3Default::new();
        hashes.into_iter().for_each(|hash| hasher.update(&hash.to_le_bytes()));
        Self(hasher.digest())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
