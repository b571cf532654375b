//! Where one player's sequences lie in the solver's tables.
//!
//! Information sets of one depth and one number of actions are packed eight to a *tile*, which has
//! one [`Row`](super::Row) for each action. So every step of an iteration works on eight sets at
//! once. The deepest tiles come first. The last tile is the root's: one action, the empty sequence.
//! Each set has one *lane* of its tile, so a sequence's *position* in a table is its row times eight
//! plus its lane.
//!
//! A set with only one action is *forced*. Its rows come before all others, and the passes never
//! visit them: its sequence has the reach of the one that leads to it, which also takes its value.
//!
//! In Kuhn poker, player 1 has three sets after a pass and a bet, and three at the start, all with
//! two actions. That makes three tiles:
//!
//! | Row | Tile | Action | Lanes 0 to 2 | Positions |
//! |---|---|---|---|---|
//! | 0 | 0 | pass | `0pb`, `1pb`, `2pb` | 0 to 2 |
//! | 1 | 0 | bet | the same | 8 to 10 |
//! | 2 | 1 | pass | `0`, `1`, `2` | 16 to 18 |
//! | 3 | 1 | bet | the same | 24 to 26 |
//! | 4 | 2 | | the root, in lane 0 | 32 |

use std::cmp::Reverse;
use std::ops::Range;

use super::budget::{bytes, check_count};
use super::columns::Columns;
use super::infosets::Infosets;
use super::row::LANES;
use super::walk::SequenceForm;
use crate::Result;

/// A block has about this many rows at most, so that threads can share a level evenly.
const BLOCK_ROWS: usize = 256;

pub(crate) struct Layout {
    /// The position of each sequence.
    pub positions: Vec<u32>,
    /// For each tile, the position of the sequence that leads to each lane.
    pub(super) parents: Vec<[u32; LANES]>,
    pub(super) blocks: Vec<Block>,
    /// The blocks of each depth, deepest first.
    pub(super) levels: Vec<Range<usize>>,
    pub rows: usize,
}

/// A run of tiles of one depth and one number of actions.
pub(super) struct Block {
    pub actions: usize,
    /// Only the last tile can have lanes to spare.
    pub infosets: usize,
    pub tiles: Range<usize>,
    pub rows: Range<usize>,
}

/// What the terms need to know of a layout, and the passes do not.
pub(super) struct Links {
    /// Each information set's place among the tiles' lanes.
    pub lanes: Vec<u32>,
    /// For each sequence, the position that has its reach and value: its own, unless it is forced.
    pub stand_ins: Vec<u32>,
}

impl Links {
    pub(super) fn bytes(&self) -> usize {
        bytes(&self.lanes) + bytes(&self.stand_ins)
    }
}

/// The depth of the forced sets.
const FORCED: Reverse<u32> = Reverse(u32::MAX);

/// An information set, in the order of the tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    depth: Reverse<u32>,
    actions: u32,
    family: u32,
    first_sequence: u32,
}

impl Layout {
    pub(super) fn new(
        form: &SequenceForm,
        player: usize,
        columns: &Columns,
    ) -> Result<(Self, Links)> {
        let infosets = &form.infosets[player];
        let owners = owners(infosets);
        let chosen = last_chosen(infosets);
        // The last set on the way to a sequence that was not forced.
        let decider = |sequence: u32| owners[chosen[sequence as usize] as usize];
        let places = sorted_places(infosets, decider, &families(form, player, columns, decider));
        let mut layout = Self {
            positions: vec![0; infosets.sequences()],
            parents: Vec::new(),
            blocks: Vec::new(),
            levels: Vec::new(),
            rows: 0,
        };
        let mut lanes = vec![0; places.len()];
        for level in places.chunk_by(|a, b| a.depth == b.depth) {
            let first_block = layout.blocks.len();
            for alike in level.chunk_by(|a, b| a.actions == b.actions) {
                for block in alike.chunks(LANES * BLOCK_ROWS.div_ceil(alike[0].actions as usize)) {
                    layout.push_block(block, &owners, &mut lanes)?;
                }
            }
            if level[0].depth != FORCED {
                layout.levels.push(first_block..layout.blocks.len());
            }
        }
        lanes.remove(0);
        let stand_ins =
            chosen.into_iter().map(|chosen| layout.positions[chosen as usize]).collect();
        let links = Links { lanes, stand_ins };
        layout.link_parents(infosets, &links);
        Ok((layout, links))
    }

