//! A file's probabilities for heads-up poker, in the rows that the poker engine asks for.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{MISSING_NAMED, StrategyFile};
use super::poker_rule::PokerRule;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::{SuitGroup, SuitSwap};
use crate::poker::{BettingTable, Locks, Place, Policy};
use crate::{Error, Result};

/// Probabilities that miss a sum of one by no more than this are kept as they are.
const F32_ROUNDING: f64 = 1e-6;

/// What a row takes beside its numbers: its share of a hash table, and an allocation.
const BYTES_A_ROW: u64 = 64;

/// Marks a decision of which the file says nothing.
pub(crate) const UNLISTED: f32 = -1.0;

/// One player's round, on one line and on the boards that start with `dealt`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    round: usize,
    line: usize,
    player: usize,
    dealt: Dealt,
}

impl Address {
    /// This address with ever more of its board named, from none of it to all.
    fn covering(self) -> impl Iterator<Item = Self> {
        (0..=self.dealt.rounds).map(move |rounds| Self { dealt: self.dealt.first(rounds), ..self })
    }
}

/// A row of probabilities for each hand that is listed at one address.
type Block = FxHashMap<CardSet, Box<[f32]>>;

/// As a [`Policy`], its rows are negative wherever the file says nothing.
pub(crate) struct PokerTable {
    blocks: FxHashMap<Address, Block>,
    /// The rounds on the way to each block, with its own.
    paths: FxHashSet<Address>,
    symmetry: SuitGroup,
    /// No more information sets than this are listed.
    pub most_infosets: u128,
    pub bytes: u64,
    /// Whether the file asks for uniform play wherever it says nothing.
    pub is_sparse: bool,
}

/// The `f64` with the shortest decimal that gives `number` back, so that 0.1 stays 0.1.
pub(crate) fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

impl PokerTable {
    pub(crate) fn read(file: &StrategyFile, rules: &Rules, memory: u64) -> Result<Self> {
        let betting = BettingTable::new(rules);
        let mut table = Self {
            blocks: FxHashMap::default(),
            paths: FxHashSet::default(),
            symmetry: SuitGroup::TRIVIAL,
            most_infosets: 0,
            bytes: 0,
            is_sparse: file.heading.unlisted_are_uniform,
        };
        file.each(|item| {
            PokerRule::read_each(item, rules, F32_ROUNDING, |rule| {
                Ok(table.add(rule, rules, &betting))
            })?;
            if table.bytes > memory {
                let why = "its ranges take more memory than is allowed; raise ‹memory›";
                return Err(Error::TooLarge(why.into()));
            }
            Ok(())
        })?;
        table.symmetry = SuitGroup::of(rules).filter(|swap| table.is_preserved_by(swap));
        Ok(table)
    }

    /// Says whether the rule changed anything.
    fn add(&mut self, rule: &PokerRule, rules: &Rules, betting: &BettingTable) -> bool {
        let (round, player) = (rule.betting.round(), rule.player);
        let line = betting.line(&rule.betting, round);
        let entries = betting.decision(&rule.betting).entries();
        let width = betting.rounds[round].entries(player);
        let block =
            self.blocks.entry(Address { round, line, player, dealt: rule.dealt }).or_default();
        let (known, mut changed) = (block.len(), false);
        for &hand in &rule.hands {
            let row = block.entry(hand).or_insert_with(|| vec![UNLISTED; width].into());
            if row[entries.start] == UNLISTED {
                let cells = row[entries.clone()].iter_mut().zip(&rule.probabilities);
                cells.for_each(|(cell, &probability)| *cell = probability as f32);
                changed = true;
            }
        }
        self.bytes += (block.len() - known) as u64 * (BYTES_A_ROW + 4 * width as u64);
        if known == 0 {
            self.paths.extend((0..=round).map(|round| {
                let (line, dealt) =
                    (betting.line(&rule.betting, round), rule.dealt.first(round + 1));
                Address { round, line, player, dealt }
            }));
        }
        let deals = rules.rounds[rule.dealt.rounds..round + 1].iter();
        let deals = deals.map(|round| u128::from(choose(rules.deck.len(), round.board_cards)));
        let covered = deals.fold(rule.hands.len() as u128, u128::saturating_mul);
        self.most_infosets = self.most_infosets.saturating_add(covered);
        changed
    }

    /// Whether anything is listed at `place`, or in the rounds that can follow it.
    pub(crate) fn lists_from(&self, place: &Place) -> bool {
        let mut addresses = (0..2).flat_map(|player| address(place, player).covering());
        addresses.any(|address| self.paths.contains(&address))
    }

