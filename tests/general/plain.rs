//! CFR and best responses as the papers write them, history by history: the reference for the
//! fast engine.

use std::collections::HashMap;

use counterfold::cfr::{Algorithm, Exponents, Updates};
use counterfold::{Game, Turn};

pub(crate) type Key = (usize, String);

#[derive(Clone)]
pub(crate) struct Infoset {
    pub(crate) regrets: Vec<f64>,
    pub(crate) strategy: Vec<f64>,
    pub(crate) sums: Vec<f64>,
    instant: Vec<f64>,
}

pub(crate) struct PlainCfr<'a, G> {
    game: &'a G,
    pub(crate) infosets: HashMap<Key, Infoset>,
}

pub(crate) fn proportional(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
    let share = |weight: &f64| weight.max(0.0) / total;
    weights
        .iter()
        .map(|w| if total > 0.0 { share(w) } else { 1.0 / weights.len() as f64 })
        .collect()
}

fn children<G: Game>(game: &G, state: &G::State) -> Vec<G::State> {
    let mut actions = Vec::new();
    game.actions(state, &mut actions);
    actions.into_iter().map(|action| game.next(state, action)).collect()
}

fn chances<G: Game>(game: &G, state: &G::State) -> Vec<f64> {
    let mut probabilities = vec![0.0; children(game, state).len()];
    game.probabilities(state, &mut probabilities);
    probabilities
}

fn key<G: Game>(game: &G, state: &G::State, player: usize) -> Key {
    let mut key = String::new();
    game.infoset(state, &mut key);
    (player, key)
}

fn payoff<G: Game>(game: &G, state: &G::State, player: usize) -> f64 {
    let mut payoffs = vec![0.0; game.players()];
    game.payoffs(state, &mut payoffs);
    payoffs[player]
}

fn fade(t: f64, power: Option<f64>) -> f64 {
    power.map_or(1.0, |power| t.powf(power) / (t.powf(power) + 1.0))
}

/// The exponents that each rule's paper gives, or those that a test has chosen.
fn exponents(algorithm: Algorithm) -> Exponents {
    let (alpha, beta, gamma) = match algorithm {
        Algorithm::Cfr => (None, None, 0.0),
        Algorithm::CfrPlus => (None, None, 1.0),
        Algorithm::Linear => (Some(1.0), Some(1.0), 1.0),
        Algorithm::DcfrPlus => (Some(1.5), None, 4.0),
        Algorithm::PredictiveCfrPlus => (None, None, 2.0),
        Algorithm::PredictiveDcfrPlus => (Some(2.3), None, 5.0),
        chosen => return chosen.exponents(),
    };
    Exponents { alpha, beta, gamma: Some(gamma) }
}

/// The cumulative regret after iteration `t`, whose own regret was `r`.
fn next_regret(algorithm: Algorithm, t: f64, regret: f64, r: f64) -> f64 {
    let Exponents { alpha, beta, .. } = exponents(algorithm);
    match algorithm.name() {
        "cfr" => regret + r,
        "linear" | "dcfr" => (regret + r) * fade(t, if regret + r >= 0.0 { alpha } else { beta }),
        _ => (regret * fade(t - 1.0, alpha) + r).max(0.0),
    }
}

fn average_weight(algorithm: Algorithm, t: f64) -> f64 {
    t.powf(exponents(algorithm).gamma.unwrap())
}

impl<'a, G: Game> PlainCfr<'a, G> {
    pub(crate) fn run(
        game: &'a G,
        algorithm: Algorithm,
        updates: Updates,
        iterations: u32,
    ) -> Self {
        let mut cfr = Self { game, infosets: HashMap::new() };
        for t in (1..=iterations).map(f64::from) {
            for player in 0..game.players() {
                cfr.walk(&game.root(), player, average_weight(algorithm, t), 1.0);
                if updates == Updates::Alternating {
                    cfr.update(algorithm, t, |owner| owner == player);
                }
            }
            if updates == Updates::Simultaneous {
                cfr.update(algorithm, t, |_| true);
            }
        }
        cfr
    }

