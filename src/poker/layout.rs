//! What a pass needs to know of a game, apart from its boards.

use fearless_simd::Level;

use super::betting_table::{BettingTable, RoundTable};
use super::kernel::LANES;
use super::plan::Plan;
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::{Ranking, Rules};
use crate::game::poker::symmetry::SuitGroup;

/// Where a walk over the game begins: the start of a round on one line.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub round: usize,
    pub line: usize,
    /// The cards dealt for each round up to `round`, without those of [`Rules::board`]. Those of
    /// the first round may be left empty, and are then dealt by the walk.
    pub deals: [CardSet; MAX_ROUNDS],
    /// Every hand that either player may hold, in rising order, with each player's weight.
    /// A hand of weight 0 still gets values; one of weight `None` is left out.
    pub hands: Vec<(CardSet, [Option<f64>; 2])>,
    /// Renamings that preserve the deck, the cards dealt, the weights and all strategies used.
    pub symmetry: SuitGroup,
}

impl Start {
    /// The start of the game.
    pub(crate) fn of(rules: &Rules) -> Self {
        let unseen = rules.undealt();
        let weight = |player, hand| {
            (rules.weight(player, hand) > 0.0).then(|| rules.dealt_weight(player, hand))
        };
        let weights = |hand| [0, 1].map(|player| weight(player, hand));
        let hands =
            unseen.subsets(rules.private_cards).into_iter().map(|hand| (hand, weights(hand)));
        Self {
            round: 0,
            line: 0,
            deals: [CardSet::EMPTY; MAX_ROUNDS],
            hands: hands.filter(|(_, weights)| *weights != [None; 2]).collect(),
            symmetry: SuitGroup::of(rules),
        }
    }
}

/// A round of the walk.
pub(super) struct Stage {
    pub round: usize,
    /// The public cards dealt on entering it.
    pub cards: usize,
    /// The probability of each such deal, given both hands.
    pub chance: f64,
    pub table: RoundTable,
    pub plans: [Plan; 2],
    /// What each player puts in on the way to each closing call.
    pub raises: Vec<f64>,
}

/// The rounds from a start on, and the scales that keep every value within 1.
pub(super) struct Layout {
    pub start: Start,
    pub stages: Vec<Stage>,
    /// The deck, less the cards on the board at the start.
    pub unseen: CardSet,
    pub board: CardSet,
    pub ranking: Ranking,
    /// What each player has in the pot at the start, blinds of the first round aside.
    pub stake: f64,
    /// A power of two that chips are multiplied by.
    pub chip_scale: f64,
    /// A power of two that each player's weights are multiplied by.
    pub reach_scale: [f64; 2],
    /// The sum, over pairs of hands that share no card, of the product of their weights.
    pub pair_weight: f64,
    /// Whether the players may hold the same hands.
    pub same_hands: bool,
    pub level: Level,
}

impl Layout {
    pub(super) fn new(rules: &Rules, start: Start) -> Self {
        let betting = BettingTable::new(rules);
        let board = start.deals.iter().fold(rules.given(), |board, &deal| board.union(deal));
        let unseen = rules.deck.without(board);
        let is_dealt = start.deals[start.round].len() == rules.rounds[start.round].board_cards;
        let mut left = unseen.len() - 2 * rules.private_cards;
        let mut stages = Vec::new();
        if !is_dealt {
            stages.push(Stage::new(&RoundTable::passage(), start.round, (0, left), false));
        }
        for (round, table) in betting.rounds.iter().enumerate().skip(start.round) {
            let cards = if stages.is_empty() { 0 } else { rules.rounds[round].board_cards };
            stages.push(Stage::new(table, round, (cards, left), round + 1 == rules.rounds.len()));
            left -= cards;
        }
        let stake = match start.round {
            0 => 0.0,
            round => betting.start_of(rules, round, start.line).spent(0),
        };
        let most = |stage: &Stage| stage.raises.iter().copied().fold(0.0, f64::max);
        let total = |player: usize| start.hands.iter().filter_map(|hand| hand.1[player]).sum();
        Self {
            unseen,
            board,
            ranking: rules.ranking,
            stake,
            chip_scale: scale_to_one(stake + stages.iter().map(most).sum::<f64>()),
            reach_scale: [0, 1].map(|player| scale_to_one(total(player))),
            pair_weight: pair_weight(&start),
            same_hands: start.hands.iter().all(|(_, [one, two])| one.is_some() == two.is_some()),
            level: crate::system::simd::level(),
            stages,
            start,
        }
    }

    pub(super) fn is_last(&self, stage: usize) -> bool {
        stage + 1 == self.stages.len()
    }

    /// A board of the last round is one job. An earlier one is far larger, so each line is a job.
    pub(super) fn lines_a_job(&self) -> usize {
        if self.is_last(1) { self.stages[0].raises.len() } else { 1 }
    }

    /// The most tiles that one player's hands fill.
    pub(super) fn widest(&self) -> usize {
        self.start.hands.len().div_ceil(LANES)
    }

    /// What turns a scaled value of `player` into chips times the opponent's weights.
    pub(super) fn unscale(&self, player: usize) -> f64 {
        1.0 / (self.chip_scale * self.reach_scale[1 - player])
    }
}

impl Stage {
    fn new(table: &RoundTable, round: usize, (cards, left): (usize, usize), is_last: bool) -> Self {
        Self {
            round,
            cards,
            chance: 1.0 / choose(left, cards) as f64,
            table: table.clone(),
            plans: [0, 1].map(|player| Plan::new(table, player, is_last)),
            raises: table.calls.iter().map(|call| call.put_in[0]).collect(),
        }
    }
}

/// The power of two that brings `size` to between a half and 1.
fn scale_to_one(size: f64) -> f64 {
    libm::ldexp(1.0, (-libm::frexp(size).1).min(f64::MAX_EXP - 1))
}

fn pair_weight(start: &Start) -> f64 {
    let weights = || start.hands.iter().map(|&(hand, w)| (hand, w.map(|w| w.unwrap_or(0.0))));
    let (mut total, mut by_card) = (0.0, [0.0; 52]);
    for (hand, [_, weight]) in weights() {
        total += weight;
        hand.cards().for_each(|card| by_card[usize::from(card.0)] += weight);
    }
    let met = |hand: CardSet, twin: f64| {
        let blocked: f64 = hand.cards().map(|card| by_card[usize::from(card.0)]).sum();
        total - blocked + twin * (hand.len() - 1) as f64
    };
    weights().map(|(hand, [weight, twin])| weight * met(hand, twin)).sum()
}
