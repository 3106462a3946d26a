//! The rules that span attributes, and the field types that can be refused on sight.

mod dependent;

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::{Expr, ExprLit, Lit, Type};

use crate::ast::{Field, Item, Kind, Variant};
use crate::attr::{Attr, MAX_INDEX, Tag};
use crate::errors::Errors;
use crate::expand::Derive;
use crate::ty;

pub fn check(item: &Item, derive: Derive, errors: &mut Errors) {
    if derive == Derive::Db {
        if item.kind != Kind::Struct {
            errors.at(
                item.ident,
                "a row has fixed columns, so `DBWritable` takes a struct",
            );
        }
        // sqlx's traits decide which types can be columns.
        return;
    }
    let attrs = &item.attrs;
    for tuning in [key(&attrs.hash_multiplier), key(&attrs.hash_seed)] {
        conflict(
            key(&attrs.hash),
            tuning,
            "`hash` gives the whole hash",
            errors,
        );
    }
    if let Some(class) = &attrs.class
        && !is_class_name(&class.value.value())
    {
        errors.at(
            &class.value,
            "this is not a Java class name such as \"com.example.Edge\"",
        );
    }
    if item.kind == Kind::Struct {
        for misplaced in [key(&attrs.by_name), key(&attrs.tag)].into_iter().flatten() {
            errors.at(
                misplaced,
                format!("`{misplaced}` belongs on an enum, not on a struct"),
            );
        }
    } else {
        check_tag(item, errors);
        check_variants(item, errors);
    }
    dependent::check_versions(item, errors);
    for variant in &item.variants {
        dependent::check_fields(item, variant, errors);
    }
    for field in item.fields() {
        check_field_attrs(field, errors);
        check_field_type(field, derive, errors);
    }
}

fn key<T>(attr: &Option<Attr<T>>) -> Option<&Ident> {
    attr.as_ref().map(|attr| &attr.key)
}

fn conflict(first: Option<&Ident>, second: Option<&Ident>, why: &str, errors: &mut Errors) {
    if let (Some(first), Some(second)) = (first, second) {
        errors.at(
            second,
            format!("`{second}` conflicts with `{first}`: {why}; remove one"),
        );
    }
}

/// The rule of `writable_std::ClassName::is_valid`. That crate uses these derives, so this one cannot
/// depend on it.
fn is_class_name(name: &str) -> bool {
    let in_word = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '-'),
        false => !c.is_control() && !c.is_whitespace() && c != char::REPLACEMENT_CHARACTER,
    };
    name.split('.').all(|word| {
        word.starts_with(|c| !matches!(c, '0'..='9' | '-')) && word.chars().all(in_word)
    })
}

fn check_tag(item: &Item, errors: &mut Errors) {
    let attrs = &item.attrs;
    conflict(
        key(&attrs.by_name),
        key(&attrs.tag),
        "a `by_name` enum writes no index",
        errors,
    );
    if item.tag().is_none() {
        for other in [key(&attrs.class), key(&attrs.version), key(&attrs.ord)] {
            let why = "an enum with an external tag is only a part of the struct around it";
            conflict(key(&attrs.tag), other, why, errors);
        }
    }
}

fn check_variants(item: &Item, errors: &mut Errors) {
    if item.variants.is_empty() {
        errors.at(
            item.ident,
            "an enum with no variants has no value to encode; add one",
        );
    }
    let mut owners = HashMap::new();
    for variant in &item.variants {
        let (what, tag, place) = if item.kind == Kind::Named {
            check_named_variant(variant, errors);
            (
                "name",
                format!("{:?}", variant.name()),
                key(&variant.attrs.name),
            )
        } else {
            check_indexed_variant(item, variant, errors);
            ("index", variant.rank.to_string(), key(&variant.attrs.index))
        };
        if let Some(owner) = owners.insert(tag.clone(), &variant.label) {
            let remedy = format!("choose another with `#[writable({what} = ...)]`");
            errors.at(
                place.or(variant.ident),
                format!("`{owner}` has the {what} {tag} too; {remedy}"),
            );
        }
    }
}

fn check_named_variant(variant: &Variant, errors: &mut Errors) {
    if let Some(index) = key(&variant.attrs.index) {
        errors.at(
            index,
            "a `by_name` enum writes no index; remove `index`, or `by_name`",
        );
    }
    if !variant.fields.is_empty() {
        errors.at(
            variant.ident,
            "a `by_name` enum writes only a name; remove the fields, or `by_name`",
        );
    }
}

fn check_indexed_variant(item: &Item, variant: &Variant, errors: &mut Errors) {
    if let Some(name) = key(&variant.attrs.name) {
        errors.at(name, "`name` needs `#[writable(by_name)]` on the enum");
    }
    let range = match item.attrs.tag.as_ref().map(|tag| tag.value) {
        None => 0..=MAX_INDEX,
        Some(Tag::Prefix(integer)) => integer.range(),
        Some(Tag::External) => i64::MIN..=i64::MAX,
    };
    let (least, most) = (range.start(), range.end());
    let remedy = "give the enum a wider tag with `#[writable(tag = i32)]`";
    match key(&variant.attrs.index) {
        Some(index) if !range.contains(&variant.rank) => {
            errors.at(
                index,
                format!("`index` must be from {least} to {most}; change it, or {remedy}"),
            );
        }
        None if variant.rank - 1 == *most => {
            errors.at(
                variant.ident,
                format!("the tag has no room for an index above {most}; {remedy}"),
            );
        }
        _ => {}
    }
    // If the discriminant differs from the index, it is unclear which one the user wants written.
    if let (Some(discriminant), None) = (variant.discriminant, &variant.attrs.index)
        && !matches!(discriminant, Expr::Lit(ExprLit { lit: Lit::Int(number), .. })
            if number.base10_parse().ok() == Some(variant.rank))
    {
        let message =
            "a discriminant does not set the index; give it with `#[writable(index = ...)]`";
        errors.at(discriminant, message);
    }
}

