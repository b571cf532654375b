//! Defines a new game and solves it: `cargo run --example new_game`.
//!
//! Both players ante 1. Player 1 rolls a die in secret, then checks or bets 1. Player 2 folds to a
//! bet or calls it. At a showdown, player 1 wins with a five or a six.

use counterfold::cfr::{Algorithm, Solver};
use counterfold::tree::Tree;
use counterfold::{Action, Game, Turn};

const CHECK: Action = 0;
const BET: Action = 1;
const FOLD: Action = 2;
const CALL: Action = 3;

struct Bluff;

impl Game for Bluff {
    /// The roll, then the moves.
    type State = Vec<Action>;

    fn players(&self) -> usize {
        2
    }
    fn root(&self) -> Self::State {
        Vec::new()
    }
    fn turn(&self, state: &Self::State) -> Turn {
        match state[..] {
            [] => Turn::Chance,
            [_] => Turn::Player(0),
            [_, BET] => Turn::Player(1),
            _ => Turn::Terminal,
        }
    }
    fn actions(&self, state: &Self::State, actions: &mut Vec<Action>) {
        match state[..] {
            [] => actions.extend(1..=6),
            [_] => actions.extend([CHECK, BET]),
            _ => actions.extend([FOLD, CALL]),
        }
    }
    fn next(&self, state: &Self::State, action: Action) -> Self::State {
        [state, &[action][..]].concat()
    }
    fn infoset(&self, state: &Self::State, key: &mut String) {
        match state[..] {
            [roll] => key.push_str(&format!("rolled {roll}")),
            _ => key.push_str("facing a bet"),
        }
    }
    fn payoffs(&self, state: &Self::State, payoffs: &mut [f64]) {
        let showdown = if state[0] >= 5 { 1.0 } else { -1.0 };
        payoffs[0] = match state[1..] {
            [CHECK] => showdown,
            [BET, FOLD] => 1.0,
            _ => 2.0 * showdown,
        };
        payoffs[1] = -payoffs[0];
    }
    fn action_name(&self, state: &Self::State, action: Action) -> String {
        let names = ["check", "bet", "fold", "call"];
        if state.is_empty() { action.to_string() } else { names[action].into() }
    }
}

fn main() -> counterfold::Result<()> {
    let mut solver = Solver::new(Tree::compile(&Bluff, 1 << 30)?, Algorithm::PredictiveCfrPlus)?;
    solver.run(1000);
    let score = solver.evaluation();
    println!("value {:.4}, exploitability {:.1e}", score.value[0], score.exploitability());
    let tree = solver.tree();
    for infoset in tree.infosets(0).chain(tree.infosets(1)) {
        let (key, actions) = (tree.key(infoset), tree.action_names(infoset));
        println!("{key}: {actions:?} {:.3?}", solver.average_strategy(infoset));
    }
    Ok(())
}
