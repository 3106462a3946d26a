//! Maps, tuples and objects keep their classes through a table.

use std::path::Path;

use writable_arrow::{FileFormat, FileWriterOptions, RecordOptions, Records, Sample, TableOptions};
use writable_io::Result;
use writable_io::records::RecordSource;
use writable_io::sequence_file::{Header, Reader};
use writable_io::text::RecordFormat;

use crate::support::{Folder, assert_says, fixture, lines, plain};

fn packed(file: &Path, format: FileFormat, options: &RecordOptions) -> Result<Records> {
    let folder = Folder::new();
    let table = folder.path("table");
    FileWriterOptions::new(format).write(TableOptions::new().open([file])?, &table)?;
    options.open(format, [table])
}

fn packed_header(file: &Path) -> Header {
    let records = packed(file, FileFormat::Parquet, &RecordOptions::new()).unwrap();
    let copy = records.writer_options().write_to(Vec::new()).unwrap();
    copy.header().clone()
}

/// JSON names every class, and parsing it drops the order of a map's entries.
fn values(mut records: impl RecordSource, format: &RecordFormat) -> Vec<serde_json::Value> {
    let mut values = Vec::new();
    while let Some((key, value)) = records.next_record().unwrap() {
        let mut line = Vec::new();
        format.append_json_line(&mut line, key, value).unwrap();
        values.push(serde_json::from_slice(&line).unwrap());
    }
    values
}

#[track_caller]
fn assert_comes_back(file: &Path) {
    for format in [FileFormat::Parquet, FileFormat::Arrow] {
        let reader = Reader::open(file).unwrap();
        let (header, options) = (reader.header(), writable::Options::new());
        let records = packed(file, format, &RecordOptions::new()).unwrap();
        assert_eq!(
            [records.key_class(), records.value_class()],
            [header.key_class(), header.value_class()]
        );
        let json = RecordFormat::of(header, &options).unwrap();
        assert_eq!(values(records, &json), values(reader, &json));
    }
}

