//! What each hand is worth once a round is over: the costly part of any value, which is remembered.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::HeadsUp;
use super::ranges::Ranges;
use super::showdown::Matchups;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::situation::Dealt;
use crate::poker::{
    Exit, Goal, LaterValues, LineId, Policy, Question, SampledBoards, Start, StartingHand,
    later_values,
};

/// Sizes of walks, in entries of a table.
pub(in crate::strategy) mod work {
    /// Well under a second.
    pub(in crate::strategy) const INSTANT: f64 = 4e7;
    /// Some seconds.
    pub(in crate::strategy) const SECONDS: f64 = 1e9;
    /// Up to a minute.
    pub(in crate::strategy) const A_MINUTE: f64 = 1e10;
    /// Some minutes. It covers any checkpoint's tables that one machine can train.
    pub(in crate::strategy) const MINUTES: f64 = 5e10;
    /// Up to a day.
    pub(in crate::strategy) const A_DAY: f64 = 2e13;
}

/// An entry that is found by its key costs as much as this many of a table.
const KEYED_COST: f64 = 20.0;

/// The same for an entry of the last round that the bucketed showdown takes.
const BUCKETED_COST: f64 = 0.125;

/// The values that are remembered. Each takes at most 12 KB.
const REMEMBERED: usize = 2048;

/// The engine subtracts what a hand blocks in 32 bits. A hand that leaves less than this share of the
/// opponent's reach is valued again, without the hands that it blocks.
const NEARLY_BLOCKED: f64 = 1e-3;

/// One round on one board, whose closing calls are to be valued.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub heads_up: &'a HeadsUp<'a>,
    pub line: LineId,
    pub dealt: Dealt,
    /// Only their hands and symmetry count, as each exit has its own reach.
    pub ranges: &'a Ranges,
    /// What is wanted for each player.
    pub goals: [Option<Goal>; 2],
    pub sample: Option<SampledBoards>,
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    line: LineId,
    dealt: Dealt,
    call: usize,
    player: usize,
    sample: Option<SampledBoards>,
}

/// The values that a strategy gave lately, the newest last.
#[derive(Default)]
pub(in crate::strategy) struct RecentValues(Mutex<VecDeque<(Key, Arc<LaterValues>)>>);

impl RecentValues {
    fn items(&self) -> MutexGuard<'_, VecDeque<(Key, Arc<LaterValues>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, key: Key) -> Option<Arc<LaterValues>> {
        let mut items = self.items();
        let index = items.iter().rposition(|item| item.0 == key)?;
        let item = items.remove(index)?;
        items.push_back(item);
        items.back().map(|item| Arc::clone(&item.1))
    }

    fn add(&self, key: Key, values: &Arc<LaterValues>) {
        let mut items = self.items();
        if items.len() >= REMEMBERED {
            items.pop_front();
        }
        items.push_back((key, Arc::clone(values)));
    }
}

