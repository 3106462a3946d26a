//! The values of attributes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{AngleBracketedGenericArguments, LitInt, LitStr, Token, WherePredicate};

use super::{Attr, Choice, Integer, Tag, at_end};

/// One attribute, whose value is next in `input`.
pub struct Slot<'a> {
    pub key: &'a Ident,
    pub input: ParseStream<'a>,
    pub example: &'a str,
}

impl Slot<'_> {
    pub fn fill<T>(&self, attr: &mut Option<Attr<T>>, value: T) -> syn::Result<()> {
        let key = self.key.clone();
        match attr.replace(Attr { key, value }) {
            Some(_) => Err(self.error(format!("`{}` is given twice; remove one", self.key))),
            None => Ok(()),
        }
    }

    fn error(&self, message: String) -> syn::Error {
        syn::Error::new_spanned(self.key, message)
    }

    pub fn misshapen(&self) -> syn::Error {
        self.error(format!("write this as `#[writable({})]`", self.example))
    }

    pub fn parse<T: syn::parse::Parse>(&self) -> syn::Result<T> {
        self.input.parse().map_err(|_| self.misshapen())
    }

    /// A path, bare or in quotes as serde has it.
    pub fn path<T>(&self, parse: fn(ParseStream) -> syn::Result<T>) -> syn::Result<T> {
        let path = match self.input.parse::<Option<LitStr>>()? {
            Some(quoted) => quoted.parse_with(parse),
            None => parse(self.input),
        };
        path.map_err(|_| self.misshapen())
    }

    pub fn encoding(&self) -> syn::Result<Choice> {
        // A mistake in a condition has its own message.
        let mut ahead = self.input.cursor().token_stream().into_iter();
        match ahead.any(|token| matches!(token, TokenTree::Ident(word) if word == "if")) {
            true => self.input.parse(),
            false => self.path(syn::parse::Parse::parse),
        }
    }

    /// The tokens before the next comma that is not among a path's generic arguments. The compiler
    /// will judge them, which spares every user the build of a parser for all of Rust.
    pub fn expression(&self) -> syn::Result<TokenStream> {
        let mut tokens = TokenStream::new();
        while !at_end(self.input) {
            if self.input.peek(Token![::]) && self.input.peek3(Token![<]) {
                self.parse::<AngleBracketedGenericArguments>()?
                    .to_tokens(&mut tokens);
            } else {
                self.parse::<TokenTree>()?.to_tokens(&mut tokens);
            }
        }
        if tokens.is_empty() {
            Err(self.misshapen())
        } else {
            Ok(tokens)
        }
    }

    /// `others` lists the words that the attribute takes besides.
    pub fn integer_form(&self, others: &str) -> syn::Result<Integer> {
        let word = self.parse::<Ident>()?;
        let form = Integer::ALL.iter().find(|form| word == form.word);
        form.copied().ok_or_else(|| {
            let words = Vec::from_iter(Integer::ALL.iter().map(|form| form.word));
            let message = format!("`{}` takes `{}`{others}", self.key, words.join("`, `"));
            syn::Error::new_spanned(word, message)
        })
    }

    pub fn tag(&self) -> syn::Result<Tag> {
        if self
            .input
            .fork()
            .parse::<Ident>()
            .is_ok_and(|word| word == "external")
        {
            return self.parse::<Ident>().map(|_| Tag::External);
        }
        self.integer_form(", `external`").map(Tag::Prefix)
    }

    pub fn any_integer(&self) -> syn::Result<i64> {
        self.integer(i64::MIN, i64::MAX)
    }

    pub fn predicates(&self) -> syn::Result<Vec<WherePredicate>> {
        let parse = Punctuated::<WherePredicate, Token![,]>::parse_terminated;
        let predicates = self.parse::<LitStr>()?.parse_with(parse);
        Ok(predicates
            .map_err(|_| self.misshapen())?
            .into_iter()
            .collect())
    }

    pub fn integer<T: Into<i64> + TryFrom<i64> + Copy>(&self, min: T, max: T) -> syn::Result<T> {
        let negative = self.parse::<Option<Token![-]>>()?.is_some();
        let literal = self.parse::<LitInt>()?;
        let (min, max) = (min.into(), max.into());
        let value = literal
            .base10_parse::<i128>()
            .ok()
            .and_then(|n| i64::try_from(if negative { -n } else { n }).ok());
        let value = value.filter(|value| (min..=max).contains(value));
        value
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| {
                let message = format!("`{}` must be from {min} to {max}", self.key);
                syn::Error::new_spanned(literal, message)
            })
    }

    /// As in Java, a constant such as `0x811c9dc5` is a bit pattern, and may wrap to a negative
    /// number.
    pub fn java_int(&self) -> syn::Result<i32> {
        self.integer(i64::from(i32::MIN), i64::from(u32::MAX))
            .map(|bits| bits as i32)
    }
}
