//! The part of a query's answer that needs both players' ranges.

use super::HeadsUp;
use super::combos::{Figures, categories, weighted_sum};
use super::ranges::{Ranges, mean};
use super::values::Values;
use crate::Result;
use crate::game::poker::situation::Situation;
use crate::poker::Goal;
use crate::strategy::Details;
use crate::strategy::advice::{Advice, Effort, NEVER_ALLOWED, PokerAdvice};
use crate::strategy::spot::NamedHands;
use crate::words::grouped;

/// The hands played out to estimate values, with some seconds and with full effort.
const SAMPLED_DEALS: [u64; 2] = [10_000, 200_000];

const OUTSIDE: &str = "the strategy has no play for a hand outside the range, so each action's value \
                       assumes the best play afterwards";

/// A point of heads-up poker, with both ranges.
pub(in crate::strategy) struct Study<'a> {
    pub heads_up: HeadsUp<'a>,
    pub situation: Situation,
    pub ranges: Ranges,
    pub named: Option<&'a NamedHands>,
    pub details: Details,
}

impl Study<'_> {
    pub(in crate::strategy) fn fill(
        mut self,
        advice: &mut Advice,
        poker: &mut PokerAdvice,
        effort: Effort,
    ) -> Result<()> {
        let (rules, Situation { player, dealt, .. }) = (self.heads_up.rules, self.situation);
        advice.reach = Some(self.ranges.line_reach());
        poker.ranges = [0, 1].map(|seat| self.ranges.write(rules, &dealt, seat)).into();
        let shares = self.narrow(poker);
        let mut figures = Figures::default();
        if self.is_outside() {
            advice.notes.push(OUTSIDE.into());
        } else if self.situation.is_a_decision() {
            self.add_strategy(advice, poker, &shares, &mut figures)?;
        }
        self.add_equity(poker, &shares, &mut figures)?;
        if effort > Effort::Skip {
            // The values are all that there is to say of a hand outside the range.
            let least = if self.is_outside() { Effort::Seconds } else { Effort::Skip };
            figures.values = self.add_values(advice, &shares, effort.max(least))?;
        }
        if let Some(values) = &figures.values {
            self.sum_up(advice, &shares, values);
        }
        let Self { heads_up, situation, ranges, details, .. } = &self;
        if details.combos || details.categories {
            let combos = heads_up.combos(situation, ranges, player, &shares, &figures);
            poker.categories = details.categories.then(|| categories(&combos));
            poker.combos = details.combos.then_some(combos);
        }
        if details.runouts {
            let runouts = heads_up.runouts(situation, ranges, figures.values.as_ref())?;
            advice.probabilities =
                mean(runouts.iter().map(|r| (r.probability, &r.probabilities[..])));
            poker.runouts = Some(runouts);
        }
        Ok(())
    }

    fn is_outside(&self) -> bool {
        self.named.is_some_and(|named| !named.are_in_range)
    }

    /// The chance that the player holds each hand of its range, given that it holds one that is named.
    /// The range stays whole where it can, since it then has more symmetry.
    fn narrow(&mut self, poker: &mut PokerAdvice) -> Vec<f64> {
        let player = self.situation.player;
        let Some(named) = self.named else { return self.ranges.shares(player) };
        let held = self.ranges.holding(player, &named.hands);
        let shares = held.shares(player);
        poker.hand_reach = named.are_in_range.then(|| held.line_reach());
        if !named.are_in_range || self.details.runouts {
            self.ranges = held;
            return shares;
        }
        let share = |hand| named.hands.binary_search(hand).map_or(0.0, |at| shares[at]);
        self.ranges.hands[player].iter().map(share).collect()
    }

    fn add_strategy(
        &self,
        advice: &mut Advice,
        poker: &mut PokerAdvice,
        shares: &[f64],
        figures: &mut Figures,
    ) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        if self.named.is_none() {
            poker.classes = heads_up.frequencies(situation, ranges)?.classes;
        }
        // A file need list only the hands that are asked for.
        let (hands, moves) = (&ranges.hands[situation.player], advice.actions.len());
        let held: Vec<_> = (0..hands.len()).filter(|&index| shares[index] > 0.0).collect();
        let asked: Vec<_> = held.iter().map(|&index| hands[index]).collect();
        let played = heads_up.played(&situation.betting, &situation.dealt, &asked)?;
        figures.played = vec![0.0; hands.len() * moves];
        for (&index, row) in held.iter().zip(played.chunks(moves)) {
            figures.played[index * moves..][..moves].copy_from_slice(row);
        }
        if advice.probabilities.is_empty() {
            advice.probabilities = mean(shares.iter().copied().zip(figures.played.chunks(moves)));
        }
        Ok(())
    }

    fn add_equity(
        &self,
        poker: &mut PokerAdvice,
        shares: &[f64],
        figures: &mut Figures,
    ) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        match (self.named.map(|named| &named.hands[..]), self.details == Details::default()) {
            (None, true) => {}
            (Some(&[hand]), true) => {
                let equity = heads_up.equity(situation, ranges, hand)?;
                poker.equity = equity.map(|equity| equity.value);
                poker.equity_error = equity.map_or(0.0, |equity| equity.error);
            }
            _ => {
                let equities = figures.equities.insert(heads_up.equities(&situation.dealt, ranges));
                let own = equities.hands[situation.player].iter().copied();
                poker.equity = weighted_sum(shares.iter().copied().zip(own));
                poker.equity_error = equities.error;
            }
        }
        Ok(())
    }

    /// Gives each hand's values, unless there are none or only the range's were sampled.
    fn add_values(
        &self,
        advice: &mut Advice,
        shares: &[f64],
        effort: Effort,
    ) -> Result<Option<Values>> {
        let Self { heads_up, situation, ranges, details, .. } = self;
        let mut held = ranges.hands[situation.player].iter().zip(shares);
        if held.any(|(&hand, &share)| share > 0.0 && ranges.opposing(situation.player, hand) == 0.0)
        {
            advice.notes.push(NEVER_ALLOWED.into());
            return Ok(None);
        }
        let mut goals = [details.runouts.then_some(Goal::Expected); 2];
        goals[situation.player] = Some(if self.is_outside() { Goal::Best } else { Goal::Expected });
        let valuation = heads_up.valuation(situation, ranges, goals)?;
        let is_plain = *details == Details::default() && !self.is_outside();
        if is_plain
            && effort >= Effort::Seconds
            && heads_up.may_be_sampled()
            && !valuation.is_exact_at(effort)
        {
            let deals = SAMPLED_DEALS[usize::from(effort == Effort::Full)];
            let means = heads_up.sampled_values(situation, ranges, shares, deals)?;
            let mut values: Vec<_> = means.iter().map(|mean| mean.value).collect();
            (advice.value, advice.values) = (values.pop(), Some(values));
            advice.value_error = means.iter().map(|mean| mean.error).fold(0.0, f64::max);
            advice.notes.push(format!("the values are sampled from {} deals", grouped(deals)));
            return Ok(None);
        }
        let values = valuation.first(effort)?;
        advice.notes.extend(Values::note(values.as_ref(), effort).map(String::from));
        Ok(values)
    }

    fn sum_up(&self, advice: &mut Advice, shares: &[f64], values: &Values) {
        let (own, moves) = (&values.hands[self.situation.player], advice.actions.len());
        let over_hands = |figure: &dyn Fn(usize) -> Option<f64>| {
            weighted_sum(shares.iter().enumerate().map(|(hand, &share)| (share, figure(hand))))
        };
        (advice.value, advice.value_error) = (over_hands(&|hand| own[hand]), values.error);
        if values.actions.is_empty() {
            return;
        }
        let of_action = |action| over_hands(&|hand| Some(values.actions[hand].as_ref()?[action]));
        advice.values = (0..moves).map(of_action).collect();
        if !self.is_outside() {
            advice.loss = self.heads_up.loss(&self.situation, &self.ranges, shares, values);
        }
    }
}

