//! Record batches as records.

mod binding;
mod datum;
mod label;
mod layouts;
mod options;
mod produce;

use std::fmt;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::SchemaRef;
use writable_core::Options;
use writable_io::records::RecordSource;
use writable_io::sequence_file::WriterOptions;
use writable_io::{Error, Result};
use writable_layout::RuntimeLayout;

use self::binding::Binding;
#[cfg(feature = "files")]
pub(crate) use self::binding::comparable;
use self::layouts::HalfType;
pub use self::options::RecordOptions;
use crate::error::{from_arrow, in_row};
use crate::table::{HEADER_ENTRY, Half};
use crate::tally::Tally;
use crate::view::Members;

/// Batches that can say where a row came from.
pub(crate) trait Rows: Send {
    fn schema(&self) -> SchemaRef;

    /// Whether every column is text, as in CSV, whatever it stands for.
    fn is_text(&self) -> bool;

    fn next_batch(&mut self) -> Result<Option<RecordBatch>>;

    /// An error about the last batch, or about a row of it.
    fn locate(&self, row: Option<usize>, error: Error) -> Error;
}

struct ReaderRows<R> {
    reader: R,
    /// How many rows came before the last batch, and how many that has.
    rows: (u64, usize),
}

impl<R: RecordBatchReader + Send> Rows for ReaderRows<R> {
    fn schema(&self) -> SchemaRef {
        self.reader.schema()
    }

    fn is_text(&self) -> bool {
        false
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let batch = self.reader.next().transpose().map_err(from_arrow)?;
        self.rows = (
            self.rows.0 + self.rows.1 as u64,
            batch.as_ref().map_or(0, RecordBatch::num_rows),
        );
        Ok(batch)
    }

    fn locate(&self, row: Option<usize>, error: Error) -> Error {
        match row {
            Some(row) => in_row(self.rows.0 + row as u64 + 1, &error),
            None => error,
        }
    }
}

/// A table's rows as encoded records. [`RecordOptions`] makes one.
#[must_use]
pub struct Records {
    rows: Box<dyn Rows>,
    options: RecordOptions,
    types: [HalfType; 2],
    metadata: Vec<(String, String)>,
    /// The last batch's columns, and which of them each half takes.
    schema: SchemaRef,
    bindings: [Binding; 2],
    columns: Option<Members>,
    /// The current row, and how many the batch has.
    row: (usize, usize),
    encoded: [Vec<u8>; 2],
}

impl Records {
    fn new(rows: Box<dyn Rows>, options: RecordOptions) -> Result<Self> {
        let schema = rows.schema();
        let planned = layouts::choose(&schema, &options, rows.is_text())
            .and_then(|types| Ok((binding::bind(&schema, &types, &options)?, types)));
        let (bindings, types) = planned.map_err(|error| rows.locate(None, error))?;
        let entries = schema.metadata().iter();
        let metadata = entries
            .filter_map(|(name, value)| {
                Some((name.strip_prefix(HEADER_ENTRY)?.into(), value.clone()))
            })
            .collect();
        Ok(Self {
            metadata,
            rows,
            options,
            types,
            schema,
            bindings,
            columns: None,
            row: (0, 0),
            encoded: Default::default(),
        })
    }

    /// The keys' layout.
    pub fn key_layout(&self) -> &RuntimeLayout {
        &self.types[0].layout
    }

    /// The values' layout.
    pub fn value_layout(&self) -> &RuntimeLayout {
        &self.types[1].layout
    }

    /// The keys' Java class: the one that the table was exported from, or else Hadoop's class for
    /// the layout. Where neither is known it is `writable.Key`.
    pub fn key_class(&self) -> &str {
        &self.types[0].class
    }

    /// The same for the values, with `writable.Value` as the last resort.
    pub fn value_class(&self) -> &str {
        &self.types[1].class
    }

    /// The options for a file of these records: their classes and layouts, and the metadata of the
    /// files that the table was exported from.
    pub fn writer_options(&self) -> WriterOptions {
        let mut options = WriterOptions::new()
            .key_class(self.key_class())
            .value_class(self.value_class());
        if !self.types[0].is_encoded {
            options = options.key_layout(self.key_layout().layout().clone());
        }
        if !self.types[1].is_encoded {
            options = options.value_layout(self.value_layout().layout().clone());
        }
        for (name, value) in &self.metadata {
            options = options.metadata(&**name, &**value);
        }
        options.decoding(self.options.decoding.clone())
    }

    /// The counts of the CSV cells and rows that the conversion changes.
    pub fn tally(&self) -> Tally {
        self.options.tally.clone()
    }

    fn next_batch(&mut self) -> Result<bool> {
        self.row = (0, 0);
        let Some(batch) = self.rows.next_batch()? else {
            return Ok(false);
        };
        let locate = |error: Error| self.rows.locate(None, error);
        if batch.schema_ref().fields() != self.schema.fields() {
            self.bindings =
                binding::bind(batch.schema_ref(), &self.types, &self.options).map_err(locate)?;
            self.schema = batch.schema();
        }
        let is_used = |at| self.bindings.iter().any(|binding| binding.uses(at));
        let mut columns = Members::of_some(&batch, is_used).map_err(locate)?;
        for (binding, half) in self
            .bindings
            .iter()
            .zip(&self.types)
            .filter(|_| self.rows.is_text())
        {
            for at in binding.never_blank(&half.layout) {
                columns.views[at].make_blanks_null(batch.num_rows());
            }
        }
        self.columns = Some(columns);
        self.row = (0, batch.num_rows());
        Ok(true)
    }
}

impl RecordSource for Records {
    fn advance(&mut self) -> Result<bool> {
        self.row.0 += 1;
        while self.row.0 >= self.row.1 {
            if !self.next_batch()? {
                return Ok(false);
            }
        }
        let (columns, row) = (
            self.columns.as_ref().expect("a batch has been read"),
            self.row.0,
        );
        for half in Half::BOTH {
            let out = &mut self.encoded[half as usize];
            out.clear();
            let encoded = self.bindings[half as usize].encode(
                columns,
                row,
                self.rows.is_text(),
                &self.types[half as usize],
                &self.options.decoding,
                out,
            );
            encoded.map_err(|error| self.rows.locate(Some(row), half.blame(error)))?;
        }
        Ok(true)
    }

    fn key(&self) -> &[u8] {
        &self.encoded[0]
    }

    fn value(&self) -> &[u8] {
        &self.encoded[1]
    }

    fn decoding_options(&self) -> &Options {
        &self.options.decoding
    }

    fn locate_error(&self, error: Error) -> Error {
        self.rows
            .locate(Some(self.row.0).filter(|row| *row < self.row.1), error)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records")
            .field("types", &self.types)
            .finish_non_exhaustive()
    }
}
