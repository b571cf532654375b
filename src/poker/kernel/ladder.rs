//! The [sweep](super::sweep) for items that come in few *kinds*, with lanes across problems.
//!
//! An item of weight `w` is worth `w * low` to each item ranked below it, one `w * step` more to
//! its equals, and two more to those above, unless they share a tag. Its kind sets those rates, for
//! each of several *options*. Items of one rank and kind are added up by tag once for all options,
//! and nothing needs transposing, which makes this several times faster than the general sweep.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x8, prelude::*};

use super::lanes::with_simd;

/// The problems that are solved at once. Sixteen would overflow the registers of AVX2.
pub(in crate::poker) const PROBLEMS: usize = 8;
/// The options that one climb values.
pub(in crate::poker) const OPTIONS: usize = 5;
/// Every tag is below this.
const TAGS: usize = 64;

/// One number for each problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(in crate::poker) struct Octet(pub [f32; PROBLEMS]);

impl Octet {
    pub(in crate::poker) const ZERO: Self = Self([0.0; PROBLEMS]);

    #[inline(always)]
    pub(in crate::poker) fn get<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(in crate::poker) fn set<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }

    #[inline(always)]
    pub(in crate::poker) fn add<S: Simd>(&mut self, simd: S, value: f32x8<S>) {
        self.set(self.get(simd) + value);
    }
}

/// The numbers of one kind, for each option.
#[derive(Clone, Copy, Default)]
pub(in crate::poker) struct Rates {
    pub low: [Octet; OPTIONS],
    pub step: [Octet; OPTIONS],
    /// How often an item of this kind takes the option.
    pub chance: [Octet; OPTIONS],
}

/// An item, as it is given to [`Ladder::new`].
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Entrant {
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
pub(in crate::poker) struct Ladder {
    rungs: Vec<Rung>,
    runs: Vec<Run>,
    /// The tag of each share.
    tags: Vec<u8>,
}

/// The rates of the options, by kind. An item takes the best one of each *choice*.
pub(in crate::poker) struct Menu<'a> {
    pub rates: &'a [Rates],
    /// Whether these options finish a choice. Otherwise the next menu has more.
    pub ends_choice: bool,
}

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
    shares: Vec<Octet>,
    /// The weight of each run.
    masses: Vec<Octet>,
    /// For each item, the best option so far of a choice that is not finished.
    leading: Vec<Octet>,
}

/// What the items so far are worth to the next, for each option: all of them, and those with a tag.
struct Worth<'a, S: Simd> {
    total: [f32x8<S>; OPTIONS],
    by_tag: &'a mut [[Octet; OPTIONS]; TAGS],
}

impl Ladder {
    /// `entrants` are in rising order of rank, and best also of kind.
    pub(in crate::poker) fn new(entrants: &[Entrant]) -> Self {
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

    /// Finds what the others, with these `weights` by place, are worth to each item.
    pub(in crate::poker) fn climb(
        &self,
        level: Level,
        weights: &[Octet],
        menus: &[Menu],
        mut tally: Tally,
        room: &mut Foothold,
    ) {
        with_simd!(level, simd => {
            self.share_out(simd, weights, room);
            let mut is_open = false;
            for menu in menus {
                let mut by_tag = [[Octet::ZERO; OPTIONS]; TAGS];
                let mut worth = Worth { total: [f32x8::splat(simd, 0.0); OPTIONS], by_tag: &mut by_tag };
                self.give(simd, 0..self.runs.len(), (menu, |rates| &rates.low), room, &mut worth);
                let mut first = 0;
                for last in (0..self.runs.len()).filter(|&run| self.runs[run].is_last_of_rank) {
                    let equals = first..last + 1;
                    self.give(simd, equals.clone(), (menu, |rates| &rates.step), room, &mut worth);
                    for run in &self.runs[equals.clone()] {
                        let taking = Taking { run, menu, is_open, weights, worth: &worth };
                        self.take(simd, taking, &mut room.leading, &mut tally);
                    }
                    self.give(simd, equals, (menu, |rates| &rates.step), room, &mut worth);
                    first = last + 1;
                }
                is_open = !menu.ends_choice;
            }
        })
    }

    #[inline(always)]
    fn share_out<S: Simd>(&self, simd: S, weights: &[Octet], room: &mut Foothold) {
        room.shares.clear();
        room.shares.resize(self.tags.len(), Octet::ZERO);
        room.masses.resize(self.runs.len(), Octet::ZERO);
        room.leading.resize(room.leading.len().max(self.rungs.len()), Octet::ZERO);
        let shares = &mut room.shares[..];
        for (run, mass) in self.runs.iter().zip(&mut room.masses) {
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
        room: &Foothold,
        worth: &mut Worth<S>,
    ) {
        for (run, mass) in self.runs[runs.clone()].iter().zip(&room.masses[runs]) {
            let rates = load(simd, pick(&menu.rates[usize::from(run.kind)]));
            for option in 0..OPTIONS {
                worth.total[option] += mass.get(simd) * rates[option];
            }
            let shares = widen(&run.shares);
            for (&tag, share) in self.tags[shares.clone()].iter().zip(&room.shares[shares]) {
                let (tagged, share) = (&mut worth.by_tag[usize::from(tag) % TAGS], share.get(simd));
                for option in 0..OPTIONS {
                    tagged[option].add(simd, share * rates[option]);
                }
            }
        }
    }

    #[inline(always)]
    fn take<S: Simd>(&self, simd: S, taking: Taking<S>, leading: &mut [Octet], tally: &mut Tally) {
        let Taking { run, menu, is_open, weights, worth } = taking;
        let (rates, rungs) = (&menu.rates[usize::from(run.kind)], widen(&run.rungs));
        let mut even = load(simd, &rates.low);
        for option in 0..OPTIONS {
            even[option] += rates.step[option].get(simd);
        }
        let scale = f32x8::splat(simd, tally.weight);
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
                let mut mean = values[0] * rates.chance[0].get(simd);
                for option in 1..OPTIONS {
                    mean += values[option] * rates.chance[option].get(simd);
                }
                expected.add(simd, mean * scale);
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

#[inline(always)]
fn load<S: Simd>(simd: S, octets: &[Octet; OPTIONS]) -> [f32x8<S>; OPTIONS] {
    let mut vectors = [f32x8::splat(simd, 0.0); OPTIONS];
    for option in 0..OPTIONS {
        vectors[option] = octets[option].get(simd);
    }
    vectors
}

#[inline(always)]
fn widen(range: &Range<u16>) -> Range<usize> {
    range.start.into()..range.end.into()
}
