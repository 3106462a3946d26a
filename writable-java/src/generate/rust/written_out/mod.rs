//! `Writable` and `Readable` as plain code, for a type that a derive cannot express.
//!
//! Each part that an encoding can read and write is left to it. The rest is put together from the
//! functions of `wire.rs`, which is copied into the module.

mod read;
mod value;
mod write;

use heck::ToSnakeCase;
use writable_core::layout::{Integer, Tag};

use self::value::Value;
use super::field::{self, Field};
use super::format::{Declared, variant_names};
use crate::generate::Result;
use crate::generate::model::{Case, Kind, Model, Type};
use crate::generate::text::{self, Code, Names, OWN};

/// The variables that the code has for itself.
const VARIABLES: &str = "count input item key out row sums tag value version";

/// The module `wire`, if `body` uses it.
pub(super) fn helpers(body: &str) -> String {
    if !body.contains("wire::") {
        return String::new();
    }
    let (common, compressed) = (include_str!("wire.rs"), include_str!("wire_compressed.rs"));
    let mut code = Code::new("    ");
    code.line("\n#[allow(dead_code)]\n#[rustfmt::skip]");
    code.open("mod wire");
    code.line(common.trim_end());
    if body.contains("_compressed(") {
        code.line(format!("\n{}", compressed.trim_end()));
    }
    code.close("");
    code.text
}

pub(super) struct WrittenOut<'a> {
    model: &'a Model,
    index: usize,
    ty: &'a Type,
    written_out: &'a [bool],
}

impl<'a> WrittenOut<'a> {
    pub fn new(model: &'a Model, index: usize, written_out: &'a [bool]) -> Self {
        Self {
            model,
            index,
            ty: &model.types[index],
            written_out,
        }
    }

