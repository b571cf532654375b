//! The vector engine against the general one, which walks every deal with no symmetry or sweep.

use super::*;
use crate::cfr;
use crate::game::poker::betting::Betting;
use crate::game::poker::notation::parse_cards;
use crate::game::poker::play::Poker;
use crate::tree::{InfosetId, Tree};

const ITERATIONS: usize = 4;

/// The strategy that `solver` plays next, read by putting its weights where the average is saved.
fn current_strategy(rules: &Rules, options: Options, solver: &mut Solver) -> Saved {
    let trunk = trunk::Trunk::new(solver::layout(rules, None));
    let mut chunks = chunks(solver);
    for (index, bytes) in chunks.iter_mut().enumerate() {
        let job = index.checked_sub(1).map(|job| trunk.job(job));
        let (entries, lines) = job.map_or((trunk.root.entries, 1), |job| {
            (trunk.board(job.board).entries, job.lines.len())
        });
        let (first, second) = bytes.split_at_mut(options.tables() * 4 * lines * entries[0]);
        for tables in [first, second] {
            let (length, played) = (tables.len() / options.tables(), options.played());
            tables.copy_within(played * length..(played + 1) * length, options::AVERAGE * length);
        }
    }
    saved(rules, &options, chunks)
}

/// What `policy` plays at the information set with this `key`.
fn probabilities(rules: &Rules, table: &BettingTable, policy: &dyn Policy, key: &str) -> Vec<f32> {
    let [history, hand, board] = key.split(':').collect::<Vec<_>>()[..] else { panic!("{key}") };
    let betting = Betting::replay(rules, history).unwrap();
    let (round, player, board) =
        (betting.round(), betting.actor().unwrap(), parse_cards(board).unwrap());
    let mut dealt = board[rules.board.len()..].iter().copied();
    let cards = |round: usize| rules.rounds.get(round).map_or(0, |round| round.board_cards);
    let place = Place {
        round,
        line: table.line(&betting, round),
        deals: std::array::from_fn(|round| dealt.by_ref().take(cards(round)).collect()),
        board: board.iter().copied().collect(),
        table: &table.rounds[round],
    };
    let mut row = vec![0.0; place.table.entries(player)];
    policy
        .rows(&place, player, &[parse_cards(hand).unwrap().into_iter().collect()], &mut row)
        .unwrap();
    let is_here =
        |decision: &&Decision| betting.moves_in(round).eq(decision.history.iter().copied());
    row[place.table.decisions[player].iter().find(is_here).unwrap().entries()].to_vec()
}

/// Runs both engines in step, and says for how many iterations they could be compared.
///
/// Where the best regret ties at zero, rounding picks the strategy and correct engines part. So the
/// comparison ends at the first difference, which must be at such a tie.
fn iterations_in_agreement(rules: &Rules, algorithm: Algorithm, name: &str) -> usize {
    let tree = Arc::new(Tree::compile(&Poker::new(rules.clone()), u64::MAX).unwrap());
    let (table, options) = (BettingTable::new(rules), Options { algorithm, ..Options::default() });
    let mut general = cfr::Solver::new(Arc::clone(&tree), algorithm).unwrap();
    let mut vector = trained(rules, &options, 0);
    let uniform = evaluate(rules, &Simple::Uniform).unwrap();
    assert_alike(&uniform, &general.evaluation(), 2e-7 * stakes(rules), name);
    for iteration in 0..ITERATIONS {
        general.step();
        vector.iterate().unwrap();
        let context = format!("{name}, {algorithm}, iteration {}", iteration + 1);
        let current = current_strategy(rules, options, &mut vector);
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
