//! Runs of one game, measured at the same iterations.

use std::sync::{Arc, Mutex};

use counterfold::compare::{self, Against};
use counterfold::words::parse_count;
use pyo3::prelude::*;

use crate::error::raise;
use crate::job::lock;
use crate::options::Options;
use crate::output::{is_svg, to_json};
use crate::run::Run;

#[pyclass(frozen, module = "counterfold._core")]
pub(crate) struct Comparison(Arc<Mutex<compare::Comparison>>);

fn against(options: &Options) -> PyResult<Against> {
    Ok(options.parsed("against", str::parse)?.unwrap_or_default())
}

#[pymethods]
impl Comparison {
    #[staticmethod]
    fn start(game: &str, options: Options) -> PyResult<Self> {
        Ok(Self(Arc::new(Mutex::new(compare::Comparison::new(game, options.flag("current")?)))))
    }

    fn add(&self, py: Python, name: String, run: &Run, options: Options) -> PyResult<()> {
        let iterations = options.parsed("iterations", parse_count)?.unwrap_or_default();
        let found = Arc::clone(&self.0);
        run.with(py, &options, move |run, watcher| {
            lock(&found).add(&name, run, iterations, watcher)
        })
    }

    fn json(&self) -> PyResult<String> {
        to_json(&*lock(&self.0)).map_err(raise)
    }

    fn plot(&self, options: Options) -> PyResult<String> {
        let against = against(&options)?;
        Ok(lock(&self.0).plot(against))
    }

    fn save(&self, py: Python, options: Options) -> PyResult<()> {
        let (path, policy) = (options.required_path("path")?, options.policy()?);
        let (found, against) = (Arc::clone(&self.0), against(&options)?);
        options.job()?.run(py, move |_| {
            let found = lock(&found);
            let text = if is_svg(&path, "csv")? { found.plot(against) } else { found.csv() };
            policy.create(&path)?.write_all(text.as_bytes())
        })
    }
}
