//! Writing a value. One that disagrees with the flags and counts before it is refused.

use writable_core::Layout;
use writable_core::layout::{Condition, Count, Integer};

use super::leaf;
use super::method::{Method, Side, content, is_hidden, unsupported, wrapped};
use super::read::is_list;
use crate::generate::Result;
use crate::generate::default;
use crate::generate::model::Member;
use crate::generate::shape;

impl Method<'_> {
    pub fn write_member(&mut self, side: &Side) -> Result<()> {
        let (member, value) = (self.member(), self.place("this."));
        let Some(condition) = &member.presence else {
            return self.write(&member.layout, &value, side);
        };
        let test = match condition {
            Condition::More if member.is_optional() => format!("{value} != null"),
            _ => self.test(condition, side)?,
        };
        if test == "false" {
            return Ok(());
        }
        if test != "true" {
            self.code.open(format!("if ({test})"));
        }
        if *condition == Condition::More {
            let earlier = &self.case.members[..self.position];
            let may_end = |x: &Member| x.presence == member.presence && x.is_optional();
            if let Some(at) = earlier.iter().rposition(may_end) {
                self.require(
                    &format!("this.{} != null", self.fields[at]),
                    "follows a null field",
                );
            }
        }
        if !member.is_optional() {
            self.write(&member.layout, &value, side)?;
        } else {
            if *condition != Condition::More {
                self.require(&format!("{value} != null"), "is null, and must be written");
            }
            self.write(&member.layout, &content(&member.layout, &value), side)?;
        }
        if test == "true" {
            return Ok(());
        }
        if *condition != Condition::More && !shape::is_of_versions(condition) && !is_hidden(member)
        {
            self.code.otherwise();
            let absent = match &member.default {
                Some(literal) => self.read_default(literal, side)?,
                None => "null".into(),
            };
            self.require(
                &format!("same({value}, {absent})"),
                "is set, and would not be written",
            );
        }
        self.code.close("");
        Ok(())
    }

    fn require(&mut self, test: &str, problem: &str) {
        let message = leaf::string(&format!("{} {problem}", self.fields[self.position]));
        self.code.line(format!("require({test}, {message});"));
    }

    /// Writes a number that is known to fit.
    pub fn write_integer(&mut self, integer: Integer, value: &str, side: &Side) -> Result<()> {
        let layout = Layout::Integer(integer);
        let value = format!("({}) {value}", self.java_type(&layout)?);
        self.write(&layout, &value, side)
    }

    /// `value` is an expression that may be evaluated many times.
    pub fn write(&mut self, layout: &Layout, value: &str, side: &Side) -> Result<()> {
        let (stream, ty) = (&side.stream, self.java_type(layout)?);
        if let Some([.., write]) = leaf::of(layout) {
            let written = match layout {
                Layout::Range(_, least, most) => leaf::within(&ty, value, *least, *most),
                Layout::Delta(integer) => wrapped(
                    *integer,
                    &ty,
                    &format!("{value} - {}", self.sum(layout, side)),
                ),
                _ => value.into(),
            };
            self.code.line(leaf::fill(write, stream, &written) + ";");
            if let Layout::Delta(_) = layout {
                self.code
                    .line(format!("{} = {value};", self.sum(layout, side)));
            }
            return Ok(());
        }
        match layout {
            Layout::Null => {}
            _ if leaf::writable(layout).is_some() => {
                self.code.line(format!("{value}.write({stream});"))
            }
            Layout::Constant(inner, literal) => {
                let bytes = default::default_bytes(inner, literal)?;
                let bytes = Vec::from_iter(bytes.iter().map(|x| x.cast_signed().to_string()));
                self.code.line(format!(
                    "{stream}.write(new byte[] {{{}}});",
                    bytes.join(", ")
                ));
            }
            Layout::Descending(inner) | Layout::Uncompared(inner) => {
                self.write(inner, value, side)?
            }
            Layout::Class(name) => {
                let tag = self.arguments(name, side)?;
                self.code.line(format!("{value}.write({stream}{tag});"));
            }
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let operator = if matches!(layout, Layout::Nullable(_)) {
                    "=="
                } else {
                    "!="
                };
                self.code
                    .line(format!("{stream}.writeBoolean({value} {operator} null);"));
                self.code.open(format!("if ({value} != null)"));
                self.write(inner, &content(inner, value), side)?;
                self.code.close("");
            }
            Layout::If(condition, a, Some(b)) => match &*self.test(condition, side)? {
                "true" => self.write_as(a, &ty, value, side)?,
                "false" => self.write_as(b, &ty, value, side)?,
                test => {
                    self.code.open(format!("if ({test})"));
                    self.write_as(a, &ty, value, side)?;
                    self.code.otherwise();
                    self.write_as(b, &ty, value, side)?;
                    self.code.close("");
                }
            },
            Layout::Instance(name) => {
                let (ty, class) = (
                    self.java_type(name)?,
                    format!("{value}.getClass().getName()"),
                );
                let class = match &*ty {
                    "String" => class,
                    _ => format!("new {ty}({class})"),
                };
                self.write(name, &class, side)?;
                self.code.line(format!("{value}.write({stream});"));
            }
            Layout::TwoDArray(item) => {
                let side = &self.in_list(layout, side);
                let [row, cell] = ["row", "cell"].map(|name| self.temporary(name));
                let rows = format!("for ({} {row} : {value})", &ty[5..ty.len() - 1]);
                self.code
                    .line(format!("{stream}.writeInt({value}.size());"));
                self.code.open(&rows);
                self.code.line(format!("{stream}.writeInt({row}.size());"));
                self.code.close("");
                self.code.open(&rows);
                self.code
                    .open(format!("for ({} {cell} : {row})", self.java_type(item)?));
                self.write(item, &cell, side)?;
                self.code.close("");
                self.code.close("");
            }
            Layout::Counted(inner, Count::Nullable(integer)) => {
                self.code.open(format!("if ({value} == null)"));
                self.write_integer(*integer, "-1", side)?;
                self.code.otherwise();
                self.write_counted(layout, &ty, &content(inner, value), side)?;
                self.code.close("");
            }
            _ => self.write_counted(layout, &ty, value, side)?,
        }
        Ok(())
    }

    /// Writes `value`, which is a `ty`, in one of its field's encodings.
    fn write_as(&mut self, branch: &Layout, ty: &str, value: &str, side: &Side) -> Result<()> {
        let own = self.java_type(branch)?;
        if own == ty {
            return self.write(branch, value, side);
        }
        if leaf::boxed(&own) == ty || leaf::boxed(ty) == own {
            return self.write(branch, &format!("(({own}) {value})"), side);
        }
        let cast = self.bind(&own, "cast", &format!("({own}) ({ty}) {value}"));
        if !matches!(&*own, "float" | "double") {
            self.require(&format!("{cast} == {value}"), "does not fit its encoding");
        }
        self.write(branch, &cast, side)
    }

    fn write_counted(&mut self, layout: &Layout, ty: &str, value: &str, side: &Side) -> Result<()> {
        let (stream, bare) = (&side.stream, shape::uncounted(layout));
        let bytes = match bare {
            Layout::Text => self.bind("byte[]", "bytes", &format!("{value}.copyBytes()")),
            Layout::TextString => {
                self.bind("byte[]", "bytes", &format!("new Text({value}).copyBytes()"))
            }
            Layout::Utf => self.bind("byte[]", "bytes", &format!("toModifiedUtf8({value})")),
            Layout::Class(_) => self.bind("byte[]", "bytes", &format!("{value}.text.copyBytes()")),
            Layout::Sized(_) | Layout::Compressed(_) => self.frame(bare, value, side)?,
            _ => value.into(),
        };
        let len = format!(
            "{bytes}.{}",
            if is_list(bare) { "size()" } else { "length" }
        );
        let count = layout.count().ok_or_else(|| unsupported(layout))?;
        match &count {
            Count::Prefix(integer) | Count::Nullable(integer) => {
                let most = *integer.range().end();
                if most < i32::MAX.into() {
                    self.require(&format!("{len} <= {most}"), "is too long");
                }
                self.write_integer(*integer, &len, side)?;
            }
            Count::Fixed(fixed) => {
                self.require(&format!("{len} == {fixed}"), "has the wrong length")
            }
            Count::Field(key) => {
                let test = format!("{len} == {}", self.number(key, side)?);
                self.require(&test, "does not have the length that its count gives");
            }
            Count::Rest | Count::While | Count::Until(_) => {}
        }
        if !is_list(bare) {
            self.code.line(format!("{stream}.write({bytes});"));
            return Ok(());
        }

        let (mut side, element) = (self.in_list(bare, side), self.temporary("element"));
        self.code.open(format!(
            "for ({} {element} : {value})",
            &ty[5..ty.len() - 1]
        ));
        if count == Count::While {
            self.code.line(format!("{stream}.writeBoolean(true);"));
        }
        if let Count::Until(_) = count {
            side.stream = self.bind("DataOutputBuffer", "buffer", "new DataOutputBuffer()");
        }
        let getters: &[&str] = match bare {
            Layout::Map(..) => &[".getKey()", ".getValue()"],
            _ => &[""],
        };
        for (part, getter) in bare.parts().into_iter().zip(getters) {
            self.write(part, &format!("{element}{getter}"), &side)?;
        }
        if let Count::Until(end) = count {
            self.code
                .line(format!("writeElement({stream}, {}, {end});", side.stream));
        }
        self.code.close("");
        match count {
            Count::While => self.code.line(format!("{stream}.writeBoolean(false);")),
            Count::Until(end) => self.code.line(format!("{stream}.writeByte({end});")),
            _ => {}
        }
        Ok(())
    }

    /// The variable that holds the bytes of a sized or compressed part, without their count.
    fn frame(&mut self, layout: &Layout, value: &str, side: &Side) -> Result<String> {
        let buffer = self.bind("DataOutputBuffer", "buffer", "new DataOutputBuffer()");
        self.write(layout.parts()[0], value, &side.on(&buffer))?;
        let function = match layout {
            Layout::Sized(_) => "bytesOf",
            _ => "compress",
        };
        Ok(self.bind("byte[]", "bytes", &format!("{function}({buffer})")))
    }

    /// If the current member is a part whose length an earlier field holds, sets that field. No
    /// caller could know how long the part will be once it is compressed.
    pub fn set_length(&mut self, side: &Side) -> Result<()> {
        let member = self.member();
        let Layout::Counted(part, Count::Field(key)) = &member.layout else {
            return Ok(());
        };
        let holder = self.case.find(key, self.position);
        let Some(holder) = holder.filter(|_| shape::framed(part).is_some()) else {
            return Ok(());
        };
        let (mut value, mut tests) = (self.place("this."), Vec::new());
        if let Some(condition) = &member.presence {
            tests.push(self.test(condition, side)?);
        }
        if member.is_optional() {
            tests.push(format!("{value} != null"));
            value = content(&member.layout, &value);
        }
        if !tests.is_empty() {
            self.code.open(format!("if ({})", tests.join(" && ")));
        }
        let ty = self.java_type(&self.case.members[holder].layout)?;
        let (field, bytes) = (&self.fields[holder], self.frame(part, &value, side)?);
        self.code
            .line(format!("this.{field} = ({ty}) {bytes}.length;"));
        if !tests.is_empty() {
            self.code.close("");
        }
        Ok(())
    }
}
