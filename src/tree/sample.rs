//! What random plays can tell of a game too large to walk: its fingerprint and a bound on its size.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::node::Node;
use crate::{Game, Result, Turn};

/// A random play is cut off after this many moves.
const PLAY_LENGTH: usize = 4096;

/// Plays uniformly at random, showing each state to `see`. Saved fingerprints depend on the moves
/// chosen, so they come from a hash that is specified for good, and not from a generator.
fn play<G: Game>(game: &G, seed: usize, mut see: impl FnMut(Turn, &Node)) -> Result<()> {
    let (mut node, mut state) = (Node::new(game)?, game.root());
    for step in 0..PLAY_LENGTH {
        let turn = node.read(game, &state)?;
        see(turn, &node);
        if turn == Turn::Terminal {
            break;
        }
        let random = xxh3_64(&((seed * PLAY_LENGTH + step) as u64).to_le_bytes());
        state = game.next(&state, node.actions[(random % node.actions.len() as u64) as usize]);
    }
    Ok(())
}

/// A number of terminal histories that the game all but surely has.
///
/// The product of the branching along a random play is an unbiased estimate (Knuth's). By Markov's
/// inequality a mean of such estimates is `MARGIN` times too high with probability `1 / MARGIN` at
/// most, so all the groups' means are with probability under 1e-9, whatever the game.
pub(super) fn terminals_at_least(game: &impl Game) -> Result<f64> {
    const GROUPS: usize = 30;
    const PLAYS: usize = 8;
    const MARGIN: f64 = 2.0;
    let mut least = f64::MAX;
    for group in 0..GROUPS {
        let mut total = 0.0;
        for seed in group * PLAYS..(group + 1) * PLAYS {
            let mut estimate = 1.0;
            play(game, seed, |turn, node| {
                estimate *= if turn == Turn::Terminal { 1.0 } else { node.actions.len() as f64 };
            })?;
            total += estimate;
        }
        least = least.min(total / PLAYS as f64);
    }
    Ok(least / MARGIN)
}

/// A hash of a game's rules, to tell whether a saved run belongs to it.
///
/// It covers the turns, keys, actions, probabilities and payoffs, but not the actions' names. Of a
/// game with over four million histories it covers that many, and 4,096 random plays. Its value for
/// a given game never changes between releases.
pub fn fingerprint(game: &impl Game) -> Result<u64> {
    const HISTORIES: usize = 4_000_000;
    const PLAYS: usize = 4096;
    let (mut node, mut hasher) = (Node::new(game)?, Xxh3::new());
    let (mut pending, mut histories) = (vec![game.root()], 1);
    while let Some(state) = pending.pop() {
        let turn = node.read(game, &state)?;
        absorb(&mut hasher, turn, &node);
        if turn == Turn::Terminal {
            continue;
        }
        histories += node.actions.len();
        if histories > HISTORIES {
            for seed in 0..PLAYS {
                play(game, seed, |turn, node| absorb(&mut hasher, turn, node))?;
            }
            break;
        }
        pending.extend(node.actions.iter().map(|&action| game.next(&state, action)));
    }
    Ok(hasher.digest())
}

fn absorb(hasher: &mut Xxh3, turn: Turn, node: &Node) {
    let (tag, actions, numbers, key): (_, &[_], &[_], _) = match turn {
        Turn::Terminal => (0, &[], &node.payoffs, ""),
        Turn::Chance => (1, &node.actions, &node.probabilities, ""),
        Turn::Player(player) => (2 + player, &node.actions, &[], node.key.as_str()),
    };
    for &count in [tag, actions.len(), numbers.len(), key.len()].iter().chain(actions) {
        hasher.update(&(count as u64).to_le_bytes());
    }
    for number in numbers {
        // Adding zero turns -0 into 0.
        hasher.update(&(number + 0.0).to_le_bytes());
    }
    hasher.update(key.as_bytes());
}
