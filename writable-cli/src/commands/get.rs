use std::path::PathBuf;

use clap::ValueHint;
use writable_io::map_file::FolderReader;
use writable_io::sequence_file::Header;
use writable_io::text::RecordFormat;

use crate::failure::{Failure, Result};
use crate::formats::{self, LayoutArgs, Layouts};
use crate::key_lines::KeyLines;
use crate::messages;
use crate::printer::{Form, Printer};
use crate::source::is_standard;
use crate::stdout::Stdout;

/// What a pipe holds on Linux.
const BUFFER_LEN: usize = 64 << 10;

/// Print the value of a key in a MapFile, or the records of many keys
///
/// If several records have the key, the first is printed. If a key is not found, the exit status
/// is 1.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  writable get lookup apple
  writable get --json flights '{"from":"AMS","to":"SFO"}'
  writable get lookup -- --a-key-with-dashes
  writable get job-output/ < keys.txt"#)]
pub struct Get {
    /// A MapFile, or a job's output directory of them
    #[arg(value_name = "MAPFILE", value_hint = ValueHint::DirPath)]
    path: PathBuf,
    /// The key: a plain string, number or hex bytes, or JSON if it has fields. Without it, keys are
    /// read from standard input, one on each line, and whole records are printed
    #[arg(value_name = "KEY", allow_negative_numbers = true)]
    wanted: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    layouts: LayoutArgs,
}

/// A key as it was typed, and encoded.
struct Key(String, Vec<u8>);

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        &self.1
    }
}

impl Get {
    pub fn run(self) -> Result {
        if is_standard(&self.path) {
            let why = "a MapFile is a directory, and cannot come from standard input";
            return Err(Failure::usage(why));
        }
        let layouts = self.layouts.resolve()?;
        let mut reader = self.open(&layouts)?;
        let header = reader.header().clone();
        let format = layouts.format(&header, &self.path);
        let printer = Printer::new(if self.json { Form::Json } else { Form::Text });
        let Some(wanted) = &self.wanted else {
            return self.get_many(&mut reader, &header, &format, printer);
        };

        let key = encode(&format, wanted)
            .map_err(|error| Failure::usage(format_args!("bad KEY: {error}")))?;
        let (_, value) = reader
            .get_raw(&key.1)?
            .ok_or_else(|| Failure::Other(self.missing(&key)))?;
        let mut line = Vec::new();
        let printed = printer.value(&mut line, &mut Stdout, &format.value, value);
        formats::hint_at_unknown(&format, &header, "shown in hex");
        printed.map_err(|error| error.in_file(&self.path))?;
        Ok(Stdout::print(line)?)
    }

    fn open(&self, layouts: &Layouts) -> Result<FolderReader> {
        let mut failure = None;
        let opened = FolderReader::open_with(&self.path, &layouts.reading(), |header| {
            let order = layouts.key_order(header, &self.path);
            // This error is not shown: the command reports the cause in its own words.
            order.map_err(|why| std::io::Error::other(failure.insert(why).to_string()).into())
        });
        opened.map_err(|error| failure.unwrap_or_else(|| error.into()))
    }

    fn get_many(
        &self,
        reader: &mut FolderReader,
        header: &Header,
        format: &RecordFormat,
        printer: Printer,
    ) -> Result {
        let (lines, mut out) = (KeyLines::start()?, Vec::new());
        while let Some(batch) = lines.next_batch()? {
            let keys = batch.into_iter().filter_map(|(number, line)| {
                let text = String::from_utf8(line).map_err(|_| "it is not UTF-8".to_owned());
                let key =
                    text.and_then(|text| encode(format, &text).map_err(|error| error.to_string()));
                let report = |why| {
                    messages::error(format_args!(
                        "standard input: line {number}: bad key: {why}"
                    ))
                };
                key.map_err(report).ok()
            });
            let answered = reader.get_each_raw(&Vec::from_iter(keys), |key, value| {
                match value {
                    Some(value) => printer.record(&mut out, &mut Stdout, format, &key.1, value)?,
                    None => messages::error(self.missing(key)),
                }
                if out.len() >= BUFFER_LEN {
                    Stdout::print(out.drain(..))?;
                }
                Ok(())
            });
            formats::hint_at_unknown(format, header, "shown in hex");
            Stdout::print(out.drain(..))?;
            answered.map_err(|error| error.in_file(&self.path))?;
        }
        Ok(())
    }

    fn missing(&self, key: &Key) -> String {
        let (path, text) = (self.path.display(), &key.0);
        let spaces = if text.trim() == text {
            ""
        } else {
            ", with its spaces"
        };
        format!("{path}: no record has the key `{text}`{spaces}")
    }
}

fn encode(format: &RecordFormat, text: &str) -> writable_core::Result<Key> {
    let mut bytes = Vec::new();
    format.key.append_encoded_arg(&mut bytes, text)?;
    Ok(Key(text.to_owned(), bytes))
}
