//! Safe re-solving: a stored strategy is played up to some round, and a fresh solve from there.
//!
//! Each seat has a solve of its own for each subgame, which covers all the later rounds. It depends only
//! on the stored strategy, the line and the board, so the answers make up one fixed strategy.

mod gadget;
mod subgame;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use super::kernel::Tile;
use super::policy::{Cache, Policy, Saved, Subgames};
use super::public_tree::{LineId, PublicState};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::{SuitGroup, SuitSwap};

/// Rises whenever a solve or a sampled score would give other figures, so that no old work is reused.
pub(crate) const VERSION: u32 = 1;

/// What a solution's hands and boards take, at most. Small ones count as much, so that the cache, which
/// is searched item by item, never holds many.
const BASE_BYTES: usize = 1 << 18;

/// The solutions of one stored strategy's subgames that were asked for lately.
pub(crate) struct Resolver {
    pub subgames: Subgames,
    /// The first round that is re-solved.
    pub round: usize,
    solutions: Cache<Key, Solution>,
    /// Held by a thread outside the pool while it solves, so that such threads never solve one subgame
    /// twice. The pool's own may not wait, as they take up other work in the middle of a solve.
    solving: Mutex<()>,
}

/// One seat in one subgame. Boards that differ only in the names of their suits share one key.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    line: LineId,
    dealt: Dealt,
    seat: usize,
}

/// One seat's play in one subgame. Hands that it lacks follow the stored strategy.
#[derive(Default)]
struct Solution {
    /// In rising order.
    hands: Vec<CardSet>,
    policy: Option<Saved>,
    entries: usize,
}

impl Resolver {
    /// It keeps solutions in about `room` bytes.
    pub(crate) fn new(rules: &Rules, round: usize, room: usize) -> Self {
        let (subgames, solutions) = (Subgames::new(rules), Cache::new(room));
        Self { subgames, round, solutions, solving: Mutex::default() }
    }
}

/// The strategy that re-solves.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub resolver: &'a Resolver,
    /// Always the same for one resolver.
    pub stored: &'a dyn Policy,
    /// Once it says so, a solve fails at its next iteration.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl Resolved<'_> {
    /// The solution that `state` is part of, and the renaming of the suits that leads there.
    fn solution(&self, state: &PublicState, seat: usize) -> Result<(Arc<Solution>, SuitSwap)> {
        let Resolver { subgames, round, solutions, solving } = self.resolver;
        let mut lines =
            std::iter::successors(Some(state.line), |&of| subgames.betting().parent(of));
        let line = lines.find(|line| line.round == *round).unwrap_or(state.line);
        let (mut symmetry, mut swap) = (subgames.symmetry(self.stored), SuitSwap::IDENTITY);
        let mut dealt = Dealt::default();
        for &cards in &state.deals[..=*round] {
            let (least, renaming) = symmetry.canonical(swap.apply(cards));
            (dealt, swap, symmetry) =
                (dealt.then(least), swap.then(renaming), symmetry.fixing(least));
        }
        let key = Key { line, dealt, seat };
        let waits = rayon::current_thread_index().is_none() && !solutions.has(key);
        let _solving = waits.then(|| solving.lock().unwrap_or_else(PoisonError::into_inner));
        let solve = || {
            let solution = self.solve(subgames.start([self.stored; 2], line, dealt)?, seat)?;
            let bytes = BASE_BYTES + solution.entries * size_of::<f32>();
            Ok((solution, bytes))
        };
        Ok((solutions.get(key, solve)?, swap))
    }
}

impl Policy for Resolved<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.stored.symmetry()
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        if state.line.round < self.resolver.round || rows.is_empty() {
            return self.stored.rows(state, player, hands, rows);
        }
        let (solution, swap) = self.solution(state, player)?;
        let solved = |index: usize| {
            let hand = swap.apply(hands[index]);
            solution.hands.binary_search(&hand).is_ok().then_some((index, hand))
        };
        let (places, renamed): (Vec<_>, Vec<_>) = (0..hands.len()).filter_map(solved).unzip();
        if places.len() < hands.len() {
            self.stored.rows(state, player, hands, rows)?;
        }
        let Some(policy) = &solution.policy else { return Ok(()) };
        let (deals, board) = (state.deals.map(|deal| swap.apply(deal)), swap.apply(state.board));
        let width = state.betting.entries(player);
        let mut found = vec![0.0; places.len() * width];
        policy.rows(&PublicState { deals, board, ..*state }, player, &renamed, &mut found)?;
        for (place, row) in places.into_iter().zip(found.chunks(width)) {
            rows[place * width..][..width].copy_from_slice(row);
        }
        Ok(())
    }

    fn tiles(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        Ok(state.line.round < self.resolver.round
            && self.stored.tiles(state, player, hands, tiles)?)
    }
}
