//! Rust types beside Java classes, which must agree in bytes, order and hash.
//!
//! The programs that the tests generate include this file and `draw.rs`, and nothing else of them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use writable::{KeyOrder, LayoutOrder, Options, from_slice, to_vec};
use writable::{Layout, RawComparator, Readable, Result, RuntimeLayout, WritableComparable};
use writable_java::generate::{Blueprint, GenerateError};

const DRAWN: usize = 60;

type RawOrder = fn(&[u8], &[u8]) -> Result<Ordering>;

/// What a Rust type does with encoded values. They are leaked, so that a type may borrow them.
#[derive(Clone, Copy)]
pub struct RustType {
    reads: fn(&'static [u8]) -> bool,
    rewrite: fn(&'static [u8]) -> Result<Vec<u8>>,
    key: Option<Key>,
    compare_raw: Option<RawOrder>,
}

#[derive(Clone, Copy)]
struct Key {
    compare: fn(&'static [u8], &'static [u8]) -> Ordering,
    hash: fn(&'static [u8]) -> i32,
}

impl RustType {
    pub fn value<T: Readable<'static>>() -> Self {
        Self {
            reads: |bytes| from_slice::<T>(bytes).is_ok(),
            rewrite: |bytes| to_vec(&from_slice::<T>(bytes)?),
            key: None,
            compare_raw: None,
        }
    }

    pub fn key<T: Readable<'static> + WritableComparable>() -> Self {
        let key = Key {
            compare: |a, b| T::compare_to(&from_slice(a).unwrap(), &from_slice(b).unwrap()),
            hash: |bytes| from_slice::<T>(bytes).unwrap().hash_code(),
        };
        Self {
            key: Some(key),
            ..Self::value::<T>()
        }
    }

    pub fn raw_key<T: Readable<'static> + WritableComparable + RawComparator>() -> Self {
        Self {
            compare_raw: Some(writable::compare_raw::<T>),
            ..Self::key::<T>()
        }
    }
}

struct Pair {
    name: String,
    class: String,
    rust: RustType,
    layout: RuntimeLayout,
    /// The layout's, if the class must have it. The Rust type may be no key all the same.
    order: Option<LayoutOrder>,
    values: Vec<&'static [u8]>,
}

pub struct Trial {
    folder: PathBuf,
    pairs: Vec<Pair>,
    faults: Vec<String>,
    /// What could not be compared: a name, and `layout`, `order` or `hash`.
    unknown: BTreeSet<(String, &'static str)>,
}

fn leak(bytes: Vec<u8>) -> &'static [u8] {
    bytes.leak()
}

fn has(layout: &Layout, test: fn(&Layout) -> bool) -> bool {
    test(layout) || layout.parts().into_iter().any(|part| has(part, test))
}

