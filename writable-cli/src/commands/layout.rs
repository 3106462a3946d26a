use writable_io::Escaped;
use writable_layout::Classes;

use crate::failure::{Failure, Result};
use crate::formats::ClassArgs;
use crate::stdout::Stdout;

/// Print the layouts of classes, and of all the classes that they use
///
/// The output is a text file of definitions, which --classes can read. With no CLASS, it lists the
/// whole catalogue of well-known classes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable layout org.apache.nutch.crawl.CrawlDatum
  writable layout --classpath app.jar com.example.Visit > app.classes")]
pub struct Layout {
    /// Java classes, by their full names
    #[arg(value_name = "CLASS")]
    names: Vec<String>,
    #[command(flatten)]
    classes: ClassArgs,
}

impl Layout {
    pub fn run(self) -> Result {
        let names = match self.names.is_empty() {
            true => Classes::in_catalogue(),
            false => self.names.iter().map(String::as_str).collect(),
        };
        let definitions = self.classes.resolve()?.definitions(names);
        for definition in definitions.map_err(|why| Failure::Other(why.to_string()))? {
            Stdout::print(format!("{}\n", Escaped(definition)))?;
        }
        Ok(())
    }
}
