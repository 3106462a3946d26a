//! Lambdas, and the comparators that `java.util.Comparator` builds.

use super::{COMPARE_TO, Call, Modelled};
use crate::bytecode::{Invocation, Lambda, is_reference, signature};
use crate::logic::{Closure, Function, Guard, Term, Value};
use crate::machine::{Machine, Path, Result, Slot};

const COMPARE: &str = "(Ljava/lang/Object;Ljava/lang/Object;)I";
/// Stands for the one method of any lambda that takes and gives an object.
const APPLY: (&str, &str) = ("apply", "(Ljava/lang/Object;)Ljava/lang/Object;");

/// The static and default methods of `Comparator`.
pub(super) fn comparator(machine: &mut Machine<'_>, _: &mut Path, call: Call<'_>) -> Modelled {
    if call.class != "java/util/Comparator" {
        return Ok(None);
    }
    let mut make =
        |closure, parts: &[Value]| machine.logic.value(Term::Closure(closure, parts.to_vec()));
    let natural = make(Closure::Natural, &[]);
    let takes_comparator = call.descriptor.starts_with("(Ljava/util/Comparator;)");
    let mut by_key = |key, order: &[Value]| {
        make(
            Closure::ByKey,
            &[key, order.first().copied().unwrap_or(natural)],
        )
    };
    let (closure, parts) = match (call.name, call.arguments) {
        ("naturalOrder", []) => return Ok(Some(natural)),
        ("reverseOrder", []) => (Closure::Reversed, vec![natural]),
        ("reversed", &[order]) => (Closure::Reversed, vec![order]),
        ("nullsFirst" | "nullsLast", &[order]) => (
            Closure::Nulls {
                first: call.name == "nullsFirst",
            },
            vec![order],
        ),
        ("thenComparing", &[first, second]) if takes_comparator => {
            (Closure::Then, vec![first, second])
        }
        (name, &[key, ref order @ ..]) if name.starts_with("comparing") => {
            return Ok(Some(by_key(key, order)));
        }
        (name, &[first, key, ref order @ ..]) if name.starts_with("thenComparing") => {
            (Closure::Then, vec![first, by_key(key, order)])
        }
        _ => return Ok(None),
    };
    Ok(Some(make(closure, &parts)))
}

/// `Arrays.setAll`, for a few objects.
pub(super) fn set_all(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    const FOR_OBJECTS: &str = "([Ljava/lang/Object;Ljava/util/function/IntFunction;)V";
    let ("java/util/Arrays", "setAll", FOR_OBJECTS, &[array, make]) =
        (call.class, call.name, call.descriptor, call.arguments)
    else {
        return Ok(None);
    };
    let Some(elements) = machine.elements(path, array) else {
        return Ok(None);
    };
    for position in 0..elements.len() as i64 {
        let index = machine.logic.integer(position);
        let element = machine.send(path, APPLY.0, "(I)Ljava/lang/Object;", &[make, index])?;
        machine.store(path, array, &Slot::Element(position), element)?;
    }
    Ok(Some(machine.logic.null()))
}

/// A method of a lambda or a comparator.
pub(super) fn call(
    machine: &mut Machine<'_>,
    path: &mut Path,
    closure: &Closure,
    parts: &[Value],
    call: Call<'_>,
) -> Modelled {
    let compare = |machine: &mut Machine<'_>, path: &mut Path, order, a, b| {
        machine.send(path, "compare", COMPARE, &[order, a, b])
    };
    Ok(Some(
        match (closure, parts, call.name, &call.arguments[1..]) {
            // Scala calls `apply`, which passes the call on to a variant such as `apply$mcVI$sp`.
            (Closure::Lambda(lambda), _, name, _)
                if name == &*lambda.method || name.starts_with(APPLY.0) =>
            {
                apply(machine, path, lambda, parts, call)?
            }
            (Closure::Natural, [], "compare", &[a, b]) => {
                machine.send(path, "compareTo", COMPARE_TO, &[a, b])?
            }
            (Closure::Reversed, &[order], "compare", &[a, b]) => {
                compare(machine, path, order, b, a)?
            }
            (Closure::ByKey, &[key, order], "compare", &[a, b]) => {
                let a = machine.send(path, APPLY.0, APPLY.1, &[key, a])?;
                let b = machine.send(path, APPLY.0, APPLY.1, &[key, b])?;
                compare(machine, path, order, a, b)?
            }
            (Closure::Then, &[first, second], "compare", &[a, b]) => {
                let first = compare(machine, path, first, a, b)?;
                let is_tie = machine.logic.equals(first, 0);
                only_where(machine, path, is_tie, first, |machine, path| {
                    compare(machine, path, second, a, b)
                })?
            }
            (&Closure::Nulls { first }, &[order], "compare", &[a, b]) => {
                let nulls = if first { [b, a] } else { [a, b] }.map(|x| machine.logic.is_null(x));
                let [x, y] = nulls.map(|x| machine.logic.boolean(x));
                let by_nulls = machine.logic.compare(crate::logic::Order::Signed, x, y);
                let any_null = machine.logic.guards.any(nulls);
                let no_null = machine.logic.guards.not(any_null);
                only_where(machine, path, no_null, by_nulls, |machine, path| {
                    compare(machine, path, order, a, b)
                })?
            }
            _ => return comparator(machine, path, call),
        },
    ))
}

/// The result of `work` where `guard` holds, and `otherwise` elsewhere.
fn only_where(
    machine: &mut Machine<'_>,
    path: &mut Path,
    guard: Guard,
    otherwise: Value,
    mut work: impl FnMut(&mut Machine<'_>, &mut Path) -> Result<Value>,
) -> Result<Value> {
    let holds = machine.logic.boolean(guard);
    machine.for_each_arm(path, holds, |machine, path, holds| {
        match machine.logic.constant(holds) {
            Some(1) => work(machine, path),
            _ => Ok(otherwise),
        }
    })
}

fn apply(
    machine: &mut Machine<'_>,
    path: &mut Path,
    lambda: &Lambda,
    captured: &[Value],
    call: Call<'_>,
) -> Result<Value> {
    let (given, wanted) = signature(call.descriptor);
    let (mut taken, mut result) = signature(&lambda.target.descriptor);
    let mut arguments = Vec::new();
    if &*lambda.target.name == "<init>" {
        arguments.push(machine.new_object(&mut path.heap, &lambda.target.class));
        result = b'L';
    }
    let made = arguments.first().copied();
    if lambda.invocation != Invocation::Static {
        taken.insert(0, b'L');
    }
    arguments.extend(captured);
    if taken.len() != arguments.len() + given.len() {
        return Err("a lambda is called with the wrong arguments".into());
    }
    for (&value, from) in call.arguments[1..].iter().zip(given) {
        arguments.push(convert(machine, value, from, taken[arguments.len()]));
    }
    let value = machine.invoke(path, lambda.invocation, &lambda.target, &arguments)?;
    Ok(convert(machine, made.unwrap_or(value), result, wanted))
}

/// Boxes or unboxes a value, by the first letters of its type and of the one that is wanted.
pub(super) fn convert(machine: &mut Machine<'_>, value: Value, from: u8, to: u8) -> Value {
    match (is_reference(from), is_reference(to)) {
        (false, true) => machine.logic.apply(Function::Box(from), value),
        (true, false) => machine.logic.map(value, |logic, x| {
            logic
                .argument(Function::Box(to), x)
                .unwrap_or_else(|| logic.unknown(&[x]))
        }),
        _ if from != to && matches!(to, b'F' | b'D') => machine.logic.unknown(&[value]),
        _ => value,
    }
}
