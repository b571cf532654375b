//! Training with `--buckets`.

use std::fs::File;

use serde_json::json;

use crate::common::{Sandbox, assert_close};
use crate::{number, with_small_game};

/// Half of the 319,365,922,522,608 and 13,803,249,787,132 that an independent enumeration gives.
#[test]
fn holdem_is_counted_and_refused_with_a_remedy() {
    let sandbox = Sandbox::default();
    let info = sandbox.json("info holdem");
    assert_eq!(info["infosets"], json!([159_682_961_261_304u64; 2].as_slice()));
    assert_eq!(info["canonical_infosets"], json!([6_901_624_893_566u64; 2].as_slice()));
    sandbox.refuses("train holdem", &["TiB", "--buckets"]);
    assert!(number(&sandbox.json("info holdem --buckets 200")["memory_bytes"]) < 1e9);
}

#[test]
fn what_cannot_be_bucketed_is_refused() {
    let sandbox = Sandbox::default();
    sandbox.refuses("train leduc --buckets 5", &["--buckets"]);
    sandbox.refuses("train rhode-island --buckets 5", &["two private cards"]);
    sandbox.refuses("train holdem --buckets 0", &["1 to 20000"]);
    sandbox.refuses("train holdem --buckets 200 --algorithm dcfr", &["mccfr"]);
    sandbox.refuses("train flop-holdem --algorithm cfr-br", &["--buckets 1000"]);
    sandbox.refuses("train holdem --buckets 20000 --memory 1G", &["GiB", "fewer --buckets"]);
}

#[test]
fn a_checkpoint_resumes_alone_and_bit_for_bit() {
    let sandbox = with_small_game();
    let unbroken =
        sandbox.json("train small.game --buckets 20 --iterations 8 --threads 1 --no-save");
    let reseeded = sandbox.json("train small.game --buckets 20 --iterations 8 --seed 1 --no-save");
    assert_ne!(reseeded["digest"], unbroken["digest"]);
    sandbox.json("train small.game --buckets 20 --iterations 3 --threads 3 --out run.cfr");
    std::fs::remove_file(sandbox.path("small.game")).unwrap();
    assert_eq!(sandbox.json("resume run.cfr --iterations 8")["digest"], unbroken["digest"]);
    assert_eq!(sandbox.json("info run.cfr")["buckets"], 20);
    assert_eq!(sandbox.json("exploitability run.cfr")["best_response"], unbroken["best_response"]);
}

#[test]
fn every_instruction_set_trains_the_same_bits() {
    let sandbox = with_small_game();
    let line = "train small.game --buckets 20 --iterations 4 --no-save --json";
    let digests = ["portable", "avx2", "avx512"].map(|level| {
        let output = sandbox.command(line).env("COUNTERFOLD_SIMD", level).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["digest"].clone()
    });
    assert!(digests[0].is_string() && digests.iter().all(|digest| *digest == digests[0]));
}

#[test]
fn the_cache_changes_nothing_even_when_damaged() {
    let sandbox = Sandbox::default();
    let holdem = include_str!("../../games/holdem.game");
    sandbox.write("royal.game", holdem.replace("Ranks = 13", "Ranks = 5"));
    let line = "train royal.game --buckets 3 --target 0mbb --no-save";
    let cached =
        || std::fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap().path();
    // The target is refused once the buckets are in hand, which spares the training.
    sandbox.refuses(line, &["never reached"]);
    let (built, written) =
        (std::fs::read(cached()).unwrap(), cached().metadata().unwrap().modified().unwrap());
    sandbox.refuses(line, &["never reached"]);
    assert_eq!(cached().metadata().unwrap().modified().unwrap(), written);
    let mut damaged = built.clone();
    damaged[1000] ^= 1;
    std::fs::write(cached(), damaged).unwrap();
    sandbox.refuses(line, &["never reached"]);
    assert!(std::fs::read(cached()).unwrap() == built);
}