fn check_field_attrs(field: &Field, errors: &mut Errors) {
    let attrs = &field.attrs;
    let encodings = [
        key(&attrs.vint),
        key(&attrs.varint),
        key(&attrs.zigzag),
        key(&attrs.utf),
        key(&attrs.with),
        key(&attrs.field_tag),
    ];
    let order = [key(&attrs.no_compare), key(&attrs.desc), key(&attrs.order)];
    if attrs.skip.is_some() {
        let dependence = [
            key(&attrs.since),
            key(&attrs.until),
            key(&attrs.when),
            key(&attrs.count),
        ];
        for other in encodings.into_iter().chain(order).chain(dependence) {
            conflict(
                key(&attrs.skip),
                other,
                "a skipped field is neither written nor compared",
                errors,
            );
        }
        return;
    }
    let mut encodings = encodings.into_iter().flatten();
    conflict(
        encodings.next(),
        encodings.next(),
        "a field has one encoding",
        errors,
    );
    conflict(
        order[0],
        order[1],
        "the field has no order to reverse",
        errors,
    );
    conflict(
        order[0],
        order[2],
        "the field has no place in the order",
        errors,
    );
}

fn check_field_type(field: &Field, derive: Derive, errors: &mut Errors) {
    if !field.is_written() || field.attrs.with.is_some() {
        return;
    }
    let is_compared = derive != Derive::Writable && field.is_compared();
    ty::walk(field.ty, &mut |ty| {
        let name = ty::name(ty);
        let name = name.as_deref();
        let is_unsigned_varint =
            field.attrs.varint.is_some() && matches!(name, Some("u32" | "u64"));
        let problem = unsupported(ty, name)
            .filter(|_| !is_unsigned_varint)
            .or_else(|| unsuited_to_encoding(field, ty, name))
            .or_else(|| name.filter(|_| is_compared).and_then(unordered));
        if let Some(problem) = &problem {
            errors.at(ty, problem);
        }
        // What some other generic type does with its arguments is for the compiler to judge.
        problem.is_none()
            && name.is_none_or(|name| CONTAINERS.contains(&name) || MAPS.contains(&name))
    });
}

const CONTAINERS: [&str; 4] = ["Vec", "Option", "Box", "Cow"];
const MAPS: [&str; 4] = ["BTreeMap", "BTreeSet", "HashMap", "HashSet"];

fn unsupported(ty: &Type, name: Option<&str>) -> Option<String> {
    let remedy = match (ty, name) {
        (Type::Ptr(_) | Type::FnPtr(_), _) => {
            let remedy = "store the value itself, or leave the field out with `#[writable(skip)]`";
            return Some(format!("a pointer has no Writable encoding; {remedy}"));
        }
        (_, Some("u32")) => {
            "Java has no unsigned int, so use `i32`, or choose `#[writable(with = Unsigned)]` or `varint`"
        }
        (_, Some("u64")) => {
            "Java has no unsigned long, so use `i64`, or choose `#[writable(with = Unsigned)]` or `varint`"
        }
        (_, Some("usize" | "isize")) => "its size depends on the machine, so use `i32` or `i64`",
        (_, Some("u128" | "i128")) => {
            "Java's widest number is a long, so use two `i64` or a `[u8; 16]`"
        }
        (_, Some("char")) => "use `u16` for a Java char, or `i32` for a code point",
        _ => return None,
    };
    Some(format!("`{}` has no Writable encoding: {remedy}", name?))
}

fn unsuited_to_encoding(field: &Field, ty: &Type, name: Option<&str>) -> Option<String> {
    const NEITHER: [&str; 7] = ["bool", "i8", "u8", "i16", "u16", "f32", "f64"];

    let is =
        |names: &[&str]| name.is_some_and(|name| NEITHER.contains(&name) || names.contains(&name));
    let attrs = &field.attrs;
    let integer = key(&attrs.vint)
        .or(key(&attrs.varint))
        .or(key(&attrs.zigzag));
    let message = match (integer, &attrs.utf) {
        (Some(key), None) if is(&["String", "str"]) => {
            return Some(format!(
                "`{key}` takes an `i32` or an `i64`; change the type, or remove `{key}`"
            ));
        }
        (None, Some(_)) if matches!(ty, Type::Reference(_)) => {
            "`utf` cannot borrow every string, because modified UTF-8 is not UTF-8; use `Cow<str>`"
        }
        (None, Some(_)) if is(&["i32", "i64", "Text"]) => {
            "`utf` takes a `String`, `Box<str>` or `Cow<str>`; change the type, or remove `utf`"
        }
        _ => return None,
    };
    Some(message.into())
}

fn unordered(name: &str) -> Option<String> {
    let remedy = "leave the field out of both with `#[writable(no_compare)]`, or use a `Vec`";
    MAPS.contains(&name)
        .then(|| format!("`{name}` has no Writable order or hash; {remedy}"))
}

#[cfg(test)]
mod tests {
    use writable_std::ClassName;

    #[test]
    fn class_names_are_those_that_a_file_may_have() {
        let letters = ('\0'..'\u{3100}').chain(['\u{fffd}', '\u{1f600}']);
        for name in letters.flat_map(|c| [format!("{c}"), format!("a{c}"), format!("a.{c}b")]) {
            assert_eq!(
                super::is_class_name(&name),
                ClassName::is_valid(&name),
                "{name:?}"
            );
        }
    }
}
