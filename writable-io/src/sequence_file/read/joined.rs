//! Several files in one input, as `cat part-*` gives them.

use std::io::Read;

use super::Reader;
use crate::sequence_file::header::CURRENT_VERSION;
use crate::sequence_file::{Header, MAGIC, SYNC_ESCAPE};
use crate::{ErrorKind, Result};

impl<R: Read> Reader<R> {
    /// After [`ErrorKind::NextFileDiffers`], goes on into that file. The [`header`](Self::header)
    /// is then its own. False if no such file comes next.
    ///
    /// A file with the same classes and metadata as the one before needs no call.
    pub fn next_file(&mut self) -> Result<bool> {
        if !self.state.next_file_differs {
            return Ok(false);
        }
        self.enter_file(|_, _| Ok(()))
            .map_err(|error| self.state.locate(error, 0))?;
        self.state.forget_types();
        Ok(true)
    }

    /// Enters the next file, if a header stands where a record or a block should.
    pub(super) fn enter_like_file(&mut self, inside: &'static str) -> Result<bool> {
        let start = self.source.peek(SYNC_ESCAPE.len(), inside)?;
        if !matches!(start.strip_prefix(MAGIC), Some([..=CURRENT_VERSION])) {
            return Ok(false);
        }
        // These bytes are also the size of a record of 1.3 GiB.
        let size = start
            .iter()
            .fold(0, |size, &byte| size << 8 | usize::from(byte));
        let may_be_record = !self.state.header.blocks && size <= self.state.limit;
        let is_split = self.state.split_end != u64::MAX;
        let entered = self.enter_file(|old, new| {
            let classes =
                |header: &Header| [header.key_class(), header.value_class()].map(String::from);
            Err(match () {
                () if is_split => ErrorKind::NextFileInSplit,
                () if classes(old) != classes(new) => ErrorKind::NextFileDiffers("classes"),
                () if old.metadata != new.metadata => ErrorKind::NextFileDiffers("metadata"),
                () => return Ok(()),
            }
            .into())
        });
        match entered {
            Ok(()) => Ok(true),
            Err(error) if may_be_record && error.is_damage() => Ok(false),
            Err(error) => {
                self.state.next_file_differs =
                    matches!(error.kind(), ErrorKind::NextFileDiffers(_));
                Err(error)
            }
        }
    }

    fn enter_file(&mut self, check: impl FnOnce(&Header, &Header) -> Result<()>) -> Result<()> {
        let (state, start) = (&mut self.state, self.source.offset());
        state.header = self.source.attempt(|source| {
            let header = Header::read(source, state.limit)?;
            check(&state.header, &header).map(|()| header)
        })?;
        state.header_end = self.source.offset();
        state.joined_at.get_or_insert(start);
        (state.next_file_differs, state.other_sync) = (false, None);
        (state.decompressor, state.fast_below) = (None, 0);
        state.ahead.stop();
        Ok(())
    }
}

impl<R> Reader<R> {
    /// If the input is several concatenated files, the offset of the second, once reading has
    /// reached it. This reader continues into it, and cannot seek back out of it. Hadoop fails
    /// there.
    pub fn joined_at(&self) -> Option<u64> {
        self.state.joined_at
    }
}
