//! The rounds of a game from some start on: all that a pass needs to know, apart from the boards.

use std::sync::Arc;

use fearless_simd::Level;

use super::betting_tree::{BettingTree, LineId, RoundBetting};
use super::round_program::RoundProgram;
use super::table_index::TableIndex;
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::{Rake, Ranking, Rules};
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::LANES;

/// One betting round, on one line and one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PublicState<'a> {
    pub line: LineId,
    /// The cards dealt for each round so far, without those given by the rules.
    pub deals: [CardSet; MAX_ROUNDS],
    /// All the public cards.
    pub board: CardSet,
    pub betting: &'a RoundBetting,
}

impl<'a> PublicState<'a> {
    /// The round of `line`, on the boards that start with `dealt`.
    pub(crate) fn new(rules: &Rules, tree: &'a BettingTree, line: LineId, dealt: &Dealt) -> Self {
        let dealt = dealt.first(line.round + 1);
        let board = rules.public_cards(&dealt);
        Self { line, deals: dealt.deals, board, betting: tree.betting(line) }
    }

    pub(crate) fn dealt(&self) -> Dealt {
        Dealt { deals: self.deals, rounds: self.line.round + 1 }
    }
}

/// A hand that either player may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StartingHand {
    pub cards: CardSet,
    /// For each player. A hand of weight 0 still gets values; one of weight `None` is left out.
    pub weights: [Option<f64>; 2],
}

/// Where a pass over the game begins: the start of a round on one line.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub line: LineId,
    /// The cards dealt for each round up to that of `line`, without those of [`Rules::board`]. Those
    /// of the first round may be left empty, and are then dealt by the pass.
    pub deals: [CardSet; MAX_ROUNDS],
    /// In rising order.
    pub hands: Vec<StartingHand>,
    /// Renamings that preserve the deck, the cards dealt, the weights and all strategies used.
    pub symmetry: SuitGroup,
}

impl Start {
    /// The start of the game.
    pub(crate) fn of(rules: &Rules) -> Self {
        let weight = |player, hand| {
            (rules.weight(player, hand) > 0.0).then(|| rules.dealt_weight(player, hand))
        };
        let hand = |cards| StartingHand { cards, weights: [0, 1].map(|p| weight(p, cards)) };
        let hands = rules.undealt().subsets(rules.private_cards).into_iter().map(hand);
        Self {
            line: LineId::default(),
            deals: [CardSet::EMPTY; MAX_ROUNDS],
            hands: hands.filter(|hand| hand.weights != [None; 2]).collect(),
            symmetry: SuitGroup::of(rules),
        }
    }

    /// The same without the hands of `player` that have no weight.
    pub(crate) fn reached_by(mut self, player: usize) -> Self {
        self.hands.retain_mut(|hand| {
            hand.weights[player] = hand.weights[player].filter(|&weight| weight > 0.0);
            hand.weights != [None; 2]
        });
        self
    }

    /// The sum of `player`'s weights.
    pub(crate) fn weight(&self, player: usize) -> f64 {
        self.hands.iter().filter_map(|hand| hand.weights[player]).sum()
    }

    /// The sum, over pairs of hands that share no card, of the product of their weights.
    fn pair_weight(&self) -> f64 {
        let weights =
            || self.hands.iter().map(|hand| (hand.cards, hand.weights.map(|w| w.unwrap_or(0.0))));
        let (mut total, mut by_card) = (0.0, [0.0; 52]);
        for (hand, [_, weight]) in weights() {
            total += weight;
            hand.cards().for_each(|card| by_card[usize::from(card.0)] += weight);
        }
        let unblocked = |hand: CardSet, same_hand: f64| {
            let blocked: f64 = hand.cards().map(|card| by_card[usize::from(card.0)]).sum();
            total - blocked + same_hand * (hand.len() - 1) as f64
        };
        weights().map(|(hand, [weight, same_hand])| weight * unblocked(hand, same_hand)).sum()
    }

