//! Each kernel against a plain version, on every instruction set that the machine has.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::cell::{Cell, Signed, Unsigned};
use super::lanes::{STRIP, with_simd};
use super::*;
use crate::system::simd::levels;

fn random_tiles(random: &mut ChaCha8Rng, count: usize, least: f32) -> Vec<Tile> {
    (0..count).map(|_| Tile(std::array::from_fn(|_| random.random_range(least..1.0)))).collect()
}

#[test]
fn rows_become_tiles_of_any_width() {
    for ((name, level), width) in levels().into_iter().flat_map(|l| [1, 13, 16, 37].map(|w| (l, w)))
    {
        let rows: Vec<f32> = (0..(3 * width + 1) * LANES).map(|number| number as f32).collect();
        let mut tiles = vec![Tile::ZERO; 3 * width];
        to_tiles(level, &rows, width, &mut tiles);
        for (hand, column) in (0..3 * LANES).flat_map(|hand| (0..width).map(move |c| (hand, c))) {
            let found = tiles[hand / LANES * width + column].0[hand % LANES];
            assert_eq!(found, rows[hand * width + column], "{name}, width {width}");
        }
    }
}

#[test]
fn the_sweep_equals_comparing_every_pair() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut pairs: Vec<(u8, [u8; 2])> = (1..=8)
        .flat_map(|high| (1..high).map(move |low| [high, low]))
        .map(|tags| (random.random_range(0..6), tags))
        .collect();
    pairs.sort_unstable();
    let weights = random_tiles(&mut random, pairs.len(), 0.0);
    let item = |(index, &(_, tags))| Item { tags, twin: index, size: 1.0, shares: [1.0; 2] };
    let mut items: Vec<Item> = (0..).zip(&pairs).map(item).collect();
    items.resize(2 * LANES, Item::default());
    let end = |rank| [pairs.partition_point(|pair| pair.0 <= rank) as u16; 2];
    let tiers: Vec<_> = (0..6).map(end).collect();

    for ((name, level), is_merged) in levels().into_iter().flat_map(|l| [(l, false), (l, true)]) {
        let sweep =
            Sweep { givers: &items, takers: &items, tiers: &tiers, taker: 0, tags: 9, is_merged };
        let mut swept = Swept::new(2);
        swept.weights[..weights.len()].copy_from_slice(&weights);
        sweep.run(level, &mut swept, &mut Ahead::new(&weights, 0));
        let (mut edges, mut masses) = ([[Tile::ZERO; STRIP]; LANES], [[Tile::ZERO; STRIP]; LANES]);
        with_simd!(level, simd => for tile in 0..2 {
            swept.finish(simd, &items, tile, &mut [[Tile::ZERO; LANES]; 2], [&mut edges, &mut masses]);
        });
        for ((taker, (rank, tags)), channel) in
            pairs.iter().enumerate().flat_map(|t| (0..LANES).map(move |c| (t, c)))
        {
            let met = pairs
                .iter()
                .zip(&weights)
                .filter(|(other, _)| other.1.iter().all(|tag| !tags.contains(tag)));
            let edge: f32 = met
                .clone()
                .map(|(other, w)| f32::from(rank.cmp(&other.0) as i8) * w.0[channel])
                .sum();
            let mass: f32 = met.map(|(_, weight)| weight.0[channel]).sum();
            assert!((flat(&edges[channel])[taker] - edge).abs() < 1e-5, "{name}");
            assert!((flat(&masses[channel])[taker] - mass).abs() < 1e-5, "{name}");
        }
    }
}

