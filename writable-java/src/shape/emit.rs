//! Writing a shape as a layout.

use std::collections::HashSet;

use writable_core::Layout;
use writable_core::layout::{Count, Field, Integer, Literal, Operand, Tag, Variant, Versions};

use super::condition::Scope;
use super::{Block, Content, Fields, Item, Key, Shape, Size};
use crate::logic::{Guard, Logic, Read, Value};
use crate::machine::{Result, Stop};

const UNDECIDED: &str = "whether it reads a field depends on more than a test of an earlier one";

impl Read {
    /// Whether a layout's conditions can refer to it.
    pub fn is_operand(&self) -> bool {
        matches!(self.layout, Layout::Integer(_) | Layout::Boolean) || !self.names.is_empty()
    }
}

impl Fields {
    /// The layout, which is in the order of `keys` if there are any.
    pub fn layout(&self, logic: &mut Logic, keys: Option<&[Key]>) -> Result<Layout> {
        let version = self.version.map(|x| x.0);
        let mut fields = fields(
            logic,
            &self.block,
            &Scope {
                version,
                fields: Vec::new(),
            },
        )?;
        if let Some(keys) = keys {
            apply_order(&mut fields, keys);
        }
        let layout = match fields.len() {
            0 => Layout::Null,
            1 if self.is_bare && !matches!(fields[0].layout, Layout::If(..)) => {
                fields.remove(0).layout
            }
            _ => Layout::Struct(fields),
        };
        let Some((read, oldest, current)) = self.version else {
            return Ok(layout);
        };
        let integer = Some(unsigned_if_same(integer(logic, read)?, oldest));
        Ok(Layout::Versioned(
            Versions {
                integer,
                oldest,
                current,
            },
            Box::new(layout),
        ))
    }
}

fn apply_order(fields: &mut [Field], keys: &[Key]) {
    let is_ranked = !keys.is_sorted_by_key(|x| x.field);
    for (index, field) in fields.iter_mut().enumerate() {
        let mut layout = std::mem::replace(&mut field.layout, Layout::Null);
        match keys.iter().zip(1..).find(|x| x.0.field == index) {
            Some((key, rank)) => {
                if key.is_descending {
                    layout = Layout::Descending(Box::new(layout));
                }
                if is_ranked {
                    layout = Layout::Ranked(Box::new(layout), rank);
                }
            }
            None if matches!(layout, Layout::Constant(..) | Layout::Null) => {}
            None => layout = Layout::Uncompared(Box::new(layout)),
        }
        field.layout = layout;
    }
}

/// Bytes from 0 up are the same either way, and unsigned ones are the default for tags and versions.
fn unsigned_if_same(integer: Integer, least: i64) -> Integer {
    if integer == Integer::Byte && least >= 0 {
        Integer::UnsignedByte
    } else {
        integer
    }
}

fn integer(logic: &Logic, read: Value) -> Result<Integer> {
    match logic.layout(read) {
        Some(Layout::Integer(integer)) => Ok(*integer),
        _ => Err("a count or a tag is not a plain integer".into()),
    }
}

fn fields(logic: &mut Logic, block: &Block, outer: &Scope) -> Result<Vec<Field>> {
    let mut scope = outer.clone();
    let mut fields = Vec::new();
    for item in &block.items {
        let forms = match &item.shape {
            Shape::Either(forms) => forms,
            _ => std::slice::from_ref(item),
        };
        let layout =
            field(logic, forms, block.context, &scope).map_err(|x| x.at(item.site.as_ref()))?;
        if is_operand(&layout) {
            scope.fields.extend(
                item.shape
                    .reads()
                    .into_iter()
                    .map(|x| (x, item.name.clone())),
            );
        }
        let name = Some(item.name.clone());
        fields.push(Field { name, layout });
    }
    Ok(fields)
}

fn is_operand(layout: &Layout) -> bool {
    match layout {
        Layout::If(..) => layout.parts().into_iter().all(is_operand),
        Layout::Counted(inner, _) => is_operand(inner),
        _ => matches!(
            layout,
            Layout::Integer(_)
                | Layout::Range(..)
                | Layout::Constant(..)
                | Layout::Boolean
                | Layout::Enum(_)
        ),
    }
}

/// `A if c else B if d`, for the forms of one field.
fn field(logic: &mut Logic, forms: &[Item], mut context: Guard, scope: &Scope) -> Result<Layout> {
    let mut layouts: Vec<(Guard, Layout)> = Vec::new();
    for form in forms {
        let there = logic.guards.and(context, form.guard);
        let layout =
            shape(logic, &form.shape, there, scope).map_err(|x| x.at(form.site.as_ref()))?;
        match layouts.iter_mut().find(|x| x.1 == layout) {
            Some(same) => same.0 = logic.guards.or(same.0, form.guard),
            None => layouts.push((form.guard, layout)),
        }
    }
    let mut branches = Vec::new();
    for (guard, layout) in layouts {
        let condition = match logic.guards.implies(context, guard) {
            true => None,
            false => Some(logic.condition(guard, context, scope).ok_or(UNDECIDED)?),
        };
        context = logic.guards.and_not(context, guard);
        branches.push((condition, layout));
    }
    let chain = branches
        .into_iter()
        .rev()
        .fold(None, |otherwise: Option<Layout>, branch| match branch {
            (Some(condition), layout) => Some(Layout::If(
                condition,
                Box::new(layout),
                otherwise.map(Box::new),
            )),
            (None, layout) => Some(layout),
        });
    chain.ok_or_else(|| Stop::from(UNDECIDED))
}

