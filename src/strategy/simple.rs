//! The strategies that have names.

use crate::catalog::{Definition, with_game};
use crate::poker::{self, Simple};
use crate::train::{Facts, Limits};
use crate::tree::{Profile, Tree, TreeLocks};
use crate::{Error, Evaluation, Result};

pub(super) const ALL: [(&str, Simple); 4] = [
    ("uniform", Simple::Uniform),
    ("always-fold", Simple::AlwaysFold),
    ("always-call", Simple::AlwaysCall),
    ("always-raise", Simple::AlwaysRaise),
];

pub(super) fn named(name: &str) -> Option<Simple> {
    ALL.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, simple)| simple)
}

pub(super) fn evaluate(
    simple: Simple,
    definition: &Definition,
    limits: &Limits,
) -> Result<(Facts, Evaluation)> {
    let game = definition.build()?;
    if let Some(rules) = game.poker_rules().filter(|rules| poker::supports(rules)) {
        return Ok((Facts::of_poker(rules), poker::evaluate(rules, &simple)?));
    }
    if simple != Simple::Uniform && game.stakes().is_none() && game.poker_rules().is_none() {
        return Err(Error::Unsupported(format!(
            "only poker has folds, calls and raises; for {definition}, use `uniform`"
        )));
    }
    let tree = with_game!(&game, game => Tree::compile(game, limits.memory_bytes()))?;
    let evaluation = tree.analyse(&profile(simple, &tree), &TreeLocks::new()).evaluation();
    Ok((Facts::of_census(tree.census(), game.stakes()), evaluation))
}

/// Poker lists its actions from the most timid to the boldest.
fn profile(simple: Simple, tree: &Tree) -> Profile {
    Profile::from_fn(tree, |infoset, probabilities| {
        let chosen = match simple {
            Simple::Uniform => return,
            Simple::AlwaysFold => 0,
            Simple::AlwaysCall => {
                usize::from(faces_a_bet(tree.key(infoset), tree.action_names(infoset)))
            }
            Simple::AlwaysRaise => probabilities.len() - 1,
        };
        probabilities.fill(0.0);
        probabilities[chosen] = 1.0;
    })
}

fn faces_a_bet(key: &str, actions: &[String]) -> bool {
    // Kuhn poker calls a fold `pass` too, and its keys show a bet as `b`.
    actions[0] == "fold" || actions[0] == "pass" && key.contains('b')
}
