use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{ValueEnum, ValueHint};
use writable_io::ErrorKind;
use writable_io::job_folder::{KeyHash, MAX_PARTS, PartSorter, Partitioning};
use writable_io::records::RecordSource;
use writable_io::sequence_file::WriterOptions;
use writable_io::sort::{Progress, SortOptions, Stage};
use writable_io::text::Format;
use writable_java::ClassHash;
use writable_layout::Origin;
use writable_layout::events::Half;

use crate::failure::{Failure, Result};
use crate::formats::{ClassArgs, LayoutArgs};
use crate::inputs::InputArgs;
use crate::target::{Target, TargetArgs};
use crate::{args, formats, progress};

/// Sort records by key, as Hadoop orders them
///
/// Records with equal keys keep their order. The inputs must have matching classes and metadata,
/// which the output keeps. By default it has the compression of the first input.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable sort job-output/ -o sorted.seq
  writable sort huge.seq --memory 4G --temp-dir /scratch --map-file -o lookup
  writable sort --merge monday.seq tuesday.seq -o week.seq
  writable sort events/ --parts 16 --map-file -o lookup
  writable sort scores.seq --key 'year:int,score:float desc' -o ranked.seq")]
pub struct Sort {
    #[command(flatten)]
    inputs: InputArgs,
    /// Merge inputs that are each sorted already; an unsorted input is an error
    #[arg(long)]
    merge: bool,
    /// The most memory to sort in; the rest goes to a temporary file
    #[arg(long, value_name = "SIZE", default_value = "512M", value_parser = args::memory)]
    memory: usize,
    /// The directory for the temporary file [default: $TMPDIR, or /tmp]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    temp_dir: Option<PathBuf>,
    #[command(flatten)]
    layouts: LayoutArgs,
    #[command(flatten)]
    target: TargetArgs,
    /// Write a MapFile, for `writable get` and Hadoop's MapFile.Reader
    #[arg(long, help_heading = "Output")]
    map_file: bool,
    /// Write a job's folder of N sorted parts
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "merge",
        help_heading = "Output"
    )]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PARTS as u64))]
    parts: Option<usize>,
    /// How keys are assigned to those parts
    #[arg(long, value_name = "BY", ignore_case = true, default_value = "hash")]
    #[arg(requires = "parts", help_heading = "Output")]
    partition: Partition,
}

#[derive(Clone, Copy, ValueEnum)]
enum Partition {
    /// As Hadoop's HashPartitioner does; for built-in key classes, and those on --classpath
    Hash,
    /// In consecutive ranges, which OUT/_partition.lst lists for TotalOrderPartitioner
    Range,
}

impl Partition {
    fn of_class(self, class: &str, classes: &ClassArgs) -> Result<Partitioning> {
        let hash = match (self, KeyHash::of_class(class)) {
            (Self::Range, _) => return Ok(Partitioning::Range),
            (Self::Hash, Ok(built_in)) => built_in,
            (Self::Hash, Err(_)) => {
                let hash = ClassHash::new(class, classes.classpath()?).map_err(|why| {
                    let problem = format!("the hashCode of {class} is not known: {why}");
                    Failure::advise(problem, "use --partition range")
                })?;
                KeyHash::from_fn(class, move |key, options| hash.hash_code(key, options))
            }
        };
        Ok(Partitioning::Hash(hash))
    }
}

impl Sort {
    pub fn run(self) -> Result {
        let layouts = self.layouts.resolve()?;
        let inputs = self.inputs.agree(&self.target, layouts.reading(), false)?;
        let header = inputs.header();
        // Files that store layouts must agree on the order, unless a definition takes their place.
        let is_stored =
            Format::of_file(header, Half::Key, &layouts.options).origin() == Some(Origin::Stored);
        let order = match inputs.agreement.key_order() {
            Err(error) if is_stored && header.key_order().is_ok() => {
                return Err(Failure::advise(error, "choose with --key"));
            }
            Ok(order) if is_stored => order,
            _ => layouts.key_order(header, inputs.first_name())?,
        };

        let mut writing = WriterOptions::like(header).decoding(layouts.options.clone());
        // Only a MapFile stores the order, because look-ups need it. For any other output, `--key`
        // may be meant for this one sort.
        if let Some(layout) = layouts.key.as_ref().filter(|_| self.map_file) {
            formats::check_map_file_order(layout, header.key_class())?;
            writing = writing.key_layout(layout.layout().clone());
        }
        let map_order = self.map_file.then(|| order.clone());

        let mut sorting = SortOptions::new()
            .decoding(layouts.options)
            .memory(self.memory)
            .progress(show);
        if let Some(directory) = self.temp_dir {
            sorting = sorting.temp_dir(directory);
        }
        for entry in &self.target.metadata {
            sorting = sorting.metadata(&*entry.name, &*entry.value);
        }
        if let Some(parts) = self.parts {
            let partitioning = self
                .partition
                .of_class(header.key_class(), &self.layouts.classes)?;
            let folder = self.target.create_folder(writing, header, map_order)?;
            let mut sorter = PartSorter::new(folder, parts, partitioning, order, &sorting)?;
            inputs.for_each(|reader| Ok(sorter.push_all(reader)?))?;
            return Target::Folder(sorter.write_parts()?.into()).finish();
        }
        let target = self.target.create(writing, Some(header), map_order)?;
        if self.merge {
            let mut merger = sorting.merger_by(order);
            for reader in inputs.into_readers() {
                merger.push(reader?).map_err(advise)?;
            }
            write(merger.finish()?, target)
        } else {
            let mut sorter = sorting.sorter_by(order);
            inputs.for_each(|reader| Ok(sorter.push_all(reader)?))?;
            write(sorter.finish()?, target)
        }
    }
}

fn write(mut sorted: impl RecordSource, mut target: Target) -> Result {
    while let Some((key, value)) = sorted.next_record().map_err(advise)? {
        target.append(key, value)?;
    }
    target.finish()
}

fn advise(error: writable_io::Error) -> Failure {
    match error.kind() {
        ErrorKind::OutOfOrder => Failure::advise(error, "leave out --merge to sort the records"),
        _ => error.into(),
    }
}

fn show(
    Progress {
        stage, done, total, ..
    }: Progress,
) {
    match stage {
        // The inputs count their own bytes.
        Stage::Reading => {}
        Stage::Merging => progress::set("merging", done, total),
        Stage::Writing => progress::set("writing", done, total),
    }
}
