//! Whether several files' records can go into one, and under which header.

use std::collections::BTreeMap;
use std::path::Path;

use writable_layout::{LayoutOrder, RuntimeLayout};

use writable_layout::compatibility::covers;

use super::{Header, Metadata};
use crate::{Error, ErrorKind, Result};

/// Each layout entry, with the entries that only make sense beside it.
const LAYOUT_ENTRIES: [&[&str]; 2] = [
    &[Header::KEY_LAYOUT, Header::KEY_ORDER],
    &[Header::VALUE_LAYOUT],
];

/// Checks that the records of several files can go into one output, and works out its header.
///
/// The files must pass [`Header::check_same_types`]. No two may give different values for a
/// metadata entry either, because an entry such as Avro's schema says what the bytes mean.
///
/// ```
/// use writable_io::sequence_file::{Agreement, WriterOptions};
///
/// let header_of = |day: &str| -> writable_io::Result<_> {
///     let options = WriterOptions::new().types::<str, i64>().metadata("day", day);
///     Ok(options.write_to(Vec::new())?.header().clone())
/// };
/// let (monday, tuesday) = (header_of("Monday")?, header_of("Tuesday")?);
///
/// let mut inputs = Agreement::new();
/// inputs.admit(&monday, None)?;
/// assert!(inputs.admit(&tuesday, None).is_err());
///
/// let mut inputs = Agreement::new().metadata("day", "both");
/// inputs.admit(&monday, None)?;
/// inputs.admit(&tuesday, None)?;
/// assert_eq!(inputs.header().unwrap().metadata_str("day"), Some("both"));
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Agreement {
    /// The caller's entries, which stand in place of the files'.
    settled: Metadata,
    joined: Option<Header>,
    /// The name of the first file that had each entry.
    origins: BTreeMap<Vec<u8>, String>,
    /// The first file, and each that stores other layouts than all before it, with their names.
    models: Vec<(Header, String)>,
}

impl Agreement {
    /// An agreement among no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a metadata entry of the output. The files may then differ in that entry.
    #[must_use]
    pub fn metadata(mut self, name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        self.settled.insert(name.into(), value.into());
        if let Some(joined) = &mut self.joined {
            joined.metadata.extend(self.settled.clone());
        }
        self
    }

    /// Adds a file, or fails with [`WrongType`](ErrorKind::WrongType) or
    /// [`MetadataClash`](ErrorKind::MetadataClash) and changes nothing. Errors call it `name`.
    pub fn admit(&mut self, header: &Header, name: Option<&Path>) -> Result<()> {
        (self.check(header)).map_err(|error| error.at(name, None, None))?;
        let name = name.map_or("an earlier input".into(), |name| name.display().to_string());

        let joined = self.joined.get_or_insert_with(|| Header {
            metadata: self.settled.clone(),
            ..header.clone()
        });
        for entries in LAYOUT_ENTRIES {
            let has_layout = |header: &Header| header.metadata.contains_key(entries[0].as_bytes());
            let stored = |header: &Header| header.metadata_str(entries[0])?.parse().ok();
            // A later version of a class describes the records of the earlier ones too.
            if !self.settled.contains_key(entries[0].as_bytes())
                && (stored(header).zip(stored(joined)))
                    .is_some_and(|(own, earlier)| is_later(&own, &earlier))
            {
                entries
                    .iter()
                    .for_each(|entry| drop(joined.metadata.remove(entry.as_bytes())));
            }
            if has_layout(header) && !has_layout(joined) {
                let stored = |entry: &&str| header.metadata.get_key_value(entry.as_bytes());
                for (entry, value) in entries.iter().filter_map(stored) {
                    (joined.metadata.entry(entry.clone())).or_insert_with(|| value.clone());
                }
            }
        }
        for (entry, value) in other_entries(header) {
            if !joined.metadata.contains_key(entry) {
                joined.metadata.insert(entry.clone(), value.clone());
                self.origins.insert(entry.clone(), name.clone());
            }
        }
        let is_known = |(model, _): &(Header, _)| layouts(model).eq(layouts(header));
        if !self.models.iter().any(is_known) {
            self.models.push((header.clone(), name));
        }
        Ok(())
    }

    fn check(&self, header: &Header) -> Result<()> {
        for (model, _) in &self.models {
            header.check_same_types(model)?;
        }
        let Some(joined) = &self.joined else {
            return Ok(());
        };
        for (entry, value) in other_entries(header) {
            if !self.settled.contains_key(entry)
                && (joined.metadata.get(entry)).is_some_and(|earlier| earlier != value)
            {
                return Err(ErrorKind::MetadataClash {
                    entry: String::from_utf8_lossy(entry).into_owned(),
                    other: self.origins[entry].clone(),
                }
                .into());
            }
        }
        Ok(())
    }

    /// The name of an admitted file whose types `header` does not share.
    pub fn other_types_than(&self, header: &Header) -> Option<&str> {
        let differs = |(model, _): &&(Header, _)| header.check_same_types(model).is_err();
        self.models.iter().find(differs).map(|(_, name)| &**name)
    }

    /// The header for all the records, for [`WriterOptions::like`](super::WriterOptions::like):
    /// the first file's classes and compression, and every file's metadata. `None` before the
    /// first file.
    pub fn header(&self) -> Option<&Header> {
        self.joined.as_ref()
    }

    /// The [order of the keys](Header::key_order). Files that store different orders are an error,
    /// since the result would otherwise depend on which came first.
    pub fn key_order(&self) -> Result<LayoutOrder> {
        let joined = (self.header()).ok_or_else(|| Error::refused("there are no files"))?;
        let mut orders = (self.models.iter())
            .filter_map(|(model, name)| Some((stored_order(model)?, model, name)));
        let latest =
            (orders.clone()).reduce(|kept, own| if is_later(&own.0, &kept.0) { own } else { kept });
        let Some((first, model, first_name)) = latest else {
            let order = joined.key_order();
            return order.map_err(|error| error.in_file(&self.models[0].1));
        };
        match orders.find(|(own, ..)| {
            !covers(first.layout(), own.layout()).is_some_and(|x| x.order)
                || *own != first && !is_later(&first, own)
        }) {
            None => model.key_order(),
            Some((own, _, name)) => Err(Error::refused(format_args!(
                "its keys sort as `{own}`, and those of {first_name} as `{first}`"
            ))
            .in_file(name)),
        }
    }
}

/// Whether `a` has all the values of `b`, and more.
fn is_later(a: &RuntimeLayout, b: &RuntimeLayout) -> bool {
    covers(a.layout(), b.layout()).is_some() && covers(b.layout(), a.layout()).is_none()
}

fn layouts(header: &Header) -> impl Iterator<Item = Option<&str>> {
    let entries = LAYOUT_ENTRIES.into_iter().flatten();
    entries.map(|entry| header.metadata_str(entry))
}

/// The entries whose meaning is not known here, so that only equal values can be said to agree.
fn other_entries(header: &Header) -> impl Iterator<Item = (&Vec<u8>, &Vec<u8>)> {
    header.metadata.iter().filter(|(name, _)| {
        let mut entries = LAYOUT_ENTRIES.into_iter().flatten();
        !entries.any(|entry| entry.as_bytes() == *name)
    })
}

/// The layout that gives the order of a class that is not built in.
fn stored_order(header: &Header) -> Option<RuntimeLayout> {
    let is_ordered =
        RuntimeLayout::of_class(header.key_class()).is_none() && header.key_order().is_ok();
    let layout = header.metadata_str(Header::KEY_LAYOUT)?.parse().ok();
    layout.filter(|_| is_ordered)
}
