//! The bytes of a map: its class table, an `i32` count, then an id before each key and value.

use writable_core::{Error, Input, Output, Result, Writable};

use super::classes::MapClasses;
use crate::Value;
use crate::builtin::{self, Builtin};

const COVERED: &str = "the table covers the entries";

/// The least size of an entry: two ids.
pub const MIN_ENTRY_LEN: usize = 2;

/// Writes a map. `classes` must cover its entries.
#[inline]
pub fn write<'a>(
    classes: &MapClasses,
    entries: impl ExactSizeIterator<Item = (&'a Value, &'a Value)>,
    out: &mut impl Output,
) -> Result<()> {
    out.write_field("classes", classes, MapClasses::encode)?;
    out.write_len(entries.len())?;
    out.write_elements(entries, |(key, value), out| {
        out.write_field(
            "key",
            key,
            #[inline(always)]
            |key, out| write_value(classes, key, out),
        )?;
        out.write_field(
            "value",
            value,
            #[inline(always)]
            |value, out| write_value(classes, value, out),
        )
    })
}

#[inline(always)]
fn write_value(classes: &MapClasses, value: &Value, out: &mut impl Output) -> Result<()> {
    // The commonest classes cost one branch, where finding the id and then the encoder costs two.
    match value {
        Value::Text(text) => write_builtin(classes, Builtin::Text, text, out),
        Value::Int(number) => write_builtin(classes, Builtin::Int, number, out),
        Value::Long(number) => write_builtin(classes, Builtin::Long, number, out),
        Value::Double(number) => write_builtin(classes, Builtin::Double, number, out),
        _ => write_other(classes, value, out),
    }
}

#[inline(always)]
fn write_builtin(
    classes: &MapClasses,
    builtin: Builtin,
    value: &impl Writable,
    out: &mut impl Output,
) -> Result<()> {
    out.write_i8(classes.id_of_builtin(builtin).expect(COVERED))?;
    value.encode(out)
}

#[inline(never)]
fn write_other(classes: &MapClasses, value: &Value, out: &mut impl Output) -> Result<()> {
    // A plain `ArrayWritable` can be read if it is registered, but no class table lists it.
    builtin::check_constructible(value.require_class()?)?;
    out.write_i8(classes.id_of(value).expect(COVERED))?;
    builtin::encode_nested(value, out)
}

#[inline(always)]
pub fn read_entry<'de>(
    classes: &MapClasses,
    (key, value): (&mut Value, &mut Value),
    input: &mut impl Input<'de>,
) -> Result<()> {
    let read = classes.decode_value(key, input);
    read.map_err(|error| error.in_field("key"))?;
    let read = classes.decode_value(value, input);
    read.map_err(|error| error.in_field("value"))
}

/// The bucket of a key with this `hash` in a `HashMap` that has held `most_entries`. It starts with
/// 16 buckets, and doubles them when it is over 3/4 full.
#[inline]
pub fn hash_bucket(hash: i32, most_entries: usize) -> u32 {
    let buckets = (most_entries.min(1 << 29) * 4)
        .div_ceil(3)
        .next_power_of_two()
        .max(16);
    let hash = hash.cast_unsigned();
    (hash ^ hash >> 16) & (buckets - 1) as u32
}

/// The error for a `MapWritable` with both zeros as keys.
#[cold]
pub fn zero_keys() -> Error {
    Error::custom("Java would take the map's keys 0.0 and -0.0 for one, and lose an entry")
}

/// The error for two keys of a sorted map, of these classes, that Java cannot compare.
#[cold]
pub fn incomparable_keys(a: &str, b: &str) -> Error {
    Error::custom(match a == b {
        true => format!("a sorted map's key class {a:?} has no order"),
        false => format!("a sorted map has keys of two classes, {a:?} and {b:?},"),
    })
}

/// The error for a sorted map whose keys, of a user's class, do not rise.
#[cold]
pub fn keys_not_in_order(class: &str) -> Error {
    Error::custom(format_args!(
        "a sorted map's keys are not in the order that is registered for {class:?}"
    ))
}
