//! Expressions for what a value depends on: earlier fields, the version, and running sums.

use heck::ToUpperCamelCase;
use writable_core::Layout;
use writable_core::layout::{Condition, Literal, Operand, Tag};

use super::leaf;
use super::method::{Method, Side, is_hidden};
use crate::generate::model::{Kind, Type};
use crate::generate::outer::{self, Needs};
use crate::generate::text::{self, Names, OWN};
use crate::generate::{GenerateError, Result};

/// The type and name of each parameter by which `ty` is told what it depends on.
pub(super) fn parameters(ty: &Type, side: &Side) -> Vec<(&'static str, String)> {
    let mut names = outer_names(ty, side);
    names.extend(matches!(ty.kind, Kind::Union(Tag::Field(_))).then(|| side.name("tag")));
    names.extend(ty.outer.versions.and(side.version()));
    let sums = ty.outer.has_sums.then(|| ("long[]", side.name("sums")));
    (names.into_iter().map(|name| ("long", name)).chain(sums)).collect()
}

fn outer_names(ty: &Type, side: &Side) -> Vec<String> {
    let mut names = Names::default();
    let name = |key: &String| {
        let stem = format!("outer{}", text::words(key, "field").to_upper_camel_case());
        side.name(&names.unique(stem))
    };
    ty.outer.fields.iter().map(name).collect()
}

impl Method<'_> {
    /// The arguments for the [`parameters`] of the type that `name` refers to.
    pub fn arguments(&self, name: &str, side: &Side) -> Result<String> {
        let ty = self.model.get(name);
        let numbers = ty.outer.fields.iter().map(|key| self.number(key, side));
        let mut arguments = numbers.collect::<Result<Vec<_>>>()?;
        if let Kind::Union(Tag::Field(tag)) = &ty.kind {
            arguments.push(self.operand(tag, side)?);
        }
        arguments.extend(ty.outer.versions.and(side.version()));
        arguments.extend(ty.outer.has_sums.then(|| side.sums.clone()));
        Ok(arguments.iter().flat_map(|x| [", ", x]).collect())
    }

    /// The number in an earlier field.
    pub fn number(&self, key: &str, side: &Side) -> Result<String> {
        if self.case.find(key, self.position).is_none() {
            let position = self.ty.outer.fields.iter().position(|x| x == key);
            let name = position.map(|at| outer_names(self.ty, side).swap_remove(at));
            return name.ok_or_else(|| GenerateError::new(format!("no field is named `{key}`")));
        }
        let mut number = String::from("0");
        for position in self.case.find_all(key, self.position) {
            let member = &self.case.members[position];
            let place = format!("{}{}", side.prefix, self.fields[position]);
            let own = match (&member.layout, &*self.java_type(&member.layout)?) {
                (Layout::Constant(_, Literal::Integer(number)), _) => leaf::number(*number),
                (_, "boolean") => format!("({place} ? 1 : 0)"),
                (_, ty) if ty.starts_with(OWN) => format!("{place}.ordinal()"),
                _ => place.clone(),
            };
            number = match member.is_optional() && !is_hidden(member) {
                true => format!("({place} == null ? {number} : (long) {own})"),
                false => own,
            };
        }
        Ok(number)
    }

    fn operand(&self, operand: &Operand, side: &Side) -> Result<String> {
        let number = self.number(&operand.field, side)?;
        let masked = |x, &mask| format!("({x} & {})", leaf::number(mask));
        Ok(operand.mask.iter().fold(number, masked))
    }

    pub fn test(&self, condition: &Condition, side: &Side) -> Result<String> {
        let join = |terms: &[Condition], operator| {
            let terms: Result<Vec<_>> = terms.iter().map(|x| self.test(x, side)).collect();
            Ok(format!("({})", terms?.join(operator)))
        };
        let by_version = |which: usize, version: i64| {
            let versions = self.ty.visible_versions();
            let versions = versions.ok_or_else(|| GenerateError::new("it has no version"))?;
            let comparison = versions.since_and_until()[which];
            Ok(match side.version() {
                Some(name) => format!("{name} {} {}", comparison.symbol(), leaf::number(version)),
                None => comparison.holds(versions.current, version).to_string(),
            })
        };
        match condition {
            Condition::Compare(operand, comparison, number) => {
                let (operand, number) = (self.operand(operand, side)?, leaf::number(*number));
                Ok(format!("{operand} {} {number}", comparison.symbol()))
            }
            Condition::Since(version) => by_version(0, *version),
            Condition::Until(version) => by_version(1, *version),
            Condition::More if side.version().is_none() => Ok("true".into()),
            Condition::More => Ok(format!("remaining({}) > 0", side.stream)),
            Condition::All(terms) => join(terms, " && "),
            Condition::Any(terms) => join(terms, " || "),
        }
    }

    /// Whether a choice of encodings takes its first branch.
    pub fn choice(&self, condition: &Condition, side: &Side) -> Result<String> {
        let test = self.test(condition, side)?;
        Ok((side.is_default.iter()).fold(test, |test, forced| format!("{forced} || {test}")))
    }

    /// `side`, for the elements of a list, which may be deltas.
    pub fn in_list(&mut self, list: &Layout, side: &Side) -> Side {
        let mut side = side.clone();
        if (list.parts().iter()).any(|part| Needs::of(self.model, part).sums) {
            let count = outer::sum_of(self.model, list).1;
            side.sums = self.bind("long[]", "sums", &format!("new long[{count}]"));
        }
        side
    }

    /// Where the running sum of `delta` is.
    pub fn sum(&self, delta: &Layout, side: &Side) -> String {
        format!("{}[{}]", side.sums, outer::sum_of(self.model, delta).0)
    }
}
