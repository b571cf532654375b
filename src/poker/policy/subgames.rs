//! The subgames that policies lead to: each starts a round, on one line and one board.

use std::sync::Arc;

use super::Policy;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::public_tree::{
    BettingTree, CompiledBetting, LineId, PublicState, PublicTree, Start,
};

/// Finds the ranges with which a game's rounds start.
pub(crate) struct Subgames {
    pub rules: Rules,
    compiled: Arc<CompiledBetting>,
    whole: Start,
}

impl Subgames {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            compiled: CompiledBetting::new(rules),
            whole: Start::of(rules),
        }
    }

    pub(crate) fn betting(&self) -> &BettingTree {
        &self.compiled.tree
    }

    pub(in crate::poker) fn tree(&self, start: Start) -> PublicTree {
        PublicTree::sharing(&self.rules, Arc::clone(&self.compiled), start)
    }

    /// The renamings of the suits that neither the game nor `policy` notices.
    pub(in crate::poker) fn symmetry(&self, policy: &dyn Policy) -> SuitGroup {
        self.whole.symmetry.intersection(policy.symmetry())
    }

    /// The subgame from the start of `line`, on the boards that start with `dealt`. Each hand's weight is
    /// multiplied by the probability of its moves on the way, under that player's policy.
    pub(crate) fn start(
        &self,
        policies: [&dyn Policy; 2],
        line: LineId,
        dealt: Dealt,
    ) -> Result<Start> {
        let dealt = dealt.first(line.round + 1);
        let symmetry = self.symmetry(policies[0]).intersection(policies[1].symmetry());
        let free = self.whole.hands.iter().filter(|hand| !hand.cards.overlaps(dealt.cards()));
        let mut start = Start {
            line,
            deals: dealt.deals,
            hands: free.copied().collect(),
            symmetry: dealt.deals.iter().fold(symmetry, |group, &cards| group.fixing(cards)),
        };
        for (player, policy) in policies.into_iter().enumerate() {
            let held = start.hands.iter_mut();
            let (hands, mut weights): (Vec<CardSet>, Vec<&mut f64>) =
                held.filter_map(|hand| Some((hand.cards, hand.weights[player].as_mut()?))).unzip();
            let mut child = line;
            while let Some(parent) = self.betting().parent(child) {
                let state = PublicState::new(&self.rules, self.betting(), parent, &dealt);
                let (betting, width) = (state.betting, state.betting.entries(player));
                let call = &betting.calls[child.index - self.betting().child(parent, 0).index];
                let (mut sequence, mut rows) = (call.sequences[player], Vec::new());
                while let Some(entry) = sequence.entry() {
                    if rows.is_empty() {
                        rows.resize(hands.len() * width, 0.0);
                        policy.rows(&state, player, &hands, &mut rows)?;
                    }
                    let played = weights.iter_mut().zip(rows.chunks(width));
                    played.for_each(|(weight, row)| **weight *= f64::from(row[entry]));
                    sequence = betting.decision_of(player, entry).parent;
                }
                child = parent;
            }
        }
        Ok(start)
    }

    /// The weight of all the hands of `player` that `board` leaves, before any betting.
    pub(in crate::poker) fn whole_weight(&self, board: CardSet, player: usize) -> f64 {
        let free = self.whole.hands.iter().filter(|hand| !hand.cards.overlaps(board));
        free.filter_map(|hand| hand.weights[player]).sum()
    }
}
