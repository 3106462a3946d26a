//! Which columns make the key and the value.

use std::sync::Arc;

use arrow_schema::{DataType as ArrowType, Field, Schema};
use writable_core::Options;
use writable_io::Result;
use writable_layout::RuntimeLayout;
use writable_layout::events::{DataType, Dynamic, FieldType, Producer};

use super::RecordOptions;
use super::datum::{Datum, Value};
use super::layouts::HalfType;
use crate::error::{listed, refused};
use crate::table::{Half, Origin, positions};
use crate::view::{Cell, Members};

/// The positions of the columns that make the key, or the value.
pub(super) type Share = Vec<usize>;

#[derive(Debug)]
pub(super) enum Binding {
    Nothing,
    Whole(usize),
    /// The column for each of a struct's fields, if it has one.
    Fields(Vec<Option<usize>>),
    /// Columns that are the entries of a map or the slots of a tuple, each with its key.
    Entries(Vec<(usize, String)>),
}

impl Binding {
    pub fn uses(&self, column: usize) -> bool {
        match self {
            Self::Nothing => false,
            Self::Whole(at) => *at == column,
            Self::Fields(places) => places.contains(&Some(column)),
            Self::Entries(share) => share.iter().any(|(at, _)| *at == column),
        }
    }

    /// Whether it has no entries or slots but those that were exported from `half`.
    pub fn is_all_from(&self, half: Half, schema: &Schema) -> bool {
        let is_own = |at| Origin::of(schema.field(at)).and_then(|own| own.half()) == Some(half);
        match self {
            Self::Entries(share) => share.iter().all(|(at, _)| is_own(*at)),
            Self::Nothing | Self::Whole(_) | Self::Fields(_) => true,
        }
    }

    /// The columns whose field can never be an empty string, so that an empty cell means null.
    pub fn never_blank(&self, layout: &RuntimeLayout) -> Vec<usize> {
        fn may_be_blank(kind: &DataType) -> bool {
            match kind {
                DataType::Optional(inner) => may_be_blank(inner),
                DataType::Either(first, second) => may_be_blank(first) || may_be_blank(second),
                _ => matches!(
                    kind,
                    DataType::String(_) | DataType::Bytes | DataType::Dynamic(Dynamic::Instance)
                ),
            }
        }
        match (self, layout.data_type()) {
            (Self::Whole(at), Ok(kind)) if !may_be_blank(&kind) => vec![*at],
            (Self::Fields(places), Ok(DataType::Struct(fields))) => {
                let typed = places
                    .iter()
                    .zip(fields)
                    .filter(|(_, field)| !may_be_blank(&field.data_type));
                typed.filter_map(|(at, _)| *at).collect()
            }
            _ => Vec::new(),
        }
    }

    #[inline]
    pub fn encode(
        &self,
        columns: &Members,
        row: usize,
        is_text: bool,
        half: &HalfType,
        options: &Options,
        out: &mut Vec<u8>,
    ) -> writable_core::Result<()> {
        let value = match self {
            Self::Nothing => Value::Cell(Cell::Null),
            Self::Whole(at) => Value::Cell(columns.views[*at].get(row)),
            Self::Fields(places) => Value::Fields(columns, places, row),
            Self::Entries(share) => Value::Entries(columns, share, row),
        };
        let mut datum = Datum::new(value, is_text).with(half.labels.as_ref());
        match datum.is_encoded()? {
            true => datum.bytes(out),
            false => half.layout.encode(&mut datum, options, out),
        }
    }
}

/// A name without what differs between a header and a field: letter case, spaces and underscores.
pub(crate) fn comparable(name: &str) -> String {
    let letters = name
        .chars()
        .filter(|letter| !(letter.is_whitespace() || matches!(letter, '_' | '-')));
    letters.flat_map(char::to_lowercase).collect()
}

fn fields_of(layout: Option<&RuntimeLayout>) -> Vec<FieldType> {
    match layout.map(RuntimeLayout::data_type) {
        Some(Ok(DataType::Struct(fields))) => fields,
        _ => Vec::new(),
    }
}

