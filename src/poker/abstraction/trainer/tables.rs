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

    /// A responder has no sums.
    pub(super) fn new(layout: &LineGroups, player: usize, has_sums: bool) -> Result<Self> {
        let entries = layout.groups * layout.buckets * layout.betting.entries(player);
        let sums = Zeroed::new(if has_sums { entries } else { 0 })?;
        Ok(Self { regrets: Zeroed::new(entries)?, sums })
    }

    /// The regret and the sum of each entry of a row, from where [`LineGroups::locate`] finds it.
    pub(super) fn row(
        &self,
        RowPlace { entries, lanes }: RowPlace,
    ) -> impl Iterator<Item = (f32, f64)> {
        let both = self.regrets[entries.clone()].iter().zip(&self.sums[entries]);
        both.map(move |(regrets, sums)| (regrets.0[lanes.start], sums[lanes.start]))
    }

    /// Writes each entry's regret, and its sum if there are sums.
    pub(super) fn save(&self, rows: impl Iterator<Item = RowPlace>, bytes: &mut Vec<u8>) {
        let (regrets, sums) = (&*self.regrets, &*self.sums);
        for (entry, lanes) in cells(rows) {
            bytes.extend(regrets[entry].0[lanes.start].to_le_bytes());
            if let Some(sums) = sums.get(entry) {
                bytes.extend(sums[lanes.start].to_le_bytes());
            }
        }
    }

    /// Takes what [`save`](Self::save) gave, or returns false if `bytes` cannot be that.
    pub(super) fn load(&mut self, rows: impl Iterator<Item = RowPlace>, mut bytes: &[u8]) -> bool {
        let (regrets, sums) = (&mut *self.regrets, &mut *self.sums);
        let read = |(entry, lanes): (usize, Range<usize>)| {
            let regret = f32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
            regrets[entry].0[lanes.clone()].fill(regret.is_finite().then_some(regret)?);
            if let Some(sums) = sums.get_mut(entry) {
                let sum = f64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?);
                sums[lanes].fill((0.0..MAX_SUM).contains(&sum).then_some(sum)?);
            }
            Some(())
        };
        cells(rows).try_for_each(read).is_some() && bytes.is_empty()
    }
}

/// Each entry of `rows`, with its lanes.
fn cells(rows: impl Iterator<Item = RowPlace>) -> impl Iterator<Item = (usize, Range<usize>)> {
    rows.flat_map(|RowPlace { entries, lanes }| entries.map(move |at| (at, lanes.clone())))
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
