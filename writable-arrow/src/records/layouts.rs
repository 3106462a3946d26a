//! The classes and layouts of the records that a table gives.

use arrow_schema::{DataType, Field, Schema};
use writable_core::Layout;
use writable_core::layout::{self, Integer, Meaning};
use writable_io::Result;
use writable_layout::RuntimeLayout;
use writable_layout::events::DataType as EventType;

use super::RecordOptions;
use super::binding::{self, Binding, Share};
use crate::error::refused;
use crate::labels::Labels;
use crate::table::{Half, Origin};
use crate::time::unit_of;
use crate::view::unsupported;

#[derive(Clone, Debug)]
pub(super) struct HalfType {
    pub class: String,
    pub layout: RuntimeLayout,
    /// Some or all of its column is encoded bytes, which the layout does not describe.
    pub is_encoded: bool,
    pub labels: Option<Labels>,
}

pub(super) fn choose(
    schema: &Schema,
    options: &RecordOptions,
    is_text: bool,
) -> Result<[HalfType; 2]> {
    // Columns may have been added or taken away since the table was exported.
    let restored = complete(schema, options, exported(schema, options), is_text);
    let restored = restored.ok().filter(|types| {
        let is_unchanged = |(binding, half): (&Binding, Half)| {
            let is_exported = types[half as usize].labels.is_some();
            !is_exported
                || options.layouts[half as usize].is_some()
                || binding.is_all_from(half, schema)
        };
        binding::bind(schema, types, options)
            .is_ok_and(|bindings| bindings.iter().zip(Half::BOTH).all(is_unchanged))
    });
    restored.map_or_else(|| complete(schema, options, [None, None], is_text), Ok)
}

fn complete(
    schema: &Schema,
    options: &RecordOptions,
    exported: [Option<HalfType>; 2],
    is_text: bool,
) -> Result<[HalfType; 2]> {
    let known = [0, 1].map(|at| {
        options.layouts[at]
            .as_ref()
            .or(exported[at].as_ref().map(|half| &half.layout))
    });
    let shares = binding::share(schema, known, options)?;
    let [key, value] = Half::BOTH.map(|half| {
        let at = half as usize;
        let layout = match (&options.layouts[at], &exported[at]) {
            (Some(given), Some(exported)) if *given != exported.layout => given.clone(),
            (given, Some(exported)) => {
                let mut exported = exported.clone();
                if given.is_some() {
                    exported.labels.iter_mut().for_each(Labels::forget_doubts);
                }
                return Ok(exported);
            }
            (Some(given), None) => given.clone(),
            (None, None) => {
                RuntimeLayout::try_from(of_columns(schema, &shares[at], half, is_text)?)
                    .map_err(refused)?
            }
        };
        let class = layout
            .class()
            .unwrap_or(["writable.Key", "writable.Value"][at])
            .into();
        Ok(HalfType {
            class,
            layout,
            is_encoded: false,
            labels: None,
        })
    });
    key.and_then(|key| Ok([key, value?]))
}

/// The types that the table was exported from.
fn exported(schema: &Schema, options: &RecordOptions) -> [Option<HalfType>; 2] {
    Half::BOTH.map(|half| {
        let [class, layout] = half.metadata_keys().map(|key| schema.metadata().get(key));
        let class = class.filter(|_| options.key_columns.is_none())?.clone();
        let labels = match schema.metadata().get(half.labels_key()) {
            Some(json) => Some(Labels::from_json(&serde_json::from_str(json).ok()?)?),
            None => None,
        };
        let is_unknown = layout.is_none();
        let layout: RuntimeLayout = layout.map_or("bytes<*>", String::as_str).parse().ok()?;
        // These are the records that did not fit the catalogue's layout.
        let has_misfits = labels.as_ref().is_some_and(Labels::has_encoded)
            && !matches!(layout.data_type(), Ok(EventType::Dynamic(_)));
        let is_encoded = is_unknown || has_misfits;
        Some(HalfType {
            class,
            layout,
            is_encoded,
            labels,
        })
    })
}

/// A single column is not wrapped in a struct or an `option`, so that it becomes one of Hadoop's
/// classes. Most programs declare every column nullable, even if it has no nulls.
fn of_columns(schema: &Schema, share: &Share, half: Half, is_text: bool) -> Result<Layout> {
    let fields: Vec<_> = share.iter().map(|at| schema.field(*at)).collect();
    let member = |field: &&Field| {
        let name = match Origin::of(field) {
            Some(Origin::Field(own, name)) if own == half => name,
            _ => field.name().clone(),
        };
        Ok(layout::Field {
            name: Some(name),
            layout: if is_text {
                Layout::Text
            } else {
                of_field(field)?
            },
        })
    };
    match fields[..] {
        [] => Ok(Layout::Null),
        [field] => of_type(field.data_type(), field.name()),
        _ => fields
            .iter()
            .map(member)
            .collect::<Result<_>>()
            .map(Layout::Struct),
    }
}

fn of_field(field: &Field) -> Result<Layout> {
    let layout = of_type(field.data_type(), field.name())?;
    Ok(if field.is_nullable() && layout != Layout::Null {
        Layout::Option(Box::new(layout))
    } else {
        layout
    })
}

fn of_type(data_type: &DataType, name: &str) -> Result<Layout> {
    Ok(match data_type {
        DataType::Null => Layout::Null,
        DataType::Boolean => Layout::Boolean,
        DataType::Int8 => Layout::Byte,
        // Java has no unsigned types, so each takes the next wider.
        DataType::Int16 | DataType::UInt8 => Layout::Short,
        DataType::Int32 | DataType::UInt16 | DataType::Time32(_) => Layout::Int,
        DataType::Int64 | DataType::UInt32 | DataType::Time64(_) | DataType::Duration(_) => {
            Layout::Long
        }
        DataType::UInt64 => Layout::Integer(Integer::UnsignedLong),
        DataType::Float16 | DataType::Float32 => Layout::Float,
        DataType::Float64 => Layout::Double,
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Layout::Text,
        DataType::Binary
        | DataType::LargeBinary
        | DataType::BinaryView
        | DataType::FixedSizeBinary(_) => Layout::Bytes,
        DataType::Date32 | DataType::Date64 => Layout::Meaning(Integer::Int, Meaning::Date),
        DataType::Timestamp(unit, _) => {
            Layout::Meaning(Integer::Long, Meaning::Timestamp(unit_of(*unit)))
        }
        DataType::Decimal32(digits, scale)
        | DataType::Decimal64(digits, scale)
        | DataType::Decimal128(digits, scale)
        | DataType::Decimal256(digits @ ..=38, scale) => match (digits, u8::try_from(*scale)) {
            (..=18, Ok(scale)) => Layout::Meaning(Integer::Long, Meaning::Decimal(scale)),
            _ => Layout::HiveDecimal,
        },
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            Layout::Array(Box::new(of_field(item)?))
        }
        DataType::Map(entry, _) => match entry.data_type() {
            DataType::Struct(pair) if pair.len() == 2 => {
                Layout::Map(Box::new(of_field(&pair[0])?), Box::new(of_field(&pair[1])?))
            }
            _ => return Err(unsupported(name, data_type)),
        },
        DataType::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                Ok(layout::Field {
                    name: Some(field.name().clone()),
                    layout: of_field(field)?,
                })
            });
            Layout::Struct(fields.collect::<Result<_>>()?)
        }
        DataType::Dictionary(_, values) => of_type(values, name)?,
        other => return Err(unsupported(name, other)),
    })
}
