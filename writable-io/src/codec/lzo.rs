//! LZO1X, as hadoop-lzo's `LzoCodec` writes it.
//!
//! The compressor is our own greedy one, because `lzokay`'s searches so hard that it is some thirty
//! times slower, and people choose LZO for its speed.

use std::io;

use super::DecompressError;
use super::framing::ChunkCodec;

const MIN_MATCH: usize = 4;
/// The greatest distance of a match in each of its three forms.
const NEAR: usize = 0x800;
const MIDDLE: usize = 0x4000;
const FAR: usize = 0xbfff;
const END: [u8; 3] = [0x11, 0, 0];
const MOST_HASH_BITS: u32 = 14;

#[derive(Default)]
pub(super) struct Lzo {
    /// For each hash of four bytes, where they were seen last.
    seen: Vec<u16>,
}

impl ChunkCodec for Lzo {
    /// Early versions of the codec read with a buffer of 64 KiB. No match reaches that far anyway.
    const MAX_INPUT: usize = 61_373;
    /// Each further byte of a match's length adds at most 255.
    const MAX_RATIO: usize = 255;
    const EMPTY: &[u8] = &END;

    fn max_compressed_len(input_len: usize) -> usize {
        input_len + input_len / 16 + 67
    }

    fn compress(&mut self, input: &[u8], out: &mut [u8]) -> io::Result<usize> {
        // A small table for a small value, since it must be cleared.
        let bits = (input.len() | 16).ilog2().min(MOST_HASH_BITS);
        self.seen.clear();
        self.seen.resize(1 << bits, 0);
        let word_at = |at: usize| Some(u32::from_le_bytes(*input.get(at..)?.first_chunk()?));

        let mut out = Instructions { out, len: 0 };
        let (mut at, mut written) = (1, 0);
        while let Some(word) = word_at(at) {
            let slot = &mut self.seen[(word.wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize];
            let earlier = usize::from(std::mem::replace(slot, at as u16));
            if word_at(earlier) == Some(word) && at - earlier <= FAR {
                let more = common_len(&input[earlier + MIN_MATCH..], &input[at + MIN_MATCH..]);
                out.literals(&input[written..at])?;
                out.copy(at - earlier, MIN_MATCH + more)?;
                at += MIN_MATCH + more;
                written = at;
            } else {
                // The longer nothing matches, the faster we pass over the input.
                at += 1 + (at - written) / 32;
            }
        }
        out.literals(&input[written..])?;
        out.put(&END)?;
        Ok(out.len)
    }

    fn decompress(&mut self, chunk: &[u8], out: &mut [u8]) -> Result<usize, DecompressError> {
        lzokay::decompress::decompress(chunk, out).map_err(DecompressError::damaged)
    }
}

fn common_len(a: &[u8], b: &[u8]) -> usize {
    let mut len = 0;
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        match u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b) {
            0 => len += 8,
            difference => return len + difference.trailing_zeros() as usize / 8,
        }
    }
    len + (a[len..].iter().zip(&b[len..]))
        .take_while(|(a, b)| a == b)
        .count()
}

struct Instructions<'a> {
    out: &'a mut [u8],
    len: usize,
}

impl Instructions<'_> {
    /// Bytes to take as they are. They start the chunk or follow a copy.
    #[inline(always)]
    fn literals(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes.len() {
            0 => return Ok(()),
            len @ ..=238 if self.len == 0 => self.put(&[17 + len as u8])?,
            // A short length goes into two spare bits of the previous copy instruction.
            len @ ..=3 => self.out[self.len - 2] |= len as u8,
            len => self.code_with_len(0, 15, len - 3)?,
        }
        self.put(bytes)
    }

    /// Repeats `len` bytes from `distance` bytes back.
    #[inline]
    fn copy(&mut self, distance: usize, len: usize) -> io::Result<()> {
        let field = if distance <= NEAR && len <= 8 {
            let code = ((len - 1) << 5) | (((distance - 1) & 7) << 2);
            return self.put(&[code as u8, ((distance - 1) >> 3) as u8]);
        } else if distance <= MIDDLE {
            self.code_with_len(0x20, 31, len - 2)?;
            distance - 1
        } else {
            let beyond = distance - MIDDLE;
            self.code_with_len(0x10 | ((beyond / MIDDLE) << 3) as u8, 7, len - 2)?;
            beyond % MIDDLE
        };
        self.put(&((field << 2) as u16).to_le_bytes())
    }

    /// A length up to `most` shares the code's byte. What exceeds that follows it, as a zero for
    /// each 255 and then the rest.
    #[inline(always)]
    fn code_with_len(&mut self, code: u8, most: usize, len: usize) -> io::Result<()> {
        if len <= most {
            return self.put(&[code | len as u8]);
        }
        self.put(&[code])?;
        let zeros = (len - most - 1) / 255;
        (0..zeros).try_for_each(|_| self.put(&[0]))?;
        self.put(&[(len - most - zeros * 255) as u8])
    }

    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        let room = self.out.get_mut(self.len..self.len + bytes.len());
        room.ok_or(io::ErrorKind::WriteZero)?.copy_from_slice(bytes);
        self.len += bytes.len();
        Ok(())
    }
}
