//! Parquet, Arrow, CSV and TSV files, out and back.

use std::fs;
use std::sync::Arc;

use arrow_array::{Int64Array, RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::ArrowError;
use writable_arrow::{FileCodec, FileFormat, FileWriterOptions, RecordOptions};
use writable_io::records::RecordSource;
use writable_io::sequence_file::Reader;

use crate::engines::{EVERY_TYPE, write_every_type};
use crate::support::{Folder, assert_says, delimited, hive, lines};

const FORMATS: [FileFormat; 5] = [
    FileFormat::Parquet,
    FileFormat::Arrow,
    FileFormat::ArrowStream,
    FileFormat::Csv,
    FileFormat::Tsv,
];

#[test]
fn every_format_gives_the_same_records_back() {
    for format in FORMATS {
        let (folder, mut options) = (Folder::new(), RecordOptions::new());
        if format.is_text() {
            options = options
                .key("int".parse().unwrap())
                .value(EVERY_TYPE.parse().unwrap());
        }
        let mut records = options
            .open(format, [write_every_type(&folder, format)])
            .unwrap();
        assert_eq!(
            records.value_class(),
            if format.is_text() {
                "writable.Value"
            } else {
                "com.example.Value"
            }
        );
        let mut original = Reader::open(folder.path(&format!("every-{format}.seq"))).unwrap();
        for _ in 0..3 {
            assert_eq!(
                records.next_record().unwrap(),
                original.next_record().unwrap(),
                "{format}"
            );
        }
    }
}

#[test]
fn rows_keep_their_order_through_every_codec() {
    let folder = Folder::new();
    for part in 0..3 {
        folder.rows(
            &format!("in/part-{part}"),
            (0..20_000).map(|at| delimited(&format!("{}|{at:0100}", part * 20_000 + at))),
        );
    }
    let codecs = [
        FileCodec::None,
        FileCodec::Snappy,
        FileCodec::Gzip,
        FileCodec::Lz4,
    ]
    .map(|codec| (FileFormat::Parquet, codec));
    for (format, codec) in codecs.into_iter().chain([
        (FileFormat::Arrow, FileCodec::Lz4),
        (FileFormat::Csv, FileCodec::None),
    ]) {
        let (batches, out) = (
            hive("key int, s string").open([folder.path("in")]).unwrap(),
            folder.path("out"),
        );
        assert_eq!(
            FileWriterOptions::new(format)
                .codec(codec)
                .overwrite(true)
                .write(batches, &out)
                .unwrap(),
            60_000
        );
        let options = RecordOptions::new()
            .key("int".parse().unwrap())
            .key_columns(["key"]);
        let mut records = options.open(format, [out]).unwrap();
        for number in 0..60_000_i32 {
            assert_eq!(
                records.next_record().unwrap().unwrap().0,
                number.to_be_bytes()
            );
        }
        assert!(!records.advance().unwrap());
    }
    assert_says(
        FileWriterOptions::new(FileFormat::Arrow)
            .codec(FileCodec::Snappy)
            .check(),
        &["lz4 and zstd"],
    );
}

#[test]
fn a_failure_leaves_no_file() {
    let folder = Folder::new();
    let file = folder.rows("part", ["1", "x"]);
    for format in FORMATS {
        let written = FileWriterOptions::new(format)
            .write(hive("n int").open([&file]).unwrap(), folder.path("out"));
        assert_says(written, &["part: record 2", "column n"]);
        assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
    }
}

/// Three row groups of numbers, and then `last` if there is one.
fn row_groups(last: Option<ArrowError>) -> impl RecordBatchReader {
    let numbers = Arc::new(Int64Array::from_iter_values(0..1 << 20));
    let batch = RecordBatch::try_from_iter([("n", numbers as _)]).unwrap();
    let batches = vec![batch.clone(); 3].into_iter().map(Ok);
    RecordBatchIterator::new(batches.chain(last.map(Err)), batch.schema())
}

#[test]
fn a_parquet_stream_that_fails_after_a_row_group_has_no_footer() {
    let (options, mut out) = (FileWriterOptions::new(FileFormat::Parquet), Vec::new());
    let failure = ArrowError::ComputeError("the input broke".into());
    let error = options.write_to(row_groups(Some(failure)), &mut out);
    assert!(error.unwrap_err().to_string().contains("the input broke"));
    assert!(out.len() > 1 << 20 && !out.ends_with(b"PAR1"));
}

#[test]
fn an_output_that_fails_in_a_row_group_is_the_error() {
    let (options, mut room) = (
        FileWriterOptions::new(FileFormat::Parquet),
        vec![0; 1 << 20],
    );
    let error = options
        .write_to(row_groups(None), &mut room[..])
        .unwrap_err();
    assert!(error.to_string().contains("failed to write"), "{error}");
}

#[test]
fn a_file_that_is_cut_or_of_another_format_is_an_error() {
    let folder = Folder::new();
    let [parquet, arrow] =
        [FileFormat::Parquet, FileFormat::Arrow].map(|format| write_every_type(&folder, format));
    assert_says(
        RecordOptions::new().open(FileFormat::Csv, [&parquet]),
        &["every.parquet", "is parquet, not csv"],
    );
    assert_says(
        RecordOptions::new().open(FileFormat::Parquet, [&arrow]),
        &["is arrow, not parquet"],
    );
    for (format, path) in [(FileFormat::Parquet, parquet), (FileFormat::Arrow, arrow)] {
        let bytes = fs::read(&path).unwrap();
        for len in (1..bytes.len()).step_by(97) {
            fs::write(&path, &bytes[..len]).unwrap();
            assert_says(
                lines(RecordOptions::new().open(format, [&path])),
                &["every."],
            );
        }
    }
}

#[test]
fn only_columns_that_repeat_get_a_dictionary() {
    use parquet::file::reader::{FileReader, SerializedFileReader};

    let folder = Folder::new();
    let rows = (0..20_000).map(|at| delimited(&format!("{at}|{}|k={at}", at % 7)));
    let batches = hive("id int, day int, m map<string,string>").open([folder.rows("part", rows)]);
    let writing = FileWriterOptions::new(FileFormat::Parquet);
    writing.write(batches.unwrap(), folder.path("out")).unwrap();
    let reader = SerializedFileReader::new(fs::File::open(folder.path("out")).unwrap()).unwrap();
    let columns = reader.metadata().row_group(0).columns().iter();
    let has_dictionary = columns.map(|column| column.dictionary_page_offset().is_some());
    assert_eq!(
        has_dictionary.collect::<Vec<_>>(),
        [false, true, true, false]
    );
}
