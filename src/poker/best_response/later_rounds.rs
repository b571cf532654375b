//! What each hand is worth in the rounds after the first of a walk, on some of the lines that lead there.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::exact::{Question, Walk};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::poker::kernel::{LANES, Tile, flat, flat_mut};
use crate::poker::public_tree::{FirstRound, Start};
use crate::poker::traversal::{Batch, add_sums};

/// A call that closes the first round.
#[derive(Clone, Debug)]
pub(crate) struct Exit {
    /// Its place among the round's closing calls.
    pub call: usize,
    /// For each of the start's hands that the player holds, in their order.
    pub reach: [Vec<f64>; 2],
}

/// One player's counterfactual values after an [`Exit`], in chips.
#[derive(Clone, Debug, Default)]
pub(crate) struct LaterValues {
    /// In the order of the player's reach.
    pub hands: Vec<f64>,
    /// Where the next deal is one card and none is left out, each card's part of the sum of the
    /// hands' reach times their values.
    pub by_card: Vec<(CardSet, f64)>,
}

/// Some of the next deals, each with one way to deal the rest. The values are then unbiased estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SampledBoards {
    pub count: usize,
    pub seed: u64,
}

/// The values after each of `exits`, for the players who have a goal, which must be their only one.
///
/// Each line's reach is scaled by itself, so a rare line is as precise as a common one, and the other
/// lines cost nothing.
pub(crate) fn later_values(
    rules: &Rules,
    start: Start,
    question: Question,
    exits: &[Exit],
    sample: Option<SampledBoards>,
) -> Result<Vec<[LaterValues; 2]>> {
    let mut walk = Walk::new(rules, start, question)?;
    let classes = [0, 1].map(|player| classes(&walk.first, player));
    for player in walk.players() {
        enter(&mut walk, player, exits, &classes[1 - player]);
    }
    let (deals, mut sums, mut by_board) = (&walk.first.deals, walk.zero_sums(), Vec::new());
    let boards: Vec<_> = (0..deals.len()).collect();
    if let Some(sample) = sample {
        by_sampling(&walk, sample)?.iter().for_each(|part| add_sums(&mut sums, part));
    } else if deals.iter().all(|deal| deal.cards.len() == 1) {
        let alone = |&board: &usize| {
            let mut sums = walk.zero_sums();
            walk.add_boards(&[board], &mut sums).map(|()| sums)
        };
        by_board = boards.par_iter().with_max_len(1).map(alone).collect::<Result<_>>()?;
        by_board.iter().for_each(|part| add_sums(&mut sums, part));
    } else {
        walk.add_boards(&boards, &mut sums)?;
    }
    let FirstRound { tree, root, .. } = &walk.first;
    let values = |exit: &Exit, player: usize| {
        if question.goals[player].is_empty() {
            return LaterValues::default();
        }
        let own = root.hands(player);
        let at = player * walk.branches[0].sums.len() + exit.call * own.tiles() * LANES;
        let scale = exit.reach[1 - player].iter().sum::<f64>() / tree.chip_scale;
        let of_hands = |sums: &[f64]| -> Vec<f64> {
            let mean = |&class: &usize| sums[at + class] / f64::from(flat(&own.sizes)[class]);
            classes[player].iter().map(|class| scale * mean(class)).collect()
        };
        let mut by_card = Vec::new();
        for (deal, sums) in deals.iter().zip(&by_board) {
            let total: f64 =
                of_hands(sums).iter().zip(&exit.reach[player]).map(|(v, r)| v * r).sum();
            let images = root.symmetry.swaps().map(|swap| swap.apply(deal.cards));
            by_card.extend(images.map(|card| (card, total / deal.orbit as f64)));
        }
        by_card.sort_by_key(|part| part.0);
        by_card.dedup_by_key(|part| part.0);
        LaterValues { hands: of_hands(&sums), by_card }
    };
    Ok(exits.iter().map(|exit| [0, 1].map(|player| values(exit, player))).collect())
}

/// The class of each hand of `player`.
fn classes(first: &FirstRound, player: usize) -> Vec<usize> {
    let hands = first.tree.start.hands.iter().enumerate();
    let held = hands.filter(|(_, hand)| hand.weights[player].is_some());
    held.map(|(index, _)| first.root.hands(player).class_of(index).into()).collect()
}

/// Replaces the opponent's reach on the lines of `player`'s pass by that of `exits`.
fn enter(walk: &mut Walk, player: usize, exits: &[Exit], classes: &[usize]) {
    let (lines, opponent) = (&mut walk.branches[player].lines, 1 - player);
    let tiles = lines.tiles[opponent];
    lines.reach[opponent].fill(Tile::ZERO);
    lines.live.fill(false);
    for exit in exits {
        let total: f64 = exit.reach[opponent].iter().sum();
        let row = flat_mut(&mut lines.reach[opponent][exit.call * tiles..][..tiles]);
        for (&class, reach) in classes.iter().zip(&exit.reach[opponent]).filter(|_| total > 0.0) {
            row[class] = (reach / total) as f32;
        }
        lines.live[exit.call] = total > 0.0;
    }
    let is_live = |line| lines.is_live(line);
    lines.batches = Batch::all(&walk.first.tree, player, 1, lines.range.clone(), is_live);
}

/// The weighted sums of boards that are drawn at even steps from a random start.
fn by_sampling(walk: &Walk, SampledBoards { count, seed }: SampledBoards) -> Result<Vec<Vec<f64>>> {
    let orbits: Vec<_> = walk.boards().collect();
    let boards: Vec<_> =
        (0..orbits.len()).flat_map(|board| std::iter::repeat_n(board, orbits[board])).collect();
    let (step, mut random) = (boards.len() as f64 / count as f64, ChaCha8Rng::seed_from_u64(seed));
    let (start, runouts): (f64, u64) = (random.random(), random.random());
    let draw = |index: usize| {
        let place = ((index as f64 + start) * step) as usize;
        let (board, mut sums) = (boards[place.min(boards.len() - 1)], walk.zero_sums());
        walk.add_runouts(&[board], runouts.wrapping_add(index as u64), &mut sums)?;
        Ok(sums.into_iter().map(|sum| sum * step / orbits[board] as f64).collect())
    };
    (0..count).into_par_iter().map(draw).collect()
}
