use writable_io::scan::Skipped;
use writable_io::sequence_file::WriterOptions;
use writable_io::text::RecordFormat;

use crate::failure::Result;
use crate::formats::{LayoutArgs, Layouts};
use crate::inputs::{InputArgs, Reader, name_of};
use crate::target::{Target, TargetArgs, blame};
use crate::{args, messages};

/// Concatenate files, recompress them, or recover the records of damaged ones
///
/// The inputs must have matching classes and metadata, which the output keeps. By default it has
/// the compression of the first input.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable convert job-output/ -o joined.seq
  writable convert big.seq --codec zstd -o big.seq --force
  writable convert small-files/ --part-size 128M -o compacted
  writable convert --salvage cut.seq -o saved.seq")]
pub struct Convert {
    #[command(flatten)]
    inputs: InputArgs,
    /// Leave out what is damaged and write the rest; the exit status is still 1
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    layouts: LayoutArgs,
    #[command(flatten)]
    target: TargetArgs,
    /// Write a job's folder, and start a new part when one reaches SIZE, such as 128M
    #[arg(long, value_name = "SIZE", value_parser = args::memory, help_heading = "Output")]
    part_size: Option<usize>,
}

impl Convert {
    pub fn run(self) -> Result {
        let layouts = self.layouts.resolve()?;
        let inputs = self
            .inputs
            .agree(&self.target, layouts.reading(), self.salvage)?;
        let header = inputs.header();
        let options = WriterOptions::like(header).decoding(layouts.options.clone());
        let mut target = match self.part_size {
            Some(size) => {
                let folder = self.target.create_folder(options, header, None)?;
                Target::Folder(folder.with_part_size(size as u64).into())
            }
            None => self.target.create(options, Some(header), None)?,
        };
        inputs.for_each(|reader| match self.salvage {
            true => salvage(reader, &layouts, &mut target),
            false => copy(reader, &mut target),
        })?;
        target.finish()
    }
}

fn copy(reader: &mut Reader, target: &mut Target) -> Result {
    while let Some((key, value)) = reader.read_raw()? {
        if let Err(error) = target.append(key, value) {
            return Err(blame(error, |why| reader.locate(why)));
        }
    }
    Ok(())
}

fn salvage(reader: &mut Reader, layouts: &Layouts, target: &mut Target) -> Result {
    let format = layouts.format(reader.header(), name_of(reader));
    while let Some(damage) = copy_until_damage(reader, &format, target)? {
        let offsets = reader.salvage()?;
        messages::error(Skipped {
            error: damage,
            offsets,
        });
    }
    Ok(())
}

/// A record that does not decode counts as damage: it would fail the job that reads the copy.
fn copy_until_damage(
    reader: &mut Reader,
    format: &RecordFormat,
    target: &mut Target,
) -> Result<Option<writable_io::Error>> {
    loop {
        let (key, value) = match reader.read_raw() {
            Ok(Some(record)) => record,
            Err(error) if !error.is_damage() => return Err(error.into()),
            end => return Ok(end.err()),
        };
        if let Err(error) = format.validate(key, value) {
            return Ok(Some(reader.locate(error)));
        } else if let Err(error) = target.append(key, value) {
            return Err(blame(error, |why| reader.locate(why)));
        }
    }
}
