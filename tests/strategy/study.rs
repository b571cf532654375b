//! Combos, categories, runouts and exported values. The expected values come from the general engine's
//! compiled tree, which is given the same strategy as a lock, and equities from comparing every pair.

use counterfold::strategy::{Advice, Details, Effort, Spot, Strategy};
use serde_json::Value;

use crate::common::{Sandbox, assert_close};
use crate::{TURN, assert_all_close, items, number, numbers, open, sandbox};

const NO_LIMIT: &str = "nl-holdem -p board=Qs8s4s2d -p pot=20 -p stack=45 -p oop=AsKd,88:0.5,7h6h,7c6c \
    -p ip=QhQc,AhKh:0.25,AcKc:0.25,AsJs -p bets=50%,a -p raises=a";

/// Two private cards from eight, and a public card in each of two more rounds.
const TWO_DEALS: &str = "numPlayers 2\nnumRounds 3\nblind 2 1\nraiseSize 2 2 4\nfirstPlayer 2 1 1\n\
    maxRaises 1 1 1\nnumSuits 2\nnumRanks 4\nnumHoleCards 2\nnumBoardCards 0 1 1\n";

/// Trains `run.cfr`, and gives it with the same strategy on the general engine.
fn trained(sandbox: &Sandbox, game: &str, options: &str) -> [Strategy; 2] {
    sandbox.text(&format!("train {game} {options} --out run.cfr"));
    sandbox.text("export run.cfr --values --out run.json");
    let general = "--updates simultaneous --lock run.json --iterations 1";
    sandbox.text(&format!("train {game} {general} --out tree.cfr"));
    [open(sandbox, "run.cfr"), open(sandbox, "tree.cfr")]
}

fn ask(strategy: &Strategy, spot: &Spot, runouts: bool) -> Advice {
    let mut details = Details::default();
    (details.combos, details.categories, details.runouts) = (true, true, runouts);
    strategy.query_with(spot, Effort::Full, details).unwrap()
}

fn check_decision([run, tree]: &[Strategy; 2], history: &str, board: &str) {
    let spot = Spot::poker(history, board);
    let advice = ask(run, &spot, false);
    let poker = advice.poker.unwrap();
    let (combos, tolerance) = (poker.combos.unwrap(), 1e-5 * poker.pot);
    let exact: Vec<_> = combos
        .iter()
        .map(|combo| tree.query(&spot.clone().with_hand(&combo.hand), Effort::Full).unwrap())
        .collect();
    for (combo, exact) in combos.iter().zip(&exact) {
        assert_all_close(combo.values.as_ref().unwrap(), exact.values.as_ref().unwrap(), tolerance);
        assert_all_close(&combo.probabilities, &exact.probabilities, 1e-6);
        assert_close(combo.value.unwrap(), exact.value.unwrap(), tolerance);
        assert_close(combo.equity.unwrap(), exact.poker.as_ref().unwrap().equity.unwrap(), 1e-6);
    }
    let sum = |figure: &dyn Fn(usize) -> f64| {
        (0..combos.len()).map(|i| combos[i].weight * figure(i)).sum()
    };
    assert_close(sum(&|_| 1.0), 1.0, 1e-9);
    assert_close(sum(&|i| combos[i].value.unwrap()), advice.value.unwrap(), 1e-9 * poker.pot);
    let made: Vec<_> = poker.categories.unwrap().into_iter().filter(|own| !own.draw).collect();
    let value = made.iter().map(|own| own.weight * own.value.unwrap()).sum();
    assert_close(value, advice.value.unwrap(), 1e-9 * poker.pot);
}

/// Each card's figures are those of a query after it, and together they are those before it.
fn check_runouts(run: &Strategy, history: &str, board: &str) {
    let before = ask(run, &Spot::poker(history, board), true);
    let poker = before.poker.unwrap();
    let (runouts, player, tolerance) = (poker.runouts.unwrap(), before.player, 1e-5 * poker.pot);
    for runout in runouts.iter().filter(|_| !before.actions.is_empty()) {
        let after = ask(run, &Spot::poker(history, &format!("{board}{}", runout.card)), false);
        assert_close(runout.value.unwrap()[player], after.value.unwrap(), tolerance);
        assert_close(runout.equity.unwrap()[player], after.poker.unwrap().equity.unwrap(), 1e-9);
        assert_all_close(&runout.probabilities, &after.probabilities, 1e-9);
    }
    let mean =
        |figures: Vec<f64>| runouts.iter().zip(figures).map(|(r, f)| r.probability * f).sum();
    let values = runouts.iter().map(|own| own.value.unwrap()[player]).collect();
    let equities = runouts.iter().map(|own| own.equity.unwrap()[player]).collect();
    assert_close(mean(vec![1.0; runouts.len()]), 1.0, 1e-12);
    assert_close(mean(values), before.value.unwrap(), tolerance);
    assert_close(mean(equities), poker.equity.unwrap(), 1e-9);
}

