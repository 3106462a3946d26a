//! One class table for all the maps of a file.

use std::borrow::Cow;

use writable_core::{Input, Options, Output, Result, SliceInput};

use super::classes::MapClasses;
use super::wire;
use crate::Value;

/// Keeps the class ids of maps the same from one record to the next.
///
/// Java reads every record of a file into one map object, which remembers the ids that it has seen,
/// and throws if one changes its meaning. Maps that were built separately may number their classes
/// differently, so a writer of many records needs one of these tables for the keys and one for the
/// values. The SequenceFile writer has them.
///
/// A map keeps its bytes while its ids agree with those before it, and is renumbered otherwise.
/// That holds for a map anywhere in a record, except inside another map, a tuple or an object:
/// Java reads those into new objects, so they are left alone.
///
/// ```
/// use writable_core::append_with_state;
/// use writable_std::{ClassTable, MapWritable};
///
/// let (mut table, mut bytes) = (ClassTable::new(), Vec::new());
/// append_with_state(&mut bytes, &MapWritable::from([("a", 0.5)]), &mut table)?;
/// bytes.clear();
/// append_with_state(&mut bytes, &MapWritable::from([("a", 7i16)]), &mut table)?;
///
/// let second: MapWritable = writable_core::from_slice(&bytes)?;
/// assert_eq!(second.classes().last(), Some((2, "org.apache.hadoop.io.ShortWritable")));
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ClassTable {
    file: MapClasses,
    /// The table of the latest encoded map.
    record: MapClasses,
    renumbered: Vec<u8>,
    /// For the types of compressed values so far, whether they may hold a map.
    #[cfg(feature = "compress")]
    concerns: Vec<(&'static str, bool)>,
}

impl ClassTable {
    /// A table for a file with no records yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether no map so far has listed a class.
    pub fn is_empty(&self) -> bool {
        self.file.iter().len() == 0
    }

    /// Adds the classes of an encoded `MapWritable` or `SortedMapWritable` to the table, and says
    /// whether the map can be written as it is. This reads only the map's class table.
    #[inline]
    pub fn admit(&mut self, map: &[u8]) -> Result<bool> {
        if map.first() == Some(&0) {
            return Ok(true);
        }
        let table = self.record.decode_into(&mut SliceInput::new(map));
        table.map_err(|error| error.in_field("classes"))?;
        self.file.merge(&self.record)
    }

    /// An encoded map that can be written next: `map` itself if it is [admitted](Self::admit), or
    /// else a copy with other ids. Making the copy needs the classes of the entries to be
    /// registered in `options`, since nothing else tells where each one ends.
    #[inline]
    pub fn reconcile<'a>(&'a mut self, map: &'a [u8], options: &Options) -> Result<&'a [u8]> {
        if self.admit(map)? {
            return Ok(map);
        }
        SliceInput::with_options(map, options).read_only_value(|input| self.renumber(input))?;
        Ok(&self.renumbered)
    }

    fn renumber(&mut self, input: &mut SliceInput<'_, '_>) -> Result<()> {
        let count = self.record.read_head(input)?;
        let new_ids = self.record.ids_in(&self.file);

        let out = &mut self.renumbered;
        out.clear();
        self.file.encode(out)?;
        out.write_len(count)?;
        let mut scratch = [Value::Null, Value::Null];
        input.read_elements(count, wire::MIN_ENTRY_LEN, |input, _| {
            for value in &mut scratch {
                let start = out.len();
                input.capture(out, |input| self.record.decode_value(value, input))?;
                out[start] = new_ids[usize::from(out[start])];
            }
            Ok(())
        })
    }

    /// Whether a `T` may hold a map. A type with no layout may.
    #[cfg(feature = "compress")]
    pub(crate) fn may_concern<T: writable_core::Writable>(&mut self) -> bool {
        let name = std::any::type_name::<T>();
        if let Some(&(_, known)) = self.concerns.iter().find(|(other, _)| *other == name) {
            return known;
        }
        let may = writable_core::Layout::of::<T>()
            .as_ref()
            .map_or(true, holds_map);
        self.concerns.push((name, may));
        may
    }

    /// Takes in a map's classes, and swaps them for the file's if their ids clash.
    #[inline]
    pub fn fit(&mut self, classes: &mut Cow<'_, MapClasses>) -> Result<()> {
        if !self.file.merge(classes)? {
            *classes = Cow::Owned(self.file.clone());
        }
        Ok(())
    }
}

#[cfg(feature = "compress")]
fn holds_map(layout: &writable_core::Layout) -> bool {
    use writable_core::Layout::{MapWritable, SortedMapWritable};

    matches!(layout, MapWritable | SortedMapWritable) || layout.parts().into_iter().any(holds_map)
}
