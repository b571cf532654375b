//! A job's tables as they are saved.
//!
//! A chunk holds player 1's tables and then player 2's. Each table lists its blocks in the order of
//! a span (see [`Board`]), and a block is `[entry][class]` with classes in rising order of their
//! least hands. So the bytes depend on neither the lanes nor the order of hands in memory.

use std::ops::Range;

use super::board::Board;
use super::kernel::{Format, LANES};
use super::layout::Layout;
use super::options::Options;
use super::tables::Slice;
use crate::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!("tables are saved as they lie in memory, which must be little-endian");

/// Some lines of a board, which one chunk holds.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub layout: &'a Layout,
    pub board: &'a Board,
    pub lines: usize,
}

impl Chunk<'_> {
    /// The cells that it takes in each player's tables.
    pub(super) fn cells(&self) -> [usize; 2] {
        self.board.span.map(|span| span * self.lines)
    }

    /// The bytes of one of `player`'s tables.
    pub(super) fn table_bytes(&self, options: &Options, player: usize) -> usize {
        self.board.entries[player] * self.lines * options.entry_bytes()
    }

    pub(super) fn save(&self, slice: &Slice, saved: &mut Vec<u8>) {
        for (player, table) in slice.options.each_table() {
            self.save_table(&slice.options, player, slice.bytes[player][table], saved);
        }
    }

    /// Appends one of `player`'s tables, whose `cells` are as they lie in memory.
    pub(super) fn save_table(
        &self,
        options: &Options,
        player: usize,
        cells: &[u8],
        saved: &mut Vec<u8>,
    ) {
        let (start, length) = (saved.len(), self.table_bytes(options, player));
        saved.reserve_exact(length);
        saved.resize(start + length, 0);
        match options.entry_bytes() {
            4 => self.pack::<4>(player, cells, &mut saved[start..]),
            _ => self.pack::<2>(player, cells, &mut saved[start..]),
        }
    }

    pub(super) fn load(&self, slice: &mut Slice, saved: &[u8]) -> Result<()> {
        let options = slice.options;
        self.check(&options, saved)?;
        for (player, table) in options.each_table() {
            self.load_table(&options, (player, table), saved, slice.bytes[player][table]);
        }
        Ok(())
    }

    /// Fills `cells` with one table of a [checked](Self::check) chunk, and leaves their padding.
    pub(super) fn load_table(
        &self,
        options: &Options,
        (player, table): (usize, usize),
        saved: &[u8],
        cells: &mut [u8],
    ) {
        let length = self.table_bytes(options, player);
        let start = player * options.tables() * self.table_bytes(options, 0) + table * length;
        match options.entry_bytes() {
            4 => self.unpack::<4>(player, &saved[start..][..length], cells),
            _ => self.unpack::<2>(player, &saved[start..][..length], cells),
        }
    }

    /// Refuses bytes that no run could have saved for this chunk.
    pub(super) fn check(&self, options: &Options, saved: &[u8]) -> Result<()> {
        let expected =
            options.tables() * (self.table_bytes(options, 0) + self.table_bytes(options, 1));
        if saved.len() != expected {
            let found = saved.len();
            return Err(Error::Invalid(format!(
                "a table has {found} bytes where the game needs {expected}"
            )));
        }
        let is_sane = |sane, number: &[u8; 4]| sane & (f32::from_le_bytes(*number).abs() < 1e30);
        if options.format(0) == Format::Float && !saved.as_chunks().0.iter().fold(true, is_sane) {
            return Err(Error::Invalid("a table holds a number that is out of range".into()));
        }
        Ok(())
    }

    fn pack<const N: usize>(&self, player: usize, table: &[u8], saved: &mut [u8]) {
        let (table, mut saved) = (table.as_chunks::<N>().0, saved.as_chunks_mut::<N>().0);
        let mut copy = Vec::new();
        self.for_each_block(player, &mut 0, &mut |numbers, entries, offsets| {
            // Memory streams much faster than it seeks, so the block is reordered in the cache.
            table[numbers].clone_into(&mut copy);
            for row in (0..entries).map(|entry| &copy[entry * LANES..]) {
                let to = saved.split_off_mut(..offsets.len()).unwrap_or_default();
                to.iter_mut().zip(offsets).for_each(|(number, &offset)| *number = row[offset]);
            }
        });
    }

    fn unpack<const N: usize>(&self, player: usize, saved: &[u8], table: &mut [u8]) {
        let (table, mut saved) = (table.as_chunks_mut::<N>().0, saved.as_chunks::<N>().0);
        let mut copy = Vec::new();
        self.for_each_block(player, &mut 0, &mut |numbers, entries, offsets| {
            table[numbers.clone()].clone_into(&mut copy);
            for entry in 0..entries {
                let (row, from) = (
                    &mut copy[entry * LANES..],
                    saved.split_off(..offsets.len()).unwrap_or_default(),
                );
                from.iter().zip(offsets).for_each(|(number, &offset)| row[offset] = *number);
            }
            table[numbers].copy_from_slice(&copy);
        });
    }

    /// For each block that has hands, in saved order, gives where its numbers lie in the table, its
    /// entries, and each class's offset within an entry's row. `cell` counts the cells passed.
    fn for_each_block(&self, player: usize, cell: &mut usize, block: &mut Visitor) {
        let stage = &self.layout.stages[self.board.stage];
        let (entries, hands) = (stage.plans[player].entries, self.board.hands(player));
        let offset = |class: usize| class / LANES * entries * LANES + class % LANES;
        let offsets: Vec<usize> =
            hands.logical_order().into_iter().map(usize::from).map(offset).collect();
        for _ in 0..self.lines {
            let start = *cell;
            *cell += hands.tiles() * entries;
            if !offsets.is_empty() {
                block(start * LANES..*cell * LANES, entries, &offsets);
            }
            for board in &self.board.next {
                Chunk { board, lines: stage.raises.len(), ..*self }
                    .for_each_block(player, cell, block);
            }
        }
    }
}

type Visitor<'a> = dyn FnMut(Range<usize>, usize, &[usize]) + 'a;
