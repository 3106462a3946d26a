//! `MapWritable`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem;

use writable_core::layout::{NoLayout, Scope};
use writable_core::{Input, Layout, Output, Readable, Result, Writable};

use super::classes::MapClasses;
use super::index::{Index, secret_hash};
use super::room::Room;
use super::{ClassTable, map_traits, wire};
use crate::builtin::Builtin;
use crate::value::write_entries;
use crate::{ClassName, Value};

type Entry = (Value, Value);
type Iter<'a> = std::iter::Map<std::slice::Iter<'a, Entry>, fn(&Entry) -> (&Value, &Value)>;

/// A map whose keys and values may each be of any class.
///
/// It keeps its entries in the order that they were inserted or read, so a map that is decoded
/// and encoded again has the same bytes. Two maps are equal whatever their order.
///
/// ```
/// use writable_std::{MapWritable, Value};
///
/// let mut map = MapWritable::new();
/// map.insert("hits", 3);
/// map.insert("ratio", 0.5);
///
/// let map: MapWritable = writable_core::from_slice(&writable_core::to_vec(&map)?)?;
/// assert_eq!(map.get("hits"), Some(&Value::Int(3)));
/// assert_eq!(map["ratio"].as_f64(), Some(0.5));
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MapWritable {
    classes: MapClasses,
    entries: Vec<Entry>,
    index: Index,
    /// Some key is there twice: see [`Self::push`].
    has_repeats: bool,
}

map_traits!(MapWritable, Map, MapWritable);

impl MapWritable {
    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The value for `key`. The key's class counts: `1` finds an `IntWritable` only.
    pub fn get(&self, key: impl Into<Value>) -> Option<&Value> {
        self.find(&key.into())
    }

    /// The value for `key`, to change.
    pub fn get_mut(&mut self, key: impl Into<Value>) -> Option<&mut Value> {
        let position = self.index.find(&self.entries, &key.into())?;
        self.classes.mark_incomplete();
        Some(&mut self.entries[position].1)
    }

    /// Sets the value for `key`, and returns the one that it had.
    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> Option<Value> {
        self.push_unindexed(key.into(), value.into());
        let earlier = self.index.add_last(&self.entries)?;
        let (_, value) = self.entries.pop()?;
        Some(mem::replace(&mut self.entries[earlier].1, value))
    }

    /// Adds an entry as decoding does. That is [`insert`](Self::insert), except for a key that
    /// Java may not find equal to its own copy: NaN, an `ObjectWritable`, or one of a user's
    /// class. Java's map can hold several of those, so this one keeps them all, and a look-up
    /// finds the last.
    pub fn push(&mut self, key: impl Into<Value>, value: impl Into<Value>) {
        self.push_unindexed(key.into(), value.into());
        let len = self.settle(self.len() - 1);
        self.entries.truncate(len);
    }

    /// Takes out the entry for `key`, and returns its value. The last entry takes its place.
    ///
    /// In a map with [repeated keys](Self::push), this takes out all the entries for `key`, in
    /// linear time.
    pub fn remove(&mut self, key: impl Into<Value>) -> Option<Value> {
        let key = key.into();
        let position = self.index.find(&self.entries, &key)?;
        if self.has_repeats {
            let value = mem::take(&mut self.entries[position].1);
            self.retain(|other, _| *other != key);
            return Some(value);
        }
        self.index.swap_remove(&self.entries, position);
        Some(self.entries.swap_remove(position).1)
    }

