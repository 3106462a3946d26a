//! The SequenceFiles that a command reads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueHint;
pub use writable_io::fs::is_part_of_map_file;
use writable_io::fs::{self, DataFile, Listing};
use writable_io::scan::{Outcome, Scan};
use writable_io::sequence_file::{self, ReaderOptions};

use crate::failure::{Failure, Result};
use crate::source::{self, InputBytes, is_standard};
use crate::{messages, progress};

pub type Reader = sequence_file::Reader<InputBytes>;

#[derive(clap::Args)]
pub struct InputArgs {
    /// SequenceFiles, MapFiles or directories of them; - is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
}

impl InputArgs {
    /// Every file, empty ones too, and an error for each path that is bad.
    pub fn walk(&self) -> Result<Vec<writable_io::Result<DataFile>>> {
        if self.paths.iter().filter(|path| is_standard(path)).count() > 1 {
            return Err(Failure::usage("standard input (-) can be read only once"));
        }
        Ok(self.paths.iter().flat_map(|path| walk(path)).collect())
    }

    /// The files to read. A bad path is an error before any work is done.
    pub fn list(&self) -> Result<Vec<DataFile>> {
        let found = self.walk()?.into_iter();
        Ok(without_empty(found.collect::<writable_io::Result<_>>()?))
    }
}

#[derive(clap::Args)]
pub struct ScanArgs {
    /// How many threads read [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ScanArgs {
    pub fn of(&self, files: Vec<DataFile>, reading: ReaderOptions) -> Scan<InputBytes> {
        scan_of(files, reading).threads(self.threads.map_or(0, NonZeroUsize::get))
    }
}

pub fn scan_of(
    files: impl IntoIterator<Item = DataFile>,
    reading: ReaderOptions,
) -> Scan<InputBytes> {
    Scan::new(files)
        .options(reading)
        .open_with(|file, options| open(file.path(), options))
}

fn walk(path: &Path) -> Vec<writable_io::Result<DataFile>> {
    match is_standard(path) {
        true => vec![Ok(DataFile::named(path))],
        false => fs::walk([path]).collect(),
    }
}

/// The files to read for one `FILE`.
pub fn expand(path: &Path) -> writable_io::Result<Vec<DataFile>> {
    walk(path)
        .into_iter()
        .collect::<writable_io::Result<_>>()
        .map(without_empty)
}

pub fn without_empty(found: Vec<DataFile>) -> Vec<DataFile> {
    let listing = Listing::from_iter(found);
    for file in &listing.empty {
        let path = file.path().display();
        messages::note(format_args!("{path}: passed over, because it is empty"));
    }
    listing.files
}

/// Reports the bad paths, and keeps the others.
pub fn without_bad(found: Vec<writable_io::Result<DataFile>>) -> Vec<DataFile> {
    let reported = found.into_iter().map(|file| file.map_err(messages::error));
    reported.flatten().collect()
}

pub fn open(path: &Path, options: &ReaderOptions) -> writable_io::Result<Reader> {
    read_header(InputBytes::open(path)?, path, options)
}

pub fn open_split(
    path: &Path,
    options: &ReaderOptions,
    range: Range<u64>,
) -> writable_io::Result<Reader> {
    let mut input = InputBytes::open(path)?;
    if let InputBytes::File(file) = &mut input {
        file.expect(range.clone());
    }
    let mut reader = read_header(input, path, options)?;
    reader.seek_split(range).map(|()| reader)
}

fn read_header(
    input: InputBytes,
    path: &Path,
    options: &ReaderOptions,
) -> writable_io::Result<Reader> {
    let name = source::name(path);
    let reader = options
        .read_from(input)
        .map_err(|error| error.in_file(name))?;
    Ok(reader.with_name(name))
}

pub fn name_of(reader: &Reader) -> &Path {
    reader.path().expect("`open` names every reader")
}

pub fn show_progress(files: &[DataFile]) {
    progress::enable(|| files.iter().map(DataFile::size).sum());
}

/// Warns of what was odd in a file. To be called once it has been read.
pub fn warn_of_reader(reader: &Reader) {
    warn(
        name_of(reader),
        reader.adjacent_syncs(),
        reader.empty_tail(),
    );
}

/// The same, for a file of a scan.
pub fn warn_of(outcome: &Outcome) {
    let name = source::name(outcome.file.path());
    warn(name, outcome.adjacent_syncs, outcome.empty_tail);
}

fn warn(name: &Path, adjacent_syncs: Option<u64>, empty_tail: Option<u64>) {
    let name = name.display();
    if let Some(offset) = adjacent_syncs {
        messages::warning(format_args!(
            "{name}: offset {offset}: two syncs are adjacent, and Hadoop silently stops reading \
             there; a copy made by `writable convert` has no such fault"
        ));
    }
    if let Some(offset) = empty_tail {
        messages::warning(format_args!(
            "{name}: offset {offset}: the file ends in zeros, which were read as empty records, \
             but a crash can leave them too; give the layouts with --key and --value to tell which"
        ));
    }
}
