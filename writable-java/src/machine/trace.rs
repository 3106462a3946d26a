//! The record of what code reads.

use writable_core::Layout;

use super::{Machine, Path, Result};
use crate::bytecode::{Name, Site};
use crate::logic::{Guard, Term, Value};

/// The most reads in one method or loop, with all that it calls.
const MAX_STEPS: usize = 4096;

/// Reads in the order of the bytes.
#[derive(Clone)]
pub(crate) struct Trace {
    pub steps: Vec<Step>,
    /// Where the code throws. It does not matter what a layout says of such records.
    pub failed: Guard,
    /// Whether an exception's class or message speaks of a version.
    pub mentions_version: bool,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub guard: Guard,
    /// The [`Term::Read`] that it gives.
    pub read: Value,
    pub action: Action,
    /// The bytes that it decompresses, unless it reads from the record itself.
    pub within: Option<Value>,
    /// Where the record has bytes left, if the code asked that just before.
    pub more: Option<Guard>,
    pub site: Option<Site>,
}

#[derive(Clone)]
pub(crate) enum Action {
    /// Reads a value of the read's layout.
    Value,
    /// Reads this many bytes.
    Bytes(Value),
    /// Reads a value of the class that this string names.
    Instance(Value),
    Loop {
        repeat: Repeat,
        /// What holds within a turn.
        inside: Guard,
        body: Trace,
    },
    /// Reads a varint, but has not been shown to make its number of it.
    Unexplained,
}

#[derive(Clone, Copy)]
pub(crate) enum Repeat {
    Times(Value),
    WhileTrue,
    /// For as long as the record has bytes left.
    WhileMore,
}

/// A value that was stored under a name.
#[derive(Clone)]
pub(crate) struct Note {
    pub value: Value,
    pub name: Name,
    pub is_local: bool,
    /// How many calls deep.
    pub depth: usize,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub steps: usize,
    pub failed: Guard,
    notes: usize,
    pub passed: usize,
    entries: usize,
}

impl Trace {
    pub fn new() -> Self {
        let (steps, failed) = (Vec::new(), Guard::NEVER);
        Self {
            steps,
            failed,
            mentions_version: false,
        }
    }

    /// Every step, those in loops too.
    pub fn flattened(&self) -> Vec<&Step> {
        let mut all = Vec::new();
        for step in &self.steps {
            all.push(step);
            if let Action::Loop { body, .. } = &step.action {
                all.extend(body.flattened());
            }
        }
        all
    }
}

impl Machine<'_> {
    /// Reads a value of `layout` from `input`.
    pub fn read(&mut self, path: &Path, input: Value, layout: Layout) -> Result<Value> {
        self.record(path, input, layout, Action::Value)
    }

    pub fn record(
        &mut self,
        path: &Path,
        input: Value,
        mut layout: Layout,
        mut action: Action,
    ) -> Result<Value> {
        let input = self.logic.settle(input, path.guard);
        let Term::Input(within) = *self.logic.term(input) else {
            return Err("it reads from something other than its input".into());
        };
        if self.trace.steps.len() == MAX_STEPS {
            return Err("it reads too many fields".into());
        }
        let more = self.use_answer(path, &mut layout, &mut action)?;
        let read = self.logic.new_read(layout);
        self.logic
            .read_mut(read)
            .into_iter()
            .for_each(|x| x.depth = self.calls);
        if path.guard != Guard::NEVER {
            let (guard, site) = (path.guard, self.site.clone());
            self.trace.steps.push(Step {
                guard,
                read,
                action,
                within,
                more,
                site,
            });
        }
        Ok(read)
    }

    /// Makes one read of `layout` out of the last ones, if they are `parts`.
    pub fn reread(&mut self, parts: &[(Value, Layout)], layout: Layout) -> Option<Value> {
        let first = self.trace.steps.len().checked_sub(parts.len())?;
        let steps = &self.trace.steps[first..];
        let is_part = |(step, (read, layout)): (&Step, &(Value, Layout))| {
            (step.read, step.guard, step.within) == (*read, steps[0].guard, steps[0].within)
                && self.logic.layout(*read) == Some(layout)
        };
        if !steps.iter().zip(parts).all(is_part) {
            return None;
        }
        let read = self.logic.new_read(layout);
        self.trace.steps.truncate(first + 1);
        self.trace.steps[first].read = read;
        Some(read)
    }

    pub(super) fn note(&mut self, value: Value, name: &Name, is_local: bool) {
        if !matches!(*self.logic.term(value), Term::Integer(_) | Term::Null) {
            let (name, depth) = (name.clone(), self.calls);
            self.notes.push(Note {
                value,
                name,
                is_local,
                depth,
            });
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            steps: self.trace.steps.len(),
            failed: self.trace.failed,
            notes: self.notes.len(),
            passed: self.passed.len(),
            entries: self.entries.len(),
        }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        self.trace.steps.truncate(mark.steps);
        self.trace.failed = mark.failed;
        self.notes.truncate(mark.notes);
        self.passed.truncate(mark.passed);
        self.entries.truncate(mark.entries);
    }
}
