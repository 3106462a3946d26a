//! Compiling fields: those of structs, of variants, and of values with a version.

use writable_core::Layout;
use writable_core::layout::{self, Integer, Literal, Versions};

use super::node::charged;
use super::numbers::{encoded, in_range};
use super::sight::Visible;
use super::{Compiler, Result, bad};
use crate::plan::{
    Field, FieldList, FieldName, Framed, Marker, MarkerCheck, Names, Node, Op, Role,
};
use crate::plan::{Tag, Union};

/// Each costs a pass over the value.
const MAX_FIT_VERSIONS: u64 = 4;

impl<'a> Compiler<'a> {
    /// `version` is a first field that the layout does not list.
    pub(super) fn fields(
        &mut self,
        version: Option<Node>,
        fields: impl Iterator<Item = (Option<&'a str>, &'a Layout)> + Clone,
        is_variant: bool,
    ) -> Result<FieldList> {
        let is_constant = |layout| matches!(without_modifiers(layout), Layout::Constant(..));
        let hides_constants = !fields.clone().all(|(_, layout)| is_constant(layout));
        let (mut markers, mut ranks) = (Vec::new(), Vec::new());
        self.sight.enter_struct();
        for (position, (label, layout)) in fields.enumerate() {
            let name = label.map_or_else(|| position.to_string(), String::from);
            if let (Layout::Constant(item, value), true) =
                (without_modifiers(layout), hides_constants)
            {
                markers.push(constant(&name, item, value)?);
                continue;
            }
            let node = framed(std::mem::take(&mut markers), self.node(layout)?, Vec::new())?;
            self.sight.add(Visible::new(name, label.is_some(), node));
            ranks.push(rank(layout));
        }
        let mut visible = self.sight.leave_struct();
        if let Some(mut last) = visible.pop() {
            last.node = framed(Vec::new(), last.node, markers)?;
            visible.push(last);
        }
        let is_named = visible.iter().any(|field| field.is_named);
        if let Some(node) = version {
            let mut name = String::from("version");
            while visible.iter().any(|field| field.name == name) {
                name.insert(0, '_');
            }
            let is_named = is_named || visible.is_empty();
            visible.insert(0, Visible::new(name, is_named, node));
            ranks.insert(0, None);
        }
        FieldList::new(visible, &ranks, is_variant)
    }

    pub(super) fn union(
        &mut self,
        tag: &layout::Tag,
        variants: &'a [layout::Variant],
    ) -> Result<Union> {
        if variants.is_empty() {
            bad!("a union needs a variant");
        }
        let mut variants: Vec<&layout::Variant> = variants.iter().collect();
        variants.sort_by_key(|variant| variant.index);
        let indexes: Vec<i64> = variants.iter().map(|variant| variant.index).collect();
        if let Some(pair) = indexes.windows(2).find(|pair| pair[0] == pair[1]) {
            bad!("two variants have the index {}", pair[0]);
        }
        let tag = match tag {
            layout::Tag::Prefix(integer) => {
                (indexes.iter()).try_for_each(|&index| in_range(*integer, index).map(drop))?;
                Tag::Prefix(*integer)
            }
            layout::Tag::Field(operand) => Tag::Field {
                slot: self.sight.slot_of(&operand.field)?,
                mask: operand.mask.unwrap_or(-1),
            },
        };
        let fields = variants.iter().map(|variant| {
            let fields = variant.fields.iter();
            self.fields(None, fields.map(|x| (x.name.as_deref(), &x.layout)), true)
        });
        Ok(Union {
            tag,
            indexes,
            variants: fields.collect::<Result<_>>()?,
            names: Names::new("variant", variants.iter().map(|variant| &*variant.name))?,
            is_bare: false,
        })
    }

