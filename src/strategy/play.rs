//! A person against a strategy, one hand after another.

use std::fmt;

use serde::Serialize;

use super::Strategy;
use super::advice::PokerAdvice;
use super::review::{Decision, Review};
use super::sampling::{Generator, draw, generator};
use crate::game::poker::moves::{Label, Move};
use crate::train::Playthrough;
use crate::words::{capital, rounded};
use crate::{Error, Result, Turn};

/// A running score, in the game's payoff units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Winnings {
    /// The hands finished.
    pub hands: u64,
    /// The sum of their payoffs.
    pub total: f64,
}

impl Winnings {
    /// The mean payoff of a hand, once one is finished.
    pub fn mean(&self) -> Option<f64> {
        (self.hands > 0).then(|| self.total / self.hands as f64)
    }

    pub(super) fn add(&mut self, payoff: f64) {
        self.hands += 1;
        self.total += payoff;
    }
}

/// What the person at a [`Table`] sees: a choice to make, or the end of a hand.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scene {
    /// The person's seat, from 0.
    #[serde(serialize_with = "crate::train::json::from_one")]
    pub seat: usize,
    /// Sentences on what has happened since the last scene, and on where things stand.
    pub news: Vec<String>,
    /// The choices. There are none once the hand is over.
    pub actions: Vec<String>,
    /// The same in players' words, such as `check` and `bet 30 (33%)`.
    pub labels: Vec<String>,
    /// How often the strategy would make each.
    pub hint: Vec<f64>,
    /// The person's payoff, once the hand is over.
    pub payoff: Option<f64>,
}

impl Scene {
    /// The one action that a person means by `answer`: by its name in either case, by another word
    /// for it in poker, such as `check`, or by its first letters.
    pub fn action_named(&self, answer: &str) -> Option<usize> {
        let answer = answer.trim().to_lowercase();
        let only = |fits: &dyn Fn(&str) -> bool| {
            let names = |index: usize| [&self.actions[index], &self.labels[index]].into_iter();
            let is_meant = |&index: &usize| names(index).any(|name| fits(&name.to_lowercase()));
            let mut fitting = (0..self.actions.len()).filter(is_meant);
            fitting.next().filter(|_| fitting.next().is_none() && !answer.is_empty())
        };
        only(&|name| name == answer)
            .or_else(|| {
                Label::read(&answer).filter(|_| Label::is_poker(&self.actions))?.find(&self.actions)
            })
            .or_else(|| only(&|name| name.starts_with(&answer)))
    }
}

/// A person's game against a strategy, which takes all the other seats. Seats rotate each hand.
pub struct Table<'a> {
    strategy: &'a Strategy,
    play: Box<dyn Playthrough + 'a>,
    deck: Generator,
    dice: Generator,
    winnings: Winnings,
    /// Who made each move of this hand, and its name.
    moves: Vec<(Turn, String)>,
    /// Each player's key when it last acted.
    keys: Vec<String>,
    choices: Vec<Decision>,
}

impl Strategy {
    /// Sits a person down against this strategy. One `seed` always gives the same deals.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::Strategy, train::Limits};
    /// let leduc = Definition::new("leduc")?;
    /// let folder = Strategy::open("always-fold", Some(&leduc), &Limits::default())?;
    /// let mut table = folder.table(7)?;
    /// while table.winnings().hands < 10 {
    ///     let scene = table.scene()?;
    ///     if let Some(raise) = scene.actions.iter().position(|action| action == "raise") {
    ///         table.act(raise)?;
    ///     }
    /// }
    /// assert_eq!(table.winnings().total, 10.0);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn table(&self, seed: u64) -> Result<Table<'_>> {
        self.check_complete()?;
        Ok(Table {
            strategy: self,
            play: self.game.erased.start()?,
            deck: generator(seed, 0),
            dice: generator(seed, 1),
            winnings: Winnings::default(),
            moves: Vec::new(),
            choices: Vec::new(),
            keys: vec![String::new(); self.game.erased.players()],
        })
    }
}

