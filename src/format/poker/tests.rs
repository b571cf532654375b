//! Poker from its definition to its counts and its play as a `Game`.

use std::collections::HashMap;

use dashu_ratio::RBig;
use proptest::prelude::{ProptestConfig, prop_assert, proptest};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::poker::betting::Betting;
use crate::game::poker::moves::Move;
use crate::game::poker::play::{Deal, Poker};
use crate::{Game, Turn};

const LEDUC: &str = "numPlayers 2\nnumRounds 2\nblind 1 1\nraiseSize 2 4\nmaxRaises 2 2\n\
                     numSuits 2\nnumRanks 3\nnumHoleCards 1\nnumBoardCards 0 1\n";

fn game(text: &str) -> Rules {
    acpc::parse(text, "test.game").unwrap()
}

fn spot(board: &str, oop: &str, ip: &str) -> Result<Rules> {
    Spot { board: Some(board), oop: Some(oop), ip: Some(ip), cap: Some("1"), ..Spot::default() }
        .rules()
}

/// Walks the whole game, noting each infoset's actions. Returns the values of uniform play.
fn walk(game: &Poker, deal: &Deal, seen: &mut [HashMap<String, usize>]) -> Vec<f64> {
    let mut values = vec![0.0; game.players()];
    if game.turn(deal) == Turn::Terminal {
        game.payoffs(deal, &mut values);
        return values;
    }
    let mut actions = Vec::new();
    game.actions(deal, &mut actions);
    let mut chances = vec![1.0 / actions.len() as f64; actions.len()];
    if let Turn::Player(player) = game.turn(deal) {
        let mut key = String::new();
        game.infoset(deal, &mut key);
        assert_eq!(*seen[player].entry(key).or_insert(actions.len()), actions.len());
    } else {
        game.probabilities(deal, &mut chances);
    }
    for (action, chance) in actions.into_iter().zip(chances) {
        let below = walk(game, &game.next(deal, action), seen);
        values.iter_mut().zip(below).for_each(|(value, below)| *value += chance * below);
    }
    values
}

/// Hold'em's figures are those of Bowling, Burch, Johanson and Tammelin (2015), to the last digit
/// by an independent enumeration, as are the others.
#[test]
fn the_built_in_games_have_their_known_sizes() {
    for (text, known) in [
        (HOLDEM, [319_365_922_522_608, 13_803_249_787_132, 35_888_449_446_577]),
        (FLOP_HOLDEM, [1_455_428_208, 72_061_704, 180_154_429]),
        (RHODE_ISLAND, [52_128_128, 3_937_128, 9_842_820]),
    ] {
        let counts = game(text).counts().unwrap();
        let totals =
            [counts.infosets, counts.canonical_infosets].map(|each| each.iter().sum::<u128>());
        assert_eq!([totals[0], totals[1], counts.canonical_pairs], known);
    }
    let three = HOLDEM
        .replace("Players = 2", "Players = 3")
        .replace("10 5", "5 10 0")
        .replace("= 2 1", "= 3 1");
    let known = [178_034_896_144_599_780, 178_126_143_551_034_432, 177_966_460_589_773_128];
    assert_eq!(game(&three).counts().unwrap().infosets, known);
}

#[test]
fn counts_equal_a_walk_of_the_game() {
    for rules in [
        game(LEDUC),
        game(&LEDUC.replace("numPlayers 2", "numPlayers 3").replace("blind 1 1", "blind 1 2 0")),
        game(
            &LEDUC
                .replace("Cards 1", "Cards 3")
                .replace("Ranks 3", "Ranks 4")
                .replace("0 1", "1 1"),
        ),
        game(&LEDUC.replace("2 2", "255 0").replace("0 1", "2 0")),
        spot("KsTh7d4c", "AA,AhKh:0.5", "AsAh,AsKd").unwrap(),
        spot("Ks7s2s", "AhAd,AhAc,AdAc", "AsQs").unwrap(),
    ] {
        let counts = rules.counts().unwrap();
        let game = Poker::new(rules);
        let mut seen = vec![HashMap::new(); game.players()];
        let values = walk(&game, &game.root(), &mut seen);
        assert!(values.iter().sum::<f64>().abs() < 1e-9);
        assert_eq!(seen.iter().map(|keys| keys.len() as u128).collect::<Vec<_>>(), counts.infosets);
        assert_eq!(seen.iter().flat_map(HashMap::values).sum::<usize>() as u128, counts.pairs);
    }
}

