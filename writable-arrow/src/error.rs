//! The crate has no error type of its own: it uses that of `writable-io`, which knows the place.

use std::fmt;

use arrow_schema::ArrowError;
use writable_io::{Error, ErrorKind};

#[cold]
pub(crate) fn refused(why: impl fmt::Display) -> Error {
    ErrorKind::Refused(why.to_string()).into()
}

#[cold]
pub(crate) fn bad_column(column: &str, why: impl fmt::Display) -> Error {
    let (column, why) = (column.into(), why.to_string());
    ErrorKind::BadColumn { column, why }.into()
}

/// A [`bad_column`] that can travel through a walk.
#[cold]
pub(crate) fn misfit(column: &str, why: impl fmt::Display) -> writable_core::Error {
    std::io::Error::from(bad_column(column, why)).into()
}

/// What a [`misfit`] carries, if `error` is one.
#[cold]
pub(crate) fn carried_misfit(error: &writable_core::Error) -> Option<ErrorKind> {
    let writable_core::ErrorKind::Io(carrier) = error.kind() else {
        return None;
    };
    match carrier.get_ref()?.downcast_ref::<Error>()?.kind() {
        ErrorKind::BadColumn { column, why } => Some(ErrorKind::BadColumn {
            column: column.clone(),
            why: why.clone(),
        }),
        _ => None,
    }
}

/// `error`, about the row with this number.
#[cold]
pub(crate) fn in_row(row: u64, error: &Error) -> Error {
    let (why, field) = why_and_field(error);
    ErrorKind::BadRow { row, field, why }.into()
}

/// The same for a line of text.
#[cfg(feature = "files")]
#[cold]
pub(crate) fn in_line(line: impl fmt::Display, error: &Error) -> Error {
    match why_and_field(error) {
        (why, Some(field)) => refused(format_args!("line {line}: {why}, in {field}")),
        (why, None) => refused(format_args!("line {line}: {why}")),
    }
}

fn why_and_field(error: &Error) -> (String, Option<String>) {
    match error.kind() {
        ErrorKind::Key(cause) | ErrorKind::Value(cause) => {
            (cause.kind().to_string(), error.field())
        }
        _ => (error.to_string(), None),
    }
}

/// Unwraps one of our errors that travelled through a `RecordBatchReader` or an Arrow writer.
#[cold]
pub(crate) fn from_arrow(error: ArrowError) -> Error {
    match error {
        ArrowError::IoError(_, cause) => cause.into(),
        ArrowError::ExternalError(cause) => from_boxed(cause),
        other => refused(other),
    }
}

#[cold]
pub(crate) fn from_boxed(cause: Box<dyn std::error::Error + Send + Sync>) -> Error {
    match cause.downcast::<Error>() {
        Ok(ours) => *ours,
        Err(cause) => (cause.downcast::<std::io::Error>()).map_or_else(refused, |io| (*io).into()),
    }
}

/// The start of some text from a file, in quotes, for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    const MOST: usize = 60;
    let shown = String::from_utf8_lossy(&text[..text.len().min(MOST)]);
    format!("{shown:?}{}", if text.len() > MOST { "..." } else { "" })
}

/// The first few of some names, for a message.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(30).collect();
    shown.extend(names.next().map(|_| "..."));
    shown.join(", ")
}
