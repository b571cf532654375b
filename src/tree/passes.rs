//! The two passes over a player's tiles. The backward pass computes values, from the deepest tiles
//! to the root. The forward pass computes the player's own reach, from the root down. A *kernel* says
//! what a pass does at each tile.
//!
//! The tiles of one level do not depend on each other, so threads share a large level. Where it is
//! cut depends on the game alone, and every instruction set works on the same eight lanes with no
//! fused operation, so the results are the same bits everywhere.

use std::ops::Range;
use std::slice::ChunksExact;

use fearless_simd::{Level, Simd, SimdBase, dispatch, f64x8};

use super::layout::Block;
use super::player_form::PlayerForm;
use super::row::{LANES, Row, flat, flat_mut};

/// Work is shared only in pieces of about this many terms, which outlast waking a thread.
const GRAIN: usize = 50_000;
/// A row's own arithmetic costs about as much as this many terms.
const ROW_COST: usize = 6;
/// The most rows whose terms are added up before the kernel takes them, unless one tile has more.
const ROWS_AT_ONCE: usize = 32;

/// A tile with two actions or more, in the backward pass.
pub(crate) struct ValueTile<'a, const N: usize> {
    /// The lanes in use.
    pub infosets: usize,
    /// The counterfactual value of each action.
    pub values: &'a [Row],
    /// The player's own reach of each action.
    pub reach: &'a [Row],
    pub tables: [&'a mut [Row]; N],
}

/// What the backward pass does at each tile, changing `N` tables.
pub(crate) trait ValueKernel<const N: usize>: Sync {
    /// Gives the values of the tile's information sets. The pass returns the sum of all that is
    /// added to `tally`.
    fn tile<S: Simd>(&self, simd: S, tile: ValueTile<N>, tally: &mut f64x8<S>) -> f64x8<S>;
}

/// A tile with two actions or more, in the forward pass.
pub(crate) struct ReachTile<'a, const N: usize> {
    /// Its rows in the player's tables.
    pub rows: Range<usize>,
    /// The player's own reach of each action.
    pub reach: &'a mut [Row],
    pub tables: [&'a mut [Row]; N],
}

/// What the forward pass does at each tile, changing `N` tables.
pub(crate) trait ReachKernel<const N: usize>: Sync {
    /// Sets the tile's reach, given that of the sequences that lead to it.
    fn tile<S: Simd>(&self, simd: S, tile: ReachTile<N>, above: f64x8<S>);
}

/// What a backward pass finds.
pub(crate) struct RootValue {
    pub value: f64,
    /// The sum of all that the kernel added to its tally.
    pub tally: f64,
}

impl PlayerForm {
    /// Computes the player's values against the others' reach in `inputs`.
    pub(crate) fn backward_pass<const N: usize>(
        &self,
        level: Level,
        inputs: &mut [Row],
        mut tables: [&mut [Row]; N],
        kernel: &impl ValueKernel<N>,
    ) -> RootValue {
        self.multiply_reach(inputs);
        let mut tally = 0.0;
        for blocks in &self.layout.levels {
            let blocks = &self.layout.blocks[blocks.clone()];
            let (known, values) = inputs.split_at_mut(self.regions.values + blocks[0].tiles.start);
            let tables = rows_of(&mut tables, rows(blocks));
            let pass = Backward { form: self, inputs: known, kernel };
            tally += share(level, Part { blocks, tables, values, reach: &mut [] }, &pass);
        }
        RootValue { value: inputs[self.input_rows() - 1].0[0], tally }
    }

    /// Sets the player's reach in `inputs`.
    pub(crate) fn forward_pass<const N: usize>(
        &self,
        level: Level,
        inputs: &mut [Row],
        mut tables: [&mut [Row]; N],
        kernel: &impl ReachKernel<N>,
    ) {
        let reach = &mut inputs[self.regions.reach..][..self.layout.rows];
        reach[self.layout.rows - 1] = Row([1.0; LANES]);
        for blocks in self.layout.levels.iter().rev().skip(1) {
            let blocks = &self.layout.blocks[blocks.clone()];
            let rows = rows(blocks);
            let (deeper, above) = reach.split_at_mut(rows.end);
            let pass = Forward { form: self, above: flat(above), offset: rows.end * LANES, kernel };
            let (reach, tables) = (&mut deeper[rows.clone()], rows_of(&mut tables, rows));
            share(level, Part { blocks, tables, values: &mut [], reach }, &pass);
        }
    }

