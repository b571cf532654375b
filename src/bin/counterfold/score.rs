//! How good a strategy is, as `train`, `resume` and `exploitability` print it.

use serde_json::{Value, json};

use super::output::{columns, note};
use crate::catalog::Stakes;
use crate::train::Facts;
use crate::words::rounded;
use crate::{Definition, Device, Evaluation, Result};

/// Names a game's figures: chips and mbb in poker, and else payoff units.
#[derive(Clone, Copy)]
pub(crate) struct Units(pub Option<Stakes>);

impl Units {
    fn mbb(self, chips: f64) -> Option<f64> {
        self.0.map(|stakes| 1000.0 * chips / stakes.big_blind)
    }

    pub(crate) fn amount(self, amount: f64) -> String {
        match self.mbb(amount) {
            Some(mbb) => format!("{} chips ({} mbb)", rounded(amount), rounded(mbb)),
            None => format!("{} payoff units", rounded(amount)),
        }
    }

    fn exploitability(self, level: f64) -> String {
        let (Some(stakes), Some(mbb)) = (self.0.filter(|stakes| stakes.pot > 0.0), self.mbb(level))
        else {
            return self.amount(level);
        };
        let [chips, mbb, percent] = [level, mbb, 100.0 * level / stakes.pot].map(rounded);
        format!("{chips} chips ({mbb} mbb a hand, {percent}% of the pot)")
    }

    /// Short enough for a progress bar.
    pub(crate) fn brief_exploitability(self, level: f64) -> String {
        match self.mbb(level) {
            Some(mbb) if mbb >= 0.01 => format!("expl. {mbb:.2} mbb"),
            Some(mbb) => format!("expl. {mbb:.1e} mbb"),
            None => format!("expl. {level:.1e} units"),
        }
    }
}

pub(crate) fn warn_of_class(facts: &Facts) {
    if facts.players > 2 || facts.constant_sum == Some(false) {
        note(
            "note: CFR promises no equilibrium here, only in two-player constant-sum games; \
             NashConv shows how far from one the strategy is",
        );
    }
}

pub(crate) fn warn_of_idle_device(device: Device, game: Option<&Definition>) -> Result<()> {
    let game = game.filter(|_| device != Device::Cpu).map(Definition::build).transpose()?;
    let rounds = game.as_ref().and_then(|game| game.poker_rules()).map(|rules| &rules.rounds[..]);
    if matches!(rounds, Some([only]) if only.board_cards == 0) {
        note("note: the GPU is idle: the first round runs on the CPU, and this game has no other");
    }
    Ok(())
}

pub(crate) struct Score<'a> {
    pub facts: &'a Facts,
    /// `None` if it was not computed.
    pub evaluation: Option<&'a Evaluation>,
}

impl Score<'_> {
    /// Adds the score's keys to the object `document`.
    pub(crate) fn added_to(&self, mut document: Value) -> Value {
        let (units, evaluation) = (Units(self.facts.stakes), self.evaluation);
        let exploitability = evaluation.map(Evaluation::exploitability);
        document["value"] = json!(evaluation.map(|evaluation| &evaluation.value));
        document["best_response"] = json!(evaluation.map(|evaluation| &evaluation.best_response));
        document["nash_conv"] = json!(evaluation.map(Evaluation::nash_conv));
        document["exploitability"] = json!(exploitability);
        document["epsilon"] = json!(evaluation.map(Evaluation::epsilon));
        document["interval"] = Value::Null;
        if self.facts.stakes.is_some() {
            document["exploitability_mbb"] =
                json!(exploitability.and_then(|level| units.mbb(level)));
        }
        document
    }

    /// Labelled lines, to go on from the caller's own.
    pub(crate) fn rows(&self) -> Vec<[String; 2]> {
        let Some(evaluation) = self.evaluation else {
            return vec![["Exploitability".into(), "not computed".into()]];
        };
        let units = Units(self.facts.stakes);
        let mut rows = vec![
            ["Exploitability".into(), units.exploitability(evaluation.exploitability())],
            ["NashConv".into(), units.amount(evaluation.nash_conv())],
        ];
        let players = evaluation.value.iter().zip(&evaluation.best_response);
        let cells = |(&value, &best): (&f64, &f64)| {
            [
                format!("value {}", units.amount(value)),
                format!("best response {}", units.amount(best)),
            ]
        };
        let table = columns(&players.map(cells).collect::<Vec<_>>());
        rows.extend((1..).zip(table.lines()).map(|(n, line)| [format!("Player {n}"), line.into()]));
        rows
    }
}
