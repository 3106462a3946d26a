use writable::encoding::Convert;
use writable::layout::{Integer, NoLayout, Scope};
use writable::{Cursor, Error, Input, Layout, Output, ReadableOwned, Result, RuntimeLayout, Writable};

pub use self::Count::{Known, Prefix, Rest, Until, While};

/// A field that records may end before is always written.
pub const WRITES_ALL: bool = true;

/// What says how many elements or bytes there are.
#[derive(Clone, Copy)]
pub enum Count {
    Prefix(Integer),
    Known(i64),
    Rest,
    While,
    Until(u8),
}

impl Count {
    fn read<'de>(self, input: &mut impl Input<'de>) -> Result<usize> {
        let count = match self {
            Prefix(integer) => integer.read(input)?,
            Known(count) => count,
            Rest | While | Until(_) => return input.remaining(),
        };
        usize::try_from(count).map_err(|_| Error::custom(format_args!("a count of {count}")))
    }

    fn write(self, len: usize, out: &mut impl Output) -> Result<()> {
        let count = position(len);
        match self {
            Prefix(integer) if integer.range().contains(&count.into()) => integer.write(count, out),
            Prefix(integer) => Err(Error::custom(format_args!("{len} is too long for `{integer}`"))),
            Known(expected) => agree(count == expected, "the length"),
            Rest | While | Until(_) => Ok(()),
        }
    }
}

pub fn position(index: usize) -> i64 {
    index as i64
}

pub fn layout<T>(scope: &mut Scope, text: &str) -> Result<Layout, NoLayout> {
    scope.mark_unordered::<T>();
    let parsed: RuntimeLayout = text.parse().map_err(|_| NoLayout::hand_written::<T>())?;
    Ok(parsed.layout().clone())
}

pub fn agree(holds: bool, what: &str) -> Result<()> {
    match holds {
        true => Ok(()),
        false => Err(Error::custom(format_args!("{what} disagrees with the fields before it"))),
    }
}

pub fn is_default<T: PartialEq>(value: &T, default: &T, name: &str) -> Result<()> {
    agree(value == default, name)
}

pub fn no_variant(tag: i64) -> Error {
    Error::custom(format_args!("no variant has the tag {tag}"))
}

pub fn widen<S, T: Convert<S>>(stored: Result<S>) -> Result<T> {
    T::from_stored(stored?)
}

pub fn preset<T>(bytes: &[u8], read: impl FnOnce(&mut Cursor<'_>) -> Result<T>) -> Result<T> {
    read(&mut Cursor::new(bytes))
}

pub fn expect<'de>(bytes: &[u8], input: &mut impl Input<'de>) -> Result<()> {
    match input.read_bytes(bytes.len())? == bytes {
        true => Ok(()),
        false => Err(Error::custom("a constant has the wrong value")),
    }
}

pub fn read_version<'de>(form: Integer, oldest: i64, newest: i64, input: &mut impl Input<'de>) -> Result<i64> {
    let version = form.read(input)?;
    match (oldest.min(newest)..=oldest.max(newest)).contains(&version) {
        true => Ok(version),
        false => Err(Error::custom(format_args!("version {version} is not from {oldest} to {newest}"))),
    }
}

/// Reads a record as the newest version that fits it. The error is that of the newest of all.
pub fn fit<'de, T>(
    oldest: i64,
    newest: i64,
    ends_record: bool,
    input: &mut impl Input<'de>,
    mut read: impl FnMut(i64, &mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    // A stream does not say where its record ends, which is an error here.
    input.remaining()?;
    input.read_as_slice(|input| {
        let mut attempt = |version| -> Result<T> {
            let mut ahead = input.clone();
            let value = match ends_record {
                true => ahead.read_sized(input.remaining()?, |ahead| read(version, ahead))?,
                false => read(version, &mut ahead)?,
            };
            *input = ahead;
            Ok(value)
        };
        let mut older = (1..=(oldest - newest).abs()).map(|age| newest + age * (oldest - newest).signum());
        attempt(newest).or_else(|error| older.find_map(|version| attempt(version).ok()).ok_or(error))
    })
}

pub fn read_if<'de, T, I: Input<'de>>(
    holds: bool,
    input: &mut I,
    read: impl FnOnce(&mut I) -> Result<T>,
) -> Result<Option<T>> {
    holds.then(|| read(input)).transpose()
}

pub fn write_some<T, O>(value: &Option<T>, out: &mut O, write: impl FnOnce(&T, &mut O) -> Result<()>) -> Result<()> {
    value.as_ref().map_or(Ok(()), |value| write(value, out))
}

/// Writes `flag` before a value that is there, and its opposite for one that is not.
pub fn write_flagged<T, O: Output>(
    flag: bool,
    value: &Option<T>,
    out: &mut O,
    write: impl FnOnce(&T, &mut O) -> Result<()>,
) -> Result<()> {
    out.write_bool(value.is_some() == flag)?;
    write_some(value, out, write)
}

pub fn read_nullable<'de, T, I: Input<'de>>(
    form: Integer,
    input: &mut I,
    read: impl FnOnce(Count, &mut I) -> Result<T>,
) -> Result<Option<T>> {
    let count = form.read(input)?;
    read_if(count != -1, input, |input| read(Known(count), input))
}

