//! What each item of a [`Ladder`] gets from its best options.

use fearless_simd::{Level, f32x8, prelude::*};

use super::{Ladder, Loads, Menu, OPTIONS, Octet, Run, TAGS, Worth, load, mix, widen};
use crate::poker::kernel::lanes::with_simd;

/// Where a climb adds `weight` times each item's value, by place.
pub(in crate::poker) struct Tally<'a> {
    pub weight: f32,
    /// For the best options.
    pub best: &'a mut [Octet],
    /// Unless empty, for the options as their chances mix them.
    pub expected: &'a mut [Octet],
}

/// Room for one climb.
#[derive(Default)]
pub(in crate::poker) struct Foothold {
    loads: Loads,
    /// For each item, the best option so far of a choice that is not finished.
    leading: Vec<Octet>,
}

impl Ladder {
    /// Finds what the others, with these `weights` by place, are worth to each item.
    pub(in crate::poker) fn climb(
        &self,
        level: Level,
        weights: &[Octet],
        menus: &[Menu],
        mut tally: Tally,
        Foothold { loads, leading }: &mut Foothold,
    ) {
        leading.resize(leading.len().max(self.rungs.len()), Octet::ZERO);
        with_simd!(level, simd => {
            self.share_out(simd, weights, loads);
            let mut is_open = false;
            for menu in menus {
                self.ascend(simd, menu, loads, #[inline(always)] |run, worth| {
                    let taking = Taking { run: &self.runs[run], menu, is_open, weights, worth };
                    self.take(simd, taking, leading, &mut tally);
                });
                is_open = !menu.ends_choice;
            }
        })
    }

    #[inline(always)]
    fn take<S: Simd>(&self, simd: S, taking: Taking<S>, leading: &mut [Octet], tally: &mut Tally) {
        let Taking { run, menu, is_open, weights, worth } = taking;
        let (rates, rungs) = (&menu.rates[usize::from(run.kind)], widen(&run.rungs));
        let (even, scale) = (rates.even(simd), f32x8::splat(simd, tally.weight));
        for (rung, leading) in self.rungs[rungs.clone()].iter().zip(&mut leading[rungs]) {
            let place = usize::from(rung.place);
            let weight = weights[place].get(simd);
            let [first, second] = rung.tags.map(|tag| &worth.by_tag[usize::from(tag) % TAGS]);
            let mut values = worth.total;
            for option in 0..OPTIONS {
                // Both tags remove the item itself, so once it is put back.
                let tagged = first[option].get(simd) + second[option].get(simd);
                values[option] = (values[option] - tagged) + weight * even[option];
            }
            let mut best = if is_open { values[0].max(leading.get(simd)) } else { values[0] };
            for value in &values[1..] {
                best = best.max(*value);
            }
            if menu.ends_choice {
                tally.best[place].add(simd, best * scale);
            } else {
                leading.set(best);
            }
            if let Some(expected) = tally.expected.get_mut(place) {
                expected.add(simd, mix(values, load(simd, &rates.chance)) * scale);
            }
        }
    }
}

/// A run whose items take their values.
struct Taking<'a, S: Simd> {
    run: &'a Run,
    menu: &'a Menu<'a>,
    /// Whether the menu goes on with the last one's choice.
    is_open: bool,
    weights: &'a [Octet],
    worth: &'a Worth<'a, S>,
}
