use arrow_array::RecordBatchReader;
use writable_core::Options;
use writable_io::Result;
use writable_layout::RuntimeLayout;

use super::{ReaderRows, Records};
use crate::tally::Tally;

/// How to turn a table's rows into records.
///
/// The key is the column `key`, or the columns that its layout names, and the other columns are the
/// value. A layout that is not given comes from the columns' types. A table that was exported from
/// records gets their original classes and layouts. A column that goes into neither the key nor the
/// value is an error.
///
/// ```
/// use std::sync::Arc;
/// use writable_arrow::RecordOptions;
/// use writable_arrow::arrow_array::{ArrayRef, Int64Array, RecordBatch, RecordBatchIterator, StringArray};
///
/// let batch = RecordBatch::try_from_iter([
///     ("word", Arc::new(StringArray::from(vec!["apple"])) as ArrayRef),
///     ("count", Arc::new(Int64Array::from(vec![3]))),
/// ])?;
/// let batches = RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
/// let records = RecordOptions::new().key_columns(["word"]).read(batches)?;
/// assert_eq!(records.key_class(), "org.apache.hadoop.io.Text");
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("counts.seq");
/// let mut writer = records.writer_options().create(path)?;
/// writable_io::records::copy(records, &mut writer)?;
/// writer.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RecordOptions {
    pub(super) layouts: [Option<RuntimeLayout>; 2],
    pub(super) key_columns: Option<Vec<String>>,
    pub(super) columns: Option<Vec<String>>,
    pub(super) decoding: Options,
    pub(super) tally: Tally,
    #[cfg(feature = "files")]
    is_exact: bool,
}

impl RecordOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys' layout. A struct's fields take the columns of their names, and any other layout
    /// takes the column `key` or else the first.
    pub fn key(mut self, layout: RuntimeLayout) -> Self {
        self.layouts[0] = Some(layout);
        self
    }

    /// The values' layout.
    pub fn value(mut self, layout: RuntimeLayout) -> Self {
        self.layouts[1] = Some(layout);
        self
    }

    /// The columns that make the key.
    pub fn key_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.key_columns = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Uses only these columns, in this order, and those of [`key_columns`](Self::key_columns).
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// The limits, and the classes that may be inside maps.
    pub fn decoding(mut self, options: Options) -> Self {
        self.decoding = options;
        self
    }

    /// The rows of any batches.
    pub fn read(&self, batches: impl RecordBatchReader + Send + 'static) -> Result<Records> {
        Records::new(
            Box::new(ReaderRows {
                reader: batches,
                rows: (0, 0),
            }),
            self.clone(),
        )
    }
}

#[cfg(feature = "files")]
mod files {
    use std::io::{Read, Seek};
    use std::path::Path;

    use writable_io::fs::{DataFile, InputFile, Listing};

    use super::{RecordOptions, Records, Result, Tally};
    use crate::file::{FileFormat, FileRows, ReadSettings};
    use crate::records::binding::expected_names;

    impl RecordOptions {
        /// Whether to take CSV as it stands. By default the `'` that guards a formula is taken
        /// off, and rows of empty cells are skipped; both are counted.
        pub fn exact(mut self, is_exact: bool) -> Self {
            self.is_exact = is_exact;
            self
        }

        /// The rows of the files and directories at these paths or URLs. A directory named
        /// `name=value` adds a column of strings.
        pub fn open(
            &self,
            format: FileFormat,
            paths: impl IntoIterator<Item = impl AsRef<Path>>,
        ) -> Result<Records> {
            self.open_with(format, Listing::of(paths)?.files, |file| {
                InputFile::open(file)
            })
        }

        /// Like [`open`](Self::open), for files that `open` opens. One that fails to seek, such as a
        /// pipe, is copied to a temporary file if its format needs that.
        pub fn open_with<R: Read + Seek + Send + 'static>(
            &self,
            format: FileFormat,
            files: Vec<DataFile>,
            open: impl Fn(&DataFile) -> Result<R> + Send + 'static,
        ) -> Result<Records> {
            let options = Self {
                tally: Tally::default(),
                ..self.clone()
            };
            let settings = ReadSettings {
                format,
                expected: expected_names(self),
                is_exact: self.is_exact,
                tally: options.tally.clone(),
            };
            Records::new(Box::new(FileRows::new(files, open, settings)?), options)
        }
    }
}
