//! A whole round of decisions for a batch of lines, a strip of hands at a time.
//!
//! [`propagate_reach`] takes the opponent's reach down the round and into the lanes of the showdown
//! sweeps. After the sweeps, [`Backward`] takes the player's values up it. A line's cells are laid
//! out `[tile][entry]`, so each table is read as one forward stream.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Level;

use super::cell::{Cell, Column, Format, Signed, Unsigned};
use super::lanes::{LANES, STRIP, Strip, Tile, copy_strip, transpose, with_simd};
use super::prefetch::Prefetch;
use super::regret::{
    self, AverageUpdate, CompiledDecision, Discounting, Goal, RegretUpdate, Sequence, Strategy,
    StripLayout,
};
use super::showdown::Sweep;
use super::terms::{self, Terminals};

/// Room for one strip's intermediate results. The part in use stays in the first-level cache.
#[derive(Default)]
pub(in crate::poker) struct Staging(Vec<Strip>);

impl Staging {
    fn parts<const N: usize>(&mut self, lengths: [usize; N]) -> [&mut [Strip]; N] {
        self.0.resize(self.0.len().max(lengths.iter().sum()), [Tile::ZERO; STRIP]);
        let mut rest = &mut self.0[..];
        lengths.map(|length| rest.split_off_mut(..length).unwrap_or_default())
    }
}

/// The runs of up to [`STRIP`] tiles.
#[inline(always)]
fn strips(tiles: usize) -> impl Iterator<Item = Range<usize>> {
    (0..tiles.div_ceil(STRIP)).map(move |strip| strip * STRIP..tiles.min((strip + 1) * STRIP))
}

/// One player's side of one line on one board.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Block<'a> {
    pub decisions: &'a [CompiledDecision],
    pub entries: usize,
    /// Where its cells start in the table.
    pub at: usize,
    /// The player's reach on entering the round.
    pub entering: &'a [Tile],
    /// Laid out like the cells.
    pub locks: Option<&'a [Tile]>,
}

impl Block<'_> {
    /// Where the cells of `tile` start in the table.
    #[inline(always)]
    fn start(&self, tile: usize) -> usize {
        self.at + tile * self.entries
    }

    #[inline(always)]
    fn layout(&self, strip: &Range<usize>) -> StripLayout<'_> {
        StripLayout { decisions: self.decisions, entries: self.entries, tiles: strip.len() }
    }

    #[inline(always)]
    fn strategy<'a, C>(&'a self, cells: &'a [C], strip: &Range<usize>) -> Strategy<'a, C> {
        Strategy {
            layout: self.layout(strip),
            // A free best response has no table to read.
            weights: cells.get(self.start(strip.start)..).unwrap_or_default(),
            locks: self.locks.map(|locks| &locks[strip.start * self.entries..]),
        }
    }
}

/// Where [`propagate_reach`] puts reach.
pub(in crate::poker) enum ReachSink<'a> {
    /// Into the lanes of `sweeps`. Each lane names a sequence, counting through the blocks in turn.
    Sweeps { lanes: &'a [[u16; LANES]], sweeps: &'a mut [Sweep] },
    /// Each of these sequences of the one block becomes a row of tiles.
    Rows { sequences: &'a [Sequence], rows: &'a mut [Tile] },
}

/// Takes each block's reach through its decisions, playing in proportion to `table`.
pub(in crate::poker) fn propagate_reach(
    level: Level,
    table: Column,
    blocks: &[Block],
    sink: ReachSink,
    staging: &mut Staging,
) {
    let run = match table.format {
        Format::Float => propagate_cells::<Tile>,
        Format::Signed => propagate_cells::<Signed>,
        Format::Unsigned => propagate_cells::<Unsigned>,
    };
    let [reach] = staging.parts([blocks.iter().map(|block| block.entries + 1).sum()]);
    run(level, table.bytes, blocks, sink, reach);
}

fn propagate_cells<C: Cell>(
    level: Level,
    table: &[u8],
    blocks: &[Block],
    mut sink: ReachSink,
    reach: &mut [Strip],
) {
    let (cells, tiles): (&[C], _) = (cast_slice(table), blocks[0].entering.len());
    with_simd!(level, simd => for strip in strips(tiles) {
        let mut first = 0;
        for block in blocks {
            let reach = &mut reach[first..];
            copy_strip(&block.entering[strip.start..], &mut reach[0]);
            regret::reach(simd, block.strategy(cells, &strip), reach);
            first += block.entries + 1;
        }
        match &mut sink {
            ReachSink::Sweeps { lanes, sweeps } => {
                for (lanes, sweep) in lanes.iter().zip(sweeps.iter_mut()) {
                    let ranges: [&Strip; LANES] =
                        std::array::from_fn(|lane| &reach[usize::from(lanes[lane])]);
                    let by_tile = sweep.reach.as_chunks_mut::<1>().0.as_chunks_mut().0;
                    for (tile, hands) in by_tile[strip.clone()].iter_mut().enumerate() {
                        transpose(simd, |lane| &ranges[lane][tile % STRIP].0, hands, 0);
                    }
                }
            }
            ReachSink::Rows { sequences, rows } => {
                for (row, sequence) in rows.chunks_exact_mut(tiles).zip(*sequences) {
                    copy_strip(&reach[sequence.index()], &mut row[strip.start..]);
                }
            }
        }
    })
}

