//! Loops: unrolled where their turns are known, and otherwise followed once for all turns.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use super::execute::{Frame, Outcome};
use super::{Machine, Result, Slot, Trace};
use crate::bytecode::Method;
use crate::logic::{Guard, Term, Value};

/// The most turns that are unrolled.
const MAX_TURNS: usize = 300;

pub(super) type Exits = Vec<(usize, Frame)>;

/// Where a value is kept from one turn to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Local(u16),
    Stack(usize),
    Slot(Value, Slot),
}

/// A value that changes from turn to turn.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    pub first: Value,
    /// What stands for it at the start of any turn.
    pub current: Value,
    pub next: Value,
}

/// One turn that stands for all.
pub(super) struct Turn {
    pub entry: Guard,
    pub carried: BTreeMap<Place, Carried>,
    pub outcome: Outcome,
    pub trace: Trace,
    /// Where its values start in [`Machine::passed`].
    pub passed: usize,
    /// The counter by which it took elements from lists that were read.
    pub index: Option<Value>,
}

impl Machine<'_> {
    pub(super) fn run_loop(
        &mut self,
        method: &Rc<Method>,
        head: usize,
        entry: Frame,
    ) -> Result<Exits> {
        let mark = self.mark();
        let Some(frame) = self.fork(&entry, Guard::ALWAYS) else {
            return Ok(Vec::new());
        };
        let first = self
            .run_region(method, Some(head), frame)
            .inspect_err(|_| self.rewind(mark))?;
        let Some(again) = &first.again else {
            return Ok(first.left.into_iter().collect());
        };
        let changed = self.changes(&entry, again);
        let has_read = self.trace.steps.len() > mark.steps;
        let is_certain = first.left.is_empty();
        if let Some(start) = self.varint_start(mark.steps, again.path.guard) {
            let exits = self.unroll_varint(method, head, first, start);
            let mut exits = exits.inspect_err(|_| self.rewind(mark))?;
            // Only a varint that is too long fails to get there, and a layout refuses that too.
            // Left in, the tests of its bytes would be a part of every later guard.
            if let [(_, exit)] = &mut exits[..] {
                (exit.path.guard, self.trace.failed) = (entry.path.guard, mark.failed);
            }
            return Ok(exits);
        }
        if is_certain
            && !has_read
            && let Ok(Some(exits)) = self.unroll(method, head, first)
            && self.trace.steps.len() == mark.steps
        {
            return Ok(exits);
        }
        self.rewind(mark);
        if self.is_glancing {
            return Err("a loop cannot be followed".into());
        }
        let summary = self
            .any_turn(method, head, &entry, changed)
            .and_then(|x| self.summarize(x));
        summary.or_else(|stop| {
            self.rewind(mark);
            let again = Some(entry).filter(|_| is_certain);
            let start = Outcome {
                again,
                ..Outcome::default()
            };
            let exits = self
                .unroll(method, head, start)
                .ok()
                .flatten()
                .filter(|_| is_certain);
            exits.ok_or(stop).inspect_err(|_| self.rewind(mark))
        })
    }

    /// Takes turn after turn, for as long as it is certain whether another follows.
    fn unroll(
        &mut self,
        method: &Rc<Method>,
        head: usize,
        mut last: Outcome,
    ) -> Result<Option<Exits>> {
        for _ in 0..MAX_TURNS {
            match last.again {
                None => return Ok(Some(last.left.into_iter().collect())),
                Some(frame) if last.left.is_empty() => {
                    last = self.run_region(method, Some(head), frame)?
                }
                Some(_) => break,
            }
        }
        Ok(None)
    }

    /// The places that differ after a turn, with their new values.
    fn changes(&mut self, before: &Frame, after: &Frame) -> Vec<(Place, Value)> {
        let locals = before.locals.keys().map(|&x| Place::Local(x));
        let mut places: Vec<_> = locals
            .chain((0..before.stack.len()).map(Place::Stack))
            .collect();
        places.retain(|x| self.value_at(before, x) != self.value_at(after, x));
        for (object, slot) in self.differences(&before.path.heap, &after.path.heap) {
            places.push(Place::Slot(
                object,
                if let Slot::Element(_) = slot {
                    Slot::Rest
                } else {
                    slot
                },
            ));
        }
        places
            .into_iter()
            .map(|x| (x.clone(), self.value_at(after, &x)))
            .collect()
    }

    fn value_at(&mut self, frame: &Frame, place: &Place) -> Value {
        let value = match place {
            Place::Local(slot) => frame.locals.get(slot).copied(),
            Place::Stack(index) => frame.stack.get(*index).copied(),
            Place::Slot(object, slot) => {
                let slots = self.object(&frame.path.heap, *object);
                slots.and_then(|x| x.get(slot).copied())
            }
        };
        value.unwrap_or_else(|| self.logic.unknown(&[]))
    }

    pub(super) fn set_at(&mut self, frame: &mut Frame, place: &Place, value: Value) {
        match place {
            Place::Local(slot) => drop(frame.locals.insert(*slot, value)),
            Place::Stack(index) => frame
                .stack
                .iter_mut()
                .skip(*index)
                .take(1)
                .for_each(|x| *x = value),
            Place::Slot(object, slot) => {
                if let Some(slots) = self.slots_mut(&mut frame.path.heap, *object) {
                    slots.insert(slot.clone(), value);
                }
            }
        }
    }

    /// Follows a turn in which all that changes is unknown, until that uncovers no more changes.
    fn any_turn(
        &mut self,
        method: &Rc<Method>,
        head: usize,
        entry: &Frame,
        mut changed: Vec<(Place, Value)>,
    ) -> Result<Turn> {
        let mark = self.mark();
        let mut start = entry.clone();
        let mut carried = BTreeMap::new();
        loop {
            for (place, next) in changed {
                carried
                    .entry(place)
                    .or_insert_with_key(|place| self.carry(&mut start, place, next));
            }
            let zero = self.logic.integer(0);
            let outer_counters = self.counters.len();
            let counters = carried.values().filter(|x| x.first == zero);
            self.counters.extend(counters.map(|x| (x.current, false)));
            let outer = mem::replace(&mut self.trace, Trace::new());
            let outcome = self.run_region(method, Some(head), start.clone());
            let trace = mem::replace(&mut self.trace, outer);
            let mut chosen = self.counters.split_off(outer_counters);
            chosen.retain(|x| x.1);
            let outcome = outcome?;

            let again = outcome.again.as_ref().ok_or("a loop cannot be followed")?;
            changed = self.changes(&start, again);
            if chosen.len() > 1 {
                return Err("a loop walks over lists with several counters".into());
            }
            if changed.iter().all(|x| carried.contains_key(&x.0)) {
                for (place, value) in &mut carried {
                    value.next = self.value_at(again, place);
                    self.keep(value.current, &[value.next]);
                    if let Place::Slot(object, Slot::Rest) = place {
                        let slots = self.object(&again.path.heap, *object).unwrap_or_default();
                        let elements = slots.iter().filter(|x| matches!(x.0, Slot::Element(_)));
                        self.keep(value.current, &elements.map(|x| *x.1).collect::<Vec<_>>());
                    }
                }
                let (entry, passed) = (entry.path.guard, mark.passed);
                let index = chosen.first().map(|x| x.0);
                return Ok(Turn {
                    entry,
                    carried,
                    outcome,
                    trace,
                    passed,
                    index,
                });
            }
            self.rewind(mark);
        }
    }

    fn carry(&mut self, frame: &mut Frame, place: &Place, next: Value) -> Carried {
        let pooled = match place {
            Place::Slot(array, Slot::Rest) => self.pool_elements(&mut frame.path.heap, *array),
            _ => None,
        };
        let first = pooled.unwrap_or_else(|| self.value_at(frame, place));
        let first = self.logic.settle(first, frame.path.guard);
        let arms = self.logic.arms(next, Guard::ALWAYS);
        // A Writable that every turn reads into stays fit to be read into.
        let is_own = |x: &(Guard, Value)| matches!((&*self.logic.term(x.1), place), (Term::Part(_, from), Place::Slot(owner, _)) if from.last() == Some(owner));
        let current = match (place, arms.iter().any(is_own)) {
            (&Place::Slot(owner, _), true) => self
                .logic
                .value(Term::Part(self.logic.fresh(), vec![first, owner])),
            _ => self.logic.unknown(&[first]),
        };
        self.set_at(frame, place, current);
        Carried {
            first,
            current,
            next,
        }
    }

    fn summarize(&mut self, mut turn: Turn) -> Result<Exits> {
        let again = turn
            .outcome
            .again
            .take()
            .ok_or("a loop cannot be followed")?;
        let mut exits: Exits = mem::take(&mut turn.outcome.left).into_iter().collect();
        for (_, frame) in &mut exits {
            frame.path.heap.adopt(&again.path.heap);
        }
        if !turn.trace.steps.is_empty() {
            let [(_, exit)] = &mut exits[..] else {
                return Err("a loop that reads has several ways out, or none".into());
            };
            self.record_loop(turn, again.path.guard, exit)?;
        } else if let Some(index) = turn.index {
            self.compare_elements(&turn, index, again.path.guard, &mut exits)?;
        } else {
            // What is carried stands for the last turn, which does not go round again.
            let impossible = self.logic.guards.or(again.path.guard, turn.trace.failed);
            self.trace.failed = self.logic.guards.or(self.trace.failed, impossible);
        }
        Ok(exits)
    }
}
