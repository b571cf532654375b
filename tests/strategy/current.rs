//! The last iterate, and comparisons of algorithms.

use serde_json::Value;

use crate::common::{Sandbox, assert_close};
use crate::{TURN, assert_all_close, items, number, numbers, sandbox};

#[test]
fn the_last_iterate_is_regret_matching_on_the_first_iterations_regrets() {
    // Against a uniform column player the rows earn 1 and -1/2, so the first row takes all the
    // weight. The column player then meets that row, and picks the second column.
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", "3,-1\n-2,1\n");
    sandbox.text("train m.csv --algorithm cfr --iterations 1 --out run.cfr");
    let played = |option: &str| {
        sandbox.text(&format!("export run.cfr {option} --out run.json --force"));
        Vec::from_iter(
            items(&sandbox, "run.json").iter().flat_map(|set| numbers(&set["probabilities"])),
        )
    };
    assert_eq!((played(""), played("--current")), (vec![0.5; 4], vec![1.0, 0.0, 0.0, 1.0]));
    let score = sandbox.json("exploitability run.cfr --current");
    assert_eq!((number(&score["nash_conv"]), &score["current"]), (2.0, &true.into()));
    sandbox
        .refuses("query uniform --game kuhn --infoset 0 --current", &["checkpoint", "--current"]);
}

#[test]
fn the_poker_engines_last_iterate_is_the_general_engines() {
    let sandbox = sandbox();
    let river = "holdem -p board=KsTh7d4c2s -p oop=KK:0.7,77:0.9,QJs:0.3 -p ip=AKs:0.6,99 -p cap=2";
    sandbox.text(&format!("convert {river} --out river.efg"));
    for (rule, precision, tolerance) in
        [("dcfr", "f32", 1e-4), ("pcfr+", "f32", 1e-4), ("dcfr", "i16", 0.05)]
    {
        let [poker, general] =
            [&format!("{river} --precision {precision}"), "river.efg"].map(|game| {
                sandbox.text(&format!(
                    "train {game} --algorithm {rule} --iterations 3 --out run.cfr --force"
                ));
                numbers(&sandbox.json("exploitability run.cfr --current")["best_response"])
            });
        assert_all_close(&poker, &general, tolerance);
    }
}

#[test]
fn every_engine_scores_and_exports_one_last_iterate_which_is_not_its_average() {
    let sandbox = sandbox();
    sandbox.write("lock.csv", "history,range,action\n,TT,check\n");
    let locked = format!("{TURN} --lock lock.csv");
    for method in ["leduc", "leduc --algorithm mccfr", "small.game --buckets 3", TURN, &locked] {
        sandbox.text(&format!("train {method} --iterations 20 --out run.cfr --force"));
        sandbox.text("export run.cfr --current --out run.json --force");
        let [average, current, exported] =
            ["run.cfr", "run.cfr --current", "run.json"].map(|source| {
                let score = sandbox.json(&format!("exploitability {source}"));
                score["free_exploitability"].as_f64().unwrap_or(number(&score["exploitability"]))
            });
        assert_close(current, exported, 1e-4);
        assert!((current - average).abs() > 1e-3, "{method}");
    }
}

#[test]
fn a_comparison_measures_at_the_same_iterations_what_training_gives() {
    let sandbox = Sandbox::default();
    let line = "compare leduc --algorithm dcfr+,mccfr --seed 1..2,7 --gamma 3 --iterations 30";
    let found = sandbox.json(&format!("{line} --out all.csv"));
    let runs = found["runs"].as_array().unwrap();
    let column = |run: &Value, key| {
        Vec::from_iter(run["points"].as_array().unwrap().iter().map(|point| number(&point[key])))
    };
    assert_eq!(
        Vec::from_iter(runs.iter().map(|run| number(&run["seed"]))),
        [1., 2., 7., 1., 2., 7.]
    );
    for run in runs {
        assert_eq!(
            column(run, "iteration"),
            [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30].map(f64::from)
        );
        assert!(column(run, "seconds").is_sorted() && column(run, "nodes_touched").is_sorted());
        let rule = if run["algorithm"] == "mccfr" { "mccfr" } else { "dcfr+ --gamma 3" };
        let train =
            format!("train leduc --algorithm {rule} --seed {} --iterations 30", run["seed"]);
        let trained = sandbox.json(&format!("{train} --out run.cfr --force"));
        assert_eq!(run["points"][12]["exploitability"], trained["exploitability"]);
    }
    let table = String::from_utf8(sandbox.read("all.csv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 6 * 13);

    let found = sandbox.json(&format!("{line} --current --against nodes --out plot.svg"));
    let last = sandbox.json("exploitability run.cfr --current");
    assert_eq!(found["runs"][5]["points"][12]["exploitability"], last["exploitability"]);
    // Only the sampled runs differ by seed, so only they have a band.
    let plot = String::from_utf8(sandbox.read("plot.svg")).unwrap();
    assert!(plot.contains(">dcfr+<") && plot.contains("Nodes touched") && !plot.contains("NaN"));
    assert_eq!(plot.matches("<polygon").count(), 1);
}

#[test]
fn a_comparison_that_cannot_be_made_is_refused_first() {
    let sandbox = Sandbox::default();
    let cases = [
        ("kuhn --algorithm cfr,mccfr --beta 1", "--beta"),
        ("kuhn --algorithm cfr,mccfr --updates simultaneous --iterations 1e12", "--updates"),
        ("kuhn --seed 5..1", "1..5"),
        ("kuhn --seed 0..1e18", "1000 seeds"),
        ("kuhn --iterations 0", "--iterations"),
        ("kuhn --out plot.png", ".csv or .svg"),
        ("goofspiel -p cards=13 --algorithm mccfr --memory 32M", "too large"),
    ];
    for (arguments, phrase) in cases {
        sandbox.refuses(&format!("compare {arguments}"), &[phrase]);
    }
}
