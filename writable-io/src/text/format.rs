//! How one key or value converts to and from text.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use writable_core::{Error, ErrorKind, Options, Result};
use writable_layout::events::{Consumer, DataType, Half, Producer, Word};
use writable_layout::text::{JavaText, JsonReader, JsonWriter, TextBuffer};
use writable_layout::{ClassTables, Found, LayoutError, Origin, RuntimeLayout, look_up};
use writable_std::Registry;

use crate::sequence_file::{Header, Part};

/// Text of up to this size is built whole, and longer text is passed on as it grows.
pub(super) const WHOLE_LEN: usize = 1 << 20;

/// A form of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// What Java's `toString` gives, as `hadoop fs -text` prints it.
    Java,
    /// JSON on one line.
    Json,
}

/// Converts encoded values of one type to text, and to and from JSON. It uses the type's layout.
/// Without one, the bytes are shown in hex. So is a value that does not fit a layout from the
/// catalogue.
///
/// Every call takes exactly one value, and leaves `out` as it was on an error.
#[derive(Debug)]
pub struct Format {
    found: Option<(RuntimeLayout, Origin)>,
    problem: Option<LayoutError>,
    pub(super) options: Options,
    /// The size of the largest `MapWritable` that has been printed.
    most_entries: AtomicUsize,
    unknown_inside: OnceLock<String>,
    misfit: OnceLock<String>,
}

/// The same format, with no memory of the values so far.
impl Clone for Format {
    fn clone(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            ..Self::with(self.found.clone(), self.options.clone())
        }
    }
}

impl Format {
    fn with(found: Option<(RuntimeLayout, Origin)>, options: Options) -> Self {
        Self {
            found,
            problem: None,
            options,
            most_entries: AtomicUsize::new(0),
            unknown_inside: OnceLock::new(),
            misfit: OnceLock::new(),
        }
    }

    fn of_found(found: Option<Found>, options: &Options) -> Self {
        let found = found.map(|found| found.layout.map(|layout| (layout, found.origin)));
        match found.transpose() {
            Ok(found) => Self::with(found, options.clone()),
            Err(problem) => Self {
                problem: Some(problem),
                ..Self::with(None, options.clone())
            },
        }
    }

    /// For values with this layout.
    pub fn new(layout: RuntimeLayout) -> Self {
        Self::with(Some((layout, Origin::Registered)), Options::new())
    }

    /// For values of a class that is not known.
    pub fn unknown() -> Self {
        Self::with(None, Options::new())
    }

    /// For values of a Java class: one of Hadoop's, or one that the `Registry` or the `Classes` in
    /// `options` know. Any other is [`unknown`](Self::unknown).
    pub fn of_class(class: &str, options: &Options) -> Self {
        Self::of_found(look_up(class, None, None, options), options)
    }

    /// For a file's keys, by the first source that knows their class: see [`Origin`]. It is an error
    /// if that source is the file's metadata, and its layout does not parse.
    pub fn of_keys(header: &Header, options: &Options) -> Result<Self, LayoutError> {
        Self::strictly(header, Part::Key, options)
    }

    /// Like [`of_keys`](Self::of_keys), for its values.
    pub fn of_values(header: &Header, options: &Options) -> Result<Self, LayoutError> {
        Self::strictly(header, Part::Value, options)
    }

    fn strictly(header: &Header, part: Part, options: &Options) -> Result<Self, LayoutError> {
        match header.look_up(part, options) {
            Some(Found {
                layout: Err(error),
                origin: Origin::Stored,
                ..
            }) => Err(error),
            _ => Ok(Self::of_file(header, part.half(), options)),
        }
    }

    /// For a file's keys or values. If their layout cannot be worked out, the format is
    /// [`unknown`](Self::unknown) and has a [`problem`](Self::problem).
    pub fn of_file(header: &Header, half: Half, options: &Options) -> Self {
        let part = Part::of(half);
        let mut format = Self::of_found(header.look_up(part, options), options);
        // The classes whose layouts the file stores may be inside its containers too.
        if format.layout().is_some_and(RuntimeLayout::names_classes) {
            for part in [Part::Key, Part::Value] {
                if let Some(Found {
                    layout: Ok(layout),
                    origin: Origin::Stored,
                    ..
                }) = header.look_up(part, options)
                {
                    let registry = Registry::of(&format.options).clone();
                    format.options = format
                        .options
                        .context(registry.register_layout(header.class(part), layout));
                }
            }
        }
        format
    }

    /// Sets the limits, and the registry for the classes inside maps.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The limits, and the registry for the classes inside maps.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The layout, unless the class is unknown.
    #[inline]
    pub fn layout(&self) -> Option<&RuntimeLayout> {
        self.found.as_ref().map(|(layout, _)| layout)
    }

    /// Where the layout came from.
    pub fn origin(&self) -> Option<Origin> {
        self.found.as_ref().map(|&(_, origin)| origin)
    }

