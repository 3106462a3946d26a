//! Follows bytecode on symbolic values, and records what it reads from the input.
//!
//! Instructions are taken in an order in which each comes after all that lead to it. Paths that
//! meet are merged, so every read is recorded once, with the guard under which it happens.

mod array;
mod available;
mod call;
mod compute;
mod count;
mod execute;
mod heap;
mod instance;
mod loops;
mod trace;
mod varint;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

pub(crate) use heap::{Heap, Reach, Slot};
pub(crate) use instance::Record;
pub(crate) use trace::{Action, Note, Repeat, Step, Trace};

use crate::bytecode::{Name, Program, Site};
use crate::classpath::ClassFiles;
use crate::logic::{Guard, Logic, Value};

/// The deepest that calls and loops nest.
const MAX_DEPTH: usize = 80;

/// Why some code cannot be followed.
#[derive(Clone)]
pub(crate) struct Stop {
    pub reason: String,
    pub site: Option<Site>,
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

impl<T: Into<String>> From<T> for Stop {
    fn from(reason: T) -> Self {
        let (reason, site) = (reason.into(), None);
        Self { reason, site }
    }
}

impl Stop {
    pub fn at(mut self, site: Option<&Site>) -> Self {
        self.site = self.site.or(site.cloned());
        self
    }
}

/// The objects as they are on the paths where the guard holds.
#[derive(Clone)]
pub(crate) struct Path {
    pub guard: Guard,
    pub heap: Heap,
}

pub(crate) struct Machine<'a> {
    pub program: Program<'a>,
    pub logic: Logic,
    pub trace: Trace,
    /// The names that values were given, in fields and variables.
    pub notes: Vec<Note>,
    /// The values that were passed to a method or put in an array.
    pub passed: Vec<Value>,
    /// The keys and values that were put in a map.
    pub entries: Vec<(Value, Value)>,
    /// Whether nested Writables are followed, and not left to their own layouts.
    pub follows_nested: bool,
    /// Those that have been left to their own.
    pub nested: HashSet<Value>,
    /// Whether the code being followed reads nothing, and may walk over lists that were read.
    pub is_comparing: bool,
    pub site: Option<Site>,
    /// The first call that could not be followed while comparing.
    pub obstacle: Option<Stop>,
    /// What unknown code was given, by the object that may have kept it.
    kept: HashMap<Value, Vec<Value>>,
    statics: HashMap<Name, HashMap<Name, Value>>,
    /// The objects that class initializers made, and the new instances below.
    shared: HashMap<Value, Rc<heap::Object>>,
    new_instances: HashMap<Name, Option<Value>>,
    initializing: Option<Name>,
    /// How many elements or bytes each read has.
    pub lengths: HashMap<Value, Value>,
    /// The counters of the loops around here that start at 0, and whether each has chosen an element.
    counters: Vec<(Value, bool)>,
    /// The lengths of the lists whose elements they chose.
    walked: Vec<Value>,
    question: Option<available::Question>,
    varint: Option<varint::Varint>,
    /// The static methods that have been shown to do nothing but read a varint.
    varint_readers: Vec<varint::Reader>,
    root: Option<Value>,
    /// Whether the root has been read into before.
    is_rereading: bool,
    /// Whether the code being followed matters too little to work out its loops.
    is_glancing: bool,
    is_input_stored: bool,
    /// Whether a `catch` around here lets the code go on.
    is_recovering: bool,
    depth: usize,
    calls: usize,
    /// How many more instructions the code being followed may take.
    fuel: usize,
}

impl Path {
    pub fn new() -> Self {
        let (guard, heap) = (Guard::ALWAYS, Heap::default());
        Self { guard, heap }
    }
}

impl<'a> Machine<'a> {
    pub fn new(files: &'a dyn ClassFiles) -> Self {
        Self {
            program: Program::new(files),
            logic: Logic::default(),
            trace: Trace::new(),
            notes: Vec::new(),
            passed: Vec::new(),
            entries: Vec::new(),
            follows_nested: false,
            nested: HashSet::default(),
            is_rereading: false,
            is_glancing: false,
            is_comparing: false,
            site: None,
            obstacle: None,
            kept: HashMap::default(),
            statics: HashMap::default(),
            shared: HashMap::default(),
            new_instances: HashMap::default(),
            initializing: None,
            lengths: HashMap::default(),
            counters: Vec::new(),
            question: None,
            varint: None,
            varint_readers: Vec::new(),
            walked: Vec::new(),
            root: None,
            is_input_stored: false,
            is_recovering: false,
            depth: 0,
            calls: 0,
            fuel: usize::MAX,
        }
    }

    /// An error if the analysis is past its limits, as it then has no meaning.
    pub fn check_limits(&self) -> Result<()> {
        match self.fuel == 0 || self.logic.guards.is_exhausted() {
            true => Err("following it takes too many steps".into()),
            false => Ok(()),
        }
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err("its calls and loops nest too deeply".into());
        }
        self.logic.guards.spend(1);
        self.check_limits()?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Ends the path wherever `guard` holds, since Java throws there.
    pub fn fail(&mut self, path: &mut Path, guard: Guard) {
        let failing = self.logic.guards.and(path.guard, guard);
        self.trace.failed = self.logic.guards.or(self.trace.failed, failing);
        path.guard = self.logic.guards.and_not(path.guard, guard);
    }

    /// Like [`fail`](Self::fail), for an exception that the code throws on purpose.
    pub fn throw(&mut self, path: &mut Path, guard: Guard) -> Result<()> {
        if self.is_recovering && !self.logic.guards.excludes(path.guard, guard) {
            return Err("it throws an exception and goes on after catching it".into());
        }
        self.fail(path, guard);
        Ok(())
    }

    /// Does `work` for each arm of `value`, on the paths where it has that arm.
    pub fn for_each_arm(
        &mut self,
        path: &mut Path,
        value: Value,
        mut work: impl FnMut(&mut Self, &mut Path, Value) -> Result<Value>,
    ) -> Result<Value> {
        let arms = self.logic.arms(value, path.guard);
        if let [(_, only)] = arms[..] {
            return work(self, path, only);
        }
        let mut outcomes = Vec::new();
        for (guard, arm) in arms {
            let heap = self.copy(&path.heap);
            let mut part = Path { guard, heap };
            let result = work(self, &mut part, arm)?;
            outcomes.push((part, result));
        }
        Ok(self.gather(path, outcomes))
    }

    /// Makes `path` the union of the outcomes' paths, and gives their result.
    fn gather(&mut self, path: &mut Path, outcomes: Vec<(Path, Value)>) -> Value {
        let result = self.logic.choice(outcomes.iter().map(|x| (x.0.guard, x.1)));
        let paths = outcomes
            .into_iter()
            .map(|x| x.0)
            .filter(|x| x.guard != Guard::NEVER);
        match paths.reduce(|a, b| self.merge(a, b)) {
            Some(merged) => *path = merged,
            None => path.guard = Guard::NEVER,
        }
        result
    }
}
