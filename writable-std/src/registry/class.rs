//! What a registry knows about one class.

use std::any::Any;
use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use writable_core::{
    Decoder, DynDecoder, Error, ErrorKind, Input, KeyOrder, Layout, Options, RawComparator,
    RawOrder, ReadableOwned, Result, SliceInput,
};

use crate::builtin::Builtin;
use crate::{ClassName, CustomValue, Value};

pub(crate) type SharedOrder = Arc<dyn KeyOrder + Send + Sync>;

/// A Java class in a [`Registry`](crate::Registry): how to read its values, and their order and
/// layout where those are known. It is a [`Decoder`] of [`Value`]s.
///
/// ```
/// use writable_core::{Options, to_vec};
/// use writable_std::{Registry, Value};
///
/// let (registry, options) = (Registry::new(), Options::new());
/// let class = registry.get("org.apache.hadoop.io.IntWritable")?;
/// let (a, b) = (to_vec(&-1)?, to_vec(&1)?);
/// assert_eq!(class.decode(&a, &options)?, Value::Int(-1));
/// assert!(class.order().unwrap().compare_keys(&a, &b, &options)?.is_lt());
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Class {
    pub(super) name: ClassName,
    kind: Kind,
    order: Option<SharedOrder>,
    /// Gives the layout of a Rust type.
    describe: Option<fn() -> Option<Layout>>,
    /// The `RuntimeLayout`, once it has been asked for.
    layout: Arc<OnceLock<Option<Box<dyn Any + Send + Sync>>>>,
}

/// Lets a [`Class`] be defined by a layout of type `L`.
///
/// Layouts are run by `writable-layout`, which builds on this crate. That crate implements this
/// trait only for `RuntimeLayout`, so the compiler always infers `L` to be `RuntimeLayout`.
pub trait ByLayout<L> {
    /// A class whose values `layout` checks.
    fn class_of(name: ClassName, layout: &L) -> Class;
}

#[derive(Clone)]
enum Kind {
    Builtin(Builtin),
    Custom(Arc<dyn DynDecoder<()> + Send + Sync>),
    Enum(Arc<HashSet<String>>),
}

/// Reads a `T` only to check it and find its end.
struct Check<T>(PhantomData<fn() -> T>);

impl<T: ReadableOwned> Decoder for Check<T> {
    type Value = ();

    fn decode<'de, I: Input<'de>>(&self, input: &mut I) -> Result<()> {
        T::decode(input).map(drop)
    }
}

impl Class {
    /// A class whose values `check` moves past, failing on any that is malformed.
    pub fn new(
        name: impl Into<ClassName>,
        check: impl Decoder<Value = ()> + Send + Sync + 'static,
    ) -> Self {
        let name = name.into();
        let builtin = Builtin::named(name.as_bytes());
        Self {
            name,
            kind: builtin.map_or_else(|| Kind::Custom(Arc::new(check)), Kind::Builtin),
            order: None,
            describe: None,
            layout: Arc::default(),
        }
    }

