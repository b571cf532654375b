//! A whole round of decisions for a few lines at once, a tile of hands at a time.
//!
//! [`spread`] takes the opponent's reach down the round and into the sweep's channels. After the
//! sweep, [`update`] or [`score`] takes the player's values up it. A line's cells are laid out
//! `[tile][entry]`, so each table is read as one forward stream.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, prelude::*};

use super::cell::{Cell, Column, Format, Signed, Unsigned};
use super::lanes::{LANES, Tile, prefetch, transpose, with_simd};
use super::regret::{self, Choice, Goal, Play, Rows, Slots, Step};
use super::sweep::{Item, Swept};

/// Among the rows that terms read, the channels' edges start at 0 and their masses here.
pub(in crate::poker) const MASS_ROWS: usize = 128;

/// How many tiles ahead of their use the tables are fetched.
const LOOKAHEAD: usize = 3;

/// Room for one tile's intermediate results, which stay in the first-level cache.
pub(in crate::poker) struct Staging {
    reach: Slots,
    values: Slots,
    rows: Slots,
    spare: [[Tile; LANES]; 2],
}

impl Staging {
    pub(in crate::poker) fn new() -> Box<Self> {
        let slots = [Tile::ZERO; 256];
        Box::new(Self { reach: slots, values: slots, rows: slots, spare: [[Tile::ZERO; LANES]; 2] })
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
    #[inline(always)]
    fn play<'a, C>(&'a self, cells: &'a [C], entries: usize, tile: usize) -> Play<'a, C> {
        let start = self.at + tile * entries;
        for entry in 0..entries * size_of::<C>() / size_of::<Tile>() + 1 {
            let line = entry * size_of::<Tile>() / size_of::<C>();
            prefetch(cells, start + LOOKAHEAD * entries + line);
        }
        Play { weights: &cells[start..][..entries], locks: self.locks_of(entries, tile) }
    }

    #[inline(always)]
    fn locks_of(&self, entries: usize, tile: usize) -> Option<&[Tile]> {
        self.locks.map(|locks| &locks[tile * entries..][..entries])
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
    let (entries, tiles) = (entries_of(choices), lines[0].entering.len());
    with_simd!(level, simd => for tile in 0..tiles {
        for (index, line) in lines.iter().enumerate() {
            let base = (index * (entries + 1)) as u8;
            reach[usize::from(base)] = line.entering[tile];
            regret::spread(simd, choices, line.play(cells, entries, tile), reach, base);
        }
        match &mut sink {
            Sink::Channels(groups, sweeps) => {
                for (slots, swept) in groups.iter().zip(sweeps.iter_mut()) {
                    let rows = &mut swept.weights.as_chunks_mut().0[tile];
                    transpose(simd, |channel| &reach[usize::from(slots[channel])].0, rows);
                }
            }
            Sink::Rows(slots, rows) => {
                for (row, &slot) in slots.iter().enumerate() {
                    rows[row * tiles + tile] = reach[usize::from(slot)];
                }
            }
        }
    })
}

fn entries_of(choices: &[Choice]) -> usize {
    choices.iter().map(|choice| usize::from(choice.actions)).sum()
}

/// A multiple of one row, which is part of the value of one slot.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Term {
    pub slot: u8,
    pub row: u8,
    pub factor: f32,
}

/// What each line's slots are worth before the player's later decisions.
pub(in crate::poker) struct Payouts<'a> {
    pub takers: &'a [Item],
    pub sweeps: &'a [Swept],
    /// Each line's terms in turn. They start with one for every slot, in order.
    pub terms: &'a [Term],
    /// Values from later rounds, laid out `[goal][row][tile]`, which stand in for the edges.
    pub later: &'a [Tile],
}

impl Payouts<'_> {
    #[inline(always)]
    fn stage<S: Simd>(&self, simd: S, tile: usize, staging: &mut Staging) {
        let (edges, masses) = staging.rows.split_at_mut(MASS_ROWS);
        // With no sweep, terms that stand for nothing still read this row.
        masses[0] = Tile::ZERO;
        let groups = edges.as_chunks_mut().0.iter_mut().zip(masses.as_chunks_mut().0);
        for (swept, (edges, masses)) in self.sweeps.iter().zip(groups) {
            swept.finish(simd, self.takers, tile, &mut staging.spare, [edges, masses]);
        }
    }
}

