//! Types go to Java on the values that hand-written Java wrote for the fixtures: the built-in ones,
//! the examples, and compositions that no other test declares.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use writable::*;
use writable_java::generate::Blueprint;

use crate::constructs::*;
use crate::mirrors::*;
use crate::trial::Trial;
use crate::{hadoop, mahout, nutch, project_path, scratch, sqoop, written_by_hadoop};

#[derive(Writable, WritableComparable)]
#[writable(hash_seed = 5)]
struct Seeded<T>(T);

#[test]
#[ignore = "needs Java and Maven"]
fn types_agree_with_their_generated_classes() {
    let mut trial = Trial::new(scratch("java"));
    macro_rules! keys {
        ($fixture:literal: $($type:ty),*) => {$(
            let name = stringify!($type);
            trial.derived_key::<$type>(name, &written_by_hadoop($fixture, name));
        )*};
        ($($type:ty),*) => {$(trial.derived_key::<$type>(stringify!($type), &[]);)*};
    }
    keys!("derived": Edge, NumPair, Reading, Noted, Account, Trip, Cell, Sparse, Contact, Tree, Ranked);
    keys!("constructs": Visit, Segment, Sample, Message, Prefixes, Numbers, Reordered, Extended);
    keys!("constructs": Tail<u8>, Tail<i16>);
    keys!(Pair<Text, Vec<f32>>, Pair<Noted, Reverse<Tree>>, Option<Option<String>>);
    keys!(
        (LongWritable, DoubleWritable),
        (BooleanWritable, (VLongWritable, BytesWritable))
    );
    keys!(
        ([u8; 4], [String; 2]),
        (Vec<Vec<bool>>, Vec<()>),
        Seeded<Cabin>,
        Seeded<Tree>
    );
    keys!(
        (Seeded<Option<i64>>, Option<Seeded<i64>>),
        (Vec<Seeded<Cabin>>, (Seeded<Tree>, Tree))
    );

    macro_rules! values {
        ($fixture:literal: $($type:ty = $name:literal),*) => {$(
            trial.derived_value::<$type>($name, &written_by_hadoop($fixture, $name));
        )*};
    }
    values!("constructs": Maps = "Maps");
    values!("fields": BTreeSet<i64> = "BTreeSet<i64>", BTreeMap<i64, String> = "BTreeMap<i64, String>");
    values!("applications": mahout::VectorWritable = "VectorWritable", sqoop::Order = "ORDERS");
    values!("containers": MD5Hash = "MD5Hash", UTF8 = "UTF8", TwoDArrayWritable<i32> = "TwoDArrayWritable");
    values!("containers": ArrayPrimitiveWritable = "ArrayPrimitiveWritable", ObjectWritable = "ObjectWritable");
    values!("containers": MapWritable = "MapWritable of scalars", SortedMapWritable = "SortedMapWritable of scalars");
    values!("containers": EnumSetWritable = "EnumSetWritable", TupleWritable = "TupleWritable of scalars");
    values!("containers": CompressedWritable<Text> = "CompressedWritable");

    // The derive converts the statuses of older versions by hand, and a layout does not say how.
    let mut crawled = written_by_hadoop("applications", "CrawlDatum");
    crawled.retain(|bytes| {
        bytes[0] >= 5
            && from_slice::<nutch::CrawlDatum>(bytes)
                .unwrap()
                .metadata
                .is_none()
    });
    trial.only_samples::<nutch::CrawlDatum>("CrawlDatum", &crawled);

    // Their hashes are hand-written, or go through a conversion.
    trial.finish(
        &hadoop(),
        &["Ranked", "Sample", "Segment"].map(|name| (name, "hash")),
    );
}

/// The benchmark sorts by this file.
#[test]
fn the_committed_edge_is_what_is_generated() {
    let java = Blueprint::of_key::<Edge>("com.example.generated.Edge")
        .unwrap()
        .java()
        .unwrap();
    let path = project_path("tests").join("hadoop/src/main/java/com/example/generated/Edge.java");
    if std::env::var_os("UPDATE_FIXTURES").is_some() {
        fs::write(&path, &java).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == java,
        "run again with UPDATE_FIXTURES=1"
    );
}

#[test]
fn what_is_hand_written_is_said_to_be() {
    let ranked = Blueprint::of_key::<Ranked>("a.Ranked")
        .unwrap()
        .java()
        .unwrap();
    assert!(
        ranked.contains("Ranked` has a hand-written hash"),
        "{ranked}"
    );
    let error = Blueprint::of_value::<Article>("a.Article")
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("Unsigned` is encoded by hand-written code"),
        "{error}"
    );
}
