//! Cut and damaged files.

use writable_io::sequence_file::Compression;

use crate::sandbox::*;
use crate::support::*;

#[test]
fn a_cut_file_gives_its_whole_records_and_then_an_error() {
    let sandbox = Sandbox::new();
    let records = [1, 2, 3].map(|key| int_text(key, "a"));
    let file = file_of(&options(Compression::None), &records);
    for len in 0..=file.len() {
        let run = sandbox.pipe(&file[..len], "cat -");
        let Some(body) = len.checked_sub(HEADER_LEN) else {
            assert_eq!(run.says(1, "error: standard input: "), "");
            continue;
        };
        let (whole, offset) = (body / 14, len - body % 14);
        let printed = match body % 14 {
            0 => run.text(),
            _ => run.says(
                1,
                &format!("record {} at offset {offset}: the file is cut", whole + 1),
            ),
        };
        assert_eq!(printed, lines(&records[..whole]));
    }
}

#[test]
fn every_command_fails_on_a_cut_block_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let file = file_of(&synced(LAYOUTS[2], 100), &numbered(0..40));
    let last_block = *sync_offsets(&file).last().unwrap();
    let whole = records_in(&file[..last_block]);
    // Hadoop takes this for a clean end.
    sandbox.write("cut", &file[..last_block + SYNC_LEN + 3]);
    sandbox.write("old", "as it was");
    let place = format!("cut: record {} at offset {last_block}", whole.len() + 1);

    assert_eq!(sandbox.run("cat cut").says(1, &place), lines(&whole));
    assert_eq!(sandbox.run("cat --raw cut").stdout, frames(&whole));
    assert!(
        sandbox
            .run("info --count cut")
            .says(1, &place)
            .contains("IntWritable")
    );
    for arguments in [
        "verify cut",
        "convert cut -o old -f",
        "sort cut -o old -f",
        "sort cut --map-file -o new",
    ] {
        assert_eq!(sandbox.run(arguments).says(1, &place), "");
    }
    assert_eq!(sandbox.names(), ["cut", "old"]);
    assert_eq!(sandbox.bytes("old"), b"as it was");
}

#[test]
fn salvage_resumes_at_the_next_sync_and_still_fails() {
    let sandbox = Sandbox::new();
    for compression in LAYOUTS {
        let records = numbered(0..60);
        let mut file = file_of(&synced(compression, 150), &records);
        let syncs = sync_offsets(&file);
        let (start, end) = (syncs[1], syncs[2]);
        let [before, through] = [start, end].map(|len| records_in(&file[..len]).len());
        file[start + 10..start + 16]
            .iter_mut()
            .for_each(|byte| *byte ^= 1);
        sandbox.write("bad", &file);

        assert_eq!(
            sandbox.run("cat bad").says(1, "damaged"),
            lines(&records[..before])
        );
        let kept = lines(&records[..before]) + &lines(&records[through..]);
        let report = format!("skipped {} bytes ({start}..{end})", end - start);
        for input in ["bad", "-"] {
            let run = sandbox.pipe(&file, &format!("cat --salvage {input}"));
            assert_eq!(run.says(1, &report), kept);
        }
    }
}

#[test]
fn only_salvage_verify_and_info_go_on_to_the_next_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "plain text");
    sandbox.plain("b", &numbered(0..1));
    let run = |command| {
        sandbox
            .run(&format!("{command} a b"))
            .says(1, "a: not a SequenceFile")
    };
    assert_eq!(run("cat"), "");
    assert_eq!(run("cat --salvage"), lines(&numbered(0..1)));
    assert_eq!(run("verify"), "b: ok, 1 record\n");
    assert!(run("info").starts_with("b\n"));
    sandbox.run("cat missing").says(1, "missing: No such file");
}

#[test]
fn verify_checks_records_against_their_classes_and_the_crc() {
    let sandbox = Sandbox::new();
    sandbox.plain("in", &[int_text(1, "a"), (hex("00000002"), hex("05 61"))]);
    sandbox
        .run("verify in")
        .says(1, "in: record 2 at offset 99: bad value");

    sandbox.plain("in", &numbered(0..2));
    sandbox.write(".in.crc", hex("63726300 00000200 cbf43926"));
    sandbox.run("verify in").says(1, "do not match the .crc");
    let unchecked = sandbox.pipe(sandbox.bytes("in"), "cat -");
    assert_eq!(unchecked.text(), lines(&numbered(0..2)));
}

#[test]
fn adjacent_syncs_are_read_past_with_a_warning() {
    let sandbox = Sandbox::new();
    let records = numbered(0..3);
    let file = file_of(&synced(Compression::None, 1), &records);
    let sync = *sync_offsets(&file).last().unwrap();
    sandbox.write("in", [&file[..sync + SYNC_LEN], &file[sync..]].concat());
    let warning = "Hadoop silently stops";
    assert_eq!(sandbox.run("cat in").says(0, warning), lines(&records));
    sandbox.run("verify in").says(0, warning);
    sandbox.run("convert in -o out").says(0, warning);
    assert_eq!(
        sandbox.run("verify out").says(0, "there is no checksum"),
        "out: ok, 3 records\n"
    );
}

