//! Building the layout of a derived type.

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use crate::encoding::scratch::Scratch;
use crate::layout::{
    Condition, Count, Field, Identity, Integer, Literal, NoLayout, Operand, Scope, Tag, Variant,
    Versions,
};
use crate::{Layout, Result, SliceInput};

pub enum Role {
    Ascending,
    Descending,
    Uncompared,
    /// A role with `order = N`.
    Ranked(&'static Role, u32),
}

/// A field's name (empty in a tuple struct), layout and part in the order.
pub type FieldShape<'a> = (&'a str, fn(&mut Scope) -> Result<Layout, NoLayout>, Role);

pub enum Shape<'a> {
    Struct(&'a [FieldShape<'a>]),
    /// The form of the tag, unless another field holds it, and the variants.
    Union(Option<Integer>, &'a [(i64, &'a str, &'a [FieldShape<'a>])]),
    Names(&'a [&'a str]),
}

pub fn layout(
    scope: &mut Scope,
    (definition, is_generic, type_name): (&'static u8, bool, &'static str),
    order_is_derived: bool,
    versions: Option<Versions>,
    shape: Shape<'_>,
) -> Result<Layout, NoLayout> {
    if !order_is_derived {
        scope.mark_unordered_by_name(type_name);
    }
    // This enum must not become a named class, which could not see the field that holds its tag. If
    // it is recursive, the cycle also passes through that field's struct, which gets a name.
    if let Shape::Union(None, _) = shape {
        return describe(scope, shape);
    }
    let identity = Identity {
        definition,
        is_generic,
        type_name,
    };
    scope.inside(identity, |scope| {
        let layout = describe(scope, shape)?;
        Ok(match versions {
            Some(versions) => Layout::Versioned(versions, Box::new(layout)),
            None => layout,
        })
    })
}

fn describe(scope: &mut Scope, shape: Shape<'_>) -> Result<Layout, NoLayout> {
    Ok(match shape {
        Shape::Struct([]) => Layout::Null,
        // A newtype has the layout of its one field.
        Shape::Struct([("", describe, Role::Ranked(role, _))]) => {
            field_layout(scope, *describe, role)?
        }
        Shape::Struct([("", describe, role)]) => field_layout(scope, *describe, role)?,
        Shape::Struct(fields) => Layout::Struct(describe_fields(scope, fields)?),
        Shape::Union(integer, variants) => {
            let variants = variants.iter().map(|&(index, name, fields)| {
                let (name, fields) = (name.into(), describe_fields(scope, fields)?);
                Ok(Variant {
                    index,
                    name,
                    fields,
                })
            });
            let tag = integer.map_or(Tag::BYTE, Tag::Prefix);
            Layout::Union(tag, variants.collect::<Result<_, _>>()?)
        }
        Shape::Names(names) => Layout::Enum(names.iter().map(|&name| name.into()).collect()),
    })
}

