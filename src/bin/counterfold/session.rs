//! What `train` and `resume` share: their options, and the run from set-up to the printed result.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use counterfold::files::WritePolicy;
use counterfold::train::{
    ConvergenceLog, Destination, Limits, Outcome, Plan, Run, Stopped, Target,
};
use counterfold::words::{grouped, parse_count, parse_duration};
use counterfold::{Definition, Device, Error, Result, cluster};
use serde_json::{Value, json};

use super::args::Resources;
use super::monitor::Monitor;
use super::output::{INTERRUPTED, Output, columns, note};
use super::score::{Units, print_notes, score_rows};
use super::signals;

/// The options that leave the mathematics alone.
#[derive(clap::Args)]
pub(crate) struct RunOptions {
    /// Stop at N iterations in total, counting earlier runs
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = STOPPING)]
    pub iterations: Option<u64>,

    /// Stop at this exploitability: 0.001 (payoff units), 1mbb, or 0.1% (of the starting pot)
    #[arg(long, value_name = "E", help_heading = STOPPING)]
    target: Option<Target>,

    /// Stop after this long, set-up excluded: 30s, 10m, 1h30m
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = STOPPING)]
    time: Option<Duration>,

    /// The checkpoint to write [default: a fresh name under checkpoints/, or the one resumed]
    #[arg(long, value_name = "FILE", help_heading = SAVING)]
    pub out: Option<PathBuf>,

    /// Let --out and --log replace files that exist
    #[arg(long, help_heading = SAVING)]
    force: bool,

    /// Write no checkpoint
    #[arg(long, conflicts_with = "out", help_heading = SAVING)]
    pub no_save: bool,

    /// The time between saves [default: 5m]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = SAVING)]
    checkpoint_every: Option<Duration>,

    /// Write iteration, seconds, nodes touched and exploitability as CSV
    #[arg(long, value_name = "FILE", help_heading = WATCHING)]
    log: Option<PathBuf>,

    /// Measure exploitability every N iterations [default: spaced to cost little]
    #[arg(long, value_name = "N", value_parser = parse_interval, help_heading = WATCHING)]
    eval_every: Option<NonZeroU64>,

    #[command(flatten, next_help_heading = "Machine")]
    pub resources: Resources,

    /// What runs the poker engine: cpu, or cuda for a GPU
    #[arg(long, value_name = "KIND", default_value = "cpu", help_heading = "Machine")]
    device: Device,
}

const STOPPING: &str = "Stopping (the first rule met; with none, 1e6 iterations, 10m, or a target of 1mbb, 0.25% in no-limit, or 0.001 of the payoffs' scale)";
const SAVING: &str = "Saving";
pub(crate) const WATCHING: &str = "Watching";

fn parse_interval(text: &str) -> Result<NonZeroU64> {
    NonZeroU64::new(parse_count(text)?).ok_or_else(|| Error::Invalid("give 1 or more".into()))
}

/// A finished run, ready to print.
pub(crate) struct Report {
    pub document: Value,
    pub text: String,
    pub outcome: Outcome,
    log_outcome: Result<()>,
}

impl RunOptions {
    /// Takes the signals, threads and memory for a run.
    pub(crate) fn prepare(&self) -> Result<Limits> {
        signals::catch()?;
        let mut limits = self.resources.limits()?;
        limits.device = self.device;
        Ok(limits)
    }

    /// The files that the options name for writing.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.out.iter().chain(&self.log)
    }

    /// What a run that reads `inputs` may write over.
    pub(crate) fn policy(&self, inputs: Vec<PathBuf>) -> WritePolicy {
        WritePolicy::new(self.force).with_inputs(inputs)
    }

    /// Refuses the log of a new run before its set-up, which can be long.
    pub(crate) fn check_log(&self, policy: &WritePolicy) -> Result<()> {
        let policy = policy.clone().with_inputs(&self.out);
        let Some(log) = &self.log else { return Ok(()) };
        cluster::on_first_rank(|| ConvergenceLog::check(log, &policy)).map(drop)
    }

    pub(crate) fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        (plan.target, plan.iterations, plan.time) = (self.target, self.iterations, self.time);
        plan.eval_every = self.eval_every;
        plan.checkpoint_every = self.checkpoint_every.unwrap_or(plan.checkpoint_every);
        plan
    }

    pub(crate) fn train(
        &self,
        run: &mut Run,
        destination: Option<Destination>,
        policy: WritePolicy,
    ) -> Result<Report> {
        let plan = self.plan();
        run.check(&plan, destination.as_ref())?;
        let start = run.iterations();
        let policy = policy.with_inputs(destination.as_ref().map(Destination::path));
        let log = match &self.log {
            Some(path) => cluster::on_first_rank(|| ConvergenceLog::open(path, &policy, run))?,
            None => None,
        };
        print_notes(&run.notes());

        let mut monitor = Monitor::new(Units(run.stakes()), log);
        signals::work_begins();
        let outcome = run.train(&plan, destination.as_ref(), &mut monitor);
        let log_outcome = monitor.finish();
        let outcome = outcome?;
        let was_met = matches!(outcome.stopped, Stopped::Target | Stopped::Iterations);
        if outcome.iterations == start && start > 0 && was_met {
            note(
                "note: a rule was met already, so nothing was trained; give a stricter --target, \
                  or --iterations counting earlier runs",
            );
        }
        Ok(report(run, outcome, log_outcome))
    }
}

fn report(run: &Run, outcome: Outcome, log_outcome: Result<()>) -> Report {
    let reason = match outcome.stopped {
        Stopped::Target => "reached the target",
        Stopped::Iterations => "reached the limit on iterations",
        Stopped::Time => "reached the limit on time",
        _ => "interrupted",
    };
    let (algorithm, seconds) = (outcome.algorithm, outcome.train_time.as_secs_f64());
    let count = grouped(outcome.iterations);
    let mut rows = vec![
        ["Game".into(), run.definition().map(Definition::brief).unwrap_or_default()],
        ["Iterations".into(), format!("{count} of {algorithm} ({seconds:.3} s in this run)")],
        ["Stopped".into(), reason.into()],
    ];
    rows.extend(run.settings().buckets.map(|count| ["Buckets".into(), grouped(count as u64)]));
    rows.extend(score_rows(&outcome.score));
    rows.push(["Checkpoint".into(), outcome.checkpoint.as_deref().unwrap_or("not saved").into()]);
    rows.push(["Digest".into(), outcome.digest.to_string()]);
    Report { document: json!(outcome), text: columns(&rows), outcome, log_outcome }
}

impl Report {
    pub(crate) fn print(self, output: &Output) -> Result<ExitCode> {
        output.result(&self.document, || self.text)?;
        self.log_outcome?;
        Ok(match self.outcome.stopped {
            Stopped::Interrupted => ExitCode::from(INTERRUPTED),
            _ => ExitCode::SUCCESS,
        })
    }
}
