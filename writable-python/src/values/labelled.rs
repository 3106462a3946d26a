//! Chooses the classes of the values in maps, tuples and objects.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyString, PyTuple, PyType};
use writable_core::{Error, Result};
use writable_layout::events::{Known, Label, LabelSink, ObjectKind, Wanted};
use writable_std::wire::{self, Builtin};

use super::Object;
use crate::errors::carry;

static TYPED: PyOnceLock<Py<PyType>> = PyOnceLock::new();

/// The class of Hadoop's that holds any value of this object's type.
pub fn implied_class(object: &Bound<'_, PyAny>) -> Option<Builtin> {
    Some(match object {
        _ if object.is_none() => Builtin::Null,
        _ if object.is_instance_of::<PyString>() => Builtin::Text,
        _ if object.is_instance_of::<PyBool>() => Builtin::Boolean,
        _ if object.is_instance_of::<PyFloat>() => Builtin::Double,
        _ if object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyByteArray>() => {
            Builtin::Bytes
        }
        _ if object.is_instance_of::<PyDict>() => Builtin::Map,
        _ if object.is_instance_of::<PyTuple>() => Builtin::Tuple,
        _ if object.extract::<i128>().is_ok() => Builtin::Long,
        _ => return None,
    })
}

pub(super) fn write(object: &mut Object<'_, '_>, sink: LabelSink<'_, '_>) -> Result<()> {
    let class = match implied_class(object.0) {
        // PySpark and the JSON reader choose the class in the same way.
        Some(Builtin::Long) if object.0.extract::<i32>().is_ok() => Builtin::Int,
        Some(class) => class,
        None => return write_typed(object, sink),
    };
    let label = match (sink.wanted(), class) {
        (Wanted::Instance | Wanted::Slot, _) => Label::Instance(class.class()),
        (Wanted::Object, Builtin::Text) => Label::Object(wire::STRING, ObjectKind::String),
        (Wanted::Object, Builtin::Boolean | Builtin::Int | Builtin::Long | Builtin::Double) => {
            Label::Object(
                class.layout().word().unwrap_or_default(),
                ObjectKind::Primitive,
            )
        }
        _ => return write_typed(object, sink),
    };
    sink.write(label, object)
}

/// A `writable.Typed`, which names its class.
fn write_typed(object: &Object<'_, '_>, sink: LabelSink<'_, '_>) -> Result<()> {
    let parts = || {
        if !object
            .0
            .is_instance(TYPED.import(object.0.py(), "writable", "Typed")?)?
        {
            return Ok(None);
        }
        Ok(Some((
            object.0.getattr("class_")?.extract::<String>()?,
            object.0.getattr("value")?,
        )))
    };
    let (name, value) = parts().map_err(carry)?.ok_or_else(|| {
        object.is_not("a value that implies its Java class, or writable.Typed(CLASS, value)")
    })?;
    let builtin = Builtin::ALL
        .iter()
        .find(|builtin| builtin.layout().word() == Some(&name));
    let class = builtin.map_or(&name[..], |builtin| builtin.class());
    let label = match sink.wanted() {
        Wanted::Instance | Wanted::Slot => match sink.knows(class) {
            Known::Layout | Known::Tentative => Label::Instance(class),
            Known::Unknown if !class.contains(['.', '$']) => {
                let why = format!("{class:?} is neither a built-in layout nor a known class");
                return Err(Error::custom(why));
            }
            Known::Opaque | Known::Unknown => {
                return sink.write_encoded(class, &mut Object(&value));
            }
        },
        Wanted::Object if value.is_none() => Label::Object(&name, ObjectKind::Null),
        Wanted::Object if wire::is_primitive(&name) => Label::Object(&name, ObjectKind::Primitive),
        Wanted::Object if name == wire::STRING => Label::Object(&name, ObjectKind::String),
        Wanted::Object if name.starts_with('[') => Label::Object(&name, ObjectKind::Array),
        Wanted::Object if value.is_instance_of::<PyString>() => {
            Label::Object(&name, ObjectKind::Enum)
        }
        Wanted::Object => Label::Object(&name, ObjectKind::Writable),
        Wanted::Primitives => Label::Primitives(&name),
        Wanted::EnumSet => Label::EnumSet(&name),
    };
    sink.write(label, &mut Object(&value))
}
