//! How a whole record converts to and from a line.

use std::io::Write;

use writable_core::{Layout, Options};
use writable_layout::events::Half;
use writable_layout::text::{JsonReader, quoted};
use writable_layout::{ClassTables, LayoutError, did_you_mean};

use super::format::WHOLE_LEN;
use super::{Format, Syntax};
use crate::sequence_file::Header;
use crate::{ErrorKind, Result};

const MEMBERS: [&str; 2] = ["key", "value"];

/// The formats of a record's key and value.
///
/// ```
/// use writable_io::text::{Format, RecordFormat};
///
/// let format = RecordFormat {
///     key: Format::new("text".parse()?),
///     value: Format::new("vint".parse()?),
/// };
/// let mut out = Vec::new();
/// format.append_text_line(&mut out, b"\x01a", b"\x07")?;
/// format.append_json_line(&mut out, b"\x01a", b"\x07")?;
/// assert_eq!(out, b"a\t7\n{\"key\":\"a\",\"value\":7}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RecordFormat {
    /// The keys'.
    pub key: Format,
    /// The values'.
    pub value: Format,
}

impl RecordFormat {
    /// For a file's records. See [`Format::of_keys`].
    pub fn of(header: &Header, options: &Options) -> Result<Self, LayoutError> {
        Ok(Self {
            key: Format::of_keys(header, options)?,
            value: Format::of_values(header, options)?,
        })
    }

    /// Like [`of`](Self::of), but if the layout of the keys or the values cannot be worked out,
    /// that format is unknown, and has a [`problem`](Format::problem).
    pub fn of_file(header: &Header, options: &Options) -> Self {
        Self {
            key: Format::of_file(header, Half::Key, options),
            value: Format::of_file(header, Half::Value, options),
        }
    }

    /// Checks the key and the value against their layouts, where they have them.
    #[inline]
    pub fn validate(&self, key: &[u8], value: &[u8]) -> Result<()> {
        self.key.validate(key).map_err(ErrorKind::Key)?;
        Ok(self.value.validate(value).map_err(ErrorKind::Value)?)
    }

    /// Appends the line that `hadoop fs -text` prints, or nothing on an error.
    #[inline]
    pub fn append_text_line(&self, out: &mut Vec<u8>, key: &[u8], value: &[u8]) -> Result<()> {
        self.append_line(
            Syntax::Java,
            out,
            [key, value],
            self.value.options.get_max_record_len(),
        )
    }

    /// Appends `{"key":...,"value":...}` and a newline, or nothing on an error.
    pub fn append_json_line(&self, out: &mut Vec<u8>, key: &[u8], value: &[u8]) -> Result<()> {
        self.append_line(
            Syntax::Json,
            out,
            [key, value],
            self.value.options.get_max_record_len(),
        )
    }

    /// Appends a record's line to `buffer`, in memory that does not grow with the line: when it is
    /// long, most of `buffer` is written to `overflow`. A record that does not fit the format adds
    /// nothing to either.
    #[inline]
    pub fn print_line(
        &self,
        syntax: Syntax,
        buffer: &mut Vec<u8>,
        overflow: &mut dyn Write,
        key: &[u8],
        value: &[u8],
    ) -> Result<()> {
        // Each has its own code, in which the punctuation is constant.
        match syntax {
            Syntax::Java => self.append_line(Syntax::Java, buffer, [key, value], WHOLE_LEN),
            Syntax::Json => self.append_line(Syntax::Json, buffer, [key, value], WHOLE_LEN),
        }
        .or_else(|error| self.print_long_line(error, syntax, buffer, overflow, [key, value]))
    }

    #[cold]
    fn print_long_line(
        &self,
        error: crate::Error,
        syntax: Syntax,
        buffer: &mut Vec<u8>,
        overflow: &mut dyn Write,
        [key, value]: [&[u8]; 2],
    ) -> Result<()> {
        match error.kind() {
            ErrorKind::Key(cause) | ErrorKind::Value(cause)
                if matches!(cause.kind(), writable_core::ErrorKind::TextTooLong(_)) => {}
            _ => return Err(error),
        }
        self.validate(key, value)?;
        let [start, middle, end] = punctuation(syntax);
        for (before, format, bytes) in [(start, &self.key, key), (middle, &self.value, value)] {
            buffer.extend_from_slice(before);
            // The bytes are valid, so only the output can fail.
            format
                .print(syntax, buffer, overflow, bytes)
                .map_err(std::io::Error::from)?;
        }
        buffer.extend_from_slice(end);
        Ok(())
    }

    #[inline(always)]
    fn append_line(
        &self,
        syntax: Syntax,
        out: &mut Vec<u8>,
        [key, value]: [&[u8]; 2],
        limit: usize,
    ) -> Result<()> {
        let (len, [start, middle, end]) = (out.len(), punctuation(syntax));
        let mut append = || -> Result<()> {
            out.extend_from_slice(start);
            self.key
                .append(syntax, out, key, limit)
                .map_err(ErrorKind::Key)?;
            out.extend_from_slice(middle);
            self.value
                .append(syntax, out, value, limit)
                .map_err(ErrorKind::Value)?;
            out.extend_from_slice(end);
            Ok(())
        };
        append().inspect_err(|_| out.truncate(len))
    }

    /// Makes `halves` the key and value of a JSON line.
    #[inline]
    pub(super) fn encode_line(
        &self,
        line: &[u8],
        halves: &mut [Vec<u8>; 2],
        tables: &mut [ClassTables; 2],
    ) -> writable_core::Result<()> {
        let refuse = |why: String| Err(writable_core::Error::custom(why));
        let formats = [&self.key, &self.value];
        // The key and the value each take their class tables when their member is read.
        let mut tables = tables.each_mut().map(Some);
        halves.iter_mut().for_each(Vec::clear);

        let mut reader = JsonReader::new(line);
        let mut next = reader.first_name(r#"{"key":...,"value":...}"#)?;
        while let Some(name) = next {
            let Some(half) = MEMBERS.iter().position(|member| *member == name) else {
                let hint = did_you_mean(name, MEMBERS.into_iter());
                let hint = hint.as_deref().unwrap_or("a record has `key` and `value`");
                return refuse(format!("unknown member {} ({hint})", quoted(name)));
            };
            let Some(own) = tables[half].take() else {
                return refuse(format!("{name:?} is given twice"));
            };
            formats[half]
                .read_json(&mut reader, Some(own), &mut halves[half])
                .map_err(|error| error.in_field(MEMBERS[half]))?;
            next = reader.next_name()?;
        }
        reader.finish()?;

        let is_null =
            |format: &Format| format.layout().is_some_and(|x| *x.layout() == Layout::Null);
        match (0..2).find(|&half| tables[half].is_some() && !is_null(formats[half])) {
            Some(half) => refuse(format!("{:?} is missing", MEMBERS[half])),
            None => Ok(()),
        }
    }
}

/// What comes before a line's key, before its value, and after that.
#[inline(always)]
fn punctuation(syntax: Syntax) -> [&'static [u8]; 3] {
    match syntax {
        Syntax::Java => [b"", b"\t", b"\n"],
        Syntax::Json => [br#"{"key":"#, br#","value":"#, b"}\n"],
    }
}
