//! What a player's sequences are worth where the round ends, as short sums of *terms*.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{LANES, STRIP, Strip, Tile, Vector, copy_strip};
use super::prefetch::Prefetch;
use super::showdown::{HandClass, Sweep};

/// A number for each of the player's hands, of which a payoff is a multiple.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::poker) enum Row {
    Zero,
    /// The showdown value against the range in this lane of the sweeps.
    Showdown(usize),
    /// The unblocked reach of that range.
    Unblocked(usize),
    /// The value of the next round, after this closing call.
    Later(usize),
}

/// A multiple of one row, which is part of the value of one sequence.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Term {
    /// The rows lie as: zero; each sweep's showdown values and unblocked reach; the later values.
    row: u16,
    /// Whether the next term belongs to the next sequence.
    ends_sequence: bool,
    factor: f32,
}

impl Term {
    /// For a batch that takes this many `sweeps`.
    pub(in crate::poker) fn new(row: Row, sweeps: usize, factor: f32, ends_sequence: bool) -> Self {
        let showdown = |lane: usize| 1 + lane / LANES * 2 * LANES + lane % LANES;
        let row = match row {
            Row::Zero => 0,
            Row::Showdown(lane) => showdown(lane),
            Row::Unblocked(lane) => showdown(lane) + LANES,
            Row::Later(call) => showdown(sweeps * LANES) + call,
        };
        let row = u16::try_from(row).expect("the rules limit a round's showdowns");
        Self { row, ends_sequence, factor }
    }
}

/// What the sequences of a batch of lines are worth, before the player's own later decisions.
pub(in crate::poker) struct Terminals<'a> {
    pub own_hands: &'a [HandClass],
    pub sweeps: &'a [Sweep],
    /// Each line's terms. Every sequence has at least one, in order.
    pub terms: &'a [Vec<Term>],
    /// For a batch of one line, the values of the next round as `[goal][closing call][tile]`.
    pub later: &'a [Tile],
}

impl Terminals<'_> {
    pub(super) fn tiles(&self) -> usize {
        self.own_hands.len() / LANES
    }

    /// At least the number of rows.
    pub(super) fn rows(&self) -> usize {
        1 + 2 * LANES * self.sweeps.len() + self.later.len() / self.tiles().max(1)
    }

    /// Fills the sweeps' `rows` for the tiles of a `strip`. That reads no table, so it fetches a
    /// cache line of the `next` for each hand.
    #[inline(always)]
    pub(super) fn stage<S: Simd>(
        &self,
        simd: S,
        strip: &Range<usize>,
        rows: &mut [Strip],
        spare: &mut [Tile],
        next: &mut Prefetch,
    ) {
        let pairs = rows[1..].as_chunks_mut::<LANES>().0.as_chunks_mut::<2>().0;
        for (sweep, pair) in self.sweeps.iter().zip(pairs) {
            for tile in strip.clone() {
                sweep.finish(simd, self.own_hands, tile, pair, spare, next);
            }
        }
    }

    /// Fills the `rows` after the sweeps' from one goal's `later` values, from tile `first` on.
    #[inline(always)]
    pub(super) fn stage_later(&self, later: &[Tile], first: usize, rows: &mut [Strip]) {
        if !later.is_empty() {
            let rows = &mut rows[1 + 2 * LANES * self.sweeps.len()..];
            for (row, later) in rows.iter_mut().zip(later.chunks(self.tiles())) {
                copy_strip(&later[first..], row);
            }
        }
    }
}

/// Sets the value of every sequence from one line's `terms`.
#[inline(always)]
pub(super) fn add_up<S: Simd>(simd: S, terms: &[Term], rows: &[Strip], values: &mut [Strip]) {
    let mut terms = terms.iter();
    for value in values {
        let Some(mut term) = terms.next() else { break };
        let (row, mut sums) = (&rows[usize::from(term.row)], [Vector::splat(simd, 0.0); STRIP]);
        for tile in 0..STRIP {
            sums[tile] = row[tile].get(simd) * term.factor;
        }
        while !term.ends_sequence
            && let Some(next) = terms.next()
        {
            term = next;
            let row = &rows[usize::from(term.row)];
            for tile in 0..STRIP {
                sums[tile] += row[tile].get(simd) * term.factor;
            }
        }
        for tile in 0..STRIP {
            value[tile].set(sums[tile]);
        }
    }
}
