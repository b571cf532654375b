//! Writes out the tree of any [`Game`].

use super::builder::too_many_nodes;
use super::{Builder, Extensive, MAX_NODES, Node, normalise};
use crate::{Action, Error, Game, Rational, Result, Turn};

impl Extensive {
    /// Writes out the tree of `game`, which may have up to five million nodes.
    pub fn from_game<G: Game>(game: &G) -> Result<Self> {
        // Counting first is far cheaper than building, so a huge game is refused at once.
        let mut nodes = 1;
        walk(game, |_, actions| {
            nodes += actions.len();
            if nodes > MAX_NODES { Err(too_many_nodes()) } else { Ok(()) }
        })?;
        let mut builder = Builder::numbered(String::new(), game.players())?.with_telling_keys();
        let mut key = String::new();
        walk(game, |state, actions| match game.turn(state) {
            Turn::Terminal => builder.push_leaf(&exact_payoffs(game, state)?),
            Turn::Chance => {
                let probabilities = exact_probabilities(game, state, actions.len())?;
                let action_list =
                    builder.add_action_list(names(game, state, actions), probabilities)?;
                builder.push(Node::Chance { action_list })
            }
            Turn::Player(player) => {
                key.clear();
                game.infoset(state, &mut key);
                let infoset = intern(&mut builder, player, &key, actions.len(), || {
                    names(game, state, actions)
                })?;
                builder.push(Node::Decision { infoset })
            }
        })?;
        Ok(builder.finish())
    }
}

/// Visits every state depth-first with its actions, keeping only the current path.
fn walk<G: Game>(
    game: &G,
    mut visit: impl FnMut(&G::State, &[Action]) -> Result<()>,
) -> Result<()> {
    // Each state on the path, with the height of `untried` below its own actions.
    let mut path: Vec<(G::State, usize)> = Vec::new();
    let (mut untried, mut actions) = (Vec::new(), Vec::new());
    let mut state = game.root();
    loop {
        actions.clear();
        if game.turn(&state) != Turn::Terminal {
            game.actions(&state, &mut actions);
        }
        visit(&state, &actions)?;
        if !actions.is_empty() {
            path.push((state, untried.len()));
            untried.extend(actions.iter().rev());
        }
        let (Some((parent, floor)), Some(action)) = (path.last(), untried.pop()) else {
            return Ok(());
        };
        state = game.next(parent, action);
        if untried.len() == *floor {
            path.pop();
        }
    }
}

fn names<G: Game>(game: &G, state: &G::State, actions: &[Action]) -> Vec<String> {
    actions.iter().map(|&action| game.action_name(state, action)).collect()
}

fn intern(
    builder: &mut Builder,
    player: usize,
    key: &str,
    count: usize,
    names: impl FnOnce() -> Vec<String>,
) -> Result<u32> {
    let (number, players) = (player.saturating_add(1), builder.game().players());
    if player >= players {
        return Err(Error::Invalid(format!("player {number} moves in a game of {players}")));
    }
    let Some(infoset) = builder.find_infoset(player, key) else {
        return builder.add_infoset(player, key, "", names());
    };
    if builder.game().infoset_actions(infoset as usize).len() != count {
        return Err(Error::Invalid(format!(
            "player {number}'s information set `{key}` offers different actions at different \
             states; put what tells them apart into the key"
        )));
    }
    Ok(infoset)
}

pub(crate) fn exact_payoffs<G: Game>(game: &G, state: &G::State) -> Result<Vec<Rational>> {
    let floats = |payoffs: &mut [f64]| game.payoffs(state, payoffs);
    exact_or_simplest(game.exact_payoffs(state), game.players(), floats, "payoffs")
}

pub(crate) fn exact_probabilities<G: Game>(
    game: &G,
    state: &G::State,
    count: usize,
) -> Result<Vec<Rational>> {
    let floats = |probabilities: &mut [f64]| game.probabilities(state, probabilities);
    let mut probabilities =
        exact_or_simplest(game.exact_probabilities(state), count, floats, "probabilities")?;
    normalise(&mut probabilities)?;
    Ok(probabilities)
}

fn exact_or_simplest(
    exact: Option<Vec<Rational>>,
    count: usize,
    floats: impl FnOnce(&mut [f64]),
    what: &str,
) -> Result<Vec<Rational>> {
    let numbers = exact.or_else(|| {
        let mut numbers = vec![0.0; count];
        floats(&mut numbers);
        numbers.into_iter().map(Rational::from_f64).collect()
    });
    numbers
        .filter(|numbers| numbers.len() == count)
        .ok_or_else(|| Error::Invalid(format!("a state of the game needs {count} finite {what}")))
}
