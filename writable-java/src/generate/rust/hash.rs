//! A hash as attributes of the derive, or else as a function.

use writable_core::Layout;

use super::encoding;
use crate::Combination;
use crate::generate::choice;
use crate::generate::hash::{Hash, Hashing, fold};
use crate::generate::model::{Kind, Type};
use crate::generate::shape;
use crate::generate::text::{Code, OWN};

/// Seeds are small numbers such as 1 and 17. Any other is left to a function.
const MAX_SEED: i32 = 100;

/// The attributes by which the derive computes the type's hash, if any do.
pub(super) fn attributes(ty: &Type) -> Option<Vec<String>> {
    let Hashing::Known(combination) = ty.hashing else {
        return Some(Vec::new());
    };
    let factors = ty.cases.iter().filter_map(|case| {
        let terms = case.members.iter().filter_map(|x| x.term.as_ref());
        terms.map(|term| term.0).nth_back(1)
    });
    let multiplier = factors.max().unwrap_or(31);
    let gives_it = |&seed: &i32| {
        ty.cases.iter().all(|case| {
            let mut derived = case.clone();
            derived.members.iter_mut().for_each(|x| x.term = None);
            fold(&mut derived, is_enum(ty), seed, multiplier);
            let mut members = derived.members.iter().zip(&case.members);
            derived.constant == case.constant && members.all(|(a, b)| a.term == b.term)
        })
    };
    let seed = (0..MAX_SEED)
        .find(gives_it)
        .filter(|_| combination == Combination::Sum)?;
    let attributes = [
        (seed != 0).then(|| format!("hash_seed = {seed}")),
        (multiplier != 31).then(|| format!("hash_multiplier = {multiplier}")),
    ];
    Some(attributes.into_iter().flatten().collect())
}

fn is_enum(ty: &Type) -> bool {
    matches!(ty.kind, Kind::Union(_) | Kind::Names)
}

/// Whether the type's hash is known, and attributes or a [`function`] can give it.
pub(super) fn can_be_given(ty: &Type) -> bool {
    fn has_offset(hash: &Hash) -> bool {
        match hash {
            Hash::Each(inner) => has_offset(inner),
            _ => matches!(hash, Hash::Plus(..)),
        }
    }
    let mut terms = ty.members().filter_map(|member| member.term.as_ref());
    let has_offset = terms.any(|term| has_offset(&term.1));
    match ty.hashing {
        Hashing::Unknown(_) => false,
        _ => !is_enum(ty) && !has_offset || attributes(ty).is_some(),
    }
}

/// `fields` are the names of the struct's fields.
pub(super) fn function(code: &mut Code, ty: &Type, fields: &[String]) {
    let case = &ty.cases[0];
    let terms = case
        .members
        .iter()
        .zip(fields)
        .filter_map(|(member, name)| {
            let ((factor, hash), place) = (member.term.as_ref()?, format!("self.{name}"));
            let hash = match member.is_optional() {
                true => format!(
                    "{place}.as_ref().map_or(0, |x| {})",
                    value(&member.layout, hash, "*x")
                ),
                false => value(&member.layout, hash, &place),
            };
            Some((*factor, hash))
        });
    let terms = Vec::from_iter(terms);
    let operator = match ty.hashing {
        Hashing::Known(Combination::Xor) => '^',
        _ => '+',
    };

    code.line("");
    code.open(format!("impl {OWN}{}", ty.name));
    if terms.iter().any(|(_, hash)| hash.len() > 56) {
        code.line("#[rustfmt::skip]");
    }
    code.open("fn java_hash(&self) -> i32");
    match (case.constant, &terms[..]) {
        (constant, []) => code.line(constant.to_string()),
        (0, [(1, hash)]) => code.line(hash),
        (constant, _) => {
            code.line(format!("let mut sum = Wrapping({constant});"));
            for (factor, hash) in terms {
                code.line(match factor {
                    1 => format!("sum {operator}= Wrapping({hash});"),
                    _ => format!("sum {operator}= Wrapping({factor}) * Wrapping({hash});"),
                });
            }
            code.line("sum.0");
        }
    }
    code.close("");
    code.close("");
}

/// The hash of the value at `place`, whose layout and hash a compiled class gave.
fn value(layout: &Layout, hash: &Hash, place: &str) -> String {
    let is_text = *layout == Layout::Text;
    let layout = choice::widest(layout).unwrap_or(layout);
    let receiver = place.trim_start_matches('*');
    let borrowed = (place.strip_prefix('*')).map_or_else(|| format!("&{place}"), String::from);
    let unless_null = |hash: String| format!("{receiver}.as_ref().map_or(0, |x| {hash})");
    let integer = shape::integer(layout).map(|integer| encoding::number(integer).0);
    match (layout, hash) {
        (Layout::Option(inner) | Layout::Nullable(inner), _) => {
            unless_null(value(inner, hash.inner(), "*x"))
        }
        (Layout::UtilsString, _) => format!("{receiver}.as_deref().map_or(0, hash::string)"),
        (Layout::Counted(inner, _), _) if shape::is_nullable(layout) => {
            unless_null(value(inner, hash, "*x"))
        }
        (Layout::Counted(inner, _), _) => value(inner, hash, place),
        (Layout::Array(item), _) => {
            let item = value(item, hash.inner(), "*x");
            format!("hash::list({receiver}.iter().map(|x| {item}))")
        }
        (_, Hash::String) if is_text => format!("hash::string(&{receiver}.to_string())"),
        (Layout::Utf | Layout::TextString, _) | (_, Hash::String) => {
            format!("hash::string({borrowed})")
        }
        (Layout::Double, Hash::Cut) => format!("{receiver}.to_bits() as i32"),
        (Layout::Boolean, Hash::Cut) => format!("i32::from({place})"),
        (_, Hash::Negation) => format!("i32::from(!{place})"),
        (_, Hash::Cut) => format!("{place} as i32"),
        _ => match integer.as_deref() {
            Some("u32") => format!("{place} as i32"),
            Some("u64") => format!("{receiver}.cast_signed().hash_code()"),
            _ => format!("{receiver}.hash_code()"),
        },
    }
}
