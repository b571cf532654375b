//! Saving, locks and analysis, which are not public.

use std::sync::Arc;

use super::{Algorithm, Decision, Mccfr, RegretRule, Solver, Updates};
use crate::Game;
use crate::engine::Engine;
use crate::game::{Goofspiel, Kuhn, Leduc, LiarsDice};
use crate::system::simd;
use crate::tree::{Locks, Profile, Tree, TreeLocks};

const MEMORY: u64 = 1 << 30;

fn compile(game: &impl Game) -> Arc<Tree> {
    Arc::new(Tree::compile(game, MEMORY).unwrap())
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance);
    assert!(is_close && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

/// Runs more iterations, and gives the state and the chunks.
fn run_and_save(engine: &mut dyn Engine, iterations: u64) -> (Vec<u8>, Vec<Vec<u8>>) {
    (0..iterations).for_each(|_| engine.iterate().unwrap());
    let mut chunks = vec![Vec::new(); engine.chunk_count()];
    for (index, chunk) in chunks.iter_mut().enumerate() {
        engine.save_chunk(index, chunk).unwrap();
    }
    (engine.save_state(), chunks)
}

fn assert_resumes<E: Engine>(new: impl Fn() -> E) {
    let (mut unbroken, mut resumed) = (new(), new());
    let (state, chunks) = run_and_save(&mut unbroken, 63);
    resumed.load_state(63, &state).unwrap();
    for (index, chunk) in chunks.iter().enumerate() {
        resumed.load_chunk(index, chunk).unwrap();
    }
    assert!(run_and_save(&mut resumed, 20) == run_and_save(&mut unbroken, 20));
    assert_eq!(resumed.evaluate().unwrap(), unbroken.evaluate().unwrap());
    assert!(new().load_chunk(0, &chunks[0][..chunks[0].len() - 1]).is_err());
}

/// Player 1 never bets the lowest card, and player 2 calls a bet with the middle one half the time.
fn kuhn_locks() -> Locks {
    let mut locks = Locks::default();
    locks.insert(0, "0", &[1.0, 0.0]).unwrap();
    locks.insert(1, "1b", &[0.5, 0.5]).unwrap();
    locks
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    struct Remembering;
    impl RegretRule for Remembering {
        fn update(&self, decision: &mut Decision) {
            decision.memory.iter_mut().zip(decision.instant).for_each(|(sum, r)| *sum += r);
            decision.strategy.copy_from_slice(decision.memory);
        }
    }
    let (leduc, kuhn) = (compile(&Leduc::default()), compile(&Kuhn::new(3).unwrap()));
    for &algorithm in Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Mccfr) {
        assert_resumes(|| Solver::new(leduc.clone(), algorithm).unwrap());
        let solver = || Solver::new(kuhn.clone(), algorithm).unwrap();
        assert_resumes(|| solver().with_updates(Updates::Simultaneous));
        let solver = || Solver::new(compile(&Kuhn::default()), algorithm).unwrap();
        assert_resumes(|| solver().with_locks(&kuhn_locks()).unwrap());
    }
    assert_resumes(|| Solver::with_rule(leduc.clone(), Remembering));
    assert_resumes(|| Mccfr::new(Goofspiel::new(6).unwrap(), 9, 8 << 20).unwrap());
    assert_resumes(|| Mccfr::new(Kuhn::new(3).unwrap(), 9, MEMORY).unwrap());
}

#[test]
fn chunks_are_in_tree_building_order() {
    let tree = compile(&Leduc::default());
    let mut solver = Solver::new(tree.clone(), Algorithm::Cfr).unwrap();
    let (_, chunks) = run_and_save(&mut solver, 3);
    let regrets = tree.infosets(1).flat_map(|infoset| solver.regrets(infoset));
    assert!(chunks[2] == regrets.flat_map(f64::to_le_bytes).collect::<Vec<u8>>());
}

#[test]
fn sampled_tables_of_another_game_are_refused() {
    let (_, chunks) = run_and_save(&mut Mccfr::new(Leduc::default(), 0, MEMORY).unwrap(), 5);
    assert!(Mccfr::new(Kuhn::default(), 0, MEMORY).unwrap().load_chunk(0, &chunks[0]).is_err());
}

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    // Both are large enough for threads to share.
    for tree in [compile(&LiarsDice::new(7).unwrap()), compile(&Kuhn::new(5).unwrap())] {
        let run = |(level, threads)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let algorithm = Algorithm::Dcfr(Default::default());
            let mut solver = Solver::new(tree.clone(), algorithm).unwrap().with_level(level);
            pool.install(|| (run_and_save(&mut solver, 4), solver.evaluation()))
        };
        let expected = run((simd::level(), 3));
        for ((name, level), threads) in simd::levels().into_iter().zip(1..) {
            assert!(run((level, threads)) == expected, "{name} on {threads} threads");
        }
    }
}