    /// Whether the layout is from the catalogue, so that a value that does not fit is not damaged.
    #[inline]
    pub fn is_tentative(&self) -> bool {
        self.layout().is_some_and(RuntimeLayout::is_tentative)
    }

    /// Why there is no layout, if the class was found but its layout could not be worked out.
    pub fn problem(&self) -> Option<&LayoutError> {
        self.problem.as_ref()
    }

    /// The first unknown class that has been met in a map, tuple or object that ends a value.
    ///
    /// The length of its values is not known, so that whole container was shown in hex, and not
    /// checked.
    pub fn unknown_class_inside(&self) -> Option<&str> {
        self.unknown_inside.get().map(String::as_str)
    }

    /// What was wrong with the first value that did not fit the catalogue's layout. Such a value is
    /// shown in hex, and not checked.
    pub fn misfit(&self) -> Option<&str> {
        self.misfit.get().map(String::as_str)
    }

    #[inline]
    fn note(&self, unknown_class: Option<impl Into<String>>) {
        if let Some(class) = unknown_class {
            self.unknown_inside.get_or_init(|| class.into());
        }
    }

    /// Tolerates a value that does not fit a catalogue layout. For a user's own layout, it adds to
    /// the error how far the layout did fit.
    #[cold]
    fn excuse(&self, bytes: &[u8], error: Error) -> Result<()> {
        match &self.found {
            _ if error.kind().is_limit() || matches!(error.kind(), ErrorKind::Io(_)) => Err(error),
            Some((layout, _)) if layout.is_tentative() => {
                self.misfit.get_or_init(|| error.to_string());
                Ok(())
            }
            Some((layout, Origin::Given | Origin::Defined)) => {
                Err(error.with_note(layout.trace(bytes, &self.options)))
            }
            _ => Err(error),
        }
    }

    /// Checks `bytes` against the layout, if there is one.
    #[inline(always)]
    pub fn validate(&self, bytes: &[u8]) -> Result<()> {
        self.fitting(bytes).map(drop)
    }

    /// The layout, if `bytes` fit it.
    #[inline(always)]
    fn fitting(&self, bytes: &[u8]) -> Result<Option<&RuntimeLayout>> {
        let Some(layout) = self.layout() else {
            return Ok(None);
        };
        match layout.validate_known(bytes, &self.options, |class| self.note(Some(class))) {
            Ok(()) => Ok(Some(layout)),
            Err(error) => self.excuse(bytes, error).map(|()| None),
        }
    }

    /// Gives `consumer` the [events](writable_layout::events) of a value. One that has no layout,
    /// or does not fit the catalogue's, is [`opaque`](Consumer::opaque).
    #[inline]
    pub fn walk(&self, bytes: &[u8], consumer: &mut impl Consumer) -> Result<()> {
        match if self.is_tentative() {
            self.fitting(bytes)?
        } else {
            self.layout()
        } {
            Some(layout) => layout
                .walk(bytes, &self.options, consumer)
                .or_else(|error| {
                    // Validate again, to learn whether the bytes or the consumer caused the error.
                    self.fitting(bytes).and(Err(error))
                }),
            None => consumer.opaque(bytes),
        }
    }

    /// Appends what Java's `toString` gives, in UTF-8. A struct is `{name=value, ...}`.
    ///
    /// `hadoop fs -text` reads a file's `MapWritable`s into one object, whose order depends on the
    /// largest so far. This does likewise, so use a new format, or a clone, for each file.
    #[inline]
    pub fn append_text(&self, out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
        self.append(Syntax::Java, out, bytes, self.options.get_max_record_len())
    }

    /// Appends JSON, on one line, from which [`append_encoded`](Self::append_encoded) gets the
    /// value back.
    pub fn append_json(&self, out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
        self.append(Syntax::Json, out, bytes, self.options.get_max_record_len())
    }

    /// Appends a value's text to `buffer`, in memory that does not grow with that text. When the
    /// text is long, most of `buffer` is written to `overflow`, in whole characters. A value that
    /// does not fit the layout adds nothing to either.
    pub fn print(
        &self,
        syntax: Syntax,
        buffer: &mut Vec<u8>,
        overflow: &mut dyn Write,
        bytes: &[u8],
    ) -> Result<()> {
        self.append(syntax, buffer, bytes, WHOLE_LEN)
            .or_else(|error| match error.kind() {
                ErrorKind::TextTooLong(_) => {
                    let layout = self
                        .fitting(bytes)?
                        .filter(|layout| self.is_unambiguous(syntax, layout, bytes));
                    self.show(
                        syntax,
                        layout,
                        TextBuffer::streaming(buffer, overflow),
                        bytes,
                    )
                }
                _ => Err(error),
            })
    }

    #[inline(always)]
    pub(super) fn append(
        &self,
        syntax: Syntax,
        out: &mut Vec<u8>,
        bytes: &[u8],
        limit: usize,
    ) -> Result<()> {
        let start = out.len();
        let layout = self
            .layout()
            .filter(|layout| self.is_unambiguous(syntax, layout, bytes));
        match self.show(syntax, layout, TextBuffer::new(out, limit), bytes) {
            Ok(()) => Ok(()),
            Err(error) => self.append_misfit(error, syntax, (out, start), bytes, limit),
        }
    }

