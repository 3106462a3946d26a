//! Files on HDFS and in object stores. [`fs`](crate::fs) sends a path here if it is a URL.
//!
//! This file and `url` are in every build, so that callers need no `cfg` and a lean build can name
//! the feature that it lacks. `client` holds all that talks to a network.

mod budget;
#[cfg(feature = "_remote")]
mod client;
mod url;

use std::fmt::Debug;
use std::io::{Read, Seek, Write};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io, panic, thread};

pub(crate) use budget::read_ahead;
#[cfg(feature = "_remote")]
pub(crate) use client::abandon_outputs;
use url::{Parsed, Url};

use crate::error::InFile;
use crate::fs::Metadata;
use crate::{Error, Result};

/// Where a path leads.
pub(crate) enum Place<'a> {
    /// The path itself, or the one in a `file:` URL.
    Local(&'a Path),
    Remote(RemotePath),
}

impl<'a> Place<'a> {
    /// Sends no request.
    pub fn of(path: &'a Path) -> Result<Self> {
        Ok(match url::parse(path).in_file(path)? {
            Parsed::Local(path) => Self::Local(path),
            Parsed::Remote(url) => Self::Remote(RemotePath {
                store: connect(&url).in_file(path)?,
                key: url.key,
            }),
        })
    }
}

/// The path on this machine that `path` names, unless it is remote or a faulty URL.
pub(crate) fn local_path(path: &Path) -> Option<&Path> {
    match url::parse(path) {
        Ok(Parsed::Local(path)) => Some(path),
        Ok(Parsed::Remote(_)) | Err(_) => None,
    }
}

pub(crate) fn canonicalize(path: &Path) -> Result<PathBuf> {
    Ok(match url::parse(path)? {
        Parsed::Local(path) => path.canonicalize()?,
        Parsed::Remote(url) => url.to_string().into(),
    })
}

fn connect(url: &Url) -> Result<Arc<dyn Store>> {
    #[cfg(feature = "_remote")]
    return client::connect(url);
    #[cfg(not(feature = "_remote"))]
    Err(url.lacks_feature())
}

#[cfg(not(feature = "_remote"))]
pub(crate) fn abandon_outputs() {}

/// A file or directory in a store, which need not exist.
#[derive(Debug)]
pub(crate) struct RemotePath {
    store: Arc<dyn Store>,
    key: String,
}

impl RemotePath {
    pub fn metadata(&self) -> Result<Metadata> {
        self.store.metadata(&self.key)?.ok_or_else(not_found)
    }

    /// The names in a directory, in no order.
    pub fn list(&self) -> Result<Vec<(String, Metadata)>> {
        self.store.list(&self.key)
    }

    pub fn open(&self) -> Result<Box<dyn Download>> {
        self.store.open(&self.key)
    }

    pub fn create(&self, overwrite: bool) -> Result<Box<dyn Upload>> {
        match self.store.metadata(&self.key)? {
            Some(found) if found.is_dir() => Err(Error::refused("not a regular file")),
            Some(_) if !overwrite => Err(crate::ErrorKind::AlreadyExists.into()),
            _ => self.store.create(&self.key, overwrite),
        }
    }

    /// Uploads the local directory `staged` under this name. With `replace`, all that is there goes.
    pub fn publish(&self, staged: &Path, replace: bool) -> Result<()> {
        if self.key.is_empty() {
            return Err(Error::refused("name a directory below the root"));
        }
        let mut parts = Vec::new();
        find_parts(staged, "", &mut parts)?;
        parts.sort_by_key(|name| (commit_rank(name), name.clone()));
        self.store.publish(&self.key, staged, &parts, replace)
    }
}

/// One bucket, container or cluster. A key has no `/` at either end, and the root's is empty.
trait Store: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn metadata(&self, key: &str) -> Result<Option<Metadata>>;
    fn list(&self, key: &str) -> Result<Vec<(String, Metadata)>>;
    fn open(&self, key: &str) -> Result<Box<dyn Download>>;
    fn create(&self, key: &str, overwrite: bool) -> Result<Box<dyn Upload>>;
    /// `parts` are the files below `staged`. A store that cannot show all at once keeps their order.
    fn publish(&self, key: &str, staged: &Path, parts: &[String], replace: bool) -> Result<()>;
}

/// One version of a remote file. Reading fails once the file has changed.
pub(crate) trait Download:
    Read + Seek + Debug + Send + Sync + UnwindSafe + RefUnwindSafe
{
    fn has_checksums(&self) -> bool;
    /// Says that `range` will be read straight through, and little after it.
    fn expect(&mut self, range: Range<u64>);
    /// Starts to fetch the first `len` bytes of a file that has just been opened.
    fn fetch_start(&mut self, len: u64) -> Result<()>;
}

/// A file that appears under its name on `commit`, and leaves nothing if it is dropped.
pub(crate) trait Upload: Write + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn commit(self: Box<Self>) -> Result<()>;
}

/// A request that is made on a thread of its own, before its answer is needed.
#[derive(Debug)]
pub(crate) struct Background<T>(thread::JoinHandle<Result<T>>);

impl<T> UnwindSafe for Background<T> {}
impl<T> RefUnwindSafe for Background<T> {}

impl<T: Send + 'static> Background<T> {
    /// `None` if there is no thread to be had.
    pub fn start(request: impl FnOnce() -> Result<T> + Send + 'static) -> Option<Self> {
        thread::Builder::new().spawn(request).ok().map(Self)
    }

    pub fn wait(self) -> Result<T> {
        (self.0.join()).unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

fn find_parts(directory: &Path, prefix: &str, parts: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            find_parts(&entry.path(), &format!("{name}/"), parts)?;
        } else {
            parts.push(name);
        }
    }
    Ok(())
}

/// Files that mark others as complete, such as `_SUCCESS`, appear after them, and are removed
/// before them.
fn commit_rank(name: &str) -> u8 {
    match name.rsplit('/').next() {
        Some("_SUCCESS") => 2,
        Some(crate::map_file::INDEX) => 1,
        _ => 0,
    }
}

fn not_found() -> Error {
    io::Error::new(io::ErrorKind::NotFound, "no such file or directory").into()
}
