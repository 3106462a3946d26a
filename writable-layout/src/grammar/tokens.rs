//! The tokens of a layout, and the steps that the parser takes over them.

use std::str::FromStr;

use super::{Result, words};
use crate::MAX_DEPTH;
use crate::error::{LayoutError, shown};

/// A word, a quoted name or one other character; empty at the end.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is_word(self) -> bool {
        self.text.starts_with(is_word_char)
    }

    /// The name that it spells, bare or in quotes.
    pub fn name(self) -> Option<String> {
        match self.is_word() {
            true => Some(self.text.into()),
            false => unquote(self.text),
        }
    }
}

pub(crate) fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$' | '-')
}

/// The size of the quoted name that opens `text`, or of all `text` if it is never closed.
fn quoted_len(text: &str) -> usize {
    let mut escaped = false;
    let close = text[1..].find(|character| {
        let closes = character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    });
    close.map_or(text.len(), |index| index + 2)
}

/// Undoes `{:?}` on a string.
fn unquote(quoted: &str) -> Option<String> {
    let mut characters = quoted.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut name = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            name.push(character);
            continue;
        }
        name.push(match characters.next()? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            '0' => '\0',
            'u' => {
                let (digits, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
                characters = rest.chars();
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
            }
            literal @ ('\\' | '"' | '\'') => literal,
            _ => return None,
        });
    }
    Some(name)
}

/// A number in decimal, or in hex after `0x`.
pub(super) fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => text.parse().ok(),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub position: usize,
    pub depth: usize,
    /// Whether a word that is not a built-in type is the name of a class.
    pub is_class: &'a dyn Fn(&str) -> bool,
    /// The text is a class file, whose errors give a line.
    pub is_file: bool,
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Token<'a> {
        let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
        let mut rest = self.text[self.position..].trim_start_matches(is_blank);
        while rest.starts_with('#') {
            rest = rest
                .trim_start_matches(|x| !matches!(x, '\n' | '\r'))
                .trim_start_matches(is_blank);
        }
        let len = match rest.chars().next() {
            None => 0,
            Some('"') => quoted_len(rest),
            Some(first) if is_word_char(first) => {
                rest.len() - rest.trim_start_matches(is_word_char).len()
            }
            Some(other) => other.len_utf8(),
        };
        Token {
            text: &rest[..len],
            start: self.text.len() - rest.len(),
        }
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = token.start + token.text.len();
        token
    }

    /// The text of the token that is `count` after the next.
    pub fn peek_past(mut self, count: usize) -> &'a str {
        (0..count).for_each(|_| _ = self.next());
        self.peek().text
    }

    /// Whether the next definition of a class file starts here.
    pub fn is_at_definition(&self) -> bool {
        self.is_file && self.depth == 0 && self.peek_past(1) == "="
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text.eq_ignore_ascii_case(text);
        if found {
            self.next();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    pub fn point(&self, error: LayoutError, token: Token<'_>) -> LayoutError {
        match self.is_file {
            true => error.at_line(self.text, token.start, token.text.len()),
            false => error.at(self.text, token.start, token.text.len()),
        }
    }

    pub fn expected(&self, what: &str) -> LayoutError {
        let token = self.peek();
        let error = LayoutError::bad(match token.text {
            "" => format!("expected {what}, found the end"),
            text => format!("expected {what}, found `{}`", shown(text)),
        });
        let hint = match token.text {
            "[" => Some("an array is written `array<int>`".into()),
            text if token.is_word() => words::did_you_mean(text, words::MODIFIERS.into_iter()),
            _ => None,
        };
        self.point(error, token).hint(hint)
    }

    pub fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.point(LayoutError::too_deep(), self.peek()));
        }
        Ok(())
    }

    /// Items between commas. A comma may follow the last.
    pub fn commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",")
            && !matches!(self.peek().text, "" | ")" | ">" | ";")
            && !self.is_at_definition()
        {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The next token, as `read` understands it.
    pub fn take<T>(&mut self, what: &str, read: impl FnOnce(Token<'a>) -> Option<T>) -> Result<T> {
        let value = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.next();
        Ok(value)
    }

    pub fn name(&mut self) -> Result<String> {
        self.take("a name", Token::name)
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.take(what, |token| token.text.parse().ok())
    }

    pub fn integer(&mut self, what: &str) -> Result<i64> {
        self.take(what, |token| integer(token.text))
    }
}
