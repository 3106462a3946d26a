//! A layout as a list of named types, which is how both languages declare it.

use writable_core::Layout;
use writable_core::layout::{Condition, Literal, Tag, Versions};

use super::hash::{Hash, Hashing};
use super::outer::Outer;

/// The class itself comes first. In each field's layout, a struct, union or enum has become a
/// [`Layout::Class`] that [`Model::index`] understands.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub types: Vec<Type>,
}

#[derive(Clone, Debug)]
pub(super) struct Type {
    /// An identifier in either language.
    pub name: String,
    /// Its name in the layout, if it has one.
    pub class: Option<String>,
    pub versions: Option<Versions>,
    pub kind: Kind,
    /// A struct or a wrapper has one. The others are in the order of their indexes.
    pub cases: Vec<Case>,
    pub is_ordered: bool,
    pub hashing: Hashing,
    pub outer: Outer,
    /// Its part of the whole layout, if that refers to no class outside it.
    pub layout: Option<Layout>,
    /// Whether nothing follows it in its record, or in its sized or compressed part.
    pub ends_record: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Struct,
    /// A class that is one value, such as a list.
    Wrapper,
    Union(Tag),
    /// Constants that are written by name.
    Names,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Case {
    pub index: i64,
    pub name: String,
    /// Its place in the layout.
    pub position: usize,
    pub members: Vec<Member>,
    /// The part of the hash that depends on no field.
    pub constant: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    /// What operands and counts call it: its name, or else its position.
    pub key: String,
    pub is_named: bool,
    pub layout: Layout,
    /// When it is on the wire, if not always.
    pub presence: Option<Condition>,
    pub default: Option<Literal>,
    pub is_compared: bool,
    pub is_descending: bool,
    pub rank: Option<u32>,
    /// Whether it is one branch of a field whose branches no one type holds. Each is a member.
    pub is_branch: bool,
    /// Its factor in the hash, and its own hash.
    pub term: Option<(i32, Hash)>,
}

impl Model {
    pub fn index(reference: &str) -> usize {
        reference.parse().expect("references have been resolved")
    }

    pub fn get(&self, reference: &str) -> &Type {
        &self.types[Self::index(reference)]
    }

    /// Makes the class, which must mention no type, the one field of another.
    pub fn wrap_root(&mut self) {
        let inner = self.types[0].clone();
        let reference = Layout::Class(self.types.len().to_string());
        let mut case = Case::default();
        case.members.push(Member::new("0".into(), false, reference));
        case.members[0].term = Some((1, Hash::Usual));
        case.constant = inner.cases.first().map_or(0, |first| first.constant);
        (self.types[0].kind, self.types[0].cases) = (Kind::Wrapper, vec![case]);
        self.types.push(Type {
            name: "Constant".into(),
            ..inner
        });
    }

    /// Records that a type has an order, and so has each type that it compares.
    pub fn mark_ordered(&mut self, index: usize) {
        let mut waiting = vec![index];
        while let Some(index) = waiting.pop() {
            let ty = &mut self.types[index];
            if !std::mem::replace(&mut ty.is_ordered, true) {
                let compared = ty.members().filter(|member| member.is_compared);
                waiting.extend(compared.flat_map(|member| references(&member.layout, true)));
            }
        }
    }
}

impl Type {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.cases.iter().flat_map(|case| &case.members)
    }

    /// The versions that `since` and `until` refer to.
    pub fn visible_versions(&self) -> Option<Versions> {
        self.versions.or(self.outer.versions)
    }

    /// Whether it can be read only as a part of another type, which tells it something.
    pub fn is_dependent(&self) -> bool {
        matches!(self.kind, Kind::Union(Tag::Field(_))) || self.outer != Outer::default()
    }

    /// Whether its version is not written, and has to be found by trying each.
    pub fn is_fitted(&self) -> bool {
        self.versions.is_some_and(|x| x.integer.is_none())
    }

    /// Where `member` is, for a message.
    pub fn place(&self, member: &Member) -> String {
        format!("{}.{}", self.name, member.key)
    }
}

impl Case {
    /// The positions of the compared members, in the order that they count in.
    pub fn order(&self) -> Vec<usize> {
        let members = &self.members;
        let mut order = Vec::from_iter((0..members.len()).filter(|&at| members[at].is_compared));
        order.sort_by_key(|&at| members[at].rank.map_or(u64::MAX, u64::from));
        order
    }

    /// The position of the member that an operand or a count in the member at `user` names, unless
    /// that is a field of an outer struct.
    pub fn find(&self, key: &str, user: usize) -> Option<usize> {
        self.members[..user].iter().rposition(|x| x.key == key)
    }

    /// The same, with the other branches of that field.
    pub fn find_all(&self, key: &str, user: usize) -> Vec<usize> {
        let earlier = (0..user).filter(|&at| self.members[at].key == key);
        let last = self.find(key, user);
        Vec::from_iter(earlier.filter(|&at| Some(at) == last || self.members[at].is_branch))
    }
}

/// The types that `layout` mentions.
pub(super) fn references(layout: &Layout, only_compared: bool) -> Vec<usize> {
    match layout {
        Layout::Class(reference) => vec![Model::index(reference)],
        // A sized part is compared by its bytes.
        Layout::Uncompared(_) | Layout::Sized(_) if only_compared => Vec::new(),
        _ => (layout.parts().into_iter())
            .flat_map(|part| references(part, only_compared))
            .collect(),
    }
}

impl Member {
    pub fn new(key: String, is_named: bool, layout: Layout) -> Self {
        Self {
            key,
            is_named,
            layout,
            presence: None,
            default: None,
            is_compared: true,
            is_descending: false,
            rank: None,
            is_branch: false,
            term: None,
        }
    }

    /// Whether it is null when it is not on the wire.
    pub fn is_optional(&self) -> bool {
        self.presence.is_some() && self.default.is_none()
    }
}
