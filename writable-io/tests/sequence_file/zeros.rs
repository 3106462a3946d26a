//! Records of no bytes, and the zeros that a crash leaves.

use writable::{Classes, Options};
use writable_io::sequence_file::{Compression, Header, Reader, ReaderOptions, WriterOptions};

use crate::support::*;

const CLASS: &str = "com.example.Id";

fn plain() -> WriterOptions {
    (WriterOptions::new().key_class(NULL).value_class(CLASS)).compression(Compression::None)
}

fn one_id() -> Vec<Record> {
    vec![(vec![], hex("0000000000000007"))]
}

fn crashed(options: &WriterOptions, zeros: usize) -> Vec<u8> {
    [file_of(options, &one_id()), vec![0; zeros]].concat()
}

#[track_caller]
fn assert_refused(file: &[u8], options: &ReaderOptions) {
    let mut reader = options.read_from(trickle(file)).unwrap();
    let (found, error) = drain(&mut reader);
    assert_eq!(found, one_id());
    assert_fails(error.map_or(Ok(()), Err), "zeros stand where a record");
    assert_eq!(reader.salvage().unwrap().end, file.len() as u64);
    assert_eq!(reader.read_raw().unwrap(), None);
}

#[test]
fn a_layout_from_any_source_rules_empty_records_out() {
    let stored = plain().metadata(Header::VALUE_LAYOUT, "id:long");
    assert_refused(&crashed(&stored, 4096), &ReaderOptions::new());
    for classes in [
        Classes::new().value("long".parse().unwrap()),
        (Classes::new().define(&format!("{CLASS}=id:long"))).unwrap(),
    ] {
        let options = ReaderOptions::new().decoding(classes.into_options(Options::new()));
        assert_refused(&crashed(&plain(), 4096), &options);
    }
}

#[test]
fn zeros_that_no_writer_would_give_are_refused_without_a_layout() {
    // These are no whole number of records, or lack a sync.
    for zeros in [9, 4095, 102_416, 1 << 20] {
        assert_refused(&crashed(&plain(), zeros), &ReaderOptions::new());
    }
}

#[test]
fn empty_records_are_read_however_many_there_are() {
    for count in [1, 63, 64, 12_800, 12_801, 40_000] {
        let empty = vec![Record::default(); count];
        for records in [
            [one_id(), empty.clone()].concat(),
            [empty.clone(), one_id()].concat(),
            empty,
        ] {
            let file = file_of(&plain(), &records);
            assert!(rest_of(&mut Reader::new(&file[..]).unwrap()) == records);
        }
    }
    let nulls = vec![Record::default(); 40_000];
    let file = file_of(&plain().value_class(NULL).sync_interval(1 << 20), &nulls);
    assert!(rest_of(&mut Reader::new(&file[..]).unwrap()) == nulls);
}

#[test]
fn a_tail_that_may_be_either_is_read_and_pointed_out() {
    let file = crashed(&plain(), 4096);
    let mut reader = Reader::new(&file[..]).unwrap();
    assert_eq!(reader.count_records().unwrap(), 513);
    assert_eq!(reader.empty_tail(), Some(file.len() as u64 - 4096));
}

#[test]
fn records_that_never_have_bytes_need_no_syncs() {
    #[derive(writable::Writable)]
    struct Unit;

    let (records, sparse) = (
        vec![Record::default(); 40_000],
        plain().sync_interval(1 << 20),
    );
    let stored = |layout| sparse.clone().metadata(Header::VALUE_LAYOUT, layout);
    let derived = sparse.clone().value_type::<Unit>();
    for options in [
        derived,
        stored("()"),
        stored("array<null;3>"),
        stored("a:null,b:bytes<0>"),
    ] {
        let file = file_of(&options, &records);
        assert!(rest_of(&mut Reader::new(&file[..]).unwrap()) == records);
    }
    let nulls = Classes::new().value("null".parse().unwrap());
    let as_nulls = ReaderOptions::new().decoding(nulls.into_options(Options::new()));
    for options in [stored("bytes<*>"), stored("n:int if more"), sparse.clone()] {
        let file = file_of(&options, &records);
        assert_fails(
            Reader::new(&file[..]).unwrap().count_records(),
            "--value null",
        );
        assert!(rest_of(&mut as_nulls.read_from(&file[..]).unwrap()) == records);
    }
}

#[test]
fn a_seek_into_zeros_does_not_make_them_records() {
    let file = crashed(&plain(), 20);
    let start = file.len() as u64 - 20;
    let mut reader = Reader::new(std::io::Cursor::new(&file)).unwrap();
    reader.seek(start + 4).unwrap();
    assert!(reader.read_raw().unwrap().is_some());
    reader.seek(start + 8).unwrap();
    assert_fails(reader.read_raw().map(drop), "zeros");
}
