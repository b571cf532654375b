//! The kernels' source for one game: its plans as constants, before code that serves all games.

use super::census::{Census, Level, private_cards};
use super::gpu::{Arguments, Capacity};
use super::lists::{Giver, Run, Taker};
use super::nodes::Node;
use crate::poker::kernel::{Choice, LANES, MASS_ROWS};
use crate::poker::layout::Layout;
use crate::poker::options::{AVERAGE, FORECAST, Options, REGRETS};
use crate::poker::plan::Plan;
use crate::{Error, Result};

const TYPES: &str = include_str!("kernels/types.cu");
const CODE: [&str; 3] = [
    include_str!("kernels/regret.cu"),
    include_str!("kernels/sweep.cu"),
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
    Open,
    /// Takes the values up.
    Settle,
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
        let function = if phase == Phase::Open { "open_round" } else { "settle_round" };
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
    /// The channels swept together.
    pub group: usize,
    pub resident_blocks: usize,
}

impl Shape {
    fn new(level: &Level, player: usize, plan: &Plan, capacity: &Capacity) -> Result<Self> {
        let channel_bytes = level.sweep_cells[1 - player] * size_of::<f32>();
        let size_bytes = level.hands[1 - player] * size_of::<f32>();
        let most = capacity.shared_a_block.saturating_sub(size_bytes) / channel_bytes;
        if most == 0 {
            return Err(Error::Unsupported(format!(
                "{} has too little shared memory for this game; leave out --device",
                capacity.name
            )));
        }
        let channels = plan.channels().len().max(1);
        let group = channels.div_ceil(channels.div_ceil(most));
        let shared_bytes = size_bytes + group * channel_bytes;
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
        layout: &Layout,
        options: &Options,
        census: &Census,
        capacity: &Capacity,
    ) -> Result<Self> {
        let (mut kernels, mut plans) = (Vec::new(), String::new());
        for (index, level) in census.levels.iter().enumerate() {
            let is_last = layout.is_last(index + 1);
            let mut sides = Vec::new();
            for (player, plan) in layout.stages[index + 1].plans.iter().enumerate() {
                let shape = Shape::new(level, player, plan, capacity)?;
                sides.push(constant(plan, shape, level.hands[player], is_last));
                for learns in [true, false] {
                    let kernel = |phase| Kernel { phase, level: index, player, learns };
                    kernels.push((kernel(Phase::Settle), shape));
                    if !is_last {
                        kernels.push((kernel(Phase::Open), Shape { shared_bytes: 0, ..shape }));
                    }
                }
            }
            plans += &format!("    {{{}}},\n", sides.join(",\n     "));
        }
        let plans = format!("__device__ constexpr Plan PLANS[][2] = {{\n{plans}}};\n");
        let mut source = [&preamble(layout, options, census), TYPES, &sizes(), &plans].join("\n");
        source.extend(CODE);
        source.extend(kernels.iter().map(|&(kernel, shape)| kernel.definition(shape)));
        Ok(Self { source, kernels })
    }
}

fn preamble(layout: &Layout, options: &Options, census: &Census) -> String {
    let plans = || layout.stages[1..].iter().flat_map(|stage| &stage.plans);
    let most = |count: fn(&Plan) -> usize| plans().map(count).fold(1, usize::max);
    let constants = [
        ("PRIVATE_CARDS", private_cards(layout)),
        ("LANES", LANES),
        ("WARP", WARP),
        ("REGRETS", REGRETS),
        ("AVERAGE", AVERAGE),
        ("FORECAST", FORECAST),
        ("PLAYED", options.played()),
        ("MOST_CHOICES", most(|plan| plan.choices.len())),
        ("MOST_CALLS", most(|plan| plan.exits.len())),
        ("MOST_CHANNELS", most(|plan| plan.channels().len())),
        ("MOST_TERMS", census.levels.iter().flat_map(|level| level.terms).fold(1, usize::max)),
    ];
    let constants = constants.map(|(name, value)| format!("constexpr int {name} = {value};\n"));
    let unroll = if most(|plan| plan.entries) <= MOST_UNROLLED_ENTRIES { "" } else { " 1" };
    format!(
        "{}typedef struct {:?} Regret;\ntypedef struct {:?} Average;\n\
         #define UNROLLED _Pragma(\"unroll{unroll}\")\n#define ROLLED _Pragma(\"unroll 1\")\n",
        constants.concat(),
        options.format(REGRETS),
        options.format(AVERAGE)
    )
}

/// Makes the compiler check that the host and the kernels agree on what they exchange.
fn sizes() -> String {
    let sizes = [
        ("Arguments", size_of::<Arguments>()),
        ("Node", size_of::<Node>()),
        ("Taker", size_of::<Taker>()),
        ("Giver", size_of::<Giver>()),
        ("Run", size_of::<Run>()),
    ];
    sizes.map(|(name, size)| format!("static_assert(sizeof({name}) == {size});\n")).concat()
}

/// The initialiser of the kernels' `Plan`.
fn constant(plan: &Plan, shape: Shape, hands: usize, is_last: bool) -> String {
    let choice =
        |Choice { parent, first, actions }: &Choice| format!("{{{parent}, {first}, {actions}}}");
    let (mut terms, mut slot) = (Vec::new(), 0);
    for term in plan.terms(0, 0.0, 0.0) {
        let (row, index) = match usize::from(term.row) {
            row if row >= MASS_ROWS => ("MASS", row - MASS_ROWS),
            row => (if is_last { "EDGE" } else { "LATER" }, row),
        };
        terms.push(format!("{{{slot}, {row}, {index}}}"));
        slot += usize::from(term.ends_slot);
    }
    let counts = [
        plan.choices.len(),
        plan.entries,
        plan.exits.len(),
        plan.channels().len(),
        terms.len(),
        shape.group,
        shape.threads,
        hands,
    ];
    format!(
        "{{{}, {{{}}}, {{{}}}, {{{}}}, {{{}}}}}",
        commas(counts),
        commas(plan.choices.iter().map(choice)),
        commas(&plan.exits),
        commas(plan.channels()),
        commas(terms)
    )
}

fn commas(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
