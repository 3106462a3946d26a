//! Proving that a loop over bytes reads a varint.
//!
//! The loop is unrolled. Then, for each length that a varint can have, a value is worked out bit by
//! bit as an exclusive or of the bits that were read, and compared with the number that they encode.

use std::rc::Rc;

use foldhash::HashMap;
use writable_core::Layout;
use writable_core::layout::Integer;

use super::execute::Outcome;
use super::loops::Exits;
use super::{Action, Machine, Path, Result, Step};
use crate::bytecode::{Method, Operator, Width};
use crate::logic::{Guard, Term, Value};

const MAX_BYTES: usize = 10;

/// For each bit of a number, the payload bits whose exclusive or it is. [`ONE`] is a constant 1.
type Bits = [u128; 64];
const ONE: u128 = 1 << 127;

/// The varint that was read last.
#[derive(Clone)]
pub(super) struct Varint {
    read: Value,
    /// Each byte, and where it is the last.
    bytes: Vec<(Value, Guard)>,
    /// The read that gave it as a plain number, once that is proved.
    plain: Option<(Value, Width)>,
}

/// A varint of one length.
struct Case<'a> {
    varint: &'a Varint,
    length: usize,
    guard: Guard,
    known: HashMap<Value, Option<Rc<Bits>>>,
}

/// A static method that returns a varint from its input, and does nothing else.
pub(super) struct Reader {
    method: Rc<Method>,
    layout: Layout,
    width: Width,
}

