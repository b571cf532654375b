//! A round's betting table, compiled into what the kernels run for one player.

use super::betting_table::{self, Decision, Ending, RoundTable};
use super::kernel::{Choice, LANES, MASS_ROWS, Term};

/// The most lines that share a call of the kernels. More would fill the sweeps' lanes better, but
/// overflow the second-level cache.
pub(super) const MAX_BATCH: usize = 4;

/// A row of results that a payoff is a multiple of.
#[derive(Clone, Copy, Debug)]
enum Row {
    Edge(usize),
    Mass(usize),
    /// The value of the next round after this closing call.
    Later(usize),
}

/// `sign * (stake + put_in)` times a row; a later value counts once, whatever the stake.
#[derive(Clone, Copy, Debug)]
struct Payoff {
    slot: u8,
    row: Row,
    sign: f64,
    put_in: f64,
}

/// One round, from the side of the player whose values are wanted.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub choices: Vec<Choice>,
    pub entries: usize,
    /// The player's slot at each closing call.
    pub exits: Vec<u8>,
    /// How many lines to run at once.
    pub batch: usize,
    /// For a full batch, the opponent's slots that each sweep takes.
    groups: Vec<[u8; LANES]>,
    /// The sweep channels of one line.
    channels: usize,
    /// At least one for each slot, in order.
    payoffs: Vec<Payoff>,
}

fn slot(entry: Option<usize>) -> u8 {
    betting_table::slot(entry) as u8
}

impl Plan {
    pub(super) fn new(table: &RoundTable, player: usize, is_last: bool) -> Self {
        let opponent = 1 - player;
        let mut channels = Channels { decisions: &table.decisions[opponent], slots: Vec::new() };
        let mut payoffs = Vec::new();
        let mut pay = |ending: &Ending, row, sign, payer: usize| {
            let (slot, put_in) = (slot(ending.last[player]), ending.put_in[payer]);
            payoffs.push(Payoff { slot, row, sign, put_in });
        };
        for (index, call) in table.calls.iter().enumerate() {
            let row = if is_last {
                Row::Edge(channels.add(call.last[opponent]))
            } else {
                Row::Later(index)
            };
            pay(call, row, 1.0, player);
        }
        for (folder, sign) in [(player, -1.0), (opponent, 1.0)] {
            for fold in &table.folds[folder] {
                for (channel, part) in channels.express(fold.last[opponent]) {
                    pay(fold, Row::Mass(channel), sign * part, folder);
                }
            }
        }
        let batch = if is_last { best_batch(channels.slots.len()) } else { 1 };
        let choice = |decision: &Decision| Choice {
            parent: slot(decision.parent),
            first: decision.first as u8,
            actions: decision.moves.len() as u8,
        };
        Self {
            choices: table.decisions[player].iter().map(choice).collect(),
            entries: table.entries(player),
            exits: table.calls.iter().map(|call| slot(call.last[player])).collect(),
            batch,
            groups: channels.groups(batch, table.entries(opponent) + 1),
            channels: channels.slots.len(),
            payoffs: for_every_slot(payoffs, table.entries(player) + 1),
        }
    }

    /// The opponent's slots that each sweep takes when `lines` run at once.
    pub(super) fn groups(&self, lines: usize) -> &[[u8; LANES]] {
        &self.groups[..(lines * self.channels).div_ceil(LANES)]
    }

    /// The opponent's slot in each channel of one line.
    #[cfg(any(test, feature = "cuda"))]
    pub(super) fn channels(&self) -> &[u8] {
        &self.groups.as_flattened()[..self.channels]
    }

    /// The terms of a line that the opponent never reaches, where nothing is won or lost.
    pub(super) fn idle_terms(&self) -> impl Iterator<Item = Term> {
        (0..=self.entries as u8).map(|_| Term {
            row: MASS_ROWS as u8,
            factor: 0.0,
            ends_slot: true,
        })
    }

