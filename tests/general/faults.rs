//! Games that are faulty, huge, deep or trivial.

use counterfold::cfr::{Algorithm, Mccfr, Solver};
use counterfold::game::{Goofspiel, LiarsDice};
use counterfold::tree::{Census, Tree};
use counterfold::{Action, Error, Game, Turn};

use crate::common::assert_close;
use crate::{MEMORY, compile};

/// A coin is tossed, and then player 1 moves twice without seeing it.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    NoPlayers,
    UnknownPlayer,
    NoActions,
    ChanceSum,
    NegativeChance,
    ShiftingActions,
    InfinitePayoff,
    Forgetful,
}

impl Game for Flaw {
    type State = Vec<Action>;

    fn players(&self) -> usize {
        if *self == Self::NoPlayers { 0 } else { 2 }
    }
    fn root(&self) -> Vec<Action> {
        Vec::new()
    }
    fn turn(&self, state: &Vec<Action>) -> Turn {
        match state.len() {
            0 => Turn::Chance,
            1 | 2 => Turn::Player(if *self == Self::UnknownPlayer { 2 } else { 0 }),
            _ => Turn::Terminal,
        }
    }
    fn actions(&self, state: &Vec<Action>, actions: &mut Vec<Action>) {
        match (self, &state[..]) {
            (Self::NoActions, [1, 0]) => {}
            (Self::ShiftingActions, [1]) => actions.extend([1, 0]),
            _ => actions.extend([0, 1]),
        }
    }
    fn next(&self, state: &Vec<Action>, action: Action) -> Vec<Action> {
        [state, &[action][..]].concat()
    }
    fn infoset(&self, state: &Vec<Action>, key: &mut String) {
        *key = match self {
            Self::Forgetful => format!("move {}", state.len()),
            _ => format!("{:?}", &state[1..]),
        };
    }
    fn payoffs(&self, state: &Vec<Action>, payoffs: &mut [f64]) {
        let is_flawed = *self == Self::InfinitePayoff && state[..] == [1, 0, 1];
        payoffs[0] = if is_flawed { f64::NAN } else { state[2] as f64 };
    }
    fn probabilities(&self, _: &Vec<Action>, probabilities: &mut [f64]) {
        probabilities.copy_from_slice(match self {
            Self::ChanceSum => &[0.5, 0.25],
            Self::NegativeChance => &[1.5, -0.5],
            _ => &[0.5, 0.5],
        });
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let faults = [
        (Flaw::NoPlayers, "has 0 players"),
        (Flaw::UnknownPlayer, "after the moves [0]: it is the turn of index 2"),
        (Flaw::NoActions, "after the moves [1, 0]: a state that is not terminal has no actions"),
        (Flaw::ChanceSum, "at its root: chance's probabilities sum to 0.75"),
        (Flaw::NegativeChance, "include -0.5"),
        (Flaw::ShiftingActions, "information set `[]` offers the actions [0, 1]"),
        (Flaw::InfinitePayoff, "after the moves [1, 0, 1]: a payoff is NaN"),
        (Flaw::Forgetful, "at information set `move 2`, player 1"),
        (Flaw::Forgetful, "`solve` takes"),
    ];
    for (game, phrase) in faults {
        let error = Tree::compile(&game, MEMORY).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(phrase), "{error}");
        assert_eq!(Mccfr::new(game, 0, MEMORY).unwrap_err().to_string(), error.to_string());
    }
}

#[test]
fn imperfect_recall_has_a_census() {
    let census = Census::of(&Flaw::Forgetful, MEMORY).unwrap();
    assert!(!census.perfect_recall && !census.perfect_information && !census.constant_sum);
    assert_eq!((census.infosets, census.entries, census.histories), (vec![2, 0], 4, 15));
    assert_eq!(Census::of(&Flaw::None, MEMORY).unwrap(), *compile(&Flaw::None).census());
}

#[test]
fn a_game_is_refused_just_when_it_does_not_fit() {
    let game = LiarsDice::new(4).unwrap();
    let need = compile(&game).census().memory_bytes;
    assert!(Tree::compile(&game, need).is_ok());
    assert!(matches!(Tree::compile(&game, need - 1), Err(Error::TooLarge(_))));
}

#[test]
fn a_huge_game_is_refused_by_its_forecast() {
    for limit in [500 << 20, u64::MAX] {
        let error = Tree::compile(&Goofspiel::new(13).unwrap(), limit).unwrap_err();
        // 13! squared is 3.9e19.
        assert!(error.to_string().contains("some 3e19 terminal histories or more"), "{error}");
        assert!(matches!(error, Error::TooLarge(_)) && error.to_string().contains("mccfr"));
    }
    // Its depths vary widely, which single random plays would miss. It has 507 million.
    let error = Tree::compile(&LiarsDice::new(11).unwrap(), MEMORY).unwrap_err();
    assert!(error.to_string().contains("terminal histories or more"), "{error}");
}

/// One player stops with nothing or goes on, until the last step pays 1.
struct Corridor(usize);

impl Game for Corridor {
    /// The steps taken, and whether the player has stopped.
    type State = (usize, bool);

    fn players(&self) -> usize {
        1
    }
    fn root(&self) -> (usize, bool) {
        (0, false)
    }
    fn turn(&self, &(steps, stopped): &(usize, bool)) -> Turn {
        if stopped || steps == self.0 { Turn::Terminal } else { Turn::Player(0) }
    }
    fn actions(&self, _: &(usize, bool), actions: &mut Vec<Action>) {
        actions.extend([0, 1]);
    }
    fn next(&self, &(steps, _): &(usize, bool), action: Action) -> (usize, bool) {
        (steps + 1, action == 0)
    }
    fn infoset(&self, state: &(usize, bool), key: &mut String) {
        *key = state.0.to_string();
    }
    fn payoffs(&self, &(_, stopped): &(usize, bool), payoffs: &mut [f64]) {
        payoffs[0] = f64::from(!stopped);
    }
}

#[test]
fn a_deep_game_does_not_overflow_the_stack() {
    let mut solver = Solver::new(compile(&Corridor(100_000)), Algorithm::CfrPlus).unwrap();
    solver.step();
    assert_eq!(solver.evaluation().best_response, [1.0]);
    let mut sampler = Mccfr::new(Corridor(100_000), 0, MEMORY).unwrap();
    sampler.step().unwrap();
    assert_eq!(sampler.keys(0).count(), 100_000);
}

#[test]
fn a_game_that_never_ends_is_refused() {
    let error = Tree::compile(&Corridor(usize::MAX), MEMORY).unwrap_err();
    assert!(error.to_string().contains("passes 1,000,000 moves"), "{error}");
}

#[test]
fn a_game_may_be_over_at_once() {
    let mut solver = Solver::new(compile(&Corridor(0)), Algorithm::CfrPlus).unwrap();
    solver.run(2);
    assert_close(solver.evaluation().value[0], 1.0, 0.0);
}
