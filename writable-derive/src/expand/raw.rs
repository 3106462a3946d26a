//! `impl RawComparator`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::field::Ability;
use super::side::Side;
use crate::ast::{Field, Item, Kind, Variant};
use crate::bound::Bounds;

pub fn expand(item: &Item) -> TokenStream {
    let mut bounds = Bounds::new(item);
    for variant in &item.variants {
        let is_reordered = variant.fields.iter().any(|field| field.rank().is_some());
        for field in variant.written_fields() {
            if field.is_compared() {
                bounds.require(field, Ability::CompareRaw);
            }
            if field.is_compared() && field.varies() {
                bounds.require(field, Ability::Compare);
                bounds.require_default(field);
            }
            if !field.is_compared() || field.varies() || is_reordered {
                bounds.require(field, Ability::DecodeAny);
            }
        }
    }
    bounds.require_writable();
    let header = bounds.header(item.implemented(Ability::CompareRaw));
    let [a, b] =
        [("a", "__a"), ("b", "__b")].map(|(name, cursor)| Side::reading(item, name, cursor));
    let (tag_a, tag_b) = (item.tag_parameter(&a), item.tag_parameter(&b));
    let (check, compare_raw, sort_key) = (
        check_order(item),
        compare_raw(item, [&a, &b]),
        sort_key(item, &a),
    );
    quote! {
        #header {
            #[inline]
            fn compare_raw(
                #tag_a #tag_b
                __a: &mut __writable::Cursor<'_>,
                __b: &mut __writable::Cursor<'_>,
            ) -> __writable::Result<__private::Ordering> {
                #check
                #compare_raw
                __private::Ok(__private::Ordering::Equal)
            }

            #[inline]
            fn sort_key(
                #tag_a
                __a: &mut __writable::Cursor<'_>,
                __key: &mut __writable::SortKey<'_>,
            ) -> __writable::Result<()> {
                #sort_key
                __private::Ok(())
            }
        }
    }
}

