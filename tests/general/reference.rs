//! Counts and convergence against figures from OpenSpiel 2.0.2. The notes in `openspiel.json` say how
//! each was computed.

use std::sync::Arc;

use counterfold::cfr::{Algorithm, Solver};
use counterfold::game::{Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};
use counterfold::tree::Tree;
use serde_json::{Value, json};

use crate::common::assert_close;
use crate::{compile, full_pass_algorithms};

fn tree(name: &str) -> Tree {
    match name {
        "kuhn" => compile(&Kuhn::default()),
        "kuhn3" => compile(&Kuhn::new(3).unwrap()),
        "leduc" => compile(&Leduc::default()),
        "liars-dice4" => compile(&LiarsDice::new(4).unwrap()),
        "liars-dice" => compile(&LiarsDice::default()),
        "goofspiel4" => compile(&Goofspiel::default()),
        "goofspiel5" => compile(&Goofspiel::new(5).unwrap()),
        "tic-tac-toe" => compile(&TicTacToe),
        _ => panic!("no game {name}"),
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[test]
fn counts_are_openspiels() {
    // Histories, terminals, chance nodes, and each player's information sets.
    let counts: [(_, _, &[u64]); 8] = [
        ("kuhn", [58, 30, 4], &[6, 6]),
        ("kuhn3", [617, 312, 17], &[16, 16, 16]),
        ("leduc", [9457, 5520, 157], &[468, 468]),
        ("liars-dice4", [8181, 4080, 5], &[512, 512]),
        ("liars-dice", [294_883, 147_420, 7], &[12288, 12288]),
        ("goofspiel4", [1077, 576, 0], &[81, 81]),
        ("goofspiel5", [26931, 14400, 0], &[1062, 1062]),
        ("tic-tac-toe", [549_946, 255_168, 0], &[180_361, 114_417]),
    ];
    for (name, nodes, infosets) in counts {
        let tree = tree(name);
        let census = tree.census();
        assert_eq!([census.histories, census.terminals, census.chance_nodes], nodes, "{name}");
        assert_eq!(census.infosets, infosets, "{name}");
        assert!(census.constant_sum && census.perfect_recall, "{name}");
        assert_eq!(census.perfect_information, name == "tic-tac-toe", "{name}");
    }
}

#[test]
fn every_algorithm_reaches_the_values_of_openspiels_lp() {
    let values =
        [("kuhn", -1.0 / 18.0), ("leduc", -0.085_606_424_078), ("liars-dice4", 1.0 / 16.0)];
    for (name, value) in values {
        let tree = Arc::new(tree(name));
        for algorithm in full_pass_algorithms() {
            let mut solver = Solver::new(tree.clone(), algorithm).unwrap();
            solver.run(1500);
            let evaluation = solver.evaluation();
            assert!(evaluation.exploitability() < 0.012, "{name} {algorithm}");
            // The best responses bracket the value of a zero-sum game.
            let bracket = -evaluation.best_response[1]..=evaluation.best_response[0];
            assert!(bracket.contains(&value), "{name} {algorithm}: {bracket:?}");
        }
    }
}

#[test]
fn trajectories_are_openspiels() {
    let reference: Value = serde_json::from_str(include_str!("openspiel.json")).unwrap();
    for (name, facts) in reference["games"].as_object().unwrap() {
        let Some(trajectories) = facts["trajectories"].as_object() else { continue };
        let tree = Arc::new(tree(name));
        check_uniform_play(&tree, facts);
        for (algorithm, points) in trajectories {
            let label = algorithm.replace("_plus", "+").replace("_cfr", "");
            let mut solver = Solver::new(tree.clone(), label.parse().unwrap()).unwrap();
            for point in points.as_array().unwrap() {
                solver.run(point["iterations"].as_u64().unwrap() - solver.iterations());
                let reached = solver.evaluation().exploitability();
                let is_right = match point["tolerance"].as_f64() {
                    Some(tolerance) => {
                        (reached - number(&point["exploitability"])).abs() <= tolerance
                    }
                    None => reached <= number(&point["at_most"]),
                };
                assert!(is_right, "{name} {algorithm}: {reached} is not {point}");
            }
        }
    }
}

fn check_uniform_play(tree: &Arc<Tree>, facts: &Value) {
    let entries = |player| tree.infosets(player).map(|set| tree.action_names(set).len()).sum();
    let entries: Vec<usize> = (0..tree.players()).map(entries).collect();
    assert_eq!(json!(entries), facts["counts"]["information_set_actions"]);
    let evaluation = Solver::new(tree.clone(), Algorithm::Cfr).unwrap().evaluation();
    let uniform = &facts["uniform"];
    assert_close(evaluation.nash_conv(), number(&uniform["nash_conv"]), 1e-10);
    for player in 0..tree.players() {
        assert_close(evaluation.value[player], number(&uniform["values"][player]), 1e-10);
        let best = number(&uniform["best_response_values"][player]);
        assert_close(evaluation.best_response[player], best, 1e-10);
    }
}

#[test]
fn tic_tac_toe_is_a_draw() {
    let mut solver = Solver::new(tree("tic-tac-toe"), Algorithm::DcfrPlus).unwrap();
    // Between random players the first wins 737 games in 1260 and loses 363, as is well known.
    assert_close(solver.evaluation().value[0], 374.0 / 1260.0, 1e-12);
    solver.run(50);
    assert!(solver.evaluation().best_response.iter().all(|best| (0.0..0.01).contains(best)));
}