impl Machine<'_> {
    /// Follows a static method whose one parameter is the input. Proving that code reads a varint is
    /// costly, and nested loops follow each call dozens of times, so such a method is followed once.
    pub(super) fn run_reader(
        &mut self,
        path: &mut Path,
        method: &Rc<Method>,
        input: Value,
    ) -> Result<Value> {
        let mut readers = self.varint_readers.iter();
        if let Some(reader) = readers.find(|x| Rc::ptr_eq(&x.method, method))
            && !self.is_recovering
        {
            let (layout, width) = (reader.layout.clone(), reader.width);
            let read = self.read(path, input, layout)?;
            // The caller may go on to undo zigzag coding.
            self.varint = Some(Varint {
                read,
                bytes: vec![(read, Guard::ALWAYS); MAX_BYTES],
                plain: Some((read, width)),
            });
            return Ok(read);
        }
        let (mark, guard, heap) = (self.mark(), path.guard, self.copy(&path.heap));
        let result = self.run(path, method, &[input])?;
        if let Some((read, width)) = self.varint.as_ref().and_then(|x| x.plain)
            && let Some([step]) = self.trace.steps.get(mark.steps..)
            && (step.read, result, step.guard, path.guard) == (read, read, guard, guard)
            && self.differences(&heap, &path.heap).is_empty()
            && let Some(layout) = self.logic.layout(read).cloned()
        {
            let method = method.clone();
            self.varint_readers.push(Reader {
                method,
                layout,
                width,
            });
        }
        Ok(result)
    }

    /// Where the top bit of a step's byte is set, if it reads one.
    fn continues(&mut self, step: &Step) -> Option<Guard> {
        match *self.logic.layout(step.read)? {
            Layout::Byte => Some(self.logic.below(step.read, 0)),
            Layout::UnsignedByte => Some(self.logic.within(step.read, (128, 255))),
            _ => None,
        }
    }

    /// The step of the first byte, if a turn that began at `first` looks like that of a varint.
    pub(super) fn varint_start(&mut self, first: usize, again: Guard) -> Option<usize> {
        let [step] = &self.trace.steps[first..] else {
            return None;
        };
        let step = step.clone();
        let continues = self.continues(&step)?;
        let earlier = first.checked_sub(1).map(|x| self.trace.steps[x].clone());
        if let Some(continues) = earlier.and_then(|x| self.continues(&x))
            && self.logic.guards.implies(step.guard, continues)
        {
            return Some(first - 1);
        }
        self.logic.guards.implies(again, continues).then_some(first)
    }

    pub(super) fn unroll_varint(
        &mut self,
        method: &Rc<Method>,
        head: usize,
        mut turn: Outcome,
        start: usize,
    ) -> Result<Exits> {
        const NOT_ONE: &str = "a loop reads bytes, but not as a varint does";
        self.varint = None;
        let mut left = std::mem::take(&mut turn.left);
        for _ in 0..MAX_BYTES {
            let Some(frame) = turn.again.take() else {
                break;
            };
            turn = self.run_region(method, Some(head), frame)?;
            for (target, frame) in std::mem::take(&mut turn.left) {
                let joined = self.join(left.remove(&target), frame)?;
                left.insert(target, joined);
            }
        }
        if let Some(mut overlong) = turn.again {
            self.fail(&mut overlong.path, Guard::ALWAYS);
        }
        let steps = self.trace.steps.get(start..).unwrap_or_default().to_vec();
        let first = steps.first().ok_or(NOT_ONE)?;
        let (mut bytes, mut expected) = (Vec::new(), first.guard);
        let passed = self.logic.guards.not(self.trace.failed);
        for step in steps.iter().take(MAX_BYTES) {
            let continues = self.continues(step).ok_or(NOT_ONE)?;
            if !self.logic.guards.agree(step.guard, expected, passed) || step.within != first.within
            {
                return Err(NOT_ONE.into());
            }
            bytes.push((step.read, self.logic.guards.and_not(expected, continues)));
            expected = self.logic.guards.and(expected, continues);
        }
        let read = self.logic.new_read(Layout::Null);
        self.trace.steps.truncate(start);
        self.trace.steps.push(Step {
            read,
            action: Action::Unexplained,
            ..first.clone()
        });
        self.varint = Some(Varint {
            read,
            bytes,
            plain: None,
        });
        Ok(left.into_iter().collect())
    }

    /// `value`, or a read of the last varint if that is what it is. `size` is in slots.
    pub(super) fn explain_varint(&mut self, value: Value, size: usize, guard: Guard) -> Value {
        let is_made = matches!(*self.logic.term(value), Term::Binary(..) | Term::Choice(_));
        let last = self.trace.steps.last().map(|x| x.read);
        let varint = self
            .varint
            .as_ref()
            .filter(|x| is_made && (x.plain.is_some() || Some(x.read) == last));
        let Some(mut varint) = varint.cloned() else {
            return value;
        };
        let (width, kinds) = match size {
            1 => (Width::Int, [Integer::VarInt, Integer::ZigZagInt]),
            _ => (Width::Long, [Integer::VarLong, Integer::ZigZagLong]),
        };
        let mut fits = [true; 2];
        for length in 1..=width.bits().div_ceil(7) as usize {
            let ends_here = varint.bytes.get(length - 1).map_or(Guard::NEVER, |x| x.1);
            let guard = self.logic.guards.and(guard, ends_here);
            let mut case = Case {
                varint: &varint,
                length,
                guard,
                known: HashMap::default(),
            };
            let bits = (guard != Guard::NEVER)
                .then(|| self.bits(value, &mut case))
                .flatten();
            let plain = case.number(width);
            let zigzag = (0..64).map(|i| if i + 1 < width.bits() as usize { plain[i + 1] } else { 0 } ^ plain[0]);
            fits[0] &= bits.as_deref() == Some(&plain);
            fits[1] &= bits.is_some_and(|x| x.iter().copied().eq(zigzag));
            if fits == [false; 2] {
                return value;
            }
        }
        if let Some((plain, _)) = varint.plain.filter(|x| fits[0] && x.1 == width) {
            return plain;
        }
        let layout = Layout::Integer(kinds[usize::from(!fits[0])]);
        if self.logic.layout(varint.read) == Some(&layout) {
            return varint.read;
        }
        if Some(varint.read) != last || varint.plain.is_some_and(|x| x != (varint.read, width)) {
            return value;
        }
        let read = self.logic.new_read(layout);
        if let Some(step) = self.trace.steps.last_mut() {
            (step.read, step.action) = (read, Action::Value);
        }
        (varint.read, varint.plain) = (read, varint.plain.or(fits[0].then_some((read, width))));
        self.varint = Some(varint);
        read
    }

    fn bits(&mut self, value: Value, case: &mut Case<'_>) -> Option<Rc<Bits>> {
        if let Some(known) = case.known.get(&value) {
            return known.clone();
        }
        self.logic.guards.spend(1);
        let bits = self.work_out(value, case).map(Rc::new);
        case.known.insert(value, bits.clone());
        bits
    }

    fn work_out(&mut self, value: Value, case: &mut Case<'_>) -> Option<Bits> {
        match *self.logic.term(value) {
            Term::Integer(number) => Some(bits_of(|i| if number >> i & 1 == 1 { ONE } else { 0 })),
            Term::Read(_) => {
                if let Some((_, width)) = case.varint.plain.filter(|x| x.0 == value) {
                    return Some(case.number(width));
                }
                let byte = case.varint.bytes[..case.length]
                    .iter()
                    .position(|x| x.0 == value)?;
                let top = if byte + 1 < case.length { ONE } else { 0 };
                let high = if self.logic.range(value).0 < 0 {
                    top
                } else {
                    0
                };
                Some(bits_of(|i| match i {
                    0..7 => 1 << (7 * byte + i),
                    7 => top,
                    _ => high,
                }))
            }
            Term::Choice(_) => match self.logic.arms(value, case.guard)[..] {
                [(_, only)] => self.bits(only, case).map(|x| *x),
                _ => None,
            },
            Term::Narrow(narrow, inner) if *narrow.integer().range().start() < 0 => {
                Some(extend(&*self.bits(inner, case)?, narrow.bits()))
            }
            Term::Binary(operator, width, a, b) => {
                let (a, b) = (self.bits(a, case)?, self.bits(b, case)?);
                Some(extend(
                    &combine(operator, width.bits() as usize, &a, &b)?,
                    width.bits() as usize,
                ))
            }
            _ => None,
        }
    }
}