impl Table<'_> {
    /// The person's score so far.
    pub fn winnings(&self) -> Winnings {
        self.winnings
    }

    /// What the person's choices so far gave up. It takes as long as a query with values at each.
    pub fn review(&self) -> Result<Review> {
        self.strategy.review(&self.choices)
    }

    /// What the game calls the person's seat in this hand.
    pub fn seat_name(&self, scene: &Scene) -> String {
        self.strategy.seat(scene.seat)
    }

    /// Plays on until the person must choose or the hand ends. After an end it deals the next hand.
    pub fn scene(&mut self) -> Result<Scene> {
        let seat = self.seat();
        let mut scene = Scene {
            seat,
            news: Vec::new(),
            actions: Vec::new(),
            labels: Vec::new(),
            hint: Vec::new(),
            payoff: None,
        };
        loop {
            let chosen = match self.play.turn() {
                Turn::Terminal => return self.end_hand(scene),
                Turn::Chance => draw(&mut self.deck, &self.play.node().probabilities),
                Turn::Player(player) => {
                    let (key, actions) = (&self.play.node().key, self.play.action_names());
                    let hint = self.strategy.probabilities(player, key, &actions)?;
                    let labels = self.strategy.labels(key, &actions);
                    if player == seat {
                        scene.news.push(self.view(key)?);
                        return Ok(Scene { actions, labels, hint, ..scene });
                    }
                    let chosen = draw(&mut self.dice, &hint);
                    // Only in poker is every move known to be public.
                    if self.strategy.stakes().is_some() {
                        scene.news.push(format!(
                            "{} chooses {}.",
                            capital(&self.strategy.seat(player)),
                            labels[chosen]
                        ));
                    }
                    chosen
                }
            };
            self.advance(chosen)?;
        }
    }

    /// Makes the person's choice: an index into the last scene's actions.
    pub fn act(&mut self, action: usize) -> Result<()> {
        if self.play.turn() != Turn::Player(self.seat()) || action >= self.play.node().actions.len()
        {
            return Err(Error::Invalid(format!(
                "action {action} is not on offer; choose from the last scene"
            )));
        }
        let (key, actions) = (self.play.node().key.clone(), self.play.action_names());
        let (hand, player) = (self.winnings.hands + 1, self.seat());
        self.choices.push(Decision { hand, player, key, actions, chosen: action });
        self.advance(action)
    }

    fn seat(&self) -> usize {
        (self.winnings.hands % self.keys.len() as u64) as usize
    }

    fn advance(&mut self, chosen: usize) -> Result<()> {
        if let Turn::Player(player) = self.play.turn() {
            self.keys[player].clone_from(&self.play.node().key);
        }
        self.moves.push((self.play.turn(), self.play.action_names().swap_remove(chosen)));
        self.play.advance(chosen)
    }

    /// What a player knows at the information set with this key.
    fn view(&self, key: &str) -> Result<String> {
        let Some(rules) = &self.strategy.game.rules else {
            let place = self.strategy.game.describe(self.seat(), key);
            return Ok(format!("You are at the information set `{place}`."));
        };
        let (situation, hand) = rules.read_infoset(key)?;
        let PokerAdvice { street, board, pot, to_call, .. } = PokerAdvice::new(rules, &situation);
        let board = if board.is_empty() { board } else { format!(", board {board}") };
        let owed =
            if to_call > 0.0 { format!(", {} to call", rounded(to_call)) } else { String::new() };
        Ok(format!("You hold {hand} ({street}{board}). Pot {}{owed}.", rounded(pot)))
    }

    fn end_hand(&mut self, mut scene: Scene) -> Result<Scene> {
        let payoff = self.play.node().payoffs[scene.seat];
        scene.news.extend(self.revealed()?);
        self.winnings.add(payoff);
        self.moves.clear();
        self.keys.iter_mut().for_each(String::clear);
        self.play = self.strategy.game.erased.start()?;
        Ok(Scene { payoff: Some(payoff), ..scene })
    }

    /// The hands of a showdown, or in any other game all its moves.
    fn revealed(&self) -> Result<Option<String>> {
        let Some(rules) = &self.strategy.game.rules else {
            let moves = self.moves.iter().map(|(turn, name)| match turn {
                Turn::Player(player) => format!("player {}: {name}", player + 1),
                _ => format!("chance: {name}"),
            });
            return Ok(Some(format!("The moves were {}.", moves.collect::<Vec<_>>().join(", "))));
        };
        let mut shown = Vec::new();
        for (player, key) in self.keys.iter().enumerate().filter(|(_, key)| !key.is_empty()) {
            if !self.moves.contains(&(Turn::Player(player), Move::Fold.name())) {
                shown.push(format!("{} has {}", rules.seat(player), rules.read_infoset(key)?.1));
            }
        }
        // After an all-in the rest of the board comes with no decision to show it.
        let dealt = self.moves.iter().rev().take_while(|(turn, _)| *turn == Turn::Chance);
        let runout: Vec<_> = dealt.map(|(_, card)| card.as_str()).collect();
        let runout = match runout.into_iter().rev().collect::<String>() {
            cards if cards.is_empty() => cards,
            cards => format!("The board runs out {cards}. "),
        };
        Ok((shown.len() > 1).then(|| format!("{runout}Showdown: {}.", shown.join(", "))))
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Table").field("winnings", &self.winnings).finish_non_exhaustive()
    }
}
