//! Layouts, parsed and run. An input is a layout, a newline and values. In place of the layout
//! there may be a class file that defines `a.A`, with tabs for its line ends.

#![no_main]

use writable::{Classes, KeyOrder, LayoutError, RuntimeLayout, SliceInput, Value};
use writable_fuzz::decoding::MAX_VALUES;
use writable_fuzz::{OPTIONS, heading, is_past_a_limit, is_read_only, order, rng_of, seeds};
use writable_io::text::Format;

fn check(text: &str, mut input: &[u8]) {
    let parsed = match text.contains("a.A") {
        true => of_class_file(&text.replace('\t', "\n")),
        false => text.parse(),
    };
    let layout = match parsed {
        Ok(layout) => layout,
        Err(error) => return assert!(format!("{error:#}").starts_with(&error.to_string())),
    };
    let printed = layout.to_string();
    assert_eq!(
        printed.parse::<RuntimeLayout>().unwrap().layout(),
        layout.layout()
    );

    let mut rng = rng_of(input);
    let format = Format::new(layout.clone()).with_options(OPTIONS.clone());
    let (mut keys, mut reused) = (Vec::new(), Value::Null);
    for _ in 0..MAX_VALUES {
        let rest = SliceInput::with_options(input, &OPTIONS)
            .read_value(|input| layout.skip(input).map(|()| input.rest().len()));
        let (bytes, rest) = input.split_at(input.len() - rest.unwrap_or(0));
        if check_value(&layout, &format, bytes, &mut reused) {
            keys.push(bytes);
        }
        input = rest;
        if bytes.is_empty() || rest.is_empty() {
            break;
        }
    }

    let Ok(order) = layout.order() else { return };
    let mut neighbours = order::neighbours(&keys, &mut rng);
    neighbours.retain(|key| layout.validate_with(key, &OPTIONS).is_ok());
    keys.extend(neighbours.iter().map(Vec::as_slice));
    order::check(
        &keys,
        &|a, b| order.compare_keys(keys[a], keys[b], &OPTIONS).unwrap(),
        &order,
        &|keys| order.sort_with(keys, &OPTIONS),
        &mut rng,
    );
}

fn of_class_file(text: &str) -> Result<RuntimeLayout, LayoutError> {
    let classes = Classes::new().define(text)?;
    classes.check().and_then(|()| classes.parse("a.A"))
}

/// Whether `bytes` are a value. If so, it must survive a `Value` and JSON.
fn check_value(layout: &RuntimeLayout, format: &Format, bytes: &[u8], reused: &mut Value) -> bool {
    let valid = layout.validate_with(bytes, &OPTIONS);
    let decoded = layout.decode_with(bytes, &OPTIONS);
    let in_place = layout.decode_into_with(reused, bytes, &OPTIONS);
    assert_eq!(in_place.ok().map(|()| &*reused), decoded.as_ref().ok());
    assert!(valid.is_ok() || decoded.is_err(), "{valid:?}");

    let (mut text, mut json) = (Vec::new(), Vec::new());
    // A format remembers the size of earlier maps, as Hadoop's printing does.
    let printed = [
        format.clone().append_text(&mut text, bytes),
        format.append_json(&mut json, bytes),
    ];
    if printed
        .iter()
        .any(|result| result.as_ref().is_err_and(is_past_a_limit))
    {
        return valid.is_ok();
    }
    let printable = format.validate(bytes);
    for result in &printed {
        assert_eq!(
            result.is_ok(),
            printable.is_ok(),
            "{printed:?}, {printable:?}"
        );
    }
    if printable.is_err() {
        assert!(valid.is_err() && text.is_empty() && json.is_empty());
        return false;
    }

    let shown = String::from_utf8_lossy(&json);
    let mut by_json = Vec::new();
    match format.append_encoded(&mut by_json, &json) {
        Err(error) if is_read_only(&error) => return true,
        packed => packed.unwrap_or_else(|error| panic!("{shown}: {error}")),
    }
    let mut again = Vec::new();
    format.append_json(&mut again, &by_json).unwrap();
    // A sorted map that was out of order shows its table of classes, even if its entries imply it.
    let tables = |json: &str| json.matches("\"$classes\":").count();
    let again = str::from_utf8(&again).unwrap();
    if tables(again) >= tables(&shown) {
        assert_eq!(again, shown);
    }

    // A valid string may hold what no Rust string can.
    if let Ok(value) = decoded {
        let by_value = layout.to_vec(&value).unwrap();
        assert_eq!(layout.decode_with(&by_value, &OPTIONS).unwrap(), value);
        let packed = layout.decode_with(&by_json, &OPTIONS).unwrap();
        // A user's class is held as bytes. They display in hex where the text has fields, and JSON
        // spells their vints and booleans canonically.
        if !format!("{value:?}").contains("Custom(") {
            assert_eq!(String::from_utf8_lossy(&text), value.to_string());
            assert_eq!(packed, value, "{shown}");
        }
        if let Ok(order) = layout.order() {
            assert!(
                order
                    .compare_keys(bytes, &by_value, &OPTIONS)
                    .unwrap()
                    .is_eq()
            );
        }
    }
    valid.is_ok()
}

fn first_inputs() -> Vec<Vec<u8>> {
    let examples = seeds::layout_examples().into_iter();
    let class_file =
        "# Two classes.\ta.A = n:vint,\t  b:option<a.B>\ta.B = array<a.A;vint> unordered";
    examples
        .chain([(class_file, vec![vec![1, 1, 1, 2, 0]])])
        .map(|(layout, values)| seeds::headed(layout, &values))
        .collect()
}

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |input: &[u8]| {
    if let Some((layout, values)) = heading(input) {
        check(layout, values);
    }
});
