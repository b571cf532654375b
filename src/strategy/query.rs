//! What a strategy does at one place, and what each action is worth there.

use super::advice::{Advice, Effort, NEVER_ALLOWED, PokerAdvice, rarity};
use super::poker::{Study, needs_heads_up};
use super::spot::Spot;
use super::{Details, Strategy};
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Situation;
use crate::tree::{Tree, best_free};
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
        self.query_with(spot, effort, Details::default())
    }

    /// The same, with the range's combos, categories or runouts in heads-up poker. The weighted values
    /// of each list give the answer's own.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Details, Effort, Spot, Strategy}, train::Limits};
    /// let turn = Definition::new("holdem")?.with_param("board", "Td9d6h2c").with_param("oop", "TT");
    /// let caller = Strategy::open("always-call", Some(&turn), &Limits::default())?;
    /// let mut details = Details::default();
    /// details.combos = true;
    /// let advice = caller.query_with(&Spot::default(), Effort::Seconds, details)?;
    /// let combos = advice.poker.and_then(|poker| poker.combos).expect("they were asked for");
    /// assert_eq!((combos.len(), combos[0].made), (3, "set"));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn query_with(&self, spot: &Spot, effort: Effort, details: Details) -> Result<Advice> {
        if details != Details::default() && self.heads_up().is_none() {
            return Err(needs_heads_up("combos, categories and runouts"));
        }
        let effort = if self.missing.is_some() { Effort::Skip } else { effort };
        let mut advice = match &self.game.rules {
            Some(rules) => self.poker_advice(rules, spot, effort, details)?,
            None => self.general_advice(spot, effort)?,
        };
        let hand_reach = advice.poker.as_ref().and_then(|poker| poker.hand_reach);
        let rare = [(advice.reach, "play"), (hand_reach, "this hand")];
        let rare = rare.into_iter().find_map(|(reach, what)| rarity(what, reach?));
        let pot = advice.poker.as_ref().map_or(f64::INFINITY, |poker| poker.pot);
        advice.warning = self.warning(advice.loss, advice.value_error, pot, rare);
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
                let weighted = |values: &Vec<f64>| {
                    values.iter().zip(&advice.probabilities).map(|(v, p)| v * p).sum()
                };
                advice.value = advice.values.as_ref().map(weighted);
                advice.loss = advice.value.zip(advice.values.as_ref()).map(|(value, values)| {
                    let best = best_free(self.lock_at(infoset), values);
                    best.map_or(0.0, |(_, best)| (best - value).max(0.0))
                });
                advice.beliefs = self.beliefs(advice.player, tree.key(infoset))?;
                advice.notes.extend(advice.values.is_none().then(|| NEVER_ALLOWED.into()));
            }
        }
        Ok(())
    }

    fn poker_advice(
        &self,
        rules: &Rules,
        spot: &Spot,
        mut effort: Effort,
        details: Details,
    ) -> Result<Advice> {
        let situation =
            if details.runouts { self.before_a_card(rules, spot)? } else { spot.situation(rules)? };
        if let Some((stored, note)) = self.stand_in(&situation) {
            let mut advice = stored.poker_advice(rules, spot, effort, details)?;
            advice.notes.extend((advice.value.is_some() || details.runouts).then_some(note));
            return Ok(advice);
        }
        let Situation { betting, player, dealt } = &situation;
        let (named, actions) = (spot.hands(rules, &situation)?, betting.move_names(rules));
        if details.runouts && named.as_ref().is_some_and(|named| !named.are_in_range) {
            return Err(Error::Invalid(
                "‹runouts› needs a hand of the range; leave out ‹hand›".into(),
            ));
        }
        let one =
            named.as_ref().filter(|named| named.is_one && named.are_in_range && !details.runouts);
        let mut advice = match one.map(|one| rules.key(betting, one.hands[0], dealt)) {
            Some(key) => self.bare_advice(*player, &key, actions)?,
            None => Advice { player: *player, actions, ..Advice::default() },
        };
        let hand = named.as_ref().map(|named| named.name.clone());
        let mut poker = PokerAdvice { hand, ..PokerAdvice::new(rules, &situation) };
        // A compiled tree gives exact values in 64 bits, which spares the walk below.
        if one.is_some() && self.keyed().is_some() && details == Details::default() {
            let tree = self.game.small_tree()?;
            if tree.is_some() || self.heads_up().is_none() {
                self.add_values_by_key(&mut advice, tree, effort)?;
                effort = Effort::Skip;
            }
        }
        match (self.heads_up(), one) {
            (Some(heads_up), _) => match heads_up.ranges(&situation) {
                Ok(ranges) => {
                    let study =
                        Study { heads_up, situation, ranges, named: named.as_ref(), details };
                    study.fill(&mut advice, &mut poker, effort)?;
                }
                // A file of one subtree does not say how play comes there.
                Err(_)
                    if one.is_some() && self.missing.is_some() && details == Details::default() => {
                }
                Err(error) => return Err(error),
            },
            (None, Some(_)) => {}
            (None, None) => return Err(needs_heads_up("a range's frequencies; add one ‹hand›")),
        }
        Ok(Advice { poker: Some(poker), ..advice })
    }

    /// The end of a street that `spot` names. Its board may have the next card already.
    fn before_a_card(&self, rules: &Rules, spot: &Spot) -> Result<Situation> {
        let mut at = spot.point(rules)?;
        let round = at.betting.round();
        if round > 0 && at.betting.moves_in(round).len() == 0 {
            at.dealt = at.dealt.first(round);
        }
        match self.heads_up().map_or(0, |heads_up| heads_up.cards_due(&at)) {
            1 => Ok(at),
            0 => Err(Error::Invalid(format!(
                "no card comes next after `{}`; ‹runouts› needs a ‹history› that ends a street before \
                 the last, by a call or two checks",
                at.betting
            ))),
            cards => Err(Error::Unsupported(format!(
                "‹runouts› lists single cards, and {cards} come next; name them with ‹board› instead"
            ))),
        }
    }
}