#[inline(always)]
fn pay<S: Simd>(
    simd: S,
    terms: &[Term],
    slots: usize,
    later: impl Iterator<Item = Tile>,
    staging: &mut Staging,
) {
    let Staging { rows, values, .. } = staging;
    for (row, tile) in rows.iter_mut().zip(later) {
        *row = tile;
    }
    let (first, more) = terms.split_at(slots);
    for (value, term) in values.iter_mut().zip(first) {
        value.set(rows[usize::from(term.row)].get(simd) * term.factor);
    }
    for term in more {
        let part = rows[usize::from(term.row)].get(simd) * term.factor;
        regret::add(simd, &mut values[usize::from(term.slot)], part);
    }
}

#[inline(always)]
fn column(rows: &[Tile], tiles: usize, tile: usize) -> impl Iterator<Item = Tile> {
    rows.iter().skip(tile).step_by(tiles).copied()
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
    let regrets: &mut [R] = cast_slice_mut(learner.regrets);
    let average: &mut [A] = cast_slice_mut(learner.average);
    let mut forecast: Option<&mut [R]> = learner.forecast.as_deref_mut().map(cast_slice_mut);
    let (entries, tiles) = (entries_of(choices), payouts.takers.len() / LANES);
    let mut parents = [0; 256];
    for choice in choices {
        parents[usize::from(choice.first)..][..usize::from(choice.actions)].fill(choice.parent);
    }
    let terms_each = payouts.terms.len() / lines.len();
    with_simd!(level, simd => for tile in 0..tiles {
        payouts.stage(simd, tile, staging);
        for (index, line) in lines.iter().enumerate() {
            let terms = &payouts.terms[index * terms_each..][..terms_each];
            line.play(regrets, entries, tile);
            pay(simd, terms, entries + 1, column(payouts.later, tiles, tile), staging);
            line.play(average, entries, tile);
            let cells = line.at + tile * entries..line.at + (tile + 1) * entries;
            let mut rows = Rows {
                regrets: &mut regrets[cells.clone()],
                average: &mut average[cells.clone()],
                forecast: forecast.as_deref_mut().map(|forecast| &mut forecast[cells]),
                locks: line.locks_of(entries, tile),
            };
            regret::learn(simd, choices, &mut rows, step, &mut staging.values, &mut staging.reach);
            values[index * tiles + tile] = staging.values[0];
            staging.reach[0] = line.entering[tile];
            regret::accumulate(simd, &parents, rows.average, step, &mut staging.reach);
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
    let (entries, tiles) = (entries_of(choices), payouts.takers.len() / LANES);
    let (terms_each, later_each) =
        (payouts.terms.len() / lines.len(), payouts.later.len() / goals.len());
    with_simd!(level, simd => for tile in 0..tiles {
        payouts.stage(simd, tile, staging);
        for (index, line) in lines.iter().enumerate() {
            let terms = &payouts.terms[index * terms_each..][..terms_each];
            for (place, &goal) in goals.iter().enumerate() {
                let later = &payouts.later[place * later_each..][..later_each];
                pay(simd, terms, entries + 1, column(later, tiles, tile), staging);
                // A free best response never looks at the player's own table.
                let play = if goal == Goal::Best && line.locks.is_none() {
                    Play { weights: &[], locks: None }
                } else {
                    line.play(cells, entries, tile)
                };
                regret::back_up(simd, choices, play, goal, &mut staging.values);
                outflow.values[(place * lines.len() + index) * tiles + tile] = staging.values[0];
                if place == 0 && !outflow.by_entry.is_empty() {
                    outflow.by_entry[(index * tiles + tile) * entries..][..entries]
                        .copy_from_slice(&staging.values[1..=entries]);
                }
            }
        }
    })
}
