//! `SortedMapWritable`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, btree_map};
use std::hash::{Hash, Hasher};
use std::ops::RangeBounds;
use std::{fmt, iter, mem};

use writable_core::layout::{NoLayout, Scope};
use writable_core::{
    Error, Input, Layout, Options, Output, Readable, Result, Writable, WritableComparable,
};

use super::classes::MapClasses;
use super::ordered::{self, Ordered};
use super::room::Room;
use super::{ClassTable, map_traits, wire};
use crate::builtin::Builtin;
use crate::value::write_entries;
use crate::{ClassName, CustomValue, Value};

type Entry = (SortedKey, Value);

/// A map in the order of its keys' `compareTo`. Its values may be of any class.
///
/// The keys must be of one class that has an order; otherwise encoding fails, where Java would
/// throw. A key of your own class comes from [`Value::of_key`], and is read after
/// [`Registry::register_key`](crate::Registry::register_key).
///
/// ```
/// let map = writable_std::SortedMapWritable::from([(30, "c"), (-5, "a"), (10, "b")]);
/// assert_eq!(map.to_string(), "{-5=a, 10=b, 30=c}");
/// assert_eq!(map.range(0..30).count(), 1);
/// ```
#[derive(Clone, Default)]
pub struct SortedMapWritable {
    classes: MapClasses,
    entries: Ordered<SortedKey, Value>,
}

map_traits!(SortedMapWritable, SortedMap, SortedMapWritable);

impl SortedMapWritable {
    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.iter().len()
    }

    /// The value for `key`. The key's class counts: `1` finds an `IntWritable` only.
    pub fn get(&self, key: impl Into<Value>) -> Option<&Value> {
        self.entries.get(&SortedKey(key.into()))
    }

    /// The value for `key`, to change.
    pub fn get_mut(&mut self, key: impl Into<Value>) -> Option<&mut Value> {
        self.classes.mark_incomplete();
        self.entries.get_mut(&SortedKey(key.into()))
    }

    /// Sets the value for `key`, and returns the one that it had.
    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> Option<Value> {
        let (mut key, value) = (key.into(), value.into());
        self.classes.note(&key);
        self.classes.note(&value);
        // All keys of one class must use the same order, however each key was constructed.
        if let (Value::Custom(new), Some(Value::Custom(old))) = (&mut key, self.keys().next())
            && new.class == old.class
        {
            new.order.clone_from(&old.order);
        }
        self.entries.insert(SortedKey(key), value)
    }

    /// Takes out the entry for `key`, and returns its value.
    pub fn remove(&mut self, key: impl Into<Value>) -> Option<Value> {
        self.entries.remove(&SortedKey(key.into()))
    }

    /// Keeps only the entries that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(&Value, &Value) -> bool) {
        self.entries.retain(|key, value| keep(&key.0, value));
    }

    /// Removes the entries and the class table.
    pub fn clear(&mut self) {
        self.classes.clear();
        self.retain(|_, _| false);
    }

    /// The entries, least key first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &Value)> + ExactSizeIterator {
        self.entries.iter().map(|(key, value)| (&key.0, value))
    }

    /// The entries, with values to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&Value, &mut Value)> {
        self.classes.mark_incomplete();
        self.entries.iter_mut().map(|(key, value)| (&key.0, value))
    }

    /// Java's `subMap`, `headMap` and `tailMap`: the entries whose keys are in `range`. There are
    /// none if it starts after it ends.
    pub fn range<K: Into<Value> + Clone>(
        &self,
        range: impl RangeBounds<K>,
    ) -> impl DoubleEndedIterator<Item = (&Value, &Value)> {
        let key = |key: &K| SortedKey(key.clone().into());
        let bounds = (range.start_bound().map(key), range.end_bound().map(key));
        let entries = self.entries.range(bounds);
        entries.map(|(key, value)| (&key.0, value))
    }

    /// Java's `hashCode`, if [`Value::hash_code`] has one for every key and value.
    pub fn hash_code(&self) -> Option<i32> {
        super::hash_code(self.iter())
    }

    /// Keys are grouped by class, so it is enough to check the first and the last.
    #[inline]
    fn check_keys(&self) -> Result<()> {
        match (self.entries.iter().next(), self.entries.iter().next_back()) {
            (Some((first, _)), Some((last, _))) => first.check_with(last),
            _ => Ok(()),
        }
    }
}

/// A key of a [`SortedMapWritable`], in the order of its class.
#[derive(Clone, Default)]
pub struct SortedKey(Value);

impl SortedKey {
    /// Java's `compareTo`, for two keys of one class that has it.
    #[inline]
    fn compare_to(&self, other: &Self) -> Option<Ordering> {
        use Value::*;

        Some(match (&self.0, &other.0) {
            (Text(a), Text(b)) => a.compare_to(b),
            (Int(a), Int(b)) | (VInt(a), VInt(b)) => a.cmp(b),
            (Long(a), Long(b)) | (VLong(a), VLong(b)) => a.cmp(b),
            (Null, Null) => Ordering::Equal,
            (Boolean(a), Boolean(b)) => a.cmp(b),
            (Byte(a), Byte(b)) => a.cmp(b),
            (Short(a), Short(b)) => a.cmp(b),
            (Float(a), Float(b)) => a.compare_to(b),
            (Double(a), Double(b)) => a.compare_to(b),
            (Bytes(a), Bytes(b)) => a.compare_to(b),
            (Utf8(a), Utf8(b)) => a.compare_to(b),
            (Md5(a), Md5(b)) => a.compare_to(b),
            (Custom(a), Custom(b)) => compare_custom(a, b)?,
            _ => return None,
        })
    }

