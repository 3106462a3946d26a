//! A value of a user's class.

use std::fmt;
use std::hash::{Hash, Hasher};

use writable_core::from_slice;

use crate::builtin::OLD_TUPLE;
use crate::registry::SharedOrder;
use crate::{ClassName, TupleWritable};

/// A Writable of a class that is not built in: its class and its encoded bytes.
///
/// [`Value::of`](crate::Value::of) makes one from a Rust value and
/// [`Value::to`](crate::Value::to) turns it back. Two are equal if their classes and bytes are.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CustomValue {
    pub(crate) class: ClassName,
    pub(crate) bytes: Vec<u8>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) order: Option<SharedOrder>,
}

impl CustomValue {
    /// A value from bytes that are already encoded. Nothing checks them against the class, as
    /// [`Class::decode`](crate::Class::decode) would.
    pub fn new(class: impl Into<ClassName>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            class: class.into(),
            bytes: bytes.into(),
            order: None,
        }
    }

    /// The Java class.
    #[inline]
    pub fn class(&self) -> &str {
        &self.class
    }

    /// What the class's `write` wrote.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl PartialEq for CustomValue {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.class == other.class
    }
}

impl Eq for CustomValue {}

impl Hash for CustomValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.class, &self.bytes).hash(state);
    }
}

/// The bytes in hex, since the class's own `toString` is not available. The old API's
/// `TupleWritable` prints as a tuple.
impl fmt::Display for CustomValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.class == OLD_TUPLE
            && let Ok(tuple) = from_slice::<TupleWritable>(&self.bytes)
        {
            return tuple.fmt(f);
        }
        crate::BytesWritable::from(self.as_bytes()).fmt(f)
    }
}

impl fmt::Debug for CustomValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{self}]", self.class.escape_debug())
    }
}
