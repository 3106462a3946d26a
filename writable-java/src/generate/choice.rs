//! The one type of a field that has a choice of encodings.

use writable_core::Layout;
use writable_core::layout::{Comparison, Condition, Count, Integer, Versions};

use super::shape::{describe, integer, is_nullable, is_number, is_of_versions, uncounted};
use super::{GenerateError, Result};

/// The layout whose type a choice of encodings has: one that holds every value.
///
/// A number that was a float in other versions is the exception, and is rounded when it is read.
pub(super) fn widest(layout: &Layout) -> Result<&Layout> {
    static SIGNED: [Layout; 3] = [Layout::Short, Layout::Int, Layout::Long];
    let Layout::If(condition, a, Some(b)) = layout else {
        return Ok(layout);
    };
    let (a, b) = (widest(a)?, widest(b)?);
    let holds = |wide: &Layout, narrow: &Layout| {
        let ranges = integer(wide).zip(integer(narrow));
        let ranges = ranges.map(|(wide, narrow)| (wide.range(), narrow.range()));
        ranges.is_some_and(|(x, y)| x.contains(y.start()) && x.contains(y.end()))
    };
    let found = match (integer(a), integer(b)) {
        (Some(_), Some(_)) => {
            ([a, b].into_iter().chain(&SIGNED)).find(|x| holds(x, a) && holds(x, b))
        }
        (None, None) if is_number(a) && *b == Layout::Double => Some(b),
        (None, None) if is_number(a) && is_number(b) => Some(a),
        _ if is_number(a) && is_number(b) => is_of_versions(condition).then_some(a),
        _ if skeleton(without_null(a)) != skeleton(without_null(b)) => None,
        _ if is_nullable(b) && !is_nullable(a) => Some(b),
        _ => Some(a),
    };
    found.ok_or_else(|| no_common_type(a, b))
}

pub(super) fn has_one_type(layout: &Layout) -> bool {
    widest(layout).is_ok()
}

/// `layout` without the flag or the count that can make it null.
fn without_null(layout: &Layout) -> &Layout {
    match layout {
        Layout::Option(inner) | Layout::Nullable(inner) if !is_nullable(inner) => inner,
        Layout::UtilsString | Layout::CompressedString => &Layout::Text,
        Layout::CompressedBytes => &Layout::Bytes,
        _ => uncounted(layout),
    }
}

/// A layout that is the same for all whose values have one type.
fn skeleton(layout: &Layout) -> Layout {
    fn is_numeric(layout: &Layout) -> bool {
        match layout {
            Layout::If(_, a, Some(b)) => is_numeric(a) && is_numeric(b),
            _ => is_number(layout),
        }
    }
    let number = is_numeric(layout).then(|| widest(layout).ok()).flatten();
    let mut layout = match number.unwrap_or(layout) {
        Layout::Utf | Layout::TextString | Layout::Utf8 => return Layout::Text,
        Layout::Integer(integer) | Layout::Range(integer, ..) | Layout::Delta(integer) => {
            let range = integer.range();
            let is_char = *integer == Integer::Char;
            let form = if is_char { *integer } else { Integer::Long };
            return Layout::Range(form, *range.start() as i64, *range.end() as i64);
        }
        Layout::Named(name, _) => return Layout::Class(name.clone()),
        // These become types of their own.
        own @ (Layout::Struct(_) | Layout::Union(..) | Layout::Versioned(..)) => {
            return own.clone();
        }
        Layout::Counted(inner, Count::Nullable(_)) | Layout::Nullable(inner) => {
            Layout::Option(inner.clone())
        }
        Layout::Counted(inner, _) => return skeleton(inner),
        other => other.clone(),
    };
    for part in layout.parts_mut() {
        *part = skeleton(part);
    }
    match layout {
        Layout::If(_, a, Some(b)) if a == b => *a,
        _ => layout,
    }
}

/// The condition that holds where `condition` does not, if a layout can say it.
pub(super) fn opposite(condition: &Condition, versions: Option<Versions>) -> Option<Condition> {
    let all = |terms: &[Condition]| Option::from_iter(terms.iter().map(|x| opposite(x, versions)));
    let step = || match versions?.since_and_until()[0] {
        Comparison::AtLeast => Some(1),
        _ => Some(-1),
    };
    Some(match condition {
        Condition::Compare(operand, comparison, number) => {
            let comparison = match comparison {
                Comparison::Equal => Comparison::NotEqual,
                Comparison::NotEqual => Comparison::Equal,
                Comparison::Less => Comparison::AtLeast,
                Comparison::AtMost => Comparison::Greater,
                Comparison::Greater => Comparison::AtMost,
                Comparison::AtLeast => Comparison::Less,
            };
            Condition::Compare(operand.clone(), comparison, *number)
        }
        Condition::Since(version) => Condition::Until(version.checked_sub(step()?)?),
        Condition::Until(version) => Condition::Since(version.checked_add(step()?)?),
        Condition::More => return None,
        Condition::All(terms) => Condition::Any(all(terms)?),
        Condition::Any(terms) => Condition::All(all(terms)?),
    })
}

fn no_common_type(a: &Layout, b: &Layout) -> GenerateError {
    let (a, b) = (describe(a), describe(b));
    GenerateError::new(format!("no one type holds both `{a}` and `{b}`"))
}