    /// Calls `emit` for each member of `case`.
    fn each<T>(
        &self,
        case: &'a Case,
        is_writing: bool,
        emit: impl Fn(&Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (outer, variables) = self.variables(case);
        let members = case.members.iter().enumerate().map(|(position, member)| {
            let field = Field {
                model: self.model,
                owner: self.index,
                case,
                position,
                is_key: false,
                written_out: self.written_out,
            };
            let value = Value {
                field: &field,
                outer: &outer,
                variables: &variables,
                is_writing,
                is_branch: false,
                is_element: false,
            };
            emit(&value).map_err(|error| error.within(&self.ty.place(member)))
        });
        members.collect()
    }

    /// The variables for the outer fields, and for the members of `case`.
    fn variables(&self, case: &Case) -> (Vec<String>, Vec<String>) {
        let mut names = Names::default();
        VARIABLES
            .split(' ')
            .for_each(|name| drop(names.unique(name.into())));
        let outer = (self.ty.outer.fields.iter())
            .map(|key| format!("outer_{}", text::words(key, "field").to_snake_case()));
        let outer = Vec::from_iter(outer.map(|name| names.unique(name)));
        let own = field::names(case).into_iter();
        (outer, own.map(|name| names.unique(name)).collect())
    }

    pub fn fields(&self) -> Result<Vec<Vec<Declared>>> {
        let cases = self.ty.cases.iter().map(|case| {
            let types = self.each(case, false, |value| value.member_type())?;
            let fields = field::names(case).into_iter().zip(types);
            Ok(fields.map(|(name, ty)| (name, ty, Vec::new())).collect())
        });
        cases.collect()
    }

    pub fn methods(&self, code: &mut Code) -> Result<()> {
        let (name, write, read) = (
            format!("{OWN}{}", self.ty.name),
            self.write()?,
            self.read()?,
        );
        let method = |head: &str, parameters: &[(String, &str)], result: &str, body: &str| {
            let parameters = parameters.iter().map(|(name, ty)| match uses(body, name) {
                true => format!("{name}: {ty}"),
                false => format!("_: {ty}"),
            });
            let parameters = Vec::from_iter(parameters).join(", ");
            block(&format!("{head}{parameters}) -> Result<{result}>"), body)
        };
        let with = |stream: &str, ty| [vec![(stream.to_owned(), ty)], self.parameters()].concat();
        if self.ty.is_dependent() {
            let write = method(
                "fn write(&self, ",
                &with("out", "&mut impl Output"),
                "()",
                &write,
            );
            let read = method(
                "fn read<'de>(",
                &with("input", "&mut impl Input<'de>"),
                "Self",
                &read,
            );
            implement(code, &format!("impl {name}"), &[write, read]);
            return Ok(());
        }
        let class = self
            .ty
            .class
            .iter()
            .filter(|x| writable_std::ClassName::is_valid(x));
        let mut items = Vec::from_iter(
            class.map(|x| format!("const CLASS: Option<&'static str> = Some({x:?});")),
        );
        items.push(method(
            "fn encode<_O: Output>(&self, ",
            &with("out", "&mut _O"),
            "()",
            &write,
        ));
        items.extend(self.ty.layout.iter().map(|layout| {
            let head = "fn layout(scope: &mut Scope) -> Result<Layout, NoLayout>";
            block(
                head,
                &format!("wire::layout::<Self>(scope, {:?})", layout.to_string()),
            )
        }));
        implement(code, &format!("impl Writable for {name}"), &items);
        let read = method(
            "fn decode<_I: Input<'de>>(",
            &with("input", "&mut _I"),
            "Self",
            &read,
        );
        implement(
            code,
            &format!("impl<'de> Readable<'de> for {name}"),
            &[read],
        );
        Ok(())
    }

    /// What the type is told by the one around it. [`Value::arguments`] passes them.
    fn parameters(&self) -> Vec<(String, &'static str)> {
        let mut names = self.variables(&Case::default()).0;
        names.extend(matches!(self.ty.kind, Kind::Union(Tag::Field(_))).then(|| "tag".into()));
        names.extend(self.ty.outer.versions.map(|_| "version".into()));
        let sums = self
            .ty
            .outer
            .has_sums
            .then(|| ("sums".into(), "&mut [i64]"));
        names
            .into_iter()
            .map(|name| (name, "i64"))
            .chain(sums)
            .collect()
    }

    /// The pattern or the expression for a case, with the variables that `body` uses.
    fn literal(&self, position: usize, body: &str, unused: &str) -> String {
        let case = &self.ty.cases[position];
        let path = match self.ty.kind {
            Kind::Union(_) => format!("Self::{OWN}{}", variant_names(self.ty)[position]),
            _ => "Self".into(),
        };
        let fields = field::names(case).into_iter().zip(self.variables(case).1);
        let fields = Vec::from_iter(fields.map(|(name, variable)| match uses(body, &variable) {
            true if name == variable => name,
            true => format!("{name}: {variable}"),
            false => format!("{name}: {unused}"),
        }));
        match fields.is_empty() {
            true => path,
            false => format!("{path} {{ {} }}", fields.join(", ")),
        }
    }

    fn read(&self) -> Result<String> {
        let mut arms = Vec::new();
        for (position, case) in self.ty.cases.iter().enumerate() {
            let mut lines = self.each(case, false, |value| value.read_member())?;
            let bound = lines
                .iter()
                .filter_map(|x| x.strip_prefix("let ")?.split(' ').next());
            let bound = Vec::from_iter(bound).join(" ");
            lines.push(format!("Ok({})", self.literal(position, &bound, "()")));
            arms.push(lines.join("\n"));
        }
        let mut body = match &self.ty.kind {
            Kind::Union(tag) => {
                let tag = match tag {
                    Tag::Prefix(integer) => format!("{}.read(input)?", path(*integer)),
                    Tag::Field(_) => "tag".into(),
                };
                let arms = self
                    .ty
                    .cases
                    .iter()
                    .zip(&arms)
                    .map(|(case, arm)| block(&format!("{} =>", case.index), arm) + "\n");
                block(
                    &format!("match {tag}"),
                    &(String::from_iter(arms) + "tag => Err(wire::no_variant(tag)),"),
                )
            }
            _ => arms.concat(),
        };
        if let Some(versions) = self.ty.versions {
            let range = format!("{}, {}", versions.oldest, versions.current);
            let [version, input] =
                ["version", "input"].map(|x| if uses(&body, x) { x } else { "_" });
            body = match versions.integer {
                Some(integer) => format!(
                    "let {version} = wire::read_version({}, {range}, input)?;\n{body}",
                    path(integer)
                ),
                None => {
                    block(
                        &format!(
                            "wire::fit({range}, {}, input, |{version}, {input}|",
                            self.ty.ends_record
                        ),
                        &body,
                    ) + ")"
                }
            };
        }
        Ok(body)
    }

    fn write(&self) -> Result<String> {
        let mut arms = Vec::new();
        for (position, case) in self.ty.cases.iter().enumerate() {
            let mut lines = self.each(case, true, |value| value.write_member())?;
            lines.retain(|line| !line.is_empty());
            let pattern = self.literal(position, &lines.join("\n"), "_");
            let first = match &self.ty.kind {
                Kind::Union(Tag::Prefix(integer)) => {
                    format!("{}.write({}, out)?;", path(*integer), case.index)
                }
                Kind::Union(Tag::Field(_)) => {
                    format!("wire::agree(tag == {}, \"the variant\")?;", case.index)
                }
                _ if lines.is_empty() => continue,
                _ => format!("let {pattern} = self;"),
            };
            lines.insert(0, first);
            arms.push(match self.ty.kind {
                Kind::Union(_) => block(&format!("{pattern} =>"), &lines.join("\n")),
                _ => lines.join("\n"),
            });
        }
        if let Kind::Union(_) = self.ty.kind {
            arms = vec![block("match self", &arms.join("\n"))];
        }
        if let Some(versions) = self.ty.versions {
            let current = versions.current;
            let written = versions
                .integer
                .map(|x| format!("{}.write({current}, out)?;", path(x)));
            let named =
                uses(&arms.concat(), "version").then(|| format!("let version: i64 = {current};"));
            arms.splice(..0, named.into_iter().chain(written));
        }
        arms.push("Ok(())".into());
        Ok(arms.join("\n"))
    }
}

fn implement(code: &mut Code, head: &str, items: &[String]) {
    code.line("\n#[rustfmt::skip]");
    // A generic function in place of a closure could not take a cursor of any lifetime.
    if items
        .iter()
        .any(|item| item.contains("input|") || item.contains("out|"))
    {
        code.line("#[allow(clippy::redundant_closure)]");
    }
    code.line(block(head, &items.join("\n\n")));
}

/// `head`, and `body` in braces on lines of its own.
fn block(head: &str, body: &str) -> String {
    let mut code = Code::new("    ");
    code.open(head);
    code.line(body);
    code.close("");
    code.text.trim_end().into()
}

/// Whether `code` mentions a variable.
fn uses(code: &str, variable: &str) -> bool {
    let mut is_used = false;
    // A field's name in `name: value` is not a variable.
    let code = code.replace(&format!(" {variable}: "), " ") + "\n";
    text::replace_words(&code, |word| {
        is_used |= word == variable;
        None
    });
    is_used
}

fn path(integer: Integer) -> String {
    format!("Integer::{integer:?}")
}
