//! Tables that grow as information sets are met, and can take back an unfinished iteration.

use std::ops::Range;

use crate::Result;
use crate::system::memory::format_size;
use crate::tree::{Infosets, bytes, check_count, make_room, normalise};

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub regret: f64,
    pub sum: f64,
}

/// One player's information sets, with an entry for each sequence.
pub(super) struct Table {
    pub infosets: Infosets,
    pub entries: Vec<Entry>,
    /// The numbers of information sets and of entries when the iteration began.
    mark: (usize, usize),
    /// What the entries changed since then held before.
    journal: Vec<(usize, Entry)>,
}

impl Table {
    pub(super) fn new() -> Self {
        let entries = vec![Entry::default()];
        Self { infosets: Infosets::new(), entries, mark: (0, 1), journal: Vec::new() }
    }

    /// Gives entries to any new information set, and says whether there was one.
    #[inline]
    pub(super) fn grow(&mut self) -> bool {
        let more = self.infosets.sequences() - self.entries.len();
        if more > 0 {
            make_room(&mut self.entries, more);
            self.entries.resize(self.infosets.sequences(), Entry::default());
        }
        more > 0
    }

    #[inline]
    pub(super) fn change(&mut self, sequence: usize) -> &mut Entry {
        if sequence < self.mark.1 {
            make_room(&mut self.journal, 1);
            self.journal.push((sequence, self.entries[sequence]));
        }
        &mut self.entries[sequence]
    }

    pub(super) fn begin_iteration(&mut self) {
        self.mark = (self.infosets.sets().len(), self.entries.len());
        self.journal.clear();
    }

    pub(super) fn undo_iteration(&mut self) {
        for (sequence, entry) in self.journal.drain(..).rev() {
            self.entries[sequence] = entry;
        }
        self.infosets.truncate(self.mark.0);
        self.entries.truncate(self.mark.1);
    }

    /// Sets `probabilities` in proportion to the positive part of one field of some entries.
    #[inline]
    pub(super) fn proportions(
        &self,
        sequences: Range<usize>,
        field: impl Fn(&Entry) -> f64,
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
        total += table.infosets.bytes() + bytes(&table.entries) + bytes(&table.journal);
    }
    if (total + total / 5) as u64 > limit {
        return Err(crate::Error::TooLarge(format!(
            "MCCFR's tables have outgrown the {} of memory that they may take; raise `--memory`, \
             or choose a smaller game",
            format_size(limit)
        )));
    }
    Ok(())
}
