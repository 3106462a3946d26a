//! Takes a layout apart into the types of a [`Model`].

use std::collections::HashMap;

use writable_core::Layout;
use writable_core::layout::{Condition, Field, Versions};

use super::choice;
use super::hash::Hashing;
use super::model::{Case, Kind, Member, Model, Type};
use super::outer::{self, Outer};
use super::text::{self, Names};
use super::{GenerateError, Result};

impl Model {
    /// `layout` must be one that a `RuntimeLayout` holds, so that its names resolve.
    pub fn new(class: &str, layout: &Layout) -> Result<Self> {
        let mut builder = Builder::default();
        builder.names.unique("Self".into());
        let (whole, mut layout) = (layout, layout.clone());
        super::simplify::simplify(&mut layout);
        match &layout {
            Layout::Named(name, inner) => builder.declare(class, Some(name), inner),
            _ => builder.declare(class, None, &layout),
        };
        let mut model = builder.model;
        model.types[0].class = Some(class.into());
        model.types[0].layout = standalone(whole.clone()).or_else(|| Some(whole.clone()));
        let members =
            (model.types.iter_mut().flat_map(|x| &mut x.cases)).flat_map(|case| &mut case.members);
        for member in members {
            resolve(&mut member.layout, &builder.classes)?;
        }
        outer::work_out(&mut model);
        Ok(model)
    }
}

/// While types are declared, a reference is `#` and an index, or `@` and a name.
fn resolve(layout: &mut Layout, classes: &HashMap<String, usize>) -> Result<()> {
    let Layout::Class(reference) = layout else {
        return (layout.parts_mut().into_iter()).try_for_each(|part| resolve(part, classes));
    };
    *reference = match reference.split_at(1) {
        ("#", index) => index.into(),
        (_, name) => (classes.get(name).map(usize::to_string))
            .ok_or_else(|| GenerateError::new(format!("the class `{name}` is not defined")))?,
    };
    Ok(())
}

/// `layout` with no names of classes, which could clash where it is used, if it can do without them.
fn standalone(mut layout: Layout) -> Option<Layout> {
    match layout {
        Layout::Class(_) => return None,
        Layout::Named(_, inner) => return standalone(*inner),
        _ => {}
    }
    for part in layout.parts_mut() {
        *part = standalone(std::mem::replace(part, Layout::Null))?;
    }
    Some(layout)
}

#[derive(Default)]
struct Builder {
    model: Model,
    names: Names,
    classes: HashMap<String, usize>,
    /// The nearest versions around the part that is being taken apart.
    versions: Option<Versions>,
    /// The types with no name that the current field has. Its branches share those that are alike.
    parts: Vec<(Layout, usize)>,
}

impl Builder {
    fn declare(&mut self, hint: &str, class: Option<&String>, mut layout: &Layout) -> usize {
        let index = self.model.types.len();
        let simple_name = hint.rsplit(['.', '$']).find(|part| !part.is_empty());
        let name = text::type_name(simple_name.unwrap_or_default(), "Value");
        let name = self.names.unique(name);
        self.classes.extend(class.map(|x| (x.clone(), index)));
        self.model.types.push(Type {
            name: name.clone(),
            class: class.cloned(),
            versions: None,
            kind: Kind::Struct,
            cases: Vec::new(),
            is_ordered: false,
            hashing: Hashing::Assumed,
            outer: Outer {
                versions: self.versions,
                ..Outer::default()
            },
            layout: standalone(layout.clone()),
            ends_record: false,
        });

        let mut versions = None;
        loop {
            layout = match layout {
                Layout::Unordered(inner) | Layout::Bare(inner) => inner,
                Layout::Versioned(found, inner) if versions.is_none() => {
                    versions = Some(*found);
                    inner
                }
                _ => break,
            };
        }
        let (outer_versions, outer_parts) = (self.versions, std::mem::take(&mut self.parts));
        self.versions = versions.or(outer_versions);
        let (kind, mut cases) = match layout {
            Layout::Null => (Kind::Struct, vec![Case::default()]),
            Layout::Struct(fields) => (Kind::Struct, vec![self.case(&name, fields)]),
            Layout::Union(tag, variants) => {
                let cases = variants.iter().enumerate().map(|(position, variant)| Case {
                    index: variant.index,
                    name: variant.name.clone(),
                    position,
                    ..self.case(&variant.name, &variant.fields)
                });
                (Kind::Union(tag.clone()), cases.collect())
            }
            Layout::Enum(names) if versions.is_none() => {
                let cases = names.iter().enumerate().map(|(position, name)| Case {
                    index: position as i64,
                    name: name.clone(),
                    position,
                    ..Case::default()
                });
                (Kind::Names, cases.collect())
            }
            _ => {
                let layout = layout.clone();
                let field = Field { name: None, layout };
                let case = self.case(&name, &[field]);
                match case.members.len() {
                    1 => (Kind::Wrapper, vec![case]),
                    _ => (Kind::Struct, vec![case]),
                }
            }
        };
        (self.versions, self.parts) = (outer_versions, outer_parts);
        cases.sort_by_key(|case| case.index);
        cases.iter_mut().for_each(|case| {
            let is_indexed = matches!(kind, Kind::Union(_) | Kind::Names);
            super::hash::fold(case, is_indexed, 0, 31);
        });
        let ty = &mut self.model.types[index];
        (ty.versions, ty.kind, ty.cases) = (versions, kind, cases);
        index
    }

