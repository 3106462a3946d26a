//! From events to JSON.

use writable_core::{Error, Result};
use writable_std::Value;
use writable_std::wire::{self, Builtin};

use super::{ABSENT, CLASSES, COMPACT, ENTRIES, HEX, WHOLE_HEX, WRITABLE};
use crate::events::{Consumer, Entries, Fields, Half, IntegerType, Items, Label, ObjectKind, Part};
use crate::events::{Str, Variant};
use crate::text::TextBuffer;

/// Writes a value as JSON on one line, from which a [`JsonReader`](super::JsonReader) gets the same
/// bytes back. Call [`finish`](Self::finish) after the value.
///
/// ```
/// use writable_core::Options;
/// use writable_layout::RuntimeLayout;
/// use writable_layout::text::{JsonWriter, TextBuffer};
///
/// let layout: RuntimeLayout = "url:text,hits:vlong".parse()?;
/// let mut json = Vec::new();
/// let mut writer = JsonWriter::new(TextBuffer::new(&mut json, 1 << 20));
/// layout.walk(b"\x05a.org\x03", Options::DEFAULT, &mut writer)?;
/// writer.finish();
/// assert_eq!(json, br#"{"url":"a.org","hits":3}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct JsonWriter<'a> {
    /// Each value is followed by a comma, which a closing bracket replaces.
    pub(super) out: TextBuffer<'a>,
    /// What the next string is.
    place: Place,
    unknown_class: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Value,
    Name,
    /// A key of a `MapWritable`, where `$` starts the members with a meaning of their own.
    EscapedName,
    /// A value that goes under this name if it is not a JSON string.
    Tagged(&'static str),
}

impl<'a> JsonWriter<'a> {
    /// Writes into `out`.
    #[inline]
    pub fn new(out: TextBuffer<'a>) -> Self {
        Self {
            out,
            place: Place::Value,
            unknown_class: None,
        }
    }

    /// Ends the value, and returns any unknown class that caused a container to be shown in hex.
    #[inline]
    pub fn finish(self) -> Option<String> {
        self.out.bytes.pop_if(|last| *last == b',');
        self.unknown_class
    }

    /// `{"name":...}`.
    fn only_member(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.open(b'{')?;
        self.quote(name.into(), b':')?;
        write(self)?;
        self.close(b'}')
    }

    #[inline(never)]
    fn placed_string(&mut self, text: Str<'_>) -> Result<()> {
        match std::mem::replace(&mut self.place, Place::Value) {
            Place::EscapedName if text.as_stored().starts_with(b"$") => {
                self.quote(Str::text(&[b"$", text.as_stored()].concat()), b':')
            }
            Place::Name | Place::EscapedName => self.quote(text, b':'),
            Place::Tagged(tag) if text.exact().is_none() => {
                self.only_member(tag, |writer| writer.opaque(text.as_stored()))
            }
            Place::Value | Place::Tagged(_) => self.quote(text, b','),
        }
    }

    /// A number that is bare if it would be read back as the same type, and otherwise under `tag`.
    fn number_or_tagged(&mut self, tag: &str, number: Part<'_, '_>) -> Result<()> {
        let mut value = Value::Null;
        number.feed(&mut value)?;
        match value {
            Value::Long(number) if i32::try_from(number).is_err() => self.whole(number),
            Value::Long(number) => self.only_member(tag, |writer| writer.whole(number)),
            Value::Double(number) if number.is_finite() => self.double(number),
            other => self.only_member(tag, |writer| {
                writer.double(other.as_f64().unwrap_or(f64::NAN))
            }),
        }
    }

    /// A value of any class: bare if it would be read back as that class, and otherwise tagged.
    #[inline]
    fn instance(&mut self, class: &str, value: Part<'_, '_>) -> Result<()> {
        match Builtin::named(class.as_bytes()) {
            Some(Builtin::Null | Builtin::Boolean | Builtin::Int | Builtin::Map) => {
                value.feed(self)
            }
            Some(Builtin::Text) => {
                if self.place == Place::Value {
                    self.place = Place::Tagged("$text");
                }
                value.feed(self)
            }
            Some(Builtin::Long) => self.number_or_tagged("$long", value),
            Some(Builtin::Double) => self.number_or_tagged("$double", value),
            builtin => {
                let word = builtin.and_then(|builtin| builtin.layout().word());
                self.only_member(&["$", word.unwrap_or(class)].concat(), |writer| {
                    value.feed(writer)
                })
            }
        }
    }

    /// Bare if it would be read back as it is, and otherwise under its declared class.
    fn object(&mut self, class: &str, kind: ObjectKind, content: Part<'_, '_>) -> Result<()> {
        match (kind, class) {
            (ObjectKind::Primitive, "boolean" | "int") => content.feed(self),
            (ObjectKind::Primitive, "long" | "double") => self.number_or_tagged(class, content),
            (ObjectKind::String, _) => {
                self.place = Place::Tagged(wire::STRING);
                content.feed(self)
            }
            (ObjectKind::CompactArray, _) => {
                self.only_member(COMPACT, |writer| content.feed(writer))
            }
            (ObjectKind::Void, _) => self.only_member(class, |writer| {
                content.skip()?;
                writer.out.put(b"[],")
            }),
            (ObjectKind::Writable, _) => self.only_member(class, |writer| {
                writer.only_member(WRITABLE, |writer| content.feed(writer))
            }),
            (
                ObjectKind::Null | ObjectKind::Primitive | ObjectKind::Enum | ObjectKind::Array,
                _,
            ) => self.only_member(class, |writer| content.feed(writer)),
        }
    }

