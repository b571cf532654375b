//! A board's hands, as the kernels read them.
//!
//! A sweep keeps *cells* in shared memory. The opponent's hands, weakest first, are cut into *pieces*
//! of equal strength, as on the CPU. The cells are, in order: a zero and the running total after each
//! piece; each hand's reach; and for each card a *run* of a zero and the running totals of the hands
//! that hold it.

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::poker::kernel::{HandClass, NO_CARD, RUN, Showdown};
use crate::poker::public_tree::Board;

/// Lists start at multiples of this many bytes.
pub(super) const ALIGNMENT: usize = size_of::<OpponentHand>();

/// A hand of the pass's player. Each pair or triple of cells gives the weight of the weaker hands,
/// of those not stronger, and of all.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OwnHand {
    parent: u16,
    /// The cell of the opponent's same hand, or else the first, which is zero.
    same_hand: u16,
    pieces: [u16; 2],
    cards: [[u16; 3]; 2],
    size: f32,
}

/// A hand of the opponent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OpponentHand {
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
        let showdown = board.holdings.showdown(1 - player);
        Self {
            hands: board.hands(player).len(),
            pieces: pieces(showdown).count(),
            cards: showdown.cards - 1,
        }
    }

    pub(super) fn cells(self, private_cards: usize) -> usize {
        1 + self.pieces + self.cards + (1 + private_cards) * self.hands
    }

    pub(super) fn bytes(self) -> usize {
        let hands = self.hands * (size_of::<OpponentHand>() + size_of::<OwnHand>());
        (hands + (self.pieces + self.cards) * size_of::<Run>()).next_multiple_of(ALIGNMENT)
    }

    fn cell_of(self, hand: usize) -> u16 {
        (1 + self.pieces + hand) as u16
    }
}

/// Appends `player`'s hands as the opponent's and as its own, and its pieces and runs, which take [`Extent::bytes`].
pub(super) fn append(board: &Board, player: usize, bytes: &mut Vec<u8>) {
    let parents = board.hands(player).parents.indices();
    let [as_own, as_opponent] = [player, 1 - player].map(|own| board.holdings.showdown(own));
    let [ours, theirs] = [player, 1 - player].map(|side| Extent::of(board, side));
    let hands = &as_opponent.opponent_hands[..ours.hands];
    let runs = card_runs(ours, hands);
    bytes.extend(cast_slice(&opponent_hands(hands, &runs, parents)));
    bytes.extend(cast_slice(&own_hands(as_own, theirs, parents)));
    bytes.extend(cast_slice(&pieces(as_opponent).chain(runs).collect::<Vec<_>>()));
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}

/// Each of an hand's cards, with the index of its run.
fn cards(hand: &HandClass) -> impl Iterator<Item = (usize, usize)> {
    let held = hand.cards.into_iter().enumerate().filter(|&(_, number)| number != NO_CARD);
    held.map(|(card, number)| (card, usize::from(number) - 1))
}

/// The pieces of the opponent's hands.
fn pieces(showdown: Showdown) -> impl Iterator<Item = Run> {
    let mut given = 0;
    showdown.tie_groups.iter().flat_map(move |ends| {
        let end = ends[1 - showdown.player];
        let starts = (std::mem::replace(&mut given, end)..end).step_by(RUN);
        starts.map(move |start| Run { start, length: (end - start).min(RUN as u16) })
    })
}

fn card_runs(extent: Extent, opponent_hands: &[HandClass]) -> Vec<Run> {
    let mut holders = vec![0; extent.cards];
    opponent_hands.iter().flat_map(cards).for_each(|(_, run)| holders[run] += 1);
    let mut next = extent.cell_of(extent.hands);
    let place = |length| {
        let start = next;
        next += 1 + length;
        Run { start, length }
    };
    holders.into_iter().map(place).collect()
}

fn opponent_hands(hands: &[HandClass], runs: &[Run], parents: &[u16]) -> Vec<OpponentHand> {
    let mut last: Vec<u16> = runs.iter().map(|run| run.start).collect();
    let listed = |(hand, &parent): (&HandClass, &u16)| {
        let mut cells = [0; 2];
        for (card, run) in cards(hand) {
            last[run] += 1;
            cells[card] = last[run];
        }
        OpponentHand { parent, size: hand.size as u16, cells, shares: hand.shares }
    };
    hands.iter().zip(parents).map(listed).collect()
}

fn own_hands(showdown: Showdown, theirs: Extent, parents: &[u16]) -> Vec<OwnHand> {
    let runs = card_runs(theirs, &showdown.opponent_hands[..theirs.hands]);
    let mut last: Vec<u16> = runs.iter().map(|run| run.start).collect();
    let (mut own_hands, mut given, mut pieces) = (Vec::new(), 0, [0; 2]);
    for ends in showdown.tie_groups {
        let tied = &showdown.opponent_hands[given..usize::from(ends[1 - showdown.player])];
        given += tied.len();
        pieces = [pieces[1], pieces[1] + tied.len().div_ceil(RUN) as u16];
        let weaker = last.clone();
        tied.iter().flat_map(cards).for_each(|(_, run)| last[run] += 1);
        let taken = own_hands.len()..usize::from(ends[showdown.player]);
        for (hand, &parent) in showdown.own_hands[taken.clone()].iter().zip(&parents[taken]) {
            let mut totals = [[0; 3]; 2];
            for (card, run) in cards(hand) {
                totals[card] = [weaker[run], last[run], runs[run].start + runs[run].length];
            }
            let same_hand = usize::from(hand.same_hand);
            let same_hand = if same_hand < theirs.hands { theirs.cell_of(same_hand) } else { 0 };
            own_hands.push(OwnHand { parent, same_hand, pieces, cards: totals, size: hand.size });
        }
    }
    own_hands
}
