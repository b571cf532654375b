//! Each kernel against a plain version, on every instruction set that the machine has.

use std::ops::Range;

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
        .map(|cards| (random.random_range(0..6), cards))
        .collect();
    pairs.sort_unstable();
    let weights = random_tiles(&mut random, pairs.len(), 0.0);
    let class =
        |(index, &(_, cards))| HandClass { cards, same_hand: index, size: 1.0, shares: [1.0; 2] };
    let mut classes: Vec<HandClass> = (0..).zip(&pairs).map(class).collect();
    classes.resize(2 * LANES, HandClass::default());
    let end = |rank| [pairs.partition_point(|pair| pair.0 <= rank) as u16; 2];
    let tie_groups: Vec<_> = (0..6).map(end).collect();

    for ((name, level), is_merged) in levels().into_iter().flat_map(|l| [(l, false), (l, true)]) {
        let showdown = Showdown {
            opponent_hands: &classes,
            own_hands: &classes,
            tie_groups: &tie_groups,
            player: 0,
            cards: 9,
            is_merged,
        };
        let mut sweep = Sweep::new(2);
        sweep.reach[..weights.len()].copy_from_slice(&weights);
        showdown.run(level, std::slice::from_mut(&mut sweep), &mut Prefetch::new(&weights, 0));
        let mut rows = [[[Tile::ZERO; STRIP]; LANES]; 2];
        with_simd!(level, simd => for tile in 0..2 {
            let (spare, next) = (&mut [Tile::ZERO; 2 * LANES], &mut Prefetch::new(&weights, 0));
            sweep.finish(simd, &classes, tile, &mut rows, spare, next);
        });
        let [values, unblocked] = rows;
        for ((own, (rank, cards)), lane) in
            pairs.iter().enumerate().flat_map(|t| (0..LANES).map(move |c| (t, c)))
        {
            let met = pairs
                .iter()
                .zip(&weights)
                .filter(|(other, _)| other.1.iter().all(|card| !cards.contains(card)));
            let value: f32 =
                met.clone().map(|(other, w)| f32::from(rank.cmp(&other.0) as i8) * w.0[lane]).sum();
            let reach: f32 = met.map(|(_, weight)| weight.0[lane]).sum();
            assert!((flat(&values[lane])[own] - value).abs() < 1e-5, "{name}");
            assert!((flat(&unblocked[lane])[own] - reach).abs() < 1e-5, "{name}");
        }
    }
}

#[test]
fn reach_follows_regret_matching_at_decisions_of_any_width() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for ((name, level), actions) in levels().into_iter().flat_map(|l| (1..9).map(move |n| (l, n))) {
        let decisions = two_decisions(actions);
        let (tiles, entries) = (STRIP + 1, 2 + usize::from(actions));
        let mut regrets = random_tiles(&mut random, entries * tiles, -1.0);
        // Denormal regrets count as none.
        regrets[..entries].iter_mut().for_each(|tile| tile.0[0] = 1e-40);
        let (entering, mut reach) =
            (random_tiles(&mut random, tiles, 0.0), vec![Tile::ZERO; tiles]);
        let block =
            Block { decisions: &decisions, entries, at: 0, entering: &entering, locks: None };
        let sink =
            ReachSink::Rows { sequences: &[Sequence::ending_in(entries - 1)], rows: &mut reach };
        propagate_reach(level, Column::of_tiles(&regrets), &[block], sink, &mut Staging::default());
        for (hand, (&found, &entering)) in flat(&reach).iter().zip(flat(&entering)).enumerate() {
            let regret = |entry: usize| regrets[hand / LANES * entries + entry].0[hand % LANES];
            let last_of = |own: Range<usize>| plain_probability(own.clone(), own.end - 1, regret);
            assert!(
                (found - entering * last_of(0..2) * last_of(2..entries)).abs() < 1e-6,
                "{name}"
            );
        }
    }
}

/// One decision, whose last action leads to another with this many `actions`.
fn two_decisions(actions: u16) -> [CompiledDecision; 2] {
    [
        CompiledDecision { parent: Sequence::EMPTY, first: 0, actions: 2 },
        CompiledDecision { parent: Sequence::ending_in(1), first: 2, actions },
    ]
}

