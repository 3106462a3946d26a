//! The interface between layouts and formats.
//!
//! One walk turns bytes into *logical* events, such as an integer, a string, a list or a struct's
//! fields, and gives them to a [`Consumer`]. Another asks a [`Producer`] for the same events, and
//! turns them into bytes. Text, JSON, `Value`, Arrow and Python are all consumers and producers:
//! none of them knows how a count is written or which flag a field depends on. [`DataType`] says
//! in advance which events a layout gives.
//!
//! This consumer adds up the integers of any value:
//!
//! ```
//! use writable_core::{Options, Result, to_vec};
//! use writable_layout::RuntimeLayout;
//! use writable_layout::events::{Consumer, Entries, Fields, IntegerType, Items, Str, Variant};
//!
//! struct Sum(i64);
//!
//! impl Consumer for Sum {
//!     fn integer(&mut self, value: i64, _: IntegerType) -> Result<()> {
//!         self.0 += value;
//!         Ok(())
//!     }
//!     fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
//!         items.each(|_, item| item.feed(self))
//!     }
//!     fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
//!         entries.each(|_, _, half| half.feed(self))
//!     }
//!     fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
//!         fields.each(|_, field| field.feed(self))
//!     }
//!     fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
//!         self.fields(variant.fields)
//!     }
//!     // It ignores the rest.
//! #   fn null(&mut self) -> Result<()> { Ok(()) }
//! #   fn absent(&mut self) -> Result<()> { Ok(()) }
//! #   fn boolean(&mut self, _: bool) -> Result<()> { Ok(()) }
//! #   fn unsigned_long(&mut self, _: u64) -> Result<()> { Ok(()) }
//! #   fn float(&mut self, _: f32) -> Result<()> { Ok(()) }
//! #   fn double(&mut self, _: f64) -> Result<()> { Ok(()) }
//! #   fn string(&mut self, _: Str<'_>) -> Result<()> { Ok(()) }
//! #   fn bytes(&mut self, _: &[u8]) -> Result<()> { Ok(()) }
//! }
//!
//! let layout: RuntimeLayout = "id:short,name:text,scores:array<int>".parse()?;
//! let mut sum = Sum(0);
//! layout.walk(&to_vec(&(1i16, "a", vec![20, 300]))?, Options::DEFAULT, &mut sum)?;
//! assert_eq!(sum.0, 321);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod consumer;
mod data_type;
mod producer;
mod string;

pub(crate) use consumer::Interest;
pub use consumer::{Consumer, Half, IntegerType, Label};
pub use data_type::{DataType, Dynamic, FieldType, VariantType};
pub use producer::{Producer, Word};
pub(crate) use string::Charset;
pub use string::{Str, StringType};
pub use writable_std::wire::ObjectKind;

pub use crate::plan::{FieldList, FieldName};
pub use crate::read::{Entries, Fields, Items, Part, Variant};
pub use crate::write::{
    ContainerSink, FieldSink, Known, LabelSink, ListSink, MapSink, VariantSink, Wanted,
};
