//! What every coded game must do: keep its contract in random play, and replay a stored game.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use counterfold::game::{Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};
use counterfold::{Action, Game, Turn};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::assert_close;

/// Plays once at random, checking each state, and describes the play.
fn play<G: Game>(
    game: &G,
    seed: u64,
    most_payoff: f64,
    offers: &mut HashMap<String, (Turn, Vec<Action>)>,
) -> String {
    let (mut generator, mut state) = (ChaCha8Rng::seed_from_u64(seed), game.root());
    let mut text = String::new();
    while game.turn(&state) != Turn::Terminal {
        let (turn, mut actions, mut key) = (game.turn(&state), Vec::new(), String::new());
        game.actions(&state, &mut actions);
        if let Turn::Player(player) = turn {
            game.infoset(&state, &mut key);
            let offer = (turn, actions.clone());
            assert_eq!(*offers.entry(key.clone()).or_insert_with(|| offer.clone()), offer, "{key}");
            write!(text, "player {} at `{key}`", player + 1).unwrap();
        } else {
            let mut probabilities = vec![0.0; actions.len()];
            game.probabilities(&state, &mut probabilities);
            assert_close(probabilities.iter().sum(), 1.0, 1e-12);
            text.push_str("chance");
        }
        let names: Vec<String> = actions.iter().map(|&a| game.action_name(&state, a)).collect();
        assert!((1..names.len()).all(|index| !names[..index].contains(&names[index])));
        let chosen = generator.next_u32() as usize % actions.len();
        writeln!(text, " picks {} from {}", names[chosen], names.join(" ")).unwrap();
        state = game.next(&state, actions[chosen]);
    }
    let mut payoffs = vec![0.0; game.players()];
    game.payoffs(&state, &mut payoffs);
    assert_eq!(payoffs.iter().sum::<f64>(), 0.0);
    assert!(payoffs.iter().all(|payoff| payoff.abs() <= most_payoff));
    text + &format!("payoffs {payoffs:?}\n")
}

fn check_random_play(game: &impl Game, most_payoff: f64) -> Vec<String> {
    let mut offers = HashMap::new();
    (0..200).map(|seed| play(game, seed, most_payoff, &mut offers)).collect()
}

/// Saved runs hold keys, so a change in these files breaks them. With
/// `UPDATE_PLAYTHROUGHS` set, this writes the files.
fn check_playthrough(name: &str, game: &impl Game, most_payoff: f64) {
    let text = check_random_play(game, most_payoff)[..4].join("\n");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/general/playthroughs");
    let path = folder.join(format!("{name}.txt"));
    if std::env::var_os("UPDATE_PLAYTHROUGHS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert_eq!(text, std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
}

#[test]
fn playthroughs_are_unchanged() {
    check_playthrough("kuhn", &Kuhn::new(3).unwrap(), 4.0);
    check_playthrough("leduc", &Leduc::default(), 13.0);
    check_playthrough("liars-dice", &LiarsDice::default(), 1.0);
    check_playthrough("goofspiel", &Goofspiel::default(), 1.0);
    check_playthrough("tic-tac-toe", &TicTacToe, 1.0);
}

#[test]
fn the_smallest_and_largest_games_keep_the_contract() {
    check_random_play(&Kuhn::new(2).unwrap(), 2.0);
    check_random_play(&Kuhn::new(10).unwrap(), 18.0);
    for ranks in [2, 12, 13, 14, 99] {
        check_random_play(&Leduc::new(ranks).unwrap(), 13.0);
    }
    for (sides, cards) in [(2, 2), (32, 16)] {
        check_random_play(&LiarsDice::new(sides).unwrap(), 1.0);
        check_random_play(&Goofspiel::new(cards).unwrap(), 1.0);
    }
}

#[test]
fn parameters_out_of_range_are_refused() {
    for value in [0, 1, 100, 258, usize::MAX] {
        assert!(Leduc::new(value).is_err() && LiarsDice::new(value).is_err());
        assert!(Goofspiel::new(value).is_err());
        let message = Kuhn::new(value).unwrap_err().to_string();
        assert_eq!(message, format!("kuhn takes players from 2 to 10, not {value}"));
    }
}
