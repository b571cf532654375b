//! Seeded random games of perfect recall, with general-sum payoffs.

use std::hash::{BuildHasher, Hash};

use counterfold::{Action, Game, Turn};
use rustc_hash::FxBuildHasher;

/// What is public settles who moves and among how many actions. Each player sees only some moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RandomGame {
    pub(crate) seed: u64,
    pub(crate) players: usize,
    pub(crate) depth: usize,
    pub(crate) most_actions: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Position {
    moves: Vec<Action>,
    public: Vec<Option<Action>>,
    views: Vec<String>,
}

impl RandomGame {
    fn draw(&self, below: u64, from: impl Hash) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&FxBuildHasher.hash_one((self.seed, from)).to_le_bytes()) % below
    }
}

impl Game for RandomGame {
    type State = Position;

    fn players(&self) -> usize {
        self.players
    }

    fn root(&self) -> Position {
        Position { views: vec![String::new(); self.players], ..Position::default() }
    }

    fn turn(&self, state: &Position) -> Turn {
        if state.moves.len() == self.depth || self.draw(9, ("end", &state.moves)) == 0 {
            return Turn::Terminal;
        }
        match self.draw(self.players as u64 + 1, ("turn", &state.public)) {
            0 => Turn::Chance,
            mover => Turn::Player(mover as usize - 1),
        }
    }

    fn actions(&self, state: &Position, actions: &mut Vec<Action>) {
        let last = self.draw(self.most_actions, ("actions", &state.public)) as Action;
        actions.extend((0..=last).map(|index| 10 * index + 3));
    }

    fn next(&self, state: &Position, action: Action) -> Position {
        let mut next = state.clone();
        let is_public = self.draw(3, ("public", &state.public)) == 0;
        next.moves.push(action);
        next.public.push(is_public.then_some(action));
        for (player, view) in next.views.iter_mut().enumerate() {
            let is_own = self.turn(state) == Turn::Player(player);
            let is_seen = is_public || is_own || self.draw(3, (player, &state.public)) == 0;
            view.push_str(&if is_seen { format!("{action} ") } else { "? ".into() });
        }
        next
    }

    fn infoset(&self, state: &Position, key: &mut String) {
        if let Turn::Player(player) = self.turn(state) {
            key.push_str(&state.views[player]);
        }
    }

    fn payoffs(&self, state: &Position, payoffs: &mut [f64]) {
        for (player, payoff) in payoffs.iter_mut().enumerate() {
            *payoff = self.draw(1 << 40, ("pay", player, &state.moves)) as f64 / 1e11 - 5.0;
        }
    }

    fn probabilities(&self, state: &Position, probabilities: &mut [f64]) {
        for (index, weight) in probabilities.iter_mut().enumerate() {
            *weight = self.draw(4, (index, &state.moves)) as f64 + f64::from(index == 0);
        }
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|weight| *weight /= total);
    }
}
