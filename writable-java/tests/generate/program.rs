//! Rust programs that the tests put together, compile and run. They link this test's own libraries.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use writable::RuntimeLayout;

use crate::{project_path, run};

const LIBRARIES: &str = "chrono fastrand flate2 hex noak rust_decimal uuid writable writable_core \
    writable_derive writable_java";

/// The arguments that give a compiler the libraries, as Cargo built them for this test.
static EXTERNS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("test -p writable-java --test generate --no-run --message-format=json".split(' '));
    let messages = run(&mut cargo);
    let extensions = [".rlib", std::env::consts::DLL_SUFFIX];
    let files = messages
        .split('"')
        .filter(|x| extensions.iter().any(|end| x.ends_with(end)));
    let externs = LIBRARIES.split_whitespace().map(|name| {
        let file = files
            .clone()
            .find(|path| path.contains(&format!("/lib{name}-")));
        format!("--extern={name}={}", file.expect(name))
    });
    let executable = std::env::current_exe().unwrap();
    externs
        .chain([format!("-L{}", executable.parent().unwrap().display())])
        .collect()
});

fn compiler(program: &str, source: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(project_path("writable-java"));
    command.arg("--edition=2024").args(&*EXTERNS).arg(source);
    command.arg("--out-dir").arg(source.parent().unwrap());
    command
}

/// Checks generated modules with Clippy and rustfmt.
pub fn lint(folder: &Path, modules: &[PathBuf]) {
    let declare = |(index, path)| format!("#[path = {path:?}] pub mod m{index};\n");
    let library = folder.join("linted.rs");
    fs::write(
        &library,
        String::from_iter(modules.iter().enumerate().map(declare)),
    )
    .unwrap();
    let mut clippy = compiler("clippy-driver", &library);
    run(clippy.args(["--crate-type=lib", "--emit=metadata", "-Dwarnings"]));
    run(Command::new("rustfmt")
        .args(["--edition=2024", "--check"])
        .args(modules));
}

/// Runs a trial in `folder`, to which `calls` add the types in `items`.
pub fn run_trial(
    folder: &Path,
    items: &str,
    calls: &str,
    classpath: &str,
    unknown: &[(&str, &str)],
) {
    let tests = project_path("writable-java").join("tests");
    let [trial, draw] = ["generate/trial.rs", "support/draw.rs"].map(|x| tests.join(x));
    let source = format!(
        "#[path = {trial:?}] mod trial;
        #[path = {draw:?}] mod draw;
        {items}
        fn main() {{
            let mut trial = trial::Trial::new({folder:?});
            {calls}
            trial.finish({classpath:?}, &{unknown:?});
        }}"
    );
    let path = folder.join("program.rs");
    fs::write(&path, source).unwrap();
    run(compiler("rustc", &path).arg("--cap-lints=allow"));
    print!("{}", run(&mut Command::new(folder.join("program"))));
}

/// Generated Rust modules, each to be tried beside a Java class.
#[derive(Default)]
pub struct Generated {
    modules: Vec<String>,
    calls: String,
}

impl Generated {
    pub fn add(
        &mut self,
        name: &str,
        module: String,
        class: &str,
        layout: &RuntimeLayout,
        values: &[Vec<u8>],
    ) {
        assert!(!values.is_empty(), "{name} has no values");
        let after = |start: &str| module.lines().find_map(|line| line.strip_prefix(start));
        let is_key = after("#[derive(").unwrap().contains("WritableComparable");
        let role = if is_key { "raw_key" } else { "value" };
        let ty = after("pub ")
            .unwrap()
            .split([' ', '(', ';'])
            .nth(1)
            .unwrap();
        let rust = format!("trial::RustType::{role}::<m{}::{ty}>()", self.modules.len());
        let (layout, values) = (
            layout.to_string(),
            Vec::from_iter(values.iter().map(hex::encode)).join(","),
        );
        writeln!(
            self.calls,
            "trial.generated({name:?}, {class:?}, {rust}, {layout:?}, {values:?});"
        )
        .unwrap();
        self.modules.push(module);
    }

    /// Checks what the type that was added last makes of some bytes, which a round trip does not.
    pub fn expect(&mut self, ty: &str, bytes: &[u8], debug: &str) {
        let read = format!(
            "writable::from_slice::<m{}::{ty}>(&{bytes:?}).unwrap()",
            self.modules.len() - 1
        );
        writeln!(
            self.calls,
            "assert_eq!(format!(\"{{:?}}\", {read}), {debug:?});"
        )
        .unwrap();
    }

    pub fn run(self, folder: &Path, classpath: &str) {
        let (mut items, mut files) = (String::new(), Vec::new());
        for (index, module) in self.modules.iter().enumerate() {
            writeln!(items, "mod m{index};").unwrap();
            files.push(folder.join(format!("m{index}.rs")));
            fs::write(&files[index], module).unwrap();
        }
        lint(folder, &files);
        run_trial(folder, &items, &self.calls, classpath, &[]);
    }
}
