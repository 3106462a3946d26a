//! Rewrites the branches of compiled code into the forms that a derive has. The bytes stay the same.

use writable_core::Layout;
use writable_core::layout::{Condition, Field};

use super::choice;
use super::shape;

pub(super) fn simplify(layout: &mut Layout) {
    merge_branches(layout);
    pair_up(layout);
    unify_strings(layout);
}

/// Strings of different kinds in the branches of one choice all become plain strings. The old `UTF8`
/// has the bytes of `writeUTF`.
fn unify_strings(layout: &mut Layout) {
    fn strings<'a>(layout: &'a mut Layout, found: &mut Vec<&'a mut Layout>) {
        use Layout::{CompressedString, Text, TextString, Utf, Utf8, UtilsString};

        match layout {
            Text | TextString | Utf | Utf8 | UtilsString | CompressedString => found.push(layout),
            Layout::Struct(_) | Layout::Union(..) | Layout::Named(..) | Layout::Constant(..) => {}
            _ => (layout.parts_mut().into_iter()).for_each(|part| strings(part, found)),
        }
    }
    if matches!(layout, Layout::If(_, _, Some(_))) && choice::has_one_type(layout) {
        let mut found = Vec::new();
        strings(layout, &mut found);
        if found.iter().any(|x| **x != *found[0]) {
            for string in found {
                match string {
                    Layout::Text => *string = Layout::TextString,
                    Layout::Utf8 => *string = Layout::Utf,
                    _ => {}
                }
            }
        }
    }
    layout.parts_mut().into_iter().for_each(unify_strings);
}

fn merge_branches(layout: &mut Layout) {
    layout.parts_mut().into_iter().for_each(merge_branches);
    let Layout::If(condition, a, Some(b)) = layout else {
        return;
    };
    *layout = match &**b {
        // `A if x else B if y` is one field, which is there if either holds.
        Layout::If(other, b, None) if ![&*condition, other].contains(&&Condition::More) => {
            let presence = match &*condition {
                Condition::All(terms) if terms.contains(other) => other.clone(),
                _ => Condition::Any(vec![condition.clone(), other.clone()]),
            };
            let choice = match &*condition {
                Condition::All(terms) if presence == *other => {
                    let mut rest = Vec::from_iter(terms.iter().filter(|x| *x != other).cloned());
                    match rest.len() {
                        0 => other.clone(),
                        1 => rest.remove(0),
                        _ => Condition::All(rest),
                    }
                }
                _ => condition.clone(),
            };
            Layout::If(presence, Box::new(either(&choice, a, b)), None)
        }
        _ if *condition == Condition::More => return,
        _ => either(condition, a, b),
    };
}

/// `a if condition else b`, with the condition moved inside lists that have the same count.
fn either(condition: &Condition, a: &Layout, b: &Layout) -> Layout {
    match (a, b) {
        _ if a == b => a.clone(),
        (Layout::Counted(x, count), Layout::Counted(y, other))
            if count == other && matches!((&**x, &**y), (Layout::Array(_), Layout::Array(_))) =>
        {
            either(condition, x, y).counted(count.clone())
        }
        (Layout::Array(x), Layout::Array(y)) => Layout::Array(Box::new(match (&**x, &**y) {
            (Layout::Struct(x), Layout::Struct(y)) if is_pair(x) && is_pair(y) => {
                let fields = x.iter().zip(y).map(|(x, y)| Field {
                    name: x.name.clone(),
                    layout: either(condition, &x.layout, &y.layout),
                });
                Layout::Struct(fields.collect())
            }
            _ => either(condition, x, y),
        })),
        _ => Layout::If(condition.clone(), a.clone().into(), Some(b.clone().into())),
    }
}

/// Whether `fields` are two numbers, or choices of numbers, that do not depend on each other.
fn is_pair(fields: &[Field]) -> bool {
    fn is_number(layout: &Layout, sibling: &str) -> bool {
        match layout {
            Layout::If(condition, a, Some(b)) => {
                !shape::mentions(condition, sibling)
                    && is_number(a, sibling)
                    && is_number(b, sibling)
            }
            _ => shape::is_number(layout),
        }
    }
    let [first, _] = fields else {
        return false;
    };
    let sibling = first.name.as_deref().unwrap_or("0");
    fields.iter().all(|x| is_number(&x.layout, sibling))
}

/// A struct cannot see the flags or sums of the list that it is in, and an entry of a map can.
fn pair_up(layout: &mut Layout) {
    layout.parts_mut().into_iter().for_each(pair_up);
    if let Layout::Array(item) = layout
        && let Layout::Struct(fields) = &**item
        && is_pair(fields)
        && (fields.iter()).any(|x| matches!(x.layout, Layout::If(..) | Layout::Delta(_)))
    {
        let [key, value] = [0, 1].map(|at| Box::new(fields[at].layout.clone()));
        *layout = Layout::Map(key, value);
    }
}
