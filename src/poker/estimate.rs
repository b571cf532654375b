//! The size of a game's tables, found without building them.

use std::collections::HashMap;

use super::board::{Board, Deal, deals};
use super::kernel::LANES;
use super::layout::{Layout, choose};
use super::options::Options;
use super::policy::Locks;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;

/// Past this many deals in one round, one of them stands for all. No machine holds such a game.
const MOST_DEALS_LISTED: f64 = 3e6;

/// The bytes for each hand of each board: its sweep item, size, parent and index.
const BYTES_A_HAND: f64 = 24.0;
const BYTES_A_BOARD: f64 = size_of::<Board>() as f64 + 768.0;
/// The program itself, and its buffers for saving.
const BASE_BYTES: f64 = 8e6;
/// For each thread and hand: sweeps, reach and values.
const WORKSPACE_BYTES_A_HAND: f64 = 1000.0;

/// What the vector engine would need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// The infoset-action pairs stored.
    pub entries: u128,
    /// The peak memory of the process.
    pub memory_bytes: u128,
}

pub(crate) fn estimate(rules: &Rules, options: &Options, locks: Option<&dyn Locks>) -> Estimate {
    let layout = super::solver::layout(rules, locks);
    let is_plain = rules.ranges.iter().all(Option::is_none);
    let mut counter = Counter { layout: &layout, is_plain, known: HashMap::new() };
    let size = counter.size(0, layout.board, layout.start.symmetry);
    let entry_bytes = (options.tables() * options.entry_bytes()) as f64;
    let tables = size.padded as f64 * entry_bytes;
    let chunk = size.largest_next as f64 * layout.lines_a_job() as f64 * entry_bytes;
    let threads = rayon::current_num_threads() as f64;
    let workspaces = threads * WORKSPACE_BYTES_A_HAND * layout.start.hands.len() as f64;
    let memory_bytes = tables + size.board_bytes + chunk + workspaces + BASE_BYTES;
    Estimate { entries: size.entries, memory_bytes: memory_bytes as u128 }
}

/// One line of a board, with all that follows it.
#[derive(Clone, Copy, Default)]
struct Size {
    entries: u128,
    padded: u128,
    /// The most entries in one line of a next board.
    largest_next: u128,
    board_bytes: f64,
}

struct Counter<'a> {
    layout: &'a Layout,
    /// With no ranges, a board's size depends only on its symmetry and its cards in each suit.
    is_plain: bool,
    known: HashMap<(usize, SuitGroup, [u32; 4]), Size>,
}

impl Counter<'_> {
    fn size(&mut self, stage: usize, board: CardSet, symmetry: SuitGroup) -> Size {
        let shape = (stage, symmetry, [0, 1, 2, 3].map(|suit| board.ranks_in(suit).count_ones()));
        if let Some(&size) = self.known.get(&shape).filter(|_| self.is_plain) {
            return size;
        }
        let mut size = self.own_size(stage, board, symmetry);
        let calls = self.layout.stages[stage].raises.len() as u128;
        let (deals, copies) = self.deals(stage, board, symmetry);
        for Deal { cards, .. } in deals {
            let next = self.size(stage + 1, board.union(cards), symmetry.fixing(cards));
            size.entries += copies * calls * next.entries;
            size.padded += copies * calls * next.padded;
            size.board_bytes += copies as f64 * next.board_bytes;
            size.largest_next = size.largest_next.max(next.entries);
        }
        self.known.insert(shape, size);
        size
    }

    fn own_size(&self, stage: usize, board: CardSet, symmetry: SuitGroup) -> Size {
        let mut classes = [0usize; 2];
        for (hand, weights) in self.layout.start.hands.iter().filter(|hand| !hand.0.overlaps(board))
        {
            if symmetry.orbit_if_canonical(*hand).is_some() {
                (0..2).for_each(|player| classes[player] += usize::from(weights[player].is_some()));
            }
        }
        let padded = classes.map(|count| count.next_multiple_of(LANES));
        let plans = &self.layout.stages[stage].plans;
        let entries =
            |hands: [usize; 2]| (hands[0] * plans[0].entries + hands[1] * plans[1].entries) as u128;
        let listed = padded[0] + if self.layout.same_hands { 0 } else { padded[1] };
        Size {
            entries: entries(classes),
            padded: entries(padded),
            largest_next: 0,
            board_bytes: BYTES_A_BOARD + BYTES_A_HAND * listed as f64,
        }
    }

    /// The deals that follow, and how many times each is counted.
    fn deals(&self, stage: usize, board: CardSet, symmetry: SuitGroup) -> (Vec<Deal>, u128) {
        let Some(next) = self.layout.stages.get(stage + 1) else { return (Vec::new(), 0) };
        let unseen = self.layout.unseen.without(board);
        let ways = choose(unseen.len(), next.cards);
        if ways <= MOST_DEALS_LISTED {
            return (deals(unseen, next.cards, symmetry), 1);
        }
        let spread_over_suits = unseen.cards().step_by(unseen.len() / next.cards);
        let typical = Deal { cards: spread_over_suits.take(next.cards).collect(), orbit: 1 };
        (vec![typical], (ways / symmetry.len() as f64) as u128)
    }
}
