//! Hadoop's compression codecs. A compressor or decompressor keeps its state from one stream to the
//! next, because under record compression every value is a stream.

mod bzip2;
mod deflate;
mod framing;
#[cfg(feature = "libdeflate")]
mod libdeflate;
mod lz4;
mod lzo;
mod snappy;
#[cfg(feature = "zstd")]
mod zstd;

use std::fmt;
use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};

pub(crate) use writable_std::streams::DecompressError;
use writable_std::streams::StreamDecoder;

use self::deflate::Wrapper;
use self::framing::Framed;
use self::{lz4::Lz4, lzo::Lzo, snappy::Snappy};
use crate::{Error, Result};

/// A compression codec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// `DefaultCodec`, and its alias `DeflateCodec`.
    Zlib,
    /// `GzipCodec`.
    Gzip,
    /// `BZip2Codec`.
    Bzip2,
    /// `SnappyCodec`.
    Snappy,
    /// `Lz4Codec`.
    Lz4,
    /// `ZStandardCodec`. Needs this crate's `zstd` feature, which is on by default.
    Zstd,
    /// hadoop-lzo's `com.hadoop.compression.lzo.LzoCodec`, which is not part of Hadoop itself.
    Lzo,
}

/// Other classes that write the same streams.
const ALIASES: [(&str, Codec); 3] = [
    ("org.apache.hadoop.io.compress.DeflateCodec", Codec::Zlib),
    ("org.apache.hadoop.io.compress.LzoCodec", Codec::Lzo),
    ("org.anarres.lzo.hadoop.codec.LzoCodec", Codec::Lzo),
];

/// aircompressor's classes, without the package that they share.
const AIRCOMPRESSOR: [(&str, Codec); 4] = [
    ("snappy.SnappyCodec", Codec::Snappy),
    ("lz4.Lz4Codec", Codec::Lz4),
    ("zstd.ZstdCodec", Codec::Zstd),
    ("lzo.LzoCodec", Codec::Lzo),
];

impl Codec {
    /// Every codec.
    pub const ALL: [Self; 7] = [
        Self::Zlib,
        Self::Gzip,
        Self::Bzip2,
        Self::Snappy,
        Self::Lz4,
        Self::Zstd,
        Self::Lzo,
    ];