/// The names that a CSV header may have.
#[cfg(feature = "files")]
pub(super) fn expected_names(options: &RecordOptions) -> std::collections::HashSet<String> {
    let picked = options
        .columns
        .iter()
        .chain(&options.key_columns)
        .flatten()
        .map(|name| comparable(name));
    let mut names: std::collections::HashSet<_> = picked.collect();
    for (half, layout) in Half::BOTH.into_iter().zip(&options.layouts) {
        names.insert(half.word().into());
        for name in fields_of(layout.as_ref())
            .into_iter()
            .filter_map(|field| field.name)
        {
            names.extend([
                comparable(&name),
                comparable(&format!("{}{name}", half.word())),
            ]);
        }
    }
    names
}

/// The column for a field: `key_id` if there is one, and otherwise `id`.
fn find(schema: &Schema, among: &[usize], half: Half, name: &str) -> Option<usize> {
    let first =
        |is_it: &dyn Fn(&Field) -> bool| among.iter().copied().find(|at| is_it(schema.field(*at)));
    let prefixed = format!("{}_{name}", half.word());
    first(&|field| Origin::of(field) == Some(Origin::Field(half, name.into())))
        .or_else(|| first(&|field| *field.name() == prefixed))
        .or_else(|| first(&|field| field.name() == name))
        .or_else(|| first(&|field| comparable(field.name()) == comparable(&prefixed)))
        .or_else(|| first(&|field| comparable(field.name()) == comparable(name)))
}

/// The column for each field. Names that match exactly are placed first.
fn place(schema: &Schema, among: &[usize], half: Half, fields: &[FieldType]) -> Vec<Option<usize>> {
    let (mut left, mut places) = (among.to_vec(), vec![None; fields.len()]);
    let has_own_column = |name: &Arc<str>| schema.index_of(name).is_ok();
    let mut named: Vec<_> = fields
        .iter()
        .enumerate()
        .filter_map(|(at, field)| Some((at, field.name.as_ref()?)))
        .collect();
    named.sort_by_key(|(_, name)| (!has_own_column(name), !name.starts_with(half.word())));
    for (at, name) in named {
        places[at] = find(schema, &left, half, name);
        left.retain(|column| Some(*column) != places[at]);
    }
    places
}

/// The columns that are not left out on purpose.
fn usable(schema: &Schema, options: &RecordOptions) -> Result<Share> {
    options.columns.as_ref().map_or_else(
        || Ok((0..schema.fields().len()).collect()),
        |names| positions(schema, names),
    )
}

pub(super) fn share(
    schema: &Schema,
    layouts: [Option<&RuntimeLayout>; 2],
    options: &RecordOptions,
) -> Result<[Share; 2]> {
    let pool = usable(schema, options)?;
    let key = match &options.key_columns {
        Some(names) => positions(schema, names)?,
        None => key_share(schema, &pool, layouts),
    };
    let value = pool.into_iter().filter(|at| !key.contains(at)).collect();
    Ok([key, value])
}

fn key_share(schema: &Schema, pool: &[usize], [key, value]: [Option<&RuntimeLayout>; 2]) -> Share {
    let those = |is_it: &dyn Fn(&Field) -> bool| {
        pool.iter()
            .copied()
            .filter(|at| is_it(schema.field(*at)))
            .collect::<Share>()
    };
    let fields = fields_of(key);
    let has_key_field = fields
        .iter()
        .any(|field| field.name.as_deref() == Some("key"));
    let by_position = || {
        let of_value = place(schema, pool, Half::Value, &fields_of(value));
        let free = pool
            .iter()
            .copied()
            .filter(|at| !of_value.contains(&Some(*at)));
        let is_named = fields.iter().any(|field| field.name.is_some());
        free.take(if key.is_none() || is_named {
            0
        } else {
            fields.len().max(1)
        })
        .collect()
    };
    if key.is_some_and(|key| key.data_type().is_ok_and(|kind| kind == DataType::Null)) {
        return Share::new();
    }
    let choices = [
        those(&|field| Origin::of(field).and_then(|origin| origin.half()) == Some(Half::Key)),
        those(&|field| {
            !has_key_field && comparable(field.name()) == "key" && Origin::of(field).is_none()
        }),
        place(schema, pool, Half::Key, &fields)
            .into_iter()
            .flatten()
            .collect(),
    ];
    choices
        .into_iter()
        .find(|share| !share.is_empty())
        .unwrap_or_else(by_position)
}

