use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use writable_arrow::{
    Decimals, FileCodec, FileFormat, FileWriterOptions, InvalidUtf8, Sample, Table, Timestamps,
};
use writable_io::fs::OutputFile;

use crate::failure::{Failure, Result};
use crate::formats::LayoutArgs;
use crate::inputs::{self, InputArgs};
use crate::source::{InputBytes, is_standard};
use crate::tables::{self, HiveArgs, Terminal};
use crate::target::{self, Stream};
use crate::{interrupt, messages};

/// Write records as a table: Parquet, Arrow IPC, CSV or TSV
///
/// A struct key or value gives a column for each field, and any other key or value gives one
/// column, named `key` or `value`. Directories named name=value give columns too. A value that its
/// column cannot hold exactly is an error, which names the option that handles it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable export job-output/ -o counts.parquet
  writable export warehouse/orders --hive-ddl orders.sql -o orders.parquet
  writable export --value 'url:text,hits:vlong' --columns url,hits pages.seq -o pages.csv")]
pub struct Export {
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    layouts: LayoutArgs,
    /// How many threads read [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    hive: HiveArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
struct ColumnArgs {
    /// Write only these columns, in this order
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Add a column of this name, with the path of each row's file
    #[arg(long, value_name = "NAME")]
    source_column: Option<String>,
    /// What to do with a string that is not UTF-8: error, replace, or binary, which makes every
    /// string column binary
    #[arg(long, value_name = "HOW", default_value = "error")]
    invalid_utf8: InvalidUtf8,
    /// The type of timestamps: ms, us, ns or text
    #[arg(long, value_name = "UNIT", default_value = "us")]
    timestamps: Timestamps,
    /// The type of a layout's decimals: PRECISION,SCALE or text [default: from the data]
    #[arg(long, value_name = "TYPE")]
    decimals: Option<Decimals>,
    /// How many records to sample for the column types of maps and tuples, or `all` [default:
    /// 20000]
    #[arg(long, value_name = "N")]
    sample: Option<Sample>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::AnyPath)]
    output: PathBuf,
    /// parquet, arrow, arrows (a stream), csv or tsv [default: by OUT's extension]
    #[arg(long)]
    format: Option<FileFormat>,
    /// none, snappy, gzip, lz4 or zstd [default: snappy for Parquet, and otherwise none]
    #[arg(long)]
    codec: Option<FileCodec>,
    /// Do not put a ' before the CSV cells that a spreadsheet would run as formulas
    #[arg(long)]
    exact: bool,
    /// Replace OUT if it exists
    #[arg(short, long)]
    force: bool,
    /// Do not wait until the output is on disk; a power cut may then leave it incomplete
    #[arg(long)]
    no_sync: bool,
}

impl Export {
    pub fn run(self) -> Result {
        let (writing, is_text) = self.output.options()?;
        let chosen = self.columns;
        let mut options = (self.hive.options()?.unwrap_or_default())
            .decoding(self.layouts.resolve()?.options)
            .threads(self.threads.map_or(0, NonZeroUsize::get))
            .invalid_utf8(chosen.invalid_utf8)
            .timestamps(chosen.timestamps)
            .decimals(chosen.decimals.unwrap_or_default())
            .sample(chosen.sample.unwrap_or_default());
        if let Some(columns) = chosen.columns {
            options = options.columns(columns);
        }
        if let Some(name) = chosen.source_column {
            options = options.source_column(name);
        }

        let files = self.inputs.list()?;
        self.output.check_is_no_input(&files)?;
        let table = options.plan_with(files.clone(), |file| InputBytes::open(file.path()))?;
        table.hints().iter().cloned().for_each(messages::hint);
        // A bar would get in the way of rows on the same terminal.
        if !(is_standard(&self.output.output) && io::stdout().is_terminal()) {
            inputs::show_progress(&files);
        }
        let tally = table.tally();
        self.output
            .write(table, &writing.tally(tally.clone()), is_text)?;
        tables::report(&tally);
        Ok(())
    }
}

impl OutputArgs {
    /// How to write, and whether that gives text.
    fn options(&self) -> Result<(FileWriterOptions, bool)> {
        let format = self.format.or_else(|| FileFormat::of_path(&self.output));
        let format = format.ok_or_else(|| Failure::usage("OUT does not end in .parquet, .arrow, .csv or .tsv, so give the format with --format"))?;
        let mut options = FileWriterOptions::new(format).exact(self.exact);
        if let Some(codec) = self.codec {
            options = options.codec(codec);
        }
        options.check().map_err(Failure::usage)?;
        Ok((options, format.is_text()))
    }

    fn check_is_no_input(&self, files: &[writable_io::fs::DataFile]) -> Result {
        let Ok(output) = self.output.canonicalize() else {
            return Ok(());
        };
        match files.iter().any(|file| {
            file.path()
                .canonicalize()
                .is_ok_and(|input| input == output)
        }) {
            true => Err(Failure::usage("OUT is one of the inputs")),
            false => Ok(()),
        }
    }

    fn write(&self, table: Table, options: &FileWriterOptions, is_text: bool) -> Result {
        let path = &self.output;
        interrupt::watch()?;
        if let Some(Stream { bytes, is_terminal }) = target::open_stream(path)? {
            if !is_terminal {
                return Ok(options.write_to(table.batches()?, bytes).map(drop)?);
            } else if !is_text {
                return Err(Failure::usage("Parquet and Arrow are not for a terminal"));
            }
            return Ok(options
                .write_to(table.batches()?, Terminal(bytes))
                .map(drop)?);
        }
        let mut unfinished = interrupt::unfinished();
        let mut file = if self.force {
            OutputFile::replace(path)
        } else {
            OutputFile::create(path)
        }?
        .sync_to_disk(!self.no_sync);
        *unfinished = file.temporary_path().map(Path::to_owned);
        drop(unfinished);
        options
            .write_to(table.batches()?, &mut file)
            .map_err(|error| error.in_file(path))?;
        // A signal must not remove the hidden file while it is being renamed.
        let _signals_wait = interrupt::unfinished();
        Ok(file.commit()?)
    }
}