    /// Sets the joint reach of each column.
    fn multiply_reach(&self, inputs: &mut [Row]) {
        let (reach, joint) = flat_mut(inputs).split_at_mut(self.regions.joint * LANES);
        match self.players {
            // A lone player has one column, in which nobody else moves.
            1 => joint[0] = 1.0,
            players => multiply(reach, &self.factors, players - 1, joint),
        }
    }
}

/// Each product has a factor for each of the `others`.
fn multiply(reach: &[f64], factors: &[u32], others: usize, products: &mut [f64]) {
    if factors.len() > 2 * GRAIN {
        let half = factors.len() / others / 2;
        let (factors, products) = (factors.split_at(half * others), products.split_at_mut(half));
        rayon::join(
            || multiply(reach, factors.0, others, products.0),
            || multiply(reach, factors.1, others, products.1),
        );
        return;
    }
    // With a constant count the inner loop unrolls.
    match others {
        2 => multiply_each(reach, factors.chunks_exact(2), products),
        3 => multiply_each(reach, factors.chunks_exact(3), products),
        4 => multiply_each(reach, factors.chunks_exact(4), products),
        _ => multiply_each(reach, factors.chunks_exact(others), products),
    }
}

#[inline(always)]
fn multiply_each(reach: &[f64], factors: ChunksExact<u32>, products: &mut [f64]) {
    for (product, factors) in products.iter_mut().zip(factors) {
        *product = factors.iter().map(|&input| reach[input as usize]).product();
    }
}

fn rows(blocks: &[Block]) -> Range<usize> {
    blocks[0].rows.start..blocks[blocks.len() - 1].rows.end
}

#[inline(always)]
fn rows_of<'a, const N: usize>(
    tables: &'a mut [&mut [Row]; N],
    rows: Range<usize>,
) -> [&'a mut [Row]; N] {
    let mut part: [&mut [Row]; N] = std::array::from_fn(|_| Default::default());
    for (part, table) in part.iter_mut().zip(tables) {
        *part = &mut table[rows.clone()];
    }
    part
}

/// Some blocks of one level, with their rows of the tables.
struct Part<'a, const N: usize> {
    blocks: &'a [Block],
    tables: [&'a mut [Row]; N],
    /// In the backward pass, a row for each tile.
    values: &'a mut [Row],
    /// In the forward pass, the player's reach.
    reach: &'a mut [Row],
}

impl<'a, const N: usize> Part<'a, N> {
    /// Splits off the first `count` blocks.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Self {
        let (blocks, rest) = self.blocks.split_at(count);
        let tiles = blocks[count - 1].tiles.end - blocks[0].tiles.start;
        self.blocks = rest;
        let mut tables: [&mut [Row]; N] = std::array::from_fn(|_| Default::default());
        for (taken, table) in tables.iter_mut().zip(&mut self.tables) {
            *taken = table.split_off_mut(..rows(blocks).len()).unwrap_or_default();
        }
        let values = self.values.split_off_mut(..tiles).unwrap_or_default();
        let reach = self.reach.split_off_mut(..rows(blocks).len()).unwrap_or_default();
        Self { blocks, tables, values, reach }
    }
}

trait Pass<const N: usize>: Sync {
    fn cost(&self, rows: Range<usize>) -> usize;

    /// Does a part of one block.
    fn block<S: Simd>(&self, simd: S, part: Part<N>, tally: &mut f64x8<S>);
}

/// Does a part, on several threads if it is large, and gives its tally.
fn share<const N: usize>(level: Level, mut part: Part<N>, pass: &impl Pass<N>) -> f64 {
    if part.blocks.len() > 1 && pass.cost(rows(part.blocks)) > 2 * GRAIN {
        let first = part.take(part.blocks.len() / 2);
        let tallies = rayon::join(|| share(level, first, pass), || share(level, part, pass));
        return tallies.0 + tallies.1;
    }
    dispatch!(level, simd => run(simd, part, pass))
}

#[inline(always)]
fn run<S: Simd, const N: usize>(simd: S, mut part: Part<N>, pass: &impl Pass<N>) -> f64 {
    let mut tally = f64x8::splat(simd, 0.0);
    while !part.blocks.is_empty() {
        pass.block(simd, part.take(1), &mut tally);
    }
    tally.iter().sum()
}

