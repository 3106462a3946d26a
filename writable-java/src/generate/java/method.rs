//! What the methods of a class have in common: types and first values.

use writable_core::Layout;
use writable_core::layout::{Count, Integer, Literal};

use super::leaf;
use crate::generate::choice;
use crate::generate::default::{self, Absent};
use crate::generate::model::{Case, Kind, Member, Model, Type};
use crate::generate::shape;
use crate::generate::text::{Code, OWN};
use crate::generate::{GenerateError, Result};

/// Writes the statements for the member at `position` of `case`.
pub(super) struct Method<'a> {
    pub code: &'a mut Code,
    pub model: &'a Model,
    pub ty: &'a Type,
    pub case: &'a Case,
    /// The Java names of the case's members.
    pub fields: &'a [String],
    pub position: usize,
    pub temporaries: usize,
}

/// One record: its stream, and where its earlier fields are.
#[derive(Clone)]
pub(super) struct Side {
    pub stream: String,
    /// `this.`, or the start of the name of a local variable.
    pub prefix: &'static str,
    /// What ends the names of its parameters and its version, where a method has two records.
    pub suffix: &'static str,
    pub is_written: bool,
    /// An expression that makes each choice of encodings take its first branch, as in a default.
    pub is_default: Option<String>,
    /// The array that holds the sums of the deltas in the nearest list.
    pub sums: String,
}

impl Side {
    pub fn reading(stream: &str, prefix: &'static str, suffix: &'static str) -> Self {
        Self {
            stream: stream.into(),
            prefix,
            suffix,
            is_written: false,
            is_default: None,
            sums: format!("sums{suffix}"),
        }
    }

    pub fn writing(stream: &str) -> Self {
        Self {
            is_written: true,
            ..Self::reading(stream, "this.", "")
        }
    }

    pub fn name(&self, stem: &str) -> String {
        format!("{stem}{}", self.suffix)
    }

    /// The variable that holds its version. A record that is being written has the current one.
    pub fn version(&self) -> Option<String> {
        (!self.is_written).then(|| self.name("version"))
    }

    pub fn on(&self, stream: &str) -> Self {
        let stream = stream.into();
        Self {
            stream,
            ..self.clone()
        }
    }
}

pub(super) const NOTHING: &str = "NullWritable.get()";

pub(super) fn unsupported(layout: &Layout) -> GenerateError {
    GenerateError::new(format!(
        "Java is not generated for `{}`",
        shape::describe(layout)
    ))
}

/// Whether a member has no value, and so no field.
pub(super) fn is_hidden(member: &Member) -> bool {
    matches!(member.layout, Layout::Null | Layout::Constant(..)) && !member.is_optional()
}

impl<'a> Method<'a> {
    pub fn temporary(&mut self, name: &str) -> String {
        self.temporaries += 1;
        format!("{name}{}", self.temporaries)
    }

    /// Declares a variable.
    pub fn bind(&mut self, ty: &str, name: &str, value: &str) -> String {
        let name = self.temporary(name);
        self.code.line(format!("{ty} {name} = {value};"));
        name
    }

