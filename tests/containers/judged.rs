//! Every container before real Hadoop. `Containers.java` is the other half.

use writable::encoding::{CompressedBytes, CompressedString, CompressedStringArray};
use writable::{ArrayPrimitiveWritable, ArrayWritable, CompressedWritable, EnumSetWritable};
use writable::{MD5Hash, MapWritable, ObjectWritable, SortedMapWritable, TupleWritable};
use writable::{Text, TwoDArrayWritable, UTF8, Writable};

use crate::draw::{Flat, ObjectArray};
use crate::support::case::{key, value};
use crate::support::draw::{Draw, Parts};
use crate::support::suite::Suite;

#[derive(Debug, PartialEq, Writable)]
struct CompressedFields {
    #[writable(with = CompressedString)]
    text: Option<String>,
    #[writable(with = CompressedBytes)]
    bytes: Vec<u8>,
    #[writable(with = CompressedStringArray)]
    words: Option<Vec<String>>,
}

impl Draw for CompressedFields {
    fn draw(parts: &mut Parts) -> Self {
        Self {
            text: parts.draw(),
            bytes: parts.byte_string(),
            words: parts.draw(),
        }
    }
}

fn suite() -> Suite {
    Suite::new("com.example.containers.Containers", "containers.tsv")
        .on_jdk19()
        .with(key::<MD5Hash>("MD5Hash").printed())
        .with(key::<UTF8>("UTF8").printed())
        .with(value::<ArrayWritable<Text>>("ArrayWritable").printed())
        .with(value::<TwoDArrayWritable<i32>>("TwoDArrayWritable"))
        .with(value::<ArrayPrimitiveWritable>("ArrayPrimitiveWritable"))
        .with(value::<EnumSetWritable>("EnumSetWritable").printed())
        .with(
            value::<Flat<MapWritable>>("MapWritable of scalars")
                .own_entry_order()
                .hashed_by(|map| map.0.hash_code().unwrap())
                .printed(),
        )
        .with(value::<MapWritable>("MapWritable").own_entry_order())
        .with(
            value::<Flat<SortedMapWritable>>("SortedMapWritable of scalars")
                .hashed_by(|map| map.0.hash_code().unwrap()),
        )
        .with(value::<Flat<TupleWritable>>("TupleWritable of scalars").printed())
        .with(value::<ObjectWritable>("ObjectWritable").printed())
        .with(value::<ObjectArray<false>>("ObjectWritable of an array"))
        .with(value::<ObjectArray<true>>(
            "ObjectWritable of a compact array",
        ))
        .with(value::<CompressedWritable<Text>>("CompressedWritable").own_entry_order())
        .with(value::<CompressedFields>("compressed fields").any_bytes())
}

crate::suite_tests!(suite());
