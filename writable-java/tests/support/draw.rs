//! Random values of a layout, as bytes, with the hashes that Java gives their parts.

use std::collections::HashMap;
use std::io::Write;

use fastrand::Rng;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use writable_core::Layout;
use writable_core::layout::{Condition, Count, Field, Integer, Literal, Operand, Tag};
use writable_java::{Classpath, Combination, FieldHash, HashFormula};

/// What a class needs of a field that no layout can say, by the field's name.
#[derive(Clone, Copy)]
pub enum Hint {
    Between(i64, i64),
    /// The string, or the class of an `instance`.
    Name(&'static str),
}

pub type Hints = fn(class: &str, field: &str) -> Option<Hint>;

/// A value, as far as conditions and hashes need it.
#[derive(Clone, Default)]
pub struct Drawn {
    is_null: bool,
    number: Option<i64>,
    boxed: Option<i32>,
    writable: Option<i32>,
    string: Option<i32>,
    parts: Vec<(String, Drawn)>,
}

pub struct Drawer<'a> {
    classpath: &'a Classpath,
    hints: Hints,
    rng: Rng,
    pub bytes: Vec<u8>,
    /// Whether values come from a few small ones, so that many are equal.
    is_crowded: bool,
    depth: usize,
    /// The classes that the layout itself defines.
    named: HashMap<String, Layout>,
    /// Whether the record goes on where it may end.
    goes_on: bool,
}

#[derive(Clone, Default)]
struct Scope {
    class: String,
    field: String,
    counts: Vec<String>,
    numbers: HashMap<String, i64>,
    version: i64,
    counts_down: bool,
}

impl Drawn {
    fn null() -> Self {
        Self {
            is_null: true,
            ..Self::default()
        }
    }

    fn hash(&self, hash: &FieldHash) -> Option<i32> {
        match hash {
            _ if self.is_null => Some(0),
            FieldHash::Identity => self.number.map(|x| x as i32),
            FieldHash::Boxed => self.boxed,
            FieldHash::Writable => self.writable,
            FieldHash::String => self.string,
            FieldHash::Arrays(each) => {
                let hashes: Option<Vec<_>> = self.parts.iter().map(|x| x.1.hash(each)).collect();
                hashes.map(|x| polynomial(1, x))
            }
        }
    }

    /// It is `None` if the hash of a nested class is not known.
    pub fn evaluate(&self, formula: &HashFormula) -> Option<i32> {
        formula
            .terms
            .iter()
            .try_fold(formula.constant, |all, term| {
                let field = self
                    .parts
                    .iter()
                    .find(|x| x.0 == term.field)
                    .filter(|_| !term.field.is_empty());
                let part = field
                    .map_or(self, |x| &x.1)
                    .hash(&term.hash)?
                    .wrapping_mul(term.factor);
                Some(match formula.combination {
                    Combination::Sum => all.wrapping_add(part),
                    Combination::Xor => all ^ part,
                })
            })
    }
}

fn polynomial(start: i32, parts: impl IntoIterator<Item = i32>) -> i32 {
    parts
        .into_iter()
        .fold(start, |sum, x| sum.wrapping_mul(31).wrapping_add(x))
}

fn fold_halves(bits: i64) -> i32 {
    (bits ^ bits >> 32) as i32
}

/// The names of the fields that other fields take their counts from.
fn counts(layout: &Layout) -> Vec<String> {
    let mut names: Vec<_> = layout.parts().into_iter().flat_map(counts).collect();
    if let Some(Count::Field(name)) = layout.count() {
        names.push(name);
    }
    names
}

fn definitions(layout: &Layout) -> Vec<(String, Layout)> {
    let mut all: Vec<_> = layout.parts().into_iter().flat_map(definitions).collect();
    if let Layout::Named(name, inner) = layout {
        all.push((name.clone(), (**inner).clone()));
    }
    all
}

impl Scope {
    fn operand(&self, operand: &Operand) -> i64 {
        self.numbers.get(&operand.field).unwrap_or(&0) & operand.mask.unwrap_or(-1)
    }

