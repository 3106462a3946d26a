//! Hive's rows, for `cat` and `export`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueHint;
use writable_arrow::{
    BatchConverter, HiveTable, InvalidUtf8, Table, TableOptions, Tally, Timestamps,
};
use writable_io::Escaped;
use writable_io::fs::DataFile;
use writable_io::scan::{Converter, Events, Outlet, Scan};

use crate::failure::{Failure, Result};
use crate::messages;
use crate::printer::{Form, Printer};
use crate::source::InputBytes;

/// Reports how many values the conversion changed.
pub fn report(tally: &Tally) {
    tally.report().into_iter().for_each(messages::warning);
}

#[derive(clap::Args)]
#[command(next_help_heading = "Hive")]
#[group(skip)]
pub struct HiveArgs {
    /// Values are Hive rows with these columns, such as 'id bigint, tags array<string>'
    #[arg(long, value_name = "COLUMNS", value_parser = HiveTable::from_columns, group = "table", conflicts_with_all = ["key", "value"])]
    hive: Option<HiveTable>,
    /// Values are rows of the table in this file, which has the output of SHOW CREATE TABLE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = "table", conflicts_with_all = ["key", "value"])]
    hive_ddl: Option<PathBuf>,
    /// Turn a cell that does not fit its column to null, or round or truncate it, as Hive does, and
    /// count such cells
    #[arg(long, requires = "table")]
    lenient: bool,
}

impl HiveArgs {
    /// The options for reading the table, if there is one.
    pub fn options(&self) -> Result<Option<TableOptions>> {
        let from_file = self
            .hive_ddl
            .as_ref()
            .map(HiveTable::from_ddl_file)
            .transpose()?;
        let table = from_file.or_else(|| self.hive.clone());
        Ok(table.map(|table| TableOptions::new().hive(table).lenient(self.lenient)))
    }

    /// The table that `cat` prints, if there is one.
    pub fn printed_table(&self, files: &[DataFile], is_raw: bool) -> Result<Option<Table>> {
        if is_raw && (self.hive.is_some() || self.hive_ddl.is_some()) {
            return Err(Failure::usage(
                "--raw prints records as they are, not Hive's rows",
            ));
        }
        let invalid_utf8 = if self.lenient {
            InvalidUtf8::Replace
        } else {
            InvalidUtf8::Error
        };
        let options = self.options()?.map(|options| {
            options
                .timestamps(Timestamps::Text)
                .invalid_utf8(invalid_utf8)
        });
        let table = options
            .map(|options| options.plan_with(files.into(), |file| InputBytes::open(file.path())));
        Ok(table.transpose()?)
    }
}

/// The table's rows, as they are printed.
pub fn lines_of(table: Table, scan: Scan<InputBytes>, printer: Printer) -> Result<Events<Vec<u8>>> {
    Ok(scan.convert(move |file, header| {
        Ok(RowLines {
            rows: table.converter(file, header)?,
            printer,
        })
    })?)
}

struct RowLines {
    rows: BatchConverter,
    printer: Printer,
}

impl Converter for RowLines {
    type Batch = Vec<u8>;

    fn convert(
        &mut self,
        key: &[u8],
        value: &[u8],
        _: &mut Outlet<Vec<u8>>,
    ) -> writable_io::Result<()> {
        self.rows.push(key, value)
    }

    fn take_batch(&mut self) -> writable_io::Result<Vec<u8>> {
        let (batch, mut lines) = (self.rows.finish()?, Vec::new());
        match self.printer.form {
            Form::Json => writable_arrow::append_json_lines(&mut lines, &batch)?,
            _ => writable_arrow::append_text_lines(&mut lines, &batch)?,
        }
        Ok(if self.printer.is_for_terminal {
            for_terminal(&lines, self.printer.form)
        } else {
            lines
        })
    }
}

/// Spells out the control characters, but for those between the cells and the rows.
fn for_terminal(lines: &[u8], form: Form) -> Vec<u8> {
    let escaped = |line: &str| match form {
        Form::Json => Escaped(line).in_json(),
        _ => (line
            .split('\t')
            .map(|cell| Escaped(cell).to_string())
            .collect::<Vec<_>>())
        .join("\t"),
    };
    let lines = String::from_utf8_lossy(lines);
    lines
        .lines()
        .flat_map(|line| (escaped(line) + "\n").into_bytes())
        .collect()
}

/// Takes whole lines of text, and keeps them from driving a terminal.
pub struct Terminal<W>(pub W);

impl<W: Write> Write for Terminal<W> {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        self.0
            .write_all(&for_terminal(lines, Form::Text))
            .map(|()| lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
