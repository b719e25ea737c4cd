//! Python bindings. Each function gives its command's JSON as text, and works without the GIL.

mod calls;
mod environments;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;

use labwright::{Error, Given, Model, RunOptions, Source};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use calls::{reply, reply_winding_up};

/// A task, a protocol's text, a labware file, the scale, and a model.
type Asked = (Option<PathBuf>, Option<String>, Option<PathBuf>, f64, Chosen);
/// A model's name, its URL, and its time-out.
type Chosen = Option<(String, Option<String>, f64)>;

fn model(chosen: Chosen) -> Option<Model> {
    chosen.map(|(name, url, timeout_s)| Model { name, url, timeout_s })
}

fn source((task, text, labware, scale, chosen): Asked) -> PyResult<Source> {
    let given = match (task, text) {
        (Some(task), None) => Given::Named(task),
        (None, Some(text)) => Given::Text(text),
        _ => return Err(refused("give either a task or text=, and not both")),
    };
    Ok(Source { given, labware, scale, model: model(chosen) })
}

fn sources(given: Vec<Asked>) -> PyResult<Vec<Source>> {
    given.into_iter().map(source).collect()
}

/// By way of a value, so that a message has no place in a text that the user never saw.
fn options<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(refused)
}

fn refused(reason: impl Display) -> PyErr {
    PyValueError::new_err(reason.to_string())
}

fn raised(error: Error) -> PyErr {
    match &error {
        Error::Outside(_) => PyOSError::new_err(error.to_string()),
        Error::WouldOverwrite(_) => PyFileExistsError::new_err(error.to_string()),
        Error::Protocol(checked) => {
            let lines = checked
                .check
                .diagnostics
                .iter()
                .map(|own| format!("\nline {}: {}", own.line, own.message));
            refused(format!("{error}{}", lines.collect::<String>()))
        }
        _ => refused(error),
    }
}

#[pymodule(name = "_native")]
mod native {
    use super::*;

    #[pymodule_export]
    const VERSION: &str = labwright::VERSION;
    #[pymodule_export]
    const DEFAULT_SEEDS: usize = labwright::DEFAULT_SEEDS;
    #[pymodule_export]
    const DEFAULT_DEMONSTRATIONS: usize = labwright::DEFAULT_DEMONSTRATIONS;
    #[pymodule_export]
    const DEFAULT_TIMEOUT_S: f64 = labwright::DEFAULT_TIMEOUT_S;

    #[pyfunction]
    fn main(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
        python.detach(|| labwright::cli::main(arguments))
    }

    #[pyfunction]
    fn check(python: Python<'_>, given: Asked) -> PyResult<String> {
        let source = source(given)?;
        reply(python, Some(1), |_| labwright::check(&source))
    }

    #[pyfunction]
    fn run(
        python: Python<'_>,
        given: Asked,
        output: Option<PathBuf>,
        seeds: usize,
        salt: String,
        reviewer: Chosen,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let source = source(given)?;
        let options = RunOptions { output, seeds, salt, reviewer: model(reviewer) };
        reply(python, jobs, |observer| labwright::run(&source, &options, observer))
    }

    #[pyfunction]
    fn evaluate(
        python: Python<'_>,
        given: Vec<Asked>,
        asked: &str,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let (sources, options) = (sources(given)?, options(asked)?);
        reply(python, jobs, |observer| labwright::evaluate(&sources, &options, observer))
    }

    #[pyfunction]
    fn demos(
        python: Python<'_>,
        given: Vec<Asked>,
        asked: &str,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let (sources, options) = (sources(given)?, options(asked)?);
        reply(python, jobs, |observer| labwright::demos(&sources, &options, observer))
    }

    #[pyfunction]
    fn search(
        python: Python<'_>,
        given: Asked,
        asked: &str,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let (source, options) = (source(given)?, options(asked)?);
        reply(python, jobs, |observer| labwright::search(&source, &options, observer))
    }

    #[pyfunction]
    fn trial(python: Python<'_>, given: Vec<Asked>, asked: &str) -> PyResult<String> {
        let (sources, options) = (sources(given)?, options(asked)?);
        reply_winding_up(python, None, |interrupted, observer| {
            labwright::trial(&sources, &options, interrupted, observer)
        })
    }

    #[pyfunction]
    fn tasks(python: Python<'_>, suite: &str) -> PyResult<String> {
        let suite = suite.parse().map_err(refused)?;
        reply(python, None, |_| labwright::list(suite))
    }

    #[pyfunction]
    fn compare(python: Python<'_>, a: PathBuf, b: PathBuf) -> PyResult<String> {
        reply(python, Some(1), |_| labwright::compare(&a, &b))
    }

    #[pyfunction]
    fn merge(python: Python<'_>, parts: Vec<PathBuf>, output: Option<PathBuf>) -> PyResult<String> {
        reply(python, None, |observer| labwright::merge(&parts, output.as_deref(), observer))
    }

    #[pyfunction]
    fn replay(
        python: Python<'_>,
        folder: PathBuf,
        bridge: &str,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let bridge = options(bridge)?;
        reply(python, jobs, |observer| labwright::replay(&folder, &bridge, observer))
    }

    #[pyfunction]
    fn task_names() -> Vec<&'static str> {
        labwright::task_names()
    }

    #[pymodule_export]
    use super::environments::Environments;
}
