//! The classes that the values in maps, tuples and objects had.
//!
//! A column has only the values. The schema's metadata keeps their labels, as a tree with a node
//! for each place in the record, so that the rows can become the same records again.

use indexmap::IndexMap;
use serde_json::{Map, Value};
use writable_layout::events::{Label, ObjectKind};

/// Ends the labels of a value whose column has its encoded bytes.
pub(crate) const ENCODED: (&str, &str) = ("encoded", "");

// Labels are told apart by the sort of their value, which a cell shows too. That is one of these,
// or else the word for its kind.
pub(crate) const NULL: &str = "null";
const SMALL: &str = "small";
const LARGE: &str = "large";
const FRACTION: &str = "fraction";

const OBJECT_KINDS: [(&str, ObjectKind); 8] = [
    ("null", ObjectKind::Null),
    ("void", ObjectKind::Void),
    ("primitive", ObjectKind::Primitive),
    ("string", ObjectKind::String),
    ("enum", ObjectKind::Enum),
    ("writable", ObjectKind::Writable),
    ("array", ObjectKind::Array),
    ("compact", ObjectKind::CompactArray),
];

/// PySpark chooses between `IntWritable` and `LongWritable` by each number's size.
pub(crate) fn sort_of_integer(value: i128) -> &'static str {
    if i32::try_from(value).is_ok() {
        SMALL
    } else {
        LARGE
    }
}

/// A whole number is sorted as an integer, because one column may hold both.
pub(crate) fn sort_of_float(value: f64) -> &'static str {
    match (value as i128 as f64).to_bits() == value.to_bits() {
        true => sort_of_integer(value as i128),
        false => FRACTION,
    }
}

/// A word for the label's variant, and its class.
pub(crate) fn words_of(label: Label<'_>) -> (&'static str, &str) {
    match label {
        Label::Instance(class) => ("instance", class),
        Label::EmptySlot(class) => ("empty", class),
        Label::Primitives(name) => ("primitives", name),
        Label::EnumSet(class) => ("enum_set", class),
        Label::Object(class, kind) => {
            let found = OBJECT_KINDS.iter().find(|(_, own)| *own == kind);
            (found.expect("every kind is listed").0, class)
        }
    }
}

/// What [`words_of`] gave, or [`ENCODED`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step(String, String);

impl Step {
    pub fn is_encoded(&self) -> bool {
        self.0 == ENCODED.0
    }

    pub fn label(&self) -> Option<Label<'_>> {
        Some(match (&*self.0, &*self.1) {
            ("instance", class) => Label::Instance(class),
            ("empty", class) => Label::EmptySlot(class),
            ("primitives", name) => Label::Primitives(name),
            ("enum_set", class) => Label::EnumSet(class),
            (word, class) => {
                Label::Object(class, OBJECT_KINDS.iter().find(|kind| kind.0 == word)?.1)
            }
        })
    }
}

/// The labels at one place, outermost first, for each sort of value that occurs. `None` means that
/// values of that sort had different ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct BySort(Vec<(String, Option<Vec<Step>>)>);

impl BySort {
    pub fn add<'a>(&mut self, sort: &str, steps: impl Iterator<Item = (&'a str, &'a str)>) {
        match self.0.iter_mut().find(|(own, _)| own == sort) {
            Some((_, known)) => {
                known.take_if(|known| {
                    !steps
                        .map(|(a, b)| [a, b])
                        .eq(known.iter().map(|step| [&*step.0, &*step.1]))
                });
            }
            None => {
                let steps = steps.map(|(word, class)| Step(word.into(), class.into()));
                self.0.push((sort.into(), Some(steps.collect())));
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (sort, steps) in other.0 {
            match self.0.iter_mut().find(|(own, _)| *own == sort) {
                Some((_, known)) => drop(known.take_if(|known| steps.as_ref() != Some(known))),
                None => self.0.push((sort, steps)),
            }
        }
    }

    /// Whether each cell shows which labels its value had.
    pub fn is_sure(&self) -> bool {
        self.0.iter().all(|(_, steps)| steps.is_some())
    }

    /// Notes that a null may also stand for an entry or a slot that is not there.
    pub fn add_missing(&mut self) {
        if self.0.iter().any(|(sort, _)| sort == NULL) {
            self.add(NULL, [].into_iter());
        }
    }

    /// The labels for a value of this sort, or `None` if they are not sure. A sort that the sample
    /// lacked takes those of the nearest that it had.
    pub fn find(&self, sort: &str) -> Option<&[Step]> {
        let first = |is_it: &dyn Fn(&str) -> bool| self.0.iter().find(|(own, _)| is_it(own));
        let is_number = |sort: &str| [SMALL, LARGE, FRACTION].contains(&sort);
        let is_too_narrow = |steps: &[Step]| {
            let is_int = |step: &Step| step.1 == "org.apache.hadoop.io.IntWritable";
            sort != SMALL && is_number(sort) && steps.last().is_some_and(is_int)
        };
        let found = first(&|own| own == sort).or_else(|| match sort {
            NULL => None,
            _ => first(&|own| own != NULL && is_number(own) == is_number(sort)),
        });
        let steps = found.map_or(Some(&[][..]), |(_, steps)| steps.as_deref())?;
        Some(if is_too_narrow(steps) { &[] } else { steps })
    }

    fn says_nothing(&self) -> bool {
        (self.0.iter()).all(|(_, steps)| steps.as_ref().is_some_and(Vec::is_empty))
    }
}

/// One place in a record, and those inside it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    pub own: BySort,
    /// The column has JSON, which names its own classes.
    pub is_json: bool,
    /// For each [`Inside`], by name.
    inside: [IndexMap<String, Labels>; Inside::WORDS.len()],
}

