//! The attributes of one field of a derived type.

use heck::ToSnakeCase;
use writable_core::Layout;
use writable_core::layout::{Comparison, Condition, Count, Literal, Operand, Tag};

use super::encoding::PLAIN;
use crate::generate::choice;
use crate::generate::default::{self, Absent};
use crate::generate::model::{Case, Kind, Model, Type};
use crate::generate::shape;
use crate::generate::text::{self, Names};
use crate::generate::{GenerateError, Result};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

pub(super) fn names(case: &Case) -> Vec<String> {
    let mut names = Names::default();
    let name = |key: &str| {
        let name = text::words(key, "field").to_snake_case();
        match KEYWORDS.split_whitespace().any(|word| word == name) {
            true => name + "_",
            false => name,
        }
    };
    Vec::from_iter(case.members.iter().map(|x| names.unique(name(&x.key))))
}

pub(super) fn cannot_say(what: impl AsRef<str>) -> GenerateError {
    GenerateError::new(format!("a derive cannot say {}", what.as_ref()))
}

pub(super) fn cannot_derive(layout: &Layout) -> GenerateError {
    cannot_say(format!("`{}`", shape::describe(layout)))
}

/// The member at `position` of `case`.
pub(super) struct Field<'a> {
    pub model: &'a Model,
    pub owner: usize,
    pub case: &'a Case,
    pub position: usize,
    pub is_key: bool,
    /// Which types are not derived.
    pub written_out: &'a [bool],
}

