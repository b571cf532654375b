//! The choices that decide a run's result.

use std::sync::Arc;

use crate::Result;
use crate::cfr::{Algorithm, Updates};
use crate::game::poker::rules::Rules;
use crate::poker::{self, Precision};
use crate::strategy_file::Lock;
use crate::tree::{Locks, Tree};

/// The choices that decide a run's result. A checkpoint keeps them.
///
/// ```
/// # use counterfold::{cfr::Algorithm, train::Settings};
/// let mut settings = Settings::new(Algorithm::Mccfr);
/// settings.seed = 7;
/// assert_ne!(settings, Settings::default());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Default [`Algorithm::Auto`]: DCFR+ on the poker engine, MCCFR with `buckets`, and else CFR+.
    pub algorithm: Algorithm,
    /// Default alternating.
    pub updates: Updates,
    /// The seed of a sampling algorithm. Default 0.
    pub seed: u64,
    /// The numbers in the poker engine's tables. The other engines use `f64`.
    pub precision: Precision,
    /// Train two-card poker on an abstraction with this many buckets in each round that has public
    /// cards. Default none.
    pub buckets: Option<usize>,
    /// The part of the strategy that is fixed. By default none is.
    pub lock: Option<Lock>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Algorithm::Auto)
    }
}

impl Settings {
    /// The default settings for `algorithm`.
    pub fn new(algorithm: Algorithm) -> Self {
        let (updates, precision) = Default::default();
        Self { algorithm, updates, seed: 0, precision, buckets: None, lock: None }
    }

    /// The locks of the general and sampling engines. `rules` are given where keys are poker's.
    pub(crate) fn locks_by_key(
        &self,
        rules: Option<&Rules>,
        tree: Option<&Tree>,
        memory: u64,
    ) -> Result<Locks> {
        self.lock.as_ref().map_or(Ok(Locks::default()), |lock| lock.for_keys(rules, tree, memory))
    }

    pub(crate) fn poker_locks(
        &self,
        rules: &Rules,
        memory: u64,
    ) -> Result<Option<Arc<dyn poker::Locks + Send>>> {
        self.lock.as_ref().map(|lock| lock.for_poker(rules, memory)).transpose()
    }

    pub(crate) fn poker_options(&self) -> poker::Options {
        poker::Options { algorithm: self.algorithm, precision: self.precision }
    }
}
