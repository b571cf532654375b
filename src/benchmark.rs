//! A fixed set of solves, to compare machines and builds.
//!
//! The times differ between machines. The signature never does, whatever the threads, the instruction
//! set or the device, so it also shows that a build computes what every other does.

use std::time::{Duration, Instant};

use serde::Serialize;
use sysinfo::{CpuRefreshKind, System};
use xxhash_rust::xxh3::xxh3_64;

use crate::cfr::Algorithm;
use crate::system::simd;
use crate::train::json::{as_seconds, as_text};
use crate::train::{Digest, Limits, Observer, Plan, Run, Settings};
use crate::{Definition, Device, Precision, Result};

/// The results of the whole set. It serialises to the JSON of the `bench` command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Benchmark {
    /// The processor's name, where the system gives one.
    pub processor: Option<String>,
    /// The instruction set that the poker engine used.
    pub simd: &'static str,
    /// The threads of the current rayon pool.
    pub threads: usize,
    /// Each solve, in the order in which they ran.
    pub solves: Vec<TimedSolve>,
    /// The sum of their times.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
    /// A hash of all their digests, as sixteen hexadecimal digits.
    pub signature: String,
}

/// One solve of a [`Benchmark`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimedSolve {
    /// The game, with any setting that is not its default.
    pub name: &'static str,
    /// What it ran on.
    pub device: &'static str,
    /// The iterations, which are fixed.
    pub iterations: u64,
    /// The time of those alone.
    #[serde(rename = "train_seconds", serialize_with = "as_seconds")]
    pub train_time: Duration,
    /// The time with the set-up and the best responses.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
    /// At the end, in payoff units.
    pub exploitability: Option<f64>,
    /// A hash of the final tables.
    #[serde(serialize_with = "as_text")]
    pub digest: Digest,
}

struct Case {
    name: &'static str,
    game: &'static str,
    params: &'static [(&'static str, &'static str)],
    algorithm: Algorithm,
    precision: Precision,
    iterations: u64,
}

const WIDE_TURN: &[(&str, &str)] = &[("board", "KsTh7d4c"), ("pot", "60")];

const NO_LIMIT_FLOP: &[(&str, &str)] = &[
    ("board", "Td9d6h"),
    ("pot", "200"),
    ("stack", "600"),
    ("oop", "22+,A2s+,K9s+,QTs+,JTs,T9s,ATo+,KJo+"),
    ("ip", "55+,A8s+,KTs+,QJs,AJo+,KQo"),
    ("bets", "66%"),
    ("raises", "a"),
];

const NO_LIMIT_TURN: &[(&str, &str)] = &[
    ("board", "Qs8d4d2c"),
    ("pot", "91"),
    ("stack", "957"),
    ("oop", "22+,A2s+,K2s+,Q6s+,J8s+,T8s+,A5o+,K9o+,QTo+"),
    ("ip", "22+,A2s+,K5s+,Q8s+,J9s+,A8o+,KTo+"),
    ("bets", "33%,75%,a"),
    ("raises", "3x"),
];

/// The poker games come first, so that a missing GPU shows at once. None takes over 300 MB.
const CASES: [Case; 8] = [
    Case { params: WIDE_TURN, ..Case::new("limit turn", "holdem", 200) },
    Case {
        params: WIDE_TURN,
        precision: Precision::I16,
        ..Case::new("limit turn, i16", "holdem", 200)
    },
    Case::new("Rhode Island hold'em", "rhode-island", 100),
    Case { params: NO_LIMIT_TURN, ..Case::new("no-limit turn", "nl-holdem", 100) },
    Case { params: NO_LIMIT_FLOP, ..Case::new("no-limit flop", "nl-holdem", 50) },
    Case::new("Leduc", "leduc", 50_000),
    Case::new("Liar's Dice", "liars-dice", 5_000),
    Case { algorithm: Algorithm::Mccfr, ..Case::new("Leduc, mccfr", "leduc", 200_000) },
];

impl Case {
    const fn new(name: &'static str, game: &'static str, iterations: u64) -> Self {
        let (algorithm, precision) = (Algorithm::Auto, Precision::F32);
        Self { name, game, params: &[], algorithm, precision, iterations }
    }

    fn solve(&self, limits: &Limits) -> Result<TimedSolve> {
        let began = Instant::now();
        let with = |game: Definition, &(key, value)| game.with_param(key, value);
        let game = self.params.iter().fold(Definition::new(self.game)?, with);
        let (mut settings, mut limits) = (Settings::new(self.algorithm), limits.clone());
        settings.precision = self.precision;
        if !matches!(self.game, "holdem" | "rhode-island") {
            limits.device = Device::Cpu;
        }
        let mut run = Run::new(&game, &settings, &limits)?;
        let outcome = run.train(&Plan::iterations(self.iterations), None, &mut ())?;
        Ok(TimedSolve {
            name: self.name,
            device: limits.device.name(),
            iterations: outcome.iterations,
            train_time: outcome.train_time,
            time: began.elapsed(),
            exploitability: outcome.score.exploitability(),
            digest: outcome.digest,
        })
    }
}

impl Benchmark {
    /// Runs the set, and tells `observer` of each solve as a step. The device of `limits` takes the
    /// limit poker games, and the processor the rest.
    pub fn run(limits: &Limits, observer: &mut dyn Observer) -> Result<Self> {
        let mut solves = Vec::new();
        for case in &CASES {
            observer.steps(solves.len() as u64, CASES.len() as u64);
            solves.push(case.solve(limits)?);
        }
        let digests: String = solves.iter().map(|solve| solve.digest.to_string()).collect();
        Ok(Self {
            processor: processor(),
            simd: simd::name(),
            threads: rayon::current_num_threads(),
            time: solves.iter().map(|solve| solve.time).sum(),
            signature: format!("{:016x}", xxh3_64(digests.as_bytes())),
            solves,
        })
    }
}

fn processor() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().trim().to_owned()).filter(|name| !name.is_empty())
}
