//! `ArrayWritable` and `TwoDArrayWritable`.

use std::fmt;
use std::ops::{Deref, DerefMut};

use writable_core::layout::{NoLayout, Scope};
use writable_core::{Input, Layout, Output, Readable, Result, SliceInput, Writable};
use writable_derive::{RawComparator, Writable, WritableComparable};

use crate::builtin;
use crate::value::write_list;

/// An `i32` count, then the elements: the bytes of a `Vec<T>`, whose order and hash it has too.
///
/// The bytes do not name the elements' class, so Java can read one from a file or a map only as a
/// subclass that fixes it. In Rust that is a newtype:
///
/// ```
/// # use writable_derive::Writable;
/// use writable_std::{ArrayWritable, Text};
///
/// #[derive(Writable)]
/// #[writable(class = "com.example.TextArrayWritable")]
/// struct TextArray(ArrayWritable<Text>);
///
/// let words = TextArray(["a", "b"].into_iter().map(Text::from).collect());
/// assert_eq!(writable_core::to_vec(&words)?, b"\0\0\0\x02\x01a\x01b");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Writable, WritableComparable, RawComparator,
)]
#[writable(class = "org.apache.hadoop.io.ArrayWritable")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct ArrayWritable<T>(pub Vec<T>);

/// Rows that may differ in length: an `i32` count of rows, **all** their lengths, then the cells.
///
/// Like [`ArrayWritable`], it needs a newtype with a class to stand in a file or a map.
///
/// ```
/// let rows = writable_std::TwoDArrayWritable(vec![vec![10i8, 11], vec![12]]);
/// assert_eq!(writable_core::to_vec(&rows)?, [0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 1, 10, 11, 12]);
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct TwoDArrayWritable<T>(pub Vec<Vec<T>>);

/// Makes a newtype over a `Vec` behave as one.
macro_rules! vector {
    ($name:ident, $item:ty) => {
        impl<T> $name<T> {
            /// An empty one.
            pub const fn new() -> Self {
                Self(Vec::new())
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> Deref for $name<T> {
            type Target = Vec<$item>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }

        impl<T> From<Vec<$item>> for $name<T> {
            fn from(items: Vec<$item>) -> Self {
                Self(items)
            }
        }

        impl<T, const N: usize> From<[$item; N]> for $name<T> {
            fn from(items: [$item; N]) -> Self {
                Self(items.into())
            }
        }

        impl<T> From<$name<T>> for Vec<$item> {
            fn from(array: $name<T>) -> Self {
                array.0
            }
        }

        impl<T> FromIterator<$item> for $name<T> {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                Self(Vec::from_iter(items))
            }
        }

        impl<T> IntoIterator for $name<T> {
            type Item = $item;
            type IntoIter = std::vec::IntoIter<$item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.into_iter()
            }
        }

        impl<'a, T> IntoIterator for &'a mut $name<T> {
            type Item = &'a mut $item;
            type IntoIter = std::slice::IterMut<'a, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter_mut()
            }
        }

        impl<'a, T> IntoIterator for &'a $name<T> {
            type Item = &'a $item;
            type IntoIter = std::slice::Iter<'a, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }
    };
}

vector!(ArrayWritable, T);
vector!(TwoDArrayWritable, Vec<T>);

/// Java's `toString`.
impl<T: Writable + fmt::Display> fmt::Display for ArrayWritable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = T::CLASS.unwrap_or(std::any::type_name::<T>());
        write!(f, "ArrayWritable [valueClass=class {class}, values=")?;
        write_list(f, ["[", "]]"], self)
    }
}

impl<T: Writable> Writable for TwoDArrayWritable<T> {
    const MIN_LEN: usize = 4;
    const CLASS: Option<&'static str> = Some(builtin::TWO_D_ARRAY);

    #[inline]
    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        out.write_len(self.len())?;
        out.write_elements(self, |row, out| out.write_len(row.len()))?;
        out.write_elements(self, |row, out| T::encode_slice(row, out))
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        scope.mark_unordered::<Self>();
        Ok(Layout::TwoDArray(Box::new(T::layout(scope)?)))
    }
}

impl<'de, T: Readable<'de>> Readable<'de> for TwoDArrayWritable<T> {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut rows = Self::new();
        rows.decode_into(input)?;
        Ok(rows)
    }

    #[inline]
    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        let count = input.read_len()?;
        self.truncate(count);
        read_rows(input, count, |input, index, len| {
            if index == self.len() {
                self.push(Vec::new());
            }
            T::decode_vec(&mut self.0[index], len, input)
        })
    }

    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        let count = input.read_len()?;
        read_rows(input, count, |input, _, len| match T::IS_BYTE {
            true => input.read_bytes(len).map(drop),
            false => input.skip_elements(len, T::MIN_LEN, T::skip),
        })
    }
}

/// Reads the lengths of `count` rows, then calls `read_row` with each index and length.
#[inline]
pub fn read_rows<'de, I: Input<'de>>(
    input: &mut I,
    count: usize,
    mut read_row: impl FnMut(&mut I, usize, usize) -> Result<()>,
) -> Result<()> {
    // Small arrays are spared an allocation.
    let mut first = [0; 16];
    let mut later = Vec::with_capacity(input.capacity_for::<u32>(count.saturating_sub(16)));
    input.read_elements(count, size_of::<i32>(), |input, index| {
        let len = input.read_len()? as u32;
        match first.get_mut(index) {
            Some(slot) => *slot = len,
            None => later.push(len),
        }
        Ok(())
    })?;
    if count == 0 {
        return Ok(());
    }
    // This does not use `read_elements`, which would count an empty row as an element with no
    // bytes. The row's length has already taken four.
    input.nested(|input| {
        for (index, &len) in first.iter().take(count).chain(&later).enumerate() {
            read_row(input, index, len as usize).map_err(|error| error.in_element(index))?;
        }
        Ok(())
    })
}
