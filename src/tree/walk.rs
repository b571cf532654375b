//! The one walk over a game that finds its information sets and terminal histories.

use super::budget::{Budget, MAX_DEPTH, bytes, check_count, too_deep};
use super::census::Census;
use super::infosets::{EMPTY_SEQUENCE, Infosets, imperfect_recall};
use super::node::{Fault, Node};
use super::size_estimate::terminals_at_least;
use super::terminals::Terminals;
use super::terms::Coefficient;
use crate::{Action, Error, Game, Result, Turn};

/// The limits are checked each time about this many actions and bytes of keys have been read.
const CHECK_EVERY: usize = 1 << 14;
/// A game's size is estimated at these checks, with these widths. Small games never pay for it.
const ESTIMATE_AT: [(usize, usize); 3] = [(1 << 9, 32), (1 << 12, 512), (1 << 15, 4096)];

/// A game in sequence form, in tree-building order: depth first, actions in the game's order.
pub(super) struct SequenceForm {
    pub infosets: Vec<Infosets>,
    pub terminals: Terminals,
    chance_nodes: u64,
    decision_nodes: u64,
    /// The actions on offer, summed over the histories at which a player moves.
    pub moves: u64,
    perfect_recall: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Recall {
    Required,
    Optional,
}

impl SequenceForm {
    pub(super) fn of<G: Game>(game: &G, recall: Recall, budget: &Budget) -> Result<Self> {
        let node = Node::new(game)?;
        let players = node.payoffs.len();
        let form = Self {
            infosets: (0..players).map(|_| Infosets::new()).collect(),
            terminals: Terminals::new(players),
            chance_nodes: 0,
            decision_nodes: 0,
            moves: 0,
            perfect_recall: true,
        };
        let (last, path, branches) = (vec![EMPTY_SEQUENCE; players], Vec::new(), Vec::new());
        Walk { game, recall, budget, node, form, last, path, branches, work: 0, checks: 0 }.run()
    }

    pub(super) fn bytes(&self) -> usize {
        self.terminals.bytes() + self.infosets.iter().map(Infosets::bytes).sum::<usize>()
    }

    pub(super) fn sequences(&self) -> usize {
        self.infosets.iter().map(Infosets::sequences).sum()
    }

    pub(super) fn census(&self, memory_bytes: u64) -> Census {
        let infosets: Vec<u64> = self.infosets.iter().map(|own| own.sets().len() as u64).collect();
        let terminals = self.terminals.len() as u64;
        Census {
            players: infosets.len(),
            constant_sum: self.terminals.is_constant_sum(),
            perfect_recall: self.perfect_recall,
            perfect_information: infosets.iter().sum::<u64>() == self.decision_nodes,
            entries: (self.sequences() - infosets.len()) as u64,
            infosets,
            memory_bytes,
            histories: terminals + self.chance_nodes + self.decision_nodes,
            terminals,
            chance_nodes: self.chance_nodes,
            decision_nodes: self.decision_nodes,
        }
    }
}

/// A state on the path from the root.
struct Frame<State> {
    state: State,
    /// Its branches run from `first` to the end of the stack, once deeper frames are gone.
    first: usize,
    next: usize,
    /// The player who moves, and its last sequence before the move.
    mover: Option<(usize, u32)>,
}

#[derive(Clone, Copy)]
struct Branch {
    action: Action,
    /// The probability that chance allows the path through this branch.
    chance: f64,
    sequence: u32,
}

struct Walk<'a, G: Game> {
    game: &'a G,
    recall: Recall,
    budget: &'a Budget,
    node: Node,
    form: SequenceForm,
    /// Each player's last sequence on the path.
    last: Vec<u32>,
    path: Vec<Frame<G::State>>,
    branches: Vec<Branch>,
    work: usize,
    checks: usize,
}