fn file_of(folder: &Folder, layout: &str, values: &[&str]) -> std::path::PathBuf {
    let records: Vec<_> = values.iter().map(|value| [r#""k""#, value]).collect();
    folder.records("part", ["text", layout], &records)
}

#[test]
fn every_container_comes_back_with_its_classes() {
    let deep = format!(
        r#"{}{{"$long":1}}{}"#,
        r#"{"a":"#.repeat(30),
        "}".repeat(30)
    );
    for (layout, values) in [
        (
            "map",
            &[r#"{"n":1,"x":1,"key":"a"}"#, r#"{"n":3000000000,"x":0.5}"#][..],
        ),
        (
            "map",
            &[r#"{"a":{"$long":1},"b":{"$vint":2},"c":{"$float":3.0},"d":{"$short":4}}"#],
        ),
        (
            "map",
            &[
                r#"{"a":{"$long":1}}"#,
                r#"{"b":1}"#,
                r#"{"c":{"$vlong":1}}"#,
                "{}",
            ],
        ),
        (
            "map",
            &[
                r#"{"a":{"$vint":1}}"#,
                r#"{"b":{"$vint":1}}"#,
                r#"{"c":null}"#,
            ],
        ),
        (
            "map",
            &[r#"{"a":null,"b":1}"#, r#"{"a":"x","b":{"$bytes":"ff"}}"#],
        ),
        ("map", &[r#"{"a":null,"b":null}"#, r#"{"a":null}"#]),
        (
            "map",
            &[r#"{"$entries":[[{"$long":1},{"$md5":"000102030405060708090a0b0c0d0e0f"}]]}"#],
        ),
        (
            "map",
            &[r#"{"$entries":[[{"$tuple":[{"$byte":1}]},{"$sorted_map":{"z":{"$long":1}}}]]}"#],
        ),
        (
            "map",
            &[r#"{"o":{"$object":{"long":1}},"p":{"$primitive_array":{"short":[1]}}}"#],
        ),
        ("map", &[&deep]),
        (
            "sorted_map",
            &[r#"{"b":1,"c":2}"#, r#"{"a":1,"b":2,"c":3}"#],
        ),
        (
            "tuple",
            &[
                r#"[{"$long":1},"a",true]"#,
                r#"[{"$absent":"org.apache.hadoop.io.LongWritable"},"b"]"#,
            ],
        ),
        ("tuple", &[r#"[{"$tuple":[]},{"$vlong":2}]"#]),
        ("tuple", &["[]"]),
        ("primitive_array", &[r#"{"char":[1]}"#, r#"{"char":[]}"#]),
        ("enum_set", &[r#"{"com.example.Day":["MON"]}"#]),
        (
            "object",
            &[
                r#""a""#,
                "true",
                r#"{"short":5}"#,
                r#"{"java.lang.String":null}"#,
                r#"{"[I":[1]}"#,
            ],
        ),
        (
            "object",
            &[r#"{"org.apache.hadoop.io.Writable":{"writable":{"$bytes":"ff"}}}"#],
        ),
        ("object", &[r#"{"$compact":{"int":[1,2]}}"#]),
        (
            "id:int,more:option<map>",
            &[r#"{"id":1,"more":{"a":{"$long":1}}}"#, r#"{"id":2}"#],
        ),
        (
            "all:array<sorted_map>",
            &[r#"{"all":[{"a":{"$long":1}},{}]}"#],
        ),
    ] {
        println!("{layout}: {values:?}");
        assert_comes_back(&file_of(&Folder::new(), layout, values));
    }
}

#[test]
fn the_files_of_other_programs_come_back() {
    for name in [
        "map-custom.seq",
        "old-tuple-nested.seq",
        "pyspark-dict-with-tuple.seq",
    ] {
        assert_comes_back(&fixture(name));
    }
}

#[test]
fn a_class_that_the_table_cannot_show_is_not_guessed() {
    for (values, why, chosen) in [
        (
            [r#"{"a":1}"#, r#"{"a":{"$long":2}}"#],
            "several classes",
            r#"{"a":2}"#,
        ),
        (
            [r#"{"a":1}"#, r#"{"a":1,"b":null}"#],
            "a NullWritable",
            r#"{"a":1}"#,
        ),
    ] {
        let folder = Folder::new();
        let file = file_of(&folder, "map", &values);
        let pack = |options| lines(packed(&file, FileFormat::Parquet, &options));
        assert_says(
            pack(RecordOptions::new()),
            &["row 1", why, "--value", "in value."],
        );
        let packed = pack(RecordOptions::new().value("map".parse().unwrap())).unwrap();
        assert_eq!(packed[1], format!(r#"{{"key":"k","value":{chosen}}}"#));
    }
}

#[test]
fn a_number_after_the_sample_gets_the_class_of_its_place() {
    let folder = Folder::new();
    let values = [
        r#"{"n":1,"t":3000000000}"#,
        r#"{"n":3000000000,"t":{"$long":1}}"#,
    ];
    let options = TableOptions::new().sample(Sample::Records(1));
    let batches = options.open([file_of(&folder, "map", &values)]).unwrap();
    assert_eq!(
        lines(RecordOptions::new().read(batches)).unwrap(),
        values.map(|value| format!(r#"{{"key":"k","value":{value}}}"#))
    );
}

#[test]
fn keys_do_not_gain_an_order_that_their_file_did_not_give() {
    for is_ordered in [false, true] {
        let folder = Folder::new();
        let options = (plain().key_class("com.example.Key").value_type::<()>())
            .metadata(Header::KEY_LAYOUT, "hour:int,id:int");
        let options = match is_ordered {
            true => options.metadata(Header::KEY_ORDER, "layout"),
            false => options,
        };
        let mut writer = options.create(folder.path("part")).unwrap();
        writer.append_raw(&[1; 8], &[]).unwrap();
        writer.finish().unwrap();
        assert_comes_back(&folder.path("part"));
        let header = packed_header(&folder.path("part"));
        assert_eq!(header.key_order().is_ok(), is_ordered);
    }
}

#[test]
fn encoded_bytes_keep_their_class_only_with_the_metadata_that_explains_them() {
    let folder = Folder::new();
    for (name, schema) in [
        ("same/0", "a"),
        ("same/1", "a"),
        ("other/0", "a"),
        ("other/1", "b"),
    ] {
        let options = plain().key_type::<()>().value_class("com.example.Avro");
        let mut writer = (options.metadata("schema", schema).create(folder.path(name))).unwrap();
        writer.append_raw(&[], &[1]).unwrap();
        writer.finish().unwrap();
    }
    for (name, class, schema) in [
        ("same", "com.example.Avro", Some("a")),
        ("other", "org.apache.hadoop.io.BytesWritable", None),
    ] {
        let header = packed_header(&folder.path(name));
        assert_eq!(
            (header.value_class(), header.metadata_str("schema")),
            (class, schema)
        );
    }
    let table = TableOptions::new().plan([folder.path("other")]).unwrap();
    assert!(table.hints()[1].contains(r#"differ in their metadata entry "schema""#));
}
