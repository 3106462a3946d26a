//! The paths through one method.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use writable_core::layout::Comparison;

use super::{Machine, Path, Result};
use crate::bytecode::{Method, Op, Operands, Site, signature, size};
use crate::logic::{Guard, Order, Value};

const MAX_STACK: usize = 1024;
pub(super) const INVALID: &str = "its bytecode is not valid";

/// A method's variables and stack. As in the JVM, a `long` or `double` takes two slots.
#[derive(Clone)]
pub(super) struct Frame {
    pub path: Path,
    pub locals: BTreeMap<u16, Value>,
    pub stack: Vec<Value>,
}

/// What became of the paths through a method, or through one turn of a loop.
#[derive(Default)]
pub(super) struct Outcome {
    pub returned: Vec<(Path, Value)>,
    /// The paths that go round the loop again.
    pub again: Option<Frame>,
    /// The paths that leave it, by where they go.
    pub left: BTreeMap<usize, Frame>,
}

impl Frame {
    pub fn push(&mut self, value: Value, size: usize) {
        self.stack.extend(std::iter::repeat_n(value, size));
    }

    pub fn take(&mut self, size: usize) -> Result<Vec<Value>> {
        let start = self.stack.len().checked_sub(size).ok_or(INVALID)?;
        Ok(self.stack.split_off(start))
    }
}

