//! Short, seeded runs of each engine, rule and precision, pinned to the bit.
//!
//! A pin proves nothing right: it shows that a change left the arithmetic alone. A change that
//! means to alter it, if only by the order of a sum, updates `runs.txt` and says why.

#[path = "../common/mod.rs"]
pub mod common;

#[test]
fn pinned_runs_keep_their_digests_and_scores() {
    let sandbox = common::Sandbox::default();
    let changed = |pinned: &str| {
        let [digest, score, arguments] = pinned.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("a line is a digest, an exploitability and the arguments: {pinned}");
        };
        let run = sandbox.json(&format!("train {arguments} --no-save"));
        let found = (run["digest"].as_str().unwrap(), run["exploitability"].as_f64().unwrap());
        (found != (digest, score.parse().unwrap()))
            .then(|| format!("{} {} {arguments}", found.0, found.1))
    };
    let changes: Vec<_> = include_str!("runs.txt").lines().filter_map(changed).collect();
    assert!(changes.is_empty(), "these runs changed:\n{}", changes.join("\n"));
}
