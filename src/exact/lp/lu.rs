//! Sparse LU factorisation, with pivots picked to keep the factors sparse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Sparse;
use super::field::Field;

/// The weakest pivot allowed, against the strongest in its column.
const THRESHOLD: f64 = 0.1;
const ABSENT: usize = usize::MAX;

/// A square matrix as the steps of its Gaussian elimination.
pub(super) struct Lu<F: Field> {
    field: F,
    steps: Vec<Step<F::Number>>,
    /// For each step in turn, the rows that it changed and the multiple of its own that each lost.
    lower: Sparse<F::Number>,
    /// For each step in turn, the rest of its row.
    upper: Sparse<F::Number>,
}

struct Step<T> {
    row: usize,
    column: usize,
    inverse: T,
    lower: Range<usize>,
    upper: Range<usize>,
}

/// The part of the matrix that is still to be eliminated.
struct Active<F: Field> {
    field: F,
    rows: Vec<Sparse<F::Number>>,
    /// The rows that have, or once had, an entry in each column.
    holders: Vec<Vec<usize>>,
    /// The entries in each column, or `ABSENT` once it is eliminated.
    counts: Vec<usize>,
    /// Columns by their count. An item whose count is out of date is skipped.
    sparsest: BinaryHeap<Reverse<(usize, usize)>>,
    /// Rows that once had a single entry.
    singletons: Vec<usize>,
    /// Scratch: for each column, its place in the pivot's row.
    places: Vec<usize>,
}

impl<F: Field> Lu<F> {
    /// `None` if the matrix is singular.
    pub(super) fn new<C>(field: F, columns: impl ExactSizeIterator<Item = C>) -> Option<Self>
    where
        C: Iterator<Item = (usize, F::Number)>,
    {
        let mut lu = Self { field, steps: Vec::new(), lower: Vec::new(), upper: Vec::new() };
        let is_entry = move |&(_, value): &(usize, F::Number)| field.strength(value) > 0.0;
        let mut columns: Vec<Sparse<_>> = columns.map(|c| c.filter(is_entry).collect()).collect();
        lu.peel_singletons(&mut columns);
        let mut active = Active::new(field, columns, &lu.steps);
        for _ in lu.steps.len()..active.rows.len() {
            let (column, singleton) = active.next_column()?;
            let mut entries = active.take_column(column);
            let strongest =
                entries.iter().map(|&(_, value)| field.strength(value)).fold(0.0, f64::max);
            let is_safe = |&at: &usize| {
                let strength = field.strength(entries[at].1);
                strength > 0.0
                    && (strength >= THRESHOLD * strongest || Some(entries[at].0) == singleton)
            };
            let shortest = (0..entries.len())
                .filter(is_safe)
                .min_by_key(|&at| active.rows[entries[at].0].len());
            let (row, pivot) = entries.swap_remove(shortest?);
            let inverse = field.invert(pivot);
            entries.retain(|&(_, value)| field.strength(value) > 0.0);
            entries.iter_mut().for_each(|(_, value)| *value = field.multiply(*value, inverse));
            let rest = active.eliminate(row, &entries);
            let (lower, upper) = (append(&mut lu.lower, entries), append(&mut lu.upper, rest));
            lu.steps.push(Step { row, column, inverse, lower, upper });
        }
        Some(lu)
    }

    /// Eliminates each row that has one entry, or comes to, and empties that entry's column. This
    /// changes no other number, so it spares searching the long rows.
    fn peel_singletons(&mut self, columns: &mut [Sparse<F::Number>]) {
        // For each row, its entries' count and the sum of their columns, which names the last one.
        let mut rows = vec![(0, 0); columns.len()];
        for (column, entries) in columns.iter().enumerate() {
            entries
                .iter()
                .for_each(|&(row, _)| rows[row] = (rows[row].0 + 1, rows[row].1 + column));
        }
        let mut singletons: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].0 == 1).collect();
        while let Some(row) = singletons.pop() {
            let (1, column) = rows[row] else { continue };
            let mut entries = std::mem::take(&mut columns[column]);
            for &(other, _) in &entries {
                rows[other] = (rows[other].0 - 1, rows[other].1 - column);
                singletons.extend((rows[other].0 == 1).then_some(other));
            }
            let place = entries.iter().position(|entry| entry.0 == row).unwrap_or_default();
            let inverse = self.field.invert(entries.swap_remove(place).1);
            entries.iter_mut().for_each(|(_, value)| *value = self.field.multiply(*value, inverse));
            let lower = append(&mut self.lower, entries);
            self.steps.push(Step { row, column, inverse, lower, upper: 0..0 });
        }
    }

    pub(super) fn entries(&self) -> usize {
        self.steps.len() + self.lower.len() + self.upper.len()
    }

    /// The `x` for which the matrix times `x` is `target`.
    pub(super) fn solve(&self, mut target: Vec<F::Number>) -> Vec<F::Number> {
        for step in &self.steps {
            let pivot = target[step.row];
            self.scatter(&self.lower[step.lower.clone()], pivot, &mut target);
        }
        let mut solution = vec![F::Number::default(); target.len()];
        for step in self.steps.iter().rev() {
            let rest = self.gather(target[step.row], &self.upper[step.upper.clone()], &solution);
            solution[step.column] = self.field.multiply(rest, step.inverse);
        }
        solution
    }

    /// The `y` for which `y` times the matrix is `target`.
    pub(super) fn solve_transposed(&self, mut target: Vec<F::Number>) -> Vec<F::Number> {
        let mut solution = vec![F::Number::default(); target.len()];
        for step in &self.steps {
            solution[step.row] = self.field.multiply(target[step.column], step.inverse);
            self.scatter(&self.upper[step.upper.clone()], solution[step.row], &mut target);
        }
        for step in self.steps.iter().rev() {
            solution[step.row] =
                self.gather(solution[step.row], &self.lower[step.lower.clone()], &solution);
        }
        solution
    }

    /// Subtracts `factor` times `entries` from `vector`.
    fn scatter(&self, entries: &[(usize, F::Number)], factor: F::Number, vector: &mut [F::Number]) {
        if self.field.strength(factor) > 0.0 {
            for &(index, value) in entries {
                vector[index] = self.field.subtract_product(vector[index], value, factor);
            }
        }
    }

    /// `start`, less the product of `entries` and `vector`.
    fn gather(
        &self,
        start: F::Number,
        entries: &[(usize, F::Number)],
        vector: &[F::Number],
    ) -> F::Number {
        entries.iter().fold(start, |sum, &(index, value)| {
            self.field.subtract_product(sum, value, vector[index])
        })
    }
}

