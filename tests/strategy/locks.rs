use serde_json::json;

use crate::common::{Sandbox, assert_close};
use crate::{assert_all_close, number, numbers, sandbox};

/// A row for all boards, one for a range on one board, and one that singles out a suit.
const LOCK: &str = "history;range;board;action;probability\n\
    ;AA, KK;;call;1\n\
    rc/;all;;check;0,75\nrc/;all;;bet;0,25\n\
    rc/;QQ+;Qs;bet;1\n\
    r;AhKh;;fold;1\n";

#[test]
fn the_engines_agree_on_a_locked_game_and_its_best_responses() {
    let sandbox = sandbox();
    sandbox.write("lock.csv", LOCK);
    let train =
        |method: &str| sandbox.json(&format!("train small.game --lock lock.csv {method} --force"));
    // After one iteration every engine's average is uniform, but for the lock.
    let [vector, general] =
        ["", "--updates simultaneous"].map(|m| train(&format!("{m} --iterations 1 --no-save")));
    assert_all_close(&numbers(&vector["best_response"]), &numbers(&general["best_response"]), 1e-5);

    let vector = train("--target 0.001 --out vector.cfr");
    let general = train("--target 0.003 --updates simultaneous --algorithm dcfr --out general.cfr");
    assert_close(number(&vector["value"][0]), number(&general["value"][0]), 0.008);
    train("--algorithm mccfr --iterations 100 --out sampled.cfr");
    for name in ["vector.cfr", "general.cfr", "sampled.cfr"] {
        let at = |key: &str| {
            sandbox.json(&format!("query {name} --infoset {key}"))["probabilities"].take()
        };
        assert_eq!(at(":KsKd:"), json!([0.0, 1.0, 0.0]));
        assert_eq!(at("r:AhKh:"), json!([1.0, 0.0, 0.0]));
        assert_eq!(at("rc/:AsAh:Qs"), json!([0.0, 1.0]));
        assert_eq!(at("rc/:AsAh:Qh"), json!([0.75, 0.25]));
        assert_ne!(at("r:AsKs:"), at("r:AhKh:"));
    }

    let scored = sandbox.json("exploitability vector.cfr --losses 100000");
    assert_eq!(scored["exploitability"], vector["exploitability"]);
    let losses = scored["losses"].as_array().unwrap().iter();
    let total: f64 = losses.map(|set| number(&set["loss"]) * number(&set["alike"])).sum();
    assert_close(total, number(&scored["nash_conv"]), 1e-5);
    sandbox.text("export vector.cfr --out free.json");
    assert!(number(&sandbox.json("exploitability free.json")["exploitability"]) > 0.01);
}

#[test]
fn nobody_calls_someone_who_never_bluffs() {
    let sandbox = Sandbox::default();
    let river = "holdem -p board=KsTd7h2c2d -p oop=KK,QJs -p ip=99";
    sandbox.write("honest.csv", "history,range,action\n,QJs,check\n");
    sandbox.text(&format!("train {river} --lock honest.csv --target 0.01% --out run.cfr"));
    assert!(number(&sandbox.json("query run.cfr --history r")["probabilities"][0]) > 0.99);
}

#[test]
fn a_locked_run_resumes_bit_for_bit_after_its_lock_file_has_gone() {
    let sandbox = sandbox();
    for game in ["small.game", "small.game --updates simultaneous", "small.game --algorithm mccfr"]
    {
        sandbox.write("lock.csv", LOCK);
        let train = format!("train {game} --lock lock.csv --out run.cfr --force");
        let unbroken = sandbox.json(&format!("{train} --iterations 20"));
        sandbox.text(&format!("{train} --iterations 7"));
        std::fs::remove_file(sandbox.path("lock.csv")).unwrap();
        let resumed = sandbox.json("resume run.cfr --iterations 20");
        assert_eq!(
            (&resumed["digest"], &resumed["nash_conv"]),
            (&unbroken["digest"], &unbroken["nash_conv"])
        );
    }
}

#[test]
fn half_of_an_export_locks_one_player() {
    let sandbox = Sandbox::default();
    sandbox.text("export uniform --game leduc --out all.json");
    let mut second = crate::items(&sandbox, "all.json");
    second.retain(|item| item["player"] == 2);
    sandbox.write("lock.json", json!({ "strategy": second }).to_string());
    let trained = sandbox.json("train leduc --lock lock.json --target 1e-5 --no-save");
    let best = &sandbox.json("exploitability uniform --game leduc")["best_response"][0];
    assert_close(number(&trained["value"][0]), number(best), 2e-5);
}

