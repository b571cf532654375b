//! What a strategy does at one place, and what each action is worth there.

use super::poker::{HandClass, HandValues, HeadsUp, Ranges, action_names, work};
use super::{Body, Spot, Strategy};
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Situation;
use crate::tree::Tree;
use crate::words::grouped;
use crate::{Error, Result};

/// Play that comes to a place less often than this has hardly been trained there.
pub(super) const RARE: f64 = 1e-4;

/// The hands played out to estimate values, with some seconds and with full effort.
const SAMPLED_DEALS: [u64; 2] = [10_000, 200_000];

/// How much work a query may do for the actions' expected values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effort {
    /// None: probabilities only.
    Skip,
    /// Well under a second.
    Instant,
    /// Some seconds. A poker game that is too large to walk is sampled.
    Seconds,
    /// Minutes if need be: a walk over a whole checkpoint, or a larger sample.
    Full,
}

/// The answer to a query.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// Who is to act, from 0.
    pub player: usize,
    /// The key, unless the answer is for a whole range.
    pub infoset: Option<String>,
    /// The names of the actions.
    pub actions: Vec<String>,
    /// How often the strategy takes each.
    pub probabilities: Vec<f64>,
    /// The player's expected payoff for the whole game after each action, if everyone goes on by the
    /// strategy. Where it is `None`, a note says why.
    pub values: Option<Vec<f64>>,
    /// Half the width of the widest 95% interval among `values`; 0 when they are exact.
    pub value_error: f64,
    /// How often play comes here: in heads-up poker the probability of the betting given the board,
    /// and elsewhere that of the information set.
    pub reach: Option<f64>,
    /// For poker.
    pub poker: Option<PokerAdvice>,
    /// Set where play almost never comes here, so that the advice is untrained.
    pub warning: Option<String>,
    /// Why a figure is missing or sampled.
    pub notes: Vec<String>,
}

/// What a poker player wants to know beside the strategy. Amounts are in chips.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PokerAdvice {
    /// The betting so far.
    pub history: String,
    /// The whole board.
    pub board: String,
    /// Such as `flop`, or `round 2`.
    pub street: String,
    /// The hand, if one was named.
    pub hand: Option<String>,
    /// All that has been put in.
    pub pot: f64,
    /// What a call costs.
    pub to_call: f64,
    /// The equity at which a call breaks even: `to_call / (pot + to_call)`.
    pub pot_odds: f64,
    /// The hand's share of the pot against the opponent's range here, with no more betting.
    pub equity: Option<f64>,
    /// Half the width of the 95% interval of `equity`; 0 when it is exact.
    pub equity_error: f64,
    /// The probability of the betting, given the board and the hand.
    pub hand_reach: Option<f64>,
    /// Each player's range here, as a range string.
    pub ranges: Vec<String>,
    /// With no hand named, in two-card poker: the 13x13 chart row by row, from aces down, with
    /// suited hands above the diagonal.
    pub classes: Vec<HandClass>,
}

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
        let effort = if self.gap.is_some() { Effort::Skip } else { effort };
        let mut advice = match &self.subject.rules {
            Some(rules) => self.poker_advice(rules, spot, effort)?,
            None => self.general_advice(spot, effort)?,
        };
        let hand_reach = advice.poker.as_ref().and_then(|poker| poker.hand_reach);
        let rare = [(advice.reach, "play"), (hand_reach, "this hand")];
        let mut rare = rare.into_iter().filter_map(|(reach, what)| Some((reach?, what)));
        advice.warning =
            rare.find(|&(reach, _)| reach < RARE).map(|(reach, what)| rarity(what, reach));
        advice.notes.extend(self.gap.iter().map(|gap| format!("there are no values, since {gap}")));
        Ok(advice)
    }

    fn general_advice(&self, spot: &Spot, effort: Effort) -> Result<Advice> {
        let tree = self.subject.small_tree()?;
        let Some((player, key)) = spot.key(&self.subject)? else {
            let first = tree.and_then(|tree| tree.infosets(0).next().map(|first| tree.key(first)));
            let example =
                first.map(|key| format!(", such as --infoset '{key}'")).unwrap_or_default();
            return Err(Error::Invalid(format!(
                "name an information set{example}; `export` lists them"
            )));
        };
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
        let Some(listed) = (match &self.body {
            Body::Keyed(keyed) => keyed.listed(),
            _ => None,
        }) else {
            return Err(self.subject.tree().err().unwrap_or_else(|| self.unlisted(0, key)));
        };
        let found =
            listed.filter(|set| set.1 == key && player.is_none_or(|player| player == set.0));
        match found.collect::<Vec<_>>()[..] {
            [(player, _, actions)] => Ok((player, actions)),
            [] => Err(Error::Invalid(format!(
                "{} holds no information set `{key}`: either the game has none, or training never \
                 met it and play there is uniform",
                self.name
            ))),
            _ => Err(Error::Invalid(format!("several players have a set `{key}`; add --player"))),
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
        if self.gap.is_none() {
            let infoset =
                tree.identify(Some(advice.player), advice.infoset.as_deref().unwrap_or(""))?;
            let analysis = self.analyse(tree)?;
            advice.reach = Some(analysis.reach(infoset));
            if effort > Effort::Skip {
                advice.values = analysis.action_values(infoset);
                advice.notes.extend(advice.values.is_none().then(|| NEVER_ALLOWED.into()));
            }
        }
        Ok(())
    }

    fn poker_advice(&self, rules: &Rules, spot: &Spot, effort: Effort) -> Result<Advice> {
        let (situation, hand) = spot.situation(rules)?;
        let Situation { betting, player, dealt } = &situation;
        let actions = action_names(rules, betting);
        let mut advice = match hand {
            Some(hand) => self.bare_advice(*player, &rules.key(betting, hand, dealt), actions)?,
            None => Advice { player: *player, actions, ..Advice::default() },
        };
        let mut poker = PokerAdvice::new(rules, &situation, hand);
        let mut effort = effort;
        if hand.is_some() && matches!(self.body, Body::Keyed(_)) {
            let tree = self.subject.small_tree()?;
            if tree.is_some() || self.heads_up().is_none() {
                self.add_values_by_key(&mut advice, tree, effort)?;
                effort = Effort::Skip;
            }
        }
        match (self.heads_up(), hand) {
            (Some(heads_up), _) => match heads_up.ranges(&situation) {
                Ok(ranges) => {
                    Study { heads_up, situation, ranges, hand }.fill(
                        &mut advice,
                        &mut poker,
                        effort,
                    )?;
                }
                // A file of one subtree does not say how play comes there.
                Err(_) if hand.is_some() && self.gap.is_some() => {}
                Err(error) => return Err(error),
            },
            (None, Some(_)) => {}
            (None, None) => return Err(needs_heads_up("a range's frequencies; add --hand")),
        }
        Ok(Advice { poker: Some(poker), ..advice })
    }
}

