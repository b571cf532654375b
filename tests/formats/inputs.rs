//! Ranges, parameters and other small files, as people bring them to the commands.

use counterfold::Definition;
use counterfold::train::{Limits, Run, Settings};
use serde_json::json;

use crate::common::assert_close;
use crate::with_inputs;

const RIVER: &str = "--game holdem -p board=2c2d3h3s4c -p ip=AA";

#[test]
fn a_range_file_reads_as_its_plain_spelling() {
    let sandbox = with_inputs();
    let range = |text: &str| {
        sandbox.json(&format!("query uniform {RIVER} -p oop={text} --ranges"))["ranges"].clone()
    };
    for (file, plain) in [
        ("braces", "TT+,AQs+,99:0.35,KQs:0.35"),
        ("weight-over-one", "5d5c,QsTs,AhKh:0.5"),
        ("at-weight", "KK:0.4,99"),
        ("bare-percent", "KK,TT:0.6,AQs:0.25"),
        ("quoted-hands", "QQ,AJs,KQo"),
        ("one-suffix-span", "JTs-76s,TT"),
    ] {
        assert_eq!(range(&format!("@{file}.txt")), range(plain), "{file}");
    }
    let grid = sandbox.text(&format!("query uniform {RIVER} -p oop=@faint-hand.txt"));
    assert!(grid.lines().any(|line| line.starts_with("8 ") && line.contains('*')), "{grid}");
}

#[test]
fn a_range_that_would_mislead_stops_a_new_run() {
    let sandbox = with_inputs();
    let train = |file| format!("train holdem -p board=2c2d3h3s4c -p oop=@{file}.txt --no-save");
    sandbox.refuses(&train("hidden-weight"), &["`AA:0.5`", "put it first"]);
    sandbox.refuses(&train("pair-percent"), &["99:75%", "99%:75"]);
    sandbox.refuses(&format!("query uniform {RIVER} -p oop=@hidden-weight.txt"), &["first"]);
    let game = Definition::new("holdem").unwrap().with_param("board", "2c2d3h3s4c");
    let run =
        Run::new(&game.with_param("ip", "22+,AA:0"), &Settings::default(), &Limits::default());
    assert!(run.is_err_and(|error| error.to_string().contains("put it first")));
}

#[test]
fn parameters_come_from_files_and_are_stored_as_values() {
    let sandbox = with_inputs();
    sandbox.write("oop.txt", "\u{feff}# early position\r\nQQ+,\r\nAKs\r\n");
    sandbox.write(
        "spot.toml",
        "board = 'Ks7h4d3c2s'\npot = 12.5\ncap = 1\noop = 'all'\nip = ['JJ', 'AQs']",
    );
    let digest = |game: &str| {
        sandbox.json(&format!("train holdem {game} --iterations 5 --out a.cfr --force"))["digest"]
            .clone()
    };
    let typed = digest("-p board=Ks7h4d3c2s -p pot=12.5 -p cap=1 -p oop=QQ+,AKs -p ip=JJ,AQs");
    assert_eq!(digest("--params spot.toml -p oop=@oop.txt"), typed);
    for input in ["spot.toml", "oop.txt"] {
        let line = format!("train holdem --params spot.toml -p oop=@oop.txt --out {input} --force");
        sandbox.refuses(&line, &[input]);
        assert!(!sandbox.read(input).is_empty());
    }
    std::fs::remove_file(sandbox.path("oop.txt")).unwrap();
    sandbox.text("resume a.cfr --iterations 1");
    sandbox.refuses("info holdem --params spot.toml -p oop=@oop.txt", &["oop.txt: no such file"]);
    sandbox.write("bad.toml", "pot = 5\nboard = Ks7h4d");
    sandbox.refuses("info holdem --params bad.toml", &["bad.toml:2:", "quotes"]);
    sandbox.write("duel.toml", "moments = '2..3'");
    assert_eq!(sandbox.json("solve duel --params duel.toml")[1]["params"]["moments"], 3);
}

#[test]
fn counts_are_read_alike_everywhere() {
    let sandbox = with_inputs();
    let sets = |game: &str| sandbox.json(&format!("info {game}"))["infosets"].clone();
    assert_eq!(sets("leduc -p ranks=1e1"), sets("leduc -p ranks=10"));
    let river = "holdem -p board=2c2d3h3s4c -p oop=KK -p ip=AA";
    assert_eq!(sets(&format!("{river} -p cap=1e1")), sets(&format!("{river} -p cap=10")));
    assert_eq!(sandbox.text("draw kuhn --depth 2e0"), sandbox.text("draw kuhn --depth 2"));
    sandbox.write(
        "n.toml",
        "payoff = 'x'\nparams.n = 2\nmove = [{name = 'x', player = 1, choices = '1..n'}]",
    );
    for count in ["1e3", "1,000", "1_000"] {
        assert_eq!(sandbox.json(&format!("solve n.toml -p n={count}"))["value"], "1000");
    }
}

#[test]
fn other_programs_files_are_read_or_named() {
    let sandbox = with_inputs();
    assert_eq!(sandbox.json("solve saved-by-gui.gbt")["value"], "17/13");
    let tree =
        String::from_utf8(sandbox.read("named-sets.efg")).unwrap().replace("\"a\"", "\"<a&\"");
    sandbox
        .write("tree.gbt", format!("<gambit:document>\n<game><efgfile>\n{tree}</efgfile></game>"));
    assert_eq!(sandbox.json("solve tree.gbt")["strategy"][0]["actions"], json!(["<a&", "b"]));
    sandbox.refuses("solve explorer.xml", &["Game Theory Explorer", ".efg"]);
    sandbox.refuses("info wild-suggestion.game", &["not an ACPC"]);
    sandbox.refuses("exploitability foreign-json.json --game kuhn", &["\"probabilities\""]);
    assert!(!sandbox.expect_status("solve chess", 2).1.contains("did you mean"));
    sandbox.refuses("solve khun", &["did you mean `kuhn`"]);
}