impl HeadsUp<'_> {
    /// Whether the strategy was trained with an entry for all that a walk visits.
    pub(in crate::strategy) fn is_table(&self) -> bool {
        let training = self.strategy.training.as_ref();
        training.is_some_and(|training| training.setup.entry.has_poker_tables)
    }

    /// Whether values may come from a sample of boards or deals. That saves little where each needs a chunk
    /// of a table, or a solve.
    pub(in crate::strategy) fn may_be_sampled(&self) -> bool {
        !self.is_table() && self.strategy.resolves().is_none()
    }

    /// The size of a walk from the start of `line`, on the boards that start with `dealt`.
    pub(in crate::strategy) fn work(&self, line: LineId, dealt: &Dealt) -> f64 {
        let rounds = self.work_by_round(line, dealt);
        let symmetry = self.symmetry_on(dealt).len() as f64;
        rounds.iter().map(|round| round.boards * round.entries).sum::<f64>() / symmetry
    }

    /// The most entries that follow the start of `round`, on one line and one board.
    pub(in crate::strategy) fn largest_subgame(&self, round: usize) -> f64 {
        let (hands, lines) = (self.hand_counts(), self.betting.lines(round));
        let sizes = lines.map(|line| self.entries_by_round(line, round + 1, hands));
        let total = |rounds: Vec<RoundSize>| rounds.iter().map(|of| of.boards * of.entries).sum();
        sizes.map(total).fold(0.0, f64::max)
    }

    fn hand_counts(&self) -> [f64; 2] {
        [0, 1].map(|player| self.rules.hands(player).len() as f64)
    }

    fn work_by_round(&self, line: LineId, dealt: &Dealt) -> Vec<RoundSize> {
        let resolved = self.strategy.resolves().map(|resolving| &resolving.resolver);
        let mut sizes = self.entries_by_round(line, dealt.rounds, self.hand_counts());
        for (round, size) in (line.round..).zip(&mut sizes) {
            size.entries *= match resolved {
                // Once its first cards are dealt, one solve serves all that follows.
                Some(resolver) if (dealt.rounds..=round).contains(&resolver.round) => {
                    resolver.passes()
                }
                _ if self.strategy.keyed().is_some() => KEYED_COST,
                _ => 1.0,
            };
        }
        sizes
    }

    /// From the start of `line`, where so many rounds have been `dealt`.
    fn entries_by_round(&self, line: LineId, dealt: usize, hands: [f64; 2]) -> Vec<RoundSize> {
        let rules = self.rules;
        let shown: usize = rules.rounds[..dealt].iter().map(|round| round.board_cards).sum();
        let mut unseen = rules.undealt().len() - shown - rules.private_cards;
        let (mut boards, mut sizes) = (1.0, Vec::new());
        for round in line.round..rules.rounds.len() {
            let cards = if round < dealt { 0 } else { rules.rounds[round].board_cards };
            boards *= choose(unseen, cards) as f64;
            let of_line = |index| {
                let betting = self.betting.betting(LineId { round, index });
                (0..2).map(|p| hands[p] * betting.entries(p).max(1) as f64).sum::<f64>()
            };
            let entries: f64 = self.betting.descendants(line, round).map(of_line).sum();
            sizes.push(RoundSize { boards, entries });
            unseen -= cards;
        }
        sizes
    }
}

struct RoundSize {
    boards: f64,
    /// On each board.
    entries: f64,
}

