//! The body of `Writable::layout`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::field::Ability;
use super::side::option;
use crate::ast::{Field, Item, Kind, Variant};

pub fn expand(item: &Item) -> TokenStream {
    let variants = &item.variants;
    let names = variants.iter().map(Variant::name);
    let shape = match item.kind {
        Kind::Struct => {
            let fields = field_shapes(&variants[0]);
            quote!(Struct(#fields))
        }
        Kind::Indexed => {
            let (tag, indexes) = (
                option(item.tag()),
                variants.iter().map(Variant::rank_literal),
            );
            let fields = variants.iter().map(field_shapes);
            quote!(Union(#tag, &[#((#indexes, #names, #fields)),*]))
        }
        Kind::Named => quote!(Names(&[#(#names),*])),
    };
    let (is_generic, versions) = (item.is_generic(), option(item.versions()));
    quote! {
        use __private::HandWrittenOrder as _;
        static __DEFINITION: __private::u8 = 0;
        __private::layout(
            __scope,
            (&__DEFINITION, #is_generic, __private::type_name::<Self>()),
            Self::__WRITABLE_ORDER_IS_DERIVED.holds(),
            #versions,
            __private::Shape::#shape,
        )
    }
}

fn field_shapes(variant: &Variant) -> TokenStream {
    let fields = variant.written_fields().map(|field| {
        let role = match (field.is_compared(), field.is_descending()) {
            (false, _) => quote!(__private::Role::Uncompared),
            (true, true) => quote!(__private::Role::Descending),
            (true, false) => quote!(__private::Role::Ascending),
        };
        let role = match field.rank() {
            Some(rank) => quote!(__private::Role::Ranked(&#role, #rank)),
            None => role,
        };
        let (name, describe) = (field.name(), describe(field));
        quote!((#name, #describe, #role))
    });
    quote!(&[#(#fields),*])
}

/// A function that gives the field's layout.
fn describe(field: &Field) -> TokenStream {
    if !field.is_dependent() {
        return field.item(Ability::Encode, "layout");
    }
    let encoded = field.fold_encodings(
        |encoding| {
            let layout = field.item_under(encoding, Ability::Encode, "layout");
            quote!(#layout(__scope)?)
        },
        |condition, [first, second]| {
            quote!({
                let (__first, __second) = (#first, #second);
                __private::either::<Self>(__scope, &#condition, __first, __second)
            })
        },
    );
    let attrs = &field.attrs;
    let count = attrs.count.as_ref().map(|count| {
        let name = count.value.unraw().to_string();
        quote!(__private::counted_by(__layout, #name))
    });
    let tag = attrs.field_tag.as_ref().map(|tag| {
        let operand = &tag.value;
        quote!(__private::tagged_by(__layout, #operand))
    });
    let presence =
        (field.presence()).map(|condition| quote!(__private::present_if(#condition, __layout)));
    let default = field.has_default().then(|| default(field));
    let steps = [count, tag, presence, default].into_iter().flatten();
    quote! {
        |__scope| {
            let __layout = #encoded;
            #(let __layout = #steps;)*
            __private::Ok(__layout)
        }
    }
}

fn default(field: &Field) -> TokenStream {
    // A layout states a default as encoded bytes, and this field's bytes do not include their
    // count.
    if field.attrs.count.is_some() {
        return quote!({
            __scope.mark_unordered::<Self>();
            __layout
        });
    }
    let (encode, value) = (field.item(Ability::Encode, "encode"), field.default());
    quote!(__private::with_default::<Self>(__scope, __layout, |__out| #encode(&#value, __out)))
}
