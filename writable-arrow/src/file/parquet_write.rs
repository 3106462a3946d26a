//! Writes Parquet, encoding the columns of a row group on all cores.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{Scope, ScopedJoinHandle};
use std::{mem, panic};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::ColumnPath;
use rayon::prelude::*;
use writable_io::Result;

use super::dictionary::seldom_repeating;
use super::from_parquet;
use super::write::RunWriter;

/// A row group is held in memory, encoded, until it has this many rows or bytes. The one before it
/// may still be being written.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_LEN: usize = 48 << 20;

type Output<W> = Result<SerializedFileWriter<W>, ParquetError>;

pub(super) struct ParquetWriter<'scope, W: Write + Send> {
    /// Takes finished row groups to a thread, so that encoding goes on while they are written.
    groups: Option<SyncSender<Vec<ArrowColumnChunk>>>,
    /// That thread. It gives the file back unclosed, so that a failed export has no footer.
    output: Option<ScopedJoinHandle<'scope, Output<W>>>,
    paths: Vec<ColumnPath>,
    codec: Compression,
    schema: SchemaRef,
    /// One for each leaf of the schema, while a row group is open.
    leaves: Vec<ArrowColumnWriter>,
    rows: usize,
}

impl<'scope, W: Write + Send + 'scope> ParquetWriter<'scope, W> {
    pub fn new(
        scope: &'scope Scope<'scope, '_>,
        out: W,
        schema: SchemaRef,
        codec: Compression,
    ) -> Result<Self> {
        let properties = WriterProperties::builder().set_compression(codec).build();
        let writer = ArrowWriter::try_new(out, schema.clone(), Some(properties));
        let (mut file, _) = writer
            .and_then(ArrowWriter::into_serialized_writer)
            .map_err(from_parquet)?;
        let leaves = file.schema_descr().columns().iter();
        let paths = leaves.map(|leaf| leaf.path().clone()).collect();
        let (groups, finished) = mpsc::sync_channel::<Vec<ArrowColumnChunk>>(0);
        let output = scope.spawn(move || {
            for chunks in finished {
                let mut group = file.next_row_group()?;
                for chunk in chunks {
                    chunk.append_to_row_group(&mut group)?;
                }
                group.close()?;
            }
            Ok(file)
        });
        Ok(Self {
            groups: Some(groups),
            output: Some(output),
            paths,
            codec,
            schema,
            leaves: Vec::new(),
            rows: 0,
        })
    }

    /// The writers of a row group that starts with `run`.
    fn start_group(&self, run: &[RecordBatch]) -> Result<Vec<ArrowColumnWriter>, ParquetError> {
        let mut properties = WriterProperties::builder().set_compression(self.codec);
        for (path, is_plain) in self.paths.iter().zip(seldom_repeating(run)) {
            properties = properties.set_column_dictionary_enabled(path.clone(), !is_plain);
        }
        // Parquet's writer properties apply to a whole file. To vary them by row group, each
        // group's column writers come from a dummy file.
        let writer =
            ArrowWriter::try_new(io::sink(), self.schema.clone(), Some(properties.build()))?;
        writer.into_serialized_writer()?.1.create_column_writers(0)
    }

    fn encode(&mut self, run: &[RecordBatch]) -> Result<(), ParquetError> {
        if run.iter().all(|batch| batch.num_rows() == 0) {
            return Ok(());
        } else if self.leaves.is_empty() {
            self.leaves = self.start_group(run)?;
        }
        let leaves_of = |batch: &RecordBatch| {
            let mut leaves = Vec::new();
            for (field, array) in self.schema.fields().iter().zip(batch.columns()) {
                leaves.extend(compute_leaves(field, array)?);
            }
            Ok(leaves)
        };
        let batches: Vec<_> = run
            .par_iter()
            .map(leaves_of)
            .collect::<Result<_, ParquetError>>()?;
        let writers = self.leaves.par_iter_mut().with_max_len(1).enumerate();
        writers.try_for_each(|(at, writer)| {
            batches
                .iter()
                .try_for_each(|leaves| writer.write(&leaves[at]))
        })?;

        self.rows += run.iter().map(RecordBatch::num_rows).sum::<usize>();
        let len: usize = self.leaves.iter().map(ArrowColumnWriter::memory_size).sum();
        if self.rows >= GROUP_ROWS || len >= GROUP_LEN {
            self.end_group()?;
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<(), ParquetError> {
        if mem::take(&mut self.rows) == 0 {
            return Ok(());
        }
        let closed = mem::take(&mut self.leaves)
            .into_par_iter()
            .map(ArrowColumnWriter::close);
        let chunks: Vec<_> = closed.collect::<Result<_, _>>()?;
        match self.groups.as_ref().map(|groups| groups.send(chunks)) {
            Some(Ok(())) => Ok(()),
            // The thread stops early only on an error.
            _ => self.wait_for_output().map(drop),
        }
    }

    fn wait_for_output(&mut self) -> Output<W> {
        self.groups = None;
        let output = self
            .output
            .take()
            .expect("nothing is written after an error");
        output
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

impl<'scope, W: Write + Send + 'scope> RunWriter for ParquetWriter<'scope, W> {
    fn write_run(&mut self, run: &[RecordBatch]) -> Result<()> {
        self.encode(run).map_err(from_parquet)
    }

    fn finish(mut self) -> Result<()> {
        self.end_group()
            .and_then(|()| self.wait_for_output()?.close())
            .map(drop)
            .map_err(from_parquet)
    }
}