#[test]
fn an_update_equals_plain_discounted_cfr_at_decisions_of_any_width() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let rounding = Rounding { dither: 0, flush: false };
    let discounting = Discounting { positive: 0.9, negative: 0.5, keep: 0.7, rounding };
    for ((name, level), actions) in levels().into_iter().flat_map(|l| (1..9).map(move |n| (l, n))) {
        let (decisions, tiles, entries) = (two_decisions(actions), STRIP + 1, 2 + actions as usize);
        let old = [-1.0, 0.0].map(|least| random_tiles(&mut random, entries * tiles, least));
        let entering = random_tiles(&mut random, tiles, 0.0);
        // Each sequence is worth one row of these.
        let later = random_tiles(&mut random, (1 + entries) * tiles, -1.0);
        let terms = (0..=entries).map(|row| Term::new(Row::Later(row), 0, 1.0, true)).collect();
        let own_hands = &vec![HandClass::default(); tiles * LANES];
        let ([mut regrets, mut average], mut values) = (old.clone(), vec![Tile::ZERO; tiles]);
        let backward = Backward {
            level,
            blocks: &[Block {
                decisions: &decisions,
                entries,
                at: 0,
                entering: &entering,
                locks: None,
            }],
            terminals: Terminals { own_hands, sweeps: &[], terms: &[terms], later: &later },
            values: &mut values,
            staging: &mut Staging::default(),
            theirs: Prefetch::new(&later, 0),
        };
        let mut learner = Learner {
            discounting,
            format: Format::Float,
            regrets: bytemuck::cast_slice_mut(&mut regrets),
            average: bytemuck::cast_slice_mut(&mut average),
            prediction: None,
        };
        backward.update(&mut learner, Prefetch::new(&later, 0));

        for hand in 0..tiles * LANES {
            let cell = |table: &[Tile], entry: usize| {
                table[hand / LANES * entries + entry].0[hand % LANES]
            };
            let check = |found: f32, plain: f32| assert!((found - plain).abs() < 1e-5, "{name}");
            // Checks one decision's cells, and gives its value.
            let decide = |own: Range<usize>, reach: f32, worth: &dyn Fn(usize) -> f32| {
                let played = |entry| plain_probability(own.clone(), entry, |at| cell(&old[0], at));
                let value: f32 = own.clone().map(|entry| played(entry) * worth(entry)).sum();
                for entry in own.clone() {
                    let sum = cell(&old[0], entry) + worth(entry) - value;
                    check(cell(&regrets, entry), sum * if sum > 0.0 { 0.9 } else { 0.5 });
                    check(
                        cell(&average, entry),
                        0.7 * cell(&old[1], entry) + reach * played(entry),
                    );
                }
                value
            };
            let (reach, row) = (flat(&entering)[hand], |row| flat(&later[row * tiles..])[hand]);
            let onward = reach * plain_probability(0..2, 1, |at| cell(&old[0], at));
            let second = decide(2..entries, onward, &|entry| row(1 + entry));
            let first = decide(0..2, reach, &|entry| row(1 + entry) + entry as f32 * second);
            check(flat(&values)[hand], row(0) + first);
        }
    }
}

/// What regret matching gives `entry`, among a decision's `own` entries.
fn plain_probability(own: Range<usize>, entry: usize, regret: impl Fn(usize) -> f32) -> f32 {
    let positive = |entry| Some(regret(entry)).filter(|&regret| regret > 1e-30).unwrap_or(0.0);
    let sum: f32 = own.clone().map(positive).sum();
    if sum > 0.0 { positive(entry) / sum } else { 1.0 / own.len() as f32 }
}

/// The mean over all dithers of what comes back from a cell, checked against the scalar decoding.
fn mean_round_trip<C: Cell>(format: Format, numbers: Tile) -> Vec<[f64; LANES]> {
    let mean = |(_, level): (_, fearless_simd::Level)| {
        let (mut cell, mut back, mut means) = (C::zeroed(), Tile::ZERO, [0.0; LANES]);
        for dither in 0..1 << 13 {
            with_simd!(level, simd => {
                cell.store(numbers.get(simd), dither);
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
    let map = HandMap::new((0..LANES as u16).map(|lane| lane % 3).collect());
    let total = |order: &mut dyn Iterator<Item = usize>| {
        let mut sums = [0.0; 3];
        order
            .for_each(|i| map.scatter(&values[i..=i], &sizes, 0.1 / (1 + i * i) as f32, &mut sums));
        sums
    };
    assert_eq!(total(&mut (0..200)), total(&mut (0..200).rev()));
    let plain = |i: usize| values[i].0.iter().step_by(3).sum::<f32>() * 0.3 / (1 + i * i) as f32;
    assert!((total(&mut (0..200))[0] as f32 - (0..200).map(plain).sum::<f32>()).abs() < 1e-5);
}

#[test]
fn four_rows_at_once_move_as_each_does_alone() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let map = HandMap::new((0..2 * LANES).map(|_| random.random_range(0..LANES as u16)).collect());
    let (from, sizes) = (random_tiles(&mut random, QUAD, -1.0), random_tiles(&mut random, 2, 0.0));
    let side_by_side: Vec<_> =
        (0..LANES).map(|hand| std::array::from_fn(|row| from[row].0[hand])).collect();
    for (name, level) in levels() {
        let (mut gathered, mut sums) = ([Tile::ZERO; 2 * QUAD], [[0.5; QUAD]; LANES]);
        map.gather_four(level, &side_by_side, &mut gathered);
        map.scatter_four(level, &gathered, &sizes, 0.3, &mut sums);
        for row in 0..QUAD {
            let (mut alone, mut own_sums) = ([Tile::ZERO; 2], [0.5; LANES]);
            map.gather(&from[row..=row], &mut alone);
            map.scatter(&alone, &sizes, 0.3, &mut own_sums);
            assert_eq!(gathered[2 * row..][..2], alone, "{name}");
            assert_eq!(sums.map(|all| all[row]), own_sums, "{name}");
        }
    }
}