impl<G: Game> Walk<'_, G> {
    fn run(mut self) -> Result<SequenceForm> {
        let mut next = Some((self.game.root(), 1.0));
        while let Some((state, chance)) = next {
            self.enter(state, chance)?;
            next = self.advance();
        }
        self.check_limits()?;
        Ok(self.form)
    }

    /// The next state in depth-first order, and the probability that chance allows it.
    #[inline(always)]
    fn advance(&mut self) -> Option<(G::State, f64)> {
        loop {
            let frame = self.path.last_mut()?;
            let branch = self.branches.get(frame.next).copied();
            if let Some((player, parent)) = frame.mover {
                self.last[player] = branch.map_or(parent, |branch| branch.sequence);
            }
            if let Some(branch) = branch {
                frame.next += 1;
                return Some((self.game.next(&frame.state, branch.action), branch.chance));
            }
            self.branches.truncate(frame.first);
            self.path.pop();
        }
    }

    #[inline(always)]
    fn enter(&mut self, state: G::State, chance: f64) -> Result<()> {
        let first = self.branches.len();
        let mover = match self.node.read(self.game, &state).map_err(|fault| self.locate(fault))? {
            Turn::Terminal => {
                self.form.terminals.push(&self.last, &self.node.payoffs, chance);
                return Ok(());
            }
            Turn::Chance => {
                self.form.chance_nodes += 1;
                let outcomes = self.node.actions.iter().zip(&self.node.probabilities);
                self.branches.extend(outcomes.map(|(&action, probability)| Branch {
                    action,
                    chance: chance * probability,
                    sequence: EMPTY_SEQUENCE,
                }));
                None
            }
            Turn::Player(player) => {
                self.decide(&state, player, chance)?;
                Some((player, self.last[player]))
            }
        };
        if self.path.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.path.push(Frame { state, first, next: first, mover });
        self.work += self.node.actions.len() + self.node.key.len();
        if self.work >= CHECK_EVERY { self.check_limits() } else { Ok(()) }
    }

    #[inline(always)]
    fn decide(&mut self, state: &G::State, player: usize, chance: f64) -> Result<()> {
        let parent = self.last[player];
        let set = match self.form.infosets[player].visit(self.game, state, &self.node, parent) {
            Ok(set) => set,
            Err(fault) => return Err(self.locate(fault)),
        };
        if set.parent != parent {
            if self.recall == Recall::Required {
                return Err(imperfect_recall(player, &self.node.key));
            }
            self.form.perfect_recall = false;
        }
        self.form.moves += u64::from(set.actions);
        self.form.decision_nodes += 1;
        let choices = self.node.actions.iter().zip(set.first..set.first + set.actions);
        self.branches.extend(choices.map(|(&action, sequence)| Branch {
            action,
            chance,
            sequence,
        }));
        Ok(())
    }

    fn check_limits(&mut self) -> Result<()> {
        let Self { form, budget, .. } = self;
        (self.work, self.checks) = (0, self.checks + 1);
        if let Some(&(_, width)) = ESTIMATE_AT.iter().find(|(check, _)| *check == self.checks) {
            let each = form.terminals.bytes_each() + size_of::<Coefficient>();
            budget.check_estimate(terminals_at_least(self.game, width)?, each)?;
        }
        check_count(form.terminals.len(), "terminal histories")?;
        check_count(form.sequences(), "table entries")?;
        // Counting what is to come makes a refusal come sooner.
        let tables = form.sequences() * super::SOLVER_TABLES * size_of::<f64>();
        let sorting = form.terminals.len() * size_of::<Coefficient>();
        let stack = bytes(&self.path) + bytes(&self.branches);
        budget.check(form.bytes() + tables.max(sorting).max(stack))
    }

    /// Adds the moves that led to a fault.
    #[cold]
    fn locate(&self, fault: Fault) -> Error {
        const MOVES_SHOWN: usize = 30;
        let skipped = self.path.len().saturating_sub(MOVES_SHOWN);
        let name = |frame: &Frame<G::State>| {
            self.game.action_name(&frame.state, self.branches[frame.next - 1].action)
        };
        let moves: Vec<String> = self.path[skipped..].iter().map(name).collect();
        let place = match (moves.len(), skipped) {
            (0, _) => "at its root".to_owned(),
            (_, 0) => format!("after the moves [{}]", moves.join(", ")),
            _ => format!("after the moves [..., {}]", moves.join(", ")),
        };
        Error::Invalid(format!("the game is not valid {place}: {}", fault.0))
    }
}
