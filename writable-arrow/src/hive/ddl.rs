//! `CREATE TABLE`, as far as it bears on the rows.

use std::collections::HashMap;

use writable_io::Result;

use super::tokens::{Token, Tokens};
use super::types::{HiveColumn, HiveType, check_names, separated};
use super::{HiveTable, RowFormat};
use crate::encoding::Charset;
use crate::error::refused;

/// The clauses of `ROW FORMAT DELIMITED`, and the properties that they set.
const DELIMITERS: [(&str, &str); 5] = [
    ("fields terminated by", "field.delim"),
    ("escaped by", "escape.delim"),
    ("collection items terminated by", "collection.delim"),
    ("map keys terminated by", "mapkey.delim"),
    ("null defined as", "serialization.null.format"),
];
const TABLE_KINDS: [&str; 5] = [
    "or replace",
    "temporary",
    "transactional",
    "external",
    "managed",
];
const CONSTRAINTS: [&str; 5] = [
    "constraint",
    "primary key",
    "foreign key",
    "unique (",
    "check (",
];
const COLUMN_SUFFIXES: [&str; 9] = [
    "comment",
    "not",
    "null",
    "default",
    "constraint",
    "primary",
    "unique",
    "references",
    "check",
];

type Properties = HashMap<String, String>;

pub(super) fn parse_columns(text: &str) -> Result<HiveTable> {
    let tokens = &mut Tokens::new(text)?;
    if skip_create_table(tokens) {
        return parse_statement(text);
    }
    let has_parentheses = tokens.skip("(");
    let columns = columns(tokens)?;
    if has_parentheses {
        tokens.expect(")")?;
    }
    if tokens.peek().is_some() {
        return Err(tokens.expected("`,`"));
    }
    check_names(tokens, &columns)?;
    Ok(HiveTable {
        columns,
        partitions: Vec::new(),
        format: RowFormat::default(),
    })
}

pub(super) fn parse_statement(text: &str) -> Result<HiveTable> {
    let tokens = &mut Tokens::new(text)?;
    if !find_create_table(tokens) {
        let cause = if text.contains('\0') {
            "; if the text is UTF-16, save it as UTF-8"
        } else {
            ""
        };
        return Err(refused(format_args!(
            "there is no CREATE TABLE statement{cause}"
        )));
    }
    let table = table(tokens)?;
    if find_create_table(tokens) {
        return Err(
            tokens.error("this is a second CREATE TABLE; keep only that of the table to read")
        );
    }
    Ok(table)
}

fn find_create_table(tokens: &mut Tokens) -> bool {
    while tokens.peek().is_some() {
        // The command that printed the statement may have been copied with it.
        if !tokens.skip("show create table") {
            if skip_create_table(tokens) {
                return true;
            }
            tokens.advance();
        }
    }
    false
}

fn skip_create_table(tokens: &mut Tokens) -> bool {
    tokens.skip("create") && {
        while TABLE_KINDS.iter().any(|kind| tokens.skip(kind)) {}
        tokens.skip("table")
    }
}

fn table(tokens: &mut Tokens) -> Result<HiveTable> {
    tokens.skip("if not exists");
    while !tokens.skip("(") {
        if tokens.peek().is_none() || ["like", "as", ";"].iter().any(|word| tokens.skip(word)) {
            return Err(tokens.error(
                "the statement does not list its columns; use the output of SHOW CREATE TABLE",
            ));
        }
        tokens.advance();
    }
    let mut columns = columns(tokens)?;
    tokens.expect(")")?;

    let (mut partitions, mut of_serde, mut of_table) =
        (Vec::new(), Properties::new(), Properties::new());
    while tokens.peek().is_some() && !tokens.skip(";") {
        if tokens.skip("partitioned by (") {
            partitions = separated(tokens, |tokens| partition(tokens, &mut columns))?;
            tokens.expect(")")?;
        } else if let Some((_, name)) = DELIMITERS.iter().find(|(phrase, _)| tokens.skip(phrase)) {
            of_serde.insert((*name).into(), tokens.text()?);
        } else if tokens.skip("serdeproperties (") || tokens.skip("options (") {
            properties(tokens, &mut of_serde)?;
        } else if tokens.skip("tblproperties (") {
            properties(tokens, &mut of_table)?;
        } else if tokens.skip("row format serde") {
            check_serde(&tokens.text()?).map_err(|why| tokens.error(why))?;
        } else if tokens.skip("terminated") {
            // Each record is a row, so the lines' delimiter does not matter; any other must not be missed.
            return Err(tokens
                .error("TERMINATED BY must follow FIELDS, COLLECTION ITEMS, MAP KEYS or LINES"));
        } else if skip_create_table(tokens) {
            return Err(
                tokens.error("this is a second CREATE TABLE; keep only that of the table to read")
            );
        } else if !tokens.skip("lines terminated by") && tokens.peek().is_some() {
            tokens.skip_group()?;
        }
    }
    check_names(tokens, columns.iter().chain(&partitions))?;
    if columns.is_empty() {
        return Err(tokens.error("the table has only partition columns"));
    }
    of_serde.extend(of_table);
    Ok(HiveTable {
        columns,
        partitions,
        format: row_format(&of_serde)?,
    })
}

