//! The limits of a value, for its compressed parts that are decompressed after it has been read.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{InputState, SliceInput, Usage};
use crate::{Options, Result};

/// Lets a compressed part that is read later count against the limits of the value that held it.
/// See [`Input::allowance`].
///
/// All the parts of one value share the same limits, whenever each is read. A part counts only
/// once, even if it or a clone of it is read again.
///
/// [`Input::allowance`]: super::Input::allowance
#[derive(Clone, Debug)]
pub struct Allowance {
    depth: usize,
    options: Options,
    ledger: SharedLedger,
    part: usize,
}

/// Whether the value being read has parts that will be read later, and so has a ledger of usage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Deferral {
    /// No part has been deferred, so there is no ledger.
    #[default]
    None,
    /// Some part has been deferred.
    Begun,
    /// The input is itself such a part.
    Inside,
}

/// Empty elements, decompressed bytes and memory.
type Spent = [usize; 3];

#[derive(Debug, Default)]
struct Ledger {
    /// What reading the value itself took.
    at_once: Spent,
    /// What each part that has been read took, and their sum.
    by_part: BTreeMap<usize, Spent>,
    later: Spent,
    parts: usize,
}

type SharedLedger = Arc<Mutex<Ledger>>;

std::thread_local! {
    /// The ledger of the value that is being read. An input that owned it would need a destructor,
    /// which every decode and comparison would pay for.
    static CURRENT: RefCell<SharedLedger> = RefCell::default();
}

fn combine(a: Spent, b: Spent, operation: fn(usize, usize) -> usize) -> Spent {
    core::array::from_fn(|index| operation(a[index], b[index]))
}

fn lock(ledger: &SharedLedger) -> MutexGuard<'_, Ledger> {
    ledger.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Usage {
    fn spent(&self) -> Spent {
        [self.empty_elements, self.expanded, self.memory]
    }
}

impl Allowance {
    pub(super) fn new(usage: &mut Usage, options: Options) -> Self {
        if usage.deferral == Deferral::None {
            CURRENT.set(SharedLedger::default());
            usage.deferral = Deferral::Begun;
        }
        let ledger = CURRENT.with_borrow(Arc::clone);
        let mut entries = lock(&ledger);
        if usage.deferral == Deferral::Begun {
            entries.at_once = usage.spent();
        }
        entries.parts += 1;
        let part = entries.parts;
        drop(entries);
        Self {
            depth: usage.depth,
            options,
            ledger,
            part,
        }
    }

    /// Runs `read` on the part's `bytes`, under what the rest of the value has left of its limits.
    pub fn read<'de, T>(
        &self,
        bytes: &'de [u8],
        read: impl FnOnce(&mut SliceInput<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let before = self.spent_by_others();
        let mut input = SliceInput::with_options(bytes, &self.options);
        let usage = input.usage();
        [usage.empty_elements, usage.expanded, usage.memory] = before;
        (usage.depth, usage.deferral) = (self.depth, Deferral::Inside);

        let outer = CURRENT.replace(self.ledger.clone());
        let value = read(&mut input);
        CURRENT.set(outer);
        if value.is_ok() {
            self.record(combine(
                input.usage().spent(),
                before,
                usize::saturating_sub,
            ));
        }
        value
    }

    fn spent_by_others(&self) -> Spent {
        let ledger = lock(&self.ledger);
        let own = ledger.by_part.get(&self.part).copied().unwrap_or_default();
        let all = combine(ledger.at_once, ledger.later, usize::saturating_add);
        combine(all, own, usize::saturating_sub)
    }

    fn record(&self, spent: Spent) {
        let mut ledger = lock(&self.ledger);
        if ledger.by_part.insert(self.part, spent).is_none() {
            ledger.later = combine(ledger.later, spent, usize::saturating_add);
        }
    }
}
