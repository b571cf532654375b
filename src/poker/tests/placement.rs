//! Tables on disk or in a checkpoint, against the same tables in memory.

use super::*;
use crate::poker::storage::BoardBytes;
use crate::{Error, Result};

impl ChunkSource for Vec<Vec<u8>> {
    fn chunk(&self, index: usize) -> Result<Vec<u8>> {
        Ok(self[index].clone())
    }

    fn misfit(&self, error: Error) -> Error {
        error
    }
}

fn games() -> impl Iterator<Item = (Rules, Options)> {
    let games = spots().into_iter().chain((200..215).map(random_rules));
    games.chain((16..20).map(random_no_limit)).zip(every_storage().cycle())
}

#[test]
fn any_budget_on_disk_gives_the_bits_of_memory() {
    let folder = tempfile::tempdir().unwrap();
    for (case, (rules, options)) in games().enumerate() {
        let mut expected = trained(&rules, &options, 2);
        let halfway = chunks(&mut expected);
        (0..2).for_each(|_| expected.iterate().unwrap());
        // One job in flight; several that compress; and room for the boards and some or all of the tables.
        for (room, all) in [(0, 1), (2 << 20, usize::MAX), (1 << (21 + case % 4), 0)] {
            let boards = BoardBytes { largest: 0, all };
            let placement = Placement::Disk { folder: folder.path().into(), room, boards };
            let mut solver = Solver::new(&rules, &options, None, &placement).unwrap();
            if case % 3 == 0 {
                solver.load_state(2, &expected.save_state()).unwrap();
                (0..).zip(&halfway).for_each(|(i, bytes)| solver.load_chunk(i, bytes).unwrap());
            }
            (solver.iterations()..4).for_each(|_| solver.iterate().unwrap());
            assert_eq!(solver.evaluate().unwrap(), expected.evaluate().unwrap(), "{case} {room}");
            assert!(chunks(&mut solver) == chunks(&mut expected), "{case} {room}");
        }
    }
}

#[test]
fn a_checkpoint_read_in_place_scores_as_a_loaded_one() {
    for (rules, options) in games() {
        let mut expected = trained(&rules, &options, 3);
        let saved = chunks(&mut expected);
        let placement = Placement::ReadInPlace { source: Arc::new(saved.clone()), threads: 2 };
        let mut solver = Solver::new(&rules, &options, None, &placement).unwrap();
        solver.load_chunk(0, &saved[0]).unwrap();
        assert_eq!(solver.evaluate().unwrap(), expected.evaluate().unwrap());
    }
}
