//! Layouts as strings.

use core::fmt::{self, Display, Formatter};

use super::{
    Comparison, Condition, Count, Field, Integer, Layout, Literal, Meaning, Operand, Tag, Variant,
    Versions,
};

macro_rules! words {
    ($($word:literal => $name:ident,)*) => {
        impl Layout {
            /// Every layout that is one word, with that word.
            pub fn words() -> impl Iterator<Item = (&'static str, Self)> {
                let integers = Integer::ALL.iter().map(|&x| (x.word(), Self::Integer(x)));
                integers.chain([$(($word, Self::$name),)*])
            }

            /// The word that this layout is, if it is just one.
            pub fn word(&self) -> Option<&'static str> {
                match self {
                    Self::Integer(integer) => Some(integer.word()),
                    $(Self::$name => Some($word),)*
                    _ => None,
                }
            }
        }

        macro_rules! any_word {
            () => { Layout::Integer(_) $(| Layout::$name)* };
        }
    };
}

words! {
    "boolean" => Boolean,
    "float" => Float,
    "double" => Double,
    "null" => Null,
    "bytes" => Bytes,
    "text" => Text,
    "utf" => Utf,
    "text_string" => TextString,
    "utils_string" => UtilsString,
    "compressed_string" => CompressedString,
    "compressed_bytes" => CompressedBytes,
    "utf8" => Utf8,
    "md5" => Md5,
    "uuid" => Uuid,
    "sqoop_timestamp" => SqoopTimestamp,
    "sqoop_decimal" => SqoopDecimal,
    "hive_timestamp" => HiveTimestamp,
    "hive_decimal" => HiveDecimal,
    "primitive_array" => PrimitiveArray,
    "enum_set" => EnumSet,
    "map" => MapWritable,
    "sorted_map" => SortedMapWritable,
    "object" => Object,
    "tuple" => Tuple,
}

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            // With no field, or one unnamed field, a struct needs its parentheses to parse as a
            // struct.
            Self::Struct(fields) if fields.len() > 1 || fields.iter().any(|x| x.name.is_some()) => {
                Joined(",", fields.iter()).fmt(f)
            }
            _ => Inner(self).fmt(f),
        }
    }
}

/// A layout inside another.
struct Inner<'a>(&'a Layout);

impl Display for Inner<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            any_word!() => f.write_str(self.0.word().unwrap_or_default()),
            Layout::Meaning(number, Meaning::Timestamp(unit)) => {
                write!(f, "timestamp<{number},{}>", unit.word())
            }
            Layout::Meaning(number, Meaning::Date) => write!(f, "date<{number}>"),
            Layout::Meaning(number, Meaning::Decimal(scale)) => {
                write!(f, "decimal<{number},{scale}>")
            }
            Layout::Range(number, least, most) => write!(f, "range<{number},{least}..{most}>"),
            Layout::Delta(number) => write!(f, "delta<{number}>"),
            Layout::Constant(item, value) => write!(f, "const<{},{value}>", Inner(item)),
            Layout::Array(_)
            | Layout::Map(..)
            | Layout::Compressed(_)
            | Layout::Sized(_)
            | Layout::Enum(_) => write_counted(f, self.0, None),
            Layout::Counted(inner, count) => write_counted(f, inner, Some(count)),
            Layout::TwoDArray(item) => write!(f, "array2d<{}>", Inner(item)),
            Layout::Option(item) => write!(f, "option<{}>", Inner(item)),
            Layout::Nullable(item) => write!(f, "nullable<{}>", Inner(item)),
            Layout::Struct(fields) => write!(f, "({})", Joined(",", fields.iter())),
            Layout::Union(tag, variants) => {
                let variants = Joined(",", variants.iter());
                match tag {
                    _ if *tag == Tag::BYTE => write!(f, "union<{variants}>"),
                    Tag::Prefix(number) => write!(f, "union<{number};{variants}>"),
                    Tag::Field(operand) => write!(f, "union<{operand};{variants}>"),
                }
            }
            Layout::Versioned(versions, item) => write!(f, "version<{versions},{}>", Inner(item)),
            Layout::If(condition, item, otherwise) => {
                match condition {
                    Condition::Since(_) | Condition::Until(_) => {
                        write!(f, "{} {condition}", Closed(item))
                    }
                    Condition::All(both)
                        if matches!(both[..], [Condition::Since(_), Condition::Until(_)]) =>
                    {
                        write!(f, "{} {}", Closed(item), Joined(" ", both.iter()))
                    }
                    _ => write!(f, "{} if {condition}", Closed(item)),
                }?;
                match otherwise {
                    Some(other) if has_modifier(other) => write!(f, " else {{{}}}", Inner(other)),
                    Some(other) => write!(f, " else {}", Inner(other)),
                    None => Ok(()),
                }
            }
            Layout::Instance(name) => write!(f, "instance<{}>", Inner(name)),
            Layout::Named(name, item) => write!(f, "class<{},{}>", ClassName(name), Inner(item)),
            Layout::Class(name) => ClassName(name).fmt(f),
            Layout::Descending(item) => write!(f, "{} desc", Closed(item)),
            Layout::Uncompared(item) => write!(f, "{} no_compare", Closed(item)),
            Layout::Ranked(item, rank) => write!(f, "{} order {rank}", Closed(item)),
            Layout::Unordered(item) => write!(f, "{} unordered", Closed(item)),
            Layout::Default(item, value) => write!(f, "{} default {value}", Closed(item)),
            Layout::Bare(item) => write!(f, "{} bare", Closed(item)),
        }
    }
}

