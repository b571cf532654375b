//! Any strategy for heads-up poker, seen as a policy over ranges of hands.

mod combos;
mod equity;
mod later;
mod losses;
mod ranges;
mod rollout;
mod runouts;
mod showdown;
mod study;
mod values;

use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use combos::{Figures, categories, weighted_sum};
pub(super) use later::{RecentValues, work};
pub(super) use ranges::{Frequencies, Ranges};
pub(super) use study::Study;
pub(super) use values::{Valued, Values};

use super::{Storage, Strategy};
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::{BettingTree, Buckets, LineId, Locks, Policy, PublicState, Tile};
use crate::strategy_file::{PokerTable, widen};
use crate::{Error, Result};

/// As a [`Policy`], it plays uniformly where the strategy lists nothing.
#[derive(Clone, Copy)]
pub(super) struct HeadsUp<'a> {
    pub strategy: &'a Strategy,
    pub rules: &'a Rules,
    pub betting: &'a BettingTree,
    /// Once it is set, a walk fails at its next question.
    pub stop: Option<&'a AtomicBool>,
}

impl Strategy {
    /// `None` unless the game is poker between two players, with one or two private cards.
    pub(super) fn heads_up(&self) -> Option<HeadsUp<'_>> {
        let (rules, betting) = self.game.rules.as_ref().zip(self.game.betting.as_ref())?;
        Some(HeadsUp { strategy: self, rules, betting, stop: None })
    }

    /// The same, with two private cards.
    pub(super) fn with_charts(&self) -> Option<HeadsUp<'_>> {
        self.heads_up().filter(|heads_up| heads_up.rules.private_cards == 2)
    }
}

/// The refusal of `what` in any other game.
pub(super) fn needs_heads_up(what: &str) -> Error {
    Error::Unsupported(format!("only heads-up poker with one or two private cards has {what}"))
}

