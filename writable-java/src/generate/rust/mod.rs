//! Rust source: types with derives, laid out as rustfmt would.

mod encoding;
mod field;
mod form;
mod format;
mod hash;
mod newtypes;
mod written_out;

use writable_core::Layout;
use writable_core::layout::{Count, Integer, Tag};

use self::field::{Field, cannot_say};
use self::format::{Declared, attributes, block, imports, tuple, variants};
use self::written_out::WrittenOut;
use super::hash::Hashing;
use super::model::{Case, Kind, Model, Type, references};
use super::text::{self, Code, OWN};
use super::{GenerateError, Result};

const LIBRARY: &[(&str, &str)] = &[
    ("std::boxed::", "Box"),
    ("std::cmp::", "Reverse"),
    ("std::num::", "Wrapping"),
    ("std::option::", "Option"),
    ("std::string::", "String"),
    ("std::vec::", "Vec"),
    (
        "writable::",
        "ArrayPrimitiveWritable CompressedWritable EnumSetWritable Input Layout MD5Hash MapWritable ObjectWritable Output \
         RawComparator Readable Result RuntimeLayout SliceInput SortedMapWritable Text TupleWritable TwoDArrayWritable UTF8 Value Writable \
         WritableComparable",
    ),
    (
        "writable::encoding::",
        "As CompressedBytes CompressedString Constant Convert Days Decode Delta Encode HiveDecimal HiveTimestamp List Map \
         Instance \
         Micros Millis Nanos Nullable Optional Plain Prefixed Rest Scaled Seconds SqoopDecimal \
         SqoopTimestamp TextString Unsigned Utf UtilsString VInt VarInt While Within ZigZag",
    ),
    ("writable::layout::", "Integer NoLayout Scope"),
    ("writable::meaning::", "Date Decimal Timestamp Uuid"),
];

pub(super) fn module(class: &str, model: &Model) -> Result<String> {
    let model = &newtypes::with_newtypes(model);
    let mut module = Module::new(model);
    (0..model.types.len()).try_for_each(|index| module.declare(index))?;
    let taken = |word: &str| model.types.iter().any(|ty| ty.name == word);
    let (body, mut paths) = text::link(&module.code.text, &text::paths(LIBRARY), taken);
    let mut code = body.lines().filter(|line| !line.contains(['"', '/']));
    if code.any(|line| line.contains("hash::")) {
        paths.insert("writable::hash".into());
    }

    let mut head = Code::new("    ");
    head.comment("//!", &format!("Generated from the Java class `{class}`."));
    imports(&mut head, &paths);
    Ok(head.text + &body + &written_out::helpers(&body))
}

/// Leaves as keys only the types that compare and hash nothing but keys.
fn spread_non_keys(model: &Model, keys: &mut [bool]) {
    while let Some(index) = (0..keys.len()).find(|&index| {
        let mut used = (model.types[index].members()).filter(|x| x.is_compared || x.term.is_some());
        keys[index]
            && used.any(|member| {
                let parts = references(&member.layout, true);
                member.is_branch || lacks_order(&member.layout) || parts.iter().any(|&x| !keys[x])
            })
    }) {
        keys[index] = false;
    }
}

/// Whether a layout may give an order that the Rust type does not have.
fn lacks_order(layout: &Layout) -> bool {
    use Layout::{Compressed, CompressedBytes, CompressedString, Map, TwoDArray};

    matches!(
        layout,
        Map(..) | TwoDArray(_) | Compressed(_) | CompressedString | CompressedBytes
    ) || layout.parts().into_iter().any(lacks_order)
}

struct Module<'a> {
    model: &'a Model,
    keys: Vec<bool>,
    /// Which types a derive cannot express, and why.
    written_out: Vec<bool>,
    reasons: Vec<Option<GenerateError>>,
    code: Code,
}

