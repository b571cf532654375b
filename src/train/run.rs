//! A solver together with all that a checkpoint says about it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::engines::{Setup, Start, Trainer};
use super::limits::Limits;
use super::loaded_game::LoadedGame;
use super::observer::{Observer, Outcome, observe};
use super::plan::{Plan, default_target};
use super::training_loop::TrainingLoop;
use crate::catalog::{Definition, Stakes};
use crate::cfr::{Algorithm, BatchRule};
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, Destination, Digest, Header, History, Point};
use crate::watch::Watch;
use crate::{Error, Evaluation, Game, Result};

/// A game in training, on whichever engine suits it. The [module](super) has an example.
pub struct Run<'game> {
    pub(crate) setup: Setup<'game>,
    pub(crate) trainer: Trainer<'game>,
    pub(crate) header: Header,
}

impl Run<'static> {
    /// Starts on a built-in game or a game file. One that would not fit in memory is refused.
    pub fn new(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        Self::observed(game, settings, limits, &mut ())
    }

    /// The same, telling `observer` how the building of a card abstraction goes, which can be slow.
    pub fn observed(
        game: &Definition,
        settings: &Settings,
        limits: &Limits,
        observer: &mut (dyn Observer + Send),
    ) -> Result<Self> {
        observe(observer, |watch| Self::start(LoadedGame::new(game, limits)?, settings, watch))
    }

    /// Goes on from a checkpoint that holds its game.
    pub fn resume(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let checkpoint = Checkpoint::open(path.as_ref())?;
        Self::load(LoadedGame::new(checkpoint.definition()?, limits)?, checkpoint)
    }

    /// Whether the ranks of a cluster can share the training of a new run.
    pub fn is_shareable(game: &Definition, settings: &Settings) -> Result<bool> {
        let setup = Setup::new(LoadedGame::new(game, &Limits::default())?, settings)?;
        Ok(setup.entry.has_poker_tables)
    }
}

