//! The part of a query's answer that needs both players' ranges.

use super::HeadsUp;
use super::ranges::Ranges;
use super::values::{HandValues, work};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::Situation;
use crate::strategy::advice::{Advice, Effort, NEVER_ALLOWED, PokerAdvice};
use crate::words::grouped;

/// The hands played out to estimate values, with some seconds and with full effort.
const SAMPLED_DEALS: [u64; 2] = [10_000, 200_000];

/// A decision of heads-up poker, with both ranges.
pub(in crate::strategy) struct Study<'a> {
    pub heads_up: HeadsUp<'a>,
    pub situation: Situation,
    pub ranges: Ranges,
    pub hand: Option<CardSet>,
}

impl Study<'_> {
    pub(in crate::strategy) fn fill(
        &self,
        advice: &mut Advice,
        poker: &mut PokerAdvice,
        effort: Effort,
    ) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        advice.reach = Some(ranges.line_reach());
        poker.ranges =
            [0, 1].map(|seat| ranges.write(heads_up.rules, &situation.dealt, seat)).into();
        let shares = if let Some(hand) = self.hand {
            let equity = heads_up.equity(situation, ranges, hand)?;
            poker.equity = equity.map(|equity| equity.value);
            poker.equity_error = equity.map_or(0.0, |equity| equity.error);
            poker.hand_reach = Some(ranges.hand_reach(situation.player, hand));
            ranges.hands[situation.player].iter().map(|&held| f64::from(held == hand)).collect()
        } else {
            let frequencies = heads_up.frequencies(situation, ranges)?;
            (advice.probabilities, poker.classes) = (frequencies.overall, frequencies.classes);
            frequencies.shares
        };
        if effort > Effort::Skip {
            self.add_values(advice, &shares, effort)?;
        }
        Ok(())
    }

    fn add_values(&self, advice: &mut Advice, shares: &[f64], effort: Effort) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        let mut held = ranges.hands[situation.player].iter().zip(shares);
        let most = match effort {
            Effort::Skip | Effort::Instant => work::INSTANT,
            Effort::Full if heads_up.is_table() => f64::INFINITY,
            Effort::Seconds | Effort::Full => work::SECONDS,
        };
        if held.any(|(&hand, &share)| share > 0.0 && ranges.opposing(situation.player, hand) == 0.0)
        {
            advice.notes.push(NEVER_ALLOWED.into());
        } else if heads_up.work(heads_up.betting.line(&situation.betting), &situation.dealt) <= most
        {
            advice.values = Some(mean_values(heads_up.values(situation, ranges)?, shares));
        } else if effort >= Effort::Seconds && !heads_up.is_table() {
            let deals = SAMPLED_DEALS[usize::from(effort == Effort::Full)];
            let means = heads_up.sampled_values(situation, ranges, shares, deals)?;
            advice.values = Some(means.iter().map(|mean| mean.value).collect());
            advice.value_error = means.iter().map(|mean| mean.error).fold(0.0, f64::max);
            advice.notes.push(format!("the values are sampled from {} deals", grouped(deals)));
        } else {
            advice.notes.push("the values take longer here; add ‹values› for them".into());
        }
        Ok(())
    }
}

fn mean_values(values: HandValues, shares: &[f64]) -> Vec<f64> {
    let mut means = Vec::new();
    for (row, share) in
        values.into_iter().zip(shares).filter_map(|(row, share)| Some((row?, share)))
    {
        means.resize(row.len(), 0.0);
        means.iter_mut().zip(row).for_each(|(mean, value)| *mean += share * value);
    }
    means
}
