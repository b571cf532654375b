//! The information sets of a poker subtree, in real suits, in the order of a checkpoint's chunks.

use std::ops::RangeInclusive;

use super::figures::RoundFigures;
use super::row::{Row, Visitor};
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::moves::Move;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::poker::{BettingTree, LineId, Policy, PublicState};
use crate::strategy::Spot;
use crate::strategy::poker::HeadsUp;
use crate::strategy_file::PokerTable;
use crate::{Error, Result};

/// The decisions whose betting and board start with these, in some rounds.
#[derive(Clone, Copy)]
pub(super) struct Subtree {
    betting: Betting,
    dealt: Dealt,
    first_round: usize,
    last_round: usize,
}

impl Subtree {
    pub(super) fn new(rules: &Rules, spot: &Spot, street: Option<&str>) -> Result<Self> {
        let (betting, dealt) = spot.prefix(rules)?;
        let (mut first_round, mut last_round) = (betting.round(), rules.rounds.len() - 1);
        if let Some(street) = street {
            let round = rules.read_street(street)?;
            if round < first_round {
                return Err(Error::Invalid(format!(
                    "the history `{betting}` is past {}; shorten it, or name a later street",
                    rules.street(round)
                )));
            }
            (first_round, last_round) = (round, round);
        }
        Ok(Self { betting, dealt, first_round, last_round })
    }

    fn rounds(&self) -> RangeInclusive<usize> {
        self.first_round..=self.last_round
    }

    /// Whether `moves` in `round` are at or past those of the subtree's start.
    fn allows(&self, round: usize, moves: &[Move]) -> bool {
        moves.starts_with(&self.betting.moves_in(round).collect::<Vec<_>>())
    }

    /// The lines of the next round that follow `line` and are in the subtree, or lead to it.
    fn children(&self, tree: &BettingTree, line: LineId) -> Vec<LineId> {
        let calls = tree.betting(line).calls.iter().enumerate();
        let calls = calls.filter(|(_, call)| self.allows(line.round, &call.history));
        calls.map(|(call, _)| tree.child(line, call)).collect()
    }

    pub(super) fn has(&self, rules: &Rules, key: &str) -> bool {
        rules.read_infoset(key).is_ok_and(|(at, _)| {
            let allowed =
                |round| self.allows(round, &at.betting.moves_in(round).collect::<Vec<_>>());
            self.rounds().contains(&at.betting.round())
                && at.dealt.agrees_with(&self.dealt)
                && (0..=self.betting.round()).all(allowed)
        })
    }

    pub(super) fn count(&self, heads_up: &HeadsUp) -> u128 {
        let rules = heads_up.rules;
        let (mut boards, mut sets, mut lines) = (1_u128, 0_u128, vec![LineId::default()]);
        for round in 0..=self.last_round {
            if round > 0 {
                lines =
                    lines.iter().flat_map(|&line| self.children(heads_up.betting, line)).collect();
            }
            let board = rules.public_cards(&self.dealt.first(round + 1));
            if round >= self.dealt.rounds {
                let cards = rules.rounds[round].board_cards;
                let unseen =
                    rules.deck.len() + cards - rules.board_size(round) - rules.private_cards;
                boards = boards.saturating_mul(choose(unseen, cards).into());
            }
            for player in (0..2).filter(|_| self.rounds().contains(&round)) {
                let hands =
                    rules.hands(player).iter().filter(|hand| !hand.0.overlaps(board)).count();
                let decisions = lines
                    .iter()
                    .flat_map(|&line| &heads_up.betting.betting(line).decisions[player])
                    .filter(|d| self.allows(round, &d.history));
                sets =
                    sets.saturating_add(boards.saturating_mul((hands * decisions.count()) as u128));
            }
        }
        sets
    }

    pub(super) fn each(
        &self,
        heads_up: &HeadsUp,
        only_listed: bool,
        with_values: bool,
        visit: &mut Visitor,
    ) -> Result<()> {
        let hands =
            [0, 1].map(|player| heads_up.rules.hands(player).iter().map(|hand| hand.0).collect());
        let file = heads_up.file().filter(|_| only_listed);
        let mut traversal = Traversal { subtree: self, heads_up, hands, file, with_values, visit };
        traversal.boards(&[LineId::default()], Dealt::default()).map(drop)
    }
}

