//! What a person's choices against a strategy gave up.

use std::collections::btree_map::{BTreeMap, Entry};

use serde::Serialize;

use super::{Effort, Spot, Strategy};
use crate::Result;

/// The decisions that a review lists.
const COSTLIEST: usize = 5;

/// Differences below this share of an action's value are rounding.
const ROUNDING: f64 = 1e-6;

/// One choice of the person.
#[derive(Clone, Debug)]
pub(super) struct Decision {
    /// From 1.
    pub hand: u64,
    pub player: usize,
    pub key: String,
    pub actions: Vec<String>,
    pub chosen: usize,
}

/// A person's choices, each against the best action there, if play then goes on by the strategy. Unlike
/// the score, this does not depend on how the cards fell.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The expected payoff given up, over all the decisions that have values.
    pub ev_lost: f64,
    /// How many decisions have values.
    pub decisions: u64,
    /// How many have none, as in a game that is too large.
    pub unvalued: u64,
    /// Whether any values were sampled. Their errors then add to the loss.
    pub sampled: bool,
    /// The five that lost most, the worst first.
    pub costliest: Vec<Mistake>,
}

/// A choice that was worth less than another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The number of the hand, from 1.
    pub hand: u64,
    /// The key, which a query takes.
    pub infoset: String,
    /// The name of the action that was taken.
    pub chosen: String,
    /// That of the action that was worth most.
    pub best: String,
    /// The difference between their values.
    pub loss: f64,
}

impl Strategy {
    pub(super) fn review(&self, choices: &[Decision]) -> Result<Review> {
        let tree = if self.keyed().is_some() { self.game.small_tree()? } else { None };
        let analysis = tree.map(|tree| self.analyse(tree)).transpose()?;
        let is_table = self.stored().heads_up().is_some_and(|heads_up| heads_up.is_table());
        let (mut review, mut known) = (Review::default(), BTreeMap::new());
        for Decision { hand, player, key, actions, chosen } in choices {
            if let Entry::Vacant(unknown) = known.entry((player, key)) {
                let values = match tree.zip(analysis.as_ref()) {
                    Some((tree, analysis)) => {
                        tree.find(*player, key).and_then(|set| analysis.action_values(set))
                    }
                    None if self.heads_up().is_none() => None,
                    None => {
                        let effort = if is_table { Effort::Full } else { Effort::Seconds };
                        let advice = self.query(&Spot::infoset(key), effort)?;
                        review.sampled |= advice.value_error > 0.0;
                        advice.values
                    }
                };
                unknown.insert(values);
            }
            let Some(values) = &known[&(player, key)] else {
                review.unvalued += 1;
                continue;
            };
            let best = (0..values.len())
                .fold(*chosen, |best, at| if values[at] > values[best] { at } else { best });
            let loss = values[best] - values[*chosen];
            review.decisions += 1;
            if loss > ROUNDING * values[best].abs() {
                let [chosen, best] = [*chosen, best].map(|action| actions[action].clone());
                review.ev_lost += loss;
                review.costliest.push(Mistake {
                    hand: *hand,
                    infoset: key.clone(),
                    chosen,
                    best,
                    loss,
                });
            }
        }
        review.costliest.sort_by(|first, second| second.loss.total_cmp(&first.loss));
        review.costliest.truncate(COSTLIEST);
        Ok(review)
    }
}
