use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;

use writable_core::{Layout, Options, Writable};
use writable_layout::RuntimeLayout;
use writable_std::wire::full_class_name;

use super::Writer;
use crate::error::InFile;
use crate::fs::{Commit, OutputFile};
use crate::sequence_file::header::{CURRENT_VERSION, MAX_CLASS_LEN, sync_with};
use crate::sequence_file::types::Purpose;
use crate::sequence_file::types::{Description, needs_subclass};
use crate::sequence_file::{Compression, DEFAULT_MAX_RECORD_LEN, Header, Metadata, Part};
use crate::{Codec, Error, Result};

/// Settings for a [`Writer`]. The [`types`](Self::types), or the key and value classes, must be set;
/// all else has a default.
///
/// ```
/// use writable_io::Codec;
/// use writable_io::sequence_file::{Compression, Reader, WriterOptions};
///
/// let mut writer = WriterOptions::new()
///     .types::<str, i64>()
///     .compression(Compression::Block(Codec::Snappy))
///     .metadata("source", "crawl")
///     .write_to(Vec::new())?;
/// writer.append("a.org", &3_i64)?;
/// let file = writer.into_inner()?;
///
/// assert_eq!(Reader::new(&file[..])?.header().metadata_str("source"), Some("crawl"));
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WriterOptions {
    pub(super) key_class: Option<String>,
    pub(super) value_class: Option<String>,
    pub(super) keys: Description,
    pub(super) values: Description,
    pub(super) compression: Option<Compression>,
    pub(super) level: Option<u32>,
    pub(super) metadata: Metadata,
    pub(crate) decoding: Options,
    pub(crate) block_size: usize,
    pub(super) sync_interval: usize,
    pub(super) max_record_len: usize,
    pub(super) threads: Option<NonZeroUsize>,
    pub(crate) commit: Commit,
}

impl Default for WriterOptions {
    fn default() -> Self {
        Self {
            key_class: None,
            value_class: None,
            keys: Description::default(),
            values: Description::default(),
            compression: None,
            level: None,
            metadata: Metadata::new(),
            decoding: Options::new(),
            block_size: 1_000_000,
            sync_interval: crate::sequence_file::SYNC_INTERVAL,
            max_record_len: DEFAULT_MAX_RECORD_LEN,
            threads: None,
            commit: Commit {
                overwrite: false,
                durable: true,
            },
        }
    }
}