/// Each method says whether the visitor wants more.
struct Traversal<'a, 'b> {
    subtree: &'a Subtree,
    heads_up: &'a HeadsUp<'a>,
    hands: [Vec<CardSet>; 2],
    /// The strategy's file, if only what that lists is wanted.
    file: Option<&'a PokerTable>,
    with_values: bool,
    visit: &'a mut Visitor<'b>,
}

impl Traversal<'_, '_> {
    /// Deals the next round, and visits it on each of `lines`.
    fn boards(&mut self, lines: &[LineId], dealt: Dealt) -> Result<bool> {
        let (rules, round) = (self.heads_up.rules, dealt.rounds);
        let deals: Vec<_> = match round < self.subtree.dealt.rounds {
            true => vec![self.subtree.dealt.first(round + 1)],
            false => rules.next_deals(dealt).collect(),
        };
        for dealt in deals {
            for &line in lines {
                let state = self.heads_up.state_on(line, &dealt);
                let is_all_in = state.betting.is_all_in();
                if is_all_in || self.file.is_some_and(|file| !file.lists_from(&state)) {
                    continue;
                }
                if self.subtree.rounds().contains(&round) && !self.round(state, &dealt)? {
                    return Ok(false);
                }
                let next = || self.subtree.children(self.heads_up.betting, line);
                if round < self.subtree.last_round && !self.boards(&next(), dealt)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn round(&mut self, state: PublicState, dealt: &Dealt) -> Result<bool> {
        let rules = self.heads_up.rules;
        let start = self.heads_up.betting.start_of(rules, state.line);
        let (mut key, board) = (String::new(), rules.write_board(dealt));
        let mut figures = None;
        for player in 0..2 {
            let listed = self.file.map(|file| file.hands(&state, player));
            let possible = (listed.as_ref().unwrap_or(&self.hands[player]))
                .iter()
                .filter(|&&hand| rules.can_hold(player, hand, state.board));
            let hands: Vec<_> = possible.copied().collect();
            let names: Vec<_> = hands.iter().map(CardSet::to_string).collect();
            let width = state.betting.entries(player);
            let (mut rows, mut listed) = (vec![0.0; hands.len() * width], Vec::new());
            if rows.is_empty() {
                continue;
            }
            self.heads_up.rows(&state, player, &hands, &mut rows)?;
            if self.file.is_some() {
                listed.resize(rows.len(), None);
                self.heads_up.listed_rows(&state, player, &hands, &mut listed)?;
            }
            if self.with_values && figures.is_none() {
                let is_first = state.line.round == self.subtree.betting.round();
                let from = if is_first { self.subtree.betting } else { start };
                figures = Some(RoundFigures::new(self.heads_up, from, *dealt)?);
            }
            let rows: Vec<_> = rows.into_iter().map(f64::from).collect();
            let decisions = state.betting.decisions[player].iter();
            for decision in decisions.filter(|d| self.subtree.allows(state.line.round, &d.history))
            {
                let betting = decision.after(rules, start);
                let (history, actions) = (betting.to_string(), &betting.move_names(rules));
                let valued = figures.as_ref().and_then(|all| Some((all, all.decision(&betting)?)));
                for (index, (name, row)) in names.iter().zip(rows.chunks_exact(width)).enumerate() {
                    key.clear();
                    key.extend([&history, ":", name, ":", &board]);
                    let figures = valued.and_then(|(all, at)| all.of(at, hands[index]));
                    let (probabilities, figures) =
                        (&row[decision.entries()], figures.unwrap_or_default());
                    let row = Row { player, key: &key, actions, probabilities, figures };
                    let is_wanted =
                        listed.get(index * width + decision.first).is_none_or(Option::is_some);
                    if is_wanted && !(self.visit)(row)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}
