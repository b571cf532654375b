//! A whole round of decisions for a few lines at once, a strip of hands at a time.
//!
//! [`spread`] takes the opponent's reach down the round and into the sweep's channels. After the
//! sweep, [`update`] or [`score`] takes the player's values up it. A line's cells are laid out
//! `[tile][entry]`, so each table is read as one forward stream.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{Level, prelude::*};

use super::ahead::Ahead;
use super::cell::{Cell, Column, Format, Signed, Unsigned};
use super::lanes::{LANES, STRIP, Tile, Vector, transpose, with_simd};
use super::regret::{self, Choice, Goal, Play, Shape, Slots, Step};
use super::sweep::{Item, Swept};

/// Among the rows that terms read, the channels' edges start at 0 and their masses here.
pub(in crate::poker) const MASS_ROWS: usize = 128;

/// Room for one strip's intermediate results. The part in use stays in the first-level cache.
#[derive(Zeroable)]
pub(in crate::poker) struct Staging {
    reach: Slots,
    shares: Slots,
    values: Slots,
    rows: Slots,
    spare: [[Tile; LANES]; 2],
}

impl Staging {
    pub(in crate::poker) fn new() -> Box<Self> {
        bytemuck::zeroed_box()
    }
}

/// The runs of up to [`STRIP`] tiles, each with its shape.
#[inline(always)]
fn strips(choices: &[Choice], tiles: usize) -> impl Iterator<Item = (Range<usize>, Shape<'_>)> {
    let entries = choices.iter().map(|choice| usize::from(choice.actions)).sum();
    (0..tiles.div_ceil(STRIP)).map(move |strip| {
        let range = strip * STRIP..tiles.min((strip + 1) * STRIP);
        (range.clone(), Shape { choices, entries, tiles: range.len() })
    })
}

#[inline(always)]
fn copy(from: &[Tile], to: &mut [Tile]) {
    // A call to memcpy would cost more than the copy.
    for tile in 0..STRIP {
        if let (Some(from), Some(to)) = (from.get(tile), to.get_mut(tile)) {
            *to = *from;
        }
    }
}

/// One player's side of one line.
#[derive(Clone, Copy, Default)]
pub(in crate::poker) struct Line<'a> {
    /// Where its cells start in the table.
    pub at: usize,
    /// The player's reach on entering the round.
    pub entering: &'a [Tile],
    /// Laid out like the cells.
    pub locks: Option<&'a [Tile]>,
}

impl Line<'_> {
    /// Where the strip that starts at `tile` starts in the table.
    #[inline(always)]
    fn start(&self, shape: Shape, tile: usize) -> usize {
        self.at + tile * shape.entries
    }

    #[inline(always)]
    fn play<'a, C>(&'a self, cells: &'a [C], shape: Shape, tile: usize) -> Play<'a, C> {
        Play {
            // A free best response has no table to read.
            weights: cells.get(self.start(shape, tile)..).unwrap_or_default(),
            locks: self.locks.map(|locks| &locks[tile * shape.entries..]),
        }
    }
}

/// Where [`spread`] puts reach. Line `i` has its slots from `i * (entries + 1)`.
pub(in crate::poker) enum Sink<'a> {
    /// Each group of 16 slots becomes the channels of one sweep.
    Channels(&'a [[u8; LANES]], &'a mut [Swept]),
    /// Each slot becomes a row of tiles.
    Rows(&'a [u8], &'a mut [Tile]),
}

/// Takes each line's reach through the decisions.
pub(in crate::poker) fn spread(
    level: Level,
    choices: &[Choice],
    table: Column,
    lines: &[Line],
    sink: Sink,
    staging: &mut Staging,
) {
    let reach = &mut staging.reach;
    match table.format {
        Format::Float => {
            spread_cells::<Tile>(level, choices, cast_slice(table.bytes), lines, sink, reach)
        }
        Format::Signed => {
            spread_cells::<Signed>(level, choices, cast_slice(table.bytes), lines, sink, reach)
        }
        Format::Unsigned => {
            spread_cells::<Unsigned>(level, choices, cast_slice(table.bytes), lines, sink, reach)
        }
    }
}

