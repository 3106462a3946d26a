//! Layouts from compiled classes. The ignored tests have the real classes judge them.

mod bad_jars;
#[path = "../support/draw.rs"]
#[allow(dead_code)]
mod draw;
#[path = "../support/jar.rs"]
mod jar;
mod judge;
mod libraries;
mod shapes;

use std::path::{Path, PathBuf};

use jar::{class_files, declares_read_fields};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
