//! A cell, a row or a piece of JSON, seen as whatever a layout asks for.

use jiter::JsonValue;
use writable_core::{Error, Result};
use writable_layout::text::JsonReader;

use super::binding::comparable;
use crate::error::excerpt;
use crate::labels::{Inside, Labels};
use crate::lines::write_text;
use crate::view::{Cell, Members};

#[derive(Clone)]
pub(super) struct Datum<'a> {
    pub value: Value<'a>,
    /// It is from CSV, where an empty cell may be an empty string.
    pub is_text: bool,
    /// Those of its place, if the table was exported from records.
    pub labels: Option<&'a Labels>,
    /// How many of its labels have been written.
    pub labelled: usize,
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    Cell(Cell<'a>),
    /// A row, with the column for each of a struct's fields.
    Fields(&'a Members, &'a [Option<usize>], usize),
    /// Some columns of a row.
    Entries(&'a Members, &'a [(usize, String)], usize),
    Array(&'a [JsonValue<'a>]),
    Object(&'a [(std::borrow::Cow<'a, str>, JsonValue<'a>)]),
}

impl<'a> From<Cell<'a>> for Datum<'a> {
    #[inline]
    fn from(cell: Cell<'a>) -> Self {
        Self::new(Value::Cell(cell), false)
    }
}

impl<'a> From<&'a JsonValue<'a>> for Datum<'a> {
    fn from(json: &'a JsonValue<'a>) -> Self {
        let value = match json {
            JsonValue::Null => Value::Cell(Cell::Null),
            JsonValue::Bool(value) => Value::Cell(Cell::Boolean(*value)),
            JsonValue::Int(value) => Value::Cell(Cell::Integer((*value).into())),
            JsonValue::Float(value) => Value::Cell(Cell::Double(*value)),
            JsonValue::Str(text) => Value::Cell(Cell::Text(text.as_bytes())),
            JsonValue::Array(items) => Value::Array(items),
            JsonValue::Object(members) => Value::Object(members),
        };
        Self::new(value, false)
    }
}

impl<'a> Datum<'a> {
    #[inline]
    pub fn new(value: Value<'a>, is_text: bool) -> Self {
        Self {
            value,
            is_text,
            labels: None,
            labelled: 0,
        }
    }

    #[inline]
    pub fn with(self, labels: Option<&'a Labels>) -> Self {
        Self { labels, ..self }
    }

    /// The labels of a place inside this one.
    #[inline]
    pub fn inside(&self, how: Inside, name: &str) -> Option<&'a Labels> {
        self.labels?.get(how, name)
    }

    /// A reader of the cell, if it has JSON that names its own classes.
    #[inline]
    pub fn json(&self) -> Option<JsonReader<'a>> {
        self.labels.filter(|labels| labels.is_json)?;
        match self.value {
            Value::Cell(Cell::Text(text)) => Some(JsonReader::new(text)),
            Value::Cell(Cell::Null) => Some(JsonReader::new(b"null")),
            _ => None,
        }
    }

    /// The cell that it is. Of a mixed column, that is the one field that is set.
    #[inline(always)]
    pub fn cell(&self) -> Option<Cell<'a>> {
        match &self.value {
            Value::Cell(Cell::Struct(members, row)) if members.is_mixed => {
                Some(members.only_cell(*row))
            }
            Value::Cell(cell) => Some(cell.clone()),
            Value::Fields(..) | Value::Entries(..) | Value::Array(_) | Value::Object(_) => None,
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Cell(Cell::Null))
    }

    /// Gives `visit` the compound value that this is, which a string holds as JSON.
    #[inline]
    pub fn compound(&self, what: &str, visit: impl FnOnce(&Datum<'_>) -> Result<()>) -> Result<()> {
        match self.cell() {
            Some(Cell::Text(text)) => match JsonValue::parse(text, true) {
                Ok(json @ (JsonValue::Array(_) | JsonValue::Object(_))) => {
                    visit(&Datum::from(&json))
                }
                Ok(_) => self.is_not(format_args!("{what} in JSON")),
                Err(cause) => self.is_not(format_args!("{what} in JSON ({cause})")),
            },
            Some(cell) => visit(&Datum::from(cell).with(self.labels)),
            None => visit(self),
        }
    }

    /// The elements of a list.
    pub fn items(&self, what: &str, visit: &mut dyn FnMut(Datum<'_>) -> Result<()>) -> Result<()> {
        match &self.value {
            Value::Cell(Cell::List(items, rows)) => rows
                .clone()
                .try_for_each(|row| visit(items.get(row).into())),
            Value::Array(items) => items.iter().try_for_each(|item| visit(item.into())),
            _ => self.is_not(what),
        }
    }

    /// The members that have names, or `None` if this has none of its own.
    pub fn members(&self) -> Option<Vec<(&'a str, Datum<'a>)>> {
        let member = |members: &'a Members, at: usize, row| {
            Datum::new(Value::Cell(members.views[at].get(row)), self.is_text)
        };
        match self.value {
            Value::Cell(Cell::Struct(members, row)) => Some(
                (0..members.views.len())
                    .map(|at| (members.fields[at].name().as_str(), member(members, at, row)))
                    .collect(),
            ),
            Value::Entries(members, share, row) => Some(
                share
                    .iter()
                    .map(|(at, name)| (&**name, member(members, *at, row)))
                    .collect(),
            ),
            Value::Object(members) => Some(
                members
                    .iter()
                    .map(|(name, value)| (&**name, value.into()))
                    .collect(),
            ),
            Value::Cell(_) | Value::Fields(..) | Value::Array(_) => None,
        }
    }

    /// The parts of a list or a struct, without their names.
    pub fn parts(&self, what: &str, visit: &mut dyn FnMut(Datum<'_>) -> Result<()>) -> Result<()> {
        match self.members() {
            Some(members) => members
                .into_iter()
                .try_for_each(|(_, member)| visit(member)),
            None => self.items(what, visit),
        }
    }

    #[cold]
    pub fn is_not<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        let found = match (self.cell(), &self.value) {
            (Some(Cell::Null), _) if self.is_text => {
                "an empty cell; if that is no mistake, make the layout an option<...>".into()
            }
            (Some(Cell::Null), _) => {
                "a null; if that is no mistake, make the layout an option<...>".into()
            }
            (Some(cell), _) => {
                let mut text = Vec::new();
                write_text(&mut text, cell);
                excerpt(&text)
            }
            (None, Value::Array(_)) => "an array".into(),
            (None, Value::Object(_)) => "an object".into(),
            (None, _) => "several columns".into(),
        };
        Err(Error::custom(format_args!(
            "expected {what}, found {found}"
        )))
    }
}

/// Takes out the member with this name or, failing that, with one that is [`comparable`].
pub(super) fn take_member<'a>(
    members: &mut Vec<(&str, Datum<'a>)>,
    name: &str,
) -> Option<Datum<'a>> {
    let loosely = || {
        members
            .iter()
            .position(|(own, _)| comparable(own) == comparable(name))
    };
    let at = members
        .iter()
        .position(|(own, _)| *own == name)
        .or_else(loosely)?;
    Some(members.remove(at).1)
}
