//! A round's betting as [`Rates`]: what a hand of each bucket pays for each way to play.
//!
//! Once a player has moved in a round, only the opponent's raise gives it another turn. So each
//! first decision is a choice among *plans*, such as "bet, and fold if raised", and a plan is named
//! by the slot of its last move.

use std::ops::Range;

use fearless_simd::{Level, f32x8, prelude::*};

use super::betting_table::{Decision, Ending, RoundTable, slot};
use super::ladder::{Menu, OPTIONS, Rates};
use super::lanes::{flush, with_simd};
use super::octet::{Octet, PROBLEMS};

/// What each player has in the pot when the round begins, on the line in each lane.
pub(crate) struct Stakes {
    pub chips: [f64; PROBLEMS],
    /// The factor on all chips.
    scale: f64,
}

impl Stakes {
    pub(crate) fn none(scale: f64) -> Self {
        Self { chips: [0.0; PROBLEMS], scale }
    }

    fn with(&self, put_in: f64, sign: f64) -> Octet {
        Octet(self.chips.map(|chips| (sign * (chips + put_in) * self.scale) as f32))
    }
}

/// A round's payoffs, from the side of the player whose values are wanted.
pub(crate) struct Tariff {
    player: usize,
    /// How many slots each player has.
    slots: [usize; 2],
    charges: Vec<Charge>,
    /// For each of the player's later decisions, the slot that leads to it and its own.
    sequels: Vec<(usize, Range<usize>)>,
    /// The plans of each menu, and whether they finish their choice.
    plans: Vec<(Vec<usize>, bool)>,
}

/// An ending, as it adds to the rates of the player's slot.
struct Charge {
    mine: usize,
    theirs: usize,
    put_in: f64,
    /// The signs of the low rate and of the step.
    signs: [f64; 2],
}

impl Tariff {
    /// Charges the folds and `showdowns` that follow a move of `player`, where the opponent's slot
    /// `is_played`.
    pub(crate) fn new(
        table: &RoundTable,
        player: usize,
        showdowns: &[Ending],
        is_played: impl Fn(usize) -> bool,
    ) -> Self {
        let charge = |ending: &Ending, payer: usize, signs| {
            let [mine, theirs] = [player, 1 - player].map(|side| slot(ending.last[side]));
            Charge { mine, theirs, put_in: ending.put_in[payer], signs }
        };
        let shown = showdowns.iter().map(|call| charge(call, player, [-1.0, 1.0]));
        let lost = table.folds[player].iter().map(|fold| charge(fold, player, [-1.0, 0.0]));
        let won = table.folds[1 - player].iter().map(|fold| charge(fold, 1 - player, [1.0, 0.0]));
        let mut charges: Vec<_> = shown.chain(lost).chain(won).collect();
        charges.retain(|charge| charge.mine > 0 && is_played(charge.theirs));
        let decisions = &table.decisions[player];
        let later = decisions.iter().filter(|decision| decision.parent.is_some());
        Self {
            player,
            slots: [0, 1].map(|side| table.entries(side) + 1),
            sequels: later.map(|decision| (slot(decision.parent), decision.slots())).collect(),
            plans: plans(decisions, &charges),
            charges,
        }
    }

    /// The plans that the options of each menu stand for.
    pub(crate) fn plans(&self) -> impl Iterator<Item = &[usize]> {
        self.plans.iter().map(|(plans, _)| &plans[..])
    }

    /// The menus for kinds that play each slot with these `chances`, by player and laid out
    /// `[kind][slot]`. They are kept in `rates`.
    pub(crate) fn menus<'a>(
        &self,
        level: Level,
        stakes: &Stakes,
        chances: &[Vec<Octet>; 2],
        rates: &'a mut Vec<Rates>,
    ) -> Vec<Menu<'a>> {
        let [mine, theirs] =
            [self.player, 1 - self.player].map(|side| chances[side].chunks_exact(self.slots[side]));
        let kinds = mine.len();
        rates.resize(rates.len().max(self.plans.len() * kinds), Rates::default());
        let price = |charge: &Charge| charge.signs.map(|sign| stakes.with(charge.put_in, sign));
        let prices: Vec<_> = self.charges.iter().map(price).collect();
        let mut sums = vec![[Octet::ZERO; 2]; self.slots[self.player]];
        with_simd!(level, simd => for (kind, (mine, theirs)) in mine.zip(theirs).enumerate() {
            self.add_up(simd, &prices, theirs, &mut sums);
            for (menu, (plans, _)) in self.plans.iter().enumerate() {
                let rates = &mut rates[menu * kinds + kind];
                for option in 0..OPTIONS {
                    // Spare options repeat the first, and are never taken.
                    let plan = plans.get(option);
                    [rates.low[option], rates.step[option]] = sums[*plan.unwrap_or(&plans[0])];
                    rates.chance[option] = plan.map_or(Octet::ZERO, |&plan| mine[plan]);
                }
            }
        });
        let menus = rates.chunks(kinds.max(1)).zip(&self.plans);
        menus.map(|(rates, &(_, ends_choice))| Menu { rates, ends_choice }).collect()
    }

    /// Sets `sums` to the low rate and the step of all the charges on the way to each slot.
    #[inline(always)]
    fn add_up<S: Simd>(
        &self,
        simd: S,
        prices: &[[Octet; 2]],
        theirs: &[Octet],
        sums: &mut [[Octet; 2]],
    ) {
        sums.fill([Octet::ZERO; 2]);
        for (charge, [low, step]) in self.charges.iter().zip(prices) {
            let (reach, sums) = (theirs[charge.theirs].get(simd), &mut sums[charge.mine]);
            sums[0].add(simd, reach * low.get(simd));
            sums[1].add(simd, reach * step.get(simd));
        }
        for (parent, slots) in &self.sequels {
            let [low, step] = sums[*parent];
            for sums in &mut sums[slots.clone()] {
                sums[0].add(simd, low.get(simd));
                sums[1].add(simd, step.get(simd));
            }
        }
    }
}

/// Turns each move's chance into that of the whole sequence that ends with it.
#[inline(always)]
pub(crate) fn chain<S: Simd>(simd: S, decisions: &[Decision], chances: &mut [Octet]) {
    chances[0].set(f32x8::splat(simd, 1.0));
    for decision in decisions {
        let before = chances[slot(decision.parent)].get(simd);
        for chance in &mut chances[decision.slots()] {
            chance.set(flush(chance.get(simd) * before));
        }
    }
}

/// The plans of each first decision, in menus. Decisions that lead to no charge are left out.
fn plans(decisions: &[Decision], charges: &[Charge]) -> Vec<(Vec<usize>, bool)> {
    let mut menus = Vec::new();
    for first in decisions.iter().filter(|decision| decision.parent.is_none()) {
        let plans = plans_from(first, decisions, charges);
        let count = plans.len().div_ceil(OPTIONS);
        menus.extend(plans.chunks(OPTIONS).zip(1..).map(|(plans, n)| (plans.to_vec(), n == count)));
    }
    menus
}

fn plans_from(decision: &Decision, all: &[Decision], charges: &[Charge]) -> Vec<usize> {
    let (mut plans, mut is_met) = (Vec::new(), false);
    for own in decision.slots() {
        let next = all.iter().find(|next| slot(next.parent) == own);
        let later = next.map_or_else(Vec::new, |next| plans_from(next, all, charges));
        is_met |= !later.is_empty() || charges.iter().any(|charge| charge.mine == own);
        plans.extend(if later.is_empty() { vec![own] } else { later });
    }
    if is_met { plans } else { Vec::new() }
}
