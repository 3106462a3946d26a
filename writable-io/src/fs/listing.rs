//! From the paths that a user names to the files that hold records.

use std::path::{Path, PathBuf};

use super::checksum::Checksums;
use super::data_file::{DataFile, Partition};
use super::place::{self, Metadata, canonicalize, is_file, local_path};
use super::status::unreplaced;
use crate::error::InFile;
use crate::map_file::{BLOOM, DATA, INDEX, is_index_of};
use crate::remote::Background;
use crate::sequence_file::Reader;
use crate::{Error, ErrorKind, Result};

/// The files to read for some paths, and the empty ones that were passed over.
///
/// ```
/// use writable_io::fs::Listing;
/// use writable_io::sequence_file::{Reader, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let table = directory.path();
/// # std::fs::create_dir(table.join("dt=2026-01-02"))?;
/// # Writer::create::<str, i64>(table.join("dt=2026-01-02/part-0"))?.finish()?;
/// for file in Listing::of([table])?.files {
///     assert_eq!(file.partitions()[0].value(), Some("2026-01-02"));
///     let records = Reader::open(file.path())?.count_records()?;
/// }
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files to read, in the order of [`walk`].
    pub files: Vec<DataFile>,
    /// Files of no bytes, such as the part of a writer that died. Markers such as `_SUCCESS` are
    /// left out.
    pub empty: Vec<DataFile>,
}

impl Listing {
    /// Lists what [`walk`] finds, and fails at its first error.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        walk(paths).collect()
    }
}

/// Sets the empty files aside. One that was named alone stays, so that reading it is an error.
impl FromIterator<DataFile> for Listing {
    fn from_iter<I: IntoIterator<Item = DataFile>>(found: I) -> Self {
        let files = Vec::from_iter(found);
        let is_alone = matches!(&files[..], [file] if file.is_named);
        let (mut empty, files): (Vec<_>, _) =
            (files.into_iter()).partition(|file| file.is_empty() && !is_alone);
        empty.retain(|file| !file.is_marker());
        Self { files, empty }
    }
}

/// The paths of the [`Listing`]'s files.
pub fn data_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<PathBuf>> {
    let files = Listing::of(paths)?.files.into_iter();
    Ok(files.map(|file| file.path).collect())
}

