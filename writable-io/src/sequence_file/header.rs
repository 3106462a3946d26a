use std::collections::BTreeMap;
use std::io::Read;

use writable_std::wire::full_class_name;

use super::{Part, SYNC_ESCAPE, SYNC_LEN, put_vint};
use crate::read_buffer::ReadBuffer;
use crate::{Codec, Error, ErrorKind, Result};

pub(crate) const MAGIC: &[u8] = b"SEQ";
pub(super) const CURRENT_VERSION: u8 = 6;
/// The JVM's own limit.
pub(super) const MAX_CLASS_LEN: usize = u16::MAX as usize;
/// Each takes far more memory than its bytes in the file.
const MAX_METADATA_ENTRIES: i32 = 1 << 18;
const INSIDE: &str = "the header";

/// A header's names and values. They are `Text`, which may hold any bytes.
pub type Metadata = BTreeMap<Vec<u8>, Vec<u8>>;

/// How a file's records are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compression {
    /// Plain records.
    None,
    /// Each value is compressed alone; keys are plain.
    Record(Codec),
    /// Runs of records are compressed together. Much smaller and faster than `Record`.
    Block(Codec),
}

impl Compression {
    /// The codec, if there is one.
    pub fn codec(self) -> Option<Codec> {
        match self {
            Self::None => None,
            Self::Record(codec) | Self::Block(codec) => Some(codec),
        }
    }
}

/// What a SequenceFile says about itself.
///
/// Its strings are the file's own: print them through [`Escaped`](crate::Escaped).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub(super) version: u8,
    pub(super) key_class: String,
    pub(super) value_class: String,
    pub(super) codec_class: Option<String>,
    pub(super) blocks: bool,
    pub(super) metadata: Metadata,
    /// A whole sync: the escape and the marker.
    pub(super) sync: Option<[u8; SYNC_LEN]>,
}

impl Header {
    /// The metadata name for the layout of the keys.
    pub const KEY_LAYOUT: &str = "writable.key.layout";
    /// The metadata name for the layout of the values.
    pub const VALUE_LAYOUT: &str = "writable.value.layout";
    /// The metadata name whose value is `layout` if the keys sort as their layout does.
    pub const KEY_ORDER: &str = "writable.key.order";

    /// The format version, 1 to 6.
    pub fn version(&self) -> u8 {
        self.version
    }

    /// The keys' Java class, with an old alias such as `long` spelled out.
    pub fn key_class(&self) -> &str {
        full_class_name(&self.key_class)
    }

    /// The values' Java class, with an old alias such as `long` spelled out.
    pub fn value_class(&self) -> &str {
        full_class_name(&self.value_class)
    }

    /// The key and value classes exactly as the file spells them.
    pub fn stored_classes(&self) -> (&str, &str) {
        (&self.key_class, &self.value_class)
    }

    /// How the records are stored; an error that names the codec if it is not one of ours.
    pub fn compression(&self) -> Result<Compression> {
        let Some(class) = &self.codec_class else {
            return Ok(Compression::None);
        };
        match Codec::from_class(class) {
            Some(codec) if self.blocks => Ok(Compression::Block(codec)),
            Some(codec) => Ok(Compression::Record(codec)),
            None => Err(ErrorKind::UnsupportedCodec(class.clone()).into()),
        }
    }

    /// The codec's Java class, known or not. `None` for a plain file.
    pub fn codec_class(&self) -> Option<&str> {
        self.codec_class.as_deref()
    }

    /// Whether the records are compressed in blocks.
    pub fn is_block_compressed(&self) -> bool {
        self.blocks
    }

