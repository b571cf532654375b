//! What keeps the average accurate over millions of iterations.

use super::*;
use crate::poker::options::NARROW_ITERATIONS;

/// The kernels' arithmetic on one decision whose strategy swings slowly, against the plain weighted
/// mean in `f64`. Adding each iteration with weight `1 / t` misses it by over 0.001.
#[test]
fn the_average_of_four_million_iterations_keeps_four_digits() {
    for algorithm in [Algorithm::Cfr, Algorithm::CfrPlus, Algorithm::DcfrPlus] {
        let (options, power) =
            (Options { algorithm, ..Options::default() }, algorithm.discounts(1).average_power);
        let (mut stored, mut exact) = ([0.0_f32; 2], [0.0_f64; 2]);
        for t in 1..=4_000_000 {
            let bluff = 0.23 + 1e-4 * ((t % 1000) as f32 / 1000.0);
            let (discounting, weight) = options.discounting(t);
            for (action, probability) in [bluff, 1.0 - bluff].into_iter().enumerate() {
                stored[action] = stored[action] * discounting.keep + weight as f32 * probability;
                exact[action] += (t as f64).powi(power as i32) * f64::from(probability);
            }
        }
        let found = f64::from(stored[0] / (stored[0] + stored[1]));
        let plain = exact[0] / (exact[0] + exact[1]);
        assert!((found - plain).abs() < 1e-5, "{algorithm}: {found} against {plain}");
    }
}

#[test]
fn a_small_game_widens_to_f32_with_its_strategy_unchanged_wherever_it_is_kept() {
    let (rules, folder) =
        (spot("QhJh2h2c", "AKs,33", "AKs,T9s,QQ", "1"), tempfile::tempdir().unwrap());
    let options = Options { algorithm: Algorithm::PredictiveCfrPlus, precision: Precision::I16 };
    let mut narrow = trained(&rules, &options, NARROW_ITERATIONS);
    let (before, saved) = (narrow.evaluate().unwrap().unwrap(), chunks(&mut narrow));
    let disk =
        Placement::Disk { folder: folder.path().into(), room: 0, boards: Default::default() };
    let mut resumed = Solver::new(&rules, &options, None, &disk).unwrap();
    resumed.load_state(NARROW_ITERATIONS, &[]).unwrap();
    (0..).zip(&saved).for_each(|(index, bytes)| resumed.load_chunk(index, bytes).unwrap());
    for solver in [&mut narrow, &mut resumed] {
        solver.iterate().unwrap();
        assert_eq!(solver.options().precision, Precision::F32);
        assert_alike(&solver.evaluate().unwrap().unwrap(), &before, 1e-3, "one more iteration");
    }
    assert!(chunks(&mut narrow) == chunks(&mut resumed));
}