#[test]
fn listing_boards_agrees_with_the_formula() {
    let free = spot("Ks7s2s", "all", "all").unwrap();
    assert_eq!(spot("Ks7s2s", "all:0.5", "all").unwrap().counts().unwrap(), free.counts().unwrap());
}

/// OpenSpiel gives uniform play in Leduc the value -0.078125.
#[test]
fn uniform_play_in_leduc_has_its_known_value() {
    let game = Poker::new(game(LEDUC));
    let values = walk(&game, &game.root(), &mut [HashMap::new(), HashMap::new()]);
    assert!((values[0] + 0.078125).abs() < 1e-12, "{values:?}");
}

#[test]
fn hands_are_dealt_by_the_product_of_their_weights() {
    // AsAh meets only KsKh; QsQh meets both. The three deals weigh 1, 0.5 and 0.5 * 0.001.
    let game = Poker::new(spot("2c3c4d8d9h", "AsAh,QsQh:0.5", "KsKh,AsKd:0.001").unwrap());
    let chances = game.exact_probabilities(&game.root()).unwrap();
    let fraction = |above: u32| RBig::from(above) / RBig::from(3001);
    assert_eq!([&chances[0].0, &chances[1].0], [&fraction(1001), &fraction(2000)]);
}

#[test]
fn random_hands_have_exact_chances_payoffs_and_keys() {
    let six = HOLDEM.replace("Players = 2", "Players = 6").replace("10 5", "5 10 0 0 0 0");
    let decimal =
        Spot { board: Some("6hTd9d"), pot: Some("10,1"), bet: Some("0.3"), ..Spot::default() };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for rules in [game(HOLDEM), game(&six), decimal.rules().unwrap()] {
        let game = Poker::new(rules.clone());
        for _ in 0..200 {
            let mut deal = game.root();
            while game.turn(&deal) != Turn::Terminal {
                let (mut actions, mut key) = (Vec::new(), String::new());
                game.actions(&deal, &mut actions);
                if let Turn::Player(player) = game.turn(&deal) {
                    game.infoset(&deal, &mut key);
                    let history = key.split(':').next().unwrap();
                    assert_eq!(Betting::replay(&rules, history).unwrap().actor(), Some(player));
                    assert!(rules.board.is_empty() || key.contains(":Td9d6h"), "{key}");
                } else {
                    let chances = game.exact_probabilities(&deal).unwrap().into_iter();
                    assert_eq!(chances.fold(RBig::ZERO, |sum, chance| sum + chance.0), RBig::ONE);
                }
                deal = game.next(&deal, actions[random.random_range(0..actions.len())]);
            }
            let mut payoffs = vec![0.0; game.players()];
            game.payoffs(&deal, &mut payoffs);
            for (exact, float) in game.exact_payoffs(&deal).unwrap().iter().zip(payoffs) {
                assert!((exact.0.to_f64().value() - float).abs() < 1e-9);
                assert!(*exact.0.denominator() <= 60u8.into());
            }
        }
    }
}

#[test]
fn betting_follows_the_dealer() {
    let rules = game(HOLDEM);
    let at = |history| Betting::replay(&rules, history).unwrap();
    assert_eq!((at("").actor(), at("").legal(&rules)), (Some(1), Move::LIMIT[..].into()));
    assert_eq!((at("c").actor(), at("c").legal(&rules)), (Some(0), Move::LIMIT[1..].into()));
    assert_eq!(at("rrr").legal(&rules), &Move::LIMIT[..2]);
    assert_eq!(at("RC xb c").to_string(), "rc/crc/");
    assert_eq!((at("rc/crc/r").spent(0), at("rc/crc/r").pot()), (50.0, 80.0));
    assert!(at("cc/cc/cc/cc").is_showdown() && !at("f").is_showdown());
    for (history, cause) in [
        ("cf", "faces no bet"),
        ("c/", "not over"),
        ("rrrr", "cap of 3"),
        ("fc", "ended in a fold"),
        ("rk", "cannot check"),
        ("r250", "no action"),
    ] {
        assert!(
            Betting::replay(&rules, history).unwrap_err().to_string().contains(cause),
            "{history}"
        );
    }
}

