//! Layouts go to both languages: every construct, the catalogue, and the classes of real jars.

use std::fs;
use std::path::PathBuf;

use writable_java::Classpath;
use writable_java::generate::Blueprint;
use writable_layout::Classes;

use crate::jar::{class_files, declares_read_fields};
use crate::program::Generated;
use crate::{draw, hadoop, maven, names, project_path, scratch};

const CONSTRUCTS: &str = include_str!("constructs.classes");

/// Values of the types whose methods are written out.
const VALUES: [(&str, &[u8], &str); 3] = [
    (
        "Deltas",
        b"\0\0\0\x02\x03\x01\0\x05\x04\x02\xff\xfe\x02\0\x01\0\0\0\0\0\0\0\x09",
        "Deltas { postings: [Postings { document: 3, count: 1, position: 5 }, \
         Postings { document: 7, count: 2, position: 3 }], cells: [None, Some(9)] }",
    ),
    (
        "Fit",
        b"\0\0\0\x07\0\x01a",
        r#"Fit { id: 7, name: "a", score: 1.0 }"#,
    ),
    (
        "Fit",
        b"\0\0\0\x07\x01a\x40\0\0\0\0\0\0\0",
        r#"Fit { id: 7, name: "a", score: 2.0 }"#,
    ),
];

struct Both {
    folder: PathBuf,
    generated: Generated,
    count: usize,
}

impl Both {
    fn new(name: &str) -> Self {
        Self {
            folder: scratch(name),
            generated: Generated::default(),
            count: 0,
        }
    }

    fn add(
        &mut self,
        class: &str,
        classes: &Classes,
        classpath: Option<&Classpath>,
        samples: Vec<Vec<u8>>,
    ) {
        let blueprint = Blueprint::of_class(class, classes, classpath).expect(class);
        let layout = classes.layout(class).unwrap().unwrap();
        // The real class may be on the class path, and two may have one simple name.
        let (package, simple) = (
            format!("generated.p{}", self.count),
            class.rsplit('.').next().unwrap(),
        );
        let java = blueprint.java().expect(class);
        let (own, _) = class.rsplit_once('.').unwrap();
        let java = java.replacen(
            &format!("package {own};"),
            &format!("package {package};"),
            1,
        );
        let folder = self.folder.join(format!("p{}", self.count));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(format!("{simple}.java")), java).unwrap();
        self.count += 1;

        let mut values = draw::values(layout.layout(), 40);
        values.retain(|bytes| layout.validate(bytes).is_ok());
        values.extend(samples);
        let module = blueprint.rust().expect(class);
        self.generated.add(
            class,
            module,
            &format!("{package}.{simple}"),
            &layout,
            &values,
        );
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn every_construct_and_the_catalogue() {
    let mut both = Both::new("layouts");
    let classes = Classes::new()
        .define(CONSTRUCTS)
        .unwrap()
        .define(names::CLASSES)
        .unwrap();
    let defined = CONSTRUCTS.lines().filter_map(|line| line.split_once(" = "));
    let defined = defined
        .map(|x| x.0.trim_matches('"'))
        .filter(|x| x.starts_with("a."));
    for class in defined.chain(names::NAMES) {
        both.add(class, &classes, None, Vec::new());
        for (ty, bytes, debug) in VALUES.iter().filter(|x| x.0 == &class[2..]) {
            both.generated.expect(ty, bytes, debug);
        }
    }

    let written = fs::read_to_string(project_path("tests").join("fixtures/catalogue.tsv")).unwrap();
    for class in Classes::in_catalogue() {
        let lines = written
            .lines()
            .filter_map(|line| line.strip_prefix(class)?.strip_prefix('\t'));
        let samples = lines.map(|line| hex::decode(line.split('\t').next().unwrap()).unwrap());
        // A map that holds one of Nutch's own classes needs that class.
        let layout = classes.layout(class).unwrap().unwrap();
        let samples = samples.filter(|bytes| layout.validate(bytes).is_ok());
        both.add(class, &classes, None, samples.collect());
    }
    both.generated.run(&both.folder, &hadoop());
}

/// The test program `classes` has the real classes judge these layouts.
#[test]
#[ignore = "needs Java and Maven"]
fn the_classes_of_nutch_and_mahout() {
    let jars = Vec::from_iter(std::env::split_paths(&maven("applications").1));
    let classpath = || Classpath::from_paths(&jars).unwrap();
    let (classes, proofs) = (
        Classes::new().catalogue(false).source(classpath()),
        classpath(),
    );
    let is_wanted = |jar: &&PathBuf| {
        let name = jar.file_name().unwrap().to_str().unwrap();
        ["nutch", "mahout-hdfs", "mahout-mr"]
            .iter()
            .any(|x| name.starts_with(x))
    };
    let mut both = Both::new("libraries");
    for (class, bytes) in jars
        .iter()
        .filter(is_wanted)
        .flat_map(|jar| class_files(jar))
    {
        if declares_read_fields(&bytes) && classes.layout(&class).is_ok() {
            both.add(&class, &classes, Some(&proofs), Vec::new());
        }
    }
    assert_eq!(both.count, 21 + 59);
    both.generated.run(&both.folder, &hadoop());
}

/// The live tests judge the derived type, so its jar's layout need only give the same source.
#[test]
fn mahouts_branches_become_the_derived_form() {
    let value = "value:float if flags & 8 else double";
    let compiled = format!(
        "(flags:range<byte,0..15>, size:varint, values:array<float if flags & 8 else double;size> if flags & 1,
          entries:array<(index:delta<varint>,{value});varint> if flags & 1 == 0 and flags & 2
             else array<(index:varint,{value});varint> if flags & 1 == 0,
          name:utf if flags & 4) unordered"
    );
    let classes = Classes::new().define(&format!("a.Vector = {compiled}"));
    let generated = Blueprint::of_class("a.Vector", &classes.unwrap(), None).unwrap();
    let derived = Blueprint::of_value::<crate::mahout::VectorWritable>("a.Vector").unwrap();
    assert_eq!(generated.rust().unwrap(), derived.rust().unwrap());
    assert_eq!(generated.java().unwrap(), derived.java().unwrap());
}
