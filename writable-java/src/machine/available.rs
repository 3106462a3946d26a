//! Code that asks its input how many bytes are left.
//!
//! A layout tests `more` just before a field. So the answer must decide the very next read, or be
//! its length; code that does anything else with it is not followed.

use writable_core::Layout;
use writable_core::layout::Count;

use super::{Action, Machine, Path, Result};
use crate::logic::{Function, Guard, Value};

/// A call of `available` that no read has followed yet.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// Where it was asked.
    guard: Guard,
    /// Where there are bytes left.
    more: Guard,
    answer: Value,
}

impl Machine<'_> {
    /// Where the record has bytes left at this point.
    pub(super) fn has_more(&mut self) -> Guard {
        let here = self.logic.unknown(&[]);
        let more = self.logic.apply(Function::More, here);
        self.logic.equals(more, 1)
    }

    pub fn available(&mut self, path: &Path) -> Value {
        let (more, here) = (self.has_more(), self.logic.unknown(&[]));
        let (some, none) = (
            self.logic.apply(Function::Left, here),
            self.logic.integer(0),
        );
        let answer = self.logic.either(more, some, none);
        let guard = path.guard;
        self.question = Some(Question {
            guard,
            more,
            answer,
        });
        answer
    }

    /// Checks a read against the question before it, and gives the guard under which the record has
    /// bytes left for it. A read of all those bytes becomes `rest`.
    pub(super) fn use_answer(
        &mut self,
        path: &Path,
        layout: &mut Layout,
        action: &mut Action,
    ) -> Result<Option<Guard>> {
        let Some(Question {
            guard,
            more,
            answer,
        }) = self.question.filter(|_| path.guard != Guard::NEVER)
        else {
            return Ok(None);
        };
        let is_rest =
            matches!(*action, Action::Bytes(count) if count == answer) && path.guard == guard;
        if is_rest {
            (*layout, *action) = (Layout::Bytes.counted(Count::Rest), Action::Value);
        } else if path.guard != self.logic.guards.and(guard, more) {
            return Err(
                "it asks how many bytes are left, but not just whether its next field is there"
                    .into(),
            );
        }
        self.question = None;
        Ok((!is_rest).then_some(more))
    }
}
