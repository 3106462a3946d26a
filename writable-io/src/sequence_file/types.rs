//! Whether a Rust type is what a file holds, by its Java class and by its layout.

use std::any::{TypeId, type_name};
use std::borrow::Cow;

use writable_core::{Layout, Writable};
use writable_layout::RuntimeLayout;
use writable_layout::compatibility::{can_read, covers};
use writable_std::Value;
pub(crate) use writable_std::wire::needs_subclass;
use writable_std::wire::reads_class;

use super::{Header, Part};
use crate::{Error, ErrorKind, Result};

/// What a type is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A variant, version or number that the type lacks is allowed: decoding reports it if it
    /// occurs.
    Reading,
    /// The file's layout must describe every record that is written.
    Writing,
    /// The records of both go under whichever layout covers the other.
    Joining,
}

impl Purpose {
    fn same_bytes(self, held: &Layout, given: &Layout) -> bool {
        match self {
            Self::Reading => can_read(given, held),
            Self::Writing => covers(held, given).is_some(),
            Self::Joining => covers(held, given)
                .or_else(|| covers(given, held))
                .is_some(),
        }
    }
}

/// What a type, or a caller, says about the keys or the values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub class: Option<Cow<'static, str>>,
    pub layout: Option<Layout>,
    /// The layout gives the order as well as the bytes.
    pub ordered: bool,
}

impl Description {
    pub fn of<T: Writable + ?Sized>() -> Self {
        Self {
            class: T::CLASS.map(Cow::Borrowed),
            layout: Layout::of::<T>().ok(),
            ordered: Layout::of_key::<T>().is_ok(),
        }
    }

    pub fn of_file(header: &Header, part: Part) -> Self {
        Self {
            class: Some(header.class(part).to_owned().into()),
            layout: header.layout(part).map(|layout| layout.layout().clone()),
            ordered: false,
        }
    }

    /// Takes from another description of the same records what this one leaves open.
    pub fn complete_from(&mut self, other: Self) {
        self.class = self.class.take().or(other.class);
        self.layout = self.layout.take().or(other.layout);
    }

    /// Fails if the file is known to hold something else.
    pub fn check(&self, header: &Header, part: Part) -> Result<()> {
        self.check_for(Purpose::Reading, header, part)
    }

    pub(super) fn check_for(&self, purpose: Purpose, header: &Header, part: Part) -> Result<()> {
        self.check_against(purpose, &Self::of_file(header, part), part)
    }

    /// Fails if the records that `held` describes are known to be something else.
    pub fn check_against(&self, purpose: Purpose, held: &Self, part: Part) -> Result<()> {
        let wrong = |file: String, given: String| {
            Err(Error::from(ErrorKind::WrongType {
                part: part.name(),
                file,
                given,
            }))
        };
        let classes = held.class.as_deref().zip(self.class.as_deref());
        let classes = classes.filter(|(_, given)| !needs_subclass(given));
        let layouts = held.layout.as_ref().zip(self.layout.as_ref());
        let same_bytes = layouts.map(|(held, given)| purpose.same_bytes(held, given));

        // A built-in type may stand for a user's class that is known to have its bytes.
        let stands_in =
            |held, given| is_hadoops(given) && !is_hadoops(held) && same_bytes == Some(true);
        match (classes, layouts) {
            (Some((held, given)), _) if !reads_class(given, held) && !stands_in(held, given) => {
                wrong(held.into(), given.into())
            }
            (_, Some((held, given))) if same_bytes == Some(false) => {
                wrong(format!("`{held}`"), format!("`{given}`"))
            }
            _ => Ok(()),
        }
    }
}

