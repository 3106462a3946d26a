//! What reading and writing a value have in common: types, operands and counts.

use writable_core::Layout;
use writable_core::layout::{Condition, Count, Literal, Operand, Tag};

use super::{block, path};
use crate::generate::choice;
use crate::generate::model::{Kind, Member};
use crate::generate::outer::{self, Needs};
use crate::generate::rust::encoding::{self, Form};
use crate::generate::rust::field::{Field, literal_of};
use crate::generate::text::OWN;
use crate::generate::{GenerateError, Result, default, shape};

/// A member, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub field: &'a Field<'a>,
    /// The variables for the outer fields, and for the members. In writing, the latter are references.
    pub outer: &'a [String],
    pub variables: &'a [String],
    pub is_writing: bool,
    /// Whether it must have the type of another branch, and so the most general one.
    pub is_branch: bool,
    pub is_element: bool,
}

impl<'a> Value<'a> {
    pub fn member(&self) -> &'a Member {
        &self.field.case.members[self.field.position]
    }

    pub fn variable(&self) -> &str {
        &self.variables[self.field.position]
    }

    pub fn as_branch(self) -> Self {
        Self {
            is_branch: true,
            ..self
        }
    }

    pub fn as_element(self) -> Self {
        Self {
            is_element: true,
            ..self
        }
    }

    /// The type and encoding that need no code of their own, if there are any.
    pub fn form(&self, layout: &Layout) -> Option<Form> {
        let bare = shape::uncounted(layout);
        let is_leaf = bare.parts().is_empty() && !matches!(layout.count(), Some(Count::Fixed(_)))
            || matches!(layout, Layout::Instance(_) | Layout::Constant(..));
        match layout {
            Layout::Text if self.is_branch => Some(("String".into(), encoding::PLAIN.into())),
            _ if self.is_branch && !is_leaf => None,
            _ if !Needs::of(self.field.model, layout).is_none() => None,
            _ => self.field.form(layout, false, self.is_element).ok(),
        }
    }

    /// The type of a compressed part that keeps its bytes, if its contents need no code of their own.
    pub fn kept(&self, layout: &Layout) -> Option<String> {
        let bare = shape::uncounted(layout);
        let form = self
            .form(bare)
            .filter(|_| matches!(bare, Layout::Compressed(_)));
        form.map(|form| form.0)
    }

    pub fn member_type(&self) -> Result<String> {
        let ty = self.rust_type(&self.member().layout)?;
        Ok(match self.member().is_optional() {
            true => format!("Option<{ty}>"),
            false => ty,
        })
    }

    pub fn rust_type(&self, layout: &Layout) -> Result<String> {
        if let Some((ty, _)) = self.form(layout) {
            return Ok(ty);
        }
        let element = |layout| self.as_element().rust_type(layout);
        Ok(match layout {
            Layout::Delta(integer) => encoding::number(*integer).0,
            Layout::Constant(..) => "()".into(),
            Layout::Class(name) => format!("{OWN}{}", self.field.model.get(name).name),
            Layout::Array(item) => format!("Vec<{}>", element(item)?),
            Layout::TwoDArray(item) => format!("Vec<Vec<{}>>", element(item)?),
            Layout::Map(key, value) => format!("Vec<({}, {})>", element(key)?, element(value)?),
            Layout::Option(inner) | Layout::Nullable(inner) => {
                format!("Option<{}>", self.rust_type(inner)?)
            }
            Layout::Counted(inner, Count::Nullable(_)) => {
                format!("Option<{}>", self.contents_type(inner)?)
            }
            Layout::Counted(inner, _) => self.contents_type(inner)?,
            Layout::If(_, _, Some(_)) => self.as_branch().rust_type(choice::widest(layout)?)?,
            Layout::Sized(inner)
            | Layout::Compressed(inner)
            | Layout::Descending(inner)
            | Layout::Uncompared(inner) => self.rust_type(inner)?,
            _ => return Err(unsupported(layout)),
        })
    }

    /// The type of what a count counts.
    fn contents_type(&self, layout: &Layout) -> Result<String> {
        match layout {
            Layout::Text => Ok("String".into()),
            Layout::Array(item) => Ok(format!("Vec<{}>", self.as_element().rust_type(item)?)),
            Layout::Map(key, value) => {
                let [key, value] = [key, value].map(|x| self.as_element().rust_type(x));
                Ok(format!("Vec<({}, {})>", key?, value?))
            }
            Layout::TwoDArray(_) => Err(unsupported(layout)),
            _ => self.rust_type(layout),
        }
    }

    /// The current member's default.
    pub fn default(&self, literal: &Literal) -> Result<String> {
        let layout = &self.member().layout;
        let ty = self.rust_type(layout)?;
        if let Ok(value) = literal_of(&ty, layout, literal) {
            return Ok(value.unwrap_or_else(|| format!("<{ty}>::default()")));
        }
        let read = match layout {
            Layout::If(..) => self.as_branch().read_as(shape::first(layout), &ty)?,
            _ => self.read(layout)?,
        };
        let bytes = default::default_bytes(layout, literal)?;
        Ok(format!(
            "wire::preset(b\"{}\", {})?",
            bytes.escape_ascii(),
            closure("input", &read)
        ))
    }

    /// The number in an earlier field, as an `i64`.
    fn number(&self, key: &str) -> Result<String> {
        let Field {
            model,
            owner,
            case,
            position,
            ..
        } = *self.field;
        let mut terms = Vec::new();
        for earlier in case.find_all(key, position) {
            let (member, variable) = (&case.members[earlier], &self.variables[earlier]);
            let plain = Self {
                is_branch: false,
                is_element: false,
                ..*self
            };
            let ty = plain.rust_type(&member.layout)?;
            let number = |value: &str| match &member.layout {
                Layout::Constant(_, Literal::Integer(number)) => Ok(number.to_string()),
                _ => widened(&ty, value)
                    .ok_or_else(|| unsupported(&member.layout).within("as an operand")),
            };
            terms.push(match (member.is_optional(), self.is_writing) {
                (true, _) if ty.starts_with(OWN) || ty == "()" => {
                    let number = number("value")?;
                    format!("{variable}.map_or(0, {})", closure("value", &number))
                }
                (true, _) => number(&format!("{variable}.unwrap_or_default()"))?,
                (false, true) => number(&format!("*{variable}"))?,
                (false, false) => number(variable)?,
            });
        }
        let outer = model.types[owner]
            .outer
            .fields
            .iter()
            .position(|x| x == key);
        match (&terms[..], outer) {
            ([], Some(position)) => Ok(self.outer[position].clone()),
            ([], None) => Err(GenerateError::new(format!("no field is named `{key}`"))),
            ([only], _) => Ok(only.clone()),
            // All the branches but one are absent.
            _ => Ok(format!("[{}].into_iter().sum::<i64>()", terms.join(", "))),
        }
    }

    fn operand(&self, operand: &Operand) -> Result<String> {
        let number = self.number(&operand.field)?;
        Ok((operand.mask.iter()).fold(number, |number, mask| format!("{number} & {mask}")))
    }

    pub fn test(&self, condition: &Condition) -> Result<String> {
        let join = |terms: &[Condition], operator| {
            let terms = terms.iter().map(|term| match term {
                Condition::All(_) | Condition::Any(_) => Ok(format!("({})", self.test(term)?)),
                _ => self.test(term),
            });
            Ok(terms.collect::<Result<Vec<_>>>()?.join(operator))
        };
        let by_version = |which: usize, version: i64| {
            let versions = self.field.model.types[self.field.owner].visible_versions();
            let versions = versions.ok_or_else(|| GenerateError::new("it has no version"))?;
            Ok(format!(
                "version {} {version}",
                versions.since_and_until()[which].symbol()
            ))
        };
        match condition {
            Condition::Compare(operand, comparison, number) => Ok(format!(
                "{} {} {number}",
                self.operand(operand)?,
                comparison.symbol()
            )),
            Condition::Since(version) => by_version(0, *version),
            Condition::Until(version) => by_version(1, *version),
            Condition::More if self.is_writing => Ok("wire::WRITES_ALL".into()),
            Condition::More => Ok("input.remaining()? > 0".into()),
            Condition::All(terms) => join(terms, " && "),
            Condition::Any(terms) => join(terms, " || "),
        }
    }

    /// What the type that `name` refers to is told, each after a comma.
    pub fn arguments(&self, name: &str) -> Result<String> {
        let ty = self.field.model.get(name);
        let numbers = ty.outer.fields.iter().map(|key| self.number(key));
        let mut arguments = numbers.collect::<Result<Vec<_>>>()?;
        if let Kind::Union(Tag::Field(tag)) = &ty.kind {
            arguments.push(self.operand(tag)?);
        }
        arguments.extend(ty.outer.versions.map(|_| "version".into()));
        arguments.extend(ty.outer.has_sums.then(|| "sums".into()));
        Ok(arguments.iter().flat_map(|x| [", ", x]).collect())
    }

    /// A `wire::Count`. One that may be null is that of a value which is not.
    pub fn count(&self, count: &Count) -> Result<String> {
        Ok(match count {
            Count::Prefix(integer) | Count::Nullable(integer) => {
                format!("wire::Prefix({})", path(*integer))
            }
            Count::Fixed(len) => format!("wire::Known({len})"),
            Count::Field(key) => format!("wire::Known({})", self.number(key)?),
            Count::Rest => "wire::Rest".into(),
            Count::While => "wire::While".into(),
            Count::Until(end) => format!("wire::Until({end})"),
        })
    }

    /// `code`, which reads or writes `list`, with the sums of any deltas in it.
    pub fn with_sums(&self, list: &Layout, code: String) -> String {
        let model = self.field.model;
        if !(list.parts().iter()).any(|part| Needs::of(model, part).sums) {
            return code;
        }
        let count = outer::sum_of(model, list).1;
        block(&format!("wire::with_sums({count}, |sums|"), &code) + ")"
    }

    pub fn sum(&self, delta: &Layout) -> String {
        format!("&mut sums[{}]", outer::sum_of(self.field.model, delta).0)
    }
}

