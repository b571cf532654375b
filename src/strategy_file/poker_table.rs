//! A file's probabilities for heads-up poker, in the rows that the poker engine asks for.

use std::ops::{ControlFlow, RangeInclusive};

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{MISSING_NAMED, StrategyFile};
use super::poker_rule::PokerRule;
use crate::format::hands::Hands;
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::{SuitGroup, SuitSwap};
use crate::poker::{BettingTree, LineId, Locks, PublicState};
use crate::{Error, Result};

/// Probabilities that miss a sum of one by no more than this are kept as they are.
const F32_ROUNDING: f64 = 1e-6;

/// What a row takes beside its numbers: its share of a hash table, and an allocation.
const BYTES_A_ROW: u64 = 64;

/// The most hands, over all boards, that one category is sought among. Every flop of a whole game fits.
const MAX_CLASSIFIED: u128 = 30_000_000;

/// One player's round, on one line and on the boards that start with `dealt`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    line: LineId,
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
type Block = FxHashMap<CardSet, Box<[Option<f32>]>>;

/// As [`Locks`], it leaves free whatever the file says nothing of.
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
        let betting = BettingTree::new(rules);
        let mut table = Self {
            blocks: FxHashMap::default(),
            paths: FxHashSet::default(),
            symmetry: SuitGroup::TRIVIAL,
            most_infosets: 0,
            bytes: 0,
            is_sparse: file.heading.unlisted_are_uniform,
        };
        // What a category covers depends on the whole board, so its rule is spread over all of them.
        let mut spread = Vec::new();
        file.each(|item| {
            PokerRule::read_each(item, rules, F32_ROUNDING, file.is_lock, |rule| {
                if rule.hands.categories.is_empty() {
                    return Ok(table.add(rule, rules, &betting));
                }
                let before = spread.len();
                table.spread(rule, rules, &betting, &mut spread, memory)?;
                Ok(spread.len() > before)
            })?;
            table.check_size(memory)
        })?;
        // It still yields to any rule that named more of the board.
        spread.sort_by_key(|(named, _)| std::cmp::Reverse(*named));
        for (named, mut rule) in spread {
            table.keep_unlisted(&mut rule, &betting, named + 1..=MAX_ROUNDS);
            table.add(&rule, rules, &betting);
        }
        table.check_size(memory)?;
        table.symmetry = SuitGroup::of(rules).filter(|swap| table.is_preserved_by(swap));
        Ok(table)
    }

    fn check_size(&self, memory: u64) -> Result<()> {
        let why = "its ranges take more memory than is allowed; name the boards, or raise ‹memory›";
        if self.bytes > memory { Err(Error::TooLarge(why.into())) } else { Ok(()) }
    }

    /// Adds `rule` to `all` once for each whole board, with the rounds that it named.
    fn spread(
        &self,
        rule: &PokerRule,
        rules: &Rules,
        betting: &BettingTree,
        all: &mut Vec<(usize, PokerRule)>,
        memory: u64,
    ) -> Result<()> {
        let hands = rules.hands(rule.player).len() as u128;
        if boards(rule, rules).saturating_mul(hands) > MAX_CLASSIFIED {
            let why =
                "a category would have to be found on too many boards; name more of the board";
            return Err(Error::TooLarge(why.into()));
        }
        let (named, mut whole) = (rule.dealt.rounds, vec![rule.dealt]);
        for _ in named..=rule.betting.round() {
            whole = whole.into_iter().flat_map(|dealt| rules.next_deals(dealt)).collect();
        }
        for dealt in whole {
            let hands = Hands { listed: rule.hands_on(rules, &dealt), categories: Vec::new() };
            let mut own = PokerRule { dealt, hands, play: rule.play.clone(), ..*rule };
            self.keep_unlisted(&mut own, betting, named..=named);
            all.extend((!own.hands.listed.is_empty()).then_some((named, own)));
        }
        let rows: usize = all.iter().map(|(_, rule)| rule.hands.listed.len()).sum();
        self.check_size(memory.saturating_sub(rows as u64 * BYTES_A_ROW))
    }

    /// Drops the hands of `rule` that are listed already, by a rule that `named` so many rounds.
    fn keep_unlisted(
        &self,
        rule: &mut PokerRule,
        betting: &BettingTree,
        named: RangeInclusive<usize>,
    ) {
        let (line, player, dealt) = (betting.line(&rule.betting), rule.player, rule.dealt);
        let entries = betting.betting(line).decision(&rule.betting).entries();
        let addresses = Address { line, player, dealt }.covering();
        for block in addresses
            .filter(|at| named.contains(&at.dealt.rounds))
            .filter_map(|at| self.blocks.get(&at))
        {
            rule.hands
                .listed
                .retain(|hand| block.get(hand).is_none_or(|row| !is_listed(&row[entries.clone()])));
        }
    }

    /// Says whether the rule changed anything.
    fn add(&mut self, rule: &PokerRule, rules: &Rules, betting: &BettingTree) -> bool {
        let (line, player) = (betting.line(&rule.betting), rule.player);
        let entries = betting.betting(line).decision(&rule.betting).entries();
        let width = betting.betting(line).entries(player);
        let block = self.blocks.entry(Address { line, player, dealt: rule.dealt }).or_default();
        let (known, mut changed) = (block.len(), false);
        for &hand in &rule.hands.listed {
            let row = block.entry(hand).or_insert_with(|| vec![None; width].into());
            if !is_listed(&row[entries.clone()]) {
                for (action, cell) in row[entries.clone()].iter_mut().enumerate() {
                    *cell = rule.play.probability(action).map(|probability| probability as f32);
                }
                changed = true;
            }
        }
        self.bytes += (block.len() - known) as u64 * (BYTES_A_ROW + 8 * width as u64);
        if known == 0 {
            let on_the_way = std::iter::successors(Some(line), |&line| betting.parent(line));
            let address =
                |line: LineId| Address { line, player, dealt: rule.dealt.first(line.round + 1) };
            self.paths.extend(on_the_way.map(address));
        }
        let covered = boards(rule, rules).saturating_mul(rule.hands.listed.len() as u128);
        self.most_infosets = self.most_infosets.saturating_add(covered);
        changed
    }

    /// Whether anything is listed at `state`, or in the rounds that can follow it.
    pub(crate) fn lists_from(&self, state: &PublicState) -> bool {
        let mut addresses = (0..2).flat_map(|player| address(state, player).covering());
        addresses.any(|address| self.paths.contains(&address))
    }

    /// The hands of `player` for which anything is listed at `state`, in rising order.
    pub(crate) fn hands(&self, state: &PublicState, player: usize) -> Vec<CardSet> {
        let blocks = self.blocks(address(state, player));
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
        let betting = BettingTree::new(rules);
        let hands = [0, 1]
            .map(|player| rules.hands(player).into_iter().map(|hand| hand.0).collect::<Vec<_>>());
        let mut search = Search { table: self, rules, betting: &betting, missing: Vec::new() };
        let _ =
            (0..rules.rounds.len()).flat_map(|round| betting.lines(round)).try_for_each(|line| {
                (0..2).try_for_each(|player| {
                    let dealt = Dealt::default();
                    search.below(Address { line, player, dealt }, &hands[player])
                })
            });
        file.missing(search.missing)
    }
}

