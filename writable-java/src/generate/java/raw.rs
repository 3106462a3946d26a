//! Comparing two encoded keys, each at a `Cursor`. A difference returns from the method.

use writable_core::Layout;
use writable_core::layout::Count;

use super::method::{Method, Side, is_hidden, unsupported};
use super::read::{Extent, is_string};
use crate::generate::model::Kind;
use crate::generate::outer::Needs;
use crate::generate::shape;
use crate::generate::text::OWN;
use crate::generate::{GenerateError, Result};

impl Method<'_> {
    pub fn return_unless_equal(&mut self, order: &str) {
        if order != "0" {
            self.code.open(format!("if ((order = {order}) != 0)"));
            self.code.line("return order;");
            self.code.close("");
        }
    }

    /// Compares the members of a case. If they are equal, both cursors end up past them.
    pub fn compare_raw_members(&mut self, sides: &[Side; 2]) -> Result<()> {
        let order = self.case.order();
        if order.is_sorted() {
            return self.all(
                |this, member| match member.is_compared && !this.is_operand() {
                    true => this.compare_raw_member(sides),
                    false => {
                        sides.iter().try_for_each(|side| this.pass(side))?;
                        this.compare_operands(sides)
                    }
                },
            );
        }

        if self.ty.outer.has_sums {
            let why = "Java is not generated for a key whose deltas are compared out of turn";
            return Err(GenerateError::new(why).within(&self.ty.name));
        }
        // The order is not that of the bytes, so each field is found first.
        let mut starts = Vec::new();
        self.all(|this, _| {
            starts.push(this.offsets(sides));
            sides.iter().try_for_each(|side| this.pass(side))
        })?;
        let ends = self.offsets(sides);
        self.each(order, |this, _| match this.is_operand() {
            true => this.compare_operands(sides),
            false => {
                this.seek(sides, &starts[this.position]);
                this.compare_raw_member(sides)
            }
        })?;
        self.seek(sides, &ends);
        Ok(())
    }

    fn offsets(&mut self, sides: &[Side; 2]) -> [String; 2] {
        (sides.each_ref()).map(|side| self.bind("int", "offset", &format!("{}.at", side.stream)))
    }

    fn seek(&mut self, sides: &[Side; 2], offsets: &[String; 2]) {
        for (side, offset) in sides.iter().zip(offsets) {
            self.code.line(format!("{}.at = {offset};", side.stream));
        }
    }

    /// Whether a later member depends on the current one.
    fn is_operand(&self) -> bool {
        let key = &self.member().key;
        let later = &self.case.members[self.position + 1..];
        !is_hidden(self.member())
            && (later.iter()).any(|x| Needs::of_member(self.model, x).fields.contains(key))
    }

    /// Moves past the current member, and keeps its value if a later one depends on it.
    pub fn pass(&mut self, side: &Side) -> Result<()> {
        let member = self.member();
        if self.is_operand() {
            let variable = self.place(side.prefix);
            self.code
                .line(format!("{} {variable};", self.member_type()?));
            return self.read_member(Some(&variable), side);
        }
        let Some(condition) = &member.presence else {
            return self.skip(&member.layout, side);
        };
        self.code
            .open(format!("if ({})", self.test(condition, side)?));
        self.skip(&member.layout, side)?;
        self.code.close("");
        Ok(())
    }

    fn compare_operands(&mut self, sides: &[Side; 2]) -> Result<()> {
        if self.member().is_compared {
            let [a, b] = self.directed(sides).map(|side| self.place(side.prefix));
            let order = self.compare_member(&a, &b)?;
            self.return_unless_equal(&order);
        }
        Ok(())
    }

    pub fn directed<'s, T>(&self, [a, b]: &'s [T; 2]) -> [&'s T; 2] {
        if self.member().is_descending {
            [b, a]
        } else {
            [a, b]
        }
    }

    fn compare_raw_member(&mut self, sides: &[Side; 2]) -> Result<()> {
        let (member, [a, b]) = (self.member(), self.directed(sides));
        let Some(condition) = &member.presence else {
            return self.compare_raw(&member.layout, a, b);
        };
        let tests = [self.test(condition, a)?, self.test(condition, b)?];
        let Some(literal) = &member.default else {
            self.open_if_both(tests);
            self.compare_raw(&member.layout, a, b)?;
            self.code.close("");
            return Ok(());
        };
        let preset = self.default_stream(literal)?;
        let [a, b] = [(a, &tests[0]), (b, &tests[1])].map(|(side, test)| {
            let cursor = self.bind(
                "Cursor",
                "cursor",
                &format!("{test} ? {} : {preset}", side.stream),
            );
            let is_default = Some(format!("{cursor} != {}", side.stream));
            Side {
                is_default,
                ..side.on(&cursor)
            }
        });
        self.compare_raw(&member.layout, &a, &b)
    }

    /// Orders a value that is absent first, and opens a block for two that are present.
    fn open_if_both(&mut self, tests: [String; 2]) {
        let has = self.compare_presence(tests);
        self.code.open(format!("if ({has})"));
    }

    fn compare_presence(&mut self, tests: [String; 2]) -> String {
        let [a, b] = tests.map(|test| self.bind("boolean", "has", &test));
        self.return_unless_equal(&format!("Boolean.compare({a}, {b})"));
        a
    }

    fn compare_raw(&mut self, layout: &Layout, a: &Side, b: &Side) -> Result<()> {
        let bare = shape::uncounted(shape::first(layout));
        let (left, right) = (&a.stream, &b.stream);
        match layout {
            Layout::Descending(inner) => self.compare_raw(inner, b, a)?,
            Layout::Uncompared(inner) => {
                [a, b].iter().try_for_each(|side| self.skip(inner, side))?
            }
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let not = if matches!(layout, Layout::Nullable(_)) {
                    "!"
                } else {
                    ""
                };
                self.open_if_both(
                    [left, right].map(|stream| format!("{not}{stream}.readBoolean()")),
                );
                self.compare_raw(inner, a, b)?;
                self.code.close("");
            }
            Layout::Class(name) if self.model.get(name).kind != Kind::Names => {
                let tags = self.arguments(name, a)? + &self.arguments(name, b)?;
                let ty = &self.model.get(name).name;
                self.return_unless_equal(&format!("{OWN}{ty}.compare({left}, {right}{tags})"));
            }
            _ if (is_string(bare) || matches!(bare, Layout::Array(_) | Layout::Sized(_)))
                && has_one_body(layout) =>
            {
                self.compare_raw_counted(layout, a, b)?;
            }
            _ => {
                let ty = self.java_type(layout)?;
                let mut read = |side| {
                    let value = self.read(layout, side)?;
                    Ok(self.bind(&ty, "value", &value))
                };
                let (a, b) = (read(a)?, read(b)?);
                let order = self.compare(layout, &a, &b)?;
                self.return_unless_equal(&order);
            }
        }
        Ok(())
    }

    fn compare_raw_counted(&mut self, layout: &Layout, a: &Side, b: &Side) -> Result<()> {
        let bare = shape::uncounted(shape::first(layout));
        let extents = [self.extent(layout, a)?, self.extent(layout, b)?];
        let is_nullable = shape::is_nullable(layout)
            && (shape::framed(layout).is_none()
                || matches!(layout.count(), Some(Count::Nullable(_))));
        if let (true, [Extent::Count(m), Extent::Count(n)]) = (is_nullable, &extents) {
            self.open_if_both([m, n].map(|count| format!("{count} >= 0")));
        }
        match (bare, &extents) {
            (Layout::Array(item), _) => {
                let (a, b) = (self.in_list(bare, a), self.in_list(bare, b));
                let index = self.temporary("i");
                self.code
                    .open(format!("for (int {index} = 0; ; {index}++)"));
                let has = self.compare_presence(extents.each_ref().map(|x| x.has(&index)));
                self.code.open(format!("if (!{has})"));
                self.code.line("break;");
                self.code.close("");
                self.compare_raw(item, &a, &b)?;
                self.code.close("");
            }
            (_, [Extent::Count(m), Extent::Count(n)]) => {
                let function = match bare {
                    Layout::Utf => "compareModifiedUtf8",
                    Layout::TextString | Layout::UtilsString => "compareAsUtf16",
                    _ => "compareRuns",
                };
                self.return_unless_equal(&format!(
                    "{function}({}, {m}, {}, {n})",
                    a.stream, b.stream
                ));
            }
            _ => return Err(unsupported(layout)),
        }
        if is_nullable {
            self.code.close("");
        }
        Ok(())
    }
}

/// Whether the branches of a choice of encodings differ only in how a number gives their count.
fn has_one_body(layout: &Layout) -> bool {
    let is_numbered = |x: &Layout| {
        !matches!(
            x.count(),
            Some(Count::While | Count::Rest | Count::Until(_))
        )
    };
    let body = |x| shape::uncounted(shape::first(x));
    match layout {
        Layout::If(_, a, Some(b)) => {
            body(a) == body(b) && [a, b].iter().all(|x| is_numbered(x) && has_one_body(x))
        }
        _ => true,
    }
}
