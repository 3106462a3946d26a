//! A compiled class's `hashCode`, computed here from its encoded values.

use std::sync::Arc;

use writable_core::layout::Integer;
use writable_core::{Error, Layout, Options, WritableComparable, hash};
use writable_layout::{ClassSource, Classes, LayoutError, RuntimeLayout};
use writable_std::Value;

use super::hash::{Hash, Hashing};
use super::model::{Kind, Model, Type};
use super::{Blueprint, GenerateError, Result, choice, shape};
use crate::{Classpath, Combination};

/// The `hashCode` of a class in a jar, which decides the reducer of a key.
///
/// ```no_run
/// use writable_core::Options;
/// use writable_java::{ClassHash, Classpath};
///
/// let edge = ClassHash::new("com.example.Edge", Classpath::new("app.jar")?)?;
/// let hash = edge.hash_code(b"\0\x03SFO\0\x03JFK", Options::DEFAULT)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClassHash {
    layout: RuntimeLayout,
    model: Model,
}

struct Shared(Arc<Classpath>);

impl ClassSource for Shared {
    fn define(&self, class: &str) -> std::result::Result<Option<Layout>, LayoutError> {
        self.0.define(class)
    }
}

impl ClassHash {
    /// It is an error, which gives the reason, unless the hash is proved from the class's code.
    pub fn new(class: &str, classpath: Classpath) -> Result<Self> {
        let classpath = Arc::new(classpath);
        let classes = Classes::new()
            .catalogue(false)
            .source(Shared(classpath.clone()));
        let layout = classes.layout(class).map_err(GenerateError::new)?;
        let layout = layout.ok_or_else(|| GenerateError::new("it is not on the class path"))?;
        let Blueprint { model, .. } = Blueprint::of_class(class, &classes, Some(&classpath))?;
        match &model.types[0].hashing {
            Hashing::Known(_) => Ok(Self { layout, model }),
            Hashing::Unknown(why) => Err(GenerateError::new(why)),
            Hashing::Assumed => Err(GenerateError::new("its code was not examined")),
        }
    }

    /// The hash of one encoded value.
    pub fn hash_code(&self, bytes: &[u8], options: &Options) -> writable_core::Result<i32> {
        let value = self.layout.decode_with(bytes, options)?;
        let hash = self.of_type(&self.model.types[0], &value);
        hash.ok_or_else(|| Error::custom("a value whose hash cannot be computed"))
    }

    fn of_type(&self, ty: &Type, value: &Value) -> Option<i32> {
        if let (Kind::Names, Value::Enum(name)) = (&ty.kind, value) {
            return Some(ty.cases.iter().find(|case| *case.name == **name)?.index as i32);
        }
        let case = ty.cases.first()?;
        let mut terms = case
            .members
            .iter()
            .filter_map(|x| Some((x, x.term.as_ref()?)));
        terms.try_fold(case.constant, |all, (member, (factor, hash))| {
            let value = match ty.kind {
                Kind::Wrapper => value,
                _ => value.field(&member.key)?,
            };
            let own = match member.is_optional() {
                true => self.of_optional(&member.layout, hash, value)?,
                false => self.of_value(&member.layout, hash, value)?,
            };
            Some(match ty.hashing {
                Hashing::Known(Combination::Xor) => all ^ own.wrapping_mul(*factor),
                _ => all.wrapping_add(own.wrapping_mul(*factor)),
            })
        })
    }

    /// A value that is present, and may itself be null, is a list of one.
    fn of_optional(&self, inner: &Layout, hash: &Hash, value: &Value) -> Option<i32> {
        match value {
            Value::List(one) if shape::is_nullable(inner) => {
                self.of_value(inner, hash, one.first()?)
            }
            _ => self.of_value(inner, hash, value),
        }
    }

    fn of_value(&self, layout: &Layout, hash: &Hash, value: &Value) -> Option<i32> {
        let layout = shape::uncounted(choice::widest(layout).ok()?);
        Some(match (layout, hash, value) {
            (_, _, Value::Absent) => 0,
            (Layout::Option(inner) | Layout::Nullable(inner), ..) => {
                self.of_optional(inner, hash.inner(), value)?
            }
            (Layout::Class(name), ..) => self.of_type(self.model.get(name), value)?,
            (Layout::Array(item), _, Value::List(items)) => {
                let items = items.iter().map(|x| self.of_value(item, hash.inner(), x));
                hash::list(Option::<Vec<_>>::from_iter(items)?)
            }
            // An array of `ubyte`.
            (Layout::Array(_), _, Value::Bytes(_)) => {
                hash::list(value.as_bytes()?.iter().map(|&x| i32::from(x)))
            }
            (_, Hash::Cut, &Value::Boolean(holds)) => holds.into(),
            (_, Hash::Negation, &Value::Boolean(holds)) => (!holds).into(),
            (_, _, Value::Boolean(holds)) => holds.hash_code(),
            (Layout::Float, ..) => (value.as_f64()? as f32).hash_code(),
            (Layout::Double, Hash::Cut, _) => {
                writable_std::DoubleWritable(value.as_f64()?).hash_code()
            }
            (Layout::Double, ..) => value.as_f64()?.hash_code(),
            (_, Hash::String, Value::Text(text)) => hash::string(&text.to_string_lossy()),
            (Layout::Utf | Layout::TextString | Layout::UtilsString, _, Value::Text(text)) => {
                hash::string(&text.to_string_lossy())
            }
            (_, _, Value::String(text)) => hash::string(text),
            (_, _, Value::Text(text)) => text.hash_code(),
            (_, _, Value::Bytes(bytes)) => bytes.hash_code(),
            (_, _, Value::Md5(digest)) => digest.hash_code(),
            (Layout::Utf8, _, Value::Utf8(text)) => text.hash_code(),
            (_, _, &Value::Char(unit)) => of_number(shape::integer(layout)?, hash, unit.into()),
            (_, _, &Value::UnsignedLong(bits)) => {
                of_number(Integer::Long, hash, bits.cast_signed())
            }
            _ => of_number(shape::integer(layout)?, hash, value.as_i64()?),
        })
    }
}

fn of_number(integer: Integer, hash: &Hash, number: i64) -> i32 {
    match hash {
        Hash::Usual if shape::is_wide(integer) => number.hash_code(),
        _ => number as i32,
    }
}
