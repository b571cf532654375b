//! The choices that decide a run's result.

use crate::cfr::{Algorithm, Updates};
use crate::poker::{self, Precision};

/// The choices that decide a run's result. A checkpoint keeps them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Default CFR+.
    pub algorithm: Algorithm,
    /// Default alternating.
    pub updates: Updates,
    /// The seed of a sampling algorithm. Default 0.
    pub seed: u64,
    /// The numbers in the poker engine's tables. The other engines use `f64`.
    pub precision: Precision,
    /// Train two-card poker on an abstraction with this many buckets in each round that has public
    /// cards. It needs [`Algorithm::Mccfr`]. Default none.
    pub buckets: Option<usize>,
}

impl Settings {
    /// The default settings for `algorithm`.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, ..Self::default() }
    }

    /// An abstraction is trained by sampling, and all else by CFR+ unless another is `chosen`.
    pub(crate) fn algorithm_or_default(
        chosen: Option<Algorithm>,
        buckets: Option<usize>,
    ) -> Algorithm {
        chosen.or(buckets.map(|_| Algorithm::Mccfr)).unwrap_or_default()
    }

    pub(crate) fn poker_options(&self) -> poker::Options {
        poker::Options { algorithm: self.algorithm, precision: self.precision }
    }
}
