use std::path::{Path, PathBuf};
use std::{fmt, io};

use writable_core::KeyOrder;

use super::{MAX_PARTS, PARTITION_FILE};
use crate::error::InFile;
use crate::fs::{DirectoryKind, StagedDirectory, is_file, metadata};
use crate::map_file::directory::{MAP_FILE, starts_as_sequence_file};
use crate::order::Order;
use crate::sequence_file::{self, WriterOptions};
use crate::{Error, Result, map_file};

const SUCCESS: &str = "_SUCCESS";
const JOB_FOLDER: DirectoryKind = DirectoryKind {
    name: "a job's folder of SequenceFiles or MapFiles",
    holds: is_job_output,
};

/// A job's folder that is being written, whose parts may be written at the same time and on any
/// threads.
///
/// It has a hidden name until [`finish`](Self::finish) succeeds, and dropping it removes it.
///
/// ```
/// use writable::{HashPartitioner, Text};
/// use writable_io::job_folder::JobFolder;
/// use writable_io::sequence_file::WriterOptions;
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("counts");
/// let mut folder = JobFolder::create(&path, &WriterOptions::new().types::<Text, i64>())?;
/// let mut parts = [folder.add_part()?, folder.add_part()?];
/// let partitioner = HashPartitioner::new(parts.len())?;
/// for word in ["apple", "pear"].map(Text::from) {
///     parts[partitioner.partition(&word)].append(&word, &1_i64)?;
/// }
/// parts.into_iter().try_for_each(|part| part.finish())?;
/// folder.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "the folder does not appear until `finish` succeeds"]
pub struct JobFolder {
    directory: StagedDirectory,
    pub(super) path: PathBuf,
    /// For the parts.
    pub(super) options: WriterOptions,
    parts: usize,
}

impl JobFolder {
    /// Starts a folder whose parts are written with `options`.
    ///
    /// With [`overwrite`](WriterOptions::overwrite) it may replace an empty directory, or one that
    /// holds only a job's SequenceFiles or MapFiles, but nothing else.
    pub fn create(path: impl AsRef<Path>, options: &WriterOptions) -> Result<Self> {
        let path = path.as_ref();
        // Bad options should fail now, and not with the first part.
        drop(options.write_to(io::sink()).in_file(path)?);
        Ok(Self {
            directory: StagedDirectory::create(path, JOB_FOLDER, options.commit).in_file(path)?,
            path: path.to_owned(),
            options: options.clone().overwrite(false),
            parts: 0,
        })
    }

    /// Starts the next part as a SequenceFile.
    pub fn add_part(&mut self) -> Result<sequence_file::Writer> {
        self.add(
            |path, options| options.create(path),
            sequence_file::Writer::with_name,
        )
    }

    /// Starts the next part as a MapFile that is sorted in `order`.
    pub fn add_map_file(
        &mut self,
        order: impl KeyOrder + Send + Sync + 'static,
    ) -> Result<map_file::Writer> {
        self.add_map_file_in(Order::new(order, &self.options.decoding))
    }

    pub(super) fn add_map_file_in(&mut self, order: Order) -> Result<map_file::Writer> {
        self.add(
            |path, options| map_file::Writer::start(path, order, options),
            map_file::Writer::with_name,
        )
    }

    /// `with_name` makes the part's errors give the path that it will have.
    fn add<W>(
        &mut self,
        start: impl FnOnce(&Path, &WriterOptions) -> Result<W>,
        with_name: fn(W, PathBuf) -> W,
    ) -> Result<W> {
        if self.parts == MAX_PARTS {
            let why = format!("a folder has at most {MAX_PARTS} parts");
            return Err(Error::refused(why).in_file(&self.path));
        }
        let name = part_name(self.parts);
        let writer = start(&self.temporary_path().join(&name), &self.options)?;
        self.parts += 1;
        Ok(with_name(writer, self.path.join(name)))
    }

    /// How many parts have been started.
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// The hidden directory being written, for a signal handler to remove.
    pub fn temporary_path(&self) -> &Path {
        self.directory.temporary_path()
    }

    /// Adds `_SUCCESS`, and renames the folder to its final name. It fails if a part has not been
    /// finished.
    pub fn finish(mut self) -> Result<()> {
        let is_missing = |name: &String| !self.temporary_path().join(name).exists();
        if let Some(name) = (0..self.parts).map(part_name).find(is_missing) {
            return Err(Error::refused(format_args!("{name} was not finished")).in_file(self.path));
        }
        let is_old_part = |path: &Path| {
            path.file_name()
                .is_some_and(|name| is_part(&name.to_string_lossy()))
        };
        (self.directory.inherit_access_from(is_old_part)).in_file(&self.path)?;
        let success = self.directory.create_file(SUCCESS).in_file(&self.path)?;
        self.directory.commit([success]).in_file(self.path)
    }
}

impl fmt::Debug for JobFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JobFolder")
            .field("path", &self.path)
            .field("parts", &self.parts)
            .finish_non_exhaustive()
    }
}

fn part_name(number: usize) -> String {
    format!("part-r-{number:05}")
}

fn is_part(name: &str) -> bool {
    name.starts_with("part-")
}

fn is_job_output(path: &Path) -> io::Result<bool> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let checked = name
        .strip_prefix('.')
        .and_then(|name| name.strip_suffix(".crc"));
    if !is_part(&name) {
        let is_known = matches!(checked.unwrap_or(&name), SUCCESS | PARTITION_FILE);
        Ok(is_file(path) && (is_known || checked.is_some_and(is_part)))
    } else if metadata(path)?.is_dir() {
        Ok(MAP_FILE.stranger_in(path)?.is_none())
    } else {
        Ok(is_file(path) && starts_as_sequence_file(path)?)
    }
}
