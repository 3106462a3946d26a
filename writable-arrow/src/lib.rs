//! Records as typed tables: SequenceFiles and Hive's rows to and from Arrow's record batches, and
//! to and from Parquet, Arrow IPC, CSV and TSV files.
//!
//! [`TableOptions`] reads records as batches, and [`RecordOptions`] turns batches into records.
//!
//! ```
//! use writable_arrow::arrow_array::{RecordBatchReader, cast::AsArray, types::Int64Type};
//! use writable_arrow::TableOptions;
//!
//! # let job_output = tempfile::tempdir()?;
//! # let mut writer = writable_io::sequence_file::Writer::create::<str, i64>(job_output.path().join("part-0"))?;
//! # writer.append("apple", &3_i64)?;
//! # writer.finish()?;
//! let mut batches = TableOptions::new().open([&job_output])?;
//! assert_eq!(batches.schema().field(0).name(), "key");
//! let batch = batches.next().unwrap()?;
//! assert_eq!(batch["value"].as_primitive::<Int64Type>().value(0), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A value that cannot be converted exactly is an error. The message names the option that handles
//! it, in the command's spelling: `--timestamps` is [`TableOptions::timestamps`], and so on.

mod column;
mod encoding;
mod error;
#[cfg(feature = "files")]
mod file;
mod forms;
mod hive;
mod labels;
mod lines;
mod records;
mod shape;
mod table;
mod tally;
mod time;
mod view;

pub use {arrow_array, arrow_schema};

#[cfg(feature = "files")]
pub use file::{FileCodec, FileFormat, FileWriterOptions};
pub use forms::{Decimals, InvalidUtf8, Timestamps};
pub use hive::HiveTable;
pub use lines::{append_json_lines, append_text_lines};
pub use records::{RecordOptions, Records};
pub use table::{BatchConverter, Batches, Sample, Split, Table, TableOptions};
pub use tally::{Change, Tally};

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../../docs/tables.md")]
struct TablesPage;
