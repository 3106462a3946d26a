//! The order and hash of decoded values, as expressions.

use writable_core::Layout;
use writable_core::layout::{Count, Integer};

use super::leaf;
use super::method::{Method, Side, content, unsupported};
use crate::generate::choice;
use crate::generate::hash::Hash;
use crate::generate::model::Kind;
use crate::generate::outer::Needs;
use crate::generate::shape;
use crate::generate::text::Code;
use crate::generate::{GenerateError, Result};

impl Method<'_> {
    /// The ascending order of two values of the current member.
    pub fn compare_member(&mut self, a: &str, b: &str) -> Result<String> {
        match self.member() {
            member if member.is_branch => Err(GenerateError::new(
                "no one type holds its branches, so it cannot be a part of a key",
            )),
            member if member.is_optional() => self.compare_optional(&member.layout, a, b),
            member => self.compare(&member.layout, a, b),
        }
    }

    fn compare_optional(&mut self, inner: &Layout, a: &str, b: &str) -> Result<String> {
        let [x, y] = ["x", "y"].map(|name| self.temporary(name));
        let order = self.compare(inner, &content(inner, &x), &content(inner, &y))?;
        Ok(format!("compareNullable({a}, {b}, ({x}, {y}) -> {order})"))
    }

    pub fn compare(&mut self, layout: &Layout, a: &str, b: &str) -> Result<String> {
        match layout {
            Layout::Option(inner) | Layout::Nullable(inner) => self.compare_optional(inner, a, b),
            Layout::Descending(inner) => self.compare(inner, b, a),
            Layout::Uncompared(_) => Ok("0".into()),
            Layout::Counted(inner, Count::Nullable(_)) => self.compare_optional(inner, a, b),
            _ if shape::framed(layout).is_some() => self.compare_present(layout, a, b),
            _ if shape::is_nullable(layout) => {
                let [x, y] = ["x", "y"].map(|name| self.temporary(name));
                let order = self.compare_present(layout, &x, &y)?;
                Ok(format!("compareNullable({a}, {b}, ({x}, {y}) -> {order})"))
            }
            _ => self.compare_present(layout, a, b),
        }
    }

    fn compare_present(&mut self, layout: &Layout, a: &str, b: &str) -> Result<String> {
        let layout = shape::uncounted(choice::widest(layout)?);
        let ty = self.java_type(layout)?;
        Ok(match (layout, shape::integer(layout)) {
            (_, Some(Integer::UnsignedLong | Integer::UnsignedVarLong)) => {
                format!("Long.compareUnsigned({a}, {b})")
            }
            (Layout::Boolean | Layout::Float | Layout::Double, _) | (_, Some(_)) => {
                format!("{}.compare({a}, {b})", leaf::boxed(&ty))
            }
            (Layout::Bytes | Layout::CompressedBytes, _) => format!("compareBytes({a}, {b})"),
            (Layout::Sized(inner), _) => {
                let (a, b) = (self.encoded(inner, a)?, self.encoded(inner, b)?);
                format!("compareBytes({a}, {b})")
            }
            (Layout::Array(item), _) => {
                let [x, y] = ["x", "y"].map(|name| self.temporary(name));
                format!(
                    "compareLists({a}, {b}, ({x}, {y}) -> {})",
                    self.compare(item, &x, &y)?
                )
            }
            (Layout::Null | Layout::Constant(..), _) => "0".into(),
            (Layout::Class(_) | Layout::TextString | Layout::Md5 | Layout::Utf8, _) => {
                format!("{a}.compareTo({b})")
            }
            _ if leaf::of(layout).is_some() => format!("{a}.compareTo({b})"),
            _ => return Err(unsupported(layout).within("as a part of a key")),
        })
    }

    /// The bytes of a value, by which a sized part is ordered.
    fn encoded(&mut self, layout: &Layout, value: &str) -> Result<String> {
        if !Needs::of(self.model, layout).fields.is_empty() {
            let why = "a sized part that depends on other fields cannot be a part of a key";
            return Err(GenerateError::new(why));
        }
        let (out, outer) = (self.temporary("out"), Code::new("  "));
        let outer = std::mem::replace(self.code, outer);
        self.code.open(format!("encode({out} ->"));
        let written = self.write(layout, value, &Side::writing(&out));
        self.code.close(")");
        let call = std::mem::replace(self.code, outer).text;
        written.map(|()| call.trim_end().into())
    }

    pub fn hash_member(&mut self, hash: &Hash) -> Result<String> {
        let (member, value) = (self.member(), self.place("this."));
        match member.is_optional() {
            true => self.hash_optional(&member.layout, hash, &value),
            false => self.hash(&member.layout, hash, &value),
        }
    }

    fn hash_optional(&mut self, inner: &Layout, hash: &Hash, value: &str) -> Result<String> {
        let hash = self.hash(inner, hash, &content(inner, value))?;
        Ok(format!("({value} == null ? 0 : {hash})"))
    }

    fn hash(&mut self, layout: &Layout, hash: &Hash, value: &str) -> Result<String> {
        match (layout, hash) {
            (_, Hash::Plus(offset, hash)) => {
                Ok(format!("({offset} + {})", self.hash(layout, hash, value)?))
            }
            (Layout::Descending(inner), _) => self.hash(inner, hash, value),
            (Layout::Uncompared(_), _) => Ok("0".into()),
            (Layout::Option(inner) | Layout::Nullable(inner), _) => {
                self.hash_optional(inner, hash.inner(), value)
            }
            (Layout::Counted(inner, Count::Nullable(_)), _) => {
                self.hash_optional(inner, hash, value)
            }
            _ if shape::framed(layout).is_some() => self.hash_present(layout, hash, value),
            _ if shape::is_nullable(layout) => {
                let hash = self.hash_present(layout, hash, value)?;
                Ok(format!("({value} == null ? 0 : {hash})"))
            }
            _ => self.hash_present(layout, hash, value),
        }
    }

    fn hash_present(&mut self, layout: &Layout, hash: &Hash, value: &str) -> Result<String> {
        let layout = shape::uncounted(choice::widest(layout)?);
        let ty = self.java_type(layout)?;
        Ok(match (layout, shape::integer(layout), hash) {
            (_, Some(Integer::UnsignedByte), Hash::Usual) => format!("(byte) (int) {value}"),
            (_, Some(integer), Hash::Usual) if shape::is_wide(integer) => {
                format!("Long.hashCode({value})")
            }
            (_, Some(_), _) if ty == "long" => format!("(int) (long) {value}"),
            (_, Some(_), _) => value.into(),
            (Layout::Boolean, _, Hash::Cut) => format!("({value} ? 1 : 0)"),
            (Layout::Boolean, _, Hash::Negation) => format!("({value} ? 0 : 1)"),
            (Layout::Double, _, Hash::Cut) => format!("(int) Double.doubleToLongBits({value})"),
            (Layout::Boolean | Layout::Float | Layout::Double, ..) => {
                format!("{}.hashCode({value})", leaf::boxed(&ty))
            }
            (Layout::Text, _, Hash::String) => format!("{value}.toString().hashCode()"),
            (Layout::Bytes | Layout::CompressedBytes, ..) => format!("Arrays.hashCode({value})"),
            (Layout::Sized(inner), ..) => {
                format!("Arrays.hashCode({})", self.encoded(inner, value)?)
            }
            (Layout::Array(item), ..) => {
                let x = self.temporary("x");
                format!(
                    "hashList({value}, {x} -> {})",
                    self.hash(item, hash.inner(), &x)?
                )
            }
            (Layout::Null | Layout::Constant(..), ..) => "0".into(),
            (Layout::Class(name), ..) if self.model.get(name).kind == Kind::Names => {
                format!("{value}.ordinal()")
            }
            (Layout::SqoopTimestamp, ..) => format!("Long.hashCode({value}.toEpochMilli())"),
            (Layout::HiveTimestamp, ..) => {
                format!("Long.hashCode({value}.getEpochSecond() << 30 | {value}.getNano())")
            }
            (Layout::HiveDecimal, ..) => format!("asHiveDecimal({value}).hashCode()"),
            (Layout::Class(_) | Layout::TextString | Layout::Md5 | Layout::Utf8, ..) => {
                format!("{value}.hashCode()")
            }
            _ if leaf::of(layout).is_some() => format!("{value}.hashCode()"),
            _ => return Err(unsupported(layout).within("as a part of a hash")),
        })
    }
}