#[test]
fn sums_that_are_nearly_constant_get_a_note() {
    let sandbox = with_inputs();
    let solved = sandbox.json("solve float-sum.nfg");
    assert_eq!(solved["values"], json!(["54/95", "41/95"]));
    assert!(solved["note"].as_str().unwrap().contains("rounding"));
    assert_eq!(sandbox.json("info float-sum.nfg")["constant_sum"], true);
    assert!(sandbox.json("normal-form float-sum.nfg")["saddle_points"].is_array());
    assert!(sandbox.text("solve one-cell-off.nfg").contains("(ridge, wood)"));
}

#[test]
fn the_advice_for_a_forgetful_game_works() {
    let sandbox = with_inputs();
    sandbox.refuses("train forgetful-general-sum.efg --no-save", &["`solve`"]);
    assert!(sandbox.json("solve forgetful-general-sum.efg")["values"].is_array());
}

#[test]
fn a_sets_name_works_beside_its_number() {
    let sandbox = with_inputs();
    let query =
        |set: &str| sandbox.json(&format!("query uniform --game named-sets.efg --infoset '{set}'"));
    assert_eq!(query("holds king"), query("1"));
    sandbox.text("export uniform --game named-sets.efg --infoset 'holds king' --out a.json");
}

#[test]
fn a_board_of_bare_ranks_covers_every_suit() {
    let sandbox = with_inputs();
    let rows = "cc/,K,Ks,raise\ncc/,K,Kh,raise\ncc/r,Q,Js,call\ncc/r,Q,Jh,call";
    sandbox.write("suits.csv", format!("history,hand,board,action\n{rows}"));
    let train =
        |lock| sandbox.json(&format!("train leduc --lock {lock} --iterations 3000 --no-save"));
    let [ranks, suits] = ["leduc-board-rank.csv", "suits.csv"].map(train);
    assert_eq!(ranks["digest"], suits["digest"]);
    assert_close(ranks["value"][0].as_f64().unwrap(), -0.07693, 1e-4);
}

#[test]
fn a_moves_file_takes_payoff_pairs_and_players_names() {
    let sandbox = with_inputs();
    let form = sandbox.json("normal-form payoff-pairs.toml");
    assert_eq!(form["all_payoffs"], json!([[["2", "1"], ["0", "0"]], [["0", "0"], ["1", "2"]]]));
    let report = sandbox.text("solve player-names.toml");
    assert!(report.contains("(Entrant)") && report.contains("in, accommodate"), "{report}");
    let three = "players = ['A', 'B', 'C']\npayoff = 'cost + 10 * M(x)'\nlet.cost = '-M(x)'\n\
                 tables.M = [[1, 2, 3], [0, 5, 0]]\nmove = [{name = 'x', player = 'b', choices = [1, 2]}]";
    sandbox.write("three.toml", three);
    assert_eq!(sandbox.json("solve three.toml")["values"], json!(["0", "45", "0"]));
    sandbox.write("three.toml", three.replace("[0, 5, 0]", "[0, 5]"));
    sandbox.refuses("solve three.toml", &["players"]);
    sandbox.write("three.toml", three.replace("'b'", "'D'"));
    sandbox.refuses("solve three.toml", &["unknown player `D`"]);
}

#[test]
fn a_reader_refuses_before_it_passes_the_memory_allowed() {
    let sandbox = with_inputs();
    sandbox.write("big.csv", ("1,".repeat(1200) + "2\n").repeat(1200));
    for game in ["million-choices.toml", "big.csv"] {
        sandbox.refuses(&format!("train {game} --memory 32M --no-save"), &["reading", "--memory"]);
    }
}

/// Gambit 16.7's `IsValidLabel` takes printable ASCII with single inner spaces, and its
/// `SetChanceProbs` wants a sum of exactly 1.
#[test]
fn written_files_keep_to_what_gambit_reads() {
    let sandbox = with_inputs();
    sandbox.write("m.csv", ",go  on,go on,é\\,e/\nВгору,1,2,3,4\n");
    for file in ["m.efg", "m.nfg"] {
        let (_, notes) = sandbox.expect_status(&format!("convert m.csv --out {file}"), 0);
        let text = String::from_utf8(sandbox.read(file)).unwrap();
        assert!(text.is_ascii() && notes.contains("ASCII"), "{notes}");
        assert!(text.contains(r#"{ "go on" "go on (2)" "e/" "e/ (2)" }"#), "{text}");
    }
    let game = "payoff = 'c'\nlet.p = '1/7^20'\n\
                move = [{name = 'c', choices = [1, 2, 3], chance = ['p', '1/3', '2/3 - p']}]";
    sandbox.write("c.toml", game);
    sandbox.text("convert c.toml --round --out c.efg");
    let text = String::from_utf8(sandbox.read("c.efg")).unwrap();
    let chance =
        text.lines().find(|line| line.starts_with("c ")).unwrap().split_once('{').unwrap().1;
    let numbers = chance.split(' ').filter_map(|word| word.parse::<counterfold::Rational>().ok());
    assert_eq!((numbers.sum::<counterfold::Rational>(), chance.contains('/')), (1.into(), false));
}
