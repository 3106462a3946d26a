//! What a type needs to be told by the types around it, which a layout lets it see.

use writable_core::Layout;
use writable_core::layout::{Condition, Count, Tag, Versions};

use super::model::{Kind, Member, Model};
use super::shape;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Outer {
    /// The keys of the earlier fields that its conditions, counts and tags name.
    pub fields: Vec<String>,
    /// The versions around it, if it tests which one the record has.
    pub versions: Option<Versions>,
    /// Whether it has a delta of the list that it is in.
    pub has_sums: bool,
}

/// What some part of a type depends on.
#[derive(Default, PartialEq)]
pub(super) struct Needs {
    pub fields: Vec<String>,
    pub version: bool,
    pub sums: bool,
    /// Whether it asks if the record has more bytes.
    pub end: bool,
}

impl Needs {
    pub fn of(model: &Model, layout: &Layout) -> Self {
        let mut needs = Self::default();
        needs.add(model, layout);
        needs
    }

    pub fn of_member(model: &Model, member: &Member) -> Self {
        let mut needs = Self::of(model, &member.layout);
        (member.presence.iter()).for_each(|condition| needs.add_condition(condition));
        needs
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    fn add(&mut self, model: &Model, layout: &Layout) {
        let had_sums = self.sums;
        (layout.parts().into_iter()).for_each(|part| self.add(model, part));
        match layout {
            Layout::If(condition, ..) => self.add_condition(condition),
            Layout::Counted(_, Count::Field(key)) => self.fields.push(key.clone()),
            Layout::Delta(_) => self.sums = true,
            Layout::Array(_) | Layout::Map(..) | Layout::TwoDArray(_) => self.sums = had_sums,
            Layout::Class(name) => {
                let ty = model.get(name);
                if let Kind::Union(Tag::Field(tag)) = &ty.kind {
                    self.fields.push(tag.field.clone());
                }
                // A named class sees nothing around it.
                if ty.class.is_none() {
                    self.fields.extend(ty.outer.fields.iter().cloned());
                    self.version |= ty.outer.versions.is_some();
                    self.sums |= ty.outer.has_sums;
                }
            }
            _ => {}
        }
    }

    fn add_condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Compare(operand, ..) => self.fields.push(operand.field.clone()),
            Condition::Since(_) | Condition::Until(_) => self.version = true,
            Condition::All(terms) | Condition::Any(terms) => {
                terms.iter().for_each(|term| self.add_condition(term));
            }
            Condition::More => self.end = true,
        }
    }
}

/// A type with no name comes after the one that it is in, so each is worked out after its parts.
pub(super) fn work_out(model: &mut Model) {
    for index in (0..model.types.len()).rev() {
        let (ty, mut outer) = (&model.types[index], Outer::default());
        for case in &ty.cases {
            for (position, member) in case.members.iter().enumerate() {
                let needs = Needs::of_member(model, member);
                for key in needs.fields {
                    if case.find(&key, position).is_none() && !outer.fields.contains(&key) {
                        outer.fields.push(key);
                    }
                }
                if needs.version && ty.versions.is_none() {
                    outer.versions = ty.outer.versions;
                }
                outer.has_sums |= needs.sums;
            }
        }
        model.types[index].outer = outer;
    }

    let members = model.types.iter().flat_map(|ty| ty.members());
    let mut last = Vec::from_iter(members.flat_map(|x| last_types(&x.layout, false)));
    last.push(0);
    while let Some(index) = last.pop() {
        let ty = &mut model.types[index];
        if !std::mem::replace(&mut ty.ends_record, true) {
            let members = ty.cases.iter().filter_map(|case| case.members.last());
            last.extend(members.flat_map(|x| last_types(&x.layout, true)));
        }
    }
}

/// The types in `layout` that end a record or a part of known length.
fn last_types(layout: &Layout, is_last: bool) -> Vec<usize> {
    let is_last = match layout {
        Layout::Class(name) => return Vec::from_iter(is_last.then(|| Model::index(name))),
        Layout::Array(_) | Layout::Map(..) | Layout::TwoDArray(_) => false,
        _ => is_last || shape::framed(layout).is_some(),
    };
    let parts = layout.parts().into_iter();
    parts.flat_map(|part| last_types(part, is_last)).collect()
}

/// Every delta has a sum of its own. This gives the position of `delta`, which must be a part of
/// the model itself, and how many there are.
pub(super) fn sum_of(model: &Model, delta: &Layout) -> (usize, usize) {
    let members = model.types.iter().flat_map(|ty| ty.members());
    let mut waiting = Vec::from_iter(members.map(|member| &member.layout));
    let (mut position, mut count) = (0, 0);
    while let Some(layout) = waiting.pop() {
        if std::ptr::eq(layout, delta) {
            position = count;
        }
        count += usize::from(matches!(layout, Layout::Delta(_)));
        waiting.extend(layout.parts());
    }
    (position, count)
}
