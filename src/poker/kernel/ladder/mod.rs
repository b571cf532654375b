//! The [sweep](super::sweep) for items that come in few *kinds*, with lanes across problems.
//!
//! An item of weight `w` is worth `w * low` to each item ranked below it, one `w * step` more to
//! its equals, and two more to those above, unless they share a tag. Its kind sets those rates, for
//! each of several *options*. Items of one rank and kind are added up by tag once for all options,
//! and nothing needs transposing, which makes this several times faster than the general sweep.

mod appraisal;
mod best;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::octet::{Octet, zeroed};

pub(crate) use appraisal::{Appraisal, Census};
pub(in crate::poker) use best::{Foothold, Tally};

/// The options that one climb values.
pub(crate) const OPTIONS: usize = 5;
/// Every tag is below this.
const TAGS: usize = 64;

/// The numbers of one kind, for each option.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rates {
    pub low: [Octet; OPTIONS],
    pub step: [Octet; OPTIONS],
    /// How often an item of this kind takes the option.
    pub chance: [Octet; OPTIONS],
}

impl Rates {
    /// The rate between equals.
    #[inline(always)]
    fn even<S: Simd>(&self, simd: S) -> [f32x8<S>; OPTIONS] {
        let mut even = load(simd, &self.low);
        for (even, step) in even.iter_mut().zip(&self.step) {
            *even += step.get(simd);
        }
        even
    }
}

/// An item, as it is given to [`Ladder::new`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrant {
    pub rank: u32,
    pub kind: u16,
    /// Two different tags. No other item has both.
    pub tags: [u8; 2],
    /// Where its weight is read and its values are added.
    pub place: u16,
}

#[derive(Clone, Copy)]
struct Rung {
    tags: [u8; 2],
    place: u16,
    /// Its run's shares for the two tags.
    shares: [u16; 2],
}

/// Items of one rank and kind. Each tag that they have has a *share*: their weight with that tag.
struct Run {
    kind: u16,
    rungs: Range<u16>,
    shares: Range<u16>,
    is_last_of_rank: bool,
}

/// Up to 32,767 items, from the lowest rank up.
pub(crate) struct Ladder {
    rungs: Vec<Rung>,
    runs: Vec<Run>,
    /// The tag of each share.
    tags: Vec<u8>,
}

/// The rates of the options, by kind. An item takes the best one of each *choice*.
pub(crate) struct Menu<'a> {
    pub rates: &'a [Rates],
    /// Whether these options finish a choice. Otherwise the next menu has more.
    pub ends_choice: bool,
}

/// The items' weights, added up.
#[derive(Default)]
struct Loads {
    shares: Vec<Octet>,
    runs: Vec<Octet>,
}

/// What the items so far are worth to the next, for each option: all of them, and those with a tag.
struct Worth<'a, S: Simd> {
    total: [f32x8<S>; OPTIONS],
    by_tag: &'a mut [[Octet; OPTIONS]; TAGS],
}

impl Ladder {
    /// `entrants` are in rising order of rank, and best also of kind.
    pub(crate) fn new(entrants: &[Entrant]) -> Self {
        let (mut runs, mut tags) = (Vec::new(), Vec::with_capacity(entrants.len()));
        let mut rungs = Vec::with_capacity(entrants.len());
        // One more than the latest share of each tag.
        let mut latest = [0u16; TAGS];
        for run in entrants.chunk_by(|one, next| (one.rank, one.kind) == (next.rank, next.kind)) {
            let (first_rung, first_share) = (rungs.len() as u16, tags.len() as u16);
            for entrant in run {
                let shares = entrant.tags.map(|tag| {
                    let latest = &mut latest[usize::from(tag)];
                    if *latest <= first_share {
                        tags.push(tag);
                        *latest = tags.len() as u16;
                    }
                    *latest - 1
                });
                rungs.push(Rung { tags: entrant.tags, place: entrant.place, shares });
            }
            runs.push(Run {
                kind: run[0].kind,
                rungs: first_rung..rungs.len() as u16,
                shares: first_share..tags.len() as u16,
                is_last_of_rank: entrants.get(rungs.len()).is_none_or(|e| e.rank != run[0].rank),
            });
        }
        Self { rungs, runs, tags }
    }

