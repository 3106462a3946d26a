//! Layouts of Hadoop Writables from compiled Java classes, with no JVM.
//!
//! A [`Classpath`] finds a class in jars and folders, and follows its `readFields`, `compareTo` and
//! `hashCode` symbolically. It never runs the class, and never guesses: what it cannot prove, it
//! reports as [`Unproved`].
//!
//! ```no_run
//! let classpath = writable_java::Classpath::new("app.jar:lib/*")?;
//! if let Some(class) = classpath.describe("com.example.Edge")? {
//!     println!("{} = {}", class.name, class.layout);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../docs/jars.md")]
struct Manual;

pub mod generate;

mod analysis;
mod bytecode;
mod class;
mod classpath;
mod error;
mod logic;
mod machine;
mod models;
mod shape;

pub use class::{Combination, FieldHash, HashFormula, HashTerm, JavaClass};
pub use classpath::Classpath;
pub use error::{ClasspathError, Location, Unproved};
pub use generate::evaluate::ClassHash;
