//! Tables that grow as information sets are met, and can take back an unfinished iteration.

use std::ops::Range;

use crate::Result;
use crate::tree::{Infosets, bytes, check_count, make_room, normalise};
use crate::words::format_size;

/// One sequence's cumulative regret, and its sum of probabilities toward the average.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub regret: f64,
    pub sum: f64,
}

/// One player's information sets, with an entry for each sequence.
#[derive(Clone)]
pub(super) struct Table {
    pub infosets: Infosets,
    pub entries: Vec<Totals>,
    /// The numbers of information sets and of entries when the iteration began.
    old_infosets: usize,
    old_entries: usize,
    /// The earlier contents of each old entry that the iteration has changed.
    journal: Vec<(usize, Totals)>,
}

impl Table {
    pub(super) fn new() -> Self {
        let entries = vec![Totals::default()];
        Self {
            infosets: Infosets::new(),
            entries,
            old_infosets: 0,
            old_entries: 1,
            journal: Vec::new(),
        }
    }

    /// Gives entries to any new information set, and says whether there was one.
    #[inline]
    pub(super) fn grow(&mut self) -> bool {
        let more = self.infosets.sequences() - self.entries.len();
        if more > 0 {
            make_room(&mut self.entries, more);
            self.entries.resize(self.infosets.sequences(), Totals::default());
        }
        more > 0
    }

    #[inline]
    pub(super) fn change(&mut self, sequence: usize) -> &mut Totals {
        if sequence < self.old_entries {
            make_room(&mut self.journal, 1);
            self.journal.push((sequence, self.entries[sequence]));
        }
        &mut self.entries[sequence]
    }

    pub(super) fn begin_iteration(&mut self) {
        (self.old_infosets, self.old_entries) = (self.infosets.sets().len(), self.entries.len());
        self.journal.clear();
    }

    pub(super) fn undo_iteration(&mut self) {
        for (sequence, entry) in self.journal.drain(..).rev() {
            self.entries[sequence] = entry;
        }
        self.infosets.truncate(self.old_infosets);
        self.entries.truncate(self.old_entries);
    }

    pub(super) fn action_names(&self, key: &str) -> Option<&[String]> {
        Some(&self.infosets.action_list(&self.infosets.sets()[self.infosets.find(key)?]).names)
    }

    /// One field of each entry of an information set, if it has been met.
    pub(super) fn read(&self, key: &str, field: fn(&Totals) -> f64) -> Option<Vec<f64>> {
        let set = &self.infosets.sets()[self.infosets.find(key)?];
        Some(self.entries[set.sequences()].iter().map(field).collect())
    }

    pub(super) fn bytes(&self) -> usize {
        self.infosets.bytes() + bytes(&self.entries) + bytes(&self.journal)
    }

    /// Sets `probabilities` in proportion to the positive part of one field of some entries.
    #[inline]
    pub(super) fn proportions(
        &self,
        sequences: Range<usize>,
        field: impl Fn(&Totals) -> f64,
        probabilities: &mut Vec<f64>,
    ) {
        probabilities.clear();
        probabilities.extend(self.entries[sequences].iter().map(field));
        normalise(probabilities);
    }
}

/// Refuses tables that are close to `limit` bytes, with room left for their indexes to grow.
pub(super) fn check_size(tables: &[Table], limit: u64) -> Result<()> {
    let mut total = 0;
    for table in tables {
        check_count(table.entries.len(), "table entries")?;
        total += table.bytes();
    }
    // An allocator also keeps the space that lists of up to some megabytes leave as they grow.
    let spare = (total / 5).max((total * 3 / 5).min(24 << 20));
    if (total + spare) as u64 > limit {
        return Err(crate::Error::TooLarge(format!(
            "MCCFR's tables have outgrown the {} of memory that they may take; raise ‹memory›, \
             or choose a smaller game",
            format_size(limit)
        )));
    }
    Ok(())
}
