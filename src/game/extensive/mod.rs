//! A game tree written out in full, with exact payoffs and probabilities.

mod builder;
mod facts;
mod lists;
mod normal_form;
mod pure;
mod sums;
mod unfold;
mod weights;

pub(crate) use builder::{
    Builder, MAX_ACTIONS, MAX_NODES, MAX_PLAYERS, check_actions, check_memory, table_size,
    too_many_nodes,
};
pub(crate) use lists::{distinct_names, normalise};
pub use normal_form::NormalForm;
pub(crate) use pure::PureStrategies;
use rustc_hash::FxHashMap;
pub(crate) use unfold::{exact_payoffs, exact_probabilities};
pub(crate) use weights::NumberBudget;

use super::{Action, Game, Turn};
use crate::Rational;

/// A whole game tree in flat arrays, with exact numbers: what the file readers give and the exact
/// solvers take. It is a [`Game`] itself, so it can also be trained.
///
/// Nodes are numbered depth-first from the root, 0, so a parent comes before its children.
///
/// ```
/// use counterfold::game::{Extensive, Kuhn};
///
/// let tree = Extensive::from_game(&Kuhn::default())?;
/// assert!(tree.has_perfect_recall() && !tree.has_perfect_information());
/// assert_eq!(tree.constant_sum(), Some(0.into()));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Extensive {
    pub(crate) title: String,
    pub(crate) comment: String,
    pub(crate) player_names: Vec<String>,
    pub(crate) nodes: Vec<Node>,
    /// Node `n` has the children `children[first_child[n]..first_child[n + 1]]`.
    first_child: Vec<u32>,
    children: Vec<u32>,
    /// In the order in which the tree first meets them.
    pub(crate) infosets: Vec<Infoset>,
    /// Whether the keys are a file's numbers, which say nothing about the sets.
    pub(crate) keys_are_numbers: bool,
    /// The distinct lists of actions.
    action_lists: Vec<ActionList>,
    /// The distinct payoff vectors, one after another.
    outcomes: Vec<Rational>,
}

/// What happens at a node. Each variant indexes a table of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Leaf { outcome: u32 },
    Chance { action_list: u32 },
    Decision { infoset: u32 },
}

/// One move on a path through the tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    pub(crate) node: usize,
    /// The place of the action among the node's.
    pub(crate) action: usize,
}

/// The nodes that a player cannot tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Infoset {
    pub(crate) player: usize,
    /// Unique among the player's sets.
    pub(crate) key: Box<str>,
    /// A name for people, which may be empty or repeated.
    pub(crate) label: Box<str>,
    action_list: u32,
}

/// The actions at a node, with their probabilities if chance picks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ActionList {
    /// Distinct and not empty.
    names: Vec<String>,
    probabilities: Vec<Rational>,
}

impl Infoset {
    /// The key as a number, if it is the plain spelling of one.
    pub(crate) fn file_number(&self) -> Option<usize> {
        self.key.parse().ok().filter(|_| !self.key.starts_with(['0', '+']))
    }
}

impl Extensive {
    /// The game's title, which may be empty.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The players' names. Those that a game does not name are `Player 1` and so on.
    pub fn player_names(&self) -> &[String] {
        &self.player_names
    }

