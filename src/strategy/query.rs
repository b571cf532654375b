//! What a strategy does at one place, and what each action is worth there.

use super::Strategy;
use super::advice::{Advice, Effort, NEVER_ALLOWED, PokerAdvice, rarity};
use super::poker::{Study, needs_heads_up};
use super::spot::Spot;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Situation;
use crate::tree::Tree;
use crate::{Error, Result};

impl Strategy {
    /// What the strategy does at `spot`: with a hand or a key, or else over the whole range.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Effort, Spot, Strategy}, train::Limits};
    /// let river = Definition::new("holdem")?.with_param("board", "AsKsQs2d3h");
    /// let caller = Strategy::open("always-call", Some(&river), &Limits::default())?;
    /// let advice = caller.query(&Spot::default().with_hand("JsTs"), Effort::Instant)?;
    /// // A royal flush wins the 20 chips that the caller has in the pot, and any bet of 20.
    /// let values = advice.values.expect("a river is quick");
    /// assert!((values[0] - 20.0).abs() < 1e-3 && (values[1] - 40.0).abs() < 1e-3);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn query(&self, spot: &Spot, effort: Effort) -> Result<Advice> {
        let effort = if self.missing.is_some() { Effort::Skip } else { effort };
        let mut advice = match &self.game.rules {
            Some(rules) => self.poker_advice(rules, spot, effort)?,
            None => self.general_advice(spot, effort)?,
        };
        let hand_reach = advice.poker.as_ref().and_then(|poker| poker.hand_reach);
        let rare = [(advice.reach, "play"), (hand_reach, "this hand")];
        advice.warning = rare.into_iter().find_map(|(reach, what)| rarity(what, reach?));
        advice
            .notes
            .extend(self.missing.iter().map(|why| format!("there are no values, since {why}")));
        Ok(advice)
    }

    fn general_advice(&self, spot: &Spot, effort: Effort) -> Result<Advice> {
        let tree = self.game.small_tree()?;
        let player = spot.player();
        let Some(key) = spot.key(&self.game)? else {
            let first = tree.and_then(|tree| tree.infosets(0).next().map(|first| tree.key(first)));
            let example =
                first.map(|key| format!(", such as ‹infoset '{key}'›")).unwrap_or_default();
            return Err(Error::Invalid(format!(
                "name an information set{example}; `export` lists them"
            )));
        };
        let (player, key) = self.game.resolve(player, key)?;
        let (player, actions) = match tree {
            Some(tree) => {
                tree.identify(player, key).map(|set| (set.player(), tree.action_names(set)))?
            }
            None => self.find_listed(player, key)?,
        };
        let mut advice = self.bare_advice(player, key, actions.to_vec())?;
        self.add_values_by_key(&mut advice, tree, effort)?;
        Ok(advice)
    }

    /// The player and the actions of a set, in a game too large to compile.
    fn find_listed(&self, player: Option<usize>, key: &str) -> Result<(usize, &[String])> {
        let Some(index) = self.keyed().and_then(|keyed| keyed.index()) else {
            return Err(self.game.tree().err().unwrap_or_else(|| self.unlisted(0, key)));
        };
        let players = player.map_or(0..self.game.erased.players(), |player| player..player + 1);
        let found = players.filter_map(|player| Some((player, index.actions(player, key)?)));
        match found.collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(Error::Invalid(format!(
                "{} holds no information set `{key}`: either the game has none, or training never \
                 met it and play there is uniform",
                self.name
            ))),
            _ => Err(Error::Invalid(format!("several players have a set `{key}`; add ‹player›"))),
        }
    }

    fn bare_advice(&self, player: usize, key: &str, actions: Vec<String>) -> Result<Advice> {
        let probabilities = self.probabilities(player, key, &actions)?;
        Ok(Advice {
            player,
            infoset: Some(key.into()),
            actions,
            probabilities,
            ..Advice::default()
        })
    }

    fn add_values_by_key(
        &self,
        advice: &mut Advice,
        tree: Option<&Tree>,
        effort: Effort,
    ) -> Result<()> {
        let Some(tree) = tree else {
            advice.notes.push("there are no values, since the game is too large to compile".into());
            return Ok(());
        };
        if self.missing.is_none() {
            let infoset =
                tree.identify(Some(advice.player), advice.infoset.as_deref().unwrap_or(""))?;
            let analysis = self.analyse(tree)?;
            advice.reach = Some(analysis.reach(infoset));
            if effort > Effort::Skip {
                advice.values = analysis.action_values(infoset);
                advice.beliefs = self.beliefs(advice.player, tree.key(infoset))?;
                advice.notes.extend(advice.values.is_none().then(|| NEVER_ALLOWED.into()));
            }
        }
        Ok(())
    }

    fn poker_advice(&self, rules: &Rules, spot: &Spot, mut effort: Effort) -> Result<Advice> {
        let (situation, hand) = spot.situation(rules)?;
        let Situation { betting, player, dealt } = &situation;
        let actions = betting.move_names(rules);
        let mut advice = match hand {
            Some(hand) => self.bare_advice(*player, &rules.key(betting, hand, dealt), actions)?,
            None => Advice { player: *player, actions, ..Advice::default() },
        };
        let mut poker = PokerAdvice::new(rules, &situation, hand);
        // A compiled tree gives exact values in 64 bits, which spares the walk below.
        if hand.is_some() && self.keyed().is_some() {
            let tree = self.game.small_tree()?;
            if tree.is_some() || self.heads_up().is_none() {
                self.add_values_by_key(&mut advice, tree, effort)?;
                effort = Effort::Skip;
            }
        }
        match (self.heads_up(), hand) {
            (Some(heads_up), _) => match heads_up.ranges(&situation) {
                Ok(ranges) => {
                    let study = Study { heads_up, situation, ranges, hand };
                    study.fill(&mut advice, &mut poker, effort)?;
                }
                // A file of one subtree does not say how play comes there.
                Err(_) if hand.is_some() && self.missing.is_some() => {}
                Err(error) => return Err(error),
            },
            (None, Some(_)) => {}
            (None, None) => return Err(needs_heads_up("a range's frequencies; add ‹hand›")),
        }
        Ok(Advice { poker: Some(poker), ..advice })
    }
}