/// A block as one value: its only field needs no name.
fn group(logic: &mut Logic, block: &Block, scope: &Scope) -> Result<Box<Layout>> {
    let mut fields = fields(logic, block, scope)?;
    Ok(Box::new(match fields.len() {
        0 => Layout::Null,
        1 => fields.remove(0).layout,
        _ => Layout::Struct(fields),
    }))
}

fn shape(logic: &mut Logic, shape: &Shape, context: Guard, scope: &Scope) -> Result<Layout> {
    Ok(match shape {
        &Shape::Value(read) => value(logic, read, context),
        &Shape::Instance { name, .. } => {
            Layout::Instance(Box::new(logic.layout(name).cloned().unwrap_or(Layout::Utf)))
        }
        Shape::Counted {
            read,
            size,
            content,
        } => {
            let count = match *size {
                Size::Prefix(count) => Count::Prefix(integer(logic, count)?),
                Size::Nullable(count) => Count::Nullable(integer(logic, count)?),
                Size::Field(count) => {
                    let name = scope
                        .name(count)
                        .ok_or("a count is not just an earlier field")?;
                    Count::Field(name.clone())
                }
                Size::Fixed(count) => Count::Fixed(count),
                Size::WhileTrue => Count::While,
                Size::Rest => Count::Rest,
            };
            let layout = match content {
                Content::Bytes => logic.layout(*read).cloned().unwrap_or(Layout::Bytes),
                Content::List(block) => Layout::Array(group(logic, block, scope)?),
                Content::Compressed(block) => {
                    Layout::Compressed(Box::new(Layout::Struct(fields(logic, block, scope)?)))
                }
                Content::Map(block) => match *group(logic, block, scope)? {
                    // The value has no name to refer to the key by.
                    Layout::Struct(entry)
                        if entry.len() == 2 && fields(logic, &block.only(1), scope).is_ok() =>
                    {
                        let [key, value] = [0, 1].map(|x| Box::new(entry[x].layout.clone()));
                        Layout::Map(key, value)
                    }
                    entry => Layout::Array(Box::new(entry)),
                },
            };
            layout.counted(count)
        }
        Shape::Optional {
            present: true,
            block,
            ..
        } => Layout::Option(group(logic, block, scope)?),
        Shape::Optional { block, .. } => Layout::Nullable(group(logic, block, scope)?),
        Shape::Union {
            tag,
            is_prefix,
            variants,
        } => union(logic, *tag, *is_prefix, variants, scope)?,
        Shape::Either(forms) => field(logic, forms, context, scope)?,
    })
}

impl Block {
    fn only(&self, index: usize) -> Self {
        let (context, items) = (self.context, self.items[index..=index].to_vec());
        Self { context, items }
    }
}

/// The layout of one read, narrowed to the values that the code accepts.
pub(super) fn value(logic: &mut Logic, read: Value, context: Guard) -> Layout {
    let Some(described) = logic.read(read).cloned() else {
        return Layout::Null;
    };
    if !described.names.is_empty() {
        let is_listed = logic.is_listed(read);
        let as_enum = described
            .as_enum()
            .filter(|_| logic.guards.implies(context, is_listed));
        return as_enum.unwrap_or(described.layout);
    }
    if !described.is_operand() {
        return described.layout;
    }
    let spans = logic.spans(context, read);
    let hull = spans
        .first()
        .zip(spans.last())
        .map(|(first, last)| (first.0, last.1));
    match (hull.filter(|&x| x != logic.range(read)), described.layout) {
        (Some((least, most)), layout) if least == most => {
            Layout::Constant(Box::new(layout), Literal::Integer(least))
        }
        (Some((least, most)), Layout::Integer(integer)) => Layout::Range(integer, least, most),
        (_, layout) => layout,
    }
}

fn union(
    logic: &mut Logic,
    tag: Value,
    is_prefix: bool,
    cases: &[(i64, Block)],
    scope: &Scope,
) -> Result<Layout> {
    let (mut variants, mut taken) = (Vec::new(), HashSet::new());
    let simple = |name: &str| name.rsplit(['.', '$']).next().unwrap_or(name).to_owned();
    for (index, block) in cases {
        let mut fields = fields(logic, block, scope)?;
        let listed = logic
            .read(tag)
            .and_then(|x| x.names.iter().chain(&x.labels).nth(*index as usize))
            .map(|x| simple(x));
        let items = cases.iter().flat_map(|x| &x.1.items);
        let is_shared =
            |name: &str| name.starts_with("value") || items.filter(|x| x.name == name).count() > 1;
        let class = match &mut fields[..] {
            // A name says nothing if every variant is stored under it.
            [Field { name, layout }]
                if !matches!(layout, Layout::If(..))
                    && (matches!(layout, Layout::Class(_))
                        || name.as_deref().is_some_and(is_shared)) =>
            {
                *name = None;
                match layout {
                    Layout::Class(class) => Some(simple(class)),
                    layout => layout.word().map(|x| x[..1].to_uppercase() + &x[1..]),
                }
            }
            _ => None,
        };
        fields.retain(|x| x.layout != Layout::Null);
        let name = listed
            .or(class)
            .filter(|x| !x.is_empty())
            .unwrap_or_else(|| format!("Case{index}"));
        let name = if taken.contains(&name) {
            format!("{name}_{index}")
        } else {
            name
        };
        taken.insert(name.clone());
        variants.push(Variant {
            index: *index,
            name,
            fields,
        });
    }
    let tag = match is_prefix {
        true => Tag::Prefix(unsigned_if_same(
            integer(logic, tag)?,
            cases.first().map_or(0, |x| x.0),
        )),
        false => Tag::Field(Operand {
            field: scope.name(tag).ok_or(UNDECIDED)?.clone(),
            mask: None,
        }),
    };
    Ok(Layout::Union(tag, variants))
}
