//! The file that a command writes.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, ValueHint};
use writable_io::fs::open_descriptor;
use writable_io::sequence_file::{Compression, Header, Writer, WriterOptions};
use writable_io::{Codec, Error, ErrorKind, job_folder, map_file};
use writable_layout::LayoutOrder;

use crate::failure::{Failure, Result};
use crate::inputs::is_part_of_map_file;
use crate::interrupt;
use crate::source::is_standard;
use crate::stdout::Stdout;

const NOT_FOR_A_TERMINAL: &str = "a SequenceFile is not for a terminal";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct TargetArgs {
    /// The file or folder to write; - is standard output
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::AnyPath)]
    pub output: PathBuf,
    /// The compression codec
    #[arg(long, ignore_case = true, value_parser = codec_parser())]
    codec: Option<CodecChoice>,
    /// Block or record compression [default: block]
    #[arg(long, ignore_case = true, value_name = "UNIT")]
    compress: Option<Unit>,
    /// The compression level: 0 to 9 for zlib and gzip, 1 to 9 for bzip2, 1 to 22 for zstd
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// Replace OUT if it exists
    #[arg(short, long)]
    force: bool,
    /// Set an entry of the header's metadata, in which the inputs may then differ; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = metadata_entry)]
    pub metadata: Vec<MetadataEntry>,
    /// Do not wait until the output is on disk; a power cut may then leave it incomplete
    #[arg(long)]
    no_sync: bool,
}

#[derive(Clone)]
pub struct MetadataEntry {
    pub name: String,
    pub value: String,
}

fn metadata_entry(text: &str) -> std::result::Result<MetadataEntry, &'static str> {
    let entry = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = entry.ok_or("expected NAME=VALUE, such as source=crawl")?;
    let (name, value) = (name.into(), value.into());
    Ok(MetadataEntry { name, value })
}

/// `None` is `--codec none`.
type CodecChoice = Option<Codec>;

fn codec_parser() -> impl TypedValueParser<Value = CodecChoice> {
    PossibleValuesParser::new(Codec::choices()).try_map(|name| Codec::parse_choice(&name))
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    Block,
    Record,
}

impl TargetArgs {
    /// Starts the output: a MapFile if there is an `order`. `first_input` supplies the compression
    /// that the flags leave open.
    pub fn create(
        &self,
        options: WriterOptions,
        first_input: Option<&Header>,
        order: Option<LayoutOrder>,
    ) -> Result<Target> {
        self.check(order.is_some())?;
        let options = self.complete(options, first_input)?;
        interrupt::watch()?;
        if order.is_none()
            && let Some(stream) = self.open_stream()?
        {
            return Ok(Target::Stream(options.write_to(stream)?));
        }
        let mut unfinished = interrupt::unfinished();
        Ok(if let Some(order) = order {
            let writer = map_file::Writer::create_with(&self.output, order, &options)?;
            *unfinished = Some(writer.temporary_path().to_owned());
            Target::MapFile(Box::new(writer))
        } else {
            let writer = options.create(&self.output)?;
            *unfinished = writer.temporary_path().map(Path::to_owned);
            Target::File(writer)
        })
    }

    /// Starts a job's folder, whose parts are MapFiles if there is an `order`.
    pub fn create_folder(
        &self,
        options: WriterOptions,
        first_input: &Header,
        order: Option<LayoutOrder>,
    ) -> Result<job_folder::Writer> {
        self.check(true)?;
        let options = self.complete(options, Some(first_input))?;
        interrupt::watch()?;
        let mut unfinished = interrupt::unfinished();
        let writer = job_folder::Writer::create(&self.output, &options)?;
        *unfinished = Some(writer.temporary_path().to_owned());
        Ok(match order {
            Some(order) => writer.with_map_files(order),
            None => writer,
        })
    }

    /// Adds what the flags say to `options`.
    fn complete(
        &self,
        options: WriterOptions,
        first_input: Option<&Header>,
    ) -> Result<WriterOptions> {
        let inherited = first_input.and_then(|header| header.compression().ok());
        let mut options = (options.compression(self.compression(inherited)))
            .max_record_len(crate::limits::options().get_max_record_len())
            .overwrite(self.force)
            .sync_to_disk(!self.no_sync);
        if let Some(level) = self.level {
            options = options.compression_level(level);
            // The header has been checked already, so an error here is caused by a flag.
            drop(options.write_to(io::sink()).map_err(Failure::usage)?);
        }
        Ok((self.metadata.iter()).fold(options, |options, entry| {
            options.metadata(&*entry.name, &*entry.value)
        }))
    }