/// Finds every data file under `paths`, including empty ones. A path that is missing or cannot be
/// listed gives an error, and the walk goes on.
///
/// A directory gives everything below it, in name order. Names that start with `_` or `.`, such as
/// `_SUCCESS`, are skipped, but a directory such as `_day=1` is read, as in Spark. A MapFile gives
/// its `data` file.
pub fn walk(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Walk {
    let named = paths.into_iter().map(|path| path.as_ref().to_owned());
    let mut pending: Vec<_> = named.map(Step::Named).collect();
    pending.reverse();
    Walk {
        pending,
        open: Vec::new(),
    }
}

/// The iterator of [`walk`].
#[derive(Debug)]
#[must_use]
pub struct Walk {
    /// The next step is the last.
    pending: Vec<Step>,
    /// The real paths of the directories being listed, so that a link to one of them is noticed.
    open: Vec<PathBuf>,
}

#[derive(Debug)]
enum Step {
    Named(PathBuf),
    /// An entry of a directory, and what the listing said of it.
    Found(DataFile, Option<Metadata>),
    /// A remote directory that is being listed before its turn.
    Listing(DataFile, Background<Contents>),
    LeaveDirectory,
}

/// How many of the next steps may be listing remote directories.
const LISTED_AHEAD: usize = 32;

#[derive(Debug)]
struct Contents {
    entries: Vec<Entry>,
    is_map_file: bool,
}

type Entry = (PathBuf, Option<Metadata>);

impl Contents {
    fn of(directory: &Path) -> Result<Self> {
        // A MapFile that is being replaced loses its files one by one.
        let listed = unreplaced(directory, || {
            let mut entries = visible_entries(directory)?;
            let is_map_file = drop_map_file_parts(directory, &mut entries);
            Ok(Self {
                entries,
                is_map_file,
            })
        });
        Ok(listed?.0)
    }
}

impl Iterator for Walk {
    type Item = Result<DataFile>;

    fn next(&mut self) -> Option<Result<DataFile>> {
        loop {
            let (file, metadata, listing) = match self.pending.pop()? {
                Step::Named(path) => (DataFile::named(path), None, None),
                Step::Found(file, metadata) => (file, metadata, None),
                Step::Listing(file, listing) => (file, Some(Metadata::DIRECTORY), Some(listing)),
                Step::LeaveDirectory => {
                    self.open.pop();
                    continue;
                }
            };
            let path = file.path.clone();
            if let Some(found) = self
                .visit(file, metadata, listing)
                .in_file(path)
                .transpose()
            {
                return Some(found);
            }
        }
    }
}

impl Walk {
    fn visit(
        &mut self,
        mut file: DataFile,
        metadata: Option<Metadata>,
        listing: Option<Background<Contents>>,
    ) -> Result<Option<DataFile>> {
        let metadata = metadata.map_or_else(|| place::metadata(&file.path), Ok)?;
        if metadata.is_dir() {
            self.list_ahead();
            return self.enter(file, listing).map(|()| None);
        }
        file.len = metadata.size();
        // A file that has lost all its bytes is damaged, and not merely empty.
        file.is_empty = file.len == Some(0) && !has_checksums(&file.path);
        if file.is_named {
            file.partitions = Partition::ending(file.path.parent().unwrap_or(&file.path));
            file.is_map_file = file.path.ends_with(DATA) && is_part_of_map_file(&file.path);
        }
        Ok(Some(file))
    }

    /// Only a store's listing says that an entry is a directory, so local ones are left alone.
    fn list_ahead(&mut self) {
        for step in self.pending.iter_mut().rev().take(LISTED_AHEAD) {
            if let Step::Found(directory, Some(Metadata::DIRECTORY)) = step {
                let path = directory.path.clone();
                if let Some(listing) = Background::start(move || Contents::of(&path)) {
                    *step = Step::Listing(directory.clone(), listing);
                }
            }
        }
    }

    fn enter(&mut self, directory: DataFile, listing: Option<Background<Contents>>) -> Result<()> {
        let real_path = canonicalize(&directory.path)?;
        if self.open.contains(&real_path) {
            return Err(Error::from(ErrorKind::LinkLoop));
        }
        let Contents {
            entries,
            is_map_file,
        } = listing.map_or_else(|| Contents::of(&directory.path), Background::wait)?;

        let own = Partition::of(&directory.path);
        let partitions = match directory.is_named {
            // A MapFile is a part, and its partitions are in the path before it.
            true if is_map_file && own.is_none() => {
                Partition::ending(&directory.path.with_file_name(""))
            }
            true => Partition::ending(&directory.path),
            false => directory.partitions.iter().cloned().chain(own).collect(),
        };
        self.open.push(real_path);
        self.pending.push(Step::LeaveDirectory);
        self.pending
            .extend(entries.into_iter().rev().map(|(path, metadata)| {
                let file = DataFile {
                    is_map_file: is_map_file && path.ends_with(DATA),
                    is_named: false,
                    partitions: partitions.clone(),
                    ..DataFile::named(path)
                };
                Step::Found(file, metadata)
            }));
        Ok(())
    }
}

/// Whether `path` is the `data` or the `index` of a MapFile that has both.
pub fn is_part_of_map_file(path: impl AsRef<Path>) -> bool {
    canonicalize(path).is_ok_and(|path| {
        let parts = [DATA, INDEX].map(|name| path.with_file_name(name));
        parts.contains(&path) && parts.iter().all(|part| is_file(part))
    })
}

/// Takes the index and the Bloom filter out of `entries` if the directory holds a MapFile, and says
/// whether it does.
fn drop_map_file_parts(directory: &Path, entries: &mut Vec<Entry>) -> bool {
    let [data, index, bloom] = [DATA, INDEX, BLOOM].map(|name| directory.join(name));
    let has_file = |name: &PathBuf| {
        let entry = entries.iter().find(|(path, _)| path == name);
        (entry.and_then(look_at)).is_some_and(|metadata| metadata.size().is_some())
    };
    if !has_file(&data) {
        return false;
    }
    let (has_index, has_filter) = (
        has_file(&index),
        has_file(&bloom) && Reader::open(&bloom).is_err(),
    );
    let is_side_file = |path: &PathBuf| *path == index && has_index || *path == bloom && has_filter;
    // Among other parts, a file named `index` may hold records, which must not be lost.
    let is_map_file = (entries.iter()).all(|(path, _)| *path == data || is_side_file(path))
        || has_index && is_index_of(&index, &data);
    if is_map_file {
        entries.retain(|(path, _)| !is_side_file(path));
    }
    is_map_file
}

fn look_at((path, known): &Entry) -> Option<Metadata> {
    known.or_else(|| place::metadata(path).ok())
}

fn has_checksums(path: &Path) -> bool {
    let checksums = local_path(path).and_then(|path| Checksums::open(path).ok()?);
    checksums.is_some_and(|mut checksums| checksums.covers(0).unwrap_or(false))
}

fn visible_entries(directory: &Path) -> Result<Vec<Entry>> {
    let mut entries = place::entries(directory)?;
    entries.retain(|entry @ (path, _)| {
        match path.file_name().unwrap_or_default().as_encoded_bytes() {
            [b'.', ..] => false,
            [b'_', ..] => {
                Partition::of(path).is_some() && look_at(entry).is_some_and(Metadata::is_dir)
            }
            _ => true,
        }
    });
    entries.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    Ok(entries)
}