    /// The same start, merging suits only as far as `symmetry` allows too.
    pub(crate) fn within(self, symmetry: Option<SuitGroup>) -> Self {
        Self { symmetry: self.symmetry.intersection(symmetry.unwrap_or(SuitGroup::ALL)), ..self }
    }
}

/// A round of the pass.
pub(in crate::poker) struct Round {
    /// The first line that follows the start. The pass numbers the round's lines from this one.
    first_line: LineId,
    /// False for the round that only deals the first cards, where those come before any betting.
    has_betting: bool,
    /// The public cards dealt on entering it.
    pub cards: usize,
    /// The probability of each such deal, given both hands.
    pub chance: f64,
}

impl Round {
    /// Its number in the rules.
    pub(in crate::poker) fn number(&self) -> usize {
        self.first_line.round
    }
}

/// A game's betting, compiled once for all its starts.
pub(in crate::poker) struct CompiledBetting {
    pub tree: BettingTree,
    /// By shape and player.
    programs: Vec<[RoundProgram; 2]>,
}

impl CompiledBetting {
    pub(in crate::poker) fn new(rules: &Rules) -> Arc<Self> {
        let tree = BettingTree::new(rules);
        let compile = |(shape, is_last)| {
            [0, 1].map(|player| RoundProgram::new(shape, player, is_last, rules.rake.is_some()))
        };
        Arc::new(Self { programs: tree.shapes().into_iter().map(compile).collect(), tree })
    }
}

/// A game from some start, and the scales that keep every value within 1. A round's *depth* counts
/// from the start, and so do the numbers of its lines.
pub(in crate::poker) struct PublicTree {
    pub start: Start,
    /// By depth.
    pub rounds: Vec<Round>,
    pub index: TableIndex,
    compiled: Arc<CompiledBetting>,
    /// The deck, less the cards on the board at the start.
    pub unseen: CardSet,
    pub board: CardSet,
    pub ranking: Ranking,
    pub rake: Option<Rake>,
    pub is_no_limit: bool,
    /// A power of two that chips are multiplied by.
    pub chip_scale: f64,
    /// A power of two that each player's weights are multiplied by.
    pub reach_scale: [f64; 2],
    /// [That](Start::pair_weight) of the start.
    pub pair_weight: f64,
    /// How many hands each player may hold.
    pub held: [usize; 2],
    /// Whether the players may hold the same hands.
    pub same_hands: bool,
    pub level: Level,
}

impl PublicTree {
    pub(in crate::poker) fn new(rules: &Rules, start: Start) -> Self {
        Self::sharing(rules, CompiledBetting::new(rules), start)
    }

    pub(in crate::poker) fn sharing(
        rules: &Rules,
        compiled: Arc<CompiledBetting>,
        start: Start,
    ) -> Self {
        let betting = &compiled.tree;
        let board = start.deals.iter().fold(rules.given(), |board, &deal| board.union(deal));
        let (unseen, first) = (rules.deck.without(board), start.line.round);
        let mut left = unseen.len() - 2 * rules.private_cards;
        let mut rounds = Vec::new();
        if start.deals[first].len() < rules.rounds[first].board_cards {
            rounds.push(Round {
                first_line: start.line,
                has_betting: false,
                cards: 0,
                chance: 1.0,
            });
        }
        for round in first..rules.rounds.len() {
            let cards = if rounds.is_empty() { 0 } else { rules.rounds[round].board_cards };
            let first_line = LineId { round, index: betting.descendants(start.line, round).start };
            let chance = 1.0 / choose(left, cards) as f64;
            rounds.push(Round { first_line, has_betting: true, cards, chance });
            left -= cards;
        }
        let is_shared =
            |hand: &StartingHand| hand.weights[0].is_some() == hand.weights[1].is_some();
        let betting_of = |depth: usize, line| line_betting(betting, &rounds[depth], line);
        Self {
            index: TableIndex::new(rounds.len(), rules.no_limit.is_some(), betting_of),
            unseen,
            board,
            ranking: rules.ranking,
            rake: rules.rake,
            is_no_limit: rules.no_limit.is_some(),
            chip_scale: scale_to_one(largest_stake(betting, start.line, rules.rounds.len() - 1)),
            reach_scale: [0, 1].map(|player| scale_to_one(start.weight(player))),
            pair_weight: start.pair_weight(),
            held: [0, 1]
                .map(|p| start.hands.iter().filter(|hand| hand.weights[p].is_some()).count()),
            same_hands: start.hands.iter().all(is_shared),
            level: crate::system::simd::level(),
            compiled,
            rounds,
            start,
        }
    }

