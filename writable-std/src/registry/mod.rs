//! From a Java class name to the Rust code that reads and orders it.

mod class;

use std::any::Any;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use writable_core::{Input, Options, RawComparator, ReadableOwned, Result};

pub(crate) use class::SharedOrder;
pub use class::{ByLayout, Class};

use crate::builtin::{self, Builtin};
use crate::class_name::unknown_class;
use crate::{ClassName, TupleWritable, Value, wire};

static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
    let aliases = builtin::ALIASES.map(|(alias, builtin)| (alias.into(), builtin.class().into()));
    let empty = Registry {
        classes: HashMap::new(),
        aliases: aliases.into(),
        loader: None,
    };
    let builtins = Builtin::ALL.iter().copied().map(Builtin::describe);
    builtins
        .fold(empty, Registry::register_class)
        .register_as::<TupleWritable>(builtin::OLD_TUPLE)
});

/// The Java classes that a program knows. It does the work of class loading, `WritableName` and
/// `WritableComparator.define` in Hadoop. Hadoop's own classes are always registered.
///
/// Maps, tuples and objects name the classes of what they hold. To read your own there, turn a
/// registry into [`Options`] and pass those to a `_with` call.
///
/// ```
/// # use writable_derive::Writable;
/// use writable_core::{Options, from_slice, from_slice_with, to_vec};
/// use writable_std::{MapWritable, Registry, Value};
///
/// #[derive(Writable)]
/// #[writable(class = "com.example.Point")]
/// struct Point(i32, i32);
///
/// let bytes = to_vec(&MapWritable::from([("home", Value::of(&Point(3, 4))?)]))?;
/// let error = from_slice::<MapWritable>(&bytes).unwrap_err();
/// assert!(error.to_string().starts_with("unknown class \"com.example.Point\""));
///
/// let options = Options::from(Registry::new().register::<Point>());
/// let map: MapWritable = from_slice_with(&bytes, &options)?;
/// assert_eq!(map["home"].to::<Point>()?.1, 4);
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Registry {
    classes: HashMap<ClassName, Class>,
    aliases: HashMap<ClassName, ClassName>,
    loader: Option<Arc<dyn ClassLoader>>,
}

impl Registry {
    /// Hadoop's own classes.
    pub fn new() -> Self {
        BUILT_IN.clone()
    }

    /// The registry in `options`, or else Hadoop's own classes.
    pub fn of(options: &Options) -> &Self {
        options.get_context::<Self>().unwrap_or_else(|| &BUILT_IN)
    }

