//! `DataInput`, and what is made of its values.

use writable_core::Layout;
use writable_core::layout::{Integer, Meaning, TimeUnit};

use super::{Call, Modelled};
use crate::bytecode::{Operator, Width};
use crate::logic::{Function, Term, Value};
use crate::machine::{Action, Machine, Path, Reach, Slot};

const MILLIS: Layout = Layout::Meaning(Integer::Long, Meaning::Timestamp(TimeUnit::Millis));

pub(super) fn read(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    let input = call.arguments[0];
    let layout = match (call.name, &call.arguments[1..]) {
        ("readBoolean", []) => Layout::Boolean,
        ("readByte", []) => Layout::Byte,
        ("readUnsignedByte", []) => Layout::UnsignedByte,
        ("readShort", []) => Layout::Short,
        ("readUnsignedShort", []) => Layout::Integer(Integer::UnsignedShort),
        ("readChar", []) => Layout::Char,
        ("readInt", []) => Layout::Int,
        ("readLong", []) => Layout::Long,
        ("readFloat", []) => Layout::Float,
        ("readDouble", []) => Layout::Double,
        ("readUTF", []) => Layout::Utf,
        ("readFully", &[array]) => {
            let length = machine.load(path, array, &Slot::Length);
            return read_bytes(machine, path, input, array, length, true);
        }
        ("readFully", &[array, offset, length]) => {
            let is_at_start = machine.logic.constant(offset) == Some(0);
            return read_bytes(machine, path, input, array, length, is_at_start);
        }
        ("skipBytes", &[length]) => {
            machine.record(path, input, Layout::Bytes, Action::Bytes(length))?;
            return Ok(Some(length));
        }
        ("available", []) => return Ok(Some(machine.available(path))),
        ("close", []) => return Ok(Some(machine.logic.null())),
        _ => return Ok(None),
    };
    machine.read(path, input, layout).map(Some)
}

fn read_bytes(
    machine: &mut Machine<'_>,
    path: &mut Path,
    input: Value,
    array: Value,
    length: Value,
    is_at_start: bool,
) -> Modelled {
    let read = machine.record(path, input, Layout::Bytes, Action::Bytes(length))?;
    machine.give_away(path, &[array, read], Reach::Libraries)?;
    if is_at_start {
        machine.lengths.insert(read, length);
        machine.fill(path, array, read)?;
    }
    Ok(Some(machine.logic.null()))
}

/// The read that gave `array` all its bytes.
pub(super) fn bytes_of(machine: &mut Machine<'_>, path: &Path, array: Value) -> Option<Value> {
    let length = machine.load(path, array, &Slot::Length);
    first_bytes_of(machine, path, array, length)
}

/// The read that gave `array` its first `length` bytes, and no more.
pub(super) fn first_bytes_of(
    machine: &mut Machine<'_>,
    path: &Path,
    array: Value,
    length: Value,
) -> Option<Value> {
    let read = machine.load(path, array, &Slot::Filled);
    (machine.logic.layout(read) == Some(&Layout::Bytes)
        && machine.lengths.get(&read) == Some(&length))
    .then_some(read)
}

/// A method of an object whose class's name was read.
pub(super) fn instance(
    machine: &mut Machine<'_>,
    path: &mut Path,
    name: Value,
    call: Call<'_>,
) -> Modelled {
    Ok(match *call.arguments {
        [instance, input] if call.is_read_fields() => {
            let read = machine.record(path, input, Layout::Null, Action::Instance(name))?;
            machine
                .logic
                .read_mut(read)
                .into_iter()
                .for_each(|x| x.receiver = Some(instance));
            Some(machine.logic.null())
        }
        _ => None,
    })
}

/// Java's classes that give a meaning to what was read.
pub(super) fn wrap(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    let logic = &mut machine.logic;
    Ok(match (call.class, call.name, call.arguments) {
        ("java/io/DataInputStream", "readUTF", &[input]) => {
            Some(machine.read(path, input, Layout::Utf)?)
        }
        ("java/io/ByteArrayInputStream", "<init>", &[_, array]) => {
            bytes_of(machine, path, array).map(|x| machine.logic.apply(Function::ByteStream, x))
        }
        ("java/util/zip/InflaterInputStream", "<init>", &[_, stream]) => logic
            .argument(Function::ByteStream, stream)
            .map(|x| logic.apply(Function::Inflater, x)),
        ("java/io/DataInputStream", "<init>", &[_, stream]) => logic
            .argument(Function::Inflater, stream)
            .map(|x| logic.value(Term::Input(Some(x)))),
        ("java/lang/String", "<init>", &[_, array, charset]) => {
            let is_utf8 =
                |x: &str| x.eq_ignore_ascii_case("UTF-8") || x.eq_ignore_ascii_case("UTF8");
            let is_utf8 = matches!(&*logic.term(charset), Term::String(x) if is_utf8(x));
            let bytes = bytes_of(machine, path, array).filter(|_| is_utf8);
            bytes.and_then(|x| machine.reread(&[(x, Layout::Bytes)], Layout::TextString))
        }
        ("java/util/UUID", "<init>", &[_, high, low]) => {
            machine.reread(&[(high, Layout::Long), (low, Layout::Long)], Layout::Uuid)
        }
        (
            "java/util/Date" | "java/sql/Date" | "java/sql/Time" | "java/sql/Timestamp",
            "<init>" | "setTime",
            &[date, millis],
        ) => {
            let Some(read) = logic.read_mut(millis).filter(|x| x.layout == Layout::Long) else {
                return Ok(None);
            };
            read.layout = MILLIS;
            machine.store(path, date, &Slot::Content, millis)?;
            Some(machine.logic.null())
        }
        ("java/sql/Timestamp", "setNanos", &[date, nanos]) => {
            let millis = machine.load(path, date, &Slot::Content);
            let Some(read) = machine.reread(
                &[(millis, MILLIS), (nanos, Layout::Int)],
                Layout::SqoopTimestamp,
            ) else {
                return Ok(None);
            };
            machine.store(path, date, &Slot::Content, read)?;
            Some(machine.logic.null())
        }
        (
            "java/util/Date" | "java/sql/Date" | "java/sql/Time",
            "getTime" | "compareTo" | "hashCode",
            &[date, ref others @ ..],
        ) => {
            let millis = machine.load(path, date, &Slot::Content);
            match (call.name, others) {
                ("getTime", []) => Some(millis),
                ("hashCode", []) => Some(machine.logic.fold_halves(millis)),
                (_, &[other]) if machine.class_of(other) == machine.class_of(date) => {
                    let other = machine.load(path, other, &Slot::Content);
                    Some(
                        machine
                            .logic
                            .compare(crate::logic::Order::Signed, millis, other),
                    )
                }
                _ => None,
            }
        }
        ("java/lang/Math", "min", &[a, b]) if call.descriptor == "(II)I" => {
            Some(logic.binary(Operator::Minimum, Width::Int, a, b))
        }
        _ => None,
    })
}

/// The helper of Sqoop's generated classes, which are usually packed without it.
pub(super) fn sqoop(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    let helper = ["org/apache/sqoop/lib/", "com/cloudera/sqoop/lib/"]
        .iter()
        .find_map(|x| call.class.strip_prefix(x));
    match (helper, call.name, call.arguments) {
        (Some("BigDecimalSerializer"), "readFields", &[input]) => {
            machine.read(path, input, Layout::SqoopDecimal).map(Some)
        }
        _ => Ok(None),
    }
}