impl WriterOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The classes, compression and metadata of another file. A codec that we cannot write leaves
    /// the compression at its default.
    pub fn like(header: &Header) -> Self {
        Self {
            compression: header.compression().ok(),
            metadata: header.metadata().clone(),
            ..Self::new()
                .key_class(header.key_class())
                .value_class(header.value_class())
        }
    }

    /// Takes the classes from these types, and stores their layouts in the metadata.
    pub fn types<K: Writable + ?Sized, V: Writable + ?Sized>(self) -> Self {
        self.key_type::<K>().value_type::<V>()
    }

    /// Like [`types`](Self::types), for the keys only.
    pub fn key_type<K: Writable + ?Sized>(self) -> Self {
        Self {
            keys: Description::of::<K>(),
            ..self
        }
    }

    /// Like [`types`](Self::types), for the values only.
    pub fn value_type<V: Writable + ?Sized>(self) -> Self {
        Self {
            values: Description::of::<V>(),
            ..self
        }
    }

    /// Stores a layout that gives the keys' bytes and their order.
    pub fn key_layout(self, layout: Layout) -> Self {
        Self {
            keys: Description {
                class: None,
                layout: Some(layout),
                ordered: true,
            },
            ..self
        }
    }

    /// Stores a layout that gives the values' bytes.
    pub fn value_layout(self, layout: Layout) -> Self {
        Self {
            values: Description {
                layout: Some(layout),
                ..Description::default()
            },
            ..self
        }
    }

    /// The keys' Java class, in place of their type's.
    pub fn key_class(mut self, class: impl AsRef<str>) -> Self {
        self.key_class = Some(full_class_name(class.as_ref()).to_owned());
        self
    }

    /// The values' Java class, in place of their type's.
    pub fn value_class(mut self, class: impl AsRef<str>) -> Self {
        self.value_class = Some(full_class_name(class.as_ref()).to_owned());
        self
    }

    /// The compression type and codec. The default is block compression with zlib, which every
    /// Hadoop installation reads.
    pub fn compression(mut self, compression: Compression) -> Self {
        self.compression = Some(compression);
        self
    }

    /// The compression level, which must be one of the codec's [`levels`](Codec::levels). A level
    /// that the codec does not have is refused when the file is started. The defaults favour speed.
    pub fn compression_level(mut self, level: u32) -> Self {
        self.level = Some(level);
        self
    }

    /// Sets one entry of the header's metadata.
    pub fn metadata(mut self, name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        self.metadata.insert(name.into(), value.into());
        self
    }

    /// The bytes of keys and values that fill a block. The default is Hadoop's 1,000,000.
    pub fn block_size(mut self, bytes: usize) -> Self {
        self.block_size = bytes.max(1);
        self
    }

    /// The least number of bytes between sync markers, without block compression. The default is
    /// Hadoop's 102,400.
    pub fn sync_interval(mut self, bytes: usize) -> Self {
        self.sync_interval = bytes.max(1);
        self
    }

    /// The most bytes in one record or block. The default is 1 GiB, as for readers.
    pub fn max_record_len(mut self, bytes: usize) -> Self {
        self.max_record_len = bytes.min(MAX_RECORD_LEN);
        self
    }

    /// The registry and limits for renumbering encoded maps that hold classes of your own.
    pub fn decoding(mut self, options: Options) -> Self {
        self.decoding = options;
        self
    }

    /// How many threads compress; with 1, the caller's does. The bytes are the same for any number.
    ///
    /// 0 means the default, which is one for each core, up to four (two for bzip2) to keep memory
    /// small.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = NonZeroUsize::new(threads);
        self
    }

    /// Whether [`create`](Self::create) may replace a file. By default it may not.
    pub fn overwrite(mut self, overwrite: bool) -> Self {
        self.commit.overwrite = overwrite;
        self
    }

    /// Whether finishing waits until the file and its name are on disk, as it does by default.
    /// Without that a power cut can leave an empty or partial file, so turn it off only for output
    /// that is easy to make again.
    pub fn sync_to_disk(mut self, sync: bool) -> Self {
        self.commit.durable = sync;
        self
    }

    /// Starts a file, which appears at `path` when the writer finishes. See [`OutputFile`].
    pub fn create(&self, path: impl AsRef<Path>) -> Result<Writer> {
        let path = path.as_ref();
        let header = self.header().in_file(path)?;
        let file = OutputFile::start(path, self.commit)?;
        Writer::start(file, header, self)
            .map(|writer| writer.owning(path))
            .in_file(path)
    }

    /// Starts a file in `output`, which needs no buffering.
    pub fn write_to<W: Write>(&self, output: W) -> Result<Writer<W>> {
        Writer::start(output, self.header()?, self)
    }

    fn header(&self) -> Result<Header> {
        let compression = self.compression.unwrap_or(Compression::Block(Codec::Zlib));
        let key_class = loadable_class(
            "key",
            self.key_class.as_deref().or(self.keys.class.as_deref()),
        )?;
        let value_class = loadable_class(
            "value",
            self.value_class.as_deref().or(self.values.class.as_deref()),
        )?;
        let mut metadata = self.metadata.clone();
        if let Some(layout) = worth_storing(&self.keys, &key_class) {
            metadata.insert(Header::KEY_LAYOUT.into(), layout.into());
            metadata.remove(Header::KEY_ORDER.as_bytes());
            metadata.extend(
                self.keys
                    .ordered
                    .then(|| (Header::KEY_ORDER.into(), "layout".into())),
            );
        }
        if let Some(layout) = worth_storing(&self.values, &value_class) {
            metadata.insert(Header::VALUE_LAYOUT.into(), layout.into());
        }
        let header = Header {
            version: CURRENT_VERSION,
            key_class,
            value_class,
            codec_class: compression.codec().map(|codec| codec.class().to_owned()),
            blocks: matches!(compression, Compression::Block(_)),
            metadata,
            sync: Some(sync_with(&new_marker()?)),
        };
        self.check_types(&header)?;
        Ok(header)
    }

    /// The file's layout, or else the one that was set here.
    pub(super) fn layout(&self, header: &Header, part: Part) -> Option<RuntimeLayout> {
        let given = if part == Part::Key {
            &self.keys
        } else {
            &self.values
        };
        header
            .layout(part)
            .or_else(|| given.layout.clone()?.try_into().ok())
    }

    /// A class that was set by name must fit the type or layout that was set beside it.
    pub(super) fn check_types(&self, header: &Header) -> Result<()> {
        let parts = [(Part::Key, &self.keys), (Part::Value, &self.values)];
        parts
            .into_iter()
            .try_for_each(|(part, given)| given.check_for(Purpose::Writing, header, part))
    }
}

/// A one-word layout adds nothing to a built-in class, and leaving it out keeps the header the same
/// as Hadoop's.
fn worth_storing(description: &Description, class: &str) -> Option<String> {
    let layout = description.layout.as_ref()?;
    let implied = RuntimeLayout::of_class(class).is_some() && layout.word().is_some();
    (!implied).then(|| layout.to_string())
}

/// Leaves room in an `i32` size for what a codec may add.
const MAX_RECORD_LEN: usize = i32::MAX as usize / 5 * 4;

fn loadable_class(part: &str, class: Option<&str>) -> Result<String> {
    let Some(class) = class else {
        return Err(Error::refused(format_args!(
            "the {part}s have no Java class: add #[writable(class = \"...\")] to their type, or set `{part}_class`"
        )));
    };
    if class.len() > MAX_CLASS_LEN || !writable_std::ClassName::is_valid(class) {
        Err(Error::refused(format_args!(
            "the {part} class \"{class}\" is not a Java class name"
        )))
    } else if is_abstract(class) {
        Err(Error::refused(format_args!(
            "Hadoop cannot construct {class}, which is abstract: name the {part}s' own class"
        )))
    } else if needs_subclass(class) {
        Err(Error::refused(format_args!(
            "Hadoop cannot construct {class} to read the {part}s: name a subclass that fixes the element type as the {part} class"
        )))
    } else {
        Ok(class.to_owned())
    }
}

fn is_abstract(class: &str) -> bool {
    matches!(
        class.strip_prefix("org.apache.hadoop.io."),
        Some(
            "Writable"
                | "WritableComparable"
                | "AbstractMapWritable"
                | "BinaryComparable"
                | "CompressedWritable"
                | "GenericWritable"
                | "VersionedWritable"
        )
    )
}

/// From the operating system, so that no record can be made to hold its file's marker.
fn new_marker() -> std::io::Result<[u8; 16]> {
    let mut marker = [0; 16];
    getrandom::fill(&mut marker).map_err(std::io::Error::other)?;
    Ok(marker)
}
