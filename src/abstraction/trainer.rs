//! Linear Monte Carlo CFR on an abstraction.
//!
//! An iteration gives each player in turn a batch of deals. A batch only reads the tables; its
//! updates are then added in a fixed order, so the thread count changes nothing.

use std::ops::AddAssign;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::deck::Dealer;
use super::sampler::{Harvest, Pass, Sampler, Updates};
use super::tables::{Shape, Tables};
use super::{Abstraction, Bucketed};
use crate::engine::Engine;

use crate::memory::format_size;
use crate::{Error, Evaluation, Result, poker};

const TASKS: usize = 32;
const DEALS_A_TASK: usize = 64;
/// The most canonical infoset-action pairs of a game that is scored during training: a few seconds.
const MAX_SCORED_PAIRS: u128 = 1_000_000_000;
/// The entries in a saved chunk, at most.
const CHUNK_ENTRIES: usize = 1 << 19;

pub(crate) struct Trainer {
    abstraction: Arc<Abstraction>,
    shapes: Vec<Shape>,
    /// By round and player.
    tables: Vec<[Tables; 2]>,
    dealer: Dealer,
    harvests: Vec<Harvest>,
    chunks: Vec<Chunk>,
    seed: u64,
    iterations: u64,
    touched: u64,
}

/// A part of a checkpoint.
#[derive(Clone)]
enum Chunk {
    /// A `u16` for each view of a round.
    Buckets { round: usize },
    /// For each entry of each row, an `f32` regret and an `f64` sum.
    Rows { round: usize, player: usize, rows: std::ops::Range<usize> },
}

impl Trainer {
    /// The infoset-action pairs of the abstract game.
    pub(crate) fn entries(abstraction: &Abstraction) -> u128 {
        let entries = |shape: Shape| {
            shape.rows as u128 * (shape.betting.entries(0) + shape.betting.entries(1)) as u128
        };
        Shape::all(abstraction).into_iter().map(entries).sum()
    }

    /// The most bytes that building the abstraction and then training on it and playing hold at once.
    pub(crate) fn memory(abstraction: &Abstraction) -> u128 {
        let bytes = |shape: Shape| {
            shape.rows as u128
                * (2 * shape.stride * (Tables::BYTES_AN_ENTRY + size_of::<f32>())) as u128
        };
        let tables: u128 = Shape::all(abstraction).into_iter().map(bytes).sum();
        let (buckets, building) = abstraction.memory();
        u128::from(buckets) + tables.max(building.into())
    }

