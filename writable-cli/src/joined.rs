//! Inputs whose records all go to one output.

use std::io;
use std::path::Path;

use writable_io::fs::{DataFile, Prefetch, canonicalize, walk};
use writable_io::scan::Scan;
use writable_io::sequence_file::{Agreement, Compression, Header, ReaderOptions, WriterOptions};
use writable_io::{Error, ErrorKind};

use crate::failure::{Failure, Result};
use crate::inputs::{InputArgs, Reader, name_of, open, scan_of, show_progress, warn_of_reader};
use crate::messages;
use crate::source::{self, InputBytes, is_standard};
use crate::target::TargetArgs;

/// The inputs, whose headers have been read and agree.
pub struct AgreedInputs {
    pub agreement: Agreement,
    files: Vec<DataFile>,
    reading: ReaderOptions,
    /// A reader for each of `files` that is a stream. Any other is opened again in its turn, so that
    /// any number of files need one descriptor.
    streams: Vec<Option<Box<Reader>>>,
}

impl InputArgs {
    /// Reads the header of every input. With `salvage`, one that is damaged is reported and left out.
    pub fn agree(
        &self,
        target: &TargetArgs,
        reading: ReaderOptions,
        salvage: bool,
    ) -> Result<AgreedInputs> {
        let files = self.list()?;
        self.refuse_earlier_output(&files, &target.output)?;
        let mut agreed = AgreedInputs {
            agreement: (target.metadata.iter()).fold(Agreement::new(), |agreement, entry| {
                agreement.metadata(&*entry.name, &*entry.value)
            }),
            files: Vec::new(),
            reading: reading.clone(),
            streams: Vec::new(),
        };
        let mut headers = scan_of_files(&files, &reading).headers()?;
        for file in &files {
            let opened = match file.size().and_then(|_| headers.next()) {
                Some(outcome) => (outcome.header.map(|header| (header, None)))
                    .ok_or_else(|| outcome.error.expect("a file has a header or an error")),
                None => open(file.path(), &reading)
                    .map(|reader| (reader.header().clone(), Some(Box::new(reader)))),
            };
            match opened {
                Ok((header, stream)) => agreed.add(file, &header, stream)?,
                Err(error) if salvage && is_bad_header(&error) => messages::error(error),
                Err(error) => return Err(error.into()),
            }
        }
        if agreed.files.is_empty() {
            return Err(no_files(&self.paths[0]));
        }
        show_progress(&files);
        Ok(agreed)
    }

    /// A second run would otherwise read what the first one wrote, and have every record twice.
    fn refuse_earlier_output(&self, files: &[DataFile], output: &Path) -> Result {
        let Some(output) = (canonicalize(output).ok()).filter(|_| !is_standard(output)) else {
            return Ok(());
        };
        let is_in_output =
            |path: &Path| canonicalize(path).is_ok_and(|path| path.starts_with(&output));
        // An input that is named as the output, or as a part of it, is meant to be replaced.
        let named = self.paths.iter().filter(|path| is_in_output(path));
        let read = files.iter().filter(|file| is_in_output(file.path()));
        if read.count()
            > walk(named)
                .flatten()
                .filter(|file| !file.is_empty())
                .count()
        {
            return Err(Failure::usage(format_args!(
                "the output {} is inside an input directory, so its old records would be read too; \
                 remove it, or write elsewhere",
                output.display()
            )));
        }
        Ok(())
    }
}

impl AgreedInputs {
    fn add(&mut self, file: &DataFile, header: &Header, stream: Option<Box<Reader>>) -> Result {
        let name = source::name(file.path());
        admit(&mut self.agreement, header, name)?;
        if self.files.is_empty() {
            let like_it = WriterOptions::like(header).compression(Compression::None);
            like_it.write_to(io::sink()).map(drop).map_err(|error| {
                let advice =
                    "to change a class, pipe `writable cat --raw` into `writable pack --raw`";
                Failure::advise(error.in_file(name), advice)
            })?;
        }
        self.files.push(file.clone());
        self.streams.push(stream);
        Ok(())
    }

    /// The header that the output is modelled on.
    pub fn header(&self) -> &Header {
        self.agreement.header().expect("there is an input")
    }

    pub fn first_name(&self) -> &Path {
        source::name(self.files[0].path())
    }

    pub fn for_each(self, mut read: impl FnMut(&mut Reader) -> Result) -> Result {
        let files = scan_of_files(&self.files, &self.reading).readers()?;
        for reader in self.with_streams(files) {
            let mut reader = reader?;
            read(&mut reader)?;
            warn_of_reader(&reader);
        }
        Ok(())
    }

    /// Opens each input when it is asked for.
    pub fn into_readers(self) -> impl Iterator<Item = Result<Reader>> {
        // They may all be held at once, so each must start small.
        let files = Vec::from_iter(
            self.files
                .iter()
                .filter(|file| file.size().is_some())
                .cloned(),
        );
        let prefetch = Prefetch::headers(&files);
        let (files, reading) = (files.into_iter().enumerate(), self.reading.clone());
        self.with_streams(
            files.map(move |(index, file)| prefetch.open(index, || open(file.path(), &reading))),
        )
    }

    /// Puts the readers of the streams in their places among those of the other `files`.
    fn with_streams(
        mut self,
        mut files: impl Iterator<Item = writable_io::Result<Reader>>,
    ) -> impl Iterator<Item = Result<Reader>> {
        self.streams.into_iter().map(move |stream| {
            let reader = match stream {
                Some(reader) => *reader,
                None => files.next().expect("there is a reader for each file")?,
            };
            admit(&mut self.agreement, reader.header(), name_of(&reader))?;
            Ok(reader)
        })
    }
}

/// A scan of those inputs that can be opened twice.
fn scan_of_files(inputs: &[DataFile], reading: &ReaderOptions) -> Scan<InputBytes> {
    scan_of(
        inputs.iter().filter(|file| file.size().is_some()).cloned(),
        reading.clone(),
    )
}

fn admit(agreement: &mut Agreement, header: &Header, name: &Path) -> Result {
    let admitted = agreement.admit(header, Some(name));
    admitted.map_err(|error| match agreement.other_types_than(header) {
        Some(other) => Failure::advise(error, format!("all inputs must hold the types of {other}")),
        None => error.into(),
    })
}

fn is_bad_header(error: &Error) -> bool {
    error.is_damage() || matches!(error.kind(), ErrorKind::NotSequenceFile(_))
}

/// Writing no records would hide a wrong path, and with `--force` would empty the target.
pub fn no_files(input: &Path) -> Failure {
    let why = ErrorKind::Refused("there are no files to read".into());
    Error::from(why).in_file(input).into()
}
