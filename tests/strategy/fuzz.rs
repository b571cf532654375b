//! Seeded damage to each kind of input. Whatever is accepted must be a strategy, and nothing panics.

use std::io::{self, Read, Write};

use counterfold::Definition;
use counterfold::strategy::{Effort, Spot, Strategy};
use counterfold::train::{Limits, Lock, Plan, Run, Settings};
use proptest::prelude::{ProptestConfig, any, prop, prop_assert, proptest};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::KUHN_EQUILIBRIUM;
use crate::common::Sandbox;

const PIECES: [&str; 26] = [
    "", ",", ";", ":", "/", "\n", "\"", "{", "]", "|", "-", "+", "%", "*", "0", "9", "e9", "r",
    "c", "f", "K", "s", "Ks", " ", "é", "\u{2212}",
];

const POKER_JSON: &str = r#"{"unlisted":"uniform","strategy":[
{"player":1,"infoset":":KK,QJs:","actions":["check","bet"],"probabilities":[0.25,"3/4"]},
{"infoset":"r:9s9h:KsTd7h2c2d","probabilities":[0,1,0]}]}"#;

const POKER_CSV: &str =
    "history,range,board,action,probability\n,Q+,,bet,1\nrc/r,Ks,Qh,call,50%\nrc/r,Ks,Qh,f,.5\n";

const DEALER: &str =
    "MATCHSTATE:0:0::Ks|\r\nMATCHSTATE:0:0:rc/:Ks|/Qh\r\nMATCHSTATE:0:0:rc/cc:Ks|As/Qh\r\n";

type Edits = Vec<(Index, usize, Index)>;

fn edits() -> impl proptest::strategy::Strategy<Value = Edits> {
    prop::collection::vec((any::<Index>(), 0..3_usize, any::<Index>()), 0..4)
}

/// Each edit replaces up to two characters of the ASCII `text` with a piece.
fn damaged(text: &str, edits: &Edits) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    for (place, length, piece) in edits {
        let start = place.index(characters.len() + 1);
        characters.splice(start..characters.len().min(start + length), piece.get(&PIECES).chars());
    }
    characters.into_iter().collect()
}

fn river() -> Definition {
    let game = Definition::new("holdem").unwrap().with_param("board", "KsTd7h2c2d");
    game.with_param("oop", "KK,QJs").with_param("ip", "99")
}

fn leduc() -> Definition {
    Definition::new("leduc").unwrap()
}

struct Recorded<'a>(&'a [u8]);

impl Read for Recorded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Recorded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_scored(edits in edits()) {
        let sandbox = Sandbox::default();
        for (game, text) in [(Definition::new("kuhn").unwrap(), KUHN_EQUILIBRIUM), (river(), POKER_JSON)] {
            sandbox.write("file.txt", damaged(text, &edits));
            let opened = Strategy::open(sandbox.path("file.txt"), Some(&game), &Limits::default());
            match opened.and_then(|strategy| strategy.evaluate()) {
                Ok(score) => prop_assert!(score.value.iter().zip(score.best_response).all(|(v, best)| best >= v - 1e-4)),
                Err(error) => prop_assert!(error.is_bad_input() && !edits.is_empty(), "{error}"),
            }
        }
    }

    #[test]
    fn a_damaged_lock_is_refused_or_trained(edits in edits()) {
        for (game, text) in [(leduc(), POKER_CSV), (river(), POKER_JSON)] {
            let trained = Lock::parse(&damaged(text, &edits)).and_then(|lock| {
                let mut settings = Settings::default();
                settings.lock = Some(lock);
                Run::new(&game, &settings, &Limits::default())?.train(&Plan::iterations(1), None, &mut ())
            });
            match trained {
                Ok(outcome) => prop_assert!(outcome.evaluation.is_some_and(|score| score.nash_conv().is_finite())),
                Err(error) => prop_assert!(error.is_bad_input() && !edits.is_empty(), "{error}"),
            }
        }
    }

    #[test]
    fn a_damaged_key_or_dealer_line_is_refused_or_answered(edits in edits()) {
        let strategy = Strategy::open("uniform", Some(&leduc()), &Limits::default()).unwrap();
        match strategy.query(&Spot::infoset(&damaged("crc/r:Ks:Qh", &edits)), Effort::Instant) {
            Ok(advice) => prop_assert!((advice.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-6),
            Err(error) => prop_assert!(error.is_bad_input() && !edits.is_empty(), "{error}"),
        }
        match strategy.play_acpc(Recorded(damaged(DEALER, &edits).as_bytes()), 0) {
            Ok(winnings) => prop_assert!(winnings.total.abs() <= 13.0 * winnings.hands as f64),
            Err(error) => prop_assert!(error.to_string().contains("dealer") && !edits.is_empty()),
        }
    }
}
