//! The top of a game's tree with all that is said about it, in no particular language.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::exact::Solution;
use crate::game::Extensive;
use crate::game::extensive::{Node, Step, exact_payoffs, exact_probabilities};
use crate::words::rounded;
use crate::{Action, Error, Game, Rational, Result, Turn};

/// With no depth asked for, the tree is cut where it would pass this many nodes.
const COMFORTABLE_NODES: usize = 700;
/// The most nodes in a picture.
const MAX_NODES: usize = 100_000;
/// The most moves from the top of a picture to its foot.
const MAX_DEPTH: usize = 1_000;
/// A fraction longer than this is shown as a decimal.
const LONGEST_FRACTION: usize = 11;
/// Told apart by most people with colour blindness, and dark enough for text.
pub(super) const COLOURS: [&str; 8] =
    ["0072B2", "C8500A", "00805E", "A8478A", "8A6D00", "5B4BB7", "B3261E", "2A7F8F"];
/// For the [key](Picture::key) of a picture that has lines.
pub(super) const DASHED_SETS: &str = "Dashed lines join the nodes of an information set.";

/// The top of a game's tree, ready to be [rendered](Self::render).
///
/// ```
/// use counterfold::draw::{Language, Picture};
///
/// let picture = Picture::new(&counterfold::game::Kuhn::default(), "Kuhn poker", Some(2))?;
/// assert!(picture.render(Language::Svg)?.contains("Kuhn poker"));
/// # Ok::<(), counterfold::Error>(())
/// ```
pub struct Picture {
    pub(super) title: String,
    /// Level by level, so a node's children are consecutive.
    pub(super) nodes: Vec<Drawn>,
    pub(super) sets: Vec<Set>,
    player_names: Vec<String>,
    /// Whether player 2's payoffs are left out, as the negatives of player 1's.
    zero_sum: bool,
    /// What the overlaid solution pays.
    values: Option<Vec<Rational>>,
}

pub(super) struct Drawn {
    pub(super) kind: Kind,
    pub(super) depth: usize,
    pub(super) children: Range<usize>,
    /// The edge from its parent.
    pub(super) edge: Edge,
}

pub(super) enum Kind {
    Leaf(Vec<Rational>),
    Chance,
    Decision { set: usize },
}

#[derive(Default)]
pub(super) struct Edge {
    pub(super) action: String,
    pub(super) probability: Option<Rational>,
    pub(super) emphasis: Emphasis,
}

/// What an overlaid solution makes of an edge.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Emphasis {
    #[default]
    Plain,
    Played {
        player: usize,
    },
    Unplayed,
}

pub(super) struct Set {
    pub(super) player: usize,
    pub(super) name: String,
    pub(super) nodes: Vec<usize>,
}

impl Picture {
    /// The first `depth` moves of `game`, or as many as make a comfortable picture. Only that much
    /// of the game is explored.
    pub fn new<G: Game>(game: &G, title: &str, depth: Option<usize>) -> Result<Self> {
        let mut picture = Self {
            title: title.to_owned(),
            nodes: Vec::new(),
            sets: Vec::new(),
            player_names: (1..=game.players()).map(|number| format!("Player {number}")).collect(),
            zero_sum: game.players() == 2,
            values: None,
        };
        let mut known = FxHashMap::default();
        let mut level = vec![(game.root(), Edge::default())];
        for row in 0.. {
            let (first, mut states) = (picture.nodes.len(), Vec::new());
            for (state, edge) in level {
                picture.push(game, &state, row, edge, &mut known)?;
                states.push(state);
            }
            if depth == Some(row) {
                break;
            }
            let limit = if depth.is_none() && row > 0 { COMFORTABLE_NODES } else { MAX_NODES };
            let room = if row < MAX_DEPTH { limit.saturating_sub(picture.nodes.len()) } else { 0 };
            level = match actions_within(game, &states, room) {
                Some(actions) if actions.iter().all(Vec::is_empty) => break,
                Some(actions) => picture.expand(game, first, &states, &actions)?,
                None if depth.is_none() => break,
                None => return Err(too_large(row)),
            };
        }
        Ok(picture)
    }

