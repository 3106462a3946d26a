//! What Java's `toString` gives, which is also how a `Value` displays.

use writable_core::{Error, Result, utf8};
use writable_std::{DoubleWritable, FloatWritable, Value, wire};

use super::TextBuffer;
use super::buffer::PIECE_LEN;
use crate::events::{
    Consumer, Entries, Fields, Half, IntegerType, Items, Label, Part, Str, Variant,
};

/// Prints a value as `hadoop fs -text` does, in UTF-8. A struct is `{name=value, ...}`.
#[derive(Debug)]
pub struct JavaText<'a> {
    out: TextBuffer<'a>,
    /// The most entries that the Java object has held, if the whole value is a `MapWritable`.
    most_entries: usize,
    is_root: bool,
    /// The next object is an element of an array, which Java shows without its class.
    is_in_array: bool,
    /// The next value is all that a bare variant holds. Typed bytes print those with no spaces.
    is_typed_bytes: bool,
    unknown_class: Option<String>,
}

impl<'a> JavaText<'a> {
    /// Prints into `out`.
    #[inline]
    pub fn new(out: TextBuffer<'a>) -> Self {
        Self::reusing(out, 0)
    }

    /// Prints a `MapWritable` as Java does from a reused object that has earlier held
    /// `most_entries` entries. That object's hash table never shrinks, and the order depends on the
    /// table's size.
    #[inline]
    pub fn reusing(out: TextBuffer<'a>, most_entries: usize) -> Self {
        Self {
            out,
            most_entries,
            is_root: true,
            is_in_array: false,
            is_typed_bytes: false,
            unknown_class: None,
        }
    }

    /// What to give [`reusing`](Self::reusing) for the next value of the same file.
    #[inline]
    pub fn most_entries(&self) -> usize {
        self.most_entries
    }

    /// The unknown class that caused a container to be shown in hex.
    #[inline]
    pub fn unknown_class(&self) -> Option<&str> {
        self.unknown_class.as_deref()
    }

    /// Starts a value that holds others.
    #[inline]
    fn open(&mut self, bracket: &[u8]) -> Result<()> {
        (self.is_root, self.is_typed_bytes) = (false, false);
        self.out.make_room()?;
        self.out.put(bracket)
    }

    /// Comes before each element.
    #[inline]
    fn separate(&mut self, index: usize, comma: &[u8]) -> Result<()> {
        self.out.make_room()?;
        if index > 0 {
            self.out.put(comma)
        } else {
            Ok(())
        }
    }

    fn fields_between(&mut self, [open, close]: [u8; 2], fields: Fields<'_, '_>) -> Result<()> {
        self.open(&[open])?;
        fields.each(|name, field| {
            if name.position() > 0 {
                self.out.put(b", ")?;
            }
            if let Some(label) = name.label() {
                self.out.put_string(label.as_bytes())?;
                self.out.put(b"=")?;
            }
            field.feed(self)
        })?;
        self.out.put(&[close])
    }

    #[inline(never)]
    fn unusual_string(&mut self, text: Str<'_>) -> Result<()> {
        text.pieces().try_for_each(|piece| {
            self.out.make_room()?;
            self.out.put_string(piece.to_string_lossy().as_bytes())
        })
    }
}

impl Consumer for JavaText<'_> {
    fn null(&mut self) -> Result<()> {
        self.out.put(b"(null)")
    }

    fn absent(&mut self) -> Result<()> {
        self.out.put(b"null")
    }

    #[inline]
    fn boolean(&mut self, value: bool) -> Result<()> {
        self.out.put(if value { b"true" } else { b"false" })
    }

    #[inline]
    fn integer(&mut self, value: i64, kind: IntegerType) -> Result<()> {
        match kind {
            IntegerType::Char => self.out.display(Value::Char(value as u16)),
            _ => self.out.integer(value),
        }
    }

    fn unsigned_long(&mut self, value: u64) -> Result<()> {
        self.out.display(value)
    }

    fn float(&mut self, value: f32) -> Result<()> {
        self.out.display(FloatWritable(value))
    }

    fn double(&mut self, value: f64) -> Result<()> {
        self.out.display(DoubleWritable(value))
    }

    #[inline(always)]
    fn string(&mut self, text: Str<'_>) -> Result<()> {
        match text
            .as_utf8()
            .filter(|bytes| bytes.len() <= PIECE_LEN)
            .and_then(utf8::check)
        {
            Some(text) => self.out.put_string(text.as_bytes()),
            None => self.unusual_string(text),
        }
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.hex(bytes, !self.is_typed_bytes)
    }

    fn md5(&mut self, digest: &[u8; 16]) -> Result<()> {
        self.out.hex(digest, false)
    }

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        let comma: &[u8] = if items.is_tuple() { b"," } else { b", " };
        let is_in_array = self.is_in_array;
        self.open(b"[")?;
        items.each(|index, item| {
            self.separate(index, comma)?;
            self.is_in_array = is_in_array;
            item.feed(self)
        })?;
        self.out.put(b"]")
    }

    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        let mut most_entries = 0;
        if self.is_root {
            self.most_entries = self.most_entries.max(entries.hashed_len().unwrap_or(0));
            most_entries = self.most_entries;
        }
        self.open(b"{")?;
        entries
            .in_hash_order(most_entries)
            .each(|index, half, part| {
                match half {
                    Half::Key => self.separate(index, b", ")?,
                    Half::Value => self.out.put(b"=")?,
                }
                part.feed(self)
            })?;
        self.out.put(b"}")
    }

    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        self.fields_between(*b"{}", fields)
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        let list = variant.fields.list();
        if variant.is_bare && list.len() == 1 {
            self.is_typed_bytes = true;
            let result = variant.fields.each(|_, field| field.feed(self));
            self.is_typed_bytes = false;
            return result;
        }
        self.out.put_string(variant.name.as_bytes())?;
        if list.is_empty() {
            Ok(())
        } else {
            self.fields_between(*b"()", variant.fields)
        }
    }

    fn labelled(&mut self, label: Label<'_>, value: Part<'_, '_>) -> Result<()> {
        let is_in_array = std::mem::take(&mut self.is_in_array);
        self.is_root = false;
        match label {
            Label::Instance(_) | Label::Primitives(_) => value.feed(self),
            Label::EmptySlot(_) => value.skip(),
            Label::EnumSet(_) if value.is_absent() => value.skip().and_then(|()| self.null()),
            Label::EnumSet(_) => value.feed(self),
            Label::Object(class, kind) => {
                if !is_in_array {
                    self.out
                        .display(format_args!("OW[class={},value=", wire::class_text(class)))?;
                }
                self.is_in_array = kind == wire::ObjectKind::Array;
                match kind {
                    wire::ObjectKind::Void => value.skip().and_then(|()| self.absent())?,
                    _ => value.feed(self)?,
                }
                self.is_in_array = false;
                self.out.put(if is_in_array { b"" } else { b"]" })
            }
        }
    }

    fn unknown(&mut self, encoded: &[u8], error: Error) -> Result<()> {
        self.unknown_class = Some(super::unknown_class(error)?);
        self.bytes(encoded)
    }
}
