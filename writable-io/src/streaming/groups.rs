//! A reducer's input: the values of each key in turn.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

use writable_core::{
    Options, RawComparator, ReadableOwned, compare_raw_with, from_slice_into_with, from_slice_with,
};

use super::shuffle;
use super::shuffled::{Frames, Mapper, Shuffled};
use crate::records::RecordSource;
use crate::sequence_file::Part;
use crate::{Error, Result, sort};

/// Each key of a reducer's input with its values, from [`Task::into_reducer`].
///
/// Keys that compare equal make one group, and the first of them is the group's key. Input that is
/// not in the order of `K` is an error. After an error every later call fails, so that one which a
/// reducer ignores still fails the task.
///
/// [`Task::into_reducer`]: super::Task::into_reducer
pub struct Groups<'a, K, V> {
    runs: Runs<'a>,
    types: PhantomData<fn() -> (K, V)>,
}

/// The values of one key. They are read as they are asked for, so a group may be of any size.
pub struct Values<'g, 'a, V> {
    runs: &'g mut Runs<'a>,
    value: PhantomData<fn() -> V>,
}

impl<'a, K: ReadableOwned + RawComparator, V: ReadableOwned> Groups<'a, K, V> {
    pub(super) fn new(frames: Frames<'a>, mapper: Mapper) -> Self {
        let options = frames.options.clone();
        let compare: fn(&[u8], &[u8], &Options) -> _ = compare_raw_with::<K>;
        let same_group = move |first: &[u8], key: &[u8]| match compare(first, key, &options)
            .map_err(|error| Part::Key.blame(error))?
        {
            Ordering::Greater => Err(Error::refused(
                "this key is less than the one before it: a reducer needs sorted input, and \
                     the mapper's key type",
            )),
            order => Ok(order.is_eq()),
        };
        let records = Shuffled::new::<K, V>(frames, mapper);
        Self {
            runs: Runs {
                groups: sort::Groups::split_by(records, Box::new(same_group)),
                failure: None,
            },
            types: PhantomData,
        }
    }

    /// The next key and its values, or `None` at the end. It passes over values left unread.
    #[inline]
    pub fn next_group(&mut self) -> Result<Option<(K, Values<'_, 'a, V>)>> {
        let runs = &mut self.runs;
        if !runs.step(sort::Groups::start_group)? {
            return Ok(None);
        }
        let records = runs.groups.source();
        let key = from_slice_with(records.key(), records.decoding_options());
        let key = key.map_err(|error| runs.fail(Part::Key.blame(error)))?;
        let value = PhantomData;
        Ok(Some((key, Values { runs, value })))
    }
}

impl<V> Values<'_, '_, V> {
    /// Fails if the group's first record has a secondary order as well as a key of type `K`.
    pub(super) fn check_unsorted<K: RawComparator>(&mut self, room: &mut Vec<u8>) -> Result<()> {
        let runs = &mut *self.runs;
        room.clear();
        let records = runs.groups.source();
        let frame_key_len = records.frame_key().len();
        shuffle::push_sort_key::<K>(room, records.key(), records.decoding_options())
            .map_err(|error| runs.fail(Part::Key.blame(error)))?;
        if frame_key_len != room.len() + shuffle::HASH_LEN {
            let why = "a combiner would lose the order that `emit_sorted` gave these values";
            return Err(runs.fail(Error::refused(why)));
        }
        Ok(())
    }
}

impl<V: ReadableOwned> Values<'_, '_, V> {
    /// Reads the next value into `value`, reusing its allocations. False after the last.
    #[inline]
    pub fn read_into(&mut self, value: &mut V) -> Result<bool> {
        let read = self.read(|bytes, options| from_slice_into_with(value, bytes, options));
        Ok(read?.is_some())
    }

    #[inline]
    fn read<T>(
        &mut self,
        decode: impl FnOnce(&[u8], &Options) -> writable_core::Result<T>,
    ) -> Result<Option<T>> {
        let runs = &mut *self.runs;
        if !runs.step(sort::Groups::advance_in_group)? {
            return Ok(None);
        }
        let records = runs.groups.source();
        let value = decode(records.value(), records.decoding_options());
        value
            .map(Some)
            .map_err(|error| runs.fail(Part::Value.blame(error)))
    }
}

/// It ends after its first error.
impl<V: ReadableOwned> Iterator for Values<'_, '_, V> {
    type Item = Result<V>;

    #[inline]
    fn next(&mut self) -> Option<Result<V>> {
        if self.runs.failure.is_some() {
            return None;
        }
        self.read(|bytes, options| from_slice_with(bytes, options))
            .transpose()
    }
}

/// The runs of equal keys, and the first error in reading them.
struct Runs<'a> {
    groups: sort::Groups<Shuffled<'a>>,
    failure: Option<String>,
}

impl<'a> Runs<'a> {
    #[inline]
    fn step(
        &mut self,
        step: impl FnOnce(&mut sort::Groups<Shuffled<'a>>) -> Result<bool>,
    ) -> Result<bool> {
        if let Some(why) = &self.failure {
            return Err(Error::refused(why));
        }
        step(&mut self.groups).map_err(|error| self.fail(error))
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        let error = self.groups.source().locate_error(error);
        self.failure = Some(error.to_string());
        error
    }
}

impl<K, V> fmt::Debug for Groups<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Groups")
            .field("frames", &self.runs.groups.source().frames)
            .finish_non_exhaustive()
    }
}

impl<V> fmt::Debug for Values<'_, '_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values")
            .field("frames", &self.runs.groups.source().frames)
            .finish_non_exhaustive()
    }
}
