//! `--classpath`, on the classes of `writable-java`'s fixtures.

use std::fs;
use std::path::Path;
use std::process::Command;

const JAR: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../writable-java/tests/fixtures/java.jar"
);

/// The output of a command, or its messages if it fails.
fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_writable"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .args(["--classpath", JAR]);
    let output = command.output().unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|x| String::from_utf8(x).unwrap());
    if output.status.success() {
        Ok(out)
    } else {
        Err(messages)
    }
}

/// A SequenceFile with no stored layouts, whose values are `NullWritable`s.
fn file_of(class: &str, keys: &[Vec<u8>]) -> Vec<u8> {
    let mut file = b"SEQ\x06".to_vec();
    for name in [class, "org.apache.hadoop.io.NullWritable"] {
        file.extend([name.len() as u8].iter().chain(name.as_bytes()));
    }
    file.extend([0; 2 + 4 + 16]);
    for key in keys {
        file.extend((key.len() as u32).to_be_bytes().repeat(2).iter().chain(key));
    }
    file
}

#[test]
fn records_are_printed_sorted_and_found() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    // A time, a name, a level, a flag and a score. The order is by name, then by level downward.
    let key = |name, level| [&[0; 8][..], &[0, 1, name, level, 0], &[0; 8]].concat();
    let keys = [key(b'b', 1), key(b'a', 1), key(b'a', 2)];
    fs::write(
        folder.path().join("in"),
        file_of("shapes.Shapes$Plain", &keys),
    )
    .unwrap();

    run("verify in").unwrap();
    run("sort in --map-file -o map").unwrap();
    let json = |name, level| {
        format!(r#"{{"time":0,"name":"{name}","level":{level},"open":false,"score":0.0}}"#)
    };
    let printed = run("cat --json map").unwrap();
    let places =
        [json("a", 2), json("a", 1), json("b", 1)].map(|x| printed.find(&x).expect(&printed));
    assert!(places.is_sorted(), "{printed}");
    let get = format!("get map --json {}", json("b", 1));
    assert_eq!(run(&get).unwrap(), "null\n");
}

#[test]
fn parts_follow_the_hash_code_in_the_jar() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    let key = |name| [&[0; 8][..], &[0, 1, name, 0, 0], &[0; 8]].concat();
    let keys = Vec::from_iter((b'a'..=b'f').map(key));
    fs::write(
        folder.path().join("in"),
        file_of("shapes.Shapes$Plain", &keys),
    )
    .unwrap();
    run("sort in --parts 3 -o out").unwrap();
    for name in 'a'..='f' {
        // Its `hashCode` starts from 7, and multiplies by 31 before each of four fields.
        let part = (7 * 31_u32.pow(4) + u32::from(name)) % 3;
        let printed = run(&format!("cat --json out/part-r-0000{part}")).unwrap();
        assert!(
            printed.contains(&format!(r#""name":"{name}""#)),
            "{printed}"
        );
    }
}

#[test]
fn what_is_not_proved_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    assert_eq!(
        run("layout shapes.Shapes$Word").unwrap(),
        "shapes.Shapes$Word = text\n"
    );
    let message = run("layout shapes.Shapes$Area").unwrap_err();
    assert!(
        message.contains("readFields, line ") && message.contains("`rows:int,columns:int`"),
        "{message}"
    );

    fs::write(
        folder.path().join("in"),
        file_of("shapes.Shapes$Subtracts", &[vec![0; 4]]),
    )
    .unwrap();
    assert!(run("cat --json in").unwrap().contains(r#"{"id":0}"#));
    assert!(run("sort in -o out").unwrap_err().contains("order"));
    assert!(
        run("cat in --classpath absent.jar")
            .unwrap_err()
            .contains("absent.jar")
    );
}

#[test]
fn a_sqoop_import_is_read_by_the_layout_of_its_class() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/applications");
    let printed = run(
        &fixtures,
        "cat --json sqoop-orders.seq --class ORDERS=shapes.Modern$Orders",
    )
    .unwrap();
    let first = printed.lines().next().unwrap();
    assert!(
        ["\"ID\":1,", "2026-01-02", "12.50", "\"STATUS\":\"CLOSED\""]
            .iter()
            .all(|x| first.contains(x)),
        "{first}"
    );
    assert_eq!(printed.lines().count(), 3);
}
