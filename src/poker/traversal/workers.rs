//! The threads that share a pass's jobs.

use std::sync::Mutex;

use rayon::prelude::*;

use super::lines::{Sums, add_sums};
use super::pass::Workspace;
use crate::Result;
use crate::poker::public_tree::PublicTree;

/// The additions in one task, when the threads' sums are put together.
const ADDITIONS_A_TASK: usize = 1 << 15;

/// Each thread's buffers, and its part of the sums.
pub(in crate::poker) struct Workers(Vec<(Workspace, Sums)>);

impl Workers {
    pub(in crate::poker) fn new(tree: &PublicTree, threads: usize) -> Self {
        Self((0..threads.max(1)).map(|_| (Workspace::new(tree), Sums::new())).collect())
    }

    /// Hands out `jobs` in order, each to the next free thread, and adds their values to `sums`.
    pub(in crate::poker) fn run<J>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        sums: &mut [f64],
        run: impl Fn(J, &mut Workspace, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().ok()?.next();
        let work = |space: &mut Workspace, sums: &mut [f64]| {
            std::iter::from_fn(next).try_for_each(|job| run(job, space, sums))
        };
        if let [(space, _)] = &mut self.0[..] {
            return work(space, sums);
        }
        self.0.par_iter_mut().with_max_len(1).try_for_each(|(space, part)| {
            part.clear();
            part.resize(sums.len(), 0.0);
            work(space, part)
        })?;
        // On one thread of many, this would take longer than the jobs did.
        let parts: Vec<_> = self.0.iter().map(|(_, part)| part).collect();
        let piece = ADDITIONS_A_TASK.div_ceil(parts.len());
        sums.par_chunks_mut(piece).enumerate().for_each(|(index, sums)| {
            parts.iter().for_each(|part| add_sums(sums, &part[index * piece..]));
        });
        Ok(())
    }
}
