//! Reading a value.

use writable_core::Layout;
use writable_core::layout::{Count, Integer, Literal};

use super::leaf;
use super::method::{Method, NOTHING, Side, present, unsupported, wrapped};
use crate::generate::Result;
use crate::generate::default;
use crate::generate::shape;

/// How far a list goes.
pub(super) enum Extent {
    /// The variable that holds its count, which is -1 for null.
    Count(String),
    /// An expression for whether another element follows.
    While(String),
}

impl Extent {
    pub fn has(&self, index: &str) -> String {
        match self {
            Self::Count(count) => format!("{index} < {count}"),
            Self::While(test) => test.clone(),
        }
    }
}

pub(super) fn read_integer(integer: Integer, stream: &str) -> Result<String> {
    let leaf = leaf::integer(integer).ok_or_else(|| unsupported(&Layout::Integer(integer)))?;
    Ok(leaf::fill(leaf[2], stream, ""))
}

impl Method<'_> {
    /// Assigns the current member to `target`, whether it is on the wire or not.
    pub fn read_member(&mut self, target: Option<&str>, side: &Side) -> Result<()> {
        let member = self.member();
        let assign = |this: &mut Self, value: &str| {
            (target.iter()).for_each(|target| this.code.line(format!("{target} = {value};")));
        };
        let Some(condition) = &member.presence else {
            let value = self.read(&member.layout, side)?;
            assign(self, &value);
            return Ok(());
        };
        self.code
            .open(format!("if ({})", self.test(condition, side)?));
        let value = self.read(&member.layout, side)?;
        let absent = match &member.default {
            None => {
                assign(self, &present(&member.layout, &value));
                self.code.otherwise();
                "null".into()
            }
            Some(literal) => {
                assign(self, &value);
                self.code.otherwise();
                self.read_default(literal, side)?
            }
        };
        assign(self, &absent);
        self.code.close("");
        Ok(())
    }

    pub fn read_default(&mut self, literal: &Literal, side: &Side) -> Result<String> {
        if let Some(value) = self.default(literal)? {
            return Ok(value);
        }
        let mut side = side.on(&self.bind("Cursor", "preset", &self.default_stream(literal)?));
        side.is_default = Some("true".into());
        self.read(&self.member().layout, &side)
    }

    /// An expression for the next value, which must be evaluated once, before anything else is read.
    pub fn read(&mut self, layout: &Layout, side: &Side) -> Result<String> {
        let (stream, ty) = (&side.stream, self.java_type(layout)?);
        if let Some([_, _, read, _]) = leaf::of(layout) {
            let value = leaf::fill(read, stream, "");
            return Ok(match layout {
                Layout::Range(_, least, most) => leaf::within(&ty, &value, *least, *most),
                Layout::Delta(integer) => wrapped(
                    *integer,
                    &ty,
                    &format!("{} += {value}", self.sum(layout, side)),
                ),
                _ => value,
            });
        }
        if leaf::writable(layout).is_some() {
            return Ok(format!("readInto({}, {stream})", leaf::create(&ty)));
        }
        match layout {
            Layout::Null => Ok(NOTHING.into()),
            Layout::Constant(inner, literal) => {
                let bytes = default::default_bytes(inner, literal)?;
                let bytes = Vec::from_iter(bytes.iter().map(|x| format!(", {x}")));
                self.code
                    .line(format!("expect({stream}{});", bytes.concat()));
                Ok(NOTHING.into())
            }
            Layout::Descending(inner) | Layout::Uncompared(inner) => self.read(inner, side),
            Layout::Class(name) => Ok(format!(
                "{ty}.read({stream}{})",
                self.arguments(name, side)?
            )),
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let value = self.bind(&ty, "value", "null");
                let not = if matches!(layout, Layout::Nullable(_)) {
                    "!"
                } else {
                    ""
                };
                self.code.open(format!("if ({not}{stream}.readBoolean())"));
                let content = self.read(inner, side)?;
                self.code
                    .line(format!("{value} = {};", present(inner, &content)));
                self.code.close("");
                Ok(value)
            }
            Layout::If(condition, a, Some(b)) => {
                let value = self.temporary("value");
                self.code.line(format!("{ty} {value};"));
                self.code
                    .open(format!("if ({})", self.choice(condition, side)?));
                for (branch, is_last) in [(a, false), (b, true)] {
                    let (own, read) = (self.java_type(branch)?, self.read(branch, side)?);
                    self.code
                        .line(format!("{value} = {};", converted(&read, &own, &ty)));
                    match is_last {
                        true => self.code.close(""),
                        false => self.code.otherwise(),
                    }
                }
                Ok(value)
            }
            Layout::Instance(name) => {
                let name = self.read(name, side)?;
                Ok(format!("readInstance(String.valueOf({name}), {stream})"))
            }
            Layout::TwoDArray(item) => {
                let sizes = self.bind("List<Integer>", "sizes", &format!("readSizes({stream})"));
                let rows = self.bind(&ty, "rows", "new ArrayList<>()");
                let side = &self.in_list(layout, side);
                let [size, index] = ["size", "i"].map(|name| self.temporary(name));
                self.code.open(format!("for (int {size} : {sizes})"));
                let row = self.bind(&ty[5..ty.len() - 1], "row", "new ArrayList<>()");
                self.code.open(format!(
                    "for (int {index} = 0; {index} < {size}; {index}++)"
                ));
                let cell = self.read(item, side)?;
                self.code.line(format!("{row}.add({cell});"));
                self.code.close("");
                self.code.line(format!("{rows}.add({row});"));
                self.code.close("");
                Ok(rows)
            }
            _ => self.read_counted(layout, &ty, side),
        }
    }

    fn read_counted(&mut self, layout: &Layout, ty: &str, side: &Side) -> Result<String> {
        let side = &match layout.count() {
            Some(Count::Until(_)) => {
                let peekable = format!("Peekable.of({})", side.stream);
                side.on(&self.bind("DataInput", "in", &peekable))
            }
            _ => side.clone(),
        };
        let (bare, extent) = (shape::uncounted(layout), self.extent(layout, side)?);
        if let (Some(inner), Extent::Count(count)) = (shape::framed(layout), &extent) {
            return self.read_framed(layout, inner, count, side);
        }
        let or_null = |value: String| match &extent {
            Extent::Count(count) if shape::is_nullable(layout) => {
                format!("{count} < 0 ? null : {value}")
            }
            _ => value,
        };
        if let (false, Extent::Count(count)) = (is_list(bare), &extent) {
            let bytes = format!("readBytes({}, {count})", side.stream);
            return Ok(or_null(match bare {
                Layout::Text => format!("new Text({bytes})"),
                Layout::TextString => format!("Text.decode({bytes})"),
                Layout::Utf => format!("fromModifiedUtf8({bytes})"),
                Layout::Class(_) => format!("{ty}.of(new Text({bytes}))"),
                _ => bytes,
            }));
        }
        let list = self.bind(ty, "list", "new ArrayList<>()");
        let side = self.in_list(bare, side);
        self.open_loop(&extent);
        let element = match bare {
            Layout::Array(item) => self.read(item, &side)?,
            Layout::Map(key, value) => {
                let (key_type, read) = (self.java_type(key)?, self.read(key, &side)?);
                let key = self.bind(&key_type, "key", &read);
                format!("new SimpleEntry<>({key}, {})", self.read(value, &side)?)
            }
            _ => return Err(unsupported(layout)),
        };
        self.code.line(format!("{list}.add({element});"));
        self.code.close("");
        Ok(or_null(list))
    }

    /// Reads a sized or compressed part of `count` bytes.
    fn read_framed(
        &mut self,
        layout: &Layout,
        inner: &Layout,
        count: &str,
        side: &Side,
    ) -> Result<String> {
        let (ty, value) = (self.java_type(layout)?, self.temporary("value"));
        let may_lack = matches!(layout.count(), Some(Count::Nullable(_)));
        if may_lack {
            self.code.line(format!("{ty} {value} = null;"));
            self.code.open(format!("if ({count} >= 0)"));
        }
        let bytes = format!("readBytes({}, {count})", side.stream);
        let cursor = match shape::uncounted(layout) {
            Layout::Sized(_) => format!("new Cursor({bytes}, 0, {count})"),
            _ => format!("decompress({bytes})"),
        };
        let cursor = self.bind("Cursor", "part", &cursor);
        let content = self.read(inner, &side.on(&cursor))?;
        self.code.line(match may_lack {
            true => format!("{value} = {};", present(inner, &content)),
            false => format!("{ty} {value} = {content};"),
        });
        self.code.line(format!(
            "require({cursor}.at == {cursor}.end, \"a part has bytes left over\");"
        ));
        if may_lack {
            self.code.close("");
        }
        Ok(value)
    }

    pub fn open_loop(&mut self, extent: &Extent) {
        let index = self.temporary("i");
        self.code.open(match extent {
            Extent::Count(_) => format!("for (int {index} = 0; {}; {index}++)", extent.has(&index)),
            Extent::While(test) => format!("while ({test})"),
        });
    }

    /// Reads what comes before the contents of a string, a list or a map.
    pub fn extent(&mut self, layout: &Layout, side: &Side) -> Result<Extent> {
        let stream = &side.stream;
        Ok(match layout.count() {
            Some(Count::While) => Extent::While(format!("{stream}.readBoolean()")),
            Some(Count::Until(end)) => Extent::While(format!("!Peekable.takeIf({stream}, {end})")),
            Some(Count::Rest) if is_list(shape::uncounted(layout)) => {
                Extent::While(format!("remaining({stream}) > 0"))
            }
            _ => Extent::Count(self.bind("int", "count", &self.count(layout, side)?)),
        })
    }

    pub fn count(&self, layout: &Layout, side: &Side) -> Result<String> {
        let stream = &side.stream;
        if let Layout::If(condition, a, Some(b)) = layout {
            let (a, b) = (self.count(a, side)?, self.count(b, side)?);
            return Ok(format!("({} ? {a} : {b})", self.choice(condition, side)?));
        }
        Ok(match layout.count() {
            None if *layout == Layout::UtilsString => format!("toCount({stream}.readInt(), -1)"),
            Some(Count::Prefix(integer @ (Integer::UnsignedByte | Integer::UnsignedShort))) => {
                read_integer(integer, stream)?
            }
            Some(Count::Prefix(integer)) => {
                format!("toCount({}, 0)", read_integer(integer, stream)?)
            }
            Some(Count::Nullable(integer)) => {
                format!("toCount({}, -1)", read_integer(integer, stream)?)
            }
            Some(Count::Fixed(len)) => len.to_string(),
            Some(Count::Field(key)) => format!("toCount({}, 0)", self.number(&key, side)?),
            Some(Count::Rest) if !is_list(shape::uncounted(layout)) => {
                format!("remaining({stream})")
            }
            _ => return Err(unsupported(layout)),
        })
    }
}

pub(super) fn is_list(layout: &Layout) -> bool {
    matches!(layout, Layout::Array(_) | Layout::Map(..))
}

pub(super) fn is_string(layout: &Layout) -> bool {
    use Layout::{Bytes, Text, TextString, Utf, UtilsString};

    matches!(layout, Bytes | Text | TextString | Utf | UtilsString)
}

/// `value`, which is a `from`, as a `to`.
fn converted(value: &str, from: &str, to: &str) -> String {
    let is_float = |ty| matches!(ty, "float" | "double");
    match (from, to) {
        _ if from == to => value.into(),
        (_, "long") if is_float(from) => format!("Math.round((double) {value})"),
        _ if is_float(from) && !is_float(to) => {
            let class = leaf::boxed(to);
            let rounded = format!("Math.round((double) {value})");
            format!("({to}) Math.max({class}.MIN_VALUE, Math.min({class}.MAX_VALUE, {rounded}))")
        }
        _ => format!("({to}) {value}"),
    }
}