/// Fails to compile beside a hand-written `compare_to`.
fn check_order(item: &Item) -> TokenStream {
    let span = Span::call_site().located_at(item.ident.span());
    // The probe cannot see an impl that covers only some type parameters, so a generic type is
    // assumed to have an order.
    let has_order = match item.is_generic() {
        true => quote!(__private::Fact::<true>),
        false => quote!(__private::Probe::<Self>::__WRITABLE_HAS_ORDER),
    };
    quote_spanned! {span=>
        use __private::HandWrittenOrder as _;
        __private::check_raw_order::<Self, _>((Self::__WRITABLE_ORDER_IS_DERIVED, #has_order));
    }
}

/// Goes through the fields on each of `sides`, and does `step` for the compared ones, in the order
/// that they count in. A field that is written earlier than it is compared is skipped, and read
/// again later.
fn in_order<const N: usize>(
    variant: &Variant,
    sides: [&Side; N],
    step: impl Fn(&Field, [&Side; N]) -> TokenStream,
) -> TokenStream {
    let bookmark = |field: &Field, side: &Side, code: &mut TokenStream| {
        let (cursor, copy) = (&side.io, format_ident!("__at{}", field.binding(side.name)));
        code.extend(quote!(let #copy = &mut ::core::clone::Clone::clone(#cursor);));
        side.at(copy)
    };
    let mut turns = variant.ordered_fields().into_iter().peekable();
    let (mut code, mut passed) = (TokenStream::new(), Vec::new());
    for field in variant.written_fields() {
        let is_its_turn = turns
            .peek()
            .is_some_and(|next| next.position == field.position);
        if is_its_turn && !field.is_operand {
            code.extend(step(field, sides));
            turns.next();
        } else {
            if field.is_compared() {
                passed.push((
                    field.position,
                    sides.map(|side| bookmark(field, side, &mut code)),
                ));
            }
            code.extend(sides.map(|side| field.skip(side, Ability::DecodeHere)));
        }
        while let Some(next) = turns.next_if(|next| next.position <= field.position) {
            let (_, copies) = (passed
                .iter()
                .find(|(position, _)| *position == next.position))
            .expect("a field that missed its turn has a bookmark");
            code.extend(step(next, copies.each_ref()));
        }
    }
    code
}

/// An expression for whether the field is on the wire in its first encoding. Only then can its
/// bytes be compared as they are.
fn is_as_first(field: &Field, side: &Side) -> TokenStream {
    let mut tests = field.fold_encodings(
        |_| Vec::new(),
        |condition, [first, _]| [vec![side.test(condition)], first].concat(),
    );
    if field.has_default() {
        tests.extend(field.presence().map(|condition| side.test(&condition)));
    }
    quote!(#((#tests))&&*)
}

/// An expression for the value to compare, which for an optional field is known to be there.
fn decode(field: &Field, side: &Side) -> TokenStream {
    match field.is_optional() {
        true => field.decode_present(side, Ability::DecodeHere),
        false => field.decode(side, Ability::DecodeHere),
    }
}

fn compare_raw(item: &Item, sides: [&Side; 2]) -> TokenStream {
    let heads = sides.map(|side| item.read_head(side));
    let by_rank = (item.kind != Kind::Struct).then(|| {
        quote! {
            if __rank_a != __rank_b {
                return __private::Ok(::core::cmp::Ord::cmp(&__rank_a, &__rank_b));
            }
        }
    });
    let fields = item.match_rank(|variant| in_order(variant, sides, compare_field));
    quote!(#(#heads)* #by_rank #fields)
}

fn compare_field(field: &Field, sides: [&Side; 2]) -> TokenStream {
    let (compare, label) = (field.item(Ability::CompareRaw, "compare_raw"), &field.label);
    let (held, cursors) = (
        sides.map(|side| field.held(side)),
        sides.map(|side| &side.io),
    );
    let mut order = quote!(#compare(#(#held)* #(#cursors),*));
    if field.varies() {
        let [a_is_first, b_is_first] = sides.map(|side| is_as_first(field, side));
        let [a, b] = sides.map(|side| decode(field, side));
        let compare_to = field.item(Ability::Compare, "compare_to");
        order = quote! {
            if #a_is_first && #b_is_first { #order } else { __private::Ok(#compare_to(&#a, &#b)) }
        };
    }
    if let Some(condition) = field.presence().filter(|_| field.is_optional()) {
        let [in_a, in_b] = sides.map(|side| side.test(&condition));
        order = quote! {
            match (#in_a, #in_b) {
                (true, true) => #order,
                (__in_a, __in_b) => __private::Ok(::core::cmp::Ord::cmp(&__in_a, &__in_b)),
            }
        };
    }
    let reverse = field.is_descending().then(|| quote!(.reverse()));
    quote! {
        match #order {
            __private::Ok(__private::Ordering::Equal) => {}
            __private::Ok(__order) => return __private::Ok(__order #reverse),
            __private::Err(__error) => return __private::Err(__error.in_field(#label)),
        }
    }
}

fn sort_key(item: &Item, side: &Side) -> TokenStream {
    let head = item.read_head(side);
    let rank = (item.kind != Kind::Struct).then(|| quote!(__key.push_vlong(__rank_a);));
    let fields = item.match_rank(|variant| in_order(variant, [side], push_field));
    quote!(#head #rank #fields)
}

fn push_field(field: &Field, [side]: [&Side; 1]) -> TokenStream {
    let (sort_key, held, cursor) = (
        field.item(Ability::CompareRaw, "sort_key"),
        field.held(side),
        &side.io,
    );
    let mut push = quote!(#sort_key(#held #cursor, __key));
    if field.varies() {
        let (is_first, value_key) = (is_as_first(field, side), field.value_key());
        let value = decode(field, side);
        push = quote! {
            if #is_first { #push } else { #value_key(&#value, #cursor.shared_options(), __key) }
        };
    }
    if field.is_optional() {
        let present = quote!(__key.push_u8(1); #push);
        push = field.if_present(
            side,
            present,
            || quote!(__key.push_u8(0); __private::Ok(())),
        );
    }
    if field.is_descending() {
        push = quote!(__key.descending(|__key| #push));
    }
    let push = field.attempt(push);
    quote!(#push;)
}