    fn push<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        depth: usize,
        edge: Edge,
        known: &mut FxHashMap<(usize, String), usize>,
    ) -> Result<()> {
        let kind = match game.turn(state) {
            Turn::Terminal => {
                let payoffs = exact_payoffs(game, state)?;
                self.zero_sum &= payoffs.iter().sum::<Rational>().is_zero();
                Kind::Leaf(payoffs)
            }
            Turn::Chance => Kind::Chance,
            Turn::Player(player) => {
                let mut key = String::new();
                game.infoset(state, &mut key);
                let name = if key.is_empty() { "start".to_owned() } else { key.clone() };
                let set = *known.entry((player, key)).or_insert(self.sets.len());
                if set == self.sets.len() {
                    self.sets.push(Set { player, name, nodes: Vec::new() });
                }
                self.sets[set].nodes.push(self.nodes.len());
                Kind::Decision { set }
            }
        };
        self.nodes.push(Drawn { kind, depth, children: 0..0, edge });
        Ok(())
    }

    /// The level below `states`, whose nodes start at `first`.
    fn expand<G: Game>(
        &mut self,
        game: &G,
        first: usize,
        states: &[G::State],
        actions: &[Vec<Action>],
    ) -> Result<Vec<(G::State, Edge)>> {
        let (mut below, start) = (Vec::new(), self.nodes.len());
        for ((node, state), actions) in self.nodes[first..].iter_mut().zip(states).zip(actions) {
            node.children = start + below.len()..start + below.len() + actions.len();
            let mut probabilities = match node.kind {
                Kind::Chance => exact_probabilities(game, state, actions.len())?.into_iter(),
                _ => Default::default(),
            };
            for &action in actions {
                let (name, probability) = (game.action_name(state, action), probabilities.next());
                below.push((
                    game.next(state, action),
                    Edge { action: name, probability, emphasis: Emphasis::Plain },
                ));
            }
        }
        Ok(below)
    }

    /// The same for a whole tree, with its own title and its names for players and sets.
    pub fn of_tree(game: &Extensive, depth: Option<usize>) -> Result<Self> {
        let mut picture = Self::new(game, game.title(), depth)?;
        picture.name_after(game);
        Ok(picture)
    }

    /// The same for a solution's game, with the moves that it plays marked.
    pub fn of_solution(solution: &Solution<'_>, depth: Option<usize>) -> Result<Self> {
        let mut picture = Self::of_tree(solution.game(), depth)?;
        picture.overlay(solution);
        Ok(picture)
    }

    fn name_after(&mut self, game: &Extensive) {
        self.player_names.clone_from(&game.player_names);
        let (names, originals) = (game.infoset_names(), self.originals(game));
        for set in &mut self.sets {
            if let Node::Decision { infoset } = game.nodes[originals[set.nodes[0]]] {
                set.name.clone_from(&names[infoset as usize]);
            }
        }
    }

    fn overlay(&mut self, solution: &Solution<'_>) {
        self.values = Some(solution.values().to_vec());
        let originals = self.originals(solution.game());
        // Each node still to visit, with the step that leads to it.
        let (mut pending, mut path) = (vec![(0, None)], Vec::new());
        while let Some((node, step)) = pending.pop() {
            let Drawn { depth, ref children, ref kind, .. } = self.nodes[node];
            let children = children.clone();
            path.truncate(depth.saturating_sub(1));
            path.extend(step);
            pending.extend(
                children
                    .clone()
                    .zip(0..)
                    .map(|(child, action)| (child, Some(Step { node: originals[node], action }))),
            );
            let &Kind::Decision { set } = kind else { continue };
            let mut probabilities =
                solution.probabilities_at(originals[node], &path).into_owned().into_iter();
            for child in &mut self.nodes[children] {
                let played = probabilities.next().filter(Rational::is_positive);
                let player = self.sets[set].player;
                child.edge.emphasis =
                    played.as_ref().map_or(Emphasis::Unplayed, |_| Emphasis::Played { player });
                child.edge.probability = played.filter(|probability| *probability != Rational::ONE);
            }
        }
    }

    /// For each drawn node, its number in `game`.
    fn originals(&self, game: &Extensive) -> Vec<usize> {
        let mut originals = vec![0];
        for (node, drawn) in self.nodes.iter().enumerate() {
            let children = &game.children(originals[node])[..drawn.children.len()];
            originals.extend(children.iter().map(|&child| child as usize));
        }
        originals
    }

    /// The depth at which the tree is cut, if any of it is left out.
    pub fn cut(&self) -> Option<usize> {
        self.nodes.iter().find(|node| node.is_cut()).map(|node| node.depth)
    }

    /// Whether any player is unsure where it is, so that the sets are worth naming.
    pub(super) fn hides_information(&self) -> bool {
        self.sets.iter().any(|set| set.nodes.len() > 1)
    }

    /// The payoffs to show at a leaf.
    pub(super) fn payoffs(&self, payoffs: &[Rational]) -> Vec<String> {
        payoffs.iter().take(if self.zero_sum { 1 } else { payoffs.len() }).map(short).collect()
    }

    /// Sentences on how to read the picture. `sets` says how its language marks information sets.
    pub(super) fn key(&self, sets: &str) -> Vec<String> {
        let numbered = self.player_names.iter().zip(1..);
        let named = numbered
            .filter(|(name, number)| !name.is_empty() && **name != format!("Player {number}"));
        let named: Vec<String> =
            named.map(|(name, number)| format!("{number} is {name}")).collect();
        let has_leaves = self.nodes.iter().any(|node| matches!(node.kind, Kind::Leaf(_)));
        let payoffs = match self.zero_sum {
            true => "Payoffs are what player 2 pays player 1.",
            false => "Payoffs are in the order of the players.",
        };
        let lines = [
            (!named.is_empty()).then(|| format!("Player {}.", named.join("; "))),
            has_leaves.then(|| payoffs.to_owned()),
            self.hides_information().then(|| sets.to_owned()),
            self.cut().map(|depth| format!("The tree is cut at depth {depth}.")),
            self.values.as_ref().map(|values| {
                format!(
                    "The solution plays the marked moves, and its value is {}.",
                    self.payoffs(values).join(", ")
                )
            }),
        ];
        lines.into_iter().flatten().collect()
    }
}

