//! How good a strategy is, as `train`, `resume` and `exploitability` print it.

use counterfold::train::{Score, Stakes};
use counterfold::words::{capital, rounded, significant};

use super::output::{columns, note};

/// Names a game's figures: chips with mbb in poker or parts of the pot in a subgame, and else payoff units.
#[derive(Clone, Copy)]
pub(crate) struct Units(pub Option<Stakes>);

impl Units {
    fn mbb(self, chips: f64) -> Option<f64> {
        self.0.filter(|stakes| !stakes.is_subgame)?.mbb(chips)
    }

    /// Such as `OOP` or `player 1`.
    pub(crate) fn seat(self, player: usize) -> String {
        Stakes::seat(self.0, player)
    }

    pub(crate) fn amount(self, amount: f64) -> String {
        match (self.0, self.mbb(amount)) {
            (_, Some(mbb)) => format!("{} chips ({} mbb)", rounded(amount), rounded(mbb)),
            (Some(stakes), None) => {
                let percent = significant(stakes.percent_of_pot(amount), 3);
                format!("{} chips ({percent}% of the pot)", significant(amount, 4))
            }
            (None, None) => format!("{} payoff units", rounded(amount)),
        }
    }

    fn exploitability(self, level: f64) -> String {
        let (Some(stakes), Some(mbb)) = (self.0.filter(|stakes| stakes.pot > 0.0), self.mbb(level))
        else {
            return self.amount(level);
        };
        let [chips, mbb, percent] = [level, mbb, stakes.percent_of_pot(level)].map(rounded);
        format!("{chips} chips ({mbb} mbb a hand, {percent}% of the pot)")
    }

    /// Short enough for a progress bar.
    pub(crate) fn brief_exploitability(self, level: f64) -> String {
        match self.mbb(level) {
            Some(mbb) if mbb >= 0.01 => format!("expl. {mbb:.2} mbb"),
            Some(mbb) => format!("expl. {mbb:.1e} mbb"),
            None => self.0.map_or(format!("expl. {level:.1e} units"), |stakes| {
                format!("expl. {:.3}% of the pot", stakes.percent_of_pot(level))
            }),
        }
    }
}

pub(crate) fn print_notes(notes: &[String]) {
    notes.iter().for_each(|text| note(format_args!("note: {text}")));
}

/// A score as labelled lines, to go on from the caller's own.
pub(crate) fn score_rows(score: &Score) -> Vec<[String; 2]> {
    let units = Units(score.stakes);
    let lock = score.lock.as_ref().map(|name| format!("{name}, which best responses respect"));
    let mut rows = Vec::from_iter(lock.map(|lock| ["Lock".into(), lock]));
    let Some(evaluation) = &score.evaluation else {
        rows.push(["Exploitability".into(), "not computed".into()]);
        return rows;
    };
    let level = units.exploitability(evaluation.exploitability());
    if score.lock.is_some() {
        let free = score.free_exploitability.map(|free| units.exploitability(free));
        rows.push(["Exploitability".into(), format!("{level} in the locked game")]);
        rows.push(["  in the free game".into(), free.unwrap_or_else(|| "not computed".into())]);
    } else {
        rows.push(["Exploitability".into(), level]);
    }
    rows.push(["NashConv".into(), units.amount(evaluation.nash_conv())]);
    let players = evaluation.value.iter().zip(&evaluation.best_response);
    let cells = |(&value, &best): (&f64, &f64)| {
        [format!("value {}", units.amount(value)), format!("best response {}", units.amount(best))]
    };
    let table = columns(&players.map(cells).collect::<Vec<_>>());
    rows.extend(
        table.lines().enumerate().map(|(player, line)| [capital(&units.seat(player)), line.into()]),
    );
    rows
}