    pub(crate) fn check_memory(abstraction: &Abstraction, limit: u64) -> Result<()> {
        let need = Self::memory(abstraction);
        if need <= limit.into()
            && Shape::all(abstraction).iter().all(|shape| u32::try_from(shape.rows).is_ok())
        {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "this abstraction needs {} but the limit is {}; use fewer --buckets or raise --memory",
            format_size(need),
            format_size(limit)
        )))
    }

    /// A trainer with empty tables. Either `abstraction` is built, or a checkpoint is loaded next.
    pub(crate) fn new(abstraction: Abstraction, seed: u64) -> Result<Self> {
        let shapes = Shape::all(&abstraction);
        let tables = shapes.iter().map(|shape| Ok([Tables::new(shape)?, Tables::new(shape)?]));
        let mut chunks: Vec<_> =
            abstraction.clustered().map(|round| Chunk::Buckets { round }).collect();
        for (round, shape) in shapes.iter().enumerate() {
            let step = CHUNK_ENTRIES / shape.stride;
            for rows in
                (0..shape.rows).step_by(step).map(|start| start..shape.rows.min(start + step))
            {
                chunks.extend([0, 1].map(|player| Chunk::Rows {
                    round,
                    player,
                    rows: rows.clone(),
                }));
            }
        }
        Ok(Self {
            tables: tables.collect::<Result<_>>()?,
            dealer: Dealer::new(abstraction.rules()),
            harvests: (0..TASKS).map(|_| Harvest::default()).collect(),
            abstraction: Arc::new(abstraction),
            shapes,
            chunks,
            seed,
            iterations: 0,
            touched: 0,
        })
    }

    pub(crate) fn abstraction(&self) -> &Abstraction {
        &self.abstraction
    }

    /// What an exact best response costs, in nodes of training, unless it is too slow to run unasked.
    pub(crate) fn scoring_nodes(&self) -> Option<f64> {
        let pairs = self.abstraction.rules().counts().ok()?.canonical_pairs;
        (pairs <= MAX_SCORED_PAIRS).then(|| (2 * pairs + Self::entries(&self.abstraction)) as f64)
    }

    /// The average strategy so far.
    pub(crate) fn policy(&self) -> Result<Bucketed> {
        Bucketed::new(Arc::clone(&self.abstraction), &self.tables)
    }

    fn sample(&mut self, traverser: usize) {
        let Self { abstraction, shapes, tables, dealer, harvests, seed, iterations, .. } = self;
        let rules = abstraction.rules();
        let stakes = rules.blinds.iter().copied().chain(rules.rounds.iter().map(|round| round.bet));
        let pass =
            Pass { shapes, tables, traverser, scale: 1.0 / stakes.fold(rules.big_blind, f64::max) };
        harvests.par_iter_mut().enumerate().for_each_init(
            Sampler::default,
            |sampler, (task, harvest)| {
                let mut random = ChaCha8Rng::seed_from_u64(*seed);
                // Iterations count from 1, which leaves the first streams to the abstraction.
                random
                    .set_stream((2 * *iterations + traverser as u64) * TASKS as u64 + task as u64);
                dealer.deal(abstraction, DEALS_A_TASK, &mut random, &mut sampler.deals);
                sampler.traverse(pass, &mut random, harvest);
            },
        );
    }

    /// Iteration `t` has weight `t` in the regrets and in the average.
    fn update(&mut self, traverser: usize) {
        let (weight, opponent) = (self.iterations as f64, 1 - traverser);
        let harvests = &self.harvests;
        self.tables.par_iter_mut().zip(&self.shapes).enumerate().for_each(
            |(round, (tables, shape))| {
                let updates =
                    |player: usize| harvests.iter().map(move |harvest| &harvest[round][player]);
                let [mine, theirs] =
                    tables.get_disjoint_mut([traverser, opponent]).expect("two players");
                rayon::join(
                    || {
                        add(&mut mine.regrets, shape, updates(traverser), move |regret| {
                            weight as f32 * regret
                        })
                    },
                    || {
                        add(&mut theirs.sums, shape, updates(opponent), move |reach| {
                            weight * f64::from(reach)
                        })
                    },
                );
            },
        );
        for (round, shape) in self.shapes.iter().enumerate() {
            let visits: usize = harvests.iter().map(|harvest| harvest[round][0].visits).sum();
            self.touched += (visits * (shape.betting.entries(0) + shape.betting.entries(1))) as u64;
        }
    }
}

/// Adds `updates` to `table` in order. Each thread takes a part of the rows.
fn add<'a, T: AddAssign + Copy + Send>(
    table: &mut [T],
    shape: &Shape,
    updates: impl Iterator<Item = &'a Updates> + Clone + Sync,
    weigh: impl Fn(f32) -> T + Copy + Sync,
) {
    // Two tables are updated at once.
    let rows = shape.rows.div_ceil(rayon::current_num_threads().div_ceil(2));
    table.par_chunks_mut(rows * shape.stride).enumerate().for_each(|(index, part)| {
        updates
            .clone()
            .for_each(|updates| updates.add_to((part, index * rows), shape.stride, weigh));
    });
}

impl Engine for Trainer {
    fn iterate(&mut self) -> Result<()> {
        self.iterations += 1;
        for traverser in 0..2 {
            self.sample(traverser);
            self.update(traverser);
        }
        Ok(())
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn nodes_touched(&self) -> u64 {
        self.touched
    }

    fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        let rules = self.abstraction.rules();
        self.scoring_nodes().map(|_| poker::evaluate(rules, &self.policy()?)).transpose()
    }

    fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        match self.chunks[index].clone() {
            Chunk::Buckets { round } => self.abstraction.save(round, bytes),
            Chunk::Rows { round, player, rows } => {
                self.tables[round][player].save(self.shapes[round].entries_of(player, rows), bytes);
            }
        }
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let loaded = match self.chunks.get(index).cloned() {
            Some(Chunk::Buckets { round }) => Arc::get_mut(&mut self.abstraction)
                .is_some_and(|abstraction| abstraction.load(round, bytes)),
            Some(Chunk::Rows { round, player, rows }) => {
                self.tables[round][player].load(self.shapes[round].entries_of(player, rows), bytes)
            }
            None => false,
        };
        loaded
            .then_some(())
            .ok_or_else(|| Error::Invalid(format!("chunk {index} does not fit the abstraction")))
    }

    fn load_state(&mut self, iterations: u64, _: &[u8]) -> Result<()> {
        self.iterations = iterations;
        Ok(())
    }
}
