//! Widens a shape to hold the values that it is shown.

use writable_core::meaning::{Date, Decimal, Timestamp};
use writable_core::{Error, Result};
use writable_layout::events::{
    Consumer, Entries, Fields, Half, IntegerType, Items, Label, Part, Str, Variant,
};

use super::{Decimals, MOST_NAMES, Map, Members, Shape, width_of};
use crate::forms::{Kind, positional};
use crate::labels::{self, ENCODED, NULL, sort_of_float, sort_of_integer};

/// Dynamic values that are nested deeper than this are JSON. Engines refuse very deep schemas.
const MOST_DEPTH: usize = 12;

pub(crate) struct Observer<'a> {
    shape: &'a mut Shape,
    /// How many dynamic values are around this one.
    depth: usize,
    /// Where a map's key leaves its text.
    name: Option<&'a mut Option<String>>,
    /// The labels that this value has had so far, outermost first.
    steps: &'a [(&'a str, &'a str)],
}

impl Shape {
    pub fn observer(&mut self) -> Observer<'_> {
        Observer {
            shape: self,
            depth: 0,
            name: None,
            steps: &[],
        }
    }

    fn observe(&mut self, part: Part<'_, '_>, depth: usize) -> Result<()> {
        self.is_json |= depth > MOST_DEPTH;
        match self.is_json {
            true => part.skip(),
            false => part.feed(&mut Observer {
                depth,
                ..self.observer()
            }),
        }
    }
}

fn member<'a>(members: &'a mut Members, name: &str) -> &'a mut Shape {
    let at = members
        .get_index_of(name)
        .unwrap_or_else(|| members.insert_full(name.into(), Shape::default()).0);
    &mut members[at]
}

impl Observer<'_> {
    /// Counts a value of this sort, and keeps its labels.
    fn count(&mut self, sort: &str) {
        self.shape.seen += 1;
        self.shape.labels.add(sort, self.steps.iter().copied());
    }

    fn after<'b>(&'b mut self, steps: &'b [(&'b str, &'b str)]) -> Observer<'b> {
        Observer {
            shape: self.shape,
            depth: self.depth + 1,
            name: self.name.as_deref_mut(),
            steps,
        }
    }

    fn note(&mut self, sort: &str, change: impl FnOnce(&mut Shape)) -> Result<()> {
        self.count(sort);
        change(self.shape);
        Ok(())
    }
}

impl Consumer for Observer<'_> {
    fn null(&mut self) -> Result<()> {
        self.absent()
    }

    fn absent(&mut self) -> Result<()> {
        self.note(NULL, |shape| shape.is_required = false)
    }

    fn boolean(&mut self, _: bool) -> Result<()> {
        self.note(Kind::Boolean.word(), |shape| shape.boolean = true)
    }

    fn integer(&mut self, value: i64, kind: IntegerType) -> Result<()> {
        self.note(sort_of_integer(value.into()), |shape| {
            shape.add_integer(width_of(kind), 65 - value.unsigned_abs().leading_zeros())
        })
    }

    fn unsigned_long(&mut self, _: u64) -> Result<()> {
        self.note(Kind::Integer.word(), |shape| shape.add_integer(65, 65))
    }

    fn float(&mut self, value: f32) -> Result<()> {
        self.note(sort_of_float(value.into()), |shape| {
            shape.float = shape.float.max(Some(32))
        })
    }

    fn double(&mut self, value: f64) -> Result<()> {
        self.note(sort_of_float(value), |shape| shape.float = Some(64))
    }

    fn string(&mut self, text: Str<'_>) -> Result<()> {
        if let Some(name) = &mut self.name {
            **name = text.to_str().ok().map(String::from);
        }
        self.note(Kind::String.word(), |shape| shape.string = true)
    }

    fn bytes(&mut self, _: &[u8]) -> Result<()> {
        self.note(Kind::Bytes.word(), |shape| shape.bytes = true)
    }

    fn timestamp(&mut self, _: Timestamp) -> Result<()> {
        self.note(Kind::Timestamp.word(), |shape| shape.timestamp = true)
    }

    fn date(&mut self, _: Date) -> Result<()> {
        self.note(Kind::Date.word(), |shape| shape.date = true)
    }

    fn decimal(&mut self, value: Decimal) -> Result<()> {
        self.count(Kind::Decimal.word());
        let decimals = self.shape.decimal.get_or_insert(Decimals {
            scale: None,
            is_free: true,
        });
        decimals.scale = decimals.scale.max(Some(value.scale));
        Ok(())
    }

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        if items.is_tuple() {
            self.count(Kind::Struct.word());
            self.shape.tuples += 1;
            let slots = self.shape.fields.get_or_insert_default();
            return items.each(|at, slot| member(slots, &positional(at)).observe(slot, self.depth));
        }
        self.count(Kind::List.word());
        let shape = self.shape.list.get_or_insert_default();
        items.each(|_, item| shape.observe(item, self.depth))
    }

    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        self.count(Kind::Map.word());
        let map = self.shape.map.get_or_insert_with(|| {
            let key = Shape {
                is_required: true,
                ..Shape::default()
            };
            Box::new(Map {
                key,
                named: Some(Members::new()),
                ..Map::default()
            })
        });
        map.maps += 1;
        let mut name = None;
        entries.each(|_, half, part| {
            if half == Half::Key {
                map.entries += 1;
                return match map.named {
                    Some(_) => part.feed(&mut Observer {
                        depth: self.depth,
                        name: Some(&mut name),
                        ..map.key.observer()
                    }),
                    None => map.key.observe(part, self.depth),
                };
            }
            match (&mut map.named, name.take()) {
                (Some(named), Some(name))
                    if named.len() < MOST_NAMES || named.contains_key(&name) =>
                {
                    member(named, &name).observe(part, self.depth)
                }
                _ => {
                    map.forget_names();
                    map.value.observe(part, self.depth)
                }
            }
        })
    }

    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        self.count(Kind::Struct.word());
        let members = self.shape.fields.get_or_insert_default();
        fields.each(|name, part| match name.label() {
            Some(label) => member(members, label).observe(part, self.depth),
            None => member(members, &positional(name.position())).observe(part, self.depth),
        })
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        self.count(Kind::Union.word());
        let shape = member(self.shape.variants.get_or_insert_default(), variant.name);
        Observer {
            depth: self.depth,
            ..shape.observer()
        }
        .fields(variant.fields)
    }

    fn labelled(&mut self, label: Label<'_>, value: Part<'_, '_>) -> Result<()> {
        // PySpark chooses between `IntWritable` and `LongWritable` by each number's size.
        if label == Label::Instance("org.apache.hadoop.io.IntWritable") {
            self.shape.add_integer(64, 0);
        }
        let steps = [self.steps, &[labels::words_of(label)]].concat();
        value.feed(&mut self.after(&steps))
    }

    fn opaque(&mut self, encoded: &[u8]) -> Result<()> {
        let steps = [self.steps, &[ENCODED]].concat();
        self.after(&steps).bytes(encoded)
    }

    fn unknown(&mut self, encoded: &[u8], _: Error) -> Result<()> {
        self.opaque(encoded)
    }
}
