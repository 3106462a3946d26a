//! The class table at the front of one map: Hadoop's `AbstractMapWritable`.

use std::borrow::Cow;

use writable_core::{Error, Input, Output, Result, modified_utf8};

use crate::builtin::{self, Builtin};
use crate::{ClassName, Value, registry};

/// Java takes a 127th class, but then fails to write the map.
const MAX_CLASSES: usize = 126;

/// The ids of the two classes that Java can write into a map but not read from it.
const ARRAY_IDS: [(i8, &str); 2] = [(-127, builtin::ARRAY), (-115, builtin::TWO_D_ARRAY)];

#[derive(Clone, Debug)]
struct Listed {
    id: i8,
    class: ClassName,
    builtin: Option<Builtin>,
}

/// The table at the front of a map, which lists the classes that have no fixed id.
#[derive(Clone, Debug, Default)]
pub struct MapClasses {
    listed: Vec<Listed>,
    /// Some value of the map may be of a class that is not listed yet.
    incomplete: bool,
}

impl MapClasses {
    /// The ids and classes that are listed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i8, &str)> + Clone {
        self.listed.iter().map(|x| (x.id, x.class.as_str()))
    }

    pub(super) fn clear(&mut self) {
        self.listed.clear();
        self.incomplete = false;
    }

    /// Notes that a value was borrowed mutably, so that its class may have changed.
    pub(super) fn mark_incomplete(&mut self) {
        self.incomplete = true;
    }

    /// Lists a class under an id, unless either of them is taken.
    pub fn define(&mut self, id: i8, class: ClassName) -> Result<()> {
        let builtin = Builtin::named(class.as_bytes());
        let is_fixed = Builtin::with_id(id).is_some()
            || builtin.and_then(Builtin::id).is_some()
            || ARRAY_IDS.iter().any(|&(x, name)| x == id || class == name);
        if is_fixed || self.listed.iter().any(|x| x.id == id || x.class == class) {
            return Err(Error::custom(format_args!(
                "a map lists {class:?} under id {id}, but the class or the id is taken"
            )));
        }
        self.listed.push(Listed { id, class, builtin });
        Ok(())
    }

    /// Lists the class of `value`, if it needs that. Encoding reports any failure.
    #[inline]
    pub(super) fn note(&mut self, value: &Value) {
        self.incomplete |= self.cover(value).is_err();
    }

    #[inline]
    fn cover(&mut self, value: &Value) -> Result<()> {
        if self.id_of(value).is_some() {
            return Ok(());
        }
        self.add(&value.class_name().ok_or_else(|| value.has_no_class())?)
    }

    /// Lists a class under the lowest free id, as Java does.
    fn add(&mut self, class: &ClassName) -> Result<()> {
        builtin::check_constructible(class)?;
        if self.listed.len() >= MAX_CLASSES {
            return Err(Error::custom(format_args!(
                "more classes than the {MAX_CLASSES} that Hadoop's maps can list, with {class:?},"
            )));
        }
        let taken = self.listed.iter().filter(|x| x.id > 0);
        let taken = taken.fold(1u128, |bits, x| bits | 1 << x.id);
        self.define(taken.trailing_ones() as i8, class.clone())
    }

    /// A table that has the class of every key and value.
    #[inline]
    pub(super) fn covering<'a>(
        &self,
        entries: impl Iterator<Item = (&'a Value, &'a Value)>,
    ) -> Result<Cow<'_, Self>> {
        let mut classes = Cow::Borrowed(self);
        if self.incomplete {
            for (index, (key, value)) in entries.enumerate() {
                for value in [key, value] {
                    if classes.id_of(value).is_none() {
                        let covered = classes.to_mut().cover(value);
                        covered.map_err(|error| error.in_element(index))?;
                    }
                }
            }
        }
        Ok(classes)
    }

    /// Takes in the classes of `other`. Returns whether each has the same id in both, and those
    /// ids count up from 1, as Java needs in order to write the map again.
    #[inline]
    pub(super) fn merge(&mut self, other: &Self) -> Result<bool> {
        let mut same = true;
        for (index, theirs) in other.listed.iter().enumerate() {
            let is_theirs = |ours: &Listed| ours.class == theirs.class;
            if !self.listed.get(index).is_some_and(is_theirs) && !self.listed.iter().any(is_theirs)
            {
                self.add(&theirs.class)?;
            }
            let ours = self.listed.get(index);
            same &= ours.is_some_and(|ours| ours.id == theirs.id && is_theirs(ours));
        }
        Ok(same)
    }

    #[inline(always)]
    pub(super) fn id_of(&self, value: &Value) -> Option<i8> {
        match Builtin::of(value) {
            Some(builtin) => self.id_of_builtin(builtin),
            None => self.id_of_class(value.class()?),
        }
    }

    /// The id of one of Hadoop's classes, if it has one here.
    #[inline(always)]
    pub fn id_of_builtin(&self, builtin: Builtin) -> Option<i8> {
        let listed = || self.listed.iter().find(|x| x.builtin == Some(builtin));
        builtin.id().or_else(|| Some(listed()?.id))
    }

    pub(super) fn id_of_class(&self, class: &str) -> Option<i8> {
        let listed = || self.listed.iter().find(|x| x.class == class).map(|x| x.id);
        let fixed = Builtin::named(class.as_bytes()).and_then(Builtin::id);
        fixed.or_else(listed)
    }

    /// Writes the table.
    #[inline]
    pub fn encode(&self, out: &mut impl Output) -> Result<()> {
        let count = i8::try_from(self.listed.len());
        out.write_i8(count.map_err(|_| Error::custom("a map lists more than 127 classes"))?)?;
        out.write_elements(&self.listed, |listed, out| {
            out.write_i8(listed.id)?;
            out.write_utf(&listed.class)
        })
    }

    /// Reads a table. The entries that it shares with the old one cost only a comparison.
    #[inline]
    pub(super) fn decode_into<'de>(&mut self, input: &mut impl Input<'de>) -> Result<()> {
        let (offset, count) = (input.offset(), input.read_i8()?);
        let negative = |_| Error::new(writable_core::ErrorKind::NegativeLength(count.into()));
        let count = usize::try_from(count).map_err(|x| negative(x).at(offset))?;
        self.incomplete = false;
        self.listed.truncate(count);
        for index in 0..count {
            let (offset, id, len) = (input.offset(), input.read_i8()?, input.read_u16()?);
            let name = input.read_bytes(len.into())?;
            let is_same = |old: &Listed| old.id == id && old.class.as_bytes() == name;
            if !self.listed.get(index).is_some_and(is_same) {
                self.listed.truncate(index);
                let name = modified_utf8::decode(name, offset + 3)?;
                ClassName::parse(name.as_bytes())
                    .and_then(|class| self.define(id, class))
                    .map_err(|error| error.at(offset))?;
            }
        }
        Ok(())
    }

    /// Reads the table at the front of a map, and returns the count of entries that follows it.
    #[inline]
    pub fn read_head<'de>(&mut self, input: &mut impl Input<'de>) -> Result<usize> {
        self.decode_into(input)
            .map_err(|error| error.in_field("classes"))?;
        input.read_len()
    }

    /// The class that has this id.
    #[inline(always)]
    pub fn class_of(&self, id: i8) -> Option<MapClass<'_>> {
        if let Some(builtin) = Builtin::with_id(id) {
            return Some(MapClass::Builtin(builtin));
        }
        match self.listed.iter().find(|x| x.id == id) {
            Some(listed) => Some(
                listed
                    .builtin
                    .map_or(MapClass::Other(&listed.class), MapClass::Builtin),
            ),
            None => ARRAY_IDS
                .iter()
                .find(|(x, _)| *x == id)
                .map(|(_, class)| MapClass::Other(class)),
        }
    }

    /// Reads the id in front of a key or value, and returns it with its class.
    #[inline(always)]
    pub fn read_class<'de>(&self, input: &mut impl Input<'de>) -> Result<(i8, MapClass<'_>)> {
        #[cold]
        fn unknown(id: i8, offset: usize) -> Error {
            Error::custom(format_args!("unknown class id {id} in a map")).at(offset)
        }

        let id = input.read_i8()?;
        Ok((
            id,
            self.class_of(id)
                .ok_or_else(|| unknown(id, input.offset() - 1))?,
        ))
    }

    /// Reads an id, and makes `value` the one that follows it.
    #[inline(always)]
    pub(super) fn decode_value<'de>(
        &self,
        value: &mut Value,
        input: &mut impl Input<'de>,
    ) -> Result<()> {
        match self.read_class(input)?.1 {
            MapClass::Builtin(builtin) => builtin.decode_into(value, input),
            MapClass::Other(class) => registry::decode_custom(class, value, input),
        }
    }

    /// The id of `class`, which is listed under the lowest free one if it has none yet.
    #[inline]
    pub fn id_for(&mut self, class: &str) -> Result<i8> {
        if let Some(id) = self.id_of_class(class) {
            return Ok(id);
        }
        self.add(&ClassName::parse(class.as_bytes())?)?;
        Ok(self.listed[self.listed.len() - 1].id)
    }

    /// For each id here, the one that `other` has for its class.
    pub fn ids_in(&self, other: &Self) -> [u8; 256] {
        let mut ids: [u8; 256] = std::array::from_fn(|id| id as u8);
        for (old, class) in self.iter() {
            let new = other.id_of_class(class).unwrap_or(old);
            ids[usize::from(old.cast_unsigned())] = new.cast_unsigned();
        }
        ids
    }
}

/// The class of a map's key or value.
#[derive(Clone, Copy, Debug)]
pub enum MapClass<'a> {
    /// One of Hadoop's.
    Builtin(Builtin),
    /// Any other, by its name.
    Other(&'a str),
}

impl<'a> MapClass<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        match self {
            Self::Builtin(builtin) => builtin.class(),
            Self::Other(name) => name,
        }
    }
}