impl Header {
    /// Fails with [`WrongType`](ErrorKind::WrongType) unless this file's records can share a file
    /// with those of `first`: the classes are the same, and where both have a layout, one is
    /// the other or a later version of it, with the same names.
    pub fn check_same_types(&self, first: &Header) -> Result<()> {
        [Part::Key, Part::Value].into_iter().try_for_each(|part| {
            let (file, given) = (self.class(part).to_owned(), first.class(part).to_owned());
            if file != given {
                let part = part.name();
                return Err(ErrorKind::WrongType { part, file, given }.into());
            }
            let layout = first.layout(part).map(|first| first.layout().clone());
            Description {
                layout,
                ..Description::default()
            }
            .check_for(Purpose::Joining, self, part)?;
            // The output stores only one layout, so different names would relabel one file's
            // fields.
            match self.layout(part).zip(first.layout(part)) {
                Some((file, given)) if !same_names(file.layout(), given.layout()) => {
                    let (part, file, given) =
                        (part.name(), format!("`{file}`"), format!("`{given}`"));
                    Err(ErrorKind::WrongType { part, file, given }.into())
                }
                _ => Ok(()),
            }
        })
    }
}

/// The type that passed a check last, so that later records cost one comparison.
#[derive(Default)]
pub(crate) struct Passed(Option<TypeId>);

impl Passed {
    /// Runs `check`, unless `T` is the type that passed last.
    #[inline]
    pub fn or_check<T: ?Sized>(&mut self, check: impl FnOnce() -> Result<()>) -> Result<()> {
        // Unlike `TypeId::of`, this takes a type that borrows.
        match Some(typeid::of::<T>()) {
            id if id == self.0 => Ok(()),
            id => self.check_anew(id, check),
        }
    }

    #[cold]
    fn check_anew(&mut self, id: Option<TypeId>, check: impl FnOnce() -> Result<()>) -> Result<()> {
        check().map(|()| self.0 = id)
    }
}

/// Checks each type against a file when it is first used.
pub(super) struct TypeCheck {
    /// For the keys and for the values.
    passed: [Passed; 2],
    /// `None` checks nothing.
    purpose: Option<Purpose>,
}

impl TypeCheck {
    pub fn new(purpose: Option<Purpose>) -> Self {
        Self {
            passed: Default::default(),
            purpose,
        }
    }

    pub fn is_on(&self) -> bool {
        self.purpose.is_some()
    }

    #[inline]
    pub fn check<T: Writable + ?Sized>(&mut self, header: &Header, part: Part) -> Result<()> {
        self.passed[part as usize].or_check::<T>(|| match self.purpose {
            Some(purpose) => check_type(
                purpose,
                header,
                part,
                (type_name::<T>(), is_value::<T>()),
                Description::of::<T>,
            ),
            None => Ok(()),
        })
    }
}

fn check_type(
    purpose: Purpose,
    header: &Header,
    part: Part,
    (name, is_value): (&str, bool),
    describe: fn() -> Description,
) -> Result<()> {
    // Each `Value` may be of a different class, so checking the Rust type would prove nothing.
    if is_value {
        return Err(Error::refused("a `Value` is written by `append_dynamic`"));
    }
    let given = describe();
    let file = header.class(part);
    // A type with no class and no layout cannot be checked, and Hadoop would read its bytes as the
    // built-in class.
    if purpose == Purpose::Writing
        && given.class.is_none()
        && given.layout.is_none()
        && RuntimeLayout::of_class(file).is_some()
    {
        let (part, file, given) = (part.name(), file.to_owned(), name.to_owned());
        return Err(ErrorKind::WrongType { part, file, given }.into());
    }
    given.check_for(purpose, header, part)
}

fn is_value<T: ?Sized>() -> bool {
    [
        typeid::of::<Value>(),
        typeid::of::<&Value>(),
        typeid::of::<&&Value>(),
    ]
    .contains(&typeid::of::<T>())
}

fn same_names(a: &Layout, b: &Layout) -> bool {
    covers(a, b)
        .or_else(|| covers(b, a))
        .is_some_and(|likeness| likeness.names)
}

pub(crate) fn is_hadoops(class: &str) -> bool {
    class.starts_with("org.apache.hadoop.io.")
}
