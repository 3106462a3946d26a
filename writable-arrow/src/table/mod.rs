//! Records as record batches.

mod batches;
mod convert;
mod inputs;
mod kind;
mod options;
mod origin;
mod sample;
mod schema;
mod split;

use std::io::Read;
use std::sync::Arc;

use arrow_schema::SchemaRef;
use writable_io::Result;
use writable_io::fs::{DataFile, Partition};
use writable_io::scan::Scan;
use writable_io::sequence_file::Header;

pub use batches::Batches;
pub use convert::BatchConverter;
use convert::Place;
use inputs::Inputs;
use kind::RecordKind;
pub use options::{Sample, TableOptions};
pub(crate) use origin::{HEADER_ENTRY, Half, Origin};
pub(crate) use schema::positions;
pub use split::Split;

use crate::tally::Tally;

/// Some files, and the columns that their records give. [`TableOptions::plan`] makes one.
#[derive(Debug)]
pub struct Table {
    plan: Arc<Plan>,
    inputs: Inputs,
    hints: Vec<String>,
}

/// What all the converters of a table share.
#[derive(Debug)]
struct Plan {
    options: TableOptions,
    schema: SchemaRef,
    /// One for each column.
    origins: Vec<Origin>,
    tally: Tally,
}

impl Plan {
    fn new(options: &TableOptions, schema: SchemaRef) -> Result<Arc<Self>> {
        let schema = schema::select(schema, options.columns.as_deref())?;
        let origins = schema.fields().iter().map(|field| {
            Origin::of(field).ok_or_else(|| {
                crate::error::refused(format_args!(
                    "column {} is not from the schema of a table; that needs its fields' metadata",
                    field.name()
                ))
            })
        });
        let origins = origins.collect::<Result<_>>()?;
        Ok(Arc::new(Self {
            options: options.clone(),
            schema,
            origins,
            tally: Tally::default(),
        }))
    }

    fn converter(self: &Arc<Self>, file: &DataFile, header: &Header) -> Result<BatchConverter> {
        let partitions = file.partitions().iter().map(name_and_value).collect();
        let place = Place {
            path: Some(file.path()),
            partitions,
        };
        BatchConverter::new(self, RecordKind::of_file(header, &self.options)?, &place)
    }
}

fn name_and_value(partition: &Partition) -> (&str, Option<&str>) {
    (partition.name(), partition.value())
}

impl Table {
    fn new(options: &TableOptions, inputs: Inputs) -> Result<Self> {
        let sample = sample::of_files(&inputs, options)?;
        let schema = schema::build(options, &sample, &inputs.files)?;
        Ok(Self {
            plan: Plan::new(options, schema)?,
            inputs,
            hints: sample.hints.into_iter().collect(),
        })
    }

    /// The columns.
    pub fn schema(&self) -> SchemaRef {
        self.plan.schema.clone()
    }

    /// A line to show to the user for each class that has no layout, and so gives a binary column.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// Divides the files into splits of about `bytes` each, for [`TableOptions::open_split`].
    pub fn splits(&self, bytes: u64) -> Vec<Split> {
        self.inputs
            .files
            .iter()
            .flat_map(|file| Split::all_of(file, bytes))
            .collect()
    }

    /// The counts of the values that its converters and batches change.
    pub fn tally(&self) -> Tally {
        self.plan.tally.clone()
    }

    /// Starts to read the files, on several threads.
    pub fn batches(self) -> Result<Batches> {
        let Self { plan, inputs, .. } = self;
        let scan = Scan::new(inputs.files.clone());
        let scan = scan.open_with(move |file, options| inputs.open(file, options));
        let shared = plan.clone();
        Batches::start(plan, scan, move |file, header| {
            shared.converter(file, header)
        })
    }

    /// A converter for one of the files, to use in a [`Scan`] of your own.
    pub fn converter(&self, file: &DataFile, header: &Header) -> Result<BatchConverter> {
        self.plan.converter(file, header)
    }
}

/// The bytes of one file.
type Bytes = Box<dyn Read + Send>;
