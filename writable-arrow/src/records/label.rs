//! Gives a cell the class that its value had, or else one that holds it.

use writable_core::{Error, Result};
use writable_layout::events::{Known, Label, LabelSink, Wanted};

use super::datum::{Datum, Value};
use crate::forms::Kind;
use crate::labels::{self, Step};
use crate::view::Cell;

impl<'a> Datum<'a> {
    /// The labels that the value had, and that have not been written yet.
    #[inline]
    pub fn steps(&self) -> Result<&'a [Step]> {
        let Some(labels) = self.labels else {
            return Ok(&[]);
        };
        match labels.own.find(self.sort()) {
            Some(steps) => Ok(steps.get(self.labelled..).unwrap_or_default()),
            None => Err(Error::custom(match self.is_null() {
                true => {
                    "this null stood for a NullWritable in some records and for nothing in others, and the \
                    table does not say which; give the layout with --key or --value to leave such nulls out"
                }
                false => {
                    "values like this one had several classes, and the table does not say which; give the \
                    layout with --key or --value to have the class chosen by the value"
                }
            })),
        }
    }

    /// Whether the cell has the encoded bytes of what is asked for.
    pub fn is_encoded(&self) -> Result<bool> {
        let is_binary = self.labels.is_some() && matches!(self.cell(), Some(Cell::Binary(_)));
        Ok(is_binary && self.steps()?.first().is_some_and(Step::is_encoded))
    }

    fn sort(&self) -> &'a str {
        match (self.cell(), &self.value) {
            (Some(Cell::Null), _) => labels::NULL,
            (Some(Cell::Integer(value)), _) => labels::sort_of_integer(value),
            (Some(Cell::Float(value)), _) => labels::sort_of_float(value.into()),
            (Some(Cell::Double(value)), _) => labels::sort_of_float(value),
            (_, Value::Cell(Cell::Struct(members, row))) if members.is_mixed => {
                let mut kinds = members.fields.iter().zip(&members.views);
                let found = kinds.find(|(_, view)| !matches!(view.get(*row), Cell::Null));
                found.map_or(labels::NULL, |(field, _)| field.name())
            }
            // Any other column has only one kind, so any word finds it.
            _ => Kind::Struct.word(),
        }
    }

    pub fn put_labelled(&mut self, sink: LabelSink<'_, '_>) -> Result<()> {
        let [step, rest @ ..] = self.steps()? else {
            return self.put_by_value(sink);
        };
        let mut content = Datum {
            labelled: self.labelled + 1,
            ..self.clone()
        };
        match step.label() {
            Some(Label::Instance(class)) if rest.first().is_some_and(Step::is_encoded) => {
                sink.write_encoded(class, &mut content)
            }
            Some(Label::Instance(class)) if sink.knows(class) == Known::Unknown => {
                Err(Error::custom(format_args!(
                    "this was a {class}; give its fields with --class or --classpath, as for the export"
                )))
            }
            Some(label) => sink.write(label, &mut content),
            None => sink.write_whole(&mut content),
        }
    }

    fn put_by_value(&mut self, sink: LabelSink<'_, '_>) -> Result<()> {
        match sink.wanted() {
            Wanted::Instance | Wanted::Slot => sink.write(Label::Instance(self.class()?), self),
            Wanted::Primitives => self.compound("a list", |list| {
                let mut name = "long";
                list.items("a list", &mut |item| {
                    name = match item.cell() {
                        Some(Cell::Boolean(_)) => "boolean",
                        Some(Cell::Float(_)) => "float",
                        Some(Cell::Double(_)) => "double",
                        _ => name,
                    };
                    Ok(())
                })?;
                sink.write(Label::Primitives(name), &mut list.clone())
            }),
            Wanted::Object | Wanted::EnumSet => Err(Error::custom(
                "an `object` or `enum_set` needs a class that a table does not name; use JSON Lines",
            )),
        }
    }

    /// The one of Hadoop's classes that holds this value.
    fn class(&self) -> Result<&'static str> {
        Ok(match (self.cell(), &self.value) {
            (Some(Cell::Null), _) => "org.apache.hadoop.io.NullWritable",
            (Some(Cell::Boolean(_)), _) => "org.apache.hadoop.io.BooleanWritable",
            (Some(Cell::Integer(value)), _) if i32::try_from(value).is_ok() => "org.apache.hadoop.io.IntWritable",
            (Some(Cell::Integer(_)), _) => "org.apache.hadoop.io.LongWritable",
            (Some(Cell::Float(_)), _) => "org.apache.hadoop.io.FloatWritable",
            (Some(Cell::Double(_)), _) => "org.apache.hadoop.io.DoubleWritable",
            (Some(Cell::Text(_)), _) => "org.apache.hadoop.io.Text",
            (Some(Cell::Binary(_)), _) => "org.apache.hadoop.io.BytesWritable",
            (Some(Cell::Map(..) | Cell::Struct(..)), _) | (None, Value::Object(_) | Value::Entries(..)) => "org.apache.hadoop.io.MapWritable",
            _ => return self.is_not("a value that one of Hadoop's classes holds; give a layout with typed fields for others"),
        })
    }
}
