//! The Arrow type of a shape.

use std::collections::HashSet;

use arrow_schema::{DataType, Field, Fields};

use super::{Decimals, Map, Members, Shape};
use crate::forms::{self, Form, Forms, Kind, MOST_DIGITS};

/// The digits of the largest 64-bit number.
const LONG_DIGITS: u8 = 20;
/// The scale of decimals that the sample has none of. It is Spark's default.
const UNSEEN_SCALE: i32 = 18;

impl Shape {
    /// Whether it is a `NullWritable`.
    pub fn is_nothing(&self) -> bool {
        !self.is_json && !self.is_dynamic && self.count_kinds() == 0
    }

    /// The columns that it gives, if it is a struct or a map of records, and never null.
    pub fn spread(&self, forms: Forms) -> Option<Fields> {
        match &self.kinds(forms)[..] {
            _ if !self.is_required || self.is_json => None,
            [(Kind::Struct | Kind::Map, DataType::Struct(fields))] => Some(fields.clone()),
            [(Kind::Struct, DataType::Boolean)] if !self.is_dynamic => Some(Fields::empty()),
            _ => None,
        }
    }

    pub fn field(&self, name: &str, forms: Forms) -> Field {
        let field = |kind| Field::new(name, kind, !self.is_required);
        if self.is_json {
            return Form::Json.mark(field(DataType::Utf8));
        }
        let mut kinds = self.kinds(forms);
        if kinds.len() > 1 {
            let fields = kinds
                .into_iter()
                .map(|(kind, data_type)| Field::new(kind.word(), data_type, true));
            return Form::Mixed.mark(field(DataType::Struct(fields.collect())));
        }
        kinds.pop().map_or_else(
            || Field::new(name, forms::ALWAYS_NULL, true),
            |(_, kind)| field(kind),
        )
    }

    fn count_kinds(&self) -> usize {
        let scalars = [
            self.boolean,
            self.integer.is_some(),
            self.float.is_some(),
            self.decimal.is_some(),
            self.string,
            self.bytes,
            self.date,
            self.timestamp,
        ];
        let compounds = [
            self.list.is_some(),
            self.map.is_some(),
            self.fields.is_some(),
            self.variants.is_some(),
        ];
        scalars
            .into_iter()
            .chain(compounds)
            .filter(|is_there| *is_there)
            .count()
    }

    fn kinds(&self, forms: Forms) -> Vec<(Kind, DataType)> {
        // A double holds every integer of 53 bits.
        let integers_join =
            self.float.is_some() && self.integer.is_some_and(|integers| integers.used <= 54);
        let integer =
            self.integer
                .filter(|_| !integers_join)
                .map(|integers| match integers.width {
                    ..=8 => DataType::Int8,
                    9..=16 => DataType::Int16,
                    17..=32 => DataType::Int32,
                    33..=64 => DataType::Int64,
                    _ => DataType::Decimal128(LONG_DIGITS, 0),
                });
        let float = self.float.map(|bits| {
            if bits == 32 && !integers_join {
                DataType::Float32
            } else {
                DataType::Float64
            }
        });
        let kinds = [
            (Kind::Boolean, self.boolean.then_some(DataType::Boolean)),
            (Kind::Integer, integer),
            (Kind::Float, float),
            (
                Kind::Decimal,
                self.decimal.map(|decimals| decimals.data_type(forms)),
            ),
            (Kind::String, self.string.then(|| forms.string())),
            (Kind::Bytes, self.bytes.then_some(DataType::Binary)),
            (Kind::Date, self.date.then_some(DataType::Date32)),
            (
                Kind::Timestamp,
                self.timestamp.then(|| forms.timestamp(true)),
            ),
            (
                Kind::List,
                self.list
                    .as_ref()
                    .map(|item| forms::list_of(item.field("", forms))),
            ),
            (Kind::Map, self.map.as_ref().map(|map| map.data_type(forms))),
            (
                Kind::Struct,
                self.fields
                    .as_ref()
                    .map(|members| struct_of(members, forms)),
            ),
            (
                Kind::Union,
                self.variants
                    .as_ref()
                    .map(|variants| union_of(variants, forms)),
            ),
        ];
        kinds
            .into_iter()
            .filter_map(|(kind, data_type)| Some((kind, data_type?)))
            .collect()
    }
}

/// Parquet has no struct without fields, so that is a boolean which is true.
fn struct_of(members: &Members, forms: Forms) -> DataType {
    match members.is_empty() {
        true => DataType::Boolean,
        false => DataType::Struct(
            members
                .iter()
                .map(|(name, shape)| shape.field(name, forms))
                .collect(),
        ),
    }
}

fn union_of(variants: &Members, forms: Forms) -> DataType {
    let fields = variants.iter().map(|(name, variant)| {
        let members = variant.fields.as_ref().filter(|members| members.len() == 1);
        let payload = members
            .and_then(|members| members.get(&forms::positional(0)))
            .map(|payload| payload.field(name, forms));
        // A nullable field keeps its struct, since a null in its place would hide which variant it
        // is.
        match payload.filter(|payload| !payload.is_nullable() && Form::of(payload).is_none()) {
            Some(payload) => Form::Payload.mark(payload),
            None => variant.field(name, forms),
        }
        .with_nullable(true)
    });
    DataType::Struct(fields.collect())
}

impl Decimals {
    fn data_type(self, forms: Forms) -> DataType {
        let scale = self
            .scale
            .unwrap_or(UNSEEN_SCALE)
            .clamp(0, MOST_DIGITS.into()) as u8;
        let (digits, scale) = match forms.decimals {
            forms::Decimals::Text => return DataType::Utf8,
            forms::Decimals::Fixed(digits, scale) => (digits, scale),
            forms::Decimals::Sampled if self.is_free => (MOST_DIGITS, scale),
            forms::Decimals::Sampled => (LONG_DIGITS.max(scale), scale),
        };
        DataType::Decimal128(digits, scale.cast_signed())
    }
}

impl Map {
    fn data_type(&self, forms: Forms) -> DataType {
        let plain = self.without_names();
        if let Some(named) = self.as_records(&plain.value) {
            return struct_of(named, forms);
        }
        let (key, value) = (plain.key.field("", forms), plain.value.field("", forms));
        // Engines allow a map only keys that are scalars, and never null.
        match key.data_type().is_nested() || !plain.key.is_required {
            true => forms::list_of(forms::entry_of(key, value)),
            false => forms::map_of(key, value),
        }
    }

    pub(super) fn without_names(&self) -> Self {
        let mut plain = self.clone();
        plain.forget_names();
        plain
    }

    /// The values under each key, if the maps are records: their `values` differ in type, or most
    /// of them have most of the keys. A struct could not show which keys have a `NullWritable`, so
    /// maps that have no other values are not.
    pub(super) fn as_records(&self, values: &Shape) -> Option<&Members> {
        let (named, mut lowercase) = (self.named.as_ref()?, HashSet::new());
        let has_usable_names = named
            .keys()
            .all(|name| !name.is_empty() && lowercase.insert(name.to_lowercase()));
        let is_dense = 2 * self.entries > self.maps * named.len() as u64;
        let differ_by_key =
            !values.labels.is_sure() && named.values().all(|one| one.labels.is_sure());
        let has_values = values.is_json || values.count_kinds() > 0;
        let are_records = is_dense || values.count_kinds() > 1 || differ_by_key;
        (has_usable_names && has_values && are_records).then_some(named)
    }
}
