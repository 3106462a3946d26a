//! The names and the order of a table's columns.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, SchemaRef};
use indexmap::IndexMap;
use writable_io::Result;
use writable_io::fs::DataFile;

use super::sample::Findings;
use super::{HEADER_ENTRY, Half, Origin, TableOptions};
use crate::error::{listed, refused};

pub(super) fn build(
    options: &TableOptions,
    findings: &Findings,
    files: &[DataFile],
) -> Result<SchemaRef> {
    let (mut columns, mut metadata) = (Vec::new(), HashMap::new());
    for column in options.hive.iter().flat_map(|table| &table.columns) {
        columns.push((
            Origin::Field(Half::Value, column.name.clone()),
            column.kind.field(&column.name, options.forms),
        ));
    }
    for (half, finding) in Half::BOTH.into_iter().zip(&findings.halves) {
        let Some(finding) = finding else { continue };
        let names = half.metadata_keys().into_iter().zip(finding.names.clone());
        metadata.extend(names.filter_map(|(key, name)| Some((key.to_owned(), name?))));
        let labels = finding.shape.labels();
        if finding.names[1].is_some() && !labels.is_empty() {
            metadata.insert(half.labels_key().into(), labels.to_json().to_string());
        }
        match finding.shape.spread(options.forms) {
            Some(fields) => columns.extend(fields.iter().map(|field| spread(half, field))),
            None if finding.shape.is_nothing() => {}
            None => columns.push((
                Origin::Whole(half),
                finding.shape.field(half.word(), options.forms),
            )),
        }
    }
    let entries = findings.metadata.iter();
    metadata.extend(
        entries.filter_map(|(name, value)| Some((format!("{HEADER_ENTRY}{name}"), value.clone()?))),
    );
    columns.extend(partitions(options, files).map(|field| (Origin::Partition, field)));
    if let Some(name) = &options.source_column {
        if columns
            .iter()
            .any(|(_, field)| field.name().to_lowercase() == name.to_lowercase())
        {
            return Err(refused(format_args!(
                "there is a column {name} already; give the source column another name"
            )));
        }
        columns.push((Origin::SourceFile, Field::new(name, DataType::Utf8, true)));
    }
    Ok(Arc::new(Schema::new_with_metadata(
        without_clashes(columns),
        metadata,
    )))
}

/// A field that has only a position, such as `_0`, becomes `value_0`.
fn spread(half: Half, field: &Field) -> (Origin, Field) {
    let name = field.name();
    let is_position = name
        .strip_prefix('_')
        .is_some_and(|number| number.parse::<usize>().is_ok());
    let shown = if is_position {
        format!("{}{name}", half.word())
    } else {
        name.clone()
    };
    (
        Origin::Field(half, name.clone()),
        field.clone().with_name(shown),
    )
}

/// Those that the DDL declares come first. One that no directory gives is left out, unless the
/// table is empty.
fn partitions(options: &TableOptions, files: &[DataFile]) -> impl Iterator<Item = Field> {
    let mut found = IndexMap::new();
    for partition in files.iter().flat_map(DataFile::partitions) {
        found
            .entry(partition.name().to_lowercase())
            .or_insert(partition.name());
    }
    let declared = options.hive.iter().flat_map(|table| &table.partitions);
    let declared = declared.filter(|column| {
        files.is_empty() || found.shift_remove(&column.name.to_lowercase()).is_some()
    });
    let declared: Vec<_> = declared
        .map(|column| column.kind.field(&column.name, options.forms))
        .collect();
    declared.into_iter().chain(
        found
            .into_values()
            .map(|name| Field::new(name, DataType::Utf8, true)),
    )
}

/// Spark and DuckDB take names that differ only in letter case for the same.
fn without_clashes(columns: Vec<(Origin, Field)>) -> Vec<Field> {
    let mut uses = HashMap::<_, usize>::new();
    for (_, field) in &columns {
        *uses.entry(field.name().to_lowercase()).or_default() += 1;
    }
    let mut taken: HashSet<_> = uses.keys().cloned().collect();
    let renamed = columns.into_iter().map(|(origin, mut field)| {
        if let Some(half) = origin
            .half()
            .filter(|_| uses[&field.name().to_lowercase()] > 1)
        {
            let mut name = format!("{}_{}", half.word(), field.name());
            while !taken.insert(name.to_lowercase()) {
                name.push('_');
            }
            field.set_name(name);
        }
        origin.mark(field)
    });
    renamed.collect()
}

/// The columns with these names, and the source column.
pub(super) fn select(schema: SchemaRef, names: Option<&[String]>) -> Result<SchemaRef> {
    let Some(names) = names else {
        return Ok(schema);
    };
    let mut chosen = positions(&schema, names)?;
    let source = schema
        .fields()
        .iter()
        .position(|field| Origin::of(field) == Some(Origin::SourceFile));
    chosen.extend(source.filter(|source| !chosen.contains(source)));
    Ok(Arc::new(Schema::new(
        chosen
            .into_iter()
            .map(|at| schema.fields()[at].clone())
            .collect::<Vec<_>>(),
    )))
}

/// Finds columns by name. Letter case counts only where it tells two apart.
pub(crate) fn positions(schema: &Schema, names: &[String]) -> Result<Vec<usize>> {
    let all = || schema.fields().iter().map(|field| field.name().as_str());
    let mut positions = Vec::new();
    for name in names {
        let loosely = || all().position(|other| other.to_lowercase() == name.trim().to_lowercase());
        match all().position(|other| other == name).or_else(loosely) {
            Some(at) if positions.contains(&at) => {
                return Err(refused(format_args!("the column {name} is named twice")));
            }
            Some(at) => positions.push(at),
            None => {
                return Err(refused(format_args!(
                    "there is no column {name}; the columns are {}",
                    listed(all())
                )));
            }
        }
    }
    Ok(positions)
}
