//! What Hadoop's, Java's and Scala's own methods do, so that their jars are not needed.
//!
//! A model gives `None` for a call that it does not know.

mod collections;
mod functions;
mod hadoop;
mod input;
mod lang;
mod scala;

use crate::bytecode::{Invocation, Member};
use crate::logic::{Function, Term, Value};
use crate::machine::{Machine, Path, Result};

pub(crate) const READ_FIELDS: &str = "(Ljava/io/DataInput;)V";
pub(crate) const COMPARE_TO: &str = "(Ljava/lang/Object;)I";

type Modelled = Result<Option<Value>>;

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    /// The class whose method is looked for.
    pub class: &'a str,
    pub invocation: Invocation,
    pub name: &'a str,
    pub descriptor: &'a str,
    /// The receiver, if there is one, comes first.
    pub arguments: &'a [Value],
}

impl<'a> Call<'a> {
    pub fn new(
        class: &'a str,
        invocation: Invocation,
        member: &'a Member,
        arguments: &'a [Value],
    ) -> Self {
        let (name, descriptor) = (&*member.name, &*member.descriptor);
        Self {
            class,
            invocation,
            name,
            descriptor,
            arguments,
        }
    }

    pub fn is_read_fields(self) -> bool {
        (self.name, self.descriptor) == ("readFields", READ_FIELDS)
    }
}

/// A static method or a constructor, or a method of an object of a known class.
pub(crate) fn of_class(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    let models: &[fn(&mut Machine<'_>, &mut Path, Call<'_>) -> Modelled] =
        match call.class.split('/').next() {
            Some("java" | "[") => &[
                lang::call,
                collections::call,
                functions::comparator,
                functions::set_all,
                input::wrap,
            ],
            Some("scala") => &[scala::call],
            Some("org" | "com") => &[hadoop::call, collections::guava, input::sqoop],
            _ => &[],
        };
    models
        .iter()
        .find_map(|model| model(machine, path, call).transpose())
        .transpose()
}

/// A method of anything else: the input, a string, a class, a lambda, an unknown object.
pub(crate) fn of_value(machine: &mut Machine<'_>, path: &mut Path, call: Call<'_>) -> Modelled {
    match &*machine.logic.term(call.arguments[0]) {
        Term::Input(_) => input::read(machine, path, call),
        Term::Closure(closure, captured) => functions::call(machine, path, closure, captured, call),
        Term::Apply(Function::InstanceNamed, name) => input::instance(machine, path, *name, call),
        _ => match lang::of_value(machine, path, call)? {
            None if call.class.starts_with("scala/") || call.name == "getClassByName" => {
                of_class(machine, path, call)
            }
            result => Ok(result),
        },
    }
}

/// Whether the class is only ever modelled, even if it is on the class path.
pub(crate) fn hides_code(class: &str) -> bool {
    hadoop::is_built_in(class)
        || is_logger(class)
        || class == "org/apache/hadoop/conf/Configuration"
}

/// Whether it is one of Hadoop's classes that have no `compareTo` or `hashCode`.
pub(crate) fn is_only_read(class: &str) -> bool {
    hadoop::is_base(class) || class == "org/apache/hadoop/conf/Configured"
}

fn is_logger(class: &str) -> bool {
    let loggers = [
        "org/slf4j/",
        "org/apache/commons/logging/",
        "org/apache/log4j/",
        "org/apache/logging/",
    ];
    loggers.iter().any(|x| class.starts_with(x))
}

/// Whether the class's methods can be trusted not to assign an application's fields.
pub(crate) fn leaves_fields_alone(class: &str) -> bool {
    class.starts_with("java/") && !class.starts_with("java/lang/reflect/")
        || hides_code(class)
        || class == "org/apache/hadoop/conf/Configured"
}

/// A static field of a class that is not on the class path.
pub(crate) fn static_field(machine: &mut Machine<'_>, field: &Member) -> Value {
    match (&*field.class, &*field.name) {
        ("java/nio/charset/StandardCharsets", "UTF_8") => {
            machine.logic.value(Term::String("UTF-8".into()))
        }
        ("java/lang/Boolean", name @ ("TRUE" | "FALSE")) => {
            let value = machine.logic.integer((name == "TRUE").into());
            machine.logic.apply(Function::Box(b'Z'), value)
        }
        _ => machine.logic.unknown(&[]),
    }
}
