//! Any [`Game`], with its type erased, so that nothing else here is generic.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::body::{Keyed, Sampled};
use super::sampling::{Generator, draw};
use crate::cfr::Mccfr;
use crate::checkpoint::Checkpoint;
use crate::game::poker::rules::Rules;
use crate::tree::{self, Locks, MAX_DEPTH, Node, Tree, too_deep};
use crate::{Game, Result, Turn};

pub(super) trait Arena: Send + Sync {
    fn seats(&self) -> usize;

    fn fingerprint(&self) -> Result<u64>;

    fn compile(&self, memory: u64) -> Result<Tree>;

    /// One play of the game, at its root.
    fn start(&self) -> Result<Box<dyn Cursor + '_>>;

    /// The players and keys of an information set and of all that can follow it.
    fn below(&self, player: usize, key: &str) -> Result<BTreeSet<(usize, String)>>;

    /// Loads an MCCFR checkpoint.
    fn restore(
        &self,
        checkpoint: &Checkpoint,
        rules: Option<&Rules>,
        memory: u64,
    ) -> Result<Restored>;
}

pub(super) struct Restored {
    pub average: Box<dyn Keyed>,
    pub tree: Option<Tree>,
    pub locks: Locks,
}

/// A play in progress.
pub(super) trait Cursor {
    fn turn(&self) -> Turn;

    fn node(&self) -> &Node;

    fn action_names(&self) -> Vec<String>;

    /// Takes the action or chance outcome at this place in the node's list.
    fn advance(&mut self, index: usize) -> Result<()>;

    /// Draws chance's outcome, without taking it.
    fn deal(&self, deck: &mut Generator) -> usize {
        draw(deck, &self.node().probabilities)
    }
}

impl<G: Game + Send + 'static> Arena for Arc<G> {
    fn seats(&self) -> usize {
        self.players()
    }

    fn fingerprint(&self) -> Result<u64> {
        tree::fingerprint(&**self)
    }

    fn compile(&self, memory: u64) -> Result<Tree> {
        Tree::compile(&**self, memory)
    }

    fn start(&self) -> Result<Box<dyn Cursor + '_>> {
        let (game, state, mut node) = (&**self, self.root(), Node::new(self)?);
        let turn = node.read(game, &state)?;
        Ok(Box::new(Position { game, state, node, turn, depth: 0 }))
    }

    fn below(&self, player: usize, key: &str) -> Result<BTreeSet<(usize, String)>> {
        let (mut found, mut node) = (BTreeSet::new(), Node::new(self)?);
        let mut pending = vec![(self.root(), false)];
        while let Some((state, mut inside)) = pending.pop() {
            match node.read(&**self, &state)? {
                Turn::Terminal => continue,
                Turn::Chance => {}
                Turn::Player(actor) => {
                    inside |= actor == player && node.key == key;
                    found.extend(inside.then(|| (actor, node.key.clone())));
                }
            }
            pending.extend(node.actions.iter().map(|&action| (self.next(&state, action), inside)));
        }
        Ok(found)
    }

    fn restore(
        &self,
        checkpoint: &Checkpoint,
        rules: Option<&Rules>,
        memory: u64,
    ) -> Result<Restored> {
        let settings = &checkpoint.header.settings;
        let mut engine = Mccfr::new(Arc::clone(self), settings.seed, memory)?;
        let locks = settings.locks_by_key(rules, engine.tree(), memory)?;
        checkpoint.restore(&mut engine)?;
        let tree = engine.take_tree();
        Ok(Restored { average: Box::new(Sampled { engine, locks: locks.clone() }), tree, locks })
    }
}

struct Position<'a, G: Game> {
    game: &'a G,
    state: G::State,
    node: Node,
    turn: Turn,
    depth: usize,
}

impl<G: Game> Cursor for Position<'_, G> {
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
