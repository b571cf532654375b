//! The library's errors and notes, as Python's exceptions and warnings.

use std::io::ErrorKind;

use counterfold::{Error, setting};
use pyo3::prelude::*;

mod python {
    pyo3::import_exception!(counterfold._errors, Error);
    pyo3::import_exception!(counterfold._errors, InputError);
}

pub(crate) fn raise(error: Error) -> PyErr {
    let mut message = with_keywords(&error.to_string());
    if message.split("player ").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        message += " (this message counts players from 1)";
    }
    let is_bad_path = matches!(&error, Error::Io { source, .. }
        if matches!(source.kind(), ErrorKind::NotFound | ErrorKind::InvalidInput));
    match error.is_bad_input() || is_bad_path {
        true => python::InputError::new_err(message),
        false => python::Error::new_err(message),
    }
}

pub(crate) fn warn(py: Python, note: &str) -> PyResult<()> {
    py.import("counterfold._errors")?.call_method1("warn", (with_keywords(note),)).map(drop)
}

/// Spells each setting that `message` names as a keyword argument.
pub(crate) fn with_keywords(message: &str) -> String {
    setting::spell(message, |name, value| {
        Some(match (name, value, value.and_then(|value| value.parse::<f64>().ok())) {
            ("no_save", ..) => "no `out`".into(),
            ("from", ..) => "the strategy".into(),
            ("param", Some(parameter), _) => format!("`{parameter}`"),
            ("player", _, Some(number)) => format!("`player={}`", number - 1.0),
            (_, Some(number), Some(_)) if name != "infoset" => format!("`{name}={number}`"),
            (_, Some(text), _) => format!("`{name}='{}'`", text.trim_matches('\'')),
            (_, None, _) => format!("`{name}`"),
        })
    })
}
