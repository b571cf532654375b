//! Strategies straight from a run, and answers as the command line gives them.

use counterfold::game::Kuhn;
use counterfold::strategy::{Effort, Format, Sampling, Spot, Strategy};
use counterfold::train::{Info, Limits, Plan, Run, Settings};
use serde_json::json;

use crate::common::assert_close;
use crate::{TURN, assert_all_close, open, sandbox};

fn exported(strategy: &Strategy) -> Vec<u8> {
    let mut text = Vec::new();
    strategy.export(&Spot::default(), None).unwrap().write(Format::Csv, &mut text).unwrap();
    text
}

#[test]
fn the_strategy_of_a_run_is_that_of_its_checkpoint_on_every_engine() {
    let sandbox = sandbox();
    sandbox.write("lock.csv", "history,range,action\n,TT,check\n");
    let locked = format!("{TURN} --lock lock.csv");
    for method in ["leduc", "leduc --algorithm mccfr", "small.game --buckets 3", TURN, &locked] {
        sandbox.text(&format!("train {method} --iterations 20 --out run.cfr --force"));
        let mut run = Run::resume(sandbox.path("run.cfr"), &Limits::default()).unwrap();
        let (live, saved) = (run.strategy().unwrap(), open(&sandbox, "run.cfr"));
        run.step().unwrap();
        assert!(exported(&live) == exported(&saved), "{method}");
        assert!(exported(&live) != exported(&run.strategy().unwrap()), "{method}");
        let [live, saved] = [live, saved].map(|strategy| strategy.score().unwrap());
        let figures = |score: &counterfold::train::Score| {
            Vec::from_iter(score.exploitability().into_iter().chain(score.free_exploitability))
        };
        assert_all_close(&figures(&live), &figures(&saved), 1e-4);
    }
}

#[test]
fn a_game_in_code_gives_a_strategy_with_no_file() {
    let mut run =
        Run::with_game(Kuhn::default(), &Settings::default(), &Limits::default()).unwrap();
    run.train(&Plan::iterations(2000), None, &mut ()).unwrap();
    // Kuhn (1950): the game is worth -1/18 to the first player.
    assert_close(run.strategy().unwrap().evaluate().unwrap().value[0], -1.0 / 18.0, 1e-4);
}

#[test]
fn answers_serialise_to_the_json_of_the_commands() {
    let sandbox = sandbox();
    sandbox.text("train leduc --iterations 20 --out run.cfr");
    let strategy = open(&sandbox, "run.cfr");
    let advice = strategy.query(&Spot::poker("r", ""), Effort::Seconds).unwrap();
    assert_eq!((advice.player, &json!(advice)["player"]), (1, &json!(2)));
    assert_eq!(json!(advice), sandbox.json("query run.cfr --history r --ranges"));
    let result = strategy.versus(&strategy, &Sampling::default()).unwrap();
    assert_eq!(json!(result), sandbox.json("match run.cfr run.cfr"));
    let info = Info::of_checkpoint(sandbox.path("run.cfr"), &Limits::default()).unwrap();
    assert_eq!(json!(info), sandbox.json("info run.cfr"));
}
