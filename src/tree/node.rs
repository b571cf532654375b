//! Reads one state of a game, checking that the game keeps its contract.

use crate::{Action, Error, Game, Result, Turn};

/// The most players in a game.
const MAX_PLAYERS: usize = 1024;
/// The largest size of a payoff. Sums of regrets then stay finite however long a run is.
const MAX_PAYOFF: f64 = 1e200;
/// How far from one the probabilities of a choice may sum.
const SUM_TOLERANCE: f64 = 1e-9;

/// A way in which a game breaks the contract of [`Game`].
#[derive(Debug)]
pub(crate) struct Fault(pub Box<str>);

impl Fault {
    #[cold]
    pub(super) fn new(message: std::fmt::Arguments) -> Self {
        Self(message.to_string().into())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Invalid(format!("the game is not valid: {}", fault.0))
    }
}

/// What a game says about the state last read. Only the fields of its kind of turn are fresh.
pub(crate) struct Node {
    pub actions: Vec<Action>,
    pub probabilities: Vec<f64>,
    pub payoffs: Vec<f64>,
    pub key: String,
}

impl Node {
    pub(crate) fn new(game: &impl Game) -> Result<Self> {
        let players = game.players();
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(Error::Invalid(format!(
                "the game has {players} players; it must have from 1 to {MAX_PLAYERS}"
            )));
        }
        let payoffs = vec![0.0; players];
        Ok(Self { actions: Vec::new(), probabilities: Vec::new(), payoffs, key: String::new() })
    }

    #[inline(always)]
    pub(crate) fn read<G: Game>(&mut self, game: &G, state: &G::State) -> Result<Turn, Fault> {
        let turn = game.turn(state);
        match turn {
            Turn::Terminal => self.read_payoffs(game, state)?,
            Turn::Chance => self.read_chance(game, state)?,
            Turn::Player(player) if player < self.payoffs.len() => {
                self.read_actions(game, state)?;
                self.key.clear();
                game.infoset(state, &mut self.key);
            }
            Turn::Player(player) => {
                let players = self.payoffs.len();
                return Err(Fault::new(format_args!(
                    "it is the turn of index {player}, but the {players} players count from 0"
                )));
            }
        }
        Ok(turn)
    }

    #[inline(always)]
    fn read_payoffs<G: Game>(&mut self, game: &G, state: &G::State) -> Result<(), Fault> {
        self.payoffs.iter_mut().for_each(|payoff| *payoff = 0.0);
        game.payoffs(state, &mut self.payoffs);
        match self.payoffs.iter().find(|payoff| !(-MAX_PAYOFF..=MAX_PAYOFF).contains(*payoff)) {
            Some(payoff) => Err(Fault::new(format_args!(
                "a payoff is {payoff:e}; payoffs must be finite, and at most {MAX_PAYOFF:e} in size"
            ))),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn read_actions<G: Game>(&mut self, game: &G, state: &G::State) -> Result<(), Fault> {
        self.actions.clear();
        game.actions(state, &mut self.actions);
        if self.actions.is_empty() {
            return Err(Fault::new(format_args!("a state that is not terminal has no actions")));
        }
        Ok(())
    }

    fn read_chance<G: Game>(&mut self, game: &G, state: &G::State) -> Result<(), Fault> {
        self.read_actions(game, state)?;
        self.probabilities.clear();
        self.probabilities.resize(self.actions.len(), 0.0);
        game.probabilities(state, &mut self.probabilities);
        check_distribution(&self.probabilities)
            .map_err(|problem| Fault::new(format_args!("chance's {problem}")))
    }
}

/// Says what keeps `probabilities` from being a distribution.
pub(super) fn check_distribution(probabilities: &[f64]) -> Result<(), String> {
    if let Some(bad) = probabilities.iter().find(|p| !(0.0..f64::INFINITY).contains(*p)) {
        return Err(format!("probabilities include {bad}; each must be from 0 to 1"));
    }
    let sum: f64 = probabilities.iter().sum();
    if (sum - 1.0).abs() > SUM_TOLERANCE {
        return Err(format!("probabilities sum to {sum}, not 1"));
    }
    Ok(())
}
