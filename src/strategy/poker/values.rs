//! The exact value of each action with each hand, by a walk over all that can follow.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::HeadsUp;
use super::ranges::Ranges;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::moves::Move;
use crate::game::poker::situation::{Dealt, Situation};
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::{
    CounterfactualValues, LineId, Policy, PublicState, Question, Start, StartingHand, Walk,
};

/// Sizes of walks, in entries of a table.
pub(in crate::strategy) mod work {
    /// Well under a second.
    pub(in crate::strategy) const INSTANT: f64 = 4e7;
    /// Some seconds.
    pub(in crate::strategy) const SECONDS: f64 = 1e9;
    /// Some minutes. It covers any checkpoint's tables that one machine can train.
    pub(in crate::strategy) const MINUTES: f64 = 5e10;
}

/// An entry that is found by its key costs as much as this many of a table.
const KEYED_COST: f64 = 20.0;

/// For each hand of the player to act, each action's value. `None` where the opponent never comes
/// here with a hand that it allows.
pub(in crate::strategy) type HandValues = Vec<Option<Vec<f64>>>;

impl HeadsUp<'_> {
    /// Whether the strategy was trained with an entry for all that a walk visits.
    pub(in crate::strategy) fn is_table(&self) -> bool {
        let training = self.strategy.training.as_ref();
        training.is_some_and(|training| training.setup.entry.has_poker_tables)
    }

    /// The size of a walk from the start of `line`, on the boards that start with `dealt`.
    pub(in crate::strategy) fn work(&self, line: LineId, dealt: &Dealt) -> f64 {
        let rules = self.rules;
        let symmetry = self.symmetry().intersection(self.symmetry_on(dealt)).len() as f64;
        let hands = [0, 1].map(|player| rules.hands(player).len() as f64);
        let mut unseen = rules.undealt().without(dealt.cards()).len() - rules.private_cards;
        let (mut boards, mut entries) = (1.0, 0.0);
        for round in line.round..rules.rounds.len() {
            let cards = if round < dealt.rounds { 0 } else { rules.rounds[round].board_cards };
            boards *= choose(unseen, cards) as f64;
            for index in self.betting.descendants(line, round) {
                let betting = self.betting.betting(LineId { round, index });
                entries +=
                    boards * (0..2).map(|p| hands[p] * betting.entries(p) as f64).sum::<f64>();
            }
            unseen -= cards;
        }
        let is_keyed = self.strategy.keyed().is_some();
        entries / symmetry * if is_keyed { KEYED_COST } else { 1.0 }
    }

    fn symmetry_on(&self, dealt: &Dealt) -> SuitGroup {
        dealt.deals.iter().fold(SuitGroup::of(self.rules), |group, &cards| group.fixing(cards))
    }

    pub(in crate::strategy) fn values(
        &self,
        situation: &Situation,
        ranges: &Ranges,
    ) -> Result<HandValues> {
        let (player, line) = (situation.player, self.betting.line(&situation.betting));
        let round = line.round;
        let entries = self.betting.betting(line).decision(&situation.betting).entries();
        let known = OnceLock::new();
        let observer = |found: &CounterfactualValues| {
            if found.state.line.round == round {
                let values = |hand| entries.clone().map(|entry| found.value(hand, entry)).collect();
                let hands = found.hands().enumerate().map(|(index, hand)| (hand, values(index)));
                known.get_or_init(|| (found.symmetry(), BTreeMap::<_, Vec<f64>>::from_iter(hands)));
            }
        };
        let steered =
            Steered { policy: self, round, path: situation.betting.moves_in(round).collect() };
        let question =
            Question { observer: Some(&observer), ..Question::value(player, self, &steered) };
        Walk::new(self.rules, self.start(situation, ranges), question)?.run()?;
        let of_hand = |&hand: &CardSet| {
            let (symmetry, values) = known.get()?;
            let opposing = Some(ranges.opposing(player, hand)).filter(|&reach| reach > 0.0)?;
            Some(values.get(&symmetry.canonical(hand).0)?.iter().map(|v| v / opposing).collect())
        };
        Ok(ranges.hands[player].iter().map(of_hand).collect())
    }

    /// The start of the round, but with the opponent's range as it is at the decision.
    fn start(&self, situation: &Situation, ranges: &Ranges) -> Start {
        let mut hands: BTreeMap<CardSet, [Option<f64>; 2]> = BTreeMap::new();
        for player in 0..2 {
            for (&hand, &reach) in ranges.hands[player].iter().zip(&ranges.reach[player]) {
                let weight = if player == situation.player { 1.0 } else { reach };
                hands.entry(hand).or_default()[player] = Some(weight);
            }
        }
        let PublicState { line, deals, .. } = self.state(&situation.betting, &situation.dealt);
        let symmetry = self.symmetry_on(&situation.dealt);
        let hands = hands.into_iter().map(|(cards, weights)| StartingHand { cards, weights });
        Start { line, deals, hands: hands.collect(), symmetry }
    }
}

/// A policy that heads straight for one decision. A rare line then loses no precision, and the lines
/// that miss the decision cost nothing.
struct Steered<'a> {
    policy: &'a dyn Policy,
    round: usize,
    /// The round's moves up to the decision.
    path: Vec<Move>,
}

impl Policy for Steered<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.policy.symmetry()
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.policy.rows(state, player, hands, rows)?;
        let decisions =
            state.betting.decisions[player].iter().filter(|_| state.line.round == self.round);
        for decision in decisions.filter(|decision| !decision.history.starts_with(&self.path)) {
            let onward = self.path.strip_prefix(&decision.history[..]);
            let chosen = onward.map_or(decision.moves[0], |onward| onward[0]);
            for row in rows.chunks_exact_mut(state.betting.entries(player)) {
                let cells = row[decision.entries()].iter_mut().zip(&*decision.moves);
                cells.for_each(|(cell, &option)| *cell = f32::from(option == chosen));
            }
        }
        Ok(())
    }
}
