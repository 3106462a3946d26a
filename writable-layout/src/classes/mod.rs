//! From the name of a class to its layout.

mod cache;
mod link;
mod look_up;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, LazyLock};

use writable_core::{Layout, Options};
use writable_std::{Class, ClassLoader, ClassName, Registry};

use cache::{Cache, Loaded};
pub use look_up::{Found, look_up};

use crate::error::shown;
use crate::{LayoutError, RuntimeLayout, grammar};

type Result<T> = std::result::Result<T, LayoutError>;

static CATALOGUE: LazyLock<HashMap<String, Layout>> = LazyLock::new(|| {
    let definitions = grammar::parse_definitions(include_str!("../catalogue.classes"));
    definitions
        .expect("a test parses the catalogue")
        .into_iter()
        .collect()
});

/// Somewhere to look classes up, such as a class path.
pub trait ClassSource: Send + Sync {
    /// The layout of a class, in which others may stand as [`Layout::Class`]. It is `None` if the
    /// class is not here, and an error that says why if it is here and has no layout.
    fn define(&self, class: &str) -> Result<Option<Layout>>;
}

/// Where a layout came from. The first of these that knows a class wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// [`Classes::key`] or [`Classes::value`].
    Given,
    /// It is one of Hadoop's classes.
    BuiltIn,
    /// The `Registry`.
    Registered,
    /// [`Classes::define`].
    Defined,
    /// The file's metadata.
    Stored,
    /// A [`ClassSource`].
    Source,
    /// The catalogue of well-known classes.
    Catalogue,
}

/// A class and its layout. It prints as a line of a class file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// The Java class.
    pub class: String,
    /// Its layout, in which other classes stand as [`Layout::Class`].
    pub layout: Layout,
    /// Where that came from.
    pub origin: Origin,
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ClassName::is_valid(&self.class) && self.class.chars().all(grammar::is_word_char) {
            true => write!(f, "{} = {}", self.class, self.layout),
            false => write!(f, "{:?} = {}", self.class, self.layout),
        }
    }
}

/// Every place where the layout of a class is looked for, as one value. [`Origin`] has their order.
///
/// Turn it into [`Options`], and it applies wherever those go: to a file's keys and values, and
/// inside maps, tuples and objects.
///
/// ```
/// use writable_core::to_vec;
/// use writable_layout::Classes;
///
/// let classes = Classes::new().define(
///     "com.example.Point = x:int, y:int   # from Point.write
///      com.example.Line  = from:com.example.Point, to:com.example.Point",
/// )?;
/// let line = classes.layout("com.example.Line")?.unwrap();
/// let value = line.decode(&to_vec(&(1, 2, 3, 4))?)?;
/// assert_eq!(value.to_string(), "{from={x=1, y=2}, to={x=3, y=4}}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Classes {
    /// For the keys, and for the values.
    given: [Option<RuntimeLayout>; 2],
    defined: Arc<BTreeMap<String, Layout>>,
    sources: Vec<Arc<dyn ClassSource>>,
    skips_catalogue: bool,
    bytes_are_text: bool,
    loaded: Arc<Cache>,
}

impl Classes {
    /// Hadoop's classes and the catalogue.
    pub fn new() -> Self {
        Self::default()
    }

    /// The layout of a file's keys, whatever their class.
    pub fn key(mut self, layout: RuntimeLayout) -> Self {
        self.given[0] = Some(layout);
        self
    }

    /// The layout of a file's values, whatever their class.
    pub fn value(mut self, layout: RuntimeLayout) -> Self {
        self.given[1] = Some(layout);
        self
    }

    /// Whether keys and values that are `BytesWritable`s hold UTF-8 text, as those of Flume's and
    /// Secor's logs do. Their layout is then `text<int>`.
    pub fn bytes_as_text(mut self, are_text: bool) -> Self {
        self.bytes_are_text = are_text;
        self
    }

    /// Adds the definitions in the text of a class file, each of which is `NAME = LAYOUT`. They may
    /// name each other, and `#` starts a comment. A class cannot be given two different layouts.
    pub fn define(mut self, text: &str) -> Result<Self> {
        for (class, layout) in grammar::parse_definitions(text)? {
            let builtin = RuntimeLayout::of_class(&class);
            let earlier =
                (builtin.as_ref().map(RuntimeLayout::layout)).or(self.defined.get(&class));
            match earlier {
                None => drop(Arc::make_mut(&mut self.defined).insert(class, layout)),
                Some(earlier) if *earlier == layout => {}
                Some(earlier) => {
                    let class = shown(&class);
                    return Err(LayoutError::new(format!(
                        "`{class}` is already defined, as `{earlier}`"
                    )));
                }
            }
        }
        Ok(self.changed())
    }

    /// Adds a place to look, after those that were added before.
    pub fn source(mut self, source: impl ClassSource + 'static) -> Self {
        self.sources.push(Arc::new(source));
        self.changed()
    }

    /// Whether to look in the catalogue of well-known classes, which is the default.
    pub fn catalogue(mut self, looks: bool) -> Self {
        self.skips_catalogue = !looks;
        self.changed()
    }

    fn changed(self) -> Self {
        let loaded = Arc::default();
        Self { loaded, ..self }
    }