    pub(in crate::poker) fn is_last(&self, depth: usize) -> bool {
        depth + 1 == self.rounds.len()
    }

    pub(in crate::poker) fn line_id(&self, depth: usize, line: usize) -> LineId {
        let LineId { round, index } = self.rounds[depth].first_line;
        LineId { round, index: index + line }
    }

    pub(in crate::poker) fn betting(&self, depth: usize, line: usize) -> &RoundBetting {
        line_betting(&self.compiled.tree, &self.rounds[depth], line)
    }

    pub(in crate::poker) fn stake(&self, depth: usize, line: usize) -> f64 {
        self.compiled.tree.stake(self.line_id(depth, line))
    }

    pub(in crate::poker) fn program(
        &self,
        depth: usize,
        line: usize,
        player: usize,
    ) -> &RoundProgram {
        &self.compiled.programs[self.betting(depth, line).shape.index()][player]
    }

    /// What the row of each of the program's payoffs is multiplied by on this line.
    pub(in crate::poker) fn factors(
        &self,
        depth: usize,
        line: usize,
        player: usize,
    ) -> impl Iterator<Item = f32> {
        let (betting, stake) = (self.betting(depth, line), self.stake(depth, line));
        self.program(depth, line, player).factors(betting, stake, self.rake, self.chip_scale)
    }

    /// The most lanes that one line sweeps.
    pub(in crate::poker) fn most_lanes(&self) -> usize {
        self.compiled
            .programs
            .iter()
            .flatten()
            .map(|program| program.lanes.len())
            .fold(0, usize::max)
    }

    /// The most tiles that one player's hands fill.
    pub(in crate::poker) fn widest(&self) -> usize {
        self.held[0].max(self.held[1]).div_ceil(LANES)
    }

    /// What turns a scaled value of `player` into chips times the opponent's weights.
    pub(in crate::poker) fn unscale(&self, player: usize) -> f64 {
        1.0 / (self.chip_scale * self.reach_scale[1 - player])
    }

    /// A hash of every line's moves and of how lines make jobs, which together place the tables.
    pub(in crate::poker) fn fingerprint(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for depth in 0..self.rounds.len() {
            for betting in self.index.lines(depth).map(|line| self.betting(depth, line)) {
                for decision in betting.decisions.iter().flatten() {
                    decision.moves.iter().for_each(|own| hasher.update(own.name().as_bytes()));
                }
                hasher.update(b"/");
            }
        }
        self.index.jobs().iter().for_each(|job| hasher.update(&(job.end as u64).to_le_bytes()));
        hasher.digest()
    }
}

fn line_betting<'a>(tree: &'a BettingTree, round: &Round, line: usize) -> &'a RoundBetting {
    let id = LineId { index: round.first_line.index + line, ..round.first_line };
    if round.has_betting { tree.betting(id) } else { tree.passage() }
}

/// The most that a player can put in on any line that follows `start`.
fn largest_stake(tree: &BettingTree, start: LineId, last_round: usize) -> f64 {
    let most = |index| {
        let line = LineId { round: last_round, index };
        let calls = tree.betting(line).calls.iter();
        tree.stake(line) + calls.map(|call| call.put_in[0]).fold(0.0, f64::max)
    };
    tree.descendants(start, last_round).map(most).fold(0.0, f64::max)
}

/// The power of two that brings `size` to between a half and 1.
fn scale_to_one(size: f64) -> f64 {
    libm::ldexp(1.0, (-libm::frexp(size).1).min(f64::MAX_EXP - 1))
}
