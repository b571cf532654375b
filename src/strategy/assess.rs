//! A strategy's score and worst losses in one call, which may sample, be stopped and go on later.

use serde::Serialize;

use super::loss::Loss;
use super::poker::{HeadsUp, needs_heads_up, work};
use super::score::Method;
use super::{Storage, Strategy};
use crate::poker::best_response::{Original, Sample, Scoring};
use crate::poker::resolve;
use crate::train::{Observer, Score, observe};
use crate::watch::Watch;
use crate::{Device, Error, Result};

const DEFAULT_LOSSES: usize = 10;

/// An exact pass over more infoset-action pairs than this takes minutes or more.
const LONG_PASS_PAIRS: u128 = 100_000_000_000;

/// What [`Strategy::assess`] should find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssessOptions {
    /// In heads-up poker, estimates the score from this many random flops, at least 2. By default,
    /// and wherever a sample would save nothing, the score is exact.
    pub sample: Option<usize>,
    /// Decides the flops.
    pub seed: u64,
    /// How many losses to list. By default ten, unless that needs a long pass of its own.
    pub losses: Option<usize>,
    /// In heads-up poker, splits the exploitability by street.
    pub by_street: bool,
}

/// One street's part of the exploitability: what best responses gain by starting there, over starting a
/// street later. Until they start, they follow the strategy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StreetShare {
    /// Such as `turn`.
    pub street: String,
    /// In payoff units. The parts add up to the whole.
    pub exploitability: f64,
}

