//! From a [`Layout`] to the plan that runs it.

mod node;
mod numbers;
mod sight;
mod structs;

use std::collections::HashMap;

use writable_core::Layout;
use writable_core::layout;

use self::node::{charged, mark_last, total_min_len};
use self::numbers::in_range;
use self::sight::Sight;
use self::structs::{constant, framed};
use super::{
    Branch, Call, Charset, ClassPlan, Container, Count, Interval, Names, Node, Number, Op, Program,
    Repeat, Role, Scalar, Stringy,
};
use crate::{LayoutError, MAX_DEPTH};

type Result<T> = std::result::Result<T, LayoutError>;

macro_rules! bad {
    ($($message:tt)*) => {
        return Err($crate::LayoutError::bad(format_args!($($message)*)))
    };
}
use bad;

pub(crate) fn compile(layout: &Layout) -> Result<Program> {
    let mut compiler = Compiler::default();
    compiler.declare(layout, 0)?;
    let mut root = compiler.whole(layout)?;
    mark_last(&mut root);
    Ok(Program {
        root,
        slots: compiler.sight.slots,
        classes: compiler.classes.into_iter().flatten().collect(),
        depth: compiler.deepest,
        reused_maps: compiler.reused_maps,
    })
}

#[derive(Default)]
struct Compiler<'a> {
    definitions: HashMap<&'a str, &'a Layout>,
    class_numbers: HashMap<&'a str, usize>,
    /// `None` while a class is being compiled.
    classes: Vec<Option<ClassPlan>>,
    sight: Sight,
    depth: usize,
    deepest: usize,
    reused_maps: usize,
}

