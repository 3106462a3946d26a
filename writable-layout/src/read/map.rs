//! The entries of a `MapWritable` or `SortedMapWritable`, as Java would hold them.
//!
//! Most maps are walked as they are written. One that repeats a key, or that is wanted in another
//! order, gets an index of where its entries are.

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use writable_core::{Cursor, ErrorKind, Input, Options, Result, hash};
use writable_std::wire::{self, Builtin, MapClass, MapClasses};
use writable_std::{Registry, Value};

use super::{Frame, Member, Part, Skip, What};
use crate::events::Half;

type Visit<'v, 'de> = dyn FnMut(usize, Half, Part<'_, 'de>) -> Result<()> + 'v;

pub(crate) struct MapHead {
    classes: MapClasses,
    count: usize,
    is_sorted: bool,
    /// What reading ahead has found.
    survey: Option<Survey>,
}

struct Survey {
    /// The bytes of all the entries.
    len: usize,
    has_text_keys: bool,
    implies_classes: bool,
    /// The entries that count, unless they are all that are written, in their order.
    index: Option<Vec<Place>>,
    /// The places of the first entries, which spare most maps a pass for an index.
    first: [Place; FEW],
}

const FEW: usize = 16;

/// Where an entry's ids are, from the start of the first entry.
#[derive(Clone, Copy, Default)]
struct Place {
    key: u32,
    value: u32,
    hash: u32,
}

impl MapHead {
    pub fn read(is_sorted: bool, input: &mut Cursor<'_>) -> Result<Self> {
        let mut classes = MapClasses::default();
        let count = classes.read_head(input)?;
        Ok(Self {
            classes,
            count,
            is_sorted,
            survey: None,
        })
    }

    /// Like [`read`](Self::read), with a look at every entry. On an error, `input` has not moved.
    pub fn read_ahead(is_sorted: bool, input: &mut Cursor<'_>, frame: &Frame<'_>) -> Result<Self> {
        let mut entries = input.clone();
        let mut head = Self::read(is_sorted, &mut entries)?;
        let (mut ahead, mut seen) = (entries.clone(), Sieve::default());
        let (mut has_text_keys, mut may_repeat) = (true, false);
        let mut unused = head.classes.iter().zip(1..).peekable();
        let mut implies_classes = unused.clone().all(|((id, _), place)| id == place);
        let mut first = [Place::default(); FEW];
        let is_in_order =
            head.each_written(&mut ahead, &mut |index, half, id, member, input| {
                if let Some(place) = first.get_mut(index) {
                    let offset = (input.offset() - 1 - entries.offset()) as u32;
                    *[&mut place.key, &mut place.value][half as usize] = offset;
                }
                if let Some(&((next, _), _)) = unused.peek() {
                    implies_classes &= id <= next;
                    unused.next_if(|_| id == next);
                }
                if half == Half::Value {
                    return member.walk(input, frame, &mut Skip);
                }
                let Member::Builtin(Builtin::Text) = member else {
                    (has_text_keys, may_repeat) = (false, true);
                    return member.walk(input, frame, &mut Skip);
                };
                let key = input.read_text_bytes()?;
                has_text_keys &= writable_core::utf8::check(key).is_some();
                may_repeat = may_repeat || seen.may_hold(key);
                Ok(())
            })?;
        implies_classes &= unused.next().is_none();
        drop(unused);
        let needs_index = if is_sorted {
            !is_in_order
        } else {
            may_repeat && head.count > 1
        };
        let index = needs_index
            .then(|| head.index(&entries, frame))
            .transpose()?;
        head.survey = Some(Survey {
            len: ahead.offset() - entries.offset(),
            has_text_keys,
            // An index may drop or reorder entries, and then the rest may not imply the same class
            // table.
            implies_classes: implies_classes
                && (index.as_ref()).is_none_or(|x| x.len() == head.count && !is_sorted)
                || head.classes.iter().len() == 0,
            index,
            first,
        });
        *input = entries;
        Ok(head)
    }

    pub fn hashed_len(&self) -> Option<usize> {
        let index = self
            .survey
            .as_ref()
            .and_then(|survey| survey.index.as_ref());
        (!self.is_sorted).then(|| index.map_or(self.count, Vec::len))
    }

    pub fn has_text_keys(&self) -> bool {
        self.survey
            .as_ref()
            .is_some_and(|survey| survey.has_text_keys)
    }

    pub fn unusual_classes(&self) -> Option<impl Iterator<Item = (i8, &str)>> {
        (!self.survey.as_ref()?.implies_classes).then(|| self.classes.iter())
    }

