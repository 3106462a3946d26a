//! Runs jobs on several threads and hands them back in order.
//!
//! Jobs are dealt to the threads in turn and collected in the same turn, so no reordering is
//! needed. A thread starts with its first job.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use crate::Result;

/// As many threads as were asked for, or else one for each core, up to `most`.
pub(crate) fn thread_count(asked: Option<NonZeroUsize>, most: usize) -> usize {
    asked.map_or_else(
        || thread::available_parallelism().map_or(1, |cores| cores.get().min(most)),
        NonZeroUsize::get,
    )
}

pub(crate) struct Workers<J> {
    threads: usize,
    started: Vec<Worker<J>>,
    /// The worker of each job under way, oldest first.
    under_way: VecDeque<usize>,
    next: usize,
}

struct Worker<J> {
    jobs: Sender<J>,
    results: Receiver<Result<J>>,
    thread: JoinHandle<()>,
}

impl<J: Send + 'static> Workers<J> {
    pub fn new(threads: usize) -> Self {
        Self {
            threads,
            started: Vec::new(),
            under_way: VecDeque::new(),
            next: 0,
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Jobs handed out and not yet collected.
    pub fn under_way(&self) -> usize {
        self.under_way.len()
    }

    /// Hands out a job. If its thread is new, `equip` makes the function that the thread runs.
    pub fn submit<F>(&mut self, job: J, equip: impl FnOnce() -> Result<F>) -> Result<()>
    where
        F: FnMut(&mut J) -> Result<()> + Send + 'static,
    {
        if self.next == self.started.len() {
            let mut run = equip()?;
            let (jobs, inbox) = channel();
            let (outbox, results) = channel();
            let thread = thread::Builder::new()
                .name("writable-worker".into())
                .spawn(move || {
                    for mut job in inbox {
                        if outbox.send(run(&mut job).map(|()| job)).is_err() {
                            break;
                        }
                    }
                })?;
            self.started.push(Worker {
                jobs,
                results,
                thread,
            });
        }
        self.started[self.next]
            .jobs
            .send(job)
            .map_err(|_| stopped())?;
        self.under_way.push_back(self.next);
        self.next = (self.next + 1) % self.threads;
        Ok(())
    }

    /// Waits for the oldest job.
    pub fn collect(&mut self) -> Option<Result<J>> {
        let worker = &self.started[self.under_way.pop_front()?];
        Some(
            worker
                .results
                .recv()
                .unwrap_or_else(|_| Err(stopped().into())),
        )
    }
}

impl<J> Drop for Workers<J> {
    fn drop(&mut self) {
        // Closing every channel first lets the threads end side by side.
        let threads: Vec<_> = self.started.drain(..).map(|worker| worker.thread).collect();
        for thread in threads {
            // A panic has surfaced already, as a job that did not come back.
            let _ = thread.join();
        }
    }
}

fn stopped() -> io::Error {
    io::Error::other("a worker thread stopped")
}