    #[inline]
    fn check_with(&self, other: &Self) -> Result<()> {
        match self.compare_to(other) {
            Some(_) => Ok(()),
            None => Err(self.incomparable_with(other)),
        }
    }

    #[cold]
    fn incomparable_with(&self, other: &Self) -> Error {
        match (self.0.require_class(), other.0.require_class()) {
            (Err(error), _) | (_, Err(error)) => error,
            (Ok(class), Ok(other)) if class == other && matches!(self.0, Value::Custom(_)) => {
                Error::custom(format_args!(
                    "a sorted map's key class {class:?} needs the order that \
                 `Registry::register_key` and `Value::of_key` give it"
                ))
            }
            (Ok(a), Ok(b)) => wire::incomparable_keys(a, b),
        }
    }

    /// Some total order, so that keys that cannot be encoded can still be held and found.
    #[cold]
    fn compare_anyhow(&self, other: &Self) -> Ordering {
        let by_class = self.0.class().cmp(&other.0.class());
        by_class.then_with(|| format!("{:?}", self.0).cmp(&format!("{:?}", other.0)))
    }
}

fn compare_custom(a: &CustomValue, b: &CustomValue) -> Option<Ordering> {
    // The bytes have passed the limits that they were read under, which may have been high.
    const UNLIMITED: &Options = &Options::new()
        .max_depth(usize::MAX)
        .max_empty_elements(usize::MAX);

    let order = a.order.as_ref().or(b.order.as_ref());
    let order = order.filter(|_| a.class == b.class)?;
    order.compare_keys(&a.bytes, &b.bytes, UNLIMITED).ok()
}

impl Ord for SortedKey {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.compare_to(other)
            .unwrap_or_else(|| self.compare_anyhow(other))
    }
}

impl PartialOrd for SortedKey {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SortedKey {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SortedKey {}

impl<'de> Readable<'de> for SortedMapWritable {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut map = Self::new();
        map.decode_into(input)?;
        Ok(map)
    }

    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        let mut entries = self.entries.take();
        let count = self.classes.read_head(input)?;
        let mut room = Room::beside(&self.classes, input)?;
        // Java writes keys in increasing order. Any others move the entries to a tree.
        let mut tree = None;
        input.read_elements(count, wire::MIN_ENTRY_LEN, |input, index| {
            if let Some(tree) = &mut tree {
                return read_into_tree(tree, &self.classes, input);
            }
            room.make::<_, 0>(&mut entries, index, count - index, input)?;
            if index == entries.len() {
                entries.push(Default::default());
            }
            let (offset, (key, value)) = (input.offset(), &mut entries[index]);
            wire::read_entry(&self.classes, (&mut key.0, value), input)?;
            let (previous, key) = (&entries[index.saturating_sub(1)].0, &entries[index].0);
            match (previous.compare_to(key), &key.0) {
                (None, _) => return Err(previous.incomparable_with(key).at(offset)),
                (Some(order), _) if order.is_lt() || index == 0 => {}
                // Going on would reorder or merge entries that Java kept apart.
                (_, Value::Custom(key)) => {
                    return Err(wire::keys_not_in_order(key.class()).at(offset));
                }
                _ => {
                    entries.truncate(index + 1);
                    input.count_memory::<Entry>(entries.len())?;
                    tree = Some(BTreeMap::from_iter(mem::take(&mut entries)));
                }
            }
            Ok(())
        })?;
        entries.truncate(count);
        self.entries = tree.map_or(Ordered::Run(entries), Ordered::Tree);
        Ok(())
    }
}

/// Reads one more entry. As in Java, a repeated key takes no more room and keeps its last value.
#[inline(never)]
fn read_into_tree<'de>(
    tree: &mut BTreeMap<SortedKey, Value>,
    classes: &MapClasses,
    input: &mut impl Input<'de>,
) -> Result<()> {
    let (offset, (mut key, mut value)) = (input.offset(), Entry::default());
    wire::read_entry(classes, (&mut key.0, &mut value), input)?;
    if let Some((first, _)) = tree.first_key_value() {
        first.check_with(&key).map_err(|error| error.at(offset))?;
    }
    match tree.entry(key) {
        btree_map::Entry::Occupied(mut entry) => *entry.get_mut() = value,
        btree_map::Entry::Vacant(entry) => {
            // A tree's nodes may be half empty.
            input.count_memory::<Entry>(2)?;
            entry.insert(value);
        }
    }
    Ok(())
}

impl IntoIterator for SortedMapWritable {
    type Item = (Value, Value);
    type IntoIter =
        iter::Map<ordered::IntoIter<SortedKey, Value>, fn((SortedKey, Value)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter().map(|(key, value)| (key.0, value))
    }
}

impl<'a> IntoIterator for &'a SortedMapWritable {
    type Item = (&'a Value, &'a Value);
    type IntoIter = iter::Map<
        ordered::Iter<'a, SortedKey, Value>,
        fn((&'a SortedKey, &'a Value)) -> Self::Item,
    >;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.iter().map(|(key, value)| (&key.0, value))
    }
}

impl PartialEq for SortedMapWritable {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Hash for SortedMapWritable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|entry| entry.hash(state));
    }
}

/// The entries, as Java's `TreeMap` prints them. Hadoop's own `toString` shows none.
impl fmt::Display for SortedMapWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_entries(f, self.iter())
    }
}