/// A string or bytes that take all that is left: what a count of bytes has after it.
pub(super) fn as_rest(layout: &Layout) -> Layout {
    layout.clone().counted(Count::Rest)
}

/// `value`, which is a `ty`, as an `i64`.
pub(super) fn widened(ty: &str, value: &str) -> Option<String> {
    Some(match ty {
        "i64" => value.into(),
        "u64" => format!("u64::cast_signed({value})"),
        "bool" | "i8" | "u8" | "i16" | "u16" | "i32" | "u32" => format!("i64::from({value})"),
        _ if ty.starts_with(OWN) => format!("wire::position({value} as usize)"),
        _ => return None,
    })
}

/// A closure, with `_` for each of its parameters that it does not use.
pub(super) fn closure(parameters: &str, body: &str) -> String {
    let unused = |word: &str| (!super::uses(body, word)).then(|| "_".into());
    let head = crate::generate::text::replace_words(&format!("|{parameters}|"), unused);
    match body.contains('\n') || body.len() > 50 {
        true => block(&head, body),
        false => format!("{head} {body}"),
    }
}

pub(super) fn either(test: &str, then: &str, otherwise: &str) -> String {
    block(&format!("if {test}"), then) + &block(" else", otherwise)
}

pub(super) fn unsupported(layout: &Layout) -> GenerateError {
    GenerateError::new(format!(
        "Rust is not generated for `{}`",
        shape::describe(layout)
    ))
}
