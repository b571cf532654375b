//! `resume`: goes on training from a checkpoint.

use std::path::PathBuf;
use std::process::ExitCode;

use counterfold::Result;
use counterfold::train::{Destination, Run, SavedRun};

use crate::output::Output;
use crate::ranks;
use crate::session::RunOptions;

/// Go on training from a checkpoint, in place or to --out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  counterfold resume checkpoints/leduc.cfr --time 30s")]
pub(crate) struct Args {
    /// A file that `train` wrote. It holds the game and the method, but no rule for stopping
    checkpoint: PathBuf,

    #[command(flatten)]
    options: RunOptions,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<ExitCode> {
        let Self { checkpoint, options } = self;
        // A wrong name is reported as that, and not as a place that cannot be written.
        let saved = SavedRun::read(&checkpoint)?;
        if !ranks::takes_part(|| Ok((saved.is_shareable, saved.digest)))? {
            return Ok(ExitCode::SUCCESS);
        }
        let (limits, policy) = (options.prepare()?, options.policy(vec![checkpoint.clone()]));
        let claim = || Destination::for_resuming(&checkpoint, options.out.as_deref(), &policy);
        let destination = (!options.no_save).then(claim).transpose()?;
        let mut run = Run::resume(&checkpoint, &limits)?;
        options.train(&mut run, destination, policy)?.print(output)
    }
}
