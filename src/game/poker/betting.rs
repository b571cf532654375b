//! The state of the betting: by the ACPC dealer's rules in a limit game, or by its sizes in no-limit.

use std::cmp::Reverse;

use super::moves::{Chips, Move, MoveKind, Moves};
use super::no_limit::Facing;
use super::rules::Rules;

pub(crate) const MAX_PLAYERS: usize = 10;
pub(crate) const MAX_ROUNDS: usize = 4;
/// The dealer allows no raise whose calls might take a round past this many actions.
pub(crate) const MAX_ROUND_ACTIONS: usize = 64;
/// The most bets and raises in one hand of no-limit.
pub(crate) const MAX_BETS: usize = 32;

/// All that decides the betting of a round, as it starts. In a limit game nothing does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RoundStart {
    earlier: u32,
    /// Whether the first player called to end the round before.
    pub is_donk: bool,
}

/// All that has been bet so far. The move that closes a round also opens the next, so after it
/// [`round`](Self::round) has risen and that round's cards are due.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Betting {
    spent: [f64; MAX_PLAYERS],
    highest: f64,
    /// The kinds of each round's moves, two bits each, the first lowest.
    kinds: [u128; MAX_ROUNDS],
    /// In no-limit, the amount of each bet and raise so far, and the amounts' decimal places.
    totals: [u32; MAX_BETS],
    decimals: Option<u8>,
    lengths: [u8; MAX_ROUNDS],
    /// One bit for each player who has not folded.
    live: u16,
    round: u8,
    raises: u8,
    actor: u8,
    /// The players who must still act in this round; 0 once the hand is over.
    waiting: u8,
}

