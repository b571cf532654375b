//! A game whose whole tree Python has walked, such as one of OpenSpiel's.

use bytemuck::pod_collect_to_vec;
use counterfold::{Action, Game, Turn};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

const TERMINAL: i32 = -1;
const CHANCE: i32 = -2;

/// The attributes of `counterfold._openspiel.tree.Tree`, which describes them.
#[derive(FromPyObject)]
pub(crate) struct Listing {
    players: usize,
    node_bytes: PyBackedBytes,
    payoff_bytes: PyBackedBytes,
    keys: Vec<String>,
    infoset_actions: Vec<u32>,
    action_names: Vec<Vec<String>>,
    chances: Vec<(u32, Vec<f64>)>,
}

pub(crate) struct WalkedGame {
    players: usize,
    /// Who moves at each node, and the index of its payoffs, chance or information set.
    nodes: Vec<[i32; 2]>,
    /// The children of node `n` are listed in `children` from `first_child[n]` on.
    first_child: Vec<u32>,
    children: Vec<u32>,
    payoffs: Vec<f64>,
    keys: Vec<String>,
    infoset_actions: Vec<u32>,
    action_names: Vec<Vec<String>>,
    chances: Vec<(u32, Vec<f64>)>,
}

impl WalkedGame {
    pub(crate) fn new(listing: Listing) -> Self {
        let Listing { players, keys, infoset_actions, action_names, chances, .. } = listing;
        let nodes: Vec<_> = pod_collect_to_vec(&listing.node_bytes);
        let mut game = Self {
            players,
            first_child: Vec::with_capacity(nodes.len()),
            children: Vec::with_capacity(nodes.len()),
            nodes,
            payoffs: pod_collect_to_vec(&listing.payoff_bytes),
            keys,
            infoset_actions,
            action_names,
            chances,
        };
        // The places in `children` that are still empty, with the next to be filled last.
        let mut empty = Vec::new();
        for node in 0..game.nodes.len() {
            if let Some(place) = empty.pop() {
                game.children[place] = node as u32;
            }
            let own = game.children.len()..game.children.len() + game.names(node).len();
            game.first_child.push(own.start as u32);
            game.children.resize(own.end, 0);
            empty.extend(own.rev());
        }
        game
    }

    fn index(&self, node: usize) -> usize {
        self.nodes[node][1] as usize
    }

    fn names(&self, node: usize) -> &[String] {
        match self.turn(&node) {
            Turn::Terminal => &[],
            Turn::Chance => &self.action_names[self.chances[self.index(node)].0 as usize],
            Turn::Player(_) => &self.action_names[self.infoset_actions[self.index(node)] as usize],
        }
    }
}

/// An action is its place among those of its node.
impl Game for WalkedGame {
    type State = usize;

    fn players(&self) -> usize {
        self.players
    }

    fn root(&self) -> usize {
        0
    }

    fn turn(&self, &node: &usize) -> Turn {
        match self.nodes[node][0] {
            TERMINAL => Turn::Terminal,
            CHANCE => Turn::Chance,
            player => Turn::Player(player as usize),
        }
    }

    fn actions(&self, &node: &usize, actions: &mut Vec<Action>) {
        actions.extend(0..self.names(node).len());
    }

    fn next(&self, &node: &usize, action: Action) -> usize {
        self.children[self.first_child[node] as usize + action] as usize
    }

    fn infoset(&self, &node: &usize, key: &mut String) {
        key.push_str(&self.keys[self.index(node)]);
    }

    fn payoffs(&self, &node: &usize, payoffs: &mut [f64]) {
        payoffs.copy_from_slice(&self.payoffs[self.index(node) * self.players..][..self.players]);
    }

    fn probabilities(&self, &node: &usize, probabilities: &mut [f64]) {
        probabilities.copy_from_slice(&self.chances[self.index(node)].1);
    }

    fn action_name(&self, &node: &usize, action: Action) -> String {
        self.names(node)[action].clone()
    }
}
