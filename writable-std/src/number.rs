//! The Writables that hold one number, a boolean, or nothing.

use std::fmt;

use writable_core::WritableComparable;
use writable_derive::{RawComparator, Writable, WritableComparable};

use crate::java_text::JavaFloat;

macro_rules! scalars {
    ($($(#[$attr:meta])* $name:ident($(#[$encoding:meta])? $type:ty) shown as $show:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, Writable, WritableComparable, RawComparator)]
        #[writable(ord)]
        $(#[$attr])*
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name($(#[$encoding])? pub $type);

        impl From<$type> for $name {
            #[inline]
            fn from(value: $type) -> Self {
                Self(value)
            }
        }

        impl From<$name> for $type {
            #[inline]
            fn from(writable: $name) -> Self {
                writable.0
            }
        }

        /// Java's `toString`.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $show(self.0).fmt(f)
            }
        }
    )*};
}

scalars! {
    /// One byte, of which any but zero is true. It hashes true to 0 and false to 1.
    #[writable(class = "org.apache.hadoop.io.BooleanWritable", hash = Self::negation)]
    BooleanWritable(bool) shown as bool::from;

    /// A signed byte.
    #[writable(class = "org.apache.hadoop.io.ByteWritable")]
    ByteWritable(i8) shown as i8::from;

    /// Two bytes, big-endian.
    #[writable(class = "org.apache.hadoop.io.ShortWritable")]
    ShortWritable(i16) shown as i16::from;

    /// Four bytes, big-endian.
    #[writable(class = "org.apache.hadoop.io.IntWritable")]
    IntWritable(i32) shown as i32::from;

    /// Eight bytes, big-endian. It hashes to its low 32 bits, unlike a bare `i64`.
    ///
    /// [`Reverse<LongWritable>`](std::cmp::Reverse) is Hadoop's `DecreasingComparator`.
    ///
    /// ```
    /// use writable_core::WritableComparable;
    /// use writable_std::LongWritable;
    ///
    /// assert_eq!(LongWritable(-2).hash_code(), -2);
    /// assert_eq!((-2i64).hash_code(), 1);
    /// ```
    #[writable(class = "org.apache.hadoop.io.LongWritable", hash = Self::low_bits)]
    LongWritable(i64) shown as i64::from;

    /// An `i32` in one to five bytes.
    #[writable(class = "org.apache.hadoop.io.VIntWritable")]
    VIntWritable(#[writable(vint)] i32) shown as i32::from;

    /// An `i64` in one to nine bytes. It hashes to its low 32 bits.
    #[writable(class = "org.apache.hadoop.io.VLongWritable", hash = Self::low_bits)]
    VLongWritable(#[writable(vint)] i64) shown as i64::from;

    /// An `f32`. Order and equality are `Float.compare`: -0.0 is below 0.0, and NaN is greatest.
    #[writable(class = "org.apache.hadoop.io.FloatWritable")]
    FloatWritable(f32) shown as JavaFloat;

    /// An `f64`, ordered like [`FloatWritable`]. It hashes to its low 32 bits, unlike a bare `f64`.
    #[writable(class = "org.apache.hadoop.io.DoubleWritable", hash = Self::low_bits)]
    DoubleWritable(f64) shown as JavaFloat;
}

impl BooleanWritable {
    #[inline]
    fn negation(&self) -> i32 {
        (!self.0).into()
    }
}

impl LongWritable {
    #[inline]
    fn low_bits(&self) -> i32 {
        self.0 as i32
    }
}

impl VLongWritable {
    #[inline]
    fn low_bits(&self) -> i32 {
        LongWritable(self.0).hash_code()
    }
}

impl DoubleWritable {
    #[inline]
    fn low_bits(&self) -> i32 {
        // The low 32 bits of Java's canonical NaN are all zero.
        if self.0.is_nan() {
            0
        } else {
            self.0.to_bits() as i32
        }
    }
}

/// No bytes: the key or value of a record that needs only the other.
#[derive(Clone, Copy, Debug, Default, Writable, WritableComparable, RawComparator)]
#[writable(class = "org.apache.hadoop.io.NullWritable", ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NullWritable;

impl From<()> for NullWritable {
    fn from((): ()) -> Self {
        Self
    }
}

/// Java's `toString`: `(null)`.
impl fmt::Display for NullWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("(null)")
    }
}
