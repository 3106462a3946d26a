//! From text to a [`Layout`]: the inverse of its `Display`.

mod condition;
mod tokens;
mod words;

use std::collections::HashSet;

use writable_core::Layout;
use writable_core::layout::{
    Count, Field, Integer, Literal, Meaning, Tag, TimeUnit, Variant, Versions,
};

pub(crate) use tokens::is_word_char;
use tokens::{Parser, Token, integer};
use words::Generic;
pub use words::did_you_mean;

use crate::error::{LayoutError, shown};
use crate::text::hex;

type Result<T> = std::result::Result<T, LayoutError>;

/// How many bytes the text of a layout may take.
const MAX_TEXT_LEN: usize = 64 << 10;
const MAX_FILE_LEN: usize = 16 << 20;

/// `is_class` says whether a word that is not a built-in type is the name of a class.
pub(crate) fn parse(text: &str, is_class: &dyn Fn(&str) -> bool) -> Result<Layout> {
    let mut parser = Parser::new(text, false)?;
    let named = parser.named_classes();
    let is_class = |name: &str| named.contains(name) || is_class(name);
    parser.is_class = &is_class;
    let layout = parser.layout()?;
    match parser.peek().text {
        "" => Ok(layout),
        _ => Err(parser.expected("`,` or the end")),
    }
}

