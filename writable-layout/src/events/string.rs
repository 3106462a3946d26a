//! A string in any of Java's and Hadoop's encodings.

use std::borrow::Cow;

use writable_core::{Error, ErrorKind, Result, modified_utf8};
use writable_std::{Text, UTF8};

/// The type that holds a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StringType {
    /// A `Text`: any bytes, which are meant to be UTF-8.
    Text,
    /// A Java `String`.
    String,
    /// The old `UTF8` class.
    Utf8,
}

/// How the characters of a string are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charset {
    Text,
    /// A `String` in UTF-8.
    Standard,
    /// A `String` by `writeUTF`.
    Modified,
    /// The old `UTF8` class.
    Old,
    /// From a producer: whatever the layout stores.
    Stored,
}

/// A string as it is stored. It may not be valid Unicode: a `Text` holds any bytes, and a Java
/// `String` may hold half of a surrogate pair.
#[derive(Clone, Copy, Debug)]
pub struct Str<'a> {
    bytes: &'a [u8],
    charset: Charset,
    offset: usize,
}

impl<'a> Str<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8], charset: Charset, offset: usize) -> Self {
        Self {
            bytes,
            charset,
            offset,
        }
    }

    /// For a producer: the bytes to store, in whatever encoding the layout has. Use it to write
    /// back a string for which [`exact`](Self::exact) gave no text.
    #[inline]
    pub fn stored(bytes: &'a [u8]) -> Self {
        Self::new(bytes, Charset::Stored, 0)
    }

    /// For a producer: bytes that are meant to be UTF-8, and are checked if the layout needs that.
    #[inline]
    pub fn text(bytes: &'a [u8]) -> Self {
        Self::new(bytes, Charset::Text, 0)
    }

    /// The type that holds it.
    #[inline]
    pub fn kind(self) -> StringType {
        match self.charset {
            Charset::Text | Charset::Stored => StringType::Text,
            Charset::Standard | Charset::Modified => StringType::String,
            Charset::Old => StringType::Utf8,
        }
    }

    /// The bytes as they are stored, without their length.
    #[inline]
    pub fn as_stored(self) -> &'a [u8] {
        self.bytes
    }

    /// The stored bytes, if their encoding is plain UTF-8. They are not checked.
    #[inline]
    pub fn as_utf8(self) -> Option<&'a [u8]> {
        match self.charset {
            Charset::Text | Charset::Standard | Charset::Stored => Some(self.bytes),
            Charset::Modified | Charset::Old => None,
        }
    }

    /// The text, or an error if it is not valid Unicode.
    #[inline]
    pub fn to_str(self) -> Result<Cow<'a, str>> {
        match (self.charset, writable_core::utf8::check(self.bytes)) {
            (Charset::Modified, _) | (Charset::Old, None) => {
                modified_utf8::decode(self.bytes, self.offset)
            }
            (_, Some(text)) => Ok(text.into()),
            (_, None) => Err(Error::new(ErrorKind::InvalidUtf8).at(self.offset)),
        }
    }

    /// The text, if storing it again would give the same bytes.
    #[inline]
    pub fn exact(self) -> Option<Cow<'a, str>> {
        let text = self.to_str().ok()?;
        let is_exact = match self.charset {
            Charset::Text | Charset::Standard | Charset::Stored => true,
            Charset::Modified => *modified_utf8::encode(&text) == *self.bytes,
            Charset::Old => self.bytes.is_ascii() || UTF8::from(&*text).as_bytes() == self.bytes,
        };
        is_exact.then_some(text)
    }

    /// The text as Java prints it, with U+FFFD or `?` for what is not valid.
    pub fn to_string_lossy(self) -> Cow<'a, str> {
        self.to_str().unwrap_or_else(|_| match self.charset {
            Charset::Modified => modified_utf8::decode_lossy(self.bytes, 0).unwrap_or_default(),
            Charset::Old => UTF8::from_bytes(self.bytes).to_string().into(),
            Charset::Text | Charset::Standard | Charset::Stored => {
                Text::from(self.bytes).to_string().into()
            }
        })
    }

    /// The string in pieces of a bounded size, which end where characters do.
    pub(crate) fn pieces(self) -> impl Iterator<Item = Self> {
        let mut rest = self.bytes;
        // The other encodings usually have a short length in front, and must stay whole.
        let most = self
            .as_utf8()
            .map_or(usize::MAX, |_| crate::text::PIECE_LEN);
        std::iter::from_fn(move || {
            let is_boundary = |&end: &usize| rest.get(end).is_none_or(|byte| byte & 0xc0 != 0x80);
            let len = most.min(rest.len());
            let bytes;
            (bytes, rest) = rest.split_at((len..len + 3).find(is_boundary).unwrap_or(len + 3));
            (len > 0).then_some(Self { bytes, ..self })
        })
    }

    /// The bytes that stand for this string in `charset`.
    #[inline]
    pub(crate) fn encode_as(self, charset: Charset) -> Result<Cow<'a, [u8]>> {
        match (self.charset, charset) {
            (Charset::Stored, Charset::Modified) => modified_utf8::check(self.bytes, 0)?,
            (Charset::Stored, _)
            | (Charset::Text | Charset::Standard, Charset::Text | Charset::Standard) => {}
            (own, _) if own == charset => {}
            _ => return self.transcode(charset),
        }
        Ok(self.bytes.into())
    }

    fn transcode(self, charset: Charset) -> Result<Cow<'a, [u8]>> {
        Ok(match (self.to_str()?, charset) {
            (Cow::Borrowed(text), Charset::Modified) => modified_utf8::encode(text),
            (text, Charset::Modified) => modified_utf8::encode(&text).into_owned().into(),
            (text, Charset::Old) => UTF8::from(&*text).as_bytes().to_vec().into(),
            (text, _) => text.into_owned().into_bytes().into(),
        })
    }
}

impl<'a> From<&'a str> for Str<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::new(text.as_bytes(), Charset::Standard, 0)
    }
}