impl<'a> Module<'a> {
    /// Derives as much as can be. What one type gives up may take it from another.
    fn new(model: &'a Model) -> Self {
        let is_known = |ty: &Type| ty.is_ordered && hash::can_be_given(ty);
        let mut module = Self {
            model,
            keys: model.types.iter().map(is_known).collect(),
            written_out: vec![false; model.types.len()],
            reasons: vec![None; model.types.len()],
            code: Code::new("    "),
        };
        loop {
            spread_non_keys(model, &mut module.keys);
            let before = (module.keys.clone(), module.written_out.clone());
            (0..model.types.len())
                .rev()
                .for_each(|index| module.try_to_derive(index));
            if (&before.0, &before.1) == (&module.keys, &module.written_out) {
                return module;
            }
        }
    }

    fn try_to_derive(&mut self, index: usize) {
        let ty = &self.model.types[index];
        if self.written_out[index] {
            return;
        }
        let mut cases = ty.cases.iter().map(|case| self.fields(index, case));
        let Some(error) = type_attributes(ty)
            .err()
            .or_else(|| cases.find_map(Result::err))
        else {
            return;
        };
        self.reasons[index] = Some(error);
        if !std::mem::take(&mut self.keys[index]) {
            self.write_out(index);
        }
    }

    /// Only a derived type can give a derived union its tag.
    fn write_out(&mut self, index: usize) {
        (self.written_out[index], self.keys[index]) = (true, false);
        let members = self.model.types[index].members();
        for part in members.flat_map(|member| references(&member.layout, false)) {
            if self.model.types[part].is_dependent() && !self.written_out[part] {
                self.write_out(part);
            }
        }
    }

    fn declare_written_out(&mut self, index: usize) -> Result<()> {
        let ty = &self.model.types[index];
        let writer = WrittenOut::new(self.model, index, &self.written_out);
        let cases = writer.fields()?;
        let default = if self.has_default(index) {
            "Default, "
        } else {
            ""
        };
        let code = &mut self.code;
        code.line("");
        if let Some(why) = &self.reasons[index] {
            code.comment(
                "///",
                &format!("Its methods are written out, for this reason: {why}."),
            );
        }
        code.line(format!("#[derive(Clone, Debug, {default}PartialEq)]"));
        let head = format!("pub struct {OWN}{}", ty.name);
        match (&ty.kind, &cases[..]) {
            (Kind::Union(_), _) => variants(code, ty, &cases, false),
            (_, [fields]) if !fields.is_empty() => block(code, &head, fields, "pub ", ""),
            _ => code.line(head + ";"),
        }
        writer.methods(code)
    }

    fn declare(&mut self, index: usize) -> Result<()> {
        if self.written_out[index] {
            return self.declare_written_out(index);
        }
        let (ty, is_key) = (&self.model.types[index], self.keys[index]);
        let cases = ty.cases.iter().map(|case| self.fields(index, case));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        let mut items = type_attributes(ty).map_err(|error| error.within(&ty.name))?;
        let hash = hash::attributes(ty).filter(|_| is_key);
        let has_function = is_key && hash.is_none();
        items.extend(hash.into_iter().flatten());
        items.extend(has_function.then(|| "hash = Self::java_hash".into()));

        let is_struct = matches!(ty.kind, Kind::Struct | Kind::Wrapper);
        let derives = [
            ("Clone", true),
            ("Copy", ty.kind == Kind::Names),
            ("Debug", true),
            ("Default", self.has_default(index)),
            ("PartialEq, Writable", true),
            ("WritableComparable, RawComparator", is_key),
        ];
        let derives = Vec::from_iter(derives.iter().filter(|x| x.1).map(|x| x.0));
        let code = &mut self.code;
        code.line("");
        (remark(ty, is_key).iter()).for_each(|remark| code.comment("///", remark));
        code.line(format!("#[derive({})]", derives.join(", ")));
        attributes(code, &items);
        if !is_struct {
            variants(code, ty, &cases, true);
            return Ok(());
        }
        let (head, fields) = (format!("pub struct {OWN}{}", ty.name), &cases[0]);
        let mut names = Vec::from_iter(fields.iter().map(|field| field.0.clone()));
        match tuple(&head, &ty.cases[0], fields, "pub ") {
            Some(line) => {
                code.line(line + ";");
                names = vec!["0".into()];
            }
            None => block(code, &head, fields, "pub ", ""),
        }
        if has_function {
            hash::function(code, ty, &names);
        }
        Ok(())
    }