#[test]
fn a_lock_that_does_not_fit_is_refused() {
    let sandbox = sandbox();
    for (row, phrase) in [
        ("c,AA,,fold", "unknown action `fold`"),
        ("rrr,AA,,call", "cap"),
        ("r,22,,call", "can hold no hand"),
        ("r,AA:0.5,,call", "no weights"),
        ("r,AA,Qs,call", "0 cards, not 1"),
        ("r,all,,call\nr,AA,,raise", "narrow ranges first"),
        ("r,AA,KK,,call", "quotes"),
    ] {
        sandbox.write("lock.csv", format!("history,range,board,action\n{row}\n"));
        for method in ["", "--updates simultaneous"] {
            sandbox.refuses(
                &format!("train small.game --lock lock.csv {method}"),
                &["lock.csv:", phrase],
            );
        }
    }
    sandbox.write("lock.csv", "history,range,flop,action\nrc/,AA,Qs,bet\n");
    sandbox.refuses("train small.game --lock lock.csv", &["unknown column `flop`"]);
    sandbox.refuses("train kuhn --lock gone.csv", &["gone.csv"]);
}

#[test]
fn a_log_never_replaces_the_lock_or_the_strategy_that_a_run_reads() {
    let sandbox = Sandbox::default();
    let lock = "infoset,action\n0p,pass\n";
    sandbox.write("mine.csv", lock);
    for line in ["train kuhn --lock mine.csv", "train holdem --from mine.csv"] {
        sandbox.refuses(&format!("{line} --log ./mine.csv"), &["would write over"]);
    }
    assert_eq!(sandbox.read("mine.csv"), lock.as_bytes());
}

#[test]
fn a_column_that_is_not_understood_is_refused_with_the_way_to_ignore_it() {
    let sandbox = Sandbox::default();
    let train = "train leduc --lock lock.csv --iterations 2 --no-save";
    for layout in ["history,hand,action,NAME\n,K,bet,why\n", "history,hand,bet,NAME\n,K,1,why\n"] {
        sandbox.write("lock.csv", layout.replace("NAME", "Reason"));
        sandbox.refuses(train, &["`Reason`", "call it `note`"]);
        let digests = ["note", "Remarks"].map(|name| {
            sandbox.write("lock.csv", layout.replace("NAME", name));
            sandbox.json(train)["digest"].clone()
        });
        assert_eq!(digests[0], digests[1]);
    }
}

#[test]
fn a_score_under_a_lock_says_so_beside_the_score_of_its_export_in_the_free_game() {
    let sandbox = sandbox();
    sandbox.write("kuhn.csv", "infoset,action\n0,bet\n1,bet\n2,pass\n");
    sandbox.write("poker.csv", "history,range,action\n,all,call\nc,all,raise\n");
    let methods = [
        "kuhn --lock kuhn.csv",
        "kuhn --lock kuhn.csv --algorithm mccfr",
        "small.game --lock poker.csv",
    ];
    for method in methods {
        let line = format!("train {method} --iterations 200 --out run.cfr --log log.csv --force");
        let trained = sandbox.json(&line);
        sandbox.text("export run.cfr --out run.json --force");
        let free = sandbox.json("exploitability run.json");
        assert_eq!((&free["locked"], free["free_exploitability"].is_null()), (&false.into(), true));
        assert!(number(&free["exploitability"]) > 2.0 * number(&trained["exploitability"]));
        let resumed = sandbox.json("resume run.cfr --iterations 200 --log log.csv");
        for score in [trained, resumed, sandbox.json("exploitability run.cfr")] {
            assert_eq!(score["locked"], true, "{method}");
            assert_close(
                number(&score["free_exploitability"]),
                number(&free["exploitability"]),
                1e-5,
            );
        }
        sandbox.text("report run.cfr --out run.html --force");
        let [page, log] =
            ["run.html", "log.csv"].map(|name| String::from_utf8(sandbox.read(name)).unwrap());
        for text in [page, sandbox.text("exploitability run.cfr")] {
            assert!(text.contains("in the locked game") && text.contains("in the free game"));
        }
        assert!(log.contains(",locked\n") && log.lines().skip(1).all(|row| row.ends_with(",1")));
    }
}

