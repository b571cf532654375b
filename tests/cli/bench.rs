//! `bench`. Its signature is pinned, which shows when the arithmetic changes but not that it is right.

use crate::common::Sandbox;

#[test]
fn the_signature_is_the_one_in_the_manual() {
    let found = Sandbox::default().json("bench --threads 2");
    let signature = found["signature"].as_str().unwrap();
    assert!(include_str!("../../docs/performance.md").contains(signature), "{signature}");
    assert_eq!((&found["threads"], found["solves"].as_array().unwrap().len()), (&2.into(), 8));
}
