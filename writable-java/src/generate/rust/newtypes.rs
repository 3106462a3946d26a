//! `Reverse`, `CompressedWritable` and arrays take a type but no encoding, and only a field takes
//! `no_compare`. Where a layout asks for more, the part becomes a newtype, as a person would make it.

use writable_core::Layout;
use writable_core::layout::{Count, Integer};

use crate::generate::hash::{Hash, Hashing, fold};
use crate::generate::model::{Case, Kind, Member, Model, Type};
use crate::generate::outer::{Needs, Outer};
use crate::generate::text::Names;

pub(super) fn with_newtypes(original: &Model) -> Model {
    let mut wrapper = Wrapper {
        original,
        names: Names::default(),
        added: Vec::new(),
    };
    let mut model = original.clone();
    for ty in &model.types {
        wrapper.names.unique(ty.name.clone());
    }
    for (ty, owner) in model.types.iter_mut().zip(&original.types) {
        for member in ty.cases.iter_mut().flat_map(|case| &mut case.members) {
            if matches!(member.term, None | Some((_, Hash::Usual))) {
                let is_ordered = owner.is_ordered && member.is_compared;
                wrapper.visit(&mut member.layout, owner, is_ordered);
            }
        }
    }
    model.types.extend(wrapper.added);
    model
}

struct Wrapper<'a> {
    original: &'a Model,
    names: Names,
    added: Vec<Type>,
}

impl Wrapper<'_> {
    fn visit(&mut self, layout: &mut Layout, owner: &Type, is_ordered: bool) {
        let is_free = Needs::of(self.original, layout).is_none();
        let inside = is_ordered && !matches!(layout, Layout::Uncompared(_));
        (layout.parts_mut().into_iter()).for_each(|part| self.visit(part, owner, inside));
        let part = match layout {
            _ if !is_free => return,
            Layout::Uncompared(_) if is_ordered => layout,
            Layout::Descending(inner) if is_ordered => inner,
            Layout::Compressed(inner) | Layout::TwoDArray(inner) => inner,
            Layout::Counted(list, Count::Fixed(_)) => match &mut **list {
                Layout::Array(item) if !matches!(**item, Layout::Delta(_)) => item,
                _ => return,
            },
            _ => return,
        };
        if !is_plain(part) {
            self.wrap(part, owner, is_ordered);
        }
    }

    fn wrap(&mut self, part: &mut Layout, owner: &Type, is_ordered: bool) {
        let index = self.original.types.len() + self.added.len();
        let layout = std::mem::replace(part, Layout::Class(index.to_string()));
        let mut member = Member::new("0".into(), false, layout);
        if let Layout::Uncompared(inner) = &member.layout {
            (member.layout, member.is_compared) = ((**inner).clone(), false);
        }
        let mut case = Case::default();
        case.members.push(member);
        fold(&mut case, false, 0, 31);
        self.added.push(Type {
            name: self.names.unique(format!("{}Part", owner.name)),
            class: None,
            versions: None,
            kind: Kind::Wrapper,
            cases: vec![case],
            is_ordered,
            hashing: Hashing::Assumed,
            outer: Outer::default(),
            layout: None,
            ends_record: false,
        });
    }
}

/// Whether some Rust type has this layout with no encoding.
fn is_plain(layout: &Layout) -> bool {
    use Integer::{Byte, Char, Int, Long, Short, UnsignedByte};
    use Layout::{Array, Boolean, Bytes, Class, Descending, Double, Float, Null, Text};

    match layout {
        Layout::Integer(Byte | UnsignedByte | Short | Char | Int | Long) => true,
        Null | Boolean | Float | Double | Bytes | Text | Class(_) => true,
        Layout::MapWritable | Layout::SortedMapWritable | Layout::Md5 | Layout::Uuid => true,
        Array(inner) | Descending(inner) | Layout::Option(inner) => is_plain(inner),
        _ => false,
    }
}
