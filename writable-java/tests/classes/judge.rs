//! Real Java as the judge of layouts, orders and hashes.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use writable_core::{KeyOrder, Layout, Options};
use writable_java::{ClassHash, Classpath};
use writable_layout::{ClassSource, Classes, LayoutError, RuntimeLayout};

use crate::draw::{Drawer, Hints};
use crate::in_crate;

const VALUES: usize = 64;

/// What became of one class.
#[derive(Debug, Default)]
pub struct Verdict {
    pub class: String,
    /// Why it has no layout.
    pub miss: Option<String>,
    /// The ways in which what was claimed is wrong.
    pub faults: Vec<String>,
    /// The exceptions with which the class refused values, or could not be made.
    pub refusals: Vec<String>,
    /// How many values it read exactly, and wrote back; how many hashes and comparisons agreed.
    pub read: usize,
    pub written: usize,
    pub hashed: usize,
    pub compared: usize,
}

/// Runs Java in one of the Maven projects under `tests`.
pub fn java(project: &str, arguments: &[&str]) {
    let mut command = Command::new(in_crate(&format!("../tests/{project}/run")));
    let output = command
        .env(
            "JAVA_OPTS",
            "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        )
        .args(arguments)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// The jars of the applications' project, which this builds.
pub fn libraries() -> Vec<PathBuf> {
    java("applications", &["-version"]);
    let paths = fs::read_to_string(in_crate("../tests/applications/target/classpath")).unwrap();
    env::split_paths(paths.trim()).collect()
}

/// A class path that the test uses too, so that each class is analysed once.
struct Shared(Arc<Classpath>);

impl ClassSource for Shared {
    fn define(&self, class: &str) -> Result<Option<Layout>, LayoutError> {
        self.0.define(class)
    }
}

/// A value, and the hash that is claimed for it.
type Question = (Vec<u8>, Option<i32>);

pub fn judge(paths: &[PathBuf], names: &[String], hints: Hints) -> Vec<Verdict> {
    let classpath = Arc::new(Classpath::from_paths(paths).unwrap());
    let classes = Classes::new()
        .catalogue(false)
        .source(Shared(classpath.clone()));
    let options = Options::from(classes.clone());
    let (mut text, mut cases) = (String::new(), Vec::new());
    for class in names {
        let layout = classes.layout(class).map(|x| x.expect(class));
        let questions = layout
            .iter()
            .flat_map(|_| (0..VALUES).filter_map(|x| ask(&classpath, class, hints, x)));
        let questions: Vec<_> = questions.collect();
        let values: String = questions
            .iter()
            .map(|x| format!(" {}", hex::encode(&x.0)))
            .collect();
        writeln!(text, "{class}{values}").unwrap();
        cases.push((class, layout, questions));
    }

    let folder = tempfile::tempdir().unwrap();
    let [asked, answered] = ["questions", "answers"].map(|x| folder.path().join(x));
    fs::write(&asked, text).unwrap();
    let joined = env::join_paths(paths).unwrap();
    let arguments = [joined.to_str(), asked.to_str(), answered.to_str()].map(Option::unwrap);
    java(
        "applications",
        &[&["com.example.jars.Judge"], &arguments[..]].concat(),
    );
    let answers = fs::read_to_string(answered).unwrap();
    let mut answers = answers.lines();

    let verdicts = cases.into_iter().map(|(class, layout, questions)| {
        let mut verdict = Verdict {
            class: class.clone(),
            ..Verdict::default()
        };
        match layout {
            Ok(layout) => {
                verdict.weigh(&layout, &options, &questions, &mut answers);
                verdict.compute_hashes(paths, &options, &questions);
            }
            // Whatever is claimed must run, unless it needs a class that has no layout.
            Err(error) if is_complete(&classpath, class, 8) => {
                verdict.faults.push(error.to_string())
            }
            Err(error) => verdict.miss = Some(error.to_string()),
        }
        verdict
    });
    verdicts.collect()
}

fn is_complete(classpath: &Classpath, class: &str, depth: usize) -> bool {
    let Ok(Some(class)) = classpath.describe(class) else {
        return false;
    };
    let mut parts = vec![&class.layout];
    while let Some(part) = parts.pop() {
        if matches!(part, Layout::Class(name) if depth > 0 && !is_complete(classpath, name, depth - 1))
        {
            return false;
        }
        parts.extend(part.parts());
    }
    true
}

fn ask(classpath: &Classpath, class: &str, hints: Hints, seed: usize) -> Option<Question> {
    let mut drawer = Drawer::new(classpath, hints, seed);
    let drawn = drawer.class(class)?;
    Some((drawer.bytes, Drawer::hash_of(&drawn)))
}

impl Verdict {
    /// The hashes that Java has confirmed must be those that a sort would partition by.
    fn compute_hashes(&mut self, paths: &[PathBuf], options: &Options, questions: &[Question]) {
        let classpath = (self.hashed > 0).then(|| Classpath::from_paths(paths).unwrap());
        let Some(ours) = classpath.and_then(|x| ClassHash::new(&self.class, x).ok()) else {
            return;
        };
        for (bytes, hash) in questions.iter().filter(|x| x.1.is_some()) {
            let computed = ours.hash_code(bytes, options);
            if computed.as_ref().ok() != hash.as_ref() {
                self.faults.push(format!(
                    "we compute {computed:?} for {}",
                    hex::encode(bytes)
                ));
            }
        }
    }

    fn weigh<'a>(
        &mut self,
        layout: &RuntimeLayout,
        options: &Options,
        questions: &[Question],
        answers: &mut impl Iterator<Item = &'a str>,
    ) {
        let order = layout.order().ok();
        let mut earlier: Vec<&[u8]> = Vec::new();
        for (bytes, hash) in questions {
            let mut fault = |what: String| {
                self.faults
                    .push(format!("{what}, for {}", hex::encode(bytes)))
            };
            if let Err(error) = layout.validate_with(bytes, options) {
                fault(format!("we refuse it: {error}"));
            }
            let answer = answers.next().unwrap();
            let words: Vec<_> = answer.split(' ').collect();
            let ["0", written, java_hash, ref signs @ ..] = words[..] else {
                match words[0] {
                    "refused" | "unmade" if !answer.contains("EOFException") => {
                        self.refusals.push(answer.to_owned())
                    }
                    "refused" => fault("Java wants more bytes".to_owned()),
                    left => {
                        fault(format!("Java leaves {left} bytes"));
                        earlier.push(bytes);
                    }
                }
                continue;
            };
            self.read += 1;
            match hex::decode(written).map(|x| layout.validate_with(&x, options)) {
                Ok(Ok(())) => self.written += 1,
                Ok(Err(error)) => fault(format!("we refuse {written}, which Java writes: {error}")),
                Err(_) => {}
            }
            if let Some((ours, theirs)) = hash.zip(java_hash.parse::<i32>().ok()) {
                self.hashed += 1;
                (ours != theirs).then(|| fault(format!("the hash is {theirs}, not {ours}")));
            }
            for (other, sign) in earlier.iter().zip(signs) {
                if let Some((order, sign)) = order.as_ref().zip(sign.parse::<i32>().ok()) {
                    self.compared += 1;
                    if order.compare_keys(bytes, other, options).ok() != Some(sign.cmp(&0)) {
                        fault(format!(
                            "Java's order against {} is {sign}",
                            hex::encode(other)
                        ));
                    }
                }
            }
            earlier.push(bytes);
        }
    }
}

/// Prints the rate and the misses, and fails if anything that was claimed is wrong.
pub fn report(title: &str, verdicts: &[Verdict]) {
    let count = |test: fn(&Verdict) -> bool| verdicts.iter().filter(|x| test(x)).count();
    println!(
        "{title}: {} of {} have a layout; Java read {}, wrote {}, and confirmed {} orders and {} hashes",
        count(|x| x.miss.is_none()),
        verdicts.len(),
        count(|x| x.read > 0),
        count(|x| x.written > 0),
        count(|x| x.compared > 0),
        count(|x| x.hashed > 0),
    );
    for Verdict {
        class,
        miss,
        refusals,
        read,
        ..
    } in verdicts
    {
        match (miss, refusals.first()) {
            (Some(miss), _) => println!("  miss: {miss}"),
            (_, Some(first)) => println!(
                "  {class} read {read} and refused {}: {first:.200}",
                refusals.len()
            ),
            _ if *read == 0 => println!("  {class}: no value could be drawn"),
            _ => {}
        }
    }
    let faults = verdicts
        .iter()
        .filter_map(|x| Some(format!("{}: {:.600}", x.class, x.faults.first()?)));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Fails unless every class that has a layout read every value.
pub fn assert_all_read(verdicts: &[Verdict]) {
    for verdict in verdicts.iter().filter(|x| x.miss.is_none()) {
        assert_eq!(verdict.read, VALUES, "{}", verdict.class);
    }
}
