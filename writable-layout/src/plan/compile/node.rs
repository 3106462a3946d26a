//! The properties that are computed for each part: its least size, whether it is empty, and so on.

use writable_core::Layout;
use writable_core::layout::Integer;

use crate::plan::{Branch, Count, FieldList, MarkerCheck, Node, Op, Role, Scalar, Stringy, Tag};

impl Node {
    /// Computes the properties of a part from its `Op`.
    pub(crate) fn new(op: Op) -> Self {
        fn counted(count: Count, each: usize) -> usize {
            match count {
                Count::Fixed(count) => count.saturating_mul(each),
                _ => count.min_len(),
            }
        }
        fn nodes(fields: &FieldList) -> impl Iterator<Item = &Node> {
            fields.all.iter().map(|field| &field.node)
        }

        let min_len = match &op {
            Op::Scalar(scalar) => scalar.min_len(),
            Op::Flag(_) | Op::Option { .. } => 1,
            Op::Number(number) => number.integer.min_len(),
            Op::Version(version) => version.versions.integer.map_or(0, Integer::min_len),
            Op::String(count, _) | Op::Instance(count, _) => counted(*count, 1),
            Op::Compressed(count, _) | Op::Sized(count, _) => counted(*count, 1),
            Op::Gzip { .. } => 4,
            Op::Container(container, _) => container.min_len(),
            Op::Struct(fields) => total_min_len(nodes(fields)),
            Op::Union(union) => {
                let least = union.variants.iter().map(|x| total_min_len(nodes(x))).min();
                least.unwrap_or(0).saturating_add(match union.tag {
                    Tag::Prefix(integer) => integer.min_len(),
                    Tag::Field { .. } => 0,
                })
            }
            Op::List(repeat, _) | Op::TwoDArray(repeat, _) | Op::Map(repeat, _) => {
                counted(repeat.count, repeat.min_len)
            }
            Op::If(branch) => (branch.otherwise.as_ref())
                .map_or(0, |other| other.min_len.min(branch.then.min_len)),
            Op::Framed(framed) => (framed.before.iter().chain(&framed.after))
                .map(|marker| match marker.check {
                    MarkerCheck::Integer(integer, _) => integer.min_len(),
                    MarkerCheck::Bytes => marker.bytes.len(),
                    MarkerCheck::Version(_) => marker.bytes.len().min(1),
                })
                .fold(framed.item.min_len, usize::saturating_add),
            Op::Fit(_, item) => item.min_len,
            Op::Class(_) | Op::Empty(..) => 0,
        };
        let with_itself = |node: &Node| Some(node.empty_parts?.saturating_add(1));
        let empty_parts = match &op {
            Op::Scalar(Scalar::Null) | Op::String(Count::Fixed(0), Stringy::ByteList) => Some(0),
            Op::Struct(fields) => {
                nodes(fields).try_fold(0, |sum: usize, x| Some(sum.saturating_add(with_itself(x)?)))
            }
            Op::List(repeat, item) => match repeat.count {
                Count::Fixed(0) => Some(0),
                Count::Fixed(count) => with_itself(item).map(|each| each.saturating_mul(count)),
                _ => None,
            },
            _ => None,
        };
        let count = op.count();
        let can_be_null = count.is_some_and(Count::is_nullable)
            || match &op {
                Op::Scalar(scalar) => matches!(scalar, Scalar::Null | Scalar::UtilsString),
                Op::Gzip { .. } | Op::Option { .. } => true,
                Op::If(branch) => {
                    branch.then.can_be_null
                        || branch.otherwise.as_ref().is_none_or(|x| x.can_be_null)
                }
                Op::Compressed(_, item) | Op::Sized(_, item) | Op::Empty(_, item) => {
                    item.can_be_null
                }
                Op::Framed(framed) => framed.item.can_be_null,
                _ => false,
            };
        let is_enclosed = matches!(op, Op::Compressed(..) | Op::Sized(..));
        let is_open = count == Some(Count::Rest)
            || matches!(&op, Op::If(branch) if branch.asks_for_more)
            || !is_enclosed && op.inner().iter().any(|node| node.is_open);
        let has_reused_map = matches!(op, Op::Container(_, Some(_)))
            || op.inner().iter().any(|node| node.has_reused_map);
        Self {
            op,
            role: Role::Ascending,
            min_len,
            empty_parts,
            can_be_null,
            is_last: false,
            is_open,
            has_reused_map,
            default: None,
        }
    }
}

/// Lists the parts of `$op` that are not elements of a list, by `&` or by `&mut`. With `$last`,
/// only those that end it.
macro_rules! inner {
    ($op:expr, $iter:ident, $fields:expr, $($borrow:tt)+) => {
        match $op {
            Op::Struct(fields) => $fields(fields).collect(),
            Op::Union(union) => union.variants.$iter().flat_map($fields).collect(),
            Op::If(branch) => {
                let Branch { then, otherwise, .. } = $($borrow)+ **branch;
                [then].into_iter().chain(otherwise).collect()
            }
            Op::Framed(framed) => vec![$($borrow)+ framed.item],
            Op::Option { item, .. }
            | Op::Compressed(_, item)
            | Op::Sized(_, item)
            | Op::Fit(_, item)
            | Op::Empty(_, item) => vec![$($borrow)+ **item],
            Op::Scalar(_)
            | Op::Flag(_)
            | Op::Number(_)
            | Op::Version(_)
            | Op::String(..)
            | Op::Gzip { .. }
            | Op::Container(..)
            | Op::Instance(..)
            | Op::List(..)
            | Op::TwoDArray(..)
            | Op::Map(..)
            | Op::Class(_) => Vec::new(),
        }
    };
}

impl Op {
    fn inner(&self) -> Vec<&Node> {
        fn all(fields: &FieldList) -> impl Iterator<Item = &Node> {
            fields.all.iter().map(|field| &field.node)
        }
        inner!(self, iter, all, &)
    }

    /// The parts that can come last in it.
    fn endings(&mut self) -> Vec<&mut Node> {
        fn last(fields: &mut FieldList) -> impl Iterator<Item = &mut Node> {
            fields
                .all
                .last_mut()
                .map(|field| &mut field.node)
                .into_iter()
        }
        if matches!(self, Self::Framed(framed) if !framed.after.is_empty()) {
            return Vec::new();
        }
        inner!(self, iter_mut, last, &mut)
    }

    #[inline]
    pub(crate) fn count(&self) -> Option<Count> {
        match self {
            Self::String(count, _) | Self::Compressed(count, _) | Self::Sized(count, _) => {
                Some(*count)
            }
            Self::List(repeat, _) | Self::Map(repeat, _) => Some(repeat.count),
            _ => None,
        }
    }

    pub(super) fn scalar_layout(&self) -> Option<Layout> {
        match self {
            Self::Scalar(scalar) => Some(scalar.layout()),
            _ => None,
        }
    }
}

pub(super) fn mark_last(node: &mut Node) {
    node.is_last = true;
    node.op.endings().into_iter().for_each(mark_last);
}

pub(super) fn total_min_len<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> usize {
    let lens = nodes.into_iter().map(|node| node.min_len);
    lens.fold(0, usize::saturating_add)
}

/// If `node` takes no bytes, makes each read of it count its parts, plus `own`, against
/// `max_empty_elements`.
pub(super) fn charged(node: Node, own: usize) -> Node {
    match node.empty_parts.map(|parts| parts.saturating_add(own)) {
        None | Some(0) => node,
        Some(cost) => Node::new(Op::Empty(cost, Box::new(node))),
    }
}
