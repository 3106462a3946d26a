//! Hive tables that are `STORED AS SEQUENCEFILE`: each value is a row of `LazySimpleSerDe`.

mod cells;
mod ddl;
mod row;
mod scalar;
mod tokens;
mod types;

use writable_io::Result;

pub(crate) use row::RowParser;
pub(crate) use types::{HiveColumn, HiveType};

/// The columns and delimiters of a Hive table.
///
/// ```
/// use writable_arrow::HiveTable;
///
/// let plain = HiveTable::from_columns("id bigint, tags array<string>")?;
/// let declared = HiveTable::from_ddl(
///     "CREATE TABLE orders (id BIGINT, tags ARRAY<STRING>) STORED AS SEQUENCEFILE",
/// )?;
/// assert_eq!(plain, declared);
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HiveTable {
    pub(crate) columns: Vec<HiveColumn>,
    pub(crate) partitions: Vec<HiveColumn>,
    pub(crate) format: RowFormat,
}

impl HiveTable {
    /// A table with these columns, as in `id bigint, tags array<string>`, and Hive's default
    /// delimiters.
    pub fn from_columns(columns: &str) -> Result<Self> {
        ddl::parse_columns(columns)
    }

    /// The table of a `CREATE TABLE` statement, as Hive's or Spark's `SHOW CREATE TABLE` prints it.
    /// It may be in Beeline's box, and other statements may surround it.
    pub fn from_ddl(statement: &str) -> Result<Self> {
        ddl::parse_statement(statement)
    }

    /// Like [`from_ddl`](Self::from_ddl), for a file's path or URL.
    pub fn from_ddl_file(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let text = crate::encoding::read_text(path.as_ref())?;
        Self::from_ddl(&text).map_err(|error| error.in_file(path))
    }
}

/// The properties of `LazySimpleSerDe`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RowFormat {
    /// The delimiter of each level of nesting; the first is the row's.
    pub separators: Vec<u8>,
    pub null: Vec<u8>,
    pub escape: Option<u8>,
    pub last_column_takes_rest: bool,
    pub is_base64: bool,
    pub encoding: Option<crate::encoding::Charset>,
}

impl Default for RowFormat {
    fn default() -> Self {
        Self {
            // Hive passes over the control characters that text is likely to hold.
            separators: (1..=8)
                .chain([11])
                .chain(14..=26)
                .chain(28..=31)
                .chain(128..=255)
                .collect(),
            null: br"\N".into(),
            escape: None,
            last_column_takes_rest: false,
            is_base64: true,
            encoding: None,
        }
    }
}
