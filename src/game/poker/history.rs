//! Betting strings, such as `rc/cr` in limit poker and `xb30r96c/x` in no-limit.

use std::fmt::{self, Write};

use super::betting::Betting;
use super::moves::{Label, Move, MoveKind};
use super::rules::Rules;
use crate::{Error, Result};

impl Betting {
    /// Plays a betting string. Either case is read, `k` and `x` check, `b` and `r` both bet or raise,
    /// spaces mean nothing, and the `/` after a round may be left out. In no-limit `a` is all-in, and
    /// an amount may be left out where there is only one.
    pub(crate) fn replay(rules: &Rules, history: &str) -> Result<Self> {
        let (mut betting, mut slash_due) = (Self::new(rules), false);
        let mut letters = history.chars().zip(1..).filter(|(c, _)| !c.is_whitespace()).peekable();
        while let Some((letter, place)) = letters.next() {
            // Streets after an all-in have no betting, and may be written or not.
            if letter == '/' && (std::mem::take(&mut slash_due) || betting.is_showdown()) {
                continue;
            }
            let is_digit = |&(c, _): &(char, _)| c.is_ascii_digit() || c == '.';
            let digits = std::iter::from_fn(|| letters.next_if(is_digit).map(|(digit, _)| digit));
            let amount: String =
                digits.take(if rules.no_limit.is_some() { 20 } else { 0 }).collect();
            let chosen = betting.read_move(rules, letter, &amount).map_err(|cause| {
                Error::Invalid(format!("history {history:?}, character {place}: {cause}"))
            })?;
            let next = betting.after(rules, chosen);
            slash_due = next.round() > betting.round();
            betting = next;
        }
        Ok(betting)
    }

    /// The legal move that `letter` and `amount` name, or why there is none.
    fn read_move(&self, rules: &Rules, letter: char, amount: &str) -> Result<Move, String> {
        let Some(actor) = self.actor() else {
            let end = if self.is_showdown() { "a showdown" } else { "a fold" };
            return Err(format!("the hand ended in {end} after `{self}`"));
        };
        let (player, round, legal) = (rules.seat(actor), self.round() + 1, self.legal(rules));
        let is_no_limit = rules.no_limit.is_some();
        let choices = || legal.iter().map(Move::to_string).collect::<Vec<_>>().join(", ");
        match letter.to_ascii_lowercase() {
            '/' => return Err(format!("round {round} is not over: {player} has yet to act")),
            'k' | 'x' if legal[0] == Move::Fold => {
                return Err(format!("{player} faces a bet and cannot check; `c` calls"));
            }
            'a' if is_no_limit && amount.is_empty() => {
                let all_in = legal.last().filter(|&&last| self.is_all_in(rules, last));
                return all_in.copied().ok_or_else(|| {
                    format!("{player} cannot go all-in here; the tree has {}", choices())
                });
            }
            _ => {}
        }
        let Some(label) = Label::read(&format!("{letter}{amount}")) else {
            let known = match is_no_limit {
                true => {
                    "f (fold), x (check), c (call), b30 (bet 30), r96 (raise to 96), a (all-in)"
                }
                false => "f (fold), c (check or call), r (bet or raise)",
            };
            return Err(format!(
                "'{}{amount}' is no action; use {known}, and / between rounds",
                letter.escape_debug()
            ));
        };
        label.find(&self.move_names(rules)).map(|index| legal[index]).ok_or_else(|| {
            match label.kind {
                MoveKind::Fold => format!("{player} faces no bet and cannot fold; `c` checks"),
                _ if is_no_limit => {
                    format!(
                        "`{letter}{amount}` is not a choice of {player} here; the tree has {}",
                        choices()
                    )
                }
                _ => format!("round {round} is at its cap of {} bets and raises", self.raises()),
            }
        })
    }

    /// Appends the betting string, which has a `/` as soon as a round starts.
    pub(crate) fn write_history(&self, text: &mut String) {
        for round in 0..=self.round() {
            if round > 0 {
                text.push('/');
            }
            for chosen in self.moves_in(round) {
                match chosen {
                    // Keys are written for every history of a game, and formatting is slow.
                    Move::Call => text.push('c'),
                    Move::Raise => text.push('r'),
                    _ => _ = write!(text, "{chosen}"),
                }
            }
        }
    }
}

impl fmt::Display for Betting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_history(&mut text);
        f.pad(&text)
    }
}