    /// `[[key,value],...]`.
    fn pairs(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        self.open(b'[')?;
        entries.each(|_, half, part| match half {
            Half::Key => self.open(b'[').and_then(|()| part.feed(self)),
            Half::Value => part.feed(self).and_then(|()| self.close(b']')),
        })?;
        self.close(b']')
    }
}

impl Consumer for JsonWriter<'_> {
    #[inline]
    fn null(&mut self) -> Result<()> {
        self.out.put(b"null,")
    }

    #[inline]
    fn absent(&mut self) -> Result<()> {
        self.null()
    }

    #[inline]
    fn boolean(&mut self, value: bool) -> Result<()> {
        self.out.put(if value { b"true," } else { b"false," })
    }

    #[inline]
    fn integer(&mut self, value: i64, _: IntegerType) -> Result<()> {
        self.whole(value)
    }

    fn unsigned_long(&mut self, value: u64) -> Result<()> {
        self.out.display(format_args!("{value},"))
    }

    fn float(&mut self, value: f32) -> Result<()> {
        match value.is_finite() {
            true => self.by_crate(b',', |json| json.write_f32(value)),
            false => self.double(value.into()),
        }
    }

    fn double(&mut self, value: f64) -> Result<()> {
        match value {
            f64::INFINITY => self.out.put(br#""Infinity","#),
            f64::NEG_INFINITY => self.out.put(br#""-Infinity","#),
            _ if value.is_nan() => self.out.put(br#""NaN","#),
            _ => self.by_crate(b',', |json| json.write_f64(value)),
        }
    }

    #[inline(always)]
    fn string(&mut self, text: Str<'_>) -> Result<()> {
        match self.place {
            Place::Value => self.quote(text, b','),
            _ => self.placed_string(text),
        }
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.put(b"\"")?;
        self.out.hex(bytes, false)?;
        self.out.put(b"\",")
    }

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        self.open(b'[')?;
        items.each(|_, item| self.out.make_room().and_then(|()| item.feed(self)))?;
        self.close(b']')
    }

    /// An object if every key is a string, and otherwise pairs.
    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        let (is_labelled, has_names) = (entries.is_labelled(), entries.has_string_keys()?);
        if !is_labelled && !has_names {
            return self.pairs(entries);
        }
        self.open(b'{')?;
        if let Some(classes) = entries.unusual_classes() {
            self.quote(CLASSES.into(), b':')?;
            self.open(b'{')?;
            for (id, class) in classes {
                self.out.display(format_args!("\"{id}\":"))?;
                self.quote(class.into(), b',')?;
            }
            self.close(b'}')?;
        }
        if has_names {
            entries.each(|_, half, part| {
                if half == Half::Key {
                    self.out.make_room()?;
                    self.place = if is_labelled {
                        Place::EscapedName
                    } else {
                        Place::Name
                    };
                }
                part.feed(self)
            })?;
        } else {
            self.quote(ENTRIES.into(), b':')?;
            self.pairs(entries)?;
        }
        self.close(b'}')
    }

    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        if !fields.list().is_named() {
            self.open(b'[')?;
            fields.each(|_, field| field.feed(self))?;
            return self.close(b']');
        }
        self.open(b'{')?;
        fields.each(|name, field| {
            self.quote(name.as_str().into(), b':')?;
            field.feed(self)
        })?;
        self.close(b'}')
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        let Variant { name, fields, .. } = variant;
        match fields.list() {
            list if list.is_empty() => self.quote((&**name).into(), b','),
            list if list.is_newtype() => {
                self.only_member(name, |writer| fields.each(|_, x| x.feed(writer)))
            }
            _ => self.only_member(name, |writer| writer.fields(fields)),
        }
    }

    #[inline]
    fn labelled(&mut self, label: Label<'_>, value: Part<'_, '_>) -> Result<()> {
        match label {
            Label::Instance(class) => self.instance(class, value),
            Label::Object(class, kind) => self.object(class, kind, value),
            Label::EmptySlot(class) => {
                value.skip()?;
                self.only_member(ABSENT, |writer| writer.quote(class.into(), b','))
            }
            Label::Primitives(name) | Label::EnumSet(name) => {
                self.only_member(name, |writer| value.feed(writer))
            }
        }
    }

    /// `{"hex":"01ff"}`.
    fn opaque(&mut self, encoded: &[u8]) -> Result<()> {
        self.only_member(HEX, |writer| writer.bytes(encoded))
    }

    fn unknown(&mut self, encoded: &[u8], error: Error) -> Result<()> {
        self.unknown_class = Some(crate::text::unknown_class(error)?);
        self.only_member(WHOLE_HEX, |writer| writer.bytes(encoded))
    }
}
