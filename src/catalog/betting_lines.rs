//! Every way through a poker game's betting.

use serde::Serialize;

use super::Definition;
use crate::game::poker::betting::Betting;
use crate::game::poker::rules::Rules;
use crate::words::grouped;
use crate::{Error, Result};

/// The most lines that are listed.
const MAX_LINES: u128 = 500_000;

/// The betting of one hand, from its start to a fold or a showdown. It serialises as its history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct BettingLine {
    /// Such as `xb30r96c/xx`.
    pub history: String,
    /// Whether it ends in a showdown. Otherwise its last player folds.
    #[serde(skip)]
    pub is_showdown: bool,
    /// All the chips put in, any that were not called included.
    #[serde(skip)]
    pub pot: f64,
}

impl Definition {
    /// The lines of a poker game's betting tree, from the most timid on.
    ///
    /// ```
    /// let mut river = counterfold::Definition::new("nl-holdem")?.with_param("board", "KsTh7d4c2s");
    /// river = river.with_param("pot", 60).with_param("bets", "50%").with_param("raises", "");
    /// let lines: Vec<_> = river.betting_lines()?.into_iter().map(|line| line.history).collect();
    /// assert_eq!(lines, ["xx", "xb30f", "xb30c", "b30f", "b30c"]);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn betting_lines(&self) -> Result<Vec<BettingLine>> {
        let rules = self.build()?.rules_of_keys().ok_or_else(|| {
            Error::Unsupported(format!(
                "{} has no betting tree; `draw` shows its moves",
                self.name()
            ))
        })?;
        let (_, count) = rules.betting_size()?;
        if count > MAX_LINES {
            return Err(Error::TooLarge(format!(
                "the betting tree has {} lines, and at most {} are listed; leave out ‹tree›",
                grouped(count),
                grouped(MAX_LINES)
            )));
        }
        let mut lines = Vec::new();
        list(&rules, Betting::new(&rules), &mut lines);
        Ok(lines)
    }
}

fn list(rules: &Rules, now: Betting, lines: &mut Vec<BettingLine>) {
    if now.actor().is_none() {
        let history = now.to_string();
        lines.push(BettingLine { history, is_showdown: now.is_showdown(), pot: now.pot() });
    }
    now.legal(rules).iter().for_each(|&chosen| list(rules, now.after(rules, chosen), lines));
}