    pub fn member(&self) -> &'a Member {
        &self.case.members[self.position]
    }

    /// Calls `emit` for the members at `positions`.
    pub fn each(
        &mut self,
        positions: impl IntoIterator<Item = usize>,
        mut emit: impl FnMut(&mut Self, &'a Member) -> Result<()>,
    ) -> Result<()> {
        positions.into_iter().try_for_each(|position| {
            self.position = position;
            let member = self.member();
            emit(self, member).map_err(|error| error.within(&self.ty.place(member)))
        })
    }

    pub fn all(&mut self, emit: impl FnMut(&mut Self, &'a Member) -> Result<()>) -> Result<()> {
        self.each(0..self.case.members.len(), emit)
    }

    /// Where the current member's value is.
    pub fn place(&self, prefix: &str) -> String {
        match is_hidden(self.member()) {
            true => NOTHING.into(),
            false => format!("{prefix}{}", self.fields[self.position]),
        }
    }

    pub fn java_type(&self, layout: &Layout) -> Result<String> {
        if let Some(ty) = leaf::of(layout).map(|x| x[0]).or(leaf::writable(layout)) {
            return Ok(ty.into());
        }
        let boxed = |layout| Ok(leaf::boxed(&self.java_type(layout)?).to_owned());
        Ok(match layout {
            Layout::Null | Layout::Constant(..) => "NullWritable".into(),
            Layout::Bytes => "byte[]".into(),
            Layout::TextString => "String".into(),
            Layout::Array(item) => format!("List<{}>", boxed(item)?),
            Layout::TwoDArray(item) => format!("List<List<{}>>", boxed(item)?),
            Layout::Map(key, value) => format!("List<Entry<{}, {}>>", boxed(key)?, boxed(value)?),
            Layout::Option(inner) | Layout::Nullable(inner) => self.optional_type(inner)?,
            Layout::Class(name) => format!("{OWN}{}", self.model.get(name).name),
            Layout::Instance(_) => "Writable".into(),
            Layout::Counted(inner, Count::Nullable(_)) => self.optional_type(inner)?,
            Layout::Counted(inner, _)
            | Layout::Sized(inner)
            | Layout::Compressed(inner)
            | Layout::Descending(inner)
            | Layout::Uncompared(inner) => self.java_type(inner)?,
            Layout::If(_, _, Some(_)) => self.java_type(choice::widest(layout)?)?,
            _ => return Err(unsupported(layout)),
        })
    }

    /// The type of a value that may be absent, which is null. If the value may itself be null, it
    /// is in an `Optional`.
    fn optional_type(&self, inner: &Layout) -> Result<String> {
        let ty = self.java_type(inner)?;
        Ok(match shape::is_nullable(inner) {
            true => format!("Optional<{ty}>"),
            false => leaf::boxed(&ty).into(),
        })
    }

    pub fn member_type(&self) -> Result<String> {
        match self.member() {
            member if member.is_optional() => self.optional_type(&member.layout),
            member => self.java_type(&member.layout),
        }
    }

    /// What a new object holds, where Java's own default will not do.
    pub fn initial(&self, layout: &Layout) -> Result<Option<String>> {
        let layout = choice::widest(layout)?;
        let ty = self.java_type(layout)?;
        Ok(Some(match (layout, leaf::of(shape::uncounted(layout))) {
            _ if leaf::boxed(&ty) != ty => return Ok(None),
            (Layout::Option(_) | Layout::Nullable(_) | Layout::Instance(_), _) => return Ok(None),
            (_, Some([_, initial, ..])) => initial.into(),
            (Layout::Counted(inner, Count::Nullable(_)), _) if shape::framed(inner).is_some() => {
                return Ok(None);
            }
            (Layout::Counted(inner, _), _)
                if inner.count().is_none() || shape::framed(inner).is_some() =>
            {
                return self.initial(inner);
            }
            (
                Layout::Sized(inner)
                | Layout::Compressed(inner)
                | Layout::Descending(inner)
                | Layout::Uncompared(inner),
                _,
            ) => {
                return self.initial(inner);
            }
            (Layout::Counted(_, Count::Fixed(len)), _) if ty == "byte[]" => {
                format!("new byte[{len}]")
            }
            (Layout::Class(name), _) => match self.model.get(name).kind {
                Kind::Names => format!("{ty}.values()[0]"),
                // Every cycle of classes has a reference to one that is not later.
                _ if self
                    .model
                    .types
                    .iter()
                    .skip(Model::index(name))
                    .any(|x| std::ptr::eq(x, self.ty)) =>
                {
                    return Ok(None);
                }
                _ => format!("new {ty}()"),
            },
            _ => match &*ty {
                "NullWritable" => NOTHING.into(),
                "String" => "\"\"".into(),
                "byte[]" => "new byte[0]".into(),
                _ if ty.starts_with("List<") => "new ArrayList<>()".into(),
                _ => leaf::create(&ty),
            },
        }))
    }

    /// The current member's default, unless it has to be read from its bytes.
    pub fn default(&self, literal: &Literal) -> Result<Option<String>> {
        let layout = &self.member().layout;
        let ty = self.java_type(layout)?;
        Ok(match default::absent(layout, literal)? {
            _ if is_hidden(self.member()) => Some(NOTHING.into()),
            Absent::Number(number) if ty == "boolean" => Some((number != 0).to_string()),
            Absent::Number(number) if ty == "int" => Some(leaf::number(number)),
            Absent::Number(number) => Some(format!("({ty}) {}", leaf::number(number))),
            Absent::Float(value) if value.is_finite() => Some(format!("({ty}) {value:?}f")),
            Absent::Double(value) if value.is_finite() => Some(format!("{value:?}")),
            Absent::Null => Some("null".into()),
            Absent::Empty => self.initial(layout)?,
            Absent::Float(_) | Absent::Double(_) | Absent::Other => None,
        })
    }

    /// A stream of the current member's default.
    pub fn default_stream(&self, literal: &Literal) -> Result<String> {
        let bytes = default::default_bytes(&self.member().layout, literal)?;
        let bytes = Vec::from_iter(bytes.iter().map(|byte| byte.cast_signed().to_string()));
        Ok(format!(
            "new Cursor(new byte[] {{{}}}, 0, {})",
            bytes.join(", "),
            bytes.len()
        ))
    }
}

/// A value that is present, as the type of one that may be absent.
pub(super) fn present(inner: &Layout, value: &str) -> String {
    match shape::is_nullable(inner) {
        true => format!("Optional.ofNullable({value})"),
        false => value.into(),
    }
}

/// The opposite of [`present`].
pub(super) fn content(inner: &Layout, value: &str) -> String {
    match shape::is_nullable(inner) {
        true => format!("{value}.orElse(null)"),
        false => value.into(),
    }
}

/// `sum`, cut to the width of `integer`.
pub(super) fn wrapped(integer: Integer, ty: &str, sum: &str) -> String {
    match *integer.range().start() == 0 && !shape::is_wide(integer) {
        true => format!(
            "({ty}) (({sum}) & {})",
            leaf::number(*integer.range().end())
        ),
        false => format!("({ty}) ({sum})"),
    }
}
