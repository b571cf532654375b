//! The lists that a query can add in heads-up poker. Values are net chips for the whole hand.

use serde::Serialize;

/// Which lists [`Strategy::query_with`](super::Strategy::query_with) adds to its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// Each hand that the player to act may hold.
    pub combos: bool,
    /// Those hands by made hand and by draw.
    pub categories: bool,
    /// Each next card. The history must end a street, and the rest of the answer is then for the
    /// player who acts first on the next one, before its card.
    pub runouts: bool,
}

/// One hand of a range.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Combo {
    /// Such as `AsKs`.
    pub hand: String,
    /// The chance that it is held here, given the opponent's range. A list's weights sum to 1.
    pub weight: f64,
    /// Its weight at the start, times the probability of the player's own moves.
    pub reach: f64,
    /// Its share of the pot against the opponent's range, with no more betting.
    pub equity: Option<f64>,
    /// Its expected payoff here.
    pub value: Option<f64>,
    /// How often it takes each action. Empty where it is not to act, or is outside the range.
    pub probabilities: Vec<f64>,
    /// Its expected payoff after each action.
    pub values: Option<Vec<f64>>,
    /// Such as `top pair`.
    pub made: &'static str,
    /// Such as `flush draw` and `gutshot`.
    pub draws: Vec<&'static str>,
}

/// The hands of a range that have one made hand, or one draw. Each counts by its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HandCategory {
    /// As in [`Combo::made`] and [`Combo::draws`].
    pub name: &'static str,
    /// Whether it is a draw. Every hand has one made hand, and any number of draws.
    pub draw: bool,
    /// The chance that such a hand is held here.
    pub weight: f64,
    /// The mean share of the pot.
    pub equity: Option<f64>,
    /// The mean expected payoff.
    pub value: Option<f64>,
    /// How often these hands take each action.
    pub probabilities: Vec<f64>,
}

/// One card that can come next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Runout {
    /// Such as `7h`.
    pub card: String,
    /// Its chance, given both ranges.
    pub probability: f64,
    /// Each player's share of the pot once it has come.
    pub equity: Option<[f64; 2]>,
    /// Each player's expected payoff once it has come.
    pub value: Option<[f64; 2]>,
    /// What the player who acts first then does with its range. Empty after an all-in.
    pub probabilities: Vec<f64>,
}