    pub(super) fn versioned(&mut self, versions: Versions, item: &'a Layout) -> Result<Node> {
        let integer = versions.integer.unwrap_or(Integer::Int);
        for version in [versions.oldest, versions.current] {
            in_range(integer, in_range(Integer::Int, version)?)?;
        }
        let steps = versions.oldest.abs_diff(versions.current);
        if versions.integer.is_none() && !(1..MAX_FIT_VERSIONS).contains(&steps) {
            bad!("`fit` chooses among 2 to {MAX_FIT_VERSIONS} versions");
        }
        let bytes = (versions.integer).map_or(Ok([].into()), |x| encoded(x, versions.current))?;
        let version = self.sight.enter_version(versions);
        let node = if steps == 0 {
            let marker = Marker {
                name: "version".into(),
                bytes,
                check: MarkerCheck::Version(version),
            };
            framed(vec![marker], self.whole(item)?, Vec::new())?
        } else {
            let first = Some(Node {
                role: Role::Uncompared,
                ..Node::new(Op::Version(version))
            });
            Node::new(Op::Struct(match item {
                Layout::Struct(fields) => {
                    let fields = fields.iter().map(|x| (x.name.as_deref(), &x.layout));
                    self.fields(first, fields, false)?
                }
                _ => self.fields(first, [(Some("value"), item)].into_iter(), false)?,
            }))
        };
        self.sight.leave_version();
        Ok(match versions.integer {
            Some(_) => node,
            None => Node::new(Op::Fit(version, Box::new(node))),
        })
    }
}

impl FieldList {
    fn new(visible: Vec<Visible>, ranks: &[Option<u32>], is_variant: bool) -> Result<Self> {
        let mut after_open = visible.iter().skip_while(|x| !x.node.is_open).skip(1);
        if let Some(field) = after_open.find(|field| field.node.min_len > 0) {
            let name = crate::error::shown(&field.name);
            bad!("the field `{name}` follows one that looks at the end of the record");
        }
        let has_bytes = is_variant || visible.iter().any(|x| x.node.empty_parts.is_none());
        let names = visible
            .iter()
            .enumerate()
            .map(|(position, field)| match field.is_named {
                true => field.name.clone(),
                false => position.to_string(),
            });
        let names = Names::new("field", names)?;
        let mut ranked: Vec<usize> = (0..ranks.len()).collect();
        ranked.sort_by_key(|&position| ranks[position].map_or(u64::MAX, u64::from));
        ranked.retain(|&position| visible[position].node.role != Role::Uncompared);
        let is_named = visible.iter().any(|field| field.is_named);
        let all = visible
            .into_iter()
            .enumerate()
            .map(|(position, field)| Field {
                node: if has_bytes {
                    charged(field.node, 1)
                } else {
                    field.node
                },
                name: FieldName {
                    position,
                    name: names[position].clone(),
                    label: field.is_named.then(|| names[position].clone()),
                },
            });
        let all: Vec<Field> = all.collect();
        let scalars = all.iter().map(|field| match field.node.op {
            Op::Scalar(scalar) => Some(scalar),
            _ => None,
        });
        Ok(Self {
            scalars: scalars.collect(),
            all,
            names,
            is_named,
            ranked: (!ranked.is_sorted()).then_some(ranked),
        })
    }
}

pub(super) fn framed(before: Vec<Marker>, mut item: Node, after: Vec<Marker>) -> Result<Node> {
    if before.is_empty() && after.is_empty() {
        return Ok(item);
    }
    if item.is_open && !after.is_empty() {
        bad!("a constant follows a field that looks at the end of the record");
    }
    let role = std::mem::replace(&mut item.role, Role::Ascending);
    let framed = Framed {
        before,
        item: charged(item, 0),
        after,
    };
    Ok(Node {
        role,
        ..Node::new(Op::Framed(Box::new(framed)))
    })
}

pub(super) fn constant(name: &str, layout: &Layout, value: &Literal) -> Result<Marker> {
    let (bytes, check) = match (value, layout) {
        (Literal::Encoded(bytes), _) => (bytes[..].into(), MarkerCheck::Bytes),
        (&Literal::Integer(value), &Layout::Integer(integer)) => (
            encoded(integer, value)?,
            MarkerCheck::Integer(integer, value),
        ),
        (&Literal::Integer(value @ (0 | 1)), Layout::Boolean) => {
            ([value as u8].into(), MarkerCheck::Bytes)
        }
        (Literal::Integer(value), _) => bad!("{value} is not a constant of `{layout}`"),
    };
    let name = name.into();
    Ok(Marker { name, bytes, check })
}

fn without_modifiers(layout: &Layout) -> &Layout {
    match layout {
        Layout::Descending(inner) | Layout::Uncompared(inner) | Layout::Ranked(inner, _) => {
            without_modifiers(inner)
        }
        _ => layout,
    }
}

fn rank(layout: &Layout) -> Option<u32> {
    match layout {
        Layout::Ranked(_, rank) => Some(*rank),
        Layout::Descending(inner) | Layout::Default(inner, _) | Layout::If(_, inner, None) => {
            rank(inner)
        }
        _ => None,
    }
}
