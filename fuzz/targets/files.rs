//! The file readers. An input is a SequenceFile, or the name of a MapFile among the fixtures, a
//! newline and an index for it.

#![no_main]

use std::fs;
use std::io::{Cursor, Read};

use writable::{Text, from_slice_with};
use writable_fuzz::{MAX_RECORD_LEN, OPTIONS, heading, rng_of, seeds, trickle};
use writable_io::sequence_file::{Compression, Reader, ReaderOptions, WriterOptions};
use writable_io::text::RecordFormat;
use writable_io::{Codec, map_file};

const FIXTURES: &str = "writable-io/tests/fixtures";
const MAP_FILES: [&str; 2] = ["plain.map", "block-zlib.map"];

/// A few bytes can decompress to a great many records.
const MAX_RECORDS: usize = 2_000;

type Record = (Vec<u8>, Vec<u8>);

fn options() -> ReaderOptions {
    let options = ReaderOptions::new().threads(1).check_types(false);
    options
        .max_record_len(MAX_RECORD_LEN)
        .decoding(OPTIONS.clone())
}

fn open(file: &[u8]) -> Reader<Cursor<&[u8]>> {
    options().read_from(Cursor::new(file)).unwrap()
}

fn next(reader: &mut Reader<impl Read>) -> writable_io::Result<Option<Record>> {
    Ok(reader
        .read_raw()?
        .map(|(key, value)| (key.to_vec(), value.to_vec())))
}

/// What reading finds, up to the end or the first error.
#[derive(Debug, Default, PartialEq)]
struct Scan {
    records: Vec<Record>,
    /// The reader's position before each record.
    positions: Vec<u64>,
    error: Option<String>,
    /// Another file follows the first, which rules out seeks and splits.
    is_joined: bool,
}

fn scan(reader: &mut Reader<impl Read>) -> Scan {
    let mut scan = Scan::default();
    while scan.records.len() < MAX_RECORDS {
        scan.positions.push(reader.position());
        match next(reader) {
            Ok(Some(record)) => scan.records.push(record),
            end => {
                scan.error = end.err().map(|error| error.to_string());
                break;
            }
        }
    }
    scan.is_joined = reader.joined_at().is_some();
    scan
}

fn check_file(file: &[u8]) {
    let slowly = options()
        .threads(2)
        .read_from(trickle(file, 1 + file.len() % 61));
    let (whole, mut slowly) = match (options().read_from(file), slowly) {
        (Ok(mut reader), Ok(slowly)) => (scan(&mut reader), slowly),
        (a, b) => return assert_eq!(a.unwrap_err().to_string(), b.unwrap_err().to_string()),
    };
    if whole.records.len() == MAX_RECORDS {
        return;
    }
    let mut rng = rng_of(file);
    match rng.u8(..6) {
        0 => assert_eq!(scan(&mut slowly), whole),
        1 => keys_then_values(file, &whole),
        2 => decoded(file, &whole),
        3 | 4 if whole.is_joined => {}
        3 => seeks(file, &whole, &mut rng),
        4 => splits(file, &whole, rng.u64(..=file.len() as u64)),
        _ => salvage(file, &whole),
    }
}

fn keys_then_values(file: &[u8], whole: &Scan) {
    let mut reader = open(file);
    for (at, (key, value)) in whole.records.iter().enumerate() {
        assert_eq!(reader.read_raw_key().unwrap().unwrap(), key);
        if at % 3 == 2 {
            assert_eq!(reader.current_raw().unwrap(), (&key[..], &value[..]));
        }
    }
    let count = open(file).count_records();
    if whole.error.is_none() {
        assert_eq!(reader.read_raw_key().unwrap(), None);
        assert_eq!(count.unwrap(), whole.records.len() as u64);
    }
}

/// Typed and dynamic reads give what decoding the raw record does.
fn decoded(file: &[u8], whole: &Scan) {
    let (mut typed, mut in_place, mut dynamic) = (open(file), open(file), open(file));
    let format = RecordFormat::of(typed.header(), &OPTIONS);
    let mut reused = (Text::default(), Text::default());
    for (key, value) in &whole.records {
        let text = |bytes| from_slice_with::<Text>(bytes, &OPTIONS).ok();
        let expected = text(key).zip(text(value));
        assert_eq!(typed.read().ok().map(Option::unwrap), expected);
        let read = in_place.read_into(&mut reused.0, &mut reused.1);
        assert_eq!(
            read.ok().map(|found| found.then_some(&reused)),
            expected.as_ref().map(Some)
        );

        if let (Ok(record), Ok(format)) = (dynamic.read_dynamic(), &format) {
            assert!(record.is_some());
            format.validate(key, value).unwrap();
        }
    }
}

fn seeks(file: &[u8], whole: &Scan, rng: &mut fastrand::Rng) {
    let mut reader = open(file);
    for _ in 0..3 {
        if let Some(at) = rng.choice(0..whole.records.len()) {
            // In a block, reading resumes with the first record of the block.
            reader.seek(whole.positions[at]).unwrap();
            let rest = scan(&mut reader).records;
            assert!(whole.records.ends_with(&rest));
            let again = rest.len().checked_sub(whole.records.len() - at).unwrap();
            assert!(again == 0 || reader.header().is_block_compressed());
        }
        // From any other offset an error is as right as a record, and must not spoil later seeks.
        if rng.bool() && reader.seek(rng.u64(..=file.len() as u64 + 1)).is_ok() {
            let _ = next(&mut reader);
        }
        // A header that it has found there starts another file, from which there is no way back.
        if reader.joined_at().is_some() {
            return;
        }
    }
}