impl Round<'_> {
    /// The size of the walk that `exits` still need, and of one way to deal all the cards after them.
    pub(super) fn work(&self, exits: &[Exit]) -> [f64; 2] {
        let (heads_up, rules) = (self.heads_up, self.heads_up.rules);
        let is_bucketed = heads_up.buckets().is_some()
            && self.ranges.hands[0] == self.ranges.hands[1]
            && rules.no_limit.is_none()
            && rules.rake.is_none();
        let (mut all, mut one) = (0.0, 0.0);
        for exit in exits {
            let mut rounds = heads_up.work_by_round(self.line_after(exit), &self.dealt);
            if let [_, .., last] = &mut rounds[..] {
                last.entries *= if is_bucketed { BUCKETED_COST } else { 1.0 };
            }
            let passes = self.players().filter(|&player| self.recall(exit, player).is_none());
            let passes = passes.count() as f64;
            all += passes * rounds.iter().map(|round| round.boards * round.entries).sum::<f64>();
            one += rounds.iter().map(|round| round.entries).sum::<f64>();
        }
        [all / self.ranges.symmetry.len() as f64, 2.0 * one]
    }

    /// Each player's values after each of `exits`. Those of a player with no goal are empty.
    pub(super) fn later_values(&self, exits: &[Exit]) -> Result<Vec<[Arc<LaterValues>; 2]>> {
        let recall = |exit| [0, 1].map(|player| self.recall(exit, player));
        let mut known: Vec<_> = exits.iter().map(recall).collect();
        let lacks = |index: &usize| self.players().any(|player| known[*index][player].is_none());
        let wanted: Vec<_> = (0..exits.len()).filter(lacks).collect();
        // With more rounds to come, lines share no chunks, and one that is done survives a stop.
        let is_long = self.dealt.rounds + 1 < self.heads_up.rules.rounds.len();
        let together = if is_long && self.sample.is_none() { 1 } else { usize::MAX };
        for group in wanted.chunks(together) {
            let walked: Vec<_> = group.iter().map(|&index| exits[index].clone()).collect();
            for (&index, mut both) in group.iter().zip(self.walk(&walked)?) {
                for player in self.players() {
                    self.refine(&exits[index], player, &mut both[player].hands)?;
                    let values = Arc::new(std::mem::take(&mut both[player]));
                    let keys = self.key(&exits[index], player).into_iter();
                    keys.for_each(|key| self.heads_up.strategy.recent.add(key, &values));
                    known[index][player] = Some(values);
                }
            }
        }
        Ok(known.into_iter().map(|both| both.map(Option::unwrap_or_default)).collect())
    }

    fn players(&self) -> impl Iterator<Item = usize> + use<'_> {
        (0..2).filter(|&player| self.goals[player].is_some())
    }

    fn line_after(&self, exit: &Exit) -> LineId {
        match self.dealt.rounds {
            0 => self.line,
            _ => self.heads_up.betting.child(self.line, exit.call),
        }
    }

    /// `None` for values that only this question has.
    fn key(&self, exit: &Exit, player: usize) -> Option<Key> {
        let Self { line, dealt, sample, .. } = *self;
        self.ranges.are_whole.then_some(Key { line, dealt, call: exit.call, player, sample })
    }

    fn recall(&self, exit: &Exit, player: usize) -> Option<Arc<LaterValues>> {
        self.heads_up.strategy.recent.get(self.key(exit, player)?)
    }

    fn walk(&self, exits: &[Exit]) -> Result<Vec<[LaterValues; 2]>> {
        let mut hands: BTreeMap<CardSet, [Option<f64>; 2]> = BTreeMap::new();
        for (player, held) in self.ranges.hands.iter().enumerate() {
            held.iter().for_each(|&hand| hands.entry(hand).or_default()[player] = Some(1.0));
        }
        let hands = hands.into_iter().map(|(cards, weights)| StartingHand { cards, weights });
        let (line, deals, symmetry) = (self.line, self.dealt.deals, self.ranges.symmetry);
        let start = Start { line, deals, hands: hands.collect(), symmetry };
        let question = Question::new(self.goals.each_ref().map(Option::as_slice), self.heads_up);
        later_values(self.heads_up.rules, start, question, exits, self.sample)
    }

    /// Values again the hands that block nearly all of the opponent's reach. Each of them blocks the
    /// opponent's likeliest hand, so every turn of the loop drops at least that one.
    fn refine(&self, exit: &Exit, player: usize, values: &mut [f64]) -> Result<()> {
        let (hands, mut exit) = (&self.ranges.hands, exit.clone());
        let met = Matchups::new(hands).unblocked(player, &exit.reach[1 - player]);
        let mut doubtful: Vec<_> = (0..met.len()).filter(|&hand| met[hand] > 0.0).collect();
        (0..met.len()).filter(|&hand| met[hand] == 0.0).for_each(|hand| values[hand] = 0.0);
        let goals = [0, 1].map(|side| self.goals[side].filter(|_| side == player));
        loop {
            let total: f64 = exit.reach[1 - player].iter().sum();
            doubtful.retain(|&hand| met[hand] < NEARLY_BLOCKED * total);
            if doubtful.is_empty() {
                return Ok(());
            }
            for (other, reach) in hands[1 - player].iter().zip(&mut exit.reach[1 - player]) {
                if doubtful.iter().all(|&hand| hands[player][hand].overlaps(*other)) {
                    *reach = 0.0;
                }
            }
            let again = Self { goals, ..*self }.walk(std::slice::from_ref(&exit))?;
            doubtful.iter().for_each(|&hand| values[hand] = again[0][player].hands[hand]);
        }
    }
}