impl Drawn {
    /// Whether play goes on below it, out of the picture.
    pub(super) fn is_cut(&self) -> bool {
        self.children.is_empty() && !matches!(self.kind, Kind::Leaf(_))
    }
}

impl Edge {
    /// The action, and under it any probability.
    pub(super) fn lines(&self) -> Vec<String> {
        [self.action.clone()].into_iter().chain(self.probability.as_ref().map(short)).collect()
    }
}

/// Each state's actions, unless they are more than `room` in all.
fn actions_within<G: Game>(
    game: &G,
    states: &[G::State],
    mut room: usize,
) -> Option<Vec<Vec<Action>>> {
    let actions = states.iter().map(|state| {
        let mut actions = Vec::new();
        if game.turn(state) != Turn::Terminal {
            game.actions(state, &mut actions);
        }
        room = room.checked_sub(actions.len())?;
        Some(actions)
    });
    actions.collect()
}

fn too_large(depth: usize) -> Error {
    Error::TooLarge(format!(
        "a picture may have {MAX_NODES} nodes and {MAX_DEPTH} levels; use ‹depth {depth}› or less"
    ))
}

fn short(number: &Rational) -> String {
    let exact = number.to_string();
    if exact.len() <= LONGEST_FRACTION { exact } else { format!("~{}", rounded(number.to_f64())) }
}

/// Six hex digits.
pub(super) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}
