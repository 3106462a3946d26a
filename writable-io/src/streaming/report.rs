//! Counters and status, which Streaming reads from lines on standard error.

use std::env;
use std::fmt::Display;
use std::io::{self, Write};

use crate::Escaped;

/// A counter of the job. It adds up in memory, and reports when it is dropped.
///
/// Streaming has no quoting, so in a group or a name each comma, backslash or control character,
/// and a space at the start, is written as a Rust escape: `a,b` shows as `a\u{2c}b`.
///
/// ```
/// let mut cancelled = writable_io::streaming::Counter::new("Flights", "Cancelled");
/// cancelled.add(1);
/// ```
#[derive(Debug)]
pub struct Counter {
    label: String,
    unreported: i64,
}

impl Counter {
    /// The counter `name` in `group`. Any number of them, in any task, may add to one total.
    pub fn new(group: impl Display, name: impl Display) -> Self {
        Self {
            label: format!("{},{}", column(group), column(name)),
            unreported: 0,
        }
    }

    /// Adds to it, wrapping as Java's `long` does.
    #[inline]
    pub fn add(&mut self, amount: i64) {
        self.unreported = self.unreported.wrapping_add(amount);
    }

    /// Reports what has been added so far, to show progress in a long task.
    pub fn report(&mut self) {
        let amount = std::mem::take(&mut self.unreported);
        send(format_args!("counter:{},{amount}", self.label));
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        if self.unreported != 0 {
            self.report();
        }
    }
}

/// Sets the task's status line, and tells Hadoop that the task is alive. Control characters are
/// written as escapes, so the text stays one line.
pub fn set_status(status: impl Display) {
    send(format_args!("status:{}", Escaped(status)));
}

fn column(text: impl Display) -> String {
    let text = Escaped(text.to_string().replace('\\', r"\\")).to_string();
    let text = text.replace(',', r"\u{2c}");
    // Hadoop trims the line, which would merge two groups.
    match text.strip_prefix(' ') {
        Some(rest) => format!(r"\u{{20}}{rest}"),
        None => text,
    }
}

fn send(message: impl Display) {
    let prefix = env::var("stream_stderr_reporter_prefix");
    let prefix = prefix.as_deref().unwrap_or("reporter:");
    // Hadoop looks only at the start of a line, and the task may have left one unfinished.
    let line = format!("\n{prefix}{message}\n");
    // If standard error itself fails, there is nowhere to report that.
    let _ = io::stderr().write_all(line.as_bytes());
}
