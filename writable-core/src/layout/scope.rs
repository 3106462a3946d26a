//! Working out a type's layout, and the reasons why there may be none.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;
use core::fmt;

use super::Layout;

/// What [`Writable::layout`](crate::Writable::layout) passes on to the types of its fields.
#[derive(Debug)]
pub struct Scope {
    /// The derived types that are being described, outermost first.
    enclosing: Vec<Class>,
    /// The recursive types that have been described.
    named: Vec<Class>,
    /// Whether the part that is being described counts in the order.
    is_compared: bool,
    /// The first compared type whose order the layout does not give.
    unordered: Option<&'static str>,
}

/// Tells derived types apart, which their names alone cannot: two blocks or two versions of a
/// crate may each have a `Tree`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    /// A static that belongs to this type definition alone, so its address identifies the
    /// definition.
    pub definition: &'static u8,
    /// Whether other types share the definition, by giving it other parameters.
    pub is_generic: bool,
    pub type_name: &'static str,
}

impl Identity {
    fn is_like(self, other: Self) -> bool {
        core::ptr::eq(self.definition, other.definition) && self.type_name == other.type_name
    }

    /// The type's name without its path and parameters.
    fn simple_name(self) -> &'static str {
        let path = self.type_name.split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default()
    }
}

#[derive(Debug)]
struct Class {
    identity: Identity,
    /// Its name in the layout, once something refers to it.
    name: Option<String>,
    /// Whether its order has been looked at.
    was_compared: bool,
}

impl Scope {
    pub(super) fn new() -> Self {
        Self {
            enclosing: Vec::new(),
            named: Vec::new(),
            is_compared: true,
            unordered: None,
        }
    }

    /// Records that `T` has no order, or that its order differs from its layout's.
    pub fn mark_unordered<T: ?Sized>(&mut self) {
        self.mark_unordered_by_name(type_name::<T>());
    }

    pub(crate) fn mark_unordered_by_name(&mut self, type_name: &'static str) {
        if self.is_compared {
            self.unordered.get_or_insert(type_name);
        }
    }

    /// Describes a derived type. One that holds itself is described once, under a name.
    pub(crate) fn inside(
        &mut self,
        identity: Identity,
        describe: impl FnOnce(&mut Self) -> Result<Layout, NoLayout>,
    ) -> Result<Layout, NoLayout> {
        if let Some(name) = self.name_enclosing(identity) {
            return Ok(Layout::Class(name));
        }
        let is_same = |class: &&mut Class| !identity.is_generic && class.identity.is_like(identity);
        if let Some(class) = self.named.iter_mut().find(is_same) {
            let reference = Layout::Class(class.name.clone().unwrap_or_default());
            if self.is_compared && !core::mem::replace(&mut class.was_compared, true) {
                describe(self)?;
            }
            return Ok(reference);
        }

        self.enclosing.push(Class {
            identity,
            name: None,
            was_compared: self.is_compared,
        });
        let layout = describe(self);
        let class = self.enclosing.pop().expect("it was pushed above");
        let Some(name) = class.name.clone() else {
            return layout;
        };
        self.named.push(class);
        Ok(Layout::Named(name, Box::new(layout?)))
    }

    /// The name of the type, if this is inside it.
    fn name_enclosing(&mut self, identity: Identity) -> Option<String> {
        // Type parameters can be compared only by name, which is inexact. So the search for a
        // generic type stops at the nearest non-generic one. If there is a cycle, it is found
        // there, exactly.
        let is_in_sight = |class: &&Class| !identity.is_generic || class.identity.is_generic;
        let depth = (self.enclosing.iter().rev().take_while(is_in_sight))
            .position(|class| class.identity.is_like(identity))?;
        let unused = self.unused_name(identity.simple_name());
        let class = self.enclosing.iter_mut().nth_back(depth)?;
        Some(class.name.get_or_insert(unused).clone())
    }

    /// `name`, with a number after it if another type has it.
    fn unused_name(&self, name: &str) -> String {
        let classes = || self.enclosing.iter().chain(&self.named);
        let (mut unused, mut number) = (String::from(name), 1);
        while classes().any(|class| class.name.as_ref() == Some(&unused)) {
            number += 1;
            unused = format!("{name}{number}");
        }
        unused
    }

    /// Describes a part whose order does not matter.
    pub(crate) fn uncompared(
        &mut self,
        describe: impl FnOnce(&mut Self) -> Result<Layout, NoLayout>,
    ) -> Result<Layout, NoLayout> {
        let was_compared = core::mem::replace(&mut self.is_compared, false);
        let layout = describe(self);
        self.is_compared = was_compared;
        Ok(Layout::Uncompared(Box::new(layout?)))
    }

    pub(super) fn into_order(self) -> Result<(), NoLayout> {
        match self.unordered {
            Some(name) => Err(NoLayout(format!("the order of `{name}` is not derived"))),
            None => Ok(()),
        }
    }
}

/// Why a type has no [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoLayout(String);

impl NoLayout {
    /// `T` is a type or encoding that writes its own bytes and does not describe them.
    pub fn hand_written<T: ?Sized>() -> Self {
        Self(format!(
            "`{}` is encoded by hand-written code",
            type_name::<T>()
        ))
    }
}

impl fmt::Display for NoLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no layout: {}", self.0)
    }
}

impl core::error::Error for NoLayout {}