fn columns(tokens: &mut Tokens) -> Result<Vec<HiveColumn>> {
    let listed = separated(tokens, |tokens| {
        match CONSTRAINTS.iter().find(|phrase| tokens.skip(phrase)) {
            Some(phrase) => {
                if phrase.ends_with('(') {
                    while !tokens.skip(")") {
                        tokens.skip_group()?;
                    }
                }
                skip_rest_of_column(tokens).map(|()| None)
            }
            None => {
                let column = HiveColumn::parse(tokens, 1)?;
                skip_suffixes(tokens).map(|()| Some(column))
            }
        }
    })?;
    let columns: Vec<_> = listed.into_iter().flatten().collect();
    if columns.is_empty() {
        return Err(tokens.error("there are no columns"));
    }
    Ok(columns)
}

/// Passes a comment and constraints. Any other word is left, since a comma may be missing before it.
fn skip_suffixes(tokens: &mut Tokens) -> Result<()> {
    if tokens.skip("comment") {
        tokens.text()?;
    }
    match COLUMN_SUFFIXES.iter().any(|word| tokens.skip(word)) {
        true => skip_rest_of_column(tokens),
        false => Ok(()),
    }
}

fn skip_rest_of_column(tokens: &mut Tokens) -> Result<()> {
    while !matches!(tokens.peek(), None | Some(Token::Sign(',' | ')'))) {
        tokens.skip_group()?;
    }
    Ok(())
}

/// Hive gives a partition column its type here. Spark names one of the table's columns.
fn partition(tokens: &mut Tokens, columns: &mut Vec<HiveColumn>) -> Result<HiveColumn> {
    let name = tokens.name("a partition column")?;
    let column = if matches!(tokens.peek(), Some(Token::Sign(',' | ')'))) {
        let at = columns
            .iter()
            .position(|column| column.name.eq_ignore_ascii_case(&name));
        columns.remove(at.ok_or_else(|| {
            tokens.error(format_args!("the partition column `{name}` has no type"))
        })?)
    } else {
        HiveColumn {
            name,
            kind: HiveType::parse(tokens, 1)?,
        }
    };
    if column.kind.is_nested() {
        return Err(tokens.error("a partition column must be of a primitive type"));
    }
    skip_suffixes(tokens).map(|()| column)
}

fn properties(tokens: &mut Tokens, properties: &mut Properties) -> Result<()> {
    while !tokens.skip(")") {
        let mut name = tokens.name("a property's name")?;
        while tokens.skip(".") {
            name = format!("{name}.{}", tokens.name("a property's name")?);
        }
        tokens.skip("=");
        let value = tokens
            .text()
            .or_else(|_| tokens.name("a property's value"))?;
        // A name is case-sensitive in Hive.
        properties.insert(name, value);
        tokens.skip(",");
    }
    Ok(())
}

fn check_serde(class: &str) -> Result<(), String> {
    match class.rsplit('.').next() {
        Some("LazySimpleSerDe") => Ok(()),
        _ => Err(format!(
            "the table's SerDe is {class}, and only the rows of LazySimpleSerDe can be read"
        )),
    }
}

fn row_format(properties: &Properties) -> Result<RowFormat> {
    let get = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| properties.get(*name))
            .map(String::as_str)
    };
    let is = |name, word: &str| get(&[name]).is_some_and(|value| value.eq_ignore_ascii_case(word));
    get(&["serde"])
        .map_or(Ok(()), check_serde)
        .map_err(refused)?;
    if let Some(formats) = get(&["timestamp.formats"]) {
        return Err(refused(format_args!(
            "timestamp.formats ({formats}) is not supported; remove it, and declare those columns as strings"
        )));
    }
    for name in ["skip.header.line.count", "skip.footer.line.count"] {
        if get(&[name]).is_some_and(|count| count.trim() != "0") {
            return Err(refused(format_args!(
                "{name} is not supported; remove it to read those records as rows"
            )));
        }
    }

    let mut format = RowFormat::default();
    // Hive misspelt the second until version 3.
    let names: [&[&str]; 3] = [
        &["field.delim", "serialization.format"],
        &["collection.delim", "colelction.delim"],
        &["mapkey.delim"],
    ];
    for (separator, names) in format.separators.iter_mut().zip(names) {
        *separator = get(names).and_then(delimiter).unwrap_or(*separator);
    }
    format.escape = get(&["escape.delim"]).map(|text| delimiter(text).unwrap_or(b'\\'));
    if let Some(null) = get(&["serialization.null.format"]) {
        format.null = null.into();
    }
    format.last_column_takes_rest = is("serialization.last.column.takes.rest", "true");
    format.is_base64 = !is("hive.serialization.decode.binary.as.base64", "false");
    if let Some(label) = get(&["serialization.encoding"]) {
        let encoding = Charset::named(label)
            .ok_or_else(|| refused(format_args!("the encoding {label} is not supported")))?;
        format.encoding =
            Some(encoding).filter(|encoding| *encoding != Charset::Other(encoding_rs::UTF_8));
    }
    Ok(format)
}

/// Hive takes a number as the byte with that value, and any other text as its first character.
fn delimiter(text: &str) -> Option<u8> {
    let first = || text.encode_utf16().next().map(|unit| unit as u8);
    text.parse().ok().map(i8::cast_unsigned).or_else(first)
}
