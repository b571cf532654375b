//! The betting of a heads-up game, as a tree of lines.
//!
//! A *line* is one way to reach the start of a round. Each call that closes the round leads to a line
//! of the next, and a round's lines are numbered in that order. In limit poker all the lines of a
//! round have the same betting. In no-limit it depends on the pot, and after a called all-in the
//! remaining rounds have no decisions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::game::poker::betting::{Betting, RoundStart};
use crate::game::poker::moves::{Move, Moves};
use crate::game::poker::rules::Rules;
use crate::poker::kernel::Sequence;

/// A line, by its round and its number among the lines of that round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LineId {
    pub round: usize,
    pub index: usize,
}

/// Rounds of betting have one *shape* if they differ only in their amounts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ShapeId(u32);

impl ShapeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A point in a round where a player acts.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    /// The round's moves so far.
    pub history: Vec<Move>,
    pub moves: Moves,
    /// The entry of the first move. A player's entries number its moves in this round.
    pub first: usize,
    /// The player's own moves so far in this round.
    pub parent: Sequence,
}

impl Decision {
    /// The entries of its moves.
    pub(crate) fn entries(&self) -> Range<usize> {
        self.first..self.first + self.moves.len()
    }

    /// The indices of the sequences that end in its moves.
    pub(crate) fn sequences(&self) -> Range<usize> {
        self.first + 1..self.first + 1 + self.moves.len()
    }

    /// The betting at this decision, in a round that began at `start`.
    pub(crate) fn after(&self, rules: &Rules, start: Betting) -> Betting {
        start.after_all(rules, &self.history)
    }
}

/// A way for a round to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ending {
    pub history: Vec<Move>,
    /// Each player's own moves in this round.
    pub sequences: [Sequence; 2],
    /// The chips that each player added in this round; in the first, blinds included.
    pub put_in: [f64; 2],
}

/// One round's betting. Decisions come after those that lead to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoundBetting {
    pub decisions: [Vec<Decision>; 2],
    /// The endings in which each player folds.
    pub folds: [Vec<Ending>; 2],
    /// The endings in a showdown, or in the next round.
    pub calls: Vec<Ending>,
    pub(super) shape: ShapeId,
    /// Which of the tree's bettings follows each call. Empty in the last round.
    next: Vec<u32>,
}

impl RoundBetting {
    /// The actions of `player`, over all the round's decisions.
    pub(crate) fn entries(&self, player: usize) -> usize {
        self.decisions[player].last().map_or(0, |last| last.entries().end)
    }

    /// Whether nobody has a decision.
    pub(crate) fn is_all_in(&self) -> bool {
        self.decisions.iter().all(Vec::is_empty)
    }

    /// The decision that follows `betting`, which must be in this round and not over.
    pub(crate) fn decision(&self, betting: &Betting) -> &Decision {
        let moves: Vec<_> = betting.moves_in(betting.round()).collect();
        let mut all = self.decisions.iter().flatten();
        all.find(|decision| decision.history == moves).expect("a player is to act")
    }

    /// The decision of `player` that has this `entry`.
    pub(crate) fn decision_of(&self, player: usize, entry: usize) -> &Decision {
        let decisions = &self.decisions[player];
        &decisions[decisions.partition_point(|decision| decision.first <= entry) - 1]
    }

    fn without_decisions() -> Self {
        Self { calls: vec![Ending::default()], ..Self::default() }
    }