    fn holds(&self, condition: &Condition, goes_on: bool) -> bool {
        match condition {
            Condition::Compare(operand, comparison, number) => {
                comparison.holds(self.operand(operand), *number)
            }
            Condition::Since(version) | Condition::Until(version) if self.version == *version => {
                true
            }
            Condition::Since(version) => (self.version > *version) != self.counts_down,
            Condition::Until(version) => (self.version < *version) != self.counts_down,
            Condition::More => goes_on,
            Condition::All(all) => all.iter().all(|x| self.holds(x, goes_on)),
            Condition::Any(any) => any.iter().any(|x| self.holds(x, goes_on)),
        }
    }
}

/// Up to `count` different values of a layout that needs no other class. Some may be invalid.
pub fn values(layout: &Layout, count: usize) -> Vec<Vec<u8>> {
    let classpath = Classpath::default();
    let hints: Hints = |_, _| None;
    let scope = Scope {
        counts: counts(layout),
        ..Scope::default()
    };
    let values = (0..count).filter_map(|seed| {
        let mut drawer = Drawer::new(&classpath, hints, seed);
        drawer.named = definitions(layout).into_iter().collect();
        drawer.draw(layout, &scope).map(|_| drawer.bytes)
    });
    Vec::from_iter(std::collections::BTreeSet::from_iter(values))
}

impl<'a> Drawer<'a> {
    pub fn new(classpath: &'a Classpath, hints: Hints, seed: usize) -> Self {
        let mut rng = Rng::with_seed(seed as u64);
        Self {
            classpath,
            hints,
            goes_on: rng.bool(),
            rng,
            bytes: Vec::new(),
            is_crowded: !seed.is_multiple_of(4),
            depth: 0,
            named: HashMap::new(),
        }
    }

    fn deeper(&mut self, layout: &Layout, scope: &Scope) -> Option<Drawn> {
        self.depth += 1;
        let drawn = (self.depth < 24).then(|| self.draw(layout, scope))??;
        self.depth -= 1;
        Some(drawn)
    }

    /// Writes one of some encoded values.
    fn one_of(&mut self, values: &[&[u8]]) -> Drawn {
        self.bytes.extend(values[self.rng.usize(..values.len())]);
        Drawn::default()
    }

    /// It is `None` if the layout has a part that cannot be drawn.
    pub fn class(&mut self, class: &str) -> Option<Drawn> {
        let described = self.classpath.describe(class).ok()??;
        let scope = Scope {
            class: class.to_owned(),
            counts: counts(&described.layout),
            ..Scope::default()
        };
        let mut drawn = self.deeper(&described.layout, &scope)?;
        drawn.writable = described.hash.ok().and_then(|x| drawn.evaluate(&x));
        Some(drawn)
    }

    pub fn hash_of(drawn: &Drawn) -> Option<i32> {
        drawn.writable
    }

    fn number(&mut self, integer: Integer, (least, most): (i64, i64), scope: &Scope) -> Drawn {
        let any = match (self.hints)(&scope.class, &scope.field) {
            Some(Hint::Between(least, most)) => self.rng.i64(least..=most),
            _ if scope.counts.contains(&scope.field) => self
                .rng
                .i64(least.clamp(-1, 0).max(-i64::from(least == -1))..4),
            _ if self.is_crowded => self.rng.i64(-1..2),
            _ => integer.wrap(self.rng.i64(..) >> self.rng.u32(0..64)),
        };
        let number = if (least..=most).contains(&any) {
            any
        } else {
            self.rng.i64(least..=most)
        };
        self.write(integer, number);
        Drawn {
            number: Some(number),
            boxed: Some(fold_halves(number)),
            writable: Some(number as i32),
            ..Drawn::default()
        }
    }

    fn write(&mut self, integer: Integer, number: i64) {
        integer.write(number, &mut self.bytes).unwrap();
    }

    fn real(&mut self) -> f64 {
        let edges = [0.0, -0.0, f64::NAN, 1.5, f64::NEG_INFINITY];
        match self.is_crowded {
            true => edges[self.rng.usize(..edges.len())],
            false => (self.rng.f64() - 0.5) * 1e6,
        }
    }

