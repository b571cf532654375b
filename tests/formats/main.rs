//! The readers and writers of game files.

#[path = "../common/mod.rs"]
pub mod common;

mod fuzz;
mod gambit;
mod inputs;
mod layouts;
mod matrix;
mod moves;
mod numbers;
mod stored;

use counterfold::game::{Extensive, NormalForm};

/// A sandbox that holds the small files of `inputs/`, which imitate what people bring.
fn with_inputs() -> common::Sandbox {
    let sandbox = common::Sandbox::default();
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/inputs")).unwrap()
    {
        let entry = entry.unwrap();
        sandbox.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    sandbox
}

/// Player 1's payoffs, row by row: `1 2; 3 4`.
fn matrix_of(game: &Extensive) -> String {
    let form = NormalForm::full(game).unwrap();
    let row = |row| {
        (0..form.sizes()[1])
            .map(|c| form.payoffs(&[row, c])[0].to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    (0..form.sizes()[0]).map(row).collect::<Vec<_>>().join("; ")
}

/// Asserts that reading failed as bad input, with a message that holds each of `parts`.
#[track_caller]
fn assert_refused(outcome: counterfold::Result<Extensive>, parts: &[&str]) {
    let error = outcome.map(drop).expect_err(parts[0]);
    let message = error.to_string();
    assert!(
        error.is_bad_input() && parts.iter().all(|part| message.contains(part)),
        "{parts:?}: {message}"
    );
}