impl Field<'_> {
    /// Its type and attributes.
    pub fn declare(&self) -> Result<(String, Vec<String>)> {
        let member = &self.case.members[self.position];
        let mut attributes = Vec::new();
        let holder = self.holder(&member.layout)?;
        let (mut ty, encoding) = self.form(&member.layout, holder.is_some(), false)?;

        match (&member.presence, &member.default) {
            (Some(Condition::Since(n)), Some(_)) => attributes.push(format!("since = {n}")),
            (Some(Condition::Until(n)), Some(_)) => attributes.push(format!("until = {n}")),
            (Some(Condition::More), _) => attributes.push("when = more()".into()),
            (Some(other), _) => attributes.push(format!("when = {}", self.test(other, false)?)),
            (None, _) => {}
        }
        if member.is_optional() {
            ty = format!("Option<{ty}>");
        } else if let (Some(_), Some(literal)) = (&member.presence, &member.default) {
            let value = self.default(&ty, literal)?;
            attributes.extend(value.map(|value| format!("default = {value}")));
        }
        attributes.extend(holder);
        attributes.extend(match &*encoding {
            PLAIN => None,
            "VInt" | "VarInt" | "ZigZag" | "Utf"
                if attributes.iter().all(|x| !x.starts_with("count")) =>
            {
                Some(encoding.to_lowercase())
            }
            _ => Some(format!("with = {encoding}")),
        });
        if self.is_key && member.is_compared {
            attributes.extend(member.rank.map(|rank| format!("order = {rank}")));
            attributes.extend(member.is_descending.then(|| "desc".into()));
        } else if self.is_key {
            attributes.push("no_compare".into());
        }
        Ok((ty, attributes))
    }

    fn owner(&self) -> &Type {
        &self.model.types[self.owner]
    }

    /// The attribute that names the field which holds this one's count or tag.
    fn holder(&self, layout: &Layout) -> Result<Option<String>> {
        Ok(match layout {
            Layout::Counted(_, Count::Field(key)) => Some(format!("count = {}", self.name(key)?)),
            Layout::Class(name) => match &self.model.get(name).kind {
                Kind::Union(Tag::Field(tag)) => Some(format!("tag = {}", self.operand(tag)?)),
                _ => None,
            },
            Layout::If(_, a, Some(b)) => match (self.holder(a)?, self.holder(b)?) {
                (first, second) if first == second => first,
                _ => return Err(cannot_derive(layout)),
            },
            _ => None,
        })
    }

    fn find(&self, key: &str) -> Result<usize> {
        match self.case.find_all(key, self.position)[..] {
            [only] => Ok(only),
            [] => Err(cannot_say(format!(
                "a dependence on `{key}`, a field of an outer struct"
            ))),
            _ => Err(cannot_say(format!(
                "a dependence on `{key}`, which has two types"
            ))),
        }
    }

    /// The value for `default`, unless `Default` gives it.
    fn default(&self, ty: &str, literal: &Literal) -> Result<Option<String>> {
        let layout = &self.case.members[self.position].layout;
        literal_of(ty, layout, literal).or_else(|_| {
            let (own, encoding) = self.form(shape::first(layout), false, false)?;
            let encoding = if own == "Text" || own == ty {
                encoding
            } else {
                return Err(cannot_say("this default"));
            };
            let bytes = default::default_bytes(layout, literal)?;
            Ok(Some(match writable_core::from_slice::<&str>(&bytes) {
                Ok(text) if *shape::first(layout) == Layout::Text => format!("{text:?}.into()"),
                _ => format!(
                    "(<{encoding} as Decode<{ty}>>::decode(&mut SliceInput::new(b\"{}\"))).unwrap()",
                    bytes.escape_ascii()
                ),
            }))
        })
    }

    fn name(&self, key: &str) -> Result<String> {
        let position = self.find(key)?;
        match choice::widest(&self.case.members[position].layout)? {
            Layout::Boolean | Layout::Integer(_) | Layout::Range(..) => {
                Ok(names(self.case).swap_remove(position))
            }
            _ => Err(cannot_say(format!(
                "a dependence on `{key}`, which is not a number"
            ))),
        }
    }

    fn operand(&self, operand: &Operand) -> Result<String> {
        let name = self.name(&operand.field)?;
        Ok((operand.mask.iter()).fold(name, |name, mask| format!("{name} & {mask}")))
    }

    pub fn test(&self, condition: &Condition, is_term: bool) -> Result<String> {
        let join = |terms: &[Condition], operator| {
            let terms: Result<Vec<_>> = terms.iter().map(|x| self.test(x, true)).collect();
            let test = terms?.join(operator);
            Ok(if is_term { format!("({test})") } else { test })
        };
        match condition {
            Condition::Compare(operand, comparison, number) => {
                let position = self.find(&operand.field)?;
                let is_flag = self.case.members[position].layout == Layout::Boolean;
                let name = self.operand(operand)?;
                Ok(
                    match (is_flag && operand.mask.is_none(), comparison, number) {
                        (true, Comparison::NotEqual, 0) => name,
                        (true, Comparison::Equal, 0) => format!("!{name}"),
                        _ => format!("{name} {} {number}", comparison.symbol()),
                    },
                )
            }
            Condition::Since(_) | Condition::Until(_) if self.owner().versions.is_none() => {
                Err(cannot_say("a dependence on the version of an outer struct"))
            }
            Condition::Since(version) => Ok(format!("since({version})")),
            Condition::Until(version) => Ok(format!("until({version})")),
            Condition::More => Err(cannot_say("`more` as a part of a condition")),
            Condition::All(terms) => join(terms, " && "),
            Condition::Any(terms) => join(terms, " || "),
        }
    }
}

/// A default that is a number, null or empty, unless `Default` gives it.
pub(super) fn literal_of(ty: &str, layout: &Layout, literal: &Literal) -> Result<Option<String>> {
    let is_float = matches!(ty, "f32" | "f64");
    let float = |value: f64| match value {
        _ if value.to_bits() == 0 => None,
        _ if value.is_nan() => Some(format!("{ty}::NAN")),
        f64::INFINITY => Some(format!("{ty}::INFINITY")),
        f64::NEG_INFINITY => Some(format!("{ty}::NEG_INFINITY")),
        _ if ty == "f32" => Some(format!("{:?}", value as f32)),
        _ => Some(format!("{value:?}")),
    };
    Ok(match default::absent(layout, literal)? {
        Absent::Null => Some("None".into()),
        Absent::Number(0) | Absent::Empty if !ty.starts_with("Option") => None,
        Absent::Number(_) if ty == "bool" => Some("true".into()),
        Absent::Number(number) if ty.starts_with(['i', 'u']) => Some(number.to_string()),
        Absent::Float(value) if is_float => float(value.into()),
        Absent::Double(value) if is_float => float(value),
        _ => return Err(cannot_say("this default")),
    })
}
