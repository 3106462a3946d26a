//! Naming fields after the Java fields, or else the variables, that they are stored in.

use std::collections::{BTreeSet, HashMap, HashSet};

use writable_core::Layout;

use super::{Block, Builder, Content, Item, Shape};
use crate::bytecode::Name;
use crate::logic::{Term, Value};
use crate::machine::{Heap, Machine, Note, Reach, Slot};

/// The most stores that are looked at for names.
const MAX_NOTES: usize = 8192;

/// A Java field of the instance.
struct Holder {
    /// It has none if it is the value of one of Hadoop's classes that this one extends.
    name: Option<Name>,
    is: Vec<Value>,
    holds: BTreeSet<Value>,
}

pub(super) struct Names {
    holders: Vec<Holder>,
    /// The best come first, each with the values that it plainly is.
    notes: Vec<(Note, Vec<Value>)>,
    heap: Heap,
    /// What the objects among the notes hold, as far as that has been asked.
    contents: HashMap<Value, BTreeSet<Value>>,
}

impl Names {
    pub fn new(machine: &mut Machine<'_>, heap: &Heap, object: Value) -> Self {
        let mut holders = Vec::new();
        for (slot, &value) in &*machine.object(heap, object).unwrap_or_default() {
            holders.push(Holder {
                name: if let Slot::Field(_, name) = slot {
                    Some(name.clone())
                } else {
                    None
                },
                is: plainly(machine, value, 4),
                holds: machine.reach(heap, &[value], Reach::Contents),
            });
        }
        let notes = machine.notes.iter().take(MAX_NOTES);
        let mut notes: Vec<_> = notes
            .map(|x| (x.clone(), plainly(machine, x.value, 4)))
            .collect();
        notes.sort_by_key(|x| (x.0.depth, x.0.is_local));
        let heap = heap.clone();
        Self {
            holders,
            notes,
            heap,
            contents: HashMap::new(),
        }
    }

    pub fn is_kept(&self, read: Value) -> bool {
        self.holders.iter().any(|x| x.holds.contains(&read))
    }
}

/// `value`, and what it is but for a cast, a box or a choice.
fn plainly(machine: &Machine<'_>, value: Value, depth: usize) -> Vec<Value> {
    let mut all = vec![value];
    let term = machine.logic.term(value);
    let is_conversion = matches!(&*term, Term::Unknown(_, from) if from.len() == 1);
    if depth > 0
        && (is_conversion || matches!(*term, Term::Narrow(..) | Term::Apply(..) | Term::Choice(_)))
    {
        all.extend(
            term.operands()
                .into_iter()
                .take(4)
                .flat_map(|x| plainly(machine, x, depth - 1)),
        );
    }
    all
}

impl Builder<'_, '_> {
    /// `parent` is the name of the field that the block is in, and `outer` those that it can see.
    pub(super) fn name(&mut self, block: &mut Block, parent: &str, outer: &[String]) {
        let reads: Vec<_> = block.items.iter().map(|x| self.sources(x)).collect();
        for index in 0..block.items.len() {
            let item = &block.items[index];
            let name = self.plain_name(item, &reads[index], parent).or_else(|| {
                let guards = &mut self.machine.logic.guards;
                guards.spend(reads.len());
                (!guards.is_exhausted()).then_some(())?;
                let there = guards.and(block.context, item.guard);
                // Fields that are never in one record may share a name.
                let rivals = (0..reads.len())
                    .filter(|&x| x != index && !guards.excludes(block.items[x].guard, there));
                let rivals: Vec<_> = rivals.flat_map(|x| reads[x].clone()).collect();
                self.indirect_name(item, &reads[index], &rivals, parent)
            });
            block.items[index].name =
                name.map_or(fallback(&block.items[index]).to_owned(), |x| x.to_string());
        }
        self.merge(block);
        self.tell_apart(block, outer);
        let mut visible = outer.to_vec();
        for item in &mut block.items {
            let name = item.name.clone();
            item.shape
                .blocks_mut()
                .into_iter()
                .for_each(|x| self.name(x, &name, &visible));
            let is_operand =
                |x: &Value| self.machine.logic.read(*x).is_some_and(|x| x.is_operand());
            if item.shape.blocks().is_empty() && item.shape.reads().iter().any(is_operand) {
                visible.push(name);
            }
        }
    }

    /// An item's reads, and the objects that they filled.
    fn sources(&mut self, item: &Item) -> Vec<Value> {
        let mut reads = item.shape.reads();
        self.logic().guards.spend(reads.len());
        let logic = &self.machine.logic;
        let made = reads.iter().filter_map(|&x| logic.read(x)?.receiver);
        // One object may be read into many times, so it is not any one of those reads.
        let made: Vec<_> = made
            .filter(|&x| self.machine.class_of(x).is_none())
            .collect();
        reads.extend(made);
        reads
    }

    /// Whether the item is the value itself, and not a list or a group with it inside.
    fn is_single(item: &Item) -> bool {
        match &item.shape {
            Shape::Optional { block, .. } => {
                matches!(&block.items[..], [only] if Self::is_single(only))
            }
            shape => shape.blocks().is_empty(),
        }
    }

    fn plain_name(&self, item: &Item, reads: &[Value], parent: &str) -> Option<Name> {
        let holders = self.names.holders.iter().filter(|_| Self::is_single(item));
        let mut names = holders
            .filter(|x| reads.iter().any(|read| x.is.contains(read)))
            .filter_map(|x| x.name.clone());
        names.find(|x| &**x != parent)
    }

