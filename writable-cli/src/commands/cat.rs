use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{io, mem};

use writable_core::Layout;
use writable_io::scan::{Converter, Event, Events, Outlet};
use writable_io::sequence_file::Header;
use writable_io::text::{Format, RecordFormat};

use crate::failure::{Failure, Result};
use crate::formats::{LayoutArgs, hint_at_unknown};
use crate::inputs::{self, InputArgs, ScanArgs};
use crate::printer::{Form, Printer};
use crate::stdout::Stdout;
use crate::{args, messages, source};

/// How much is printed at a time.
const CHUNK_LEN: usize = 128 << 10;

/// Buffers that have been printed. A new one would cost a page fault for every 4 KiB.
static SPARE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

fn spare_buffer() -> Vec<u8> {
    let spare = SPARE.lock().ok().and_then(|mut spare| spare.pop());
    spare.unwrap_or_default()
}

/// Print records, as `hadoop fs -text` does
///
/// The fields of a class that is not built in are shown if its layout is known: from an option,
/// from the file's metadata, or from the catalogue of well-known classes. Otherwise its bytes are
/// shown in hex.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable cat job-output/ --limit 10
  writable cat --json --value 'url:text,hits:vlong' part-00000
  writable cat --class 'com.example.Point=x:int,y:int' points/
  writable cat --bytes-as-text flume-logs/
  writable cat --range 128M..256M big.seq
  hadoop fs -cat /logs/part-00000 | writable cat -")]
pub struct Cat {
    #[command(flatten)]
    inputs: InputArgs,
    /// Print JSON Lines, which lose nothing: `writable pack` reads them back
    #[arg(long)]
    json: bool,
    /// Print binary frames: an i32 size and the encoded key, then the same for the value
    #[arg(long, conflicts_with_all = ["json", "key", "value"])]
    raw: bool,
    #[command(flatten)]
    layouts: LayoutArgs,
    /// Stop after N records in all
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print one split: the records that a Hadoop task gets for this byte range of one file
    #[arg(long, value_name = "START..END", value_parser = args::range)]
    range: Option<Range<u64>>,
    /// Leave out what is damaged and print the rest; the exit status is still 1
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    scan: ScanArgs,
    #[cfg(feature = "tables")]
    #[command(flatten)]
    hive: crate::tables::HiveArgs,
}

impl Cat {
    pub fn run(self) -> Result {
        let printer = Printer::new(match (self.raw, self.json) {
            (true, _) => Form::Frames,
            (_, true) => Form::Json,
            _ => Form::Text,
        });
        if self.raw && printer.is_for_terminal {
            return Err(Failure::usage(
                "frames are binary, and not for a terminal; pipe or redirect them",
            ));
        }
        let layouts = self.layouts.resolve()?;
        let files = match self.salvage {
            true => inputs::without_empty(inputs::without_bad(self.inputs.walk()?)),
            false => self.inputs.list()?,
        };
        if self.range.is_some() && files.len() != 1 {
            return Err(Failure::usage(format_args!(
                "--range is a split of one file, and there are {}",
                files.len()
            )));
        }
        // A bar would get in the way of the records, or of the pager that they are piped to.
        if Path::new("/dev/stdout").is_file() && self.range.is_none() {
            inputs::show_progress(&files);
        }
        #[cfg(feature = "tables")]
        let table = self.hive.printed_table(&files, self.raw)?;
        let mut scan = self.scan.of(files, layouts.reading()).salvage(self.salvage);
        if let Some(range) = self.range {
            scan = scan.open_with(move |file, options| {
                // The system refuses a seek that is far past the end.
                let start = range.start.min(file.size().unwrap_or(u64::MAX));
                inputs::open_split(file.path(), options, start..range.end)
            });
        }
        if let Some(limit) = self.limit {
            scan = scan.limit(limit);
        }

        #[cfg(feature = "tables")]
        if let Some(table) = table {
            let tally = table.tally();
            let events = crate::tables::lines_of(table, scan, printer)?;
            return follow(events, self.salvage, |lines| Ok(Stdout::print(lines)?))
                .map(|()| crate::tables::report(&tally));
        }

        // Frames are normally not decoded, but salvaged ones are checked so that `pack` accepts
        // them.
        let validates = self.raw && self.salvage;
        let events = scan.convert(move |file, header| {
            let format = layouts.format(header, source::name(file.path()));
            let types = Arc::new((format, header.clone()));
            Ok(Lines {
                printer,
                validates,
                types,
                out: Vec::new(),
            })
        })?;
        follow(events, self.salvage, |chunk| chunk.print(printer))
    }
}

