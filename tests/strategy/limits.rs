//! Answers that stay within the memory allowed, and cost what they are worth.

use std::path::Path;

use counterfold::Error;
use counterfold::strategy::{OpenOptions, Strategy};
use counterfold::train::Limits;

use crate::common::{Sandbox, assert_close};
use crate::{items, number};

#[test]
fn a_list_of_losses_that_would_not_fit_is_refused() {
    let sandbox = Sandbox::default();
    for game in ["liars-dice -p sides=6", "holdem -p board=Td9d6h2c -p oop=22+,AT+ -p ip=77+,KQ"] {
        let line = format!("exploitability uniform --game {game} --memory 20M --losses");
        sandbox.refuses(&format!("{line} 2000000"), &["--losses", "--memory"]);
        assert_eq!(sandbox.json(&format!("{line} 500"))["losses"].as_array().unwrap().len(), 500);
    }
}

/// Fills `run.cfr` with as many information sets as fit in 48 MiB.
fn fill_memory(sandbox: &Sandbox) {
    let line = "train liars-dice -p sides=16 --algorithm mccfr --memory 48M --out run.cfr";
    sandbox.refuses(line, &["outgrown", "saved in run.cfr"]);
}

#[cfg(unix)]
#[test]
fn a_sampled_run_that_filled_its_memory_can_be_exported_and_reported_in_it() {
    let sandbox = Sandbox::default();
    fill_memory(&sandbox);
    for command in ["export run.cfr --out run.csv", "report run.cfr --out run.html"] {
        let command = sandbox.command(&format!("{command} --memory 48M"));
        // The program itself takes the rest.
        let peak = crate::common::process::Running::start(command).peak();
        assert!(peak < 60 << 20, "{peak}");
    }

    let (path, mut limits) = (sandbox.path("run.cfr"), Limits::default());
    limits.memory = Some(48 << 20);
    let open = |other: &Path| Strategy::open_all([&path, other], &OpenOptions::default(), &limits);
    assert!(open("uniform".as_ref()).is_ok());
    assert!(matches!(open(&path), Err(Error::TooLarge(_))));
}

#[test]
fn exporting_a_few_rows_of_a_huge_game_visits_only_those() {
    let sandbox = Sandbox::default();
    let cases = [
        ("flop-holdem", ",AsKd,,call", 1),
        ("holdem", "cc/cc/rc/r,AsKd,Td9d6h2c3s,fold", 1),
        // Every turn card but the five that are seen.
        ("holdem", "cc/rc/,AsKd,Td9d6h,call", 47),
    ];
    for (game, row, count) in cases {
        sandbox.write("few.csv", format!("history,range,board,action\n{row}\n"));
        sandbox.text(&format!("export few.csv --game {game} --out few.json --force"));
        assert_eq!(items(&sandbox, "few.json").len(), count, "{row}");
    }
}

#[test]
fn the_error_of_a_match_scales_with_the_payoffs() {
    let sandbox = Sandbox::default();
    let error = |exponent: i32| {
        let [a, b, c, d] = [3, -1, -2, 1].map(|payoff| format!("{payoff}e{exponent}"));
        sandbox.write("m.csv", format!("{a},{b}\n{c},{d}\n"));
        let result = sandbox.json("match uniform uniform --game m.csv --sample 1000");
        number(&result["error"]) / 10_f64.powi(exponent)
    };
    // A play's variance is 15/4 - 1/16, and a deal is the mean of two plays.
    assert_close(error(0), 1.96 * (3.6875_f64 / 2.0 / 1000.0).sqrt(), 0.005);
    for exponent in [199, -250] {
        assert_close(error(exponent), error(0), 1e-9);
    }
}