    /// Adds a type under its `#[writable(class = "...")]`. A type without one does not compile.
    #[must_use]
    pub fn register<T: ReadableOwned + 'static>(self) -> Self {
        self.register_as::<T>(ClassName::of::<T>())
    }

    /// Like [`register`](Self::register), and with the type's order: for a class whose values are
    /// sorted, or are the keys of a [`SortedMapWritable`](crate::SortedMapWritable).
    #[must_use]
    pub fn register_key<T: ReadableOwned + RawComparator + 'static>(self) -> Self {
        self.register_class(Class::of_key::<T>(ClassName::of::<T>()))
    }

    /// Adds a class that has the bytes of `T`, such as a subclass of `ArrayWritable`.
    #[must_use]
    pub fn register_as<T: ReadableOwned + 'static>(self, name: impl Into<ClassName>) -> Self {
        self.register_class(Class::of::<T>(name))
    }

    /// Adds a Java enum, for [`ObjectWritable`](crate::ObjectWritable).
    #[must_use]
    pub fn register_enum(
        self,
        name: impl Into<ClassName>,
        constants: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        self.register_class(Class::java_enum(name, constants))
    }

    /// Adds a class, in place of any other of its name. Hadoop's own classes keep their bytes:
    /// for them this replaces the order, as `WritableComparator.define` does.
    #[must_use]
    pub fn register_class(mut self, class: Class) -> Self {
        self.classes.insert(class.name.clone(), class);
        self
    }

    /// `WritableName.addName`: another name that [`get`](Self::get) takes for a class, as the
    /// header of an old file may have.
    #[must_use]
    pub fn alias(mut self, alias: impl Into<ClassName>, class: impl Into<ClassName>) -> Self {
        self.aliases.insert(alias.into(), class.into());
        self
    }

    /// Adds a class that has no Rust type, by its `RuntimeLayout`, so that maps, tuples and objects
    /// can hold it.
    #[must_use]
    pub fn register_layout<L>(self, name: impl Into<ClassName>, layout: L) -> Self
    where
        Class: ByLayout<L>,
        L: Any + Send + Sync,
    {
        self.register_class(Class::of_layout(name, layout))
    }

    /// Has `loader` supply the classes that are not registered, in place of any other loader.
    #[must_use]
    pub fn with_loader(mut self, loader: impl ClassLoader) -> Self {
        self.loader = Some(Arc::new(loader));
        self
    }

    /// The [loader](Self::with_loader), if it is a `T`.
    pub fn loader<T: ClassLoader>(&self) -> Option<&T> {
        (self.loader.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The registered class of this name or alias. The error names an unknown one.
    pub fn get(&self, name: &str) -> Result<&Class> {
        let name = self.aliases.get(name).map_or(name, ClassName::as_str);
        self.classes
            .get(name)
            .ok_or_else(|| unknown_class(name.as_bytes()))
    }

    /// The class of exactly this name, which is registered or comes from the loader. This is how a
    /// class inside a value is found: Java looks up no aliases there.
    pub fn load(&self, name: &str) -> Result<Cow<'_, Class>> {
        self.find(name)
            .ok_or_else(|| unknown_class(name.as_bytes()))
    }

    /// The Java enum of this name, if one is registered.
    pub fn load_enum(&self, name: &str) -> Option<&Class> {
        let is_hadoops = name == wire::WRITABLE || Builtin::named(name.as_bytes()).is_some();
        (!is_hadoops)
            .then(|| self.classes.get(name))
            .flatten()
            .filter(|class| class.is_enum())
    }

    /// The class of an object's instance, from the name that was read after its `declared` class.
    pub fn instance_class(&self, declared: &str, read: Result<ClassName>) -> Result<ClassName> {
        match read {
            Ok(class) if class.contains('.') || self.find(&class).is_some() => Ok(class),
            // An enum's constant or a protobuf stands where a Writable has its class.
            _ if declared != wire::WRITABLE && self.find(declared).is_none() => {
                Err(unknown_class(declared.as_bytes()))
            }
            other => other,
        }
    }

    fn find(&self, name: &str) -> Option<Cow<'_, Class>> {
        let registered = self.classes.get(name).map(Cow::Borrowed);
        registered.or_else(|| self.loader.as_ref()?.load(name))
    }
}

/// Supplies a [`Registry`] with classes when they are first needed.
pub trait ClassLoader: Any + Debug + Send + Sync {
    /// The class of this name, if the loader can supply it.
    fn load(&self, class: &str) -> Option<Cow<'_, Class>>;
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

/// The default limits, with these classes. [`Options::context`] adds them to other options.
impl From<Registry> for Options {
    fn from(registry: Registry) -> Self {
        Self::new().context(registry)
    }
}

/// Makes `value` the next one of a class that is not built in.
pub(crate) fn decode_custom<'de>(
    name: &str,
    value: &mut Value,
    input: &mut impl Input<'de>,
) -> Result<()> {
    let class = Registry::of(input.options()).load(name);
    let class = class
        .map_err(|error| error.at(input.offset()))?
        .into_owned();
    class.decode_into(value, input)
}

/// Makes `value` the next one of the class that it has.
#[inline]
pub(crate) fn decode_again<'de>(value: &mut Value, input: &mut impl Input<'de>) -> Result<()> {
    match (Builtin::of(value), &*value) {
        (Some(builtin), _) => builtin.decode_into(value, input),
        (None, Value::Custom(custom)) => decode_custom(&custom.class.clone(), value, input),
        (None, _) => Err(value.has_no_class()),
    }
}