struct Backward<'a, K> {
    form: &'a PlayerForm,
    inputs: &'a [Row],
    kernel: &'a K,
}

impl<const N: usize, K: ValueKernel<N>> Pass<N> for Backward<'_, K> {
    fn cost(&self, rows: Range<usize>) -> usize {
        self.form.terms.cost(&rows) + ROW_COST * rows.len()
    }

    /// Takes a few tiles at a time through the terms and then through the kernel, since two short
    /// loops keep the processor busier than one long one.
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, mut part: Part<N>, tally: &mut f64x8<S>) {
        let (block, inputs) = (&part.blocks[0], flat(self.inputs));
        if block.actions == 1 {
            return self.form.terms.apply(simd, block.rows.start, inputs, part.values);
        }
        let mut on_stack = [Row::ZERO; ROWS_AT_ONCE];
        let mut on_heap =
            vec![Row::ZERO; if block.actions > ROWS_AT_ONCE { block.actions } else { 0 }];
        let room = if on_heap.is_empty() { &mut on_stack[..] } else { &mut on_heap };
        let (tiles, at_once) = (block.tiles.len(), room.len() / block.actions);
        for first in (0..tiles).step_by(at_once) {
            let values = &mut room[..at_once.min(tiles - first) * block.actions];
            self.form.terms.apply(simd, block.rows.start + first * block.actions, inputs, values);
            // With the commonest action counts fixed, the kernel's loops unroll.
            match block.actions {
                2 => self.tiles(simd, &mut part, first, values.chunks_exact(2), tally),
                3 => self.tiles(simd, &mut part, first, values.chunks_exact(3), tally),
                4 => self.tiles(simd, &mut part, first, values.chunks_exact(4), tally),
                actions => self.tiles(simd, &mut part, first, values.chunks_exact(actions), tally),
            }
        }
    }
}

impl<K> Backward<'_, K> {
    /// Runs the kernel on the block's tiles from the `first` on, which have these action `values`.
    #[inline(always)]
    fn tiles<S: Simd, const N: usize>(
        &self,
        simd: S,
        part: &mut Part<N>,
        first: usize,
        values: ChunksExact<Row>,
        tally: &mut f64x8<S>,
    ) where
        K: ValueKernel<N>,
    {
        let block = &part.blocks[0];
        let reach = &self.inputs[self.form.regions.reach..][block.rows.clone()];
        for (index, values) in (first..).zip(values) {
            let rows = index * values.len()..(index + 1) * values.len();
            let tile = ValueTile {
                infosets: (block.infosets - index * LANES).min(LANES),
                values,
                reach: &reach[rows.clone()],
                tables: rows_of(&mut part.tables, rows),
            };
            part.values[index].store(self.kernel.tile(simd, tile, tally));
        }
    }
}

struct Forward<'a, K> {
    form: &'a PlayerForm,
    /// The reach of the levels above, which starts at position `offset`.
    above: &'a [f64],
    offset: usize,
    kernel: &'a K,
}

impl<const N: usize, K: ReachKernel<N>> Pass<N> for Forward<'_, K> {
    fn cost(&self, rows: Range<usize>) -> usize {
        ROW_COST * rows.len()
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, part: Part<N>, _tally: &mut f64x8<S>) {
        match part.blocks[0].actions {
            2 => self.tiles(simd, part, 2),
            3 => self.tiles(simd, part, 3),
            4 => self.tiles(simd, part, 4),
            actions => self.tiles(simd, part, actions),
        }
    }
}

impl<K> Forward<'_, K> {
    #[inline(always)]
    fn tiles<S: Simd, const N: usize>(&self, simd: S, mut part: Part<N>, actions: usize)
    where
        K: ReachKernel<N>,
    {
        let block = &part.blocks[0];
        for (index, parents) in self.form.layout.parents[block.tiles.clone()].iter().enumerate() {
            let mut above = Row::ZERO;
            for (reach, &parent) in above.0.iter_mut().zip(parents) {
                *reach = self.above[parent as usize - self.offset];
            }
            let rows = index * actions..(index + 1) * actions;
            let tile = ReachTile {
                rows: block.rows.start + rows.start..block.rows.start + rows.end,
                reach: &mut part.reach[rows.clone()],
                tables: rows_of(&mut part.tables, rows),
            };
            self.kernel.tile(simd, tile, above.load(simd));
        }
    }
}
