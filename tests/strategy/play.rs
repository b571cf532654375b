use std::fs::File;

use serde_json::Value;

use crate::common::Sandbox;

/// Gives standard output and error.
fn play(options: &str, answers: &str) -> (String, String) {
    let sandbox = Sandbox::default();
    sandbox.write("answers", answers);
    let mut command = sandbox.command(&format!("play {options}"));
    let output = command.stdin(File::open(sandbox.path("answers")).unwrap()).output().unwrap();
    assert!(output.status.success());
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

#[test]
fn seats_alternate_and_the_score_runs() {
    // As big blind the person wins 5 unasked, and as dealer 10 by raising.
    let (screen, _) = play("always-fold --game holdem --seed 1", "what\n?\nBET\r\n3\nquit\n");
    for phrase in [
        "Hand 2: you are player 2",
        "Hand 3: you are player 1",
        "not on offer",
        "Hint: fold 100.0%",
        "Score +15",
        "after 5 hands: +35",
    ] {
        assert!(screen.contains(phrase), "{phrase}: {screen}");
    }
    assert_eq!(screen.matches("Hint").count(), 1);
    assert!(!screen.contains("Showdown"));
}

#[test]
fn a_seed_repeats_a_session_and_json_keeps_standard_output_for_the_result() {
    let session =
        || play("always-call --game leduc --seed 5 --hands 4 --hint --json", &"c\n".repeat(99));
    let (result, screen) = session();
    assert_eq!(serde_json::from_str::<Value>(&result).unwrap()["hands"], 4);
    assert_eq!((screen.matches("Showdown").count(), screen.matches("Hint").count()), (4, 8));
    assert_eq!(session(), (result, screen));
}

#[test]
fn a_hidden_move_stays_hidden_until_the_end_and_input_may_just_stop() {
    let (screen, _) = play("uniform --game goofspiel -p cards=2 --seed 0", "2\n");
    let (first, second) = screen.split_once("Hand 2").unwrap();
    assert!(first.contains("player 1: 2") && !second.contains("player 1"), "{screen}");
    assert!(second.contains("after 1 hand"), "{screen}");
}

#[test]
fn play_ends_with_what_was_given_up() {
    // Against someone who always calls, a sure winner that only calls misses a bet of 20.
    let river =
        "always-call --game holdem -p board=KsTd7h2c2d -p oop=KK -p ip=99 --hands 3 --seed 1";
    let (result, _) = play(&format!("{river} --json"), "check\nbet\nbet\n");
    let result: Value = serde_json::from_str(&result).unwrap();
    // And a sure loser that bets throws 20 away.
    assert_eq!((result["ev_lost"].as_f64(), &result["decisions"]), (Some(40.0), &3.into()));
    let worst = result["costliest"].as_array().unwrap();
    assert_eq!(
        (worst.len(), &worst[0]["hand"], &worst[0]["best"]),
        (2, &1.into(), &"raise".into())
    );
    let (screen, _) = play(river, "check\nbet\nbet\n");
    assert!(
        screen.contains("given up") && screen.contains("costliest") && !screen.contains("raise"),
        "{screen}"
    );
}
