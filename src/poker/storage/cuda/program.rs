//! The kernels' source for one game: its round programs as constants, before code that serves all games.

use super::counts::{Counts, Level, private_cards};
use super::gpu::{Arguments, Capacity};
use super::lists::{OpponentHand, OwnHand, Run};
use super::nodes::Node;
use crate::poker::kernel::{CompiledDecision, LANES, Row, Sequence};
use crate::poker::options::{Options, Table};
use crate::poker::public_tree::{PublicTree, RoundProgram};
use crate::{Error, Result};

const TYPES: &str = include_str!("kernels/types.cu");
const CODE: [&str; 3] = [
    include_str!("kernels/regret.cu"),
    include_str!("kernels/showdown.cu"),
    include_str!("kernels/round.cu"),
];

const WARP: usize = 32;

/// The most threads planned for a multiprocessor, whose 65,536 registers then give each thread 80.
const RESIDENT_THREADS: usize = 768;

/// No device is asked to hold more blocks at once.
const MOST_RESIDENT_BLOCKS: usize = 8;

/// The shared memory that the driver keeps for itself in each block.
const SYSTEM_SHARED_BYTES: usize = 1024;

/// Rounds with more entries, those capped above 8 bets, keep a hand's numbers in local memory.
/// Unrolling them would take long to compile, and only spill.
const MOST_UNROLLED_ENTRIES: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// Takes the reach down to the next round.
    Forward,
    /// Takes the values up.
    Backward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kernel {
    pub phase: Phase,
    pub level: usize,
    pub player: usize,
    pub learns: bool,
}

impl Kernel {
    pub(super) fn name(self) -> String {
        let Self { phase, level, player, learns } = self;
        let pass = if learns { "learn" } else { "score" };
        format!("{phase:?}_{pass}_{level}_{player}").to_lowercase()
    }

    fn definition(self, shape: Shape) -> String {
        let Self { phase, level, player, learns } = self;
        let function = if phase == Phase::Forward { "forward" } else { "backward" };
        let pass = if learns { "Learning" } else { "Scoring" };
        format!(
            "extern \"C\" __global__ void __launch_bounds__({}, {}) {}(const Arguments args) {{\n    \
             {function}<Side<{level}, {player}>, {pass}>(args);\n}}\n",
            shape.threads,
            shape.resident_blocks,
            self.name()
        )
    }
}

/// The size of a kernel's blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub threads: usize,
    pub shared_bytes: usize,
    /// The ranges swept together.
    pub group: usize,
    pub resident_blocks: usize,
}

impl Shape {
    fn new(
        level: &Level,
        player: usize,
        program: &RoundProgram,
        capacity: &Capacity,
    ) -> Result<Self> {
        let range_bytes = level.sweep_cells[1 - player] * size_of::<f32>();
        let size_bytes = level.hands[1 - player] * size_of::<f32>();
        let most = capacity.shared_a_block.saturating_sub(size_bytes) / range_bytes;
        if most == 0 {
            return Err(Error::Unsupported(format!(
                "{} has too little shared memory for this game; leave out ‹device›",
                capacity.name
            )));
        }
        let ranges = program.lanes.len().max(1);
        let group = ranges.div_ceil(ranges.div_ceil(most));
        let shared_bytes = size_bytes + group * range_bytes;
        let fitting =
            (capacity.shared_a_multiprocessor / (shared_bytes + SYSTEM_SHARED_BYTES)).max(1);
        let hands = level.hands[0].max(level.hands[1]).max(1);
        let threads = match fitting {
            // Even turns need fewer threads, which leaves each more registers.
            1 => hands.div_ceil(hands.div_ceil(RESIDENT_THREADS)).next_multiple_of(WARP),
            // One block reads its tables while another sums.
            _ => hands.next_multiple_of(WARP).min(RESIDENT_THREADS / 2),
        };
        let resident_blocks = fitting.min(RESIDENT_THREADS / threads).min(MOST_RESIDENT_BLOCKS);
        Ok(Self { threads, shared_bytes, group, resident_blocks })
    }
}

pub(super) struct Program {
    pub source: String,
    pub kernels: Vec<(Kernel, Shape)>,
}