fn append<T>(all: &mut Vec<T>, more: Vec<T>) -> Range<usize> {
    let start = all.len();
    all.extend(more);
    start..all.len()
}

impl<F: Field> Active<F> {
    fn new(field: F, columns: Vec<Sparse<F::Number>>, done: &[Step<F::Number>]) -> Self {
        let size = columns.len();
        let (mut rows, mut holders) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (column, entries) in columns.into_iter().enumerate() {
            for (row, value) in entries {
                rows[row].push((column, value));
                holders[column].push(row);
            }
        }
        let mut counts: Vec<usize> = holders.iter().map(Vec::len).collect();
        done.iter().for_each(|step| counts[step.column] = ABSENT);
        let left = counts.iter().enumerate().filter(|&(_, &count)| count != ABSENT);
        let sparsest = left.map(|(column, &count)| Reverse((count, column))).collect();
        let singletons = Vec::new();
        Self { field, rows, holders, counts, sparsest, singletons, places: vec![ABSENT; size] }
    }

    /// The column to eliminate next. A row with one entry causes no fill, so it goes first and
    /// is named too.
    fn next_column(&mut self) -> Option<(usize, Option<usize>)> {
        while let Some(row) = self.singletons.pop() {
            if let [(column, _)] = self.rows[row][..] {
                return Some((column, Some(row)));
            }
        }
        loop {
            let Reverse((count, column)) = self.sparsest.pop()?;
            if self.counts[column] == count {
                return Some((column, None));
            }
        }
    }

    /// Removes a column's entries from their rows.
    fn take_column(&mut self, column: usize) -> Sparse<F::Number> {
        self.counts[column] = ABSENT;
        let holders = std::mem::take(&mut self.holders[column]).into_iter();
        let entries = holders.filter_map(|row| {
            let place = self.rows[row].iter().position(|&(at, _)| at == column)?;
            Some((row, self.rows[row].swap_remove(place).1))
        });
        entries.collect()
    }

    /// Subtracts the given multiples of row `pivot` from other rows, and removes it.
    fn eliminate(&mut self, pivot: usize, multiples: &[(usize, F::Number)]) -> Sparse<F::Number> {
        let field = self.field;
        let mut source = std::mem::take(&mut self.rows[pivot]);
        source.iter().for_each(|&(column, _)| self.counts[column] -= 1);
        let columns: Vec<usize> = source.iter().map(|&(column, _)| column).collect();
        source.retain(|&(_, value)| field.strength(value) > 0.0);
        source.iter().enumerate().for_each(|(place, &(column, _))| self.places[column] = place);
        // The last row in which each entry of the source was met.
        let mut met = vec![ABSENT; source.len()];
        for &(row, multiple) in multiples {
            for (column, value) in &mut self.rows[row] {
                if let Some(&(_, above)) = source.get(self.places[*column]) {
                    *value = field.subtract_product(*value, multiple, above);
                    met[self.places[*column]] = row;
                }
            }
            for (&(column, above), _) in source.iter().zip(&met).filter(|&(_, &met)| met != row) {
                self.rows[row]
                    .push((column, field.subtract_product(Default::default(), multiple, above)));
                self.holders[column].push(row);
                self.counts[column] += 1;
            }
            if self.rows[row].len() == 1 {
                self.singletons.push(row);
            }
        }
        for column in columns {
            self.places[column] = ABSENT;
            self.sparsest.push(Reverse((self.counts[column], column)));
        }
        source
    }
}
