//! A round's folds and showdowns as [`Coefficients`]: what each bucket pays to each pure strategy.
//!
//! In limit poker, once a player has moved in a round, only the opponent's one raise gives it another
//! turn. So a pure strategy from a first decision on, such as "bet, and fold if raised", is a single
//! sequence that no decision follows.

use std::ops::Range;

use fearless_simd::{Level, f32x8, prelude::*};

use crate::poker::kernel::Sequence;
use crate::poker::kernel::bucket_showdown::{Coefficients, PureStrategies, STRATEGIES};
use crate::poker::kernel::f32x8::{F32x8, LINE_LANES};
use crate::poker::kernel::lanes::{flush, with_simd};
use crate::poker::public_tree::{Decision, Ending, RoundBetting};

/// What each player has in the pot when the round begins, on the line in each lane.
pub(in crate::poker) struct Stakes {
    pub chips: [f64; LINE_LANES],
    /// The factor on all chips.
    scale: f64,
}

impl Stakes {
    pub(in crate::poker) fn none(scale: f64) -> Self {
        Self { chips: [0.0; LINE_LANES], scale }
    }

    fn with(&self, put_in: f64, sign: f64) -> F32x8 {
        F32x8(self.chips.map(|chips| (sign * (chips + put_in) * self.scale) as f32))
    }
}

/// A round's payoffs, from the side of the player whose values are wanted.
pub(in crate::poker) struct TerminalPayoffs {
    player: usize,
    /// How many sequences each player has.
    sequences: [usize; 2],
    terminals: Vec<Terminal>,
    /// For each of the player's later decisions, the sequence that leads to it and its own.
    later_decisions: Vec<(usize, Range<usize>)>,
    /// The pure strategies of each sweep, and whether they are the last of their first decision.
    sweeps: Vec<(Vec<usize>, bool)>,
}

/// A pure strategy, and where a sweep has its values.
pub(in crate::poker) struct PureStrategy {
    pub sequence: usize,
    pub sweep: usize,
    pub place: usize,
}

/// A fold or a showdown, with each side's sequence.
struct Terminal {
    mine: usize,
    theirs: usize,
    put_in: f64,
    /// The signs of its parts in `low` and in `step`.
    signs: [f64; 2],
}

impl TerminalPayoffs {
    /// Takes the folds and `showdowns` that follow a move of `player`, where the opponent's sequence
    /// `is_played`.
    pub(in crate::poker) fn new(
        betting: &RoundBetting,
        player: usize,
        showdowns: &[Ending],
        is_played: impl Fn(usize) -> bool,
    ) -> Self {
        let terminal = |ending: &Ending, payer: usize, signs| {
            let [mine, theirs] = [player, 1 - player].map(|side| ending.sequences[side].index());
            Terminal { mine, theirs, put_in: ending.put_in[payer], signs }
        };
        let shown = showdowns.iter().map(|call| terminal(call, player, [-1.0, 1.0]));
        let lost = betting.folds[player].iter().map(|fold| terminal(fold, player, [-1.0, 0.0]));
        let won =
            betting.folds[1 - player].iter().map(|fold| terminal(fold, 1 - player, [1.0, 0.0]));
        let mut terminals: Vec<_> = shown.chain(lost).chain(won).collect();
        terminals.retain(|terminal| terminal.mine > 0 && is_played(terminal.theirs));
        let decisions = &betting.decisions[player];
        let later = decisions.iter().filter(|decision| decision.parent != Sequence::EMPTY);
        Self {
            player,
            sequences: [0, 1].map(|side| betting.entries(side) + 1),
            later_decisions: later.map(|of| (of.parent.index(), of.sequences())).collect(),
            sweeps: sweeps(decisions, &terminals),
            terminals,
        }
    }

    /// The sequences that are the pure strategies of each sweep.
    pub(in crate::poker) fn pure_strategies(&self) -> impl Iterator<Item = &[usize]> {
        self.sweeps.iter().map(|(strategies, _)| &strategies[..])
    }

    /// The pure strategies that each of the player's first decisions chooses among.
    pub(in crate::poker) fn by_first_decision(&self) -> Vec<Vec<PureStrategy>> {
        let (mut all, mut own) = (Vec::new(), Vec::new());
        for (sweep, (strategies, ends_decision)) in self.sweeps.iter().enumerate() {
            let placed = |(place, &sequence)| PureStrategy { sequence, sweep, place };
            own.extend(strategies.iter().enumerate().map(placed));
            all.extend(ends_decision.then(|| std::mem::take(&mut own)));
        }
        all
    }

    /// How many sequences the player has.
    pub(in crate::poker) fn sequences(&self) -> usize {
        self.sequences[self.player]
    }

