use std::path::Path;
use std::{fmt, io};

use writable_core::{KeyOrder, Writable};

use super::JobFolder;
use crate::error::InFile;
use crate::order::Order;
use crate::records::{RecordSink, RecordTypes};
use crate::sequence_file::{self, Header, WriterOptions};
use crate::{Result, map_file};

/// Writes a job's folder one part after another, so that any number of parts need the memory of one.
///
/// The folder appears when [`finish`](Self::finish) succeeds, and has at least one part.
#[must_use = "the folder does not appear until `finish` succeeds"]
pub struct Writer {
    /// `None` between parts. It comes first, so that it is dropped before its folder.
    part: Option<Part>,
    pub(super) folder: JobFolder,
    header: Header,
    /// The parts are MapFiles in this order.
    order: Option<Order>,
    pub(super) part_size: Option<u64>,
}

enum Part {
    File(Box<sequence_file::Writer>),
    MapFile(Box<map_file::Writer>),
}

/// Runs the same code on either kind of part.
macro_rules! either {
    ($part:expr, $writer:ident => $code:expr) => {
        match $part {
            Part::File($writer) => $code,
            Part::MapFile($writer) => $code,
        }
    };
}

impl Writer {
    /// Starts a folder of SequenceFiles. See [`JobFolder::create`] for what it may replace.
    pub fn create(path: impl AsRef<Path>, options: &WriterOptions) -> Result<Self> {
        Ok(Self {
            part: None,
            header: (options.write_to(io::sink()).in_file(&path)?.header()).clone(),
            folder: JobFolder::create(path, options)?,
            order: None,
            part_size: None,
        })
    }

    /// Makes the parts MapFiles. The keys of each must come in `order`.
    pub fn with_map_files(mut self, order: impl KeyOrder + Send + Sync + 'static) -> Self {
        self.order = Some(Order::new(order, &self.folder.options.decoding));
        self
    }

    /// Ends each part with the record or block that brings its file to `bytes`.
    pub fn with_part_size(mut self, bytes: u64) -> Self {
        // Blocks must be small beside a part, or the last one would overshoot by far.
        let quarter = usize::try_from(bytes / 4).unwrap_or(usize::MAX);
        let options = &mut self.folder.options;
        options.block_size = options.block_size.min(quarter).max(1);
        self.part_size = Some(bytes);
        self
    }

    /// The header of every part, apart from its sync marker.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many parts have been started.
    pub fn parts(&self) -> usize {
        self.folder.parts()
    }

    /// The hidden directory being written, for a signal handler to remove.
    pub fn temporary_path(&self) -> &Path {
        self.folder.temporary_path()
    }

    /// Adds a record. Types that are not those of the header are refused.
    pub fn append<K: Writable + ?Sized, V: Writable + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        self.append_with(|part| either!(part, writer => writer.append(key, value)))
    }

    /// Adds a record from its encoded key and value, which must be of the header's classes.
    #[inline]
    pub fn append_raw(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.append_with(|part| either!(part, writer => writer.append_raw(key, value)))
    }

    #[inline]
    fn append_with(&mut self, append: impl FnOnce(&mut Part) -> Result<()>) -> Result<()> {
        let part = match &mut self.part {
            Some(part) => part,
            none => none.insert(start_part(&mut self.folder, &self.order)?),
        };
        append(part)?;
        match self.part_size {
            Some(size) if either!(part, writer => writer.has_reached(size))? => self.end_part(),
            _ => Ok(()),
        }
    }

    /// Ends the current part, even if it has no records. The next record starts another.
    pub fn end_part(&mut self) -> Result<()> {
        let part = match self.part.take() {
            Some(part) => part,
            None => start_part(&mut self.folder, &self.order)?,
        };
        either!(part, writer => writer.finish())
    }

    /// Ends the last part, adds `_SUCCESS`, and renames the folder to its final name.
    pub fn finish(mut self) -> Result<()> {
        if self.part.is_some() || self.parts() == 0 {
            self.end_part()?;
        }
        self.folder.finish()
    }
}

#[cold]
fn start_part(folder: &mut JobFolder, order: &Option<Order>) -> Result<Part> {
    match order {
        Some(order) => {
            (folder.add_map_file_in(order.clone())).map(|part| Part::MapFile(part.into()))
        }
        None => folder.add_part().map(|part| Part::File(part.into())),
    }
}

impl RecordSink for Writer {
    #[inline]
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.append_raw(key, value)
    }

    fn admit(&mut self, types: &RecordTypes) -> Result<()> {
        RecordTypes::of_file(&self.header).check_accepts(types)
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("folder", &self.folder)
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
