//! A mapper, combiner or reducer.

use std::borrow::Borrow;
use std::fmt;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use writable_core::{Options, PartitionKey, RawComparator, ReadableOwned, Writable};

use super::emitter::Form;
use super::job::Job;
use super::lines::Lines;
use super::shuffled::Mapper;
use super::{Emitter, FrameReader, Groups, Values, is_bytes_writable};
use crate::sequence_file::Part;
use crate::{Error, Result};

type Input<'a> = FrameReader<Box<dyn Read + 'a>>;

/// One process of a Streaming job: its input, its output and the job's settings.
///
/// Keys from [`map`](Self::map) reach [`reduce`](Self::reduce) in their type's order, and at the
/// reducer that a Java job would send them to. A function may fail with any error that an
/// [`Error`] converts to.
///
/// ```
/// use writable_io::streaming::{Emitter, FrameReader, FrameWriter, Task};
///
/// let (mut input, mut output) = (Vec::new(), Vec::new());
/// let mut frames = FrameWriter::new(&mut input);
/// frames.append("pear", &5)?;
/// frames.finish()?;
///
/// Task::new(&input[..], &mut output)
///     .map_only(|word: &String, count: &i32, out: &mut Emitter<i32, str>| out.emit(count, word))?;
/// assert_eq!(FrameReader::new(&output[..]).read()?, Some((5, "pear")));
/// # Ok::<(), writable_io::Error>(())
/// ```
pub struct Task<'a> {
    input: Input<'a>,
    output: Box<dyn Write + 'a>,
    job: Job,
}

impl Task<'static> {
    /// The task that Hadoop started this process for. A process has only one.
    ///
    /// Call it first. On Unix it takes standard output for the records, and sends whatever the
    /// process prints from then on to standard error, where it cannot corrupt them.
    pub fn from_env() -> Result<Self> {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        if TAKEN.swap(true, Ordering::Relaxed) {
            return Err(Error::refused("standard output already belongs to a task"));
        }
        let mut task = Self::new(io::stdin(), take_stdout()?);
        task.input = task.input.with_name("standard input");
        task.job = Job::from_env();
        Ok(task)
    }
}

#[cfg(unix)]
fn take_stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;

    let records = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(records))
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}

impl<'a> Task<'a> {
    /// A task over any frames, with no settings: for tests.
    pub fn new(input: impl Read + 'a, output: impl Write + 'a) -> Self {
        Self {
            input: FrameReader::new(Box::new(input)),
            output: Box::new(output),
            job: Job::default(),
        }
    }

    /// Sets the limits, and the registry if any.
    #[must_use]
    pub fn with_options(mut self, options: Options) -> Self {
        self.input.options = options;
        self
    }

    /// Sets what `-D name=value` would: for tests.
    #[must_use]
    pub fn with_setting(mut self, name: &str, value: impl Into<String>) -> Self {
        self.job.set(name, value.into());
        self
    }

