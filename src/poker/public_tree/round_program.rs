//! One shape of betting, compiled into what the kernels run for one player.
//!
//! The opponent's reach at each showdown takes one lane of a sweep. The player's value at each of
//! its own sequences is then a sum of terms, each a number of chips times one of the sweep's results.

use super::betting_tree::{Decision, RoundBetting};
use crate::game::poker::rules::Rake;
use crate::poker::kernel::{CompiledDecision, Row, Sequence};

/// The ending that says how many chips a payoff is.
#[derive(Clone, Copy, Debug)]
enum Amount {
    Nothing,
    /// A value of the next round, which is in chips already.
    Whole,
    Showdown {
        call: usize,
    },
    /// The player's half of the rake.
    Rake {
        call: usize,
    },
    Fold {
        folder: usize,
        fold: usize,
    },
}

/// Part of the value of one of the player's sequences.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Payoff {
    pub sequence: Sequence,
    /// Its lanes count from the line's first.
    pub row: Row,
    sign: f64,
    amount: Amount,
}

/// One round, from the side of the player whose values are wanted.
#[derive(Clone, Debug)]
pub(in crate::poker) struct RoundProgram {
    player: usize,
    pub decisions: Vec<CompiledDecision>,
    pub entries: usize,
    /// The player's sequence at each closing call.
    pub exits: Vec<Sequence>,
    /// The opponent's sequence whose reach each lane sweeps.
    pub lanes: Vec<Sequence>,
    /// At least one for each sequence, in order.
    pub payoffs: Vec<Payoff>,
}

impl RoundProgram {
    pub(super) fn new(
        betting: &RoundBetting,
        player: usize,
        is_last: bool,
        is_raked: bool,
    ) -> Self {
        let opponent = 1 - player;
        let (mut lanes, mut payoffs) = (Lanes::new(betting, opponent), Vec::new());
        for (call, ending) in betting.calls.iter().enumerate() {
            let sequence = ending.sequences[player];
            let mut pay = |row, sign, amount| payoffs.push(Payoff { sequence, row, sign, amount });
            if !is_last {
                pay(Row::Later(call), 1.0, Amount::Whole);
                continue;
            }
            let lane = lanes.add(ending.sequences[opponent]);
            pay(Row::Showdown(lane), 1.0, Amount::Showdown { call });
            if is_raked {
                pay(Row::Unblocked(lane), -1.0, Amount::Rake { call });
            }
        }
        for (folder, sign) in [(player, -1.0), (opponent, 1.0)] {
            for (fold, ending) in betting.folds[folder].iter().enumerate() {
                let (sequence, amount) = (ending.sequences[player], Amount::Fold { folder, fold });
                for (lane, part) in lanes.express(ending.sequences[opponent]) {
                    let (row, sign) = (Row::Unblocked(lane), sign * part);
                    payoffs.push(Payoff { sequence, row, sign, amount });
                }
            }
        }
        let entries = betting.entries(player);
        let mut is_paid = vec![false; entries + 1];
        payoffs.iter().for_each(|payoff| is_paid[payoff.sequence.index()] = true);
        let row = if lanes.swept.is_empty() { Row::Zero } else { Row::Unblocked(0) };
        let all = [Sequence::EMPTY].into_iter().chain((0..entries).map(Sequence::ending_in));
        for sequence in all.filter(|sequence| !is_paid[sequence.index()]) {
            payoffs.push(Payoff { sequence, row, sign: 0.0, amount: Amount::Nothing });
        }
        payoffs.sort_by_key(|payoff| payoff.sequence);
        let compile = |decision: &Decision| CompiledDecision {
            parent: decision.parent,
            first: decision.first as u16,
            actions: decision.moves.len() as u16,
        };
        Self {
            player,
            decisions: betting.decisions[player].iter().map(compile).collect(),
            entries,
            exits: betting.calls.iter().map(|call| call.sequences[player]).collect(),
            lanes: lanes.swept,
            payoffs,
        }
    }

    /// What each payoff's row is multiplied by, on a line with this `betting` where each player
    /// starts with `stake` in the pot. Chips are multiplied by `scale`.
    pub(super) fn factors(
        &self,
        betting: &RoundBetting,
        stake: f64,
        rake: Option<Rake>,
        scale: f64,
    ) -> impl Iterator<Item = f32> {
        let rake = move |each: f64| rake.map_or(0.0, |rake| rake.of(2.0 * each));
        let shown = move |call: usize| stake + betting.calls[call].put_in[self.player];
        self.payoffs.iter().map(move |payoff| {
            let chips = match payoff.amount {
                Amount::Nothing => 0.0,
                Amount::Whole => return 1.0,
                Amount::Showdown { call } => shown(call) - rake(shown(call)) / 2.0,
                Amount::Rake { call } => rake(shown(call)) / 2.0,
                Amount::Fold { folder, fold } => {
                    let lost = stake + betting.folds[folder][fold].put_in[folder];
                    if folder == self.player { lost } else { lost - rake(lost) }
                }
            };
            (payoff.sign * chips * scale) as f32
        })
    }
}

/// The opponent's sequences whose reach is swept.
struct Lanes<'a> {
    betting: &'a RoundBetting,
    opponent: usize,
    swept: Vec<Sequence>,
    /// By sequence: its first lane, and the decisions that it leads to.
    lane_of: Vec<Option<usize>>,
    next: Vec<Vec<&'a Decision>>,
}

/// Lanes, each with a sign.
type SignedSum = Vec<(usize, f64)>;

impl<'a> Lanes<'a> {
    fn new(betting: &'a RoundBetting, opponent: usize) -> Self {
        let (decisions, sequences) = (&betting.decisions[opponent], betting.entries(opponent) + 1);
        let mut next = vec![Vec::new(); sequences];
        decisions.iter().for_each(|decision| next[decision.parent.index()].push(decision));
        Self { betting, opponent, swept: Vec::new(), lane_of: vec![None; sequences], next }
    }

    fn add(&mut self, sequence: Sequence) -> usize {
        self.lane_of[sequence.index()].get_or_insert(self.swept.len());
        self.swept.push(sequence);
        self.swept.len() - 1
    }

    /// The reach of `sequence` as a signed sum of lanes, adding one only where it must. A fold
    /// usually needs none: it is what entered its decision less what called or raised.
    fn express(&mut self, sequence: Sequence) -> SignedSum {
        let known = self.known(sequence).or_else(|| self.remainder(sequence.entry()?));
        known.unwrap_or_else(|| vec![(self.add(sequence), 1.0)])
    }

    /// `sequence` as a lane, or as the sum of all the moves of a decision that follows it.
    fn known(&self, sequence: Sequence) -> Option<SignedSum> {
        let all_moves = |decision: &&Decision| {
            self.lane_of[decision.sequences()].iter().map(|&lane| Some((lane?, 1.0))).collect()
        };
        let own = self.lane_of[sequence.index()].map(|lane| vec![(lane, 1.0)]);
        own.or_else(|| self.next[sequence.index()].iter().find_map(all_moves))
    }

    fn remainder(&self, entry: usize) -> Option<SignedSum> {
        let decision = self.betting.decision_of(self.opponent, entry);
        let mut sum = self.known(decision.parent)?;
        for other in decision.entries().filter(|&other| other != entry) {
            sum.push((self.lane_of[Sequence::ending_in(other).index()]?, -1.0));
        }
        Some(sum)
    }
}
