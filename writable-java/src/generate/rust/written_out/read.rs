//! Expressions that read a value from `input`. Each gives a `Result`.

use writable_core::Layout;
use writable_core::layout::Count;

use super::path;
use super::value::{Value, as_rest, closure, either, unsupported};
use crate::generate::rust::encoding::PLAIN;
use crate::generate::{Result, default, shape};

impl Value<'_> {
    /// A statement that gives the member's variable its value.
    pub fn read_member(&self) -> Result<String> {
        let member = self.member();
        let mut read = self.read(&member.layout)?;
        if let Some(condition) = &member.presence {
            let test = self.test(condition)?;
            read = match &member.default {
                Some(literal) => either(&test, &read, &format!("Ok({})", self.default(literal)?)),
                None => optional(&test, &read),
            };
        }
        Ok(match &*self.member_type()? {
            "()" => format!("let () = {read}?;"),
            _ => format!("let {} = {read}?;", self.variable()),
        })
    }

    pub fn read(&self, layout: &Layout) -> Result<String> {
        let ty = self.rust_type(layout)?;
        if let Some((_, encoding)) = self.form(layout) {
            return Ok(match &*encoding {
                PLAIN => format!("<{ty} as Readable>::decode(input)"),
                _ => format!("<{encoding} as Decode<{ty}>>::decode(input)"),
            });
        }
        Ok(match layout {
            Layout::Delta(integer) => {
                let read = format!(
                    "wire::read_delta({}, {}, input)",
                    path(*integer),
                    self.sum(layout)
                );
                match &*ty {
                    "i64" => read,
                    _ => format!("{read}.map(|value| value as {ty})"),
                }
            }
            Layout::Constant(inner, literal) => {
                let bytes = default::default_bytes(inner, literal)?;
                format!("wire::expect(b\"{}\", input)", bytes.escape_ascii())
            }
            Layout::Class(name) => format!("{ty}::read(input{})", self.arguments(name)?),
            Layout::Descending(inner) | Layout::Uncompared(inner) => self.read(inner)?,
            Layout::Option(inner) => optional("input.read_bool()?", &self.read(inner)?),
            Layout::Nullable(inner) => optional("!input.read_bool()?", &self.read(inner)?),
            Layout::If(condition, a, Some(b)) => {
                let [a, b] = [a, b].map(|branch| self.as_branch().read_as(branch, &ty));
                either(&self.test(condition)?, &a?, &b?)
            }
            Layout::TwoDArray(item) => {
                let read = closure("input", &self.as_element().read(item)?);
                self.with_sums(layout, format!("wire::read_rows(input, {read})"))
            }
            Layout::Counted(inner, Count::Nullable(integer)) => {
                let read = closure("count, input", &self.read_counted(inner, "count")?);
                format!("wire::read_nullable({}, input, {read})", path(*integer))
            }
            _ => {
                let count = layout.count().ok_or_else(|| unsupported(layout))?;
                self.read_counted(shape::uncounted(layout), &self.count(&count)?)?
            }
        })
    }

    /// Reads one branch of a choice of encodings as a `ty`.
    pub fn read_as(&self, branch: &Layout, ty: &str) -> Result<String> {
        let (own, read) = (self.rust_type(branch)?, self.read(branch)?);
        Ok(match own == ty {
            true => read,
            false => format!("wire::widen::<{own}, {ty}>({read})"),
        })
    }

    fn read_counted(&self, layout: &Layout, count: &str) -> Result<String> {
        let sized = |layout: &Layout| {
            let read = closure("input", &self.read(layout)?);
            Ok(format!("wire::read_sized({count}, input, {read})"))
        };
        let list = |read: String| {
            let read = format!(
                "wire::read_list({count}, input, {})",
                closure("input", &read)
            );
            Ok(self.with_sums(layout, read))
        };
        match (layout, self.kept(layout)) {
            (_, Some(ty)) => Ok(format!("wire::read_recounted::<{ty}>({count}, input)")),
            (Layout::Class(_), _) => Ok(format!(
                "wire::read_name::<{}>({count}, input)",
                self.rust_type(layout)?
            )),
            (Layout::Array(item), _) => list(self.as_element().read(item)?),
            (Layout::Map(key, value), _) => {
                let part = |name: &str, layout: &Layout| {
                    let is_unit = self.as_element().rust_type(layout)? == "()";
                    let name = if is_unit { "()" } else { name };
                    Ok((name.to_owned(), self.as_element().read(layout)?))
                };
                let ((key, first), (value, second)) = (part("key", key)?, part("value", value)?);
                list(format!(
                    "let {key} = {first}?;\nlet {value} = {second}?;\nOk(({key}, {value}))"
                ))
            }
            (Layout::Sized(inner), _) => sized(inner),
            (Layout::Compressed(inner), _) => {
                let read = closure("input", &self.read(inner)?);
                Ok(format!("wire::read_compressed({count}, input, {read})"))
            }
            _ => sized(&as_rest(layout)),
        }
    }
}

fn optional(test: &str, read: &str) -> String {
    format!("wire::read_if({test}, input, {})", closure("input", read))
}
