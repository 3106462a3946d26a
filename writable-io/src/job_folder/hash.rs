use std::fmt;
use std::sync::Arc;

use writable_core::{Options, PartitionKey, ReadableOwned, from_slice_with};
use writable_std::{
    BooleanWritable, ByteWritable, BytesWritable, DoubleWritable, FloatWritable, IntWritable,
    LongWritable, MD5Hash, NullWritable, ShortWritable, Text, UTF8, VIntWritable, VLongWritable,
};

use crate::sequence_file::{Description, Header, Part};
use crate::{Error, Result};

/// Java's `hashCode` of encoded keys.
#[derive(Clone)]
pub struct KeyHash(Method);

type Function = dyn Fn(&[u8], &Options) -> writable_core::Result<i32> + Send + Sync;

#[derive(Clone)]
enum Method {
    OfType {
        hash: fn(&[u8], &Options) -> writable_core::Result<i32>,
        describe: fn() -> Description,
    },
    OfClass(String, Arc<Function>),
}

/// Hadoop's classes that can be keys.
const BUILT_IN: [KeyHash; 14] = [
    KeyHash::of::<Text>(),
    KeyHash::of::<BytesWritable>(),
    KeyHash::of::<IntWritable>(),
    KeyHash::of::<LongWritable>(),
    KeyHash::of::<VIntWritable>(),
    KeyHash::of::<VLongWritable>(),
    KeyHash::of::<ShortWritable>(),
    KeyHash::of::<ByteWritable>(),
    KeyHash::of::<FloatWritable>(),
    KeyHash::of::<DoubleWritable>(),
    KeyHash::of::<BooleanWritable>(),
    KeyHash::of::<NullWritable>(),
    KeyHash::of::<MD5Hash>(),
    KeyHash::of::<UTF8>(),
];

impl KeyHash {
    /// The hash of keys of the type `K`.
    pub const fn of<K: PartitionKey + ReadableOwned>() -> Self {
        Self(Method::OfType {
            hash: |key, options| from_slice_with::<K>(key, options).map(|key| key.hash_code()),
            describe: Description::of::<K>,
        })
    }

    /// The hash of keys of the Java `class`, as `hash` computes it from their bytes. The crate
    /// `writable-java` finds such a function in a jar.
    pub fn from_fn(
        class: &str,
        hash: impl Fn(&[u8], &Options) -> writable_core::Result<i32> + Send + Sync + 'static,
    ) -> Self {
        Self(Method::OfClass(class.into(), Arc::new(hash)))
    }

    /// The hash of one of Hadoop's built-in classes. Any other is refused: a layout gives a class's
    /// bytes and order, but not its `hashCode`.
    pub fn of_class(class: &str) -> Result<Self> {
        let is_it = |hash: &Self| hash.describe().class.as_deref() == Some(class);
        BUILT_IN.into_iter().find(is_it).ok_or_else(|| {
            Error::refused(format_args!(
                "the hashCode of {class} is not known, so its keys can be partitioned only by range"
            ))
        })
    }

    /// The `hashCode` of an encoded key.
    #[inline]
    pub fn hash_code(&self, key: &[u8], options: &Options) -> Result<i32> {
        let hash = match &self.0 {
            Method::OfType { hash, .. } => hash(key, options),
            Method::OfClass(_, hash) => hash(key, options),
        };
        hash.map_err(|error| Part::Key.blame(error))
    }

    /// Fails if the file is known to hold other keys.
    pub(super) fn check(&self, header: &Header) -> Result<()> {
        self.describe().check(header, Part::Key)
    }

    fn describe(&self) -> Description {
        match &self.0 {
            Method::OfType { describe, .. } => describe(),
            Method::OfClass(class, _) => Description {
                class: Some(class.clone().into()),
                layout: None,
                ordered: false,
            },
        }
    }
}

impl fmt::Debug for KeyHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KeyHash")
            .field(&self.describe().class)
            .finish()
    }
}
