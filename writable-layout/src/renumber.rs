//! Keeping the class ids of maps the same from one encoded record to the next.

use writable_core::{Cursor, Error, Input, Options, Result};
use writable_std::ClassTable;
use writable_std::wire::compressed;

use crate::RuntimeLayout;
use crate::events::{Consumer, Entries, Fields, Interest, Items, Label, Part, Str, Variant};
use crate::plan::{Count, Node, Op};
use crate::read::{self, Frame, Skip, What, ignore_scalars};

impl RuntimeLayout {
    /// Whether a value may hold a `MapWritable` or `SortedMapWritable` that Java reuses from one
    /// record to the next. Java creates new objects for the maps inside lists, maps and containers,
    /// so those do not count.
    pub fn has_reused_maps(&self) -> bool {
        self.program().root.has_reused_map
    }

    /// Appends an encoded value, with other ids in each reused map whose own clash with `table`.
    pub fn append_renumbered(
        &self,
        out: &mut Vec<u8>,
        bytes: &[u8],
        table: &mut ClassTable,
        options: &Options,
    ) -> Result<()> {
        let mut copier = Copier::new(bytes, Some(out), table);
        let mut input = Cursor::with_options(bytes, options);
        let result = input.read_value(|x| read::walk_root(self.program(), x, &mut copier));
        copier.finish(result).map(drop)
    }

    /// Takes the class ids of a value's reused maps into `table`.
    pub fn learn_class_ids(
        &self,
        bytes: &[u8],
        table: &mut ClassTable,
        options: &Options,
    ) -> Result<()> {
        let mut learner = Copier::new(bytes, None, table);
        let mut input = Cursor::with_options(bytes, options);
        let result = input.read_value(|x| read::walk_root(self.program(), x, &mut learner));
        learner.finish(result).map(drop)
    }
}

/// Copies a value as far as its last reused map, which may then hold classes that are not known.
struct Copier<'a> {
    bytes: &'a [u8],
    /// `None` only learns the ids.
    out: Option<&'a mut Vec<u8>>,
    copied: usize,
    table: &'a mut ClassTable,
    /// The walk was stopped on purpose.
    is_done: bool,
}

impl<'a> Copier<'a> {
    fn new(bytes: &'a [u8], out: Option<&'a mut Vec<u8>>, table: &'a mut ClassTable) -> Self {
        Self {
            bytes,
            out,
            copied: 0,
            table,
            is_done: false,
        }
    }

    /// Copies the rest, and returns whether anything has changed.
    fn finish(self, walked: Result<()>) -> Result<bool> {
        walked.or_else(|error| if self.is_done { Ok(()) } else { Err(error) })?;
        if let Some(out) = self.out {
            out.extend_from_slice(&self.bytes[self.copied..]);
        }
        Ok(self.copied > 0)
    }

    /// The output, with all that comes before `start`, for what replaces the bytes up to `end`.
    fn replace(&mut self, start: usize, end: usize) -> Option<&mut Vec<u8>> {
        let out = self.out.as_deref_mut()?;
        out.extend_from_slice(&self.bytes[self.copied..start]);
        self.copied = end;
        Some(out)
    }

    fn copy_map(
        &mut self,
        node: &Node,
        place: usize,
        input: &mut Cursor<'_>,
        frame: &Frame<'_>,
    ) -> Result<()> {
        let (start, map) = (input.offset(), input.rest());
        let must_change = !self.table.admit(map)? && self.out.is_some();
        if !must_change && node.is_last && frame.is_last {
            return input.read_bytes(map.len()).map(drop);
        } else if !must_change && place + 1 == frame.program.reused_maps && !frame.is_inside {
            self.is_done = true;
            return Err(Error::custom(""));
        }
        read::skip(node, input, frame)?;
        if must_change {
            let renumbered = self
                .table
                .reconcile(&map[..input.offset() - start], input.options())?
                .to_vec();
            self.replace(start, input.offset())
                .into_iter()
                .for_each(|out| out.extend(&renumbered));
        }
        Ok(())
    }

    fn copy_compressed(
        &mut self,
        count: Count,
        item: &Node,
        input: &mut Cursor<'_>,
        frame: &Frame<'_>,
    ) -> Result<()> {
        let start = input.offset();
        let Some(len) = count.read_size(input, frame.slots)? else {
            return Ok(());
        };
        let mut new = Vec::new();
        let is_changed = compressed::read(input, len, |plain| {
            let mut inner = Copier::new(
                plain.rest(),
                self.out.as_ref().map(|_| &mut new),
                self.table,
            );
            let result = plain.read_as_slice(|plain| read::walk(item, plain, frame, &mut inner));
            plain.read_bytes(plain.rest().len())?;
            inner.finish(result)
        })?;
        if is_changed && let Some(out) = self.replace(start, input.offset()) {
            let (Count::Prefix(prefix) | Count::Nullable(prefix)) = count else {
                return Err(cannot_resize());
            };
            let stream = compressed::zlib(&new)?;
            prefix.write(crate::write::count_as(prefix, stream.len())?, out)?;
            out.extend(stream);
        }
        Ok(())
    }
}

fn cannot_resize() -> Error {
    Error::custom(
        "a map's class ids clash with the file's, inside a part whose size is stored apart,",
    )
}

impl Consumer for Copier<'_> {
    const INTEREST: Interest = Interest::Extent;

    ignore_scalars!();
    ignore_scalars!(string(Str<'_>););

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        match items.is_option() {
            true => items.each(|_, item| item.feed(self)),
            false => Skip.list(items),
        }
    }

    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        Skip.map(entries)
    }

    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        fields.each(|_, field| field.feed(self))
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        self.fields(variant.fields)
    }

    fn labelled(&mut self, _: Label<'_>, value: Part<'_, '_>) -> Result<()> {
        value.skip()
    }

    fn unknown(&mut self, _: &[u8], _: Error) -> Result<()> {
        Ok(())
    }

    fn container(&mut self, part: Part<'_, '_>) -> Result<()> {
        match part.what {
            What::Contents(
                node @ Node {
                    op: Op::Container(_, Some(place)),
                    ..
                },
            ) => self.copy_map(node, *place, part.input, part.frame),
            _ => part.feed(self),
        }
    }

    fn compressed(&mut self, part: Part<'_, '_>) -> Result<()> {
        match part.what {
            What::Contents(Node {
                op: Op::Compressed(count, item),
                ..
            }) if item.has_reused_map => self.copy_compressed(*count, item, part.input, part.frame),
            _ => part.skip(),
        }
    }
}