    fn open_stream(&self) -> Result<Option<Box<dyn Write>>> {
        match open_stream(&self.output)? {
            Some(Stream {
                is_terminal: true, ..
            }) => Err(Failure::usage(NOT_FOR_A_TERMINAL)),
            stream => Ok(stream.map(|stream| stream.bytes as _)),
        }
    }

    fn compression(&self, inherited: Option<Compression>) -> Compression {
        if let (None, None, Some(inherited)) = (self.codec, self.compress, inherited) {
            return inherited;
        }
        let default = inherited.and_then(Compression::codec).or(Some(Codec::Zlib));
        match (self.codec.unwrap_or(default), self.compress) {
            (None, _) => Compression::None,
            (Some(codec), Some(Unit::Record)) => Compression::Record(codec),
            (Some(codec), _) => Compression::Block(codec),
        }
    }

    fn check(&self, is_directory: bool) -> Result {
        let why = match is_stdout(&self.output) {
            true if is_directory => "a MapFile or a folder of parts cannot go to standard output",
            true if io::stdout().is_terminal() => NOT_FOR_A_TERMINAL,
            false if is_part_of_map_file(&self.output) => {
                "OUT is a part of a MapFile, whose index would no longer fit; \
                 `writable sort --map-file` rewrites the whole MapFile"
            }
            _ => return Ok(()),
        };
        Err(Failure::usage(why))
    }
}

fn is_stdout(path: &Path) -> bool {
    is_standard(path) || open_descriptor(path) == Some(1)
}

/// An open descriptor, a pipe or a device such as `/dev/null`: there is no file to rename.
pub struct Stream {
    pub bytes: Box<dyn Write + Send>,
    pub is_terminal: bool,
}

pub fn open_stream(path: &Path) -> Result<Option<Stream>> {
    if is_stdout(path) {
        let (bytes, is_terminal) = (Box::new(Stdout), io::stdout().is_terminal());
        return Ok(Some(Stream { bytes, is_terminal }));
    } else if !is_pipe_or_device(path) && open_descriptor(path).is_none() {
        return Ok(None);
    }
    let file = File::options().append(true).open(path);
    let file = file.map_err(|error| Error::from(error).in_file(path))?;
    let (is_terminal, path) = (file.is_terminal(), path.to_owned());
    let bytes = Box::new(NamedStream { file, path });
    Ok(Some(Stream { bytes, is_terminal }))
}

/// Not a block device, which holds data that a mistyped name would destroy.
#[cfg(unix)]
fn is_pipe_or_device(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    let kind = path.metadata().map(|metadata| metadata.file_type());
    kind.is_ok_and(|kind| kind.is_fifo() || kind.is_char_device())
}

#[cfg(not(unix))]
fn is_pipe_or_device(_: &Path) -> bool {
    false
}

/// A pipe or device, with errors that name it.
struct NamedStream {
    file: File,
    path: PathBuf,
}

impl Write for NamedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.file.write(bytes)).map_err(|error| Error::from(error).in_file(&self.path).into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Unless it is finished, nothing appears under its name.
#[must_use]
pub enum Target {
    File(Writer),
    MapFile(Box<map_file::Writer>),
    Folder(Box<job_folder::Writer>),
    Stream(Writer<Box<dyn Write>>),
}

impl Target {
    #[inline]
    pub fn append(&mut self, key: &[u8], value: &[u8]) -> writable_io::Result<()> {
        match self {
            Self::File(writer) => writer.append_raw(key, value),
            Self::MapFile(writer) => writer.append_raw(key, value),
            Self::Folder(writer) => writer.append_raw(key, value),
            Self::Stream(writer) => writer.append_raw(key, value),
        }
    }

    pub fn finish(self) -> Result {
        // A signal must not remove the hidden path while it is being renamed. A stream has none,
        // and may block for ever.
        let _signals_wait = (!matches!(self, Self::Stream(_))).then(interrupt::unfinished);
        Ok(match self {
            Self::File(writer) => writer.finish(),
            Self::MapFile(writer) => writer.finish(),
            Self::Folder(writer) => writer.finish(),
            Self::Stream(writer) => writer.finish(),
        }?)
    }
}

/// Makes the error for a record that `append` refused name the record's input, not the output.
#[cold]
pub fn blame(error: Error, locate: impl FnOnce(ErrorKind) -> Error) -> Failure {
    let cause = || locate(ErrorKind::Refused(error.kind().to_string()));
    match error.kind() {
        ErrorKind::OutOfOrder => Failure::advise(
            cause(),
            "pack without --map-file, and then use `writable sort --map-file`",
        ),
        _ if error.is_damage() => cause().into(),
        _ => error.into(),
    }
}
