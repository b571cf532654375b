//! `counterfold._core`: the library's public API, for the Python package to present.
//!
//! Options come in as a dictionary of keywords. Results go out as JSON, and arrays as their bytes.

mod comparison;
mod error;
mod game;
mod job;
mod options;
mod output;
mod rule;
mod run;
mod strategy;
mod walked_game;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<comparison::Comparison>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<strategy::Strategy>()
}
