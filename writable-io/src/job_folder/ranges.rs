//! Cutting sorted records into parts of about the same number of records.

use writable_std::{NullWritable, RawTotalOrderPartitioner};

use super::{PARTITION_FILE, Writer};
use crate::order::Order;
use crate::sequence_file::{Compression, WriterOptions};
use crate::sort::Sorted;
use crate::{Error, Result};

/// Writes the `records` of `sorted` as exactly `parts` parts, and the keys that divide them.
pub(super) fn write(
    mut sorted: Sorted,
    mut records: u64,
    order: &Order,
    parts: usize,
    writer: &mut Writer,
) -> Result<()> {
    let class = writer.header().key_class().to_owned();
    let mut points: Vec<Vec<u8>> = Vec::new();
    // `last_key` is needed, and so is copied, only once the part has its share of the records.
    let (mut held, mut last_key) = (0, Vec::new());
    let mut share = records.div_ceil(parts as u64);
    while let Some((key, value)) = sorted.read_raw()? {
        if held >= share
            && order.compare(&last_key, key)?.is_lt()
            && is_found_by_hadoop(&class, order, points.last(), key)?
        {
            writer.end_part()?;
            points.push(key.to_vec());
            (records, held) = (records - held, 0);
            share = records.div_ceil((parts - points.len()) as u64);
        }
        writer.append_raw(key, value)?;
        held += 1;
        if held >= share {
            key.clone_into(&mut last_key);
        }
    }
    (points.len()..parts).try_for_each(|_| writer.end_part())?;

    let options = (WriterOptions::new().key_class(&class))
        .value_type::<NullWritable>()
        .compression(Compression::None)
        .sync_to_disk(writer.folder.options.commit.durable);
    let mut file = options.create(writer.temporary_path().join(PARTITION_FILE))?;
    (points.iter()).try_for_each(|point| file.append_raw(point, &[]))?;
    file.finish()
}

/// Hadoop's trie overlooks a split point that has the byte `ff` where the trie branches, and would
/// then look for keys in the wrong part. Only a point's neighbours decide where it branches.
fn is_found_by_hadoop(
    class: &str,
    order: &Order,
    previous: Option<&Vec<u8>>,
    point: &[u8],
) -> Result<bool> {
    let Some(previous) = previous else {
        return Ok(true);
    };
    let pair = [previous, point];
    let partitioner = RawTotalOrderPartitioner::new_with(class, &*order.keys, pair, &order.options)
        .map_err(Error::refused)?;
    Ok(matches!(
        pair.map(|key| partitioner.partition(key)),
        [Ok(1), Ok(2)]
    ))
}