/// The classes of a class file, with their layouts.
pub(crate) fn parse_definitions(text: &str) -> Result<Vec<(String, Layout)>> {
    let mut parser = Parser::new(text, true)?;
    let named = parser.named_classes();
    // Another file or a jar may define it.
    let is_class = |name: &str| {
        named.contains(name) || name.contains(['.', '$']) || name.starts_with(char::is_uppercase)
    };
    parser.is_class = &is_class;
    let mut definitions = Vec::new();
    while !parser.peek().text.is_empty() {
        if !parser.is_at_definition() {
            return Err(parser.expected(match definitions.is_empty() {
                true => "a definition, such as `com.example.Point = x:int,y:int`",
                false => "`,` or the next definition",
            }));
        }
        let class = parser.name()?;
        parser.next();
        definitions.push((class, parser.layout()?));
    }
    Ok(definitions)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, is_file: bool) -> Result<Self> {
        let limit = if is_file { MAX_FILE_LEN } else { MAX_TEXT_LEN };
        if text.len() > limit {
            return Err(LayoutError::bad(format_args!(
                "longer than the limit of {limit} bytes"
            )));
        }
        Ok(Self {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            position: 0,
            depth: 0,
            is_class: &|_| false,
            is_file,
        })
    }

    /// The classes that the text defines, which may be used before that.
    fn named_classes(mut self) -> HashSet<&'a str> {
        let (mut named, mut last) = (HashSet::new(), ["", ""]);
        loop {
            match self.next().text {
                "" => return named,
                "=" if self.is_file => named.extend([last[1]]),
                next => {
                    named.extend(
                        (last[0].eq_ignore_ascii_case("class") && last[1] == "<").then_some(next),
                    );
                    last = [last[1], next];
                }
            }
        }
    }

    /// Fields with no parentheses round them. One without a name is just its type.
    fn layout(&mut self) -> Result<Layout> {
        let mut fields = self.commas(Self::field)?;
        Ok(match fields[..] {
            [Field { name: None, .. }] => fields.remove(0).layout,
            _ => Layout::Struct(fields),
        })
    }

    fn boxed(&mut self) -> Result<Box<Layout>> {
        self.layout().map(Box::new)
    }

    /// What follows an opening parenthesis.
    fn enclosed_fields(&mut self) -> Result<Vec<Field>> {
        if self.eat(")") {
            return Ok(Vec::new());
        }
        let fields = self.commas(Self::field)?;
        self.expect(")").map(|()| fields)
    }

    fn field(&mut self) -> Result<Field> {
        let mut name = None;
        if self.peek_past(1) == ":" {
            name = Some(self.name()?);
            self.next();
        }
        let layout = self.item()?;
        Ok(Field { name, layout })
    }

    /// A type, and the words after it that say when it is there and how it is ordered.
    fn item(&mut self) -> Result<Layout> {
        let depth = self.depth;
        self.deeper()?;
        let mut layout = self.bare_type()?;
        loop {
            let inner = Box::new(layout);
            layout = if self.eat("desc") {
                Layout::Descending(inner)
            } else if self.eat("asc") {
                *inner
            } else if self.eat("no_compare") {
                Layout::Uncompared(inner)
            } else if self.eat("unordered") {
                Layout::Unordered(inner)
            } else if self.eat("bare") {
                Layout::Bare(inner)
            } else if self.eat("order") {
                Layout::Ranked(inner, self.number("a rank")?)
            } else if self.eat("default") {
                Layout::Default(inner, self.literal()?)
            } else if let Some(condition) = self.guard()? {
                Layout::If(condition, inner, self.otherwise()?)
            } else {
                self.depth = depth;
                return Ok(*inner);
            };
            self.deeper()?;
        }
    }

    /// What follows `else`, which may have conditions of its own. Other words are left for the whole.
    fn otherwise(&mut self) -> Result<Option<Box<Layout>>> {
        if !self.eat("else") {
            return Ok(None);
        }
        self.deeper()?;
        let mut layout = Box::new(self.bare_type()?);
        while let Some(condition) = self.guard()? {
            self.deeper()?;
            layout = Box::new(Layout::If(condition, layout, self.otherwise()?));
        }
        Ok(Some(layout))
    }

    fn bare_type(&mut self) -> Result<Layout> {
        if self.eat("(") {
            return self.enclosed_fields().map(Layout::Struct);
        } else if self.eat("{") {
            let layout = self.item()?;
            return self.expect("}").map(|()| layout);
        } else if !self.peek().is_word() {
            return self.take("a type", Token::name).map(Layout::Class);
        }
        let word = self.next();
        let has_arguments = self.peek().text == "<";
        let name = shown(word.text);
        let error = match (words::simple(word.text), words::generic(word.text)) {
            (_, Some((generic, _))) if has_arguments => return self.arguments(generic),
            (Some(layout), _) if !has_arguments => return Ok(layout),
            (Some(layout), _) if layout.count().is_some() => {
                self.next();
                let layout = layout.counted(self.count()?);
                return self.expect(">").map(|()| layout);
            }
            (Some(_), _) => LayoutError::bad(format_args!("`{name}` takes no arguments")),
            (None, _) if !has_arguments && (self.is_class)(word.text) => {
                return Ok(Layout::Class(word.text.into()));
            }
            (None, Some((_, example))) => {
                LayoutError::bad(format_args!("`{name}` lacks its arguments"))
                    .hint(Some(format!("an example is `{example}`")))
            }
            (None, None) => {
                let following = self.peek().text;
                let is_type =
                    words::simple(following).is_some() || words::generic(following).is_some();
                let hint = match is_type {
                    true => Some(format!("a field is written `{name}:{following}`")),
                    false => words::hint(word.text),
                };
                LayoutError::bad(format_args!("unknown type `{name}`")).hint(hint)
            }
        };
        Err(self.point(error, word))
    }

    fn arguments(&mut self, generic: Generic) -> Result<Layout> {
        self.expect("<")?;
        let mut layout = match generic {
            Generic::Array => Layout::Array(self.boxed()?),
            Generic::List => Layout::Array(self.boxed()?).counted(Count::Prefix(Integer::VInt)),
            Generic::TwoDArray => Layout::TwoDArray(self.boxed()?),
            Generic::Option => Layout::Option(self.boxed()?),
            Generic::Nullable => Layout::Nullable(self.boxed()?),
            Generic::Compressed => Layout::Compressed(self.boxed()?),
            Generic::Sized => Layout::Sized(self.boxed()?),
            Generic::Instance => Layout::Instance(self.boxed()?),
            Generic::Map => Layout::Map(Box::new(self.first(Self::item)?), Box::new(self.item()?)),
            Generic::Version => Layout::Versioned(self.first(Self::versions)?, self.boxed()?),
            Generic::Class => Layout::Named(self.first(Self::name)?, self.boxed()?),
            Generic::Const => Layout::Constant(Box::new(self.first(Self::item)?), self.literal()?),
            Generic::Enum => Layout::Enum(self.commas(Self::name)?),
            Generic::Union => self.union()?,
            Generic::Delta => Layout::Delta(self.integer_type()?),
            Generic::Date => Layout::Meaning(self.integer_type()?, Meaning::Date),
            Generic::Decimal => Layout::Meaning(
                self.first(Self::integer_type)?,
                Meaning::Decimal(self.number("a scale from 0 to 255")?),
            ),
            Generic::Timestamp => {
                let number = self.first(Self::integer_type)?;
                let unit = self.take("`s`, `ms`, `us` or `ns`", |token| {
                    (TimeUnit::ALL.into_iter())
                        .find(|unit| unit.word().eq_ignore_ascii_case(token.text))
                })?;
                Layout::Meaning(number, Meaning::Timestamp(unit))
            }
            Generic::Range => {
                let number = self.first(Self::integer_type)?;
                let (least, most) = self.span("a range, such as `0..15`")?;
                Layout::Range(number, least, most)
            }
        };
        if generic != Generic::List && layout.count().is_some() && self.eat(";") {
            layout = layout.counted(self.count()?);
        }
        self.expect(">").map(|()| layout)
    }

    /// An argument, and the comma after it.
    fn first<T>(&mut self, argument: fn(&mut Self) -> Result<T>) -> Result<T> {
        let value = argument(self)?;
        self.expect(",").map(|()| value)
    }

    fn integer_type(&mut self) -> Result<Integer> {
        self.take("a kind of integer, such as `long`", |token| {
            words::integer(token.text)
        })
    }

    /// `3` or `1..3`, with any spaces.
    fn span(&mut self, what: &str) -> Result<(i64, i64)> {
        let (mut ahead, mut text) = (*self, String::new());
        while ahead.peek().is_word()
            && (text.is_empty() || text.ends_with('.') || ahead.peek().text.starts_with('.'))
        {
            text += ahead.next().text;
        }
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        let span = integer(first)
            .zip(integer(last))
            .ok_or_else(|| self.expected(what))?;
        *self = ahead;
        Ok(span)
    }

    fn versions(&mut self) -> Result<Versions> {
        let (integer, what) = if self.eat("fit") {
            self.expect(",")?;
            (None, "versions, such as `1..2`")
        } else if words::integer(self.peek().text).is_some() {
            (Some(self.first(Self::integer_type)?), "a version")
        } else {
            (Some(Integer::UnsignedByte), "a version from 0 to 255")
        };
        let before = *self;
        let (oldest, current) = self.span(what)?;
        match [oldest, current].map(|x| integer.is_none_or(|kind| kind.range().contains(&x.into())))
        {
            [true, true] => Ok(Versions {
                integer,
                oldest,
                current,
            }),
            _ => Err(before.expected(what)),
        }
    }

    fn count(&mut self) -> Result<Count> {
        let token = self.peek();
        Ok(if self.eat("*") {
            Count::Rest
        } else if self.eat("while") {
            Count::While
        } else if self.eat("until") {
            Count::Until(self.take("a byte", |token| integer(token.text)?.try_into().ok())?)
        } else if words::integer(token.text).is_some() {
            let prefix = self.integer_type()?;
            if self.eat("?") {
                Count::Nullable(prefix)
            } else {
                Count::Prefix(prefix)
            }
        } else if token
            .text
            .starts_with(|first: char| first.is_ascii_digit() || first == '-')
        {
            Count::Fixed(self.number("a count")?)
        } else {
            Count::Field(self.take("a count", Token::name)?)
        })
    }

    fn literal(&mut self) -> Result<Literal> {
        const WHAT: &str = r#"a number, `true`, `false` or hex"...""#;

        if self.eat("hex") {
            return self.take("hex digits in quotes", |token| {
                let (digits, mut bytes) = (token.name().filter(|_| !token.is_word())?, Vec::new());
                hex::append_decoded(&mut bytes, &digits)
                    .ok()
                    .map(|()| Literal::Encoded(bytes))
            });
        }
        let flag = |text: &str| text.to_lowercase().parse::<bool>().ok().map(i64::from);
        self.take(WHAT, |token| integer(token.text).or(flag(token.text)))
            .map(Literal::Integer)
    }

    fn union(&mut self) -> Result<Layout> {
        let mut tag = Tag::BYTE;
        if matches!(self.peek_past(1), ";" | "&") {
            tag = match words::integer(self.peek().text) {
                Some(_) => Tag::Prefix(self.integer_type()?),
                None => Tag::Field(self.operand()?),
            };
            self.expect(";")?;
        }
        let is_byte = tag == Tag::BYTE;
        let fits = |index: &i64| !is_byte || u8::try_from(*index).is_ok();
        let mut next_index = Some(0);
        let variants = self.commas(|parser| {
            let index = match next_index {
                Some(index) if parser.peek_past(1) != "=" => index,
                _ => {
                    let what = if is_byte {
                        "an index from 0 to 255"
                    } else {
                        "an index"
                    };
                    let index = parser.take(what, |token| integer(token.text).filter(fits))?;
                    parser.expect("=").map(|()| index)?
                }
            };
            next_index = index.checked_add(1).filter(fits);
            let name = parser.name()?;
            let fields = if parser.eat("(") {
                parser.enclosed_fields()?
            } else {
                Vec::new()
            };
            Ok(Variant {
                index,
                name,
                fields,
            })
        })?;
        Ok(Layout::Union(tag, variants))
    }
}
