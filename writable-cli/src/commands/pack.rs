#[cfg(feature = "tables")]
mod table;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use writable_core::{Layout, Options};
use writable_io::scan::JsonLinesScan;
use writable_io::sequence_file::{MistakenClass, WriterOptions};
use writable_io::streaming::FrameReader;
use writable_io::text::{Format, RecordFormat};
use writable_io::{Error, ErrorKind};
use writable_layout::{LayoutOrder, RuntimeLayout};

use crate::failure::{Failure, Result};
use crate::formats::{self, LayoutArgs, Layouts};
use crate::source::{self, InputBytes};
use crate::target::{Target, TargetArgs, blame};
use crate::{inputs, joined, messages};

/// Write a SequenceFile or MapFile from JSON Lines or a table
///
/// Each line is {"key":...,"value":...}, as `writable cat --json` prints it. Keys and values each
/// need a layout, a class or both: a built-in layout such as `text` implies its class, and the
/// reverse. By default the output has block compression with zlib.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"key":"apple","value":3}' | writable pack --key text --value long -o counts.seq
  writable pack --key text --value 'title:text,score:float' --value-class com.example.Page \
      --codec snappy -o pages.seq pages.jsonl
  writable cat --raw --salvage cut.seq | writable pack --raw --key text --value int -o new.seq"#)]
pub struct Pack {
    /// The records, or a directory of parts; - is standard input
    #[arg(value_name = "FILE", default_value = "-", value_hint = ValueHint::AnyPath)]
    input: PathBuf,
    /// Read the frames that `writable cat --raw` prints, not JSON Lines
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    layouts: LayoutArgs,
    /// The keys' Java class
    #[arg(long, value_name = "CLASS")]
    key_class: Option<String>,
    /// The values' Java class
    #[arg(long, value_name = "CLASS")]
    value_class: Option<String>,
    #[cfg(feature = "tables")]
    #[command(flatten)]
    table: table::TableArgs,
    #[command(flatten)]
    target: TargetArgs,
    /// Write a MapFile; the keys must come in order
    #[arg(long, help_heading = "Output")]
    map_file: bool,
}

impl Pack {
    pub fn run(self) -> Result {
        #[cfg(feature = "tables")]
        if let Some(format) = self.table.from {
            return self.pack_table(format);
        }
        let Layouts {
            key,
            value,
            options,
        } = self.layouts.resolve()?;
        let keys = Type::of("key", key, self.key_class, &options)?;
        let values = Type::of("value", value, self.value_class, &options)?;
        let options = writer_options(&keys, &values)?.decoding(options);
        let order = self.map_file.then(|| keys.map_file_order()).transpose()?;
        let format = RecordFormat {
            key: keys.format,
            value: values.format,
        };

        let files = inputs::expand(&self.input)?;
        if files.is_empty() {
            return Err(joined::no_files(&self.input));
        }
        let mut target = self.target.create(options, None, order)?;
        let is_typed_in = source::is_standard(&self.input) && io::stdin().is_terminal();
        if !is_typed_in {
            inputs::show_progress(&files);
        }
        let copy = if self.raw { copy_frames } else { copy_lines };
        for path in files.iter().map(|file| file.path()) {
            let source = InputBytes::open(path)?;
            copy(source, source::name(path), format.clone(), &mut target)?;
        }
        target.finish()
    }
}

/// What the flags say of the keys, or of the values.
struct Type {
    class: String,
    format: Format,
}

impl Type {
    fn of(
        part: &str,
        layout: Option<RuntimeLayout>,
        class: Option<String>,
        options: &Options,
    ) -> Result<Self> {
        let implied = layout.as_ref().and_then(RuntimeLayout::class);
        let Some(class) = class.or(implied.map(String::from)) else {
            return Err(Failure::Usage(match layout {
                Some(layout) => format!(
                    "the layout `{layout}` is not one of Hadoop's classes: \
                     name the Java class with --{part}-class"
                ),
                None => format!(
                    "the {part}s need a type: give a layout, as in --{part} text, or --{part}-class"
                ),
            }));
        };
        let advice = |meant| format!("; did you mean --{part}-class {meant}?");
        if let Some(mistake) = MistakenClass::of(&class, layout.as_ref()) {
            let advice = mistake.meant().map(advice).unwrap_or_default();
            return Err(Failure::usage(format_args!("{mistake}{advice}")));
        } else if let (None, Some(implied)) = (RuntimeLayout::of_class(&class), implied)
            && class.starts_with("org.apache.hadoop.io.")
        {
            messages::warning(format_args!(
                "{class} is not a built-in class{}",
                advice(implied)
            ));
        }
        let format = match layout {
            Some(layout) => Format::new(layout).with_options(options.clone()),
            None => Format::of_class(&class, options),
        };
        format.problem().into_iter().for_each(messages::warning);
        Ok(Self { class, format })
    }

    /// The catalogue's layout is not stored: records in hex may not fit it.
    fn stored_layout(&self) -> Option<Layout> {
        let layout = self.format.layout().filter(|layout| !layout.is_tentative());
        layout.map(|layout| layout.layout().clone())
    }

    fn map_file_order(&self) -> Result<LayoutOrder> {
        let layout = (self.format.layout()).ok_or_else(|| {
            Failure::usage("--map-file needs the keys' order: give it with --key")
        })?;
        formats::check_map_file_order(layout, &self.class)?;
        formats::order_of(layout)
    }
}

fn writer_options(keys: &Type, values: &Type) -> Result<WriterOptions> {
    let mut options = (WriterOptions::new().key_class(&keys.class)).value_class(&values.class);
    if let Some(layout) = keys.stored_layout() {
        options = options.key_layout(layout);
    }
    if let Some(layout) = values.stored_layout() {
        options = options.value_layout(layout);
    }
    // The header comes only from the flags, so if it is refused, that is a usage error.
    drop(options.write_to(io::sink()).map_err(Failure::usage)?);
    Ok(options)
}

fn copy_lines(
    source: InputBytes,
    name: &Path,
    format: RecordFormat,
    target: &mut Target,
) -> Result {
    // Someone who types a line should hear of a mistake at once.
    let threads =
        usize::from(matches!(source, InputBytes::Stream { .. }) && io::stdin().is_terminal());
    let mut lines = JsonLinesScan::new(source, format, threads);
    while let Some((key, value)) = lines.read_raw().map_err(|error| error.in_file(name))? {
        if let Err(error) = target.append(key, value) {
            return Err(blame(error, |why| {
                let (line, cause) = (lines.line(), writable_core::Error::custom(why));
                Error::from(ErrorKind::BadLine { line, cause }).in_file(name)
            }));
        }
    }
    Ok(())
}

fn copy_frames(
    source: InputBytes,
    name: &Path,
    format: RecordFormat,
    target: &mut Target,
) -> Result {
    let mut frames = FrameReader::new(source)
        .with_options(format.value.options().clone())
        .with_name(name);
    while let Some((key, value)) = frames.read_raw()? {
        if let Err(error) = format.validate(key, value) {
            return Err(frames.locate(error).into());
        }
        if let Err(error) = target.append(key, value) {
            return Err(blame(error, |why| frames.locate(why)));
        }
    }
    Ok(())
}
