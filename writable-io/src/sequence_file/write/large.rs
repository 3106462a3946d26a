//! A record so large that it goes straight to the output, since a copy would double the memory.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Writer;
use crate::codec::CodecLevel;
use crate::sequence_file::{Part, put_vint};
use crate::{Error, Result};

pub(super) const MIN_LEN: usize = 8 << 20;
/// A stream's size is stored before it. One that is longer than this is not kept, but compressed
/// twice: first to learn its size.
const MAX_KEPT_LEN: usize = 16 << 20;

impl<W: Write> Writer<W> {
    #[cold]
    pub(super) fn append_large(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.check_usable()?;
        let key = self.renumbered(Part::Key, key)?;
        let value = self.renumbered(Part::Value, value)?;
        if key.len() + value.len() > self.max_record_len {
            return Err(self.refuse(Error::too_large("the record", self.max_record_len)));
        }
        self.send_batch(false)?;
        self.guard(|writer| {
            writer.drain()?;
            // Write an empty batch in the record's place, which emits any sync that is due and
            // records the offset if it was marked.
            (writer.batch.marks).extend(std::mem::take(&mut writer.mark_next).then_some(0));
            writer.sink.write_batch(&writer.batch)?;
            let codec = writer.pipeline.as_ref().map(|pipeline| pipeline.codec());
            match writer.batch.is_block {
                true => write_block(&key, &value, codec, &mut writer.sink),
                false => write_record(&key, &value, codec, &mut writer.sink),
            }
        })?;
        self.records += 1;
        self.batch.clear();
        self.begin_batch();
        Ok(())
    }

    fn renumbered<'a>(&mut self, part: Part, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let encoder = &mut self.encoders[part as usize];
        if !encoder.has_maps() {
            return Ok(bytes.into());
        }
        let mut copy = Vec::with_capacity(bytes.len());
        (encoder.copy(bytes, &mut copy)).map_err(|error| self.refuse(part.blame(error)))?;
        Ok(copy.into())
    }
}

fn write_record(
    key: &[u8],
    value: &[u8],
    codec: Option<CodecLevel>,
    out: &mut dyn Write,
) -> Result<()> {
    write_sized(value, codec, out, |len| {
        let sizes = [key.len() + len, key.len()].map(|len| (len as u32).to_be_bytes());
        [sizes.concat().into(), key.into()]
    })
}

fn write_block(
    key: &[u8],
    value: &[u8],
    codec: Option<CodecLevel>,
    out: &mut dyn Write,
) -> Result<()> {
    out.write_all(&vint(1))?;
    for section in [&vint(key.len()), key, &vint(value.len()), value] {
        write_sized(section, codec, out, |len| [vint(len).into()])?;
    }
    Ok(())
}

fn vint(value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    put_vint(&mut bytes, value);
    bytes
}

/// Writes what `head` makes of the stored size of `plain`, and then its stored form.
fn write_sized<'a, const N: usize>(
    plain: &[u8],
    codec: Option<CodecLevel>,
    out: &mut dyn Write,
    head: impl FnOnce(usize) -> [Cow<'a, [u8]>; N],
) -> Result<()> {
    let write_head = |len| head(len).iter().try_for_each(|bytes| out.write_all(bytes));
    let Some(codec) = codec else {
        write_head(plain.len())?;
        return Ok(out.write_all(plain)?);
    };
    let mut first = Measured {
        len: 0,
        kept: Vec::with_capacity(plain.len().min(MAX_KEPT_LEN)),
    };
    codec.compress_to(plain, &mut first)?;
    write_head(first.len)?;
    if first.len == first.kept.len() {
        return Ok(out.write_all(&first.kept)?);
    }
    drop(first);
    codec.compress_to(plain, out)
}

/// Counts a stream, and keeps it if it is short.
struct Measured {
    len: usize,
    kept: Vec<u8>,
}

impl Write for Measured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.len += bytes.len();
        if self.len <= MAX_KEPT_LEN {
            self.kept.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
