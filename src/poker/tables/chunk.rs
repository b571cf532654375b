//! A job's tables as they are saved.
//!
//! A chunk holds player 1's tables and then player 2's. Each table lists its blocks in the order of
//! a span (see `public_tree/table_index.rs`), and a block is `[entry][class]` with classes in rising order of their
//! least hands. So the bytes depend on neither the lanes nor the order of hands in memory.

use std::ops::Range;

use rayon::prelude::*;

use super::Slice;
use crate::poker::kernel::LANES;
use crate::poker::options::{Options, Precision, Table};
use crate::poker::public_tree::{Board, FirstRound, PublicTree};
use crate::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!("tables are saved as they lie in memory, which must be little-endian");

/// Threads share the tables of a chunk this large.
const PARALLEL_BYTES: usize = 256 << 10;

/// Some lines of a board, which one chunk holds.
#[derive(Clone)]
pub(in crate::poker) struct Chunk<'a> {
    pub tree: &'a PublicTree,
    pub board: &'a Board,
    pub lines: Range<usize>,
}

impl<'a> Chunk<'a> {
    /// The chunk of the first round.
    pub(in crate::poker) fn first(first: &'a FirstRound) -> Self {
        Self { tree: &first.tree, board: &first.root, lines: 0..1 }
    }

    /// The infoset-action pairs of both players.
    pub(in crate::poker) fn entries(&self) -> usize {
        self.tree.index.numbers(self.board, self.lines.clone()).iter().sum()
    }

    /// The cells that it takes in each player's tables.
    pub(in crate::poker) fn cells(&self) -> [usize; 2] {
        self.tree.index.cells(self.board, self.lines.clone())
    }

    /// The bytes of one of `player`'s tables.
    pub(in crate::poker) fn table_bytes(&self, options: &Options, player: usize) -> usize {
        self.tree.index.numbers(self.board, self.lines.clone())[player] * options.entry_bytes()
    }

    fn bytes(&self, options: &Options) -> usize {
        options.tables().len() * (self.table_bytes(options, 0) + self.table_bytes(options, 1))
    }

    pub(in crate::poker) fn save(&self, slice: &Slice, saved: &mut Vec<u8>) {
        let options = &slice.options;
        let mut rest = grow(saved, self.bytes(options));
        let with_room = |(player, table): (usize, Table)| {
            let room = rest.split_off_mut(..self.table_bytes(options, player)).unwrap_or_default();
            (player, &*slice.bytes[player][table as usize], room)
        };
        let tables: Vec<_> = options.each_table().map(with_room).collect();
        let pack = |(player, cells, room)| self.pack_table(options, player, cells, room);
        if self.bytes(options) < PARALLEL_BYTES {
            tables.into_iter().for_each(pack);
        } else {
            tables.into_par_iter().for_each(pack);
        }
    }

    /// Appends one of `player`'s tables, whose `cells` are as they lie in memory.
    pub(in crate::poker) fn save_table(
        &self,
        options: &Options,
        player: usize,
        cells: &[u8],
        saved: &mut Vec<u8>,
    ) {
        self.pack_table(options, player, cells, grow(saved, self.table_bytes(options, player)));
    }

    fn pack_table(&self, options: &Options, player: usize, cells: &[u8], saved: &mut [u8]) {
        match options.entry_bytes() {
            4 => self.pack::<4>(player, cells, saved),
            _ => self.pack::<2>(player, cells, saved),
        }
    }

    pub(in crate::poker) fn load(&self, slice: &mut Slice, saved: &[u8]) -> Result<()> {
        let options = slice.options;
        self.check(&options, saved)?;
        for (player, table) in options.each_table() {
            self.load_table(&options, player, table, saved, slice.table(player, table));
        }
        Ok(())
    }

    /// Fills `cells` with one table of a [checked](Self::check) chunk, and leaves their padding.
    pub(in crate::poker) fn load_table(
        &self,
        options: &Options,
        player: usize,
        table: Table,
        saved: &[u8],
        cells: &mut [u8],
    ) {
        let saved = self.saved_table(options, player, table, saved);
        match options.entry_bytes() {
            4 => self.unpack::<4>(player, saved, cells),
            _ => self.unpack::<2>(player, saved, cells),
        }
    }

    /// One table of a [checked](Self::check) chunk.
    pub(in crate::poker) fn saved_table<'b>(
        &self,
        options: &Options,
        player: usize,
        table: Table,
        saved: &'b [u8],
    ) -> &'b [u8] {
        let (first, length) = (self.table_bytes(options, 0), self.table_bytes(options, player));
        &saved[player * options.tables().len() * first + table as usize * length..][..length]
    }

    /// The same numbers as a `saved` chunk has, as `f32` tables would save them.
    pub(in crate::poker) fn widen(&self, options: &Options, saved: &[u8]) -> Vec<u8> {
        let numbers = options.each_table().flat_map(|(player, table)| {
            let codes =
                self.saved_table(options, player, table, saved).chunks(options.entry_bytes());
            codes.map(move |code| options.format(table).decode(code))
        });
        numbers.flat_map(f32::to_le_bytes).collect()
    }

    /// Refuses bytes that no run could have saved for this chunk.
    pub(in crate::poker) fn check(&self, options: &Options, saved: &[u8]) -> Result<()> {
        let expected = self.bytes(options);
        if saved.len() != expected {
            let found = saved.len();
            return Err(Error::Invalid(format!(
                "a table has {found} bytes where the game needs {expected}"
            )));
        }
        let is_sane = |sane, number: &[u8; 4]| sane & (f32::from_le_bytes(*number).abs() < 1e30);
        if options.precision == Precision::F32 && !saved.as_chunks().0.iter().fold(true, is_sane) {
            return Err(Error::Invalid("a table holds a number that is out of range".into()));
        }
        Ok(())
    }

    fn pack<const N: usize>(&self, player: usize, table: &[u8], saved: &mut [u8]) {
        let (table, mut saved) = (table.as_chunks::<N>().0, saved.as_chunks_mut::<N>().0);
        let mut copy = Vec::new();
        self.for_each_block(player, &mut |numbers, entries, offsets| {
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
        self.for_each_block(player, &mut |numbers, entries, offsets| {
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
    /// entries, and each class's offset within an entry's row.
    fn for_each_block(&self, player: usize, block: &mut Visitor) {
        let (index, mut cell, mut offsets) = (&self.tree.index, 0, Vec::new());
        index.for_each_run(self.board, self.lines.clone(), &mut |board, lines| {
            let (hands, mut known) = (board.hands(player), 0);
            let order = hands.logical_order();
            for line in lines.filter(|_| !order.is_empty()) {
                let entries = index.entries(board.depth, line..line + 1)[player];
                if entries > 0 && std::mem::replace(&mut known, entries) != entries {
                    let offset = |class: usize| class / LANES * entries * LANES + class % LANES;
                    offsets.clear();
                    offsets.extend(order.iter().map(|&class| offset(class.into())));
                }
                block(cell * LANES..(cell + hands.tiles() * entries) * LANES, entries, &offsets);
                cell += hands.tiles() * entries;
            }
        });
    }
}

/// Adds `length` bytes, and gives them.
fn grow(bytes: &mut Vec<u8>, length: usize) -> &mut [u8] {
    let start = bytes.len();
    bytes.reserve_exact(length);
    bytes.resize(start + length, 0);
    &mut bytes[start..]
}

type Visitor<'a> = dyn FnMut(Range<usize>, usize, &[usize]) + 'a;
