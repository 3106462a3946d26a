//! The JSON of the classes that say what they hold.

use writable::{ArrayPrimitiveWritable, Classes, CustomValue, EnumSetWritable, MapWritable};
use writable::{ObjectWritable, Registry, SortedMapWritable, Text, TupleWritable, UTF8};
use writable::{VIntWritable, Value, Writable, from_slice, to_vec};
use writable_io::text::{Format, JsonLinesReader, RecordFormat};

use crate::format;
use crate::json::{check, encode};
use crate::support::bytes;

const DOUBLE: &str = "org.apache.hadoop.io.DoubleWritable";
const SHORT: &str = "org.apache.hadoop.io.ShortWritable";
const POINT: &str = "com.example.Point";

#[track_caller]
fn has_json<T: Writable + ToString>(value: T, json: &str) {
    let registry = Registry::new()
        .register_layout(POINT, "x:byte,y:byte".parse().unwrap())
        .register_enum("com.example.Day", ["MON"]);
    let format = Format::of_class(T::CLASS.unwrap(), &registry.into());
    check(&format, &to_vec(&value).unwrap(), &value.to_string(), json);
}

fn map<const N: usize>(entries: [(&str, Value); N]) -> MapWritable {
    entries.into()
}

#[test]
fn a_typed_object_packs_into_hadoops_map() {
    let hadoops = bytes("00 00000001 8c 0161 85 00000001");
    check(&format("map"), &hadoops, "{a=1}", r#"{"a":1}"#);
}

#[test]
fn plain_values_are_bare_and_the_rest_are_tagged() {
    has_json(
        map([
            ("text", "a".into()),
            ("long", 3_000_000_000i64.into()),
            ("double", 1.0.into()),
            ("flag", true.into()),
            ("null", Value::Null),
            ("$map", map([("$$", 1.into())]).into()),
        ]),
        r#"{"text":"a","long":3000000000,"double":1.0,"flag":true,"null":null,"$$map":{"$$$":1}}"#,
    );
    for (value, json) in [
        (Value::Long(3), r#"{"$long":3}"#),
        (VIntWritable(3).into(), r#"{"$vint":3}"#),
        (Value::Short(3), r#"{"$short":3}"#),
        (Value::Float(0.1), r#"{"$float":0.1}"#),
        (f64::NAN.into(), r#"{"$double":"NaN"}"#),
        (vec![1u8].into(), r#"{"$bytes":"01"}"#),
        (Text::from(vec![0xff]).into(), r#"{"$text":{"hex":"ff"}}"#),
        (UTF8::from("😀").into(), r#"{"$utf8":"😀"}"#),
        (
            UTF8::from_bytes("😀").into(),
            r#"{"$utf8":{"hex":"f09f9880"}}"#,
        ),
        (
            SortedMapWritable::from([("a", 1)]).into(),
            r#"{"$sorted_map":{"a":1}}"#,
        ),
        (TupleWritable::from_iter([1]).into(), r#"{"$tuple":[1]}"#),
    ] {
        has_json(map([("v", value)]), &format!(r#"{{"v":{json}}}"#));
    }
}

#[test]
fn a_class_with_a_layout_shows_its_fields() {
    let registry = Registry::new().register_layout(POINT, "x:byte,y:byte".parse().unwrap());
    let bytes = to_vec(&map([("v", CustomValue::new(POINT, [1, 2]).into())])).unwrap();
    let json = r#"{"v":{"$com.example.Point":{"x":1,"y":2}}}"#;
    check(
        &format("map").with_options(registry.into()),
        &bytes,
        "{v={x=1, y=2}}",
        json,
    );
}

#[test]
fn a_repeated_key_keeps_its_first_place_and_its_last_value() {
    let entries = "00 00000003 8c0162 8500000001 8c0161 8500000002 8c0162 8500000003";
    for (layout, json) in [
        ("map", r#"{"b":3,"a":2}"#),
        ("sorted_map", r#"{"a":2,"b":3}"#),
    ] {
        let mut shown = Vec::new();
        format(layout)
            .append_json(&mut shown, &bytes(entries))
            .unwrap();
        assert_eq!(String::from_utf8(shown).unwrap(), json);
    }
}

#[test]
fn keys_that_are_not_strings_make_entries() {
    has_json(
        MapWritable::from([(2, "b"), (1, "a")]),
        r#"{"$entries":[[2,"b"],[1,"a"]]}"#,
    );
}

#[test]
fn a_class_table_is_shown_unless_the_entries_imply_it() {
    let with = |classes: &[(i8, &str)]| {
        let mut map = MapWritable::with_classes(classes.iter().copied()).unwrap();
        map.insert("a", 0.5);
        map
    };
    has_json(with(&[(1, DOUBLE)]), r#"{"a":0.5}"#);
    has_json(
        with(&[(2, DOUBLE)]),
        &format!(r#"{{"$classes":{{"2":"{DOUBLE}"}},"a":0.5}}"#),
    );
    has_json(
        with(&[(1, DOUBLE), (2, "com.example.Unused")]),
        &format!(r#"{{"$classes":{{"1":"{DOUBLE}","2":"com.example.Unused"}},"a":0.5}}"#),
    );
}

#[test]
fn lines_keep_the_class_ids_of_each_map_field() {
    let lines = r#"{"value":{"a":{"x":0.5},"b":{"x":{"$short":1}}}}
                   {"value":{"a":{"x":{"$short":1}},"b":{"x":{"$short":1}}}}"#;
    let (key, value) = (format("null"), format("a:map,b:map"));
    let mut reader = JsonLinesReader::new(lines.as_bytes(), RecordFormat { key, value });
    reader.read_raw().unwrap();
    let (_, second) = reader.read_raw().unwrap().unwrap();
    let (a, b): (MapWritable, MapWritable) = from_slice(second).unwrap();
    assert_eq!(Vec::from_iter(a.classes()), [(1, DOUBLE), (2, SHORT)]);
    assert_eq!(Vec::from_iter(b.classes()), [(1, SHORT)]);
}

#[test]
fn a_typed_sorted_map_is_put_in_order() {
    let sorted = to_vec(&SortedMapWritable::from([("a", 1), ("b", 2)])).unwrap();
    let packed = encode(&format("sorted_map"), r#"{"b":2,"a":1}"#);
    assert_eq!(packed, Ok(hex::encode(sorted)));
}

#[test]
fn each_other_container_has_its_form() {
    let mut tuple = TupleWritable::from_iter([1]);
    tuple.push_absent::<Text>();
    has_json(tuple, r#"[1,{"$absent":"org.apache.hadoop.io.Text"}]"#);
    has_json(
        ArrayPrimitiveWritable::from(vec![0.5, f32::INFINITY]),
        r#"{"float":[0.5,"Infinity"]}"#,
    );
    has_json(
        EnumSetWritable::new("a.Day", ["MON"]),
        r#"{"a.Day":["MON"]}"#,
    );

    let day = ObjectWritable::Enum {
        class: "com.example.Day".into(),
        constant: "MON".into(),
    };
    for (object, json) in [
        (5.into(), "5"),
        ("a".into(), r#""a""#),
        (5i64.into(), r#"{"long":5}"#),
        (ObjectWritable::Void, r#"{"void":[]}"#),
        (
            ObjectWritable::Null("java.lang.String".into()),
            r#"{"java.lang.String":null}"#,
        ),
        (day, r#"{"com.example.Day":"MON"}"#),
        (
            ObjectWritable::writable("a"),
            r#"{"org.apache.hadoop.io.Text":{"writable":"a"}}"#,
        ),
        (ObjectWritable::array("int", [1, 2]), r#"{"[I":[1,2]}"#),
        (
            ObjectWritable::CompactArray(vec![1].into()),
            r#"{"$compact":{"int":[1]}}"#,
        ),
    ] {
        has_json(object, json);
    }
}

#[test]
fn a_container_with_an_unknown_class_inside_is_hex() {
    let bytes = to_vec(&map([("p", CustomValue::new(POINT, [1, 2]).into())])).unwrap();
    let (format, text) = (
        format("map"),
        writable::BytesWritable::from(&bytes[..]).to_string(),
    );
    assert_eq!(format.unknown_class_inside(), None);
    check(
        &format,
        &bytes,
        &text,
        &format!(r#"{{"$hex":"{}"}}"#, hex::encode(&bytes)),
    );
    assert_eq!(format.unknown_class_inside(), Some(POINT));

    let typed = encode(&format, r#"{"p":{"$com.example.Point":{"hex":"0102"}}}"#);
    assert_eq!(typed, Ok(hex::encode(&bytes)));
    assert!(encode(&format, r#"{"$hex":"00"}"#).is_err());
}

#[test]
fn a_class_name_that_is_not_utf8_is_damage_and_no_unknown_class() {
    let (format, set) = (format("enum_set"), b"\0\0\0\x01\0\x04\xcfa.B\0\x01X");
    assert!(format.validate(set).is_err());
    assert!(format.append_json(&mut Vec::new(), set).is_err());
    assert_eq!(format.unknown_class_inside(), None);
}

#[test]
fn damage_before_an_unknown_class_is_damage_when_printing_too() {
    let named = Classes::new().define("a.Name = utf").unwrap();
    let format = format("map").with_options(named.into());
    let key = CustomValue::new("a.Name", *b"\0\x01\xff");
    let entry = (key.into(), CustomValue::new(POINT, [1, 2]).into());
    let bytes = to_vec(&MapWritable::from_iter::<[(Value, Value); 1]>([entry])).unwrap();
    for result in [
        format.validate(&bytes),
        format.append_json(&mut Vec::new(), &bytes),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains("invalid modified UTF-8"), "{error}");
    }
}

#[test]
fn only_the_last_field_can_hold_an_unknown_class() {
    let inner = to_vec(&map([("p", CustomValue::new(POINT, [1, 2]).into())])).unwrap();
    let (text, digits) = (
        writable::BytesWritable::from(&inner[..]),
        hex::encode(&inner),
    );
    let last = format("id:byte,extra:option<map>");
    check(
        &last,
        &[&[7, 1], &inner[..]].concat(),
        &format!("{{id=7, extra={text}}}"),
        &format!(r#"{{"id":7,"extra":{{"$hex":"{digits}"}}}}"#),
    );
    assert_eq!(last.unknown_class_inside(), Some(POINT));

    for (layout, bytes) in [
        ("map,byte", [&inner, &[7][..]]),
        ("list<map>", [&[1], &inner]),
    ] {
        let error = format(layout).validate(&bytes.concat()).unwrap_err();
        assert!(
            matches!(error.kind(), writable::ErrorKind::UnknownClass(_)),
            "{error}"
        );
    }
}

#[test]
fn a_bad_value_in_a_container_is_named() {
    for (layout, json, message) in [
        (
            "map",
            r#"{"a":{"b":[1]}}"#,
            "an array has no class of its own",
        ),
        (
            "map",
            r#"{"a":{"$lnog":1}}"#,
            "unknown type \"$lnog\" (did you mean `long`?), in a.$lnog",
        ),
        (
            "map",
            r#"{"$price":1}"#,
            "a key that starts with `$` is written with two, in $price",
        ),
        (
            "map",
            r#"{"a":{"$byte":300}}"#,
            "300 is out of range for `byte`, in a.$byte",
        ),
        (
            "map",
            r#"{"a":99999999999999999999}"#,
            "is out of range for `long`, in a",
        ),
        ("map", r#"{"a":{"$int":1,"b":2}}"#, "found a second member"),
        (
            "sorted_map",
            r#"{"$entries":[[1,1],["a",1]]}"#,
            "keys of two classes",
        ),
        ("object", r#"{"[I":["a"]}"#, "cannot hold"),
        ("enum_set", r#"{"a.Day":null}"#, "a null EnumSetWritable"),
        (
            "primitive_array",
            r#"{"integer":[]}"#,
            "not a primitive type of Java, in integer",
        ),
    ] {
        let error = encode(&format(layout), json).unwrap_err();
        assert!(error.contains(message), "{json}: {error}");
    }
}

#[test]
fn deep_json_is_refused() {
    let maps = |depth| r#"{"a":"#.repeat(depth) + "1" + &"}".repeat(depth);
    let deepest = bytes(&encode(&format("map"), &maps(128)).unwrap());
    crate::support::layout::survives_every_form(&format("map"), &deepest);
    for (layout, json) in [
        ("map", maps(129)),
        ("map", maps(500_000)),
        ("tuple", r#"[{"$tuple":"#.repeat(500_000)),
        ("object", r#"{"[[I":["#.repeat(500_000)),
        (
            "object",
            r#"{"a.B":{"writable":{"$object":"#.repeat(500_000),
        ),
    ] {
        let error = encode(&format(layout), &json).unwrap_err();
        assert!(
            error.starts_with("nesting deeper than the limit of 128"),
            "{error}"
        );
    }
}
