//! The regrets and strategy sums of the abstract game.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::line_groups::{LineGroups, RowPlace};
use crate::poker::kernel::f32x8::{F32x8, LINE_LANES};
use crate::system::platform;
use crate::{Error, Result};

/// More than any run can reach, and little enough to add up.
const MAX_SUM: f64 = 1e300;

/// For each lane, the weighted sum of the chance to play an entry once the round has begun. Millions
/// of small terms would stall an `f32`.
pub(super) type Sums = [f64; LINE_LANES];

/// One player's tables of one round, laid out `[group][bucket][entry]`.
pub(super) struct Tables {
    pub regrets: Zeroed<F32x8>,
    pub sums: Zeroed<Sums>,
}

impl Tables {
    pub(super) const BYTES_AN_ENTRY: usize = size_of::<F32x8>() + size_of::<Sums>();

    pub(super) fn new(layout: &LineGroups, player: usize) -> Result<Self> {
        let entries = layout.groups * layout.buckets * layout.betting.entries(player);
        Ok(Self { regrets: Zeroed::new(entries)?, sums: Zeroed::new(entries)? })
    }

    /// The regret and the sum of each entry of a row, from where [`LineGroups::locate`] finds it.
    pub(super) fn row(
        &self,
        RowPlace { entries, lanes }: RowPlace,
    ) -> impl Iterator<Item = (f32, f64)> {
        let both = self.regrets[entries.clone()].iter().zip(&self.sums[entries]);
        both.map(move |(regrets, sums)| (regrets.0[lanes.start], sums[lanes.start]))
    }

    pub(super) fn save(&self, rows: impl Iterator<Item = RowPlace>, bytes: &mut Vec<u8>) {
        rows.flat_map(|row| self.row(row)).for_each(|(regret, sum)| {
            bytes.extend(regret.to_le_bytes());
            bytes.extend(sum.to_le_bytes());
        });
    }

    /// Takes what [`save`](Self::save) gave, or returns false if `bytes` cannot be that.
    pub(super) fn load(&mut self, rows: impl Iterator<Item = RowPlace>, mut bytes: &[u8]) -> bool {
        let (regrets, sums) = (&mut *self.regrets, &mut *self.sums);
        let read = |(entry, lanes): (usize, Range<usize>)| {
            let (regret, rest) = bytes.split_first_chunk()?;
            let (sum, rest) = rest.split_first_chunk()?;
            let (regret, sum) = (f32::from_le_bytes(*regret), f64::from_le_bytes(*sum));
            lanes.for_each(|lane| (regrets[entry].0[lane], sums[entry][lane]) = (regret, sum));
            bytes = rest;
            (regret.is_finite() && (0.0..MAX_SUM).contains(&sum)).then_some(())
        };
        let mut cells =
            rows.flat_map(|RowPlace { entries, lanes }| entries.map(move |at| (at, lanes.clone())));
        cells.try_for_each(read).is_some() && bytes.is_empty()
    }
}

/// A page-aligned array, in huge pages where the system has them.
pub(super) struct Zeroed<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Zeroed<T> {
    pub(super) fn new(length: usize) -> Result<Self> {
        let map =
            MmapMut::map_anon(length * size_of::<T>()).map_err(Error::io("allocate the tables"))?;
        platform::ask_for_huge_pages(&map);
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
