//! The Rust type of a layout, and the encoding that gives it those bytes.

use writable_core::Layout;
use writable_core::layout::{Count, Integer, Tag};

use super::encoding::{Form, PLAIN, generic, number, prefix, with_meaning};
use super::field::{Field, cannot_derive, cannot_say};
use crate::generate::Result;
use crate::generate::choice;
use crate::generate::model::{Kind, Model, references};
use crate::generate::outer::Outer;
use crate::generate::shape;
use crate::generate::text::OWN;

impl Field<'_> {
    /// `is_held` is whether an attribute gives the count or tag, and `is_element` whether the value
    /// is directly in a list or is the key of a map.
    pub fn form(&self, layout: &Layout, is_held: bool, is_element: bool) -> Result<Form> {
        let form = |ty: &str, encoding: &str| Ok((ty.into(), encoding.into()));
        let built_in = |ty: &str| form(ty, PLAIN);
        let wrapped = |wrapper: &str, inner: &Layout| match self.form(inner, false, false)? {
            (ty, encoding) if encoding == PLAIN => form(&format!("{wrapper}<{ty}>"), PLAIN),
            _ => Err(cannot_derive(layout)),
        };
        match layout {
            Layout::Null => built_in("()"),
            Layout::Boolean => built_in("bool"),
            Layout::Float => built_in("f32"),
            Layout::Double => built_in("f64"),
            Layout::Integer(integer) => Ok(number(*integer)),
            Layout::Range(integer, least, most) => {
                let (ty, encoding) = number(*integer);
                form(
                    &ty,
                    &generic(
                        "Within",
                        &[&least.to_string(), &most.to_string(), &encoding],
                    ),
                )
            }
            Layout::Delta(integer) if is_element && *integer.range().end() >= i32::MAX.into() => {
                let (ty, encoding) = number(*integer);
                form(&ty, &generic("Delta", &[&encoding]))
            }
            Layout::Meaning(integer, meaning) => Ok(with_meaning(*integer, *meaning)),
            Layout::Constant(inner, writable_core::layout::Literal::Integer(value)) => {
                let prefix = shape::integer(inner).and_then(prefix);
                form(
                    "()",
                    &format!(
                        "Constant<{}, {value}>",
                        prefix.ok_or_else(|| cannot_derive(layout))?
                    ),
                )
            }
            Layout::UtilsString => form("Option<String>", "UtilsString"),
            Layout::CompressedString => form("Option<String>", "CompressedString"),
            Layout::CompressedBytes => form("Option<Vec<u8>>", "CompressedBytes"),
            Layout::SqoopTimestamp => form("Timestamp", "SqoopTimestamp"),
            Layout::SqoopDecimal => form("Decimal", "SqoopDecimal"),
            Layout::HiveTimestamp => form("Timestamp", "HiveTimestamp"),
            Layout::HiveDecimal => form("Decimal", "HiveDecimal"),
            // Unlike a `String`, it holds all that Java's can.
            Layout::Text => built_in("Text"),
            Layout::Utf8 => built_in("UTF8"),
            Layout::Md5 => built_in("MD5Hash"),
            Layout::Uuid => built_in("Uuid"),
            Layout::PrimitiveArray => built_in("ArrayPrimitiveWritable"),
            Layout::EnumSet => built_in("EnumSetWritable"),
            Layout::MapWritable => built_in("MapWritable"),
            Layout::SortedMapWritable => built_in("SortedMapWritable"),
            Layout::Object => built_in("ObjectWritable"),
            Layout::Tuple => built_in("TupleWritable"),
            Layout::Instance(name) => match &**name {
                Layout::Text | Layout::TextString => form("Value", "Instance"),
                Layout::Utf8 => form("Value", "Instance<Utf>"),
                Layout::UtilsString => form("Value", "Instance<UtilsString>"),
                _ => match self.form(name, false, false)? {
                    (ty, encoding) if ty == "String" => {
                        form("Value", &generic("Instance", &[&encoding]))
                    }
                    _ => Err(cannot_derive(layout)),
                },
            },
            Layout::TwoDArray(item) => wrapped("TwoDArrayWritable", item),
            Layout::Compressed(inner) => wrapped("CompressedWritable", inner),
            Layout::Descending(inner) if self.is_key => wrapped("Reverse", inner),
            Layout::Descending(inner) | Layout::Uncompared(inner) if !self.is_key => {
                self.form(inner, is_held, is_element)
            }
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let (ty, encoding) = self.form(inner, false, false)?;
                let encoding = match (layout, &*encoding, &**inner) {
                    (Layout::Nullable(_), ..) => generic("Nullable", &[&encoding]),
                    (_, PLAIN | "VInt" | "VarInt" | "ZigZag" | "Utf", _) => encoding,
                    _ => generic("Optional", &[&encoding]),
                };
                Ok((format!("Option<{ty}>"), encoding))
            }
            Layout::Class(name) => {
                let (index, ty) = (Model::index(name), self.model.get(name));
                if ty.outer != Outer::default() || ty.is_dependent() && self.written_out[index] {
                    return Err(cannot_say("a part that depends on the fields around it"));
                }
                if matches!(ty.kind, Kind::Union(Tag::Field(_))) && !is_held {
                    return Err(cannot_say(
                        "a union with an outer tag inside a list or an option",
                    ));
                }
                match !is_element && index <= self.owner && self.is_inside(index) {
                    true => built_in(&format!("Box<{OWN}{}>", ty.name)),
                    false => built_in(&format!("{OWN}{}", ty.name)),
                }
            }
            Layout::If(condition, a, Some(b)) => {
                // Only a `String` can have another count.
                let of_branch = |branch: &Layout| match branch {
                    Layout::Text => built_in("String"),
                    _ => self.form(branch, is_held, is_element),
                };
                let (ty, _) = of_branch(choice::widest(layout)?)?;
                let branch = |branch: &Layout| match of_branch(branch)? {
                    (own, encoding) if own == ty => Ok(encoding),
                    (own, encoding)
                        if shape::is_number(branch)
                            && !matches!(branch, Layout::Delta(_) | Layout::Meaning(..))
                            && ty.starts_with(['i', 'u', 'f']) =>
                    {
                        Ok(generic("As", &[&own, &encoding]))
                    }
                    (own, encoding) if ty == format!("Option<{own}>") && !is_held => {
                        Ok(generic("As", &[&own, &encoding]))
                    }
                    _ => Err(cannot_derive(layout)),
                };
                let (test, a, b) = (self.test(condition, false)?, branch(a)?, branch(b)?);
                match b.starts_with("if ") {
                    true => form(&ty, &format!("if {test} {{ {a} }} else {b}")),
                    false => form(&ty, &format!("if {test} {{ {a} }} else {{ {b} }}")),
                }
            }
            _ => self.counted(layout, is_held),
        }
    }

    fn counted(&self, layout: &Layout, is_held: bool) -> Result<Form> {
        let bare = shape::uncounted(layout);
        let (ty, contents) = match bare {
            Layout::Bytes => ("Vec<u8>".into(), PLAIN.into()),
            Layout::Text => ("String".into(), PLAIN.into()),
            Layout::TextString => ("String".into(), "TextString".into()),
            Layout::Utf => ("String".into(), "Utf".into()),
            Layout::Array(item) => {
                let (ty, encoding) = self.form(item, false, true)?;
                (format!("Vec<{ty}>"), encoding)
            }
            Layout::Map(key, value) => {
                let (key, value) = (
                    self.form(key, false, true)?,
                    self.form(value, false, false)?,
                );
                let encoding = generic("Map", &[&key.1, &value.1]);
                (format!("Vec<({}, {})>", key.0, value.0), encoding)
            }
            _ => return Err(cannot_derive(layout)),
        };
        let prefixed = |integer| {
            // A count is never negative or above `i32::MAX`, so these have the same bytes.
            let integer = match integer {
                Integer::UnsignedVarInt | Integer::VarLong | Integer::UnsignedVarLong => {
                    Integer::VarInt
                }
                Integer::VLong => Integer::VInt,
                Integer::UnsignedInt => Integer::Int,
                Integer::Char => Integer::UnsignedShort,
                other => other,
            };
            let prefix = prefix(integer).ok_or_else(|| cannot_derive(layout))?;
            Ok(generic("Prefixed", &[prefix, &contents]))
        };
        let is_list = matches!(bare, Layout::Array(_)) && !contents.contains("Delta");
        let encoding = match layout.count().ok_or_else(|| cannot_derive(layout))? {
            Count::Prefix(Integer::Int) if is_list && contents != PLAIN => {
                generic("List", &[&contents])
            }
            Count::Prefix(_)
                if layout == bare && (is_list || !matches!(bare, Layout::Array(_))) =>
            {
                contents
            }
            Count::Prefix(integer) => prefixed(integer)?,
            Count::Nullable(integer) if prefix(integer).is_some_and(|x| !x.starts_with('u')) => {
                return Ok((format!("Option<{ty}>"), prefixed(integer)?));
            }
            Count::Field(_) if is_held => contents,
            Count::Rest => generic("Rest", &[&contents]),
            Count::While => generic("While", &[&contents]),
            Count::Fixed(len) if contents == PLAIN && ty.starts_with("Vec<") => {
                return Ok((format!("[{}; {len}]", &ty[4..ty.len() - 1]), contents));
            }
            _ => return Err(cannot_derive(layout)),
        };
        Ok((ty, encoding))
    }

    /// Whether the type that has this field is inside the type at `index`.
    fn is_inside(&self, index: usize) -> bool {
        let (mut waiting, mut seen) = (vec![index], vec![false; self.model.types.len()]);
        while let Some(next) = waiting.pop() {
            if !std::mem::replace(&mut seen[next], true) {
                let members = self.model.types[next].members();
                waiting.extend(members.flat_map(|member| references(&member.layout, false)));
            }
        }
        seen[self.owner]
    }
}
