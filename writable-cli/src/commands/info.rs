use std::fmt::Write;
use std::path::Path;

use serde_json::{Map, Value, json};
use writable_io::scan::Outcome;
use writable_io::sequence_file::Header;
use writable_io::{Codec, Escaped};

use crate::failure::Result;
use crate::inputs::{self, InputArgs, ScanArgs};
use crate::printer::spelled_out;
use crate::rows::{Row, Total};
use crate::stdout::Stdout;
use crate::{messages, source};

/// Show files' version, classes, compression and metadata
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable info part-00000
  writable info --count --json job-output/ | jq -s 'map(.records) | add'")]
pub struct Info {
    #[command(flatten)]
    inputs: InputArgs,
    /// Count the records too, which reads the whole file
    #[arg(long)]
    count: bool,
    /// Print a line of JSON for each file, damaged or not, and a total on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scan: ScanArgs,
}

impl Info {
    pub fn run(self) -> Result {
        let found = self.inputs.walk()?;
        let files = inputs::without_empty(found.iter().flatten().cloned().collect());
        if self.count {
            inputs::show_progress(&files);
        }
        let scan = self.scan.of(files, crate::limits::reading());
        let outcomes: Box<dyn Iterator<Item = Outcome>> = match self.count {
            true => Box::new(scan.count_records()?),
            false => Box::new(scan.headers()?),
        };
        let (mut outcomes, mut total) = (outcomes.peekable(), Total::default());
        for file in &found {
            let outcome = file
                .as_ref()
                .ok()
                .and_then(|file| outcomes.next_if(|next| next.file == *file));
            let row = match (file, &outcome) {
                (Err(error), _) => Row::of_bad_path(error),
                (Ok(file), None) => Row::of_empty(file),
                (Ok(_), Some(outcome)) => Row::of(outcome, self.count),
            };
            // A damaged file's header is still worth showing.
            let header = outcome.as_ref().and_then(|outcome| outcome.header.as_ref());
            if self.json {
                Stdout::print(total.line(&row, self.members(header, row.records)))?;
            } else if let Some((file, header)) = row.file.zip(header) {
                Stdout::print(as_table(source::name(file.path()), header, row.records))?;
            }
            outcome.iter().for_each(inputs::warn_of);
            row.error.into_iter().for_each(messages::error);
        }
        if self.json {
            total.report();
        }
        Ok(())
    }

    fn members(&self, header: Option<&Header>, records: Option<u64>) -> Value {
        let entries = |header| metadata(header).map(|(name, value)| (name, value.into()));
        let mut members = json!({
            "version": header.map(Header::version),
            "key_class": header.map(Header::key_class),
            "value_class": header.map(Header::value_class),
            "compression": header.map(compression),
            "codec": header.and_then(Header::codec_class),
            "metadata": header.map(entries).map(Map::from_iter),
        });
        if self.count {
            members["records"] = records.into();
        }
        members
    }
}

fn as_table(path: &Path, header: &Header, records: Option<u64>) -> String {
    let class = |full: &str, stored| match full == stored {
        true => full.to_owned(),
        false => format!("{full} (stored as {stored})"),
    };
    let codec = |class| {
        let name = Codec::from_class(class).map_or("unsupported", Codec::name);
        format!("{class} ({name})")
    };
    let stored = header.stored_classes();
    let mut rows = vec![
        ("version", header.version().to_string()),
        ("key class", class(header.key_class(), stored.0)),
        ("value class", class(header.value_class(), stored.1)),
        ("compression", compression(header).to_owned()),
    ];
    rows.extend(header.codec_class().map(|class| ("codec", codec(class))));
    rows.extend(records.map(|records| ("records", records.to_string())));
    rows.extend(metadata(header).map(|(name, value)| ("metadata", format!("{name} = {value}"))));

    let mut table = format!("{}\n", Escaped(path.display()));
    for (label, text) in rows {
        let _ = writeln!(table, "  {label:<13}{}", Escaped(text));
    }
    table
}

fn compression(header: &Header) -> &'static str {
    match header.codec_class() {
        None => "none",
        Some(_) if header.is_block_compressed() => "block",
        Some(_) => "record",
    }
}

fn metadata(header: &Header) -> impl Iterator<Item = (String, String)> {
    (header.metadata().iter()).map(|(name, value)| (spelled_out(name), spelled_out(value)))
}
