//! One type, and the respects in which it must equal its Java twin.

use std::cmp::Ordering;
use std::fmt::{Debug, Display, Write};

use writable::{KeyOrder, RawComparator, RawOrder, ReadableOwned, WritableComparable};

use super::answers::Answer;
use super::draw::{self, Draw};
use super::laws;
use super::layout::{Described, Twin};

/// What every judged type can do.
pub trait Subject: ReadableOwned + Draw + Debug + 'static {}

impl<T: ReadableOwned + Draw + Debug + 'static> Subject for T {}

/// A type's three ways to order values.
pub struct Orders<T> {
    pub compare_to: fn(&T, &T) -> Ordering,
    pub compare_raw: fn(&[u8], &[u8]) -> writable::Result<Ordering>,
    pub sort_raw: fn(&mut [&[u8]]) -> writable::Result<()>,
    pub raw_order: Box<dyn KeyOrder>,
}

/// A type under judgement. Start from [`value`] or [`key`].
pub struct Case<T> {
    /// The name that the Java suite knows the type by.
    name: &'static str,
    pub(super) same: fn(&T, &T) -> bool,
    /// Whether a value that was built, not read, has Hadoop's very bytes.
    built_bytes_match: bool,
    /// Whether a value that was read is written back as it came.
    read_bytes_match: bool,
    hash: Option<fn(&T) -> i32>,
    pub(super) orders: Option<Orders<T>>,
    text: Option<fn(&T) -> String>,
    pub(super) described: Described,
    /// Whether a value's end is that of its record, so that streams and cuts do not apply.
    pub(super) takes_the_end: bool,
    /// Whether its layout gives the very same sort keys and kinds of error.
    pub(super) shares_sort_keys: bool,
}

/// A type whose bytes are judged.
pub fn value<T: Subject>(name: &'static str) -> Case<T> {
    Case {
        name,
        // Unlike `==`, this ties NaNs, tells the zeros apart and sees fields that do not compare.
        same: |a, b| format!("{a:?}") == format!("{b:?}"),
        built_bytes_match: true,
        read_bytes_match: true,
        hash: None,
        orders: None,
        text: None,
        described: Described::Bytes,
        takes_the_end: false,
        shares_sort_keys: true,
    }
}

/// A type whose bytes, order and hash are judged.
pub fn key<T: Subject + WritableComparable + RawComparator>(name: &'static str) -> Case<T> {
    Case {
        orders: Some(Orders {
            compare_to: T::compare_to,
            compare_raw: |a, b| writable::compare_raw::<T>(a, b),
            sort_raw: |keys| writable::sort_raw::<T>(keys),
            raw_order: Box::new(RawOrder::<T>::new()),
        }),
        described: Described::BytesAndOrder,
        ..value(name).hashed_by(T::hash_code)
    }
}

impl<T: Subject> Case<T> {
    /// Also judges `Display` against `toString`.
    pub fn printed(mut self) -> Self
    where
        T: Display,
    {
        self.text = Some(T::to_string);
        self
    }

    /// Also judges a hash against `hashCode`.
    pub fn hashed_by(mut self, hash: fn(&T) -> i32) -> Self {
        self.hash = Some(hash);
        self
    }

    /// For a type that must have no layout. Any other must have one.
    pub fn without_layout(mut self) -> Self {
        self.described = Described::Nothing;
        self
    }

    /// For a key whose layout must not claim to give its order. That of any other key must.
    pub fn without_layout_order(mut self) -> Self {
        self.described = Described::BytesButNotOrder;
        self
    }

    /// For a type whose layout reaches the same order by other sort keys, as one does that is
    /// recursive or has dependent fields.
    pub fn by_other_sort_keys(mut self) -> Self {
        self.shares_sort_keys = false;
        self
    }

    /// For a type that looks for the end of its record.
    pub fn up_to_the_end(mut self) -> Self {
        self.takes_the_end = true;
        self
    }

