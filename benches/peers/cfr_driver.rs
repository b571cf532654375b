//! Times the `cfr` crate for compare.py, which builds this file outside the tree.
//!
//! Arguments: a tree file, `cfr+` or `dcfr`, and a number of iterations. It prints the seconds spent
//! solving and the exploitability. Each line of the file is a node, and the last is the root:
//! `t PAYOFF`, `c CHILD PROBABILITY...` or `p PLAYER INFOSET CHILD...`.

use std::time::Instant;

use cfr::{GameTree, NodeType, PlayerNum, RegretParams, SolveMethod, SolveParams};

#[derive(Clone, Copy)]
struct Node<'a> {
    lines: &'a [Vec<&'a str>],
    index: usize,
}

impl Node<'_> {
    fn words(&self) -> &[&str] {
        &self.lines[self.index]
    }

    fn child(&self, word: usize) -> Self {
        Self { index: self.words()[word].parse().unwrap(), ..*self }
    }
}

impl cfr::Game for Node<'_> {
    type Action = usize;
    type Infoset = usize;
    type ChanceInfoset = usize;
    type Chance = Self;
    type Player = Self;

    fn into_node(self) -> NodeType<Self> {
        match *self.words() {
            ["t", payoff] => NodeType::Terminal(payoff.parse().unwrap()),
            ["p", player, infoset, ..] => {
                let player = if player == "0" { PlayerNum::One } else { PlayerNum::Two };
                NodeType::Player(player, infoset.parse().unwrap(), self)
            }
            _ => NodeType::Chance(None, self),
        }
    }
}

impl cfr::Outcomes<Self> for Node<'_> {
    fn len(&self) -> usize {
        self.words().len() / 2
    }

    fn get(&self, index: usize) -> (f64, Self) {
        (self.words()[2 + 2 * index].parse().unwrap(), self.child(1 + 2 * index))
    }
}

impl cfr::Moves<Self> for Node<'_> {
    fn len(&self) -> usize {
        self.words().len() - 3
    }

    fn apply(&self, index: usize) -> Self {
        self.child(3 + index)
    }

    fn action(&self, index: usize) -> usize {
        index
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&arguments[1]).unwrap();
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let game = GameTree::from_game(Node { lines: &lines, index: lines.len() - 1 }).unwrap();
    let regret =
        if arguments[2] == "dcfr" { RegretParams::dcfr() } else { RegretParams::cfr_plus() };
    let (iterations, params) =
        (arguments[3].parse().unwrap(), SolveParams { regret, ..Default::default() });

    let start = Instant::now();
    let (strategies, _) = game.solve(SolveMethod::Full, iterations, 0.0, 1, params).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let info = strategies.get_info();
    let nash_conv = info.player_regret(PlayerNum::One) + info.player_regret(PlayerNum::Two);
    println!("{seconds} {}", nash_conv / 2.0);
}
