//! The derived types of `examples/applications`, and the catalogue, beside the real classes.

#[path = "../../examples/applications/mahout.rs"]
mod mahout;
#[path = "../../examples/applications/nutch.rs"]
mod nutch;
#[path = "../../examples/applications/sqoop.rs"]
mod sqoop;

use std::cell::LazyCell;
use std::hint::black_box;

use fastrand::Rng;
use writable::meaning::{Decimal, Timestamp};
use writable::{Classes, MapWritable, Value, Writable};

use self::mahout::{DENSE, LAX_PRECISION, SEQUENTIAL, VectorWritable};
use self::nutch::CrawlDatum;
use self::sqoop::Order;
use crate::data;
use crate::harness::{Java, Side, Suite};
use crate::keys::EncodedKeys;
use crate::records::{Record, decoded, decoding_in_place};

const TARGET: f64 = 3.0;
const CATALOGUE_TARGET: f64 = 2.0;

pub fn rows(suite: &mut Suite) {
    let (datum, vector) = (CrawlDatum::CLASS.unwrap(), VectorWritable::CLASS.unwrap());
    row(suite, "CrawlDatum", datum, 50_000, crawl_datum);
    row(suite, "CrawlDatum with metadata", datum, 20_000, |rng| {
        CrawlDatum {
            metadata: Some(metadata(rng)),
            ..crawl_datum(rng)
        }
    });
    row(suite, "dense VectorWritable of 200", vector, 1_000, |rng| {
        VectorWritable {
            flags: DENSE | SEQUENTIAL,
            size: 200,
            values: Some((0..200).map(|_| rng.f64()).collect()),
            entries: None,
            ..VectorWritable::default()
        }
    });
    row(
        suite,
        "sequential VectorWritable of 50",
        vector,
        2_000,
        |rng| sparse(rng, SEQUENTIAL),
    );
    row(
        suite,
        "lax random-access VectorWritable of 50",
        vector,
        2_000,
        |rng| sparse(rng, LAX_PRECISION),
    );
    row(
        suite,
        "Sqoop row",
        "com.example.derived.Orders",
        50_000,
        |rng| Order {
            id: Some(rng.i32(0..)),
            placed: Some(time(rng)),
            total: (rng.u8(..10) > 0).then(|| Decimal {
                unscaled: rng.i128(0..1_000_000),
                scale: 2,
            }),
            status: Some(data::word(rng, 4..=10)),
        },
    );
}

fn row<T: Record>(
    suite: &mut Suite,
    what: &str,
    class: &str,
    count: usize,
    make: impl FnMut(&mut Rng) -> T,
) {
    let input = LazyCell::new(|| {
        let mut values = data::generate(count - 1, make);
        // The digest has the last value's bytes, and Java writes some others back in its own way.
        values.push(T::default());
        EncodedKeys::new(values)
    });
    let java = || {
        let java = Java::new("Records.decode").among_applications();
        java.arg(class).input(&input.bytes)
    };
    suite.row(&format!("decode {what}"), |row| {
        row.per(count, "record")
            .hadoop(TARGET, java())
            .run(decoding_in_place::<T>(&input.bytes))
    });
    let Some(layout) = Classes::new().layout(class).unwrap() else {
        return;
    };
    suite.row(&format!("decode {what} by the catalogue"), |row| {
        let records = input.slices();
        let pass = |value: &mut Value| {
            for record in &records {
                layout.decode_into(value, record).unwrap();
                black_box(&mut *value);
            }
        };
        row.per(count, "record")
            .hadoop(CATALOGUE_TARGET, java())
            .run(Side::with(Value::Null, pass, |last| {
                decoded(count as u64, &layout.bind(last))
            }))
    });
}

fn time(rng: &mut Rng) -> Timestamp {
    Timestamp {
        seconds: rng.i64(1_700_000_000..1_800_000_000),
        nanos: rng.u32(..1000) * 1_000_000,
    }
}

/// Half have been fetched, and so have a signature.
fn crawl_datum(rng: &mut Rng) -> CrawlDatum {
    let is_fetched = rng.bool();
    CrawlDatum {
        status: 1 + i8::from(is_fetched),
        fetch_time: time(rng),
        retries: 0,
        fetch_interval: 2_592_000,
        score: rng.f32(),
        modified_time: if is_fetched {
            time(rng)
        } else {
            Timestamp::default()
        },
        signature: (0..16 * u8::from(is_fetched)).map(|_| rng.u8(..)).collect(),
        metadata: None,
    }
}

fn metadata(rng: &mut Rng) -> MapWritable {
    let entries: [(&str, Value); 3] = [
        ("Content-Type", "text/html".into()),
        ("_rs_", rng.i32(0..2000).into()),
        ("_ngt_", rng.i64(0..).into()),
    ];
    MapWritable::from_iter(entries.map(|(key, value)| (Value::from(key), value)))
}

fn sparse(rng: &mut Rng, flags: i8) -> VectorWritable {
    let mut entries =
        Vec::from_iter((0..50).map(|step| (step * 2_000 + rng.i32(0..2_000), 1.0 + rng.f64())));
    if flags & SEQUENTIAL == 0 {
        rng.shuffle(&mut entries);
    }
    VectorWritable {
        flags,
        size: 100_000,
        entries: Some(entries),
        ..VectorWritable::default()
    }
}
