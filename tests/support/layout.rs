//! A type's layout, run at run time, must do all that the type does.

use writable::{
    Error, KeyOrder, Layout, LayoutOrder, Options, Result, RuntimeLayout, SliceInput, Value,
};
use writable_io::text::Format;

use super::answers::Answer;
use super::case::Subject;

/// What a case expects of its type's layout.
#[derive(Clone, Copy, PartialEq)]
pub enum Described {
    Nothing,
    /// The case has no order to judge.
    Bytes,
    BytesButNotOrder,
    BytesAndOrder,
}

/// What stands in for `T`, if it has a layout.
pub struct Twin {
    format: Format,
    order: Option<LayoutOrder>,
    reused: Value,
}

impl Twin {
    /// Panics unless the layout is as `expected`, so that no check is passed over by accident.
    pub fn of<T: Subject>(expected: Described) -> Option<Self> {
        let (layout, ordered) = (Layout::of::<T>(), Layout::of_key::<T>());
        let is_as_expected = match expected {
            Described::Nothing => layout.is_err(),
            Described::Bytes => layout.is_ok(),
            Described::BytesButNotOrder => layout.is_ok() && ordered.is_err(),
            Described::BytesAndOrder => ordered.is_ok(),
        };
        let name = std::any::type_name::<T>();
        assert!(
            is_as_expected,
            "the case of {name} does not declare this: {ordered:?}"
        );
        let text = layout.ok()?.to_string();
        let layout: RuntimeLayout = text
            .parse()
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        Some(Self {
            order: ordered.ok().map(|_| layout.order().unwrap()),
            format: Format::new(layout),
            reused: Value::Null,
        })
    }

    /// Hadoop's bytes survive, print as in Hadoop, and sort into Hadoop's order.
    pub fn check_answers(&mut self, answers: &[Answer]) {
        // The primitives are the type's own, so a share of a live test's values is enough.
        let answers = &answers[..answers.len().min(500)];
        let layout = self.format.layout().unwrap().clone();
        for Answer { bytes, text, .. } in answers {
            let [by_value, by_json] = survives_every_form(&self.format, bytes);
            // Our compressor's bytes are not Java's.
            if !layout.to_string().contains("compressed") {
                assert_eq!([&by_value, &by_json], [bytes; 2], "{layout}");
            }
            layout.decode_into(&mut self.reused, bytes).unwrap();
            assert_eq!(layout.to_vec(&self.reused).unwrap(), by_value, "{layout}");
            if let Some(text) = text.as_ref().filter(|_| layout.class().is_some()) {
                assert_eq!(printed(&self.format, bytes), *text, "{layout}");
            }
        }

        let Some(order) = self.order.as_ref().filter(|_| answers[0].rank.is_some()) else {
            return;
        };
        let mut ranked: Vec<&Answer> = answers.iter().collect();
        ranked.sort_by_key(|answer| answer.rank);
        let mut keys: Vec<&[u8]> = answers.iter().map(|answer| &*answer.bytes).collect();
        order.sort(&mut keys).unwrap();
        for (key, answer) in keys.into_iter().zip(&ranked) {
            assert!(std::ptr::eq(key, &*answer.bytes), "{layout}: {key:02x?}");
        }
        let neighbours = ranked.windows(2).map(|pair| (pair[0], pair[1]));
        for (a, b) in neighbours.chain(answers.iter().zip(&answers[1..])) {
            let found = order.compare(&a.bytes, &b.bytes).unwrap();
            assert_eq!(found, a.rank.cmp(&b.rank), "{layout}: {:02x?}", a.bytes);
        }
    }

    /// For a layout that has sort keys of its own, and reads a whole key to compare it. On damaged
    /// `bytes` too, it finds the same end as `T` or fails as well; if they decode, the same order.
    pub fn check_damage_by_order<T: Subject>(
        &self,
        bytes: &[u8],
        good: &[u8],
        order: Option<&dyn KeyOrder>,
    ) {
        let layout = self.format.layout().unwrap();
        let what = format!("{layout}: {bytes:02x?}");
        let [ours, theirs] = self.ends::<T>(bytes);
        assert_eq!(ours.ok(), theirs.ok(), "{what}");

        let decodes = writable::from_slice::<T>(bytes).is_ok();
        if let (Some(ours), Some(theirs), true) = (&self.order, order, decodes) {
            let orders = [ours, theirs].map(|order: &dyn KeyOrder| {
                let [a, b] = [bytes, good].map(|key| {
                    let mut whole = Vec::new();
                    assert!(
                        order
                            .append_sort_key(key, &mut whole, Options::DEFAULT)
                            .unwrap()
                    );
                    whole
                });
                [
                    order.compare_keys(bytes, good, Options::DEFAULT).unwrap(),
                    a.cmp(&b),
                ]
            });
            assert_eq!(orders, [[orders[1][0]; 2]; 2], "{what} against {good:02x?}");
        }
    }