#[test]
fn reach_spreads_by_regret_matching() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let choices =
        [Choice { parent: 0, first: 0, actions: 2 }, Choice { parent: 2, first: 2, actions: 3 }];
    let tiles = STRIP + 1;
    let (regrets, entering) =
        (random_tiles(&mut random, 5 * tiles, -1.0), random_tiles(&mut random, tiles, 0.0));
    for (name, level) in levels() {
        let mut reach = vec![Tile::ZERO; tiles];
        let lines = [Line { at: 0, entering: &entering, locks: None }];
        let sink = Sink::Rows(&[5], &mut reach);
        spread(level, &choices, Column::of_tiles(&regrets), &lines, sink, &mut Staging::new());
        for (hand, (&found, &entering)) in flat(&reach).iter().zip(flat(&entering)).enumerate() {
            let last_of = |entries: std::ops::Range<usize>| {
                let positive =
                    |entry: usize| regrets[hand / LANES * 5 + entry].0[hand % LANES].max(0.0);
                let sum: f32 = entries.clone().map(positive).sum();
                if sum > 0.0 { positive(entries.end - 1) / sum } else { 1.0 / entries.len() as f32 }
            };
            assert!((found - entering * last_of(0..2) * last_of(2..5)).abs() < 1e-6, "{name}");
        }
    }
}

/// The mean over all dithers of what comes back from a cell, checked against the scalar decoding.
fn mean_round_trip<C: Cell>(format: Format, numbers: Tile) -> Vec<[f64; LANES]> {
    let mean = |(_, level): (_, fearless_simd::Level)| {
        let (mut cell, mut back, mut means) = (C::zeroed(), Tile::ZERO, [0.0; LANES]);
        for dither in 0..1 << 13 {
            with_simd!(level, simd => {
                cell.store(numbers.get(simd), Rounding { dither, flush: false });
                back.set(cell.load(simd));
            });
            for (lane, bytes) in bytemuck::bytes_of(&cell).chunks(2).enumerate() {
                assert_eq!(format.decode(bytes), back.0[lane]);
                means[lane] += f64::from(back.0[lane]) / f64::from(1 << 13);
            }
        }
        means
    };
    levels().into_iter().map(mean).collect()
}

#[test]
fn sixteen_bit_codes_are_unbiased_and_clamp_to_their_range() {
    let mut numbers = Tile(std::array::from_fn(|lane| 1.2345 * 0.27f32.powi(lane as i32)));
    (numbers.0[1], numbers.0[2], numbers.0[3]) = (0.0, 1e-20, 1e9);
    let expected = numbers.0.map(|number| f64::from(number).clamp(2f64.powi(-31), 2.0));
    let negated = Tile(numbers.0.map(|number| -number));
    for (means, sign) in [
        (mean_round_trip::<Unsigned>(Format::Unsigned, numbers), 1.0),
        (mean_round_trip::<Signed>(Format::Signed, numbers), 1.0),
        (mean_round_trip::<Signed>(Format::Signed, negated), -1.0),
    ] {
        for (lane, mean) in means.iter().flat_map(|means| means.iter().enumerate()) {
            let tolerance = if lane == 3 { 1e-3 } else { 1e-9 };
            assert!((sign * mean / expected[lane] - 1.0).abs() < tolerance, "lane {lane}: {mean}");
        }
    }
}

#[test]
fn scattered_sums_do_not_depend_on_the_order() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let (values, sizes) = (random_tiles(&mut random, 200, -1.0), [Tile([3.0; LANES])]);
    let places = Places::new((0..LANES as u16).map(|lane| lane % 3).collect());
    let total = |order: &mut dyn Iterator<Item = usize>| {
        let mut sums = [0.0; 3];
        order.for_each(|i| {
            places.scatter(&values[i..=i], &sizes, 0.1 / (1 + i * i) as f32, &mut sums)
        });
        sums
    };
    assert_eq!(total(&mut (0..200)), total(&mut (0..200).rev()));
    let plain = |i: usize| values[i].0.iter().step_by(3).sum::<f32>() * 0.3 / (1 + i * i) as f32;
    assert!((total(&mut (0..200))[0] as f32 - (0..200).map(plain).sum::<f32>()).abs() < 1e-5);
}
