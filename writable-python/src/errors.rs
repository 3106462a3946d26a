//! Errors as the exceptions of `_errors.py`.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use writable_io::{Error, ErrorKind};

const MODULE: &str = "writable._errors";

pub trait OrRaise<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T>;
}

impl<T> OrRaise<T> for writable_io::Result<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T> {
        self.map_err(|error| exception(py, &error, None))
    }
}

/// `pair` is the number of the caller's pair that is at fault, if one is.
pub fn exception(py: Python<'_>, error: &Error, pair: Option<u64>) -> PyErr {
    let (mut record, mut errno) = (pair.or(error.record()), None);
    let class = match error.kind() {
        ErrorKind::Io(cause) | ErrorKind::Spill(cause) => {
            errno = cause.raw_os_error();
            match cause.kind() {
                io::ErrorKind::NotFound => "NotFoundError",
                io::ErrorKind::AlreadyExists => "ExistsError",
                io::ErrorKind::PermissionDenied => "AccessError",
                _ => "FileError",
            }
        }
        ErrorKind::AlreadyExists => "ExistsError",
        ErrorKind::Key(cause) | ErrorKind::Value(cause) => {
            if let Some(raised) = carried(cause) {
                return raised.clone_ref(py);
            }
            "DataError"
        }
        ErrorKind::BadRow { row, .. } => {
            record = record.or(Some(*row));
            "DataError"
        }
        _ => "DataError",
    };
    let message = match pair {
        Some(pair) => format!("pair {pair}: {error}"),
        None if class == "ExistsError" => format!("{error}; force=True replaces it"),
        None => error.to_string(),
    };
    let build = || {
        let exception = py
            .import(MODULE)?
            .getattr(class)?
            .call1((with_keywords(&message),))?;
        exception.setattr("file", error.path().map(|path| path.as_os_str()))?;
        exception.setattr("record", record)?;
        exception.setattr("offset", error.offset())?;
        exception.setattr("field", error.field())?;
        if errno.is_some() {
            exception.setattr("errno", errno)?;
        }
        Ok(PyErr::from_value(exception))
    };
    build().unwrap_or_else(|failure| failure)
}

/// Carries an exception of the caller's own code through a walk.
pub fn carry(raised: PyErr) -> writable_core::Error {
    io::Error::other(raised).into()
}

fn carried(error: &writable_core::Error) -> Option<&PyErr> {
    match error.kind() {
        writable_core::ErrorKind::Io(cause) => cause.get_ref()?.downcast_ref(),
        _ => None,
    }
}

/// `place` is the keyword or the file that holds the fault.
pub fn layout_error(py: Python<'_>, place: &str, why: impl Display) -> PyErr {
    let message = with_keywords(&format!("{place}: {why}"));
    let built = py
        .import(MODULE)
        .and_then(|module| module.call_method1("LayoutError", (message,)));
    built.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn bad_argument(keyword: &str, why: impl Display) -> PyErr {
    PyValueError::new_err(format!("{keyword}: {why}"))
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import(MODULE)?
        .call_method1("warn", (with_keywords(message),))
        .map(drop)
}

/// The libraries name an option as the command spells it.
pub fn with_keywords(message: &str) -> String {
    const SPELLINGS: &[(&str, &str)] = &[
        ("--invalid-utf8 binary", "invalid_utf8='binary'"),
        ("--invalid-utf8 replace", "invalid_utf8='replace'"),
        ("--timestamps ms", "timestamps='ms'"),
        ("--timestamps ns", "timestamps='ns'"),
        ("--timestamps us", "timestamps='us'"),
        ("--timestamps text", "timestamps='text'"),
        ("--decimals text", "decimals='text'"),
        ("--sample all", "sample='all'"),
        ("--lenient", "lenient=True"),
        ("--class '", "class_='"),
        ("--class or", "class_= or"),
        ("--key or --value", "key= or value="),
        ("--key,", "key=,"),
        ("--value,", "value=,"),
        ("--classpath", "classpath="),
        ("--classes", "classes="),
        ("--columns", "columns="),
        ("--decimals", "decimals="),
        ("--hive-ddl", "hive_ddl="),
        ("--key-columns", "key_columns="),
        ("--source-column", "source_column="),
    ];
    let respell = |text: String, (flag, keyword): &(&str, &str)| text.replace(flag, keyword);
    SPELLINGS.iter().fold(message.into(), respell)
}