/// Two splits that tile a sound file give each record once.
fn splits(file: &[u8], whole: &Scan, middle: u64) {
    let mut reader = open(file);
    let [first, second] = [0..middle, middle..file.len() as u64].map(|split| {
        reader.seek_split(split).unwrap();
        scan(&mut reader)
    });
    // A marker inside a record misleads Hadoop too.
    let marker = reader.header().sync_marker();
    let is_stray = |(at, bytes): (usize, &[u8])| {
        marker.is_some_and(|marker| bytes[..4] == [0xff; 4] && bytes[4..] == *marker)
            && at as u64 >= whole.positions[0]
            && !whole.positions.contains(&(at as u64))
    };
    if whole.error.is_none() && !file.windows(20).enumerate().any(is_stray) {
        assert_eq!((first.error, second.error), (None, None));
        assert_eq!([first.records, second.records].concat(), whole.records);
    }
}

/// Salvage keeps what came before the damage, and always moves on.
fn salvage(file: &[u8], whole: &Scan) {
    let (mut reader, mut records, mut reached) = (open(file), Vec::new(), 0);
    let mut stalls = 0;
    while records.len() < MAX_RECORDS {
        match next(&mut reader) {
            Ok(Some(record)) => records.push(record),
            Err(error) if error.is_damage() => {
                let lost = reader.salvage().unwrap();
                assert!(
                    lost.start <= lost.end && lost.end <= file.len() as u64,
                    "{lost:?}"
                );
                // Learning a damaged marker gives up nothing.
                stalls = if lost.end <= reached { stalls + 1 } else { 0 };
                assert!(stalls < 3, "salvage stays at {lost:?}");
                reached = lost.end;
            }
            _ => break,
        }
    }
    assert!(records.starts_with(&whole.records));
}

/// Whatever the index says, a look-up gives the right record or an error.
fn check_index(name: &str, index: &[u8]) {
    let data = fs::read(seeds::in_repository(FIXTURES).join(name).join("data")).unwrap();
    let order = open(&data).header().key_order().unwrap();
    let options = options().index_memory([40, 1 << 20][index.len() % 2]);
    let Ok(mut map) = map_file::Reader::new_with(Cursor::new(&data), Some(index), order, &options)
    else {
        return;
    };
    let records = scan(&mut open(&data)).records;
    let mut rng = rng_of(index);
    for _ in 0..4 {
        let (key, _) = rng.choice(&records).unwrap();
        let (_, value) = records.iter().find(|record| record.0 == *key).unwrap();
        if let Ok(found) = map.get_raw(key) {
            assert_eq!(found, Some((&key[..], &value[..])));
        }
    }
}

fn first_inputs() -> Vec<Vec<u8>> {
    let fixtures = seeds::in_repository(FIXTURES);
    let paths = fs::read_dir(&fixtures)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.is_file());
    let mut inputs: Vec<_> = files.map(|path| fs::read(path).unwrap()).collect();

    for name in MAP_FILES {
        let index = fs::read(fixtures.join(name).join("index")).unwrap();
        // Without compression, a changed byte is a changed entry.
        let mut reader = open(&index);
        let plain = WriterOptions::like(reader.header()).compression(Compression::None);
        let plain = written(&plain, &scan(&mut reader).records);
        inputs.extend([index.clone(), plain].map(|index| seeds::headed(name, &[index])));
    }

    // Hadoop wrote no zstd, no layout, and no blocks that are worth decompressing on other threads.
    let record = |len| {
        (
            b"\x01k".to_vec(),
            writable::to_vec(&"v".repeat(len)).unwrap(),
        )
    };
    let base = WriterOptions::new()
        .key_type::<str>()
        .value_class("V")
        .sync_interval(1)
        .block_size(1);
    let base = base.value_layout(
        "name:text"
            .parse::<writable::RuntimeLayout>()
            .unwrap()
            .layout()
            .clone(),
    );
    for (compression, len) in [
        (Compression::None, 3),
        (Compression::Record(Codec::Zstd), 30),
        (Compression::Block(Codec::Zstd), 30),
        (Compression::Block(Codec::Zlib), 40_000),
    ] {
        inputs.push(written(
            &base.clone().compression(compression),
            &vec![record(len); 6],
        ));
    }
    inputs
}

fn written(options: &WriterOptions, records: &[Record]) -> Vec<u8> {
    let mut writer = options.write_to(Vec::new()).unwrap();
    for (key, value) in records {
        writer.append_raw(key, value).unwrap();
    }
    writer.into_inner().unwrap()
}

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |input: &[u8]| {
    match heading(input) {
        Some((name, index)) if MAP_FILES.contains(&name) => check_index(name, index),
        _ => check_file(input),
    }
});