/// About 40 rows from all over the export.
fn check_export(sandbox: &Sandbox, tree: &Strategy) {
    let items = items(sandbox, "run.json");
    for item in items.iter().step_by(items.len() / 40 + 1) {
        let exact =
            tree.query(&Spot::infoset(item["infoset"].as_str().unwrap()), Effort::Full).unwrap();
        let (Some(values), Some(poker)) = (exact.values, exact.poker) else {
            assert!(item["values"].is_null(), "{item}");
            continue;
        };
        assert_all_close(&numbers(&item["values"]), &values, 2e-5 * poker.pot);
        assert_close(number(&item["equity"]), poker.equity.unwrap(), 1e-6);
    }
}

#[test]
fn a_limit_turn_agrees_with_the_compiled_tree() {
    let sandbox = Sandbox::default();
    let both = trained(&sandbox, TURN, "--iterations 8");
    for (history, board) in [("", ""), ("cr", ""), ("rc/c", "Td9d6h2c3d")] {
        check_decision(&both, history, board);
    }
    check_runouts(&both[0], "rc/", "Td9d6h2c");
    check_export(&sandbox, &both[1]);
    let value = both[0].query(&Spot::default(), Effort::Full).unwrap().value.unwrap();
    assert_close(value, both[1].evaluate().unwrap().value[0], 1e-4);
}

#[test]
fn a_raked_no_limit_turn_agrees_with_the_compiled_tree() {
    let sandbox = Sandbox::default();
    let both = trained(&sandbox, &format!("{NO_LIMIT} -p rake=5% -p rake_cap=3"), "--iterations 8");
    for (history, board) in
        [("", ""), ("x", ""), ("b10", ""), ("xb10r45", ""), ("xx/b10", "Qs8s4s2d5h")]
    {
        check_decision(&both, history, board);
    }
    check_runouts(&both[0], "b10c/", "Qs8s4s2d");
    check_runouts(&both[0], "b45c", "Qs8s4s2d");
    check_export(&sandbox, &both[1]);
    // After an all-in the players share the pot of 110 by their equities, less the capped rake.
    for runout in
        sandbox.json("query run.cfr --history b45c --runouts")["runouts"].as_array().unwrap()
    {
        let shares: Vec<_> = numbers(&runout["equity"]).iter().map(|e| 107.0 * e - 55.0).collect();
        assert_all_close(&numbers(&runout["value"]), &shares, 1e-3);
    }
}

#[test]
fn a_bucketed_strategy_agrees_with_the_compiled_tree() {
    let sandbox = Sandbox::default();
    sandbox.write("two.game", TWO_DEALS);
    let both = trained(&sandbox, "two.game", "--buckets 3 --iterations 60");
    for (history, board) in [("", ""), ("c", ""), ("cc/", "As"), ("cc/cc/", "AsJh")] {
        check_decision(&both, history, board);
    }
    check_runouts(&both[0], "cc/", "");
    check_export(&sandbox, &both[1]);
}

#[test]
fn a_game_with_one_card_and_a_first_deal_agrees_with_the_compiled_tree() {
    let sandbox = sandbox();
    let both = trained(&sandbox, "deep.game", "--iterations 8");
    check_decision(&both, "rc/r", "AsKh");
    check_runouts(&both[0], "", "");
    check_runouts(&both[0], "rc/", "As");
    check_export(&sandbox, &both[1]);
}

#[test]
fn a_hand_that_blocks_nearly_all_of_a_range_keeps_its_precision() {
    let sandbox = Sandbox::default();
    let game = "holdem -p board=Td9d6h2c -p oop=AsQs,KhKc -p ip=AsAh,87s:0.00000001,33:0.00000002 -p cap=1";
    check_decision(&trained(&sandbox, game, "--iterations 4"), "", "");
}

#[test]
fn sampled_combos_are_within_their_error_and_add_up() {
    let advice = Sandbox::default().json("query always-call --game holdem --history c --combos");
    let (combos, error) = (advice["combos"].as_array().unwrap(), number(&advice["value_error"]));
    // The error is the widest of any hand and action. It must still be small beside the 10 at stake.
    assert!(combos.len() == 1326 && error > 0.0 && error < 10.0 / 2.0, "{error}");
    // Aces have 85.2% against a random hand, and seven-deuce offsuit 34.6%: standard figures.
    for (hand, equity) in [("AsAh", 0.852), ("7s2h", 0.346)] {
        let combo = combos.iter().find(|combo| combo["hand"] == hand).unwrap();
        assert_close(number(&combo["equity"]), equity, number(&advice["equity_error"]));
        assert_close(number(&combo["value"]), 20.0 * equity - 10.0, error);
    }
    let miss = |own: &Value| (number(&own["value"]) - 20.0 * number(&own["equity"]) + 10.0).abs();
    assert!(combos.iter().map(miss).sum::<f64>() / 1326.0 < 0.5);
    let value = combos.iter().map(|own| number(&own["weight"]) * number(&own["value"])).sum();
    assert_close(value, number(&advice["value"]), 1e-9);
}