impl Trial {
    /// The Java sources are in `folder`, or are put there.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            pairs: Vec::new(),
            faults: Vec::new(),
            unknown: BTreeSet::new(),
        }
    }

    /// Adds a derived type with the Java class that is generated from it, on `samples` and drawn values.
    pub fn derived_value<T: Readable<'static>>(&mut self, name: &str, samples: &[Vec<u8>]) {
        let (layout, rust) = (Layout::of::<T>().ok(), RustType::value::<T>());
        self.derived(name, layout, rust, Blueprint::of_value::<T>, samples);
    }

    pub fn only_samples<T: Readable<'static>>(&mut self, name: &str, samples: &[Vec<u8>]) {
        self.derived_value::<T>(name, &[]);
        self.pairs.last_mut().unwrap().values = samples.iter().cloned().map(leak).collect();
    }

    pub fn derived_key<T: Readable<'static> + WritableComparable>(
        &mut self,
        name: &str,
        samples: &[Vec<u8>],
    ) {
        match Layout::of_key::<T>() {
            Ok(layout) => self.derived(
                name,
                Some(layout),
                RustType::key::<T>(),
                Blueprint::of_key::<T>,
                samples,
            ),
            Err(_) => {
                self.unknown
                    .extend(Layout::of::<T>().map(|_| (name.into(), "order")));
                self.derived_value::<T>(name, samples);
            }
        }
    }

    fn derived(
        &mut self,
        name: &str,
        layout: Option<Layout>,
        rust: RustType,
        blueprint: fn(&str) -> Result<Blueprint, GenerateError>,
        samples: &[Vec<u8>],
    ) {
        let Some(layout) = layout else {
            self.unknown.insert((name.into(), "layout"));
            return;
        };
        let simple = format!("Type{}", self.pairs.len());
        let class = format!("generated.{simple}");
        let sources = blueprint(&class).and_then(|x| Ok((x.java()?, x.rust()?)));
        let (java, module) = match sources {
            Ok(sources) => sources,
            Err(error) => return self.faults.push(format!("{name}: {error}")),
        };
        if module.contains("impl Writable for") {
            self.faults.push(format!(
                "{name}: the Rust of its layout is not derived: {layout}"
            ));
        }
        fs::write(self.folder.join(format!("{simple}.java")), java).unwrap();
        fs::write(self.folder.join(format!("{simple}.rs")), module).unwrap();
        // A type may refuse what its layout allows, and the layout does not say how it converts.
        let drawn = crate::draw::values(&layout, DRAWN).into_iter().map(leak);
        let drawn = drawn.filter_map(|bytes| Some([bytes.to_vec(), (rust.rewrite)(bytes).ok()?]));
        let values = BTreeSet::from_iter(drawn.flatten().chain(samples.iter().cloned()));
        self.add(name, &class, rust, layout.try_into().unwrap(), values);
    }

    /// Adds a generated type and a class, on values in hex. The type must take all of them.
    pub fn generated(
        &mut self,
        name: &str,
        class: &str,
        rust: RustType,
        layout: &str,
        values: &str,
    ) {
        let values = values.split(',').map(|digits| hex::decode(digits).unwrap());
        let layout: RuntimeLayout = layout.parse().unwrap();
        let order = layout.order().ok();
        self.add(name, class, rust, layout, values);
        self.pairs.last_mut().unwrap().order = order;
    }

    fn add(
        &mut self,
        name: &str,
        class: &str,
        rust: RustType,
        layout: RuntimeLayout,
        values: impl IntoIterator<Item = Vec<u8>>,
    ) {
        let values = Vec::from_iter(values.into_iter().map(leak));
        if values.is_empty() {
            return self
                .faults
                .push(format!("{name}: no value of {layout} could be drawn"));
        }
        let (name, class) = (name.into(), class.into());
        self.pairs.push(Pair {
            name,
            class,
            rust,
            layout,
            order: None,
            values,
        });
    }

    /// Fails unless all agree, and all that could not be compared is `expected`.
    pub fn finish(mut self, classpath: &str, expected: &[(&str, &'static str)]) {
        let questions = self.pairs.iter().map(|pair| {
            // These classes have no `equals`.
            let is_opaque = has(pair.layout.layout(), |x| {
                use Layout::{
                    EnumSet, Instance, MapWritable, Object, PrimitiveArray, SortedMapWritable,
                    Tuple,
                };
                matches!(
                    x,
                    EnumSet
                        | Instance(_)
                        | MapWritable
                        | Object
                        | PrimitiveArray
                        | SortedMapWritable
                        | Tuple
                )
            });
            let role = match (pair.rust.key.is_some() || pair.order.is_some(), is_opaque) {
                (true, _) => "key",
                (false, true) => "opaque",
                (false, false) => "value",
            };
            (&*pair.class, role, &pair.values[..])
        });
        let answers = judge(&self.folder, classpath, &Vec::from_iter(questions));
        for (pair, lines) in self.pairs.iter().zip(answers) {
            let mut faults = (0..lines.len()).filter_map(|index| {
                let fault = pair.check(index, &lines[index]).err()?;
                Some(format!(
                    "{} ({}), {:.400}: {fault:.900}",
                    pair.name,
                    pair.class,
                    hex::encode(pair.values[index])
                ))
            });
            self.faults.extend(faults.next());
            if lines.iter().all(|line| line.starts_with("refused")) {
                self.faults
                    .push(format!("{}: no value is written", pair.name));
            }
            if pair.rust.key.is_some() && lines.iter().any(|line| line.contains(" unknown ")) {
                self.unknown.insert((pair.name.clone(), "hash"));
            }
        }
        let keys = self
            .pairs
            .iter()
            .filter(|pair| pair.rust.key.is_some())
            .count();
        let values: usize = self.pairs.iter().map(|pair| pair.values.len()).sum();
        println!(
            "{} types, of which {keys} are keys, on {values} values",
            self.pairs.len()
        );
        assert!(self.faults.is_empty(), "\n{}", self.faults.join("\n"));
        let expected = BTreeSet::from_iter(expected.iter().map(|x| (x.0.to_owned(), x.1)));
        assert_eq!(self.unknown, expected, "what could not be compared");
    }
}

impl Pair {
    fn check(&self, index: usize, line: &str) -> Result<(), String> {
        let value = self.values[index];
        // A record of an old version may lack what the current one must write.
        if line.starts_with("refused")
            && (self.rust.reads)(value)
            && (self.rust.rewrite)(value).is_err()
        {
            return Ok(());
        }
        let ours =
            (self.rust.rewrite)(value).map_err(|error| format!("Rust refuses it: {error}"))?;
        let words = Vec::from_iter(line.strip_prefix('x').ok_or(line)?.split(' '));
        let theirs = leak(hex::decode(words[0]).unwrap());
        if theirs != ours && !self.may_differ(value, &ours, theirs) {
            return Err(format!(
                "Java writes {}, and Rust {}",
                words[0],
                hex::encode(ours)
            ));
        }
        self.layout
            .validate(&ours)
            .map_err(|error| format!("the layout refuses what Rust writes: {error}"))?;
        if let Some(hash) = self.rust.key.map(|key| (key.hash)(value).to_string())
            && ![&*hash, "unknown"].contains(&words[1])
        {
            return Err(format!("Java's hash is {}, and Rust's {hash}", words[1]));
        }
        let signs = words.get(2).into_iter().flat_map(|x| x.chars());
        for (&other, sign) in self.values.iter().zip(signs).filter(|x| x.1 != '?') {
            let orders = [
                (self.rust.key).map(|key| (key.compare)(value, other)),
                (self.rust.compare_raw).map(|compare| compare(value, other).unwrap()),
                (self.order.as_ref())
                    .map(|x| x.compare_keys(value, other, Options::DEFAULT).unwrap()),
            ];
            if (orders.into_iter().flatten())
                .any(|x| sign != ['<', '=', '>'][(x as i8 + 1) as usize])
            {
                return Err(format!(
                    "Java's order against {} is {sign}",
                    hex::encode(other)
                ));
            }
        }
        Ok(())
    }

    /// Whether different bytes stand for one value. That is so where Rust makes a value regular, as
    /// by sorting a map, and where a compressor or a hash table chooses the bytes.
    fn may_differ(&self, value: &'static [u8], ours: &[u8], theirs: &'static [u8]) -> bool {
        let Ok(again) = (self.rust.rewrite)(theirs) else {
            return false;
        };
        let is_free = has(self.layout.layout(), |x| {
            use Layout::{Compressed, CompressedBytes, CompressedString, MapWritable};
            matches!(
                x,
                Compressed(_) | CompressedBytes | CompressedString | MapWritable
            )
        });
        if is_free {
            let [ours, again] = [ours, &again].map(|x| self.layout.decode(x).ok());
            return ours.is_some() && (ours == again || ours.map(contents) == again.map(contents));
        }
        if (0..64).any(|_| (self.rust.rewrite)(value).is_ok_and(|x| x != ours)) {
            let sorted = |bytes: &[u8]| BTreeSet::from_iter(bytes.iter().copied());
            return theirs == value && sorted(&again) == sorted(ours);
        }
        value != ours && again == ours
    }
}

/// A value as text, without the version and the length of a compressed part. Rust keeps such a part
/// as it was, and Java writes it anew.
fn contents(value: writable::Value) -> String {
    let text = value.to_string();
    let fields = text.split_inclusive([' ', '{']);
    String::from_iter(fields.filter(|x| {
        !["version=", "sizeOrVersion=", "length="]
            .iter()
            .any(|name| x.starts_with(name))
    }))
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|x| String::from_utf8(x).unwrap());
    let program = command.get_program();
    assert!(
        output.status.success(),
        "{program:?} failed:\n{out}{errors}"
    );
    out
}

