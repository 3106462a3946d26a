//! Compiling numbers, and the literals and defaults that a layout spells out.

use writable_core::Layout;
use writable_core::layout::{Integer, Literal, Meaning};

use super::{Result, bad};
use crate::LayoutError;
use crate::plan::{Branch, Node, Number, Op, Scalar};

pub(super) fn with_meaning(integer: Integer, meaning: Meaning) -> Result<Number> {
    let plain = Number::plain(integer);
    if plain.kind.is_none() {
        bad!("`{integer}` cannot be a timestamp, date or decimal");
    }
    Ok(plain.meaning(meaning))
}

impl Branch {
    /// Lets two kinds of integer, or of float, be compared with each other.
    pub(super) fn widened(mut self: Box<Self>) -> Box<Self> {
        let Some(otherwise) = self.otherwise.as_mut().filter(|_| !self.is_comparable) else {
            return self;
        };
        let is_float = |node: &Node| matches!(node.op, Op::Scalar(Scalar::Float | Scalar::Double));
        let same_role = self.then.role == otherwise.role;
        let numbers = match self.then.is_integer() && otherwise.is_integer() {
            true => self.then.as_number().zip(otherwise.as_number()),
            false => None,
        };
        let are_alike = |(a, b): (&mut Number, &mut Number)| {
            a.meaning == b.meaning && a.kind.is_some() == b.kind.is_some()
        };
        let are_numbers = numbers.is_some_and(are_alike);
        self.is_comparable =
            same_role && (are_numbers || is_float(&self.then) && is_float(otherwise));
        self
    }
}

impl Node {
    fn is_integer(&self) -> bool {
        matches!(self.op, Op::Number(_))
            || matches!(self.op.scalar_layout(), Some(Layout::Integer(_)))
    }

    /// Makes a plain integer a [`Number`], which can be kept in a slot and has a wide sort key.
    pub(super) fn as_number(&mut self) -> Option<&mut Number> {
        if let Op::Scalar(scalar) = self.op
            && let Layout::Integer(integer) = scalar.layout()
        {
            self.op = Op::Number(Number::plain(integer));
        }
        match &mut self.op {
            Op::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn with_default(mut self, value: &Literal) -> Result<Self> {
        let target = match &self.op {
            Op::If(branch) => &branch.then,
            _ => &self,
        };
        let integer = match (&target.op, target.op.scalar_layout()) {
            (Op::Number(number), _) if number.sum.is_none() => Some(number.integer),
            (_, Some(Layout::Integer(integer))) => Some(integer),
            (_, Some(Layout::Boolean)) => Some(Integer::UnsignedByte),
            _ => None,
        };
        let bytes = match (value, integer) {
            (Literal::Encoded(bytes), _) => bytes[..].into(),
            (Literal::Integer(value), Some(integer)) => encoded(integer, *value)?,
            (Literal::Integer(_), None) => {
                bad!("only an integer or a boolean has a number for its default: give hex\"...\"")
            }
        };
        match &mut self.op {
            Op::If(branch) => branch.default = Some(bytes),
            _ => self.default = Some(bytes),
        }
        Ok(self)
    }
}

pub(super) fn in_range(integer: Integer, value: i64) -> Result<i64> {
    if !integer.range().contains(&value.into()) {
        bad!("{value} is out of range for `{integer}`");
    }
    Ok(value)
}

pub(super) fn encoded(integer: Integer, value: i64) -> Result<Box<[u8]>> {
    let mut bytes = Vec::new();
    let written = integer.write(in_range(integer, value)?, &mut bytes);
    written.map(|()| bytes.into()).map_err(LayoutError::bad)
}
