//! Splits a row of `LazySimpleSerDe` at its delimiters.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use writable_core::{Error, Result};

use super::{HiveTable, HiveType, RowFormat};
use crate::column::Column;
use crate::error::excerpt;
use crate::tally::{Change, Tally};

/// Up to this many keys of a map are compared one by one.
const FEW_KEYS: usize = 16;

/// Pushes rows to columns.
pub(crate) struct RowParser {
    table: Arc<HiveTable>,
    cells: CellParser,
}

pub(super) struct CellParser {
    pub format: RowFormat,
    is_lenient: bool,
    tally: Tally,
    /// For a cell that is unescaped, padded or decoded.
    pub buffer: Vec<u8>,
}

impl RowParser {
    pub fn new(table: Arc<HiveTable>, is_lenient: bool, tally: Tally) -> Self {
        let cells = CellParser {
            format: table.format.clone(),
            is_lenient,
            tally,
            buffer: Vec::new(),
        };
        Self { table, cells }
    }

    /// `places` gives the column for each of the table's, unless that one is not wanted.
    #[inline]
    pub fn push_row(
        &mut self,
        row: &[u8],
        places: &[Option<usize>],
        columns: &mut [Column],
    ) -> Result<()> {
        let decoded;
        let row = match self.cells.format.encoding {
            None => row,
            Some(encoding) => {
                let is_bad;
                (decoded, is_bad) = encoding.decode(row);
                if is_bad && !self.cells.tolerates(Change::Replaced) {
                    return Err(Error::custom(format_args!(
                        "the row is not valid {}; --lenient replaces its bad bytes",
                        encoding.name()
                    )));
                }
                decoded.as_bytes()
            }
        };
        let mut cells = self.cells.split(row, 0);
        for (at, (column, place)) in self.table.columns.iter().zip(places).enumerate() {
            let cell = self.cells.next_field(&mut cells, at + 1 == places.len());
            if let Some(place) = place {
                self.cells
                    .push(&column.kind, cell, 1, &mut columns[*place])?;
            }
        }
        match cells.rest {
            Some(extra) if !self.cells.tolerates(Change::ExtraCells) => {
                Err(Error::custom(format_args!(
                    "the row has more than the table's {} columns: {} is left; declare the others, or use --lenient, which drops them as Hive does",
                    places.len(),
                    excerpt(extra)
                )))
            }
            _ => Ok(()),
        }
    }

    /// Pushes the value that a partition's directory names.
    pub fn push_partition(
        &mut self,
        kind: &HiveType,
        value: &str,
        column: &mut Column,
    ) -> Result<()> {
        self.cells.push_scalar(kind, value.as_bytes(), None, column)
    }
}

/// The parts between one level's delimiters. Empty text has one, which is empty.
struct Parts<'a> {
    rest: Option<&'a [u8]>,
    separator: u8,
    escape: Option<u8>,
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.rest?;
        let end = match self.escape {
            None => find(self.separator, text),
            Some(escape) => find_unescaped(self.separator, escape, text),
        };
        self.rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    }
}

/// Most cells end before `memchr` would have started.
#[inline(always)]
fn find(byte: u8, text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let mut start = 0;
    while let Some(word) = text[start..].first_chunk() {
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(byte));
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zeros != 0 {
            return Some(start + zeros.trailing_zeros() as usize / 8);
        }
        start += 8;
        if start == 32 {
            return memchr::memchr(byte, &text[start..]).map(|at| start + at);
        }
    }
    text[start..]
        .iter()
        .position(|other| *other == byte)
        .map(|at| start + at)
}

fn find_unescaped(separator: u8, escape: u8, text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(separator, escape, text.get(at..)?)?;
        if text[at] == separator {
            return Some(at);
        }
        at += 2;
    }
}

impl CellParser {
    /// Whether to do as Hive does, which is then counted.
    pub fn tolerates(&self, change: Change) -> bool {
        if self.is_lenient {
            self.tally.add(change);
        }
        self.is_lenient
    }

    /// Fails, unless it may do as Hive does.
    #[cold]
    pub fn excuse(&self, change: Change, column: &Column, why: fmt::Arguments<'_>) -> Result<()> {
        let outcome = match change {
            _ if self.tolerates(change) => return Ok(()),
            Change::Nulled => "makes it NULL",
            Change::Shortened => "rounds or cuts it",
            _ => "drops it",
        };
        Err(column.misfit(format_args!("{why}; --lenient {outcome}, as Hive does")))
    }