impl Program {
    pub(super) fn new(
        tree: &PublicTree,
        options: &Options,
        counts: &Counts,
        capacity: &Capacity,
    ) -> Result<Self> {
        let (mut kernels, mut programs) = (Vec::new(), String::new());
        for (index, level) in counts.levels.iter().enumerate() {
            let is_last = tree.is_last(index + 1);
            let mut sides = Vec::new();
            for player in 0..2 {
                let program = tree.program(index + 1, 0, player);
                let shape = Shape::new(level, player, program, capacity)?;
                sides.push(constant(program, shape, level.hands[player]));
                for learns in [true, false] {
                    let kernel = |phase| Kernel { phase, level: index, player, learns };
                    kernels.push((kernel(Phase::Backward), shape));
                    if !is_last {
                        kernels.push((kernel(Phase::Forward), Shape { shared_bytes: 0, ..shape }));
                    }
                }
            }
            programs += &format!("    {{{}}},\n", sides.join(",\n     "));
        }
        let programs =
            format!("__device__ constexpr RoundProgram PROGRAMS[][2] = {{\n{programs}}};\n");
        let mut source = [&preamble(tree, options, counts), TYPES, &sizes(), &programs].join("\n");
        source.extend(CODE);
        source.extend(kernels.iter().map(|&(kernel, shape)| kernel.definition(shape)));
        Ok(Self { source, kernels })
    }
}

fn preamble(tree: &PublicTree, options: &Options, counts: &Counts) -> String {
    let programs = || {
        (1..tree.rounds.len()).flat_map(|depth| [0, 1].map(|player| tree.program(depth, 0, player)))
    };
    let most = |count: fn(&RoundProgram) -> usize| programs().map(count).fold(1, usize::max);
    let constants = [
        ("PRIVATE_CARDS", private_cards(tree)),
        ("LANES", LANES),
        ("WARP", WARP),
        ("REGRETS", Table::Regrets as usize),
        ("AVERAGE", Table::Average as usize),
        ("PREDICTION", Table::Prediction as usize),
        ("PLAYED", options.played() as usize),
        ("MOST_DECISIONS", most(|program| program.decisions.len())),
        ("MOST_CALLS", most(|program| program.exits.len())),
        ("MOST_RANGES", most(|program| program.lanes.len())),
        ("MOST_TERMS", counts.levels.iter().flat_map(|level| level.terms).fold(1, usize::max)),
    ];
    let constants = constants.map(|(name, value)| format!("constexpr int {name} = {value};\n"));
    let unroll = if most(|program| program.entries) <= MOST_UNROLLED_ENTRIES { "" } else { " 1" };
    format!(
        "{}typedef struct {:?} Regret;\ntypedef struct {:?} Average;\n\
         #define UNROLLED _Pragma(\"unroll{unroll}\")\n#define ROLLED _Pragma(\"unroll 1\")\n",
        constants.concat(),
        options.format(Table::Regrets),
        options.format(Table::Average)
    )
}

/// Makes the compiler check that the host and the kernels agree on what they exchange.
fn sizes() -> String {
    let sizes = [
        ("Arguments", size_of::<Arguments>()),
        ("Node", size_of::<Node>()),
        ("OwnHand", size_of::<OwnHand>()),
        ("OpponentHand", size_of::<OpponentHand>()),
        ("Run", size_of::<Run>()),
    ];
    sizes.map(|(name, size)| format!("static_assert(sizeof({name}) == {size});\n")).concat()
}

/// The initialiser of the kernels' `RoundProgram`.
fn constant(program: &RoundProgram, shape: Shape, hands: usize) -> String {
    let decision = |CompiledDecision { parent, first, actions }: &CompiledDecision| {
        format!("{{{}, {first}, {actions}}}", parent.index())
    };
    let terms = program.payoffs.iter().map(|payoff| {
        let (row, index) = match payoff.row {
            // With no ranges to sweep, the kernels read this row as zero.
            Row::Zero => ("UNBLOCKED", 0),
            Row::Showdown(lane) => ("SHOWDOWN", lane),
            Row::Unblocked(lane) => ("UNBLOCKED", lane),
            Row::Later(call) => ("LATER", call),
        };
        format!("{{{}, {row}, {index}}}", payoff.sequence.index())
    });
    let indices = |sequences: &[Sequence]| commas(sequences.iter().map(|of| of.index()));
    let counts = [
        program.decisions.len(),
        program.entries,
        program.exits.len(),
        program.lanes.len(),
        terms.len(),
        shape.group,
        shape.threads,
        hands,
    ];
    format!(
        "{{{}, {{{}}}, {{{}}}, {{{}}}, {{{}}}}}",
        commas(counts),
        commas(program.decisions.iter().map(decision)),
        indices(&program.exits),
        indices(&program.lanes),
        commas(terms)
    )
}

fn commas(hands: impl IntoIterator<Item: ToString>) -> String {
    hands.into_iter().map(|hand| hand.to_string()).collect::<Vec<_>>().join(", ")
}
