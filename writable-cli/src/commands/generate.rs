use writable_java::generate::Blueprint;

use crate::failure::{Failure, Result};
use crate::formats::ClassArgs;
use crate::stdout::Stdout;

/// Print a class as Rust types or as Java source
///
/// The Rust output is a module with a public type that is named after the class. The Java output is
/// one source file that needs only Hadoop. If the class's order or hash is not known, it is left
/// out, and a comment says why.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable generate rust --classpath app.jar com.example.Visit > src/visit.rs
  writable generate java --class 'com.example.Point=x:int,y:int' com.example.Point > Point.java")]
pub struct Generate {
    /// The language to print
    language: Language,
    /// A Java class, by its full name
    #[arg(value_name = "CLASS")]
    name: String,
    #[command(flatten)]
    classes: ClassArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    Java,
}

impl Generate {
    pub fn run(self) -> Result {
        let (classes, classpath) = (self.classes.resolve()?, self.classes.classpath()?);
        let blueprint = Blueprint::of_class(&self.name, &classes, Some(&classpath));
        let source = blueprint.and_then(|blueprint| match self.language {
            Language::Rust => blueprint.rust(),
            Language::Java => blueprint.java(),
        });
        Stdout::print(source.map_err(|why| Failure::Other(why.to_string()))?)?;
        Ok(())
    }
}
