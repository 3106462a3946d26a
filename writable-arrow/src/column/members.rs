//! Fills a struct column's fields by name, since files and maps differ in which they have.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{DataType, Field};
use writable_core::{Error, Result};
use writable_layout::events::{Entries, FieldName, Fields, Half, Items, Part};

use super::{Column, SAMPLE_ALL, Values};
use crate::error::{excerpt, misfit};
use crate::forms::{InvalidUtf8, positional};

pub(super) struct Directory {
    positions: HashMap<Box<[u8]>, usize>,
    /// For each position in the last layout, its field's name and what that was found to be.
    recent: Vec<(Option<Arc<str>>, Option<usize>)>,
    /// Only some fields were asked for.
    skips_others: bool,
    /// Takes a map's key.
    key: Column,
}

impl Directory {
    fn new<'a>(owner: &Column, names: impl IntoIterator<Item = &'a str>) -> Box<Self> {
        let field = Arc::new(Field::new("key", DataType::Utf8, false));
        let key = Column::at(
            format!("{} (a key)", owner.path),
            &field,
            InvalidUtf8::Error,
            &owner.tally,
        );
        Box::new(Self {
            positions: names
                .into_iter()
                .map(|name| name.as_bytes().into())
                .zip(0..)
                .collect(),
            recent: Vec::new(),
            skips_others: false,
            key: key.expect("a column can hold strings"),
        })
    }

    #[inline(always)]
    fn find(&mut self, name: &FieldName) -> Option<usize> {
        match (self.recent.get(name.position()), name.label()) {
            (Some((Some(known), at)), Some(label)) if Arc::ptr_eq(known, label) => *at,
            (Some((None, at)), None) => *at,
            _ => self.learn(name.position(), name.label()),
        }
    }

    #[cold]
    fn learn(&mut self, position: usize, label: &Option<Arc<str>>) -> Option<usize> {
        let name = label
            .as_deref()
            .map_or_else(|| positional(position), String::from);
        let at = self.positions.get(name.as_bytes()).copied();
        self.recent.truncate(position);
        if self.recent.len() == position {
            self.recent.push((label.clone(), at));
        }
        at
    }
}

/// One row of a struct column, while it is being filled.
struct Row<'a> {
    directory: &'a mut Directory,
    fields: &'a mut [Column],
    path: &'a str,
    number: usize,
    filled: usize,
}

impl Row<'_> {
    #[inline(always)]
    fn fill(
        &mut self,
        at: Option<usize>,
        part: Part<'_, '_>,
        name: impl FnOnce(&Directory) -> String,
    ) -> Result<()> {
        match at.map(|at| &mut self.fields[at]) {
            Some(field) if field.len() == self.number => {
                self.filled += 1;
                field.feed(part)
            }
            None if self.directory.skips_others => part.skip(),
            _ => Err(self.has_no_room(at.is_some(), &name(self.directory))),
        }
    }

    #[cold]
    fn has_no_room(&self, is_repeated: bool, name: &str) -> Error {
        let (path, name) = (self.path, excerpt(name.as_bytes()));
        match is_repeated {
            true => misfit(path, format_args!("a map has the key {name} twice")),
            false => misfit(
                path,
                format_args!("{name} is new, and has no column; {SAMPLE_ALL}"),
            ),
        }
    }
}

impl Column {
    /// Makes this struct stand for a key or a value, whose fields with these `names` are its own.
    pub fn stand_for<'a>(
        &mut self,
        half: &str,
        names: impl IntoIterator<Item = &'a str>,
        skips_others: bool,
    ) {
        self.path = half.into();
        let mut directory = Directory::new(self, names);
        directory.skips_others = skips_others;
        self.directory = Some(directory);
    }

    /// Adds a row, in which the fields that `fill` passes over are null.
    #[inline(always)]
    fn push_row(&mut self, fill: impl FnOnce(&mut Row<'_>) -> Result<()>) -> Result<()> {
        if let (None, Values::Struct(fields)) = (&self.directory, &self.values) {
            self.directory = Some(Directory::new(
                self,
                fields.iter().map(|field| field.field.name().as_str()),
            ));
        }
        let number = self.len();
        let (Some(directory), Values::Struct(fields)) = (&mut self.directory, &mut self.values)
        else {
            return Err(self.wrong_kind("a struct, a tuple or a map"));
        };
        let mut row = Row {
            directory,
            fields,
            path: &self.path,
            number,
            filled: 0,
        };
        fill(&mut row)?;
        if row.filled < fields.len() {
            fields
                .iter_mut()
                .filter(|field| field.len() == number)
                .try_for_each(Self::push_null)?;
        }
        self.pushed()
    }

    #[inline]
    pub(super) fn push_fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        self.push_row(
            #[inline(always)]
            |row| {
                fields.each(
                    #[inline(always)]
                    |name, part| {
                        let at = row.directory.find(name);
                        row.fill(at, part, |_| name.as_str().into())
                    },
                )
            },
        )
    }

    pub(super) fn push_slots(&mut self, slots: Items<'_, '_>) -> Result<()> {
        self.push_row(|row| {
            slots.each(|position, part| {
                let known = row
                    .directory
                    .recent
                    .get(position)
                    .filter(|(label, _)| label.is_none())
                    .map(|(_, at)| *at);
                let at = known.unwrap_or_else(|| row.directory.learn(position, &None));
                row.fill(at, part, |_| positional(position))
            })
        })
    }

    pub(super) fn push_named_entries(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        self.push_row(|row| {
            entries.each(|_, half, part| {
                let directory = &mut *row.directory;
                if half == Half::Key {
                    directory.key.truncate(0);
                    return part.feed(&mut directory.key);
                }
                let at = directory.positions.get(directory.key.identity(0)).copied();
                row.fill(at, part, |directory| {
                    String::from_utf8_lossy(directory.key.identity(0)).into()
                })
            })
        })
    }

    /// Adds a row in which only the field `name` is not null.
    pub(super) fn push_one_of(
        &mut self,
        name: &str,
        push: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.push_row(|row| match row.directory.positions.get(name.as_bytes()) {
            Some(at) => push(&mut row.fields[*at]),
            None => Err(row.has_no_room(false, name)),
        })
    }

    pub(super) fn has_field(&self, name: &str) -> bool {
        matches!(&self.values, Values::Struct(fields) if fields.iter().any(|field| field.field.name() == name))
    }
}
