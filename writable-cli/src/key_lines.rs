//! The keys that `get` reads from standard input, one on each line.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use crate::failure::{Failure, Result};

/// What a pipe holds on Linux.
const BUFFER_LEN: usize = 64 << 10;
/// The lines of so many buffers are looked up together.
const MOST_BUFFERS: usize = 16;
const MOST_LINES_A_BUFFER: usize = 8 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Lines that are not blank, each with its number.
type Lines = Vec<(u64, Vec<u8>)>;

/// A thread reads on while keys are looked up, since the more there are at once, the less each costs.
pub struct KeyLines(Receiver<Result<Lines>>);

impl KeyLines {
    pub fn start() -> Result<Self> {
        let (sender, receiver) = sync_channel(MOST_BUFFERS);
        thread::Builder::new().spawn(move || {
            if let Err(failure) = read(&sender) {
                let _ = sender.send(Err(failure));
            }
        })?;
        Ok(Self(receiver))
    }

    /// Waits for a line, and gives all that have come. So a program that sends one key gets its answer.
    pub fn next_batch(&self) -> Result<Option<Lines>> {
        let Ok(first) = self.0.recv() else {
            return Ok(None);
        };
        let mut batch = first?;
        for more in self.0.try_iter().take(MOST_BUFFERS) {
            batch.append(&mut more?);
        }
        Ok(Some(batch))
    }
}

fn read(sender: &SyncSender<Result<Lines>>) -> Result {
    let mut input = BufReader::with_capacity(BUFFER_LEN, io::stdin());
    let (mut lines, mut line, mut number) = (Lines::new(), Vec::new(), 0);
    while input.read_until(b'\n', &mut line)? > 0 {
        let mut text = &line[..];
        if number == 0 {
            if text.contains(&0) {
                let why = "standard input: the keys are in UTF-16; save them as UTF-8";
                return Err(Failure::Other(why.into()));
            }
            text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        }
        text = text.strip_suffix(b"\n").unwrap_or(text);
        for key in text
            .strip_suffix(b"\r")
            .unwrap_or(text)
            .split(|&byte| byte == b'\r')
        {
            number += 1;
            lines.extend((!key.is_empty()).then(|| (number, key.to_vec())));
        }
        line.clear();
        let is_due = lines.len() >= MOST_LINES_A_BUFFER || !input.buffer().contains(&b'\n');
        if is_due && sender.send(Ok(std::mem::take(&mut lines))).is_err() {
            break;
        }
    }
    Ok(())
}
