//! A value of a class that the bytes name: in a map, a tuple, an object or an `instance`.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::LazyLock;

use writable_core::{Cursor, Error, ErrorKind, Input, Options, Result};
use writable_std::wire::Builtin;
use writable_std::{Class, ClassName, Registry, Value};

use super::{Frame, Part, Validate, What, container, walk_any};
use crate::RuntimeLayout;
use crate::events::{Consumer, Interest, Str};
use crate::plan::{self, Charset, Count, Node, Op, Program, with_slots};

/// The plan of one of Hadoop's classes.
#[inline]
pub(crate) fn builtin_plan(builtin: Builtin) -> &'static Program {
    static PLANS: LazyLock<Vec<Program>> = LazyLock::new(|| {
        let plans = Builtin::ALL
            .iter()
            .map(|builtin| plan::compile(&builtin.layout()));
        plans
            .map(|plan| plan.expect("one word is a layout"))
            .collect()
    });
    &PLANS[builtin as usize]
}

pub(crate) enum Member<'o> {
    Builtin(Builtin),
    Other(Held<'o>),
}

/// A `Cow` that is small, because a member is moved for every key and value of a map.
pub(crate) enum Held<'o> {
    Borrowed(&'o Class),
    Owned(Box<Class>),
}

impl Deref for Held<'_> {
    type Target = Class;

    fn deref(&self) -> &Class {
        match self {
            Self::Borrowed(class) => class,
            Self::Owned(class) => class,
        }
    }
}

impl<'o> Member<'o> {
    /// The class of this name, which the registry in `options` must know.
    pub fn named(name: &str, options: &'o Options) -> Result<Self> {
        match Builtin::named(name.as_bytes()) {
            Some(builtin) => Ok(Self::Builtin(builtin)),
            None => Ok(Self::Other(match Registry::of(options).load(name)? {
                Cow::Borrowed(class) => Held::Borrowed(class),
                Cow::Owned(class) => Held::Owned(Box::new(class)),
            })),
        }
    }

    /// Like [`named`](Self::named), for a name from the input.
    pub fn read(name: &[u8], options: &'o Options) -> Result<Self> {
        match Builtin::named(name) {
            Some(builtin) => Ok(Self::Builtin(builtin)),
            None => Self::named(&ClassName::parse(name)?, options),
        }
    }

    #[inline]
    pub fn class(&self) -> &str {
        match self {
            Self::Builtin(builtin) => builtin.class(),
            Self::Other(class) => class.name(),
        }
    }

    pub fn layout(&self) -> Option<&RuntimeLayout> {
        match self {
            Self::Builtin(_) => None,
            Self::Other(class) => class.layout(),
        }
    }

    pub fn is_tentative(&self) -> bool {
        self.layout().is_some_and(RuntimeLayout::is_tentative)
    }

    /// Reads the value as a map, tuple or object holds it.
    pub fn decode_into(&self, value: &mut Value, input: &mut Cursor<'_>) -> Result<()> {
        match self {
            Self::Builtin(builtin) => builtin.decode_into(value, input),
            Self::Other(class) => class.decode_into(value, input),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn walk<C: Consumer>(
        &self,
        input: &mut Cursor<'_>,
        frame: &Frame<'_>,
        consumer: &mut C,
    ) -> Result<()> {
        match self {
            Self::Builtin(builtin) => match builtin_plan(*builtin).root.op {
                Op::Scalar(scalar) => super::walk_scalar(scalar, input, consumer),
                _ => {
                    let contents = What::Contents(&builtin_plan(*builtin).root);
                    consumer.container(Part::new(contents, input, frame))
                }
            },
            Self::Other(class) => walk_class(class, input, frame, consumer),
        }
    }
}

fn walk_class<C: Consumer>(
    class: &Class,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    let Some(layout): Option<&RuntimeLayout> = class.layout() else {
        let start = input.rest();
        class.check(input)?;
        return consumer.opaque(&start[..start.len() - input.rest().len()]);
    };
    let (program, offset) = (layout.program(), input.offset());
    // A value may not fit its catalogue layout, so the checking pass, which runs before any event
    // is sent, validates it fully.
    let is_on_trial = layout.is_tentative() && C::INTEREST != Interest::Values;
    let result = with_slots(program.slots, |slots| {
        let frame = Frame::member(program, slots, frame.tries);
        plan::nested(
            layout.nesting_cost(),
            input,
            &mut |input| match is_on_trial {
                true => walk_any(&program.root, input, &frame, &mut Validate::strict()),
                false => walk_any(&program.root, input, &frame, consumer),
            },
        )
    });
    result.map_err(|error| match is_on_trial && !error.kind().is_limit() {
        true => Error::new(ErrorKind::UnknownClass(class.name().into())).at(offset),
        false => error,
    })
}

/// Walks an `instance`: the name of a class, and then a value of it.
pub(super) fn instance<C: Consumer>(
    node: &Node,
    count: Count,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    struct Instance(Count, Charset);

    impl container::Contents for Instance {
        fn walk(
            &self,
            input: &mut Cursor<'_>,
            frame: &Frame<'_>,
            to: &mut impl Consumer,
        ) -> Result<()> {
            let offset = input.offset();
            let name = self.0.read_bytes(input, frame.slots)?.unwrap_or_default();
            let member = Member::read(name, input.shared_options()).map_err(|unknown| {
                let text = Str::new(name, self.1, input.offset() - name.len()).to_str();
                text.err().unwrap_or(unknown).at(offset)
            })?;
            input.nested(|input| Part::new(What::Instance(&member), input, frame).feed(to))
        }
    }

    let Op::Instance(_, charset) = node.op else {
        unreachable!("the node is an instance");
    };
    container::or_unknown(
        &Instance(count, charset),
        node.is_last,
        input,
        frame,
        consumer,
    )
}
