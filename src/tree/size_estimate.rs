//! A bound on a game's size from samples, so that a hopeless walk is refused early.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::node::Node;
use crate::{Game, Result, Turn};

/// A number of terminal histories that the game all but surely has. A greater `width` takes longer
/// and comes closer.
///
/// By Markov's inequality an unbiased estimate is `MARGIN` times too high with probability
/// `1 / MARGIN` at most. So all of them are with probability under 1e-9, whatever the game.
pub(super) fn terminals_at_least(game: &impl Game, width: usize) -> Result<f64> {
    const ESTIMATES: usize = 96;
    const MARGIN: f64 = 1.25;
    let mut generator = ChaCha8Rng::seed_from_u64(width as u64);
    let mut least = f64::MAX;
    for _ in 0..ESTIMATES {
        least = least.min(estimate(game, width, &mut generator)?);
    }
    Ok(least / MARGIN)
}

/// Goes down the tree keeping an even sample of about `width` states of each depth, each standing
/// for `weight` of them. A state at the last depth has at least one terminal history below it.
fn estimate<G: Game>(game: &G, width: usize, generator: &mut ChaCha8Rng) -> Result<f64> {
    const DEPTH: usize = 100;
    let (mut node, mut states) = (Node::new(game)?, vec![game.root()]);
    let (mut terminals, mut weight, mut moves) = (0.0, 1.0, Vec::new());
    for _ in 0..DEPTH {
        moves.clear();
        for (index, state) in states.iter().enumerate() {
            match node.read(game, state)? {
                Turn::Terminal => terminals += weight,
                _ => moves.extend(node.actions.iter().map(|&action| (index, action))),
            }
        }
        let stride = moves.len().div_ceil(width).max(1);
        let kept =
            moves.chunks(stride).filter_map(|run| run.get(generator.random_range(0..stride)));
        states = kept.map(|&(index, action)| game.next(&states[index], action)).collect();
        weight *= stride as f64;
    }
    Ok(terminals + weight * states.len() as f64)
}
