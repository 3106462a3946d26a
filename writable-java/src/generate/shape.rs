//! Questions about a field's layout that both languages ask.

use writable_core::Layout;
use writable_core::layout::{Condition, Count, Integer};

/// How a whole number is written, if `layout` is one.
pub(super) fn integer(layout: &Layout) -> Option<Integer> {
    match *layout {
        Layout::Integer(integer)
        | Layout::Range(integer, ..)
        | Layout::Delta(integer)
        | Layout::Meaning(integer, _) => Some(integer),
        _ => None,
    }
}

pub(super) fn is_wide(integer: Integer) -> bool {
    *integer.range().end() > u32::MAX.into()
}

pub(super) fn is_number(layout: &Layout) -> bool {
    integer(layout).is_some() || matches!(layout, Layout::Float | Layout::Double)
}

/// `layout` without its count, which is [`Layout::count`].
pub(super) fn uncounted(layout: &Layout) -> &Layout {
    match layout {
        Layout::Counted(inner, _) => inner,
        _ => layout,
    }
}

/// The branch that a choice of encodings takes when all its conditions hold.
pub(super) fn first(layout: &Layout) -> &Layout {
    match layout {
        Layout::If(_, branch, Some(_)) => first(branch),
        _ => layout,
    }
}

/// What is inside a sized or compressed part.
pub(super) fn framed(layout: &Layout) -> Option<&Layout> {
    match uncounted(layout) {
        Layout::Sized(inner) | Layout::Compressed(inner) => Some(inner),
        _ => None,
    }
}

/// Whether only the record's version decides `condition`.
pub(super) fn is_of_versions(condition: &Condition) -> bool {
    match condition {
        Condition::Since(_) | Condition::Until(_) => true,
        Condition::Compare(..) | Condition::More => false,
        Condition::All(terms) | Condition::Any(terms) => terms.iter().all(is_of_versions),
    }
}

pub(super) fn is_nullable(layout: &Layout) -> bool {
    match layout {
        Layout::If(_, a, Some(b)) => is_nullable(a) || is_nullable(b),
        Layout::Descending(inner) | Layout::Uncompared(inner) => is_nullable(inner),
        _ if framed(layout).is_some_and(is_nullable) => true,
        _ => matches!(
            layout,
            Layout::Option(_)
                | Layout::Nullable(_)
                | Layout::If(_, _, None)
                | Layout::Counted(_, Count::Nullable(_))
                | Layout::UtilsString
                | Layout::CompressedString
                | Layout::CompressedBytes
        ),
    }
}

/// `layout` for a message, with `...` for the types that were taken out of it.
pub(super) fn describe(layout: &Layout) -> String {
    fn elide(layout: &mut Layout) {
        match layout {
            Layout::Class(name) => *name = "...".into(),
            _ => layout.parts_mut().into_iter().for_each(elide),
        }
    }
    let mut layout = layout.clone();
    elide(&mut layout);
    layout.to_string().replace("\"...\"", "...")
}

/// Whether `condition` tests the field called `key`.
pub(super) fn mentions(condition: &Condition, key: &str) -> bool {
    match condition {
        Condition::Compare(operand, ..) => operand.field == key,
        Condition::All(terms) | Condition::Any(terms) => terms.iter().any(|x| mentions(x, key)),
        Condition::Since(_) | Condition::Until(_) | Condition::More => false,
    }
}
