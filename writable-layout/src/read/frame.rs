//! The state of the walk within one class.

use writable_core::{Cursor, Error, Input, Result};

use crate::plan::{self, Node, Program, Slots, with_slots};

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub program: &'a Program,
    pub slots: &'a Slots,
    /// Nothing follows the class in the record.
    pub is_last: bool,
    /// The bytes have been read once, so a `delta` outside any list here is in its sum already.
    pub is_replay: bool,
    /// How many `fit` versions are being tried around it.
    pub tries: u8,
    /// It is inside a named class, and not the layout's root.
    pub is_inside: bool,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn root(program: &'a Program, slots: &'a Slots) -> Self {
        Self {
            program,
            slots,
            is_last: true,
            is_replay: false,
            tries: 0,
            is_inside: false,
        }
    }

    /// The frame of a class inside a container.
    pub fn member(program: &'a Program, slots: &'a Slots, tries: u8) -> Self {
        Self {
            is_last: false,
            is_inside: true,
            tries,
            ..Self::root(program, slots)
        }
    }

    /// Runs `read` on the root of the class that `node` calls, in a frame of its own.
    pub fn call<'de>(
        &self,
        node: &Node,
        call: plan::Call,
        input: &mut Cursor<'de>,
        read: &mut dyn FnMut(&Node, &mut Cursor<'de>, &Frame<'_>) -> Result<()>,
    ) -> Result<()> {
        let class = &self.program.classes[call.class];
        with_slots(class.slots, |slots| {
            let frame = Frame {
                slots,
                is_last: self.is_last && node.is_last,
                is_replay: false,
                is_inside: true,
                ..*self
            };
            plan::nested(call.levels, input, &mut |input| {
                read(&class.root, input, &frame)
            })
        })
    }

    /// The frame for the elements of a list, which are read afresh.
    #[inline(always)]
    pub fn in_list(&self) -> Self {
        Self {
            is_replay: false,
            ..*self
        }
    }

    /// Each `fit` inside another multiplies the passes over the bytes.
    pub fn in_fit(&self, input: &Cursor<'_>) -> Result<Self> {
        const MAX_TRIES: u8 = 3;

        if self.tries >= MAX_TRIES {
            let message = format!("`fit` versions nested more than {MAX_TRIES} deep");
            return Err(Error::custom(message).at(input.offset()));
        }
        let tries = self.tries + 1;
        Ok(Self { tries, ..*self })
    }
}
