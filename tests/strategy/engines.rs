//! The poker engine's answers about a strategy, against the general engine's for the same one.

use std::collections::BTreeMap;

use counterfold::strategy::{Effort, Sampling, Spot};

use crate::common::assert_close;
use crate::{TURN, assert_all_close, items, number, numbers, open, sandbox};

const GAMES: [&str; 3] = ["small.game", "deep.game", TURN];

/// MCCFR's noise treats the suits unequally, and simultaneous CFR treats them alike.
const GENERAL: [&str; 2] = [
    "--algorithm mccfr --iterations 3000",
    "--algorithm cfr --updates simultaneous --iterations 8",
];

#[test]
fn an_import_has_the_scores_values_and_losses_of_the_tree_it_came_from() {
    let sandbox = sandbox();
    for (game, method) in GAMES.into_iter().flat_map(|game| GENERAL.map(|method| (game, method))) {
        sandbox.text(&format!("train {game} {method} --out run.cfr --force"));
        sandbox.text("export run.cfr --out run.json --force");
        let (tree, vector) = (open(&sandbox, "run.cfr"), open(&sandbox, "run.json"));
        let (expected, actual) = (tree.evaluate().unwrap(), vector.evaluate().unwrap());
        assert_all_close(&actual.value, &expected.value, 1e-4);
        assert_all_close(&actual.best_response, &expected.best_response, 1e-4);

        let sets = items(&sandbox, "run.json");
        for set in sets.iter().step_by(sets.len() / 25) {
            let spot = Spot::infoset(set["infoset"].as_str().unwrap());
            let [expected, actual] =
                [&tree, &vector].map(|s| s.query(&spot, Effort::Full).unwrap());
            assert_all_close(&actual.probabilities, &expected.probabilities, 1e-7);
            assert_eq!(actual.values.is_some(), expected.values.is_some(), "{game} {spot:?}");
            assert_all_close(
                &actual.values.unwrap_or_default(),
                &expected.values.unwrap_or_default(),
                1e-3,
            );
        }

        let expected = tree.losses(usize::MAX).unwrap();
        let expected: BTreeMap<_, _> =
            expected.iter().map(|set| (&set.infoset, set.loss)).collect();
        let losses = vector.losses(usize::MAX).unwrap();
        for set in &losses[..20] {
            assert_close(set.loss, expected[&set.infoset], 1e-3 * set.loss);
        }
        let total: f64 = losses.iter().map(|set| set.loss * set.alike as f64).sum();
        assert_close(total, actual.nash_conv(), 1e-4);
        assert_eq!(vector.losses(3).unwrap(), losses[..3]);
    }
}

#[test]
fn a_saved_table_exports_every_possible_set_and_scores_as_it_trained() {
    let sandbox = sandbox();
    for (game, precision) in GAMES.into_iter().flat_map(|game| ["f32", "i16"].map(|p| (game, p))) {
        let trained = sandbox.json(&format!(
            "train {game} --precision {precision} --iterations 20 --out run.cfr --force"
        ));
        let written = sandbox.json("export run.cfr --out run.csv --force");
        let counted = numbers(&sandbox.json("info run.cfr")["infosets"]);
        assert_eq!(number(&written["infosets"]), counted.iter().sum::<f64>(), "{game}");
        let scored = sandbox.json("exploitability run.csv");
        assert_all_close(
            &numbers(&scored["best_response"]),
            &numbers(&trained["best_response"]),
            1e-4,
        );
        assert_eq!(
            sandbox.json("exploitability run.cfr")["best_response"],
            trained["best_response"]
        );
        let itself = sandbox.json("match run.cfr run.csv");
        assert_all_close(&numbers(&itself["seats"]), &numbers(&trained["value"]), 1e-4);
    }
}

#[test]
fn the_values_of_a_range_agree_with_the_value_of_the_game() {
    let sandbox = sandbox();
    for (game, opener) in [("small.game", 1), (TURN, 0), ("leduc", 0)] {
        let trained = sandbox.json(&format!("train {game} --iterations 100 --out run.cfr --force"));
        let advice = sandbox.json("query run.cfr");
        assert_eq!(advice["player"], opener + 1);
        // No single action, taken with every hand, can beat a best response.
        let best = numbers(&advice["values"]).into_iter().fold(f64::MIN, f64::max);
        assert!(best <= number(&trained["best_response"][opener]) + 1e-4, "{game}");
    }
    let uniform = format!("uniform --game {TURN}");
    let values = numbers(&sandbox.json(&format!("query {uniform}"))["values"]);
    let value = number(&sandbox.json(&format!("exploitability {uniform}"))["value"][0]);
    assert_close(values.iter().sum::<f64>() / 2.0, value, 1e-4);
}

#[test]
fn both_engines_give_one_match_result() {
    let sandbox = sandbox();
    for (name, method) in ["a", "b"].into_iter().zip(GENERAL) {
        sandbox.text(&format!("train small.game {method} --out {name}.cfr"));
        sandbox.text(&format!("export {name}.cfr --out {name}.json"));
    }
    let play = |a, b| open(&sandbox, a).versus(&open(&sandbox, b), &Sampling::default()).unwrap();
    let expected = play("a.cfr", "b.cfr");
    for (a, b) in [("a.json", "b.json"), ("a.json", "b.cfr"), ("a.cfr", "b.json")] {
        let actual = play(a, b);
        assert_eq!((actual.error, actual.deals), (0.0, None));
        assert_all_close(&actual.seats, &expected.seats, 1e-5);
    }
}
