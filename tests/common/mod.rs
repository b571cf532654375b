//! Helpers for the integration tests. Each test binary takes them in with
//! `#[path = "../common/mod.rs"] pub mod common;`.

#[cfg(unix)]
pub mod process;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A path under the optional folder of reference data beside the repository. Where it is absent
/// this says so and gives `None`, and the test returns.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(relative);
    if !path.exists() {
        // Written directly, since the harness hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "skipped: ../shared/{relative} is absent");
        return None;
    }
    Some(path)
}

/// Says that a test cannot run, for want of `tool`. With `REQUIRE_TOOLS` set, that is a failure.
#[track_caller]
pub fn skip_without(tool: &str) {
    assert!(std::env::var_os("REQUIRE_TOOLS").is_none(), "this test needs {tool}");
    let _ = writeln!(std::io::stderr(), "skipped: this test needs {tool}");
}

/// A JSON file of the reference data, as [`shared`] finds it.
pub fn shared_json(relative: &str) -> Option<Value> {
    let text = std::fs::read_to_string(shared(relative)?).expect("a readable file");
    Some(serde_json::from_str(&text).expect("valid JSON"))
}

/// Asserts that `actual` is within `tolerance` of `expected`.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// An empty folder in which to run the binary, removed when dropped.
pub struct Sandbox(tempfile::TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }
}

impl Sandbox {
    /// The path of `name` in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).expect("a writable folder");
    }

    /// Reads a file of the folder.
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).expect("a readable file")
    }

    /// The binary, to be run in the folder. `line` is split at spaces, except between `'` marks.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterfold"));
        command.current_dir(self.0.path()).env("COUNTERFOLD_CACHE", self.path("cache"));
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part);
            } else {
                command.args(part.split_whitespace());
            }
        }
        command
    }

    /// Runs a command that must succeed, and gives its standard output.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        self.expect_status(line, 0).0
    }

    /// Runs a command that must succeed with `--json`, and gives its one document.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).expect("one JSON document")
    }

    /// Runs a command that must be refused as bad input, with a message holding each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, line: &str, phrases: &[&str]) {
        let (_, message) = self.expect_status(line, 2);
        for phrase in phrases {
            assert!(message.contains(phrase), "`{line}` did not say {phrase:?}: {message}");
        }
    }

    /// Runs a command that must end with `status`, and gives its standard output and error.
    #[track_caller]
    pub fn expect_status(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().expect("the binary starts");
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "`{line}`: {errors}");
        (String::from_utf8(output.stdout).expect("UTF-8 output"), errors)
    }
}