    /// Shows `take` each run, by number, with what all the items are worth to those of its rank.
    #[inline(always)]
    fn ascend<S: Simd>(
        &self,
        simd: S,
        menu: &Menu,
        loads: &Loads,
        mut take: impl FnMut(usize, &Worth<S>),
    ) {
        let mut by_tag = [[Octet::ZERO; OPTIONS]; TAGS];
        let mut worth = Worth { total: [f32x8::splat(simd, 0.0); OPTIONS], by_tag: &mut by_tag };
        self.give(simd, 0..self.runs.len(), (menu, |rates| &rates.low), loads, &mut worth);
        let mut first = 0;
        for last in (0..self.runs.len()).filter(|&run| self.runs[run].is_last_of_rank) {
            self.give(simd, first..last + 1, (menu, |rates| &rates.step), loads, &mut worth);
            for run in first..last + 1 {
                take(run, &worth);
            }
            if last + 1 < self.runs.len() {
                self.give(simd, first..last + 1, (menu, |rates| &rates.step), loads, &mut worth);
            }
            first = last + 1;
        }
    }

    #[inline(always)]
    fn share_out<S: Simd>(&self, simd: S, weights: &[Octet], loads: &mut Loads) {
        let shares = zeroed(&mut loads.shares, self.tags.len());
        loads.runs.resize(self.runs.len(), Octet::ZERO);
        for (run, mass) in self.runs.iter().zip(&mut loads.runs) {
            let mut sum = f32x8::splat(simd, 0.0);
            for rung in &self.rungs[widen(&run.rungs)] {
                let weight = weights[usize::from(rung.place)].get(simd);
                sum += weight;
                shares[usize::from(rung.shares[0])].add(simd, weight);
                shares[usize::from(rung.shares[1])].add(simd, weight);
            }
            mass.set(sum);
        }
    }

    /// Adds the weights of `runs`, times the rate that `pick` picks, to `worth`.
    #[inline(always)]
    fn give<S: Simd>(
        &self,
        simd: S,
        runs: Range<usize>,
        (menu, pick): (&Menu, impl Fn(&Rates) -> &[Octet; OPTIONS]),
        loads: &Loads,
        worth: &mut Worth<S>,
    ) {
        for (run, mass) in self.runs[runs.clone()].iter().zip(&loads.runs[runs]) {
            let rates = load(simd, pick(&menu.rates[usize::from(run.kind)]));
            for (total, rate) in worth.total.iter_mut().zip(&rates) {
                *total += mass.get(simd) * *rate;
            }
            let shares = widen(&run.shares);
            for (&tag, share) in self.tags[shares.clone()].iter().zip(&loads.shares[shares]) {
                let (tagged, share) = (&mut worth.by_tag[usize::from(tag) % TAGS], share.get(simd));
                for option in 0..OPTIONS {
                    tagged[option].add(simd, share * rates[option]);
                }
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, octets: &[Octet; OPTIONS]) -> [f32x8<S>; OPTIONS] {
    let mut vectors = [f32x8::splat(simd, 0.0); OPTIONS];
    for option in 0..OPTIONS {
        vectors[option] = octets[option].get(simd);
    }
    vectors
}

#[inline(always)]
fn mix<S: Simd>(values: [f32x8<S>; OPTIONS], chances: [f32x8<S>; OPTIONS]) -> f32x8<S> {
    let mut mean = values[0] * chances[0];
    for option in 1..OPTIONS {
        mean += values[option] * chances[option];
    }
    mean
}

#[inline(always)]
fn widen(range: &Range<u16>) -> Range<usize> {
    range.start.into()..range.end.into()
}