#[test]
fn zeros_at_the_end_are_judged_by_the_layout_that_is_given() {
    let sandbox = Sandbox::new();
    // Enough records to be read in pieces.
    let records = vec![(vec![], vec![7; 1000]); 2000];
    let file = file_of(&classes(NULL, "com.example.Blob"), &records);
    sandbox.write("short", [&file[..], &[0; 4096]].concat());
    sandbox.write("long", [&file[..], &[0; 1 << 20]].concat());
    let refusal = format!("record 2001 at offset {}: damaged: zeros", file.len());
    let layout = "--class 'com.example.Blob=a:int,b:bytes<*>'";
    for command in ["cat", "cat --raw", "verify", "convert -o out"] {
        (sandbox.run(&format!("{command} long"))).says(1, &refusal);
        (sandbox.run(&format!("{command} short {layout}"))).says(1, &refusal);
        (sandbox.run(&format!("{command} short"))).says(0, "the file ends in zeros");
    }
}

#[test]
fn salvaged_frames_can_be_packed() {
    let sandbox = Sandbox::new();
    let bad = (hex("00000002"), hex("05 61"));
    let records = [int_text(1, "a"), bad, int_text(3, "c")];
    sandbox.store("in", &synced(Compression::None, 1), &records);
    let salvaged = sandbox.command("cat --raw --salvage in").output().unwrap();
    assert_eq!(salvaged.status.code(), Some(1));
    let pack = "pack --raw --key int --value text -o out";
    sandbox.pipe(salvaged.stdout, pack).ok();
    assert_eq!(sandbox.run("cat out").text(), "1\ta\n3\tc\n");
}

#[test]
fn verify_checks_a_map_files_index() {
    let sandbox = Sandbox::new();
    sandbox.plain("in", &numbered(0..200));
    sandbox.run("sort in --map-file -o map").ok();
    assert!(
        sandbox
            .run("verify map")
            .says(0, "")
            .contains("ok, 200 records")
    );

    let [index, data] = ["map/index", "map/data"].map(|part| sandbox.bytes(part));
    sandbox.write("map/index", &index[..index.len() - 1]);
    sandbox.run("verify map").says(1, "index: record 1");

    sandbox.write("map/index", index);
    sandbox.write("map/data", &data[..HEADER_LEN]);
    sandbox.run("verify map").says(1, "not in the data");
}

#[test]
fn verify_goes_on_after_its_output_closes() {
    let sandbox = Sandbox::new();
    sandbox.plain("good", &numbered(0..2));
    sandbox.write("bad", "plain text");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("verify good bad").stdout(writer).output();
    Run::from(output.unwrap()).says(1, "bad: not a SequenceFile");
}

#[test]
fn a_small_zstd_value_has_a_checksum() {
    let sandbox = Sandbox::new();
    let pack = "pack --key int --value text --codec zstd --compress record -o in";
    sandbox.pipe(r#"{"key":1,"value":"pay 100"}"#, pack).ok();
    let mut file = sandbox.bytes("in");
    let amount = memchr::memmem::rfind(&file, b"pay 100").unwrap() + 4;
    file[amount] = b'9';
    sandbox.pipe(file, "verify -").says(1, "checksum");
}

#[test]
fn salvage_loses_one_record_of_a_block_and_one_chunk_of_a_crc() {
    let sandbox = Sandbox::new();
    let mut records = numbered(0..1000);
    records[5].1 = hex("05 61");
    sandbox.store("in", &options(LAYOUTS[2]), &records);
    records.remove(5);
    assert!(
        sandbox
            .run("cat --salvage missing in")
            .says(1, "skipped this record")
            == lines(&records)
    );
    sandbox
        .run("convert --salvage in -o out")
        .says(1, "record 6");
    assert!(sandbox.records("out") == records);

    sandbox.plain("lags", &numbered(0..3));
    sandbox.write(".lags.crc", hex("63726300 00000200"));
    sandbox
        .run("info lags")
        .says(1, "the .crc file ends at offset 0");
    assert_eq!(
        sandbox.run("cat --salvage lags").says(1, "skipped nothing"),
        lines(&numbered(0..3))
    );
}

#[test]
fn a_crc_that_cannot_be_read_gives_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.plain("in", &numbered(0..2));
    // Permissions would not stop root.
    std::fs::create_dir(sandbox.path(".in.crc")).unwrap();
    assert_eq!(
        sandbox.run("cat in").says(0, "read without its checksums"),
        lines(&numbered(0..2))
    );
    sandbox.run("verify in").says(0, "there is no checksum");
}

#[test]
fn verify_refuses_the_index_of_other_data() {
    let path = project_path("writable-cli/tests/fixtures/wrong-index");
    let run = Sandbox::new().command("verify").arg(path).output();
    Run::from(run.unwrap()).says(1, "the index does not match the data");
}

#[test]
fn the_limit_on_a_record_is_an_option_of_every_command() {
    let sandbox = Sandbox::new();
    sandbox.plain("in", &[int_text(1, &"a".repeat(20_000))]);
    sandbox.run("sort in --map-file -o map").ok();
    for command in [
        "cat in",
        "verify in",
        "info --count in",
        "get map 1",
        "convert in -o out",
        "sort in -o out",
    ] {
        let run = sandbox.run(&format!("{command} --max-record-size 16K"));
        run.says(1, "larger than the limit of 16384 bytes");
    }
    sandbox
        .run("cat in --max-record-size 16K")
        .says(1, "--max-record-size raises");
}