impl Case<'_> {
    fn number(&self, width: Width) -> Bits {
        extend(
            &bits_of(|i| u128::from(i < 7 * self.length) << i),
            width.bits() as usize,
        )
    }
}

fn bits_of(bit: impl FnMut(usize) -> u128) -> Bits {
    std::array::from_fn(bit)
}

/// The low `width` bits, with their sign.
fn extend(bits: &Bits, width: usize) -> Bits {
    bits_of(|i| bits[i.min(width - 1)])
}

fn constant(bits: &Bits) -> Option<i64> {
    (bits.iter().rev()).try_fold(0, |number, &bit| {
        (bit & !ONE == 0).then_some(number << 1 | i64::from(bit == ONE))
    })
}

fn combine(operator: Operator, width: usize, a: &Bits, b: &Bits) -> Option<Bits> {
    let shift_left = |by: usize| bits_of(|i| i.checked_sub(by).map_or(0, |x| a[x]));
    let distance = || constant(b).map(|x| x as usize & (width - 1));
    let is_apart = a.iter().zip(b).all(|(&x, &y)| x == 0 || y == 0);
    Some(match operator {
        Operator::Xor => bits_of(|i| a[i] ^ b[i]),
        Operator::Or | Operator::Add if is_apart => bits_of(|i| a[i] ^ b[i]),
        Operator::And => constant(b).map(|_| bits_of(|i| if b[i] == ONE { a[i] } else { 0 }))?,
        Operator::ShiftLeft => shift_left(distance()?),
        Operator::ShiftRight => distance().map(|by| bits_of(|i| a[(i + by).min(63)]))?,
        Operator::ShiftRightUnsigned => {
            distance().map(|by| bits_of(|i| if i + by < width { a[i + by] } else { 0 }))?
        }
        Operator::Multiply => match constant(b)? {
            -1 if a[1..].iter().all(|&x| x == 0) => [a[0]; 64],
            factor if factor.count_ones() == 1 => shift_left(factor.trailing_zeros() as usize),
            _ => return None,
        },
        _ => return None,
    })
}
