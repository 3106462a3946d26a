//! `writable export` to Snappy Parquet, start-up included, against a warm Spark.

#[path = "../../tests/spark-sql/session.rs"]
mod session;

use std::cell::{LazyCell, RefCell};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use writable::{Text, Writable};
use writable_io::Codec::Snappy;
use writable_io::sequence_file::{Compression, WriterOptions};

use self::session::Spark;
use crate::harness::{Side, Suite, scratch};
use crate::{command, data};

const ORDERS: &str = "id bigint, name string, zip string, price decimal(10,2), ts timestamp, ok boolean, \
    tags array<string>, attrs map<string,int>, addr struct<city:string,n:int>, blob binary";
/// Spark's JIT compiler has settled after a few passes over so many rows.
const WARM_UP_ROWS: usize = 100_000;
const WARM_UP_PASSES: usize = 5;

#[derive(Clone, Copy)]
enum Input {
    Visits,
    Orders,
}

pub fn rows(suite: &mut Suite) {
    let (count, has_spark) = (
        if suite.is_quick() {
            1_000_000
        } else {
            4_000_000
        },
        suite.may_start_java(),
    );
    let spark =
        LazyCell::new(|| RefCell::new(Spark::start(&scratch(), "-Xmx4g -XX:+UseParallelGC")));
    let cases = [
        ("Visit, four parts", Input::Visits, 4, 5.0),
        ("Hive table, four parts", Input::Orders, 4, 8.0),
        ("Visit, one file", Input::Visits, 1, 5.0),
        ("Visit, 10,000 files", Input::Visits, 10_000, 5.0),
    ];
    for (name, input, parts, target) in cases {
        suite.row(name, |row| {
            input.store("input", count, parts);
            let row = row.per(count, "row");
            if !has_spark {
                return row.run(side("ours.parquet", || input.export(), || 0));
            }
            input.store("sample", WARM_UP_ROWS, 4);
            for _ in 0..WARM_UP_PASSES {
                remove("spark.parquet");
                input.convert(&mut spark.borrow_mut(), "sample");
            }
            let digest = |output| input.digest(&mut spark.borrow_mut(), output);
            let theirs = side(
                "spark.parquet",
                || input.convert(&mut spark.borrow_mut(), "input"),
                || digest("spark.parquet"),
            );
            let ours = side("ours.parquet", || input.export(), || digest("ours.parquet"));
            let measured = row.peer("Spark", target, theirs).run(ours);
            let [ours, theirs] = ["ours.parquet", "spark.parquet"]
                .map(|name| size(&scratch().join(name)) as f64 / 1e6);
            measured.noted(&format!("{ours:.1} MB against Spark's {theirs:.1}"))
        });
    }
}

fn side<'a>(
    output: &'a str,
    mut pass: impl FnMut() + 'a,
    mut digest: impl FnMut() -> u64 + 'a,
) -> Side<'a> {
    LazyLock::force(&command::BINARY);
    Side::prepared(
        (),
        move |()| remove(output),
        move |()| pass(),
        move |()| digest(),
    )
}

fn remove(name: &str) {
    let path = scratch().join(name);
    let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
}

/// Without Hadoop's checksum files.
fn size(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| size(&entry.unwrap().path())).sum(),
        Err(_)
            if path
                .extension()
                .is_some_and(|extension| extension == "parquet") =>
        {
            path.metadata().unwrap().len()
        }
        Err(_) => 0,
    }
}

impl Input {
    fn store(self, name: &str, count: usize, parts: usize) {
        match self {
            // Spark's side has its own class, which reads straight into a row.
            Self::Visits => store(
                name,
                count,
                parts,
                Some("com.example.Visits$Visit"),
                data::visit::<Text>,
            ),
            Self::Orders => {
                fs::write(
                    scratch().join("orders.sql"),
                    format!("create table orders ({ORDERS})"),
                )
                .unwrap();
                store(name, count, parts, None, order);
            }
        }
    }

    fn export(self) {
        match self {
            Self::Visits => command::run("export input --no-sync -o ours.parquet"),
            Self::Orders => {
                command::run("export input --hive-ddl orders.sql --no-sync -o ours.parquet")
            }
        }
    }

    fn convert(self, spark: &mut Spark, input: &str) {
        let [input, output] =
            [input, "spark.parquet"].map(|name| scratch().join(name).display().to_string());
        let table = if input.ends_with("sample") {
            "sample"
        } else {
            "orders"
        };
        match self {
            Self::Visits => spark.run(&format!("visits\t{input}\t{output}")),
            Self::Orders => {
                spark.run(&format!("create external table if not exists {table} ({ORDERS}) stored as sequencefile location '{input}'"));
                spark.run(&format!(
                    "insert overwrite directory '{output}' using parquet select * from {table}"
                ))
            }
        };
    }

    /// Spark reads both outputs.
    fn digest(self, spark: &mut Spark, output: &str) -> u64 {
        let columns = match self {
            Self::Visits => "*",
            Self::Orders => {
                "id, name, zip, price, ts, ok, tags, array_sort(map_entries(attrs)), addr, blob"
            }
        };
        let path = scratch().join(output);
        let digest = spark.run(&format!(
            "select bit_xor(xxhash64({columns})) ^ count(*) from parquet.`{}`",
            path.display()
        ));
        digest[0].parse::<i64>().unwrap().cast_unsigned()
    }
}

fn store<V: Writable>(
    name: &str,
    count: usize,
    parts: usize,
    class: Option<&str>,
    make: impl Fn(&mut Rng) -> V,
) {
    remove(name);
    fs::create_dir(scratch().join(name)).unwrap();
    let mut options = WriterOptions::new()
        .types::<(), V>()
        .compression(Compression::Block(Snappy))
        .sync_to_disk(false);
    if let Some(class) = class {
        options = options.value_class(class);
    }
    let mut rng = Rng::with_seed(2006);
    for part in 0..parts {
        let mut writer = options
            .create(scratch().join(format!("{name}/part-{part:05}")))
            .unwrap();
        (0..count / parts).for_each(|_| writer.append(&(), &make(&mut rng)).unwrap());
        writer.finish().unwrap();
    }
}

/// A row of the ten columns.
fn order(rng: &mut Rng) -> String {
    let name = if rng.u8(..6) == 0 {
        r"\N".into()
    } else {
        data::word(rng, 4..=14)
    };
    let tags: Vec<_> = (0..rng.usize(1..=5))
        .map(|_| format!("tag{}", rng.u8(..)))
        .collect();
    let cells = [
        rng.u64(..1 << 40).to_string(),
        name,
        format!("{:05}", rng.u32(..100_000)),
        format!("{}.{:02}", rng.u32(..1000), rng.u8(..100)),
        format!(
            "2020-01-{:02} {:02}:{:02}:{:02}.{:03}",
            rng.u8(1..=31),
            rng.u8(..24),
            rng.u8(..60),
            rng.u8(..60),
            rng.u16(..1000)
        ),
        rng.bool().to_string(),
        tags.join("\x02"),
        format!("x\x03{}\x02y\x03{}", rng.u8(..10), rng.u32(..10_000)),
        format!(
            "{}\x02{}",
            ["Oslo", "Lima", "Zürich", "Accra"][rng.usize(..4)],
            rng.u16(..1000)
        ),
        (0..8).map(|_| rng.alphanumeric()).collect(),
    ];
    cells.join("\x01")
}
