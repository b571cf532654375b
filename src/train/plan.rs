//! When a run stops, measures and saves.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

use super::loaded_game::LoadedGame;
use crate::catalog::Stakes;
use crate::words::parse_decimal;
use crate::{Error, Result};

/// The rules for one call of [`Run::train`](super::Run::train). The first rule met stops it.
///
/// With no rule at all, it stops at the default target, after a million more iterations, or after
/// ten minutes. That target is 1 mbb in limit poker, 0.25% of the pot in no-limit, and elsewhere a
/// thousandth of half the range of the payoffs: 0.001 where they run from -1 to 1.
///
/// ```
/// # use counterfold::train::{Plan, Target};
/// let mut plan = Plan::until("0.1%".parse()?);
/// plan.time = Some(std::time::Duration::from_secs(60));
/// assert_eq!(plan.target, Some(Target::PercentOfPot(0.1)));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Stop at this exploitability.
    pub target: Option<Target>,
    /// Stop at this many iterations, counting earlier runs.
    pub iterations: Option<u64>,
    /// Stop after this long, measuring and saving included.
    pub time: Option<Duration>,
    /// Measure at each multiple of this iteration. By default the points are spaced to cost little.
    pub eval_every: Option<NonZeroU64>,
    /// The time between saves, for a run that has a destination. Default five minutes.
    pub checkpoint_every: Duration,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            target: None,
            iterations: None,
            time: None,
            eval_every: None,
            checkpoint_every: Duration::from_secs(5 * 60),
        }
    }
}

impl Plan {
    const DEFAULT_ITERATIONS: u64 = 1_000_000;
    const DEFAULT_TIME: Duration = Duration::from_secs(10 * 60);

    /// The plan that stops at `target` and nothing else.
    pub fn until(target: Target) -> Self {
        Self { target: Some(target), ..Self::default() }
    }

    /// The plan that stops at `iterations` in total and nothing else.
    pub fn iterations(iterations: u64) -> Self {
        Self { iterations: Some(iterations), ..Self::default() }
    }

    pub(crate) fn has_rule(&self) -> bool {
        self.target.is_some() || self.iterations.is_some() || self.time.is_some()
    }

    /// This plan, with the default limits for a run that has `done` iterations.
    pub(super) fn with_default_limits(&self, done: u64) -> Self {
        let iterations = Some(done.saturating_add(Self::DEFAULT_ITERATIONS));
        Self { iterations, time: Some(Self::DEFAULT_TIME), ..self.clone() }
    }
}

/// The exploitability, in payoff units, at which a plan with no rule stops.
pub(super) fn default_target(game: &LoadedGame) -> f64 {
    let scale = match (game.stakes, game.poker_rules()) {
        (Some(Stakes { big_blind: Some(chips), .. }), _) => chips,
        // A quarter of a percent of the pot.
        (Some(Stakes { pot, .. }), _) => return pot / 400.0,
        (None, Some(rules)) => rules.rounds[0].bet,
        (None, None) => game.known_tree().map_or(1.0, |tree| tree.payoff_range() / 2.0),
    };
    scale / 1000.0
}

/// An exploitability to reach. It parses from `0.001`, `1mbb` or `0.1%`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// In the game's payoff units.
    Payoff(f64),
    /// In thousandths of the big blind, or of the ante where there are no blinds.
    Mbb(f64),
    /// In hundredths of the starting pot.
    PercentOfPot(f64),
}

impl Target {
    pub(crate) fn in_payoff_units(self, stakes: Option<Stakes>) -> Result<f64> {
        let units = match (self, stakes) {
            (Self::Payoff(units), _) => units,
            (Self::Mbb(mbb), Some(Stakes { big_blind: Some(chips), .. })) => mbb * chips / 1000.0,
            (Self::Mbb(_), Some(_)) => {
                return Err(Error::Invalid(format!(
                    "a target of {self} needs a big blind, and this game has none; give a part of \
                     the pot, like 0.25%, or chips"
                )));
            }
            (Self::PercentOfPot(percent), Some(stakes)) => percent * stakes.pot / 100.0,
            (_, None) => {
                return Err(Error::Invalid(format!(
                    "a target of {self} needs a poker game; give it in payoff units, like 0.001"
                )));
            }
        };
        if units > 0.0 {
            return Ok(units);
        }
        Err(Error::Invalid(format!("a target of {self} is never reached; give one above zero")))
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let number_before = |unit| lower.strip_suffix(unit).and_then(parse_decimal);
        let target = (number_before("").map(Self::Payoff))
            .or_else(|| number_before("mbb").map(Self::Mbb))
            .or_else(|| number_before("%").map(Self::PercentOfPot));
        target.ok_or_else(|| {
            Error::Invalid(format!("`{text}` is not a target; write it like 0.001, 1mbb or 0.1%"))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Payoff(units) => write!(formatter, "{units} payoff units"),
            Self::Mbb(mbb) => write!(formatter, "{mbb} mbb"),
            Self::PercentOfPot(percent) => write!(formatter, "{percent}% of the pot"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_converted_to_payoff_units() {
        let stakes = Some(Stakes { big_blind: Some(10.0), pot: 40.0, is_subgame: true });
        let units = |text: &str, stakes| text.parse::<Target>()?.in_payoff_units(stakes);
        for text in ["0.02", "2e-2", "0,02", "2mbb", " 2 MBB", "0.05%"] {
            assert_eq!(units(text, stakes).unwrap(), 0.02, "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1bb", "%", "1e999999999"] {
            assert!(units(text, stakes).is_err(), "{text}");
        }
        assert!(units("1mbb", None).is_err());
    }
}
