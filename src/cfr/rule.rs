//! The built-in regret rules, defined once for every engine.

use std::fmt;
use std::str::FromStr;

use crate::words::unknown;
use crate::{Error, Result};

/// The largest `gamma`. Past it, the average is little more than the last strategy.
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
    /// Predictive DCFR+: discounted like DCFR+ and played like predictive CFR+, with weight `t^5`.
    PredictiveDcfrPlus,
    /// External-sampling Monte Carlo CFR.
    Mccfr,
    /// Outcome-sampling Monte Carlo CFR, which follows a single play for each player.
    MccfrOutcome,
    /// CFR against an opponent who best responds in the last round, on sampled boards. It needs
    /// [buckets](crate::train::Settings::buckets).
    CfrBr,
    /// One of the others with exponents of your own, from [`with_exponents`](Self::with_exponents).
    Tuned(TunedRule),
    /// A [`BatchRule`](super::BatchRule) in your own code, which
    /// [`Run::set_rule`](crate::train::Run::set_rule) supplies. It runs on the general engine.
    Custom,
    /// Whichever suits the game: DCFR+ on the poker engine, CFR-BR with buckets, and else CFR+. A run
    /// replaces it by that choice as it starts.
    Auto,
}

/// A built-in rule with other exponents than its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TunedRule {
    base: &'static Algorithm,
    exponents: Exponents,
}

/// The exponents that a rule has, or those to be changed. Each means what it does in
/// [`DcfrExponents`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exponents {
    /// For the discount on positive regrets.
    pub alpha: Option<f64>,
    /// For the discount on negative regrets.
    pub beta: Option<f64>,
    /// For the weights of the average.
    pub gamma: Option<f64>,
}

impl Exponents {
    fn named(self) -> [(&'static str, Option<f64>); 3] {
        [("alpha", self.alpha), ("beta", self.beta), ("gamma", self.gamma)]
    }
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
    /// Every rule that [`Solver`](super::Solver) takes, with its default exponents, and then
    /// [`Mccfr`](Self::Mccfr).
    pub const ALL: &[Self] = &[
        Self::CfrPlus,
        Self::Cfr,
        Self::Linear,
        Self::Dcfr(DcfrExponents::RECOMMENDED),
        Self::DcfrPlus,
        Self::PredictiveCfrPlus,
        Self::PredictiveDcfrPlus,
        Self::Mccfr,
    ];

    /// The name on the command line, which `parse` reads. It leaves out the exponents.
    pub fn name(self) -> &'static str {
        match self {
            Self::CfrPlus => "cfr+",
            Self::Cfr => "cfr",
            Self::Linear => "linear",
            Self::Dcfr(_) => "dcfr",
            Self::DcfrPlus => "dcfr+",
            Self::PredictiveCfrPlus => "pcfr+",
            Self::PredictiveDcfrPlus => "pdcfr+",
            Self::Mccfr => "mccfr",
            Self::MccfrOutcome => "mccfr-outcome",
            Self::CfrBr => "cfr-br",
            Self::Tuned(tuned) => tuned.base.name(),
            Self::Custom => "custom",
            Self::Auto => "auto",
        }
    }