#[test]
fn locks_hold_in_training_and_in_best_responses() {
    let tree = compile(&Kuhn::default());
    let solver = Solver::new(tree.clone(), Algorithm::CfrPlus).unwrap();
    let mut solver = solver.with_locks(&kuhn_locks()).unwrap();
    let sampler = Mccfr::new(Kuhn::default(), 0, MEMORY).unwrap();
    let mut sampler = sampler.with_locks(&kuhn_locks()).unwrap();
    solver.run(2000);
    sampler.run(100_000).unwrap();
    let profiles = [solver.average_profile(), sampler.average_profile().unwrap()];
    for (profile, score) in
        profiles.iter().zip([solver.evaluation(), sampler.evaluation().unwrap()])
    {
        let at = |player, key| profile.probabilities(&tree, tree.find(player, key).unwrap());
        assert_eq!([at(0, "0"), at(1, "1b")], [[1.0, 0.0], [0.5, 0.5]]);
        assert!(score.exploitability() < 0.005, "{score:?}");
        // Free of the lock, player 2 would stop calling a player who never bluffs.
        let free = tree.analyse(profile, &TreeLocks::new()).evaluation();
        assert!(free.exploitability() > 0.02, "{free:?}");
    }
}

#[test]
fn locks_that_do_not_fit_are_refused() {
    let refusal = |player, key, probabilities: &[f64]| {
        let mut locks = Locks::default();
        let resolved = locks.insert(player, key, probabilities);
        resolved.and_then(|()| locks.resolve(&compile(&Kuhn::default()))).unwrap_err().to_string()
    };
    assert!(refusal(0, "0", &[0.5, 0.6]).contains("sum to 1.1"));
    assert!(refusal(0, "0", &[1.0]).contains("2 actions, not 1"));
    assert!(refusal(1, "0", &[1.0, 0.0]).contains("`0` of player 2"));
}

#[test]
fn uniform_kuhn_poker_is_analysed_as_worked_out_from_the_rules() {
    let tree = compile(&Kuhn::default());
    let analysis = tree.analyse(&Profile::from_fn(&tree, |_, _| ()), &TreeLocks::new());
    // The top card after pass, bet: folding loses the ante, and calling wins 2.
    let top = tree.find(0, "2pb").unwrap();
    assert_close(&analysis.action_values(top).unwrap(), &[-1.0, 2.0], 1e-12);
    assert_close(&[analysis.reach(top), analysis.loss(top)], &[1.0 / 12.0, 3.0 / 24.0], 1e-12);
    // The top card at first: passing wins 1 or goes on to the above; betting wins 1 or 2.
    let opening = tree.find(0, "2").unwrap();
    assert_close(&analysis.action_values(opening).unwrap(), &[0.75, 1.5], 1e-12);

    let never_bet = Profile::from_fn(&tree, |_, strategy| strategy.copy_from_slice(&[1.0, 0.0]));
    let analysis = tree.analyse(&never_bet, &TreeLocks::new());
    assert_eq!((analysis.action_values(top), analysis.reach(top)), (None, 0.0));
}

#[test]
fn analysis_agrees_with_the_fast_best_response_and_losses_add_up() {
    for tree in [compile(&Leduc::default()), compile(&Kuhn::new(3).unwrap())] {
        let mut solver = Solver::new(tree.clone(), Algorithm::CfrPlus).unwrap();
        solver.run(7);
        let analysis = tree.analyse(&solver.average_profile(), &TreeLocks::new());
        let (fast, plain) = (solver.evaluation(), analysis.evaluation());
        assert_close(&plain.value, &fast.value, 1e-12);
        assert_close(&plain.best_response, &fast.best_response, 1e-12);
        for player in 0..tree.players() {
            let lost: f64 = tree.infosets(player).map(|infoset| analysis.loss(infoset)).sum();
            assert_close(&[lost], &[plain.best_response[player] - plain.value[player]], 1e-12);
        }
    }
}
