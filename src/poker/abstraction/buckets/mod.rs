//! The abstraction itself: a bucket for every hand on every board.

mod builder;
pub(super) mod deck;
pub(super) mod equity;
mod kmeans;
pub(super) mod texture;

use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::system::cache;
use crate::watch::Watch;
use crate::{Error, Result};
use builder::SAMPLES_A_BUCKET;
use equity::{Profile, SLICES};
use texture::{Street, Texture, view_of};

/// The most buckets in a round. Hold'em's tables then take about 6 GB.
const MAX_BUCKETS: usize = 20_000;
/// Smaller tables are built too quickly to be worth a file.
const LEAST_CACHED_BYTES: usize = 500_000;
/// Rises whenever the same settings would give other buckets, so that the cache is not misread.
const VERSION: u32 = 2;
/// A pair of bits of a `CardSet`, as an index.
const BIT_PAIRS: usize = 64 * 64;

/// Sorts the hands of each round into buckets, whatever their buckets were in earlier rounds. A
/// first round that deals no public cards loses nothing.
pub(crate) struct Abstraction {
    rules: Rules,
    streets: Vec<Street>,
    /// The buckets of each round.
    sizes: Vec<usize>,
    /// For each round, the bucket of each view, or of each pair of bits in a lossless round.
    tables: Vec<Vec<u16>>,
}

/// The buckets of the hands on one board.
#[derive(Clone, Copy)]
pub(super) struct BoardBuckets<'a> {
    table: &'a [u16],
    texture: Option<Texture>,
}

impl BoardBuckets<'_> {
    pub(super) fn of(self, hand: CardSet) -> u16 {
        self.table[self.texture.map_or_else(|| bit_pair(hand), |texture| texture.view(hand))]
    }

    /// Sets each of `results` to what `convert` makes of that hand's bucket.
    #[inline(always)]
    pub(super) fn each(self, hands: &[CardSet], results: &mut [u32], convert: impl Fn(u16) -> u32) {
        let Some(texture) = self.texture else {
            return results
                .iter_mut()
                .zip(hands)
                .for_each(|(result, &hand)| *result = convert(self.of(hand)));
        };
        let (kinds, buckets) = (texture.kinds(), texture.views_in(self.table));
        for (result, &hand) in results.iter_mut().zip(hands) {
            *result = convert(buckets[view_of(hand, |bit| kinds[bit as usize % 64].into())]);
        }
    }
}

fn bit_pair(hand: CardSet) -> usize {
    (64 * hand.0.trailing_zeros() + hand.0.ilog2()) as usize
}

impl Abstraction {
    /// The outline of an abstraction, to [`fetch`](Self::fetch) or [`load`](Self::load).
    pub(crate) fn new(rules: &Rules, buckets: usize) -> Result<Self> {
        if rules.players() != 2 || rules.private_cards != 2 {
            return Err(Error::Unsupported(
                "‹buckets› needs a poker game of two players with two private cards each; train this one without it".into(),
            ));
        }
        if rules.no_limit.is_some() || rules.rake.is_some() {
            return Err(Error::Unsupported(
                "‹buckets› trains only limit poker with no rake; train this game without it".into(),
            ));
        }
        if !(1..=MAX_BUCKETS).contains(&buckets) {
            return Err(Error::Invalid(format!(
                "‹buckets› takes 1 to {MAX_BUCKETS}, not {buckets}; try 200"
            )));
        }
        let streets = Street::all(rules)?;
        let sizes = streets.iter().map(|street| buckets.min(street.views())).collect();
        let mut outline =
            Self { rules: rules.clone(), tables: vec![Vec::new(); streets.len()], streets, sizes };
        if outline.is_lossless(0) {
            (outline.tables[0], outline.sizes[0]) = starting_hands(rules);
        }
        Ok(outline)
    }

