//! `bench`: times a fixed set of solves.

use counterfold::benchmark::Benchmark;
use counterfold::words::grouped;
use counterfold::{Device, Result};

use crate::args::Resources;
use crate::output::{Output, columns};
use crate::steps::Steps;

/// Time a fixed set of solves, and print a signature of their results
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold bench\n  counterfold bench --threads 1")]
pub(crate) struct Args {
    #[command(flatten)]
    resources: Resources,

    /// What runs the limit poker games: cpu, or cuda for a GPU
    #[arg(long, value_name = "KIND", default_value = "cpu")]
    device: Device,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let mut limits = self.resources.limits()?;
        limits.device = self.device;
        let found = Benchmark::run(&limits, &mut Steps::new("{bar:10} {pos} of {len} solves"))?;
        output.result(&found, || text(&found))
    }
}

fn text(found: &Benchmark) -> String {
    let heading = ["Solve", "Device", "Iterations", "An iteration", "In all"];
    let mut rows = vec![heading.map(String::from)];
    rows.extend(found.solves.iter().map(|solve| {
        [
            solve.name.into(),
            solve.device.into(),
            grouped(solve.iterations),
            format!("{:.1?}", solve.train_time.div_f64(solve.iterations as f64)),
            format!("{:.2} s", solve.time.as_secs_f64()),
        ]
    }));
    let summary = [
        ["Processor", found.processor.as_deref().unwrap_or("unknown")].map(String::from),
        ["Instructions".into(), found.simd.into()],
        ["Threads".into(), found.threads.to_string()],
        ["Time".into(), format!("{:.2} s", found.time.as_secs_f64())],
        ["Signature".into(), found.signature.clone()],
    ];
    format!("{}\n{}", columns(&rows), columns(&summary))
}
