//! The calls that generated code makes on one field.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Lifetime, Member};

use super::side::Side;
use crate::ast::Field;
use crate::attr::Condition;
use crate::ty;

/// What is asked of a field: a trait of its type, or the matching one of its encoding.
#[derive(Clone, Copy)]
pub enum Ability<'a> {
    Encode,
    Decode(&'a Lifetime),
    /// Decoding from an input of any lifetime, as a bound.
    DecodeAny,
    /// Decoding from the input at hand, whatever the field's own lifetimes.
    DecodeHere,
    Compare,
    CompareRaw,
}

impl Ability<'_> {
    fn input(self) -> Option<TokenStream> {
        match self {
            Self::Decode(input) => Some(quote!(#input,)),
            Self::DecodeAny => Some(quote!('__any,)),
            Self::DecodeHere => Some(quote!('_,)),
            Self::Encode | Self::Compare | Self::CompareRaw => None,
        }
    }

    pub fn type_trait(self, span: Span) -> TokenStream {
        let (input, runtime) = (self.input(), runtime(span));
        match self {
            Self::Encode => quote_spanned!(span=> #runtime::Writable),
            Self::Compare => quote_spanned!(span=> #runtime::WritableComparable),
            Self::CompareRaw => quote_spanned!(span=> #runtime::RawComparator),
            _ => quote_spanned!(span=> #runtime::Readable<#input>),
        }
    }

    /// The name of the trait of encodings, which is also the start of the names of its related
    /// traits.
    fn name(self, kind: &str, span: Span) -> Ident {
        let name = match self {
            Self::Encode => "Encode",
            Self::Compare => "Compare",
            Self::CompareRaw => "CompareRaw",
            _ => "Decode",
        };
        format_ident!("{name}{kind}", span = span)
    }

    /// What an enum with an external tag has in place of the type's trait.
    pub fn variant_trait(self, span: Span) -> TokenStream {
        let (name, input) = (self.name("Variant", span), self.input());
        quote_spanned!(span=> __private::#name<#input>)
    }
}

fn runtime(span: Span) -> Ident {
    Ident::new("__writable", span)
}

/// The marker type of an encoding, or `None` for the type's own.
pub type Encoding = Option<TokenStream>;

impl Field<'_> {
    /// Puts together what `leaf` makes of each encoding that the field may be in.
    pub fn fold_encodings<T>(
        &self,
        leaf: impl Fn(Encoding) -> T,
        either: impl Fn(&Condition, [T; 2]) -> T,
    ) -> T {
        let attrs = &self.attrs;
        if let Some(with) = &attrs.with {
            return with
                .value
                .fold(&|marker| leaf(Some(marker.to_token_stream())), &either);
        }
        let markers = [
            (attrs.vint.is_some(), "VInt"),
            (attrs.varint.is_some(), "VarInt"),
            (attrs.zigzag.is_some(), "ZigZag"),
            (attrs.utf.is_some(), "Utf"),
            (attrs.count.is_some(), "Plain"),
        ];
        let marker = markers.into_iter().find(|(is_given, _)| *is_given);
        leaf(marker.map(|(_, name)| self.marker(name)))
    }

    fn marker(&self, name: &str) -> TokenStream {
        let span = self.span();
        let (runtime, name) = (runtime(span), Ident::new(name, span));
        quote_spanned!(span=> #runtime::encoding::#name)
    }

    pub fn encodings(&self) -> Vec<Encoding> {
        self.fold_encodings(|encoding| vec![encoding], |_, both| both.concat())
    }

    /// The first of its encodings, which gives the order and hash of all.
    pub fn encoding(&self) -> Encoding {
        self.fold_encodings(|encoding| encoding, |_, [first, _]| first)
    }

    /// A span that makes errors point at the field's type, while lints still treat the code as
    /// generated.
    pub fn span(&self) -> Span {
        Span::call_site().located_at(self.ty.span())
    }

    /// The trait by which an encoding gives `ability` to the field, whose type is written `ty`.
    pub fn encoding_trait(&self, ability: Ability, ty: &TokenStream, span: Span) -> TokenStream {
        let (runtime, input) = (runtime(span), ability.input());
        if self.attrs.count.is_some() {
            let name = ability.name("Counted", span);
            return quote_spanned!(span=> __private::#name<#input #ty>);
        }
        let name = ability.name("", span);
        quote_spanned!(span=> #runtime::encoding::#name<#input #ty>)
    }

    /// The path of a method or constant that `ability` gives this field, under `encoding`.
    pub fn item_under(&self, encoding: Encoding, ability: Ability, name: &str) -> TokenStream {
        let span = self.span();
        let name = Ident::new(name, span);
        let ty = self.wire_type().to_token_stream();
        let ty = match ability {
            Ability::DecodeHere => ty::erase_lifetimes(ty),
            Ability::Compare | Ability::CompareRaw if self.varies() => ty::erase_lifetimes(ty),
            _ => ty,
        };
        let (implementor, implemented) = match encoding {
            Some(encoding) => (encoding, self.encoding_trait(ability, &ty, span)),
            None if self.attrs.field_tag.is_some() => (ty, ability.variant_trait(span)),
            None => (ty, ability.type_trait(span)),
        };
        quote_spanned!(span=> <#implementor as #implemented>::#name)
    }

    /// The same, under its first encoding.
    pub fn item(&self, ability: Ability, name: &str) -> TokenStream {
        self.item_under(self.encoding(), ability, name)
    }

    /// The function that gives the sort key of a decoded value, which only encodings have.
    pub fn value_key(&self) -> TokenStream {
        let encoding = self.encoding().unwrap_or_else(|| self.marker("Plain"));
        self.item_under(Some(encoding), Ability::CompareRaw, "value_key")
    }

    /// The argument that gives the field the count or tag which an earlier one holds.
    pub fn held(&self, side: &Side) -> Option<TokenStream> {
        if let Some(count) = &self.attrs.count {
            let count = side.number(&count.value);
            return Some(quote!(__private::Held(#count),));
        }
        let tag = side.operand(&self.attrs.field_tag.as_ref()?.value);
        Some(quote!(#tag,))
    }

    /// Calls the method `name` of the encoding that the field is in. Its arguments are any `value`,
    /// what an earlier field holds, and the input or output.
    pub fn call(
        &self,
        side: &Side,
        ability: Ability,
        name: &str,
        value: Option<&TokenStream>,
    ) -> TokenStream {
        let (held, io) = (self.held(side), &side.io);
        self.fold_encodings(
            |encoding| {
                let (method, value) = (self.item_under(encoding, ability, name), value.iter());
                quote!(#method(#(#value,)* #held #io))
            },
            |condition, [first, second]| {
                let test = side.test(condition);
                quote!(if #test { #first } else { #second })
            },
        )
    }

    /// `present` if the field is on the wire, and otherwise what `absent` gives.
    pub fn if_present(
        &self,
        side: &Side,
        present: TokenStream,
        absent: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let Some(condition) = self.presence() else {
            return present;
        };
        let (test, absent) = (side.test(&condition), absent());
        quote!(if #test { #present } else { #absent })
    }

    /// An expression for the value that is on the wire.
    pub fn decode_present(&self, side: &Side, ability: Ability) -> TokenStream {
        self.attempt(self.call(side, ability, "decode", None))
    }

    /// An expression for the field's value, on the wire or not.
    pub fn decode(&self, side: &Side, ability: Ability) -> TokenStream {
        let value = self.decode_present(side, ability);
        let value = match self.is_optional() {
            true => quote!(__private::Some(#value)),
            false => value,
        };
        self.if_present(side, value, || self.default())
    }

    /// Moves past the field, and keeps its number if a later one needs that.
    pub fn skip(&self, side: &Side, ability: Ability) -> TokenStream {
        if self.is_operand {
            let value = self.decode(side, ability);
            return self.keep_number(side, quote!(&#value));
        }
        let skip = self.attempt(self.call(side, ability, "skip", None));
        self.if_present(side, quote!(#skip;), TokenStream::new)
    }

    /// Binds the number that later fields look at, if any does, given a reference to the value.
    pub fn keep_number(&self, side: &Side, value: TokenStream) -> TokenStream {
        let (Member::Named(name), true) = (&self.member, self.is_operand) else {
            return TokenStream::new();
        };
        let (number, ty) = (side.number(name), self.wire_type());
        let bits = quote_spanned!(self.span()=> <#ty as __private::Whole>::bits);
        match self.is_optional() {
            true => quote!(let #number = __private::Option::map_or(*#value, 0, #bits);),
            false => quote!(let #number = #bits(*#value);),
        }
    }

    /// Its value when it is not on the wire.
    pub fn default(&self) -> TokenStream {
        let ty = self.ty;
        match &self.attrs.default {
            Some(default) => {
                let (ty, value) = (ty::erase_lifetimes(ty.to_token_stream()), &default.value);
                quote!(::core::convert::identity::<#ty>(#value))
            }
            None => quote_spanned!(self.span()=> <#ty as __private::Skipped>::default()),
        }
    }

    /// The variable that a pattern binds this field to, on one `side` of a comparison.
    pub fn binding(&self, side: &str) -> Ident {
        format_ident!("__{side}{}", self.position)
    }

    /// The value of `result`, or a return with its error put in this field.
    pub fn attempt(&self, result: TokenStream) -> TokenStream {
        let label = &self.label;
        quote! {
            match #result {
                __private::Ok(__value) => __value,
                __private::Err(__error) => return __private::Err(__error.in_field(#label)),
            }
        }
    }
}