    fn indirect_name(
        &mut self,
        item: &Item,
        reads: &[Value],
        rivals: &[Value],
        parent: &str,
    ) -> Option<Name> {
        let is_only = |holds: &BTreeSet<Value>| {
            reads.iter().any(|x| holds.contains(x)) && !rivals.iter().any(|x| holds.contains(x))
        };
        self.machine
            .logic
            .guards
            .spend((self.names.holders.len() + self.names.notes.len()) / 64);
        let mut holders = self
            .names
            .holders
            .iter()
            .filter(|x| is_only(&x.holds) && x.name.as_deref() != Some(parent));
        match (holders.next(), holders.next()) {
            (Some(holder), None) => return holder.name.clone(),
            (Some(_), Some(_)) if !Self::is_single(item) => return None,
            _ => {}
        }
        let receivers = reads
            .iter()
            .filter_map(|&x| self.machine.logic.read(x)?.receiver);
        let mut values: Vec<_> = receivers.collect();
        // A difference is named after its sum.
        let is_delta = |x: &Value| matches!(self.machine.logic.layout(*x), Some(Layout::Delta(_)));
        values.extend(reads.iter().filter(|x| !is_delta(x)));
        let depth = reads
            .iter()
            .filter_map(|&x| self.machine.logic.read(x))
            .map(|x| x.depth)
            .min();
        let notes = || self.names.notes.iter().filter(|x| &*x.0.name != parent);
        let direct = notes()
            .find(|x| Self::is_single(item) && values.iter().any(|value| x.1.contains(value)));
        let mut objects = notes()
            .filter(|x| {
                Some(x.0.depth) <= depth
                    && matches!(*self.machine.logic.term(x.0.value), Term::Object(..))
            })
            .take(64)
            .cloned()
            .collect::<Vec<_>>()
            .into_iter();
        let note = direct.cloned().or_else(|| {
            objects.find(|x| {
                let Names { heap, contents, .. } = &mut self.names;
                let reach = || self.machine.reach(heap, &[x.0.value], Reach::Contents);
                is_only(contents.entry(x.0.value).or_insert_with(reach))
            })
        });
        note.map(|x| x.0.name)
    }

    /// Fields of one name get that of the Java field around them, or else a number.
    fn tell_apart(&mut self, block: &mut Block, outer: &[String]) {
        let mut seen = HashSet::new();
        let clashing: HashSet<_> = block
            .items
            .iter()
            .map(|x| x.name.clone())
            .filter(|x| !seen.insert(x.clone()))
            .collect();
        let mut numbers = HashMap::new();
        let mut taken: HashSet<_> = outer.iter().cloned().collect();
        for item in &mut block.items {
            let reads = item.shape.reads();
            let mut holders = self
                .names
                .holders
                .iter()
                .filter(|x| reads.iter().any(|read| x.holds.contains(read)));
            if clashing.contains(&item.name)
                && let (Some(holder), None) = (holders.next(), holders.next())
                && let Some(holder) = holder.name.as_ref().filter(|x| ***x != item.name)
            {
                item.name = format!("{holder}_{}", item.name);
            }
            let number = numbers.entry(item.name.clone()).or_insert(2..);
            let numbered = number.map(|x| format!("{}{x}", item.name));
            let free = std::iter::once(item.name.clone())
                .chain(numbered)
                .find(|x| !taken.contains(x));
            item.name = free.unwrap_or_default();
            taken.insert(item.name.clone());
        }
    }

    /// Whether the item is all that the class is, so that it needs no name.
    pub(super) fn is_whole(&mut self, item: &Item) -> bool {
        let reads = item.shape.reads();
        let holds = |x: &&Holder| reads.iter().any(|read| x.holds.contains(read));
        matches!(
            item.shape,
            Shape::Counted {
                content: Content::Compressed(_),
                ..
            }
        ) || self
            .names
            .holders
            .iter()
            .filter(holds)
            .any(|x| x.name.is_none())
    }

    /// Whether a turn of a loop reads a key and a value, and puts them in a map.
    pub(super) fn is_entry(&mut self, block: &Block) -> bool {
        let [key, value] = &block.items[..] else {
            return false;
        };
        if !block
            .items
            .iter()
            .all(|x| self.machine.logic.guards.implies(block.context, x.guard))
        {
            return false;
        }
        let [key, value] = [key, value].map(|x| self.sources(x));
        self.machine.entries.clone().into_iter().any(|entry| {
            let [in_key, in_value] = [entry.0, entry.1]
                .map(|x| self.machine.reach(&self.names.heap, &[x], Reach::Contents));
            let has =
                |holds: &BTreeSet<_>, reads: &[Value]| reads.iter().any(|x| holds.contains(x));
            has(&in_key, &key) && has(&in_value, &value) && !has(&in_key, &value)
        })
    }
}

fn fallback(item: &Item) -> &'static str {
    match &item.shape {
        Shape::Counted {
            content: Content::Compressed(_),
            ..
        } => "compressed",
        Shape::Counted {
            content: Content::List(block) | Content::Map(block),
            ..
        } if block.items.len() > 1 => "entries",
        Shape::Counted {
            content: Content::List(_),
            ..
        } => "values",
        _ => "value",
    }
}
