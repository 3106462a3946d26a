//! zlib and gzip by libdeflate, which works on whole buffers. It compresses about twice as fast as
//! zlib-rs for output of the same size, and decompresses a quarter faster.

use std::io;

use libdeflater::{CompressionLvl, Compressor, Decompressor};
use writable_std::streams::{Inflater, StreamDecoder};

use super::deflate::{TINY_LEN, Wrapper};
use super::{Compress, Decompress, DecompressError};

/// Its output is within about three percent of that of Hadoop's level 6.
const DEFAULT_LEVEL: u32 = 2;
/// Below this size zlib-rs decompresses as fast.
const MIN_STREAM_LEN: usize = 2048;
/// Room for a section of a block of the default size.
const BLOCK_ROOM: usize = 1_100_000;
/// The largest buffer to allocate on a guess. A larger wrong guess would waste much time and
/// memory.
const MAX_ROOM: usize = 16 << 20;

pub(super) struct WholeDeflater {
    wrapper: Wrapper,
    ordinary: Compressor,
    tiny: Compressor,
}

impl WholeDeflater {
    pub fn new(wrapper: Wrapper, level: Option<u32>) -> io::Result<Self> {
        let at = |default| {
            let level = CompressionLvl::new(level.unwrap_or(default) as i32);
            level
                .map(Compressor::new)
                .map_err(|_| io::ErrorKind::InvalidInput)
        };
        Ok(Self {
            wrapper,
            ordinary: at(DEFAULT_LEVEL)?,
            tiny: at(1)?,
        })
    }
}

impl Compress for WholeDeflater {
    fn compress(&mut self, input: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let state = match input.len() {
            ..=TINY_LEN => &mut self.tiny,
            _ => &mut self.ordinary,
        };
        let start = out.len();
        // gzip's wrapper is the larger.
        out.resize(start + state.gzip_compress_bound(input.len()), 0);
        let len = match self.wrapper {
            Wrapper::Zlib => state.zlib_compress(input, &mut out[start..]),
            Wrapper::Gzip => state.gzip_compress(input, &mut out[start..]),
        };
        out.truncate(start + len.map_err(io::Error::other)?);
        Ok(())
    }
}

/// libdeflate must be given room for all of its output, and reads only one stream. So it is tried
/// with a guess at the size, and if that fails, the streaming decoder takes over.
pub(super) struct WholeInflater {
    wrapper: Wrapper,
    whole: Decompressor,
    streaming: Inflater,
}

impl WholeInflater {
    pub fn new(wrapper: Wrapper) -> Self {
        Self {
            wrapper,
            whole: Decompressor::new(),
            streaming: wrapper.inflater(),
        }
    }

    /// `None` unless `input` is exactly one sound stream that fits the guess.
    fn try_whole(&mut self, input: &[u8], out: &mut Vec<u8>, limit: usize) -> Option<()> {
        // `out` still holds the same section of the block before, which is of much the same size.
        let guess = (out.len() + out.len() / 8).max(input.len().saturating_mul(8).min(BLOCK_ROOM));
        let room = guess.min(limit);
        if input.len() < MIN_STREAM_LEN || room > MAX_ROOM || input.len() / 2 > room {
            return None;
        }
        out.reserve_exact(room.saturating_sub(out.len()));
        out.resize(room, 0);
        let (checksum, trailer_len) = match self.wrapper {
            Wrapper::Zlib => {
                let len = self.whole.zlib_decompress(input, out).ok()?;
                out.truncate(len);
                (libdeflater::adler32(out).to_be_bytes(), 4)
            }
            Wrapper::Gzip => {
                let len = self.whole.gzip_decompress(input, out).ok()?;
                out.truncate(len);
                (libdeflater::crc32(out).to_le_bytes(), 8)
            }
        };
        // It ignores what follows the stream, and does not say where that ended. But the stream
        // ends in its checksum, so nothing follows if that first occurs in the input's last bytes.
        (memchr::memmem::find(input, &checksum)? == input.len() - trailer_len).then_some(())
    }
}

impl Decompress for WholeInflater {
    fn decompress(
        &mut self,
        input: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> Result<(), DecompressError> {
        match self.try_whole(input, out, limit) {
            Some(()) => Ok(()),
            None => self.streaming.decompress_all(input, out, limit),
        }
    }
}
