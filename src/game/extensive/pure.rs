//! A player's pure strategies, and how to name them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lists::{advance, distinct_names};
use super::{Extensive, Node};
use crate::{Error, Result};

/// The most choices, over all of a player's pure strategies, that are listed.
const MAX_CHOICES: usize = 5_000_000;
/// The most text in one player's instructions.
const MAX_TEXT_BYTES: usize = 128 << 20;
/// The most steps spent on listing one player's reduced strategies.
const MAX_STEPS: usize = 100_000_000;
/// Stands for the action at a set that the strategy's own choices rule out.
const UNREACHED: u32 = u32::MAX;

/// Every pure strategy of one player, in lexicographic order.
#[derive(Clone, Debug)]
pub(crate) struct PureStrategies {
    /// The player's information sets, in the tree's order.
    pub(crate) infosets: Vec<usize>,
    /// For each strategy in turn, its action at each of those sets.
    actions: Vec<u32>,
    pub(crate) count: usize,
}

/// A point at which the player decides, as far as its own earlier choices tell them apart.
struct Decision {
    /// The position of its set in `infosets`.
    set: usize,
    /// For each action, the decisions that can come next.
    next: Vec<Vec<usize>>,
}

impl PureStrategies {
    /// One action at every set.
    pub(super) fn full(game: &Extensive, player: usize) -> Result<Self> {
        let infosets: Vec<usize> = game.infosets_of(player).collect();
        let sizes: Vec<usize> =
            infosets.iter().map(|&set| game.infoset_actions(set).len()).collect();
        let count = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
        if count.saturating_mul(sizes.len()) > MAX_CHOICES {
            let digits: f64 = sizes.iter().map(|&size| (size as f64).log10()).sum();
            let about =
                if digits < 15.0 { count.to_string() } else { format!("about 1e{digits:.0}") };
            return Err(too_many(player, &about, sizes.len()));
        }
        let mut actions = Vec::with_capacity(count * sizes.len());
        let mut strategy = vec![0; sizes.len()];
        for _ in 0..count {
            actions.extend(strategy.iter().map(|&action| action as u32));
            advance(&mut strategy, &sizes);
        }
        Ok(Self { infosets, actions, count })
    }

    /// One action at each set that the strategy's own choices leave within reach.
    pub(super) fn reduced(game: &Extensive, player: usize) -> Result<Self> {
        let infosets: Vec<usize> = game.infosets_of(player).collect();
        let (decisions, mut agenda) = own_decisions(game, &infosets);
        let mut strategy = vec![UNREACHED; infosets.len()];
        let (mut actions, mut count, mut steps) = (Vec::new(), 0, 0);
        // For each free choice made: its place in the agenda, and the agenda's length then.
        let mut choices: Vec<(usize, usize)> = Vec::new();
        let mut done = 0;
        loop {
            while let Some(decision) = agenda.get(done).map(|&index| &decisions[index]) {
                if strategy[decision.set] == UNREACHED {
                    strategy[decision.set] = 0;
                    choices.push((done, agenda.len()));
                }
                agenda.extend(&decision.next[strategy[decision.set] as usize]);
                (done, steps) = (done + 1, steps + 1);
            }
            actions.extend(&strategy);
            if actions.len() > MAX_CHOICES || steps > MAX_STEPS {
                return Err(too_many(player, &format!("over {count} reduced"), infosets.len()));
            }
            count += 1;
            loop {
                let Some(&(place, length)) = choices.last() else {
                    return Ok(Self { infosets, actions, count }.sorted());
                };
                let decision = &decisions[agenda[place]];
                strategy[decision.set] += 1;
                if (strategy[decision.set] as usize) < decision.next.len() {
                    agenda.truncate(length);
                    done = place;
                    break;
                }
                strategy[decision.set] = UNREACHED;
                choices.pop();
            }
        }
    }

    fn sorted(mut self) -> Self {
        let mut strategies: Vec<&[u32]> = self.actions.chunks(self.infosets.len().max(1)).collect();
        strategies.sort_unstable();
        self.actions = strategies.concat();
        self
    }

    /// The action of `strategy` at the player's `position`th set, unless it never gets there.
    pub(crate) fn action(&self, strategy: usize, position: usize) -> Option<usize> {
        let action = self.actions[strategy * self.infosets.len() + position];
        (action != UNREACHED).then_some(action as usize)
    }

