//! Flipped bits and truncation, in every part of a checkpoint.

use counterfold::Error;
use counterfold::train::{Limits, Run};

use crate::common::Sandbox;

fn checkpoint(sandbox: &Sandbox, method: &str) -> Vec<u8> {
    sandbox.json(&format!("train kuhn --iterations 12 --out run.cfr --force {method}"));
    sandbox.read("run.cfr")
}

fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

#[test]
fn no_damaged_byte_and_no_truncation_goes_unnoticed() {
    let sandbox = Sandbox::default();
    for method in ["", "--algorithm mccfr"] {
        let whole = checkpoint(&sandbox, method);
        let flips = (0..whole.len()).map(|byte| flipped(&whole, 8 * byte + byte % 8));
        let cuts = (0..whole.len()).map(|length| whole[..length].to_vec());
        for (case, damaged) in flips.chain(cuts).chain([[&whole[..], &[0]].concat()]).enumerate() {
            sandbox.write("run.cfr", damaged);
            let error = Run::resume(sandbox.path("run.cfr"), &Limits::default()).err();
            assert!(matches!(error, Some(Error::Checkpoint { .. })), "case {case}: {error:?}");
        }
    }
}

#[test]
fn every_command_refuses_a_damaged_file_and_leaves_it_alone() {
    let sandbox = Sandbox::default();
    let whole = checkpoint(&sandbox, "");
    let index = 52 + u64::from_le_bytes(whole[20..28].try_into().unwrap()) as usize;
    // The magic bytes, the version, the preamble, the header, the index and a chunk.
    for byte in [0, 11, 30, 60, index + 3, whole.len() - 1] {
        for damaged in [flipped(&whole, 8 * byte), whole[..byte].to_vec()] {
            sandbox.write("run.cfr", &damaged);
            for command in ["info", "resume", "exploitability"] {
                sandbox.refuses(&format!("{command} run.cfr"), &["run.cfr", "damaged"]);
                assert_eq!(sandbox.read("run.cfr"), damaged);
            }
        }
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let sandbox = Sandbox::default();
    let mut newer = checkpoint(&sandbox, "");
    newer[8] = 200;
    sandbox.write("run.cfr", &newer);
    sandbox.refuses("resume run.cfr", &["version 200", "upgrade"]);
    assert_eq!(sandbox.read("run.cfr"), newer);
}
