//! `UTF8`, the string class that came before `Text`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use writable_core::layout::{NoLayout, Scope};
use writable_core::{
    Cursor, ErrorKind, Input, Layout, Output, RawComparator, Readable, Result, SliceInput, SortKey,
    Writable, WritableComparable, modified_utf8,
};

use crate::builtin::Builtin;
use crate::bytes::bytewise_key;

/// Hadoop's old string class, which old files and every [`ObjectWritable`](crate::ObjectWritable)
/// still hold: a `u16` length, then each UTF-16 unit in one to three bytes. It orders bytewise.
///
/// Hadoop truncates a string to 21,845 units. This type keeps it whole, and refuses to encode more
/// than 65,535 bytes.
///
/// ```
/// let text = writable_std::UTF8::from("hé");
/// assert_eq!(writable_core::to_vec(&text)?, b"\x00\x03h\xc3\xa9");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UTF8(Vec<u8>);

impl UTF8 {
    /// A string from the bytes that follow its length, unchecked, as Hadoop reads them.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// The bytes, without their length prefix.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The text, unless the bytes are malformed or hold half of a surrogate pair.
    pub fn to_str(&self) -> Result<Cow<'_, str>> {
        decode_str(&self.0, 0)
    }

    /// The text, with `?` for half of a surrogate pair, as Java prints it, and U+FFFD where Java
    /// would throw.
    pub fn to_string_lossy(&self) -> Cow<'_, str> {
        if let Ok(text) = str::from_utf8(&self.0) {
            return Cow::Borrowed(text);
        }
        let characters = char::decode_utf16(units(&self.0));
        characters.map(|unit| unit.unwrap_or('?')).collect()
    }
}

/// Decodes as `UTF8.readChars` does, which never checks a continuation byte.
fn units(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    while let Some(&lead) = bytes.first() {
        let (len, bits) = match lead {
            ..0x80 => (1, lead),
            0xc0..0xe0 => (2, lead & 0x1f),
            0xe0..0xf0 => (3, lead & 0x0f),
            0xf0..0xf8 => (4, lead & 0x07),
            _ => (usize::MAX, 0),
        };
        let (code, len) = match bytes.get(1..len) {
            Some(tail) => {
                let push = |code: u32, byte: &u8| code << 6 | u32::from(byte & 0x3f);
                (tail.iter().fold(bits.into(), push), len)
            }
            None => (char::REPLACEMENT_CHARACTER.into(), 1),
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => {
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            }
        }
        bytes = &bytes[len..];
    }
    units
}

#[inline]
fn decode_str(bytes: &[u8], offset: usize) -> Result<Cow<'_, str>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(Cow::Borrowed(text)),
        Err(_) => modified_utf8::decode(bytes, offset),
    }
}

#[inline]
pub(crate) fn encode_str(text: &str) -> Cow<'_, [u8]> {
    // Only a character above U+FFFF is written otherwise than in UTF-8.
    if text.is_ascii() || text.bytes().all(|byte| byte < 0xf0) {
        return Cow::Borrowed(text.as_bytes());
    }
    let forms = text.encode_utf16().map(modified_utf8::encode_unit);
    let bytes = forms.flat_map(|(bytes, len)| bytes.into_iter().take(len));
    Cow::Owned(bytes.collect())
}

/// `UTF8.writeString`.
#[inline]
pub(crate) fn write_str(out: &mut impl Output, text: &str) -> Result<()> {
    write_payload(out, &encode_str(text))
}

#[inline]
pub(crate) fn write_payload(out: &mut impl Output, bytes: &[u8]) -> Result<()> {
    let (len, max) = (bytes.len(), u16::MAX.into());
    out.write_u16(u16::try_from(len).map_err(|_| ErrorKind::TooLong { len, max })?)?;
    out.write_bytes(bytes)
}

#[inline]
pub(crate) fn read_payload<'de>(input: &mut impl Input<'de>) -> Result<&[u8]> {
    let len = input.read_u16()?;
    input.read_bytes(len.into())
}

/// `UTF8.readString`, into a string whose allocation it reuses.
#[inline]
pub(crate) fn read_str_into<'de>(text: &mut String, input: &mut impl Input<'de>) -> Result<()> {
    let offset = input.offset() + size_of::<u16>();
    let bytes = read_payload(input)?;
    if text.as_bytes() != bytes {
        text.clear();
        text.push_str(&decode_str(bytes, offset)?);
    }
    Ok(())
}

impl Writable for UTF8 {
    const MIN_LEN: usize = 2;
    const CLASS: Option<&'static str> = Some(Builtin::Utf8.class());

    #[inline]
    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        write_payload(out, &self.0)
    }

    fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
        Ok(Layout::Utf8)
    }
}

impl<'de> Readable<'de> for UTF8 {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        read_payload(input).map(Self::from_bytes)
    }

    #[inline]
    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        read_payload(input)?.clone_into(&mut self.0);
        Ok(())
    }

    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        read_payload(input).map(drop)
    }
}

bytewise_key!(UTF8);

impl RawComparator for UTF8 {
    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        Ok(read_payload(a)?.compare_to(read_payload(b)?))
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        key.push_bytes(read_payload(cursor)?);
        Ok(())
    }
}

impl From<&str> for UTF8 {
    fn from(text: &str) -> Self {
        Self(encode_str(text).into_owned())
    }
}

impl From<String> for UTF8 {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl PartialEq<str> for UTF8 {
    fn eq(&self, other: &str) -> bool {
        self.0 == *encode_str(other)
    }
}

impl PartialEq<&str> for UTF8 {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

/// Java's `toString`.
impl fmt::Display for UTF8 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_string_lossy())
    }
}

impl fmt::Debug for UTF8 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_str() {
            Ok(text) => write!(f, "UTF8({text:?})"),
            Err(_) => write!(f, "UTF8(b\"{}\")", self.0.escape_ascii()),
        }
    }
}
