//! A trained abstract strategy, played in the real game.

use std::sync::Arc;

use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::line_groups::LineGroups;
use super::tables::{Tables, Zeroed};
use crate::Result;
use crate::engine::Iterate;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::abstraction::buckets::Abstraction;
use crate::poker::kernel::lanes::{LANES, Tile, transpose, with_simd};
use crate::poker::policy::{Buckets, Policy};
use crate::poker::public_tree::{LineId, PublicState, RoundBetting};

/// Moves that the average makes more rarely than this are dropped. They are mostly left over from
/// early iterations, and without them a best response can skip whole lines.
const RAREST: f64 = 0.002;

/// The average or the current strategy of a [`Trainer`](super::Trainer).
pub(crate) struct Bucketed {
    abstraction: Arc<Abstraction>,
    layouts: Vec<LineGroups>,
    /// By round and player, in padded [rows](LineGroups::rows).
    probabilities: Vec<[Zeroed<f32>; 2]>,
}

impl Bucketed {
    pub(super) fn new(
        abstraction: Arc<Abstraction>,
        tables: &[[Tables; 2]],
        iterate: Iterate,
    ) -> Result<Self> {
        let layouts = LineGroups::all(&abstraction);
        let both = |(layout, tables): (&LineGroups, &[Tables; 2])| {
            let own = |player: usize| strategy(layout, &tables[player], player, iterate);
            Ok([own(0)?, own(1)?])
        };
        let probabilities = layouts.iter().zip(tables).map(both).collect::<Result<_>>()?;
        Ok(Self { abstraction, layouts, probabilities })
    }
}

fn strategy(
    layout: &LineGroups,
    tables: &Tables,
    player: usize,
    iterate: Iterate,
) -> Result<Zeroed<f32>> {
    let mut probabilities = Zeroed::new(layout.rows() * layout.stride())?;
    let rows = probabilities.par_chunks_mut(layout.stride()).enumerate();
    rows.for_each_init(Vec::new, |cells, (index, row)| {
        cells.clear();
        cells.extend(tables.row(layout.locate(player, index)));
        for entries in layout.betting.decisions[player].iter().map(|decision| decision.entries()) {
            decide(&cells[entries.clone()], iterate, &mut row[entries]);
        }
    });
    Ok(probabilities)
}

/// The average follows the sums, or the regrets where the player has never come here. The current
/// strategy follows the regrets. With neither to follow, play is even.
fn decide(cells: &[(f32, f64)], iterate: Iterate, probabilities: &mut [f32]) {
    let mut weights = [0.0; 3];
    let weights = &mut weights[..cells.len()];
    let is_average = iterate == Iterate::Average;
    let has_come = is_average && cells.iter().any(|&(_, sum)| sum > 0.0);
    for (weight, &(regret, sum)) in weights.iter_mut().zip(cells) {
        *weight = if has_come { sum } else { regret.max(0.0).into() };
    }
    if weights.iter().sum::<f64>() == 0.0 {
        weights.fill(1.0);
    }
    let least = if is_average { RAREST * weights.iter().sum::<f64>() } else { 0.0 };
    weights.iter_mut().filter(|weight| **weight < least).for_each(|weight| *weight = 0.0);
    let total: f64 = weights.iter().sum();
    probabilities
        .iter_mut()
        .zip(weights)
        .for_each(|(chance, weight)| *chance = (*weight / total) as f32);
}

impl Policy for Bucketed {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::of(self.abstraction.rules())
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let buckets = self.abstraction.on(state.line.round, state.board);
        let rows = rows.chunks_exact_mut(state.betting.entries(player).max(1));
        for (&hand, row) in hands.iter().zip(rows) {
            self.row(state.line, state.betting, player, buckets.of(hand), row);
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
        let (layout, table) =
            (&self.layouts[state.line.round], &*self.probabilities[state.line.round][player]);
        let entries = layout.betting.entries(player);
        let mut rows = vec![0; tiles.len() / entries * LANES];
        let mut turned = vec![Tile::ZERO; layout.stride()];
        let buckets = self.abstraction.on(state.line.round, state.board);
        with_simd!(crate::system::simd::level(), simd => {
            buckets.each(hands, &mut rows, |bucket| layout.row(bucket, state.line.index) as u32);
            for (tiles, rows) in tiles.chunks_exact_mut(entries).zip(rows.as_chunks().0) {
                gather(simd, cast_slice(table), rows, &mut turned);
                for (tile, turned) in tiles.iter_mut().zip(&turned) {
                    tile.set(turned.get(simd));
                }
            }
        });
        Ok(true)
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        Some(self)
    }
}

/// Turns the table's `rows` into `entries`, which are as many as a row is long.
#[inline(always)]
fn gather<S: Simd>(simd: S, table: &[Tile], rows: &[u32; LANES], entries: &mut [Tile]) {
    let blocks = entries.as_chunks_mut::<1>().0.as_chunks_mut().0;
    let width = blocks.len();
    for (index, block) in blocks.iter_mut().enumerate() {
        transpose(
            simd,
            #[inline(always)]
            |lane| &table[rows[lane] as usize * width + index].0,
            block,
            0,
        );
    }
}

impl Buckets for Bucketed {
    fn sort(&self, round: usize, board: CardSet, hands: &[CardSet], buckets: &mut [u32]) {
        self.abstraction.on(round, board).each(hands, buckets, u32::from);
    }

    fn row(
        &self,
        LineId { round, index: line }: LineId,
        _: &RoundBetting,
        player: usize,
        bucket: u16,
        row: &mut [f32],
    ) {
        let (layout, table) = (&self.layouts[round], &*self.probabilities[round][player]);
        row.copy_from_slice(&table[layout.row(bucket, line) * layout.stride()..][..row.len()]);
    }
}
