//! Poker as a [`Game`], for any definition.
//!
//! Cards that arrive together are dealt one at a time from the highest down, with the chances that
//! make every set equally likely. So no set is dealt twice, and a chance node has at most 52
//! outcomes. With ranges, each hand is one outcome instead.

use std::ops::{Add, Div, Mul};

use dashu_ratio::RBig;

use super::betting::{Betting, MAX_PLAYERS, MAX_ROUNDS};
use super::cards::{Card, CardSet};
use super::count::choose;
use super::moves::{Move, MoveKind};
use super::rules::Rules;
use crate::{Action, Game, Rational, Turn};

pub(crate) struct Poker {
    rules: Rules,
    /// Each player's possible hands and their weights. Empty where there are no ranges.
    ranges: Vec<Vec<(CardSet, f64)>>,
    /// The first player's hands and their chances, which cost a sum over all deals.
    first_deal: Vec<(Action, f64)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Deal {
    betting: Betting,
    /// Each player's hand, then each round's public cards.
    piles: [CardSet; MAX_PLAYERS + MAX_ROUNDS],
    /// The first pile that is not complete.
    filling: usize,
    undealt: CardSet,
}

impl Poker {
    pub(crate) fn new(rules: Rules) -> Self {
        let ranged = if rules.has_ranges() { rules.players() } else { 0 };
        let ranges = (0..ranged).map(|player| rules.hands(player)).collect();
        let mut game = Self { rules, ranges, first_deal: Vec::new() };
        if ranged > 0 {
            game.first_deal = game.hand_chances(&game.root(), |weight| weight);
        }
        game
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    fn pile_size(&self, pile: usize) -> Option<usize> {
        match pile.checked_sub(self.players()) {
            None => Some(self.rules.private_cards),
            Some(round) => Some(self.rules.rounds.get(round)?.board_cards),
        }
    }

    fn deals_whole_hand(&self, deal: &Deal) -> bool {
        deal.filling < self.ranges.len()
    }

    /// The cards that may come next, from the lowest up, and how many must follow below.
    fn next_cards(&self, deal: &Deal) -> (impl Iterator<Item = Card>, usize) {
        let pile = deal.piles[deal.filling];
        let following = self.pile_size(deal.filling).unwrap_or(1) - pile.len() - 1;
        let limit = pile.cards().min().map_or(52, |lowest| lowest.0);
        let undealt = deal.undealt;
        (
            (0..limit).map(Card).filter(move |&card| undealt.contains(card)).skip(following),
            following,
        )
    }

    /// The chance of each of the next `count` cards, as a numerator and a denominator.
    fn card_chances(&self, deal: &Deal, count: usize) -> impl Iterator<Item = (u64, u64)> {
        let following = self.next_cards(deal).1;
        let sets = choose(count + following, following + 1);
        (0..count).map(move |index| (choose(index + following, following), sets))
    }

    /// The hands that the next player may get, and their chances given the hands already dealt.
    fn hand_chances<N: Number>(&self, deal: &Deal, number: fn(f64) -> N) -> Vec<(Action, N)> {
        let weights: Vec<_> = self.deal_weights(deal.filling, deal.undealt, number).collect();
        let total = weights.iter().map(|(_, weight)| weight.clone()).fold(number(0.0), N::add);
        weights.into_iter().map(|(hand, weight)| (hand, weight / total.clone())).collect()
    }

    /// For each hand that `player` can take from `cards`, the weight of all ways to finish the deal.
    fn deal_weights<N: Number>(
        &self,
        player: usize,
        cards: CardSet,
        number: fn(f64) -> N,
    ) -> impl Iterator<Item = (Action, N)> {
        let hands = self.ranges[player].iter().enumerate();
        hands.filter(move |(_, (hand, _))| cards.includes(*hand)).filter_map(
            move |(index, &(hand, weight))| {
                let later = self.total_weight(player + 1, cards.without(hand), number)?;
                Some((index, number(weight) * later))
            },
        )
    }

    fn total_weight<N: Number>(
        &self,
        player: usize,
        cards: CardSet,
        number: fn(f64) -> N,
    ) -> Option<N> {
        if player == self.players() {
            return Some(number(1.0));
        }
        self.deal_weights(player, cards, number).map(|(_, weight)| weight).reduce(N::add)
    }

    fn with_hand_chances(&self, deal: &Deal, read: impl FnOnce(&[(Action, f64)])) {
        match deal.filling {
            0 => read(&self.first_deal),
            _ => read(&self.hand_chances(deal, |weight| weight)),
        }
    }

    /// One bit for each player who shares the pot.
    fn winners(&self, deal: &Deal) -> u32 {
        let (hands, deals) = deal.piles.split_at(self.players());
        let board = deals.iter().fold(self.rules.given(), |all, &new| all.union(new));
        self.rules.winners(&deal.betting, hands, board)
    }

    /// A limit move's action is its kind, and a no-limit move's is its place among the legal ones.
    fn chosen(&self, deal: &Deal, action: Action) -> Move {
        match self.rules.no_limit {
            Some(_) => deal.betting.legal(&self.rules)[action],
            None => Move::LIMIT[action],
        }
    }

    /// What each player has put in, free of the rounding that sums of decimals suffer.
    fn exact_spending(&self, betting: &Betting) -> Vec<RBig> {
        let mut spent: Vec<_> = self.rules.blinds.iter().map(|&blind| exact(blind)).collect();
        let mut highest = spent.iter().max().cloned().unwrap_or_default();
        let mut replay = Betting::new(&self.rules);
        for (index, round) in self.rules.rounds.iter().enumerate() {
            let before = highest.clone();
            for chosen in betting.moves_in(index) {
                if let Some(total) = chosen.total() {
                    highest = &before + exact(total.to_f64());
                } else if chosen == Move::Raise {
                    highest += exact(round.bet);
                }
                if let Some(actor) = replay.actor().filter(|_| chosen != Move::Fold) {
                    spent[actor] = highest.clone();
                }
                replay = replay.after(&self.rules, chosen);
            }
        }
        spent
    }
}

trait Number: Clone + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self> {}
impl Number for f64 {}
impl Number for RBig {}

fn exact(number: f64) -> RBig {
    Rational::from_f64(number).unwrap_or_default().0
}

impl Game for Poker {
    type State = Deal;

