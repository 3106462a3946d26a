//! `EnumSetWritable`.

use std::fmt;

use writable_core::layout::{NoLayout, Scope};
use writable_core::{
    Error, Input, Layout, Output, Readable, ReadableOwned, Result, Writable, from_slice, to_vec,
};

use crate::builtin::Builtin;
use crate::value::write_list;
use crate::{ClassName, utf8};

/// A set of the constants of one Java enum, by name. The bytes say that the class is an enum, so
/// it need not be registered.
///
/// Hadoop writes a null set with more bytes than its own reader consumes. This type reads all of
/// those bytes, and refuses to encode a null set.
///
/// ```
/// # use writable_derive::Writable;
/// use writable_std::EnumSetWritable;
///
/// #[derive(Debug, PartialEq, Writable)]
/// #[writable(class = "com.example.Day", by_name)]
/// enum Day { MON, TUE, WED }
///
/// let days = EnumSetWritable::of(&[Day::WED, Day::MON])?;
/// assert_eq!(days.to_string(), "[MON, WED]");
/// assert!(days.contains("WED"));
/// assert_eq!(days.to_vec::<Day>()?, [Day::MON, Day::WED]);
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EnumSetWritable {
    class: ClassName,
    constants: Option<Vec<String>>,
}

impl EnumSetWritable {
    /// These constants of the enum `class`. For Hadoop's bytes, give each once, in the order of
    /// their declaration.
    pub fn new(
        class: impl Into<ClassName>,
        constants: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self {
            class: class.into(),
            constants: Some(constants.into_iter().map(Into::into).collect()),
        }
    }

    /// The set of these values of a `#[writable(by_name, class = "...")]` enum.
    pub fn of<'a, T: Writable + 'a>(values: impl IntoIterator<Item = &'a T>) -> Result<Self> {
        let name = |value| from_slice::<String>(&to_vec(value)?);
        let mut declared = constants_of::<T>()?;
        let present = values.into_iter().map(name);
        let present = present.collect::<Result<std::collections::HashSet<_>>>()?;
        declared.retain(|name| present.contains(name));
        Ok(Self::new(ClassName::of::<T>(), declared))
    }

    /// The constants as values of a `by_name` enum, which must have the set's class.
    pub fn to_vec<T: ReadableOwned>(&self) -> Result<Vec<T>> {
        constants_of::<T>()?;
        let (found, wanted) = (&self.class, ClassName::of::<T>());
        if *found != wanted {
            let message = format!("the set's enum is {found:?}, not {wanted:?}");
            return Err(Error::custom(message));
        }
        self.iter().map(|name| from_slice(&to_vec(name)?)).collect()
    }

    /// The enum's Java class.
    pub fn element_class(&self) -> &str {
        &self.class
    }

    /// Whether Java wrote a null in place of a set. It has no constants.
    pub fn is_null(&self) -> bool {
        self.constants.is_none()
    }

    /// The names of the constants.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.into_iter()
    }

    /// Whether the set has the constant of this name.
    pub fn contains(&self, constant: &str) -> bool {
        self.iter().any(|name| name == constant)
    }

    /// How many constants there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no constants.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn set_class(&mut self, name: &[u8], offset: usize) -> Result<()> {
        if name.is_empty() || self.class.as_bytes() != name {
            self.class = ClassName::parse(name).map_err(|error| error.at(offset))?;
        }
        Ok(())
    }
}

/// The names of a `by_name` enum's variants, in the order of their declaration.
fn constants_of<T: Writable>() -> Result<Vec<String>> {
    match Layout::of::<T>() {
        Ok(Layout::Enum(names)) => Ok(names),
        _ => Err(Error::custom(format_args!(
            "`{}` is not an enum with `#[writable(by_name)]`",
            std::any::type_name::<T>()
        ))),
    }
}

impl IntoIterator for EnumSetWritable {
    type Item = String;
    type IntoIter = std::vec::IntoIter<String>;

    fn into_iter(self) -> Self::IntoIter {
        self.constants.unwrap_or_default().into_iter()
    }
}

impl<'a> IntoIterator for &'a EnumSetWritable {
    type Item = &'a str;
    type IntoIter = std::iter::Map<std::slice::Iter<'a, String>, fn(&String) -> &str>;

    fn into_iter(self) -> Self::IntoIter {
        let constants = self.constants.as_deref().unwrap_or_default();
        constants.iter().map(String::as_str)
    }
}

impl Writable for EnumSetWritable {
    const MIN_LEN: usize = 8;
    const CLASS: Option<&'static str> = Some(Builtin::EnumSet.class());

    #[inline]
    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        let null = || Error::custom("a null EnumSetWritable, which Hadoop would misread,");
        let constants = self.constants.as_ref().ok_or_else(null)?;
        if self.class.is_empty() {
            return Err(Error::custom("an EnumSetWritable that names no enum"));
        }
        out.write_len(constants.len())?;
        if constants.is_empty() {
            return self.class.as_bytes().encode(out);
        }
        let class = utf8::encode_str(&self.class);
        out.write_elements(constants, |name, out| {
            utf8::write_payload(out, &class)?;
            utf8::write_str(out, name)
        })
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        scope.mark_unordered::<Self>();
        Ok(Layout::EnumSet)
    }
}

impl<'de> Readable<'de> for EnumSetWritable {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut set = Self::default();
        set.decode_into(input)?;
        Ok(set)
    }

    #[inline]
    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        let mut constants = self.constants.take().unwrap_or_default();
        let written = input.read_nullable_len()?;
        let count = written.unwrap_or(0);
        constants.truncate(count);
        if count == 0 {
            let (offset, len) = (input.offset(), input.read_len()?);
            self.set_class(input.read_bytes(len)?, offset)?;
        }
        input.read_elements(count, 4, |input, index| {
            let (offset, class) = (input.offset(), utf8::read_payload(input)?);
            if index == 0 {
                self.set_class(class, offset)?;
            } else if class != self.class.as_bytes() {
                return Err(Error::custom("a set with constants of two enums").at(offset));
            }
            input.count_memory::<String>(crate::value::GROWTH)?;
            if index == constants.len() {
                constants.push(String::new());
            }
            utf8::read_str_into(&mut constants[index], input)
        })?;
        self.constants = written.map(|_| constants);
        Ok(())
    }
}

/// An empty set that names no enum. It can be decoded into, but encoding it is an error.
impl Default for EnumSetWritable {
    fn default() -> Self {
        Self {
            class: ClassName::from_static(""),
            constants: Some(Vec::new()),
        }
    }
}

/// Java's `toString`.
impl fmt::Display for EnumSetWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.constants {
            Some(constants) => write_list(f, ["[", "]"], constants),
            None => f.write_str("(null)"),
        }
    }
}
