//! Writes pairs and Arrow's tables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_pyarrow::FromPyArrow;
use pyo3::prelude::*;
use writable_arrow::RecordOptions;
use writable_io::records::{RecordSink, RecordSource};
use writable_io::sequence_file::{self, Compression, MistakenClass, WriterOptions};
use writable_io::{Codec, Error, ErrorKind, Result, map_file};
use writable_layout::RuntimeLayout;

use crate::classes::Decoding;
use crate::errors::{OrRaise, bad_argument, exception, layout_error};
use crate::values::{Object, implied_class};

/// The bytes that are written between two looks at the signals.
const CHUNK_LEN: usize = 256 << 10;
const HALVES: [&str; 2] = ["key", "value"];

/// A file that is yet to be written.
#[pyclass(frozen, module = "writable._native")]
pub struct Output {
    path: PathBuf,
    decoding: Py<Decoding>,
    classes: [Option<String>; 2],
    compression: Compression,
    level: Option<u32>,
    metadata: BTreeMap<String, String>,
    is_map_file: bool,
    force: bool,
    sync: bool,
}

#[pymethods]
impl Output {
    #[new]
    #[pyo3(signature = (
        path, decoding, *, key_class = None, value_class = None, codec = Some("zlib"), compress = "block",
        level = None, metadata = None, map_file = false, force = false, sync = true
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        path: PathBuf,
        decoding: Py<Decoding>,
        key_class: Option<String>,
        value_class: Option<String>,
        codec: Option<&str>,
        compress: &str,
        level: Option<u32>,
        metadata: Option<BTreeMap<String, String>>,
        map_file: bool,
        force: bool,
        sync: bool,
    ) -> PyResult<Self> {
        let (classes, compression) = ([key_class, value_class], compression(codec, compress)?);
        check_class("key_class", classes[0].as_deref())?;
        check_class("value_class", classes[1].as_deref())?;
        let metadata = metadata.unwrap_or_default();
        Ok(Self {
            path,
            decoding,
            classes,
            compression,
            level,
            metadata,
            is_map_file: map_file,
            force,
            sync,
        })
    }

    fn write_pairs(&self, py: Python<'_>, pairs: &Bound<'_, PyAny>) -> PyResult<u64> {
        let mut pairs = (1..).zip(pairs.try_iter()?).map(|(number, pair)| {
            let halves = Object(&pair?)
                .pair()
                .map_err(|why| ErrorKind::Refused(why.kind().to_string()).into());
            halves
                .map(<[_; 2]>::from)
                .map_err(|error| self.blame(py, error, number))
        });
        let first = pairs.next().transpose()?;
        let [key, value] =
            [0, 1].map(|half| self.type_of(py, half, first.as_ref().map(|pair| &pair[half])));
        let (key, value) = (key?, value?);
        let mut options = WriterOptions::new()
            .key_class(&key.class)
            .value_class(&value.class);
        options = key
            .stored()
            .into_iter()
            .fold(options, WriterOptions::key_layout);
        options = value
            .stored()
            .into_iter()
            .fold(options, WriterOptions::value_layout);
        let mut target = self.create(py, options, &key.layout)?;

        let (decoding, mut chunk) = (&self.decoding.get().options, Chunk::default());
        for pair in first.map(Ok).into_iter().chain(pairs) {
            let (pair, number) = (pair?, chunk.written + chunk.ends.len() as u64 + 1);
            let mut encode = |half: &RecordType, object| {
                half.layout
                    .encode(&mut Object(object), decoding, &mut chunk.bytes)
                    .map(|()| chunk.bytes.len())
            };
            let key_end = encode(&key, &pair[0])
                .map_err(|why| self.blame(py, ErrorKind::Key(why).into(), number))?;
            let end = encode(&value, &pair[1])
                .map_err(|why| self.blame(py, ErrorKind::Value(why).into(), number))?;
            chunk.ends.push((key_end, end));
            if end + size_of_val(&chunk.ends[..]) >= CHUNK_LEN {
                self.flush(py, &mut chunk, &mut target)?;
            }
        }
        self.flush(py, &mut chunk, &mut target)?;
        py.detach(|| target.finish()).or_raise(py)?;
        Ok(chunk.written)
    }

    fn write_table(
        &self,
        py: Python<'_>,
        table: &Bound<'_, PyAny>,
        key_columns: Option<Vec<String>>,
        columns: Option<Vec<String>>,
    ) -> PyResult<u64> {
        let mut options = RecordOptions::new().decoding(self.decoding.get().options.clone());
        options = self
            .layout_of(py, 0)?
            .into_iter()
            .fold(options, RecordOptions::key);
        options = self
            .layout_of(py, 1)?
            .into_iter()
            .fold(options, RecordOptions::value);
        options = key_columns
            .into_iter()
            .fold(options, RecordOptions::key_columns);
        options = columns.into_iter().fold(options, RecordOptions::columns);
        let mut records = options
            .read(RecordBatchStreamReader::from_pyarrow_bound(table)?)
            .or_raise(py)?;

        let mut options = records.writer_options();
        options = self.classes[0]
            .iter()
            .fold(options, WriterOptions::key_class);
        options = self.classes[1]
            .iter()
            .fold(options, WriterOptions::value_class);
        let (mut target, mut written) = (self.create(py, options, records.key_layout())?, 0);
        let mut copy_chunk = || {
            let mut len = 0;
            while len < CHUNK_LEN
                && let Some((key, value)) = records.next_record()?
            {
                len += key.len() + value.len() + 8;
                match target.sink().put(key, value) {
                    Err(error) if is_about_the_file(&error) => return Err(error),
                    put => put.map_err(|error| records.locate_error(error))?,
                }
                written += 1;
            }
            Ok(len > 0)
        };
        loop {
            let copied = py.detach(&mut copy_chunk);
            py.check_signals()?;
            if !copied
                .map_err(|error| error.in_file(&self.path))
                .or_raise(py)?
            {
                break;
            }
        }
        py.detach(|| target.finish()).or_raise(py)?;
        Ok(written)
    }
}

