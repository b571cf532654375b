use crate::common::{Sandbox, assert_close};
use crate::{TURN, number, numbers};

#[test]
fn a_subgame_takes_the_pot_and_ranges_from_the_start_of_the_street() {
    let sandbox = Sandbox::default();
    sandbox.text(&format!("train {TURN} --iterations 5 --out turn.cfr"));
    let spot = "--board Td9d6h2c3s --history rc/";
    let (_, errors) = sandbox.expect_status(
        &format!("train holdem --from turn.cfr {spot}r --iterations 0 --out river.cfr"),
        0,
    );
    assert!(errors.contains("inherits"), "{errors}");

    let game = sandbox.json("info river.cfr")["game"].as_str().unwrap().to_owned();
    assert!(game.contains("pot=80") && game.contains("bet=10") && game.contains("cap=2"), "{game}");
    let brought = sandbox.json(&format!("query turn.cfr {spot} --ranges"));
    assert_eq!(sandbox.json("query river.cfr --ranges")["ranges"], brought["ranges"]);

    // A hand's weight is its weight at the start, times the chance of its own moves.
    let bets = numbers(&sandbox.json("query turn.cfr --hand TsTh")["probabilities"])[1];
    let tens = &brought["grid"][4 * 13 + 4];
    assert_close(number(&tens["weight"]), 0.5 * bets, 0.01);
    let equity =
        |line: String| number(&sandbox.json(&format!("query {line} --hand AdKd"))["equity"]);
    assert_close(equity("river.cfr".into()), equity(format!("turn.cfr {spot}")), 1e-6);
}

#[test]
fn a_rule_for_the_whole_game_brings_every_hand() {
    let sandbox = Sandbox::default();
    let river = "--board Td9d6h2c3s --iterations 3 --no-save";
    let from =
        sandbox.json(&format!("train holdem --from always-call --history cc/cc/cc/ {river}"));
    let direct =
        sandbox.json("train holdem -p board=Td9d6h2c3s -p pot=20 --iterations 3 --no-save");
    assert_eq!(from["digest"], direct["digest"]);
    sandbox.refuses(
        &format!("train holdem --from always-call --history rc/cc/cc/ {river}"),
        &["never plays"],
    );
    sandbox.refuses("train holdem --from uniform --history r", &["flop, turn or river"]);
    sandbox.refuses("train leduc --from uniform", &["holdem"]);
}
