//! The fields of structs and the variants of unions.

use std::sync::Arc;

use writable_core::layout::Integer;
use writable_core::{Cursor, Error, ErrorKind, Input, Result};

use super::{Names, Node, Scalar, Slot, Slots};

/// The fields of a struct or variant, as a format sees them.
#[derive(Debug)]
pub struct FieldList {
    pub(crate) all: Vec<Field>,
    pub(crate) names: Names,
    /// What each field is, if they are all scalars, as most are.
    pub(crate) scalars: Option<Box<[Scalar]>>,
    pub(crate) is_named: bool,
    /// The positions of the fields in the order that they are compared, if that is not their own.
    pub(crate) ranked: Option<Vec<usize>>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub node: Node,
    pub name: FieldName,
}

/// Which field of a struct or variant comes.
#[derive(Debug)]
pub struct FieldName {
    pub(crate) position: usize,
    pub(crate) name: Arc<str>,
    pub(crate) label: Option<Arc<str>>,
}

impl FieldName {
    /// Its place among the fields, from 0.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Its name, or its position in digits if it has none.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// Its name, if it has one.
    #[inline]
    pub fn label(&self) -> &Option<Arc<str>> {
        &self.label
    }
}

impl FieldList {
    /// How many fields there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether any has a name of its own.
    #[inline]
    pub fn is_named(&self) -> bool {
        self.is_named
    }

    /// Whether there is just one, and it has no name.
    #[inline]
    pub fn is_newtype(&self) -> bool {
        self.len() == 1 && !self.is_named
    }

    /// The fields in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &FieldName> {
        self.all.iter().map(|field| &field.name)
    }

    /// The position of the field of this name. The error suggests the nearest.
    #[inline]
    pub fn position(&self, name: &str) -> Result<usize> {
        self.names.require("field", name)
    }

    /// The error for input that has the field at `position` twice.
    #[cold]
    pub fn given_twice(&self, position: usize) -> Error {
        Error::custom(format_args!(
            "field {:?} is given twice",
            self.names[position]
        ))
    }

    /// Puts a field in front of the path of an error in its input, which has no place for a newtype.
    #[cold]
    pub(crate) fn blame(&self, field: &Field, error: Error) -> Error {
        if self.is_newtype() {
            error
        } else {
            error.in_field(&field.name.name)
        }
    }

    /// Calls `visit` on each field, and puts its name into an error.
    #[inline(always)]
    pub(crate) fn each(&self, mut visit: impl FnMut(&Field) -> Result<()>) -> Result<()> {
        for field in &self.all {
            visit(field).map_err(|error| error.in_field(&field.name.name))?;
        }
        Ok(())
    }
}

/// What chooses a variant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tag {
    Prefix(Integer),
    Field { slot: Slot, mask: i64 },
}

/// The variants of a union, by rising index.
#[derive(Debug)]
pub(crate) struct Union {
    pub tag: Tag,
    pub indexes: Vec<i64>,
    pub names: Names,
    pub variants: Vec<FieldList>,
    pub is_bare: bool,
}

impl Union {
    /// Reads the tag, and returns the variant's position.
    #[inline]
    pub fn read_position(&self, input: &mut Cursor<'_>, slots: &Slots) -> Result<usize> {
        let offset = input.offset();
        let index = match self.tag {
            Tag::Prefix(integer) => integer.read(input)?,
            Tag::Field { slot, mask } => slots[slot].get() & mask,
        };
        let found = self.indexes.binary_search(&index);
        found.map_err(|_| self.names.unknown("union", index.to_string()).at(offset))
    }
}

impl Names {
    /// The position of the `enum` constant of this name.
    #[inline]
    pub(crate) fn constant(&self, name: &[u8]) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let shown = String::from_utf8_lossy(&name[..name.len().min(80)]);
            self.unknown("", format!("{shown:?}"))
        })
    }

    #[cold]
    fn unknown(&self, word: &str, variant: String) -> Error {
        let more = if self.len() > 3 { ",..." } else { "" };
        let type_name = format!("{word}<{}{more}>", self[..self.len().min(3)].join(","));
        Error::new(ErrorKind::UnknownVariant { type_name, variant })
    }
}
