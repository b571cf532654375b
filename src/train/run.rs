//! A solver together with all that a checkpoint says about it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::limits::Limits;
use super::observer::{Observer, Outcome};
use super::plan::{Plan, Target};
use super::solver::{Facts, Solver, choose};
use super::training_loop::Stretch;
use crate::catalog::Definition;
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, Destination, Digest, EngineKind, Header, History, Point};
use crate::system::mpi;
use crate::tree::fingerprint;
use crate::watch::Watch;
use crate::{Error, Evaluation, Game, Result};

/// A game in training, on whichever engine suits it. The [module](super) has an example.
pub struct Run<'game> {
    solver: Solver<'game>,
    header: Header,
}

impl Run<'static> {
    /// Starts on a built-in game or a game file. One that would not fit in memory is refused.
    pub fn new(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        Self::watched(game, settings, limits, Watch::NONE)
    }

    /// The same, telling `watch` how the building of an abstraction goes.
    pub(crate) fn watched(
        game: &Definition,
        settings: &Settings,
        limits: &Limits,
        watch: Watch,
    ) -> Result<Self> {
        let (built, memory) = (game.build()?, limits.memory_bytes());
        let kind = choose(built.poker_rules(), settings)?;
        limits.refuse_unused(kind)?;
        let solver = match kind {
            EngineKind::Abstraction => Solver::bucketed(&built, settings, memory, Some(watch))?,
            kind => Solver::of_any(built, kind, settings, limits)?,
        };
        Ok(Self::start(solver, Some(game.clone()), None, settings))
    }

    /// Goes on from a checkpoint that holds its game.
    pub fn resume(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let checkpoint = &Checkpoint::open(path.as_ref())?;
        let Header { engine, settings, .. } = &checkpoint.header;
        let game = checkpoint.definition()?.build()?;
        limits.refuse_unused(*engine)?;
        checkpoint.read_within(limits.memory_bytes());
        Self::load(Solver::of_any(game, *engine, settings, limits)?, checkpoint)
    }

    /// Opens a checkpoint to be evaluated. Poker tables too large for the memory stay in the file.
    pub(crate) fn for_scoring(checkpoint: &Arc<Checkpoint>, limits: &Limits) -> Result<Self> {
        let Header { engine, settings, .. } = &checkpoint.header;
        let game = checkpoint.definition()?.build()?;
        checkpoint.read_within(limits.memory_bytes());
        let solver = match game.poker_rules().filter(|_| *engine == EngineKind::Poker) {
            Some(rules) => Solver::poker(rules, settings, limits, Some(checkpoint))?,
            None => Solver::of_any(game, *engine, settings, limits)?,
        };
        Self::load(solver, checkpoint)
    }

    /// Whether the ranks of a cluster can share the training.
    pub(crate) fn is_shareable(game: &Definition, settings: &Settings) -> Result<bool> {
        Ok(choose(game.build()?.poker_rules(), settings)? == EngineKind::Poker)
    }
}

