use std::collections::BTreeSet;
use std::io::Read;
use std::{fmt, mem};

use writable_layout::LayoutOrder;

use super::{Report, Unchecked};
use crate::fs::DataFile;
use crate::order::Order;
use crate::scan::{Converter, Event, Outlet, SHARED_LIMIT, Scan};
use crate::sequence_file::{Compression, Header, ReaderOptions};
use crate::text::RecordFormat;
use crate::{Codec, ErrorKind, Result, map_file};

type Choice<T> = Box<dyn Fn(&DataFile, &Header) -> T + Send + Sync>;

/// Checks a file's framing and checksums, every record against its layout, and a MapFile's order
/// and index.
#[derive(Default)]
#[must_use]
pub struct Verifier {
    formats: Option<Choice<RecordFormat>>,
    order: Option<LayoutOrder>,
}

impl Verifier {
    /// A verifier that uses the classes and layouts in each file's header.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the layouts that a file's records are checked against.
    pub fn formats(
        mut self,
        choose: impl Fn(&DataFile, &Header) -> RecordFormat + Send + Sync + 'static,
    ) -> Self {
        self.formats = Some(Box::new(choose));
        self
    }

    /// The order that the keys of MapFiles must be in, in place of [`Header::key_order`].
    pub fn key_order(mut self, order: LayoutOrder) -> Self {
        self.order = Some(order);
        self
    }

    /// Checks the files of `scan` on its threads, and gives a report on each, in order.
    pub fn verify<R: Read + Send + 'static>(
        self,
        scan: Scan<R>,
    ) -> Result<impl Iterator<Item = Report> + use<R>> {
        let options = scan.reader_options().clone().threads(1);
        let events = scan.salvage(false).convert(move |file, header| {
            let order = || {
                self.order
                    .clone()
                    .or_else(|| header.key_order_with(&options.decoding).ok())
            };
            Ok(Checker {
                format: match &self.formats {
                    Some(choose) => choose(file, header),
                    None => RecordFormat::of_file(header, &options.decoding),
                },
                classes: [header.key_class(), header.value_class()].map(String::from),
                has_own_checksums: has_own_checksums(header),
                order: file
                    .map_file()
                    .and_then(|_| order())
                    .map(|order| Order::new(order, &options.decoding)),
                file: file.clone(),
                options: options.clone(),
            })
        })?;
        let mut unchecked = BTreeSet::new();
        Ok(events.filter_map(move |event| match event {
            Event::Batch(more) => {
                unchecked.extend(more);
                None
            }
            Event::Skipped(_) => unreachable!("the scan does not salvage"),
            Event::End(outcome) => Some(Report {
                outcome: *outcome,
                unchecked: mem::take(&mut unchecked).into_iter().collect(),
            }),
        }))
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}

/// Under record compression the keys are plain, and in zstd the checksum is optional.
fn has_own_checksums(header: &Header) -> bool {
    matches!(
        header.compression(),
        Ok(Compression::Block(Codec::Zlib | Codec::Gzip | Codec::Bzip2))
    )
}

struct Checker {
    format: RecordFormat,
    classes: [String; 2],
    has_own_checksums: bool,
    order: Option<Order>,
    file: DataFile,
    options: ReaderOptions,
}

impl Converter for Checker {
    type Batch = Vec<Unchecked>;

    #[inline]
    fn convert(&mut self, key: &[u8], value: &[u8], _: &mut Outlet<Self::Batch>) -> Result<()> {
        self.format.validate(key, value)
    }

    fn take_batch(&mut self) -> Result<Vec<Unchecked>> {
        let formats = [&self.format.key, &self.format.value].into_iter();
        let unknown =
            formats
                .zip(&self.classes)
                .filter_map(|(format, class)| match format.layout() {
                    Some(_) if format.misfit().is_some() => Some(&**class),
                    Some(_) => format.unknown_class_inside(),
                    None => Some(class),
                });
        Ok(unknown
            .map(|class| Unchecked::UnknownClass(class.to_owned()))
            .collect())
    }

    fn end_file(&mut self, outlet: &mut Outlet<Self::Batch>) -> Result<()> {
        let mut unchecked = Vec::new();
        if !(self.has_own_checksums || self.options.verify_checksums && self.file.has_checksums()) {
            unchecked.push(Unchecked::NoChecksum);
        }
        if let Some(path) = self.file.map_file() {
            let check =
                |options: &ReaderOptions| map_file::check(path, self.order.as_ref(), options);
            let frugal = self
                .options
                .clone()
                .max_record_len(self.options.limit().min(SHARED_LIMIT));
            let has_index = check(&frugal).or_else(|error| match error.kind() {
                ErrorKind::TooLarge { .. } => {
                    outlet.wait_for_turn().and_then(|()| check(&self.options))
                }
                _ => Err(error),
            })?;
            if !has_index {
                unchecked.push(Unchecked::NoIndex);
            } else if self.order.is_none() {
                unchecked.push(Unchecked::UnknownOrder(self.classes[0].clone()));
            }
        }
        outlet.send(unchecked, 0)
    }
}
