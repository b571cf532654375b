//! A whole round of decisions for a batch of lines, a strip of hands at a time.
//!
//! [`propagate_reach`] takes the opponent's reach down the round and into the lanes of the showdown
//! sweeps. After the sweeps, [`Backward`] takes the player's values up it. A line's cells are laid
//! out `[tile][entry]`, so each table is read as one forward stream.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Level;

use super::cell::{Cell, Column, Format, Signed, Unsigned};
use super::decision::{CompiledDecision, Sequence};
use super::lanes::{LANES, STRIP, Strip, Tile, are_zero, copy_strip, transpose, with_simd};
use super::prefetch::Prefetch;
use super::showdown::Sweep;
use super::strip::{self, Goal, Strategy, StripLayout};
use super::terms::{self, Terminals};
use super::update::{AverageUpdate, Discounting, RegretUpdate};

/// The least spare room, which holds what a sweep gives for one tile of hands.
const SPARE_STRIPS: usize = 2 * LANES / STRIP;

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
        StripLayout { decisions: self.decisions, entries: self.entries as u16, tiles: strip.len() }
    }

    #[inline(always)]
    fn locks(&self, strip: &Range<usize>) -> Option<&[Tile]> {
        self.locks.map(|locks| &locks[strip.start * self.entries..])
    }

    #[inline(always)]
    fn strategy<'a, C>(&'a self, cells: &'a [C], strip: &Range<usize>) -> Strategy<'a, C> {
        Strategy {
            layout: self.layout(strip),
            // A free best response has no table to read.
            weights: cells.get(self.start(strip.start)..).unwrap_or_default(),
            locks: self.locks(strip),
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
    run(level, table.bytes, blocks, sink, staging);
}

fn propagate_cells<C: Cell>(
    level: Level,
    table: &[u8],
    blocks: &[Block],
    mut sink: ReachSink,
    staging: &mut Staging,
) {
    let sequences = blocks.iter().map(|block| block.entries + 1).sum();
    let [reach, spare] = staging.parts([sequences, sequences]);
    let (cells, tiles): (&[C], _) = (cast_slice(table), blocks[0].entering.len());
    with_simd!(level, simd => for strip in strips(tiles) {
        let (mut first, mut is_reached) = (0, false);
        for block in blocks {
            let (entering, reach) = (&block.entering[strip.clone()], &mut reach[first..][..=block.entries]);
            if are_zero(simd, entering) {
                reach.fill([Tile::ZERO; STRIP]);
            } else {
                copy_strip(entering, &mut reach[0]);
                strip::reach(simd, block.strategy(cells, &strip), reach, spare.as_flattened_mut());
                is_reached = true;
            }
            first += block.entries + 1;
        }
        match &mut sink {
            ReachSink::Sweeps { sweeps, .. } if !is_reached => {
                for sweep in sweeps.iter_mut() {
                    sweep.reach[strip.start * LANES..strip.end * LANES].fill(Tile::ZERO);
                }
            }
            ReachSink::Sweeps { lanes, sweeps } => {
                for (lanes, sweep) in lanes.iter().zip(sweeps.iter_mut()) {
                    let mut ranges = [&reach[0]; LANES];
                    for lane in 0..LANES {
                        ranges[lane] = &reach[usize::from(lanes[lane])];
                    }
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
    /// The opponent's cells in the next batch, to fetch meanwhile.
    pub theirs: Prefetch,
}

impl Backward<'_> {
    /// Updates the regrets and the average, and meanwhile fetches `mine`, the next batch's regrets.
    pub(in crate::poker) fn update(self, learner: &mut Learner, mine: Prefetch) {
        match learner.format {
            Format::Float => self.update_cells::<Tile, Tile>(learner, mine),
            Format::Signed | Format::Unsigned => {
                self.update_cells::<Signed, Unsigned>(learner, mine)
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

    fn update_cells<R: Cell, A: Cell>(self, learner: &mut Learner, mut mine: Prefetch) {
        let sequences = self.most_sequences();
        let Self { level, blocks, terminals, values: results, staging, mut theirs } = self;
        let regrets: &mut [R] = cast_slice_mut(learner.regrets);
        let average: &mut [A] = cast_slice_mut(learner.average);
        let prediction: &mut [R] =
            learner.prediction.as_deref_mut().map_or(&mut [], cast_slice_mut);
        let [rows, values, played, spare] =
            staging.parts([terminals.rows(), sequences, sequences, sequences.max(SPARE_STRIPS)]);
        let (tiles, spare, discounting) =
            (terminals.tiles(), spare.as_flattened_mut(), learner.discounting);
        rows[0] = [Tile::ZERO; STRIP];
        with_simd!(level, simd => for strip in strips(tiles) {
            terminals.stage(simd, &strip, rows, spare, &mut theirs);
            terminals.stage_later(terminals.later, strip.start, rows);
            for (index, (block, terms)) in blocks.iter().zip(terminals.terms).enumerate() {
                let following = blocks.get(index + 1).map_or(blocks[0].start(strip.end), |of| of.start(strip.start));
                let next = [Prefetch::new(regrets, following), Prefetch::new(average, following)];
                let (cells, layout) = (block.start(strip.start)..block.start(strip.end), block.layout(&strip));
                let (regrets, average) = (&mut regrets[cells.clone()], &mut average[cells.clone()]);
                let prediction = prediction.get_mut(cells).unwrap_or_default();
                let is_predictive = !prediction.is_empty();
                let weights = if is_predictive { &*prediction } else { &*regrets };
                let strategy = Strategy { layout, weights, locks: block.locks(&strip) };
                copy_strip(&block.entering[strip.clone()], &mut values[0]);
                AverageUpdate { strategy, average, discounting, reach: values, played }.run(simd, spare, &mut mine);
                terms::add_up(simd, terms, rows, values);
                let update = RegretUpdate { layout, regrets, prediction, discounting, played, values };
                match is_predictive {
                    true => update.run::<true, _>(simd, next),
                    false => update.run::<false, _>(simd, next),
                }
                copy_strip(&values[0], &mut results[index * tiles..][strip.clone()]);
                if discounting.rounding.flush {
                    R::flush(simd, regrets);
                    R::flush(simd, prediction);
                    A::flush(simd, average);
                }
            }
        })
    }

    fn score_cells<C: Cell>(self, goals: &[Goal], cells: &[C], by_entry: &mut [Tile]) {
        let sequences = self.most_sequences();
        let Self { level, blocks, terminals, values: results, staging, mut theirs } = self;
        let [rows, values, spare] =
            staging.parts([terminals.rows(), sequences, sequences.max(SPARE_STRIPS)]);
        let spare = spare.as_flattened_mut();
        let (tiles, later_each) = (terminals.tiles(), terminals.later.len() / goals.len());
        rows[0] = [Tile::ZERO; STRIP];
        with_simd!(level, simd => for strip in strips(tiles) {
            terminals.stage(simd, &strip, rows, spare, &mut theirs);
            let mut passed = 0;
            for (index, (block, terms)) in blocks.iter().zip(terminals.terms).enumerate() {
                for (place, &goal) in goals.iter().enumerate() {
                    let later = &terminals.later[place * later_each..][..later_each];
                    terminals.stage_later(later, strip.start, rows);
                    terms::add_up(simd, terms, rows, values);
                    strip::values(simd, block.strategy(cells, &strip), goal, values, spare);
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