    /// The terms of the `index`-th line of a batch, on which each player has `stake` in the pot.
    /// Chips are multiplied by `scale`.
    pub(super) fn terms(&self, index: usize, stake: f64, scale: f64) -> impl Iterator<Item = Term> {
        let first = index * self.channels;
        self.payoffs.iter().enumerate().map(move |(place, payoff)| {
            let chips = payoff.sign * (stake + payoff.put_in) * scale;
            let (row, factor) = match payoff.row {
                Row::Edge(channel) => (first + channel, chips),
                Row::Mass(channel) => (MASS_ROWS + first + channel, chips),
                Row::Later(call) => (call, 1.0),
            };
            let ends_slot = self.payoffs.get(place + 1).is_none_or(|next| next.slot != payoff.slot);
            Term { row: row as u8, factor: factor as f32, ends_slot }
        })
    }
}

/// The batch that wastes the fewest lanes within two sweeps.
fn best_batch(channels: usize) -> usize {
    let fitting = (1..=MAX_BATCH).filter(|lines| lines * channels <= 2 * LANES);
    let lanes_a_line = |lines: &usize| (lines * channels).next_multiple_of(LANES) * 1000 / lines;
    fitting.min_by_key(lanes_a_line).unwrap_or(1)
}

/// Sorts the payoffs by slot, and gives a slot that has none a payoff of nothing.
fn for_every_slot(mut payoffs: Vec<Payoff>, slots: usize) -> Vec<Payoff> {
    for slot in 0..slots as u8 {
        if payoffs.iter().all(|payoff| payoff.slot != slot) {
            payoffs.push(Payoff { slot, row: Row::Mass(0), sign: 0.0, put_in: 0.0 });
        }
    }
    payoffs.sort_by_key(|payoff| payoff.slot);
    payoffs
}

/// The opponent's sequences whose reach is swept.
struct Channels<'a> {
    decisions: &'a [Decision],
    slots: Vec<Option<usize>>,
}

type Signed = Vec<(usize, f64)>;

impl Channels<'_> {
    fn add(&mut self, entry: Option<usize>) -> usize {
        self.slots.push(entry);
        self.slots.len() - 1
    }

    /// The reach of `entry` as a signed sum of channels, adding one only where it must. A fold
    /// usually needs none: it is what entered its decision less what called or raised.
    fn express(&mut self, entry: Option<usize>) -> Signed {
        let known = self.known(entry).or_else(|| self.remainder(entry?));
        known.unwrap_or_else(|| vec![(self.add(entry), 1.0)])
    }

    fn channel(&self, entry: Option<usize>) -> Option<usize> {
        self.slots.iter().position(|&slot| slot == entry)
    }

    /// `entry` as a channel, or as the sum of all the moves of a decision that follows it.
    fn known(&self, entry: Option<usize>) -> Option<Signed> {
        let all_moves = |decision: &Decision| {
            decision.entries().map(|move_| Some((self.channel(Some(move_))?, 1.0))).collect()
        };
        let mut next = self.decisions.iter().filter(|decision| decision.parent == entry);
        self.channel(entry).map(|channel| vec![(channel, 1.0)]).or_else(|| next.find_map(all_moves))
    }

    fn remainder(&self, entry: usize) -> Option<Signed> {
        let decision =
            self.decisions.iter().find(|decision| decision.entries().contains(&entry))?;
        let mut sum = self.known(decision.parent)?;
        for other in decision.entries().filter(|&other| other != entry) {
            sum.push((self.channel(Some(other))?, -1.0));
        }
        Some(sum)
    }

    fn groups(&self, batch: usize, slots_a_line: usize) -> Vec<[u8; LANES]> {
        let shifted =
            |line: usize| self.slots.iter().map(move |&s| (line * slots_a_line) as u8 + slot(s));
        let mut slots: Vec<u8> = (0..batch).flat_map(shifted).collect();
        slots.resize(slots.len().next_multiple_of(LANES), 0);
        slots.as_chunks().0.to_vec()
    }
}
