//! Strings by `writeUTF`.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use super::{Compare, CompareRaw, Decode, Encode, java_string};
use crate::hash::HashRule;
use crate::layout::{NoLayout, Scope};
use crate::modified_utf8::{self, Units};
use crate::short;
use crate::{Cursor, Input, Layout, Output, Result, SliceInput, SortKey, hash};

/// `#[writable(utf)]`: a string by `writeUTF`, with `String.compareTo` and `String.hashCode`.
#[derive(Debug)]
pub struct Utf;

macro_rules! strings {
    ($($type:ty),*) => {$(
        impl Encode<$type> for Utf {
            const MIN_LEN: usize = 2;

            #[inline]
            fn encode<O: Output>(value: &$type, out: &mut O) -> Result<()> {
                out.write_utf(value)
            }

            fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
                Ok(Layout::Utf)
            }
        }

        impl Compare<$type> for Utf {
            #[inline]
            fn compare_to(a: &$type, b: &$type) -> Ordering {
                java_string::compare(a.as_bytes(), b.as_bytes())
            }

            #[inline]
            fn hash_code(value: &$type) -> i32 {
                hash::string(value)
            }

            fn hash_rule() -> HashRule {
                HashRule::Usual
            }

            #[inline]
            fn std_hash<H: Hasher>(value: &$type, state: &mut H) {
                value.hash(state);
            }
        }

        impl CompareRaw<$type> for Utf {
            #[inline]
            fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                Payload::read(a)?.compare(Payload::read(b)?)
            }

            #[inline(always)]
            fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                Payload::read(cursor)?.push_sort_key(key)
            }
        }
    )*};
}

strings!(String, Box<str>, Arc<str>, Rc<str>, Cow<'_, str>);

impl<'de> Decode<'de, String> for Utf {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<String> {
        input.read_utf().map(Cow::into_owned)
    }

    #[inline]
    fn decode_into<I: Input<'de>>(value: &mut String, input: &mut I) -> Result<()> {
        let len = input.read_u16()?;
        let offset = input.offset();
        modified_utf8::decode_into(value, input.read_bytes(len.into())?, offset)
    }

    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        Payload::read(input).map(drop)
    }
}

macro_rules! pointers {
    ($($pointer:ident),*) => {$(
        impl<'de> Decode<'de, $pointer<str>> for Utf {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<$pointer<str>> {
                input.read_utf().map($pointer::from)
            }

            #[inline]
            fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
                Payload::read(input).map(drop)
            }
        }
    )*};
}

pointers!(Box, Arc, Rc);

impl<'de: 'a, 'a> Decode<'de, Cow<'a, str>> for Utf {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Cow<'a, str>> {
        let Payload { bytes, offset } = Payload::read(input)?;
        modified_utf8::decode(bytes, offset)
    }

    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        Payload::read(input).map(drop)
    }
}

/// The bytes after the length. A UTF-16 unit can be encoded in several ways, so only ASCII can be
/// compared bytewise.
#[derive(Clone, Copy)]
pub struct Payload<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> Payload<'a> {
    #[inline(always)]
    fn read(input: &mut impl Input<'a>) -> Result<Self> {
        let len = input.read_u16()?;
        Ok(Self {
            offset: input.offset(),
            bytes: input.read_borrowed(len.into())?,
        })
    }

    #[inline]
    pub fn compare(self, other: Self) -> Result<Ordering> {
        if short::is_ascii(self.bytes) && short::is_ascii(other.bytes) {
            return Ok(short::compare(self.bytes, other.bytes));
        }
        self.compare_units(other)
    }

    fn compare_units(self, other: Self) -> Result<Ordering> {
        let mut a = Units::new(self.bytes, self.offset);
        let mut b = Units::new(other.bytes, other.offset);
        loop {
            let (a, b) = (a.next_unit()?, b.next_unit()?);
            if a != b || a.is_none() {
                return Ok(a.cmp(&b));
            }
        }
    }

    #[inline(always)]
    pub fn push_sort_key(self, key: &mut SortKey<'_>) -> Result<()> {
        if short::is_ascii(self.bytes) {
            key.push_bytes(self.bytes);
            return Ok(());
        }
        key.out_of_line(|key| self.push_units(key))
    }

    fn push_units(self, key: &mut SortKey<'_>) -> Result<()> {
        let mut units = Units::new(self.bytes, self.offset);
        while let Some(unit) = units.next_unit()? {
            if !key.is_full() {
                let (bytes, len) = modified_utf8::encode_unit(unit);
                key.push_unterminated(&bytes[..len]);
            }
        }
        key.push_u8(0);
        Ok(())
    }
}