    /// How many of `bytes` are left after the layout skips a value, and after `T` does.
    fn ends<T: Subject>(&self, bytes: &[u8]) -> [Result<usize>; 2] {
        let (layout, input) = (self.format.layout().unwrap(), || SliceInput::new(bytes));
        [
            input().read_value(|x| layout.skip(x).map(|()| x.rest().len())),
            input().read_value(|x| T::skip(x).map(|()| x.rest().len())),
        ]
    }

    /// On damaged `bytes` too, it finds the same end or error as `T`, and the same order.
    pub fn check_damage<T: Subject>(
        &self,
        bytes: &[u8],
        good: &[u8],
        order: Option<&dyn KeyOrder>,
    ) {
        let layout = self.format.layout().unwrap();
        let what = format!("{layout}: {bytes:02x?}");
        match self.ends::<T>(bytes) {
            // A layout compares a sorted map's key before it reads the value, and the type after.
            [Err(ours), Err(theirs)] if is_about_keys(&ours) && !is_about_keys(&theirs) => {
                let entry = |error: &Error| error.path().split(['[', ']']).nth(1).map(String::from);
                assert_eq!(entry(&ours), entry(&theirs), "{what}: {ours}; {theirs}");
                assert!(ours.offset() < theirs.offset(), "{what}: {ours}; {theirs}");
            }
            [ours, theirs] => assert_eq!(outcome(ours), outcome(theirs), "{what}"),
        }

        if let (Some(ours), Some(theirs)) = (&self.order, order) {
            let compared = |order: &dyn KeyOrder| order.compare_keys(bytes, good, Options::DEFAULT);
            assert_eq!(outcome(compared(ours)), outcome(compared(theirs)), "{what}");
            let sort_key = |order: &dyn KeyOrder| {
                let mut key = Vec::new();
                let whole = order.append_sort_key(bytes, &mut key, Options::DEFAULT);
                outcome(whole.map(|whole| (whole, key)))
            };
            assert_eq!(sort_key(ours), sort_key(theirs), "{what}");
        }
    }
}

fn is_about_keys(error: &Error) -> bool {
    error.to_string().starts_with("a sorted map")
}

/// The value, or the kind of error. The place can differ where a type reads several parts at once.
fn outcome<T>(result: Result<T>) -> Result<T, std::mem::Discriminant<writable::ErrorKind>> {
    result.map_err(|error| std::mem::discriminant(error.kind()))
}

fn printed(format: &Format, bytes: &[u8]) -> String {
    let mut text = Vec::new();
    format.clone().append_text(&mut text, bytes).unwrap();
    String::from_utf8(text).unwrap()
}

/// The value of valid `bytes` is unchanged by a trip through a `Value` and one through JSON, and
/// prints as the `Value` does. Returns the bytes that each trip ends with.
pub fn survives_every_form(format: &Format, bytes: &[u8]) -> [Vec<u8>; 2] {
    let layout = format.layout().unwrap();
    let (mut json, mut by_json) = (Vec::new(), Vec::new());
    format.append_json(&mut json, bytes).unwrap();
    let what = format!("{layout}: {}", String::from_utf8_lossy(&json));
    let packed = format.append_encoded(&mut by_json, &json);
    packed.unwrap_or_else(|error| panic!("{what}: {error}"));

    let value = layout.decode(bytes).unwrap();
    let by_value = layout.to_vec(&value).unwrap();
    for again in [&by_value, &by_json] {
        assert_eq!(layout.decode(again).unwrap(), value, "{what}");
    }
    assert_eq!(printed(format, bytes), value.to_string(), "{what}");
    [by_value, by_json]
}
