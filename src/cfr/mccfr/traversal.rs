//! The sampled walks of one iteration, and those of external sampling in particular.

use std::ops::Range;

use rand::Rng;

use super::Mccfr;
use super::tables::check_size;
use crate::tree::{EMPTY_SEQUENCE, MAX_DEPTH, imperfect_recall, too_deep};
use crate::{Action, Game, Result, Turn};

/// A walk asks whether to stop once in this many plays: every few milliseconds.
const PLAYS_A_QUESTION: u64 = 1 << 10;

/// Working space for the walks.
pub(super) struct Path<State> {
    frames: Vec<Frame<State>>,
    branches: Vec<Branch>,
    /// Each player's last sequence, and a copy of those for each frame.
    last: Vec<u32>,
    earlier: Vec<u32>,
    depth: usize,
    /// The strategy at the state just read.
    pub strategy: Vec<f64>,
}

/// A state at which the updating player tries every action.
struct Frame<State> {
    state: State,
    sequences: Range<usize>,
    /// The action being tried.
    index: usize,
    depth: usize,
}

struct Branch {
    action: Action,
    probability: f64,
    value: f64,
}

impl<State> Path<State> {
    pub(super) fn new(players: usize) -> Self {
        let (frames, branches, earlier, strategy) = Default::default();
        Self { frames, branches, last: vec![EMPTY_SEQUENCE; players], earlier, depth: 0, strategy }
    }

    pub(super) fn restart(&mut self) {
        self.frames.clear();
        self.branches.clear();
        self.earlier.clear();
        self.last.fill(EMPTY_SEQUENCE);
        self.depth = 0;
    }
}

