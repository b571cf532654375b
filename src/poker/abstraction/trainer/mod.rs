//! CFR on an abstraction, one random board at a time: *public chance sampling*.

mod board;
pub(super) mod line_groups;
mod pass;
mod policy;
mod regret;
mod tables;

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::board::{Board, Dealer};
use self::line_groups::LineGroups;
use self::pass::{GroupBuffers, Pass};
pub(crate) use self::policy::Bucketed;
use self::tables::Tables;
use super::buckets::Abstraction;
use crate::engine::{Engine, Iterate};
use crate::game::poker::betting::MAX_ROUNDS;
use crate::poker::best_response::evaluate;
use crate::words::format_size;
use crate::{Error, Evaluation, Result};

/// A short deck or narrow ranges get several boards an iteration, to cover this many hands.
const HANDS_AN_ITERATION: usize = 1000;
/// The most canonical infoset-action pairs of a game that is scored during training: a few seconds.
const MAX_SCORED_PAIRS: u128 = 1_000_000_000;
/// The entries in a saved chunk, at most.
const CHUNK_ENTRIES: usize = 1 << 19;

pub(crate) struct Trainer {
    abstraction: Arc<Abstraction>,
    layouts: Vec<LineGroups>,
    /// By round and player.
    tables: Vec<[Tables; 2]>,
    dealer: Dealer,
    /// By round and group.
    by_group: Vec<Vec<GroupBuffers>>,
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
        let entries = |layout: LineGroups| layout.rows() as u128 * layout.entries() as u128;
        LineGroups::all(abstraction).into_iter().map(entries).sum()
    }

    /// The most bytes held at once by training and playing, and first by building the abstraction
    /// unless it `is_loaded`.
    pub(crate) fn memory(abstraction: &Abstraction, is_loaded: bool) -> u128 {
        let (layouts, hands) =
            (LineGroups::all(abstraction), Dealer::new(abstraction.rules()).hands());
        let bytes = |layout: &LineGroups| {
            let group = layout.buckets * layout.entries() * Tables::BYTES_AN_ENTRY;
            let row = 2 * layout.stride() * size_of::<f32>();
            layout.groups as u128 * group as u128 + layout.rows() as u128 * row as u128
        };
        let tables = layouts.iter().map(bytes).sum::<u128>() + pass::memory(&layouts, hands);
        let (buckets, building) = abstraction.memory();
        u128::from(buckets) + tables.max(if is_loaded { 0 } else { building.into() })
    }

    pub(crate) fn check_memory(
        abstraction: &Abstraction,
        is_loaded: bool,
        limit: u64,
    ) -> Result<()> {
        let need = Self::memory(abstraction, is_loaded);
        if need <= limit.into()
            && LineGroups::all(abstraction)
                .iter()
                .all(|layout| u32::try_from(layout.rows()).is_ok())
        {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "this abstraction needs {} but the limit is {}; use fewer ‹buckets› or raise ‹memory›",
            format_size(need),
            format_size(limit)
        )))
    }

    /// A trainer with empty tables. Either `abstraction` is built, or a checkpoint is loaded next.
    pub(crate) fn new(abstraction: Abstraction, seed: u64) -> Result<Self> {
        let layouts = LineGroups::all(&abstraction);
        let tables =
            layouts.iter().map(|layout| Ok([Tables::new(layout, 0)?, Tables::new(layout, 1)?]));
        let mut chunks: Vec<_> =
            abstraction.clustered().map(|round| Chunk::Buckets { round }).collect();
        for (round, layout) in layouts.iter().enumerate() {
            let step = CHUNK_ENTRIES / layout.stride();
            for rows in
                (0..layout.rows()).step_by(step).map(|start| start..layout.rows().min(start + step))
            {
                chunks.extend([0, 1].map(|player| Chunk::Rows {
                    round,
                    player,
                    rows: rows.clone(),
                }));
            }
        }
        let by_group =
            |layout: &LineGroups| (0..layout.groups).map(|_| GroupBuffers::default()).collect();
        Ok(Self {
            tables: tables.collect::<Result<_>>()?,
            dealer: Dealer::new(abstraction.rules()),
            by_group: layouts.iter().map(by_group).collect(),
            abstraction: Arc::new(abstraction),
            layouts,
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

    /// The boards that one iteration deals.
    pub(crate) fn boards(&self) -> usize {
        HANDS_AN_ITERATION.div_ceil(self.dealer.hands())
    }

    /// The average strategy so far.
    pub(crate) fn policy(&self) -> Result<Bucketed> {
        self.policy_of(Iterate::Average)
    }

    pub(crate) fn policy_of(&self, iterate: Iterate) -> Result<Bucketed> {
        Bucketed::new(Arc::clone(&self.abstraction), &self.tables, iterate)
    }

    /// Iteration `t` has weight `t` in the regrets, and its square in the average.
    fn train_on(&mut self, board: &Board) {
        let rules = self.abstraction.rules();
        let stakes = rules.blinds.iter().copied().chain(rules.rounds.iter().map(|round| round.bet));
        let (largest, weight) = (stakes.fold(rules.big_blind, f64::max), self.iterations as f64);
        for player in 0..2 {
            let pass = Pass {
                level: crate::system::simd::level(),
                layouts: &self.layouts,
                board,
                player,
                reach_scale: 1.0 / self.dealer.totals[1 - player],
                chip_scale: 1.0 / largest,
                regret_weight: weight as f32,
                average_weight: weight * weight,
            };
            pass.run(&mut self.tables, &mut self.by_group);
            for layout in &self.layouts {
                self.touched +=
                    (layout.lines * layout.entries() * board.weights[player].len()) as u64;
            }
        }
    }
}

impl Engine for Trainer {
    fn iterate(&mut self) -> Result<()> {
        self.iterations += 1;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        // The first streams build the abstraction.
        random.set_stream(self.iterations.wrapping_add(MAX_ROUNDS as u64));
        for _ in 0..self.boards() {
            self.train_on(&self.dealer.deal(&self.abstraction, &mut random));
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
        self.scoring_nodes().map(|_| evaluate(rules, &self.policy()?)).transpose()
    }

    fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        match self.chunks[index].clone() {
            Chunk::Buckets { round } => self.abstraction.save(round, bytes),
            Chunk::Rows { round, player, rows } => {
                let rows = rows.map(|row| self.layouts[round].locate(player, row));
                self.tables[round][player].save(rows, bytes);
            }
        }
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let loaded = match self.chunks.get(index).cloned() {
            Some(Chunk::Buckets { round }) => Arc::get_mut(&mut self.abstraction)
                .is_some_and(|abstraction| abstraction.load(round, bytes)),
            Some(Chunk::Rows { round, player, rows }) => {
                let rows = rows.map(|row| self.layouts[round].locate(player, row));
                self.tables[round][player].load(rows, bytes)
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
