//! Hive's rows. `spark.rs` has Spark SQL judge the same cells.

use writable_arrow::arrow_array::RecordBatchReader;
use writable_arrow::{Change, HiveTable, InvalidUtf8, TableOptions, Timestamps};

use crate::support::{Folder, assert_says, columns, delimited, fixture, hive, json};

pub const ORDERS: &str = "id bigint, name string, zip string, price decimal(10,2), ts timestamp, ok boolean, \
    tags array<string>, attrs map<string,int>, addr struct<city:string,n:int>, blob binary";

/// A type, a cell, its value, and what `lenient` counts. A cell that counts is otherwise an error.
pub const CELLS: &[(&str, &str, &str, Option<Change>)] = {
    use Change::{DroppedEntry, ExtraCells, Nulled, Shortened};
    &[
        ("int", "", "null", None),
        ("int", r"\N", "null", None),
        ("int", "+007", "7", None),
        ("int", "-2147483648", "-2147483648", None),
        ("int", "2147483648", "null", Some(Nulled)),
        ("int", "12.0", "12", None),
        ("int", "-12.9", "-12", Some(Shortened)),
        ("int", " 1", "null", Some(Nulled)),
        ("int", "1e3", "null", Some(Nulled)),
        ("int", "-", "null", Some(Nulled)),
        ("int", "NULL", "null", Some(Nulled)),
        ("tinyint", "-128", "-128", None),
        ("tinyint", "128", "null", Some(Nulled)),
        ("smallint", "32768", "null", Some(Nulled)),
        (
            "bigint",
            "-9223372036854775808",
            "-9223372036854775808",
            None,
        ),
        ("bigint", "9223372036854775808", "null", Some(Nulled)),
        ("boolean", "TRUE", "true", None),
        ("boolean", "False", "false", None),
        ("boolean", "1", "null", Some(Nulled)),
        ("double", "1.5E-3", "0.0015", None),
        ("double", "-.5", "-0.5", None),
        ("double", "2.5d", "2.5", None),
        ("double", "-Infinity", r#""-Infinity""#, None),
        ("double", "NaN", r#""NaN""#, None),
        ("double", "inf", "null", Some(Nulled)),
        ("float", "0.1", "0.1", None),
        ("decimal(5,2)", "1.5", r#""1.50""#, None),
        ("decimal(5,2)", "-1.2E2", r#""-120.00""#, None),
        ("decimal(5,2)", "1.2500", r#""1.25""#, None),
        ("decimal(5,2)", "-1.255", r#""-1.26""#, Some(Shortened)),
        ("decimal(5,2)", "0.004", r#""0.00""#, Some(Shortened)),
        ("decimal(5,2)", "999.995", "null", Some(Nulled)),
        ("decimal(5,2)", "1000", "null", Some(Nulled)),
        ("decimal(5,2)", "1.2.3", "null", Some(Nulled)),
        (
            "decimal(38,0)",
            "99999999999999999999999999999999999999",
            r#""99999999999999999999999999999999999999""#,
            None,
        ),
        ("string", "", r#""""#, None),
        ("string", r"\N", "null", None),
        ("string", r"\Nx\n", r#""\\Nx\\n""#, None),
        ("varchar(2)", "東京", r#""東京""#, None),
        ("varchar(2)", "東京都", r#""東京""#, Some(Shortened)),
        ("char(3)", "é", r#""é  ""#, None),
        ("char(3)", "a     ", r#""a  ""#, None),
        ("binary", "AP8B", r#""00ff01""#, None),
        ("binary", "AP8", r#""00ff""#, None),
        ("binary", "AP_-", r#""00fffe""#, None),
        ("binary", "a!", r#""6121""#, None),
        ("binary", "AP8BA", r#""00ff01""#, Some(Shortened)),
        ("binary", "", r#""""#, None),
        ("date", "2020-02-29", r#""2020-02-29""#, None),
        ("date", "1500-01-02", r#""1500-01-02""#, None),
        ("date", "29/02/2020", "null", Some(Nulled)),
        (
            "timestamp",
            "1969-12-31 23:59:59.5",
            r#""1969-12-31 23:59:59.500""#,
            None,
        ),
        (
            "timestamp",
            "2020-01-01 10:00:00.000001",
            r#""2020-01-01 10:00:00.000001""#,
            None,
        ),
        ("timestamp", "yesterday", "null", Some(Nulled)),
        ("array<int>", "", "[]", None),
        ("array<int>", r"1,,\N,4", "[1,null,null,4]", None),
        ("array<int>", "1,x", "[1,null]", Some(Nulled)),
        ("array<string>", ",", r#"["",""]"#, None),
        ("array<array<int>>", "1=2,,3", "[[1,2],[],[3]]", None),
        ("map<string,int>", "", "{}", None),
        ("map<string,int>", "a,b=", r#"{"a":null,"b":null}"#, None),
        ("map<string,string>", "a=b=c", r#"{"a":"b\u0003c"}"#, None),
        ("map<int,int>", "1=2,01=3", r#"{"1":2}"#, Some(DroppedEntry)),
        (
            "map<int,int>",
            r"\N=2,4=5",
            r#"{"4":5}"#,
            Some(DroppedEntry),
        ),
        ("map<int,int>", "x=2", "{}", Some(DroppedEntry)),
        (
            "map<string,array<struct<a:int,b:int>>>",
            "k=1^2~3",
            r#"{"k":[{"a":1,"b":2},{"a":3,"b":null}]}"#,
            None,
        ),
        ("struct<a:string,b:int>", "", r#"{"a":"","b":null}"#, None),
        (
            "struct<a:string,b:int>",
            "x,1,2",
            r#"{"a":"x","b":1}"#,
            Some(ExtraCells),
        ),
    ]
};

#[test]
fn cells_read_as_in_hive_and_none_changes_in_silence() {
    let not_in_spark = [
        (
            "uniontype<int,array<string>>",
            "1,a=b",
            r#"{"tag_0":null,"tag_1":["a","b"]}"#,
            None,
        ),
        ("uniontype<int,string>", "2,a", "null", Some(Change::Nulled)),
        (
            "timestamp with local time zone",
            "2020-01-01 01:00:00.0 +01:00",
            r#""2020-01-01T00:00:00Z""#,
            None,
        ),
        (
            "timestamp",
            "2020-01-01T10:00:00",
            r#""2020-01-01 10:00:00""#,
            None,
        ),
        ("date", "2021-02-29", "null", Some(Change::Nulled)),
        ("decimal(5,2)", "1e2000000000", "null", Some(Change::Nulled)),
    ];
    for &(kind, cell, value, change) in CELLS.iter().chain(&not_in_spark) {
        let folder = Folder::new();
        let file = folder.rows("part", [delimited(&format!("{cell}|end"))]);
        let (options, expected) = (
            hive(&format!("c {kind}, d string")),
            [format!(r#"{{"c":{value},"d":"end"}}"#)],
        );
        let lenient = options.clone().lenient(true).open([&file]).unwrap();
        let tally = lenient.tally();
        assert_eq!(json(Ok(lenient)).unwrap(), expected, "{kind} {cell:?}");
        assert_eq!(
            tally.report().len(),
            usize::from(change.is_some()),
            "{kind} {cell:?}"
        );
        match change {
            None => assert_eq!(json(options.open([&file])).unwrap(), expected),
            Some(change) => {
                assert_eq!(tally.count(change), 1, "{kind} {cell:?}");
                assert_says(
                    json(options.open([&file])),
                    &["part: record 1", "column c", "--lenient"],
                );
            }
        }
    }
}

#[test]
fn the_table_that_spark_wrote_has_its_rows() {
    let batches = hive(ORDERS).open([fixture("hive-orders")]).unwrap();
    assert_eq!(
        columns(&batches),
        "id: Int64?, name: Utf8?, zip: Utf8?, price: Decimal128(10, 2)?, ts: Timestamp(µs)?, ok: Boolean?, tags: [Utf8?]?, \
         attrs: Map(key: Utf8, value: Int32?)?, addr: (city: Utf8?, n: Int32?)?, blob: Binary?, dt: Utf8?"
    );
    let rows = json(Ok(batches)).unwrap();
    assert_eq!(rows.len(), 60);
    assert_eq!(
        rows.iter()
            .filter(|row| row.contains(r#""name":null"#))
            .count(),
        10
    );
    assert_eq!(
        rows[5],
        r#"{"id":5,"name":"Zoë 東京","zip":"00005","price":"6.25","ts":"2020-01-01 10:00:00.123","ok":false,"tags":["a","b","5"],"attrs":{"y":5,"x":1},"addr":{"city":"Oslo","n":5},"blob":"00ff01","dt":"2020-01-01"}"#
    );
}

#[test]
fn missing_cells_are_null_and_extra_ones_are_an_error() {
    let folder = Folder::new();
    let file = folder.rows("part", ["", "1", "1|a", "1|a|more"].map(delimited));
    let options = hive("n int, s string");
    assert_says(
        json(options.open([&file])),
        &[
            "record 4",
            "more than the table's 2 columns",
            "\"more\"",
            "--lenient",
        ],
    );
    assert_eq!(
        json(options.lenient(true).open([&file])).unwrap(),
        [
            r#"{"n":null,"s":null}"#,
            r#"{"n":1,"s":null}"#,
            r#"{"n":1,"s":"a"}"#,
            r#"{"n":1,"s":"a"}"#
        ]
    );
}

#[test]
fn a_large_map_keeps_the_first_of_each_key() {
    let (folder, entries) = (
        Folder::new(),
        (0..100_000).map(|at| format!("{}={at}", at % 50_000)),
    );
    let file = folder.rows("part", [delimited(&entries.collect::<Vec<_>>().join(","))]);
    let batches = hive("m map<int,int>").lenient(true).open([file]).unwrap();
    let tally = batches.tally();
    assert!(json(Ok(batches)).unwrap()[0].ends_with(r#""49999":49999}}"#));
    assert_eq!(tally.count(Change::DroppedEntry), 50_000);
}

#[test]
fn the_ddl_gives_delimiters_escapes_and_partitions() {
    let table = r"CREATE TABLE t (s string, l array<string>) PARTITIONED BY (day date, site string)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\' COLLECTION ITEMS TERMINATED BY ';' NULL DEFINED AS 'nil'";
    let options = TableOptions::new().hive(HiveTable::from_ddl(table).unwrap());
    let folder = Folder::new();
    folder.rows(
        "DAY=2020-01-02/site=a%3Ab%2F/part",
        ["a\\\tb\\nc\\\\\tx\\;y;nil"],
    );
    folder.rows("DAY=__HIVE_DEFAULT_PARTITION__/site=c/part", ["nil\tend\\"]);
    let batches = options.open([folder.root()]).unwrap();
    assert_eq!(
        columns(&batches),
        "s: Utf8?, l: [Utf8?]?, day: Date32?, site: Utf8?"
    );
    assert_eq!(
        json(Ok(batches)).unwrap(),
        [
            r#"{"s":"a\tb\nc\\","l":["x;y",null],"day":"2020-01-02","site":"a:b/"}"#,
            r#"{"s":null,"l":["end\\"],"day":null,"site":"c"}"#
        ]
    );
    folder.rows("DAY=soon/site=c/part", ["a"]);
    assert_says(
        json(options.open([folder.root()])),
        &["DAY=soon", "column day", "\"soon\"", "--lenient"],
    );
}

#[test]
fn the_properties_give_an_encoding_and_a_last_column_that_takes_the_rest() {
    let table = "create table t (a string, b string) tblproperties ('serialization.encoding'='ISO-8859-1', 'serialization.last.column.takes.rest'='true')";
    let folder = Folder::new();
    let file = folder.rows("part", [b"Zo\xeb\x01b\x01c"]);
    let options = TableOptions::new().hive(HiveTable::from_ddl(table).unwrap());
    assert_eq!(
        json(options.open([file])).unwrap(),
        [r#"{"a":"Zoë","b":"b\u0001c"}"#]
    );
}

#[test]
fn an_encoding_is_the_one_that_java_has_under_its_name() {
    let folder = Folder::new();
    let file = folder.rows("part", [b"\x80\xfd"]);
    let read = |name| {
        let table =
            format!("create table t (a string) tblproperties ('serialization.encoding'='{name}')");
        let table = HiveTable::from_ddl(&table).unwrap();
        json(TableOptions::new().hive(table).open([&file]))
    };
    for (name, text) in [
        ("ISO-8859-1", "\u{80}ý"),
        ("latin5", "\u{80}ı"),
        ("windows-1252", "€ý"),
    ] {
        let row: serde_json::Value = serde_json::from_str(&read(name).unwrap()[0]).unwrap();
        assert_eq!(row["a"], text);
    }
    assert_says(read("US-ASCII"), &["not valid US-ASCII"]);
}

#[test]
fn a_value_that_its_column_cannot_hold_names_its_option() {
    let folder = Folder::new();
    let file = folder.rows(
        "part",
        [
            &b"ok\x012020-01-01 00:00:00"[..],
            b"\xff\x012020-01-01 00:00:00.000000001",
        ],
    );
    let options = hive("s string, t timestamp").lenient(true);
    assert_says(
        json(options.open([&file])),
        &["record 2", "column s", "--invalid-utf8"],
    );
    let options = options.invalid_utf8(InvalidUtf8::Replace);
    assert_says(
        json(options.open([&file])),
        &["record 2", "column t", "--timestamps ns"],
    );
    let options = options.timestamps(Timestamps::Nanos);
    assert_eq!(
        json(options.open([&file])).unwrap()[1],
        "{\"s\":\"\u{fffd}\",\"t\":\"2020-01-01 00:00:00.000000001\"}"
    );
    assert!(
        json(options.invalid_utf8(InvalidUtf8::Binary).open([&file])).unwrap()[1]
            .starts_with(r#"{"s":"ff""#)
    );
}

#[test]
fn columns_are_picked_and_the_source_is_added() {
    let options = hive(ORDERS).columns(["DT", "id"]).source_column("file");
    let rows = json(options.open([fixture("hive-orders")])).unwrap();
    let file = fixture("hive-orders/dt=2020-01-01/part-00000");
    assert_eq!(
        rows[1],
        format!(r#"{{"dt":"2020-01-01","id":1,"file":{file:?}}}"#)
    );
    assert_eq!(
        json(hive(ORDERS).columns(["dt"]).open([fixture("hive-orders")]))
            .unwrap()
            .len(),
        60
    );
    assert_says(
        hive(ORDERS).columns(["idd"]).open([fixture("hive-orders")]),
        &["no column idd", "id, name"],
    );
    assert_says(
        hive(ORDERS)
            .source_column("ZIP")
            .open([fixture("hive-orders")]),
        &["ZIP already"],
    );
}

#[test]
fn splits_together_give_the_rows_in_order() {
    let folder = Folder::new();
    for part in ["k=1/part", "k=2/deeper/part"] {
        folder.rows(
            part,
            (0..60_000).map(|at| delimited(&format!("{at}|a,{at}"))),
        );
    }
    let options = hive("n int, l array<string>");
    let (table, whole) = (
        options.plan([folder.root()]).unwrap(),
        json(options.open([folder.root()])).unwrap(),
    );
    assert_eq!(
        (whole.len(), &*whole[119_999]),
        (120_000, r#"{"n":59999,"l":["a","59999"],"k":"2"}"#)
    );
    let splits = table.splits(500_000);
    assert!(splits.len() >= 6);
    let rows = splits
        .iter()
        .flat_map(|split| json(options.open_split(split, table.schema())).unwrap());
    assert!(rows.eq(whole));
    let picked = options
        .columns(["k"])
        .open_split(&splits[0], table.schema())
        .unwrap();
    assert_eq!(picked.schema().fields().len(), 1);
}
