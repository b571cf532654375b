//! The built-in regret rules, defined once for every engine.

/// A way to turn regrets into strategies.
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
}

/// The three exponents of discounted CFR.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DcfrExponents {
    /// Positive regrets are multiplied by `t^alpha / (t^alpha + 1)`. Default 1.5.
    pub alpha: f64,
    /// Negative regrets are multiplied by `t^beta / (t^beta + 1)`. Default 0.
    pub beta: f64,
    /// Iteration `t` has weight `t^gamma` in the average. Default 2.
    pub gamma: f64,
}

impl Default for DcfrExponents {
    fn default() -> Self {
        Self { alpha: 1.5, beta: 0.0, gamma: 2.0 }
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
    /// The discounts of iteration `t`, counted from 1.
    pub(crate) fn discounts(self, t: u64) -> Discounts {
        let t = t as f64;
        let fade = |exponent: f64| {
            let grown = libm::pow(t, exponent);
            if grown.is_finite() { grown / (grown + 1.0) } else { 1.0 }
        };
        let (positive, negative, average_power) = match self {
            Self::Cfr | Self::Mccfr => (1.0, 1.0, 0.0),
            Self::CfrPlus => (1.0, 0.0, 1.0),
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