    fn players(&self) -> usize {
        self.rules.players()
    }

    fn root(&self) -> Deal {
        Deal {
            betting: Betting::new(&self.rules),
            piles: [CardSet::EMPTY; MAX_PLAYERS + MAX_ROUNDS],
            filling: 0,
            undealt: self.rules.undealt(),
        }
    }

    fn turn(&self, deal: &Deal) -> Turn {
        match deal.betting.actor() {
            // After an all-in, the rest of the board is dealt.
            None if deal.betting.is_showdown() && self.pile_size(deal.filling).is_some() => {
                Turn::Chance
            }
            None => Turn::Terminal,
            Some(_) if deal.filling <= self.players() + deal.betting.round() => Turn::Chance,
            Some(player) => Turn::Player(player),
        }
    }

    fn actions(&self, deal: &Deal, actions: &mut Vec<Action>) {
        if self.turn(deal) != Turn::Chance {
            let legal = deal.betting.legal(&self.rules);
            let may_fold = legal.first().is_none_or(|first| first.kind() == MoveKind::Fold);
            let skipped = usize::from(self.rules.no_limit.is_none() && !may_fold);
            actions.extend(skipped..skipped + legal.len());
        } else if self.deals_whole_hand(deal) {
            self.with_hand_chances(deal, |hands| actions.extend(hands.iter().map(|hand| hand.0)));
        } else {
            actions.extend(self.next_cards(deal).0.map(|card| Action::from(card.0)));
        }
    }

    fn next(&self, deal: &Deal, action: Action) -> Deal {
        if self.turn(deal) != Turn::Chance {
            return Deal {
                betting: deal.betting.after(&self.rules, self.chosen(deal, action)),
                ..*deal
            };
        }
        let cards = match self.ranges.get(deal.filling) {
            Some(hands) => hands[action].0,
            None => CardSet::EMPTY.with(Card(action as u8)),
        };
        let mut next = Deal { undealt: deal.undealt.without(cards), ..*deal };
        next.piles[deal.filling] = deal.piles[deal.filling].union(cards);
        while self
            .pile_size(next.filling)
            .is_some_and(|size| next.piles[next.filling].len() == size)
        {
            next.filling += 1;
        }
        next
    }

    fn infoset(&self, deal: &Deal, key: &mut String) {
        let hand = deal.betting.actor().map_or(CardSet::EMPTY, |player| deal.piles[player]);
        self.rules.write_infoset(&deal.betting, hand, &deal.piles[self.players()..], key);
    }

    fn payoffs(&self, deal: &Deal, payoffs: &mut [f64]) {
        let winners = self.winners(deal);
        for (player, payoff) in payoffs.iter_mut().enumerate() {
            *payoff = self.rules.payoff(&deal.betting, winners, player);
        }
    }

    fn probabilities(&self, deal: &Deal, probabilities: &mut [f64]) {
        if self.deals_whole_hand(deal) {
            return self.with_hand_chances(deal, |hands| {
                probabilities.iter_mut().zip(hands).for_each(|(chance, hand)| *chance = hand.1);
            });
        }
        let chances = self.card_chances(deal, probabilities.len());
        for (probability, (ways, sets)) in probabilities.iter_mut().zip(chances) {
            *probability = ways as f64 / sets as f64;
        }
    }

    fn action_name(&self, deal: &Deal, action: Action) -> String {
        match self.ranges.get(deal.filling) {
            _ if self.turn(deal) != Turn::Chance => self.chosen(deal, action).name(),
            Some(hands) => hands[action].0.to_string(),
            None => Card(action as u8).to_string(),
        }
    }

    fn exact_payoffs(&self, deal: &Deal) -> Option<Vec<Rational>> {
        let winners = self.winners(deal);
        let spent = self.exact_spending(&deal.betting);
        let rake = self.rules.rake.map_or(RBig::ZERO, |rake| {
            let uncapped = exact(rake.rate) * RBig::from(2) * (&spent[0]).min(&spent[1]);
            if rake.cap.is_finite() { uncapped.min(exact(rake.cap)) } else { uncapped }
        });
        let share = spent.iter().fold(-rake, RBig::add) / RBig::from(winners.count_ones());
        let payoff = |(player, spent)| Rational(&share * RBig::from(winners >> player & 1) - spent);
        Some(spent.into_iter().enumerate().map(payoff).collect())
    }

    fn exact_probabilities(&self, deal: &Deal) -> Option<Vec<Rational>> {
        if self.deals_whole_hand(deal) {
            let hands = self.hand_chances(deal, exact).into_iter();
            return Some(hands.map(|(_, chance)| Rational(chance)).collect());
        }
        let chances = self.card_chances(deal, self.next_cards(deal).0.count());
        Some(chances.map(|(ways, sets)| Rational(RBig::from(ways) / RBig::from(sets))).collect())
    }
}
