//! A hash of a game's rules.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::node::Node;
use crate::{Game, Result, Turn};

/// A random play is cut off after this many moves.
const PLAY_LENGTH: usize = 4096;

/// Plays uniformly at random, hashing each state. Saved fingerprints depend on the moves
/// chosen, so they come from a hash that is specified for good, and not from a generator.
fn play<G: Game>(game: &G, seed: usize, hasher: &mut Xxh3) -> Result<()> {
    let (mut node, mut state) = (Node::new(game)?, game.root());
    for step in 0..PLAY_LENGTH {
        let turn = node.read(game, &state)?;
        absorb(hasher, turn, &node);
        if turn == Turn::Terminal {
            break;
        }
        let random = xxh3_64(&((seed * PLAY_LENGTH + step) as u64).to_le_bytes());
        state = game.next(&state, node.actions[(random % node.actions.len() as u64) as usize]);
    }
    Ok(())
}

/// A hash of a game's rules, to tell whether a saved run belongs to it.
///
/// It covers the turns, keys, actions, probabilities and payoffs, but not the actions' names. Of a
/// game with over four million histories it covers that many, and 4,096 random plays. Its value for
/// a given game never changes between releases.
pub(crate) fn fingerprint(game: &impl Game) -> Result<u64> {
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
                play(game, seed, &mut hasher)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};

    /// Checkpoints hold these values, so a change in one keeps saved runs from resuming.
    #[test]
    fn fingerprints_never_change() {
        assert_eq!(fingerprint(&Kuhn::new(3).unwrap()).unwrap(), 0x12b1_5fda_ef76_95cb);
        assert_eq!(fingerprint(&Leduc::default()).unwrap(), 0xcc83_ea9f_cedb_c926);
        assert_eq!(fingerprint(&LiarsDice::default()).unwrap(), 0x74aa_e278_945b_da63);
        assert_eq!(fingerprint(&Goofspiel::default()).unwrap(), 0xe684_8a94_2f3f_a8be);
        assert_eq!(fingerprint(&TicTacToe).unwrap(), 0xb16f_0bd9_53bf_b89a);
    }

    #[test]
    fn a_change_of_keys_alone_shows() {
        let of = |second: u8| {
            let text = format!(
                r#"EFG 2 R "" {{ "a" }} p "" 1 1 "" {{ "l" "r" }} 0 p "" 1 2 "" {{ "x" }} 0 t "" 0
                   p "" 1 {second} "" {{ "x" }} 0 t "" 0"#
            );
            fingerprint(&crate::format::read_efg("f", &text).unwrap()).unwrap()
        };
        assert_ne!(of(2), of(3));
    }

    #[test]
    fn a_game_too_large_to_walk_has_a_fingerprint() {
        let of = |cards| fingerprint(&Goofspiel::new(cards).unwrap()).unwrap();
        assert_ne!(of(12), of(13));
    }
}
