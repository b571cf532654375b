//! What an export with values adds to each information set.

use rustc_hash::FxHashMap;

use super::row::RowFigures;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::{Dealt, Situation};
use crate::poker::{Goal, LineId};
use crate::strategy::poker::{HeadsUp, Valued};
use crate::strategy::{Effort, Strategy};
use crate::tree::{Analysis, Tree};
use crate::{Error, Result};

/// The rounds that are kept while sets come in a tree's order, which goes back and forth among them.
const KEPT_ROUNDS: usize = 1024;

/// The figures of each decision in one round of heads-up poker, from some point on.
pub(super) struct RoundFigures {
    hands: [Vec<CardSet>; 2],
    decisions: Vec<DecisionFigures>,
}

/// For each hand of the player to act.
pub(super) struct DecisionFigures {
    betting: Betting,
    values: Vec<Option<Vec<f64>>>,
    error: f64,
    weights: Vec<f64>,
    equities: Vec<Option<f64>>,
}

impl RoundFigures {
    pub(super) fn new(heads_up: &HeadsUp, betting: Betting, dealt: Dealt) -> Result<Self> {
        let from = Situation { betting, player: betting.actor().unwrap_or(0), dealt };
        let ranges = heads_up.ranges(&from)?;
        let valuation = heads_up.valuation(&from, &ranges, [Some(Goal::Expected); 2])?;
        let valued = valuation.decisions(Effort::Full)?.ok_or_else(|| {
            Error::TooLarge(format!(
                "the {} is too far from the end of this game for ‹values›; name a later ‹street›",
                heads_up.rules.street(betting.round())
            ))
        })?;
        let decision = |Valued { betting, reach, values }| {
            let (player, ranges) = (betting.actor().unwrap_or(0), ranges.with_reach(reach));
            let equities = std::mem::take(&mut heads_up.equities(&dealt, &ranges).hands[player]);
            let (error, weights) = (values.error, ranges.shares(player));
            DecisionFigures { betting, values: values.actions, error, weights, equities }
        };
        Ok(Self {
            decisions: valued.into_iter().map(decision).collect(),
            hands: ranges.hands.clone(),
        })
    }

    pub(super) fn decision(&self, betting: &Betting) -> Option<&DecisionFigures> {
        self.decisions.iter().find(|decision| decision.betting == *betting)
    }

    pub(super) fn of<'a>(&self, at: &'a DecisionFigures, hand: CardSet) -> Option<RowFigures<'a>> {
        let index = self.hands[at.betting.actor()?].binary_search(&hand).ok()?;
        let (values, error) = (at.values[index].as_deref(), at.error);
        Some(RowFigures {
            values,
            error,
            weight: Some(at.weights[index]),
            equity: at.equities[index],
        })
    }
}

/// The figures of information sets that are found by their keys.
pub(super) struct KeyedFigures<'a> {
    strategy: &'a Strategy,
    analysis: Option<(&'a Tree, Analysis<'a>)>,
    rounds: FxHashMap<(LineId, Dealt), RoundFigures>,
    values: Option<Vec<f64>>,
}

impl<'a> KeyedFigures<'a> {
    pub(super) fn new(strategy: &'a Strategy) -> Result<Self> {
        let tree = match strategy.heads_up() {
            Some(_) => strategy.game.small_tree()?,
            None => Some(&**strategy.game.tree()?),
        };
        let analysis =
            tree.map(|tree| strategy.analyse(tree).map(|found| (tree, found))).transpose()?;
        Ok(Self { strategy, analysis, rounds: FxHashMap::default(), values: None })
    }

    pub(super) fn of(&mut self, player: usize, key: &str) -> Result<RowFigures<'_>> {
        let mut figures = RowFigures::default();
        if let Some(heads_up) = self.strategy.heads_up() {
            let (at, hand) = heads_up.rules.read_infoset(key)?;
            let line = heads_up.betting.line(&at.betting);
            if !self.rounds.contains_key(&(line, at.dealt)) {
                if self.rounds.len() >= KEPT_ROUNDS {
                    self.rounds.clear();
                }
                let start = heads_up.betting.start_of(heads_up.rules, line);
                self.rounds
                    .insert((line, at.dealt), RoundFigures::new(&heads_up, start, at.dealt)?);
            }
            let round = &self.rounds[&(line, at.dealt)];
            figures =
                round.decision(&at.betting).and_then(|at| round.of(at, hand)).unwrap_or_default();
        }
        if let Some((tree, analysis)) = &self.analysis {
            self.values = tree.find(player, key).and_then(|set| analysis.action_values(set));
            figures.values = self.values.as_deref();
        }
        Ok(figures)
    }
}