/// A layout that a word may follow. Braces keep the word from joining a condition or an `else`.
struct Closed<'a>(&'a Layout);

impl Display for Closed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Layout::If(_, _, Some(_)) => write!(f, "{{{}}}", Inner(self.0)),
            _ => Inner(self.0).fmt(f),
        }
    }
}

/// Whether it has a word such as `desc`, which after `else` would apply to both branches.
fn has_modifier(layout: &Layout) -> bool {
    use Layout::{Bare, Default, Descending, If, Ranked, Uncompared, Unordered};

    matches!(
        layout,
        Descending(_) | Uncompared(_) | Ranked(..) | Unordered(_) | Default(..) | Bare(_)
    ) || matches!(layout, If(_, then, _) if has_modifier(then))
}

fn write_counted(f: &mut Formatter<'_>, layout: &Layout, count: Option<&Count>) -> fmt::Result {
    match (layout, count) {
        (Layout::Array(item), Some(Count::Prefix(Integer::VInt))) => {
            return write!(f, "list<{}>", Inner(item));
        }
        (Layout::Array(item), _) => write!(f, "array<{}", Inner(item)),
        (Layout::Map(key, value), _) => write!(f, "map<{},{}", Inner(key), Inner(value)),
        (Layout::Compressed(item), _) => write!(f, "compressed<{}", Inner(item)),
        (Layout::Sized(item), _) => write!(f, "sized<{}", Inner(item)),
        (Layout::Enum(names), _) => {
            write!(f, "enum<{}", Joined(",", names.iter().map(|x| Name(x))))
        }
        (word, Some(count)) => return write!(f, "{}<{count}>", Inner(word)),
        (word, None) => return Inner(word).fmt(f),
    }?;
    match count {
        Some(count) => write!(f, ";{count}>"),
        None => f.write_str(">"),
    }
}

impl Display for Integer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prefix(number) => number.fmt(f),
            Self::Nullable(number) => write!(f, "{number}?"),
            Self::Fixed(count) => count.fmt(f),
            Self::Field(name) => Reference(name).fmt(f),
            Self::Rest => f.write_str("*"),
            Self::While => f.write_str("while"),
            Self::Until(byte) => write!(f, "until {byte}"),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Reference(&self.field).fmt(f)?;
        self.mask.iter().try_for_each(|mask| write!(f, " & {mask}"))
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(operand, Comparison::NotEqual, 0) => operand.fmt(f),
            Self::Compare(operand, comparison, value) => {
                write!(f, "{operand} {} {value}", comparison.symbol())
            }
            Self::Since(version) => write!(f, "since {version}"),
            Self::Until(version) => write!(f, "until {version}"),
            Self::More => f.write_str("more"),
            Self::All(parts) => Joined(" and ", parts.iter().map(Clause)).fmt(f),
            Self::Any(parts) => Joined(" or ", parts.iter().map(Clause)).fmt(f),
        }
    }
}

/// A condition inside another.
struct Clause<'a>(&'a Condition);

impl Display for Clause<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Condition::All(_) | Condition::Any(_) => write!(f, "({})", self.0),
            _ => self.0.fmt(f),
        }
    }
}

impl Display for Versions {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.integer {
            Some(Integer::UnsignedByte) => {}
            Some(number) => write!(f, "{number},")?,
            None => f.write_str("fit,")?,
        }
        if self.oldest != self.current {
            write!(f, "{}..", self.oldest)?;
        }
        self.current.fmt(f)
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Encoded(bytes) => {
                f.write_str("hex\"")?;
                bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
                f.write_str("\"")
            }
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{}:", Name(name))?;
        }
        Inner(&self.layout).fmt(f)
    }
}

impl Display for Variant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.index, Name(&self.name))?;
        if !self.fields.is_empty() {
            write!(f, "({})", Joined(",", self.fields.iter()))?;
        }
        Ok(())
    }
}

/// Writes a name as it is, or else in quotes with Rust's escapes.
fn write_name(f: &mut Formatter<'_>, name: &str, is_plain: bool) -> fmt::Result {
    match is_plain && !name.is_empty() {
        true => f.write_str(name),
        false => write!(f, "{name:?}"),
    }
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The name of a field, variant or constant, where it is declared.
struct Name<'a>(&'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_name(f, self.0, is_identifier(self.0))
    }
}

/// The name of a field, where a number or a keyword could stand too.
struct Reference<'a>(&'a str);

impl Display for Reference<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let integers = Integer::ALL.iter().map(|integer| integer.word());
        let mut keywords = integers.chain(["while", "until", "since", "more"]);
        let is_taken = self.0.starts_with(char::is_numeric)
            || keywords.any(|word| word.eq_ignore_ascii_case(self.0));
        write_name(f, self.0, is_identifier(self.0) && !is_taken)
    }
}

/// The name of a class, where a type's word could stand too.
struct ClassName<'a>(&'a str);

impl Display for ClassName<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_qualified = self.0.contains('.') && !self.0.starts_with("org.apache.hadoop.io.");
        let is_plain = is_qualified && self.0.split(['.', '$']).all(is_identifier);
        write_name(f, self.0, is_plain)
    }
}

struct Joined<I>(&'static str, I);

impl<I: Iterator<Item: Display> + Clone> Display for Joined<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.1.clone().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { self.0 })?;
        }
        Ok(())
    }
}