#[test]
fn an_export_with_values_has_them_in_both_formats_and_reads_back() {
    let sandbox = Sandbox::default();
    sandbox.write("kuhn.csv", crate::KUHN_EQUILIBRIUM);
    sandbox.text("export kuhn.csv --game kuhn --values --out kuhn.json");
    let set = items(&sandbox, "kuhn.json").into_iter().find(|set| set["infoset"] == "1b").unwrap();
    assert_all_close(&numbers(&set["values"]), &[-1.0, -1.0], 1e-12);

    sandbox.text("train leduc --iterations 20 --out run.cfr");
    for name in ["run.json", "run.csv"] {
        sandbox.text(&format!("export run.cfr --values --out {name}"));
        let score =
            |name: &str| number(&sandbox.json(&format!("exploitability {name}"))["nash_conv"]);
        assert_close(score(name), score("run.cfr"), 1e-12);
    }
    let combo =
        sandbox.json("query run.cfr --history rc/r --board Kh --combos")["combos"][0].take();
    let is_it = |set: &Value| set["infoset"] == "rc/r:Ks:Kh";
    let set = items(&sandbox, "run.json").into_iter().find(is_it).unwrap();
    assert_all_close(&numbers(&set["values"]), &numbers(&combo["values"]), 1e-5);
    assert_eq!([&set["weight"], &set["equity"]], [&combo["weight"], &combo["equity"]]);
    let csv = String::from_utf8(sandbox.read("run.csv")).unwrap();
    assert!(csv.starts_with("player,infoset,action,probability,value,weight,equity,game\n"));
    let row = csv.lines().find(|row| row.contains("rc/r:Ks:Kh,fold")).unwrap();
    assert_close(row.split(',').nth(4).unwrap().parse().unwrap(), -3.0, 1e-12);
}

#[test]
fn a_class_is_the_mean_of_its_hands_and_a_hand_outside_the_range_has_values() {
    let sandbox = Sandbox::default();
    let river = "always-call --game holdem -p board=KsTd7h2c2d -p oop=KK,98s -p ip=99,AA:0.5";
    let class = sandbox.json(&format!("query {river} --hand 98s"));
    assert_all_close(&numbers(&class["values"]), &[-20.0, -40.0], 1e-9);
    assert_eq!(sandbox.json(&format!("query {river} --hand 'full house'"))["value"], 20.0);
    // Queens beat six nines and lose to three aces' worth: a third of what is at stake.
    for hand in ["QsQh", "QQ"] {
        let outside = sandbox.json(&format!("query {river} --hand {hand}"));
        assert_all_close(&numbers(&outside["values"]), &[20.0 / 3.0, 40.0 / 3.0], 1e-9);
        assert!(outside["probabilities"].is_null() && outside["warning"].is_null());
        assert_close(number(&outside["invested"]), 20.0, 0.0);
    }
    // Four kings cannot lose, and bet the river too.
    let turn = "always-call --game holdem -p board=KsKd9h2c -p oop=32s -p ip=9s9d --hand KhKc";
    let values = numbers(&sandbox.json(&format!("query {turn}"))["values"]);
    assert_all_close(&values, &[40.0, 60.0], 1e-4);
    sandbox.refuses(&format!("query {river} --hand 'top pear'"), &["did you mean `top pair`"]);
    sandbox.refuses(&format!("query {river} --hand 'flush draw'"), &["no hand is"]);
    sandbox.refuses(&format!("query {river} --runouts"), &["ends a street"]);
    sandbox.refuses("query uniform --game kuhn --infoset 0 --combos", &["heads-up poker"]);
}

#[test]
fn poor_advice_gets_a_warning_with_a_command_that_mends_it() {
    let sandbox = Sandbox::default();
    sandbox.text(&format!("train {NO_LIMIT} --iterations 3 --out run.cfr"));
    let advice = sandbox.json("query run.cfr --history xx/x --board Qs8s4s2d5h");
    assert!(number(&advice["loss"]) > 0.03 * 20.0, "{}", advice["loss"]);
    let warning = advice["warning"].as_str().unwrap();
    sandbox.text(&format!("{} --out river.cfr", warning.split_once("counterfold ").unwrap().1));
    assert!(sandbox.json("query river.cfr")["warning"].is_null());
    sandbox.refuses("query river.cfr --history xx/x", &["starts on the river", "`--history x`"]);
}

#[test]
fn text_has_the_words_of_players() {
    let text = Sandbox::default().text(&format!("query always-call --game {TURN} --categories"));
    for phrase in ["OOP", "check", "bet", "of the pot", "flush draw"] {
        assert!(text.contains(phrase), "{phrase}: {text}");
    }
    assert!(!text.contains("raise") && !text.contains("player 1"), "{text}");
}
