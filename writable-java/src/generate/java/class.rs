//! One class: its fields, and how it is written and read.

use heck::{ToLowerCamelCase, ToShoutySnakeCase};
use writable_core::layout::Tag;

use super::method::{Method, Side, is_hidden};
use super::operand::parameters;
use super::read::read_integer;
use super::{is_keyword, leaf};
use crate::generate::Result;
use crate::generate::model::{Kind, Model, Type};
use crate::generate::text::{self, Code, Names, OWN};

/// A union is one class with a `variant`, and the fields of all its variants.
pub(super) struct Class<'a> {
    pub code: &'a mut Code,
    model: &'a Model,
    pub ty: &'a Type,
    pub name: String,
    /// For each case, its constant and its fields.
    constants: Vec<String>,
    fields: Vec<Vec<String>>,
    pub tag: Option<Tag>,
}

impl<'a> Class<'a> {
    pub fn new(code: &'a mut Code, model: &'a Model, ty: &'a Type) -> Self {
        let (mut constants, mut names) = (Names::default(), Names::default());
        let tag = match &ty.kind {
            Kind::Union(tag) => Some(tag.clone()),
            _ => None,
        };
        (tag.iter()).for_each(|_| drop(names.unique("variant".into())));
        let fields = ty.cases.iter().map(|case| {
            let fields = case.members.iter().map(|member| {
                let key = if member.is_named || case.members.len() > 1 {
                    &*member.key
                } else {
                    ""
                };
                let fallback = if key.is_empty() { "value" } else { "field" };
                let name =
                    text::words(&format!("{} {key}", case.name), fallback).to_lower_camel_case();
                // A field would hide the first part of a qualified name.
                let is_taken = is_keyword(&name) || name == "java" || name == "org";
                names.unique(if is_taken { name + "_" } else { name })
            });
            fields.collect()
        });
        let constant = |name| constants.unique(text::words(name, "variant").to_shouty_snake_case());
        Self {
            fields: fields.collect(),
            constants: ty.cases.iter().map(|x| &*x.name).map(constant).collect(),
            name: format!("{OWN}{}", ty.name),
            code,
            model,
            ty,
            tag,
        }
    }

    /// Writes all but the closing brace. `needs_skip` is whether a comparator may pass over it.
    pub fn open(&mut self, modifiers: &str, needs_skip: bool) -> Result<()> {
        let (name, ty) = (self.name.clone(), self.ty);
        if ty.kind == Kind::Names {
            self.enumeration();
            return Ok(());
        }
        let interfaces = match (ty.is_dependent(), ty.is_ordered) {
            (true, true) => format!(" implements Comparable<{name}>"),
            (true, false) => String::new(),
            (false, true) => format!(" implements WritableComparable<{name}>"),
            (false, false) => " implements Writable".into(),
        };
        self.code
            .open(format!("{modifiers} class {name}{interfaces}"));
        self.declare_fields()?;
        self.write()?;
        self.read()?;
        if ty.is_ordered {
            self.compare_to()?;
        }
        self.equals()?;
        self.hash_code()?;
        self.print()?;
        if ty.is_ordered {
            self.compare_raw()?;
        }
        if ty.is_fitted() {
            self.fit()?;
        }
        if needs_skip {
            self.skip()?;
        }
        Ok(())
    }

    fn enumeration(&mut self) {
        let name = &self.name;
        self.code.open(format!("public enum {name}"));
        let constants = self.ty.cases.iter().zip(&self.constants);
        let constants =
            constants.map(|(case, x)| format!("{OWN}{x}({})", leaf::string(&case.name)));
        self.code.line(Vec::from_iter(constants).join(",\n") + ";");
        self.code
            .line(include_str!("Names.java").trim_end().replace("Self", name));
    }

    /// Calls `emit` for each case, in a `switch` on `variant` if there is a choice.
    pub fn cases(
        &mut self,
        variant: &str,
        mut emit: impl FnMut(&mut Method) -> Result<()>,
    ) -> Result<()> {
        let has_switch = self.tag.is_some() && !variant.is_empty();
        if has_switch {
            self.code.open(format!("switch ({variant})"));
        }
        for (position, case) in self.ty.cases.iter().enumerate() {
            let before = self.code.text.len();
            if has_switch {
                self.code
                    .open(format!("case {OWN}{}:", self.constants[position]));
            }
            let start = self.code.text.len();
            emit(&mut Method {
                code: self.code,
                model: self.model,
                ty: self.ty,
                case,
                fields: &self.fields[position],
                position: 0,
                temporaries: 0,
            })?;
            if has_switch {
                let is_empty = self.code.text.len() == start;
                self.code.line("break;");
                self.code.close("");
                if is_empty {
                    self.code.text.truncate(before);
                }
            }
        }
        if has_switch {
            self.code.close("");
        }
        Ok(())
    }

