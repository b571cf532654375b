//! What a hand is worth on a board: the features by which hands are clustered.
//!
//! Sums are in integers, so hands that a suit symmetry exchanges get the very same features.

use super::kmeans::Point;
use super::texture::Texture;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;

const OPPONENT_KINDS: usize = 8;
/// The number of slices into which the next cards are sorted, from worst to best.
pub(in crate::poker::abstraction) const SLICES: usize = 7;
/// The fixed-point form of an equity of 1.
const CERTAIN: u64 = 60_000;

/// Equities: chances to win a showdown, a tie counting half.
#[derive(Clone, Copy)]
pub(in crate::poker::abstraction) struct Profile<const N: usize> {
    /// Against a random hand.
    overall: u16,
    /// Against each kind of starting hand. This tells apart boards on which `overall` is the same.
    against: [u16; OPPONENT_KINDS],
    /// `overall` after the next cards, for each slice of them. This tells a draw from a made hand.
    spread: [u16; N],
}

impl<const N: usize> Profile<N> {
    /// The mark of a view that no hand has.
    pub(in crate::poker::abstraction) const IMPOSSIBLE: Self =
        Self { overall: u16::MAX, against: [0; OPPONENT_KINDS], spread: [0; N] };

    pub(in crate::poker::abstraction) fn is_possible(&self) -> bool {
        self.overall != u16::MAX
    }

    #[cfg(test)]
    pub(in crate::poker::abstraction) fn equity(&self) -> f32 {
        f32::from(self.overall) / CERTAIN as f32
    }

    /// The features, scaled so that distance measures how differently two hands should be played.
    pub(in crate::poker::abstraction) fn point(&self) -> Point {
        // Each further raise is made by a fraction of the hands that made the last, so the top of
        // the scale is widened.
        let rescale = |equity: u16| 1.0 - (1.0 - f32::from(equity) / CERTAIN as f32).sqrt();
        let (overall_weight, against_weight) = if N == 0 { (8.0, 1.0) } else { (1.0, 0.7) };
        let features = std::iter::once(overall_weight * rescale(self.overall))
            .chain(self.against.map(|equity| against_weight * rescale(equity)))
            .chain(self.spread.map(rescale));
        let mut point = Point::default();
        point.iter_mut().zip(features).for_each(|(place, feature)| *place = feature);
        point
    }
}

/// Sorts starting hands into kinds that are bet alike and hit the same boards.
fn opponent_kind(hand: CardSet, deck: CardSet) -> usize {
    // A short deck's ranks are spread over the scale of a full one.
    let lowest = (deck.0.trailing_zeros() % 16).min(11);
    let rank = |bit: u32| (bit % 16).saturating_sub(lowest) * 12 / (12 - lowest);
    let (first, second) = (rank(hand.0.trailing_zeros()), rank(63 - hand.0.leading_zeros()));
    let [six, eight, nine, queen, ace] = [4, 6, 7, 10, 12];
    match (first.max(second), first.min(second)) {
        (high, low) if high == low => usize::from(low < eight),
        (high, low) if high == ace => 2 + usize::from(low < nine),
        (_, low) if low >= nine => 4,
        (high, _) if high >= queen => 5,
        (_, low) => 6 + usize::from(low < six),
    }
}

/// Counts of opponents' hands by kind: all of them, and those that hold each card.
struct Tally {
    all: [u32; OPPONENT_KINDS],
    holding: [[u32; OPPONENT_KINDS]; 64],
}

impl Tally {
    const EMPTY: Self = Self { all: [0; OPPONENT_KINDS], holding: [[0; OPPONENT_KINDS]; 64] };

    fn add(&mut self, hand: CardSet, kind: usize) {
        self.all[kind] += 1;
        self.holding[hand.0.trailing_zeros() as usize][kind] += 1;
        self.holding[hand.0.ilog2() as usize][kind] += 1;
    }

