//! MCCFR, by external sampling and by outcome sampling.

use counterfold::cfr::{Algorithm, Mccfr, Updates};
use counterfold::game::{Goofspiel, Kuhn, Leduc};
use counterfold::{Error, Game};

use crate::MEMORY;
use crate::common::assert_close;
use crate::plain::PlainCfr;
use crate::random_game::RandomGame;

fn trained<G: Game>(game: G, seed: u64, iterations: u64) -> Mccfr<G> {
    let mut solver = Mccfr::new(game, seed, MEMORY).unwrap();
    solver.run(iterations).unwrap();
    solver
}

/// All that can be read from a two-player solver.
fn contents<G: Game>(solver: &Mccfr<G>) -> Vec<impl PartialEq + std::fmt::Debug + use<G>> {
    let keys = (0..2).flat_map(|player| solver.keys(player).map(move |key| (player, key)));
    keys.map(|(p, key)| (key.to_owned(), solver.regrets(p, key), solver.average_strategy(p, key)))
        .collect()
}

#[test]
fn it_converges() {
    let kuhn = trained(Kuhn::default(), 1, 100_000).evaluation().unwrap();
    assert!(kuhn.exploitability() < 0.005, "{kuhn:?}");
    assert_close(kuhn.value[0], -1.0 / 18.0, 0.002);
    let leduc = trained(Leduc::default(), 1, 100_000).evaluation().unwrap();
    assert!(leduc.exploitability() < 0.1, "{leduc:?}");
    let three = trained(Kuhn::new(3).unwrap(), 1, 100_000).evaluation().unwrap();
    assert!(three.exploitability() < 0.01, "{three:?}");
}

#[test]
fn its_first_regrets_are_unbiased() {
    const RUNS: u64 = 3000;
    for seed in 0..3 {
        let game = RandomGame { seed, players: 3, depth: 4, most_actions: 3 };
        let plain = PlainCfr::run(&game, Algorithm::Cfr, Updates::Alternating, 1);
        let runs: Vec<_> = (0..RUNS).map(|seed| trained(game, seed, 1)).collect();
        for ((_, key), expected) in plain.infosets.iter().filter(|(key, _)| key.0 == 0) {
            let sampled: f64 = runs.iter().filter_map(|run| Some(run.regrets(0, key)?[0])).sum();
            // A sampled regret deviates by under 5, so this is over four standard errors.
            assert_close(sampled / RUNS as f64, expected.regrets[0], 0.4);
        }
    }
}

#[test]
fn the_seed_settles_the_run() {
    let run = |seed| contents(&trained(Leduc::default(), seed, 200));
    assert_eq!(run(5), run(5));
    assert_ne!(run(5), run(6));
}

#[test]
fn it_trains_a_game_too_large_to_compile() {
    let mut solver = Mccfr::new(Goofspiel::new(8).unwrap(), 0, 200 << 20).unwrap();
    solver.run(2).unwrap();
    assert!(solver.tree().is_none() && solver.evaluation().is_none());
    assert_eq!(solver.action_names(0, "p1").unwrap().len(), 8);
    assert_close(solver.average_strategy(1, "p2").unwrap().iter().sum(), 1.0, 1e-12);
    assert_eq!(solver.average_strategy(1, "no such key"), None);
}

#[test]
fn outgrowing_the_memory_takes_back_the_unfinished_iteration() {
    let game = Goofspiel::new(5).unwrap();
    let mut cramped = Mccfr::new(game, 3, 200_000).unwrap();
    let error = cramped.run(10_000).unwrap_err();
    assert!(matches!(error, Error::TooLarge(_)) && error.to_string().contains("‹memory›"));
    assert!(cramped.iterations() > 1);
    assert_eq!(contents(&cramped), contents(&trained(game, 3, cramped.iterations())));
}

fn by_outcomes<G: Game>(game: G, seed: u64, iterations: u64) -> Mccfr<G> {
    let mut solver = Mccfr::new(game, seed, MEMORY).unwrap().with_outcome_sampling();
    solver.run(iterations).unwrap();
    solver
}

#[test]
fn outcome_sampling_converges() {
    let kuhn = by_outcomes(Kuhn::default(), 1, 300_000).evaluation().unwrap();
    assert!(kuhn.exploitability() < 0.01, "{kuhn:?}");
    // Kuhn (1950).
    assert_close(kuhn.value[0], -1.0 / 18.0, 0.003);
    let leduc = by_outcomes(Leduc::default(), 1, 300_000).evaluation().unwrap();
    assert!(leduc.exploitability() < 0.4, "{leduc:?}");
    let three = by_outcomes(Kuhn::new(3).unwrap(), 1, 200_000).evaluation().unwrap();
    assert!(three.exploitability() < 0.03, "{three:?}");
}

#[test]
fn the_first_regrets_of_outcome_sampling_are_on_average_those_of_plain_cfr() {
    const RUNS: u64 = 10_000;
    let game = Kuhn::default();
    let plain = PlainCfr::run(&game, Algorithm::Cfr, Updates::Alternating, 1);
    let runs: Vec<_> = (0..RUNS).map(|seed| by_outcomes(game, seed, 1)).collect();
    for ((_, key), expected) in plain.infosets.iter().filter(|(key, _)| key.0 == 0) {
        let sampled: f64 = runs.iter().filter_map(|run| Some(run.regrets(0, key)?[0])).sum();
        // A sampled regret deviates by under 1.2, so this is over four standard errors.
        assert_close(sampled / RUNS as f64, expected.regrets[0], 0.05);
    }
}

#[test]
fn outcome_sampling_trains_a_game_in_which_external_sampling_never_finishes_an_iteration() {
    let solver = Mccfr::new(Goofspiel::new(13).unwrap(), 0, 16 << 20).unwrap();
    let mut solver = solver.with_outcome_sampling();
    solver.run(100).unwrap();
    assert!(solver.regrets(0, "p1").unwrap().iter().any(|&regret| regret != 0.0));
}