    /// The hands of `player` for which anything is listed at `place`, in rising order.
    pub(crate) fn hands(&self, place: &Place, player: usize) -> Vec<CardSet> {
        let blocks = self.blocks(address(place, player));
        let mut hands: Vec<_> = blocks.flat_map(|block| block.keys().copied()).collect();
        hands.sort_unstable();
        hands.dedup();
        hands
    }

    fn is_preserved_by(&self, swap: SuitSwap) -> bool {
        self.blocks.iter().all(|(&address, block)| {
            let deals = address.dealt.deals.map(|cards| swap.apply(cards));
            let image = Address { dealt: Dealt { deals, ..address.dealt }, ..address };
            self.blocks.get(&image).is_some_and(|image| {
                block.iter().all(|(&hand, row)| image.get(&swap.apply(hand)) == Some(row))
            })
        })
    }

    /// The blocks that cover `address`, the one that names most of the board last.
    fn blocks(&self, address: Address) -> impl Iterator<Item = &Block> {
        address.covering().filter_map(|address| self.blocks.get(&address))
    }

    /// The message that names information sets of which the file says nothing, if there are any.
    pub(crate) fn missing(&self, file: &StrategyFile, rules: &Rules) -> Option<String> {
        let betting = BettingTable::new(rules);
        let hands = [0, 1]
            .map(|player| rules.hands(player).into_iter().map(|hand| hand.0).collect::<Vec<_>>());
        let mut search = Search { table: self, rules, betting: &betting, missing: Vec::new() };
        let _ = (0..rules.rounds.len()).try_for_each(|round| {
            (0..2 * betting.lines(round)).try_for_each(|index| {
                let (line, player, dealt) = (index / 2, index % 2, Dealt::default());
                search.below(Address { round, line, player, dealt }, &hands[player])
            })
        });
        file.missing(search.missing)
    }
}

/// A search for the first few information sets that a table lacks.
struct Search<'a> {
    table: &'a PokerTable,
    rules: &'a Rules,
    betting: &'a BettingTable,
    missing: Vec<(usize, String)>,
}

impl Search<'_> {
    /// Looks for `hands` on every board that starts as that of `address` does.
    fn below(&mut self, address: Address, hands: &[CardSet]) -> ControlFlow<()> {
        let Address { round, line, player, dealt } = address;
        let blocks: Vec<_> = self.table.blocks(address).collect();
        let lacks = |hand: CardSet, entry: usize| {
            !blocks.iter().any(|block| block.get(&hand).is_some_and(|row| row[entry] != UNLISTED))
        };
        let (rules, board) = (self.rules, self.rules.public_cards(&dealt));
        let decisions = &self.betting.rounds[round].decisions[player];
        let is_open = |&hand: &CardSet| {
            decisions.iter().any(|decision| lacks(hand, decision.first))
                && rules.can_hold(player, hand, board)
        };
        let open: Vec<_> = hands.iter().copied().filter(is_open).collect();
        if dealt.rounds <= round && !open.is_empty() {
            let mut deals = rules.next_deals(dealt);
            return deals.try_for_each(|dealt| self.below(Address { dealt, ..address }, &open));
        }
        for &hand in &open {
            let start = self.betting.start_of(rules, round, line);
            for decision in decisions.iter().filter(|decision| lacks(hand, decision.first)) {
                self.missing.push((player, rules.key(&decision.after(rules, start), hand, &dealt)));
            }
            if self.missing.len() > MISSING_NAMED {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

fn address(place: &Place, player: usize) -> Address {
    Address { round: place.round, line: place.line, player, dealt: place.dealt() }
}

impl Policy for PokerTable {
    fn symmetry(&self) -> SuitGroup {
        self.symmetry
    }

    fn rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        rows.fill(UNLISTED);
        let width = place.table.entries(player).max(1);
        for block in self.blocks(address(place, player)) {
            for (hand, row) in hands.iter().zip(rows.chunks_exact_mut(width)) {
                let known = row.iter_mut().zip(block.get(hand).into_iter().flatten());
                known
                    .filter(|(_, known)| **known != UNLISTED)
                    .for_each(|(cell, known)| *cell = *known);
            }
        }
        Ok(())
    }
}

impl Locks for PokerTable {
    fn touches(&self, place: &Place, player: usize) -> bool {
        self.blocks(address(place, player)).next().is_some()
    }
}
