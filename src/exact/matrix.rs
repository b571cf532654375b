//! A normal form seen as a matrix: its lower and upper values, and its pure equilibria.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::solution::Lazy;
use crate::game::NormalForm;
use crate::{Game, Rational};

/// A normal form in which player 1 picks the row, and a column is a profile of all the other players.
/// It serialises as the JSON of `normal-form`.
///
/// ```
/// use counterfold::{exact::Matrix, game::NormalForm};
///
/// let game = counterfold::format::read_csv("m.csv", "3,1\n4,2")?;
/// let form = NormalForm::full(&game)?;
/// assert_eq!(Matrix::new(&form).saddle_points(), Some(vec![[1, 1]]));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix<'a> {
    form: &'a NormalForm<'a>,
    row_minima: Vec<&'a Rational>,
    column_maxima: Vec<&'a Rational>,
}

impl<'a> Matrix<'a> {
    /// The matrix of `form`.
    pub fn new(form: &'a NormalForm<'a>) -> Self {
        let rows = form.sizes()[0];
        let columns = form.cell_count() / rows;
        let payoff = |row: usize, column: usize| &form.cell(row * columns + column)[0];
        let row_minima =
            (0..rows).filter_map(|r| (0..columns).map(|c| payoff(r, c)).min()).collect();
        let column_maxima =
            (0..columns).filter_map(|c| (0..rows).map(|r| payoff(r, c)).max()).collect();
        Self { form, row_minima, column_maxima }
    }

    /// Player 1's least payoff in each row.
    pub fn row_minima(&self) -> &[&'a Rational] {
        &self.row_minima
    }

    /// Player 1's greatest payoff in each column.
    pub fn column_maxima(&self) -> &[&'a Rational] {
        &self.column_maxima
    }

    /// Whether there are two players with a constant sum, so that player 1's payoffs say all.
    pub fn is_strictly_competitive(&self) -> bool {
        self.form.game().players() == 2 && self.form.game().nearly_constant_sum().is_some()
    }

    /// The short [labels](NormalForm::labels) of the rows, and of the columns.
    pub fn labels(&self) -> [Vec<String>; 2] {
        self.sides(NormalForm::labels)
    }

    fn sides(&self, names: fn(&NormalForm<'a>, usize) -> Vec<String>) -> [Vec<String>; 2] {
        let players = 0..self.form.game().players();
        let mut names: Vec<Vec<String>> = players.map(|player| names(self.form, player)).collect();
        let column = |column: usize| {
            let others = self.form.profile(column).into_iter().zip(&names).skip(1);
            others.map(|(strategy, names)| &*names[strategy]).collect::<Vec<_>>().join(" / ")
        };
        let columns = (0..self.columns()).map(column).collect();
        [names.swap_remove(0), columns]
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.row_minima.len()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.column_maxima.len()
    }

    /// Every player's payoff in one cell.
    pub fn payoffs(&self, row: usize, column: usize) -> &'a [Rational] {
        self.form.cell(row * self.columns() + column)
    }

    /// The lower value: what player 1 can secure with a pure strategy.
    pub fn maximin(&self) -> &'a Rational {
        self.row_minima.iter().max().expect("a matrix has a row")
    }

    /// The upper value: what the others can hold player 1 to with pure strategies.
    pub fn minimax(&self) -> &'a Rational {
        self.column_maxima.iter().min().expect("a matrix has a column")
    }

    /// The rows whose least payoff is `value`, and the columns whose greatest is.
    pub(super) fn securing(&self, value: &Rational) -> [Vec<usize>; 2] {
        [&self.row_minima, &self.column_maxima]
            .map(|bounds| (0..bounds.len()).filter(|&line| bounds[line] == value).collect())
    }

    /// The `[row, column]` of each cell that is least in its row and greatest in its column. `None`
    /// unless the game [is strictly competitive](Self::is_strictly_competitive).
    pub fn saddle_points(&self) -> Option<Vec<[usize; 2]>> {
        self.is_strictly_competitive().then(|| {
            // No column's greatest payoff is the lower value, unless that is the upper value too.
            let [rows, columns] = self.securing(self.maximin());
            rows.iter().flat_map(|&row| columns.iter().map(move |&column| [row, column])).collect()
        })
    }

    /// The `[row, column]` of each cell that no player gains by leaving, in order.
    pub fn pure_equilibria(&self) -> Vec<[usize; 2]> {
        if let Some(saddle_points) = self.saddle_points() {
            return saddle_points;
        }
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

impl Serialize for Matrix<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = |row: usize| (0..self.columns()).map(move |column| self.payoffs(row, column));
        let firsts = |row| line(row).map(|payoffs| &payoffs[0]).collect::<Vec<_>>();
        let all = Lazy(|| (0..self.rows()).map(|row| line(row).collect::<Vec<_>>()));
        let ([rows, columns], [row_labels, column_labels]) =
            (self.sides(NormalForm::strategies), self.labels());
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("rows", &rows)?;
        fields.serialize_entry("columns", &columns)?;
        fields.serialize_entry("row_labels", &row_labels)?;
        fields.serialize_entry("column_labels", &column_labels)?;
        fields.serialize_entry("payoffs", &Lazy(|| (0..self.rows()).map(firsts)))?;
        fields.serialize_entry("all_payoffs", &(!self.is_strictly_competitive()).then_some(all))?;
        fields.serialize_entry("maximin", self.maximin())?;
        fields.serialize_entry("minimax", self.minimax())?;
        fields.serialize_entry("saddle_points", &self.saddle_points())?;
        fields.serialize_entry("pure_equilibria", &self.pure_equilibria())?;
        fields.end()
    }
}
