use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use writable_io::Result;
use writable_io::fs::DataFile;
use writable_io::scan::Scan;

use super::convert::Place;
use super::kind::RecordKind;
use super::{BatchConverter, Batches, Plan};

/// The records that a Hadoop task gets for some bytes of one file. It is plain data, so that it
/// can be sent to another process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The file's path or URL.
    pub path: PathBuf,
    /// The bytes. Adjacent ranges give each record exactly once.
    pub range: Range<u64>,
    /// The name and the value of each partition directory above the file.
    pub partitions: Vec<(String, Option<String>)>,
}

impl Split {
    pub(super) fn all_of(file: &DataFile, bytes: u64) -> impl Iterator<Item = Self> {
        let size = file.size().unwrap_or(0);
        let count = size.div_ceil(bytes.max(1)).max(1);
        let len = size.div_ceil(count);
        let partitions = file
            .partitions()
            .iter()
            .map(|partition| (partition.name().into(), partition.value().map(Into::into)));
        (0..count).map(move |at| Self {
            path: file.path().into(),
            range: at * len..if at + 1 == count {
                u64::MAX
            } else {
                (at + 1) * len
            },
            partitions: partitions.clone().collect(),
        })
    }

    pub(super) fn open(&self, plan: Arc<Plan>) -> Result<Batches> {
        let range = self.range.clone();
        let scan = Scan::new([DataFile::named(&self.path)])
            .open_with(move |file, options| options.open_split(file, range.clone()));
        let (split, shared) = (self.clone(), plan.clone());
        Batches::start(plan, scan, move |_, header| {
            let partitions = split
                .partitions
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_deref()));
            let place = Place {
                path: Some(&split.path),
                partitions: partitions.collect(),
            };
            BatchConverter::new(
                &shared,
                RecordKind::of_file(header, &shared.options)?,
                &place,
            )
        })
    }
}
