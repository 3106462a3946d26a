//! The one place that decides which layout a file's keys or values have.

use writable_core::layout::{Count, Integer};
use writable_core::{Layout, Options};
use writable_std::wire::Builtin;
use writable_std::{Class, Registry};

use super::{Classes, Origin};
use crate::events::Half;
use crate::{LayoutError, RuntimeLayout};

/// What [`look_up`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The layout, or the reason why the class was found but has no usable layout.
    pub layout: Result<RuntimeLayout, LayoutError>,
    /// The source.
    pub origin: Origin,
}

/// The layout of `class`, from the first [`Origin`] that knows it. `half` says whether it is the
/// class of a file's keys or of its values, and `stored` is the layout in that file's metadata.
///
/// The sources other than Hadoop's classes and `stored` are those of the `Registry` and the
/// [`Classes`] in `options`.
pub fn look_up(
    class: &str,
    half: Option<Half>,
    stored: Option<&str>,
    options: &Options,
) -> Option<Found> {
    let found = |layout, origin| Some(Found { layout, origin });
    let classes = Classes::of(options);
    let given = classes
        .zip(half)
        .and_then(|(all, half)| all.given[half as usize].clone());
    let registered = || {
        Registry::of(options)
            .get(class)
            .ok()
            .and_then(Class::layout)
            .cloned()
    };
    let is_defined = classes.is_some_and(|classes| classes.defined.contains_key(class));

    if let Some(layout) = given {
        found(Ok(layout), Origin::Given)
    } else if class == Builtin::Bytes.class() && classes.is_some_and(|x| x.bytes_are_text) {
        let text = Layout::Text.counted(Count::Prefix(Integer::Int));
        found(text.try_into(), Origin::Given)
    } else if let Some(layout) = RuntimeLayout::of_class(class) {
        found(Ok(layout), Origin::BuiltIn)
    } else if let Some(layout) = registered() {
        found(Ok(layout), Origin::Registered)
    } else if let Some(stored) = stored.filter(|_| !is_defined) {
        found(stored.parse(), Origin::Stored)
    } else {
        match classes?.load(class).transpose()? {
            Ok((class, origin)) => found(Ok(class.layout().cloned()?), origin),
            Err(error) => found(
                Err(error),
                if is_defined {
                    Origin::Defined
                } else {
                    Origin::Source
                },
            ),
        }
    }
}