    #[cold]
    fn append_misfit(
        &self,
        error: Error,
        syntax: Syntax,
        (out, start): (&mut Vec<u8>, usize),
        bytes: &[u8],
        limit: usize,
    ) -> Result<()> {
        out.truncate(start);
        self.excuse(bytes, error)?;
        (self.show(syntax, None, TextBuffer::new(out, limit), bytes))
            .inspect_err(|_| out.truncate(start))
    }

    /// Under the catalogue, `{"hex":...}` is always the whole value, so it cannot also be a string.
    #[inline(always)]
    fn is_unambiguous(&self, syntax: Syntax, layout: &RuntimeLayout, bytes: &[u8]) -> bool {
        #[inline(never)]
        fn is_no_broken_string(layout: &RuntimeLayout, bytes: &[u8]) -> bool {
            !(layout.is_word() && matches!(layout.data_type(), Ok(DataType::String(_))))
                || layout
                    .decode(bytes)
                    .is_ok_and(|value| value.as_str().is_some())
        }

        !layout.is_tentative() || syntax == Syntax::Java || is_no_broken_string(layout, bytes)
    }

    #[inline(always)]
    fn show(
        &self,
        syntax: Syntax,
        layout: Option<&RuntimeLayout>,
        out: TextBuffer<'_>,
        bytes: &[u8],
    ) -> Result<()> {
        match syntax {
            Syntax::Java => self.show_text(layout, out, bytes),
            Syntax::Json => self.show_json(layout, out, bytes),
        }
    }

    // Inlined, because copying a buffer that has just been made stalls the processor.
    #[inline(always)]
    fn show_text(
        &self,
        layout: Option<&RuntimeLayout>,
        out: TextBuffer<'_>,
        bytes: &[u8],
    ) -> Result<()> {
        let most_entries = self.most_entries.load(Ordering::Relaxed);
        let mut text = JavaText::reusing(out, most_entries);
        match layout {
            Some(layout) => layout.walk(bytes, &self.options, &mut text)?,
            None => text.opaque(bytes)?,
        }
        if text.most_entries() > most_entries {
            self.most_entries
                .fetch_max(text.most_entries(), Ordering::Relaxed);
        }
        self.note(text.unknown_class());
        Ok(())
    }

    #[inline(always)]
    fn show_json(
        &self,
        layout: Option<&RuntimeLayout>,
        out: TextBuffer<'_>,
        bytes: &[u8],
    ) -> Result<()> {
        let mut json = JsonWriter::new(out);
        match layout {
            Some(layout) => layout.walk(bytes, &self.options, &mut json)?,
            None => json.opaque(bytes)?,
        }
        self.note(json.finish());
        Ok(())
    }

    /// Appends the encoding of the value that `json` stands for.
    pub fn append_encoded(&self, out: &mut Vec<u8>, json: &[u8]) -> Result<()> {
        let (start, mut reader) = (out.len(), JsonReader::new(json));
        let result = self.read_json(&mut reader, None, out);
        result
            .and_then(|()| reader.finish())
            .inspect_err(|_| out.truncate(start))
    }

    /// Like [`append_encoded`](Self::append_encoded), for a value typed on a command line. A
    /// string, a number or hex bytes are given plainly, without quotes; anything else is JSON.
    pub fn append_encoded_arg(&self, out: &mut Vec<u8>, arg: &str) -> Result<()> {
        let start = out.len();
        match self.layout() {
            Some(layout) if layout.is_word() => layout.encode(&mut Word(arg), &self.options, out),
            // A class's bytes in hex will do, whether or not the catalogue knows it.
            Some(layout)
                if !layout.is_tentative() || arg.trim_start().starts_with(['{', '[', '"']) =>
            {
                self.append_encoded(out, arg.as_bytes())
            }
            _ => Word(arg).bytes(out).inspect_err(|_| out.truncate(start)),
        }
    }

    #[inline]
    pub(super) fn read_json(
        &self,
        reader: &mut JsonReader<'_>,
        tables: Option<&mut ClassTables>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let is_whole = |layout: &&RuntimeLayout| layout.is_tentative() && reader.is_marked_hex();
        let Some(layout) = self.layout().filter(|layout| !is_whole(layout)) else {
            reader.expect_marked_hex()?;
            return reader.bytes(out);
        };
        let start = out.len();
        match tables {
            Some(tables) => layout.encode_next(reader, &self.options, tables, out)?,
            None => layout.encode(reader, &self.options, out)?,
        }
        // Encoding does not check every limit, so validate the result. Otherwise it might not read
        // back.
        if !layout.is_flat() {
            layout.validate_known(&out[start..], &self.options, |class| self.note(Some(class)))?;
        }
        Ok(())
    }
}