/// How one place lies in another. The last three have the empty name.
#[derive(Clone, Copy)]
pub(crate) enum Inside {
    Field,
    /// The value under one key of a map that became a struct.
    Entry,
    Variant,
    Item,
    Key,
    Value,
}

impl Inside {
    const WORDS: [&str; 6] = ["field", "entry", "variant", "item", "key", "value"];
}

impl Labels {
    pub fn new(own: BySort, is_json: bool) -> Self {
        Self {
            own,
            is_json,
            ..Self::default()
        }
    }

    pub fn get(&self, how: Inside, name: &str) -> Option<&Self> {
        self.inside[how as usize].get(name)
    }

    pub fn insert(&mut self, how: Inside, name: &str, labels: Self) {
        if !labels.is_empty() {
            self.inside[how as usize].insert(name.into(), labels);
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_json && self.own.says_nothing() && self.inside.iter().all(IndexMap::is_empty)
    }

    /// Whether some values here are left as their encoded bytes.
    pub fn has_encoded(&self) -> bool {
        let mut steps = self.own.0.iter().flat_map(|(_, steps)| steps);
        steps.any(|steps| steps.first().is_some_and(Step::is_encoded))
    }

    /// Leaves the classes that are not sure to be chosen by their values.
    pub fn forget_doubts(&mut self) {
        for (_, steps) in &mut self.own.0 {
            steps.get_or_insert_default();
        }
        let inside = self.inside.iter_mut().flat_map(IndexMap::values_mut);
        inside.for_each(Self::forget_doubts);
    }

    pub fn to_json(&self) -> Value {
        let own = self.own.0.iter().map(|(sort, steps)| {
            let pair = |step: &Step| Value::from([&*step.0, &*step.1]);
            let steps = steps
                .as_ref()
                .map(|steps| Value::from_iter(steps.iter().map(pair)));
            (sort, Value::from(steps))
        });
        let mut members = Map::new();
        members.extend((!self.own.says_nothing()).then(|| ("own".into(), own.collect())));
        members.extend(self.is_json.then(|| ("json".into(), true.into())));
        for (word, inside) in Inside::WORDS.into_iter().zip(&self.inside) {
            let named = inside.iter().map(|(name, labels)| (name, labels.to_json()));
            members.extend((!inside.is_empty()).then(|| (word.into(), named.collect())));
        }
        members.into()
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        let members = |word| {
            json.get(word)
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
        };
        let mut labels = Self::new(BySort::default(), json.get("json").is_some());
        for (sort, steps) in members("own") {
            let steps: Option<Vec<(String, String)>> =
                serde_json::from_value(steps.clone()).ok()?;
            let steps = steps.map(|steps| steps.into_iter().map(|(word, class)| Step(word, class)));
            labels.own.0.push((sort.clone(), steps.map(Vec::from_iter)));
        }
        for (word, inside) in Inside::WORDS.into_iter().zip(&mut labels.inside) {
            for (name, json) in members(word) {
                inside.insert(name.clone(), Self::from_json(json)?);
            }
        }
        Some(labels)
    }
}