    #[inline(always)]
    fn read_class<'de>(&self, input: &mut Cursor<'de>) -> Result<(i8, Member<'de>)> {
        let (id, class) = self.classes.read_class(input)?;
        let member = match class {
            MapClass::Builtin(builtin) => Member::Builtin(builtin),
            MapClass::Other(name) => {
                Member::named(name, input.shared_options()).map_err(|x| x.at(input.offset()))?
            }
        };
        Ok((id, member))
    }

    /// Calls `read` for each key and value as they are written. Returns whether the keys of a
    /// sorted map are in order.
    #[inline]
    fn each_written<'de>(
        &self,
        input: &mut Cursor<'de>,
        read: &mut impl FnMut(usize, Half, i8, &Member<'de>, &mut Cursor<'de>) -> Result<()>,
    ) -> Result<bool> {
        let (mut previous, mut is_in_order) = (None, true);
        input.read_elements(self.count, wire::MIN_ENTRY_LEN, |input, index| {
            let offset = input.offset();
            let (id, class) = self.read_class(input).map_err(|x| x.in_field("key"))?;
            let rest = input.rest();
            read(index, Half::Key, id, &class, input).map_err(|x| x.in_field("key"))?;
            if self.is_sorted {
                let key = (class, &rest[..rest.len() - input.rest().len()]);
                let order = compare(previous.as_ref().unwrap_or(&key), &key, input.options());
                match (order.map_err(|error| error.at(offset))?, &key.0) {
                    (order, _) if index == 0 || order.is_lt() => {}
                    // Going on would reorder or merge entries that Java kept apart.
                    (_, Member::Other(class)) => {
                        return Err(wire::keys_not_in_order(class.name()).at(offset));
                    }
                    (_, Member::Builtin(_)) => is_in_order = false,
                }
                previous = Some(key);
            }
            let value = (self.read_class(input))
                .and_then(|(id, class)| read(index, Half::Value, id, &class, input));
            value.map_err(|error| error.in_field("value"))
        })?;
        Ok(is_in_order)
    }

    pub fn each<'de>(
        &self,
        hash_order: Option<usize>,
        input: &mut Cursor<'de>,
        frame: &Frame<'_>,
        visit: &mut Visit<'_, 'de>,
    ) -> Result<()> {
        let index = self
            .survey
            .as_ref()
            .and_then(|survey| survey.index.as_deref());
        let written = (self.survey.as_ref())
            .filter(|survey| u32::try_from(survey.len).is_ok())
            .and_then(|survey| survey.first.get(..self.count));
        let hashed = match hash_order.filter(|_| !self.is_sorted && self.count > 1) {
            Some(most_entries) => {
                self.in_hash_order(index.or(written), most_entries, input, frame)?
            }
            None => None,
        };
        let (Some(index), Some(survey)) = (hashed.as_deref().or(index), &self.survey) else {
            let mut read = |index, half, _, class: &Member<'de>, input: &mut Cursor<'de>| {
                visit(index, half, Part::new(What::Instance(class), input, frame))
            };
            return self.each_written(input, &mut read).map(drop);
        };
        input.nested(|input| {
            let start = input.clone();
            for (position, place) in index.iter().enumerate() {
                for (half, offset) in [(Half::Key, place.key), (Half::Value, place.value)] {
                    input.move_to(&start, offset as usize)?;
                    let (_, class) = self.read_class(input)?;
                    visit(
                        position,
                        half,
                        Part::new(What::Instance(&class), input, frame),
                    )
                    .map_err(|error| error.in_element(position))?;
                }
            }
            input.move_to(&start, survey.len)
        })
    }

    /// Calls `found` with the place of each entry as it is written.
    fn each_place(
        &self,
        entries: &Cursor<'_>,
        frame: &Frame<'_>,
        mut found: impl FnMut(Place) -> Result<()>,
    ) -> Result<()> {
        let mut key = 0;
        let read = self.each_written(&mut entries.clone(), &mut |_, half, _, class, input| {
            let offset = u32::try_from(input.offset() - 1 - entries.offset());
            let value = offset.map_err(|_| ErrorKind::RecordTooLong(u32::MAX as usize))?;
            match half {
                Half::Key => key = value,
                Half::Value => found(Place {
                    key,
                    value,
                    hash: 0,
                })?,
            }
            class.walk(input, frame, &mut Skip)
        });
        read.map(drop)
    }

    #[inline]
    fn key_at<'de>(&self, place: Place, entries: &Cursor<'de>) -> Result<Key<'de>> {
        let mut input = entries.clone();
        input.read_bytes(place.key as usize)?;
        Ok(match self.read_class(&mut input)?.1 {
            Member::Builtin(Builtin::Text) => {
                let len = input.read_vint_len()?;
                Key::Text(input.read_borrowed(len)?)
            }
            class => {
                let mut value = Value::Null;
                class.decode_into(&mut value, &mut input)?;
                Key::Other(value)
            }
        })
    }

    /// As in Java, a repeated key keeps its first place and its last value.
    fn index(&self, entries: &Cursor<'_>, frame: &Frame<'_>) -> Result<Vec<Place>> {
        static SECRET: LazyLock<RandomState> = LazyLock::new(RandomState::new);

        let (mut places, mut budget) = (Vec::<Place>::new(), entries.clone());
        let mut table = HashTable::<u32>::new();
        let spread = |hash: u32| u64::from(hash) * 0x1_0000_0001;
        self.each_place(entries, frame, |place| {
            let key = self.key_at(place, entries)?;
            let hash = SECRET.hash_one(&key) as u32;
            if self.is_sorted || key.merges() {
                let is_same = |&other: &u32| {
                    let other = places[other as usize];
                    other.hash == hash && self.key_at(other, entries).is_ok_and(|x| x == key)
                };
                match table.entry(spread(hash), is_same, |&x| spread(places[x as usize].hash)) {
                    Entry::Occupied(first) => {
                        places[*first.get() as usize].value = place.value;
                        return Ok(());
                    }
                    Entry::Vacant(vacant) => drop(vacant.insert(places.len() as u32)),
                }
            }
            // The vector and the table may both be half empty.
            budget.count_memory::<(Place, u32)>(2)?;
            places.push(Place { hash, ..place });
            Ok(())
        })?;
        if self.is_sorted {
            let key = |place: &Place| -> Result<_> {
                let mut input = entries.clone();
                input.read_bytes(place.key as usize)?;
                Ok((self.read_class(&mut input)?.1, input.rest()))
            };
            let order = |a, b| -> Result<_> { compare(&key(&a)?, &key(&b)?, entries.options()) };
            // Every key has been compared once, so none can fail.
            places.sort_unstable_by(|&a, &b| order(a, b).unwrap_or(Ordering::Equal));
        }
        Ok(places)
    }

    /// The order of a `HashMap`'s buckets, or `None` if some key's hash is not known.
    fn in_hash_order(
        &self,
        index: Option<&[Place]>,
        most_entries: usize,
        entries: &Cursor<'_>,
        frame: &Frame<'_>,
    ) -> Result<Option<Vec<Place>>> {
        entries
            .clone()
            .count_memory::<Place>(index.map_or(self.count, <[_]>::len))?;
        let mut places = index.map_or_else(|| Vec::with_capacity(self.count), <[_]>::to_vec);
        if index.is_none() {
            self.each_place(entries, frame, |place| {
                places.push(place);
                Ok(())
            })?;
        }
        let most_entries = most_entries.max(places.len());
        for place in &mut places {
            match self.key_at(*place, entries)?.hash_code() {
                Some(hash) => place.hash = wire::hash_bucket(hash, most_entries),
                None => return Ok(None),
            }
        }
        places.sort_unstable_by_key(|place| (place.hash, place.key));
        Ok(Some(places))
    }
}