    /// A setting of the job, such as `mapreduce.map.input.file` or one given with `-D`.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.job.get(name)
    }

    /// Calls `mapper` on each record, and sends what it emits to the reducers. In a job that has
    /// none, that is the output.
    pub fn map<K, V, L, W, E>(
        self,
        mapper: impl FnMut(&K, &V, &mut Emitter<L, W>) -> Result<(), E>,
    ) -> Result<(), E>
    where
        K: ReadableOwned,
        V: ReadableOwned,
        L: RawComparator + PartitionKey + ?Sized,
        W: Writable + ?Sized,
        E: From<Error>,
    {
        run_mapper(self.into_mapper()?, mapper)
    }

    /// Like [`map`](Self::map), but what `mapper` emits is the job's output, so its keys need no
    /// order or hash.
    pub fn map_only<K, V, L, W, E>(
        self,
        mapper: impl FnMut(&K, &V, &mut Emitter<L, W>) -> Result<(), E>,
    ) -> Result<(), E>
    where
        K: ReadableOwned,
        V: ReadableOwned,
        L: Writable + ?Sized,
        W: Writable + ?Sized,
        E: From<Error>,
    {
        let form = self.output_form::<L, W>("map")?;
        run_mapper(self.split_mapper(form)?, mapper)
    }

    /// Calls `reducer` on each key and its values. What it emits is the job's output.
    pub fn reduce<K, V, L, W, E>(
        self,
        reducer: impl FnMut(K, Values<V>, &mut Emitter<L, W>) -> Result<(), E>,
    ) -> Result<(), E>
    where
        K: ReadableOwned + RawComparator,
        V: ReadableOwned,
        L: Writable + ?Sized,
        W: Writable + ?Sized,
        E: From<Error>,
    {
        run_reducer(self.into_reducer()?, reducer)
    }

    /// Runs as the job's `-combiner`, between [`map`](Self::map) and [`reduce`](Self::reduce).
    /// `combiner` must emit the key that it is given, and values of the type that it is given.
    pub fn combine<K, V, L, W, E>(
        self,
        mut combiner: impl FnMut(K, Values<V>, &mut Emitter<L, W>) -> Result<(), E>,
    ) -> Result<(), E>
    where
        K: ReadableOwned + RawComparator + Borrow<L>,
        V: ReadableOwned + Borrow<W>,
        L: RawComparator + PartitionKey + ?Sized,
        W: Writable + ?Sized,
        E: From<Error>,
    {
        if self.job.mapper() == Mapper::Java {
            return Err(Error::refused("a Rust combiner needs a Rust mapper").into());
        }
        if self.job.line_splitting("reduce").is_some() {
            let why = "Hadoop reads a combiner's output as it reads the reducer's, so a job with \
                       `stream.reduce.output=text` can have no Rust combiner";
            return Err(Error::refused(why).into());
        }
        self.job.check_framed_output("reduce")?;
        let mut room = Vec::new();
        run_reducer(
            self.split_reducer(Form::shuffle())?,
            |key, mut values, out| {
                values.check_unsorted::<K>(&mut room)?;
                combiner(key, values, out)
            },
        )
    }

    /// The input and output of [`map`](Self::map), for a loop of your own: one that borrows from
    /// its input, or emits after the last record. End with [`Emitter::finish`].
    pub fn into_mapper<K, V>(self) -> Result<(Input<'a>, Emitter<'a, K, V>)>
    where
        K: RawComparator + PartitionKey + ?Sized,
        V: Writable + ?Sized,
    {
        let form = if self.job.is_map_only() {
            self.output_form::<K, V>("map")?
        } else {
            self.job.check_framed_output("map")?;
            self.job.check_reducer_is_a_command()?;
            Form::shuffle()
        };
        self.split_mapper(form)
    }

    /// The input and output of [`reduce`](Self::reduce), for a loop of your own. End with
    /// [`Emitter::finish`].
    pub fn into_reducer<K, V, L, W>(self) -> Result<(Groups<'a, K, V>, Emitter<'a, L, W>)>
    where
        K: ReadableOwned + RawComparator,
        V: ReadableOwned,
        L: Writable + ?Sized,
        W: Writable + ?Sized,
    {
        let form = self.output_form::<L, W>("reduce")?;
        self.split_reducer(form)
    }

    fn output_form<K: Writable + ?Sized, V: Writable + ?Sized>(
        &self,
        phase: &str,
    ) -> Result<Form<K>> {
        if let Some(splitting) = self.job.line_splitting(phase) {
            let lines = Lines::new::<K, V>(splitting, &self.input.options)?;
            return Ok(Form::Lines(Box::new(lines)));
        }
        self.job.check_framed_output(phase)?;
        // Java prints a `BytesWritable` in hex too.
        if !(is_bytes_writable::<K>() && is_bytes_writable::<V>()) {
            self.job.check_not_hex(phase)?;
        }
        self.job.check_output::<K>(Part::Key)?;
        self.job.check_output::<V>(Part::Value)?;
        let bare_bytes = self.job.takes_bare_bytes();
        Ok(Form::Output { bare_bytes })
    }

    fn split_mapper<K: Writable + ?Sized, V: Writable + ?Sized>(
        mut self,
        form: Form<K>,
    ) -> Result<(Input<'a>, Emitter<'a, K, V>)> {
        self.job.check_framed_input("map")?;
        self.input.bare_bytes = self.job.gives_bare_bytes();
        let emitter = Emitter::new(self.output, form, self.input.options.clone());
        Ok((self.input, emitter))
    }

    fn split_reducer<K, V, L, W>(
        mut self,
        form: Form<L>,
    ) -> Result<(Groups<'a, K, V>, Emitter<'a, L, W>)>
    where
        K: ReadableOwned + RawComparator,
        V: ReadableOwned,
        L: Writable + ?Sized,
        W: Writable + ?Sized,
    {
        self.job.check_framed_input("reduce")?;
        self.input.bare_bytes = self.job.gives_bare_bytes();
        let emitter = Emitter::new(self.output, form, self.input.options.clone());
        Ok((Groups::new(self.input, self.job.mapper()), emitter))
    }
}

fn run_mapper<K, V, L, W, E>(
    (mut input, mut output): (Input<'_>, Emitter<'_, L, W>),
    mut mapper: impl FnMut(&K, &V, &mut Emitter<L, W>) -> Result<(), E>,
) -> Result<(), E>
where
    K: ReadableOwned,
    V: ReadableOwned,
    L: Writable + ?Sized,
    W: Writable + ?Sized,
    E: From<Error>,
{
    if let Some((mut key, mut value)) = input.read()? {
        mapper(&key, &value, &mut output)?;
        while input.read_into(&mut key, &mut value)? {
            mapper(&key, &value, &mut output)?;
        }
    }
    Ok(output.finish()?)
}

fn run_reducer<K, V, L, W, E>(
    (mut groups, mut output): (Groups<'_, K, V>, Emitter<'_, L, W>),
    mut reducer: impl FnMut(K, Values<V>, &mut Emitter<L, W>) -> Result<(), E>,
) -> Result<(), E>
where
    K: ReadableOwned + RawComparator,
    V: ReadableOwned,
    L: Writable + ?Sized,
    W: Writable + ?Sized,
    E: From<Error>,
{
    while let Some((key, values)) = groups.next_group()? {
        reducer(key, values, &mut output)?;
    }
    Ok(output.finish()?)
}

impl fmt::Debug for Task<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}