/// The files under `folder` that have this extension, by name.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|x| x.unwrap().path());
    let entries = entries.filter(|path| !path.ends_with("target"));
    let found = entries.flat_map(|path| match path.is_dir() {
        true => files(&path, extension),
        false => Vec::from_iter(
            path.extension()
                .is_some_and(|x| x == extension)
                .then_some(path),
        ),
    });
    Vec::from_iter(BTreeSet::from_iter(found))
}

/// Compiles the Java in `folder` beside `Judge.java`, which gives a line for each value. A question
/// is a class, its role and its values.
pub fn judge(
    folder: &Path,
    classpath: &str,
    questions: &[(&str, &str, &[impl AsRef<[u8]>])],
) -> Vec<Vec<String>> {
    fs::write(folder.join("Judge.java"), include_str!("Judge.java")).unwrap();
    let sources = files(folder, "java");
    let mut javac = Command::new("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-proc:none",
        "-nowarn",
        "--release",
        "8",
    ]);
    run(javac
        .args(["-cp", classpath, "-d"])
        .arg(folder)
        .args(sources));

    let mut text = String::new();
    for (class, role, values) in questions {
        let values = Vec::from_iter(values.iter().map(hex::encode));
        writeln!(text, "{class}\t{role}\t{}", values.join("\t")).unwrap();
    }
    fs::write(folder.join("questions"), text).unwrap();
    let classpath = format!("{}:{classpath}", folder.display());
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp", &classpath, "Judge"]);
    let answers = run(java.arg(folder.join("questions")));
    let answers = answers
        .split_terminator("\n\n")
        .map(|x| Vec::from_iter(x.lines().map(String::from)));
    let answers = Vec::from_iter(answers);
    assert!(
        answers
            .iter()
            .map(Vec::len)
            .eq(questions.iter().map(|x| x.2.len()))
    );
    answers
}