    /// Adds the hands that share no card with `hand` to `sums`. If `hand` itself has been counted,
    /// `own` is its kind.
    fn add_disjoint(&self, hand: CardSet, own: Option<usize>, sums: &mut [u32; OPPONENT_KINDS]) {
        let [first, second] =
            [hand.0.trailing_zeros(), hand.0.ilog2()].map(|bit| &self.holding[bit as usize]);
        for (kind, sum) in sums.iter_mut().enumerate() {
            *sum += self.all[kind] + u32::from(own == Some(kind)) - first[kind] - second[kind];
        }
    }
}

/// Profiles the hands on a complete board, in one sweep from the weakest up.
pub(in crate::poker::abstraction) fn at_showdown(
    rules: &Rules,
    board: CardSet,
    texture: Texture,
    views: &mut [Profile<0>],
) {
    let rate = |hand: CardSet| {
        (rules.ranking.strength(hand.union(board)), hand, opponent_kind(hand, rules.deck))
    };
    let mut hands: Vec<_> = rules.deck.without(board).subsets(2).into_iter().map(rate).collect();
    hands.sort_unstable_by_key(|hand| hand.0);
    let mut half_wins = vec![[0; OPPONENT_KINDS]; views.len()];
    let mut meetings = half_wins.clone();
    let mut tally = Tally::EMPTY;
    for equals in hands.chunk_by(|left, right| left.0 == right.0) {
        for &(_, hand, _) in equals {
            tally.add_disjoint(hand, None, &mut half_wins[texture.local_view(hand)]);
        }
        equals.iter().for_each(|&(_, hand, kind)| tally.add(hand, kind));
        for &(_, hand, kind) in equals {
            tally.add_disjoint(hand, Some(kind), &mut half_wins[texture.local_view(hand)]);
        }
    }
    for &(_, hand, kind) in &hands {
        tally.add_disjoint(hand, Some(kind), &mut meetings[texture.local_view(hand)]);
    }
    let equity = |half_wins: u32, meetings: u32| {
        (CERTAIN / 2 * u64::from(half_wins))
            .checked_div(meetings.into())
            .map(|equity| equity as u16)
    };
    for ((view, half_wins), meetings) in views.iter_mut().zip(half_wins).zip(meetings) {
        let Some(overall) = equity(half_wins.iter().sum(), meetings.iter().sum()) else { continue };
        let against =
            std::array::from_fn(|kind| equity(half_wins[kind], meetings[kind]).unwrap_or(overall));
        *view = Profile { overall, against, spread: [] };
    }
}

/// The profiles of the next round, and the new cards and texture of each way to get there.
pub(in crate::poker::abstraction) struct Future<'a, const N: usize> {
    pub profiles: &'a [Profile<N>],
    pub deals: Vec<(CardSet, Texture)>,
}

impl<const N: usize> Future<'_, N> {
    /// Profiles `hands` by what they become.
    pub(in crate::poker::abstraction) fn profile(
        &self,
        hands: &[CardSet],
        texture: Texture,
        views: &mut [Profile<SLICES>],
    ) {
        let mut equities = Vec::new();
        for &hand in hands {
            let view = &mut views[texture.local_view(hand)];
            if view.is_possible() {
                continue;
            }
            equities.clear();
            let mut sums = [0u64; OPPONENT_KINDS];
            for (_, next) in self.deals.iter().filter(|(cards, _)| !cards.overlaps(hand)) {
                let profile = &self.profiles[next.view(hand)];
                equities.push(profile.overall);
                sums.iter_mut()
                    .zip(profile.against)
                    .for_each(|(sum, equity)| *sum += u64::from(equity));
            }
            equities.sort_unstable();
            let count = equities.len();
            let slice = |index: usize| {
                &equities[index * count / SLICES..((index + 1) * count).div_ceil(SLICES)]
            };
            *view = Profile {
                overall: mean(&equities),
                against: sums.map(|sum| (sum / count as u64) as u16),
                spread: std::array::from_fn(|index| mean(slice(index))),
            };
        }
    }
}

fn mean(equities: &[u16]) -> u16 {
    (equities.iter().map(|&equity| u64::from(equity)).sum::<u64>() / equities.len() as u64) as u16
}
