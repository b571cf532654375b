//! The last round's betting as [`Rates`]: what a hand of each bucket pays for each way to play.
//!
//! Once a player has moved in a round, only the opponent's raise gives it another turn. So each
//! first decision is a choice among *plans*, such as "bet, and fold if raised", and a plan is named
//! by the slot of its last move.

use fearless_simd::{f32x8, prelude::*};

use super::betting_table::{Decision, Ending, RoundTable, slot};
use super::kernel::{Menu, OPTIONS, Octet, Rates, lanes::with_simd};
use super::layout::Layout;
use super::policy::Buckets;

/// A line into the last round.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub line: usize,
    /// What each player has in the pot.
    pub stake: f64,
}

/// The rates for some lines, from the side of the player whose values are wanted.
#[derive(Default)]
pub(super) struct Tariff {
    /// For each player, the chance to play each slot, laid out `[kind][slot]`.
    chances: [Vec<Octet>; 2],
    /// The plans of each menu, and whether they finish their choice.
    plans: Vec<(Vec<usize>, bool)>,
    /// Laid out `[menu][kind]`.
    rates: Vec<Rates>,
}

/// An ending, as it adds to the rates of the player's slot.
struct Charge {
    mine: usize,
    theirs: usize,
    low: Octet,
    step: Octet,
}

impl Tariff {
    /// Works out the rates of `buckets`. The chances are left at 0 unless the player `follows` them.
    pub(super) fn set(
        &mut self,
        layout: &Layout,
        (player, follows): (usize, bool),
        (policy, buckets): (&dyn Buckets, &[u16]),
        lanes: &[Lane],
    ) {
        let stage = &layout.stages[layout.stages.len() - 1];
        let slots = [0, 1].map(|side| stage.table.entries(side) + 1);
        for (side, chances) in self.chances.iter_mut().enumerate() {
            chances.clear();
            chances.resize(buckets.len() * slots[side], Octet::ZERO);
            if side == player && !follows {
                continue;
            }
            let mut row = vec![0.0; slots[side] - 1];
            for (&bucket, chances) in buckets.iter().zip(chances.chunks_mut(slots[side])) {
                for (index, lane) in lanes.iter().enumerate() {
                    policy.row((stage.round, &stage.table), lane.line, side, bucket, &mut row);
                    chances[1..].iter_mut().zip(&row).for_each(|(to, &p)| to.0[index] = p);
                }
                chain(&stage.table.decisions[side], chances);
            }
        }
        let mut charges = charges(&stage.table, player, lanes, layout.chip_scale);
        let theirs = self.chances[1 - player].chunks(slots[1 - player]);
        charges.retain(|charge| theirs.clone().any(|kind| kind[charge.theirs] != Octet::ZERO));
        self.plans = plans(&stage.table.decisions[player], &charges);
        self.rates.resize(self.plans.len() * buckets.len(), Rates::default());
        self.rate(layout, (&stage.table.decisions[player], &charges), player, slots);
    }

    pub(super) fn menus(&self) -> Vec<Menu<'_>> {
        let rates = self.rates.chunks(self.rates.len().checked_div(self.plans.len()).unwrap_or(1));
        rates
            .zip(&self.plans)
            .map(|(rates, &(_, ends_choice))| Menu { rates, ends_choice })
            .collect()
    }

    fn rate(
        &mut self,
        layout: &Layout,
        (decisions, charges): (&[Decision], &[Charge]),
        player: usize,
        slots: [usize; 2],
    ) {
        let [mine, theirs] =
            [player, 1 - player].map(|side| self.chances[side].chunks(slots[side]));
        let kinds = mine.len();
        let mut sums = vec![[Octet::ZERO; 2]; slots[player]];
        with_simd!(layout.level, simd => for (kind, (mine, theirs)) in mine.zip(theirs).enumerate() {
            sums.fill([Octet::ZERO; 2]);
            for charge in charges {
                let reach: f32x8<_> = theirs[charge.theirs].get(simd);
                sums[charge.mine][0].add(simd, reach * charge.low.get(simd));
                sums[charge.mine][1].add(simd, reach * charge.step.get(simd));
            }
            for decision in decisions {
                let [low, step] = sums[slot(decision.parent)];
                for sums in &mut sums[decision.slots()] {
                    sums[0].add(simd, low.get(simd));
                    sums[1].add(simd, step.get(simd));
                }
            }
            for (menu, (plans, _)) in self.plans.iter().enumerate() {
                let rates = &mut self.rates[menu * kinds + kind];
                for option in 0..OPTIONS {
                    // Spare options repeat the first, and are never taken.
                    let plan = plans.get(option);
                    [rates.low[option], rates.step[option]] = sums[*plan.unwrap_or(&plans[0])];
                    rates.chance[option] = plan.map_or(Octet::ZERO, |&plan| mine[plan]);
                }
            }
        })
    }
}

/// Turns each move's chance into that of the whole sequence that ends with it.
fn chain(decisions: &[Decision], chances: &mut [Octet]) {
    chances[0].0.fill(1.0);
    for decision in decisions {
        let before = chances[slot(decision.parent)];
        for chance in &mut chances[decision.slots()] {
            chance.0.iter_mut().zip(before.0).for_each(|(chance, before)| *chance *= before);
        }
    }
}

fn charges(table: &RoundTable, player: usize, lanes: &[Lane], scale: f64) -> Vec<Charge> {
    let charge = |ending: &Ending, payer: usize, [low, step]: [f64; 2]| {
        let chips = |sign: f64| {
            let chips = |lane: &Lane| (sign * (lane.stake + ending.put_in[payer]) * scale) as f32;
            Octet(std::array::from_fn(|index| lanes.get(index).map_or(0.0, chips)))
        };
        let [mine, theirs] = [player, 1 - player].map(|side| slot(ending.last[side]));
        Charge { mine, theirs, low: chips(low), step: chips(step) }
    };
    let showdowns = table.calls.iter().map(|call| charge(call, player, [-1.0, 1.0]));
    let lost = table.folds[player].iter().map(|fold| charge(fold, player, [-1.0, 0.0]));
    let won = table.folds[1 - player].iter().map(|fold| charge(fold, 1 - player, [1.0, 0.0]));
    showdowns.chain(lost).chain(won).collect()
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
