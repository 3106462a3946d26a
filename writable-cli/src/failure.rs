//! Why a command stopped.

use std::{fmt, io};

use writable_io::{Error, ErrorKind};

use crate::{limits, stdout};

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    /// The command line is at fault.
    Usage(String),
    /// The library's error for bad data, or for a failed read or write.
    File(Error),
    /// The same, in the command's own words.
    Other(String),
}

impl Failure {
    pub fn usage(why: impl fmt::Display) -> Self {
        Self::Usage(why.to_string())
    }

    /// An error, and what to do about it.
    pub fn advise(error: impl fmt::Display, advice: impl fmt::Display) -> Self {
        Self::Other(format!("{error}; {advice}"))
    }

    pub fn is_closed_pipe(&self) -> bool {
        let Self::File(error) = self else {
            return false;
        };
        stdout::is_at_fault(error)
            && matches!(error.kind(), ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::AlreadyExists => Self::advise(error, "--force replaces it"),
            ErrorKind::MetadataClash { entry, .. } => {
                let advice = format!(
                    "if the records mean the same in both, choose the output's value with --metadata '{entry}=VALUE'"
                );
                Self::advise(error, advice)
            }
            _ => Self::File(error),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Error::from(error).into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(why) | Self::Other(why) => f.write_str(why),
            Self::File(error) => match limits::option_for(error) {
                Some(option) => write!(
                    f,
                    "{error}; if the file is sound, {option} raises the limit"
                ),
                None => error.fmt(f),
            },
        }
    }
}