    /// All the metadata.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// One value of the metadata, if it is there and is UTF-8.
    pub fn metadata_str(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.metadata.get(name.as_bytes())?).ok()
    }

    /// The 16 bytes that mark this file's syncs. Version 1 has none.
    pub fn sync_marker(&self) -> Option<&[u8; 16]> {
        self.sync.as_ref()?.last_chunk()
    }

    pub(crate) fn class(&self, part: Part) -> &str {
        match part {
            Part::Key => self.key_class(),
            Part::Value => self.value_class(),
        }
    }

    pub(super) fn read(source: &mut ReadBuffer<impl Read>, limit: usize) -> Result<Self> {
        let version = read_version(source)?;
        let key_class = read_class(source, version)?;
        let value_class = read_class(source, version)?;
        if key_class.starts_with("org.apache.hadoop.hive.ql.io.RCFile$") {
            return Err(not_sequence_file(RC_FILE));
        }
        let compressed = version >= 3 && take(source, 1)? != [0];
        let blocks = version >= 4 && take(source, 1)? != [0];
        let codec_class = match version {
            _ if blocks && !compressed => {
                return Err(Error::damaged("the header has blocks but no codec"));
            }
            _ if !compressed => None,
            5.. => Some(read_class(source, version)?),
            _ => Some(Codec::Zlib.class().to_owned()),
        };
        let metadata = if version >= 6 {
            read_metadata(source, limit)?
        } else {
            Metadata::new()
        };
        let sync = if version >= 2 {
            Some(sync_with(take(source, 16)?))
        } else {
            None
        };
        Ok(Self {
            version,
            key_class,
            value_class,
            codec_class,
            blocks,
            metadata,
            sync,
        })
    }

    /// How every header of the current version with these classes starts.
    pub(super) fn encode_classes(&self) -> Vec<u8> {
        let mut out = [MAGIC, &[CURRENT_VERSION]].concat();
        put_text(&mut out, self.key_class.as_bytes());
        put_text(&mut out, self.value_class.as_bytes());
        out
    }

    /// The bytes of a header of the current version.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = self.encode_classes();
        out.extend([u8::from(self.codec_class.is_some()), u8::from(self.blocks)]);
        if let Some(class) = &self.codec_class {
            put_text(&mut out, class.as_bytes());
        }
        out.extend((self.metadata.len() as u32).to_be_bytes());
        for (name, value) in &self.metadata {
            put_text(&mut out, name);
            put_text(&mut out, value);
        }
        out.extend(self.sync_marker().into_iter().flatten());
        out
    }
}

pub(super) fn sync_with(marker: &[u8]) -> [u8; SYNC_LEN] {
    let mut sync = [0; SYNC_LEN];
    let (escape, rest) = sync.split_at_mut(SYNC_ESCAPE.len());
    escape.copy_from_slice(&SYNC_ESCAPE);
    rest.copy_from_slice(marker);
    sync
}

const RC_FILE: &str = "it is a Hive RCFile";

fn not_sequence_file(why: impl Into<String>) -> Error {
    ErrorKind::NotSequenceFile(why.into()).into()
}

fn read_version(source: &mut ReadBuffer<impl Read>) -> Result<u8> {
    source.fill(MAGIC.len())?;
    let start = source.unread();
    if start.is_empty() {
        return Err(not_sequence_file("it is empty"));
    } else if start.starts_with(b"RCF") {
        return Err(not_sequence_file(RC_FILE));
    } else if !start.starts_with(MAGIC) && !MAGIC.starts_with(start) {
        return Err(not_sequence_file("it does not start with SEQ"));
    }
    match take(source, MAGIC.len() + 1)?[MAGIC.len()] {
        version @ ..=CURRENT_VERSION => Ok(version),
        version => Err(not_sequence_file(format!(
            "its version is {version}, and the latest is {CURRENT_VERSION}"
        ))),
    }
}

fn read_class(source: &mut ReadBuffer<impl Read>, version: u8) -> Result<String> {
    let name = if version >= 4 {
        read_text(source, "a class name", MAX_CLASS_LEN)?
    } else {
        let len = u16::from_be_bytes(take_array(source)?);
        take(source, len.into())?.to_vec()
    };
    String::from_utf8(name).map_err(|_| Error::damaged("a class name in the header is not UTF-8"))
}

fn read_metadata(source: &mut ReadBuffer<impl Read>, limit: usize) -> Result<Metadata> {
    let count = i32::from_be_bytes(take_array(source)?);
    if !(0..=MAX_METADATA_ENTRIES).contains(&count) {
        return Err(Error::damaged(format_args!(
            "the header claims {count} metadata entries, and the limit is {MAX_METADATA_ENTRIES}"
        )));
    }
    // Allow at least 1 MiB, so that a small limit on records does not refuse the stored layouts.
    let limit = limit.max(1 << 20);
    let mut text = || read_text(source, "a metadata entry", limit);
    let mut metadata = Metadata::new();
    for _ in 0..count {
        metadata.insert(text()?, text()?);
    }
    Ok(metadata)
}

fn read_text(
    source: &mut ReadBuffer<impl Read>,
    what: &'static str,
    limit: usize,
) -> Result<Vec<u8>> {
    let mut prefix_len = 0;
    let len = source.peek_size(&mut prefix_len, INSIDE)?;
    if len > limit {
        return Err(Error::too_large(what, limit));
    }
    Ok(take(source, prefix_len + len)?[prefix_len..].to_vec())
}

fn put_text(out: &mut Vec<u8>, text: &[u8]) {
    put_vint(out, text.len());
    out.extend_from_slice(text);
}

fn take_array<const N: usize>(source: &mut ReadBuffer<impl Read>) -> Result<[u8; N]> {
    take(source, N).map(|bytes| std::array::from_fn(|index| bytes[index]))
}

fn take(source: &mut ReadBuffer<impl Read>, len: usize) -> Result<&[u8]> {
    source.peek(len, INSIDE)?;
    let start = source.consume(len);
    Ok(source.consumed(start..start + len))
}
