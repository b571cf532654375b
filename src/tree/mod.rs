//! A [`Game`] compiled into flat arrays: its sequence form.
//!
//! A *sequence* is an information set together with one of its actions. With perfect recall, that
//! settles all the player's earlier moves, so a terminal history comes down to each player's last
//! sequence, the probability that chance allows it, and the payoffs. One walk of the game finds
//! these (`walk`). They are then arranged so that an iteration works on eight information sets at
//! once (`layout`, `terms` and `passes`).

mod analysis;
mod budget;
mod census;
mod columns;
mod dictionary;
mod fingerprint;
mod identify;
mod infosets;
mod layout;
mod locks;
mod node;
mod passes;
mod player_form;
mod profile;
mod response;
mod row;
mod size_estimate;
mod terminals;
mod terms;
mod walk;

use std::fmt;
use std::ops::Range;

pub(crate) use analysis::Analysis;
use budget::Budget;
pub(crate) use budget::{MAX_DEPTH, bytes, check_count, make_room, too_deep};
pub use census::Census;
pub(crate) use fingerprint::fingerprint;
use infosets::Infoset;
pub(crate) use infosets::{ActionList, EMPTY_SEQUENCE, Infosets, imperfect_recall};
pub(crate) use locks::{Locks, SetLock, TreeLocks, best_free};
pub(crate) use node::Node;
pub(crate) use passes::{ReachKernel, ReachTile, ValueKernel, ValueTile};
pub(crate) use player_form::PlayerForm;
pub(crate) use profile::{Profile, normalise};
pub(crate) use response::Normaliser;
pub(crate) use row::{Row, flat, flat_mut};
use walk::{Recall, SequenceForm};

use crate::{Game, Result};

/// A solver keeps regrets, the current strategy and the sum of past ones for each entry.
const OWN_TABLES: usize = 3;
/// It also keeps two tables of inputs: one to train and one to score the average.
const INPUT_TABLES: usize = 2;
const SOLVER_TABLES: usize = OWN_TABLES + INPUT_TABLES;

/// An information set of a [`Tree`]. It means nothing to the tree of another game, whose methods
/// may panic if given it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InfosetId {
    player: u32,
    index: u32,
}

impl InfosetId {
    /// The player who moves there, from 0.
    pub fn player(self) -> usize {
        self.player as usize
    }
}

/// A game of perfect recall, walked once and stored for the solvers.
///
/// ```
/// use counterfold::{game::Kuhn, tree::Tree};
///
/// let tree = Tree::compile(&Kuhn::default(), 1 << 30)?;
/// assert_eq!(tree.census().infosets, [6, 6]);
/// let facing_a_bet = tree.find(1, "2b").expect("player 2 may hold the top card");
/// assert_eq!(tree.action_names(facing_a_bet), ["pass", "bet"]);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub struct Tree {
    form: SequenceForm,
    player_forms: Vec<PlayerForm>,
    census: Census,
}

impl Tree {
    /// Walks `game`, checking that it keeps the contract of [`Game`].
    ///
    /// A game is refused if it has imperfect recall, or if the tree and one solver's tables would
    /// not fit in `memory_limit` bytes.
    pub fn compile(game: &impl Game, memory_limit: u64) -> Result<Self> {
        let budget = Budget::new(memory_limit);
        Self::lay_out(SequenceForm::of(game, Recall::Required, &budget)?, &budget)
    }

    fn lay_out(form: SequenceForm, budget: &Budget) -> Result<Self> {
        let player_forms = PlayerForm::build_all(&form, budget)?;
        let mut tree = Self { census: form.census(0), form, player_forms };
        let rows: usize = tree.player_forms.iter().map(|form| form.layout.rows).sum();
        let tables = (OWN_TABLES * rows + INPUT_TABLES * tree.input_rows()) * size_of::<Row>();
        let forms: usize = tree.player_forms.iter().map(PlayerForm::bytes).sum();
        budget.check(tree.form.bytes() + forms + tables)?;
        tree.census.memory_bytes = budget.peak();
        Ok(tree)
    }

    /// The game's size and class.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.player_forms.len()
    }

    /// A player's information sets, in the order in which a depth-first walk first meets them.
    pub fn infosets(&self, player: usize) -> impl DoubleEndedIterator<Item = InfosetId> + use<> {
        let count = self.form.infosets.get(player).map_or(0, |own| own.sets().len());
        (0..count as u32).map(move |index| InfosetId { player: player as u32, index })
    }

    /// The information set of `player` that has this key.
    pub fn find(&self, player: usize, key: &str) -> Option<InfosetId> {
        let index = self.form.infosets.get(player)?.find(key)?;
        Some(InfosetId { player: player as u32, index: index as u32 })
    }

    /// The key that the game gave an information set.
    pub fn key(&self, infoset: InfosetId) -> &str {
        self.form.infosets[infoset.player()].key(self.set(infoset))
    }

    /// Every player's information sets, in order.
    pub(crate) fn all_infosets(&self) -> impl Iterator<Item = InfosetId> {
        (0..self.players()).flat_map(|player| self.infosets(player))
    }

    /// The names of an information set's actions, in the game's order.
    pub fn action_names(&self, infoset: InfosetId) -> &[String] {
        &self.form.infosets[infoset.player()].action_list(self.set(infoset)).names
    }

    fn set(&self, infoset: InfosetId) -> &Infoset {
        &self.form.infosets[infoset.player()].sets()[infoset.index as usize]
    }

    /// The numbers of an information set's actions among its player's sequences.
    pub(crate) fn sequences(&self, infoset: InfosetId) -> Range<usize> {
        self.set(infoset).sequences()
    }

    pub(crate) fn player_forms(&self) -> &[PlayerForm] {
        &self.player_forms
    }

    /// The histories that follow a player's action.
    pub(crate) fn moves(&self) -> u64 {
        self.form.moves
    }

    /// The widest gap between one player's highest and lowest payoffs.
    pub(crate) fn payoff_range(&self) -> f64 {
        self.form.terminals.payoff_range()
    }

    /// The rows in a table of inputs.
    pub(crate) fn input_rows(&self) -> usize {
        self.player_forms.iter().map(PlayerForm::input_rows).max().unwrap_or(0)
    }
}

impl Census {
    /// Counts a game, which may have imperfect recall. No solver's tables are allocated, but a game
    /// that could not be trained in `memory_limit` bytes is refused.
    ///
    /// ```
    /// use counterfold::{game::Leduc, tree::Census};
    ///
    /// let census = Census::of(&Leduc::default(), 1 << 30)?;
    /// assert_eq!(census.infosets, [468, 468]);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn of(game: &impl Game, memory_limit: u64) -> Result<Self> {
        let budget = Budget::new(memory_limit);
        let form = SequenceForm::of(game, Recall::Optional, &budget)?;
        let census = form.census(budget.peak());
        if census.perfect_recall { Ok(Tree::lay_out(form, &budget)?.census) } else { Ok(census) }
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Tree").field("census", &self.census).finish_non_exhaustive()
    }
}