#[test]
fn a_forbidden_action_is_as_good_as_absent() {
    let sandbox = Sandbox::default();
    let river =
        "nl-holdem -p board=KsTd7h2c2d -p stack=300 -p oop=KK,AT,QJs -p ip=AK,99,J9s -p raises=a";
    // The expected value is that of the same game without those actions.
    let absent =
        sandbox.json(&format!("train {river} -p bets=50% -p ip_raises= --target 0.01 --no-save"));
    let locks = [
        "history,range,action,probability\n,all,bet 100,never\nx,all,b100,0\nb50,all,raise,0\n",
        "history,range,fold,bet 100,raise\n,all,0,0,\nx,all,,0,\nb50,all,,,0\n",
    ];
    for (lock, method) in [
        (locks[0], "--target 0.01"),
        (locks[1], "--target 0.01 --algorithm pcfr+"),
        (locks[0], "--target 0.05 --updates simultaneous --algorithm dcfr"),
        (locks[0], "--target 0.3 --algorithm mccfr"),
    ] {
        sandbox.write("lock.csv", lock);
        let line = format!(
            "train {river} -p bets=50%,100% --lock lock.csv {method} --out run.cfr --force"
        );
        let locked = sandbox.json(&line);
        assert_eq!(locked["stopped"], "target", "{method}");
        let error = number(&locked["nash_conv"]) + number(&absent["nash_conv"]);
        assert_close(number(&locked["value"][0]), number(&absent["value"][0]), error);
        for current in ["", "--current"] {
            let mix = numbers(
                &sandbox.json(&format!("query run.cfr --history b50 {current}"))["probabilities"],
            );
            assert!(mix[2] == 0.0 && (mix[0] + mix[1] - 1.0).abs() < 1e-6, "{mix:?}");
        }
        let scored = sandbox.json("exploitability run.cfr --losses 100000");
        let losses = scored["losses"].as_array().unwrap().iter();
        let total: f64 = losses.map(|set| number(&set["loss"]) * number(&set["alike"])).sum();
        assert_close(total, number(&locked["nash_conv"]), 1e-3);
    }
    for (row, phrase) in [
        ("b50,all,fold,0\nb50,all,call,0\nb50,all,raise,0", "leave one free"),
        (",all,fold,0", "`fold`"),
    ] {
        sandbox.write("lock.csv", format!("history,range,action,probability\n{row}\n"));
        sandbox.refuses(&format!("train {river} -p bets=50% --lock lock.csv"), &[phrase]);
    }
    sandbox.refuses(&format!("exploitability lock.csv --game {river}"), &["sum to 0"]);
}

#[test]
fn a_category_follows_the_board_and_yields_to_earlier_and_narrower_items() {
    let sandbox = Sandbox::default();
    let turn = "holdem -p board=Td9d6h2c -p oop=AT,K9s,AdKd -p ip=JJ -p cap=1";
    let lock = "history,range,board,action,probability\n,flush draws,,bet,1\ncc/,AsTs,,check,1\n\
        cc/,top pair,,bet,0.25\ncc/,top pair,,check,0.75\ncc/,all,,bet,1\ncc/,AhTh,Td9d6h2c3s,check,1\n";
    sandbox.write("lock.csv", lock);
    for method in ["", "--updates simultaneous"] {
        sandbox.text(&format!(
            "train {turn} --lock lock.csv {method} --iterations 2 --out run.cfr --force"
        ));
        for (key, bets) in [
            (":AdKd:Td9d6h2c", 1.0),
            ("cc/:AcTh:Td9d6h2c3s", 0.25),
            ("cc/:Kh9h:Td9d6h2c3s", 1.0),
            ("cc/:AdKd:Td9d6h2cKs", 0.25),
            ("cc/:AcTh:Td9d6h2cKs", 1.0),
            ("cc/:AsTs:Td9d6h2c3s", 0.0),
            ("cc/:AhTh:Td9d6h2c3s", 0.0),
            ("cc/:AhTh:Td9d6h2c3h", 0.25),
        ] {
            let advice = sandbox.json(&format!("query run.cfr --infoset {key}"));
            assert_eq!(advice["probabilities"][1], bets, "{key} {method}");
            assert_eq!(advice["loss"], 0.0, "a locked hand is not blamed");
        }
    }
}
