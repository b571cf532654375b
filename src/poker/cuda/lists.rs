//! A board's hands, as the kernels read them.
//!
//! A sweep keeps *cells* in shared memory. The opponent's hands, weakest first, are cut into *pieces*
//! of equal strength, as on the CPU. The cells are, in order: a zero and the running total after each
//! piece; each hand's reach; and for each card a *run* of a zero and the running totals of the hands
//! that hold it.

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::poker::board::Board;
use crate::poker::kernel::{Item, NO_TAG, RUN, Sweep};

/// Lists start at multiples of this many bytes.
pub(super) const ALIGNMENT: usize = size_of::<Giver>();

/// A hand of the pass's player. Each pair or triple of cells gives the weight of the weaker hands,
/// of those not stronger, and of all.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Taker {
    parent: u16,
    /// The cell of the opponent's same hand, or else the first, which is zero.
    twin: u16,
    pieces: [u16; 2],
    cards: [[u16; 3]; 2],
    size: f32,
}

/// A hand of the opponent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Giver {
    parent: u16,
    size: u16,
    /// Its cell in the run of each of its cards.
    cells: [u16; 2],
    shares: [f32; 2],
}

/// The hands of a piece, or the cell of a card's zero and how many follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    start: u16,
    length: u16,
}

/// The sizes of one player's lists on one board.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub hands: usize,
    pub pieces: usize,
    /// The classes of the cards off the board.
    pub cards: usize,
}

impl Extent {
    pub(super) fn of(board: &Board, player: usize) -> Self {
        let sweep = board.holdings.sweep(1 - player);
        Self {
            hands: board.hands(player).len(),
            pieces: pieces(sweep).count(),
            cards: sweep.tags - 1,
        }
    }

    pub(super) fn cells(self, private_cards: usize) -> usize {
        1 + self.pieces + self.cards + (1 + private_cards) * self.hands
    }

    pub(super) fn bytes(self) -> usize {
        let hands = self.hands * (size_of::<Giver>() + size_of::<Taker>());
        (hands + (self.pieces + self.cards) * size_of::<Run>()).next_multiple_of(ALIGNMENT)
    }

    fn cell_of(self, hand: usize) -> u16 {
        (1 + self.pieces + hand) as u16
    }
}

/// Appends `player`'s givers, takers, pieces and runs, which take [`Extent::bytes`].
pub(super) fn append(board: &Board, player: usize, bytes: &mut Vec<u8>) {
    let parents = board.hands(player).parents.indices();
    let [taking, giving] = [player, 1 - player].map(|taker| board.holdings.sweep(taker));
    let [ours, theirs] = [player, 1 - player].map(|side| Extent::of(board, side));
    let items = &giving.givers[..ours.hands];
    let runs = card_runs(ours, items);
    bytes.extend(cast_slice(&givers(items, &runs, parents)));
    bytes.extend(cast_slice(&takers(taking, theirs, parents)));
    bytes.extend(cast_slice(&pieces(giving).chain(runs).collect::<Vec<_>>()));
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}

/// Each of an item's cards, with the index of its run.
fn cards(item: &Item) -> impl Iterator<Item = (usize, usize)> {
    let tagged = item.tags.into_iter().enumerate().filter(|&(_, tag)| tag != NO_TAG);
    tagged.map(|(card, tag)| (card, usize::from(tag) - 1))
}

/// The pieces of the sweep's givers.
fn pieces(sweep: Sweep) -> impl Iterator<Item = Run> {
    let mut given = 0;
    sweep.tiers.iter().flat_map(move |tier| {
        let end = tier[1 - sweep.taker];
        let starts = (std::mem::replace(&mut given, end)..end).step_by(RUN);
        starts.map(move |start| Run { start, length: (end - start).min(RUN as u16) })
    })
}

fn card_runs(extent: Extent, givers: &[Item]) -> Vec<Run> {
    let mut holders = vec![0; extent.cards];
    givers.iter().flat_map(cards).for_each(|(_, run)| holders[run] += 1);
    let mut next = extent.cell_of(extent.hands);
    let place = |length| {
        let start = next;
        next += 1 + length;
        Run { start, length }
    };
    holders.into_iter().map(place).collect()
}

fn givers(items: &[Item], runs: &[Run], parents: &[u16]) -> Vec<Giver> {
    let mut last: Vec<u16> = runs.iter().map(|run| run.start).collect();
    let giver = |(item, &parent): (&Item, &u16)| {
        let mut cells = [0; 2];
        for (card, run) in cards(item) {
            last[run] += 1;
            cells[card] = last[run];
        }
        Giver { parent, size: item.size as u16, cells, shares: item.shares }
    };
    items.iter().zip(parents).map(giver).collect()
}

fn takers(sweep: Sweep, theirs: Extent, parents: &[u16]) -> Vec<Taker> {
    let runs = card_runs(theirs, &sweep.givers[..theirs.hands]);
    let mut last: Vec<u16> = runs.iter().map(|run| run.start).collect();
    let (mut takers, mut given, mut pieces) = (Vec::new(), 0, [0; 2]);
    for tier in sweep.tiers {
        let tied = &sweep.givers[given..usize::from(tier[1 - sweep.taker])];
        given += tied.len();
        pieces = [pieces[1], pieces[1] + tied.len().div_ceil(RUN) as u16];
        let weaker = last.clone();
        tied.iter().flat_map(cards).for_each(|(_, run)| last[run] += 1);
        let taken = takers.len()..usize::from(tier[sweep.taker]);
        for (item, &parent) in sweep.takers[taken.clone()].iter().zip(&parents[taken]) {
            let mut ends = [[0; 3]; 2];
            for (card, run) in cards(item) {
                ends[card] = [weaker[run], last[run], runs[run].start + runs[run].length];
            }
            let twin = usize::from(item.twin);
            let twin = if twin < theirs.hands { theirs.cell_of(twin) } else { 0 };
            takers.push(Taker { parent, twin, pieces, cards: ends, size: item.size });
        }
    }
    takers
}