impl HeadsUp<'_> {
    /// The file that the strategy was read from, if the poker engine can play its game.
    pub(super) fn file(&self) -> Option<&PokerTable> {
        let Storage::PokerFile(table) = &self.strategy.storage else { return None };
        Some(table)
    }

    /// Lends `ask` the strategy, if it is kept as a policy.
    fn with_policy<T>(&self, ask: impl FnOnce(&dyn Policy) -> T) -> Option<T> {
        match &self.strategy.storage {
            Storage::Policy(policy) => Some(ask(&**policy)),
            Storage::Resolving(resolving) => {
                Some(resolving.with_policy(&|| self.is_stopped(), |policy| ask(&policy)))
            }
            Storage::PokerFile(_) | Storage::Keyed(_) => None,
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    fn check_stop(&self) -> Result<()> {
        match self.is_stopped() {
            true => Err(Error::Failed("the question was withdrawn".into())),
            false => Ok(()),
        }
    }

    /// The renamings of the suits that neither the strategy nor the cards `dealt` notice.
    fn symmetry_on(&self, dealt: &Dealt) -> SuitGroup {
        let group = SuitGroup::of(self.rules).intersection(self.symmetry());
        dealt.deals.iter().fold(group, |group, &cards| group.fixing(cards))
    }

    /// As [`Policy::rows`], but `None` at a decision that the strategy does not list.
    pub(super) fn listed_rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [Option<f32>],
    ) -> Result<()> {
        let keyed = match &self.strategy.storage {
            Storage::Policy(_) | Storage::Resolving(_) => {
                let mut played = vec![0.0; rows.len()];
                self.rows(state, player, hands, &mut played)?;
                rows.iter_mut().zip(played).for_each(|(to, probability)| *to = Some(probability));
                return Ok(());
            }
            Storage::PokerFile(table) => {
                table.rows(state, player, hands, rows);
                return Ok(());
            }
            Storage::Keyed(keyed) => keyed,
        };
        let start = self.betting.start_of(self.rules, state.line);
        let mut key = String::new();
        rows.fill(None);
        for decision in &state.betting.decisions[player] {
            let betting = decision.after(self.rules, start);
            let actions = betting.move_names(self.rules);
            for (&hand, row) in
                hands.iter().zip(rows.chunks_exact_mut(state.betting.entries(player)))
            {
                key.clear();
                self.rules.write_infoset(&betting, hand, &state.deals, &mut key);
                let listed = keyed.get(player, &key, &actions)?.unwrap_or_default();
                row[decision.entries()]
                    .iter_mut()
                    .zip(listed)
                    .for_each(|(to, p)| *to = Some(p as f32));
            }
        }
        Ok(())
    }

    /// The round of `betting`, on the boards that start with `dealt`.
    pub(super) fn state(&self, betting: &Betting, dealt: &Dealt) -> PublicState<'_> {
        self.state_on(self.betting.line(betting), dealt)
    }

    pub(super) fn state_on(&self, line: LineId, dealt: &Dealt) -> PublicState<'_> {
        PublicState::new(self.rules, self.betting, line, dealt)
    }

    /// The probability of each move after `betting`, for each of `hands` in turn, as listed.
    fn listed(
        &self,
        betting: &Betting,
        dealt: &Dealt,
        hands: &[CardSet],
    ) -> Result<Vec<Option<f32>>> {
        let (state, player) = (self.state(betting, dealt), betting.actor().unwrap_or(0));
        let (width, entries) =
            (state.betting.entries(player), state.betting.decision(betting).entries());
        let mut rows = vec![None; hands.len() * width];
        self.listed_rows(&state, player, hands, &mut rows)?;
        Ok(rows.chunks_exact(width).flat_map(|row| &row[entries.clone()]).copied().collect())
    }

    /// The same, as played.
    pub(super) fn played(
        &self,
        betting: &Betting,
        dealt: &Dealt,
        hands: &[CardSet],
    ) -> Result<Vec<f64>> {
        let moves = betting.legal(self.rules).len();
        let listed = self.listed(betting, dealt, hands)?;
        if self.strategy.missing.is_some()
            && let Some(index) = listed.iter().position(Option::is_none)
        {
            let key =
                self.rules.key(betting, hands[index / moves], &dealt.first(betting.round() + 1));
            return Err(self.strategy.unlisted(betting.actor().unwrap_or(0), &key));
        }
        let played = |listed: Option<f32>| listed.map_or(1.0 / moves as f64, f64::from);
        Ok(listed.into_iter().map(played).collect())
    }

    /// The probabilities at the information set with this key, if it is listed.
    pub(super) fn at_key(&self, key: &str) -> Result<Option<Vec<f64>>> {
        let (situation, hand) = self.rules.read_infoset(key)?;
        let listed = self.listed(&situation.betting, &situation.dealt, &[hand])?;
        Ok(listed.into_iter().map(|probability| probability.map(widen)).collect())
    }
}

impl Policy for HeadsUp<'_> {
    fn symmetry(&self) -> SuitGroup {
        let of_file = || self.file().map_or(SuitGroup::TRIVIAL, PokerTable::symmetry);
        self.with_policy(|policy| policy.symmetry()).unwrap_or_else(of_file)
    }

    fn tiles(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        self.check_stop()?;
        self.with_policy(|policy| policy.tiles(state, player, hands, tiles)).unwrap_or(Ok(false))
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        let Storage::Policy(policy) = &self.strategy.storage else { return None };
        policy.buckets()
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        if let Some(asked) = self.with_policy(|policy| policy.rows(state, player, hands, rows)) {
            return asked;
        }
        let mut listed = vec![None; rows.len()];
        self.listed_rows(state, player, hands, &mut listed)?;
        let widths = state.betting.decisions[player].iter().map(|decision| decision.moves.len());
        let uniform = widths.flat_map(|width| std::iter::repeat_n(1.0 / width as f32, width));
        for ((row, listed), uniform) in rows.iter_mut().zip(listed).zip(uniform.cycle()) {
            *row = listed.unwrap_or(uniform);
        }
        Ok(())
    }
}