pub fn write_nullable<T, O: Output>(
    form: Integer,
    value: &Option<T>,
    out: &mut O,
    write: impl FnOnce(&T, &mut O) -> Result<()>,
) -> Result<()> {
    match value {
        Some(value) => write(value, out),
        None => form.write(-1, out),
    }
}

pub fn read_list<'de, T, I: Input<'de>>(
    count: Count,
    input: &mut I,
    mut read: impl FnMut(&mut I) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let mut push = |input: &mut I| {
        input.count_memory::<T>(1)?;
        read(input).map(|item| items.push(item))
    };
    if let Prefix(_) | Known(_) = count {
        let count = count.read(input)?;
        input.read_elements(count, 0, |input, _| push(input))?;
        return Ok(items);
    }
    let has_next = |input: &mut I| match count {
        Rest => Ok(input.remaining()? > 0),
        Until(end) if input.read_as_slice(|input| input.clone().read_u8())? != end => Ok(true),
        Until(_) => input.read_u8().map(|_| false),
        _ => input.read_bool(),
    };
    input.nested(|input| {
        while has_next(input)? {
            let start = input.offset();
            push(input)?;
            input.count_empty_elements((input.offset() == start).into())?;
        }
        Ok(())
    })?;
    Ok(items)
}

pub fn write_list<T, O: Output>(
    count: Count,
    items: &[T],
    out: &mut O,
    mut write: impl FnMut(&T, &mut O) -> Result<()>,
) -> Result<()> {
    let flag = |has_next, out: &mut O| match count {
        While => out.write_bool(has_next),
        _ => Ok(()),
    };
    count.write(items.len(), out)?;
    out.write_elements(items, |item, out| flag(true, out).and_then(|()| write(item, out)))?;
    flag(false, out)
}

pub fn write_until<T>(
    end: u8,
    items: &[T],
    out: &mut impl Output,
    mut write: impl FnMut(&T, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    out.write_elements(items, |item, out| {
        let mut bytes = Vec::new();
        write(item, &mut bytes)?;
        match bytes.first().is_some_and(|&first| first != end) {
            true => out.write_bytes(&bytes),
            false => Err(Error::custom("an element would be read as the end of its list")),
        }
    })?;
    out.write_u8(end)
}

pub fn read_rows<'de, T, I: Input<'de>>(input: &mut I, mut read: impl FnMut(&mut I) -> Result<T>) -> Result<Vec<Vec<T>>> {
    let sizes = read_list(Prefix(Integer::Int), input, |input| Integer::Int.read(input))?;
    sizes.into_iter().map(|size| read_list(Known(size), input, &mut read)).collect()
}

pub fn write_rows<T, O: Output>(rows: &[Vec<T>], out: &mut O, write: impl FnMut(&T, &mut O) -> Result<()>) -> Result<()> {
    write_list(Prefix(Integer::Int), rows, out, |row, out| out.write_len(row.len()))?;
    out.write_elements(rows.iter().flatten(), write)
}

/// Gives the deltas of one list their running sums.
pub fn with_sums<T>(count: usize, work: impl FnOnce(&mut [i64]) -> T) -> T {
    work(&mut vec![0; count])
}

pub fn read_delta<'de>(form: Integer, sum: &mut i64, input: &mut impl Input<'de>) -> Result<i64> {
    *sum = form.wrap(sum.wrapping_add(form.read(input)?));
    Ok(*sum)
}

pub fn write_delta(form: Integer, sum: &mut i64, value: i64, out: &mut impl Output) -> Result<()> {
    form.write(form.wrap(value.wrapping_sub(std::mem::replace(sum, value))), out)
}

pub fn read_sized<'de, T>(
    count: Count,
    input: &mut impl Input<'de>,
    mut read: impl FnMut(&mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    let len = count.read(input)?;
    input.read_as_slice(|input| input.read_sized(len, &mut read))
}

pub fn write_sized(count: Count, out: &mut impl Output, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    count.write(bytes.len(), out)?;
    out.write_bytes(&bytes)
}

/// Reads a `T` whose own length, an `int`, has given way to `count`.
pub fn read_recounted<'de, T: ReadableOwned>(count: Count, input: &mut impl Input<'de>) -> Result<T> {
    let len = count.read(input)?;
    let bytes = writable::to_vec(input.read_bytes(len)?)?;
    writable::from_slice_with(&bytes, input.options())
}

pub fn write_recounted(count: Count, value: &impl Writable, out: &mut impl Output) -> Result<()> {
    let bytes = writable::to_vec(value)?;
    write_sized(count, out, |out| out.write_bytes(writable::from_slice(&bytes)?))
}

/// Reads an enum's name, whose own length has given way to `count`.
pub fn read_name<'de, T: ReadableOwned>(count: Count, input: &mut impl Input<'de>) -> Result<T> {
    let len = count.read(input)?;
    writable::from_slice(&writable::to_vec(input.read_str(len)?)?)
}

pub fn write_name(count: Count, value: &impl Writable, out: &mut impl Output) -> Result<()> {
    let name: String = writable::from_slice(&writable::to_vec(value)?)?;
    write_sized(count, out, |out| out.write_bytes(name.as_bytes()))
}
