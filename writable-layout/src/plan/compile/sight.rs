//! Finding the earlier fields, versions and lists that a part depends on.

use writable_core::layout::{self, Condition, Versions};
use writable_core::{Input, SliceInput};

use super::{Result, bad};
use crate::error::shown;
use crate::grammar::did_you_mean;
use crate::plan::{Count, Node, Op, Scalar, Slot, Stringy, Test, Version};
use crate::{LayoutError, MAX_DEPTH};

/// A field that has been compiled, and that later ones may refer to.
pub(super) struct Visible {
    pub name: String,
    pub is_named: bool,
    pub node: Node,
    slot: Option<Slot>,
}

impl Visible {
    pub fn new(name: String, is_named: bool, node: Node) -> Self {
        Self {
            name,
            is_named,
            node,
            slot: None,
        }
    }
}

/// The earlier fields, versions and enclosing lists that the part being compiled can refer to.
#[derive(Default)]
pub(super) struct Sight {
    /// How many slots the class needs so far.
    pub slots: usize,
    structs: Vec<Vec<Visible>>,
    /// Each with the number of lists around it.
    versions: Vec<(Version, usize)>,
    /// The running sums of each, and whether it counts as a level of nesting.
    lists: Vec<(Vec<Slot>, bool)>,
    /// How deep the class's root is.
    depth: usize,
}

impl Sight {
    pub fn of_class(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn enter_struct(&mut self) {
        self.structs.push(Vec::new());
    }

    pub fn add(&mut self, field: Visible) {
        self.structs
            .last_mut()
            .expect("a struct is open")
            .push(field);
    }

    pub fn leave_struct(&mut self) -> Vec<Visible> {
        self.structs.pop().unwrap_or_default()
    }

    pub fn enter_version(&mut self, versions: Versions) -> Version {
        let slot = (versions.oldest != versions.current).then(|| self.new_slot());
        self.versions
            .push((Version { versions, slot }, self.lists.len()));
        Version { versions, slot }
    }

    pub fn leave_version(&mut self) {
        self.versions.pop();
    }

    pub fn enter_list(&mut self, is_a_level: bool) {
        self.lists.push((Vec::new(), is_a_level));
    }

    /// Returns the slots of the list's running sums.
    pub fn leave_list(&mut self) -> Vec<Slot> {
        self.lists.pop().unwrap_or_default().0
    }

    pub fn is_in_list(&self) -> bool {
        !self.lists.is_empty()
    }

    /// The levels of nesting for a use of a class at `depth`. As in a derived type, a list around
    /// it is the one level that it needs.
    pub fn levels_for_call(&self, depth: usize) -> usize {
        let is_counted = depth == 1 || self.lists.iter().any(|&(_, is_a_level)| is_a_level);
        usize::from(!is_counted) + (depth - self.depth) / 6
    }

    /// A slot for a `delta`, which the nearest list sets to zero.
    pub fn running_sum(&mut self) -> Result<Slot> {
        let (slot, lists) = (self.new_slot(), self.lists.len());
        // A `fit` version reads its bytes once for each version that it tries, and each read would
        // add to the sum.
        let is_tried =
            |(x, around): &(Version, _)| x.versions.integer.is_none() && *around == lists;
        match self.lists.last_mut() {
            Some((sums, _)) if !self.versions.iter().any(is_tried) => sums.push(slot),
            _ => bad!("a `delta` must be in a list or a map"),
        }
        Ok(slot)
    }

    /// Where the value of the earlier field `name` is kept.
    pub fn slot_of(&mut self, name: &str) -> Result<Slot> {
        let fields = self.structs.iter_mut().flatten();
        let Some(field) = fields.rev().find(|field| field.name == name) else {
            let names = self.structs.iter().flatten().map(|field| &*field.name);
            let error =
                LayoutError::bad(format_args!("no earlier field is named `{}`", shown(name)));
            return Err(error.hint(did_you_mean(name, names)));
        };
        if field.slot.is_none() {
            if !keep(&mut field.node, self.slots) {
                bad!(
                    "the field `{}` is not an integer, a boolean or an enum",
                    shown(name)
                );
            }
            field.slot = Some(self.slots);
            self.slots += 1;
        }
        Ok(field.slot.unwrap_or_default())
    }

    pub fn count(&mut self, count: &layout::Count) -> Result<Count> {
        Ok(match *count {
            layout::Count::Prefix(integer) => Count::Prefix(integer),
            layout::Count::Nullable(integer) if !integer.range().contains(&-1) => {
                bad!("`{integer}` cannot be -1 for null")
            }
            layout::Count::Nullable(integer) => Count::Nullable(integer),
            layout::Count::Fixed(count) => Count::Fixed(count),
            layout::Count::Field(ref name) => Count::Field(self.slot_of(name)?),
            layout::Count::Rest => Count::Rest,
            layout::Count::While => Count::While,
            layout::Count::Until(byte) => Count::Until(byte),
        })
    }

    pub fn test(&mut self, condition: &Condition, depth: usize) -> Result<Test> {
        if depth > MAX_DEPTH {
            return Err(LayoutError::too_deep());
        }
        let mut all = |parts: &[Condition]| -> Result<Vec<Test>> {
            parts
                .iter()
                .map(|part| self.test(part, depth + 1))
                .collect()
        };
        Ok(match *condition {
            Condition::All(ref parts) => Test::All(all(parts)?),
            Condition::Any(ref parts) => Test::Any(all(parts)?),
            Condition::More => Test::More,
            Condition::Compare(ref operand, comparison, value) => {
                let slot = self.slot_of(&operand.field)?;
                Test::compare(slot, operand.mask.unwrap_or(-1), comparison, value)
            }
            Condition::Since(value) => self.version_test(0, value)?,
            Condition::Until(value) => self.version_test(1, value)?,
        })
    }

    fn version_test(&self, which: usize, value: i64) -> Result<Test> {
        let Some((Version { versions, slot }, _)) = self.versions.last() else {
            bad!("`since` and `until` need a `version<...>` around them");
        };
        let comparison = versions.since_and_until()[which];
        Ok(match *slot {
            Some(slot) => Test::compare(slot, -1, comparison, value),
            None => Test::Known(comparison.holds(versions.current, value)),
        })
    }
}

/// Makes `node` put its value into `slot`. False if it is not an integer, a boolean or an enum.
fn keep(node: &mut Node, slot: Slot) -> bool {
    if let Some(number) = node.as_number() {
        number.keep_in(slot);
        return true;
    }
    match &mut node.op {
        Op::Scalar(Scalar::Boolean) => {
            node.op = Op::Flag(slot);
            true
        }
        Op::String(count, Stringy::Enum(_, kept)) => {
            *kept = Some(slot);
            !count.is_nullable()
        }
        Op::Framed(framed) => keep(&mut framed.item, slot),
        Op::If(branch) => {
            let is_kept = keep(&mut branch.then, slot);
            let mut default = SliceInput::new(branch.default.as_deref().unwrap_or_default());
            let absent = match &branch.then.op {
                Op::Number(number) => number.integer.read(&mut default),
                _ => default.read_bool().map(i64::from),
            };
            branch.slot = Some((slot, absent.unwrap_or(0)));
            is_kept
                && branch
                    .otherwise
                    .as_mut()
                    .is_none_or(|other| keep(other, slot))
        }
        _ => false,
    }
}