    /// The value of `state` to `player`. `own` is its reach times the iteration's weight, and
    /// `others` is the reach of chance and the other players.
    fn walk(&mut self, state: &G::State, player: usize, own: f64, others: f64) -> f64 {
        let (game, turn) = (self.game, self.game.turn(state));
        let strategy = match turn {
            Turn::Terminal => return payoff(game, state, player),
            Turn::Chance => chances(game, state),
            Turn::Player(mover) => self.infoset(state, mover).strategy.clone(),
        };
        let is_own = turn == Turn::Player(player);
        let walk = |(child, p): (&G::State, &f64)| match is_own {
            true => self.walk(child, player, own * p, others),
            false => self.walk(child, player, own, others * p),
        };
        let values: Vec<f64> = children(game, state).iter().zip(&strategy).map(walk).collect();
        let value = values.iter().zip(&strategy).map(|(value, p)| value * p).sum();
        if is_own {
            let infoset = self.infoset(state, player);
            for action in 0..values.len() {
                infoset.instant[action] += others * (values[action] - value);
                infoset.sums[action] += own * strategy[action];
            }
        }
        value
    }

    fn infoset(&mut self, state: &G::State, player: usize) -> &mut Infoset {
        self.infosets.entry(key(self.game, state, player)).or_insert_with(|| {
            let zeros = vec![0.0; children(self.game, state).len()];
            let strategy = proportional(&zeros);
            Infoset { regrets: zeros.clone(), strategy, sums: zeros.clone(), instant: zeros }
        })
    }

    fn update(&mut self, algorithm: Algorithm, t: f64, is_due: impl Fn(usize) -> bool) {
        for (_, infoset) in self.infosets.iter_mut().filter(|(key, _)| is_due(key.0)) {
            let mut weights = Vec::new();
            for (regret, r) in infoset.regrets.iter_mut().zip(&mut infoset.instant) {
                *regret = next_regret(algorithm, t, *regret, *r);
                let predicted = *regret * fade(t, exponents(algorithm).alpha) + *r;
                weights.push(if algorithm.name().starts_with('p') { predicted } else { *regret });
                *r = 0.0;
            }
            infoset.strategy = proportional(&weights);
        }
    }

    /// What `player` gets against the average strategies, by its own or by best responding.
    pub(crate) fn payoff(&self, player: usize, responds: bool) -> f64 {
        self.value(vec![(self.game.root(), 1.0)], player, responds)
    }

    /// The value of some weighted histories that `player` reaches by the same moves of its own.
    fn value(&self, mut histories: Vec<(G::State, f64)>, player: usize, responds: bool) -> f64 {
        let (game, mut total) = (self.game, 0.0);
        let mut decisions: HashMap<Key, Vec<_>> = HashMap::new();
        while let Some((state, weight)) = histories.pop() {
            let strategy = match game.turn(&state) {
                Turn::Terminal => {
                    total += weight * payoff(game, &state, player);
                    continue;
                }
                Turn::Player(mover) if responds && mover == player => {
                    let choices = (children(game, &state), weight);
                    decisions.entry(key(game, &state, mover)).or_default().push(choices);
                    continue;
                }
                Turn::Player(mover) => proportional(&self.infosets[&key(game, &state, mover)].sums),
                Turn::Chance => chances(game, &state),
            };
            let weights = strategy.iter().map(|p| weight * p);
            histories.extend(children(game, &state).into_iter().zip(weights));
        }
        for choices in decisions.values() {
            let after = |action: usize| {
                let next = choices.iter().map(|(states, weight)| (states[action].clone(), *weight));
                self.value(next.collect(), player, responds)
            };
            total += (0..choices[0].0.len()).map(after).fold(f64::MIN, f64::max);
        }
        total
    }
}
