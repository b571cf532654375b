use crate::common::{Sandbox, assert_close};
use crate::{KUHN_EQUILIBRIUM, assert_all_close, number, numbers, sandbox};

#[test]
fn an_exact_match_has_the_value_worked_out_by_hand() {
    let sandbox = sandbox();
    // The folder gives up the small blind of 1 in one seat, and the big blind of 2 in the other.
    let result = sandbox.json("match always-raise always-fold --game small.game");
    assert_all_close(&numbers(&result["seats"]), &[1.0, 2.0], 1e-6);
    assert_close(number(&result["value"]), 1.5, 1e-6);
    assert_eq!(result["error"], 0.0);

    sandbox.write("kuhn.csv", KUHN_EQUILIBRIUM);
    sandbox.text("export kuhn.csv --game kuhn --out kuhn.json");
    let result = sandbox.json("match kuhn.csv kuhn.json");
    assert_all_close(&numbers(&result["seats"]), &[-1.0 / 18.0, 1.0 / 18.0], 1e-15);
}

#[test]
fn sampled_intervals_cover_the_exact_value_and_ignore_the_threads() {
    let sandbox = sandbox();
    for game in ["small.game", "kuhn -p players=3"] {
        sandbox.text(&format!("train {game} --iterations 30 --out run.cfr --force"));
        let exact = number(&sandbox.json("match run.cfr uniform")["value"]);
        let sample =
            |more: String| sandbox.json(&format!("match run.cfr uniform --sample 600 {more}"));
        let results: Vec<_> =
            (0..20).map(|seed| sample(format!("--seed {seed} --threads 1"))).collect();
        let covers = |result: &&serde_json::Value| {
            (number(&result["value"]) - exact).abs() <= number(&result["error"])
        };
        assert!(results.iter().filter(covers).count() >= 16, "{game}");
        assert!(results.iter().all(|result| number(&result["error"]) < 0.4));
        assert_eq!(sample("--seed 3 --threads 3".into()), results[3]);
    }
}

#[test]
fn duplicate_deals_cancel_the_luck_of_the_cards() {
    let result =
        Sandbox::default().json("match always-raise always-call --game holdem --sample 500");
    assert_eq!((number(&result["value"]), &result["deals"]), (0.0, &500.into()));
}

#[test]
fn strategies_for_different_games_are_refused() {
    let sandbox = Sandbox::default();
    sandbox.text("export uniform --game kuhn --out kuhn.json");
    sandbox.text("export uniform --game leduc --out leduc.json");
    sandbox.refuses("match kuhn.json leduc.json", &["another game"]);
    sandbox.refuses("match uniform always-call", &["--game"]);
}