/// The tables of the player who learns.
pub(in crate::poker) struct Learner<'a> {
    pub discounting: Discounting,
    /// That of the regrets and the prediction.
    pub format: Format,
    pub regrets: &'a mut [u8],
    pub average: &'a mut [u8],
    pub prediction: Option<&'a mut [u8]>,
}

/// The backward pass over a batch: from the round's endings up through the player's decisions.
pub(in crate::poker) struct Backward<'a> {
    pub level: Level,
    pub blocks: &'a [Block<'a>],
    pub terminals: Terminals<'a>,
    /// Receives the value on entering the round, laid out `[goal][line][tile]`.
    pub values: &'a mut [Tile],
    pub staging: &'a mut Staging,
}

impl Backward<'_> {
    /// Updates the regrets and the average, and meanwhile fetches the table that is read `next`.
    pub(in crate::poker) fn update(self, learner: &mut Learner, next: Prefetch) {
        match learner.format {
            Format::Float => self.update_cells::<Tile, Tile>(learner, next),
            Format::Signed | Format::Unsigned => {
                self.update_cells::<Signed, Unsigned>(learner, next)
            }
        }
    }

    /// Finds the values for each goal, changing no table. Unless it is empty, `by_entry` receives
    /// every entry's value for the first goal, block after block and laid out like their cells.
    pub(in crate::poker) fn score(self, goals: &[Goal], table: Column, by_entry: &mut [Tile]) {
        match table.format {
            Format::Float => self.score_cells::<Tile>(goals, cast_slice(table.bytes), by_entry),
            Format::Signed | Format::Unsigned => {
                self.score_cells::<Unsigned>(goals, cast_slice(table.bytes), by_entry)
            }
        }
    }

    fn most_sequences(&self) -> usize {
        self.blocks.iter().map(|block| block.entries).fold(0, usize::max) + 1
    }

    fn update_cells<R: Cell, A: Cell>(self, learner: &mut Learner, mut next: Prefetch) {
        let sequences = self.most_sequences();
        let Self { level, blocks, terminals, values: results, staging } = self;
        let regrets: &mut [R] = cast_slice_mut(learner.regrets);
        let average: &mut [A] = cast_slice_mut(learner.average);
        let mut prediction: Option<&mut [R]> =
            learner.prediction.as_deref_mut().map(cast_slice_mut);
        let [rows, values, reach, probabilities] =
            staging.parts([terminals.rows(), sequences, sequences, sequences]);
        let (tiles, discounting) = (terminals.tiles(), learner.discounting);
        rows[0] = [Tile::ZERO; STRIP];
        with_simd!(level, simd => for strip in strips(tiles) {
            terminals.stage(simd, &strip, rows, |sweep, tile| {
                for block in blocks.iter().skip(sweep).step_by(terminals.sweeps.len()) {
                    Prefetch::new(regrets, block.start(tile)).cells::<R>(block.entries);
                }
            });
            terminals.stage_later(terminals.later, strip.start, rows);
            for (index, (block, terms)) in blocks.iter().zip(terminals.terms).enumerate() {
                let start = block.start(strip.start);
                terms::add_up(simd, terms, rows, values);
                copy_strip(&block.entering[strip.start..], &mut reach[0]);
                let strategy = block.strategy(prediction.as_deref().unwrap_or(regrets), &strip);
                let average = &mut average[start..];
                AverageUpdate { average, discounting, reach, probabilities }.run(simd, strategy);
                let update = RegretUpdate {
                    layout: block.layout(&strip),
                    regrets: &mut regrets[start..],
                    prediction: prediction.as_deref_mut().map(|cells| &mut cells[start..]),
                    discounting,
                    values,
                    probabilities,
                };
                update.run(simd, &mut next);
                copy_strip(&values[0], &mut results[index * tiles..][strip.clone()]);
            }
        })
    }

    fn score_cells<C: Cell>(self, goals: &[Goal], cells: &[C], by_entry: &mut [Tile]) {
        let sequences = self.most_sequences();
        let Self { level, blocks, terminals, values: results, staging } = self;
        let [rows, values] = staging.parts([terminals.rows(), sequences]);
        let (tiles, later_each) = (terminals.tiles(), terminals.later.len() / goals.len());
        rows[0] = [Tile::ZERO; STRIP];
        with_simd!(level, simd => for strip in strips(tiles) {
            terminals.stage(simd, &strip, rows, |_, _| ());
            let mut passed = 0;
            for (index, (block, terms)) in blocks.iter().zip(terminals.terms).enumerate() {
                for (place, &goal) in goals.iter().enumerate() {
                    let later = &terminals.later[place * later_each..][..later_each];
                    terminals.stage_later(later, strip.start, rows);
                    terms::add_up(simd, terms, rows, values);
                    regret::values(simd, block.strategy(cells, &strip), goal, values);
                    let row = &mut results[(place * blocks.len() + index) * tiles..];
                    copy_strip(&values[0], &mut row[strip.clone()]);
                    if place == 0 && !by_entry.is_empty() {
                        let kept = &mut by_entry[passed + strip.start * block.entries..];
                        for (at, cell) in kept[..strip.len() * block.entries].iter_mut().enumerate() {
                            *cell = values[1 + at % block.entries][at / block.entries];
                        }
                    }
                }
                passed += tiles * block.entries;
            }
        })
    }
}
