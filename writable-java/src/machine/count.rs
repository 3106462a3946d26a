//! How many turns a loop takes.

use std::collections::BTreeMap;

use writable_core::Layout;

use super::execute::Frame;
use super::loops::{Carried, Exits, Place, Turn};
use super::{Action, Machine, Repeat, Result, Slot, Step};
use crate::bytecode::{Operator, Width};
use crate::logic::{Guard, Order, Term, Value, Variable};

const UNCOUNTED: &str = "the number of turns of a loop that reads is not known";

/// `constant + step * turn`, plus multiples of other values.
#[derive(Default)]
struct Linear {
    constant: i128,
    step: i128,
    others: BTreeMap<Value, i128>,
}

impl Machine<'_> {
    /// Records a loop that reads as one step, and brings `exit` up to date.
    pub(super) fn record_loop(
        &mut self,
        mut turn: Turn,
        again: Guard,
        exit: &mut Frame,
    ) -> Result<()> {
        let first = turn.trace.steps[0].clone();
        if turn.trace.steps.iter().any(|x| x.within != first.within) {
            return Err("a loop reads from several inputs".into());
        }
        let leave = exit.path.guard;
        let (repeat, stay, is_tested_first) = (self.while_true(&mut turn, &first, again, leave))
            .map(|stay| (Repeat::WhileTrue, stay, true))
            .or_else(|| {
                Some((
                    Repeat::WhileMore,
                    self.while_more(&turn, again, leave)?,
                    true,
                ))
            })
            .or_else(|| self.counted(&turn, again, leave))
            .ok_or(UNCOUNTED)?;
        self.find_deltas(&turn, stay);
        let inside = self.logic.guards.and(turn.entry, stay);
        let read = self.logic.new_read(Layout::Null);
        if let Repeat::Times(count) = repeat {
            self.lengths.insert(read, count);
            for (place, carried) in turn.carried.iter().filter(|_| is_tested_first) {
                let is_counter = |x| {
                    turn.carried
                        .values()
                        .any(|c| c.current == x && self.counts_turns(c))
                };
                let last = match (place, &*self.logic.term(carried.next)) {
                    (Place::Slot(_, Slot::Length), _) if self.counts_turns(carried) => count,
                    (Place::Slot(_, Slot::Rest), &Term::Stored(earlier, index, element))
                        if earlier == carried.current && is_counter(index) =>
                    {
                        self.logic.value(Term::Each(read, element))
                    }
                    _ => continue,
                };
                self.set_at(exit, place, last);
            }
        }
        exit.path.guard = turn.entry;
        self.trace.steps.push(Step {
            guard: turn.entry,
            read,
            action: Action::Loop {
                repeat,
                inside,
                body: turn.trace,
            },
            more: None,
            ..first
        });
        Ok(())
    }

    /// For `while (in.readBoolean())`, takes that read out and gives the guard for staying.
    fn while_true(
        &mut self,
        turn: &mut Turn,
        first: &Step,
        again: Guard,
        exit: Guard,
    ) -> Option<Guard> {
        if self.logic.layout(first.read) != Some(&Layout::Boolean) || first.guard != turn.entry {
            return None;
        }
        let stay = self.logic.equals(first.read, 1);
        let mut later = turn.trace.steps[1..].iter().map(|x| x.guard).chain([again]);
        let guards = &mut self.logic.guards;
        (guards.excludes(exit, stay) && later.all(|x| guards.implies(x, stay))).then(|| {
            turn.trace.steps.remove(0);
            stay
        })
    }

    /// For `while (in.available() > 0)`, the guard for staying.
    fn while_more(&mut self, turn: &Turn, again: Guard, exit: Guard) -> Option<Guard> {
        let (first, guards) = (&turn.trace.steps[0], &mut self.logic.guards);
        let stay = first
            .more
            .filter(|&x| first.guard == guards.and(turn.entry, x))?;
        let mut later = turn.trace.steps.iter().map(|x| x.guard).chain([again]);
        (guards.excludes(exit, stay) && later.all(|x| guards.implies(x, stay))).then_some(stay)
    }

    /// The count, what holds in every turn, and whether the test comes before the reads.
    fn counted(&mut self, turn: &Turn, again: Guard, exit: Guard) -> Option<(Repeat, Guard, bool)> {
        let mut tested = self.logic.guards.variables(exit).into_iter();
        let (variable, stay, count) = tested.find_map(|variable| {
            let leave = self.logic.guards.forget(exit, |x| x != variable);
            let stay = self.logic.guards.not(leave);
            let count = self
                .logic
                .guards
                .implies(again, stay)
                .then(|| self.solve(turn, variable, stay))??;
            Some((variable, stay, count))
        })?;
        let guards: Vec<_> = turn.trace.steps.iter().map(|x| x.guard).collect();
        let is_tested_first = guards.iter().all(|&x| self.logic.guards.implies(x, stay));
        let stay = if is_tested_first { stay } else { Guard::ALWAYS };
        for guard in guards {
            // No read may depend on which turn this is.
            let any_turn = self.logic.guards.forget(guard, |x| x == variable);
            let passed = self.logic.guards.and_not(stay, turn.trace.failed);
            self.logic
                .guards
                .agree(guard, any_turn, passed)
                .then_some(())?;
        }
        let constant = count.constant + i128::from(!is_tested_first);
        let count = match Vec::from_iter(count.others)[..] {
            [] => self.logic.integer(i64::try_from(constant.max(0)).ok()?),
            [(count, 1)] if constant == 0 => count,
            _ => return None,
        };
        // A `do` loop takes a turn even when the count is 0.
        let is_empty = self.logic.at_most(count, 0);
        (is_tested_first || self.logic.guards.excludes(turn.entry, is_empty)).then_some((
            Repeat::Times(count),
            stay,
            is_tested_first,
        ))
    }

    /// The first turn in which `stay`, a test of `variable`, fails.
    fn solve(&mut self, turn: &Turn, variable: Variable, stay: Guard) -> Option<Linear> {
        let mut gap = Linear::default();
        let is_sign = match *self.logic.term(variable.value) {
            Term::Compare(Order::Signed, a, b) => {
                self.add_linear(&mut gap, turn, a, 1, 8)?;
                self.add_linear(&mut gap, turn, b, -1, 8).map(|()| true)?
            }
            _ => self
                .add_linear(&mut gap, turn, variable.value, 1, 8)
                .map(|()| false)?,
        };
        let spans = self
            .logic
            .guards
            .spans(stay, variable, (i64::MIN, i64::MAX));
        let end = match (&spans[..], gap.step) {
            (&[(i64::MIN, most)], 1) => i128::from(most) + 1,
            (&[(least, i64::MAX)], -1) => i128::from(least) - 1,
            (&[(i64::MIN, most), (least, i64::MAX)], 1 | -1) if least.abs_diff(most) == 2 => {
                i128::from(most) + 1
            }
            _ => return None,
        };
        gap.others.retain(|_, factor| *factor != 0);
        (!is_sign || end.abs() <= 1).then(|| Linear {
            constant: (end - gap.constant) * gap.step,
            step: 0,
            others: gap
                .others
                .iter()
                .map(|(&x, factor)| (x, -factor * gap.step))
                .collect(),
        })
    }

    fn add_linear(
        &mut self,
        sum: &mut Linear,
        turn: &Turn,
        value: Value,
        factor: i128,
        depth: u8,
    ) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        if let Some(carried) = turn.carried.values().find(|x| x.current == value) {
            sum.step += factor * i128::from(self.stride(carried)?);
            return self.add_linear(sum, turn, carried.first, factor, depth);
        }
        match *self.logic.term(value) {
            Term::Integer(number) => sum.constant += factor * i128::from(number),
            Term::Binary(operator @ (Operator::Add | Operator::Subtract), _, a, b) => {
                self.add_linear(sum, turn, a, factor, depth)?;
                self.add_linear(
                    sum,
                    turn,
                    b,
                    if operator == Operator::Add {
                        factor
                    } else {
                        -factor
                    },
                    depth,
                )?;
            }
            _ => *sum.others.entry(value).or_default() += factor,
        }
        Some(())
    }

    /// What each turn adds to a counter.
    fn stride(&self, carried: &Carried) -> Option<i64> {
        match *self.logic.term(carried.next) {
            Term::Binary(Operator::Add, _, current, by) if current == carried.current => {
                self.logic.constant(by)
            }
            _ => None,
        }
    }

    fn counts_turns(&self, carried: &Carried) -> bool {
        self.logic.constant(carried.first) == Some(0) && self.stride(carried) == Some(1)
    }

    /// Marks each number that is only used to add to a running sum, where the sums are kept.
    fn find_deltas(&mut self, turn: &Turn, stay: Guard) {
        let inside = self.logic.guards.and(turn.entry, stay);
        let inside = self.logic.guards.and_not(inside, turn.trace.failed);
        for (place, carried) in &turn.carried {
            let Term::Binary(Operator::Add, width, a, b) = *self.logic.term(carried.next) else {
                continue;
            };
            let read = if a == carried.current { b } else { a };
            let passed = &self.passed[turn.passed..];
            if let (Place::Local(_), Some(0)) = (place, self.logic.constant(carried.first))
                && [a, b].contains(&carried.current)
                && passed.contains(&carried.next)
                && !passed.contains(&read)
                && self.logic.range(read) == width.range()
                && turn
                    .trace
                    .steps
                    .iter()
                    .any(|x| x.read == read && self.logic.guards.implies(inside, x.guard))
                && let Some(read) = self.logic.read_mut(read)
                && let Layout::Integer(integer) = read.layout
            {
                read.layout = Layout::Delta(integer);
                read.receiver = Some(carried.next);
            }
        }
    }

    /// Ends a loop that compares two lists that were read, element by element.
    ///
    /// The one element that each list has here stands for the first pair that ends the loop, or for
    /// a pair that does not if there is none.
    pub(super) fn compare_elements(
        &mut self,
        turn: &Turn,
        index: Value,
        again: Guard,
        exits: &mut Exits,
    ) -> Result<()> {
        const UNKNOWN: &str = "a loop over lists is not a comparison of their elements in turn";
        let mut bounds = Vec::new();
        let mut stay = Guard::ALWAYS;
        let mut tests = self.logic.guards.variables(again);
        tests.retain(|x| self.logic.term(x.value).operands().contains(&index));
        for test in &tests {
            let bound = self
                .logic
                .term(test.value)
                .operands()
                .into_iter()
                .find(|&x| x != index)
                .ok_or(UNKNOWN)?;
            let is_below = self.logic.relate(Order::Signed, index, bound).less;
            stay = self.logic.guards.and(stay, is_below);
            match *self.logic.term(bound) {
                Term::Binary(Operator::Minimum, Width::Int, a, b) => bounds.extend([a, b]),
                _ => bounds.push(bound),
            }
        }
        let goes_on = self.logic.guards.forget(again, |x| tests.contains(&x));
        let mut walked = std::mem::take(&mut self.walked);
        for lengths in [&mut bounds, &mut walked] {
            lengths.sort();
            lengths.dedup();
        }
        let is_counter = turn
            .carried
            .values()
            .any(|x| x.current == index && self.counts_turns(x));
        if !is_counter || bounds != walked || self.logic.guards.and(goes_on, stay) != again {
            return Err(UNKNOWN.into());
        }
        let mut taken = Guard::NEVER;
        for (_, frame) in exits {
            let guards = &mut self.logic.guards;
            let [early, late] = [
                guards.and(frame.path.guard, stay),
                guards.and_not(frame.path.guard, stay),
            ];
            let [early, late] = [early, late].map(|x| guards.forget(x, |x| tests.contains(&x)));
            let late = guards.and(late, goes_on);
            frame.path.guard = guards.or(early, late);
            if early != Guard::NEVER && late != Guard::NEVER
                || !guards.excludes(taken, frame.path.guard)
            {
                return Err(UNKNOWN.into());
            }
            taken = guards.or(taken, frame.path.guard);
        }
        Ok(())
    }
}
