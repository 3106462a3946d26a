//! What is known of some values' type, from their layouts and from a sample of them.

mod arrow;
mod labels;
mod observe;

use indexmap::IndexMap;
use writable_layout::events::{DataType, Dynamic, FieldType, IntegerType};

use crate::forms::positional;
use crate::labels::BySort;

/// A `MapWritable` column with more different keys than this stays a map, and is not made a struct.
const MOST_NAMES: usize = 1000;

/// What a layout does not say about a type, so that a sample is needed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gaps {
    /// Some decimals have scales of their own.
    pub scales: bool,
    /// Some values name their classes.
    pub classes: bool,
}

pub(crate) type Members = IndexMap<String, Shape>;

/// Each kind of value has a place of its own, so any two shapes merge without loss.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    /// Whether the layouts say that it is never null.
    is_required: bool,
    /// No Arrow type holds it, because it is recursive or too deep.
    is_json: bool,
    /// Its bytes say what it holds.
    is_dynamic: bool,
    boolean: bool,
    integer: Option<Integers>,
    /// The bits of the widest.
    float: Option<u8>,
    decimal: Option<Decimals>,
    string: bool,
    bytes: bool,
    date: bool,
    timestamp: bool,
    list: Option<Box<Shape>>,
    map: Option<Box<Map>>,
    fields: Option<Members>,
    /// Each is a struct.
    variants: Option<Members>,
    labels: BySort,
    /// How many values were sampled, and how many of those were tuples.
    seen: u64,
    tuples: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Integers {
    /// The bits of the narrowest signed type that holds the layouts' numbers.
    width: u32,
    /// The same for the numbers that are known to occur.
    used: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Decimals {
    /// The largest so far.
    scale: Option<i32>,
    /// Each value has a scale of its own.
    is_free: bool,
}

#[derive(Clone, Debug, Default)]
struct Map {
    key: Shape,
    /// The values that are not in `named`.
    value: Shape,
    /// The values of each key, while the maps may be records: they are dynamic, and all their keys
    /// are strings.
    named: Option<Members>,
    maps: u64,
    entries: u64,
}

fn width_of(kind: IntegerType) -> u32 {
    match kind {
        IntegerType::Byte => 8,
        IntegerType::UnsignedByte | IntegerType::Short => 16,
        IntegerType::Char | IntegerType::Int | IntegerType::VInt => 32,
        IntegerType::Long | IntegerType::VLong => 64,
    }
}

impl Shape {
    /// The shape of a layout. What only the data can tell is noted in `gaps`.
    pub fn of(data_type: &DataType, gaps: &mut Gaps) -> Self {
        let mut shape = Self {
            is_required: true,
            ..Self::default()
        };
        let mut of = |data_type| Self::of(data_type, gaps);
        match data_type {
            DataType::Null => shape.is_required = false,
            DataType::Boolean => shape.boolean = true,
            DataType::Integer(kind) => shape.add_integer(width_of(*kind), width_of(*kind)),
            DataType::UnsignedLong => shape.add_integer(65, 65),
            DataType::Float => shape.float = Some(32),
            DataType::Double => shape.float = Some(64),
            DataType::String(_) | DataType::Uuid | DataType::Enum(_) => shape.string = true,
            DataType::Bytes | DataType::Md5 => shape.bytes = true,
            DataType::Timestamp(_) => shape.timestamp = true,
            DataType::Date => shape.date = true,
            DataType::Decimal(scale) => {
                shape.decimal = Some(Decimals {
                    scale: scale.map(i32::from),
                    is_free: scale.is_none(),
                });
                gaps.scales |= scale.is_none();
            }
            DataType::Optional(inner) => {
                return Self {
                    is_required: false,
                    ..of(inner)
                };
            }
            DataType::List(item) => shape.list = Some(Box::new(of(item))),
            DataType::Map(key, value) => {
                shape.map = Some(Box::new(Map {
                    key: of(key),
                    value: of(value),
                    ..Map::default()
                }))
            }
            DataType::Struct(fields) => return Self::of_fields(fields, gaps),
            DataType::Union(variants) => {
                let variants = variants.iter().map(|variant| {
                    (
                        variant.name.to_string(),
                        Self::of_fields(&variant.fields, gaps),
                    )
                });
                shape.variants = Some(variants.collect());
            }
            DataType::Either(first, second) => {
                shape = of(first);
                shape.merge(of(second));
            }
            DataType::Dynamic(kind) => {
                shape.is_required = matches!(
                    kind,
                    Dynamic::Map | Dynamic::Tuple | Dynamic::PrimitiveArray
                );
                shape.is_dynamic = true;
                gaps.classes = true;
            }
            DataType::Recursive(_) => shape.is_json = true,
        }
        shape
    }

    fn of_fields(fields: &[FieldType], gaps: &mut Gaps) -> Self {
        let members = fields.iter().enumerate().map(|(at, field)| {
            let name = field
                .name
                .as_deref()
                .map_or_else(|| positional(at), String::from);
            (name, Self::of(&field.data_type, gaps))
        });
        Self {
            is_required: true,
            fields: Some(members.collect()),
            ..Self::default()
        }
    }

    fn add_integer(&mut self, width: u32, used: u32) {
        let own = self.integer.get_or_insert_default();
        (own.width, own.used) = (own.width.max(width), own.used.max(used));
    }

    /// Makes room for the values of `other`.
    pub fn merge(&mut self, other: Self) {
        self.is_required &= other.is_required;
        self.is_dynamic |= other.is_dynamic;
        self.is_json |= other.is_json;
        self.labels.merge(other.labels);
        self.seen += other.seen;
        self.tuples += other.tuples;
        self.boolean |= other.boolean;
        self.string |= other.string;
        self.bytes |= other.bytes;
        self.date |= other.date;
        self.timestamp |= other.timestamp;
        self.float = self.float.max(other.float);
        if let Some(Integers { width, used }) = other.integer {
            self.add_integer(width, used);
        }
        merge_options(&mut self.decimal, other.decimal, |own, other| {
            own.is_free |= other.is_free || own.scale != other.scale;
            own.scale = own.scale.max(other.scale);
        });
        merge_options(&mut self.list, other.list, |own, other| own.merge(*other));
        merge_options(&mut self.map, other.map, |own, other| own.merge(*other));
        merge_options(&mut self.fields, other.fields, merge_members);
        merge_options(&mut self.variants, other.variants, merge_members);
    }
}

fn merge_options<T>(own: &mut Option<T>, other: Option<T>, merge: impl FnOnce(&mut T, T)) {
    match (own.as_mut(), other) {
        (Some(own), Some(other)) => merge(own, other),
        (None, other) => *own = other,
        (Some(_), None) => {}
    }
}

/// A member that either side lacks may be null.
fn merge_members(own: &mut Members, others: Members) {
    for (name, shape) in &mut *own {
        shape.is_required &= others.contains_key(name);
    }
    for (name, shape) in others {
        own.entry(name).or_default().merge(shape);
    }
}

impl Map {
    fn merge(&mut self, mut other: Self) {
        match (&mut self.named, other.named.take()) {
            (Some(own), Some(others)) => merge_members(own, others),
            (_, others) => {
                other.named = others;
                other.forget_names();
                self.forget_names();
            }
        }
        self.key.merge(other.key);
        self.value.merge(other.value);
        self.maps += other.maps;
        self.entries += other.entries;
        if self
            .named
            .as_ref()
            .is_some_and(|named| named.len() > MOST_NAMES)
        {
            self.forget_names();
        }
    }

    fn forget_names(&mut self) {
        for (_, shape) in self.named.take().unwrap_or_default() {
            self.value.merge(shape);
        }
    }
}
