//! `pack --from`: the rows of a table as records.

use writable_arrow::{FileFormat, RecordOptions};
use writable_io::records::RecordSource;
use writable_io::text::Format;
use writable_layout::RuntimeLayout;

use super::{Pack, Type};
use crate::failure::Result;
use crate::formats::Layouts;
use crate::source::InputBytes;
use crate::target::blame;
use crate::{inputs, joined, messages, tables};

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct TableArgs {
    /// Read a table, not JSON Lines: parquet, arrow, csv or tsv
    #[arg(long, value_name = "FORMAT", conflicts_with = "raw")]
    pub from: Option<FileFormat>,
    /// The columns that make the key [default: `key`, or those that --key names]
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        requires = "from"
    )]
    key_columns: Option<Vec<String>>,
    /// Use only these columns, and those of --key-columns
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        requires = "from"
    )]
    columns: Option<Vec<String>>,
    /// In CSV, keep the ' before a formula, and keep rows of empty cells
    #[arg(long, requires = "from")]
    exact: bool,
}

impl Pack {
    pub(super) fn pack_table(self, format: FileFormat) -> Result {
        let Layouts {
            key,
            value,
            options: decoding,
        } = self.layouts.resolve()?;
        let of_class = |class: &Option<String>| {
            Format::of_class(class.as_ref()?, &decoding)
                .layout()
                .cloned()
        };
        let (key, value) = (
            key.or_else(|| of_class(&self.key_class)),
            value.or_else(|| of_class(&self.value_class)),
        );
        let mut options = RecordOptions::new()
            .decoding(decoding.clone())
            .exact(self.table.exact);
        if let Some(layout) = key {
            options = options.key(layout);
        }
        if let Some(layout) = value {
            options = options.value(layout);
        }
        if let Some(names) = self.table.key_columns {
            options = options.key_columns(names);
        }
        if let Some(names) = self.table.columns {
            options = options.columns(names);
        }

        let files = inputs::expand(&self.input)?;
        if files.is_empty() {
            return Err(joined::no_files(&self.input));
        }
        inputs::show_progress(&files);
        let mut records = options.open_with(format, files, |file| InputBytes::open(file.path()))?;
        let type_of = |part, layout: &RuntimeLayout, given: Option<String>, found: &str| {
            if given.is_none() && found.starts_with("writable.") {
                messages::note(format_args!(
                    "the {part}s' class is {found}; --{part}-class names another"
                ));
            }
            Type::of(
                part,
                Some(layout.clone()),
                given.or(Some(found.into())),
                &decoding,
            )
        };
        let keys = type_of(
            "key",
            records.key_layout(),
            self.key_class,
            records.key_class(),
        )?;
        let values = type_of(
            "value",
            records.value_layout(),
            self.value_class,
            records.value_class(),
        )?;
        let order = self.map_file.then(|| keys.map_file_order()).transpose()?;
        let options = records
            .writer_options()
            .key_class(keys.class)
            .value_class(values.class);
        let mut target = self.target.create(options, None, order)?;
        while let Some((key, value)) = records.next_record()? {
            if let Err(error) = target.append(key, value) {
                return Err(blame(error, |why| records.locate_error(why.into())));
            }
        }
        target.finish()?;
        tables::report(&records.tally());
        Ok(())
    }
}
