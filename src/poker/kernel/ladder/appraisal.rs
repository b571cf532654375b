//! What each option is worth to all the items of a kind together.
//!
//! A sum over a run's items needs only its tags, so the work for each item is shared by all options.

use fearless_simd::{Level, f32x8, prelude::*};

use super::{Ladder, Loads, Menu, OPTIONS, Octet, Rates, TAGS, Worth, load, mix, widen, zeroed};
use crate::poker::kernel::lanes::with_simd;

/// How much each item counts in its kind's sums, and the totals of that for each share and run.
pub(crate) struct Census {
    rungs: Vec<f32>,
    shares: Vec<f32>,
    runs: Vec<f32>,
}

/// The sums of an appraisal, and room to make them.
#[derive(Default)]
pub(crate) struct Appraisal {
    /// The counted values of each option, laid out `[menu][kind]`.
    pub options: Vec<[Octet; OPTIONS]>,
    /// The weight of each kind.
    pub masses: Vec<Octet>,
    loads: Loads,
    mixtures: Mixtures,
}

/// The terms of the items' values, with the options mixed by their chances.
#[derive(Default)]
struct Mixtures {
    shares: Vec<Octet>,
    runs: Vec<RunTerms>,
}

#[derive(Clone, Copy, Default)]
struct RunTerms {
    total: Octet,
    even: Octet,
    /// The sum of each item's count times its own weight.
    counted_weight: Octet,
}

impl Ladder {
    /// `counts` are by place.
    pub(crate) fn census(&self, counts: &[f32]) -> Census {
        let rungs: Vec<_> = self.rungs.iter().map(|rung| counts[usize::from(rung.place)]).collect();
        let mut shares = vec![0.0; self.tags.len()];
        for (rung, count) in self.rungs.iter().zip(&rungs) {
            rung.shares.iter().for_each(|&share| shares[usize::from(share)] += count);
        }
        let runs = self.runs.iter().map(|run| rungs[widen(&run.rungs)].iter().sum()).collect();
        Census { rungs, shares, runs }
    }

    /// Finds what the others, with these `weights` by place, are worth to each of `kinds` kinds.
    /// Sets `expected`, by place, to each item's value for the options as their chances mix them.
    pub(crate) fn appraise(
        &self,
        level: Level,
        (weights, census): (&[Octet], &Census),
        (menus, kinds): (&[Menu], usize),
        expected: &mut [Octet],
        Appraisal { options, masses, loads, mixtures }: &mut Appraisal,
    ) {
        with_simd!(level, simd => {
            options.clear();
            options.resize(menus.len() * kinds, [Octet::ZERO; OPTIONS]);
            self.share_out(simd, weights, loads);
            let masses = zeroed(masses, kinds);
            for (run, mass) in self.runs.iter().zip(&loads.runs) {
                masses[usize::from(run.kind)].add(simd, mass.get(simd));
            }
            self.begin(simd, (weights, census), mixtures);
            for (menu, options) in menus.iter().zip(options.chunks_mut(kinds.max(1))) {
                self.ascend(simd, menu, loads, #[inline(always)] |run, worth| {
                    let kind = usize::from(self.runs[run].kind);
                    let sums = self.count(simd, (run, census), &menu.rates[kind], worth, mixtures);
                    for option in 0..OPTIONS {
                        options[kind][option].add(simd, sums[option]);
                    }
                });
            }
            self.finish(simd, weights, mixtures, expected);
        })
    }

    #[inline(always)]
    fn begin<S: Simd>(
        &self,
        simd: S,
        (weights, census): (&[Octet], &Census),
        mixtures: &mut Mixtures,
    ) {
        zeroed(&mut mixtures.shares, self.tags.len());
        mixtures.runs.clear();
        for run in &self.runs {
            let (rungs, mut sum) = (widen(&run.rungs), f32x8::splat(simd, 0.0));
            for (rung, &count) in self.rungs[rungs.clone()].iter().zip(&census.rungs[rungs]) {
                sum += weights[usize::from(rung.place)].get(simd) * count;
            }
            mixtures.runs.push(RunTerms { counted_weight: Octet::of(sum), ..RunTerms::default() });
        }
    }

    /// The counted values of a run. Adds its terms to `mixtures`.
    #[inline(always)]
    fn count<S: Simd>(
        &self,
        simd: S,
        (run, census): (usize, &Census),
        rates: &Rates,
        worth: &Worth<S>,
        mixtures: &mut Mixtures,
    ) -> [f32x8<S>; OPTIONS] {
        let (chances, even) = (load(simd, &rates.chance), rates.even(simd));
        let (terms, mut sums) = (&mut mixtures.runs[run], worth.total);
        terms.total.add(simd, mix(worth.total, chances));
        terms.even.add(simd, mix(even, chances));
        for option in 0..OPTIONS {
            // Both its tags remove an item itself, so once it is put back.
            sums[option] =
                sums[option] * census.runs[run] + terms.counted_weight.get(simd) * even[option];
        }
        let shares = widen(&self.runs[run].shares);
        let counted = self.tags[shares.clone()].iter().zip(&census.shares[shares.clone()]);
        for ((&tag, &count), mixture) in counted.zip(&mut mixtures.shares[shares]) {
            let tagged = load(simd, &worth.by_tag[usize::from(tag) % TAGS]);
            mixture.add(simd, mix(tagged, chances));
            for option in 0..OPTIONS {
                sums[option] -= tagged[option] * count;
            }
        }
        sums
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        simd: S,
        weights: &[Octet],
        mixtures: &Mixtures,
        expected: &mut [Octet],
    ) {
        for (run, terms) in self.runs.iter().zip(&mixtures.runs) {
            let (total, even) = (terms.total.get(simd), terms.even.get(simd));
            for rung in &self.rungs[widen(&run.rungs)] {
                let place = usize::from(rung.place);
                let [first, second] = rung.shares.map(|share| &mixtures.shares[usize::from(share)]);
                let tagged = first.get(simd) + second.get(simd);
                expected[place].set((total - tagged) + weights[place].get(simd) * even);
            }
        }
    }
}
