//! More training must not give a worse strategy, and no setting may give NaN.

use crate::common::Sandbox;
use crate::number;

const RIVER: &str = "holdem -p board=KsTh7d4c2s -p oop=22+,AT+,KQ -p ip=99+,AQ+,QJs";
const DRY_RIVER: &str = "holdem -p board=Js8h7d3c2h -p oop=22+,AT+,KQ -p ip=77+,AJ+,T9s";

/// Resumes to each count of iterations. Each result must be within twice the best so far, or under
/// 0.002 mbb.
fn assert_levels_off(run: &str, counts: &[u64]) {
    let (sandbox, mut best) = (Sandbox::default(), f64::INFINITY);
    sandbox.text(&format!("train {run} --iterations 1 --out run.cfr"));
    for count in counts {
        let result = sandbox.json(&format!("resume run.cfr --iterations {count}"));
        let mbb = number(&result["exploitability_mbb"]);
        assert!(mbb <= (2.0 * best).max(0.002), "{run}: {mbb} at {count}, after {best}");
        best = best.min(mbb);
    }
}

#[test]
fn sixteen_bits_keep_improving() {
    assert_levels_off(&format!("{DRY_RIVER} --algorithm dcfr --precision i16"), &[2000, 20_000]);
}

#[test]
#[ignore = "takes a quarter of an hour in a release build"]
fn every_rule_levels_off_in_both_precisions() {
    for algorithm in ["cfr+", "cfr", "linear", "dcfr", "dcfr+", "pcfr+", "pdcfr+"] {
        for (game, precision) in [(RIVER, "f32"), (DRY_RIVER, "i16")] {
            let run = format!("{game} --algorithm {algorithm} --precision {precision}");
            assert_levels_off(&run, &[2000, 20_000, 70_000, 300_000, 1_000_000, 4_000_000]);
        }
    }
}

#[test]
fn a_run_resumed_across_the_change_of_precision_equals_an_unbroken_one() {
    let (sandbox, run) = (Sandbox::default(), format!("train {RIVER} --precision i16"));
    sandbox.text(&format!("{run} --iterations 400 --out run.cfr"));
    sandbox.text("resume run.cfr --iterations 600");
    let resumed = sandbox.json("resume run.cfr --iterations 4200");
    assert_eq!(
        resumed["digest"],
        sandbox.json(&format!("{run} --iterations 4200 --no-save"))["digest"]
    );
}

#[test]
fn extreme_exponents_give_numbers() {
    let sandbox = Sandbox::default();
    for rule in ["dcfr --alpha=-2", "dcfr --alpha=-9 --beta=-9 --gamma 32", "pdcfr+ --alpha=-1000"]
    {
        let run =
            sandbox.json(&format!("train {RIVER} --algorithm {rule} --iterations 1500 --no-save"));
        assert!(number(&run["exploitability"]) < 40.0, "{rule}: {run}");
    }
}