impl<'a> Compiler<'a> {
    /// Finds the named classes, which may be used before they are defined.
    fn declare(&mut self, layout: &'a Layout, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(LayoutError::too_deep());
        }
        if let Layout::Named(name, body) = layout
            && (self.definitions.insert(name, body)).is_some_and(|other| other != &**body)
        {
            bad!("the class `{}` is defined twice", crate::error::shown(name));
        }
        (layout.parts().into_iter()).try_for_each(|part| self.declare(part, depth + 1))
    }

    /// Compiles a part whose parent takes bytes. If the part itself takes none, its fields and
    /// elements are counted against `max_empty_elements` here, since no parent will count them.
    fn whole(&mut self, layout: &'a Layout) -> Result<Node> {
        self.node(layout).map(|node| charged(node, 0))
    }

    fn node(&mut self, layout: &'a Layout) -> Result<Node> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > MAX_DEPTH {
            return Err(LayoutError::too_deep());
        }
        let node = self.construct(layout);
        self.depth -= 1;
        node
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn construct(&mut self, layout: &'a Layout) -> Result<Node> {
        if let Some(scalar) = Scalar::of(layout) {
            return Ok(Node::new(Op::Scalar(scalar)));
        }
        let op = match layout {
            Layout::Integer(integer) => Op::Number(Number::plain(*integer)),
            Layout::Meaning(integer, meaning) => {
                Op::Number(numbers::with_meaning(*integer, *meaning)?)
            }
            Layout::Range(integer, least, most) => {
                let range = Interval::new(in_range(*integer, *least)?, in_range(*integer, *most)?);
                if least > most {
                    bad!("the range {least}..{most} is empty");
                }
                Op::Number(Number::plain(*integer).within(range))
            }
            Layout::Delta(integer) => Op::Number(Number {
                sum: Some(self.sight.running_sum()?),
                ..Number::plain(*integer)
            }),
            Layout::Constant(item, value) => {
                let marker = constant("const", item, value)?;
                return framed(
                    vec![marker],
                    Node::new(Op::Scalar(Scalar::Null)),
                    Vec::new(),
                );
            }
            Layout::CompressedString => Op::Gzip { is_string: true },
            Layout::CompressedBytes => Op::Gzip { is_string: false },
            Layout::MapWritable => self.map_writable(Container::Map),
            Layout::SortedMapWritable => self.map_writable(Container::SortedMap),
            Layout::Object => Op::Container(Container::Object, None),
            Layout::Tuple => Op::Container(Container::Tuple, None),
            Layout::PrimitiveArray => Op::Container(Container::PrimitiveArray, None),
            Layout::EnumSet => Op::Container(Container::EnumSet, None),
            Layout::Array(_)
            | Layout::Map(..)
            | Layout::Compressed(_)
            | Layout::Sized(_)
            | Layout::Enum(_)
            | Layout::Counted(..) => self.counted(layout)?,
            Layout::TwoDArray(item) => {
                let (repeat, [item]) = self.repeated(Count::INT, [item])?;
                Op::TwoDArray(repeat, Box::new(item))
            }
            Layout::Option(item) | Layout::Nullable(item) => Op::Option {
                present: matches!(layout, Layout::Option(_)),
                item: Box::new(self.whole(item)?),
            },
            Layout::Struct(fields) => {
                let fields = fields.iter().map(|x| (x.name.as_deref(), &x.layout));
                Op::Struct(self.fields(None, fields, false)?)
            }
            Layout::Union(tag, variants) => Op::Union(self.union(tag, variants)?),
            Layout::Versioned(versions, item) => return self.versioned(*versions, item),
            Layout::If(condition, then, otherwise) => {
                let test = self.sight.test(condition, 0)?;
                Op::If(
                    Box::new(Branch {
                        asks_for_more: test.asks_for_more(),
                        test,
                        then: self.whole(then)?,
                        otherwise: otherwise.as_deref().map(|x| self.whole(x)).transpose()?,
                        default: None,
                        slot: None,
                        is_comparable: otherwise
                            .as_deref()
                            .is_none_or(|x| same_but_counts(then, x)),
                    })
                    .widened(),
                )
            }
            Layout::Instance(name) => match self.string(name)? {
                Some((count, charset)) if !count.is_nullable() => Op::Instance(count, charset),
                _ => bad!("an `instance` takes a kind of string for its class, not `{name}`"),
            },
            Layout::Named(name, _) | Layout::Class(name) => return self.call(name),
            Layout::Descending(inner) => {
                return self.with_role(inner, |role| match role {
                    Role::Ascending => Role::Descending,
                    Role::Descending => Role::Ascending,
                    Role::Uncompared | Role::Unordered => role,
                });
            }
            Layout::Uncompared(inner) => return self.with_role(inner, |_| Role::Uncompared),
            Layout::Unordered(inner) => return self.with_role(inner, |_| Role::Unordered),
            // The struct around it looks for the rank.
            Layout::Ranked(inner, _) => return self.node(inner),
            Layout::Default(inner, value) => return self.node(inner)?.with_default(value),
            Layout::Bare(inner) => {
                let mut node = self.node(inner)?;
                let Op::Union(union) = &mut node.op else {
                    bad!("only a union can be `bare`");
                };
                union.is_bare = true;
                return Ok(node);
            }
            Layout::Null
            | Layout::Boolean
            | Layout::Float
            | Layout::Double
            | Layout::Bytes
            | Layout::Text
            | Layout::Utf
            | Layout::TextString
            | Layout::UtilsString
            | Layout::Utf8
            | Layout::Md5
            | Layout::Uuid
            | Layout::SqoopTimestamp
            | Layout::SqoopDecimal
            | Layout::HiveTimestamp
            | Layout::HiveDecimal => unreachable!("these are scalars"),
            _ => bad!("`{layout}` is not supported"),
        };
        Ok(Node::new(op))
    }

    fn with_role(&mut self, layout: &'a Layout, change: fn(Role) -> Role) -> Result<Node> {
        let node = self.node(layout)?;
        let role = change(node.role);
        Ok(Node { role, ..node })
    }

    fn map_writable(&mut self, container: Container) -> Op {
        // Java makes the elements of lists and maps anew for each record.
        let place = (!self.sight.is_in_list()).then_some(self.reused_maps);
        self.reused_maps += usize::from(place.is_some());
        Op::Container(container, place)
    }

    /// The count and characters of a layout that is a plain string.
    fn string(&mut self, layout: &Layout) -> Result<Option<(Count, Charset)>> {
        let (count, charset) = match without_count(layout) {
            Layout::Text => (layout.count(), Charset::Text),
            Layout::TextString => (layout.count(), Charset::Standard),
            Layout::Utf => (layout.count(), Charset::Modified),
            Layout::Utf8 => (Layout::Utf.count(), Charset::Old),
            Layout::UtilsString => (Layout::Bytes.count(), Charset::Standard),
            _ => (None, Charset::Text),
        };
        let count = count.map(|count| self.sight.count(&count)).transpose()?;
        Ok(count.map(|count| (count, charset)))
    }

    fn counted(&mut self, layout: &'a Layout) -> Result<Op> {
        let plain = without_count(layout);
        let (Some(count), Some(_)) = (layout.count(), plain.count()) else {
            bad!("`{plain}` takes no count");
        };
        let count = self.sight.count(&count)?;
        let counts_elements = matches!(count, Count::While | Count::Until(_));
        Ok(match plain {
            Layout::Array(item)
                if **item == Layout::UnsignedByte && count != Count::INT && !counts_elements =>
            {
                Op::String(count, Stringy::ByteList)
            }
            Layout::Array(item) => {
                let (repeat, [item]) = self.repeated(count, [item])?;
                Op::List(repeat, Box::new(item))
            }
            Layout::Map(key, value) => {
                let (repeat, halves) = self.repeated(count, [key, value])?;
                Op::Map(repeat, Box::new(halves))
            }
            _ if counts_elements => bad!("`while` and `until` count only lists and maps"),
            Layout::Compressed(item) => Op::Compressed(count, Box::new(self.whole(item)?)),
            Layout::Sized(item) => Op::Sized(count, Box::new(self.whole(item)?)),
            Layout::Enum(names) if names.is_empty() => bad!("an enum needs a constant"),
            Layout::Enum(names) => {
                let names = Names::new("constant", names.iter().map(|name| &**name))?;
                Op::String(count, Stringy::Enum(names, None))
            }
            _ => match self.string(plain)? {
                Some((_, charset)) => Op::String(count, Stringy::Chars(charset)),
                None => Op::String(count, Stringy::Bytes),
            },
        })
    }

    fn repeated<const N: usize>(
        &mut self,
        count: Count,
        parts: [&'a Layout; N],
    ) -> Result<(Repeat, [Node; N])> {
        let is_array = N == 1 && matches!(count, Count::Fixed(_));
        self.sight.enter_list(!is_array);
        let nodes: Vec<Node> = (parts.into_iter().map(|x| self.node(x))).collect::<Result<_>>()?;
        let sums = self.sight.leave_list();
        if nodes.iter().any(|node| node.is_open) {
            bad!("an element cannot take the rest of the record");
        }
        let min_len = total_min_len(&nodes);
        let is_flat = is_array && (min_len > 0 || nodes[0].empty_parts.is_some());
        let mut nodes = nodes
            .into_iter()
            .map(|x| if is_flat { x } else { charged(x, 0) });
        let repeat = Repeat {
            count,
            min_len,
            sums,
            is_flat,
        };
        let next = |_| nodes.next().expect("there is a node for each part");
        Ok((repeat, std::array::from_fn(next)))
    }

    fn call(&mut self, name: &'a str) -> Result<Node> {
        let class = match self.class_numbers.get(name) {
            Some(&class) => class,
            None => self.class(name)?,
        };
        let levels = self.sight.levels_for_call(self.depth);
        let call = Node::new(Op::Class(Call { class, levels }));
        // A recursive class is still being compiled at this point, and the defaults are safe for
        // it.
        let Some(ClassPlan { root, .. }) = &self.classes[class] else {
            return Ok(call);
        };
        Ok(Node {
            min_len: root.min_len,
            empty_parts: root.empty_parts,
            can_be_null: root.can_be_null,
            is_open: root.is_open,
            has_reused_map: root.has_reused_map,
            ..call
        })
    }

    fn class(&mut self, name: &'a str) -> Result<usize> {
        let Some(&body) = self.definitions.get(name) else {
            bad!("the class `{}` is not defined", crate::error::shown(name));
        };
        let class = self.classes.len();
        self.class_numbers.insert(name, class);
        self.classes.push(None);
        let outer = std::mem::replace(&mut self.sight, Sight::of_class(self.depth));
        let mut root = self.node(body)?;
        mark_last(&mut root);
        self.classes[class] = Some(ClassPlan {
            name: name.into(),
            root,
            slots: std::mem::replace(&mut self.sight, outer).slots,
        });
        Ok(class)
    }
}

fn without_count(layout: &Layout) -> &Layout {
    match layout {
        Layout::Counted(plain, _) => plain,
        _ => layout,
    }
}

/// Whether the two have the same sort keys, and differ at most in how a count is written.
fn same_but_counts(a: &Layout, b: &Layout) -> bool {
    let is_plain = |layout: &Layout| {
        let is_bytes = *without_count(layout) == Layout::Array(Box::new(Layout::UnsignedByte));
        let is_counted = |x| matches!(x, layout::Count::Prefix(_) | layout::Count::Field(_));
        layout.count().is_some_and(is_counted) && !is_bytes
    };
    a == b || without_count(a) == without_count(b) && is_plain(a) && is_plain(b)
}
