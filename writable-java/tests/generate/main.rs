//! The generators, judged by real Java. Each live test puts Rust types beside Java classes in a
//! `Trial`, where one side or both are generated.

mod derived_types;
#[allow(dead_code)]
#[path = "../support/draw.rs"]
mod draw;
mod extract;
#[path = "../support/jar.rs"]
mod jar;
mod layouts;
mod names;
mod program;
mod to_java;
#[allow(dead_code)]
mod trial;
mod twins;

// The derived types that are put before Hadoop in the package `writable-tests`.
#[allow(dead_code)]
#[path = "../../../tests/values/constructs/types.rs"]
mod constructs;
#[allow(dead_code)]
#[path = "../../../examples/applications/mahout.rs"]
mod mahout;
#[allow(dead_code)]
#[path = "../../../tests/values/mirrors.rs"]
mod mirrors;
#[path = "../../../examples/applications/nutch.rs"]
mod nutch;
#[path = "../../../examples/applications/sqoop.rs"]
mod sqoop;
#[path = "../../../tests/values/unsigned.rs"]
mod unsigned;

#[allow(dead_code)]
#[path = "../../../tests/support"]
mod support {
    pub mod answers;
    pub mod draw;
}

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use trial::run;

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative)
}

/// Builds one of the Maven projects under `tests`, and returns its classes and its libraries.
fn maven(project: &str) -> (PathBuf, String) {
    let project = project_path("tests").join(project);
    run(Command::new(project.join("run")).arg("-version"));
    let jars = fs::read_to_string(project.join("target/classpath")).unwrap();
    (project.join("target/classes"), jars.trim().into())
}

/// The classes of `tests/hadoop`, and Hadoop.
fn hadoop() -> String {
    let (compiled, jars) = maven("hadoop");
    format!("{}:{jars}", compiled.display())
}

/// An empty folder that is kept, so that a failure can be looked into.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("generated")
        .join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The encoded values that Hadoop wrote for a type, in a fixture of `writable-tests`.
fn written_by_hadoop(fixture: &str, name: &str) -> Vec<Vec<u8>> {
    let path = project_path("tests").join(format!("fixtures/{fixture}.tsv"));
    let file = fs::read_to_string(path).unwrap();
    let mut sections = support::answers::sections(&file);
    let section = sections.find(|(heading, _)| heading.split('\t').next() == Some(name));
    let (_, answers) = section.unwrap_or_else(|| panic!("{fixture} has no {name}"));
    answers.into_iter().map(|answer| answer.bytes).collect()
}
