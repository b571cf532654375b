//! Any strategy for heads-up poker, seen as a policy over ranges of hands.

mod equity;
mod losses;
mod ranges;
mod rollout;
mod study;
mod values;

pub(super) use ranges::Frequencies;
pub(super) use study::Study;
pub(super) use values::work;

use super::{Storage, Strategy};
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::lanes::Tile;
use crate::poker::{BettingTable, Buckets, Place, Policy};
use crate::strategy_file::{PokerTable, UNLISTED, widen};
use crate::{Error, Result};

/// As a [`Policy`], it plays uniformly where the strategy lists nothing.
#[derive(Clone, Copy)]
pub(super) struct HeadsUp<'a> {
    strategy: &'a Strategy,
    pub rules: &'a Rules,
    pub betting: &'a BettingTable,
}

impl Strategy {
    /// `None` unless the game is poker between two players, with one or two private cards.
    pub(super) fn heads_up(&self) -> Option<HeadsUp<'_>> {
        let (rules, betting) = self.game.rules.as_ref().zip(self.game.betting.as_ref())?;
        Some(HeadsUp { strategy: self, rules, betting })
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

    /// As [`Policy::rows`], but negative at a decision that the strategy does not list.
    pub(super) fn listed_rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let keyed = match &self.strategy.storage {
            Storage::Policy(policy) => return policy.rows(place, player, hands, rows),
            Storage::PokerFile(table) => return table.rows(place, player, hands, rows),
            Storage::Keyed(keyed) => keyed,
        };
        let start = self.betting.start_of(self.rules, place.round, place.line);
        let mut key = String::new();
        rows.fill(UNLISTED);
        for decision in &place.table.decisions[player] {
            let betting = decision.after(self.rules, start);
            let actions = betting.move_names(self.rules);
            for (&hand, row) in hands.iter().zip(rows.chunks_exact_mut(place.table.entries(player)))
            {
                key.clear();
                self.rules.write_infoset(&betting, hand, &place.deals, &mut key);
                let listed = keyed.get(player, &key, &actions)?.unwrap_or_default();
                row[decision.entries()].iter_mut().zip(listed).for_each(|(to, p)| *to = p as f32);
            }
        }
        Ok(())
    }

    /// The round of `betting`, on the boards that start with `dealt`.
    pub(super) fn place(&self, betting: &Betting, dealt: &Dealt) -> Place<'_> {
        let round = betting.round();
        let dealt = dealt.first(round + 1);
        Place {
            round,
            line: self.betting.line(betting, round),
            deals: dealt.deals,
            board: self.rules.public_cards(&dealt),
            table: &self.betting.rounds[round],
        }
    }

    /// The probability of each move after `betting`, for each of `hands` in turn, as listed.
    fn listed(&self, betting: &Betting, dealt: &Dealt, hands: &[CardSet]) -> Result<Vec<f32>> {
        let (place, player) = (self.place(betting, dealt), betting.actor().unwrap_or(0));
        let (width, entries) =
            (place.table.entries(player), self.betting.decision(betting).entries());
        let mut rows = vec![0.0; hands.len() * width];
        self.listed_rows(&place, player, hands, &mut rows)?;
        Ok(rows.chunks_exact(width).flat_map(|row| &row[entries.clone()]).copied().collect())
    }

    /// The same, as played.
    fn played(&self, betting: &Betting, dealt: &Dealt, hands: &[CardSet]) -> Result<Vec<f64>> {
        let moves = betting.legal(self.rules).len();
        let listed = self.listed(betting, dealt, hands)?;
        if self.strategy.missing.is_some()
            && let Some(index) = listed.iter().position(|&probability| probability < 0.0)
        {
            let key =
                self.rules.key(betting, hands[index / moves], &dealt.first(betting.round() + 1));
            return Err(self.strategy.unlisted(betting.actor().unwrap_or(0), &key));
        }
        let played = |p: f32| if p < 0.0 { 1.0 / moves as f64 } else { p.into() };
        Ok(listed.into_iter().map(played).collect())
    }

    /// The probabilities at the information set with this key, if it is listed.
    pub(super) fn at_key(&self, key: &str) -> Result<Option<Vec<f64>>> {
        let (situation, hand) = self.rules.read_infoset(key)?;
        let listed = self.listed(&situation.betting, &situation.dealt, &[hand])?;
        Ok((listed[0] >= 0.0).then(|| listed.into_iter().map(widen).collect()))
    }
}

impl Policy for HeadsUp<'_> {
    fn symmetry(&self) -> SuitGroup {
        match &self.strategy.storage {
            Storage::Policy(policy) => policy.symmetry(),
            Storage::PokerFile(table) => table.symmetry(),
            Storage::Keyed(_) => SuitGroup::TRIVIAL,
        }
    }

    fn tiles(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        let Storage::Policy(policy) = &self.strategy.storage else { return Ok(false) };
        policy.tiles(place, player, hands, tiles)
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        let Storage::Policy(policy) = &self.strategy.storage else { return None };
        policy.buckets()
    }

    fn rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.listed_rows(place, player, hands, rows)?;
        if matches!(self.strategy.storage, Storage::Policy(_)) {
            return Ok(());
        }
        for row in rows.chunks_exact_mut(place.table.entries(player).max(1)) {
            for decision in place.table.decisions[player].iter() {
                if row[decision.first] < 0.0 {
                    row[decision.entries()].fill(1.0 / decision.moves.len() as f32);
                }
            }
        }
        Ok(())
    }
}