    /// A player's number from 1, with any name that the game gives: `2 (Incumbent)`.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn player_label(&self, player: usize) -> String {
        let (name, number) = (self.player_names[player].trim(), (player + 1).to_string());
        let is_plain = ["", &number, &format!("Player {number}")].contains(&name);
        if is_plain { number } else { format!("{number} ({name})") }
    }

    /// The same game under another title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The children of `node`, one for each action.
    pub(crate) fn children(&self, node: usize) -> &[u32] {
        &self.children[self.first_child[node] as usize..self.first_child[node + 1] as usize]
    }

    /// The steps from `start` down to `goal`, which is in its subtree.
    pub(crate) fn path(&self, start: usize, goal: usize) -> Vec<Step> {
        let (mut node, mut path) = (start, Vec::new());
        while node != goal {
            let action = self.children(node).partition_point(|&child| child as usize <= goal) - 1;
            path.push(Step { node, action });
            node = self.children(node)[action] as usize;
        }
        path
    }

    pub(crate) fn move_name(&self, step: Step) -> &str {
        &self.names_at(step.node)[step.action]
    }

    /// The names of the actions at `node`; none at a leaf.
    pub(crate) fn names_at(&self, node: usize) -> &[String] {
        match self.nodes[node] {
            Node::Leaf { .. } => &[],
            Node::Chance { action_list } => &self.action_lists[action_list as usize].names,
            Node::Decision { infoset } => self.infoset_actions(infoset as usize),
        }
    }

    /// The name of every action in the tree, once for each distinct list that holds it.
    pub(crate) fn action_names(&self) -> impl Iterator<Item = &String> {
        self.action_lists.iter().flat_map(|action_list| &action_list.names)
    }

    pub(crate) fn infoset_actions(&self, infoset: usize) -> &[String] {
        &self.action_lists[self.infosets[infoset].action_list as usize].names
    }

    /// The probabilities at a chance node; none at any other.
    pub(crate) fn probabilities_at(&self, node: usize) -> &[Rational] {
        match self.nodes[node] {
            Node::Chance { action_list } => &self.action_lists[action_list as usize].probabilities,
            _ => &[],
        }
    }

    /// Each player's payoff at a leaf; none at any other node.
    pub(crate) fn payoffs_at(&self, node: usize) -> &[Rational] {
        match self.nodes[node] {
            Node::Leaf { outcome } => {
                &self.outcomes[outcome as usize * self.players()..][..self.players()]
            }
            _ => &[],
        }
    }

    /// Each set's label, if it has one that no other set of its player has.
    pub(crate) fn distinct_labels(&self) -> Vec<Option<&str>> {
        let mut uses: FxHashMap<_, u32> = FxHashMap::default();
        for infoset in self.infosets.iter().filter(|infoset| !infoset.label.trim().is_empty()) {
            *uses.entry((infoset.player, &*infoset.label)).or_default() += 1;
        }
        let labels = self.infosets.iter().map(|infoset| (infoset.player, &*infoset.label));
        labels.map(|label| (uses.get(&label) == Some(&1)).then_some(label.1)).collect()
    }

    /// The player, key and label of each set whose label tells it from the player's others.
    pub(crate) fn labels_by_key(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        let labelled = self.infosets.iter().zip(self.distinct_labels());
        labelled.filter_map(|(infoset, label)| Some((infoset.player, &*infoset.key, label?)))
    }

    /// A short name for each set, for instructions and pictures.
    pub(crate) fn infoset_names(&self) -> Vec<String> {
        let name = |(infoset, label): (&Infoset, Option<&str>)| match label {
            Some(label) => label.to_owned(),
            None if self.keys_are_numbers => format!("set {}", infoset.key),
            None if infoset.key.is_empty() => "start".to_owned(),
            None => infoset.key.to_string(),
        };
        self.infosets.iter().zip(self.distinct_labels()).map(name).collect()
    }

    /// A set's key, which other commands take, and its label where the key is only a number.
    pub(crate) fn key_and_label(&self, infoset: usize) -> String {
        match (&*self.infosets[infoset].key, &*self.infosets[infoset].label) {
            ("", _) => "(start)".to_owned(),
            (key, label) if self.keys_are_numbers && !label.is_empty() => {
                format!("{key} ({label})")
            }
            (key, _) => key.to_owned(),
        }
    }

    /// The indices of all the sets, player by player.
    pub(crate) fn infosets_by_player(&self) -> Vec<usize> {
        let mut infosets: Vec<usize> = (0..self.infosets.len()).collect();
        infosets.sort_by_key(|&infoset| self.infosets[infoset].player);
        infosets
    }

    /// The indices of one player's information sets.
    pub(crate) fn infosets_of(&self, player: usize) -> impl Iterator<Item = usize> {
        (0..self.infosets.len()).filter(move |&infoset| self.infosets[infoset].player == player)
    }
}

/// A state is a node's number, and an action is a position among its children.
impl Game for Extensive {
    type State = usize;

    fn players(&self) -> usize {
        self.player_names.len()
    }

    fn root(&self) -> usize {
        0
    }

    fn turn(&self, &node: &usize) -> Turn {
        match self.nodes[node] {
            Node::Leaf { .. } => Turn::Terminal,
            Node::Chance { .. } => Turn::Chance,
            Node::Decision { infoset } => Turn::Player(self.infosets[infoset as usize].player),
        }
    }

    fn actions(&self, &node: &usize, actions: &mut Vec<Action>) {
        actions.extend(0..self.children(node).len());
    }

    fn next(&self, &node: &usize, action: Action) -> usize {
        self.children(node)[action] as usize
    }

    fn infoset(&self, &node: &usize, key: &mut String) {
        if let Node::Decision { infoset } = self.nodes[node] {
            key.push_str(&self.infosets[infoset as usize].key);
        }
    }

    fn payoffs(&self, &node: &usize, payoffs: &mut [f64]) {
        round_into(self.payoffs_at(node), payoffs);
    }

    fn probabilities(&self, &node: &usize, probabilities: &mut [f64]) {
        round_into(self.probabilities_at(node), probabilities);
    }

    fn action_name(&self, &node: &usize, action: Action) -> String {
        self.names_at(node)[action].clone()
    }

    fn exact_payoffs(&self, &node: &usize) -> Option<Vec<Rational>> {
        Some(self.payoffs_at(node).to_vec())
    }

    fn exact_probabilities(&self, &node: &usize) -> Option<Vec<Rational>> {
        Some(self.probabilities_at(node).to_vec())
    }
}

fn round_into(exact: &[Rational], rounded: &mut [f64]) {
    for (rounded, exact) in rounded.iter_mut().zip(exact) {
        *rounded = exact.to_f64();
    }
}