impl<'game> Run<'game> {
    /// Starts on a game written in your own code. Pass it by value or in an `Arc`, rather than by
    /// reference, if you will want [`strategy`](Run::strategy).
    ///
    /// ```
    /// # use counterfold::{game::Kuhn, train::{Limits, Plan, Run, Settings}};
    /// let game = Kuhn::default();
    /// let mut run = Run::with_game(&game, &Settings::default(), &Limits::default())?;
    /// let outcome = run.train(&Plan::iterations(1000), None, &mut ())?;
    /// assert!(outcome.evaluation.is_some_and(|score| (score.value[0] + 1.0 / 18.0).abs() < 1e-3));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn with_game(
        game: impl Game + Send + 'game,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        Self::start(LoadedGame::of_game(game, limits), settings, Watch::NONE)
    }

    /// Goes on from a checkpoint of [`with_game`](Self::with_game), if `game` has the same rules.
    pub fn resume_with_game(
        path: impl AsRef<Path>,
        game: impl Game + Send + 'game,
        limits: &Limits,
    ) -> Result<Self> {
        let (checkpoint, game) =
            (Checkpoint::open(path.as_ref())?, LoadedGame::of_game(game, limits));
        if checkpoint.header.game.is_some() {
            return Err(checkpoint.error("it holds its own game; open it with `Run::resume` alone"));
        }
        checkpoint.check_fingerprint(game.erased.fingerprint()?)?;
        Self::load(game, checkpoint)
    }

    fn start(game: LoadedGame<'game>, settings: &Settings, watch: Watch) -> Result<Self> {
        let setup = Setup::new(game, settings)?;
        let (trainer, game) = (setup.build(Start::Fresh(watch))?, &setup.game);
        let header = Header {
            game: game.definition.clone(),
            fingerprint: game
                .definition
                .is_none()
                .then(|| game.erased.fingerprint())
                .transpose()?,
            settings: setup.settings.clone(),
            engine: setup.entry.kind,
            history: History::default(),
        };
        Ok(Self { setup, trainer, header })
    }

    fn load(game: LoadedGame<'game>, checkpoint: Checkpoint) -> Result<Self> {
        let checkpoint = Arc::new(checkpoint);
        let setup = Setup::saved(Arc::new(game), &checkpoint)?;
        let (trainer, mut header) =
            (setup.build(Start::Resumed(&checkpoint))?, checkpoint.header.clone());
        // The first release stored table entries here, where an iteration always touches as many.
        for point in &mut header.history.points {
            point.nodes_touched =
                trainer.nodes_after(point.iteration).unwrap_or(point.nodes_touched);
        }
        Ok(Self { setup, trainer, header })
    }

    /// Trains until a rule of `plan` is met or `observer` interrupts. With a `destination`, it
    /// saves at intervals and at the end.
    pub fn train(
        &mut self,
        plan: &Plan,
        destination: Option<&Destination>,
        observer: &mut dyn Observer,
    ) -> Result<Outcome> {
        self.check(plan, destination)?;
        let (plan, target) = if plan.has_rule() {
            let target = plan.target.map(|target| target.in_payoff_units(self.stakes()));
            (plan.clone(), target.transpose()?)
        } else {
            let target = self.is_measurable().then(|| default_target(&self.setup.game));
            (plan.with_default_limits(self.iterations()), target)
        };
        TrainingLoop::new(self, plan, target, destination, observer).finish()
    }

    /// Refuses a plan that cannot be followed, or a destination that is too small, as
    /// [`train`](Self::train) would.
    pub fn check(&self, plan: &Plan, destination: Option<&Destination>) -> Result<()> {
        if let Some(target) = plan.target {
            target.in_payoff_units(self.stakes())?;
            if !self.is_measurable() {
                return Err(Error::TooLarge(format!(
                    "the game is too large for a best response, so a target cannot be checked; \
                     stop with ‹iterations› or ‹time›{}",
                    if self.setup.entry.has_growing_tables {
                        ", or raise ‹memory›"
                    } else {
                        ""
                    }
                )));
            }
        }
        let tables = 2 + u128::from(self.settings().algorithm.is_predictive());
        let bytes = self.trainer.entries * tables * u128::from(self.header.precision_bits() / 8);
        destination.map_or(Ok(()), |destination| destination.check_space(bytes))
    }

    /// Gives a run of [`Algorithm::Custom`] its rule. A checkpoint keeps the tables but not the rule, so
    /// a resumed run needs it again.
    pub fn set_rule(&mut self, rule: impl BatchRule + 'static) -> Result<()> {
        match self.settings().algorithm {
            Algorithm::Custom => self.trainer.engine.set_rule(Box::new(rule)),
            own => return Err(Error::Invalid(format!("this run follows {own}; give it no rule"))),
        }
        Ok(())
    }

    /// Whether the engine keeps its regrets by key, as all do but the poker engine and that of buckets.
    pub fn has_keyed_regrets(&self) -> bool {
        !self.setup.entry.has_poker_tables && self.settings().buckets.is_none()
    }

    /// The cumulative regrets at an information set, after the rule's discounts. It is `None` where the
    /// run has not met the set, or [keeps none by key](Self::has_keyed_regrets).
    pub fn regrets(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.trainer.engine.regrets(player, key)
    }

    /// Runs one iteration, and neither measures nor saves.
    pub fn step(&mut self) -> Result<()> {
        self.trainer.engine.iterate()
    }

    /// Writes a checkpoint. If that fails, the previous one is still whole.
    pub fn save(&mut self, destination: &Destination) -> Result<Digest> {
        destination.save(&self.header, &mut *self.trainer.engine)
    }

    /// Scores the average strategy by exact best responses, unless the game is too large for them.
    /// They respect any lock.
    pub fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        self.trainer.engine.evaluate()
    }

    /// Iterations done, earlier runs included.
    pub fn iterations(&self) -> u64 {
        self.trainer.engine.iterations()
    }

    /// The measurements so far, earlier runs included, thinned to about 1% apart.
    pub fn history(&self) -> &[Point] {
        &self.header.history.points
    }

    /// The settings with which the run began, and the algorithm that was chosen for it.
    pub fn settings(&self) -> &Settings {
        &self.header.settings
    }

    /// The game, unless it is written in your own code.
    pub fn definition(&self) -> Option<&Definition> {
        self.header.game.as_ref()
    }

    /// In poker, the amounts by which results are measured.
    pub fn stakes(&self) -> Option<Stakes> {
        self.setup.game.stakes
    }

    /// Sentences on what training will not do here, to be shown before it starts.
    pub fn notes(&self) -> Vec<String> {
        let why = match self.settings().buckets {
            Some(_) => {
                "an exact pass over the real game can take hours; scoring the checkpoint with \
                 ‹sample 10› estimates it"
            }
            None => "the game is too large for a best response",
        };
        let mut notes = self.setup.game.notes();
        notes.extend(
            (!self.is_measurable()).then(|| format!("exploitability is not computed: {why}")),
        );
        notes
    }

    pub(crate) fn is_measurable(&self) -> bool {
        self.trainer.measurement_work.is_some()
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Run"))
            .field("settings", self.settings())
            .field("iterations", &self.iterations())
            .finish_non_exhaustive()
    }
}