/// The class and layout of the keys, or of the values.
struct RecordType {
    class: String,
    layout: RuntimeLayout,
    /// Whether the class has no layout, so that the caller gives its encoded bytes.
    is_encoded: bool,
}

impl RecordType {
    fn stored(&self) -> Option<writable_core::Layout> {
        (!self.is_encoded).then(|| self.layout.layout().clone())
    }
}

/// Encoded records that wait to be written without the GIL.
#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    /// Where each key ends, and its value.
    ends: Vec<(usize, usize)>,
    written: u64,
}

impl Output {
    /// The layout that was given, or else that of the class that was.
    fn layout_of(&self, py: Python<'_>, half: usize) -> PyResult<Option<RuntimeLayout>> {
        let decoding = self.decoding.get();
        match ([&decoding.key, &decoding.value][half], &self.classes[half]) {
            (None, Some(class)) => decoding
                .classes
                .layout(class)
                .map_err(|why| layout_error(py, class, why)),
            (given, _) => Ok(given.clone()),
        }
    }

    fn type_of(
        &self,
        py: Python<'_>,
        half: usize,
        first: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<RecordType> {
        let (known, class) = (self.layout_of(py, half)?, self.classes[half].as_deref());
        let is_encoded = known.is_none() && class.is_some();
        let implied = || match is_encoded {
            true => "bytes<*>".parse().ok(),
            false => RuntimeLayout::of_class(implied_class(first?)?.class()),
        };
        let why = "the first pair does not imply a type, so give a layout, such as 'text' or 'array<long>'";
        let layout = known
            .or_else(implied)
            .ok_or_else(|| layout_error(py, HALVES[half], why))?;
        let class = class
            .or(layout.class())
            .unwrap_or(["writable.Key", "writable.Value"][half])
            .into();
        Ok(RecordType {
            class,
            layout,
            is_encoded,
        })
    }

    fn create(
        &self,
        py: Python<'_>,
        options: WriterOptions,
        keys: &RuntimeLayout,
    ) -> PyResult<Target> {
        let decoding = &self.decoding.get().options;
        let mut options = (options
            .compression(self.compression)
            .decoding(decoding.clone()))
        .max_record_len(decoding.get_max_record_len())
        .overwrite(self.force)
        .sync_to_disk(self.sync);
        options = self
            .level
            .into_iter()
            .fold(options, WriterOptions::compression_level);
        options = (self.metadata.iter()).fold(options, |options, (name, value)| {
            options.metadata(&**name, &**value)
        });
        let order = self
            .is_map_file
            .then(|| keys.order())
            .transpose()
            .map_err(|why| layout_error(py, "key", why))?;
        let target = py.detach(|| match order {
            Some(order) => map_file::Writer::create_with(&self.path, order, &options)
                .map(|writer| Target::MapFile(writer.into())),
            None => options
                .create(&self.path)
                .map(|writer| Target::File(writer.into())),
        });
        target.or_raise(py)
    }

    fn flush(&self, py: Python<'_>, chunk: &mut Chunk, target: &mut Target) -> PyResult<()> {
        let put = py.detach(|| {
            let mut start = 0;
            for (key_end, end) in chunk.ends.drain(..) {
                target
                    .sink()
                    .put(&chunk.bytes[start..key_end], &chunk.bytes[key_end..end])?;
                (start, chunk.written) = (end, chunk.written + 1);
            }
            Ok(())
        });
        chunk.bytes.clear();
        put.map_err(|error| self.blame(py, error, chunk.written + 1))?;
        py.check_signals()
    }

    fn blame(&self, py: Python<'_>, error: Error, pair: u64) -> PyErr {
        let pair = (!is_about_the_file(&error)).then_some(pair);
        exception(py, &error.in_file(&self.path), pair)
    }
}

fn check_class(keyword: &str, class: Option<&str>) -> PyResult<()> {
    let Some(mistake) = class.and_then(|class| MistakenClass::of(class, None)) else {
        return Ok(());
    };
    let advice = mistake
        .meant()
        .map(|meant| format!("; did you mean {meant}?"));
    Err(bad_argument(
        keyword,
        format_args!("{mistake}{}", advice.unwrap_or_default()),
    ))
}

fn is_about_the_file(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Io(_))
}

/// Dropping one that is not finished leaves nothing behind.
enum Target {
    File(Box<sequence_file::Writer>),
    MapFile(Box<map_file::Writer>),
}

impl Target {
    fn sink(&mut self) -> &mut dyn RecordSink {
        match self {
            Self::File(writer) => writer,
            Self::MapFile(writer) => writer,
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::File(writer) => writer.finish().map(drop),
            Self::MapFile(writer) => writer.finish(),
        }
    }
}

fn compression(codec: Option<&str>, unit: &str) -> PyResult<Compression> {
    let compressed = match unit {
        "block" => Compression::Block,
        "record" => Compression::Record,
        _ => return Err(bad_argument("compress", "expected block or record")),
    };
    let codec = Codec::parse_choice(codec.unwrap_or("none"));
    let codec = codec.map_err(|why| bad_argument("codec", why))?;
    Ok(codec.map_or(Compression::None, compressed))
}
