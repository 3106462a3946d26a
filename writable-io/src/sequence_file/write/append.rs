//! Adding to a file that exists.

use std::io::{Seek, SeekFrom};
use std::path::Path;

use super::encoder::Encoder;
use super::{Writer, WriterOptions};
use crate::error::InFile;
use crate::fs::OutputFile;
use crate::sequence_file::header::CURRENT_VERSION;
use crate::sequence_file::{Header, Part, Reader, ReaderOptions};
use crate::{Error, ErrorKind, Result};

impl WriterOptions {
    /// Opens an existing file to add records to its end.
    ///
    /// The file keeps its header. Classes, compression and metadata that are set here must agree
    /// with it. If the writer fails, or is dropped before it finishes, the file and its `.crc` are
    /// restored. A finished append removes the `.crc`. If another writer appends to the file or
    /// replaces it meanwhile, one of the two fails.
    ///
    /// The whole file is read first, and is refused if Hadoop could not reach the new records,
    /// because it is truncated, its structure is damaged, or it has two sync markers next to each
    /// other. Only its end is decompressed, unless its records hold maps, whose class ids must be
    /// learnt.
    pub fn append_to(&self, path: impl AsRef<Path>) -> Result<Writer> {
        self.open_end(path.as_ref()).in_file(path)
    }

    fn open_end(&self, path: &Path) -> Result<Writer> {
        let (file, mut input) = OutputFile::append(path, self.commit)?;
        let len = input.seek(SeekFrom::End(0))?;
        input.rewind()?;
        let mut reader = ReaderOptions::new()
            .max_record_len(self.max_record_len)
            .read_from(input)?;
        self.check_agrees(reader.header())?;
        let mut writer = Writer::assemble(file, reader.header().clone(), self)?.owning(path);
        if len > reader.position() {
            writer.encoders.iter_mut().for_each(Encoder::resume);
        }
        if writer.encoders.iter().any(Encoder::has_maps) {
            learn_maps(&mut reader, &mut writer.encoders)?;
        } else {
            let header_end = reader.position();
            reader.check_framing()?;
            read_tail(&mut reader, header_end, len)?;
        }
        if let Some(offset) = reader.joined_at() {
            let why = "another SequenceFile starts here, and Hadoop would not see new records; convert the file first";
            return Err(Error::refused(why).at(None, Some(offset), None));
        }
        if let Some(offset) = reader.adjacent_syncs() {
            let why = "Hadoop stops at these adjacent syncs and would not see new records; convert the file first";
            return Err(Error::refused(why).at(None, Some(offset), None));
        }

        writer.sink.offset = reader.position();
        writer.sink.last_sync_end = reader.last_sync_end().unwrap_or(0);
        writer.begin_batch();
        Ok(writer)
    }

    fn check_agrees(&self, header: &Header) -> Result<()> {
        if header.version() != CURRENT_VERSION {
            let version = header.version();
            return Err(Error::refused(format_args!(
                "cannot append to a version {version} file; convert it first"
            )));
        }
        let classes = [
            ("key", &self.key_class, header.key_class()),
            ("value", &self.value_class, header.value_class()),
        ];
        for (part, given, file) in classes {
            if let Some(given) = given.as_ref().filter(|given| *given != file) {
                return Err(ErrorKind::WrongType {
                    part,
                    file: file.to_owned(),
                    given: given.clone(),
                }
                .into());
            }
        }
        self.check_types(header)?;
        let file = header.compression()?;
        if let Some(given) = self.compression.filter(|given| *given != file) {
            return Err(Error::refused(format_args!(
                "the file's compression is {file:?}, not {given:?}"
            )));
        }
        match self
            .metadata
            .iter()
            .find(|(name, value)| header.metadata().get(*name) != Some(value))
        {
            Some((name, _)) => Err(Error::refused(format_args!(
                "an append cannot change the metadata entry \"{}\"",
                String::from_utf8_lossy(name)
            ))),
            None => Ok(()),
        }
    }
}

/// Reads every record, since any of them may have assigned a class id.
fn learn_maps(reader: &mut Reader, [keys, values]: &mut [Encoder; 2]) -> Result<()> {
    while let Some((key, value)) = reader.read_raw()? {
        let learnt = keys.learn(key).map_err(|error| Part::Key.blame(error));
        learnt
            .and_then(|()| {
                values
                    .learn(value)
                    .map_err(|error| Part::Value.blame(error))
            })
            .map_err(|error| reader.locate(error))?;
    }
    Ok(())
}

/// Decompresses the records after a sync near the end, where a crash leaves its damage.
fn read_tail(reader: &mut Reader, header_end: u64, len: u64) -> Result<()> {
    let mut window = 128 << 10;
    loop {
        let start = len.saturating_sub(window).max(header_end);
        reader.seek_split(start..u64::MAX)?;
        let mut found = false;
        while reader.read_raw()?.is_some() {
            found = true;
        }
        if found || start == header_end {
            return Ok(());
        }
        window *= 2;
    }
}
