//! Whether the sources of a sort or a merge hold the same kind of records.

use crate::Result;
use crate::records::{RecordSource, RecordTypes};
use crate::sequence_file::Agreement;

/// What is known of the records so far.
#[derive(Clone)]
pub(super) struct Inputs {
    pub types: RecordTypes,
    pub files: Agreement,
}

impl Inputs {
    pub fn admit(&mut self, source: &(impl RecordSource + ?Sized)) -> Result<()> {
        let path = source.file_path();
        let header = source.file_header();
        let mut types = self.types.clone();
        let given = header.map_or_else(|| source.types(), RecordTypes::of_file);
        let united = types
            .unite(&given)
            .map_err(|error| error.at(path, None, None));
        // If both checks fail, report the file's error, which names the earlier file that it
        // differs from.
        let mut files = self.files.clone();
        header.map_or(Ok(()), |header| files.admit(header, path))?;
        united?;
        *self = Self { types, files };
        Ok(())
    }
}