fn spread_cells<C: Cell>(
    level: Level,
    choices: &[Choice],
    cells: &[C],
    lines: &[Line],
    mut sink: Sink,
    reach: &mut Slots,
) {
    let tiles = lines[0].entering.len();
    with_simd!(level, simd => for (strip, shape) in strips(choices, tiles) {
        for (index, line) in lines.iter().enumerate() {
            let base = (index * (shape.entries + 1)) as u8;
            copy(&line.entering[strip.start..], &mut reach[usize::from(base)]);
            regret::spread(simd, shape, line.play(cells, shape, strip.start), reach, base);
        }
        match &mut sink {
            Sink::Channels(groups, sweeps) => {
                for (slots, swept) in groups.iter().zip(sweeps.iter_mut()) {
                    let by_tile = swept.weights.as_chunks_mut::<1>().0.as_chunks_mut().0;
                    for (at, rows) in by_tile[strip.clone()].iter_mut().enumerate() {
                        transpose(simd, |lane| &reach[usize::from(slots[lane])][at % STRIP].0, rows, 0);
                    }
                }
            }
            Sink::Rows(slots, rows) => {
                for (row, &slot) in rows.chunks_exact_mut(tiles).zip(*slots) {
                    copy(&reach[usize::from(slot)], &mut row[strip.start..]);
                }
            }
        }
    })
}

/// A multiple of one row, which is part of the value of one slot.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Term {
    pub row: u8,
    pub factor: f32,
    /// Whether the next term belongs to the next slot.
    pub ends_slot: bool,
}

/// What each line's slots are worth before the player's later decisions.
pub(in crate::poker) struct Payouts<'a> {
    pub takers: &'a [Item],
    pub sweeps: &'a [Swept],
    /// Each line's terms in turn. Every slot has at least one, in order.
    pub terms: &'a [Term],
    /// Values from later rounds, laid out `[goal][row][tile]`, which stand in for the edges.
    pub later: &'a [Tile],
    /// The table that will be read next, to be fetched meanwhile.
    pub next: Ahead,
}

impl Payouts<'_> {
    /// Stages the edges and masses of a strip, for all lines. That reads no table, so `meanwhile`
    /// is called with each sweep and tile, to fetch some.
    #[inline(always)]
    fn stage<S: Simd>(
        &self,
        simd: S,
        strip: &Range<usize>,
        staging: &mut Staging,
        meanwhile: impl Fn(usize, usize),
    ) {
        let (edges, masses) = staging.rows.split_at_mut(MASS_ROWS);
        if self.sweeps.is_empty() {
            // Terms that stand for nothing still read this row.
            masses[0] = [Tile::ZERO; STRIP];
        }
        for (group, swept) in self.sweeps.iter().enumerate() {
            let (edges, masses) =
                (&mut edges.as_chunks_mut().0[group], &mut masses.as_chunks_mut().0[group]);
            for tile in strip.clone() {
                meanwhile(group, tile);
                swept.finish(simd, self.takers, tile, &mut staging.spare, [edges, masses]);
            }
        }
    }
}

/// Sets the value of every slot from one line's `terms`. `later` holds rows of `tiles`.
#[inline(always)]
fn pay<S: Simd>(
    simd: S,
    terms: &[Term],
    (later, tiles, first): (&[Tile], usize, usize),
    staging: &mut Staging,
) {
    let Staging { rows, values, .. } = staging;
    if !later.is_empty() {
        rows.iter_mut()
            .zip(later.chunks(tiles))
            .for_each(|(row, later)| copy(&later[first..], row));
    }
    let mut terms = terms.iter();
    let mut slot = 0u8;
    while let Some(mut term) = terms.next() {
        let mut sums = [Vector::splat(simd, 0.0); STRIP];
        for tile in 0..STRIP {
            sums[tile] = rows[usize::from(term.row)][tile].get(simd) * term.factor;
        }
        while !term.ends_slot
            && let Some(next) = terms.next()
        {
            term = next;
            for tile in 0..STRIP {
                sums[tile] += rows[usize::from(term.row)][tile].get(simd) * term.factor;
            }
        }
        for tile in 0..STRIP {
            values[usize::from(slot)][tile].set(sums[tile]);
        }
        slot = slot.wrapping_add(1);
    }
}

/// The tables of the player who learns.
pub(in crate::poker) struct Learner<'a> {
    /// That of the regrets and the forecast.
    pub format: Format,
    pub regrets: &'a mut [u8],
    pub average: &'a mut [u8],
    pub forecast: Option<&'a mut [u8]>,
}

/// Updates the regrets and the average, and writes each line's values, laid out `[line][tile]`.
pub(in crate::poker) fn update(
    level: Level,
    (choices, step): (&[Choice], Step),
    learner: &mut Learner,
    lines: &[Line],
    payouts: &Payouts,
    values: &mut [Tile],
    staging: &mut Staging,
) {
    let run = match learner.format {
        Format::Float => update_cells::<Tile, Tile>,
        Format::Signed | Format::Unsigned => update_cells::<Signed, Unsigned>,
    };
    run(level, (choices, step), learner, lines, payouts, values, staging);
}