    /// For a type that Java writes in older versions too, and that is written back in the current.
    pub fn in_any_version(mut self) -> Self {
        (self.built_bytes_match, self.read_bytes_match) = (false, false);
        self
    }

    /// For a type whose parts Java writes in an order of its own, which `same` overlooks.
    pub fn same_if(mut self, same: fn(&T, &T) -> bool) -> Self {
        (self.same, self.built_bytes_match) = (same, false);
        self
    }

    /// For a map that orders new entries in its own way, but keeps the order of those it reads.
    pub fn own_entry_order(self) -> Self
    where
        T: PartialEq,
    {
        self.same_if(T::eq)
    }

    /// For a type with many right encodings: each side need only read the other's.
    pub fn any_bytes(mut self) -> Self
    where
        T: PartialEq,
    {
        self.read_bytes_match = false;
        self.own_entry_order()
    }

    fn check_value(&self, value: &T, answer: &Answer, reused: &mut T) {
        let what = format!("{}, recipe {}", self.name, answer.recipe);
        let (ours, hadoops) = (writable::to_vec(value).unwrap(), &answer.bytes);
        if self.built_bytes_match {
            assert!(ours == *hadoops, "{what}: {ours:02x?}, not {hadoops:02x?}");
        }

        let read: T = writable::from_slice(hadoops).unwrap_or_else(|e| panic!("{what}: {e}"));
        assert!((self.same)(&read, value), "{what}: read {read:?}");
        writable::from_slice_into(reused, hadoops).unwrap();
        if self.read_bytes_match {
            assert_eq!(writable::to_vec(&read).unwrap(), *hadoops, "{what}");
            assert_eq!(writable::to_vec(reused).unwrap(), *hadoops, "{what}");
        }

        assert_eq!(self.hash.map(|hash| hash(value)), answer.hash, "{what}");
        assert_eq!(self.text.map(|text| text(&read)), answer.text, "{what}");
    }
}

/// A [`Case`] of any type.
pub trait AnyCase {
    /// The type's name and the columns that Java is to fill.
    fn heading(&self) -> String;

    /// Appends a section of random values, each as its recipe and Rust's bytes.
    fn ask(&self, seed: u64, count: usize, questions: &mut String);

    fn check_answers(&self, answers: &[Answer]);

    fn check_laws(&self);
}

impl<T: Subject> AnyCase for Case<T> {
    fn heading(&self) -> String {
        let columns = [
            Some(self.name),
            self.hash.and(Some("hash")),
            self.orders.as_ref().and(Some("order")),
            self.text.and(Some("text")),
        ];
        columns.into_iter().flatten().collect::<Vec<_>>().join("\t")
    }

    fn ask(&self, seed: u64, count: usize, questions: &mut String) {
        writeln!(questions, "{}", self.heading()).unwrap();
        for (recipe, value) in draw::values::<T>(seed, count) {
            let bytes = hex::encode(writable::to_vec(&value).unwrap());
            writeln!(questions, "{recipe}\t{bytes}").unwrap();
        }
        questions.push('\n');
    }

    fn check_answers(&self, answers: &[Answer]) {
        let build = |answer: &Answer| draw::from_recipe::<T>(answer.recipe);
        let values: Vec<T> = answers.iter().map(build).collect();
        let mut reused = build(&answers[0]);
        for (value, answer) in values.iter().zip(answers) {
            self.check_value(value, answer, &mut reused);
        }

        if let Some(mut twin) = Twin::of::<T>(self.described) {
            twin.check_answers(answers);
        }

        if let Some(orders) = &self.orders {
            let keys: Vec<_> = answers.iter().map(|answer| &answer.bytes[..]).collect();
            let rank = |index: usize| answers[index].rank.unwrap();
            laws::orders_follow(orders, &values, &keys, |a, b| rank(a).cmp(&rank(b)));
        }
    }

    fn check_laws(&self) {
        laws::check(self);
    }
}
