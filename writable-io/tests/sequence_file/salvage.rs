//! A salvage gives up only what is damaged.

use std::fs;
use std::io::Read;
use std::ops::Range;

use writable_io::sequence_file::{Compression, Reader, WriterOptions};
use writable_io::{Codec, ErrorKind};

use crate::checksums::{side_file, stored};
use crate::support::*;

/// The keys of the records that decode, and the ranges given up.
fn rescue(mut reader: Reader<impl Read>) -> (Vec<i32>, Vec<Range<u64>>) {
    let (mut keys, mut skipped) = (Vec::new(), Vec::new());
    loop {
        match reader.read::<i32, &str>() {
            Ok(Some((key, _))) => keys.push(key),
            Ok(None) => return (keys, skipped),
            Err(error) => {
                assert!(error.is_damage() && skipped.len() < 1000, "{error}");
                skipped.push(reader.salvage().unwrap());
            }
        }
    }
}

/// The stored bytes that each record needs: its own, or its block's.
fn extents(file: &[u8]) -> Vec<Range<u64>> {
    let (mut reader, syncs) = (Reader::new(file).unwrap(), sync_offsets(file));
    let mut extents = Vec::new();
    while let start = reader.position()
        && reader.read_raw().unwrap().is_some()
    {
        let has_sync = syncs.contains(&(start as usize));
        extents.push(start + u64::from(has_sync) * SYNC_LEN as u64..reader.bytes_consumed());
    }
    extents
}

#[test]
fn a_record_that_does_not_decode_is_the_only_one_lost() {
    let mut records = numbered(0..1000);
    records[5].1 = hex("05 61");
    records[6].0 = hex("00");
    for compression in LAYOUTS {
        let file = file_of(&options(compression), &records);
        let (keys, skipped) = rescue(Reader::new(&file[..]).unwrap());
        assert!(
            keys.into_iter().eq((0..5).chain(7..1000)),
            "{compression:?}"
        );
        assert_eq!(skipped.len(), 2);
    }
}

#[test]
fn a_value_that_does_not_decompress_is_the_only_one_lost() {
    let mut file = file_of(&options(Compression::Record(Codec::Zlib)), &numbered(0..50));
    let extent = extents(&file)[5].clone();
    file[extent.end as usize - 1] ^= 1;
    let (keys, skipped) = rescue(Reader::new(&file[..]).unwrap());
    assert!(keys.into_iter().eq((0..5).chain(6..50)));
    assert_eq!(skipped, [extent]);
}

#[test]
fn a_failed_checksum_costs_the_records_that_overlap_it() {
    for compression in LAYOUTS {
        let file = file_of(&synced(compression, 2000), &numbered(0..300));
        let (side, extents) = (side_file(&file, 512), extents(&file));
        let header_end = extents[0].start as usize;
        // The last byte of a record, or of the header's marker, is never part of a size.
        let ends = extents.iter().step_by(7).map(|extent| extent.end as usize);
        for at in ends.chain([header_end]).map(|end| end - 1) {
            let mut damaged = file.clone();
            damaged[at] ^= 0x10;
            let (_directory, path) = stored(&damaged, &side);
            let chunk = at as u64 / 512 * 512;
            let is_clear = |key: &i32| {
                let extent = &extents[*key as usize];
                extent.end <= chunk || extent.start >= chunk + 512
            };
            let expected = Vec::from_iter((0..300).filter(is_clear));
            assert_eq!(
                rescue(Reader::open(&path).unwrap()).0,
                expected,
                "{compression:?} at {at}"
            );
        }
    }
}

#[test]
fn no_changed_byte_gets_a_wrong_record_past_the_checksums() {
    let records = numbered(0..80);
    let file = file_of(&synced(Compression::None, 700), &records);
    let (_directory, path) = stored(&file, &side_file(&file, 64));
    for (at, mask) in (HEADER_LEN..file.len()).zip([1, 0x80, 0x10].into_iter().cycle()) {
        let mut damaged = file.clone();
        damaged[at] ^= mask;
        fs::write(&path, damaged).unwrap();
        let (mut reader, mut found) = (Reader::open(&path).unwrap(), Vec::new());
        while let (more, error) = drain(&mut reader)
            && {
                found.extend(more);
                error.is_some()
            }
        {
            reader.salvage().unwrap();
        }
        let mut sound = records.iter();
        assert!(
            found
                .iter()
                .all(|record| sound.any(|sound| sound == record)),
            "at {at}"
        );
        assert!(found.len() > 45, "only {} at {at}", found.len());
    }
}

