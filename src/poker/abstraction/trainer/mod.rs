//! CFR on an abstraction, one random board at a time: *public chance sampling*.
//!
//! Under [`Method::Response`], each seat plays a responder with regrets of its own, and not the other seat.

mod board;
pub(super) mod line_groups;
mod pass;
mod policy;
mod regret;
mod response;
mod tables;

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::board::{Board, Dealer};
use self::line_groups::{LineGroups, RowPlace};
use self::pass::{GroupBuffers, Matchup, Pass};
pub(crate) use self::policy::Bucketed;
use self::tables::Tables;
use super::buckets::Abstraction;
use crate::engine::{Engine, Iterate};
use crate::game::poker::betting::MAX_ROUNDS;
use crate::poker::best_response::evaluate;
use crate::poker::kernel::f32x8::F32x8;
use crate::words::format_size;
use crate::{Error, Evaluation, Result};

/// A short deck or narrow ranges get several boards an iteration, to cover this many hands.
const HANDS_AN_ITERATION: usize = 1000;
/// The most canonical infoset-action pairs of a game that is scored during training: a few seconds.
const MAX_SCORED_PAIRS: u128 = 1_000_000_000;
/// The entries in a saved chunk, at most.
const CHUNK_ENTRIES: usize = 1 << 19;

/// Whom the strategy is trained against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// Itself: MCCFR.
    SelfPlay,
    /// An opponent who best responds in the last round: CFR-BR.
    Response,
}

impl Method {
    /// The passes on each board.
    pub(crate) fn passes(self) -> usize {
        self.matchups().len()
    }

    /// Each with the player whom it updates.
    fn matchups(self) -> &'static [(usize, Matchup)] {
        use Matchup::*;
        match self {
            Self::SelfPlay => &[(0, SelfPlay), (1, SelfPlay)],
            Self::Response => &[(0, Responder), (1, Responded), (1, Responder), (0, Responded)],
        }
    }
}

pub(crate) struct Trainer {
    method: Method,
    abstraction: Arc<Abstraction>,
    layouts: Vec<LineGroups>,
    /// By round and player.
    tables: Vec<[Tables; 2]>,
    /// The same for the responders, if the method has any.
    responders: Vec<[Tables; 2]>,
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
    Rows(Rows),
    /// For each entry of each row, a responder's `f32` regret.
    Responder(Rows),
}

#[derive(Clone)]
struct Rows {
    round: usize,
    player: usize,
    rows: std::ops::Range<usize>,
}

impl Rows {
    fn places(&self, layouts: &[LineGroups]) -> impl Iterator<Item = RowPlace> {
        self.rows.clone().map(|row| layouts[self.round].locate(self.player, row))
    }
}

impl Trainer {
    /// The infoset-action pairs of the abstract game.
    pub(crate) fn entries(abstraction: &Abstraction) -> u128 {
        let entries = |layout: LineGroups| layout.rows() as u128 * layout.entries() as u128;
        LineGroups::all(abstraction).into_iter().map(entries).sum()
    }

    /// The most bytes held at once by training and playing, and first by building the abstraction
    /// unless it `is_loaded`.
    pub(crate) fn memory(abstraction: &Abstraction, method: Method, is_loaded: bool) -> u128 {
        let (layouts, hands) =
            (LineGroups::all(abstraction), Dealer::new(abstraction.rules()).hands());
        let responds = method == Method::Response;
        let entry = Tables::BYTES_AN_ENTRY + usize::from(responds) * size_of::<F32x8>();
        let bytes = |layout: &LineGroups| {
            let group = layout.buckets * layout.entries() * entry;
            let row = 2 * layout.stride() * size_of::<f32>();
            layout.groups as u128 * group as u128 + layout.rows() as u128 * row as u128
        };
        let tables =
            layouts.iter().map(bytes).sum::<u128>() + pass::memory(&layouts, hands, responds);
        let (buckets, building) = abstraction.memory();
        u128::from(buckets) + tables.max(if is_loaded { 0 } else { building.into() })
    }

    pub(crate) fn check_memory(
        abstraction: &Abstraction,
        method: Method,
        is_loaded: bool,
        limit: u64,
    ) -> Result<()> {
        let need = Self::memory(abstraction, method, is_loaded);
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
    pub(crate) fn new(abstraction: Abstraction, method: Method, seed: u64) -> Result<Self> {
        let layouts = LineGroups::all(&abstraction);
        let tables = |has_sums: bool| {
            let both =
                |layout| Ok([Tables::new(layout, 0, has_sums)?, Tables::new(layout, 1, has_sums)?]);
            layouts.iter().map(both).collect::<Result<_>>()
        };
        let mut parts = Vec::new();
        for (round, layout) in layouts.iter().enumerate() {
            let step = CHUNK_ENTRIES / layout.stride();
            for start in (0..layout.rows()).step_by(step) {
                let rows = start..layout.rows().min(start + step);
                parts.extend([0, 1].map(|player| Rows { round, player, rows: rows.clone() }));
            }
        }
        let buckets = abstraction.clustered().map(|round| Chunk::Buckets { round });
        let mut chunks: Vec<_> = buckets.chain(parts.iter().cloned().map(Chunk::Rows)).collect();
        let mut responders = Vec::new();
        if method == Method::Response {
            responders = tables(false)?;
            chunks.extend(parts.into_iter().map(Chunk::Responder));
        }
        let by_group =
            |layout: &LineGroups| (0..layout.groups).map(|_| GroupBuffers::default()).collect();
        Ok(Self {
            method,
            tables: tables(true)?,
            responders,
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

    /// Leaves a trainer that is only to be loaded and played.
    pub(crate) fn drop_responders(&mut self) {
        self.responders.clear();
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
        for &(player, matchup) in self.method.matchups() {
            let pass = Pass {
                level: crate::system::simd::level(),
                layouts: &self.layouts,
                board,
                player,
                matchup,
                reach_scale: 1.0 / self.dealer.totals[1 - player],
                chip_scale: 1.0 / largest,
                regret_weight: weight as f32,
                average_weight: weight * weight,
            };
            let mut tables: Vec<_> = self.tables.iter_mut().map(|both| both.each_mut()).collect();
            let responder = if matchup == Matchup::Responder { player } else { 1 - player };
            for (both, responders) in tables.iter_mut().zip(&mut self.responders) {
                both[responder] = &mut responders[responder];
            }
            pass.run(&mut tables, &mut self.by_group);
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

    fn holds_chunk(&self, index: usize) -> bool {
        !self.responders.is_empty() || !matches!(self.chunks.get(index), Some(Chunk::Responder(_)))
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        match self.chunks[index].clone() {
            Chunk::Buckets { round } => self.abstraction.save(round, bytes),
            Chunk::Rows(of) => {
                self.tables[of.round][of.player].save(of.places(&self.layouts), bytes)
            }
            Chunk::Responder(of) => {
                self.responders[of.round][of.player].save(of.places(&self.layouts), bytes)
            }
        }
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let loaded = match self.chunks.get(index).cloned() {
            Some(Chunk::Buckets { round }) => Arc::get_mut(&mut self.abstraction)
                .is_some_and(|abstraction| abstraction.load(round, bytes)),
            Some(Chunk::Rows(of)) => {
                self.tables[of.round][of.player].load(of.places(&self.layouts), bytes)
            }
            Some(Chunk::Responder(of)) => {
                self.responders[of.round][of.player].load(of.places(&self.layouts), bytes)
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
