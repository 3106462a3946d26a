//! The types and encodings of numbers.

use writable_core::layout::{Integer, Meaning, TimeUnit};

pub(super) const PLAIN: &str = "Plain";

/// A type, and its encoding.
pub(super) type Form = (String, String);

/// `name<arguments>`, without those at the end that are the default.
pub(super) fn generic(name: &str, mut arguments: &[&str]) -> String {
    while let [rest @ .., PLAIN] = arguments {
        arguments = rest;
    }
    match arguments {
        [] => name.into(),
        _ => format!("{name}<{}>", arguments.join(", ")),
    }
}

pub(super) fn number(integer: Integer) -> Form {
    let range = integer.range();
    let sign = if *range.start() < 0 { 'i' } else { 'u' };
    let encoding = match integer.word() {
        "ushort" | "uint" | "ulong" => "Unsigned",
        "vint" | "vlong" => "VInt",
        "varint" | "uvarint" | "varlong" | "uvarlong" => "VarInt",
        "zigzag" | "zigzag_long" => "ZigZag",
        _ => PLAIN,
    };
    let bits = (range.end() - range.start()).count_ones();
    (format!("{sign}{bits}"), encoding.into())
}

pub(super) fn with_meaning(integer: Integer, meaning: Meaning) -> Form {
    let (ty, encoding) = number(integer);
    let (field, name, usual, scale) = match meaning {
        Meaning::Timestamp(TimeUnit::Seconds) => ("Timestamp", "Seconds", "i64", None),
        Meaning::Timestamp(TimeUnit::Millis) => ("Timestamp", "Millis", "i64", None),
        Meaning::Timestamp(TimeUnit::Micros) => ("Timestamp", "Micros", "i64", None),
        Meaning::Timestamp(TimeUnit::Nanos) => ("Timestamp", "Nanos", "i64", None),
        Meaning::Date => ("Date", "Days", "i32", None),
        Meaning::Decimal(scale) => ("Decimal", "Scaled", "i64", Some(scale.to_string())),
    };
    let mut arguments = Vec::from_iter(scale.as_deref());
    if ty != usual || encoding != PLAIN {
        arguments.extend([&*ty, &*encoding]);
    }
    (field.into(), generic(name, &arguments))
}

pub(super) fn prefix(integer: Integer) -> Option<&'static str> {
    Some(match integer {
        Integer::Byte => "i8",
        Integer::UnsignedByte => "u8",
        Integer::Short => "i16",
        Integer::UnsignedShort => "u16",
        Integer::Int => "i32",
        Integer::Long => "i64",
        Integer::VInt => "VInt",
        Integer::VarInt => "VarInt",
        _ => return None,
    })
}