/// Prints the batches, and reports what went wrong.
fn follow<B>(events: Events<B>, is_salvage: bool, print: impl Fn(B) -> Result) -> Result {
    for event in events {
        match event {
            Event::Batch(chunk) => print(chunk)?,
            Event::Skipped(skipped) => messages::error(skipped),
            Event::End(outcome) => {
                inputs::warn_of(&outcome);
                match outcome.error {
                    Some(error) if is_salvage => messages::error(error),
                    Some(error) => return Err(error.into()),
                    None => {}
                }
            }
        }
    }
    Ok(())
}

/// Turns one file's records into what is printed.
struct Lines {
    printer: Printer,
    validates: bool,
    types: Arc<(RecordFormat, Header)>,
    out: Vec<u8>,
}

struct Chunk {
    bytes: Vec<u8>,
    types: Arc<(RecordFormat, Header)>,
}

/// Sends the start of a long line to the output before the rest is ready.
struct Overflow<'a> {
    outlet: &'a mut Outlet<Chunk>,
    types: &'a Arc<(RecordFormat, Header)>,
}

impl io::Write for Overflow<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut chunk = Chunk {
            bytes: spare_buffer(),
            types: self.types.clone(),
        };
        chunk.bytes.extend_from_slice(bytes);
        let sent = self.outlet.send(chunk, bytes.len());
        sent.map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Converter for Lines {
    type Batch = Chunk;

    #[inline]
    fn convert(
        &mut self,
        key: &[u8],
        value: &[u8],
        outlet: &mut Outlet<Chunk>,
    ) -> writable_io::Result<()> {
        let format = &self.types.0;
        if self.validates {
            format.validate(key, value)?;
        }
        let mut overflow = Overflow {
            outlet,
            types: &self.types,
        };
        self.printer
            .record(&mut self.out, &mut overflow, format, key, value)?;
        match self.out.len() {
            ..CHUNK_LEN => Ok(()),
            len => outlet.send(self.take_batch()?, len),
        }
    }

    fn take_batch(&mut self) -> writable_io::Result<Chunk> {
        let is_full = self.out.len() >= CHUNK_LEN;
        let bytes = if is_full {
            mem::replace(&mut self.out, spare_buffer())
        } else {
            // A chunk of its own size, since many small ones may be waiting.
            self.out.drain(..).as_slice().to_vec()
        };
        Ok(Chunk {
            bytes,
            types: self.types.clone(),
        })
    }

    /// Hadoop prints a `MapWritable` in an order that depends on the maps before it.
    fn is_sequential(&self) -> bool {
        let is_map = |format: &Format| {
            format
                .layout()
                .is_some_and(|layout| *layout.layout() == Layout::MapWritable)
        };
        self.printer.form == Form::Text
            && (is_map(&self.types.0.key) || is_map(&self.types.0.value))
    }
}

impl Chunk {
    fn print(mut self, printer: Printer) -> Result {
        // First, because a closed pipe ends the command.
        if printer.form != Form::Frames {
            hint_at_unknown(&self.types.0, &self.types.1, "shown in hex");
        }
        Stdout::print(&self.bytes)?;
        if (CHUNK_LEN..=4 * CHUNK_LEN).contains(&self.bytes.len())
            && let Ok(mut spare) = SPARE.lock()
        {
            self.bytes.clear();
            spare.push(self.bytes);
        }
        Ok(())
    }
}
