//! Java's integer arithmetic on symbolic values.

use super::{Function, Logic, Order, Span, Term, Value};
use crate::bytecode::{Narrow, Operator, Width};

const ANY: Span = (i64::MIN, i64::MAX);

impl Logic {
    pub fn binary(&mut self, operator: Operator, width: Width, a: Value, b: Value) -> Value {
        use Operator::{Add, And, Multiply, Or, Subtract, Xor};
        let commutes = matches!(operator, Add | Multiply | And | Or | Xor);
        match (self.constant(a), self.constant(b)) {
            (Some(a), Some(b)) => match evaluate(operator, width, a, b) {
                Some(result) => self.integer(width.wrap(result)),
                None => self.unknown(&[]),
            },
            (Some(_), None) if commutes => self.binary(operator, width, b, a),
            (_, Some(0)) if matches!(operator, Multiply | And) => b,
            (_, Some(0)) if commutes || operator == Subtract || operator.is_shift() => a,
            (_, Some(1)) if operator == Multiply => a,
            (_, Some(number)) if operator == Subtract => self.add(width, a, number.wrapping_neg()),
            (_, Some(number))
                if operator.is_shift() && !(0..width.bits().into()).contains(&number) =>
            {
                let distance = self.integer(number & i64::from(width.bits() - 1));
                self.binary(operator, width, a, distance)
            }
            _ => self.value(Term::Binary(operator, width, a, b)),
        }
    }

    pub fn add(&mut self, width: Width, value: Value, number: i64) -> Value {
        let number = self.integer(width.wrap(number));
        self.binary(Operator::Add, width, value, number)
    }

    pub fn negate(&mut self, width: Width, value: Value) -> Value {
        let factor = self.integer(-1);
        self.binary(Operator::Multiply, width, value, factor)
    }

    pub fn narrow(&mut self, narrow: Narrow, value: Value) -> Value {
        let (least, most) = self.range(value);
        let range = narrow.integer().range();
        match self.constant(value) {
            Some(number) => self.integer(narrow.integer().wrap(number)),
            None if range.contains(&least.into()) && range.contains(&most.into()) => value,
            None => self.value(Term::Narrow(narrow, value)),
        }
    }

    /// `(int) (value ^ value >>> 32)`, which is `Long.hashCode`.
    pub fn fold_halves(&mut self, value: Value) -> Value {
        let distance = self.integer(32);
        let high = self.binary(Operator::ShiftRightUnsigned, Width::Long, value, distance);
        let both = self.binary(Operator::Xor, Width::Long, value, high);
        self.narrow(Narrow::Int, both)
    }

    pub fn compare(&mut self, order: Order, a: Value, b: Value) -> Value {
        match (order, self.constant(a), self.constant(b)) {
            (Order::Signed, Some(a), Some(b)) => self.integer(a.cmp(&b) as i64),
            _ => self.value(Term::Compare(order, a, b)),
        }
    }

    /// The range of a sum, difference or product, unless it can overflow.
    pub(super) fn exact_range(
        &self,
        operator: Operator,
        width: Width,
        a: Value,
        b: Value,
    ) -> Option<Span> {
        let (a, b) = (self.range(a), self.range(b));
        let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
        let mut results = corners.into_iter().map(|(a, b)| match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            _ => None,
        });
        results.try_fold((i64::MAX, i64::MIN), |(least, most), result| {
            result
                .filter(|&x| width.wrap(x) == x)
                .map(|x| (least.min(x), most.max(x)))
        })
    }

    pub(super) fn range_of(&self, term: &Term) -> Span {
        match *term {
            Term::Integer(number) => (number, number),
            Term::Binary(Operator::And, _, _, mask) if self.range(mask).0 >= 0 => {
                (0, self.range(mask).1)
            }
            Term::Binary(operator, width, a, b) => self
                .exact_range(operator, width, a, b)
                .unwrap_or(width.range()),
            Term::Narrow(narrow, _) => {
                let range = narrow.integer().range();
                (*range.start() as i64, *range.end() as i64)
            }
            // A difference of lengths or characters, which can be negated.
            Term::Compare(..) => (-i64::from(i32::MAX), i32::MAX.into()),
            Term::Apply(Function::IsNull | Function::More, _) => (0, 1),
            Term::Apply(Function::Left, _) => (1, i32::MAX.into()),
            Term::Apply(Function::HashString | Function::HashWritable | Function::HashEach, _) => {
                Width::Int.range()
            }
            Term::Choice(ref arms) => {
                let ranges = arms.iter().map(|x| self.range(x.1));
                ranges
                    .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                    .unwrap_or(ANY)
            }
            _ => ANY,
        }
    }
}

fn evaluate(operator: Operator, width: Width, a: i64, b: i64) -> Option<i64> {
    let distance = b as u32 & (width.bits() - 1);
    Some(match operator {
        Operator::Add => a.wrapping_add(b),
        Operator::Subtract => a.wrapping_sub(b),
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Divide => a.checked_div(b)?,
        Operator::Remainder => a.checked_rem(b)?,
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        Operator::ShiftLeft => a << distance,
        Operator::ShiftRight => a >> distance,
        Operator::ShiftRightUnsigned => {
            ((a.cast_unsigned() & u64::MAX >> (64 - width.bits())) >> distance).cast_signed()
        }
        Operator::Minimum => a.min(b),
    })
}
