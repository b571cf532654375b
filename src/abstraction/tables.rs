//! The regrets and strategy sums of the abstract game.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::Abstraction;
use crate::poker::lanes::LANES;
use crate::poker::{BettingTable, RoundTable};
use crate::{Error, Result};

/// More than any run can reach, and little enough to add up.
const MAX_SUM: f64 = 1e300;

/// The betting of one round, and the rows that it needs: one for each bucket and line, holding a
/// player's entries of the whole round. Bucket `b` on line `l` has row `b * lines + l`.
pub(super) struct Shape {
    pub betting: RoundTable,
    pub lines: usize,
    pub rows: usize,
    /// The distance between rows, in entries. A row fills whole cache lines.
    pub stride: usize,
}

impl Shape {
    pub(super) fn all(abstraction: &Abstraction) -> Vec<Self> {
        let table = BettingTable::new(abstraction.rules());
        let shape = |(round, (betting, buckets)): (usize, (&RoundTable, &usize))| Self {
            betting: betting.clone(),
            lines: table.lines(round),
            rows: table.lines(round) * buckets,
            stride: betting.entries(0).max(betting.entries(1)).next_multiple_of(LANES),
        };
        table.rounds.iter().zip(abstraction.sizes()).enumerate().map(shape).collect()
    }

    pub(super) fn row(&self, bucket: u16, line: usize) -> usize {
        usize::from(bucket) * self.lines + line
    }

    /// The places of the player's entries in `rows`, without the padding.
    pub(super) fn entries_of(
        &self,
        player: usize,
        rows: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<> {
        let (stride, entries) = (self.stride, self.betting.entries(player));
        rows.flat_map(move |row| row * stride..row * stride + entries)
    }
}

/// One player's tables of one round.
pub(super) struct Tables {
    pub regrets: Zeroed<f32>,
    /// The weighted sum of the chance to play each entry, once the round has begun. Billions of
    /// small terms would stall an `f32`.
    pub sums: Zeroed<f64>,
}

impl Tables {
    pub(super) const BYTES_AN_ENTRY: usize = size_of::<f32>() + size_of::<f64>();

    pub(super) fn new(shape: &Shape) -> Result<Self> {
        let entries = shape.rows * shape.stride;
        Ok(Self { regrets: Zeroed::new(entries)?, sums: Zeroed::new(entries)? })
    }

    pub(super) fn save(&self, entries: impl Iterator<Item = usize>, bytes: &mut Vec<u8>) {
        let (regrets, sums) = (&*self.regrets, &*self.sums);
        entries.for_each(|entry| {
            bytes.extend(regrets[entry].to_le_bytes());
            bytes.extend(sums[entry].to_le_bytes());
        });
    }

    /// Takes what [`save`](Self::save) gave, or returns false if `bytes` cannot be that.
    pub(super) fn load(
        &mut self,
        mut entries: impl Iterator<Item = usize>,
        mut bytes: &[u8],
    ) -> bool {
        let (regrets, sums) = (&mut *self.regrets, &mut *self.sums);
        let read = |entry: usize| {
            let (regret, rest) = bytes.split_first_chunk()?;
            let (sum, rest) = rest.split_first_chunk()?;
            (regrets[entry], sums[entry], bytes) =
                (f32::from_le_bytes(*regret), f64::from_le_bytes(*sum), rest);
            (regrets[entry].is_finite() && (0.0..MAX_SUM).contains(&sums[entry])).then_some(())
        };
        entries.try_for_each(read).is_some() && bytes.is_empty()
    }
}

/// A page-aligned array, in huge pages where the system has them.
pub(super) struct Zeroed<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Zeroed<T> {
    pub(super) fn new(length: usize) -> Result<Self> {
        let map =
            MmapMut::map_anon(length * size_of::<T>()).map_err(Error::io("allocate the tables"))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map, PhantomData))
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
