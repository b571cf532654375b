//! `view`: a strategy to click through in a browser.

use counterfold::{Error, Result};
use serde_json::json;

use crate::output::{Output, note};
use crate::process;
use crate::strategy_args::{OneStrategy, Resolve};
use crate::view::Server;

/// Study a strategy in your browser: ranges, EVs, combos and runouts
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold view spot.cfr\n  \
    counterfold view checkpoints/leduc.cfr --port 8000 --no-open")]
pub(crate) struct Args {
    /// The port to listen on, on this machine alone [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    resolve: Resolve,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let strategy = self.resolve.apply(self.strategy.open_to_serve()?)?;
        let server = Server::bind(strategy, self.port.unwrap_or(0))?;
        process::catch_stop_signals(|| std::process::exit(0))
            .map_err(Error::io("listen for Ctrl-C"))?;
        let url = server.url();
        // On one line, since a reader cannot wait for the output to end.
        output.text(&if output.json { json!({ "url": url }).to_string() } else { url.clone() })?;
        note("The page works until you press Ctrl-C.");
        if !self.no_open && open::that_detached(&url).is_err() {
            note("note: no browser could be started; open the address yourself");
        }
        server.run()
    }
}