impl HeadsUp<'_> {
    /// What the player to act gives up against each hand's best free action, by the hands' `shares`.
    pub(in crate::strategy) fn loss(
        &self,
        at: &Situation,
        ranges: &Ranges,
        shares: &[f64],
        values: &Values,
    ) -> Option<f64> {
        let is_locked = self.locked(at, ranges);
        let of_hand = |(hand, locked): (usize, &[bool])| {
            let free =
                values.actions[hand].as_ref()?.iter().zip(locked).filter(|(_, locked)| !**locked);
            let best = free.fold(f64::MIN, |best, (&value, _)| best.max(value));
            Some((best - values.hands[at.player][hand]?).max(0.0))
        };
        let losses = is_locked.chunks(is_locked.len() / shares.len()).enumerate().map(of_hand);
        weighted_sum(shares.iter().copied().zip(losses))
    }

    /// Whether a lock fixes each move of each hand of the player to act.
    fn locked(&self, at: &Situation, ranges: &Ranges) -> Vec<bool> {
        let (state, hands) = (self.state(&at.betting, &at.dealt), &ranges.hands[at.player]);
        let (width, decision) =
            (state.betting.entries(at.player), state.betting.decision(&at.betting));
        let mut rows = vec![None; hands.len() * width];
        if let Some(locks) = self.strategy.poker_locks() {
            locks.rows(&state, at.player, hands, &mut rows);
        }
        rows.chunks(width).flat_map(|row| &row[decision.entries()]).map(Option::is_some).collect()
    }
}
