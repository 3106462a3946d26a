//! Expressions that write a value, which is behind a reference, to `out`. Each gives a `Result`.

use writable_core::Layout;
use writable_core::layout::{Condition, Count};

use super::value::{Value, as_rest, closure, either, unsupported, widened};
use super::{block, path};
use crate::generate::rust::encoding::PLAIN;
use crate::generate::{Result, default, shape};

impl Value<'_> {
    /// The statements that write the member. One that disagrees with its condition is refused.
    pub fn write_member(&self) -> Result<String> {
        let (member, variable) = (self.member(), self.variable());
        let Some(condition) = &member.presence else {
            return Ok(statement(&self.write(&member.layout, variable)?));
        };
        let (test, name) = (self.test(condition)?, format!("{:?}", member.key));
        let is_dropped = shape::is_of_versions(condition);
        if let Some(literal) = &member.default {
            let write = statement(&self.write(&member.layout, variable)?);
            return Ok(match condition {
                Condition::More => write,
                _ if is_dropped => block(&format!("if {test}"), &write),
                _ => {
                    let check = format!(
                        "wire::is_default({variable}, &{}, {name})?;",
                        self.default(literal)?
                    );
                    either(&test, &write, &check)
                }
            });
        }
        let write = self.write(&member.layout, "value")?;
        let write = format!(
            "wire::write_some({variable}, out, {})?;",
            closure("value, out", &write)
        );
        let is_set = format!("{variable}.is_some()");
        Ok(match condition {
            Condition::More => {
                let earlier = &self.field.case.members[..self.field.position];
                let may_end = earlier
                    .iter()
                    .rposition(|x| x.presence == member.presence && x.is_optional());
                let check = may_end.map(|at| {
                    format!(
                        "wire::agree({variable}.is_none() || {}.is_some(), {name})?;\n",
                        self.variables[at]
                    )
                });
                check.unwrap_or_default() + &write
            }
            _ if is_dropped => block(
                &format!("if {test}"),
                &format!("wire::agree({is_set}, {name})?;\n{write}"),
            ),
            _ => format!("wire::agree({is_set} == ({test}), {name})?;\n{write}"),
        })
    }

    fn write(&self, layout: &Layout, value: &str) -> Result<String> {
        let ty = self.rust_type(layout)?;
        if let Some((_, encoding)) = self.form(layout) {
            return Ok(match &*encoding {
                PLAIN => format!("Writable::encode({value}, out)"),
                _ => format!("<{encoding} as Encode<{ty}>>::encode({value}, out)"),
            });
        }
        Ok(match layout {
            Layout::Delta(integer) => {
                let number =
                    widened(&ty, &format!("*{value}")).ok_or_else(|| unsupported(layout))?;
                format!(
                    "wire::write_delta({}, {}, {number}, out)",
                    path(*integer),
                    self.sum(layout)
                )
            }
            Layout::Constant(inner, literal) => {
                let bytes = default::default_bytes(inner, literal)?;
                format!("Output::write_bytes(out, b\"{}\")", bytes.escape_ascii())
            }
            Layout::Class(name) => format!("{value}.write(out{})", self.arguments(name)?),
            Layout::Descending(inner) | Layout::Uncompared(inner) => self.write(inner, value)?,
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let flag = matches!(layout, Layout::Option(_));
                let write = closure("value, out", &self.write(inner, "value")?);
                format!("wire::write_flagged({flag}, {value}, out, {write})")
            }
            Layout::If(condition, a, Some(b)) => {
                let [a, b] = [a, b].map(|branch| self.as_branch().write_as(branch, &ty, value));
                either(&self.test(condition)?, &a?, &b?)
            }
            Layout::TwoDArray(item) => {
                let write = closure("item, out", &self.as_element().write(item, "item")?);
                self.with_sums(layout, format!("wire::write_rows({value}, out, {write})"))
            }
            Layout::Counted(inner, count @ Count::Nullable(integer)) => {
                let write = closure("value, out", &self.write_counted(inner, count, "value")?);
                format!(
                    "wire::write_nullable({}, {value}, out, {write})",
                    path(*integer)
                )
            }
            _ => {
                let count = layout.count().ok_or_else(|| unsupported(layout))?;
                self.write_counted(shape::uncounted(layout), &count, value)?
            }
        })
    }

    /// Writes `value`, which is a `ty`, in one branch of a choice of encodings.
    fn write_as(&self, branch: &Layout, ty: &str, value: &str) -> Result<String> {
        let own = self.rust_type(branch)?;
        if own == ty {
            return self.write(branch, value);
        }
        let write = self.write(branch, "value")?;
        Ok(format!(
            "let value = &<{ty} as Convert<{own}>>::to_stored({value})?;\n{write}"
        ))
    }

    fn write_counted(&self, layout: &Layout, count: &Count, value: &str) -> Result<String> {
        let (function, count) = match count {
            Count::Until(end) => ("write_until", end.to_string()),
            _ => ("write_list", self.count(count)?),
        };
        let framed = |function: &str, layout: &Layout| {
            let write = closure("out", &self.write(layout, value)?);
            Ok(format!("wire::{function}({count}, out, {write})"))
        };
        let list = |item: &str, write: String| {
            let write = closure(&format!("{item}, out"), &write);
            Ok(self.with_sums(
                layout,
                format!("wire::{function}({count}, {value}, out, {write})"),
            ))
        };
        match (layout, self.kept(layout)) {
            (_, Some(_)) => Ok(format!("wire::write_recounted({count}, {value}, out)")),
            (Layout::Class(_), _) => Ok(format!("wire::write_name({count}, {value}, out)")),
            (Layout::Array(item), _) => list("item", self.as_element().write(item, "item")?),
            (Layout::Map(key, value), _) => {
                let key = statement(&self.as_element().write(key, "key")?);
                list(
                    "(key, value)",
                    format!("{key}\n{}", self.as_element().write(value, "value")?),
                )
            }
            (Layout::Sized(inner), _) => framed("write_sized", inner),
            (Layout::Compressed(inner), _) => framed("write_compressed", inner),
            _ => framed("write_sized", &as_rest(layout)),
        }
    }
}

fn statement(write: &str) -> String {
    format!("{write}?;")
}