/// Orders two keys of a sorted map. Those of a class whose order is not known stay as they are.
fn compare(
    a: &(Member<'_>, &[u8]),
    b: &(Member<'_>, &[u8]),
    options: &Options,
) -> Result<Ordering> {
    let class = match &a.0 {
        _ if a.0.class() != b.0.class() => {
            return Err(wire::incomparable_keys(a.0.class(), b.0.class()));
        }
        Member::Builtin(Builtin::Text) => {
            return writable_core::compare_raw::<writable_std::Text>(a.1, b.1);
        }
        Member::Builtin(builtin) => Registry::of(Options::DEFAULT).get(builtin.class())?,
        Member::Other(class) => class,
    };
    match (class.order(), &a.0) {
        (Some(order), _) => order.compare_keys(a.1, b.1, options),
        (None, Member::Other(_)) => Ok(Ordering::Less),
        (None, Member::Builtin(_)) => Err(wire::incomparable_keys(class.name(), class.name())),
    }
}

/// A key, for telling whether it repeats.
#[derive(PartialEq, Eq, Hash)]
enum Key<'de> {
    Text(&'de [u8]),
    Other(Value),
}

impl Key<'_> {
    fn merges(&self) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Other(value) => value.equals_its_copy_in_java(),
        }
    }

    fn hash_code(&self) -> Option<i32> {
        match self {
            Self::Text(bytes) => Some(hash::bytes(bytes)),
            Self::Other(value) => value.hash_code(),
        }
    }
}

/// Whether Java's map would take two keys with these same bytes for one.
pub(crate) fn merges_with_its_copy(class: Builtin, key: &[u8], options: &Options) -> bool {
    let mut value = Value::Null;
    let decoded = class.decode_into(&mut value, &mut Cursor::with_options(key, options));
    decoded.is_ok() && value.equals_its_copy_in_java()
}

/// A filter that proves, for most small maps, that no key is repeated. It does not allocate.
#[derive(Default)]
struct Sieve([u64; 32]);

impl Sieve {
    /// Adds `key`. False if it was surely not there before.
    #[inline]
    fn may_hold(&mut self, key: &[u8]) -> bool {
        let hash = foldhash::quality::FixedState::default().hash_one(key);
        let bits = 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63);
        let word = &mut self.0[(hash >> 59) as usize];
        std::mem::replace(word, *word | bits) & bits == bits
    }
}
