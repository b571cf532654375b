//! Compressed chunks in checkpoints.

use counterfold::Error;
use counterfold::train::{Limits, Run};

use crate::common::Sandbox;
use crate::{SMALL, results};

#[test]
fn a_checkpoint_is_smaller_than_its_tables_and_resumes_exactly() {
    let sandbox = Sandbox::default();
    for (precision, bytes_an_entry) in [("i16", 4), ("f32", 8)] {
        let train = format!("train {SMALL} --precision {precision}");
        sandbox.json(&format!("{train} --iterations 20 --out run.cfr --force"));
        let tables = sandbox.json("info run.cfr")["entries"].as_u64().unwrap() * bytes_an_entry;
        assert!((sandbox.read("run.cfr").len() as u64) < tables * 7 / 8, "{precision}");
        assert_eq!(
            results(&sandbox.json("resume run.cfr --iterations 25")),
            results(&sandbox.json(&format!("{train} --iterations 25 --no-save")))
        );
    }
}

#[test]
fn damage_to_a_compressed_chunk_is_found_even_where_it_would_decode() {
    let sandbox = Sandbox::default();
    // Untrained tables are all zeros, so a wrong distance in a match still copies the right bytes.
    sandbox.json("train holdem -p board=KsTh7d4c2s -p cap=1 --iterations 0 --out run.cfr");
    let whole = sandbox.read("run.cfr");
    assert!(whole.len() < 1000);
    for byte in (whole.len() - 200..whole.len()).step_by(3) {
        let mut damaged = whole.clone();
        damaged[byte] ^= 1 << (byte % 8);
        sandbox.write("run.cfr", damaged);
        let error = Run::resume(sandbox.path("run.cfr"), &Limits::default()).err();
        assert!(matches!(error, Some(Error::Checkpoint { .. })), "byte {byte}: {error:?}");
    }
}