    /// Refuses strategies whose [`instructions`](Self::instructions) would be too long to hold.
    pub(super) fn check_text(&self, game: &Extensive) -> Result<()> {
        let step = |strategy: usize, position: usize, set: usize| {
            let action = &game.infoset_actions(set)[self.action(strategy, position)?];
            Some(action.len() + game.infosets[set].key.len().max(game.infosets[set].label.len()))
        };
        let steps = (0..self.count).flat_map(|strategy| {
            self.infosets
                .iter()
                .enumerate()
                .filter_map(move |(position, &set)| step(strategy, position, set))
        });
        if steps.sum::<usize>() <= MAX_TEXT_BYTES {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "the normal form is too large: one player's strategies take over {} MiB to write out",
            MAX_TEXT_BYTES >> 20
        )))
    }

    /// Each strategy in words: `x=2 at start; z=1 at x=2`, or just the action if there is one set.
    pub(crate) fn instructions(&self, game: &Extensive) -> Vec<String> {
        match self.infosets[..] {
            [] => return vec!["no move".to_owned()],
            [only] => return game.infoset_actions(only).to_vec(),
            _ => {}
        }
        let places = game.infoset_names();
        let describe = |strategy: usize| {
            let steps = self.infosets.iter().enumerate().filter_map(|(position, &set)| {
                let action = &game.infoset_actions(set)[self.action(strategy, position)?];
                Some(format!("{action} at {}", places[set]))
            });
            steps.collect::<Vec<_>>().join("; ")
        };
        distinct_names((0..self.count).map(describe).collect())
    }

    /// Each strategy as textbooks abbreviate it, a symbol for each set: `2**12`.
    pub(crate) fn codes(&self, game: &Extensive) -> Vec<String> {
        if self.infosets.len() < 2 {
            return self.instructions(game);
        }
        let symbols: Vec<Vec<String>> =
            self.infosets.iter().map(|&set| symbols(game.infoset_actions(set))).collect();
        let separator = if symbols.iter().all(|set| set.len() < 10) { "" } else { "." };
        let code = |strategy: usize| {
            let parts = symbols.iter().enumerate().map(|(position, symbols)| {
                self.action(strategy, position).map_or("*", |action| &symbols[action])
            });
            parts.collect::<Vec<_>>().join(separator)
        };
        (0..self.count).map(code).collect()
    }
}

/// The initials of the actions (`2` for `x=2`), or their positions if those are not distinct.
fn symbols(actions: &[String]) -> Vec<String> {
    let initial = |name: &String| {
        let value = name.rsplit('=').next()?;
        let initial = value.chars().next().filter(|c| c.is_alphanumeric())?;
        (initial.is_alphabetic() || value.len() == 1).then(|| initial.to_string())
    };
    let initials: Option<Vec<String>> = actions.iter().map(initial).collect();
    initials
        .filter(|initials| initials.iter().collect::<FxHashSet<_>>().len() == actions.len())
        .unwrap_or_else(|| (1..=actions.len()).map(|position| position.to_string()).collect())
}

/// The tree of the decisions at `infosets`, and those among them that can come first.
fn own_decisions(game: &Extensive, infosets: &[usize]) -> (Vec<Decision>, Vec<usize>) {
    let (mut decisions, mut first): (Vec<Decision>, _) = Default::default();
    let mut known = FxHashMap::default();
    let mut pending: Vec<(usize, Option<(usize, usize)>)> = vec![(0, None)];
    while let Some((node, last)) = pending.pop() {
        let set = match game.nodes[node] {
            Node::Decision { infoset } => infosets.binary_search(&(infoset as usize)).ok(),
            _ => None,
        };
        let children = game.children(node);
        let decision = set.map(|set| {
            *known.entry((last, set)).or_insert_with(|| {
                let index = decisions.len();
                decisions.push(Decision { set, next: vec![Vec::new(); children.len()] });
                let siblings: &mut Vec<usize> = match last {
                    Some((parent, action)) => &mut decisions[parent].next[action],
                    None => &mut first,
                };
                siblings.push(index);
                index
            })
        });
        pending.extend(children.iter().enumerate().map(|(action, &child)| {
            (child as usize, decision.map(|decision| (decision, action)).or(last))
        }));
    }
    (decisions, first)
}

fn too_many(player: usize, count: &str, infosets: usize) -> Error {
    Error::TooLarge(format!(
        "the normal form is too large: player {} has {count} pure strategies over {infosets} \
         information sets, and the limit is {MAX_CHOICES} choices in all",
        player + 1
    ))
}
