//! Each type's hash, from a compiled class or from a derived type.

use std::any::type_name;

use writable_core::Layout;
use writable_core::hash::HashRule;
use writable_core::layout::{Count, Integer};
use writable_std::{BooleanWritable, DoubleWritable, LongWritable, VLongWritable};

use super::choice;
use super::model::{Case, Kind, Model, references};
use super::shape;
use crate::{Combination, FieldHash, JavaClass};

/// What is known of a type's hash. Its terms are in the type's members.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Hashing {
    /// Nothing gives one, so it is that of a plain derive.
    Assumed,
    Known(Combination),
    /// It has one, which is not known for this reason.
    Unknown(String),
}

/// The hash of one value. That of a null is 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Hash {
    /// That of the plain Rust type with its layout.
    Usual,
    /// A number cut to an `int`; 1 or 0 for a boolean; the low bits of a `double`.
    Cut,
    /// `BooleanWritable`'s.
    Negation,
    /// `String.hashCode` of a `text`.
    String,
    /// That of a list or an option whose contents have this hash.
    Each(Box<Hash>),
    Plus(i32, Box<Hash>),
}

impl Hash {
    fn each(self) -> Self {
        match self {
            Self::Usual => self,
            _ => Self::Each(Box::new(self)),
        }
    }

    fn plus(self, offset: i32) -> Self {
        match offset {
            0 => self,
            _ => Self::Plus(offset, Box::new(self)),
        }
    }

    /// The hash of the contents of a list or an option.
    pub fn inner(&self) -> &Self {
        match self {
            Self::Each(inner) => inner,
            _ => self,
        }
    }
}

/// Gives `case` the hash of a derive, multiplied out.
pub(super) fn fold(case: &mut Case, is_indexed: bool, seed: i32, multiplier: i32) {
    let mut factor = 1_i32;
    for member in case.members.iter_mut().rev().filter(|x| x.is_compared) {
        member.term = Some((factor, Hash::Usual));
        factor = factor.wrapping_mul(multiplier);
    }
    let start = match is_indexed {
        true => (seed.wrapping_mul(multiplier)).wrapping_add(case.index as i32),
        false => seed,
    };
    case.constant = start.wrapping_mul(factor);
}

/// A hash that uses an unknown one is unknown.
pub(super) fn spread_unknowns(model: &mut Model) {
    while let Some((index, why)) = model.types.iter().enumerate().find_map(|(index, ty)| {
        let hashed = ty.members().filter(|member| member.term.is_some());
        let mut used = hashed.flat_map(|member| references(&member.layout, true));
        used.find_map(|used| match (&ty.hashing, &model.types[used].hashing) {
            (Hashing::Unknown(_), _) => None,
            (_, Hashing::Unknown(_)) => Some((index, model.types[used].name.clone())),
            (Hashing::Known(_), Hashing::Assumed) if model.types[used].kind != Kind::Names => {
                Some((index, model.types[used].name.clone()))
            }
            _ => None,
        })
    }) {
        model.types[index].hashing = Hashing::Unknown(format!("it needs the hash of {why}"));
    }
}

pub(super) fn take_from_jar(model: &mut Model, index: usize, class: Option<JavaClass>) {
    let hashing = from_jar(model, index, class);
    model.types[index].hashing = hashing.map_or_else(Hashing::Unknown, Hashing::Known);
}

fn from_jar(
    model: &mut Model,
    index: usize,
    class: Option<JavaClass>,
) -> Result<Combination, String> {
    let class = class.ok_or("the compiled class was not given")?;
    let formula = class.hash.map_err(|unproved| unproved.reason)?;
    let unfit = || format!("`{formula}` cannot be generated");
    let ty = &model.types[index];
    let (Kind::Struct | Kind::Wrapper, [case]) = (&ty.kind, &ty.cases[..]) else {
        return Err(unfit());
    };
    let mut case = case.clone();
    case.constant = formula.constant;
    case.members.iter_mut().for_each(|x| x.term = None);
    for term in &formula.terms {
        let is_whole = term.field.is_empty() && ty.kind == Kind::Wrapper;
        let member = (case.members.iter_mut())
            .find(|x| (is_whole || x.key == term.field) && x.term.is_none())
            .filter(|x| !x.is_branch)
            .ok_or_else(unfit)?;
        let hash = of_field(model, &member.layout, &term.hash).ok_or_else(unfit)?;
        member.term = Some((term.factor, hash));
    }
    model.types[index].cases = vec![case];
    Ok(formula.combination)
}