impl Betting {
    /// The state after the blinds.
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut spent = [0.0; MAX_PLAYERS];
        spent[..rules.players()].copy_from_slice(&rules.blinds);
        Self {
            spent,
            highest: spent.into_iter().fold(0.0, f64::max),
            kinds: [0; MAX_ROUNDS],
            totals: [0; MAX_BETS],
            decimals: rules.no_limit.as_ref().map(|game| game.decimals),
            lengths: [0; MAX_ROUNDS],
            live: (1 << rules.players()) - 1,
            round: 0,
            raises: 0,
            actor: rules.rounds[0].opener as u8,
            waiting: rules.players() as u8,
        }
    }

    /// Who acts, or `None` once the hand is over.
    pub(crate) fn actor(&self) -> Option<usize> {
        (self.waiting > 0).then_some(self.actor.into())
    }

    /// The current round from 0, or the one in which the hand ended.
    pub(crate) fn round(&self) -> usize {
        self.round.into()
    }

    /// The bets and raises made in this round.
    pub(crate) fn raises(&self) -> usize {
        self.raises.into()
    }

    /// The chips that `player` has put in, blind included.
    pub(crate) fn spent(&self, player: usize) -> f64 {
        self.spent[player]
    }

    pub(crate) fn pot(&self) -> f64 {
        self.spent.iter().sum()
    }

    pub(crate) fn has_folded(&self, player: usize) -> bool {
        self.live & 1 << player == 0
    }

    /// Whether the hand is over with two or more players left.
    pub(crate) fn is_showdown(&self) -> bool {
        self.waiting == 0 && !self.live.is_power_of_two()
    }

    /// The moves made in `round`, in order.
    pub(crate) fn moves_in(&self, round: usize) -> impl ExactSizeIterator<Item = Move> + use<'_> {
        let (kinds, mut raises) = (self.kinds[round], 0);
        (0..self.lengths[round]).map(move |index| {
            let limit = Move::LIMIT[(kinds >> (2 * index)) as usize & 3];
            let Some(decimals) = self.decimals else { return limit };
            match limit {
                Move::Call if raises == 0 => Move::Check,
                Move::Raise => {
                    let total = Chips { units: self.totals_in(round)[raises], decimals };
                    raises += 1;
                    if raises == 1 { Move::Bet(total) } else { Move::RaiseTo(total) }
                }
                other => other,
            }
        })
    }

    /// In no-limit, the total of each bet and raise of `round`.
    fn totals_in(&self, round: usize) -> &[u32] {
        &self.totals[self.bets_before(round)..self.bets_before(round + 1)]
    }

    /// The bets and raises of the rounds before `round`.
    pub(crate) fn bets_before(&self, round: usize) -> usize {
        const RAISE_BITS: u128 = u128::MAX / 3 * 2;
        self.kinds[..round].iter().map(|kinds| (kinds & RAISE_BITS).count_ones() as usize).sum()
    }

    fn facing(&self) -> Facing {
        let (round, mut latest) =
            (self.round(), self.totals_in(self.round()).iter().rev().copied());
        // The first player makes the first, third and fifth move of a round.
        let called_last = round > 0 && self.lengths[round - 1] % 2 == 1;
        Facing {
            round,
            player: self.actor.into(),
            earlier: (0..round).filter_map(|round| self.totals_in(round).last()).sum(),
            bet: latest.next().unwrap_or(0),
            own: latest.next().unwrap_or(0),
            bets: self.raises(),
            is_donk: called_last && self.lengths[round] == 0,
        }
    }

    pub(crate) fn round_start(&self, rules: &Rules) -> RoundStart {
        let facing = rules.no_limit.as_ref().map(|_| self.facing());
        facing
            .map(|Facing { earlier, is_donk, .. }| RoundStart { earlier, is_donk })
            .unwrap_or_default()
    }

    /// In no-limit, what each player had behind as this round began.
    pub(crate) fn behind(&self, rules: &Rules) -> Option<Chips> {
        let game = rules.no_limit.as_ref()?;
        Some(Chips { units: game.stack - self.facing().earlier, decimals: game.decimals })
    }

    /// Whether `chosen` bets all that the player has.
    pub(crate) fn is_all_in(&self, rules: &Rules, chosen: Move) -> bool {
        chosen.total().is_some_and(|total| Some(total) == self.behind(rules))
    }

    /// The legal moves: any fold, the check or call, and any bets or raises from the least up. There
    /// are none once the hand is over.
    pub(crate) fn legal(&self, rules: &Rules) -> Moves {
        let Some(actor) = self.actor() else { return Moves::default() };
        let Some(game) = &rules.no_limit else {
            let may_fold = self.spent[actor] < self.highest;
            let may_raise = self.raises() < rules.rounds[self.round()].cap
                && usize::from(self.lengths[self.round()]) + rules.players() <= MAX_ROUND_ACTIONS;
            return Move::LIMIT[usize::from(!may_fold)..2 + usize::from(may_raise)].into();
        };
        let (passive, sized): (&[_], fn(_) -> _) = match self.raises {
            0 => (&[Move::Check], Move::Bet),
            _ => (&[Move::Fold, Move::Call], Move::RaiseTo),
        };
        let totals = game.totals(self.facing()).into_iter();
        let totals = totals.map(|units| sized(Chips { units, decimals: game.decimals }));
        passive.iter().copied().chain(totals).collect()
    }

    /// The names of the [legal](Self::legal) moves.
    pub(crate) fn move_names(&self, rules: &Rules) -> Vec<String> {
        self.legal(rules).iter().map(|legal| legal.name()).collect()
    }

    /// What players call `chosen`: in limit poker too, it is a check or a bet where no bet is faced.
    pub(crate) fn verb(&self, rules: &Rules, chosen: Move) -> String {
        let is_level = self.actor().is_some_and(|actor| self.spent[actor] == self.highest);
        let has_blinds = self.round == 0 && rules.blinds.iter().any(|&own| own != rules.blinds[0]);
        match chosen {
            Move::Call if is_level => "check".into(),
            Move::Raise if is_level && !has_blinds => "bet".into(),
            _ => chosen.name(),
        }
    }

    /// The [verbs](Self::verb) of the legal moves. A size is also given as a part of the pot.
    pub(crate) fn move_labels(&self, rules: &Rules) -> Vec<String> {
        let label = |&chosen: &Move| {
            let (verb, after) = (self.verb(rules, chosen), self.after(rules, chosen));
            let percent = 100.0 * (after.highest - self.highest) / (2.0 * self.highest);
            match chosen.total() {
                None => verb,
                Some(_) if self.is_all_in(rules, chosen) => format!("{verb} (all-in)"),
                Some(_) => format!("{verb} ({percent:.0}%)"),
            }
        };
        self.legal(rules).iter().map(label).collect()
    }

    /// The state after `chosen`, which must be legal.
    pub(crate) fn after(mut self, rules: &Rules, chosen: Move) -> Self {
        debug_assert!(self.legal(rules).contains(&chosen));
        let (round, actor) = (self.round(), usize::from(self.actor));
        let calls_all_in = chosen == Move::Call
            && rules.no_limit.is_some()
            && self.behind(rules).is_some_and(|behind| behind.units == self.facing().bet);
        if let Some(total) = chosen.total() {
            let whole = Chips { units: self.facing().earlier + total.units, ..total };
            self.totals[self.bets_before(round + 1)] = total.units;
            self.highest = rules.blinds[actor] + whole.to_f64();
        } else if chosen == Move::Raise {
            self.highest += rules.rounds[round].bet;
        }
        self.kinds[round] |= (chosen.kind() as u128) << (2 * self.lengths[round]);
        self.lengths[round] += 1;
        match chosen.kind() {
            MoveKind::Fold => self.live &= !(1 << actor),
            MoveKind::Call => self.spent[actor] = self.highest,
            MoveKind::Raise => {
                self.spent[actor] = self.highest;
                self.raises += 1;
                self.waiting = self.live.count_ones() as u8;
            }
        }
        self.waiting -= 1;
        if self.live.is_power_of_two() || calls_all_in {
            self.waiting = 0;
        } else if self.waiting > 0 {
            self.actor = self.first_live_from(actor + 1);
        } else if let Some(next) = rules.rounds.get(round + 1) {
            self.round += 1;
            self.raises = 0;
            self.waiting = self.live.count_ones() as u8;
            self.actor = self.first_live_from(next.opener);
        }
        self
    }

    pub(crate) fn after_all(self, rules: &Rules, moves: &[Move]) -> Self {
        moves.iter().fold(self, |betting, &chosen| betting.after(rules, chosen))
    }

    /// All that decides who may do what from here on. It rises with every move.
    pub(super) fn situation(&self, rules: &Rules) -> impl Ord + use<> {
        let may_fill_round =
            rules.players() * (rules.rounds[self.round()].cap + 2) > MAX_ROUND_ACTIONS;
        let length = if may_fill_round { self.lengths[self.round()] } else { 0 };
        let amounts = rules.no_limit.as_ref().map(|_| self.facing());
        let amounts = amounts.map(|of| (of.earlier, of.bet, of.own, of.is_donk));
        (self.round, self.raises, Reverse(self.waiting), length, self.live, self.actor, amounts)
    }

    fn first_live_from(&self, player: usize) -> u8 {
        let later = self.live >> player << player;
        (if later == 0 { self.live } else { later }).trailing_zeros() as u8
    }
}
