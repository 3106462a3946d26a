use std::fmt;
use std::io::{Read, Seek};
use std::iter;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use writable_io::Result;
use writable_io::fs::DataFile;
use writable_io::records::RecordSource;
use writable_io::scan::{Event, Scan};
use writable_io::sequence_file::Header;
use writable_io::streaming::{FrameReader, FrameWriter};

use super::convert::Place;
use super::kind::RecordKind;
use super::sample::Findings;
use super::{BatchConverter, Plan, Sample, TableOptions, schema};
use crate::tally::{Change, Tally};

/// The bytes of records that make a batch.
const BATCH_LEN: usize = 1 << 20;

/// A table's rows, in the order of its files and their records. It ends after its first error.
///
/// As a [`RecordBatchReader`] it wraps each [`writable_io::Error`] in an
/// [`ArrowError::ExternalError`]; [`read`](Self::read) does not. Dropping it stops its threads.
#[must_use]
pub struct Batches {
    plan: Arc<Plan>,
    batches: Box<dyn Iterator<Item = Result<RecordBatch>> + Send>,
}

impl Batches {
    pub(super) fn start<R: Read + Send + 'static>(
        plan: Arc<Plan>,
        scan: Scan<R>,
        make: impl Fn(&DataFile, &Header) -> Result<BatchConverter> + Send + Sync + 'static,
    ) -> Result<Self> {
        let scan = scan
            .options(plan.options.reading())
            .threads(plan.options.threads)
            .batch_size(BATCH_LEN);
        let tally = plan.tally.clone();
        let batches = scan.convert(make)?.filter_map(move |event| match event {
            Event::Batch(batch) => Some(Ok(batch)),
            Event::Skipped(skipped) => Some(Err(skipped.error)),
            Event::End(outcome) => {
                if outcome.empty_tail.is_some() {
                    tally.add(Change::EmptyTail);
                }
                outcome.error.map(Err)
            }
        });
        Ok(Self {
            plan,
            batches: Box::new(batches),
        })
    }

    pub(super) fn of_records(
        options: &TableOptions,
        mut records: impl RecordSource + Send + 'static,
    ) -> Result<Self> {
        let kind = RecordKind::of_records(&records, options)?;
        let most = match options.sample {
            Sample::Records(most) => most,
            Sample::All => u64::MAX,
        };
        // The records can be read only once, so the sample is kept.
        let (mut findings, mut kept) = (Findings::default(), tempfile::spooled_tempfile(8 << 20));
        let mut frames = FrameWriter::new(&mut kept);
        findings.add(&kind, &mut records, most, |key, value| {
            frames.append_raw(key, value)
        })?;
        frames.flush()?;
        drop(frames);
        kept.rewind()?;

        let plan = Plan::new(options, schema::build(options, &findings, &[])?)?;
        let place = Place {
            path: records.file_path(),
            ..Place::default()
        };
        let mut converter = BatchConverter::new(&plan, kind, &place)?;
        let mut kept = FrameReader::new(kept);
        let mut next =
            move || match fill(&mut converter, &mut kept)? || fill(&mut converter, &mut records)? {
                true => converter.finish().map(Some),
                false => Ok(None),
            };
        Ok(Self {
            plan,
            batches: Box::new(iter::from_fn(move || next().transpose())),
        })
    }

    /// The next batch, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<RecordBatch>> {
        let batch = self.batches.next().transpose();
        if !matches!(batch, Ok(Some(_))) {
            self.batches = Box::new(iter::empty());
        }
        batch
    }

    /// The counts of the values that the conversion changes.
    pub fn tally(&self) -> Tally {
        self.plan.tally.clone()
    }
}

/// Converts one batch of records, and says whether there were any.
fn fill(converter: &mut BatchConverter, records: &mut impl RecordSource) -> Result<bool> {
    let mut len = 0;
    while len < BATCH_LEN
        && let Some((key, value)) = records.next_record()?
    {
        len += key.len() + value.len() + 8;
        converter
            .push(key, value)
            .map_err(|error| records.locate_error(error))?;
    }
    Ok(len > 0)
}

impl Iterator for Batches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read()
            .map_err(|error| ArrowError::ExternalError(Box::new(error)))
            .transpose()
    }
}

impl RecordBatchReader for Batches {
    fn schema(&self) -> SchemaRef {
        self.plan.schema.clone()
    }
}

impl fmt::Debug for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches")
            .field("schema", &self.plan.schema)
            .finish_non_exhaustive()
    }
}