    fn grow(&mut self, rules: &Rules, start: &Betting, now: Betting, sequences: [Sequence; 2]) {
        let round = start.round();
        let history: Vec<Move> = now.moves_in(round).collect();
        let Some(player) = now.actor().filter(|_| now.round() == round) else {
            let before = if round == 0 { 0.0 } else { start.spent(0) };
            let put_in = [0, 1].map(|player| now.spent(player) - before);
            let ending = Ending { history, sequences, put_in };
            return match (0..2).find(|&player| now.has_folded(player)) {
                Some(folder) => self.folds[folder].push(ending),
                None => self.calls.push(ending),
            };
        };
        let (moves, first, parent) = (now.legal(rules), self.entries(player), sequences[player]);
        self.decisions[player].push(Decision { history, moves: moves.clone(), first, parent });
        for (index, &chosen) in moves.iter().enumerate() {
            let mut sequences = sequences;
            sequences[player] = Sequence::ending_in(first + index);
            self.grow(rules, start, now.after(rules, chosen), sequences);
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Line {
    /// What each player has in the pot, blinds of the first round aside.
    stake: f64,
    /// An index into the tree's bettings.
    betting: u32,
    /// The line of the next round after the first closing call.
    first_child: u32,
}

/// The betting of a whole game.
#[derive(Clone, Debug)]
pub(crate) struct BettingTree {
    /// Each distinct betting, once. The first has no decisions, and is not in the last round.
    bettings: Vec<RoundBetting>,
    /// By round.
    lines: Vec<Vec<Line>>,
}

impl BettingTree {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut builder = Builder::empty(rules);
        builder.intern(RoundBetting::without_decisions(), false);
        let root = builder.betting(0, Betting::new(rules));
        let bettings = builder.bettings;
        let mut lines = vec![vec![Line { stake: 0.0, betting: root, first_child: 0 }]];
        for round in 1..rules.rounds.len() {
            let mut children = Vec::new();
            for line in &mut lines[round - 1] {
                let RoundBetting { calls, next, .. } = &bettings[line.betting as usize];
                line.first_child = children.len() as u32;
                children.extend(calls.iter().zip(next).map(|(call, &betting)| Line {
                    stake: line.stake + call.put_in[0],
                    betting,
                    first_child: 0,
                }));
            }
            lines.push(children);
        }
        Self { bettings, lines }
    }

    /// The lines that reach `round`.
    pub(crate) fn lines(&self, round: usize) -> impl ExactSizeIterator<Item = LineId> + use<> {
        (0..self.lines[round].len()).map(move |index| LineId { round, index })
    }

    pub(crate) fn betting(&self, line: LineId) -> &RoundBetting {
        &self.bettings[self.lines[line.round][line.index].betting as usize]
    }

    /// What each player has in the pot as `line` starts its round, blinds of the first round aside.
    pub(crate) fn stake(&self, line: LineId) -> f64 {
        self.lines[line.round][line.index].stake
    }

    /// The line that follows closing call number `call`, in a round that is not the last.
    pub(crate) fn child(&self, line: LineId, call: usize) -> LineId {
        let first = self.lines[line.round][line.index].first_child as usize;
        LineId { round: line.round + 1, index: first + call }
    }

    pub(crate) fn parent(&self, line: LineId) -> Option<LineId> {
        let round = line.round.checked_sub(1)?;
        let after = self.lines[round].partition_point(|of| of.first_child as usize <= line.index);
        Some(LineId { round, index: after - 1 })
    }

    /// The lines of `round` that follow `line`, which must not be in a later one.
    pub(crate) fn descendants(&self, line: LineId, round: usize) -> Range<usize> {
        let first_child = |round: usize, index: usize| {
            let line = self.lines[round].get(index);
            line.map_or(self.lines[round + 1].len(), |line| line.first_child as usize)
        };
        (line.round..round).fold(line.index..line.index + 1, |lines, round| {
            first_child(round, lines.start)..first_child(round, lines.end)
        })
    }

    /// The line on which `betting` reached its round.
    pub(crate) fn line(&self, betting: &Betting) -> LineId {
        (0..betting.round()).fold(LineId::default(), |line, _| self.after(line, betting))
    }

    /// The line that follows `line` by the moves that `betting` made in that round.
    pub(crate) fn after(&self, line: LineId, betting: &Betting) -> LineId {
        self.child(line, self.call(line, betting).expect("the round was closed by a call"))
    }

    /// The place among the closing calls of `line` of the one that `betting` made.
    pub(crate) fn call(&self, line: LineId, betting: &Betting) -> Option<usize> {
        let moves: Vec<_> = betting.moves_in(line.round).collect();
        self.betting(line).calls.iter().position(|call| call.history == moves)
    }

    /// The betting as `line` starts its round.
    pub(crate) fn start_of(&self, rules: &Rules, line: LineId) -> Betting {
        let Some(parent) = self.parent(line) else { return Betting::new(rules) };
        let call = &self.betting(parent).calls[line.index - self.child(parent, 0).index];
        self.start_of(rules, parent).after_all(rules, &call.history)
    }

    /// A round with no decisions, which only leads to the next.
    pub(super) fn passage(&self) -> &RoundBetting {
        &self.bettings[0]
    }

    /// A betting of each shape in turn, and whether it ends in showdowns.
    pub(super) fn shapes(&self) -> Vec<(&RoundBetting, bool)> {
        let mut shapes = Vec::new();
        for betting in &self.bettings {
            if betting.shape.index() == shapes.len() {
                shapes.push((betting, betting.next.is_empty() && !shapes.is_empty()));
            }
        }
        shapes
    }
}

/// Whether a round is the last; each player's decisions, by parent and width; and the sequences of
/// each player's folds and of the calls.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    is_last: bool,
    decisions: [Vec<(Sequence, usize)>; 2],
    endings: [Vec<[Sequence; 2]>; 3],
}

struct Builder<'a> {
    rules: &'a Rules,
    bettings: Vec<RoundBetting>,
    /// By round, and by all else that decides its betting. That is `None` after an all-in.
    known: FxHashMap<(usize, Option<RoundStart>), u32>,
    shapes: FxHashMap<Shape, ShapeId>,
}

impl<'a> Builder<'a> {
    fn empty(rules: &'a Rules) -> Self {
        Self { rules, bettings: Vec::new(), known: Default::default(), shapes: Default::default() }
    }

    /// The index of the betting of `round`, which follows `start`.
    fn betting(&mut self, round: usize, start: Betting) -> u32 {
        let (rules, is_last) = (self.rules, round + 1 == self.rules.rounds.len());
        let key = (round, start.actor().map(|_| start.round_start(rules)));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut betting = RoundBetting::default();
        match start.actor() {
            Some(_) => betting.grow(rules, &start, start, [Sequence::EMPTY; 2]),
            None => betting = RoundBetting::without_decisions(),
        }
        let after = |call: &Ending| self.betting(round + 1, start.after_all(rules, &call.history));
        betting.next = betting.calls.iter().filter(|_| !is_last).map(after).collect();
        let index = self.intern(betting, is_last);
        self.known.insert(key, index);
        index
    }

    fn intern(&mut self, betting: RoundBetting, is_last: bool) -> u32 {
        let outline = |decision: &Decision| (decision.parent, decision.moves.len());
        let endings = [&betting.folds[0], &betting.folds[1], &betting.calls];
        let shape = Shape {
            is_last,
            decisions: betting.decisions.each_ref().map(|all| all.iter().map(outline).collect()),
            endings: endings.map(|all| all.iter().map(|ending| ending.sequences).collect()),
        };
        let new = ShapeId(self.shapes.len() as u32);
        let shape = *self.shapes.entry(shape).or_insert(new);
        self.bettings.push(RoundBetting { shape, ..betting });
        self.bettings.len() as u32 - 1
    }
}