    /// Writes a count for `wanted` elements, or gives the one that is fixed. `None` is null.
    fn count(&mut self, count: &Count, wanted: usize, scope: &Scope) -> Option<usize> {
        match count {
            Count::Nullable(integer) if self.rng.u8(..4) == 0 => {
                self.write(*integer, -1);
                return None;
            }
            Count::Prefix(integer) | Count::Nullable(integer) => {
                self.write(*integer, wanted as i64)
            }
            Count::Fixed(count) => return Some(*count),
            Count::Field(name) => {
                return Some(scope.numbers.get(name).map_or(0, |&x| x.max(0) as usize));
            }
            Count::While | Count::Rest | Count::Until(_) => {}
        }
        Some(wanted)
    }

    fn string(&mut self, scope: &Scope) -> String {
        // The last two are in one order as UTF-8, and in the other as UTF-16.
        let letters = ['a', 'B', 'é', '\u{ff5e}', '😀'];
        let length = self.rng.usize(..if self.is_crowded { 2 } else { 6 });
        match (self.hints)(&scope.class, &scope.field) {
            Some(Hint::Name(name)) => name.to_owned(),
            _ => (0..length)
                .map(|_| letters[self.rng.usize(..letters.len())])
                .collect(),
        }
    }

    fn put_bytes(&mut self, count: &Count, mut bytes: Vec<u8>, scope: &Scope) -> Option<Vec<u8>> {
        let length = self.count(count, bytes.len(), scope)?;
        if length != bytes.len() {
            bytes = (0..length).map(|_| self.rng.alphabetic() as u8).collect();
        }
        self.bytes.extend(&bytes);
        Some(bytes)
    }

    fn put_string(&mut self, layout: &Layout, count: &Count, text: &str, scope: &Scope) -> Drawn {
        let bytes = match layout {
            Layout::Utf | Layout::Utf8 => noak::MString::from(text).as_bytes().to_vec(),
            _ => text.into(),
        };
        let written = self.put_bytes(count, bytes.clone(), scope);
        written.map_or_else(Drawn::null, |written| Drawn {
            string: (written == bytes).then(|| polynomial(0, text.encode_utf16().map(i32::from))),
            writable: Some(polynomial(1, written.iter().map(|&x| i32::from(x as i8)))),
            parts: written
                .iter()
                .map(|&x| {
                    (
                        String::new(),
                        Drawn {
                            number: Some((x as i8).into()),
                            ..Drawn::default()
                        },
                    )
                })
                .collect(),
            ..Drawn::default()
        })
    }

    fn fields(&mut self, fields: &[Field], scope: &Scope) -> Option<Drawn> {
        let (mut scope, mut drawn) = (scope.clone(), Drawn::default());
        for field in fields {
            scope.field = field.name.clone().unwrap_or(scope.field);
            let value = self.draw(&field.layout, &scope)?;
            scope
                .numbers
                .extend(value.number.map(|x| (scope.field.clone(), x)));
            drawn.parts.push((scope.field.clone(), value));
        }
        Some(drawn)
    }

    fn counted(&mut self, layout: &Layout, count: &Count, scope: &Scope) -> Option<Drawn> {
        Some(match layout {
            Layout::Array(_) | Layout::Map(..) => {
                let wanted = self.rng.usize(..if self.depth > 3 { 2 } else { 4 });
                let Some(length) = self.count(count, wanted, scope) else {
                    return Some(Drawn::null());
                };
                let mut drawn = Drawn::default();
                for _ in 0..length {
                    self.bytes.extend((*count == Count::While).then_some(1));
                    for part in layout.parts() {
                        drawn.parts.push((String::new(), self.draw(part, scope)?));
                    }
                }
                self.bytes.extend(match count {
                    Count::While => Some(0),
                    Count::Until(end) => Some(*end),
                    _ => None,
                });
                drawn
            }
            Layout::Enum(names) => {
                let position = self.rng.usize(..names.len());
                let drawn = self.put_string(layout, count, &names[position], scope);
                Drawn {
                    number: Some(position as i64),
                    ..drawn
                }
            }
            Layout::Compressed(inner) | Layout::Sized(inner) => {
                let outer = std::mem::take(&mut self.bytes);
                let drawn = self.draw(inner, scope)?;
                let mut part = std::mem::replace(&mut self.bytes, outer);
                if let Layout::Compressed(_) = layout {
                    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
                    encoder.write_all(&part).unwrap();
                    part = encoder.finish().unwrap();
                }
                // Only an `int` just before the bytes is drawn as their length.
                if let Count::Field(_) = count {
                    self.bytes.truncate(self.bytes.len().checked_sub(4)?);
                    self.put_bytes(&Count::Prefix(Integer::Int), part, scope);
                } else {
                    self.put_bytes(count, part, scope);
                }
                drawn
            }
            _ => {
                let text = self.string(scope);
                self.put_string(layout, count, &text, scope)
            }
        })
    }

