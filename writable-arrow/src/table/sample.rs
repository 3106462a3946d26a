//! Finds the shapes of the keys and the values.

use std::collections::{BTreeMap, BTreeSet};

use writable_core::Layout;
use writable_io::Result;
use writable_io::records::RecordSource;
use writable_io::sequence_file::Header;
use writable_io::text::{Format, RecordFormat};
use writable_layout::Origin;

use super::inputs::Inputs;
use super::kind::RecordKind;
use super::{Half, Sample, TableOptions};
use crate::error::refused;
use crate::shape::{Gaps, Shape};

const MOST_FILES: usize = 16;

/// What some files or records were found to hold.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub halves: [Option<Finding>; 2],
    pub hints: BTreeSet<String>,
    /// The entries of the headers' metadata. One in which they differ has no value.
    pub metadata: BTreeMap<String, Option<String>>,
}

#[derive(Debug)]
pub(super) struct Finding {
    pub shape: Shape,
    /// The class and the layout, as far as they are known and all the files agree.
    pub names: [Option<String>; 2],
}

pub(super) fn of_files(inputs: &Inputs, options: &TableOptions) -> Result<Findings> {
    let (mut findings, files) = (Findings::default(), &inputs.files);
    if options.hive.is_some() {
        return Ok(findings);
    } else if files.is_empty() {
        return Err(refused("there are no files, so the columns are not known"));
    }
    let (count, records) = match options.sample {
        Sample::All => (files.len(), u64::MAX),
        Sample::Records(records) => (files.len().min(MOST_FILES), records),
    };
    let reading = options.reading().threads(1);
    for step in 0..count {
        // The last file is among them, since it is the likeliest to have a new field.
        let file = &files[step * (files.len() - 1) / (count - 1).max(1)];
        inputs.peek(file, &reading, |mut reader| {
            let kind = RecordKind::of_file(reader.header(), options)?;
            findings.add(
                &kind,
                &mut reader,
                records.div_ceil(count as u64),
                |_, _| Ok(()),
            )
        })?;
    }
    Ok(findings)
}

impl Findings {
    /// Adds the records' layouts and, if those leave anything open, up to `most` of the records,
    /// each of which `keep` is shown.
    pub fn add(
        &mut self,
        kind: &RecordKind,
        records: &mut impl RecordSource,
        most: u64,
        mut keep: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let RecordKind::Layouts(format) = kind else {
            return Ok(());
        };
        let RecordFormat { key, value } = &**format;
        let (formats, mut gaps) = ([key, value], [Gaps::default(); 2]);
        let mut shapes = [shape_of(key, &mut gaps[0])?, shape_of(value, &mut gaps[1])?];
        // A record that does not fit the catalogue's layout comes as bytes.
        let is_open =
            [0, 1].map(|at| gaps[at].scales || gaps[at].classes || formats[at].is_tentative());
        for _ in 0..if is_open.contains(&true) { most } else { 0 } {
            let Some(record) = records.next_record()? else {
                break;
            };
            keep(record.0, record.1)?;
            let record: [_; 2] = record.into();
            let mut open = (0..2).filter(|at| is_open[*at]);
            let observed = open.try_for_each(|at| {
                // Validate first, which records any unknown class inside a container.
                formats[at]
                    .validate(record[at])
                    .and_then(|()| formats[at].walk(record[at], &mut shapes[at].observer()))
                    .map_err(|error| Half::BOTH[at].blame(error))
            });
            observed.map_err(|error| records.locate_error(error))?;
        }

        let classes = records
            .file_header()
            .map(|header| [header.key_class(), header.value_class()]);
        // Packing would take a layout that gives only the keys' bytes for their order.
        let hides_order = key.origin() == Some(Origin::Stored)
            && key.layout().is_some_and(|layout| layout.order().is_ok())
            && (records.file_header()).is_some_and(|header| header.key_order().is_err());
        for (at, shape) in shapes.into_iter().enumerate() {
            let names: [Option<String>; 2] = [
                classes.map(|classes| classes[at].into()),
                formats[at]
                    .layout()
                    .map(|layout| match at == 0 && hides_order {
                        true => Layout::Unordered(Box::new(layout.layout().clone())).to_string(),
                        false => layout.to_string(),
                    }),
            ];
            if let [Some(class), None] = &names {
                let why = formats[at]
                    .problem()
                    .map(|why| format!(" ({why})"))
                    .unwrap_or_default();
                let half = Half::BOTH[at].word();
                self.hints.insert(format!("{class} has no layout{why}, so its column has its encoded bytes; give its fields with --{half}, --class or --classpath"));
            }
            if let Some(class) = formats[at].unknown_class_inside() {
                self.hints.insert(format!("{class} has no layout, so a map, tuple or object that holds it stays encoded; give its fields with --class or --classpath"));
            }
            match &mut self.halves[at] {
                None => self.halves[at] = Some(Finding { shape, names }),
                Some(found) => {
                    found.shape.merge(shape);
                    if found.names != names {
                        found.names = [None, None];
                    }
                }
            }
        }
        (records.file_header().into_iter()).for_each(|header| self.add_metadata(header));
        Ok(())
    }

    fn add_metadata(&mut self, header: &Header) {
        let text = |bytes| str::from_utf8(bytes).ok().map(String::from);
        let entries = header.metadata().iter();
        let entries = entries.filter_map(|(name, value)| Some((text(name)?, text(value))));
        let is_ours = |name: &str| {
            [Header::KEY_LAYOUT, Header::VALUE_LAYOUT, Header::KEY_ORDER].contains(&name)
        };
        for (name, value) in entries.filter(|(name, _)| !is_ours(name)) {
            let known = self.metadata.entry(name.clone()).or_insert(value.clone());
            if *known == value {
                continue;
            }
            *known = None;
            // An entry such as Avro's schema says what a class's bytes mean.
            for (half, found) in Half::BOTH.into_iter().zip(&mut self.halves) {
                if let Some(Finding {
                    names: [class, None],
                    ..
                }) = found
                    && class.take().is_some()
                {
                    let half = half.word();
                    self.hints.insert(format!("the files differ in their metadata entry {name:?}, so the bytes of their {half}s may mean different things; --source-column shows each row's file"));
                }
            }
        }
    }
}

/// The bytes of a class that is not known are kept as they are.
fn shape_of(format: &Format, gaps: &mut Gaps) -> Result<Shape> {
    let data_type = format
        .layout()
        .map(|layout| layout.data_type())
        .transpose()
        .map_err(refused)?;
    Ok(Shape::of(
        &data_type.unwrap_or(writable_layout::events::DataType::Bytes),
        gaps,
    ))
}
