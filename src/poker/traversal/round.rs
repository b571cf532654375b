//! One batch of lines on one board: the calls of the kernels that find its values.

use super::batches::Batch;
use super::hand_values::{CounterfactualValues, EnteringValues};
use super::lines::Branch;
use super::pass::{Pass, Traversal, Workspace};
use super::strategies::{Strategies, Visit, part};
use crate::Result;
use crate::poker::kernel::{self, Backward, LANES, Prefetch, QUAD, ReachSink, Terminals, Tile};
use crate::poker::public_tree::Board;

impl Traversal<'_> {
    /// Runs the batch's own round, given the values of any `later` one, and adds its values to
    /// `sums`. The `next` batch starts at these cells of each player's tables.
    pub(super) fn backward(
        &mut self,
        visit: Visit,
        batch: &Batch,
        next: Option<[usize; 2]>,
        later: Option<&Branch>,
        sums: &mut [f64],
    ) -> Result<()> {
        if !batch.lanes.is_empty() {
            self.sweep(visit, batch)?;
        }
        self.space.later.clear();
        later.into_iter().for_each(|later| self.take_later(visit.board, batch.lines[0], later));
        self.load(visit, &batch.lines, self.pass.player)?;
        if self.follows_own_reach() {
            self.gather(visit, batch, self.pass.player);
        }
        self.decide(visit, batch, next.unwrap_or(visit.at));
        self.report(visit, batch);
        if batch.is_live {
            self.edit(visit, batch)?;
            self.scatter(visit, batch, sums);
        }
        Ok(())
    }

    fn gather(&mut self, visit: Visit, batch: &Batch, side: usize) {
        let Workspace { sides, interleaved, is_interleaved, .. } = self.space;
        match is_interleaved {
            true => sides[side].gather_quads(visit, batch, side, interleaved),
            false => sides[side].gather(visit, &batch.lines, side),
        }
    }

    /// Adds the batch's values to those of the board before.
    fn scatter(
        &mut self,
        Visit { tree, board, lines, .. }: Visit,
        batch: &Batch,
        sums: &mut [f64],
    ) {
        let (Pass { player, goals, .. }, space) = (self.pass, &mut *self.space);
        let (hands, step) = (board.hands(player), if space.is_interleaved { QUAD } else { 1 });
        for goal in 0..goals.len() {
            for (index, &line) in batch.lines.iter().enumerate().step_by(step) {
                let first = (goal * batch.lines.len() + index) * hands.tiles();
                // A short quad takes the rows after it too, into sums that are never read.
                let values = part(&mut space.values, first, step * hands.tiles());
                if space.is_interleaved {
                    let sums = space.interleaved.sums(goal, batch, index / QUAD);
                    hands.parents.scatter_four(
                        tree.level,
                        values,
                        &hands.sizes,
                        board.weight,
                        sums,
                    );
                } else {
                    let sums = &mut sums[lines.sums_of(player, goal, line..line + 1)];
                    hands.parents.scatter(values, &hands.sizes, board.weight, sums);
                }
            }
        }
    }

    /// Takes the opponent's reach through the round, and compares the player's hands with it.
    fn sweep(&mut self, visit: Visit, batch: &Batch) -> Result<()> {
        let (Pass { tree, player, .. }, opponent) = (self.pass, 1 - self.pass.player);
        self.load(visit, &batch.lines, opponent)?;
        self.gather(visit, batch, opponent);
        let Workspace { sides, sweeps, staging, .. } = &mut *self.space;
        let table = self.strategies.played(&sides[opponent], opponent, player);
        let blocks = sides[opponent].blocks(visit, opponent);
        let sweeps = &mut sweeps[..batch.lanes.len()];
        let sink = ReachSink::Sweeps { lanes: &batch.lanes, sweeps };
        kernel::propagate_reach(tree.level, table, &blocks, sink, staging);
        let at = visit.block_start(batch.lines[0], player);
        let mut next = self.strategies.prefetch(sides, player, player, at);
        visit.board.holdings.showdown(player).run(tree.level, sweeps, &mut next);
        Ok(())
    }

    /// Turns the sums of the lines that follow `line` into a value for one hand of each class.
    fn take_later(&mut self, board: &Board, line: usize, later: &Branch) {
        let Pass { tree, player, goals, .. } = self.pass;
        let children = tree.index.children(board.depth, line..line + 1);
        let mean = |(sums, sizes): (&[f64; LANES], &Tile)| {
            Tile(std::array::from_fn(|lane| sums[lane] as f32 / sizes.0[lane].max(1.0)))
        };
        for goal in 0..goals.len() {
            let sums =
                later.sums[later.lines.sums_of(player, goal, children.clone())].as_chunks().0;
            self.space
                .later
                .extend(sums.iter().zip(board.hands(player).sizes.iter().cycle()).map(mean));
        }
        for (call, child) in children.clone().enumerate() {
            if self.skips_rivers(board, child) && later.lines.is_live(child) {
                let values = self.all_in_values(board, child, later);
                for goal in 0..goals.len() {
                    let row = &mut self.space.later
                        [(goal * children.len() + call) * board.hands(player).tiles()..];
                    kernel::flat_mut(row)[..values.len()].copy_from_slice(&values);
                }
            }
        }
    }

    /// What one hand of each class is worth on an all-in `line` that leaves `board`.
    fn all_in_values(&self, board: &Board, line: usize, later: &Branch) -> Vec<f32> {
        let (Pass { tree, player, .. }, depth) = (self.pass, board.depth + 1);
        // Its only payoff is the showdown.
        let chips: f32 = tree.factors(depth, line, player).sum();
        let chips_a_river = f64::from(chips) * tree.rounds[depth].chance;
        let reach = later.lines.reach_of(1 - player, line);
        let margins = board.all_in(tree, player).against(tree, reach);
        margins.iter().map(|margin| (margin * chips_a_river) as f32).collect()
    }

    /// Takes the values up through the player's decisions, and updates the tables if it learns.
    fn decide(&mut self, visit: Visit, batch: &Batch, next: [usize; 2]) {
        let (Pass { tree, player, goals, observer, .. }, space) = (self.pass, &mut *self.space);
        let tiles = visit.board.hands(player).tiles();
        let blocks = &space.sides[player].blocks(visit, player);
        let backward = Backward {
            level: tree.level,
            blocks,
            terminals: Terminals {
                own_hands: visit.board.holdings.showdown(player).own_hands,
                sweeps: &space.sweeps[..batch.lanes.len()],
                terms: &batch.terms,
                later: &space.later,
            },
            values: part(&mut space.values, 0, goals.len() * blocks.len() * tiles),
            staging: &mut space.staging,
            theirs: self.strategies.prefetch(&space.sides, player, 1 - player, next[1 - player]),
        };
        if let Strategies::Learn { mine, .. } = &mut self.strategies {
            let next = Prefetch::new(mine.regrets, next[player] * mine.format.cell_bytes());
            return backward.update(mine, next);
        }
        let kept = observer.map_or(0, |_| blocks.iter().map(|block| tiles * block.entries).sum());
        let table = self.strategies.played(&space.sides[player], player, player);
        let round = tree.rounds[visit.board.depth].number();
        space.goals.clear();
        space.goals.extend(goals.iter().map(|goal| goal.in_round(round)));
        backward.score(&space.goals, table, part(&mut space.by_entry, 0, kept));
    }

    fn edit(&mut self, visit @ Visit { tree, board, .. }: Visit, batch: &Batch) -> Result<()> {
        let (round, player) = (tree.rounds[board.depth].number(), self.pass.player);
        let Some(editor) = self.editor.filter(|editor| editor.round == round) else {
            return Ok(());
        };
        let (hands, opponent) = (board.hands(player), 1 - player);
        self.gather(visit, batch, opponent);
        batch.lines.iter().enumerate().try_for_each(|(index, &line)| {
            let reach = self.space.sides[opponent].total_reach(visit, index, opponent);
            (editor.edit)(EnteringValues {
                state: board.state(tree, line),
                player,
                unscale: tree.unscale(player),
                opposing: reach / tree.reach_scale[opponent],
                values: &mut self.space.values[index * hands.tiles()..],
                stride: batch.lines.len() * hands.tiles(),
                classes: hands.len(),
            })
        })
    }

    fn report(&self, visit: Visit, batch: &Batch) {
        let Pass { tree, player, observer: Some(observer), .. } = self.pass else { return };
        let (side, mut values) = (&self.space.sides[player], &self.space.by_entry[..]);
        for (&line, block) in batch.lines.iter().zip(side.blocks(visit, player)) {
            let cells = block.entering.len() * block.entries;
            if let Some(values) = values.split_off(..cells).filter(|_| cells > 0) {
                observer(&CounterfactualValues {
                    state: visit.board.state(tree, line),
                    player,
                    tree,
                    board: visit.board,
                    entering: block.entering,
                    strategy: &side.asked[block.at..][..cells],
                    values,
                });
            }
        }
    }
}
