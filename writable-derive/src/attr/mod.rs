//! Parsing `#[writable(...)]`.

mod choice;
mod condition;
mod integer;
mod slot;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::{Attribute, ExprPath, LitStr, Path, Token, WherePredicate};

pub use self::choice::Choice;
pub use self::condition::{Comparison, Condition, Number, Operand};
pub use self::integer::{Integer, Tag, Versions};
use self::slot::Slot;
use crate::errors::Errors;

/// An attribute's value, and its name as written, for errors to point at.
pub struct Attr<T = ()> {
    pub key: Ident,
    pub value: T,
}

#[derive(Default)]
pub struct Attrs {
    pub class: Option<Attr<LitStr>>,
    pub version: Option<Attr<i64>>,
    pub oldest: Option<Attr<i64>>,
    pub version_as: Option<Attr<Integer>>,
    pub hash_multiplier: Option<Attr<i32>>,
    pub hash_seed: Option<Attr<i32>>,
    pub hash: Option<Attr<ExprPath>>,
    pub ord: Option<Attr>,
    pub bound: Option<Attr<Vec<WherePredicate>>>,
    pub runtime: Option<Attr<Path>>,
    pub by_name: Option<Attr>,
    pub tag: Option<Attr<Tag>>,

    pub index: Option<Attr<i64>>,
    pub name: Option<Attr<LitStr>>,

    pub vint: Option<Attr>,
    pub varint: Option<Attr>,
    pub zigzag: Option<Attr>,
    pub utf: Option<Attr>,
    pub with: Option<Attr<Choice>>,
    pub since: Option<Attr<i64>>,
    pub until: Option<Attr<i64>>,
    pub when: Option<Attr<Condition>>,
    pub default: Option<Attr<TokenStream>>,
    pub count: Option<Attr<Ident>>,
    pub field_tag: Option<Attr<Operand>>,
    pub order: Option<Attr<u32>>,
    pub desc: Option<Attr>,
    pub no_compare: Option<Attr>,
    pub skip: Option<Attr>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Type,
    Variant,
    Field,
}

impl Place {
    fn noun(self) -> &'static str {
        match self {
            Self::Type => "the struct or enum",
            Self::Variant => "an enum variant",
            Self::Field => "a field",
        }
    }
}

/// Each attribute as it might be written, and where it goes.
const ATTRIBUTES: &[(&str, Place)] = &[
    ("class = \"com.example.Edge\"", Place::Type),
    ("version = 1", Place::Type),
    ("oldest = 1", Place::Type),
    ("version_as = i32", Place::Type),
    ("hash_multiplier = 31", Place::Type),
    ("hash_seed = 17", Place::Type),
    ("hash = path::to::function", Place::Type),
    ("ord", Place::Type),
    ("bound = \"T: Trait\"", Place::Type),
    ("crate = path::to::writable", Place::Type),
    ("by_name", Place::Type),
    ("tag = i32", Place::Type),
    ("index = 0", Place::Variant),
    ("name = \"NAME\"", Place::Variant),
    ("vint", Place::Field),
    ("varint", Place::Field),
    ("zigzag", Place::Field),
    ("utf", Place::Field),
    ("with = Encoding", Place::Field),
    ("since = 2", Place::Field),
    ("until = 2", Place::Field),
    ("when = flags & 4 != 0", Place::Field),
    ("default = 7", Place::Field),
    ("count = earlier_field", Place::Field),
    ("tag = earlier_field", Place::Field),
    ("order = 1", Place::Field),
    ("desc", Place::Field),
    ("no_compare", Place::Field),
    ("skip", Place::Field),
];

/// Hadoop's `GenericWritable` keeps 255 for "not set".
pub const MAX_INDEX: i64 = 254;

fn name_of(example: &str) -> &str {
    example.split_once(' ').map_or(example, |(name, _)| name)
}