fn describe_fields(scope: &mut Scope, fields: &[FieldShape<'_>]) -> Result<Vec<Field>, NoLayout> {
    let fields = fields.iter().map(|&(name, describe, ref role)| {
        Ok(Field {
            name: (!name.is_empty()).then(|| name.into()),
            layout: field_layout(scope, describe, role)?,
        })
    });
    fields.collect()
}

fn field_layout(
    scope: &mut Scope,
    describe: fn(&mut Scope) -> Result<Layout, NoLayout>,
    role: &Role,
) -> Result<Layout, NoLayout> {
    Ok(match role {
        Role::Ascending => describe(scope)?,
        Role::Descending => Layout::Descending(Box::new(describe(scope)?)),
        Role::Uncompared => scope.uncompared(describe)?,
        Role::Ranked(role, rank) => {
            Layout::Ranked(Box::new(field_layout(scope, describe, role)?), *rank)
        }
    })
}

/// `layout`, with its count in an earlier field.
pub fn counted_by(layout: Layout, field: &str) -> Layout {
    match layout {
        Layout::If(condition, first, second) => {
            let count = |branch: Box<Layout>| Box::new(counted_by(*branch, field));
            Layout::If(condition, count(first), second.map(count))
        }
        layout => layout.counted(Count::Field(field.into())),
    }
}

/// `union`, with its tag in an earlier field.
pub fn tagged_by(mut union: Layout, operand: Operand) -> Layout {
    if let Layout::Union(tag, _) = &mut union {
        *tag = Tag::Field(operand);
    }
    union
}

pub fn present_if(condition: Condition, layout: Layout) -> Layout {
    Layout::If(condition, Box::new(layout), None)
}

/// Gives `layout`, which is that of a field of `T`, the default that `encode` writes.
pub fn with_default<T: ?Sized>(
    scope: &mut Scope,
    layout: Layout,
    encode: impl FnOnce(&mut Scratch) -> Result<()>,
) -> Layout {
    let mut scratch = Scratch::new();
    if encode(&mut scratch).is_err() {
        // A layout states a default as encoded bytes, and this default cannot be encoded.
        scope.mark_unordered::<T>();
        return layout;
    }
    let number = match *branches(&layout)[0] {
        Layout::Boolean => Some(Integer::UnsignedByte),
        Layout::Integer(integer) | Layout::Range(integer, ..) | Layout::Meaning(integer, _) => {
            Some(integer)
        }
        _ => None,
    };
    let literal = number
        .and_then(|integer| integer.read(&mut SliceInput::new(scratch.bytes())).ok())
        .map_or_else(
            || Literal::Encoded(scratch.bytes().into()),
            Literal::Integer,
        );
    Layout::Default(Box::new(layout), literal)
}

/// The layout of a field of `T` that is `first` under `condition`, and otherwise `second`.
///
/// Where the two layouts have the same outer structure, the condition is moved inside it. Two lists
/// thus become one list with conditional elements.
pub fn either<T: ?Sized>(
    scope: &mut Scope,
    condition: &Condition,
    first: Layout,
    second: Layout,
) -> Layout {
    use Layout::{Array, Counted, Map, Nullable, Option};

    if first == second {
        return first;
    }
    let mut merge =
        |a: Box<Layout>, b: Box<Layout>| Box::new(either::<T>(scope, condition, *a, *b));
    match (first, second) {
        (Array(a), Array(b)) => Array(merge(a, b)),
        (Option(a), Option(b)) => Option(merge(a, b)),
        (Nullable(a), Nullable(b)) => Nullable(merge(a, b)),
        (Map(a, of_a), Map(b, of_b)) => Map(merge(a, b), merge(of_a, of_b)),
        (Counted(a, count), Counted(b, other))
            if count == other
                && matches!((&*a, &*b), (Array(_), Array(_)) | (Map(..), Map(..))) =>
        {
            Counted(merge(a, b), count)
        }
        (first, second) => {
            let layout = Layout::If(condition.clone(), Box::new(first), Some(Box::new(second)));
            if !branches(&layout)
                .windows(2)
                .all(|pair| order_alike(pair[0], pair[1]))
            {
                scope.mark_unordered::<T>();
            }
            layout
        }
    }
}

/// What `layout` may turn out to be, under its conditions.
fn branches(layout: &Layout) -> Vec<&Layout> {
    match layout {
        Layout::If(..) => layout.parts().into_iter().flat_map(branches).collect(),
        _ => Vec::from([layout]),
    }
}

/// Whether a layout can compare a value of one with a value of the other.
fn order_alike(a: &Layout, b: &Layout) -> bool {
    use Layout::{Counted, Delta, Double, Float, Integer, Range};

    match (a, b) {
        (Integer(_) | Range(..) | Delta(_), Integer(_) | Range(..) | Delta(_)) => true,
        (Float | Double, Float | Double) => true,
        (Counted(a, _), b) | (b, Counted(a, _)) => order_alike(a, b),
        _ => a == b,
    }
}
