//! Every derived type in the workspace's tests goes to Java, wherever it is declared.

use std::fs;

use crate::extract::Extracted;
use crate::program::{lint, run_trial};
use crate::trial::files;
use crate::{hadoop, project_path, scratch};

/// What could not be compared, and why not. All else must agree.
const UNKNOWN: &[(&str, &str, &str)] = &[
    (
        "tests/values/mirrors.rs: Article",
        "layout",
        "a field's encoding does not describe itself",
    ),
    (
        "tests/values/versions.rs: Key",
        "order",
        "the one with a `Port` is ordered by a hand-written conversion",
    ),
    (
        "tests/values/mirrors.rs: Ranked",
        "hash",
        "it is hand-written",
    ),
    ("tests/values/awkward.rs: Everything", "hash", CONVERTED),
    (
        "tests/values/constructs/types.rs: Sample",
        "hash",
        CONVERTED,
    ),
    (
        "tests/values/constructs/types.rs: Segment",
        "hash",
        CONVERTED,
    ),
    ("tests/values/versions.rs: Scores", "hash", CONVERTED),
];
const CONVERTED: &str = "it is that of the field's type under `As`, which the layout does not give";

#[test]
#[ignore = "needs Java and Maven"]
fn derived_types_agree_with_their_generated_classes() {
    let (root, folder) = (project_path(""), scratch("derived"));
    let packages = fs::read_dir(&root)
        .unwrap()
        .map(|x| x.unwrap().path().join("tests"));
    let folders = packages.chain([root.join("tests")]).filter(|x| x.is_dir());
    let mut sources = Vec::from_iter(folders.flat_map(|folder| files(&folder, "rs")));
    // These must not compile, and these are tried where they are.
    sources.retain(|path| {
        !["tests/ui", "writable-java"]
            .iter()
            .any(|x| path.starts_with(root.join(x)))
    });
    sources.sort();

    let extracted = Extracted::of(&root, &sources);
    let unknown = Vec::from_iter(UNKNOWN.iter().map(|x| (x.0, x.1)));
    run_trial(
        &folder,
        &extracted.items,
        &extracted.calls,
        &hadoop(),
        &unknown,
    );

    let mut modules = files(&folder, "rs");
    modules.retain(|path| !path.ends_with("program.rs"));
    lint(&folder, &modules);
}
