//! Imports, attributes, structs and enums, laid out as rustfmt would.

use std::collections::{BTreeMap, BTreeSet};

use crate::generate::model::{Case, Kind, Type};
use crate::generate::text::{self, Code, Names, OWN};

const PRELUDE: [&str; 4] = ["Box", "Option", "String", "Vec"];

/// rustfmt's limits: on a line, an attribute's arguments, a call's, and a variant's fields.
const MAX_WIDTH: usize = 100;
const ATTRIBUTE_WIDTH: usize = 70;
const CALL_WIDTH: usize = 60;
const VARIANT_WIDTH: usize = 35;

pub(super) fn imports(code: &mut Code, paths: &BTreeSet<String>) {
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for (module, item) in paths.iter().filter_map(|path| path.rsplit_once("::")) {
        if !PRELUDE.contains(&item) {
            modules.entry(module).or_default().push(item);
        }
    }
    let mut lines = Vec::from_iter(modules.iter().map(|(module, items)| match &items[..] {
        [item] => format!("use {module}::{item};"),
        _ => format!("use {module}::{{{}}};", items.join(", ")),
    }));
    lines.sort();
    let mut group = "";
    for line in &lines {
        if std::mem::replace(&mut group, &line[..7]) != group {
            code.line("");
        }
        let Some((head, items)) = line.split_once('{').filter(|_| line.len() >= MAX_WIDTH) else {
            code.line(line);
            continue;
        };
        code.line(format!("{head}{{"));
        let items = items.trim_end_matches("};").split(", ").map(String::from);
        (rows(items, MAX_WIDTH - 6).iter()).for_each(|row| code.line(format!("    {row},")));
        code.line("};");
    }
}

/// Joins `items` with commas, into rows of at most `width`.
fn rows(items: impl IntoIterator<Item = String>, width: usize) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for item in items {
        match rows.last_mut() {
            Some(row) if row.len() + 2 + item.len() <= width => row.extend([", ", &item]),
            _ => rows.push(item),
        }
    }
    rows
}

/// As many attributes as it takes for rustfmt to leave each on one line.
pub(super) fn attributes(code: &mut Code, items: &[String]) {
    for row in rows(items.iter().cloned(), ATTRIBUTE_WIDTH) {
        match row.ends_with('"') && code.width() + row.len() + 13 > MAX_WIDTH {
            true => code.line(format!("#[writable(\n    {row}\n)]")),
            false => code.line(format!("#[writable({row})]")),
        }
    }
}

/// A field's name, type and attributes.
pub(super) type Declared = (String, String, Vec<String>);

/// Whether Clippy may ask for a name for the type, which the layout does not give.
fn is_complex(ty: &str) -> bool {
    ty.matches(['<', '(', '[']).count() > 4
}

/// `head` and the fields on one line, if there are none or one that has no name.
pub(super) fn tuple(
    head: &str,
    case: &Case,
    fields: &[Declared],
    visibility: &str,
) -> Option<String> {
    let field = match fields {
        [] => return Some(head.into()),
        [(_, ty, _), ..] if case.members[0].is_named || is_complex(ty) => return None,
        [(_, ty, items)] if items.is_empty() => format!("{visibility}{ty}"),
        [(_, ty, items)] => format!("#[writable({})] {visibility}{ty}", items.join(", ")),
        _ => return None,
    };
    let fits = field.len() <= CALL_WIDTH && head.len() + field.len() + 7 <= MAX_WIDTH;
    fits.then(|| format!("{head}({field})"))
}

pub(super) fn block(
    code: &mut Code,
    head: &str,
    fields: &[Declared],
    visibility: &str,
    tail: &str,
) {
    code.open(head);
    for (name, ty, items) in fields {
        if is_complex(ty) {
            code.line("#[allow(clippy::type_complexity)]");
        }
        attributes(code, items);
        code.line(format!("{visibility}{name}: {ty},"));
    }
    code.close(tail);
}

/// The name of each of a union's cases.
pub(super) fn variant_names(ty: &Type) -> Vec<String> {
    let mut names = Names::default();
    names.unique("Self".into());
    Vec::from_iter(
        ty.cases
            .iter()
            .map(|x| names.unique(text::type_name(&x.name, "Variant"))),
    )
}

/// A variant of a type that is not derived has no attributes, and names all its fields.
pub(super) fn variants(code: &mut Code, ty: &Type, cases: &[Vec<Declared>], is_derived: bool) {
    let mut cases = Vec::from_iter(ty.cases.iter().zip(cases).zip(variant_names(ty)));
    cases.sort_by_key(|((case, _), _)| case.position);
    let variants = cases
        .into_iter()
        .zip(0..)
        .map(|(((case, fields), name), position)| {
            let item = match ty.kind {
                Kind::Names => (name != case.name).then(|| format!("name = {:?}", case.name)),
                _ => (case.index != position).then(|| format!("index = {}", case.index)),
            };
            let head = format!("{OWN}{name}");
            let pairs = Vec::from_iter(fields.iter().map(|(name, ty, _)| format!("{name}: {ty}")));
            let pairs = pairs.join(", ");
            let is_short = pairs.replace(OWN, "").len() <= VARIANT_WIDTH
                && fields.iter().all(|field| field.2.is_empty());
            let short = is_short.then(|| format!("{head} {{ {pairs} }}"));
            let tuple = tuple(&head, case, fields, "").filter(|_| is_derived || fields.is_empty());
            (item.filter(|_| is_derived), tuple, short, head, fields)
        });
    let variants = Vec::from_iter(variants);
    // rustfmt gives each field a line if some variants take one line and others take more.
    let heights = variants
        .iter()
        .map(|x| x.0.is_none() && (x.1.is_some() || x.2.is_some()));
    let is_uniform = BTreeSet::from_iter(heights).len() == 1;

    code.open(format!("pub enum {OWN}{}", ty.name));
    for (item, tuple, short, head, fields) in variants {
        attributes(code, item.as_slice());
        match tuple.or(short.filter(|_| is_uniform)) {
            Some(line) => code.line(line + ","),
            None => block(code, &head, fields, "", ","),
        }
    }
    code.close("");
}