/// How good a strategy is, and where it is worst. It serialises to the JSON of the `exploitability`
/// command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The game's name with its parameters, unless it is written in your own code.
    pub game: Option<String>,
    /// Whether the strategy is a run's last iterate, rather than its average.
    pub current: bool,
    /// The street from which the strategy [re-solves](Strategy::resolving), if it does.
    pub resolve: Option<String>,
    /// The figures, which are always computed here.
    #[serde(flatten)]
    pub score: Score,
    /// Each street's part, if that was asked for.
    pub by_street: Option<Vec<StreetShare>>,
    /// The information sets that lose most, the worst first.
    pub losses: Option<Vec<Loss>>,
    /// Sentences on how to read the figures.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Strategy {
    /// Scores the strategy, and lists where it loses most.
    ///
    /// Heads-up poker that no engine can score from its own tables is scored flop by flop. Such a pass
    /// gives `None` if `observer` interrupts. It keeps the flops done in the cache folder, so the same call
    /// goes on from them.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{AssessOptions, Strategy}, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("kuhn")?), &Limits::default())?;
    /// let found = uniform.assess(&AssessOptions::default(), &mut ())?.expect("nothing stops it");
    /// assert_eq!(found.score.exploitability_mbb().map(f64::round), Some(458.0));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn assess(
        &self,
        options: &AssessOptions,
        observer: &mut (dyn Observer + Send),
    ) -> Result<Option<Assessment>> {
        if let Some(flops) = options.sample {
            if flops < 2 {
                return Err(Error::Invalid("an interval needs ‹sample 2› or more; try 10".into()));
            }
            self.game.limits.device.refuse("‹sample›")?;
        }
        if options.by_street {
            self.check_split(options)?;
        }
        self.check_solves(options)?;
        // A list that was asked for comes first, since one that is too long is refused. The default one
        // comes last, so that a refusal for memory names what the score needs, which is more.
        let list = |count| if count == 0 { Ok(Vec::new()) } else { self.losses(count) };
        let mut losses = options.losses.map(list).transpose()?;
        let found = match self.by_flop(options)? {
            None => Some((self.score()?, None)),
            Some(heads_up) => self.score_by_flop(heads_up, options, observer)?,
        };
        let Some((score, by_street)) = found else { return Ok(None) };
        if losses.is_none() && self.has_quick_losses() {
            losses = Some(list(DEFAULT_LOSSES)?);
        }
        let mut notes = self.game.notes();
        if options.sample.is_some() && score.interval.is_none() {
            notes.insert(0, "the figures are exact, since a sample would save nothing here".into());
        }
        Ok(Some(Assessment {
            game: self.game_text(),
            current: self.is_current(),
            resolve: self.resolved_street(),
            score,
            by_street,
            losses,
            notes,
        }))
    }

    /// Whether [`assess`](Self::assess) would take minutes to hours, where a sample would be quick.
    pub fn is_slow_to_assess(&self, options: &AssessOptions) -> Result<bool> {
        let is_large = |heads_up: HeadsUp| {
            let passes = self.resolves().map_or(1.0, |of| of.resolver.passes()) as u128;
            let counts = heads_up.rules.counts();
            !counts.is_ok_and(|counts| counts.canonical_pairs < LONG_PASS_PAIRS / passes)
        };
        self.check_solves(options)?;
        Ok(options.sample.is_none() && self.by_flop(options)?.is_some_and(is_large))
    }

    /// Whether the ranks of a cluster can share the scoring.
    pub fn is_shareable(&self) -> Result<bool> {
        let is_locked_iterate = self.is_current() && self.poker_locks().is_some();
        Ok(matches!(self.method()?, Method::Walk(_)) && !is_locked_iterate)
    }

    /// Text that tells this strategy from any other for the same game: a checkpoint's digest, or the
    /// name of a rule. A strategy file has none, nor has the strategy of a run in memory.
    pub fn identity(&self) -> Option<String> {
        match (&self.training, &self.storage) {
            (Some(training), _) => {
                let which = if self.is_current() { " current" } else { "" };
                Some(format!("{}{which}", training.checkpoint.as_ref()?.digest()))
            }
            (None, Storage::Resolving(resolving)) => {
                let (stored, round) = (resolving.stored.identity()?, resolving.resolver.round);
                Some(format!("{stored} from {round}, version {}", resolve::VERSION))
            }
            (None, Storage::Policy(_)) => Some(self.name.to_lowercase()),
            (None, _) => None,
        }
    }

    /// The strategy as heads-up poker, if it is to be scored flop by flop. The poker engine's own
    /// pass is faster, but cannot sample.
    fn by_flop(&self, options: &AssessOptions) -> Result<Option<HeadsUp<'_>>> {
        let Method::Walk(heads_up) = self.method()? else {
            return Ok(self.heads_up().filter(|_| options.by_street));
        };
        let is_plain = self.poker_locks().is_none() && self.game.limits.device == Device::Cpu;
        let is_asked = options.sample.is_some() || options.by_street;
        Ok((is_plain && (is_asked || !heads_up.is_table() || self.is_current()))
            .then_some(heads_up))
    }

    /// Gives `None` if `observer` interrupts.
    fn score_by_flop(
        &self,
        heads_up: HeadsUp,
        options: &AssessOptions,
        observer: &mut (dyn Observer + Send),
    ) -> Result<Option<(Score, Option<Vec<StreetShare>>)>> {
        let (rules, identity) = (heads_up.rules, self.identity());
        let sample = options.sample.map(|flops| Sample { flops, seed: options.seed });
        let run = |watch: Watch| {
            let (identity, by_round) = (identity.as_deref(), options.by_street);
            let scoring =
                Scoring { rules, policy: &heads_up, original: None, by_round, identity, watch };
            let Some(resolving) = self.resolves() else { return scoring.run(sample) };
            resolving.with_policy(watch.is_stopped, |policy| {
                let original = Original { policy: policy.stored, round: resolving.resolver.round };
                Scoring { policy: &policy, original: Some(original), ..scoring }.run(sample)
            })
        };
        let Some(found) = observe(observer, run)? else { return Ok(None) };
        let score = Score {
            interval: found.intervals.map(|intervals| intervals.exploitability),
            value_interval: found.intervals.map(|intervals| intervals.value),
            ..self.score_of(Some(found.evaluation))
        };
        let share =
            |(round, exploitability)| StreetShare { street: rules.street(round), exploitability };
        Ok(Some((
            score,
            found.by_round.map(|parts| parts.into_iter().enumerate().map(share).collect()),
        )))
    }

    /// Refuses to re-solve more than the memory or a day would allow.
    fn check_solves(&self, options: &AssessOptions) -> Result<()> {
        let Some(resolving) = self.resolves() else { return Ok(()) };
        resolving.check_memory(rayon::current_num_threads(), 0)?;
        let remedy = match (options.losses, options.sample) {
            (Some(1..), _) if !self.is_scored_within(work::MINUTES) => "leave out ‹losses›",
            (_, None) if !self.is_scored_within(work::A_DAY) => "estimate it with ‹sample 8›",
            _ => return Ok(()),
        };
        Err(Error::TooLarge(format!(
            "that would re-solve all of this game's subgames, which takes too long; {remedy}"
        )))
    }

    fn check_split(&self, options: &AssessOptions) -> Result<()> {
        self.heads_up().ok_or_else(|| needs_heads_up("a split by street"))?;
        self.game.limits.device.refuse("‹by_street›")?;
        let why = if self.score_of(None).lock.is_some() {
            "the split's best responses would ignore this strategy's lock; leave out ‹by_street›"
        } else if self.resolves().is_some() && options.sample.is_some() {
            "a sample of re-solves gives only a total; leave out ‹by_street› or ‹sample›"
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(why.into()))
    }

    /// Whether listing the losses adds little to the time that the strategy has taken anyway.
    fn has_quick_losses(&self) -> bool {
        let is_quick = self.training.is_some() || self.resolves().is_some();
        self.is_scored_within(if is_quick { work::INSTANT } else { work::SECONDS })
    }
}
