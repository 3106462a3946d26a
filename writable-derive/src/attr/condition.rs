//! The conditions of `when` and of an `if` in `with`. They can say just what a layout's can.

use std::fmt::{self, Display};

use proc_macro2::Ident;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, Path, Token, parenthesized, token};

use super::Versions;

#[derive(Clone)]
pub enum Condition {
    Compare(Operand, Comparison, Number),
    /// `since(2)`, with the word for errors to point at.
    Since(Ident, i64),
    Until(Ident, i64),
    More(Ident),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// `flags`, or `flags & 4`.
#[derive(Clone)]
pub struct Operand {
    pub field: Ident,
    pub mask: Option<Number>,
}

#[derive(Clone)]
pub enum Number {
    Literal(i64),
    Constant(Path),
}

/// An operator, and its name in `layout::Comparison`.
#[derive(Clone, Copy)]
pub struct Comparison(pub &'static str, pub &'static str);

const EQUAL: Comparison = Comparison("==", "Equal");
const NOT_EQUAL: Comparison = Comparison("!=", "NotEqual");

pub fn misshapen(input: ParseStream) -> syn::Error {
    syn::Error::new(
        input.span(),
        "a condition is made of `field`, `!field`, `field & 4 != 0`, `field > 1`, `since(2)`, \
         `until(2)` and `more()`, joined by `&&` and `||`",
    )
}

impl Parse for Condition {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let all = |input: ParseStream| joined::<Token![&&]>(input, term, Self::All);
        joined::<Token![||]>(input, all, Self::Any)
    }
}

fn joined<Operator: token::Token + Parse>(
    input: ParseStream,
    part: impl Fn(ParseStream) -> syn::Result<Condition>,
    join: fn(Vec<Condition>) -> Condition,
) -> syn::Result<Condition> {
    let mut parts = vec![part(input)?];
    while input.parse::<Option<Operator>>()?.is_some() {
        parts.push(part(input)?);
    }
    Ok(Condition::join(parts, join).expect("it has a part"))
}

fn term(input: ParseStream) -> syn::Result<Condition> {
    if input.parse::<Option<Token![!]>>()?.is_some() {
        let error = misshapen(input);
        let is_negatable = !input.peek2(Token![&]) || input.peek2(Token![&&]);
        return match input.parse() {
            Ok(operand) if is_negatable => {
                Ok(Condition::Compare(operand, EQUAL, Number::Literal(0)))
            }
            _ => Err(error),
        };
    }
    if input.peek(syn::Ident) && input.peek2(token::Paren) {
        return call(input);
    }
    if input.peek(token::Paren) && input.fork().parse::<Operand>().is_err() {
        return in_parentheses(input);
    }
    let operand = input.parse()?;
    Ok(match comparison(input)? {
        Some(comparison) => Condition::Compare(operand, comparison, input.parse()?),
        None => Condition::Compare(operand, NOT_EQUAL, Number::Literal(0)),
    })
}

fn in_parentheses<T: Parse>(input: ParseStream) -> syn::Result<T> {
    let inner;
    parenthesized!(inner in input);
    whole(&inner)
}

/// A `T` that nothing follows.
fn whole<T: Parse>(input: ParseStream) -> syn::Result<T> {
    let value = input.parse()?;
    match input.is_empty() {
        true => Ok(value),
        false => Err(misshapen(input)),
    }
}

fn call(input: ParseStream) -> syn::Result<Condition> {
    let error = misshapen(input);
    let word: Ident = input.parse()?;
    let arguments;
    parenthesized!(arguments in input);
    let name = word.to_string();
    if name == "more" && arguments.is_empty() {
        return Ok(Condition::More(word));
    }
    match (name.as_str(), whole(&arguments)) {
        ("since", Ok(Number::Literal(version))) => Ok(Condition::Since(word, version)),
        ("until", Ok(Number::Literal(version))) => Ok(Condition::Until(word, version)),
        _ => Err(error),
    }
}

fn comparison(input: ParseStream) -> syn::Result<Option<Comparison>> {
    macro_rules! operators {
        ($($operator:tt $name:literal),*) => {$(
            if input.parse::<Option<Token![$operator]>>()?.is_some() {
                return Ok(Some(Comparison(stringify!($operator), $name)));
            }
        )*};
    }
    operators!(== "Equal", != "NotEqual", <= "AtMost", >= "AtLeast", < "Less", > "Greater");
    Ok(None)
}

impl Parse for Operand {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(token::Paren) {
            return in_parentheses(input);
        }
        let field = input.parse().map_err(|_| misshapen(input))?;
        let is_masked = !input.peek(Token![&&]) && input.parse::<Option<Token![&]>>()?.is_some();
        let mask = is_masked.then(|| input.parse()).transpose()?;
        Ok(Self { field, mask })
    }
}

impl Parse for Number {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let Some(literal) = input.parse::<Option<LitInt>>()? else {
            let path = Path::parse_mod_style(input).map_err(|_| misshapen(input))?;
            return Ok(Self::Constant(path));
        };
        // A 64-bit mask is a bit pattern, so it may wrap to a negative `i64`.
        let bits = || literal.base10_parse().map(u64::cast_signed);
        literal
            .base10_parse()
            .or_else(|_| bits())
            .map(Self::Literal)
    }
}

impl Condition {
    /// The condition that `join` makes of `parts`; `None` if there are none.
    pub fn join(mut parts: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Option<Self> {
        match parts.len() {
            0 | 1 => parts.pop(),
            _ => Some(join(parts)),
        }
    }

    /// Its parts that are not made of others.
    pub fn terms(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
            term => vec![term],
        }
    }

    /// Whether it holds in the current version, if that alone settles it.
    pub fn in_current(&self, versions: Option<Versions>) -> Option<bool> {
        let settled_by = |parts: &[Self], decisive: bool| {
            let truths = Vec::from_iter(parts.iter().map(|part| part.in_current(versions)));
            match truths.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!truths.contains(&None)).then_some(!decisive),
            }
        };
        match self {
            Self::Since(_, first) => versions.map(|all| all.age(*first) >= 0),
            Self::Until(_, last) => versions.map(|all| all.age(*last) <= 0),
            Self::All(parts) => settled_by(parts, false),
            Self::Any(parts) => settled_by(parts, true),
            Self::Compare(..) | Self::More(_) => None,
        }
    }
}

/// As the errors of writing quote it.
impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Self], operator| {
            let parts = parts.iter().map(|part| match part {
                Self::Any(_) => format!("({part})"),
                _ => part.to_string(),
            });
            Vec::from_iter(parts).join(operator)
        };
        match self {
            Self::Compare(Operand { field, mask }, Comparison(operator, _), number) => {
                let mask = mask.as_ref().map(|mask| format!(" & {mask}"));
                let (field, mask) = (field.unraw(), mask.unwrap_or_default());
                write!(f, "{field}{mask} {operator} {number}")
            }
            Self::Since(word, version) | Self::Until(word, version) => {
                write!(f, "{word}({version})")
            }
            Self::More(_) => f.write_str("more()"),
            Self::All(parts) => f.write_str(&joined(parts, " && ")),
            Self::Any(parts) => f.write_str(&joined(parts, " || ")),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(number) => number.fmt(f),
            Self::Constant(path) => {
                f.write_str(&path.to_token_stream().to_string().replace(' ', ""))
            }
        }
    }
}
