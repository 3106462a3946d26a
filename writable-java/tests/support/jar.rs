//! The classes in a jar.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use noak::AccessFlags;
use noak::reader::Class;

/// The name and the bytes of each class in a jar, by name.
pub fn class_files(jar: &Path) -> Vec<(String, Vec<u8>)> {
    let mut jar = zip::ZipArchive::new(File::open(jar).unwrap()).unwrap();
    let mut classes = Vec::new();
    for index in 0..jar.len() {
        let mut file = jar.by_index(index).unwrap();
        if let Some(name) = file
            .name()
            .strip_suffix(".class")
            .map(|x| x.replace('/', "."))
        {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).unwrap();
            classes.push((name, bytes));
        }
    }
    classes.sort();
    classes
}

/// Whether a class is concrete, and has a `readFields` of its own.
pub fn declares_read_fields(bytes: &[u8]) -> bool {
    let class = Class::new(bytes).unwrap();
    let text = |index| {
        class
            .pool()
            .get::<noak::reader::cpool::Utf8>(index)
            .unwrap()
            .content
    };
    let mut methods = class.methods().into_iter().map(Result::unwrap);
    !class.access_flags().contains(AccessFlags::ABSTRACT)
        && methods.any(|x| {
            text(x.name()) == "readFields" && text(x.descriptor()) == "(Ljava/io/DataInput;)V"
        })
}
