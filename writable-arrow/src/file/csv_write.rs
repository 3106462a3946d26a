//! Writes CSV, formatting batches on all cores.

use std::io::Write;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};
use rayon::prelude::*;
use writable_io::Result;

use super::formula::needs_guard;
use super::write::RunWriter;
use crate::lines::{write_separated, write_text};
use crate::tally::{Change, Tally};
use crate::view::{Cell, Members};

pub(super) struct CsvWriter<W> {
    out: W,
    dialect: Dialect,
}

struct Dialect {
    rules: csv_core::Writer,
    tally: Tally,
    /// Formulas are not guarded.
    is_exact: bool,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(
        mut out: W,
        schema: &Schema,
        delimiter: u8,
        tally: Tally,
        is_exact: bool,
    ) -> Result<Self> {
        let rules = csv_core::WriterBuilder::new().delimiter(delimiter).build();
        let (dialect, mut header) = (
            Dialect {
                rules,
                tally,
                is_exact,
            },
            Vec::new(),
        );
        dialect.write_row(
            &mut header,
            schema
                .fields()
                .iter()
                .map(|field| Cell::Text(field.name().as_bytes())),
        );
        out.write_all(&header)?;
        Ok(Self { out, dialect })
    }
}

impl<W: Write> RunWriter for CsvWriter<W> {
    fn write_run(&mut self, run: &[RecordBatch]) -> Result<()> {
        let dialect = &self.dialect;
        let texts: Vec<_> = run.par_iter().map(|batch| dialect.format(batch)).collect();
        texts
            .into_iter()
            .try_for_each(|text| Ok(self.out.write_all(&text?)?))
    }

    fn finish(self) -> Result<()> {
        Ok(())
    }
}

impl Dialect {
    fn format(&self, batch: &RecordBatch) -> Result<Vec<u8>> {
        let columns = Members::of_batch(batch)?;
        let mut text = Vec::with_capacity(batch.get_array_memory_size());
        let not_text = columns
            .fields
            .iter()
            .position(|field| *field.data_type() != DataType::Utf8);
        for row in 0..batch.num_rows() {
            let (start, cells) = (text.len(), columns.views.iter().map(|view| view.get(row)));
            self.write_row(&mut text, cells.clone());
            // Readers skip a blank row. Outside a column of strings, `""` is a null too.
            if text.len() - start <= columns.views.len() + 1
                && cells.clone().all(|cell| matches!(cell, Cell::Null))
            {
                if not_text.is_none() {
                    self.tally.add(Change::NullRow);
                }
                let at = start + not_text.unwrap_or(0);
                text.splice(at..at, *b"\"\"");
            }
        }
        Ok(text)
    }

    #[inline]
    fn write_row<'a>(&self, out: &mut Vec<u8>, cells: impl Iterator<Item = Cell<'a>>) {
        let delimiter = self.rules.get_delimiter();
        write_separated(out, delimiter, cells, |out, cell| {
            self.write_cell(out, cell)
        });
        // RFC 4180 asks for CRLF. The tools that read TSV would take the CR for data.
        out.extend_from_slice(if delimiter == b'\t' { b"\n" } else { b"\r\n" });
    }

    /// A null is an empty cell, and an empty string is `""`, as in PostgreSQL and DuckDB.
    #[inline]
    fn write_cell(&self, out: &mut Vec<u8>, cell: Cell<'_>) {
        let start = out.len();
        match cell {
            Cell::Null => return,
            Cell::Struct(members, row) if members.is_mixed => {
                return self.write_cell(out, members.only_cell(row));
            }
            Cell::Text(text) => {
                if !self.is_exact && needs_guard(text) {
                    self.tally.add(Change::Guarded);
                    out.push(b'\'');
                }
                out.extend_from_slice(text);
            }
            Cell::Binary([]) | Cell::List(..) | Cell::Map(..) | Cell::Struct(..) => {
                write_text(out, cell)
            }
            _ => return write_text(out, cell),
        }
        // Where commas are decimal points, a spreadsheet starts a new cell at a bare semicolon.
        let text = &out[start..];
        if text.is_empty()
            || self.rules.should_quote(text)
            || memchr::memchr2(b';', b'\t', text).is_some()
        {
            quote(out, start);
        }
    }
}

/// Quotes the end of `out`, from `start` on.
fn quote(out: &mut Vec<u8>, start: usize) {
    let end = out.len();
    out.resize(end + 2 * (end - start) + 1, b'"');
    let (text, room) = out[start..].split_at_mut(end - start);
    let (_, _, len) = csv_core::quote(text, &mut room[1..], b'"', b'"', true);
    out.copy_within(end..=end + len, start);
    out.truncate(start + 1 + len);
    out.push(b'"');
}
