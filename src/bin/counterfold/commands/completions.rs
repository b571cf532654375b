//! `completions`: a script that completes commands and options in a shell.

use clap_complete::Shell;
use counterfold::Result;
use serde_json::json;

use crate::output::Output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(counterfold completions bash)")]
pub(crate) struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self, mut commands: clap::Command, output: &Output) -> Result<()> {
        // The generator panics on a failed write, so it is never given the real output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "counterfold", &mut script);
        let script = String::from_utf8_lossy(&script);
        let document = json!({ "shell": self.shell.to_string(), "script": script });
        output.result(&document, || script.into_owned())
    }
}
