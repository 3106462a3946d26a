//! Every Writable of `tests/hadoop` goes from its compiled class to Rust.

use std::fs;
use std::process::Command;

use writable::Options;
use writable_java::generate::Blueprint;
use writable_java::{ClassHash, Classpath};
use writable_layout::Classes;

use crate::program::Generated;
use crate::trial::judge;
use crate::{draw, hadoop, maven, run, scratch, written_by_hadoop};

/// The classes whose bytes no layout can express.
const EXCEPTIONS: [(&str, &str); 1] = [(
    "com.example.bench.Containers$Compressed",
    "it reads whatever Writable its constructor is given",
)];

/// Values that the twins wrote for the fixtures, beside the ones that are drawn here.
fn samples(class: &str) -> Vec<Vec<u8>> {
    let simple = class.rsplit(['.', '$']).next().unwrap();
    match simple {
        _ if !class.starts_with("com.example.values.") => Vec::new(),
        "ByteTail" => written_by_hadoop("constructs", "Tail<u8>"),
        "ShortTail" => written_by_hadoop("constructs", "Tail<i16>"),
        "ByObjects" | "ByHand" => written_by_hadoop("hashes", "by hand"),
        "Built" => written_by_hadoop("hashes", "HashCodeBuilder"),
        "TextAndFloats" => written_by_hadoop("derived", "Pair<Text, Vec<f32>>"),
        _ if class.contains("Held$") => written_by_hadoop("constructs", simple),
        _ => written_by_hadoop("derived", simple),
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn compiled_classes_agree_with_their_generated_types() {
    let (compiled, java_path, folder) = (maven("hadoop").0, hadoop(), scratch("twins"));
    let lister = scratch("lister").join("Twins.java");
    fs::write(&lister, include_str!("Twins.java")).unwrap();
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp", &java_path]);
    let listed = run(java.arg(lister).arg(&compiled));

    let classpath = || Classpath::from_paths([&compiled]).unwrap();
    let (classes, proofs) = (Classes::new().source(classpath()), classpath());
    let (names, missed): (Vec<_>, Vec<_>) = listed.lines().partition(|x| classes.layout(x).is_ok());
    assert_eq!(missed, EXCEPTIONS.map(|x| x.0));
    let layouts = Vec::from_iter(names.iter().map(|x| classes.layout(x).unwrap().unwrap()));

    // The values are those that each class writes, once it has read some that are drawn.
    let drawn = Vec::from_iter(layouts.iter().map(|x| draw::values(x.layout(), 40)));
    let questions = Vec::from_iter(
        names
            .iter()
            .zip(&drawn)
            .map(|(x, drawn)| (*x, "hashed", &drawn[..])),
    );
    let answers = judge(&folder, &java_path, &questions);

    let (mut generated, mut hashed) = (Generated::default(), 0);
    for ((class, layout), lines) in names.iter().zip(&layouts).zip(answers) {
        let module = Blueprint::of_class(class, &classes, Some(&proofs))
            .unwrap()
            .rust()
            .unwrap();
        let proved = proofs.describe(class).unwrap().unwrap();
        let derives = module
            .lines()
            .find(|line| line.starts_with("#[derive"))
            .unwrap();
        let is_key = proved.order.is_ok() && proved.hash.is_ok();
        assert_eq!(derives.contains("WritableComparable"), is_key, "{module}");
        let written = lines
            .iter()
            .filter_map(|x| x.strip_prefix('x')?.trim_end().split_once(' '));
        let written =
            Vec::from_iter(written.map(|(bytes, hash)| (hex::decode(bytes).unwrap(), hash)));
        if let Ok(ours) = ClassHash::new(class, classpath()) {
            hashed += 1;
            // A twin may throw for a field that is null.
            for (bytes, hash) in written.iter().filter(|x| x.1 != "unknown") {
                assert_eq!(
                    ours.hash_code(bytes, Options::DEFAULT).unwrap().to_string(),
                    *hash,
                    "{class}"
                );
            }
        }
        let values = Vec::from_iter(written.into_iter().map(|x| x.0).chain(samples(class)));
        generated.add(class, module, class, layout, &values);
    }
    assert!(hashed >= 10, "only {hashed} hashes are known");
    generated.run(&folder, &java_path);
}
