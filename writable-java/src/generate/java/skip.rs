//! Moving a `Cursor` past a value.

use writable_core::Layout;

use super::method::{Method, Side};
use super::read::is_string;
use crate::generate::Result;
use crate::generate::model::Kind;
use crate::generate::shape;
use crate::generate::text::OWN;

impl Method<'_> {
    pub fn skip(&mut self, layout: &Layout, side: &Side) -> Result<()> {
        let (stream, bare) = (&side.stream, shape::uncounted(layout));
        match bare {
            Layout::Descending(inner) | Layout::Uncompared(inner) => self.skip(inner, side)?,
            _ if is_string(bare) => {
                let count = self.count(layout, side)?;
                self.code
                    .line(format!("{stream}.take(Math.max({count}, 0));"));
            }
            Layout::Array(_) | Layout::Map(..) => {
                let extent = self.extent(layout, side)?;
                let side = self.in_list(bare, side);
                self.open_loop(&extent);
                (bare.parts().into_iter()).try_for_each(|part| self.skip(part, &side))?;
                self.code.close("");
            }
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let not = if matches!(layout, Layout::Nullable(_)) {
                    "!"
                } else {
                    ""
                };
                self.code.open(format!("if ({not}{stream}.readBoolean())"));
                self.skip(inner, side)?;
                self.code.close("");
            }
            Layout::If(condition, a, Some(b)) => {
                self.code
                    .open(format!("if ({})", self.choice(condition, side)?));
                self.skip(a, side)?;
                self.code.otherwise();
                self.skip(b, side)?;
                self.code.close("");
            }
            Layout::Class(name) if self.model.get(name).kind != Kind::Names => {
                let (ty, tag) = (&self.model.get(name).name, self.arguments(name, side)?);
                self.code.line(format!("{OWN}{ty}.skip({stream}{tag});"));
            }
            _ => {
                let (ty, value) = (self.java_type(layout)?, self.read(layout, side)?);
                self.bind(&ty, "unused", &value);
            }
        }
        Ok(())
    }
}