/// A search for the first few information sets that a table lacks.
struct Search<'a> {
    table: &'a PokerTable,
    rules: &'a Rules,
    betting: &'a BettingTree,
    missing: Vec<(usize, String)>,
}

impl Search<'_> {
    /// Looks for `hands` on every board that starts as that of `address` does.
    fn below(&mut self, address: Address, hands: &[CardSet]) -> ControlFlow<()> {
        let Address { line, player, dealt } = address;
        let blocks: Vec<_> = self.table.blocks(address).collect();
        let lacks = |hand: CardSet, entry: usize| {
            !blocks.iter().any(|block| block.get(&hand).is_some_and(|row| row[entry].is_some()))
        };
        let (rules, board) = (self.rules, self.rules.public_cards(&dealt));
        let decisions = &self.betting.betting(line).decisions[player];
        let is_open = |&hand: &CardSet| {
            decisions.iter().any(|decision| lacks(hand, decision.first))
                && rules.can_hold(player, hand, board)
        };
        let open: Vec<_> = hands.iter().copied().filter(is_open).collect();
        if dealt.rounds <= line.round && !open.is_empty() {
            let mut deals = rules.next_deals(dealt);
            return deals.try_for_each(|dealt| self.below(Address { dealt, ..address }, &open));
        }
        for &hand in &open {
            let start = self.betting.start_of(rules, line);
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

/// At least the number of whole boards that `rule` covers.
fn boards(rule: &PokerRule, rules: &Rules) -> u128 {
    let deals = rules.rounds[rule.dealt.rounds..rule.betting.round() + 1].iter();
    let deals = deals.map(|round| u128::from(choose(rules.deck.len(), round.board_cards)));
    deals.fold(1, u128::saturating_mul)
}

fn is_listed(decision: &[Option<f32>]) -> bool {
    decision.iter().any(Option::is_some)
}

fn address(state: &PublicState, player: usize) -> Address {
    Address { line: state.line, player, dealt: state.dealt() }
}

impl Locks for PokerTable {
    fn symmetry(&self) -> SuitGroup {
        self.symmetry
    }

    fn touches(&self, state: &PublicState, player: usize) -> bool {
        self.blocks(address(state, player)).next().is_some()
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [Option<f32>],
    ) {
        rows.fill(None);
        let width = state.betting.entries(player).max(1);
        for block in self.blocks(address(state, player)) {
            for (hand, row) in hands.iter().zip(rows.chunks_exact_mut(width)) {
                let Some(known) = block.get(hand) else { continue };
                for entries in state.betting.decisions[player].iter().map(|own| own.entries()) {
                    if is_listed(&known[entries.clone()]) {
                        row[entries.clone()].copy_from_slice(&known[entries]);
                    }
                }
            }
        }
    }
}
