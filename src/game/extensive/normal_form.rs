//! The normal form of a tree: the expected payoffs of every profile of pure strategies.

use super::lists::advance;
use super::pure::PureStrategies;
use super::{Extensive, Node};
use crate::{Error, Game, Rational, Result};

/// The most payoffs in a normal form: its cells times its players.
const MAX_PAYOFFS: usize = 5_000_000;
/// The most nodes visited to fill one.
const MAX_VISITS: usize = 200_000_000;

/// Every player's pure strategies, and the expected payoffs when they meet.
///
/// ```
/// use counterfold::game::NormalForm;
///
/// let game = counterfold::format::read_csv("m.csv", ",l,r\nup,3,0\ndown,1,2")?;
/// let form = NormalForm::full(&game)?;
/// assert_eq!(form.strategies(0), ["up", "down"]);
/// assert_eq!(form.payoffs(&[1, 0]), [1.into(), (-1).into()]);
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NormalForm<'a> {
    game: &'a Extensive,
    pub(crate) strategies: Vec<PureStrategies>,
    /// Each profile's payoffs in turn; the last player's strategy changes fastest.
    payoffs: Vec<Rational>,
}

impl<'a> NormalForm<'a> {
    /// The form in which a strategy names an action at every information set.
    pub fn full(game: &'a Extensive) -> Result<Self> {
        Self::new(game, PureStrategies::full)
            .map_err(|error| advised(error, "‹reduced› may fit, and "))
    }

    /// The form in which a strategy skips the sets that its own choices rule out.
    pub fn reduced(game: &'a Extensive) -> Result<Self> {
        Self::of_reduced(game).map_err(|error| advised(error, ""))
    }

    /// The same, for a caller that has its own advice if the form is too large.
    pub(crate) fn of_reduced(game: &'a Extensive) -> Result<Self> {
        Self::new(game, PureStrategies::reduced)
    }

    fn new(
        game: &'a Extensive,
        list: fn(&Extensive, usize) -> Result<PureStrategies>,
    ) -> Result<Self> {
        let mut form = Self { game, strategies: Vec::new(), payoffs: Vec::new() };
        let mut cells: usize = 1;
        for player in 0..game.players() {
            form.strategies.push(list(game, player)?);
            cells = cells.saturating_mul(form.strategies[player].count);
            if cells.saturating_mul(game.players()) > MAX_PAYOFFS {
                return Err(form.too_large(&format!("it may hold {MAX_PAYOFFS} payoffs")));
            }
        }
        if cells.saturating_mul(most_nodes_reached(game)) > MAX_VISITS {
            return Err(form.too_large(&format!("filling it may visit {MAX_VISITS} nodes")));
        }
        form.strategies.iter().try_for_each(|strategies| strategies.check_text(game))?;
        form.fill(cells)?;
        Ok(form)
    }

    fn too_large(&self, limit: &str) -> Error {
        let sizes: Vec<String> = self.sizes().iter().map(usize::to_string).collect();
        let sizes = sizes.join(" x ");
        Error::TooLarge(format!("the normal form is too large: {sizes} strategies, and {limit}"))
    }

    fn fill(&mut self, cells: usize) -> Result<()> {
        let (game, players) = (self.game, self.game.players());
        let weights = game.chance_weights()?;
        let mut positions = vec![0; game.infosets.len()];
        for strategies in &self.strategies {
            strategies.infosets.iter().enumerate().for_each(|(at, &set)| positions[set] = at);
        }
        let (sizes, mut profile, mut pending) = (self.sizes(), vec![0; players], Vec::new());
        self.payoffs = vec![Rational::ZERO; cells * players];
        let mut budget = super::NumberBudget::default();
        for cell in self.payoffs.chunks_mut(players) {
            pending.push(0);
            while let Some(node) = pending.pop() {
                let children = game.children(node as usize);
                match game.nodes[node as usize] {
                    Node::Leaf { .. } => {
                        let weight = weights.at(node as usize);
                        for (sum, payoff) in cell.iter_mut().zip(game.payoffs_at(node as usize)) {
                            *sum += weight * payoff;
                            sum.check_size()?;
                        }
                    }
                    Node::Chance { .. } => pending.extend(children),
                    Node::Decision { infoset } => {
                        let player = game.infosets[infoset as usize].player;
                        let action = self.strategies[player]
                            .action(profile[player], positions[infoset as usize]);
                        pending.push(children[action.expect("a strategy covers what it reaches")]);
                    }
                }
            }
            cell.iter().try_for_each(|payoff| budget.spend(payoff))?;
            advance(&mut profile, &sizes);
        }
        Ok(())
    }

    /// The tree that this is the normal form of.
    pub fn game(&self) -> &'a Extensive {
        self.game
    }

    /// The number of pure strategies of each player.
    pub fn sizes(&self) -> Vec<usize> {
        self.strategies.iter().map(|strategies| strategies.count).collect()
    }

    /// One player's pure strategies, as instructions: `x=2 at start; z=1 at x=2`.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn strategies(&self, player: usize) -> Vec<String> {
        self.strategies[player].instructions(self.game)
    }

    /// Short labels for the same strategies, with a symbol for each information set: `2*1`.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn labels(&self, player: usize) -> Vec<String> {
        self.strategies[player].codes(self.game)
    }

    /// Each player's expected payoff when player `i` plays its strategy `profile[i]`.
    ///
    /// # Panics
    ///
    /// Unless `profile` has one strategy in range for each player.
    pub fn payoffs(&self, profile: &[usize]) -> &[Rational] {
        assert_eq!(profile.len(), self.strategies.len(), "one strategy for each player");
        self.cell(profile.iter().zip(&self.strategies).fold(0, |cell, (&strategy, all)| {
            assert!(strategy < all.count, "no such strategy");
            cell * all.count + strategy
        }))
    }

    /// The payoffs of the `index`th profile in lexicographic order.
    pub(crate) fn cell(&self, index: usize) -> &[Rational] {
        let players = self.strategies.len();
        &self.payoffs[index * players..][..players]
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.payoffs.len() / self.strategies.len()
    }

    /// The strategies that meet in the `index`th cell.
    pub(crate) fn profile(&self, mut index: usize) -> Vec<usize> {
        let mut profile = self.sizes();
        for place in profile.iter_mut().rev() {
            (*place, index) = (index % *place, index / *place);
        }
        profile
    }
}

fn advised(error: Error, smaller: &str) -> Error {
    match error {
        Error::TooLarge(cause) => Error::TooLarge(format!(
            "{cause}; {smaller}with perfect recall `solve` and `train` work on the tree itself"
        )),
        other => other,
    }
}

/// The most nodes that one profile of pure strategies can reach.
fn most_nodes_reached(game: &Extensive) -> usize {
    let mut reached = vec![0u32; game.nodes.len()];
    for node in (0..game.nodes.len()).rev() {
        let below = game.children(node).iter().map(|&child| reached[child as usize]);
        reached[node] = 1 + match game.nodes[node] {
            Node::Chance { .. } => below.sum(),
            _ => below.max().unwrap_or(0),
        };
    }
    reached[0] as usize
}