fn update_cells<R: Cell, A: Cell>(
    level: Level,
    (choices, step): (&[Choice], Step),
    learner: &mut Learner,
    lines: &[Line],
    payouts: &Payouts,
    values: &mut [Tile],
    staging: &mut Staging,
) {
    let mut ahead = payouts.next;
    let regrets: &mut [R] = cast_slice_mut(learner.regrets);
    let average: &mut [A] = cast_slice_mut(learner.average);
    let mut forecast: Option<&mut [R]> = learner.forecast.as_deref_mut().map(cast_slice_mut);
    let (tiles, terms_each) = (payouts.takers.len() / LANES, payouts.terms.len() / lines.len());
    with_simd!(level, simd => for (strip, shape) in strips(choices, tiles) {
        payouts.stage(simd, &strip, staging, |group, tile| {
            for line in lines.iter().skip(group).step_by(payouts.sweeps.len()) {
                Ahead::new(regrets, line.start(shape, tile)).fetch_cells::<R>(shape.entries);
            }
        });
        for (index, line) in lines.iter().enumerate() {
            let terms = &payouts.terms[index * terms_each..][..terms_each];
            pay(simd, terms, (payouts.later, tiles, strip.start), staging);
            let Staging { reach, shares, values: options, .. } = staging;
            let start = line.start(shape, strip.start);
            copy(&line.entering[strip.start..], &mut reach[0]);
            let play = line.play(forecast.as_deref().unwrap_or(regrets), shape, strip.start);
            regret::accumulate(simd, shape, (play, &mut average[start..]), step, [reach, shares]);
            let tables = (&mut regrets[start..], forecast.as_deref_mut().map(|cells| &mut cells[start..]));
            regret::learn(simd, shape, tables, step, (options, shares), &mut ahead);
            copy(&options[0], &mut values[index * tiles..][strip.clone()]);
        }
    })
}

/// Where [`score`] writes.
pub(in crate::poker) struct Outflow<'a> {
    /// Laid out `[goal][line][tile]`.
    pub values: &'a mut [Tile],
    /// Unless empty, receives every entry's value for the first goal, as `[line][tile][entry]`.
    pub by_entry: &'a mut [Tile],
}

/// Finds each line's values for each goal, changing no table.
pub(in crate::poker) fn score(
    level: Level,
    (choices, goals): (&[Choice], &[Goal]),
    table: Column,
    lines: &[Line],
    payouts: &Payouts,
    outflow: Outflow,
    staging: &mut Staging,
) {
    let run = match table.format {
        Format::Float => score_cells::<Tile>,
        Format::Signed | Format::Unsigned => score_cells::<Unsigned>,
    };
    run(level, (choices, goals), table.bytes, lines, payouts, outflow, staging);
}

fn score_cells<C: Cell>(
    level: Level,
    (choices, goals): (&[Choice], &[Goal]),
    table: &[u8],
    lines: &[Line],
    payouts: &Payouts,
    outflow: Outflow,
    staging: &mut Staging,
) {
    let cells: &[C] = cast_slice(table);
    let (tiles, terms_each) = (payouts.takers.len() / LANES, payouts.terms.len() / lines.len());
    let later_each = payouts.later.len() / goals.len();
    with_simd!(level, simd => for (strip, shape) in strips(choices, tiles) {
        payouts.stage(simd, &strip, staging, |_, _| ());
        for (index, line) in lines.iter().enumerate() {
            let terms = &payouts.terms[index * terms_each..][..terms_each];
            for (place, &goal) in goals.iter().enumerate() {
                let later = &payouts.later[place * later_each..][..later_each];
                pay(simd, terms, (later, tiles, strip.start), staging);
                let values = &mut staging.values;
                regret::back_up(simd, shape, line.play(cells, shape, strip.start), goal, values);
                copy(&values[0], &mut outflow.values[(place * lines.len() + index) * tiles..][strip.clone()]);
                if place == 0 && !outflow.by_entry.is_empty() {
                    let kept = &mut outflow.by_entry[(index * tiles + strip.start) * shape.entries..];
                    for (at, cell) in kept[..shape.tiles * shape.entries].iter_mut().enumerate() {
                        *cell = values[1 + at % shape.entries][at / shape.entries];
                    }
                }
            }
        }
    })
}