pub(super) fn bind(
    schema: &Schema,
    types: &[HalfType; 2],
    options: &RecordOptions,
) -> Result<[Binding; 2]> {
    let [key, value] = share(
        schema,
        types.each_ref().map(|half| Some(&half.layout)),
        options,
    )?;
    Ok([
        bind_half(schema, key, Half::Key, &types[0])?,
        bind_half(schema, value, Half::Value, &types[1])?,
    ])
}

fn bind_half(schema: &Schema, share: Share, half: Half, of: &HalfType) -> Result<Binding> {
    let (layout, layout_is_exported) = (&of.layout, of.labels.is_some());
    let (kind, word) = (layout.data_type().map_err(refused)?, half.word());
    let names = |columns: &mut dyn Iterator<Item = usize>| {
        listed(columns.map(|at| schema.field(at).name().as_str()))
    };
    let only = Some(&share)
        .filter(|share| share.len() == 1)
        .map(|share| (share[0], schema.field(share[0])));
    let binding = match (&kind, only) {
        (DataType::Null, _) if share.is_empty() => Binding::Nothing,
        (DataType::Struct(fields), Some((at, column))) if is_whole_struct(column, fields, half) => {
            Binding::Whole(at)
        }
        (DataType::Struct(fields), _) if fields.iter().all(|field| field.name.is_none()) => {
            Binding::Fields((0..fields.len()).map(|at| share.get(at).copied()).collect())
        }
        (DataType::Struct(fields), _) => Binding::Fields(place(schema, &share, half, fields)),
        (_, None) if share.is_empty() => {
            let all = names(&mut (0..schema.fields().len()));
            return Err(refused(format_args!(
                "no column is left for the {word}; the columns are {all}"
            )));
        }
        (DataType::Map(..) | DataType::Dynamic(Dynamic::Map | Dynamic::Tuple), _)
            if !only.is_some_and(|(_, column)| is_whole(column, half)) =>
        {
            // A name that clashed was changed in the table.
            let key = |column: &Field| match Origin::of(column) {
                Some(Origin::Field(own, name)) if own == half && layout_is_exported => name,
                _ => column.name().clone(),
            };
            Binding::Entries(
                share
                    .iter()
                    .map(|at| (*at, key(schema.field(*at))))
                    .collect(),
            )
        }
        _ => Binding::Whole(
            share
                .iter()
                .copied()
                .find(|at| comparable(schema.field(*at).name()) == word)
                .unwrap_or(share[0]),
        ),
    };
    match &*names(&mut share.iter().copied().filter(|at| !binding.uses(*at))) {
        "" => Ok(binding),
        unused => Err(refused(format_args!(
            "the {word}'s layout, `{layout}`, has no place for these columns: {unused}; rename them, or pick the others with --columns"
        ))),
    }
}

/// Whether a column is the whole key or value, rather than one of its fields.
fn is_whole(column: &Field, half: Half) -> bool {
    match Origin::of(column) {
        Some(origin) => origin == Origin::Whole(half),
        None => column.data_type().is_nested() || comparable(column.name()) == half.word(),
    }
}

fn is_whole_struct(column: &Field, fields: &[FieldType], half: Half) -> bool {
    let names = || fields.iter().map(|field| field.name.as_deref());
    match column.data_type() {
        ArrowType::Struct(own)
            if own
                .iter()
                .map(|field| Some(field.name().as_str()))
                .eq(names()) =>
        {
            true
        }
        _ => {
            is_whole(column, half)
                && !names()
                    .flatten()
                    .any(|name| comparable(name) == comparable(column.name()))
        }
    }
}
