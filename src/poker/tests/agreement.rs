//! The vector engine against the general one, which walks every deal with no symmetry or sweep.

use super::*;
use crate::cfr;
use crate::game::poker::play::Poker;
use crate::game::poker::situation::Situation;
use crate::tree::{InfosetId, Tree};

const ITERATIONS: usize = 4;

/// What `policy` plays at the information set with this `key`.
fn probabilities(rules: &Rules, tree: &BettingTree, policy: &dyn Policy, key: &str) -> Vec<f32> {
    let (Situation { betting, player, dealt }, hand) = rules.read_infoset(key).unwrap();
    let (line, board) = (tree.line(&betting), rules.public_cards(&dealt));
    let state = PublicState { line, deals: dealt.deals, board, betting: tree.betting(line) };
    let mut row = vec![0.0; state.betting.entries(player)];
    policy.rows(&state, player, &[hand], &mut row).unwrap();
    row[state.betting.decision(&betting).entries()].to_vec()
}

/// Runs both engines in step, and says for how many iterations they could be compared.
///
/// Where the best regret ties at zero, rounding picks the strategy and correct engines part. So the
/// comparison ends at the first difference, which must be at such a tie.
fn iterations_in_agreement(rules: &Rules, algorithm: Algorithm, name: &str) -> usize {
    let tree = Arc::new(Tree::compile(&Poker::new(rules.clone()), u64::MAX).unwrap());
    let (table, options) = (BettingTree::new(rules), Options { algorithm, ..Options::default() });
    let mut general = cfr::Solver::new(Arc::clone(&tree), algorithm).unwrap();
    let mut vector = trained(rules, &options, 0);
    let uniform = evaluate(rules, &Simple::Uniform).unwrap();
    assert_alike(&uniform, &general.evaluation(), 2e-7 * stakes(rules), name);
    for iteration in 0..ITERATIONS {
        general.step();
        vector.iterate().unwrap();
        let context = format!("{name}, {algorithm}, iteration {}", iteration + 1);
        let current = saved(rules, &mut vector, Iterate::Current);
        for player in 0..2 {
            let differs = |&set: &InfosetId| {
                let ours = probabilities(rules, &table, &current, tree.key(set));
                let theirs = general.current_strategy(set);
                ours.into_iter()
                    .zip(theirs)
                    .any(|(ours, theirs)| (f64::from(ours) - theirs).abs() > 1e-3)
            };
            let different: Vec<_> = tree.infosets(player).filter(differs).collect();
            for &set in &different {
                let best = general.regrets(set).into_iter().fold(0.0, f64::max);
                assert!(best < 1e-9 * stakes(rules), "{context}, {}: {best}", tree.key(set));
            }
            if !different.is_empty() {
                return iteration;
            }
        }
        let ours = vector.evaluate().unwrap().unwrap();
        assert_alike(&ours, &general.evaluation(), 1e-5 * stakes(rules), &context);
    }
    ITERATIONS
}

#[test]
fn the_engines_agree_on_random_small_games() {
    for (first, algorithm) in (0..).step_by(10).zip(algorithms()) {
        let agrees = |&seed: &u64| {
            iterations_in_agreement(&random_rules(seed), algorithm, &format!("seed {seed}"))
                == ITERATIONS
        };
        let throughout = (first..first + 10).filter(agrees).count();
        assert!(throughout >= 5, "ties hid most of {algorithm}");
    }
}

#[test]
fn the_engines_agree_on_subgames_with_ranges() {
    let run = |(index, (rules, algorithm))| {
        iterations_in_agreement(rules, algorithm, &format!("spot {index}"))
    };
    let compared: Vec<usize> = spots().iter().zip(algorithms()).enumerate().map(run).collect();
    assert!(
        compared.iter().sum::<usize>() >= 2 * compared.len(),
        "ties hid most iterations: {compared:?}"
    );
}

#[test]
fn the_engines_agree_on_random_no_limit_trees() {
    let games: Vec<_> = (100..124).map(random_no_limit).collect();
    let run = |(index, (rules, algorithm))| {
        iterations_in_agreement(rules, algorithm, &format!("tree {index}"))
    };
    let compared: Vec<usize> =
        games.iter().zip(algorithms().into_iter().cycle()).enumerate().map(run).collect();
    assert!(compared.iter().sum::<usize>() >= 2 * compared.len(), "ties hid most: {compared:?}");

    let widest = |rules: &Rules| {
        let (tree, river) = (BettingTree::new(rules), rules.rounds.len() - 1);
        let decisions = tree.lines(river).flat_map(|line| &tree.betting(line).decisions[0]);
        decisions.map(|decision| decision.moves.len()).max()
    };
    assert!(games.iter().any(|rules| widest(rules) > Some(5)));
    assert!(games.iter().any(|rules| rules.rake.is_some() && rules.rounds.len() == 3));
}