fn at_end(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

impl Attrs {
    pub fn parse(attrs: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut parsed = Self::default();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("writable")) {
            let result = attr.parse_nested_meta(|meta| {
                if let Err(error) = parsed.parse_one(&meta, place) {
                    errors.push(error);
                    while !at_end(meta.input) {
                        meta.input.parse::<TokenTree>()?;
                    }
                }
                Ok(())
            });
            if let Err(error) = result {
                let remedy = "write attributes as `#[writable(name, name = value)]`";
                errors.push(syn::Error::new(error.span(), remedy));
            }
        }
        parsed
    }

    fn parse_one(&mut self, meta: &ParseNestedMeta, place: Place) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let name = key.to_string();
        let fail = |message| Err(syn::Error::new_spanned(key, message));

        let named = ATTRIBUTES.iter().filter(|(text, _)| name_of(text) == name);
        let Some(&(example, home)) = named.min_by_key(|(_, home)| *home != place) else {
            return fail(unknown(&name, place));
        };
        if home != place {
            return fail(format!(
                "`{name}` belongs on {}, not on {}",
                home.noun(),
                place.noun()
            ));
        }

        let input = meta.input;
        let slot = Slot {
            key,
            input,
            example,
        };
        if example.contains('=') {
            slot.parse::<Token![=]>()?;
        }
        match name.as_str() {
            "class" => slot.fill(&mut self.class, slot.parse()?),
            "version" => slot.fill(&mut self.version, slot.any_integer()?),
            "oldest" => slot.fill(&mut self.oldest, slot.any_integer()?),
            "version_as" => slot.fill(&mut self.version_as, slot.integer_form("")?),
            "tag" if place == Place::Type => slot.fill(&mut self.tag, slot.tag()?),
            "hash_multiplier" => slot.fill(&mut self.hash_multiplier, slot.java_int()?),
            "hash_seed" => slot.fill(&mut self.hash_seed, slot.java_int()?),
            "hash" => slot.fill(&mut self.hash, slot.path(syn::parse::Parse::parse)?),
            "ord" => slot.fill(&mut self.ord, ()),
            "bound" => slot.fill(&mut self.bound, slot.predicates()?),
            "crate" => slot.fill(&mut self.runtime, slot.path(Path::parse_mod_style)?),
            "by_name" => slot.fill(&mut self.by_name, ()),
            "index" => slot.fill(&mut self.index, slot.any_integer()?),
            "name" => slot.fill(&mut self.name, slot.parse()?),
            "vint" => slot.fill(&mut self.vint, ()),
            "varint" => slot.fill(&mut self.varint, ()),
            "zigzag" => slot.fill(&mut self.zigzag, ()),
            "utf" => slot.fill(&mut self.utf, ()),
            "with" => slot.fill(&mut self.with, slot.encoding()?),
            "since" => slot.fill(&mut self.since, slot.any_integer()?),
            "until" => slot.fill(&mut self.until, slot.any_integer()?),
            "when" => slot.fill(&mut self.when, input.parse()?),
            "default" => slot.fill(&mut self.default, slot.expression()?),
            "count" => slot.fill(&mut self.count, slot.parse()?),
            "tag" => slot.fill(&mut self.field_tag, slot.parse()?),
            "order" => slot.fill(&mut self.order, slot.integer(0, u32::MAX)?),
            "desc" => slot.fill(&mut self.desc, ()),
            "no_compare" => slot.fill(&mut self.no_compare, ()),
            "skip" => slot.fill(&mut self.skip, ()),
            _ => unreachable!("`{name}` is listed but not parsed"),
        }?;
        match (at_end(input), name.as_str()) {
            (true, _) => Ok(()),
            (false, "when") => Err(condition::misshapen(input)),
            (false, _) => Err(slot.misshapen()),
        }
    }
}

/// The error lists every attribute rather than guessing which was meant, since there are few.
fn unknown(name: &str, place: Place) -> String {
    let here = ATTRIBUTES.iter().filter(|(_, home)| *home == place);
    let known: Vec<_> = here.map(|(example, _)| name_of(example)).collect();
    format!(
        "unknown attribute `{name}`; {} takes `{}`",
        place.noun(),
        known.join("`, `")
    )
}