#[test]
fn the_strategy_can_be_queried_and_beats_the_simple_ones() {
    let sandbox = with_small_game();
    sandbox.json("train small.game --buckets 50 --iterations 60 --out run.cfr");
    let royal = sandbox.json("query run.cfr --history rc/cc/cc/r --board QsJsTsThJh --hand AsKs");
    assert_eq!(royal["actions"], json!(["fold", "call"]));
    assert!(number(&royal["probabilities"][1]) > 0.99);
    for simple in ["uniform", "always-fold", "always-call", "always-raise"] {
        let result = sandbox.json(&format!("match run.cfr {simple}"));
        assert!(number(&result["value"]) > number(&result["error"]), "{simple}: {result}");
    }
}

#[test]
fn a_person_can_play_it_to_the_river() {
    let sandbox = with_small_game();
    sandbox.json("train small.game --buckets 20 --iterations 8 --out run.cfr");
    sandbox.write("answers", "call\n".repeat(200));
    let mut play = sandbox.command("play run.cfr --hands 10 --seed 1 --hint");
    let output = play.stdin(File::open(sandbox.path("answers")).unwrap()).output().unwrap();
    let screen = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{screen}");
    for phrase in ["(flop,", "(turn,", "(river,", "Hint: ", "Showdown", "after 10 hands"] {
        assert!(screen.contains(phrase), "{phrase}: {screen}");
    }
}

#[test]
fn a_short_deck_brings_its_ranges_to_a_river_but_to_no_turn() {
    let sandbox = with_small_game();
    sandbox.json("train small.game --buckets 20 --iterations 8 --out run.cfr");
    let spot = "--history rc/cc/cc/ --board QsJsThJhAh";
    sandbox.json(&format!("train holdem --from run.cfr {spot} --iterations 5 --out river.cfr"));
    let mut equities = Vec::new();
    for hand in ["AsKs", "AsTs", "AsQh", "KsTs", "KhTs", "QhTs"] {
        let whole = sandbox.json(&format!("query run.cfr {spot} --hand {hand}"));
        let on_river = format!("query river.cfr --hand {hand}");
        if number(&whole["hand_reach"]) == 0.0 {
            sandbox.refuses(&on_river, &["not in the range"]);
            continue;
        }
        let river = sandbox.json(&on_river);
        assert_eq!(river["pot"], whole["pot"]);
        assert_close(number(&river["equity"]), number(&whole["equity"]), 1e-6);
        equities.push(number(&river["equity"]));
    }
    assert!(equities.iter().any(|equity| (0.01..0.99).contains(equity)), "{equities:?}");
    let turn = "train holdem --from run.cfr --history rc/cc/ --board QsJsThJh";
    sandbox.refuses(turn, &["full deck", "river"]);
}

#[test]
fn a_full_deck_brings_its_ranges_to_a_turn() {
    let sandbox = Sandbox::default();
    let game = "holdem -p board=Td9d6h2c -p oop=AA,TT,87s -p ip=KK,AKs -p cap=1";
    sandbox.json(&format!("train {game} --buckets 3 --iterations 2 --out run.cfr"));
    sandbox.json("train holdem --from run.cfr --board Td9d6h2c --iterations 1 --out turn.cfr");
    let ranges = |name| sandbox.json(&format!("query {name} --ranges"))["ranges"].clone();
    assert_eq!(ranges("turn.cfr"), ranges("run.cfr"));
}

#[test]
fn a_report_says_that_play_is_approximate_and_whether_it_was_measured() {
    let sandbox = with_small_game();
    sandbox.json("train small.game --buckets 7 --iterations 2 --out run.cfr");
    sandbox.json("train goofspiel -p cards=13 --algorithm mccfr --iterations 0 --out blind.cfr");
    let page = |name| {
        sandbox.text(&format!("report {name} --out page.html --force"));
        String::from_utf8(sandbox.read("page.html")).unwrap()
    };
    assert!(page("run.cfr").contains("<span>Buckets</span><strong>7</strong>"));
    assert!(page("blind.cfr").contains("did not measure exploitability"));
}