    /// Whether it samples plays or boards, rather than passing over the whole game.
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::Mccfr | Self::MccfrOutcome | Self::CfrBr)
    }

    /// The exponents that this rule has.
    pub fn exponents(self) -> Exponents {
        let [alpha, beta, gamma] = match self {
            Self::Cfr
            | Self::Mccfr
            | Self::MccfrOutcome
            | Self::CfrBr
            | Self::Custom
            | Self::Auto => [None; 3],
            Self::CfrPlus => [None, None, Some(1.0)],
            Self::Linear => [Some(1.0); 3],
            Self::Dcfr(powers) => [powers.alpha, powers.beta, powers.gamma].map(Some),
            Self::DcfrPlus => [Some(1.5), None, Some(4.0)],
            Self::PredictiveCfrPlus => [None, None, Some(2.0)],
            Self::PredictiveDcfrPlus => [Some(2.3), None, Some(5.0)],
            Self::Tuned(tuned) => return tuned.exponents,
        };
        Exponents { alpha, beta, gamma }
    }

    /// The same rule with the exponents that `changes` gives. One that the rule lacks is refused.
    ///
    /// ```
    /// use counterfold::cfr::{Algorithm, Exponents};
    ///
    /// let quadratic = Exponents { gamma: Some(2.0), ..Exponents::default() };
    /// assert_eq!(Algorithm::DcfrPlus.with_exponents(quadratic)?.exponents().alpha, Some(1.5));
    /// assert!(Algorithm::Cfr.with_exponents(quadratic).is_err());
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn with_exponents(self, changes: Exponents) -> Result<Self> {
        let (base, own) = (self.base(), self.exponents());
        for ((name, change), (_, exponent)) in changes.named().into_iter().zip(own.named()) {
            if change.is_some() && exponent.is_none() && base != Self::Auto {
                return Err(Error::Invalid(format!(
                    "{self} has no ‹{name}›; leave it out, or choose a rule that has one, such as \
                     ‹algorithm dcfr›"
                )));
            }
        }
        let (alpha, beta) = (changes.alpha.or(own.alpha), changes.beta.or(own.beta));
        let exponents = Exponents { alpha, beta, gamma: changes.gamma.or(own.gamma) };
        Ok(match (base, [alpha, beta, exponents.gamma]) {
            _ if exponents == base.exponents() => base,
            (Self::Dcfr(_), [Some(alpha), Some(beta), Some(gamma)]) => {
                Self::Dcfr(DcfrExponents { alpha, beta, gamma })
            }
            _ => {
                let base = Self::ALL.iter().find(|&&known| known == base).unwrap_or(&Self::Auto);
                Self::Tuned(TunedRule { base, exponents })
            }
        })
    }

    fn base(self) -> Self {
        if let Self::Tuned(tuned) = self { *tuned.base } else { self }
    }

    /// Replaces [`Auto`](Self::Auto) by `default`, and refuses exponents that are out of range.
    pub(crate) fn resolve(self, default: Self) -> Result<Self> {
        let is_auto = self.base() == Self::Auto;
        let resolved = if is_auto { default.with_exponents(self.exponents())? } else { self };
        resolved.validate().map(|()| resolved)
    }

    /// Refuses exponents that are not finite, and a `gamma` outside 0 to 32.
    pub(crate) fn validate(self) -> Result<()> {
        let [alpha, beta, (_, gamma)] = self.exponents().named();
        for (name, exponent) in [alpha, beta] {
            if let Some(exponent) = exponent.filter(|exponent| !exponent.is_finite()) {
                return Err(Error::Invalid(format!(
                    "‹{name}› is {exponent}; give a finite number (1000 acts as infinity)"
                )));
            }
        }
        if let Some(gamma) = gamma.filter(|gamma| !(0.0..=MAX_GAMMA).contains(gamma)) {
            return Err(Error::Invalid(format!(
                "‹gamma› is {gamma}; give a number from 0 to {MAX_GAMMA}"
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
        let Exponents { alpha, beta, gamma } = self.exponents();
        let is_clipped = self != Self::Cfr && !self.is_sampled();
        Discounts {
            // DCFR+'s papers discount before the next addition; doing it now plays the same strategies.
            positive: alpha.map_or(1.0, fade),
            negative: beta.map_or(if is_clipped { 0.0 } else { 1.0 }, fade),
            average_power: gamma.unwrap_or(0.0),
        }
    }

    /// Whether play follows `max(R + r, 0)`, which takes a third table.
    pub(crate) fn is_predictive(self) -> bool {
        matches!(self.base(), Self::PredictiveCfrPlus | Self::PredictiveDcfrPlus)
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
        choose(
            "algorithm",
            text,
            &[Self::ALL, &[Self::MccfrOutcome, Self::CfrBr]].concat(),
            Self::name,
        )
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
