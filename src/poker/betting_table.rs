//! The betting of a heads-up game as a table, one round at a time.
//!
//! A *line* is one way to reach the start of a round, and a round's betting is the same on all of
//! them. Line `l` and the `c`-th of its `n` closing calls lead to line `l * n + c` of the next.

use std::ops::Range;

use crate::game::poker::betting::{Betting, Move};
use crate::game::poker::rules::Rules;

/// A point in a round where a player acts.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    /// The round's moves so far.
    pub history: Vec<Move>,
    pub moves: &'static [Move],
    /// The entry of the first move, among those of this player in this round.
    pub first: usize,
    /// The entry of the player's previous move in this round.
    pub parent: Option<usize>,
}

impl Decision {
    /// The entries of its moves.
    pub(crate) fn entries(&self) -> Range<usize> {
        self.first..self.first + self.moves.len()
    }

    /// The [slots](slot) of its moves.
    pub(crate) fn slots(&self) -> Range<usize> {
        self.first + 1..self.first + 1 + self.moves.len()
    }

    /// The betting at this decision, in a round that began at `start`.
    pub(crate) fn after(&self, rules: &Rules, start: Betting) -> Betting {
        play(rules, start, &self.history)
    }
}

/// Numbers a player's sequences in a round by their last `entry`, after 0 for not having moved.
pub(crate) fn slot(entry: Option<usize>) -> usize {
    entry.map_or(0, |entry| entry + 1)
}

/// A way for a round to end.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub history: Vec<Move>,
    /// The entry of each player's last move.
    pub last: [Option<usize>; 2],
    /// The chips that each player added in this round; in the first, blinds included.
    pub put_in: [f64; 2],
}

/// One round's betting. Decisions come after those that lead to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoundTable {
    pub decisions: [Vec<Decision>; 2],
    /// The endings in which each player folds.
    pub folds: [Vec<Ending>; 2],
    /// The endings in a showdown, or in the next round.
    pub calls: Vec<Ending>,
}

impl RoundTable {
    /// The actions of `player`, over all the round's decisions.
    pub(crate) fn entries(&self, player: usize) -> usize {
        self.decisions[player].last().map_or(0, |last| last.entries().end)
    }

    /// A round with no decisions, which only leads to the next.
    pub(super) fn passage() -> Self {
        let through = Ending { history: Vec::new(), last: [None; 2], put_in: [0.0; 2] };
        Self { calls: vec![through], ..Self::default() }
    }

    fn grow(&mut self, rules: &Rules, start: &Betting, now: Betting, last: [Option<usize>; 2]) {
        let round = start.round();
        let history: Vec<Move> = now.moves_in(round).collect();
        let Some(player) = now.actor().filter(|_| now.round() == round) else {
            let before = if round == 0 { 0.0 } else { start.spent(0) };
            let ending = Ending { history, last, put_in: [0, 1].map(|p| now.spent(p) - before) };
            return match (0..2).find(|&player| now.has_folded(player)) {
                Some(folder) => self.folds[folder].push(ending),
                None => self.calls.push(ending),
            };
        };
        let (moves, first) = (now.legal(rules), self.entries(player));
        self.decisions[player].push(Decision { history, moves, first, parent: last[player] });
        for (index, &chosen) in moves.iter().enumerate() {
            let mut last = last;
            last[player] = Some(first + index);
            self.grow(rules, start, now.after(rules, chosen), last);
        }
    }
}

/// The betting of every round.
#[derive(Clone, Debug)]
pub(crate) struct BettingTable {
    pub rounds: Vec<RoundTable>,
}

impl BettingTable {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut start = Betting::new(rules);
        let rounds = rules.rounds.iter().map(|_| {
            let mut table = RoundTable::default();
            table.grow(rules, &start, start, [None; 2]);
            start = play(rules, start, &table.calls[0].history);
            table
        });
        Self { rounds: rounds.collect() }
    }

    /// The number of lines that reach `round`.
    pub(crate) fn lines(&self, round: usize) -> usize {
        self.rounds[..round].iter().map(|table| table.calls.len()).product()
    }

    /// The line on which `betting` reached `round`.
    pub(crate) fn line(&self, betting: &Betting, round: usize) -> usize {
        self.rounds[..round].iter().enumerate().fold(0, |line, (earlier, table)| {
            let taken = |call: &Ending| betting.moves_in(earlier).eq(call.history.iter().copied());
            line * table.calls.len() + table.calls.iter().take_while(|call| !taken(call)).count()
        })
    }

    /// The decision that follows `betting`, which must not be over.
    pub(crate) fn decision(&self, betting: &Betting) -> &Decision {
        let moves = || betting.moves_in(betting.round());
        let mut all = self.rounds[betting.round()].decisions.iter().flatten();
        all.find(|decision| moves().eq(decision.history.iter().copied()))
            .expect("a player is to act")
    }

    /// The betting at the start of `round` on `line`.
    pub(crate) fn start_of(&self, rules: &Rules, round: usize, line: usize) -> Betting {
        let Some(previous) = round.checked_sub(1) else { return Betting::new(rules) };
        let calls = &self.rounds[previous].calls;
        let start = self.start_of(rules, previous, line / calls.len());
        play(rules, start, &calls[line % calls.len()].history)
    }
}

fn play(rules: &Rules, start: Betting, moves: &[Move]) -> Betting {
    moves.iter().fold(start, |betting, &chosen| betting.after(rules, chosen))
}