    fn declare_fields(&mut self) -> Result<()> {
        if self.tag.is_some() {
            let name = format!("{}Variant", self.name);
            let constants = self.ty.cases.iter().zip(&self.constants);
            let constants =
                constants.map(|(case, x)| format!("{OWN}{x}({})", leaf::number(case.index)));
            self.code.open(format!("public enum {name}"));
            self.code.line(Vec::from_iter(constants).join(",\n") + ";");
            self.code.line(
                include_str!("Variant.java")
                    .trim_end()
                    .replace("Self", &name),
            );
            self.code.close("\n");
            self.code
                .line("/** Says which of the other fields count. */");
            self.code
                .line(format!("public {name} variant = {name}.values()[0];"));
        }
        self.cases("", |method| {
            method.all(|method, member| {
                let initial = match (&member.presence, &member.default) {
                    _ if is_hidden(member) => return Ok(()),
                    (Some(_), None) => None,
                    (Some(_), Some(literal)) => method.default(literal)?,
                    (None, _) => method.initial(&member.layout)?,
                };
                let initial = initial
                    .map(|value| format!(" = {value}"))
                    .unwrap_or_default();
                let (ty, name) = (method.member_type()?, method.place(""));
                method.code.line(format!("public {ty} {name}{initial};"));
                Ok(())
            })
        })
    }

    /// The parameters for what the class is told by the one around it, each after a comma.
    pub fn parameters(&self, side: &Side) -> String {
        let typed = parameters(self.ty, side).into_iter();
        String::from_iter(typed.map(|(ty, name)| format!(", {ty} {name}")))
    }

    /// The same, to pass on.
    pub fn arguments(&self, side: &Side) -> String {
        let typed = parameters(self.ty, side).into_iter();
        String::from_iter(typed.map(|(_, name)| format!(", {name}")))
    }

    pub fn open_method(&mut self, head: &str, overrides: bool) {
        self.code.line(if overrides { "\n@Override" } else { "" });
        self.code.open(head);
    }

    /// Reads the version and the tag, and returns an expression for the variant.
    pub fn read_head(&mut self, side: &Side) -> Result<String> {
        if let (Some(versions), Some(name)) = (self.ty.versions, side.version()) {
            let (oldest, current) = (versions.oldest, versions.current);
            let [least, most] = [oldest.min(current), oldest.max(current)].map(leaf::number);
            let version = match versions.integer {
                Some(integer) => {
                    let read = read_integer(integer, &side.stream)?;
                    format!("knownVersion({read}, {least}, {most})")
                }
                None => format!("fit({}{})", side.stream, self.arguments(side)),
            };
            self.code.line(format!("long {name} = {version};"));
        }
        self.read_variant(side)
    }

    pub fn read_variant(&self, side: &Side) -> Result<String> {
        let tag = match &self.tag {
            Some(Tag::Prefix(integer)) => read_integer(*integer, &side.stream)?,
            _ => side.name("tag"),
        };
        Ok(format!("{}Variant.of({tag})", self.name))
    }

    fn write(&mut self) -> Result<()> {
        let side = Side::writing("out");
        let parameters = self.parameters(&side);
        let head = format!("public void write(DataOutput out{parameters}) throws IOException");
        self.open_method(&head, !self.ty.is_dependent());
        if matches!(self.tag, Some(Tag::Field(_))) {
            self.code.line("require(tag == this.variant.tag, \"the variant is not the one that its tag gives\");");
        }
        let version = self
            .ty
            .versions
            .and_then(|x| Some((x.integer?, leaf::number(x.current))));
        let tag = match self.tag {
            Some(Tag::Prefix(integer)) => Some((integer, "this.variant.tag".into())),
            _ => None,
        };
        let mut head = Vec::from_iter(version.into_iter().chain(tag));
        self.cases("", |method| {
            (head.drain(..))
                .try_for_each(|(integer, value)| method.write_integer(integer, &value, &side))
        })?;
        self.cases("this.variant", |method| {
            method.all(|method, _| method.set_length(&side))?;
            method.all(|method, _| method.write_member(&side))
        })?;
        self.code.close("");
        Ok(())
    }

    fn read(&mut self) -> Result<()> {
        let side = Side::reading("in", "this.", "");
        let parameters = self.parameters(&side);
        let head = format!("public void readFields(DataInput in{parameters}) throws IOException");
        self.open_method(&head, !self.ty.is_dependent());
        let variant = self.read_head(&side)?;
        if self.tag.is_some() {
            self.code.line(format!("this.variant = {variant};"));
        }
        self.cases("this.variant", |method| {
            method.all(|method, member| {
                let target = (!is_hidden(member)).then(|| method.place("this."));
                method.read_member(target.as_deref(), &side)
            })
        })?;
        self.code.close("");

        let (name, argument) = (self.name.clone(), self.arguments(&side));
        self.open_method(
            &format!("public static {name} read(DataInput in{parameters}) throws IOException"),
            false,
        );
        self.code.line(format!(
            "{name} value = new {name}();\nvalue.readFields(in{argument});\nreturn value;"
        ));
        self.code.close("");
        Ok(())
    }
}
