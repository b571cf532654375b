//! The settings of the poker engine, and the tables that they call for.

use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use super::kernel::{Discounting, Format, LANES, Rounding};
use crate::cfr::Algorithm;
use crate::words::unknown;
use crate::{Error, Result};

/// How the poker engine stores its tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 32-bit floating point.
    #[default]
    F32,
    /// 16-bit codes, with about three significant digits: half the memory. A game of under a million
    /// entries moves to `f32` after 500 iterations, since rounding would soon be all of its error.
    I16,
}

impl Precision {
    const ALL: [Self; 2] = [Self::F32, Self::I16];

    /// The name on the command line, which `parse` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::I16 => "i16",
        }
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::Invalid(unknown("precision", text, &Self::ALL.map(Self::name))))
    }
}

/// What fixes the mathematics of a run on the poker engine.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub precision: Precision,
}

/// A player's tables, in the order in which they are stored and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    Regrets,
    Average,
    /// For a predictive rule, the regrets with the latest counted twice.
    Prediction,
}

/// In a game with fewer entries, the 16-bit average's rounding errors are too few to cancel, and
/// make exploitability swing tenfold. Such a game's `f32` tables take only 4 MB more.
const SMALL_GAME: u128 = 1 << 20;

/// The iterations for which a small game keeps 16-bit tables.
pub(super) const NARROW_ITERATIONS: u64 = 500;

/// From here on the `f32` average changes its scale at random with every update.
const RESCALED_AFTER: u64 = 4096;

/// About the most updates that make up the average.
const MOST_UPDATES: u64 = 1 << 16;

impl Options {
    /// The tables that each player has.
    pub(super) fn tables(&self) -> &'static [Table] {
        let count = 2 + usize::from(self.algorithm.is_predictive());
        &[Table::Regrets, Table::Average, Table::Prediction][..count]
    }

    /// Every player and table, in the order in which they are saved.
    pub(super) fn each_table(&self) -> impl Iterator<Item = (usize, Table)> + use<> {
        let tables = self.tables();
        (0..2).flat_map(move |player| tables.iter().map(move |&table| (player, table)))
    }

    /// The table that the current strategy follows.
    pub(super) fn played(&self) -> Table {
        if self.algorithm.is_predictive() { Table::Prediction } else { Table::Regrets }
    }

    pub(super) fn format(&self, table: Table) -> Format {
        match (self.precision, table) {
            (Precision::F32, _) => Format::Float,
            (Precision::I16, Table::Average) => Format::Unsigned,
            (Precision::I16, _) => Format::Signed,
        }
    }

    pub(super) fn entry_bytes(&self) -> usize {
        self.cell_bytes() / LANES
    }

    pub(super) fn cell_bytes(&self) -> usize {
        self.format(Table::Regrets).cell_bytes()
    }

    /// What a game of this many `entries` uses after [`NARROW_ITERATIONS`].
    pub(super) fn in_a_long_run(&self, entries: u128) -> Self {
        Self {
            precision: if entries < SMALL_GAME { Precision::F32 } else { self.precision },
            ..*self
        }
    }

    /// The factors of iteration `t`, from 1, and the weight with which it joins the average.
    ///
    /// The average is kept divided by `t^(power + 1)`, so that it never passes 1. The new strategy
    /// then joins it with weight `1 / t`.
    ///
    /// In a long run that is only a few last bits of an `f32`, and the same sum would round the same
    /// way for thousands of iterations. Two things keep such errors from adding up. The whole average
    /// is scaled by a new random factor each time, which changes no strategy but makes the rounding
    /// fair. And once `t` passes each doubling of [`MOST_UPDATES`], only every second, fourth or
    /// eighth iteration joins, with that much more weight, so the updates never get smaller.
    pub(super) fn discounting(&self, t: u64) -> (Discounting, f64) {
        // Multiples of the golden ratio spread evenly over any run of iterations.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let discounts = self.algorithm.discounts(t);
        let power = discounts.average_power + 1.0;
        let stride = t.div_ceil(MOST_UPDATES * power.ceil() as u64).next_power_of_two();
        let scale = |t: u64| match self.precision {
            Precision::F32 if t > RESCALED_AFTER => {
                1.0 - (xxh3_64(&t.to_le_bytes()) >> 40) as f64 / f64::from(1 << 25)
            }
            _ => 1.0,
        };
        let (mut keep, mut weight) = (1.0, 0.0);
        if t.is_multiple_of(stride) {
            keep = libm::pow((t - stride) as f64 / t as f64, power) * scale(t) / scale(t - stride);
            weight = scale(t) * stride as f64 / t as f64;
        }
        // Halving takes 63 iterations to get from what a flush leaves to a denormal.
        let (dither, flush) = ((t.wrapping_mul(GOLDEN) >> 51) as i32, t.is_multiple_of(32));
        let discounting = Discounting {
            positive: discounts.positive as f32,
            negative: discounts.negative as f32,
            keep: keep as f32,
            rounding: Rounding { dither, flush },
        };
        (discounting, weight)
    }
}
