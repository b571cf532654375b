//! The answer to a query, and how hard to work for it.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Combo, HandCategory, Runout, Strategy};
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Situation;
use crate::words::{grouped, percent};

/// Play that comes to a place less often than this has hardly been trained there.
const RARE: f64 = 1e-4;

/// Advice that gives up more of the pot than this gets a warning.
const POOR: f64 = 0.03;

pub(super) const NEVER_ALLOWED: &str =
    "there are no values, since the opponent never plays this way";

/// How much work a query may do for the actions' expected values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effort {
    /// None: probabilities only.
    Skip,
    /// Well under a second.
    Instant,
    /// Some seconds. A poker game that is too large to walk is sampled.
    Seconds,
    /// Minutes if need be: a walk over a whole checkpoint, or a larger sample.
    Full,
}

/// The answer to a query. It serialises to the JSON of the `query` command.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// Who is to act, from 0.
    pub player: usize,
    /// The key, unless the answer is for a whole range.
    pub infoset: Option<String>,
    /// The names of the actions.
    pub actions: Vec<String>,
    /// How often the strategy takes each. Empty for a hand outside the range.
    pub probabilities: Vec<f64>,
    /// The player's expected payoff for the whole game after each action, if everyone goes on by the
    /// strategy. Where it is `None`, a note says why.
    pub values: Option<Vec<f64>>,
    /// The player's expected payoff here. For a hand outside the range, that of its best action.
    pub value: Option<f64>,
    /// What the strategy gives up here, against the best action with each hand that no lock forbids.
    pub loss: Option<f64>,
    /// Half the width of the widest 95% interval among `values`; 0 when they are exact.
    pub value_error: f64,
    /// How often play comes here: in heads-up poker the probability of the betting given the board,
    /// and elsewhere that of the information set.
    pub reach: Option<f64>,
    /// What the player should believe here. It comes with the values, in a game that is compiled.
    pub beliefs: Option<super::Beliefs>,
    /// For poker.
    pub poker: Option<PokerAdvice>,
    /// Set where poker advice loses over 3% of the pot, and where play almost never comes here.
    pub warning: Option<String>,
    /// Why a figure is missing or sampled.
    pub notes: Vec<String>,
}

/// What a poker player wants to know beside the strategy. Amounts are in chips.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PokerAdvice {
    /// The betting so far.
    pub history: String,
    /// The whole board.
    pub board: String,
    /// Such as `flop`, or `round 2`.
    pub street: String,
    /// The hand or hands, if any were named.
    pub hand: Option<String>,
    /// The actions in players' words, such as `check` and `bet 30 (33%)`.
    pub labels: Vec<String>,
    /// What the player has put in. Added to a value, it gives the EV by which a fold is worth 0.
    pub invested: f64,
    /// All that has been put in.
    pub pot: f64,
    /// What a call costs.
    pub to_call: f64,
    /// The equity at which a call breaks even: `to_call / (pot + to_call)`.
    pub pot_odds: f64,
    /// The hand's share of the pot against the opponent's range here, with no more betting.
    pub equity: Option<f64>,
    /// Half the width of the 95% interval of `equity`; 0 when it is exact.
    pub equity_error: f64,
    /// The probability of the betting, given the board and the hand.
    pub hand_reach: Option<f64>,
    /// Each player's range here, as a range string.
    pub ranges: Vec<String>,
    /// With no hand named, in two-card poker: the 13x13 chart row by row, from aces down, with
    /// suited hands above the diagonal.
    pub classes: Vec<HandClass>,
    /// If [`Details`](super::Details) asked for them, as with the next two.
    pub combos: Option<Vec<Combo>>,
    /// The made hands from the strongest down, and then the draws.
    pub categories: Option<Vec<HandCategory>>,
    /// From the highest card down.
    pub runouts: Option<Vec<Runout>>,
}

/// One cell of the 13x13 chart, such as `AKs`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HandClass {
    /// A pair such as `TT`, or two ranks and `s` or `o`.
    pub name: String,
    /// How many of its hands the player brings here, each counted by its weight.
    pub combos: f64,
    /// `combos` as a share of the hands that the board leaves.
    pub weight: f64,
    /// The mean over its hands. Empty if the player can hold none.
    pub probabilities: Vec<f64>,
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = json!({
            "player": self.player + 1,
            "infoset": self.infoset,
            "actions": self.actions,
            "probabilities": (!self.probabilities.is_empty()).then_some(&self.probabilities),
            "values": self.values,
            "value": self.value,
            "loss": self.loss,
            "value_error": self.value.map(|_| self.value_error),
            "reach": self.reach,
            "beliefs": self.beliefs,
            "warning": self.warning,
        });
        if let Some(poker) = &self.poker {
            let keys = [
                ("history", json!(poker.history)),
                ("board", json!(poker.board)),
                ("hand", json!(poker.hand)),
                ("pot", json!(poker.pot)),
                ("invested", json!(poker.invested)),
                ("to_call", json!(poker.to_call)),
                ("pot_odds", json!(poker.pot_odds)),
                ("equity", json!(poker.equity)),
                ("equity_error", json!(poker.equity.map(|_| poker.equity_error))),
                ("hand_reach", json!(poker.hand_reach)),
                ("ranges", json!((!poker.ranges.is_empty()).then_some(&poker.ranges))),
                ("grid", json!((!poker.classes.is_empty()).then_some(&poker.classes))),
                ("combos", json!(poker.combos)),
                ("categories", json!(poker.categories)),
                ("runouts", json!(poker.runouts)),
            ];
            keys.into_iter().for_each(|(key, value)| document[key] = value);
        }
        document.serialize(serializer)
    }
}

impl PokerAdvice {
    pub(super) fn new(rules: &Rules, situation: &Situation) -> Self {
        let Situation { betting, player, dealt } = situation;
        let highest = (0..rules.players()).map(|seat| betting.spent(seat)).fold(0.0, f64::max);
        let (pot, to_call) = (betting.pot(), highest - betting.spent(*player));
        Self {
            history: betting.to_string(),
            board: rules.write_board(dealt),
            street: rules.street(betting.round().max(dealt.rounds.saturating_sub(1))),
            labels: betting.move_labels(rules),
            invested: betting.spent(*player),
            pot,
            to_call,
            pot_odds: if to_call > 0.0 { to_call / (pot + to_call) } else { 0.0 },
            ..Self::default()
        }
    }
}

impl Strategy {
    /// The warning for poker advice that gives up `loss` chips of a `pot`, if that is much beside its
    /// `error`, and any for a place that is `rare`.
    pub(super) fn warning(
        &self,
        loss: Option<f64>,
        error: f64,
        pot: f64,
        rare: Option<String>,
    ) -> Option<String> {
        let poor =
            loss.filter(|&loss| !self.is_rule && loss > POOR * pot + 2.0 * error).map(|loss| {
                let loss = percent(loss / pot);
                format!(
                    "the advice is poor here: it loses {loss} of the pot against the best actions"
                )
            });
        poor.into_iter().chain(rare).reduce(|poor, rare| format!("{poor}; {rare}"))
    }
}

/// The warning for a place to which `what` comes with this probability, if that is rare.
pub(super) fn rarity(what: &str, reach: f64) -> Option<String> {
    let often = match (1.0 / reach).round() {
        _ if reach == 0.0 => "never comes here".to_owned(),
        hands if hands < 1e15 => {
            format!("almost never comes here (once in {})", grouped(hands as u64))
        }
        _ => "almost never comes here".to_owned(),
    };
    (reach < RARE).then(|| format!("{what} {often}, so the advice is untrained and may be poor"))
}