#[test]
fn checksums_that_end_early_cost_nothing() {
    for compression in LAYOUTS {
        let file = file_of(&synced(compression, 500), &numbered(0..300));
        for (covered, cut) in [(0, 0), (1024, 0), (1536, 2), (1000, 0)] {
            let side = side_file(&file[..covered], 512);
            let (_directory, path) = stored(&file, &side[..side.len() - cut]);
            let error = drain(&mut Reader::open(&path).unwrap()).1.unwrap();
            assert!(
                matches!(error.kind(), ErrorKind::ChecksumsEnd(_)),
                "{error}"
            );
            let (keys, skipped) = rescue(Reader::open(&path).unwrap());
            assert!(keys.into_iter().eq(0..300), "{compression:?} {covered}");
            assert!(matches!(&skipped[..], [range] if range.is_empty()));
        }
    }
}

#[test]
fn a_wrong_byte_in_a_marker_costs_nothing() {
    for compression in LAYOUTS {
        let file = file_of(&synced(compression, 500), &numbered(0..100));
        let header_end = Reader::new(&file[..]).unwrap().position() as usize;
        for at in [header_end - 3, sync_offsets(&file)[1] + 9] {
            let mut damaged = file.clone();
            damaged[at] ^= 1;
            let (keys, skipped) = rescue(Reader::new(&damaged[..]).unwrap());
            assert!(keys.into_iter().eq(0..100) && skipped.len() == 1);
        }
    }
}

#[test]
fn joined_files_are_read_in_turn() {
    let parts = Vec::from_iter(every_compression().zip(0..).map(|(compression, part)| {
        file_of(
            &synced(compression, 200),
            &numbered(part * 20..part * 20 + 20),
        )
    }));
    let (joined, all) = (parts.concat(), numbered(0..parts.len() as i32 * 20));
    let mut reader = Reader::new(trickle(&joined)).unwrap();
    assert!(rest_of(&mut reader) == all);
    assert_eq!(reader.joined_at(), Some(parts[0].len() as u64));
    assert_eq!(
        Reader::new(&joined[..]).unwrap().count_records().unwrap(),
        all.len() as u64
    );

    let cut = [&parts[0][..parts[0].len() - 3], &parts[1]].concat();
    let keys = rescue(Reader::new(&cut[..]).unwrap()).0;
    assert!(keys.into_iter().eq((0..19).chain(20..40)));

    let mut split = Reader::new(std::io::Cursor::new(&joined)).unwrap();
    split.seek_split(0..10_000).unwrap();
    assert!(matches!(
        drain(&mut split).1.unwrap().kind(),
        ErrorKind::NextFileInSplit
    ));

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("joined");
    fs::write(&path, joined).unwrap();
    assert_fails(
        WriterOptions::new().append_to(path),
        "another SequenceFile starts here",
    );
}

#[test]
fn a_joined_file_of_other_types_must_be_asked_for() {
    let plain = options(Compression::None);
    let first = file_of(&plain, &numbered(0..2));
    for (other, what) in [
        (plain.clone().key_class(BYTES), "classes"),
        (plain.metadata("a", "b"), "metadata"),
    ] {
        let joined = [first.clone(), file_of(&other, &numbered(0..1))].concat();
        let mut reader = Reader::new(&joined[..]).unwrap();
        assert!(!reader.next_file().unwrap());
        let results = Vec::from_iter(reader.records::<i32, String>());
        assert!(
            matches!(&results[..], [Ok(_), Ok(_), Err(error)] if error.to_string().contains(what))
        );
        assert!(reader.next_file().unwrap());
        assert_eq!(reader.read::<i32, &str>().is_ok(), what == "metadata");
    }
}
