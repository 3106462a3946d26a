//! Waits without the GIL, and stops waiting on Ctrl-C.
//!
//! Python handles a signal only when its main thread asks. So work that may block for long, on a
//! pipe or a slow store, runs on a thread of its own.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::OrRaise;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The items of an iterator that runs on another thread. Dropping this ends that thread after its
/// current item.
pub struct Feed<T> {
    items: Receiver<T>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Feed<T> {
    pub fn start(items: impl IntoIterator<Item = T> + Send + 'static) -> std::io::Result<Self> {
        let (sender, receiver) = sync_channel(1);
        let run = move || drop(items.into_iter().try_for_each(|item| sender.send(item)));
        let thread = thread::Builder::new()
            .name("writable".into())
            .stack_size(8 << 20)
            .spawn(run)?;
        Ok(Self {
            items: receiver,
            thread: Some(thread),
        })
    }

    /// The next item, for a thread that is not attached to Python.
    pub fn wait(&mut self) -> Option<T> {
        self.items.recv().ok().or_else(|| self.end())
    }

    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        loop {
            py.check_signals()?;
            let items = &mut self.items;
            match py.detach(move || items.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(item) => return Ok(Some(item)),
                Err(RecvTimeoutError::Disconnected) => return Ok(self.end()),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// A panic must not be mistaken for the end of the data.
    fn end(&mut self) -> Option<T> {
        match self.thread.take()?.join() {
            Ok(()) => None,
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

/// Runs `work`, which must change nothing, since it goes on alone after Ctrl-C.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> writable_io::Result<T> + Send + 'static,
) -> PyResult<T> {
    let result = Feed::start(std::iter::once_with(work))?.next(py)?;
    result.expect("the thread gives one result").or_raise(py)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}
