//! The options for values that can be given more than one Arrow type.

use std::str::FromStr;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, TimeUnit};

/// The most digits that Spark, Hive and DuckDB allow a decimal.
pub(crate) const MOST_DIGITS: u8 = 38;

/// What becomes of a string that is not valid UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InvalidUtf8 {
    /// It is an error.
    #[default]
    Error,
    /// Each bad sequence becomes U+FFFD, and the string is counted in the [`Tally`](crate::Tally).
    Replace,
    /// Every string column is binary, so that nothing is lost.
    Binary,
}

/// The type of timestamp columns. A value that it cannot hold exactly is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timestamps {
    /// Milliseconds, which reach 292 million years.
    Millis,
    /// Microseconds, which every engine reads.
    #[default]
    Micros,
    /// Nanoseconds, which reach from 1677 to 2262.
    Nanos,
    /// Text, which can hold every value.
    Text,
}

/// The type of a decimal column whose values each have their own scale, as Sqoop's do. A value that
/// it cannot hold exactly is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decimals {
    /// 38 digits, with the largest scale in the sample.
    #[default]
    Sampled,
    /// This many digits, of which this many follow the point.
    Fixed(u8, u8),
    /// Text, which can hold every value.
    Text,
}

/// Takes `error`, `replace` or `binary`.
impl FromStr for InvalidUtf8 {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match &*word.to_ascii_lowercase() {
            "error" => Ok(Self::Error),
            "replace" => Ok(Self::Replace),
            "binary" => Ok(Self::Binary),
            _ => Err("expected error, replace or binary"),
        }
    }
}

/// Takes `ms`, `us`, `ns` or `text`.
impl FromStr for Timestamps {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match &*word.to_ascii_lowercase() {
            "ms" => Ok(Self::Millis),
            "us" => Ok(Self::Micros),
            "ns" => Ok(Self::Nanos),
            "text" => Ok(Self::Text),
            _ => Err("expected ms, us, ns or text"),
        }
    }
}

/// Takes `text`, or a precision and a scale such as `38,10`.
impl FromStr for Decimals {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        match word
            .split_once(',')
            .and_then(|(digits, scale)| number(digits).zip(number(scale)))
        {
            Some((digits @ 1..=MOST_DIGITS, scale)) if scale <= digits => {
                Ok(Self::Fixed(digits, scale))
            }
            None if word.eq_ignore_ascii_case("text") => Ok(Self::Text),
            _ => Err("expected text, or a precision up to 38 and a scale, such as 38,10"),
        }
    }
}

/// The three choices together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forms {
    pub invalid_utf8: InvalidUtf8,
    pub timestamps: Timestamps,
    pub decimals: Decimals,
}

impl Forms {
    pub fn string(self) -> DataType {
        match self.invalid_utf8 {
            InvalidUtf8::Error | InvalidUtf8::Replace => DataType::Utf8,
            InvalidUtf8::Binary => DataType::Binary,
        }
    }

    /// An instant is in UTC. Any other is a time on a clock, in no zone.
    pub fn timestamp(self, is_instant: bool) -> DataType {
        let unit = match self.timestamps {
            Timestamps::Millis => TimeUnit::Millisecond,
            Timestamps::Micros => TimeUnit::Microsecond,
            Timestamps::Nanos => TimeUnit::Nanosecond,
            Timestamps::Text => return DataType::Utf8,
        };
        DataType::Timestamp(unit, is_instant.then(|| "UTC".into()))
    }
}

/// The type of a column that is always null. Not every engine reads Arrow's own null type.
pub(crate) const ALWAYS_NULL: DataType = DataType::Utf8;

// The inner fields have the names that Parquet prescribes.

pub(crate) fn list_of(item: Field) -> DataType {
    DataType::List(Arc::new(item.with_name("element")))
}

pub(crate) fn entry_of(key: Field, value: Field) -> Field {
    let fields = Fields::from(vec![key.with_name("key"), value.with_name("value")]);
    Field::new("key_value", DataType::Struct(fields), false)
}

pub(crate) fn map_of(key: Field, value: Field) -> DataType {
    DataType::Map(Arc::new(entry_of(key.with_nullable(false), value)), false)
}

/// What a field's type alone does not say. It is kept in the field's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A struct with a field for each [`Kind`] of value, of which one is set.
    Mixed,
    /// A string that holds a value's JSON.
    Json,
    /// The one field of a union's variant, in the variant's place.
    Payload,
}

impl Form {
    const KEY: &str = "writable.form";

    const fn word(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::Json => "json",
            Self::Payload => "payload",
        }
    }

    pub fn of(field: &Field) -> Option<Self> {
        let word = field.metadata().get(Self::KEY)?;
        [Self::Mixed, Self::Json, Self::Payload]
            .into_iter()
            .find(|form| form.word() == word)
    }

    pub fn mark(self, field: Field) -> Field {
        with_entry(field, Self::KEY, self.word())
    }
}

pub(crate) fn with_entry(mut field: Field, key: &str, value: &str) -> Field {
    field
        .metadata_mut()
        .insert(key.to_owned(), value.to_owned());
    field
}

/// The kinds of value that can share a [mixed](Form::Mixed) column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Boolean,
    Integer,
    Float,
    Decimal,
    String,
    Bytes,
    Date,
    Timestamp,
    List,
    Map,
    Struct,
    Union,
}

impl Kind {
    /// The name of its field.
    pub const fn word(self) -> &'static str {
        [
            "boolean",
            "integer",
            "float",
            "decimal",
            "string",
            "bytes",
            "date",
            "timestamp",
            "list",
            "map",
            "struct",
            "union",
        ][self as usize]
    }
}

/// The name of a field that has only a position.
pub(crate) fn positional(at: usize) -> String {
    format!("_{at}")
}
