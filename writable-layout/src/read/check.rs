//! The consumers that only look at a value.

use writable_core::{Error, ErrorKind, Result};

use crate::events::{Consumer, Entries, Fields, Interest, Items, Str, Variant};

/// Implements the events for scalars by doing nothing. Strings are left to the caller.
macro_rules! ignore_scalars {
    () => {
        $crate::read::ignore_scalars! {
            null();
            absent();
            boolean(bool);
            integer(i64, $crate::events::IntegerType);
            unsigned_long(u64);
            float(f32);
            double(f64);
            bytes(&[u8]);
            timestamp(writable_core::meaning::Timestamp);
            date(writable_core::meaning::Date);
            decimal(writable_core::meaning::Decimal);
            uuid(writable_core::meaning::Uuid);
        }
    };
    ($($event:ident($($argument:ty),*);)+) => {$(
        #[inline(always)]
        fn $event(&mut self $(, _: $argument)*) -> writable_core::Result<()> {
            Ok(())
        }
    )+};
}
pub(crate) use ignore_scalars;

/// Implements the compound events by feeding every part to `self`.
macro_rules! descend {
    () => {
        #[inline]
        fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
            items.run::<true>(
                #[inline(always)]
                |_, item| item.feed(self),
            )
        }

        fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
            entries.run::<true>(
                #[inline(always)]
                |_, _, half| half.feed(self),
            )
        }

        #[inline]
        fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
            fields.each(
                #[inline(always)]
                |_, field| field.feed(self),
            )
        }

        fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
            self.fields(variant.fields)
        }
    };
}

/// Finds where a value ends.
pub(crate) struct Skip;

impl Consumer for Skip {
    const INTEREST: Interest = Interest::Extent;

    ignore_scalars!();
    ignore_scalars!(string(Str<'_>););
    descend!();
}

/// Checks that Java could read a value.
pub(crate) struct Validate {
    /// Whether a container may hold an unknown class, if it ends the record.
    is_lenient: bool,
    pub unknown_class: Option<String>,
}

impl Validate {
    pub const fn strict() -> Self {
        Self {
            is_lenient: false,
            unknown_class: None,
        }
    }

    pub const fn lenient() -> Self {
        Self {
            is_lenient: true,
            unknown_class: None,
        }
    }
}

impl Consumer for Validate {
    const INTEREST: Interest = Interest::Validity;

    ignore_scalars!();
    ignore_scalars!(string(Str<'_>););
    descend!();

    fn unknown(&mut self, _: &[u8], error: Error) -> Result<()> {
        match error.kind() {
            ErrorKind::UnknownClass(class) if self.is_lenient => {
                self.unknown_class = Some(class.clone());
                Ok(())
            }
            _ => Err(error),
        }
    }
}

/// Finds out whether every string has an exact form.
pub(super) struct ExactStrings(pub bool);

impl Consumer for ExactStrings {
    const INTEREST: Interest = Interest::Extent;

    ignore_scalars!();
    descend!();

    fn string(&mut self, text: Str<'_>) -> Result<()> {
        self.0 &= text.exact().is_some();
        Ok(())
    }
}
