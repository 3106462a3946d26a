use std::io::{BufWriter, Write};
use std::path::Path;
use std::thread;

use arrow_array::{RecordBatch, RecordBatchReader, RecordBatchWriter};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use parquet::basic::Compression;
use writable_io::fs::OutputFile;
use writable_io::{Error, ErrorKind, Result};

use super::csv_write::CsvWriter;
use super::parquet_write::ParquetWriter;
use super::{FileCodec, FileFormat};
use crate::error::{from_arrow, refused};
use crate::tally::Tally;

/// Batches are encoded in runs of about this many bytes, which all cores share.
const RUN_LEN: usize = 4 << 20;

/// How to write record batches to a file. Memory does not grow with their number.
///
/// ```
/// use writable_arrow::{FileFormat, FileWriterOptions, TableOptions};
///
/// # let directory = tempfile::tempdir()?;
/// # let counts = directory.path().join("counts.seq");
/// # let mut writer = writable_io::sequence_file::Writer::create::<str, i64>(&counts)?;
/// # writer.append("apple", &3_i64)?;
/// # writer.finish()?;
/// let batches = TableOptions::new().open([counts])?;
/// let mut text = Vec::new();
/// FileWriterOptions::new(FileFormat::Csv).write_to(batches, &mut text)?;
/// assert_eq!(text, b"key,value\r\napple,3\r\n");
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct FileWriterOptions {
    format: FileFormat,
    codec: Option<FileCodec>,
    is_exact: bool,
    overwrites: bool,
    syncs: bool,
    tally: Tally,
}

impl FileWriterOptions {
    /// The defaults for `format`.
    pub fn new(format: FileFormat) -> Self {
        Self {
            format,
            codec: None,
            is_exact: false,
            overwrites: false,
            syncs: true,
            tally: Tally::default(),
        }
    }

    /// How to compress Parquet or Arrow.
    pub fn codec(mut self, codec: FileCodec) -> Self {
        self.codec = Some(codec);
        self
    }

    /// Whether to write every CSV cell as it is. By default a text that a spreadsheet would run as
    /// a formula gets a `'` in front, and is counted.
    pub fn exact(mut self, is_exact: bool) -> Self {
        self.is_exact = is_exact;
        self
    }

    /// Whether [`write`](Self::write) may replace a file.
    pub fn overwrite(mut self, overwrites: bool) -> Self {
        self.overwrites = overwrites;
        self
    }

    /// Whether [`write`](Self::write) waits until a local file is on disk, as it does by default.
    pub fn sync_to_disk(mut self, syncs: bool) -> Self {
        self.syncs = syncs;
        self
    }

    /// Where to count the cells that are guarded.
    pub fn tally(mut self, tally: Tally) -> Self {
        self.tally = tally;
        self
    }

    /// Fails if the format does not have the codec.
    pub fn check(&self) -> Result<()> {
        match (self.format, self.codec) {
            (_, Some(FileCodec::Zstd)) if !cfg!(feature = "zstd") => {
                Err(ErrorKind::UnsupportedCodec("zstd".into()).into())
            }
            (FileFormat::Parquet, _) | (_, None | Some(FileCodec::None)) => Ok(()),
            (FileFormat::Csv | FileFormat::Tsv, _) => {
                Err(refused("CSV and TSV are not compressed"))
            }
            (_, Some(FileCodec::Lz4 | FileCodec::Zstd)) => Ok(()),
            _ => Err(refused("Arrow's codecs are lz4 and zstd")),
        }
    }

    /// Writes a file at a path or URL, whole or not at all, and returns the number of rows.
    pub fn write(&self, batches: impl RecordBatchReader, path: impl AsRef<Path>) -> Result<u64> {
        let path = path.as_ref();
        let mut file = if self.overwrites {
            OutputFile::replace(path)
        } else {
            OutputFile::create(path)
        }?
        .sync_to_disk(self.syncs);
        let rows = self
            .write_to(batches, &mut file)
            .map_err(|error| error.in_file(path))?;
        file.commit().map(|()| rows)
    }

