//! The ACPC player, against a scripted dealer on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::common::Sandbox;
use crate::{KUHN_EQUILIBRIUM, sandbox};

/// Sends each line of `script`, and after one that ends in ` > ACTION` expects that reply; an action
/// with colons is the whole reply. Gives the player's standard output and error.
fn deal(sandbox: &Sandbox, strategy: &str, script: &[&str], status: i32) -> (String, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let script: Vec<_> = script.iter().map(ToString::to_string).collect();
    let dealer = std::thread::spawn(move || {
        let (mut connection, _) = listener.accept().unwrap();
        let mut replies = BufReader::new(connection.try_clone().unwrap());
        let mut expect = |line: &str| {
            let mut reply = String::new();
            replies.read_line(&mut reply).unwrap();
            assert_eq!(reply, format!("{line}\r\n"));
        };
        expect("VERSION:2.0.0");
        for step in &script {
            let (line, action) = step.split_once(" > ").unwrap_or((step, ""));
            // The player may have left already, after a bad line.
            let _ = connection.write_all(format!("{line}\r\n").as_bytes());
            if action.contains(':') {
                expect(action);
            } else if !action.is_empty() {
                expect(&format!("{line}:{action}"));
            }
        }
    });
    let printed =
        sandbox.expect_status(&format!("play {strategy} --acpc {address} --json"), status);
    dealer.join().unwrap();
    printed
}

fn total((result, _): (String, String)) -> f64 {
    serde_json::from_str::<serde_json::Value>(&result).unwrap()["total"].as_f64().unwrap()
}

#[test]
fn it_answers_only_on_its_turn_and_keeps_score() {
    let sandbox = Sandbox::default();
    // The dealer's Leduc has Q, K and A for our J, Q and K.
    sandbox.write("s.csv", "history,range,action,game\n,Q,raise,\"{\"\"unlisted\"\":\"\"uniform\"\"}\"\nrc/,Q,check\nr,J,fold\n");
    let script = [
        "# a comment",
        "MATCHSTATE:0:0::Ks| > r",
        "MATCHSTATE:0:0:r:Ks|",
        "MATCHSTATE:0:0:rc/:Ks|/Qh > c",
        "MATCHSTATE:0:0:rc/c:Ks|/Qh",
        "MATCHSTATE:0:0:rc/cc:Ks|As/Qh",
        "MATCHSTATE:1:1::|Qs",
        "MATCHSTATE:1:1:r:|Qs > f",
        "MATCHSTATE:1:1:rf:|Qs",
    ];
    assert_eq!(total(deal(&sandbox, "s.csv --game leduc", &script, 0)), -4.0);
}

#[test]
fn it_plays_kuhn_and_a_game_with_a_board_in_the_first_round() {
    let sandbox = sandbox();
    sandbox.write("kuhn.csv", KUHN_EQUILIBRIUM);
    let script = [
        "MATCHSTATE:1:0:r:|As > c",
        "MATCHSTATE:1:0:rc:Qs|As",
        "MATCHSTATE:1:1:r:|Qs > f",
        "MATCHSTATE:1:1:rf:|Qs",
    ];
    assert_eq!(total(deal(&sandbox, "kuhn.csv --game kuhn", &script, 0)), 1.0);
    let script = [
        // The dealer's `readHoleCards` would take a bare board for the hidden hand.
        "MATCHSTATE:0:0::Ks|Qh > MATCHSTATE:0:0::Ks|KsQh:r",
        "MATCHSTATE:0:0:rf:Ks|Qh",
        "MATCHSTATE:1:1:c:|AsKh > r",
        "MATCHSTATE:1:1:crf:|AsKh",
    ];
    assert_eq!(total(deal(&sandbox, "always-raise --game deep.game", &script, 0)), 2.0);
}

#[test]
fn a_bad_line_or_a_dropped_connection_is_a_clear_error() {
    let long = "x".repeat(5000);
    for (line, phrase) in [
        ("HELLO", "bad line, `HELLO`"),
        ("MATCHSTATE:2:0::Ks|", "no such position"),
        ("MATCHSTATE:0:0:r250:Ks|", "no action"),
        ("MATCHSTATE:0:0::2c3c|", "not in the game's deck"),
        ("MATCHSTATE:0:0::Ks||", "2 players"),
        ("MATCHSTATE:0:0:cc/:Ks|", "1 cards, not 0"),
        (&long, "over 4096 bytes"),
        ("MATCHSTATE:0:0::Ks| > c", "before hand 1 was over"),
    ] {
        let (_, message) = deal(&Sandbox::default(), "always-call --game leduc", &[line], 1);
        assert!(message.contains(phrase), "{line:.40}: {message}");
    }
    Sandbox::default()
        .refuses("play uniform --game goofspiel --acpc 127.0.0.1", &["whole games of poker"]);
    Sandbox::default().refuses("play uniform --game leduc --acpc 127.0.0.1", &["localhost:18791"]);
}

/// By `readGame`, `rankHand` and `valueOfState` in the dealer's source.
#[test]
fn a_game_that_the_dealer_would_play_by_other_rules_is_refused() {
    let sandbox = Sandbox::default();
    // With no port, a game that passes is refused for its address, and nothing connects.
    let refuses = |game: &str, phrase| {
        sandbox.refuses(&format!("play uniform --game {game} --acpc 127.0.0.1"), &[phrase]);
    };
    refuses("rhode-island", "skips `ranking`");
    let game = "GAMEDEF\nnumPlayers 2\nnumRounds 2\nblind = 1 1\nraiseSize = 2 4\n\
        firstPlayer = 2 2\nmaxRaises = 2 2\nnumSuits 2\nnumRanks 3\nnumHoleCards 1\n\
        numBoardCards 0 1\nEND GAMEDEF\n";
    for (right, wrong, phrase) in [
        ("maxRaises = 2 2", "maxRaises = 256 2", "maxRaises as 0 2"),
        ("maxRaises = 2 2", "  maxRaises = 2 2", "maxRaises as 255 255"),
        ("maxRaises = 2 2", "maxRaises = 2, 2", "maxRaises as 2 255"),
        ("firstPlayer =", "first_player =", "`firstPlayer = 2 2`"),
        ("blind = 1 1", "blind = 0 0", "empty pot"),
        ("raiseSize = 2 4", "raiseSize = 2 2000000000", "32 bits"),
        ("maxRaises = 2 2", "MAXRAISES=255 2 # no cap", "localhost:18791"),
    ] {
        sandbox.write("a.game", game.replace(right, wrong));
        refuses("a.game", phrase);
    }
}
