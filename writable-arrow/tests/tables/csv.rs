//! CSV as we write it, and as people save it.

use std::fs;

use writable_arrow::{Change, FileFormat, FileWriterOptions, RecordOptions, Tally};
use writable_io::Result;

use crate::support::{Folder, assert_says, delimited, hive, lines};

fn read(options: &RecordOptions, text: impl AsRef<[u8]>) -> Result<Vec<String>> {
    let folder = Folder::new();
    fs::write(folder.path("in.csv"), text).unwrap();
    lines(options.open(FileFormat::Csv, [folder.path("in.csv")]))
}

fn people() -> RecordOptions {
    (RecordOptions::new().key("int".parse().unwrap())).value(
        "full_name:text,ok:boolean,score:option<double>"
            .parse()
            .unwrap(),
    )
}

#[test]
fn csv_as_people_save_it_gives_the_same_records() {
    let clean = "id,full_name,ok,score\n1,Zoë,true,0.5\n2,,false,\n";
    let utf16: Vec<_> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r").trim_end().into(),
        clean.replace(',', ";"),
        clean.replace(',', ", ").replace("Zoë", "\"Zoë\""),
        clean.replace(',', "\t"),
        format!("sep=|\n{}", clean.replace(',', "|")),
        clean
            .replace("id,full_name,ok", " ID ,Full Name,\"OK\"")
            .replace("true", "TRUE")
            .replace("0.5", " 0.5 "),
        format!("\n{},,,\n  \n", clean.replace('\n', "\n\n")),
        format!("Scores; all of them,,,\nas of today\n\n{clean}"),
        clean.replace('\n', ",\n"),
        "score,ok,id,full_name\n0.5,1,1,Zoë\n,0,2,\"\"\n".into(),
    ];
    for text in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            read(&people(), &text).unwrap(),
            [
                r#"{"key":1,"value":{"full_name":"Zoë","ok":true,"score":0.5}}"#,
                r#"{"key":2,"value":{"full_name":"","ok":false,"score":null}}"#
            ],
            "{}",
            text.escape_ascii()
        );
    }
}

#[test]
fn csv_that_is_in_doubt_names_the_line_and_the_cause() {
    for (rows, causes) in [
        (
            &b"1,\"a\nb\",true,1\n\n2,b,maybe,1\n"[..],
            &["in.csv: line 5", "\"maybe\"", "value.ok"][..],
        ),
        (b"1,a,true,\"0,5\"\n", &["line 2", "0,5", "value.score"]),
        (b"1,a,true,0,5\n", &["line 2", "cell 5"]),
        (b"1,a,true\n", &["line 2", "1 fewer"]),
        (b",a,true,1\n", &["line 2", "an empty cell", "in key"]),
        (b"1,\"a,true,1\n2,b,true,1\n", &["line 2", "never closed"]),
        (b"1,Zo\xeb,true,1\n", &["line 2", "save the file as UTF-8"]),
    ] {
        assert_says(
            read(&people(), [b"id,full_name,ok,score\n", rows].concat()),
            causes,
        );
    }
    assert_says(
        read(&people(), "id,full_name,ok,scor\n"),
        &["no place", "scor"],
    );
    assert_says(read(&people(), "id,ok,ok\n"), &["\"ok\" twice"]);
    assert_says(read(&people(), "\n"), &["no header"]);
    assert_says(
        read(&RecordOptions::new(), "Scores\na,b\n1,2\n"),
        &["line 2", "title"],
    );
}

#[test]
fn formulas_are_guarded_counted_and_restored() {
    let folder = Folder::new();
    let cells = [
        "=1+1", "@x", "+a", "-2+3", " =x", "\tx", "'=x", "-2.5", "-", "'a", "a;=b", "",
    ];
    let file = folder.rows("part", cells.map(|cell| format!("-1\x01{cell}")));
    let write = |is_exact| {
        let (tally, mut text) = (Tally::default(), Vec::new());
        let options = FileWriterOptions::new(FileFormat::Csv)
            .exact(is_exact)
            .tally(tally.clone());
        options
            .write_to(
                hive("key int, `=s` string").open([&file]).unwrap(),
                &mut text,
            )
            .unwrap();
        (
            String::from_utf8(text).unwrap(),
            tally.count(Change::Guarded),
        )
    };
    let ((guarded, count), (exact, none)) = (write(false), write(true));
    assert_eq!((count, none), (8, 0));
    assert_eq!(
        guarded.replace("\r\n-1,", " "),
        "key,'=s '=1+1 '@x '+a '-2+3 ' =x \"'\tx\" ''=x -2.5 - 'a \"a;=b\" \"\"\r\n"
    );
    assert!(exact.starts_with("key,=s\r\n-1,=1+1\r\n"));
    let expected = cells.map(|cell| format!(r#"{{"key":"-1","value":{cell:?}}}"#));
    assert_eq!(read(&RecordOptions::new(), guarded).unwrap(), expected);
    assert_eq!(
        read(&RecordOptions::new().exact(true), exact).unwrap(),
        expected
    );
}

#[test]
fn a_null_that_csv_cannot_show_is_counted() {
    let folder = Folder::new();
    let file = folder.rows("part", [r"\N|\N", r"\N|1"].map(delimited));
    for (columns, count) in [("s string, n int", 0), ("s string, n string", 1)] {
        let batches = hive(columns).open([&file]).unwrap();
        let tally = batches.tally();
        let options = FileWriterOptions::new(FileFormat::Csv).tally(tally.clone());
        options.write_to(batches, Vec::new()).unwrap();
        assert_eq!(tally.count(writable_arrow::Change::NullRow), count);
    }
}

#[test]
fn nulls_and_empty_strings_stay_apart() {
    let (folder, mut text) = (Folder::new(), Vec::new());
    let file = folder.rows("part", ["|1", r"\N|2", r"\N|\N"].map(delimited));
    FileWriterOptions::new(FileFormat::Csv)
        .write_to(hive("s string, n int").open([file]).unwrap(), &mut text)
        .unwrap();
    assert_eq!(text, b"s,n\r\n\"\",1\r\n,2\r\n,\"\"\r\n");
    let records = read(
        &RecordOptions::new().value("s:option<text>,n:option<int>".parse().unwrap()),
        text,
    )
    .unwrap();
    let values = [
        r#"{"s":"","n":1}"#,
        r#"{"s":null,"n":2}"#,
        r#"{"s":null,"n":null}"#,
    ];
    assert_eq!(
        records,
        values.map(|value| format!(r#"{{"key":null,"value":{value}}}"#))
    );
}
