//! Processes that are watched, signalled or limited as they run.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Sandbox;

/// A process that is killed if its test ends first.
pub struct Running(Child);

impl Running {
    /// Starts `command`, keeping its standard output.
    pub fn start(mut command: Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Waits for the one line that it prints before it goes on running.
    pub fn line(&mut self) -> String {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    /// Sends it a signal.
    pub fn signal(&self, signal: libc::c_int) {
        // SAFETY: `kill` touches no memory, and a child's id is not reused before it is waited for.
        assert_eq!(unsafe { libc::kill(self.0.id() as libc::pid_t, signal) }, 0);
    }

    /// Waits for its exit status and its JSON document.
    pub fn finish(mut self) -> (Option<i32>, Value) {
        let document = serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap();
        (self.0.wait().unwrap().code(), document)
    }

    /// Waits for its exit status.
    pub fn status(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }

    /// Waits for it to succeed, and gives the most bytes that Linux saw it hold. Elsewhere, 0.
    pub fn peak(mut self) -> u64 {
        let (file, mut peak) = (format!("/proc/{}/status", self.0.id()), 0);
        while self.0.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(&file).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
            peak = kib.map_or(peak, |kib| kib << 10);
            sleep(Duration::from_millis(2));
        }
        assert_eq!(self.status(), Some(0));
        peak
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Polls `condition`, for a minute at most.
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "the run never got there");
        sleep(Duration::from_millis(1));
    }
}

/// The command, started by a shell after `preparation`.
pub fn prepared(sandbox: &Sandbox, preparation: &str, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(sandbox.path("")).arg("-c").arg(format!("{preparation}; exec \"$0\" {line}"));
    shell.arg(env!("CARGO_BIN_EXE_counterfold"));
    shell
}

/// Asserts the exit `status`, and a `phrase` on standard error.
#[track_caller]
pub fn assert_ended(output: &Output, status: i32, phrase: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(message.contains(phrase), "{message}");
}
