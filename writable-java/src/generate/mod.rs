//! Source code from layouts: the Rust types of a Java class, and the Java class of a Rust type.
//!
//! ```
//! use writable_java::generate::Blueprint;
//! use writable_layout::Classes;
//!
//! let classes = Classes::new().define("com.example.Point = x:int, y:vlong desc")?;
//! let point = Blueprint::of_class("com.example.Point", &classes, None)?;
//! assert!(point.rust()?.contains("pub struct Point {"));
//! assert!(point.java()?.contains("public class Point implements WritableComparable<Point> {"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod choice;
mod default;
pub(crate) mod evaluate;
mod hash;
mod java;
mod model;
mod outer;
mod rust;
mod shape;
mod simplify;
mod text;

use std::any::type_name;

use writable_core::hash::HashRule;
use writable_core::{Layout, Writable, WritableComparable};
use writable_layout::{Classes, Origin, RuntimeLayout};

use self::model::Model;
use crate::Classpath;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/generating.md")]
struct Manual;

type Result<T> = std::result::Result<T, GenerateError>;

/// Why source cannot be generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(String);

impl GenerateError {
    fn new(why: impl ToString) -> Self {
        Self(why.to_string().replace(char::is_control, "\u{fffd}"))
    }

    fn within(self, place: &str) -> Self {
        Self::new(format_args!("{place}: {self}"))
    }
}

/// All that is known of a class: its bytes, and perhaps its order and hash.
#[derive(Clone, Debug)]
pub struct Blueprint {
    class: String,
    model: Model,
}

impl Blueprint {
    /// A class that `classes` knows. If they include a class path, pass that too, for its hashes.
    ///
    /// A class from a class file or the catalogue has the order of its layout. A layout gives no
    /// hash, so the class has that of a plain derive, and the source says so.
    pub fn of_class(class: &str, classes: &Classes, classpath: Option<&Classpath>) -> Result<Self> {
        let definitions = classes.definitions([class]).map_err(GenerateError::new)?;
        if definitions.iter().any(|x| x.origin == Origin::BuiltIn) {
            let why = format!("{class} is one of Hadoop's classes, which are built in");
            return Err(GenerateError::new(why));
        }
        let layout = classes.layout(class).map_err(GenerateError::new)?;
        let layout = layout.ok_or_else(|| GenerateError::new(format!("{class} has no layout")))?;
        let mut model = Model::new(class, layout.layout())?;
        for index in 0..model.types.len() {
            let name = model.types[index].class.as_deref();
            let Some(definition) = definitions.iter().find(|x| Some(&*x.class) == name) else {
                continue;
            };
            let layout = classes.layout(&definition.class).ok().flatten();
            if layout.is_some_and(|layout| layout.order().is_ok()) {
                model.mark_ordered(index);
            }
            if definition.origin == Origin::Source {
                let compiled = classpath.and_then(|x| x.describe(&definition.class).ok()?);
                hash::take_from_jar(&mut model, index, compiled);
            }
        }
        hash::spread_unknowns(&mut model);
        let class = class.into();
        Ok(Self { class, model })
    }

    /// A derived type as a value, with no order or hash, under the name of the Java `class`.
    pub fn of_value<T: Writable + ?Sized>(class: &str) -> Result<Self> {
        let layout = Layout::of::<T>().map_err(GenerateError::new)?;
        let layout = RuntimeLayout::try_from(layout).map_err(GenerateError::new)?;
        let model = Model::new(class, layout.layout())?;
        let class = class.into();
        Ok(Self { class, model })
    }

    /// A derived type as a key, with its order and hash, under the name of the Java `class`.
    ///
    /// It is an error if the order is hand-written. If the hash is, Java's `hashCode` throws.
    pub fn of_key<T: WritableComparable + ?Sized>(class: &str) -> Result<Self> {
        Layout::of_key::<T>().map_err(|why| GenerateError::new(why).within(type_name::<T>()))?;
        let mut blueprint = Self::of_value::<T>(class)?;
        blueprint.model.mark_ordered(0);
        hash::take_from_rust(&mut blueprint.model, &HashRule::of::<T>());
        hash::spread_unknowns(&mut blueprint.model);
        Ok(blueprint)
    }

    /// A Rust module with a public type of the class's simple name, and the types that it uses.
    pub fn rust(&self) -> Result<String> {
        rust::module(&self.class, &self.model)
    }

    /// A Java source file that needs only Hadoop.
    pub fn java(&self) -> Result<String> {
        java::file(&self.class, &self.model)
    }
}