    fn draw(&mut self, layout: &Layout, scope: &Scope) -> Option<Drawn> {
        if let Some(count) = layout.count() {
            let plain = if let Layout::Counted(plain, _) = layout {
                plain
            } else {
                layout
            };
            return self.counted(plain, &count, scope);
        }
        let any = |x: &Integer| {
            (
                *x.range().start() as i64,
                (*x.range().end()).min(i64::MAX.into()) as i64,
            )
        };
        let nullable = Count::Nullable(Integer::Int);
        let hashes = |boxed, writable| Drawn {
            boxed: Some(boxed),
            writable: Some(writable),
            ..Drawn::default()
        };
        Some(match layout {
            Layout::Null => hashes(0, 0),
            Layout::Boolean => {
                let holds = self.rng.bool();
                self.bytes.push(holds.into());
                Drawn {
                    number: Some(holds.into()),
                    ..hashes(if holds { 1231 } else { 1237 }, (!holds).into())
                }
            }
            Layout::Integer(integer) | Layout::Delta(integer) => {
                self.number(*integer, any(integer), scope)
            }
            Layout::Meaning(integer, _) => self.number(*integer, (-1 << 40, 1 << 42), scope),
            Layout::Range(integer, least, most) => self.number(*integer, (*least, *most), scope),
            Layout::Constant(inner, Literal::Integer(number)) => {
                self.write(
                    if let Layout::Integer(integer) = **inner {
                        integer
                    } else {
                        Integer::Byte
                    },
                    *number,
                );
                Drawn {
                    number: Some(*number),
                    ..Drawn::default()
                }
            }
            Layout::Float => {
                let bits = (self.real() as f32).to_bits() as i32;
                self.write(Integer::Int, bits.into());
                hashes(bits, bits)
            }
            Layout::Double => {
                let bits = self.real().to_bits() as i64;
                self.write(Integer::Long, bits);
                hashes(fold_halves(bits), bits as i32)
            }
            Layout::UtilsString => self.counted(&Layout::Text, &nullable, scope)?,
            Layout::Utf8 => self.counted(layout, &Count::Prefix(Integer::Short), scope)?,
            Layout::Md5 | Layout::Uuid => Drawn {
                writable: None,
                ..self.counted(&Layout::Bytes, &Count::Fixed(16), scope)?
            },
            Layout::CompressedString | Layout::CompressedBytes => {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
                encoder.write_all(self.string(scope).as_bytes()).unwrap();
                self.put_bytes(&nullable, encoder.finish().unwrap(), scope);
                Drawn::default()
            }
            Layout::MapWritable | Layout::SortedMapWritable => {
                // No classes of its own, and one entry: the Text "k" and the IntWritable 7.
                self.bytes.extend(b"\0\0\0\0\x01\x8c\x01k\x85\0\0\0\x07");
                Drawn::default()
            }
            Layout::SqoopTimestamp => {
                let (seconds, nanos) =
                    (self.rng.i64(-2..2) << 30, self.rng.i64(0..3) * 123_456_789);
                self.write(Integer::Long, seconds * 1000 + nanos / 1_000_000);
                self.write(Integer::Int, nanos);
                Drawn::default()
            }
            Layout::HiveTimestamp => self.one_of(&[
                b"\0\0\0\x05",
                b"\x80\0\0\x05\x01",
                b"\xff\xff\xff\xff\xfe\xff",
            ]),
            Layout::HiveDecimal => {
                self.one_of(&[b"\0\x01\x07", b"\x01\x01\x46", b"\x02\x02\xfe\x01"])
            }
            Layout::Object => {
                self.one_of(&[b"\0\x03int\0\0\0\x07", b"\0\x10java.lang.String\0\x01a"])
            }
            Layout::PrimitiveArray => {
                self.one_of(&[b"\0\x03int\0\0\0\0", b"\0\x05short\0\0\0\x01\0\x07"])
            }
            Layout::EnumSet => self.one_of(&[b"\0\0\0\x01\0\x13java.time.DayOfWeek\0\x06MONDAY"]),
            Layout::Tuple => {
                self.one_of(&[b"\x01\x01\x20org.apache.hadoop.io.IntWritable\0\0\0\x07"])
            }
            Layout::Constant(_, Literal::Encoded(bytes)) => self.one_of(&[bytes]),
            Layout::TwoDArray(item) => {
                let sizes = Vec::from_iter((0..self.rng.u8(..3)).map(|_| self.rng.i64(0..3)));
                self.write(Integer::Int, sizes.len() as i64);
                sizes
                    .iter()
                    .for_each(|&size| self.write(Integer::Int, size));
                for _ in 0..sizes.iter().sum() {
                    self.draw(item, scope)?;
                }
                Drawn::default()
            }
            Layout::SqoopDecimal => {
                self.bytes.extend(
                    b"\0\0\0\x02\x01"
                        .iter()
                        .chain(&self.rng.i64(..).to_be_bytes()),
                );
                Drawn::default()
            }
            Layout::Option(inner) | Layout::Nullable(inner) => {
                let is_present = self.rng.u8(..3) > 0;
                self.bytes
                    .push((is_present == matches!(layout, Layout::Option(_))).into());
                if is_present {
                    self.draw(inner, scope)?
                } else {
                    Drawn::null()
                }
            }
            Layout::Struct(fields) => self.fields(fields, scope)?,
            Layout::Union(Tag::Prefix(integer), variants) => {
                let variant = &variants[if self.depth > 4 {
                    0
                } else {
                    self.rng.usize(..variants.len())
                }];
                self.write(*integer, variant.index);
                self.fields(&variant.fields, scope)?
            }
            Layout::Union(Tag::Field(tag), variants) => self.fields(
                &variants
                    .iter()
                    .find(|x| x.index == scope.operand(tag))?
                    .fields,
                scope,
            )?,
            Layout::Versioned(versions, inner) => {
                let (oldest, current) = (versions.oldest, versions.current);
                let version = self.rng.i64(oldest.min(current)..=oldest.max(current));
                (versions.integer.iter()).for_each(|&integer| self.write(integer, version));
                self.draw(
                    inner,
                    &Scope {
                        version,
                        counts_down: current < oldest,
                        ..scope.clone()
                    },
                )?
            }
            Layout::If(condition, inner, _)
                if scope.holds(
                    condition,
                    self.goes_on || !scope.class.is_empty() && self.depth > 1,
                ) =>
            {
                self.draw(inner, scope)?
            }
            Layout::If(_, _, Some(otherwise)) => self.draw(otherwise, scope)?,
            Layout::If(..) => Drawn::null(),
            Layout::Instance(name) => {
                if scope.class.is_empty() {
                    let count = name.count().unwrap_or(Count::Prefix(Integer::Short));
                    self.put_string(name, &count, "org.apache.hadoop.io.IntWritable", scope);
                    return self.draw(&Layout::Int, scope);
                }
                let Hint::Name(class) = (self.hints)(&scope.class, &scope.field)? else {
                    return None;
                };
                self.put_string(name, &name.count()?, class, scope);
                self.class(class)?
            }
            Layout::Named(_, inner) => self.deeper(inner, scope)?,
            Layout::Class(class) => match self.named.get(class).cloned() {
                Some(layout) => self.deeper(&layout, scope)?,
                None => self.class(class)?,
            },
            Layout::Default(inner, literal) => match (self.draw(inner, scope)?, literal) {
                (drawn, &Literal::Integer(number)) if drawn.is_null => Drawn {
                    number: Some(number),
                    ..drawn
                },
                (drawn, _) => drawn,
            },
            Layout::Descending(inner)
            | Layout::Uncompared(inner)
            | Layout::Bare(inner)
            | Layout::Ranked(inner, _)
            | Layout::Unordered(inner) => self.draw(inner, scope)?,
            _ => return None,
        })
    }
}
