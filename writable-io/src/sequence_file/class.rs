use std::fmt;

use writable_layout::RuntimeLayout;

/// A name that was probably not meant as the class of a file's keys or values, since Hadoop could
/// not open the file.
///
/// ```
/// use writable_io::sequence_file::MistakenClass;
///
/// let mistake = MistakenClass::of("Text", None).unwrap();
/// assert_eq!(mistake.to_string(), "Hadoop has no class Text");
/// assert_eq!(mistake.meant(), Some("org.apache.hadoop.io.Text"));
/// assert!(MistakenClass::of("java.lang.String", None).is_some());
/// assert!(MistakenClass::of("com.example.Page", None).is_none());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MistakenClass<'a> {
    class: &'a str,
    meant: Option<&'static str>,
}

impl<'a> MistakenClass<'a> {
    /// The mistake, if `class` is a layout, a built-in class without its package, or one of Java's
    /// own. `layout` is the one that was given with it.
    pub fn of(class: &'a str, layout: Option<&RuntimeLayout>) -> Option<Self> {
        let meant = match class.parse().ok().as_ref().and_then(RuntimeLayout::class) {
            _ if RuntimeLayout::of_class(class).is_some() => return None,
            None if class.starts_with("java.") => layout.and_then(RuntimeLayout::class),
            meant => Some(meant?),
        };
        Some(Self { class, meant })
    }

    /// The built-in class that was probably meant.
    pub fn meant(&self) -> Option<&'static str> {
        self.meant
    }
}

impl fmt::Display for MistakenClass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class.starts_with("java.") {
            true => write!(f, "{} is not a Writable", self.class),
            false => write!(f, "Hadoop has no class {}", self.class),
        }
    }
}