fn of_field(model: &Model, layout: &Layout, hash: &FieldHash) -> Option<Hash> {
    use FieldHash::{Arrays, Boxed, Identity, Writable};

    let layout = shape::uncounted(choice::widest(layout).ok()?);
    Some(match (layout, hash) {
        (Layout::Option(inner) | Layout::Nullable(inner), _) => {
            of_field(model, inner, hash)?.each()
        }
        (Layout::Array(item), Arrays(hash)) => of_field(model, item, hash)?.each(),
        (Layout::Bytes, Arrays(hash)) if matches!(**hash, Identity | Boxed) => Hash::Usual,
        (Layout::Integer(form) | Layout::Range(form, ..), Identity | Boxed | Writable) => {
            match (*form, hash) {
                (Integer::UnsignedByte, Identity) => Hash::Cut,
                (Integer::UnsignedByte | Integer::UnsignedInt, Boxed | Writable) => return None,
                (form, Identity | Writable) if shape::is_wide(form) => Hash::Cut,
                _ => Hash::Usual,
            }
        }
        (Layout::Boolean, Identity) | (Layout::Double, Writable) => Hash::Cut,
        (Layout::Boolean, Writable) => Hash::Negation,
        (Layout::Text, FieldHash::String) => Hash::String,
        (Layout::Boolean | Layout::Float | Layout::Double, Boxed)
        | (Layout::Float | Layout::Text | Layout::Bytes | Layout::Md5 | Layout::Utf8, Writable)
        | (Layout::Utf | Layout::TextString | Layout::UtilsString, FieldHash::String) => {
            Hash::Usual
        }
        (Layout::Class(name), Identity) if model.get(name).kind == Kind::Names => Hash::Usual,
        (Layout::Class(name), Writable) if model.get(name).class.is_some() => Hash::Usual,
        _ => return None,
    })
}

pub(super) fn take_from_rust(model: &mut Model, rule: &HashRule) {
    let mut matcher = Matcher {
        offsets: vec![None; model.types.len()],
        model,
    };
    // The outcome is kept in the type.
    let _ = matcher.of_type(0, rule);
}

/// Walks a rule beside the layout that it belongs to.
struct Matcher<'a> {
    model: &'a mut Model,
    /// For each type that has been seen, what the newtypes around it add to its hash.
    offsets: Vec<Option<i32>>,
}

/// A newtype has the layout of its content, and adds a constant to its hash.
fn without_newtypes(rule: &HashRule) -> (i32, HashRule) {
    if let HashRule::Fold {
        seed,
        multiplier,
        is_newtype: true,
        variants,
    } = rule
        && let [content] = variants[0][..]
    {
        let (offset, rule) = without_newtypes(&content());
        return (seed.wrapping_mul(*multiplier).wrapping_add(offset), rule);
    }
    (0, rule.clone())
}

