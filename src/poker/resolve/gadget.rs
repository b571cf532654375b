//! The gadget, which sets the opponent's range so that a re-solve is safe.
//!
//! Solving against the range that the stored strategy expects is not safe: the opponent may come with
//! other hands. So each hand has a *limit*, which is what its best response wins from the stored strategy.
//! Beside the expected range, the opponent may bring any hand, and is paid what that hand wins over its
//! limit. It learns by regret matching which hands to bring. So the solve holds the hands to their limits,
//! and within those wins what it can from the expected range. Where it would rather give some up, the
//! hands that are brought in are made to weigh more.
//!
//! For example, a hand wins 3 from the stored strategy, and is never expected. If the solve starts to
//! give it 4, the gadget brings it in until the solve defends against it. At 3 or less it stays out.

/// The first weight of a hand that the gadget brings in, where an expected hand has at most 1.
const WEIGHT: f64 = 1.0;

/// What the weight is multiplied by when the limits do not hold. A heavy one slows the solve.
const TIGHTENING: f64 = 10.0;

/// The part of the expected range that is spread over all hands, since a best response strays from it.
const SPREAD: f64 = 0.1;

/// One class of the opponent's hands.
struct Class {
    hands: f64,
    /// Its weight in the expected range, which is at most 1.
    expected: f64,
    limit: f64,
    /// For bringing it in, and for leaving it out.
    regrets: [f64; 2],
}

impl Class {
    /// The probability that the gadget brings it in.
    fn entering(&self) -> f64 {
        let total = self.regrets[0] + self.regrets[1];
        if total > 0.0 { self.regrets[0] / total } else { 0.0 }
    }
}

pub(super) struct Gadget {
    classes: Vec<Class>,
    weight: f64,
}

impl Gadget {
    /// For each class: its hands, the weight with which the stored strategy brings each, and its limit.
    pub(super) fn new(sizes: &[f32], weights: &[f64], limits: &[f64]) -> Self {
        let most = weights.iter().copied().fold(0.0, f64::max);
        let scaled = |weight: f64| if most > 0.0 { weight / most } else { 1.0 };
        let total: f64 = sizes.iter().zip(weights).map(|(&n, &w)| f64::from(n) * scaled(w)).sum();
        let mean = total / f64::from(sizes.iter().sum::<f32>());
        let class = |((&size, &weight), &limit): ((&f32, _), _)| Class {
            hands: size.into(),
            expected: (1.0 - SPREAD) * scaled(weight) + SPREAD * mean,
            limit,
            regrets: [0.0; 2],
        };
        Self { classes: sizes.iter().zip(weights).zip(limits).map(class).collect(), weight: WEIGHT }
    }

    /// Learns from what each class won in the last iteration. Regrets keep this `part`.
    pub(super) fn update(&mut self, values: &[f64], part: f64) {
        for (class, value) in self.classes.iter_mut().zip(values) {
            let (excess, entering) = (value - class.limit, class.entering());
            for (regret, more) in class.regrets.iter_mut().zip([1.0 - entering, -entering]) {
                *regret = part * (*regret + more * excess).max(0.0);
            }
        }
    }

    /// Writes the reach of one hand of each class. All the hands together have at most 1.
    pub(super) fn range(&self, reach: &mut [f32]) {
        let most = (1.0 + self.weight) * self.hands();
        for (reach, class) in reach.iter_mut().zip(&self.classes) {
            *reach = ((class.expected + self.weight * class.entering()) / most) as f32;
        }
    }

    pub(super) fn tighten(&mut self) {
        self.weight *= TIGHTENING;
    }

    /// The mean over all hands of what these `values` pass their limits by.
    pub(super) fn excess(&self, values: &[f64]) -> f64 {
        let excess = |(class, value): (&Class, &f64)| class.hands * (value - class.limit).max(0.0);
        self.classes.iter().zip(values).map(excess).sum::<f64>() / self.hands()
    }

    fn hands(&self) -> f64 {
        self.classes.iter().map(|class| class.hands).sum()
    }

    /// Whether a strategy against which best responses win these `values` beats the stored one, even
    /// if the gadget brings every hand that passes its limit.
    pub(super) fn is_beaten_by(&self, values: &[f64]) -> bool {
        let paid =
            |(class, value): (&Class, &f64)| class.hands * class.expected * (value - class.limit);
        let expected: f64 = self.classes.iter().zip(values).map(paid).sum();
        expected + WEIGHT * self.excess(values) * self.hands() < 0.0
    }
}