    /// The sweeps for buckets that have `played` each sequence with these probabilities, by player
    /// and laid out `[bucket][sequence]`. Their numbers are kept in `coefficients`.
    pub(in crate::poker) fn sweeps<'a>(
        &self,
        level: Level,
        stakes: &Stakes,
        played: &[Vec<F32x8>; 2],
        coefficients: &'a mut Vec<Coefficients>,
    ) -> Vec<PureStrategies<'a>> {
        let [mine, theirs] = [self.player, 1 - self.player]
            .map(|side| played[side].chunks_exact(self.sequences[side]));
        let buckets = mine.len();
        let needed = coefficients.len().max(self.sweeps.len() * buckets);
        coefficients.resize(needed, Coefficients::default());
        let amount = |of: &Terminal| of.signs.map(|sign| stakes.with(of.put_in, sign));
        let amounts: Vec<_> = self.terminals.iter().map(amount).collect();
        let mut sums = vec![[F32x8::ZERO; 2]; self.sequences[self.player]];
        with_simd!(level, simd => for (bucket, (mine, theirs)) in mine.zip(theirs).enumerate() {
            self.add_up(simd, &amounts, theirs, &mut sums);
            for (sweep, (strategies, _)) in self.sweeps.iter().enumerate() {
                let Coefficients { low, step, probability } = &mut coefficients[sweep * buckets + bucket];
                for index in 0..STRATEGIES {
                    // Spare places repeat the first strategy, and are never played.
                    let strategy = strategies.get(index);
                    [low[index], step[index]] = sums[*strategy.unwrap_or(&strategies[0])];
                    probability[index] = strategy.map_or(F32x8::ZERO, |&own| mine[own]);
                }
            }
        });
        let sweep =
            |(coefficients, &(_, ends_decision))| PureStrategies { coefficients, ends_decision };
        coefficients.chunks(buckets.max(1)).zip(&self.sweeps).map(sweep).collect()
    }

    /// Sets `sums` to the `low` and `step` of all the terminals on the way to each sequence.
    #[inline(always)]
    fn add_up<S: Simd>(
        &self,
        simd: S,
        amounts: &[[F32x8; 2]],
        theirs: &[F32x8],
        sums: &mut [[F32x8; 2]],
    ) {
        sums.fill([F32x8::ZERO; 2]);
        for (terminal, [low, step]) in self.terminals.iter().zip(amounts) {
            let (reach, sums) = (theirs[terminal.theirs].get(simd), &mut sums[terminal.mine]);
            sums[0].add(simd, reach * low.get(simd));
            sums[1].add(simd, reach * step.get(simd));
        }
        for (parent, sequences) in &self.later_decisions {
            let [low, step] = sums[*parent];
            for sums in &mut sums[sequences.clone()] {
                sums[0].add(simd, low.get(simd));
                sums[1].add(simd, step.get(simd));
            }
        }
    }
}

/// Turns each move's probability into that of the whole sequence that ends with it.
#[inline(always)]
pub(in crate::poker) fn to_sequences<S: Simd>(
    simd: S,
    decisions: &[Decision],
    played: &mut [F32x8],
) {
    played[0].set(f32x8::splat(simd, 1.0));
    for decision in decisions {
        let before = played[decision.parent.index()].get(simd);
        for probability in &mut played[decision.sequences()] {
            probability.set(flush(probability.get(simd) * before));
        }
    }
}

/// The pure strategies of each first decision, a sweep's worth at a time. Decisions that lead to no
/// terminal are left out.
fn sweeps(decisions: &[Decision], terminals: &[Terminal]) -> Vec<(Vec<usize>, bool)> {
    let mut sweeps = Vec::new();
    for first in decisions.iter().filter(|decision| decision.parent == Sequence::EMPTY) {
        let all = strategies_from(first, decisions, terminals);
        let count = all.len().div_ceil(STRATEGIES);
        sweeps.extend(all.chunks(STRATEGIES).zip(1..).map(|(some, n)| (some.to_vec(), n == count)));
    }
    sweeps
}

fn strategies_from(decision: &Decision, all: &[Decision], terminals: &[Terminal]) -> Vec<usize> {
    let (mut strategies, mut is_met) = (Vec::new(), false);
    for own in decision.sequences() {
        let next = all.iter().find(|next| next.parent.index() == own);
        let later = next.map_or_else(Vec::new, |next| strategies_from(next, all, terminals));
        is_met |= !later.is_empty() || terminals.iter().any(|terminal| terminal.mine == own);
        strategies.extend(if later.is_empty() { vec![own] } else { later });
    }
    if is_met { strategies } else { Vec::new() }
}
