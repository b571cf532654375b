//! One file for each command, which only parses and prints.

pub(crate) mod bench;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod convert;
pub(crate) mod draw;
pub(crate) mod exploitability;
pub(crate) mod export;
pub(crate) mod games;
pub(crate) mod info;
pub(crate) mod normal_form;
pub(crate) mod play;
pub(crate) mod query;
pub(crate) mod report;
pub(crate) mod resume;
pub(crate) mod solve;
pub(crate) mod train;
pub(crate) mod versus;
pub(crate) mod view;