impl<'game> Run<'game> {
    /// Starts on a game written in your own code.
    ///
    /// ```
    /// # use counterfold::{game::Kuhn, train::{Limits, Plan, Run, Settings}};
    /// let game = Kuhn::default();
    /// let mut run = Run::with_game(&game, &Settings::default(), &Limits::default())?;
    /// let outcome = run.train(&Plan::iterations(1000), None, &mut ())?;
    /// assert!(outcome.evaluation.is_some_and(|score| (score.value[0] + 1.0 / 18.0).abs() < 1e-3));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn with_game(game: &'game impl Game, settings: &Settings, limits: &Limits) -> Result<Self> {
        limits.refuse_unused(choose(None, settings)?)?;
        let solver = Solver::of_game(game, None, settings, limits.memory_bytes())?;
        Ok(Self::start(solver, None, Some(fingerprint(game)?), settings))
    }

    /// Goes on from a checkpoint of [`with_game`](Self::with_game), if `game` has the same rules.
    pub fn resume_with_game(
        path: impl AsRef<Path>,
        game: &'game impl Game,
        limits: &Limits,
    ) -> Result<Self> {
        let checkpoint = Checkpoint::open(path.as_ref())?;
        if checkpoint.header.game.is_some() {
            return Err(checkpoint.error("it holds its own game; open it with `Run::resume`"));
        }
        limits.refuse_unused(checkpoint.header.engine)?;
        checkpoint.check_fingerprint(fingerprint(game)?)?;
        let solver =
            Solver::of_game(game, None, &checkpoint.header.settings, limits.memory_bytes())?;
        Self::load(solver, &checkpoint)
    }

    fn start(
        solver: Solver<'game>,
        game: Option<Definition>,
        fingerprint: Option<u64>,
        settings: &Settings,
    ) -> Self {
        let (settings, history) = (settings.clone(), History::default());
        Self {
            header: Header { game, fingerprint, settings, engine: solver.kind, history },
            solver,
        }
    }

    fn load(mut solver: Solver<'game>, checkpoint: &Checkpoint) -> Result<Self> {
        if solver.kind != checkpoint.header.engine {
            return Err(checkpoint.error("its engine does not go with its game and settings"));
        }
        mpi::agree(checkpoint.restore(&mut *solver.engine))?;
        Ok(Self { solver, header: checkpoint.header.clone() })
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
        let stakes = self.facts().stakes;
        let default_target = self.is_measurable().then(|| Target::default_for(stakes));
        let plan = plan.or_default(self.iterations(), default_target);
        let target = plan.target.map(|target| target.in_payoff_units(stakes)).transpose()?;
        Stretch::new(&mut self.solver, &mut self.header, plan, target, destination, observer).run()
    }

    /// Refuses a plan that cannot be followed, or a destination that is too small.
    pub(crate) fn check(&self, plan: &Plan, destination: Option<&Destination>) -> Result<()> {
        if let Some(target) = plan.target {
            target.in_payoff_units(self.facts().stakes)?;
            if !self.is_measurable() {
                let is_sampled = self.solver.kind == EngineKind::Sampling;
                return Err(Error::TooLarge(format!(
                    "the game is too large for a best response, so a target cannot be checked; \
                     stop with --iterations or --time{}",
                    if is_sampled { ", or raise --memory" } else { "" }
                )));
            }
        }
        let tables = 2 + u128::from(self.settings().algorithm.is_predictive());
        let bytes = self.solver.entries * tables * u128::from(self.header.precision_bits() / 8);
        destination.map_or(Ok(()), |destination| destination.check_space(bytes))
    }

    /// Runs one iteration, and neither measures nor saves.
    pub fn step(&mut self) -> Result<()> {
        self.solver.engine.iterate()
    }

    /// Writes a checkpoint. If that fails, the previous one is still whole.
    pub fn save(&mut self, destination: &Destination) -> Result<Digest> {
        destination.save(&self.header, &mut *self.solver.engine)
    }

    /// Scores the average strategy by exact best responses, unless the game is too large for them.
    pub fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        self.solver.engine.evaluate()
    }

    /// Iterations done, earlier runs included.
    pub fn iterations(&self) -> u64 {
        self.solver.engine.iterations()
    }

    /// The measurements so far, earlier runs included, thinned to about 1% apart.
    pub fn history(&self) -> &[Point] {
        &self.header.history.points
    }

    /// The settings with which the run began.
    pub fn settings(&self) -> &Settings {
        &self.header.settings
    }

    /// The game, unless it is written in your own code.
    pub fn definition(&self) -> Option<&Definition> {
        self.header.game.as_ref()
    }

    pub(crate) fn facts(&self) -> &Facts {
        &self.solver.facts
    }

    pub(crate) fn is_measurable(&self) -> bool {
        self.solver.is_measurable()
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
