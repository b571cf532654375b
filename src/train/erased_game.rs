//! Any [`Game`] behind one trait object, so that runs and strategies need not be generic.

use std::sync::Arc;

use super::engines::Trainable;
use crate::cfr::{Algorithm, Mccfr};
use crate::checkpoint::settings::Settings;
use crate::tree::{self, Census, Locks, MAX_DEPTH, Node, Tree, too_deep};
use crate::{Game, Result, Turn};

/// All that is done with a game that needs its type of state.
pub(crate) trait ErasedGame: Send + Sync {
    fn players(&self) -> usize;

    fn fingerprint(&self) -> Result<u64>;

    fn compile(&self, memory: u64) -> Result<Tree>;

    fn census(&self, memory: u64) -> Result<Census>;

    /// An MCCFR solver. `tree` is the game, if it compiles.
    fn sampler<'game>(
        &self,
        tree: Option<Arc<Tree>>,
        locks: &Locks,
        settings: &Settings,
        memory: u64,
    ) -> Result<Box<dyn Trainable + 'game>>
    where
        Self: 'game;

    /// One play of the game, at its root.
    fn start(&self) -> Result<Box<dyn Playthrough + '_>>;

    /// Shows `visit` the player and key of an information set and of all that can follow it, each
    /// once for every history in it.
    fn visit_below(
        &self,
        player: usize,
        key: &str,
        visit: &mut dyn FnMut(usize, &str),
    ) -> Result<()>;

    /// For the first `most` histories of an information set, the place of each move in its node's list.
    fn paths_to(&self, player: usize, key: &str, most: usize) -> Result<Vec<Vec<usize>>>;
}

/// A play in progress.
pub(crate) trait Playthrough {
    fn turn(&self) -> Turn;

    fn node(&self) -> &Node;

    fn action_names(&self) -> Vec<String>;

    /// Takes the action or chance outcome at this place in the node's list.
    fn advance(&mut self, index: usize) -> Result<()>;
}

impl<G: Game + Send> ErasedGame for Arc<G> {
    fn players(&self) -> usize {
        G::players(self)
    }

    fn fingerprint(&self) -> Result<u64> {
        tree::fingerprint(&**self)
    }

    fn compile(&self, memory: u64) -> Result<Tree> {
        Tree::compile(&**self, memory)
    }

    fn census(&self, memory: u64) -> Result<Census> {
        Census::of(&**self, memory)
    }

    fn sampler<'game>(
        &self,
        tree: Option<Arc<Tree>>,
        locks: &Locks,
        settings: &Settings,
        memory: u64,
    ) -> Result<Box<dyn Trainable + 'game>>
    where
        Self: 'game,
    {
        let solver =
            Mccfr::with_tree(Arc::clone(self), tree, settings.seed, memory)?.with_locks(locks)?;
        let is_outcome = settings.algorithm == Algorithm::MccfrOutcome;
        Ok(Box::new(if is_outcome { solver.with_outcome_sampling() } else { solver }))
    }

    fn start(&self) -> Result<Box<dyn Playthrough + '_>> {
        let (game, state, mut node) = (&**self, self.root(), Node::new(self)?);
        let turn = node.read(game, &state)?;
        Ok(Box::new(Position { game, state, node, turn, depth: 0 }))
    }

    fn visit_below(
        &self,
        player: usize,
        key: &str,
        visit: &mut dyn FnMut(usize, &str),
    ) -> Result<()> {
        let (mut node, mut pending) = (Node::new(self)?, vec![(self.root(), false)]);
        while let Some((state, mut inside)) = pending.pop() {
            match node.read(&**self, &state)? {
                Turn::Terminal => continue,
                Turn::Player(actor) if inside || actor == player && node.key == key => {
                    inside = true;
                    visit(actor, &node.key);
                }
                _ => {}
            }
            pending.extend(node.actions.iter().map(|&action| (self.next(&state, action), inside)));
        }
        Ok(())
    }

    fn paths_to(&self, player: usize, key: &str, most: usize) -> Result<Vec<Vec<usize>>> {
        let (mut node, mut path, mut found) = (Node::new(self)?, Vec::new(), Vec::new());
        // Each state still to visit, with the depth of its parent and the move from there.
        let mut pending = vec![(self.root(), 0, None)];
        while let Some((state, depth, last_move)) = pending.pop().filter(|_| found.len() < most) {
            path.truncate(depth);
            path.extend(last_move);
            match node.read(&**self, &state)? {
                Turn::Terminal => {}
                Turn::Player(actor) if actor == player && node.key == key => {
                    found.push(path.clone())
                }
                _ => {
                    let moves = node.actions.iter().enumerate().rev();
                    pending
                        .extend(moves.map(|(at, &a)| (self.next(&state, a), path.len(), Some(at))));
                }
            }
        }
        Ok(found)
    }
}

struct Position<'a, G: Game> {
    game: &'a G,
    state: G::State,
    node: Node,
    turn: Turn,
    depth: usize,
}

impl<G: Game> Playthrough for Position<'_, G> {
    fn turn(&self) -> Turn {
        self.turn
    }

    fn node(&self) -> &Node {
        &self.node
    }

    fn action_names(&self) -> Vec<String> {
        self.node.actions.iter().map(|&action| self.game.action_name(&self.state, action)).collect()
    }

    fn advance(&mut self, index: usize) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.state = self.game.next(&self.state, self.node.actions[index]);
        self.turn = self.node.read(self.game, &self.state)?;
        Ok(())
    }
}
