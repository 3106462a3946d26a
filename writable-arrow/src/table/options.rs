use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use arrow_schema::SchemaRef;
use writable_core::Options;
use writable_io::Result;
use writable_io::fs::{DataFile, InputFile, Listing};
use writable_io::records::RecordSource;
use writable_io::sequence_file::ReaderOptions;

use super::inputs::Inputs;
use super::{Batches, Plan, Split, Table};
use crate::forms::{Decimals, Forms, InvalidUtf8, Timestamps};
use crate::hive::HiveTable;

/// How much of the input is read in advance, to infer the types that the layouts do not give: those
/// of maps, tuples and objects, and the scales of some decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// About so many records, from the starts of up to 16 files that are spread over the input.
    Records(u64),
    /// Every record of every file, so that none can fail to fit. The input is then read twice.
    All,
}

impl Default for Sample {
    fn default() -> Self {
        Self::Records(20_000)
    }
}

/// Takes `all` or a number of records.
impl FromStr for Sample {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.parse() {
            Ok(records @ 1..) => Ok(Self::Records(records)),
            _ if word.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err("expected a number of records, or all"),
        }
    }
}

/// How to read records as a table.
///
/// A struct key or value gives a column for each field, and any other gives one column, `key` or
/// `value`. `NullWritable` and a Hive table's key give none. Names that clash get the prefix `key_`
/// or `value_`. The partition columns follow, from the directories named `name=value`.
///
/// ```
/// use writable_arrow::{HiveTable, TableOptions, append_json_lines};
///
/// # let orders = tempfile::tempdir()?;
/// # std::fs::create_dir(orders.path().join("dt=2020-01-01"))?;
/// # let part = orders.path().join("dt=2020-01-01/part-0");
/// # let mut writer = writable_io::sequence_file::Writer::create::<(), str>(part)?;
/// # writer.append(&(), "7\x01pear\x01a\x02b")?;
/// # writer.finish()?;
/// let options = TableOptions::new()
///     .hive(HiveTable::from_columns("id bigint, name string, tags array<string>")?)
///     .columns(["dt", "tags"]);
/// let mut json = Vec::new();
/// for batch in options.open([&orders])? {
///     append_json_lines(&mut json, &batch?)?;
/// }
/// assert_eq!(json, b"{\"dt\":\"2020-01-01\",\"tags\":[\"a\",\"b\"]}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableOptions {
    pub(super) decoding: Options,
    pub(super) hive: Option<Arc<HiveTable>>,
    pub(super) is_lenient: bool,
    pub(super) columns: Option<Vec<String>>,
    pub(super) source_column: Option<String>,
    pub(super) forms: Forms,
    pub(super) sample: Sample,
    pub(super) threads: usize,
}

impl TableOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The limits, and the [`Classes`](writable_layout::Classes) that give the records' layouts.
    pub fn decoding(mut self, options: Options) -> Self {
        self.decoding = options;
        self
    }

    /// Reads each value as a row of this table.
    pub fn hive(mut self, table: HiveTable) -> Self {
        self.hive = Some(Arc::new(table));
        self
    }

    /// Whether a cell that does not fit its column is made null, rounded or truncated as in Hive,
    /// and counted in the [`Tally`](crate::Tally). By default such a cell is an error.
    pub fn lenient(mut self, is_lenient: bool) -> Self {
        self.is_lenient = is_lenient;
        self
    }

    /// Gives only these columns, in this order.
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Adds a last column of this name, with the path of each row's file. It is kept whether or not
    /// [`columns`](Self::columns) names it.
    pub fn source_column(mut self, name: impl Into<String>) -> Self {
        self.source_column = Some(name.into());
        self
    }

    /// What becomes of a string that is not valid UTF-8.
    pub fn invalid_utf8(mut self, choice: InvalidUtf8) -> Self {
        self.forms.invalid_utf8 = choice;
        self
    }

    /// The type of timestamp columns.
    pub fn timestamps(mut self, choice: Timestamps) -> Self {
        self.forms.timestamps = choice;
        self
    }

    /// The type of the decimal columns that come from layouts.
    pub fn decimals(mut self, choice: Decimals) -> Self {
        self.forms.decimals = choice;
        self
    }

    /// How much of the input is sampled to infer the types that the layouts do not give.
    pub fn sample(mut self, sample: Sample) -> Self {
        self.sample = sample;
        self
    }

    /// How many threads read. 0 means the default, which is one for each core, up to four.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Reads the files and directories at these paths or URLs, in order.
    pub fn open(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Batches> {
        self.plan(paths)?.batches()
    }

    /// Lists the files and finds their columns. It reads no more than the [`Sample`].
    pub fn plan(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Table> {
        self.plan_with(Listing::of(paths)?.files, |file| InputFile::open(file))
    }

    /// Like [`plan`](Self::plan), for files that `open` opens. One that has no size, such as a pipe,
    /// is opened only once.
    pub fn plan_with<R: Read + Send + 'static>(
        &self,
        files: Vec<DataFile>,
        open: impl Fn(&DataFile) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Table> {
        Table::new(self, Inputs::new(files, open))
    }

    /// Reads one split of a table. `schema` is what [`Table::schema`] gave under the same options,
    /// with its metadata; [`columns`](Self::columns) may now pick from it.
    ///
    /// The splits of a table together give the rows that [`open`](Self::open) gives.
    pub fn open_split(&self, split: &Split, schema: SchemaRef) -> Result<Batches> {
        split.open(Plan::new(self, schema)?)
    }

    /// Reads any records, such as those of a sort, a merge or a reader that is open, on the calling
    /// thread. Their layouts come from their file's header, or else from their Rust types.
    pub fn read(&self, records: impl RecordSource + Send + 'static) -> Result<Batches> {
        Batches::of_records(self, records)
    }

    pub(super) fn reading(&self) -> ReaderOptions {
        ReaderOptions::new().decoding(self.decoding.clone())
    }
}
