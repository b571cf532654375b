//! The command line and checkpoints, tested through real processes.

#[path = "../common/mod.rs"]
pub mod common;

mod bench;
mod checkpoints;
mod damage;
mod device;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod files;
mod library;
mod manual;
mod naming;
mod scoring;
mod settings;
mod terminal;
mod training;