    fn case(&mut self, owner: &str, fields: &[Field]) -> Case {
        let mut case = Case::default();
        for (position, field) in fields.iter().enumerate() {
            let key = (field.name.clone()).unwrap_or_else(|| position.to_string());
            let member = Member::new(key, field.name.is_some(), Layout::Null);
            let hint = (field.name.clone()).unwrap_or_else(|| format!("{owner}Part"));
            self.parts.clear();
            self.add(&mut case, member, &field.layout, &hint);
        }
        case
    }

    /// Adds a field, or each of its branches if no one type holds them.
    fn add(&mut self, case: &mut Case, mut member: Member, layout: &Layout, hint: &str) {
        let layout = member.take_marks(layout);
        if let Layout::If(condition, a, Some(b)) = layout
            && !choice::has_one_type(layout)
            && let Some(opposite) = choice::opposite(condition, self.versions)
        {
            (member.is_branch, member.default) = (true, None);
            for (condition, branch) in [(condition, a), (&opposite, b)] {
                let mut member = member.clone();
                member.require(condition);
                self.add(case, member, branch, hint);
            }
            return;
        }
        member.layout = layout.clone();
        match &mut member.layout {
            Layout::If(_, a, Some(b)) => [a, b].into_iter().for_each(|x| self.hoist(hint, x)),
            layout => self.hoist(hint, layout),
        }
        case.members.push(member);
    }

    fn hoist(&mut self, hint: &str, layout: &mut Layout) {
        match &*layout {
            Layout::Named(name, inner) => {
                self.declare(name, Some(name), inner);
                *layout = Layout::Class(format!("@{name}"));
            }
            Layout::Class(name) => *layout = Layout::Class(format!("@{name}")),
            Layout::Bare(inner) | Layout::Unordered(inner) | Layout::Ranked(inner, _) => {
                *layout = (**inner).clone();
                self.hoist(hint, layout);
            }
            Layout::Struct(_) | Layout::Union(..) | Layout::Enum(_) | Layout::Versioned(..) => {
                self.hoist_part(hint, layout);
            }
            // Only a field can be absent, or have branches of two types.
            Layout::If(_, _, None) | Layout::Default(..) => self.hoist_part(hint, layout),
            Layout::If(..) if !choice::has_one_type(layout) => {
                let field = Field {
                    name: Some("value".into()),
                    layout: layout.clone(),
                };
                *layout = Layout::Struct(vec![field]);
                self.hoist_part(hint, layout);
            }
            _ => (layout.parts_mut().into_iter()).for_each(|part| self.hoist(hint, part)),
        }
    }

    fn hoist_part(&mut self, hint: &str, layout: &mut Layout) {
        let known = self.parts.iter().find(|x| x.0 == *layout).map(|x| x.1);
        let index = known.unwrap_or_else(|| self.declare(hint, None, layout));
        let reference = Layout::Class(format!("#{index}"));
        self.parts
            .push((std::mem::replace(layout, reference), index));
    }
}

impl Member {
    /// Makes `condition` one more that it needs to be on the wire.
    fn require(&mut self, condition: &Condition) {
        self.presence = Some(match self.presence.take() {
            Some(outer) => Condition::All(vec![outer, condition.clone()]),
            None => condition.clone(),
        });
    }

    /// Takes note of what is said of the field as a whole, and returns the rest.
    fn take_marks<'a>(&mut self, layout: &'a Layout) -> &'a Layout {
        match layout {
            Layout::Descending(_) => self.is_descending ^= true,
            Layout::Uncompared(_) => self.is_compared = false,
            Layout::Ranked(_, rank) => self.rank = Some(*rank),
            Layout::Default(_, literal) => self.default = Some(literal.clone()),
            Layout::Unordered(_) | Layout::Bare(_) => {}
            Layout::If(condition, _, None) => self.require(condition),
            _ => return layout,
        }
        self.take_marks(layout.parts()[0])
    }
}