    /// A class that has the bytes of `T`.
    pub fn of<T: ReadableOwned + 'static>(name: impl Into<ClassName>) -> Self {
        Self {
            describe: Some(|| Layout::of::<T>().ok()),
            ..Self::new(name, Check::<T>(PhantomData))
        }
    }

    /// A class that has the bytes and order of `T`.
    pub fn of_key<T: ReadableOwned + RawComparator + 'static>(name: impl Into<ClassName>) -> Self {
        Self::of::<T>(name).with_order(RawOrder::<T>::new())
    }

    /// A Java enum with these constants. It is no Writable: only an `ObjectWritable` holds it.
    pub fn java_enum(
        name: impl Into<ClassName>,
        constants: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Enum(Arc::new(constants.into_iter().map(Into::into).collect())),
            order: None,
            describe: None,
            layout: Arc::default(),
        }
    }

    /// Sets the raw comparator.
    #[must_use]
    pub fn with_order(mut self, order: impl KeyOrder + Send + Sync + 'static) -> Self {
        self.order = Some(Arc::new(order));
        self
    }

    /// A class whose bytes have this `RuntimeLayout`. If it has the layout's order too, pass that
    /// to [`with_order`](Self::with_order).
    pub fn of_layout<L>(name: impl Into<ClassName>, layout: L) -> Self
    where
        Self: ByLayout<L>,
        L: Any + Send + Sync,
    {
        Self::class_of(name.into(), &layout).with_layout(layout)
    }

    /// Sets the description of the bytes, which is a `RuntimeLayout`.
    #[must_use]
    pub fn with_layout<L>(mut self, layout: L) -> Self
    where
        Self: ByLayout<L>,
        L: Any + Send + Sync,
    {
        self.layout = Arc::new(OnceLock::from(Some(Box::new(layout) as _)));
        self
    }

    /// The Java name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The raw comparator, if the class has one.
    pub fn order(&self) -> Option<&(dyn KeyOrder + Send + Sync)> {
        self.order.as_deref()
    }

    /// The `RuntimeLayout` of the bytes, if there is one. It need not give the order.
    pub fn layout<L>(&self) -> Option<&L>
    where
        Self: ByLayout<L>,
        L: Any + Send + Sync + TryFrom<Layout>,
    {
        let run = || Some(Box::new(L::try_from(self.describe?()?).ok()?) as _);
        self.layout.get_or_init(run).as_ref()?.downcast_ref()
    }

    /// Decodes exactly one value of the class.
    pub fn decode(&self, bytes: &[u8], options: &Options) -> Result<Value> {
        SliceInput::with_options(bytes, options).read_only_value(|x| Decoder::decode(self, x))
    }

    pub(crate) fn is_enum(&self) -> bool {
        matches!(self.kind, Kind::Enum(_))
    }

    /// Fails unless this is an enum with a constant of that name.
    pub fn check_constant(&self, constant: &str) -> Result<()> {
        match &self.kind {
            Kind::Enum(constants) if constants.contains(constant) => Ok(()),
            _ => Err(Error::new(ErrorKind::UnknownVariant {
                type_name: self.name.to_string(),
                variant: format!("{constant:?}"),
            })),
        }
    }

    /// Checks one value, and moves past it.
    pub fn check<'de>(&self, input: &mut impl Input<'de>) -> Result<()> {
        match &self.kind {
            Kind::Custom(check) => input.read_dyn(&**check),
            Kind::Builtin(_) | Kind::Enum(_) => Decoder::decode(self, input).map(drop),
        }
    }

    /// Makes `value` the next one of this class, reusing its allocations where it can.
    pub fn decode_into<'de>(&self, value: &mut Value, input: &mut impl Input<'de>) -> Result<()> {
        let check = match &self.kind {
            Kind::Builtin(builtin) => return builtin.decode_into(value, input),
            Kind::Custom(check) => check,
            Kind::Enum(_) => {
                let message = format!("the enum {:?} is not a Writable", self.name);
                return Err(Error::custom(message).at(input.offset()));
            }
        };
        let mut custom = match std::mem::take(value) {
            Value::Custom(old) if old.class == self.name => old,
            _ => Box::new(CustomValue::new(self.name.clone(), [])),
        };
        custom.order.clone_from(&self.order);
        custom.bytes.clear();
        input.capture(&mut custom.bytes, |input| input.read_dyn(&**check))?;
        *value = Value::Custom(custom);
        Ok(())
    }
}

impl Decoder for Class {
    type Value = Value;

    fn decode<'de, I: Input<'de>>(&self, input: &mut I) -> Result<Value> {
        let mut value = Value::Null;
        self.decode_into(&mut value, input)?;
        Ok(value)
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Class")
            .field("name", &self.name)
            .field("ordered", &self.order.is_some())
            .finish_non_exhaustive()
    }
}