impl Matcher<'_> {
    /// The hash of a value of the type, in terms of the type's own.
    fn of_type(&mut self, index: usize, rule: &HashRule) -> Result<Hash, String> {
        let (offset, rule) = without_newtypes(rule);
        if self.offsets[index].is_none() {
            // The constants of a Java enum have no hash to put the offset in.
            let is_names = self.model.types[index].kind == Kind::Names && index > 0;
            self.offsets[index] = Some(offset);
            let mut cases = self.model.types[index].cases.clone();
            let matched = self.fill(index, &mut cases, offset, &rule);
            if is_names {
                self.offsets[index] = None;
                return matched.map(|()| Hash::Usual.plus(cases[0].constant));
            }
            let ty = &mut self.model.types[index];
            ty.cases = cases;
            ty.hashing =
                matched.map_or_else(Hashing::Unknown, |()| Hashing::Known(Combination::Sum));
        }
        match (&self.model.types[index].hashing, &rule) {
            (Hashing::Unknown(why), _) => Err(why.clone()),
            (_, HashRule::HandWritten(name)) if self.model.types[index].kind != Kind::Wrapper => {
                Err(hand_written(name))
            }
            _ => Ok(Hash::Usual.plus(offset.wrapping_sub(self.offsets[index].unwrap_or(0)))),
        }
    }

    fn fill(
        &mut self,
        index: usize,
        cases: &mut [Case],
        offset: i32,
        rule: &HashRule,
    ) -> Result<(), String> {
        let kind = self.model.types[index].kind.clone();
        match (rule, &kind) {
            (
                HashRule::Fold {
                    seed,
                    is_newtype: true,
                    ..
                },
                _,
            ) if cases[0].order().is_empty() => {
                cases[0].constant = *seed;
            }
            (_, Kind::Wrapper) => {
                let member = &mut cases[0].members[0];
                // Whether the offset is that of the wrapper or of its content is not known.
                if !member.is_compared || (member.is_optional() && offset != 0) {
                    return Err(UNMATCHED.into());
                }
                member.term = Some((1, self.of_layout(&member.layout, rule)?));
            }
            (HashRule::Usual, Kind::Struct) if cases[0].members.is_empty() => {}
            (
                HashRule::Fold {
                    seed,
                    multiplier,
                    variants,
                    is_newtype: false,
                },
                _,
            ) => {
                for case in &mut *cases {
                    fold(case, kind != Kind::Struct, *seed, *multiplier);
                    let rules = variants.get(case.position).ok_or(UNMATCHED)?;
                    if rules.len() != case.order().len() {
                        return Err(UNMATCHED.into());
                    }
                    let compared = case.members.iter_mut().filter(|x| x.is_compared);
                    for (member, rule) in compared.zip(rules) {
                        let hash = self.of_layout(&member.layout, &rule())?;
                        member.term = member.term.take().map(|(factor, _)| (factor, hash));
                    }
                }
            }
            (HashRule::HandWritten(name), _) => return Err(hand_written(name)),
            _ => return Err(UNMATCHED.into()),
        }
        (cases.iter_mut()).for_each(|case| case.constant = case.constant.wrapping_add(offset));
        Ok(())
    }

    fn of_layout(&mut self, layout: &Layout, rule: &HashRule) -> Result<Hash, String> {
        // The rule is that of the first encoding.
        if choice::widest(layout).ok() != Some(shape::first(layout)) {
            return Err("the first encoding of a field is not its widest".into());
        }
        let has_null_count = matches!(layout.count(), Some(Count::Nullable(_)));
        let layout = shape::uncounted(shape::first(layout));
        let (offset, bare) = without_newtypes(rule);
        let hash = match (layout, bare) {
            (Layout::Class(name), _) => return self.of_type(Model::index(name), rule),
            (Layout::Descending(inner), _) => return self.of_layout(inner, rule),
            (_, HashRule::HandWritten(name)) => of_built_in(name)?,
            (_, HashRule::Usual) => Hash::Usual,
            (Layout::Bytes, HashRule::Each(byte)) if matches!(byte(), HashRule::Usual) => {
                Hash::Usual
            }
            (
                Layout::Array(inner) | Layout::Option(inner) | Layout::Nullable(inner),
                HashRule::Each(rule),
            ) => self.of_layout(inner, &rule())?.each(),
            (Layout::Null, HashRule::Fold { seed, .. }) => Hash::Usual.plus(seed),
            _ => return Err(UNMATCHED.into()),
        };
        // A null count would be 0 inside the newtype or outside it, and the rule does not say which.
        match (offset, has_null_count) {
            (0, _) | (_, false) => Ok(hash.plus(offset)),
            _ => Err(UNMATCHED.into()),
        }
    }
}

const UNMATCHED: &str = "the Rust hash does not follow the layout";

fn hand_written(name: &str) -> String {
    format!("`{name}` has a hand-written hash")
}

fn of_built_in(name: &str) -> Result<Hash, String> {
    let cut = [
        type_name::<LongWritable>(),
        type_name::<VLongWritable>(),
        type_name::<DoubleWritable>(),
    ];
    match name {
        _ if cut.contains(&name) => Ok(Hash::Cut),
        _ if name == type_name::<BooleanWritable>() => Ok(Hash::Negation),
        _ => Err(hand_written(name)),
    }
}
