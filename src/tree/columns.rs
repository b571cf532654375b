//! The columns of one player's payoff matrix: what all the others did on the way to a terminal.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::budget::{Budget, bytes, make_room};
use super::terminals::Terminal;
use super::walk::SequenceForm;
use crate::Result;

pub(super) enum Columns {
    /// With two players, a column is a sequence of the other one.
    Opponent { opponent: usize, count: usize },
    /// Otherwise it is one of the combinations of the others' sequences that occur. Each lists a
    /// sequence for every player, with the player's own left empty.
    Joint { of_terminal: Vec<u32>, combinations: Vec<u32>, count: usize },
}

impl Columns {
    /// `held` is the memory already in use.
    pub(super) fn new(
        form: &SequenceForm,
        player: usize,
        budget: &Budget,
        held: usize,
    ) -> Result<Self> {
        let players = form.infosets.len();
        if players == 2 {
            let opponent = 1 - player;
            return Ok(Self::Opponent { opponent, count: form.infosets[opponent].sequences() });
        }
        let held = held + form.terminals.len() * size_of::<u32>();
        let mut of_terminal = Vec::with_capacity(form.terminals.len());
        let (mut known, mut combinations) = (HashTable::<u32>::new(), Vec::new());
        // Growing by steps would leave holes in the heap. Pages never written cost nothing.
        combinations.try_reserve_exact(form.terminals.len() * players).ok();
        let mut others = vec![0; players];
        for terminal in form.terminals.iter() {
            others.copy_from_slice(terminal.sequences);
            others[player] = 0;
            let stored = |&column: &u32| &combinations[column as usize * players..][..players];
            let (hash, next) = (FxBuildHasher.hash_one(&others[..]), known.len() as u32);
            let rehash = |column: &u32| FxBuildHasher.hash_one(stored(column));
            let entry = known.entry(hash, |column| stored(column) == others, rehash);
            let column = *entry.or_insert(next).get();
            if column == next {
                budget.check(held + bytes(&combinations) + known.allocation_size())?;
                make_room(&mut combinations, players);
                combinations.extend_from_slice(&others);
            }
            of_terminal.push(column);
        }
        combinations.shrink_to_fit();
        Ok(Self::Joint { of_terminal, combinations, count: known.len() })
    }

    pub(super) fn count(&self) -> usize {
        let (Self::Opponent { count, .. } | Self::Joint { count, .. }) = self;
        *count
    }

    /// The column of `terminal`, which is history number `index`.
    #[inline]
    pub(super) fn of(&self, index: usize, terminal: Terminal) -> usize {
        match self {
            Self::Opponent { opponent, .. } => terminal.sequences[*opponent] as usize,
            Self::Joint { of_terminal, .. } => of_terminal[index] as usize,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Opponent { .. } => 0,
            Self::Joint { of_terminal, combinations, .. } => {
                bytes(of_terminal) + bytes(combinations)
            }
        }
    }
}
