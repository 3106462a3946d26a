//! Which layouts a file's records are read by, and which order its keys have.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use writable_core::Options;
use writable_io::fs;
use writable_io::sequence_file::{Header, ReaderOptions};
use writable_io::text::RecordFormat;
use writable_java::Classpath;
use writable_layout::{Classes, LayoutOrder, RuntimeLayout};

use crate::failure::{Failure, Result};
use crate::{args, limits, messages};

/// Where the layouts of classes come from.
#[derive(clap::Args)]
#[command(next_help_heading = "Classes")]
pub struct ClassArgs {
    /// Define a class, as in 'com.example.Point=x:int,y:int'; may be repeated
    #[arg(long, value_name = "NAME=LAYOUT")]
    class: Vec<String>,
    /// Read NAME=LAYOUT definitions from a text file; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    classes: Vec<PathBuf>,
    /// Work out layouts from compiled classes: jars, folders and 'folder/*', as for java -cp
    #[arg(long, value_name = "PATHS", value_hint = ValueHint::AnyPath)]
    classpath: Vec<PathBuf>,
}

impl ClassArgs {
    pub fn resolve(&self) -> Result<Classes> {
        let mut classes = Classes::new();
        for text in &self.class {
            classes = (classes.define(text))
                .map_err(|why| Failure::usage(format_args!("--class: {why}")))?;
        }
        for path in &self.classes {
            let bad = |why: &dyn std::fmt::Display| {
                Failure::usage(format_args!("{}: {why}", path.display()))
            };
            let text = String::from_utf8(fs::read(path)?)
                .map_err(|_| bad(&"it is not UTF-8: save it as UTF-8"))?;
            classes = classes.define(&text).map_err(|why| bad(&why))?;
        }
        if !self.classpath.is_empty() {
            classes = classes.source(self.classpath()?);
        }
        classes.check().map_err(Failure::usage)?;
        Ok(classes)
    }

    pub fn classpath(&self) -> Result<Classpath> {
        (self.classpath.iter()).try_fold(Classpath::default(), |classpath, paths| {
            // A URL contains a colon, which would otherwise be taken for a separator of paths.
            match paths.to_string_lossy().contains("://") {
                true => classpath.with_jar(paths, fs::read(paths)?),
                false => classpath.with_paths(paths),
            }
            .map_err(Failure::usage)
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Classes")]
pub struct LayoutArgs {
    /// The keys' layout, such as 'id:long,name:text'; it also defines their sort order
    #[arg(long, value_name = "LAYOUT", value_parser = args::layout)]
    key: Option<String>,
    /// The values' layout
    #[arg(long, value_name = "LAYOUT", value_parser = args::layout)]
    value: Option<String>,
    /// Read BytesWritable keys and values as UTF-8 text, as in Flume's and Secor's logs
    #[arg(long)]
    bytes_as_text: bool,
    #[command(flatten)]
    pub classes: ClassArgs,
}

impl LayoutArgs {
    pub fn resolve(&self) -> Result<Layouts> {
        let mut classes = self.classes.resolve()?.bytes_as_text(self.bytes_as_text);
        let parse = |flag, text: &Option<String>| {
            let parsed = text.as_deref().map(|text| classes.parse(text)).transpose();
            parsed.map_err(|why| Failure::usage(format_args!("{flag}: {why}")))
        };
        let (key, value) = (parse("--key", &self.key)?, parse("--value", &self.value)?);
        classes = key.iter().cloned().fold(classes, Classes::key);
        classes = value.iter().cloned().fold(classes, Classes::value);
        let options = classes.into_options(limits::options());
        Ok(Layouts {
            key,
            value,
            options,
        })
    }
}

/// What the flags say of records.
#[derive(Clone)]
pub struct Layouts {
    pub key: Option<RuntimeLayout>,
    pub value: Option<RuntimeLayout>,
    /// The limits, and every source of layouts.
    pub options: Options,
}

impl Layouts {
    pub fn reading(&self) -> ReaderOptions {
        ReaderOptions::new().decoding(self.options.clone())
    }

    /// If a class is found but its layout cannot be worked out, this warns and goes on without one.
    pub fn format(&self, header: &Header, path: &Path) -> RecordFormat {
        let format = RecordFormat::of_file(header, &self.options);
        for (half, entry) in [
            (&format.key, Header::KEY_LAYOUT),
            (&format.value, Header::VALUE_LAYOUT),
        ] {
            match (half.problem(), header.metadata_str(entry)) {
                (Some(why), Some(_)) => {
                    messages::warning(format_args!("{}: {entry}: {why}", path.display()))
                }
                (Some(why), None) => messages::warning(why),
                (None, _) => {}
            }
        }
        format
    }

    /// The order of the layout given with `--key`, or else the one that is known of the class.
    pub fn key_order(&self, header: &Header, path: &Path) -> Result<LayoutOrder> {
        match &self.key {
            Some(layout) => order_of(layout),
            None => (header.key_order_with(&self.options))
                .map_err(|error| Failure::advise(error.in_file(path), GIVE_THE_ORDER)),
        }
    }
}

const GIVE_THE_ORDER: &str = "give the order with --key, as in --key 'year:int,score:float desc'";

/// Names in one hint the classes that have no layout. `effect` is what becomes of their bytes.
pub fn hint_at_unknown(format: &RecordFormat, header: &Header, effect: &str) {
    let parts = [
        (&format.key, header.key_class(), "--key"),
        (&format.value, header.value_class(), "--value"),
    ];
    let (classes, flags): (Vec<_>, Vec<_>) = (parts.into_iter())
        .filter_map(|(format, class, flag)| format.layout().is_none().then_some((class, flag)))
        .unzip();
    if let Some(flag) = flags.first() {
        let (classes, flags) = (classes.join(" and "), flags.join(" and "));
        messages::hint(format!(
            "the bytes of {classes} are {effect}; give the fields with {flags}, as in {flag} 'id:long,name:text'"
        ));
    }
    for (format, class, _) in parts {
        if format.misfit().is_some() {
            messages::hint(format!(
                "some records do not fit the catalogue's {class}, and are {effect}; if another version wrote them, \
                 change what `writable layout {class}` prints and pass it to --classes"
            ));
        }
        if let Some(class) = format.unknown_class_inside() {
            messages::hint(format!(
                "{class} is not built in, so the map, tuple or object that holds it is {effect}; \
                 give its fields with --class '{class}=id:long,name:text'"
            ));
        }
    }
}

pub fn order_of(layout: &RuntimeLayout) -> Result<LayoutOrder> {
    (layout.order()).map_err(|error| Failure::usage(format_args!("--key: {error}")))
}

/// Hadoop searches a MapFile in the order of its key class, and misses keys that are in any other.
pub fn check_map_file_order(layout: &RuntimeLayout, class: &str) -> Result {
    match RuntimeLayout::of_class(class) {
        Some(own) if own != *layout => Err(Failure::usage(format_args!(
            "Hadoop searches a MapFile of {class} in the order `{own}`, not `{layout}`"
        ))),
        _ => Ok(()),
    }
}
