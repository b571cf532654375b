//! Tic-tac-toe, with the rules of OpenSpiel's `tic_tac_toe`.

use super::{Action, Game, Turn, set_bits, zero_sum};

/// Cells are numbered row by row, so each octal digit is one row.
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const BOARD: u16 = 0o777;
const CELLS: [&str; 9] = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];

/// Tic-tac-toe: three in a row wins 1.
///
/// A key is the moves so far, as in `b2 a1`, or `start`. Transpositions are not merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TicTacToe;

/// A position in [`TicTacToe`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TicTacToeState {
    moves: [u8; 9],
    length: u8,
    /// One bit for each of a player's cells.
    marks: [u16; 2],
    /// Player 1's payoff, once someone has a line.
    result: i8,
}

impl Game for TicTacToe {
    type State = TicTacToeState;

    fn players(&self) -> usize {
        2
    }

    fn root(&self) -> TicTacToeState {
        TicTacToeState::default()
    }

    fn turn(&self, state: &TicTacToeState) -> Turn {
        if state.result != 0 || state.length == 9 {
            Turn::Terminal
        } else {
            Turn::Player((state.length % 2).into())
        }
    }

    fn actions(&self, state: &TicTacToeState, actions: &mut Vec<Action>) {
        actions.extend(set_bits((BOARD ^ state.marks[0] ^ state.marks[1]).into()));
    }

    fn next(&self, state: &TicTacToeState, action: Action) -> TicTacToeState {
        let (mut next, mover) = (*state, usize::from(state.length % 2));
        next.moves[usize::from(state.length)] = action as u8;
        next.length += 1;
        next.marks[mover] |= 1 << action;
        if LINES.iter().any(|line| line & !next.marks[mover] == 0) {
            next.result = [1, -1][mover];
        }
        next
    }

    fn infoset(&self, state: &TicTacToeState, key: &mut String) {
        let Some((&first, rest)) = state.moves[..state.length.into()].split_first() else {
            return key.push_str("start");
        };
        key.push_str(CELLS[usize::from(first)]);
        for &cell in rest {
            key.push(' ');
            key.push_str(CELLS[usize::from(cell)]);
        }
    }

    fn payoffs(&self, state: &TicTacToeState, payoffs: &mut [f64]) {
        zero_sum(state.result.into(), payoffs);
    }

    fn action_name(&self, _state: &TicTacToeState, action: Action) -> String {
        CELLS[action].into()
    }
}