    /// Keeps only the entries that `keep` accepts, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Value, &Value) -> bool) {
        self.entries.retain(|(key, value)| keep(key, value));
        self.index.rebuild(&self.entries);
    }

    /// Removes the entries and the class table, keeping the allocations.
    pub fn clear(&mut self) {
        self.classes.clear();
        self.entries.clear();
        self.index.clear();
        self.has_repeats = false;
    }

    /// The entries, in the order that they are encoded.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &Value)> + ExactSizeIterator {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    /// The entries, with values to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&Value, &mut Value)> {
        self.classes.mark_incomplete();
        self.entries.iter_mut().map(|(key, value)| (&*key, value))
    }

    /// Java's `hashCode`, if [`Value::hash_code`] has one for every key and value.
    pub fn hash_code(&self) -> Option<i32> {
        Some(super::hash_code(self.iter())?.wrapping_add(1))
    }

    /// Java's `toString`, for a map object that has earlier held up to `most_entries` entries.
    /// `hadoop fs -text` reads a whole file into one object. That object's hash table never
    /// shrinks, and the order of the entries depends on the table's size.
    pub fn display_reused(&self, most_entries: usize) -> impl fmt::Display {
        InJavaOrder(self, most_entries.max(self.len()))
    }

    fn find(&self, key: &Value) -> Option<&Value> {
        Some(&self.entries[self.index.find(&self.entries, key)?].1)
    }

    fn push_unindexed(&mut self, key: Value, value: Value) {
        self.classes.note(&key);
        self.classes.note(&value);
        self.entries.push((key, value));
    }

    /// Takes in the entry at `position`, which follows the map's own, and returns how many the
    /// map then has. As in Java, a repeated key keeps its first place and its last value.
    #[inline]
    fn settle(&mut self, position: usize) -> usize {
        let entries = &mut self.entries[..=position];
        let Some(earlier) = self.index.add_last(entries) else {
            return position + 1;
        };
        if entries[position].0.equals_its_copy_in_java() {
            entries[earlier].1 = mem::take(&mut entries[position].1);
            return position;
        }
        self.has_repeats = true;
        self.index.point_at(entries, position);
        position + 1
    }

    /// The zeros of `DoubleWritable` differ by `compareTo`, but not by `equals` or `hashCode`.
    #[inline]
    fn check_keys(&self) -> Result<()> {
        let has = |zero| self.find(&Value::Double(zero)).is_some();
        if self.classes.id_of_builtin(Builtin::Double).is_some() && has(-0.0) && has(0.0) {
            return Err(wire::zero_keys());
        }
        Ok(())
    }
}

impl<'de> Readable<'de> for MapWritable {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut map = Self::new();
        map.decode_into(input)?;
        Ok(map)
    }

    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        self.index.clear();
        self.has_repeats = false;
        let mut len = 0;
        let result = self.classes.read_head(input).and_then(|count| {
            let mut room = Room::beside(&self.classes, input)?;
            input.read_elements(count, wire::MIN_ENTRY_LEN, |input, index| {
                room.make::<_, { Index::KEY_SIZE }>(&mut self.entries, len, count - index, input)?;
                if len == self.entries.len() {
                    self.entries.push(Entry::default());
                }
                let (key, value) = &mut self.entries[len];
                wire::read_entry(&self.classes, (key, value), input)?;
                len = self.settle(len);
                Ok(())
            })
        });
        self.entries.truncate(len);
        result
    }
}

impl IntoIterator for MapWritable {
    type Item = Entry;
    type IntoIter = std::vec::IntoIter<Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}

impl<'a> IntoIterator for &'a MapWritable {
    type Item = (&'a Value, &'a Value);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.entries.iter().map(|(key, value)| (key, value))
    }
}

impl PartialEq for MapWritable {
    fn eq(&self, other: &Self) -> bool {
        if self.len() != other.len() {
            return false;
        }
        if !self.has_repeats && !other.has_repeats {
            return self.iter().all(|(k, value)| other.find(k) == Some(value));
        }
        let mut surplus = std::collections::HashMap::<&Entry, isize>::new();
        for (map, change) in [(self, 1), (other, -1)] {
            for entry in &map.entries {
                *surplus.entry(entry).or_default() += change;
            }
        }
        surplus.into_values().all(|count| count == 0)
    }
}

impl Hash for MapWritable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let hashes = self.entries.iter().map(secret_hash);
        state.write_u64(hashes.fold(0, u64::wrapping_add));
    }
}

/// Java's `toString`: `{a=1, b=2}`, in the order that a `HashMap` gives these keys. If a key is of
/// a user's class, whose hash is not known, the order is the map's own.
impl fmt::Display for MapWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_reused(0).fmt(f)
    }
}

/// A map, and the most entries that its Java twin has held.
struct InJavaOrder<'a>(&'a MapWritable, usize);

impl fmt::Display for InJavaOrder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(map, most_entries) = *self;
        let placed = map.iter().map(|entry @ (key, _)| {
            Some((wire::hash_bucket(key.hash_code()?, most_entries), entry))
        });
        let Some(mut placed) = placed.collect::<Option<Vec<_>>>() else {
            return write_entries(f, map.iter());
        };
        placed.sort_by_key(|&(bucket, _)| bucket);
        write_entries(f, placed.into_iter().map(|(_, entry)| entry))
    }
}