    /// The names of the classes in the catalogue, in order.
    pub fn in_catalogue() -> Vec<&'static str> {
        let mut names = Vec::from_iter(CATALOGUE.keys().map(String::as_str));
        names.sort_unstable();
        names
    }

    /// Checks that every class that was [defined](Self::define) can be run, and that all the
    /// classes that they name can be found.
    pub fn check(&self) -> Result<()> {
        self.defined
            .keys()
            .try_for_each(|class| self.load(class).map(drop))
    }

    /// Parses a layout that may name these classes.
    pub fn parse(&self, text: &str) -> Result<RuntimeLayout> {
        let is_class = |name: &str| !matches!(self.definition(name), Ok(None));
        link::link(self, None, grammar::parse(text, &is_class)?)?.try_into()
    }

    /// The layout of a class, complete with those of the classes that it names.
    pub fn layout(&self, class: &str) -> Result<Option<RuntimeLayout>> {
        Ok(self
            .load(class)?
            .and_then(|(class, _)| class.layout().cloned()))
    }

    /// How a class is defined.
    pub fn definition(&self, class: &str) -> Result<Option<Definition>> {
        let found = |layout, origin| {
            let class = class.into();
            Ok(Some(Definition {
                class,
                layout,
                origin,
            }))
        };
        if let Some(builtin) = RuntimeLayout::of_class(class) {
            return found(builtin.layout().clone(), Origin::BuiltIn);
        } else if let Some(layout) = self.defined.get(class) {
            return found(layout.clone(), Origin::Defined);
        }
        let in_sources = self
            .sources
            .iter()
            .find_map(|source| source.define(class).transpose());
        let in_catalogue = || CATALOGUE.get(class).filter(|_| !self.skips_catalogue);
        match in_sources {
            Some(Ok(layout)) => found(layout, Origin::Source),
            // If a `ClassSource` has the class but no layout for it, the catalogue is still tried.
            Some(Err(error)) if in_catalogue().is_none() => Err(error),
            _ => in_catalogue().map_or(Ok(None), |layout| found(layout.clone(), Origin::Catalogue)),
        }
    }

    /// The definitions of these classes and of all that they name, each once. Printed a line each,
    /// they are a class file.
    pub fn definitions<'a>(
        &self,
        classes: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Definition>> {
        let mut wanted: Vec<String> = classes.into_iter().map(String::from).collect();
        let (asked, mut seen, mut definitions) = (wanted.len(), HashSet::new(), Vec::new());
        let mut next = 0;
        while let Some(class) = wanted.get(next).cloned() {
            next += 1;
            if seen.insert(class.clone()) {
                let definition = self
                    .definition(&class)?
                    .ok_or_else(|| self.unknown(&class))?;
                wanted.extend(
                    link::references(&definition.layout)
                        .into_iter()
                        .map(String::from),
                );
                if next <= asked || definition.origin != Origin::BuiltIn {
                    definitions.push(definition);
                }
            }
        }
        Ok(definitions)
    }

    fn unknown(&self, class: &str) -> LayoutError {
        let in_catalogue = CATALOGUE.keys().filter(|_| !self.skips_catalogue);
        let known = self.defined.keys().chain(in_catalogue).map(String::as_str);
        let qualified = known
            .clone()
            .filter(|name| name.ends_with(&format!(".{class}")))
            .min();
        let hint = (qualified.map(|name| format!("did you mean `{name}`?")))
            .or_else(|| grammar::did_you_mean(class, known));
        LayoutError::new(format!("the class `{}` is not known", class.escape_debug())).hint(hint)
    }

    /// Adds these classes to `options`. Classes that its registry has are found first.
    pub fn into_options(self, options: Options) -> Options {
        let registry = Registry::of(&options).clone().with_loader(self);
        options.context(registry)
    }

    /// The classes that are in `options`.
    pub fn of(options: &Options) -> Option<&Self> {
        Registry::of(options).loader()
    }

    fn load(&self, class: &str) -> Loaded {
        self.loaded.get_or_load(class, || {
            self.definition(class)?.map(|x| self.run(x)).transpose()
        })
    }

    fn run(&self, definition: Definition) -> Result<(Class, Origin)> {
        let Definition {
            class,
            layout,
            origin,
        } = definition;
        let layout = link::link(self, Some(&class), layout)
            .and_then(|layout| RuntimeLayout::new(layout, origin == Origin::Catalogue))
            .map_err(|error| error.in_class(&class))?;
        let order = layout.order();
        let class = Class::of_layout(class, layout);
        Ok((order.into_iter().fold(class, Class::with_order), origin))
    }
}

impl ClassLoader for Classes {
    fn load(&self, class: &str) -> Option<Cow<'_, Class>> {
        if let Some(member) = self.loaded.member(class) {
            return Some(Cow::Borrowed(member));
        }
        let (class, _) = Self::load(self, class).ok()??;
        self.loaded.add_member(&class);
        Some(Cow::Owned(class))
    }
}

/// The default limits, with these classes.
impl From<Classes> for Options {
    fn from(classes: Classes) -> Self {
        classes.into_options(Self::new())
    }
}

impl fmt::Debug for Classes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classes")
            .field("given", &self.given)
            .field("defined", &self.defined.keys())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_of_the_catalogue_runs() {
        for class in Classes::in_catalogue() {
            assert!(
                Classes::new()
                    .layout(class)
                    .unwrap()
                    .unwrap()
                    .is_tentative()
            );
        }
    }
}
