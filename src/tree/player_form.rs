//! The sequence form as each player's passes read it.
//!
//! The passes share one table of *inputs*. After a row of zeros it holds each player's reach in turn,
//! laid out like that player's other tables. The rest is working space for one player at a time. With
//! more than two players, that starts with the *joint reach* of each [column](Columns): the product of
//! the others' reaches. Then comes one row of values for each tile.

use super::budget::{Budget, bytes, check_count};
use super::columns::Columns;
use super::layout::{Layout, Links};
use super::row::LANES;
use super::terms::{Coefficient, Coefficients, Terms};
use super::walk::SequenceForm;
use crate::Result;

/// One player's layout and terms.
pub(crate) struct PlayerForm {
    pub layout: Layout,
    pub(super) terms: Terms,
    pub(super) regions: Regions,
    /// For each joint column, the inputs whose product it is: one for each other player.
    pub(super) factors: Vec<u32>,
    pub(super) players: usize,
}

/// The first rows of one player's parts of the inputs.
#[derive(Clone, Copy)]
pub(super) struct Regions {
    pub reach: usize,
    pub joint: usize,
    pub values: usize,
}

impl PlayerForm {
    pub(super) fn build_all(form: &SequenceForm, budget: &Budget) -> Result<Vec<Self>> {
        let mut held = form.bytes();
        let (mut layouts, mut links, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
        for (player, infosets) in form.infosets.iter().enumerate() {
            let columns = Columns::new(form, player, budget, held)?;
            budget.check(held + columns.bytes() + Layout::working_bytes(infosets, &columns))?;
            let (layout, own_links) = Layout::new(form, player, &columns)?;
            held += layout.bytes() + columns.bytes() + own_links.bytes();
            layouts.push(layout);
            links.push(own_links);
            drafts.push(columns);
        }
        let all = Layouts::new(form, layouts, links);
        let mut parts = Vec::new();
        for (player, columns) in drafts.into_iter().enumerate() {
            let regions = all.regions(player, &columns);
            let map = ValueMap { all: &all, player, regions, columns: &columns };
            let terms = map.terms(budget, held)?;
            held -= columns.bytes();
            let factors = all.factors(player, columns);
            held += terms.bytes() + bytes(&factors);
            parts.push((terms, regions, factors));
        }
        let players = parts.len();
        let assemble =
            |(layout, (terms, regions, factors))| Self { layout, terms, regions, factors, players };
        Ok(all.layouts.into_iter().zip(parts).map(assemble).collect())
    }

    /// The rows of inputs that this player's passes need.
    pub(super) fn input_rows(&self) -> usize {
        self.regions.values + self.layout.tiles()
    }

    pub(super) fn bytes(&self) -> usize {
        self.layout.bytes() + self.terms.bytes() + bytes(&self.factors)
    }
}

/// Every player's layout, which any one player's terms refer to.
struct Layouts<'a> {
    form: &'a SequenceForm,
    layouts: Vec<Layout>,
    links: Vec<Links>,
    /// The first row of each player's reach, and the end of the last.
    starts: Vec<usize>,
}

impl<'a> Layouts<'a> {
    fn new(form: &'a SequenceForm, layouts: Vec<Layout>, links: Vec<Links>) -> Self {
        let mut starts = vec![1];
        for (player, layout) in layouts.iter().enumerate() {
            starts.push(starts[player] + layout.rows);
        }
        Self { form, layouts, links, starts }
    }

    fn regions(&self, player: usize, columns: &Columns) -> Regions {
        let joint = self.starts[self.layouts.len()];
        let joint_rows = match columns {
            Columns::Opponent { .. } => 0,
            Columns::Joint { count, .. } => count.div_ceil(LANES),
        };
        Regions { reach: self.starts[player], joint, values: joint + joint_rows }
    }

    #[inline]
    fn reach_input(&self, player: usize, sequence: usize) -> u32 {
        (self.starts[player] * LANES) as u32 + self.links[player].stand_ins[sequence]
    }

    fn factors(&self, player: usize, columns: Columns) -> Vec<u32> {
        let Columns::Joint { mut combinations, .. } = columns else { return Vec::new() };
        let players = || (0..self.layouts.len()).cycle();
        for (sequence, owner) in combinations.iter_mut().zip(players()) {
            *sequence = self.reach_input(owner, *sequence as usize);
        }
        let mut owners = players();
        combinations.retain(|_| owners.next() != Some(player));
        combinations.shrink_to_fit();
        combinations
    }
}

/// The coefficients of one player's [`Terms`]. A payoff's weight has the number of its outcome.
struct ValueMap<'a> {
    all: &'a Layouts<'a>,
    player: usize,
    regions: Regions,
    columns: &'a Columns,
}

impl ValueMap<'_> {
    /// The number of the weight 1, which an information set has in the action that leads to it.
    const UNIT: u32 = Coefficient::WEIGHTS - 1;

    fn terms(&self, budget: &Budget, held: usize) -> Result<Terms> {
        let layout = &self.all.layouts[self.player];
        let inputs = (self.regions.values + layout.tiles()) * LANES;
        check_count(inputs, "table entries")?;
        Terms::new(layout.rows, inputs, self, budget, held)
    }
}

impl Coefficients for ValueMap<'_> {
    fn count(&self) -> usize {
        self.all.links[self.player].lanes.len() + self.all.form.terminals.len()
    }

    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(u32, Coefficient)) {
        let (form, Links { lanes, stand_ins }) = (self.all.form, &self.all.links[self.player]);
        let sets = form.infosets[self.player].sets().iter().zip(lanes);
        for (set, lane) in sets.filter(|(set, _)| set.actions > 1) {
            let position = stand_ins[set.parent as usize];
            visit(
                position,
                Coefficient::new(position, (self.regions.values * LANES) as u32 + lane, Self::UNIT),
            );
        }
        for (index, terminal) in form.terminals.iter().enumerate() {
            let column = self.columns.of(index, terminal);
            let input = match self.columns {
                Columns::Opponent { opponent, .. } => self.all.reach_input(*opponent, column),
                Columns::Joint { .. } => (self.regions.joint * LANES + column) as u32,
            };
            let position = stand_ins[terminal.sequences[self.player] as usize];
            visit(position, Coefficient::new(position, input, terminal.outcome));
        }
    }

    #[inline]
    fn weight(&self, number: u32) -> f64 {
        if number == Self::UNIT {
            return 1.0;
        }
        let (chance, payoff) = self.all.form.terminals.outcome(number, self.player);
        chance * payoff
    }
}
