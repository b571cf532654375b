//! Finding the buckets: hands are profiled by their equity, and the profiles are clustered.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Abstraction;
use super::deck::Deck;
use super::equity::{self, Future, Profile, SLICES};
use super::kmeans::{Centres, PASSES};
use crate::game::poker::symmetry::SuitGroup;
use crate::watch::Watch;

/// The random deals from which each bucket's centre is found.
pub(super) const SAMPLES_A_BUCKET: usize = 150;
/// The steps of progress that a pass of k-means counts for. A board counts for one.
const PASS_STEPS: usize = 500;

/// The table of each clustered round, from the last back, since each is profiled from the next.
pub(super) fn cluster(outline: &Abstraction, seed: u64, watch: Watch) -> Vec<Vec<u16>> {
    let Some(last) = outline.clustered().next_back() else { return Vec::new() };
    let work = |round: usize| (2 * outline.streets()[round].boards() + PASSES * PASS_STEPS) as u64;
    let total = outline.clustered().map(work).sum();
    let builder = Builder { outline, seed, watch, done: 0.into(), total };
    let showdowns = outline.streets()[last].table(Profile::IMPOSSIBLE, |board, texture, views| {
        equity::at_showdown(outline.rules(), board, texture, views);
        builder.advance(1);
    });
    let mut tables = Vec::new();
    builder.cluster_back_from(last, showdowns, &mut tables);
    tables
}

struct Builder<'a> {
    outline: &'a Abstraction,
    seed: u64,
    watch: Watch<'a>,
    done: AtomicU64,
    total: u64,
}

impl Builder<'_> {
    fn advance(&self, steps: usize) {
        (self.watch.progress)(
            self.done.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64,
            self.total,
        );
    }

    /// Pushes the tables of `round` and of each clustered round before it.
    fn cluster_back_from<const N: usize>(
        &self,
        round: usize,
        profiles: Vec<Profile<N>>,
        tables: &mut Vec<Vec<u16>>,
    ) {
        tables.push(self.cluster(round, &profiles));
        if round > self.outline.clustered().start {
            let earlier = self.profile_before(round, &profiles);
            drop(profiles);
            self.cluster_back_from(round - 1, earlier, tables);
        }
    }

    fn profile_before<const N: usize>(
        &self,
        round: usize,
        profiles: &[Profile<N>],
    ) -> Vec<Profile<SLICES>> {
        let (rules, streets) = (self.outline.rules(), self.outline.streets());
        streets[round - 1].table(Profile::IMPOSSIBLE, |board, texture, views| {
            let unseen = rules.deck.without(board);
            let deals = unseen.subsets(rules.rounds[round].board_cards).into_iter();
            let deals =
                deals.map(|cards| (cards, streets[round].texture(board.union(cards)))).collect();
            Future { profiles, deals }.profile(&unseen.subsets(2), texture, views);
            self.advance(1);
        })
    }

    /// Gives each view its own bucket, but for those that the board's own symmetry exchanges.
    fn keep_apart(&self, round: usize) -> Vec<u16> {
        let (rules, streets) = (self.outline.rules(), self.outline.streets());
        self.advance(PASSES * PASS_STEPS + streets[round].boards());
        streets[round].table(0, |board, texture, buckets| {
            let group = SuitGroup::ALL.fixing(rules.deck).fixing(board);
            for hand in rules.deck.without(board).subsets(2) {
                let views = group.swaps().map(|swap| texture.view(swap.apply(hand)));
                buckets[texture.local_view(hand)] = views.min().unwrap_or(0) as u16;
            }
        })
    }

    fn cluster<const N: usize>(&self, round: usize, profiles: &[Profile<N>]) -> Vec<u16> {
        let (rules, streets, sizes) =
            (self.outline.rules(), self.outline.streets(), self.outline.sizes());
        if sizes[round] == streets[round].views() {
            return self.keep_apart(round);
        }
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(round as u64);
        let public = rules.rounds[..=round].iter().map(|round| round.board_cards).sum();
        let deck = Deck::new(rules.undealt());
        let sample = |_| {
            let mut deck = deck.clone();
            let board = rules.given().union(deck.draw(public, &mut random));
            profiles[streets[round].texture(board).view(deck.draw(2, &mut random))].point()
        };
        let points: Vec<_> = (0..SAMPLES_A_BUCKET * sizes[round].max(200)).map(sample).collect();
        let centres = Centres::fit(&points, sizes[round], &mut random, || self.advance(PASS_STEPS));
        streets[round].table(0, |_, texture, buckets| {
            let views = buckets.iter_mut().zip(texture.views_in(profiles));
            for (bucket, profile) in views.filter(|(_, profile)| profile.is_possible()) {
                *bucket = centres.nearest(&profile.point()) as u16;
            }
            self.advance(1);
        })
    }
}
