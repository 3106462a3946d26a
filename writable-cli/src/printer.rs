//! Records as they are printed.

use std::io::{self, IsTerminal, Write};

use writable_io::text::{Format, RecordFormat, Syntax};
use writable_io::{ErrorKind, Escaped, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Json,
    Frames,
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub form: Form,
    /// Control characters are spelled out, so that a record cannot drive the terminal.
    pub is_for_terminal: bool,
}

impl Printer {
    pub fn new(form: Form) -> Self {
        let is_for_terminal = io::stdout().is_terminal();
        Self {
            form,
            is_for_terminal,
        }
    }

    /// Appends a record whole, or not at all. If it is long, most of `out` goes to `overflow`.
    #[inline]
    pub fn record(
        self,
        out: &mut Vec<u8>,
        overflow: &mut dyn Write,
        format: &RecordFormat,
        key: &[u8],
        value: &[u8],
    ) -> Result<()> {
        match self.form {
            Form::Frames => {
                for half in [key, value] {
                    out.extend_from_slice(&(half.len() as u32).to_be_bytes());
                    self.pieces(out, overflow).write_all(half)?;
                }
                Ok(())
            }
            _ if self.is_for_terminal => {
                self.record_for_terminal(out, overflow, format, key, value)
            }
            _ => format.print_line(self.syntax(), out, overflow, key, value),
        }
    }

    /// Appends one value and a newline.
    pub fn value(
        self,
        out: &mut Vec<u8>,
        overflow: &mut dyn Write,
        format: &Format,
        value: &[u8],
    ) -> Result<()> {
        self.half(out, overflow, format, value)
            .map_err(ErrorKind::Value)?;
        out.push(b'\n');
        Ok(())
    }

    fn half(
        self,
        out: &mut Vec<u8>,
        overflow: &mut dyn Write,
        format: &Format,
        bytes: &[u8],
    ) -> writable_core::Result<()> {
        let (mut pieces, mut last) = (self.pieces(out, overflow), Vec::new());
        format.print(self.syntax(), &mut last, &mut pieces, bytes)?;
        Ok(pieces.write_all(&last)?)
    }

    #[cold]
    fn record_for_terminal(
        self,
        out: &mut Vec<u8>,
        overflow: &mut dyn Write,
        format: &RecordFormat,
        key: &[u8],
        value: &[u8],
    ) -> Result<()> {
        format.validate(key, value)?;
        if self.form == Form::Text {
            self.half(out, overflow, &format.key, key)
                .map_err(ErrorKind::Key)?;
            out.push(b'\t');
            return self.value(out, overflow, &format.value, value);
        }
        let (mut pieces, mut last) = (self.pieces(out, overflow), Vec::new());
        format.print_line(Syntax::Json, &mut last, &mut pieces, key, value)?;
        pieces.write_all(last.trim_ascii_end())?;
        out.push(b'\n');
        Ok(())
    }

    #[inline]
    fn pieces<'a>(self, out: &'a mut Vec<u8>, overflow: &'a mut dyn Write) -> Pieces<'a> {
        Pieces {
            printer: self,
            out,
            overflow,
        }
    }

    #[inline]
    fn syntax(self) -> Syntax {
        if self.form == Form::Json {
            Syntax::Json
        } else {
            Syntax::Java
        }
    }
}

/// Appends what is printed to `out`, escaped for a terminal, and keeps `out` small.
struct Pieces<'a> {
    printer: Printer,
    out: &'a mut Vec<u8>,
    overflow: &'a mut dyn Write,
}

impl Write for Pieces<'_> {
    #[inline]
    fn write(&mut self, shown: &[u8]) -> io::Result<usize> {
        const MAX_LEN: usize = 1 << 20;

        if self.out.len() > MAX_LEN {
            self.overflow.write_all(self.out)?;
            self.out.clear();
        }
        match self.printer.form {
            _ if !self.printer.is_for_terminal => {
                return self.out.write(&shown[..shown.len().min(MAX_LEN)]);
            }
            Form::Json => self
                .out
                .extend(Escaped(String::from_utf8_lossy(shown)).in_json().bytes()),
            _ => self
                .out
                .extend(Escaped(spelled_out(shown)).to_string().bytes()),
        }
        Ok(shown.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes bytes that are not UTF-8 as `\xff`.
pub fn spelled_out(bytes: &[u8]) -> String {
    (bytes.utf8_chunks())
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}
