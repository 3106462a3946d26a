//! The name of a Java class.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem;
use std::ops::Deref;
use std::sync::Arc;

use writable_core::{Error, ErrorKind, Result, Writable, modified_utf8};

use crate::builtin::Builtin;

/// What Java's `Class.getName` gives, such as `com.example.Outer$Inner`. It is cheap to clone.
#[derive(Clone)]
pub struct ClassName(Name);

#[derive(Clone)]
enum Name {
    Static(&'static str),
    Shared(Arc<str>),
}

impl ClassName {
    /// A name that is known when the program is compiled.
    #[inline]
    pub const fn from_static(name: &'static str) -> Self {
        Self(Name::Static(name))
    }

    /// The class of `T`. A type without one does not compile.
    pub const fn of<T: Writable + ?Sized>() -> Self {
        const {
            Self::from_static(
                T::CLASS.expect("this type needs `#[writable(class = \"com.example.Name\")]`"),
            )
        }
    }

    /// The name.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Name::Static(name) => name,
            Name::Shared(name) => name,
        }
    }

    /// Whether a class could have this name: words between dots, none of which starts with a digit.
    ///
    /// A word has letters, digits, `_`, `$`, the `-` of other JVM languages, and whatever is beyond
    /// ASCII and is not a control character, a space or U+FFFD, which stands for damaged bytes.
    ///
    /// ```
    /// use writable_std::ClassName;
    ///
    /// assert!(["com.example.Outer$1", "_a.B", "$B"].into_iter().all(ClassName::is_valid));
    /// assert!(!["", "a..B", "a.B c", "7"].into_iter().any(ClassName::is_valid));
    /// ```
    pub fn is_valid(name: &str) -> bool {
        let mut starts_word = true;
        let is_next = |c: char| {
            let was_start = mem::replace(&mut starts_word, c == '.');
            match c {
                'a'..='z' | 'A'..='Z' | '_' | '$' => true,
                '0'..='9' | '-' | '.' => !was_start,
                '\0'..='\x7f' | char::REPLACEMENT_CHARACTER => false,
                _ => !c.is_control() && !c.is_whitespace(),
            }
        };
        name.chars().all(is_next) && !starts_word
    }

    /// A name from the input, which may be an array's. One that no class could have is an error:
    /// it shows that the bytes are not what they were taken for.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if let Some(builtin) = Builtin::named(bytes) {
            return Ok(Self::from_static(builtin.class()));
        }
        let possible = |name: &&str| match name.strip_prefix('[') {
            Some(array) => Self::is_valid(array.trim_start_matches('[').trim_end_matches(';')),
            None => Self::is_valid(name),
        };
        // `writeUTF` and `UTF8` spell a letter above U+FFFF as two surrogates.
        let modified = || {
            let name = modified_utf8::decode(bytes, 0).ok()?;
            (*modified_utf8::encode(&name) == *bytes).then_some(name)
        };
        let name = str::from_utf8(bytes).ok().map(Cow::from).or_else(modified);
        let name = name.as_deref().filter(possible);
        name.map(Self::from).ok_or_else(|| unknown_class(bytes))
    }
}

#[cold]
pub(crate) fn unknown_class(name: &[u8]) -> Error {
    const SHOWN_LEN: usize = 300;

    let shown = String::from_utf8_lossy(&name[..name.len().min(SHOWN_LEN)]);
    ErrorKind::UnknownClass(shown.into_owned()).into()
}

impl From<&str> for ClassName {
    fn from(name: &str) -> Self {
        Self(Name::Shared(name.into()))
    }
}

impl From<String> for ClassName {
    fn from(name: String) -> Self {
        Self(Name::Shared(name.into()))
    }
}

impl Deref for ClassName {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for ClassName {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for ClassName {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self == other.as_str()
    }
}

impl PartialEq<str> for ClassName {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        std::ptr::eq(self.as_str(), other) || self.as_str() == other
    }
}

impl PartialEq<&str> for ClassName {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Eq for ClassName {}

impl Hash for ClassName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