#[test]
fn a_round_holds_at_most_64_actions() {
    let rules = game(&LEDUC.replace("maxRaises 2 2\n", ""));
    let allows = |start: &str, raises| {
        Betting::replay(&rules, &format!("{start}{}c", "r".repeat(raises))).is_ok()
    };
    assert!(allows("", 63) && !allows("", 64) && allows("c", 62) && !allows("c", 63));
}

#[test]
fn definitions_are_read_as_people_write_them() {
    let indented = LEDUC.replace('\n', " # note\r\n\r\n\t").to_uppercase();
    let titled =
        format!("Leduc, 6 cards\nGAMEDEF\nlimit\nstack = 13 13\n{LEDUC}END GAMEDEF\nnolimit");
    for text in [indented, titled, LEDUC.replace("blind 1 1", "Blind=1, 1")] {
        assert_eq!(game(&text), game(LEDUC));
    }
    assert_eq!(game(&LEDUC.replace("blind 1 1", "blind 1,1")), game(LEDUC));
    assert_eq!(game(&RHODE_ISLAND.replace('=', "")), game(RHODE_ISLAND));
}

#[test]
fn bad_definitions_get_the_place_and_the_cause() {
    for (from, to, cause) in [
        (
            "maxRaises",
            "maxRases",
            "test.game:5:1: unknown key `maxrases`; did you mean `maxRaises`?",
        ),
        ("blind 1 1", "blind 1", "blind needs 2 numbers"),
        ("blind 1 1", "blind -1 1", "test.game:3:7: blind takes whole numbers"),
        ("blind 1 1", "blind 1 1\nblind 2 1", "another value on line 3"),
        ("blind 1 1", "blind 0,5 1", "its commas make 3"),
        ("blind 1 1", "blind 1,000 2,000", "its commas make 4"),
        ("blind", &" ".repeat(1 << 20), "over 1 MiB"),
        ("blind", "nolimit\nblind", "no-limit"),
        ("blind", "stack 12 100\nblind", "a stack of 12 can run out"),
        ("blind", "firstPlayer 0 1\nblind", "from 1 to 2"),
        ("numRanks 3", "numRanks 1", "the deck has 2"),
        ("numSuits 2", "", "numSuits is missing"),
        ("0 1", "4 4", "at most 7"),
    ] {
        let message = acpc::parse(&LEDUC.replace(from, to), "test.game").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn impossible_spots_are_refused() {
    for (board, oop, ip, cause) in [
        ("AsKs", "all", "all", "has 2"),
        ("AsAhAd", "AA", "all", "oop holds no hand"),
        ("AsKs2d", "AA", "AA", "never be dealt together"),
        ("AsKs2d", "AA", "AAs", "ip: `AAs`"),
    ] {
        assert!(spot(board, oop, ip).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(Spot { pot: Some("40"), ..Spot::default() }.rules().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_definition_is_refused_or_can_be_counted(
        start in 0..RHODE_ISLAND.len(),
        length in 0..4usize,
        insert in "[0-47 ,=:#é\n−-]{0,3}",
    ) {
        let mut text = RHODE_ISLAND.to_owned();
        text.replace_range(start..text.len().min(start + length), &insert);
        match acpc::parse(&text, "f").and_then(|rules| rules.counts()) {
            Ok(counts) => prop_assert!(counts.canonical_pairs <= counts.pairs),
            Err(error) => prop_assert!(error.is_bad_input(), "{}", error),
        }
    }
}
