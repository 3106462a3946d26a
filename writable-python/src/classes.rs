//! The keywords that say which layouts records have.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use writable_core::{Layout, Options};
use writable_io::sequence_file::ReaderOptions;
use writable_java::Classpath;
use writable_layout::{ClassSource, Classes, LayoutError, RuntimeLayout};

use crate::background::{interruptibly, lock};
use crate::errors::{bad_argument, layout_error};

/// For each class that a class path had: whether its layout was proved, and that layout or why not.
type Findings = BTreeMap<String, (bool, String)>;

/// The limits, and every source of layouts.
#[pyclass(frozen, module = "writable._native")]
pub struct Decoding {
    pub options: Options,
    pub classes: Classes,
    pub key: Option<RuntimeLayout>,
    pub value: Option<RuntimeLayout>,
    findings: Arc<Mutex<Findings>>,
}

#[pymethods]
impl Decoding {
    #[new]
    #[pyo3(signature = (
        *, definitions, classpath, findings = None, key = None, value = None, bytes_as_text = false,
        max_record_size = None, max_depth = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python<'_>,
        definitions: Vec<(String, String)>,
        classpath: Option<std::ffi::OsString>,
        findings: Option<Findings>,
        key: Option<&str>,
        value: Option<&str>,
        bytes_as_text: bool,
        max_record_size: Option<usize>,
        max_depth: Option<usize>,
    ) -> PyResult<Self> {
        let mut classes = Classes::new().bytes_as_text(bytes_as_text);
        for (place, text) in definitions {
            classes = classes
                .define(&text)
                .map_err(|why| layout_error(py, &place, why))?;
        }
        let seen = Arc::default();
        if let Some(paths) = classpath {
            let classpath = py.detach(|| Classpath::new(paths));
            let classpath = classpath.map_err(|why| layout_error(py, "classpath", why))?;
            classes = classes.source(Recorded {
                classpath,
                findings: Arc::clone(&seen),
            });
        }
        if let Some(findings) = findings {
            classes = classes.source(Replayed(findings));
        }
        classes
            .check()
            .map_err(|why| layout_error(py, "classes", why))?;

        let parse = |keyword, text: Option<&str>| {
            let parsed = text.map(|text| classes.parse(text)).transpose();
            parsed.map_err(|why| layout_error(py, keyword, why))
        };
        let (key, value) = (parse("key", key)?, parse("value", value)?);
        classes = key.iter().cloned().fold(classes, Classes::key);
        classes = value.iter().cloned().fold(classes, Classes::value);
        let options = classes
            .clone()
            .into_options(limits(max_record_size, max_depth)?);
        Ok(Self {
            options,
            classes,
            key,
            value,
            findings: seen,
        })
    }

    /// What the class path has given so far, for a process that does not have its jars.
    fn findings(&self) -> Findings {
        lock(&self.findings).clone()
    }
}

impl Decoding {
    pub fn reading(&self) -> ReaderOptions {
        ReaderOptions::new().decoding(self.options.clone())
    }
}

fn limits(max_record_size: Option<usize>, max_depth: Option<usize>) -> PyResult<Options> {
    let options = (max_record_size.into_iter()).fold(Options::new(), Options::sized_for_records);
    match max_depth {
        None => Ok(options),
        Some(depth @ 1..=256) => Ok(options.max_depth(depth)),
        Some(_) => Err(bad_argument("max_depth", "expected 1 to 256")),
    }
}

struct Recorded {
    classpath: Classpath,
    findings: Arc<Mutex<Findings>>,
}

impl ClassSource for Recorded {
    fn define(&self, class: &str) -> Result<Option<Layout>, LayoutError> {
        let answer = self.classpath.define(class);
        let finding = match &answer {
            Ok(layout) => layout.as_ref().map(|layout| (true, layout.to_string())),
            Err(why) => Some((false, why.to_string())),
        };
        lock(&self.findings).extend(finding.map(|finding| (class.into(), finding)));
        answer
    }
}

struct Replayed(Findings);

impl ClassSource for Replayed {
    fn define(&self, class: &str) -> Result<Option<Layout>, LayoutError> {
        match self.0.get(class) {
            None => Ok(None),
            Some((false, why)) => Err(LayoutError::new(why)),
            Some((true, layout)) => {
                let defined = Classes::new().define(&format!("{class} = {layout}"))?;
                Ok(defined
                    .definition(class)?
                    .map(|definition| definition.layout))
            }
        }
    }
}

/// The bytes of a class file or a DDL file, at a path or a URL.
#[pyfunction]
pub fn read_file(py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
    interruptibly(py, move || writable_io::fs::read(path))
}
