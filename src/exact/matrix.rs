//! A normal form seen as a matrix: its lower and upper values, and its pure equilibria.

use crate::Rational;
use crate::game::NormalForm;

/// Player 1 picks the row. A column is a profile of all the other players.
pub(crate) struct Matrix<'a> {
    form: &'a NormalForm<'a>,
    /// Player 1's least payoff in each row.
    pub(crate) row_minima: Vec<&'a Rational>,
    /// Player 1's greatest payoff in each column.
    pub(crate) column_maxima: Vec<&'a Rational>,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new(form: &'a NormalForm<'a>) -> Self {
        let rows = form.sizes()[0];
        let columns = form.cell_count() / rows;
        let payoff = |row: usize, column: usize| &form.cell(row * columns + column)[0];
        let row_minima =
            (0..rows).filter_map(|r| (0..columns).map(|c| payoff(r, c)).min()).collect();
        let column_maxima =
            (0..columns).filter_map(|c| (0..rows).map(|r| payoff(r, c)).max()).collect();
        Self { form, row_minima, column_maxima }
    }

    pub(crate) fn rows(&self) -> usize {
        self.row_minima.len()
    }

    pub(crate) fn columns(&self) -> usize {
        self.column_maxima.len()
    }

    /// Every player's payoff in one cell.
    pub(crate) fn payoffs(&self, row: usize, column: usize) -> &'a [Rational] {
        self.form.cell(row * self.columns() + column)
    }

    /// The lower value: what player 1 can secure with a pure strategy.
    pub(crate) fn maximin(&self) -> &'a Rational {
        self.row_minima.iter().max().expect("a matrix has a row")
    }

    /// The upper value: what the others can hold player 1 to with pure strategies.
    pub(crate) fn minimax(&self) -> &'a Rational {
        self.column_maxima.iter().min().expect("a matrix has a column")
    }

    /// The rows whose least payoff is `value`, and the columns whose greatest is.
    pub(super) fn securing(&self, value: &Rational) -> [Vec<usize>; 2] {
        [&self.row_minima, &self.column_maxima]
            .map(|bounds| (0..bounds.len()).filter(|&line| bounds[line] == value).collect())
    }

    /// The cells that no player gains by leaving. With two players and a constant sum, these are
    /// the saddle points.
    pub(crate) fn pure_equilibria(&self) -> Vec<[usize; 2]> {
        let (form, sizes) = (self.form, self.form.sizes());
        let mut stable = vec![true; form.cell_count()];
        let mut stride = form.cell_count();
        for (player, &size) in sizes.iter().enumerate() {
            let block = stride;
            stride /= size;
            for first in (0..form.cell_count()).filter(|cell| cell % block < stride) {
                let line = (0..size).map(|strategy| first + strategy * stride);
                let best = line.clone().map(|cell| &form.cell(cell)[player]).max();
                line.for_each(|cell| stable[cell] &= Some(&form.cell(cell)[player]) == best);
            }
        }
        let cells = (0..stable.len()).filter(|&cell| stable[cell]);
        cells.map(|cell| [cell / self.columns(), cell % self.columns()]).collect()
    }
}