/// Picks an index by `probabilities`, and never one of probability zero.
#[inline]
pub(super) fn sample(generator: &mut impl Rng, probabilities: impl Iterator<Item = f64>) -> usize {
    let (mut left, mut chosen) = ((generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64, 0);
    for (index, probability) in probabilities.enumerate().filter(|&(_, share)| share > 0.0) {
        (left, chosen) = (left - probability, index);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

impl<G: Game> Mccfr<G> {
    /// Gives `false` if `stop` cut the walks short.
    pub(super) fn walk_all_players(&mut self, stop: &dyn Fn() -> bool) -> Result<bool> {
        for player in 0..self.tables.len() {
            if let Some(mut choices) = self.choices.take() {
                let sampled = self.sample_outcome(player, &mut choices);
                self.choices = Some(choices);
                sampled?;
            } else if !self.update_regrets(player, stop)? {
                return Ok(false);
            }
            if self.tables.len() != 2 {
                self.update_average(player)?;
            }
        }
        Ok(true)
    }

    /// Tries every action of `player`, and samples everyone else's.
    fn update_regrets(&mut self, player: usize, stop: &dyn Fn() -> bool) -> Result<bool> {
        self.path.restart();
        let (mut state, mut plays) = (self.game.root(), 0_u64);
        loop {
            let Some((mover, sequences)) = self.next_decision(&mut state)? else {
                if self.back_up(player) {
                    return Ok(true);
                }
                plays += 1;
                if plays.is_multiple_of(PLAYS_A_QUESTION) && stop() {
                    return Ok(false);
                }
                state = self.try_action(player);
                continue;
            };
            if mover == player {
                self.branch(state, sequences);
                state = self.try_action(player);
            } else {
                // With two players, the opponent is met in proportion to its own reach.
                if self.tables.len() == 2 {
                    self.add_to_average(mover, sequences.clone(), 1.0);
                }
                state = self.sample_action(&state, mover, sequences);
            }
        }
    }

    /// With more players, the others' changing strategies would bias that average. So a separate
    /// play follows `player`'s strategy while the others move uniformly.
    fn update_average(&mut self, player: usize) -> Result<()> {
        self.path.restart();
        let mut state = self.game.root();
        while let Some((mover, sequences)) = self.next_decision(&mut state)? {
            if mover == player {
                self.add_to_average(mover, sequences.clone(), 1.0);
            } else {
                self.path.strategy.fill(1.0 / sequences.len() as f64);
            }
            state = self.sample_action(&state, mover, sequences);
        }
        Ok(())
    }

    /// Samples chance until a player moves or play ends. Gives the player and its sequences there.
    pub(super) fn next_decision(
        &mut self,
        state: &mut G::State,
    ) -> Result<Option<(usize, Range<usize>)>> {
        loop {
            let turn = self.node.read(&self.game, state)?;
            self.path.depth += 1;
            match turn {
                Turn::Terminal => return Ok(None),
                _ if self.path.depth > MAX_DEPTH => return Err(too_deep()),
                Turn::Player(mover) => return Ok(Some((mover, self.read_strategy(state, mover)?))),
                Turn::Chance => {
                    let outcome =
                        sample(&mut self.generator, self.node.probabilities.iter().copied());
                    *state = self.game.next(state, self.node.actions[outcome]);
                }
            }
        }
    }

    fn read_strategy(&mut self, state: &G::State, mover: usize) -> Result<Range<usize>> {
        let (table, parent) = (&mut self.tables[mover], self.path.last[mover]);
        let set = table.infosets.visit(&self.game, state, &self.node, parent)?;
        if set.parent != parent {
            return Err(imperfect_recall(mover, &self.node.key));
        }
        let sequences = set.sequences();
        if table.grow() {
            check_size(&self.tables, self.memory_limit)?;
        }
        self.nodes_touched += sequences.len() as u64;
        let strategy = &mut self.path.strategy;
        self.tables[mover].proportions(sequences.clone(), |entry| entry.regret, strategy);
        if let Some(lock) = self.locks.get(mover, &self.node.key, sequences.len())? {
            lock.apply(strategy);
        }
        Ok(sequences)
    }

    pub(super) fn add_to_average(&mut self, mover: usize, sequences: Range<usize>, weight: f64) {
        for (sequence, probability) in sequences.zip(&self.path.strategy) {
            self.tables[mover].change(sequence).sum += weight * probability;
        }
    }

    fn sample_action(
        &mut self,
        state: &G::State,
        mover: usize,
        sequences: Range<usize>,
    ) -> G::State {
        let index = self.sample_strategy();
        self.take_action(state, mover, sequences, index)
    }

    pub(super) fn sample_strategy(&mut self) -> usize {
        sample(&mut self.generator, self.path.strategy.iter().copied())
    }

    pub(super) fn take_action(
        &mut self,
        state: &G::State,
        mover: usize,
        sequences: Range<usize>,
        index: usize,
    ) -> G::State {
        self.path.last[mover] = (sequences.start + index) as u32;
        self.game.next(state, self.node.actions[index])
    }

    fn branch(&mut self, state: G::State, sequences: Range<usize>) {
        let Path { frames, branches, last, earlier, depth, strategy } = &mut self.path;
        let choices = self.node.actions.iter().zip(strategy.iter());
        branches.extend(choices.map(|(&action, &probability)| Branch {
            action,
            probability,
            value: 0.0,
        }));
        earlier.extend_from_slice(last);
        frames.push(Frame { state, sequences, index: 0, depth: *depth });
    }

    /// The state after the action that the deepest frame is trying.
    fn try_action(&mut self, player: usize) -> G::State {
        let Path { frames, branches, last, earlier, depth, .. } = &mut self.path;
        let (frame, players) = (&frames[frames.len() - 1], last.len());
        last.copy_from_slice(&earlier[earlier.len() - players..]);
        last[player] = (frame.sequences.start + frame.index) as u32;
        *depth = frame.depth;
        let branch = &branches[branches.len() - frame.sequences.len() + frame.index];
        self.game.next(&frame.state, branch.action)
    }

    /// Carries the payoff just read up to the first frame with an action left to try, updating the
    /// regrets of those it finishes. Says whether the walk is over.
    fn back_up(&mut self, player: usize) -> bool {
        let Path { frames, branches, last, earlier, .. } = &mut self.path;
        let mut value = self.node.payoffs[player];
        while let Some(frame) = frames.last_mut() {
            let first = branches.len() - frame.sequences.len();
            branches[first + frame.index].value = value;
            frame.index += 1;
            if frame.index < frame.sequences.len() {
                return false;
            }
            value = branches[first..].iter().map(|branch| branch.probability * branch.value).sum();
            for (sequence, branch) in frame.sequences.clone().zip(branches.drain(first..)) {
                self.tables[player].change(sequence).regret += branch.value - value;
            }
            earlier.truncate(earlier.len() - last.len());
            frames.pop();
        }
        true
    }
}
