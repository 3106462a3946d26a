//! The batches of several files, one after another.

use std::collections::HashSet;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader, StringArray};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use writable_io::fs::{DataFile, Partition};
use writable_io::{Error, Result};

use super::FileFormat;
use super::csv_read::CsvReader;
use super::parquet_read::{self, Seekable};
use crate::error::{from_arrow, in_line, in_row, refused};
use crate::records::Rows;
use crate::tally::Tally;

type Opener = dyn Fn(&DataFile) -> Result<Box<dyn Seekable>> + Send;

pub(crate) struct ReadSettings {
    pub format: FileFormat,
    /// The names to look for in a CSV header, in their [`comparable`](crate::records::comparable) form.
    pub expected: HashSet<String>,
    pub is_exact: bool,
    pub tally: Tally,
}

pub(crate) struct FileRows {
    settings: ReadSettings,
    open: Box<Opener>,
    later: std::vec::IntoIter<DataFile>,
    current: Opened,
}

struct Opened {
    file: DataFile,
    reader: Reader,
    /// The file's own columns, and then its partitions'.
    schema: SchemaRef,
    partitions: Vec<Partition>,
    /// How many of its rows came before the last batch, and how many that has.
    rows: (u64, usize),
}

enum Reader {
    Csv(Box<CsvReader>),
    Binary(Box<dyn RecordBatchReader + Send>),
}

impl FileRows {
    pub fn new<R: Read + Seek + Send + 'static>(
        files: Vec<DataFile>,
        open: impl Fn(&DataFile) -> Result<R> + Send + 'static,
        settings: ReadSettings,
    ) -> Result<Self> {
        let open: Box<Opener> = Box::new(move |file| Ok(Box::new(open(file)?)));
        let mut later = files.into_iter();
        let first = later
            .next()
            .ok_or_else(|| refused("there are no files to read"))?;
        Ok(Self {
            current: Opened::new(first, &open, &settings)?,
            settings,
            open,
            later,
        })
    }
}

impl Rows for FileRows {
    fn schema(&self) -> SchemaRef {
        self.current.schema.clone()
    }

    fn is_text(&self) -> bool {
        self.settings.format.is_text()
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            let batch = without_panic(|| self.current.next_batch());
            if let Some(batch) = batch.map_err(|error| error.in_file(&self.current.file))? {
                return Ok(Some(batch));
            }
            let Some(file) = self.later.next() else {
                return Ok(None);
            };
            self.current = Opened::new(file, &self.open, &self.settings)?;
        }
    }

    fn locate(&self, row: Option<usize>, error: Error) -> Error {
        let error = match (row, &self.current.reader) {
            (None, _) => error,
            (Some(row), Reader::Csv(reader)) => in_line(reader.lines[row], &error),
            (Some(row), Reader::Binary(_)) => in_row(self.current.rows.0 + row as u64 + 1, &error),
        };
        error.in_file(&self.current.file)
    }
}

impl Opened {
    fn new(file: DataFile, open: &Opener, settings: &ReadSettings) -> Result<Self> {
        let reader = without_panic(|| Reader::new(open(&file)?, settings))
            .map_err(|error| error.in_file(&file))?;
        let own = match &reader {
            Reader::Csv(reader) => reader.schema.clone(),
            Reader::Binary(reader) => reader.schema(),
        };
        let partitions = file
            .partitions()
            .iter()
            .filter(|partition| own.index_of(partition.name()).is_err());
        let partitions: Vec<_> = partitions.cloned().collect();
        let added = partitions
            .iter()
            .map(|partition| Arc::new(Field::new(partition.name(), DataType::Utf8, true)));
        let fields: Vec<_> = own.fields().iter().cloned().chain(added).collect();
        let schema = Arc::new(Schema::new_with_metadata(fields, own.metadata().clone()));
        Ok(Self {
            file,
            reader,
            schema,
            partitions,
            rows: (0, 0),
        })
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let batch = match &mut self.reader {
            Reader::Csv(reader) => reader.read_batch()?,
            Reader::Binary(reader) => reader.next().transpose().map_err(from_arrow)?,
        };
        let Some(batch) = batch else { return Ok(None) };
        let (_, mut arrays, len) = batch.into_parts();
        self.rows = (self.rows.0 + self.rows.1 as u64, len);
        for partition in &self.partitions {
            arrays.push(Arc::new(StringArray::from_iter(iter::repeat_n(
                partition.value(),
                len,
            ))));
        }
        RecordBatch::try_new(self.schema.clone(), arrays)
            .map(Some)
            .map_err(from_arrow)
    }
}

impl Reader {
    fn new(mut input: Box<dyn Seekable>, settings: &ReadSettings) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(6).read_to_end(&mut start)?;
        let found = match &start[..] {
            [b'P', b'A', b'R', b'1', ..0x20, ..] => Some(FileFormat::Parquet),
            b"ARROW1" => Some(FileFormat::Arrow),
            [0xff, 0xff, 0xff, 0xff, ..] => Some(FileFormat::ArrowStream),
            _ => None,
        };
        let batches: Box<dyn RecordBatchReader + Send> = match (settings.format, found) {
            (FileFormat::Csv | FileFormat::Tsv, None) => {
                let delimiter = if settings.format == FileFormat::Csv {
                    b','
                } else {
                    b'\t'
                };
                return Ok(Self::Csv(Box::new(CsvReader::new(
                    Cursor::new(start).chain(input),
                    delimiter,
                    settings,
                )?)));
            }
            (FileFormat::Parquet, _) if start.starts_with(b"PAR1") => {
                Box::new(parquet_read::open(rewound(input, &start)?)?)
            }
            (FileFormat::Arrow | FileFormat::ArrowStream, Some(FileFormat::Arrow)) => {
                Box::new(FileReader::try_new(rewound(input, &start)?, None).map_err(from_arrow)?)
            }
            (FileFormat::Arrow | FileFormat::ArrowStream, Some(FileFormat::ArrowStream)) => {
                Box::new(
                    StreamReader::try_new(BufReader::new(Cursor::new(start).chain(input)), None)
                        .map_err(from_arrow)?,
                )
            }
            (wanted, Some(found)) => {
                return Err(refused(format_args!("its format is {found}, not {wanted}")));
            }
            (wanted, None) => {
                return Err(refused(format_args!(
                    "it does not start as the format {wanted} does"
                )));
            }
        };
        Ok(Self::Binary(batches))
    }
}

/// An input that can seek. A format whose index is at its end needs a pipe copied to a file.
fn rewound(mut input: Box<dyn Seekable>, start: &[u8]) -> Result<Box<dyn Seekable>> {
    if input.seek(SeekFrom::End(0)).is_err() {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut start.chain(input), &mut copy)?;
        input = Box::new(copy);
    }
    input.rewind()?;
    Ok(input)
}

/// Arrow's and Parquet's readers panic on some damage.
fn without_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(refused("the file is damaged")))
}