    /// The most memory that [`new`](Self::new) takes, padding aside.
    pub(super) fn working_bytes(infosets: &Infosets, columns: &Columns) -> usize {
        let indices = 3 * infosets.sequences() + 3 * infosets.sets().len() + columns.count();
        indices * size_of::<u32>() + infosets.sets().len() * size_of::<SortKey>()
    }

    fn push_block(&mut self, places: &[SortKey], owners: &[u32], lanes: &mut [u32]) -> Result<()> {
        let (actions, tiles) = (places[0].actions as usize, places.len().div_ceil(LANES));
        let first_tile = self.tiles();
        let rows = self.rows..self.rows + tiles * actions;
        check_count(rows.end * LANES, "table entries")?;
        for (index, place) in places.iter().enumerate() {
            let first = place.first_sequence as usize;
            lanes[owners[first] as usize] = (first_tile * LANES + index) as u32;
            for (action, position) in self.positions[first..first + actions].iter_mut().enumerate()
            {
                let row = rows.start + index / LANES * actions + action;
                *position = (row * LANES + index % LANES) as u32;
            }
        }
        self.rows = rows.end;
        let tiles = first_tile..first_tile + tiles;
        self.blocks.push(Block { actions, infosets: places.len(), tiles, rows });
        Ok(())
    }

    /// Spare lanes hang from the root. Their values are zero, and nothing reads them.
    fn link_parents(&mut self, infosets: &Infosets, links: &Links) {
        self.parents = vec![[self.positions[0]; LANES]; self.tiles()];
        for (set, &lane) in infosets.sets().iter().zip(&links.lanes) {
            self.parents.as_flattened_mut()[lane as usize] = links.stand_ins[set.parent as usize];
        }
    }

    pub(super) fn tiles(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.tiles.end)
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.positions) + bytes(&self.parents) + bytes(&self.blocks) + bytes(&self.levels)
    }
}

/// The information set of each sequence. Here sets count from 1, and the root is 0.
fn owners(infosets: &Infosets) -> Vec<u32> {
    let mut owners = vec![0; infosets.sequences()];
    for (set, owner) in infosets.sets().iter().zip(1..) {
        owners[set.sequences()].fill(owner);
    }
    owners
}

/// For each sequence, the last on the way to it that was not forced, which may be itself.
fn last_chosen(infosets: &Infosets) -> Vec<u32> {
    let mut chosen: Vec<u32> = (0..infosets.sequences() as u32).collect();
    for set in infosets.sets().iter().filter(|set| set.actions == 1) {
        chosen[set.first as usize] = chosen[set.parent as usize];
    }
    chosen
}

/// Labels alike the information sets whose payoffs share columns, such as the hands that a player
/// may hold after one line of betting. Side by side in a tile, they share terms too.
fn families(
    form: &SequenceForm,
    player: usize,
    columns: &Columns,
    decider: impl Fn(u32) -> u32,
) -> Vec<u32> {
    fn find(labels: &mut [u32], mut set: u32) -> u32 {
        while labels[set as usize] != set {
            labels[set as usize] = labels[labels[set as usize] as usize];
            set = labels[set as usize];
        }
        set
    }
    let mut labels: Vec<u32> = (0..=form.infosets[player].sets().len() as u32).collect();
    let mut first_user = vec![u32::MAX; columns.count()];
    for (index, terminal) in form.terminals.iter().enumerate() {
        let set = find(&mut labels, decider(terminal.sequences[player]));
        match &mut first_user[columns.of(index, terminal)] {
            unused @ &mut u32::MAX => *unused = set,
            &mut other => {
                let other = find(&mut labels, other);
                labels[set.max(other) as usize] = set.min(other);
            }
        }
    }
    // A label never exceeds its set, so one pass in order settles them all.
    for set in 0..labels.len() {
        labels[set] = labels[labels[set] as usize];
    }
    labels
}

fn sorted_places(
    infosets: &Infosets,
    decider: impl Fn(u32) -> u32,
    families: &[u32],
) -> Vec<SortKey> {
    let mut places = Vec::with_capacity(families.len());
    places.push(SortKey { depth: Reverse(0), actions: 1, family: 0, first_sequence: 0 });
    for (set, &family) in infosets.sets().iter().zip(&families[1..]) {
        let below = Reverse(places[decider(set.parent) as usize].depth.0 + 1);
        let depth = if set.actions == 1 { FORCED } else { below };
        places.push(SortKey { depth, actions: set.actions, family, first_sequence: set.first });
    }
    places.sort_unstable();
    places
}