    pub(super) fn streets(&self) -> &[Street] {
        &self.streets
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of buckets in each round. A small deck may leave some empty.
    pub(crate) fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    fn is_lossless(&self, round: usize) -> bool {
        round == 0 && self.rules.rounds[0].board_cards == 0
    }

    /// The rounds that are clustered.
    pub(super) fn clustered(&self) -> std::ops::Range<usize> {
        usize::from(self.is_lossless(0))..self.streets.len()
    }

    /// The bytes of the bucket tables, and the most that building them takes beside.
    pub(super) fn memory(&self) -> (u64, u64) {
        let views: usize = self.streets.iter().map(Street::views).sum();
        let samples = SAMPLES_A_BUCKET * self.sizes.iter().max().unwrap_or(&0);
        (2 * views as u64, (views * size_of::<Profile<SLICES>>() + 72 * samples) as u64)
    }

    /// `board` holds all the public cards of `round`, given ones included.
    pub(super) fn on(&self, round: usize, board: CardSet) -> BoardBuckets<'_> {
        let texture = (!self.is_lossless(round)).then(|| self.streets[round].texture(board));
        BoardBuckets { table: &self.tables[round], texture }
    }

    /// Takes the buckets from the cache, or builds them and leaves them there.
    pub(crate) fn fetch(&mut self, seed: u64, watch: Watch) {
        let entry = self.cache_entry(seed);
        if self.load_cached(&entry).is_some() {
            return;
        }
        self.build(seed, watch);
        let mut bytes = Vec::new();
        self.clustered().for_each(|round| self.save(round, &mut bytes));
        if bytes.len() >= LEAST_CACHED_BYTES {
            entry.store(&bytes).unwrap_or_else(watch.warn);
        }
    }

    /// The betting and the ranges play no part, so games that differ only in those share an entry.
    fn cache_entry(&self, seed: u64) -> cache::Entry {
        let Rules { deck, ranking, rounds, .. } = &self.rules;
        let cards: Vec<_> = rounds.iter().map(|round| round.board_cards).collect();
        let (board, sizes) = (self.rules.given(), &self.sizes[self.clustered()]);
        cache::Entry::new(
            "buckets",
            &format!("{VERSION} {deck} {board} {ranking:?} {cards:?} {sizes:?} {seed}"),
        )
    }

    fn load_cached(&mut self, entry: &cache::Entry) -> Option<()> {
        let bytes = entry.load(self.clustered().map(|round| self.saved_bytes(round)).sum())?;
        let mut rest = &bytes[..];
        self.clustered().try_for_each(|round| {
            self.load(round, rest.split_off(..self.saved_bytes(round))?).then_some(())
        })
    }

    pub(super) fn build(&mut self, seed: u64, watch: Watch) {
        for (round, table) in self.clustered().rev().zip(builder::cluster(self, seed, watch)) {
            self.tables[round] = table;
        }
    }

    /// Appends the table of a clustered round.
    pub(super) fn save(&self, round: usize, bytes: &mut Vec<u8>) {
        bytes.extend(self.tables[round].iter().flat_map(|bucket| bucket.to_le_bytes()));
    }

    fn saved_bytes(&self, round: usize) -> usize {
        2 * self.streets[round].views()
    }

    /// Takes what [`save`](Self::save) gave, or returns false if `bytes` cannot be that.
    pub(super) fn load(&mut self, round: usize, bytes: &[u8]) -> bool {
        let table: Vec<u16> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let fits = bytes.len() == self.saved_bytes(round)
            && table.iter().all(|&bucket| usize::from(bucket) < self.sizes[round]);
        if fits {
            self.tables[round] = table;
        }
        fits
    }
}

/// One bucket for each hand up to suit symmetry, and how many there are.
fn starting_hands(rules: &Rules) -> (Vec<u16>, usize) {
    let group = SuitGroup::of(rules);
    let mut table = vec![0; BIT_PAIRS];
    let mut buckets = 0;
    for hand in rules.undealt().subsets(2) {
        if group.orbit_if_canonical(hand).is_some() {
            group.swaps().for_each(|swap| table[bit_pair(swap.apply(hand))] = buckets);
            buckets += 1;
        }
    }
    (table, buckets.into())
}