const NEVER_ALLOWED: &str = "there are no values, since the opponent never plays this way";

pub(super) fn needs_heads_up(what: &str) -> Error {
    Error::Unsupported(format!("only heads-up poker with one or two private cards has {what}"))
}

/// The warning for a place to which `what` comes with this probability.
pub(super) fn rarity(what: &str, reach: f64) -> String {
    let often = match (1.0 / reach).round() {
        _ if reach == 0.0 => "never comes here".to_owned(),
        hands if hands < 1e15 => {
            format!("almost never comes here (once in {})", grouped(hands as u64))
        }
        _ => "almost never comes here".to_owned(),
    };
    format!("{what} {often}, so the advice is untrained and may be poor")
}

impl PokerAdvice {
    pub(super) fn new(rules: &Rules, situation: &Situation, hand: Option<CardSet>) -> Self {
        let Situation { betting, player, dealt } = situation;
        let highest = (0..rules.players()).map(|seat| betting.spent(seat)).fold(0.0, f64::max);
        let (pot, to_call) = (betting.pot(), highest - betting.spent(*player));
        Self {
            history: betting.to_string(),
            board: rules.write_board(dealt),
            street: rules.street(betting.round()),
            hand: hand.map(|hand| hand.to_string()),
            pot,
            to_call,
            pot_odds: if to_call > 0.0 { to_call / (pot + to_call) } else { 0.0 },
            ..Self::default()
        }
    }
}

/// A decision of heads-up poker, with both ranges.
struct Study<'a> {
    heads_up: HeadsUp<'a>,
    situation: Situation,
    ranges: Ranges,
    hand: Option<CardSet>,
}

impl Study<'_> {
    fn fill(&self, advice: &mut Advice, poker: &mut PokerAdvice, effort: Effort) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        advice.reach = Some(ranges.line_reach());
        poker.ranges =
            [0, 1].map(|seat| ranges.write(heads_up.rules, &situation.dealt, seat)).into();
        let shares = if let Some(hand) = self.hand {
            let equity = heads_up.equity(situation, ranges, hand)?;
            poker.equity = equity.map(|equity| equity.value);
            poker.equity_error = equity.map_or(0.0, |equity| equity.error);
            poker.hand_reach = Some(ranges.hand_reach(situation.player, hand));
            ranges.hands[situation.player].iter().map(|&held| f64::from(held == hand)).collect()
        } else {
            let frequencies = heads_up.frequencies(situation, ranges)?;
            (advice.probabilities, poker.classes) = (frequencies.overall, frequencies.classes);
            frequencies.shares
        };
        if effort > Effort::Skip {
            self.add_values(advice, &shares, effort)?;
        }
        Ok(())
    }

    fn add_values(&self, advice: &mut Advice, shares: &[f64], effort: Effort) -> Result<()> {
        let Self { heads_up, situation, ranges, .. } = self;
        let mut held = ranges.hands[situation.player].iter().zip(shares);
        let most = match effort {
            Effort::Skip | Effort::Instant => work::INSTANT,
            Effort::Full if heads_up.is_table() => f64::INFINITY,
            Effort::Seconds | Effort::Full => work::SECONDS,
        };
        if held.any(|(&hand, &share)| share > 0.0 && ranges.opposing(situation.player, hand) == 0.0)
        {
            advice.notes.push(NEVER_ALLOWED.into());
        } else if heads_up.work(&situation.dealt) <= most {
            advice.values = Some(mean_values(heads_up.values(situation, ranges)?, shares));
        } else if effort >= Effort::Seconds && !heads_up.is_table() {
            let deals = SAMPLED_DEALS[usize::from(effort == Effort::Full)];
            let means = heads_up.sampled_values(situation, (ranges, shares), deals)?;
            advice.values = Some(means.iter().map(|mean| mean.value).collect());
            advice.value_error = means.iter().map(|mean| mean.error).fold(0.0, f64::max);
            advice.notes.push(format!("the values are sampled from {} deals", grouped(deals)));
        } else {
            advice.notes.push("the values take longer here; add --values for them".into());
        }
        Ok(())
    }
}

fn mean_values(values: HandValues, shares: &[f64]) -> Vec<f64> {
    let mut means = Vec::new();
    for (row, share) in
        values.into_iter().zip(shares).filter_map(|(row, share)| Some((row?, share)))
    {
        means.resize(row.len(), 0.0);
        means.iter_mut().zip(row).for_each(|(mean, value)| *mean += share * value);
    }
    means
}