impl Machine<'_> {
    /// Follows `method`. `arguments` has a value for each slot.
    pub fn run(
        &mut self,
        path: &mut Path,
        method: &Rc<Method>,
        arguments: &[Value],
    ) -> Result<Value> {
        let frame = Frame {
            path: Path {
                guard: path.guard,
                heap: std::mem::take(&mut path.heap),
            },
            locals: (0..).zip(arguments.iter().copied()).collect(),
            stack: Vec::new(),
        };
        let site = self.site.clone();
        self.calls += 1;
        let outcome = self.deeper(|machine| machine.run_region(method, None, frame));
        self.calls -= 1;
        self.site = site;
        Ok(self.gather(path, outcome?.returned))
    }

    /// Follows the whole method, or one turn of the loop that starts at `head`.
    pub(super) fn run_region(
        &mut self,
        method: &Rc<Method>,
        head: Option<usize>,
        frame: Frame,
    ) -> Result<Outcome> {
        let flow = &method.flow;
        let body = head.map(|x| &flow.loops[&x]);
        let mut outcome = Outcome::default();
        let mut pending = BTreeMap::from([((0, head.unwrap_or(0)), frame)]);
        while let Some(((_, index), frame)) = pending.pop_first() {
            let site = Site {
                method: method.clone(),
                index,
            };
            let was_recovering = self.is_recovering;
            self.is_recovering |= method.recoveries(index).next().is_some();
            let next =
                match flow.loops.contains_key(&index) && head != Some(index) && flow.returns[index]
                {
                    true => self.deeper(|machine| machine.run_loop(method, index, frame)),
                    false => self.step(&site, frame, &mut outcome),
                };
            self.is_recovering = was_recovering;
            for (target, frame) in next.map_err(|stop| stop.at(Some(&site)))? {
                if frame.path.guard == Guard::NEVER {
                    continue;
                }
                // A path that can only throw is ended here, and does not count as a way out.
                let is_inside =
                    |body: &BTreeSet<_>| body.contains(&target) || !flow.returns[target];
                if Some(target) == head {
                    outcome.again = Some(self.join(outcome.again.take(), frame)?);
                } else if !body.is_none_or(is_inside) {
                    let joined = self.join(outcome.left.remove(&target), frame)?;
                    outcome.left.insert(target, joined);
                } else if flow.rank[target] > flow.rank[index] || !flow.returns[target] {
                    let key = (flow.rank[target], target);
                    let joined = self.join(pending.remove(&key), frame)?;
                    pending.insert(key, joined);
                } else {
                    return Err(super::Stop::from("its loops are too tangled").at(Some(&site)));
                }
            }
        }
        Ok(outcome)
    }

    pub(super) fn join(&mut self, earlier: Option<Frame>, frame: Frame) -> Result<Frame> {
        let Some(mut joined) = earlier else {
            return Ok(frame);
        };
        if joined.stack.len() != frame.stack.len() {
            return Err(INVALID.into());
        }
        joined
            .locals
            .retain(|slot, _| frame.locals.contains_key(slot));
        let locals = joined
            .locals
            .iter_mut()
            .map(|(slot, x)| (x, frame.locals[slot]));
        for (value, other) in locals.chain(joined.stack.iter_mut().zip(frame.stack)) {
            if *value != other {
                *value = self
                    .logic
                    .choice([(joined.path.guard, *value), (frame.path.guard, other)]);
            }
        }
        joined.path = self.merge(joined.path, frame.path);
        Ok(joined)
    }

    /// A copy of `frame`, for those of its paths where `guard` holds.
    pub(super) fn fork(&mut self, frame: &Frame, guard: Guard) -> Option<Frame> {
        let guard = self.logic.guards.and(frame.path.guard, guard);
        (guard != Guard::NEVER).then(|| {
            self.logic
                .guards
                .spend((frame.locals.len() + frame.stack.len()) / 8);
            let heap = self.copy(&frame.path.heap);
            let (locals, stack) = (frame.locals.clone(), frame.stack.clone());
            Frame {
                path: Path { guard, heap },
                locals,
                stack,
            }
        })
    }

    /// Follows one instruction, and gives the paths that go on from it.
    fn step(
        &mut self,
        site: &Site,
        mut frame: Frame,
        outcome: &mut Outcome,
    ) -> Result<Vec<(usize, Frame)>> {
        let (method, index) = (&site.method, site.index);
        self.logic.guards.spend(method.cost());
        self.fuel = self.fuel.saturating_sub(1);
        self.check_limits()?;
        if frame.stack.len() > MAX_STACK {
            return Err(INVALID.into());
        }
        if !method.flow.returns[index] {
            self.trace.mentions_version |= method.complains_of_version(index);
            return self
                .throw(&mut frame.path, Guard::ALWAYS)
                .map(|()| Vec::new());
        }
        let mut next = self.enter_try(site, &mut frame)?;
        let mut branches = Vec::new();
        let rest = match &method.ops[index] {
            Op::Return(size) => {
                let value = frame
                    .take(*size)?
                    .pop()
                    .unwrap_or_else(|| self.logic.null());
                outcome.returned.push((frame.path, value));
                return Ok(next);
            }
            Op::Goto(target) => *target,
            &Op::If(operands, comparison, target) => {
                branches.push((target, self.condition(&mut frame, operands, comparison)?));
                index + 1
            }
            Op::Switch(cases, default) => {
                let value = self.pop(&mut frame, 1)?;
                branches.extend(
                    cases
                        .iter()
                        .map(|x| (x.1, self.logic.equals(value, x.0.into()))),
                );
                *default
            }
            _ => {
                self.compute(site, &mut frame)?;
                index + 1
            }
        };
        next.extend(self.branch(&mut frame, branches));
        next.push((rest, frame));
        Ok(next)
    }

    /// Splits off the paths that take each branch.
    fn branch(&mut self, frame: &mut Frame, branches: Vec<(usize, Guard)>) -> Vec<(usize, Frame)> {
        let taken = branches.into_iter().filter_map(|(target, guard)| {
            let taken = self.fork(frame, guard)?;
            frame.path.guard = self.logic.guards.and_not(frame.path.guard, guard);
            Some((target, taken))
        });
        taken.collect()
    }

    /// A layout describes records that are read with no exception, unless the code expects one.
    fn enter_try(&mut self, site: &Site, frame: &mut Frame) -> Result<Vec<(usize, Frame)>> {
        let method = &site.method;
        let mut caught = Vec::new();
        for handler in method
            .recoveries(site.index)
            .filter(|x| x.covers.start == site.index)
        {
            let holds_input = |op: &Op| match op {
                Op::Load(slot, _) => frame
                    .locals
                    .get(slot)
                    .is_some_and(|&x| self.logic.holds_input(x)),
                _ => false,
            };
            if method.handling(handler).any(holds_input) {
                return Err("it reads on after catching an exception".into());
            }
            if handler.class.as_deref() == Some("java/io/EOFException") {
                let more = self.has_more();
                let has_ended = self.logic.guards.not(more);
                caught.extend(self.branch(frame, vec![(handler.start, has_ended)]));
            }
        }
        for (_, frame) in &mut caught {
            frame.stack = vec![self.logic.unknown(&[])];
        }
        Ok(caught)
    }

    pub(super) fn pop(&mut self, frame: &mut Frame, size: usize) -> Result<Value> {
        let value = frame.take(size)?.pop().ok_or(INVALID)?;
        Ok(self.logic.settle(value, frame.path.guard))
    }

    pub(super) fn pop_arguments(
        &mut self,
        frame: &mut Frame,
        descriptor: &str,
    ) -> Result<Vec<Value>> {
        let kinds = signature(descriptor).0.into_iter().rev();
        let mut arguments = kinds
            .map(|x| self.pop(frame, size(x)))
            .collect::<Result<Vec<_>>>()?;
        arguments.reverse();
        Ok(arguments)
    }

    fn condition(
        &mut self,
        frame: &mut Frame,
        operands: Operands,
        comparison: Comparison,
    ) -> Result<Guard> {
        let b = match operands {
            Operands::WithZero => self.logic.integer(0),
            Operands::WithNull => self.logic.null(),
            Operands::Integers | Operands::References => self.pop(frame, 1)?,
        };
        let a = self.pop(frame, 1)?;
        if let Operands::WithZero | Operands::Integers = operands {
            let relation = self.logic.relate(Order::Signed, a, b);
            return Ok(self.logic.holds(relation, comparison));
        }
        let is_same = self.logic.is_same(a, b);
        Ok(match comparison {
            Comparison::Equal => is_same,
            _ => self.logic.guards.not(is_same),
        })
    }
}
