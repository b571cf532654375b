//! The built-in regret rules, defined once for every engine.

use std::fmt;
use std::str::FromStr;

use crate::words::unknown;
use crate::{Error, Result};

/// The largest DCFR `gamma`. Past it, the average is little more than the last strategy.
const MAX_GAMMA: f64 = 32.0;

/// A way to turn regrets into strategies.
///
/// ```
/// use counterfold::cfr::Algorithm;
///
/// assert_eq!("pcfr+".parse::<Algorithm>()?, Algorithm::PredictiveCfrPlus);
/// assert_eq!(Algorithm::default().to_string(), "cfr+");
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// CFR+: negative regrets are dropped, and iteration `t` has weight `t` in the average.
    #[default]
    CfrPlus,
    /// The original CFR: nothing is discounted.
    Cfr,
    /// Linear CFR: iteration `t` has weight `t` in the regrets and the average.
    Linear,
    /// Discounted CFR.
    Dcfr(DcfrExponents),
    /// DCFR+: discounted like DCFR, clipped like CFR+, and averaged with weight `t^4`.
    DcfrPlus,
    /// Predictive CFR+: plays as if the last regret will recur, averaged with weight `t^2`.
    PredictiveCfrPlus,
    /// External-sampling Monte Carlo CFR.
    Mccfr,
    /// Whichever suits the game: DCFR+ on the poker engine, MCCFR with buckets, and else CFR+. A run
    /// replaces it by that choice as it starts.
    Auto,
}

/// The three exponents of discounted CFR.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DcfrExponents {
    /// Positive regrets are multiplied by `t^alpha / (t^alpha + 1)`. Default 1.5.
    pub alpha: f64,
    /// Negative regrets are multiplied by `t^beta / (t^beta + 1)`. Default 0.
    pub beta: f64,
    /// Iteration `t` has weight `t^gamma` in the average. From 0 to 32; default 2.
    pub gamma: f64,
}

impl DcfrExponents {
    const RECOMMENDED: Self = Self { alpha: 1.5, beta: 0.0, gamma: 2.0 };
}

impl Default for DcfrExponents {
    fn default() -> Self {
        Self::RECOMMENDED
    }
}

/// Whether a player meets the strategies that earlier players changed in the same iteration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Updates {
    /// Players update in turn. This converges much faster.
    #[default]
    Alternating,
    /// All players update against the same profile.
    Simultaneous,
}

/// What a rule does in one iteration.
///
/// With `r` this iteration's regret, `R + r` is multiplied by `positive` or `negative` according to
/// its sign. The strategy just played joins the average with weight `t^average_power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Discounts {
    pub positive: f64,
    pub negative: f64,
    pub average_power: f64,
}

impl Algorithm {
    /// Every built-in algorithm, DCFR with its default exponents.
    pub const ALL: &[Self] = &[
        Self::CfrPlus,
        Self::Cfr,
        Self::Linear,
        Self::Dcfr(DcfrExponents::RECOMMENDED),
        Self::DcfrPlus,
        Self::PredictiveCfrPlus,
        Self::Mccfr,
    ];

    /// The name on the command line, which `parse` reads. It leaves out DCFR's exponents.
    pub fn name(self) -> &'static str {
        match self {
            Self::CfrPlus => "cfr+",
            Self::Cfr => "cfr",
            Self::Linear => "linear",
            Self::Dcfr(_) => "dcfr",
            Self::DcfrPlus => "dcfr+",
            Self::PredictiveCfrPlus => "pcfr+",
            Self::Mccfr => "mccfr",
            Self::Auto => "auto",
        }
    }

    /// Refuses DCFR exponents that are not finite, and a `gamma` outside 0 to 32.
    pub(crate) fn validate(self) -> Result<()> {
        let Self::Dcfr(DcfrExponents { alpha, beta, gamma }) = self else { return Ok(()) };
        for (name, exponent) in [("alpha", alpha), ("beta", beta)] {
            if !exponent.is_finite() {
                return Err(Error::Invalid(format!(
                    "DCFR's {name} is {exponent}; give a finite number (1000 acts as infinity)"
                )));
            }
        }
        if !(0.0..=MAX_GAMMA).contains(&gamma) {
            return Err(Error::Invalid(format!(
                "DCFR's gamma is {gamma}; give a number from 0 to {MAX_GAMMA}"
            )));
        }
        Ok(())
    }

    /// The discounts of iteration `t`, counted from 1.
    pub(crate) fn discounts(self, t: u64) -> Discounts {
        let t = t as f64;
        let fade = |exponent: f64| {
            let grown = libm::pow(t, exponent);
            if grown.is_finite() { grown / (grown + 1.0) } else { 1.0 }
        };
        let (positive, negative, average_power) = match self {
            Self::Cfr | Self::Mccfr => (1.0, 1.0, 0.0),
            Self::CfrPlus | Self::Auto => (1.0, 0.0, 1.0),
            Self::Linear => (t / (t + 1.0), t / (t + 1.0), 1.0),
            Self::Dcfr(powers) => (fade(powers.alpha), fade(powers.beta), powers.gamma),
            // The paper discounts before the next addition; doing it now plays the same strategies.
            Self::DcfrPlus => (fade(1.5), 0.0, 4.0),
            Self::PredictiveCfrPlus => (1.0, 0.0, 2.0),
        };
        Discounts { positive, negative, average_power }
    }

    /// Whether play follows `max(R + r, 0)`, which takes a third table.
    pub(crate) fn is_predictive(self) -> bool {
        self == Self::PredictiveCfrPlus
    }
}

impl Updates {
    /// The name on the command line, which `parse` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Alternating => "alternating",
            Self::Simultaneous => "simultaneous",
        }
    }
}

/// Finds the choice called `text`, in either case.
fn choose<T: Copy>(
    kind: &str,
    text: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let names: Vec<&str> = choices.iter().map(|&choice| name(choice)).collect();
    let index = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    index.map(|index| choices[index]).ok_or_else(|| Error::Invalid(unknown(kind, text, &names)))
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("algorithm", text, Self::ALL, Self::name)
    }
}

impl FromStr for Updates {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("kind of update", text, &[Self::Alternating, Self::Simultaneous], Self::name)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Display for Updates {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