    /// The short name, such as `zlib`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The names that [`parse_choice`](Self::parse_choice) takes: `none`, and each codec's.
    pub fn choices() -> impl Iterator<Item = &'static str> {
        ["none"].into_iter().chain(Self::ALL.map(Self::name))
    }

    /// The codec with this short name, in any letter case, or `None` for `none`.
    pub fn parse_choice(name: &str) -> Result<Option<Self>> {
        match (Self::ALL.into_iter()).find(|codec| codec.name().eq_ignore_ascii_case(name)) {
            None if !name.eq_ignore_ascii_case("none") => {
                let choices = Vec::from_iter(Self::choices()).join(", ");
                Err(Error::refused(format_args!("expected {choices}")))
            }
            codec => Ok(codec),
        }
    }

    /// The Java class that a file's header names.
    pub fn class(self) -> &'static str {
        self.names().1
    }

    /// The codec that a Java class name stands for. aircompressor's classes are known too.
    pub fn from_class(class: &str) -> Option<Self> {
        let find = |classes: &[(&str, Self)], name| {
            let found = classes.iter().find(|(class, _)| *class == name);
            found.map(|(_, codec)| *codec)
        };
        match class.strip_prefix("io.airlift.compress.") {
            Some(name) => find(&AIRCOMPRESSOR, name.strip_prefix("v3.").unwrap_or(name)),
            None => find(&Self::ALL.map(|codec| (codec.class(), codec)), class)
                .or_else(|| find(&ALIASES, class)),
        }
    }

    /// The [compression levels](crate::sequence_file::WriterOptions::compression_level), if the
    /// codec has any. A higher one is slower and gives a smaller file.
    pub fn levels(self) -> Option<RangeInclusive<u32>> {
        match self {
            Self::Zlib | Self::Gzip => Some(0..=9),
            Self::Bzip2 => Some(1..=9),
            Self::Zstd => Some(1..=22),
            Self::Snappy | Self::Lz4 | Self::Lzo => None,
        }
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Zlib => ("zlib", "org.apache.hadoop.io.compress.DefaultCodec"),
            Self::Gzip => ("gzip", "org.apache.hadoop.io.compress.GzipCodec"),
            Self::Bzip2 => ("bzip2", "org.apache.hadoop.io.compress.BZip2Codec"),
            Self::Snappy => ("snappy", "org.apache.hadoop.io.compress.SnappyCodec"),
            Self::Lz4 => ("lz4", "org.apache.hadoop.io.compress.Lz4Codec"),
            Self::Zstd => ("zstd", "org.apache.hadoop.io.compress.ZStandardCodec"),
            Self::Lzo => ("lzo", "com.hadoop.compression.lzo.LzoCodec"),
        }
    }

    /// The most threads that it gets by default, which keeps memory small.
    pub(crate) fn most_threads(self) -> usize {
        // bzip2 keeps 8 MB of tables on each thread.
        if self == Self::Bzip2 { 2 } else { 4 }
    }

    pub(crate) fn decompressor(self) -> Result<Box<dyn Decompress>> {
        Ok(match self {
            Self::Zlib => Wrapper::Zlib.decompressor(),
            Self::Gzip => Wrapper::Gzip.decompressor(),
            Self::Bzip2 => Box::new(bzip2::Decoder::default()),
            Self::Snappy => Box::new(Framed::<Snappy>::default()),
            Self::Lz4 => Box::new(Framed::<Lz4>::default()),
            Self::Lzo => Box::new(Framed::<Lzo>::default()),
            #[cfg(feature = "zstd")]
            Self::Zstd => Box::new(zstd::Decoder::new()?),
            #[cfg(not(feature = "zstd"))]
            Self::Zstd => return Err(self.not_built()),
        })
    }

    #[cfg(not(feature = "zstd"))]
    fn not_built(self) -> Error {
        crate::ErrorKind::UnsupportedCodec(format!("{} (built without `{self}`)", self.class()))
            .into()
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A codec, and one of its levels or else its default.
#[derive(Clone, Copy)]
pub(crate) struct CodecLevel {
    pub codec: Codec,
    level: Option<u32>,
}

impl CodecLevel {
    /// `None` for a plain file. A level that would have no effect is refused.
    pub fn new(codec: Option<Codec>, level: Option<u32>) -> Result<Option<Self>> {
        let why = match (level, codec, codec.and_then(Codec::levels)) {
            (Some(_), None, _) => "a plain file has no compression level".into(),
            (Some(_), Some(codec), None) => format!("{codec} has no compression levels"),
            (Some(level), Some(codec), Some(levels)) if !levels.contains(&level) => {
                let (least, most) = levels.into_inner();
                format!("the compression levels of {codec} are {least} to {most}, not {level}")
            }
            _ => return Ok(codec.map(|codec| Self { codec, level })),
        };
        Err(Error::refused(why))
    }

    pub fn compressor(self) -> Result<Box<dyn Compress>> {
        let level = self.level;
        Ok(match self.codec {
            Codec::Zlib => Wrapper::Zlib.compressor(level)?,
            Codec::Gzip => Wrapper::Gzip.compressor(level)?,
            Codec::Bzip2 => Box::new(bzip2::Compressor { level }),
            Codec::Snappy => Box::new(Framed::<Snappy>::default()),
            Codec::Lz4 => Box::new(Framed::<Lz4>::default()),
            Codec::Lzo => Box::new(Framed::<Lzo>::default()),
            #[cfg(feature = "zstd")]
            Codec::Zstd => Box::new(zstd::Compressor::new(level)?),
            #[cfg(not(feature = "zstd"))]
            Codec::Zstd => return Err(self.codec.not_built()),
        })
    }

    /// Writes `input` to `out` as one stream, in constant memory. The same input always gives the
    /// same bytes.
    pub fn compress_to(self, input: &[u8], out: &mut dyn Write) -> Result<()> {
        let level = self.level;
        Ok(match self.codec {
            Codec::Zlib => Wrapper::Zlib.compress_to(level, input, out),
            Codec::Gzip => Wrapper::Gzip.compress_to(level, input, out),
            Codec::Bzip2 => bzip2::Compressor { level }.compress_to(input, out),
            Codec::Snappy => Framed::<Snappy>::default().compress_to(input, out),
            Codec::Lz4 => Framed::<Lz4>::default().compress_to(input, out),
            Codec::Lzo => Framed::<Lzo>::default().compress_to(input, out),
            #[cfg(feature = "zstd")]
            Codec::Zstd => zstd::compress_to(level, input, out),
            #[cfg(not(feature = "zstd"))]
            Codec::Zstd => return Err(self.codec.not_built()),
        }?)
    }
}

pub(crate) trait Compress: Send {
    /// Appends `input` to `out` as one complete stream.
    fn compress(&mut self, input: &[u8], out: &mut Vec<u8>) -> io::Result<()>;
}

pub(crate) trait Decompress: Send {
    /// Replaces `out` with what the streams in `input` hold, which must be at most `limit` bytes.
    fn decompress(
        &mut self,
        input: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> Result<(), DecompressError>;

    /// As `decompress`, but only the bytes in `wanted` need be right. Says whether all of them are.
    fn decompress_part(
        &mut self,
        input: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
        _wanted: Range<usize>,
    ) -> Result<bool, DecompressError> {
        self.decompress(input, out, limit).map(|()| true)
    }
}

impl<D: StreamDecoder + Send> Decompress for D {
    fn decompress(
        &mut self,
        input: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> Result<(), DecompressError> {
        self.decompress_all(input, out, limit)
    }
}
