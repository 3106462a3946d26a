//! A field, and what its attributes add up to.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Fields, Member, Type};

use crate::attr::{Attrs, Condition, Place};
use crate::errors::Errors;
use crate::ty;

pub struct Field<'a> {
    pub member: Member,
    pub position: usize,
    pub ty: &'a Type,
    pub attrs: Attrs,
    /// How errors name it: `Trip.edge`, `Shape::Circle.radius`.
    pub label: String,
    /// Whether a later field depends on its value.
    pub is_operand: bool,
}

impl<'a> Field<'a> {
    pub fn all(fields: &'a Fields, owner: &str, errors: &mut Errors) -> Vec<Self> {
        let is_newtype = fields.len() == 1;
        let fields = fields.iter().zip(fields.members()).enumerate();
        let fields = fields.map(|(position, (field, member))| Self {
            label: match &member {
                Member::Named(ident) => format!("{owner}.{}", ident.unraw()),
                // A newtype is its content, which needs no name.
                Member::Unnamed(_) if is_newtype => format!("{owner}."),
                Member::Unnamed(_) => format!("{owner}.{position}"),
            },
            member,
            position,
            ty: &field.ty,
            attrs: Attrs::parse(&field.attrs, Place::Field, errors),
            is_operand: false,
        });
        let mut fields = Vec::from_iter(fields);
        let operands = fields.iter().flat_map(Self::operands);
        let operands = Vec::from_iter(operands.map(|name| name.unraw().to_string()));
        for field in &mut fields {
            field.is_operand = operands.contains(&field.name());
        }
        fields
    }

    /// Its name in a layout; empty if it has none.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(_) => String::new(),
        }
    }

    pub fn is_written(&self) -> bool {
        self.attrs.skip.is_none()
    }

    pub fn is_compared(&self) -> bool {
        self.is_written() && self.attrs.no_compare.is_none()
    }

    pub fn is_descending(&self) -> bool {
        self.attrs.desc.is_some()
    }

    pub fn rank(&self) -> Option<u32> {
        self.attrs.order.as_ref().map(|order| order.value)
    }

    /// When it is on the wire, unless it always is.
    pub fn presence(&self) -> Option<Condition> {
        let attrs = &self.attrs;
        let parts = [
            attrs
                .since
                .as_ref()
                .map(|since| Condition::Since(since.key.clone(), since.value)),
            attrs
                .until
                .as_ref()
                .map(|until| Condition::Until(until.key.clone(), until.value)),
            attrs.when.as_ref().map(|when| when.value.clone()),
        ];
        Condition::join(parts.into_iter().flatten().collect(), Condition::All)
    }

    /// The type that is written, if the field is an `Option` whose `when` stands for its null flag.
    fn optional_type(&self) -> Option<&'a Type> {
        let is_flagged = self.attrs.when.is_some() && self.attrs.default.is_none();
        is_flagged.then(|| ty::inside_option(self.ty))?
    }

    pub fn is_optional(&self) -> bool {
        self.optional_type().is_some()
    }

    /// The type of what is written.
    pub fn wire_type(&self) -> &'a Type {
        self.optional_type().unwrap_or(self.ty)
    }

    /// Whether it may be absent, and then has a value that it could have on the wire.
    pub fn has_default(&self) -> bool {
        self.presence().is_some() && !self.is_optional()
    }

    /// Whether the record may end before it.
    pub fn is_at_end(&self) -> bool {
        matches!(&self.attrs.when, Some(when) if matches!(when.value, Condition::More(_)))
    }

    /// The conditions that choose its encoding.
    fn choices(&self) -> Vec<&Condition> {
        let with = self.attrs.with.as_ref();
        with.map_or(Vec::new(), |with| with.value.conditions())
    }

    /// Whether the same value may be encoded in several ways, so that its bytes cannot be compared.
    pub fn varies(&self) -> bool {
        self.has_default() || !self.choices().is_empty()
    }

    /// Whether anything before it decides its bytes.
    pub fn is_dependent(&self) -> bool {
        self.attrs.count.is_some() || self.attrs.field_tag.is_some() || !self.terms().is_empty()
    }

    /// The simplest parts of all its conditions.
    pub fn terms(&self) -> Vec<Condition> {
        let presence = self.presence();
        let conditions = presence.iter().chain(self.choices());
        conditions.flat_map(Condition::terms).cloned().collect()
    }

    /// The names of the fields that it depends on.
    pub fn operands(&self) -> Vec<Ident> {
        let tested = self.terms().into_iter().filter_map(|term| match term {
            Condition::Compare(operand, ..) => Some(operand.field),
            _ => None,
        });
        let count = self.attrs.count.iter().map(|count| count.value.clone());
        let tag = self
            .attrs
            .field_tag
            .iter()
            .map(|tag| tag.value.field.clone());
        let mut names = Vec::from_iter(tested.chain(count).chain(tag));
        names.sort();
        names.dedup();
        names
    }
}
