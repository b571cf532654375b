//! One line of a river round with a cap of four, for all 1,081 hands.

use divan::Bencher;
use divan::counter::ItemsCount;
use fearless_simd::Level;

use super::kernel::*;
use crate::system::simd::levels;

const TILES: usize = 68;
const ENTRIES: usize = 13;
const CHOICES: [Choice; 5] = [
    Choice { parent: 0, first: 0, actions: 2 },
    Choice { parent: 1, first: 2, actions: 3 },
    Choice { parent: 5, first: 5, actions: 3 },
    Choice { parent: 2, first: 8, actions: 3 },
    Choice { parent: 11, first: 11, actions: 2 },
];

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

fn items() -> Vec<Item> {
    let item = |i: usize| Item {
        tags: [1 + (i * 5 % 47) as u8, 1 + (i * 11 % 43) as u8],
        twin: i as u16,
        size: 1.0,
        shares: [1.0; 2],
    };
    (0..TILES * LANES).map(item).collect()
}

#[divan::bench(args = names())]
fn spread_reach(bencher: Bencher, name: &str) {
    let (level, regrets, entering) = (level(name), table(TILES * ENTRIES), table(TILES));
    let lines = [Line { at: 0, entering: &entering, locks: None }];
    let groups = [std::array::from_fn(|lane| (lane % ENTRIES) as u8)];
    let (mut sweeps, mut staging) = ([Swept::new(TILES)], Staging::new());
    bencher.counter(ItemsCount::new(TILES * LANES * ENTRIES)).bench_local(|| {
        let sink = Sink::Channels(&groups, &mut sweeps);
        spread(level, &CHOICES, Column::of_tiles(&regrets), &lines, sink, &mut staging);
    });
}

#[divan::bench(args = names())]
fn sixteen_showdowns(bencher: Bencher, name: &str) {
    let (level, items, mut swept) = (level(name), items(), Swept::new(TILES));
    let tiers: Vec<_> = (1..=90).map(|tier| [12 * tier; 2]).collect();
    let sweep = Sweep {
        givers: &items,
        takers: &items,
        tiers: &tiers,
        taker: 0,
        tags: 48,
        is_merged: false,
    };
    bencher
        .counter(ItemsCount::new(TILES * LANES * LANES))
        .bench_local(|| sweep.run(level, &mut swept, &mut Ahead::new(&items, 0)));
}

#[divan::bench(args = names())]
fn update_tables(bencher: Bencher, name: &str) {
    let (level, items, sweeps) = (level(name), items(), [Swept::new(TILES)]);
    let [mut regrets, mut average] = [table(TILES * ENTRIES), table(TILES * ENTRIES)];
    let (entering, mut values, mut staging) = (table(TILES), table(TILES), Staging::new());
    let terms: Vec<_> =
        (0..=ENTRIES as u8).map(|row| Term { row, factor: 0.5, ends_slot: true }).collect();
    let payouts = Payouts {
        takers: &items,
        sweeps: &sweeps,
        terms: &terms,
        later: &[],
        next: Ahead::new(&items, 0),
    };
    let lines = [Line { at: 0, entering: &entering, locks: None }];
    let step = Step {
        positive: 1.0,
        negative: 1.0,
        keep: 0.9,
        rounding: Rounding { dither: 0, flush: false },
    };
    let mut learner = Learner {
        format: Format::Float,
        regrets: bytemuck::cast_slice_mut(&mut regrets),
        average: bytemuck::cast_slice_mut(&mut average),
        forecast: None,
    };
    bencher.counter(ItemsCount::new(TILES * LANES * ENTRIES)).bench_local(|| {
        update(level, (&CHOICES, step), &mut learner, &lines, &payouts, &mut values, &mut staging);
    });
}
