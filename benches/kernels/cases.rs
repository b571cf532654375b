//! One line of a river round with a cap of four, for all 1,081 hands.

use divan::Bencher;
use divan::counter::ItemsCount;
use fearless_simd::Level;

use super::kernel::*;
use crate::system::simd::levels;

const TILES: usize = 68;
const ENTRIES: usize = 13;

fn decisions() -> [CompiledDecision; 5] {
    let decisions =
        [(None, 0, 2), (Some(0), 2, 3), (Some(4), 5, 3), (Some(1), 8, 3), (Some(10), 11, 2)];
    decisions.map(|(entry, first, actions)| CompiledDecision {
        parent: entry.map_or(Sequence::EMPTY, Sequence::ending_in),
        first,
        actions,
    })
}

fn names() -> impl Iterator<Item = &'static str> {
    levels().into_iter().map(|(name, _)| name)
}

fn level(name: &str) -> Level {
    levels().into_iter().find(|level| level.0 == name).unwrap().1
}

fn table(tiles: usize) -> Vec<Tile> {
    (0..tiles)
        .map(|tile| Tile(std::array::from_fn(|lane| ((tile * 7 + lane) % 11) as f32 - 3.5)))
        .collect()
}

fn classes() -> Vec<HandClass> {
    let class = |i: usize| HandClass {
        cards: [1 + (i * 5 % 47) as u8, 1 + (i * 11 % 43) as u8],
        same_hand: i as u16,
        size: 1.0,
        shares: [1.0; 2],
    };
    (0..TILES * LANES).map(class).collect()
}

#[divan::bench(args = names())]
fn forward_reach(bencher: Bencher, name: &str) {
    let (level, regrets, entering) = (level(name), table(TILES * ENTRIES), table(TILES));
    let decisions = &decisions();
    let blocks = &[Block { decisions, entries: ENTRIES, at: 0, entering: &entering, locks: None }];
    let lanes = [std::array::from_fn(|lane| (lane % ENTRIES) as u16)];
    let (mut sweeps, mut staging) = ([Sweep::new(TILES)], Staging::default());
    bencher.counter(ItemsCount::new(TILES * LANES * ENTRIES)).bench_local(|| {
        let sink = ReachSink::Sweeps { lanes: &lanes, sweeps: &mut sweeps };
        propagate_reach(level, Column::of_tiles(&regrets), blocks, sink, &mut staging);
    });
}

#[divan::bench(args = names())]
fn sixteen_showdowns(bencher: Bencher, name: &str) {
    let (level, classes, mut sweep) = (level(name), classes(), Sweep::new(TILES));
    let tie_groups: Vec<_> = (1..=90).map(|group| [12 * group; 2]).collect();
    let showdown = Showdown {
        opponent_hands: &classes,
        own_hands: &classes,
        tie_groups: &tie_groups,
        player: 0,
        cards: 48,
        is_merged: false,
    };
    bencher.counter(ItemsCount::new(TILES * LANES * LANES)).bench_local(|| {
        showdown.run(level, std::slice::from_mut(&mut sweep), &mut Prefetch::new(&classes, 0))
    });
}

#[divan::bench(args = names())]
fn update_tables(bencher: Bencher, name: &str) {
    let (level, classes, sweeps) = (level(name), classes(), [Sweep::new(TILES)]);
    let [mut regrets, mut average] = [table(TILES * ENTRIES), table(TILES * ENTRIES)];
    let (entering, mut values, mut staging) = (table(TILES), table(TILES), Staging::default());
    let terms = &[(0..=ENTRIES).map(|lane| Term::new(Row::Showdown(lane), 1, 0.5, true)).collect()];
    let decisions = &decisions();
    let blocks = &[Block { decisions, entries: ENTRIES, at: 0, entering: &entering, locks: None }];
    let discounting = Discounting {
        positive: 1.0,
        negative: 1.0,
        keep: 0.9,
        rounding: Rounding { dither: 0, flush: false },
    };
    let mut learner = Learner {
        discounting,
        format: Format::Float,
        regrets: bytemuck::cast_slice_mut(&mut regrets),
        average: bytemuck::cast_slice_mut(&mut average),
        prediction: None,
    };
    bencher.counter(ItemsCount::new(TILES * LANES * ENTRIES)).bench_local(|| {
        let terminals = Terminals { own_hands: &classes, sweeps: &sweeps, terms, later: &[] };
        let (values, staging, next) = (&mut values[..], &mut staging, Prefetch::new(&classes, 0));
        let backward = Backward { level, blocks, terminals, values, staging, theirs: next };
        backward.update(&mut learner, next);
    });
}