    fn fields(&self, owner: usize, case: &Case) -> Result<Vec<Declared>> {
        let fields = field::names(case).into_iter().enumerate();
        let fields = fields.map(|(position, name)| {
            let (model, is_key) = (self.model, self.keys[owner]);
            let field = Field {
                model,
                owner,
                case,
                position,
                is_key,
                written_out: &self.written_out,
            };
            let place = || model.types[owner].place(&case.members[position]);
            let (ty, attributes) = field.declare().map_err(|error| error.within(&place()))?;
            Ok((name, ty, attributes))
        });
        fields.collect()
    }

    /// Only later types are looked into, so that a cycle ends.
    fn has_default(&self, index: usize) -> bool {
        let ty = &self.model.types[index];
        matches!(ty.kind, Kind::Struct | Kind::Wrapper)
            && (ty.members().filter(|x| !x.is_optional()))
                .all(|x| self.is_default(&x.layout, index))
    }

    fn is_default(&self, layout: &Layout, owner: usize) -> bool {
        match layout {
            Layout::Class(name) => {
                Model::index(name) > owner && self.has_default(Model::index(name))
            }
            Layout::Counted(_, Count::Nullable(_)) => true,
            Layout::Counted(_, Count::Fixed(_)) | Layout::Compressed(_) => false,
            Layout::If(..)
            | Layout::Descending(_)
            | Layout::Uncompared(_)
            | Layout::Sized(_)
            | Layout::Counted(..) => self.is_default(layout.parts()[0], owner),
            Layout::Instance(_) | Layout::Object | Layout::PrimitiveArray | Layout::EnumSet => {
                false
            }
            _ => true,
        }
    }
}

/// What a reader must know of the order and hash.
fn remark(ty: &Type, is_key: bool) -> Option<String> {
    ty.class.as_ref()?;
    match (&ty.hashing, is_key, ty.is_ordered) {
        (Hashing::Assumed, true, _) => Some(
            "The order is the layout's. A layout gives no hash, so this type has the derive's: \
             `h = 31 * h + field`, from 0. Check that against `hashCode` before you partition by it."
                .into(),
        ),
        (Hashing::Unknown(why), _, true) => Some(format!(
            "Its order is known, but it is not a key here because its hash is not: {why}."
        )),
        (_, false, true) => Some("It is not a key here, because a derive cannot give it its order and hash.".into()),
        _ => None,
    }
}

fn type_attributes(ty: &Type) -> Result<Vec<String>> {
    let word = |integer: Integer| match (integer.word(), encoding::number(integer).0) {
        (word @ ("vint" | "vlong" | "varint" | "varlong" | "zigzag"), _) => Ok(word.into()),
        ("byte" | "ubyte" | "short" | "ushort" | "char" | "int" | "uint" | "long", ty) => Ok(ty),
        (word, _) => Err(cannot_say(format!("a version or a tag that is a `{word}`"))),
    };
    let class = ty
        .class
        .as_ref()
        .filter(|x| writable_std::ClassName::is_valid(x));
    let mut items = Vec::from_iter(class.map(|class| format!("class = {class:?}")));
    if let Some(versions) = ty.versions {
        let integer = versions
            .integer
            .ok_or_else(|| cannot_say("`version<fit>`"))?;
        items.push(format!("version = {}", versions.current));
        if versions.oldest != versions.current {
            items.push(format!("oldest = {}", versions.oldest));
        }
        if integer != Integer::UnsignedByte {
            items.push(format!("version_as = {}", word(integer)?));
        }
    }
    match &ty.kind {
        Kind::Names => items.push("by_name".into()),
        Kind::Union(Tag::Field(_)) => items.push("tag = external".into()),
        Kind::Union(Tag::BYTE) if ty.cases.iter().all(|case| case.index < 255) => {}
        Kind::Union(Tag::Prefix(integer)) => items.push(format!("tag = {}", word(*integer)?)),
        Kind::Struct | Kind::Wrapper => {}
    }
    Ok(items)
}
