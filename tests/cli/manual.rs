//! The commands and links that the documentation shows.

use std::path::{Path, PathBuf};

use crate::common::Sandbox;

/// Pages whose commands need minutes, a cluster or a GPU.
const SLOW_PAGES: [&str; 4] = ["gpu.md", "holdem.md", "performance.md", "scaling.md"];

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.chain([root.join("README.md")]).filter(|path| path.is_file());
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

#[test]
fn the_quick_commands_run_as_shown() {
    let mut commands = 0;
    for (_, text) in pages().filter(|(path, _)| !SLOW_PAGES.iter().any(|slow| path.ends_with(slow)))
    {
        let (sandbox, text) = (Sandbox::default(), text.replace("\\\n", ""));
        let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        for line in blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("counterfold "))
        {
            sandbox.text(line.split(" #").next().unwrap());
            commands += 1;
        }
    }
    assert!(commands >= 25, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_local = !link.is_empty() && !link.starts_with("https://");
            assert!(!is_local || path.with_file_name(link).exists(), "{path:?} links to {link}");
        }
    }
}
