//! A range hand by hand, and summed up by category.

use super::HeadsUp;
use super::equity::Equities;
use super::ranges::{Ranges, mean};
use super::values::Values;
use crate::game::poker::category::Category;
use crate::game::poker::situation::Situation;
use crate::strategy::{Combo, HandCategory};

/// Whatever has been computed of the hands at one point.
#[derive(Default)]
pub(in crate::strategy) struct Figures {
    /// The probability of each move, for each hand of the player to act in turn.
    pub played: Vec<f64>,
    pub equities: Option<Equities>,
    pub values: Option<Values>,
}

impl HeadsUp<'_> {
    /// The hands of `player` that have a share, from the highest down.
    pub(in crate::strategy) fn combos(
        &self,
        at: &Situation,
        ranges: &Ranges,
        player: usize,
        shares: &[f64],
        Figures { played, equities, values }: &Figures,
    ) -> Vec<Combo> {
        let (hands, board) = (&ranges.hands[player], self.rules.public_cards(&at.dealt));
        let (acts, moves) = (player == at.player, played.len() / hands.len());
        let combo = |index: usize| {
            let categories = self.rules.categories(hands[index], board);
            let row = if acts { &played[index * moves..][..moves] } else { &[] };
            let values = values.as_ref();
            Combo {
                hand: hands[index].to_string(),
                weight: shares[index],
                reach: ranges.reach[player][index],
                equity: equities.as_ref().and_then(|all| all.hands[player][index]),
                value: values.and_then(|all| all.hands[player][index]),
                probabilities: row.to_vec(),
                values: values.filter(|_| acts).and_then(|all| all.actions.get(index)?.clone()),
                made: categories[0].name(),
                draws: categories[1..].iter().map(|draw| draw.name()).collect(),
            }
        };
        let mut held: Vec<_> = (0..hands.len()).filter(|&index| shares[index] > 0.0).collect();
        held.sort_by_cached_key(|&index| {
            let cards = || hands[index].high_first();
            let order: Vec<_> =
                cards().map(|c| c.rank()).chain(cards().map(|c| c.suit())).collect();
            std::cmp::Reverse(order)
        });
        held.into_iter().map(combo).collect()
    }
}

/// The sum of the figures times their weights, unless one that has weight is missing.
pub(in crate::strategy) fn weighted_sum(
    figures: impl IntoIterator<Item = (f64, Option<f64>)>,
) -> Option<f64> {
    let counted = figures.into_iter().filter(|(weight, _)| *weight > 0.0);
    counted.map(|(weight, figure)| Some(weight * figure?)).sum()
}

/// The categories that any of `combos` is in.
pub(in crate::strategy) fn categories(combos: &[Combo]) -> Vec<HandCategory> {
    let sum_up = |category: Category| {
        let name = category.name();
        let members = || combos.iter().filter(|own| own.made == name || own.draws.contains(&name));
        let weight: f64 = members().map(|own| own.weight).sum();
        let mean_of = |figure: fn(&Combo) -> Option<f64>| {
            weighted_sum(members().map(|own| (own.weight / weight, figure(own))))
        };
        (weight > 0.0).then(|| HandCategory {
            name,
            draw: category.is_draw(),
            weight,
            equity: mean_of(|own| own.equity),
            value: mean_of(|own| own.value),
            probabilities: mean(members().map(|own| (own.weight, &own.probabilities[..]))),
        })
    };
    Category::all().filter_map(sum_up).collect()
}