    /// Writes to a stream, which needs no buffer, and returns the number of rows.
    pub fn write_to(
        &self,
        mut batches: impl RecordBatchReader,
        mut out: impl Write + Send,
    ) -> Result<u64> {
        self.write_all(&mut batches, &mut out)
    }

    fn write_all(
        &self,
        batches: &mut dyn RecordBatchReader,
        out: &mut (dyn Write + Send),
    ) -> Result<u64> {
        self.check()?;
        let schema = batches.schema();
        if schema.fields().is_empty() {
            return Err(refused("there are no columns to write"));
        }
        let mut out = BufWriter::with_capacity(256 << 10, out);
        let rows = match self.format {
            FileFormat::Parquet => thread::scope(|scope| {
                let writer = ParquetWriter::new(scope, &mut out, schema, self.parquet_codec())?;
                copy(batches, writer)
            }),
            FileFormat::Arrow => {
                let writer =
                    FileWriter::try_new_with_options(&mut out, &schema, self.ipc_options()?);
                copy(batches, IpcWriter(writer.map_err(from_arrow)?))
            }
            FileFormat::ArrowStream => {
                let writer =
                    StreamWriter::try_new_with_options(&mut out, &schema, self.ipc_options()?);
                copy(batches, IpcWriter(writer.map_err(from_arrow)?))
            }
            FileFormat::Csv | FileFormat::Tsv => {
                let delimiter = if self.format == FileFormat::Csv {
                    b','
                } else {
                    b'\t'
                };
                copy(
                    batches,
                    CsvWriter::new(
                        &mut out,
                        &schema,
                        delimiter,
                        self.tally.clone(),
                        self.is_exact,
                    )?,
                )
            }
        }?;
        out.flush().map(|()| rows).map_err(Error::from)
    }

    fn parquet_codec(&self) -> Compression {
        match self.codec {
            Some(FileCodec::None) => Compression::UNCOMPRESSED,
            Some(FileCodec::Snappy) | None => Compression::SNAPPY,
            Some(FileCodec::Gzip) => Compression::GZIP(Default::default()),
            Some(FileCodec::Lz4) => Compression::LZ4_RAW,
            Some(FileCodec::Zstd) => Compression::ZSTD(Default::default()),
        }
    }

    fn ipc_options(&self) -> Result<IpcWriteOptions> {
        let codec = match self.codec {
            Some(FileCodec::Lz4) => Some(CompressionType::LZ4_FRAME),
            Some(FileCodec::Zstd) => Some(CompressionType::ZSTD),
            _ => None,
        };
        IpcWriteOptions::default()
            .try_with_compression(codec)
            .map_err(from_arrow)
    }
}

/// Takes several batches at a time, so that it can share them out.
pub(super) trait RunWriter {
    fn write_run(&mut self, run: &[RecordBatch]) -> Result<()>;

    fn finish(self) -> Result<()>;
}

fn copy(batches: &mut dyn RecordBatchReader, mut writer: impl RunWriter) -> Result<u64> {
    let (mut run, mut len, mut rows) = (Vec::new(), 0, 0);
    for batch in batches {
        let batch = batch.map_err(from_arrow)?;
        len += batch.get_array_memory_size();
        rows += batch.num_rows() as u64;
        run.push(batch);
        if len >= RUN_LEN {
            writer.write_run(&run)?;
            run.clear();
            len = 0;
        }
    }
    writer.write_run(&run)?;
    writer.finish().map(|()| rows)
}

struct IpcWriter<W>(W);

impl<W: RecordBatchWriter> RunWriter for IpcWriter<W> {
    fn write_run(&mut self, run: &[RecordBatch]) -> Result<()> {
        run.iter()
            .try_for_each(|batch| self.0.write(batch))
            .map_err(from_arrow)
    }

    fn finish(self) -> Result<()> {
        self.0.close().map_err(from_arrow)
    }
}