    #[inline(always)]
    fn split<'a>(&self, text: &'a [u8], level: usize) -> Parts<'a> {
        Parts {
            rest: Some(text),
            separator: self.format.separators[level],
            escape: self.format.escape,
        }
    }

    #[inline(always)]
    fn next_field<'a>(&self, cells: &mut Parts<'a>, is_last: bool) -> Option<&'a [u8]> {
        match is_last && self.format.last_column_takes_rest {
            true => cells.rest.take(),
            false => cells.next(),
        }
    }

    #[inline(always)]
    fn present<'a>(&self, cell: Option<&'a [u8]>) -> Option<&'a [u8]> {
        let null = &self.format.null;
        cell.filter(|cell| cell.len() != null.len() || cell.first() != null.first() || cell != null)
    }

    /// A cell that is `None` is missing.
    #[inline(always)]
    fn push(
        &mut self,
        kind: &HiveType,
        cell: Option<&[u8]>,
        level: usize,
        column: &mut Column,
    ) -> Result<()> {
        match self.present(cell) {
            None => column.push_null(),
            Some(cell) if kind.is_nested() => self.push_nested(kind, cell, level, column),
            Some(cell) => self.push_scalar(kind, cell, self.format.escape, column),
        }
    }

    fn push_nested(
        &mut self,
        kind: &HiveType,
        cell: &[u8],
        level: usize,
        column: &mut Column,
    ) -> Result<()> {
        let mut parts = self.split(cell, level);
        match kind {
            HiveType::Array(_) | HiveType::Map(_) if cell.is_empty() => drop(column.items()?),
            HiveType::Array(item) => {
                let items = column.items()?;
                parts.try_for_each(|part| self.push(item, Some(part), level + 1, items))?;
            }
            HiveType::Map(pair) => self.push_entries(pair, parts, level + 1, column.items()?)?,
            HiveType::Struct(fields) => {
                for (at, (field, child)) in fields.iter().zip(column.fields()?).enumerate() {
                    let part = self.next_field(&mut parts, at + 1 == fields.len());
                    self.push(&field.kind, part, level + 1, child)?;
                }
                if let Some(extra) = parts.rest {
                    self.excuse(
                        Change::ExtraCells,
                        column,
                        format_args!("{} is left after the struct's last field", excerpt(extra)),
                    )?;
                }
            }
            HiveType::Union(kinds) => {
                let tag = parts.next().and_then(super::scalar::parse_integer);
                let Some(tag) = tag.filter(|tag| (0..kinds.len() as i64).contains(tag)) else {
                    return self.push_bad(kind, cell, column);
                };
                for (at, (kind, child)) in (0..).zip(kinds.iter().zip(column.fields()?)) {
                    self.push(kind, parts.rest.filter(|_| at == tag), level + 1, child)?;
                }
            }
            _ => return self.push_scalar(kind, cell, self.format.escape, column),
        }
        column.end_row()
    }

    /// Hive keeps the first entry of each key, and none whose key is null.
    fn push_entries(
        &mut self,
        [key_kind, value_kind]: &[HiveType; 2],
        parts: Parts<'_>,
        level: usize,
        entries: &mut Column,
    ) -> Result<()> {
        let first = entries.len();
        let mut many_keys: Option<HashSet<Vec<u8>>> = None;
        for entry in parts {
            let mut halves = self.split(entry, level);
            let (key, at) = (halves.next(), entries.len());
            let [keys, values] = entries.pair()?;
            let has_key = match self.present(key) {
                Some(key) => self.push_key(key_kind, key, keys)?,
                None => false,
            };
            let is_new = has_key && {
                let (key, mut earlier) =
                    (keys.identity(at), (first..at).map(|row| keys.identity(row)));
                match at - first {
                    ..FEW_KEYS => earlier.all(|other| other != key),
                    _ => (many_keys.get_or_insert_with(|| earlier.map(Vec::from).collect()))
                        .insert(key.into()),
                }
            };
            if is_new {
                self.push(value_kind, halves.rest, level + 1, values)?;
                entries.end_row()?;
            } else {
                keys.truncate(at);
                let fault = if has_key {
                    "repeats a key".into()
                } else {
                    format!("has no {key_kind} for a key")
                };
                self.excuse(
                    Change::DroppedEntry,
                    entries,
                    format_args!("the entry {} {fault}", excerpt(entry)),
                )?;
            }
        }
        Ok(())
    }
}
