//! Timestamps, dates, decimals UUIDs and named instances before Sqoop, Hive and the JDK.
//! `Meanings.java` is the other half.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use fastrand::Rng;
use writable::encoding::{Days, HiveDecimal, HiveTimestamp, Millis, Scaled, Seconds};
use writable::encoding::{Instance, SqoopDecimal, SqoopTimestamp, Utf, VInt};
use writable::layout::TimeUnit;
use writable::meaning::{Date, Decimal, Timestamp, Uuid};
use writable::{Layout, RawComparator, Value, Writable, WritableComparable, from_slice, to_vec};

use crate::support::bytes;
use crate::support::case::{key, value};
use crate::support::draw::{Draw, Parts};
use crate::support::suite::Suite;

/// A key of one field, which has that field's hash and text.
macro_rules! keys {
    ($($name:ident($encoding:ty => $type:ty) = $draw:expr;)*) => {$(
        #[derive(Debug, PartialEq, Writable, WritableComparable, RawComparator)]
        #[writable(hash_seed = 0)]
        struct $name(#[writable(with = $encoding)] $type);

        impl Draw for $name {
            fn draw(parts: &mut Parts) -> Self {
                let draw: fn(&mut Parts) -> $type = $draw;
                Self(draw(parts))
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Display::fmt(&self.0, f)
            }
        }
    )*};
}

keys! {
    SqoopTime(SqoopTimestamp => Timestamp) = timestamp;
    HiveTime(HiveTimestamp => Timestamp) = timestamp;
    SqoopNumber(SqoopDecimal => Decimal) = |parts| decimal(digits(parts), parts.draw::<i8>());
    HiveNumber(HiveDecimal => Decimal) = hive_decimal;
    HiveDay(Days<i32, VInt> => Date) = |parts| Date(parts.draw::<i32>().into());
    Day(Days => Date) = |parts| Date(parts.draw::<i32>().into());
    Milliseconds(Millis => Timestamp) = |parts| Timestamp::from_units(parts.draw(), TimeUnit::Millis);
    Cents(Scaled<2, i64, VInt> => Decimal) = |parts| decimal(parts.draw::<i64>().into(), 2);
}

fn timestamp(parts: &mut Parts) -> Timestamp {
    Timestamp {
        seconds: parts.draw::<i64>() / 1_000_000,
        nanos: parts.draw::<i32>().rem_euclid(1_000_000_000) as u32,
    }
}

fn digits(parts: &mut Parts) -> i128 {
    let first = i128::from(parts.draw::<i64>());
    match parts.draw() {
        true => first,
        false => first * i128::from(parts.draw::<i64>()),
    }
}

fn decimal(unscaled: i128, scale: i8) -> Decimal {
    Decimal {
        unscaled,
        scale: scale.into(),
    }
}

/// Hive drops the zeros at the end of a fraction.
fn hive_decimal(parts: &mut Parts) -> Decimal {
    let number = decimal(digits(parts), parts.draw::<i8>().rem_euclid(39));
    let at_scale = |scale: i8| Some(decimal(number.rescale(scale.into())?, scale));
    (0..39).find_map(at_scale).unwrap()
}

impl Draw for Uuid {
    fn draw(parts: &mut Parts) -> Self {
        from_slice(&to_vec(&parts.draw::<(i64, i64)>()).unwrap()).unwrap()
    }
}

#[derive(Debug, Writable)]
struct Named(#[writable(with = Instance<Utf>)] Value);

impl Draw for Named {
    fn draw(parts: &mut Parts) -> Self {
        Self(match parts.draw() {
            true => Value::VLong(parts.draw()),
            false => parts.draw::<String>().into(),
        })
    }
}

fn suite() -> Suite {
    Suite::new("com.example.meanings.Meanings", "meanings.tsv")
        .among_applications()
        .with(key::<SqoopTime>("Sqoop timestamp"))
        .with(key::<SqoopNumber>("Sqoop decimal"))
        .with(key::<HiveTime>("Hive timestamp"))
        .with(key::<HiveTime>("Hive timestamp V2"))
        .with(key::<HiveNumber>("Hive decimal").printed())
        .with(key::<HiveDay>("Hive date"))
        .with(value::<Day>("LocalDate").printed())
        .with(key::<Milliseconds>("milliseconds").printed())
        .with(key::<Cents>("cents").printed())
        .with(key::<Uuid>("UUID").printed())
        .with(value::<Named>("instance"))
}

crate::suite_tests!(suite());

#[test]
fn every_value_is_read_back_from_its_text() {
    #[track_caller]
    fn check<T: Display + FromStr<Err = writable::Error> + PartialEq + Debug>(value: T) {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }

    let mut rng = Rng::with_seed(1);
    let random: Vec<_> = (0..5000).map(|_| rng.i64(..) >> rng.u32(..64)).collect();
    for number in random.into_iter().chain([i64::MIN, i64::MAX]) {
        check(Date(number));
        check(Timestamp {
            seconds: number,
            nanos: rng.u32(..1_000_000_000),
        });
        TimeUnit::ALL.into_iter().for_each(|unit| {
            check(Timestamp::from_units(number, unit));
            assert_eq!(
                Timestamp::from_units(number, unit).to_units(unit),
                Some(number)
            );
        });
        for unscaled in [number.into(), rng.i128(..), i128::MIN, i128::MAX] {
            for scale in [rng.i32(-90..90), i32::MIN, i32::MAX] {
                check(Decimal { unscaled, scale });
            }
        }
        check(Uuid(rng.u128(..).to_be_bytes()));
    }
    (-CYCLE..CYCLE).map(Date).for_each(check);
}

/// The days in 400 years.
const CYCLE: i64 = 146_097;

#[test]
fn times_are_read_as_people_write_them() {
    let expected = Timestamp {
        seconds: 1_767_323_040,
        nanos: 0,
    };
    for text in [
        "2026-01-02T03:04:00Z",
        "2026-01-02t03:04z",
        "2026-01-02 03:04:00",
        "2026-01-02 03:04:00.000000000000",
        "2026-01-02 03:04:00 UTC",
        "2026-01-02 04:04:00+01",
        "2026-01-02 08:34:00 +0530",
        "2026-01-01T22:04:00-05:00",
    ] {
        assert_eq!(text.parse::<Timestamp>().unwrap(), expected, "{text}");
    }
}

#[test]
fn text_that_is_no_such_value_is_refused() {
    fn refuses<T: FromStr<Err = writable::Error> + Debug>(texts: &[&str]) {
        for text in texts.iter().chain(&["", " ", "-", "é"]) {
            let error = text.parse::<T>().expect_err(text).to_string();
            assert!(error.starts_with(&format!("{text:?} is not a")), "{error}");
        }
    }

    refuses::<Date>(&[
        "2026-02-29",
        "2026-00-10",
        "2026-01-00",
        "26-01-02",
        "2026-1-2",
        "2026-+1-02",
    ]);
    refuses::<Timestamp>(&[
        "2026-01-02",
        "2026-01-02T24:00:00",
        "2026-01-02T03:04:60",
        "2026-01-02T03:04.5",
        "2026-01-02T03:04:05.",
        "2026-01-02T03:04:05.0000000001",
        "2026-01-02T03:04:05 01",
        "2026-01-02T03:04:05+1",
        "2026-01-02T03:04:05 CET",
        "+999999999999999-01-02T03:04:05",
    ]);
    refuses::<Decimal>(&[".", "1.2.3", "1e", "1,5", "--1", "NaN", "1e9999999999"]);
    refuses::<Uuid>(&[
        "123e4567e89b12d3a456426614174000",
        "g23e4567-e89b-12d3-a456-426614174000",
    ]);
    let error = "9".repeat(39).parse::<Decimal>().unwrap_err();
    assert!(
        error.to_string().contains("more digits than fit"),
        "{error}"
    );
}

#[test]
fn nothing_is_rounded_in_silence() {
    #[derive(Writable)]
    struct Old(#[writable(with = Seconds<i32>)] Timestamp);

    let time = |text: &str| text.parse().unwrap();
    let number = |text: &str| text.parse().unwrap();
    let too_long = [&bytes("00000000 00 28")[..], &[b'9'; 40]].concat();
    let errors = [
        to_vec(&Milliseconds(time("2026-01-02T03:04:05.0001Z"))).unwrap_err(),
        to_vec(&Old(time("2040-01-01T00:00:00Z"))).unwrap_err(),
        to_vec(&SqoopTime(Timestamp {
            seconds: i64::MAX,
            nanos: 0,
        }))
        .unwrap_err(),
        to_vec(&HiveTime(Timestamp {
            seconds: 0,
            nanos: 1_000_000_000,
        }))
        .unwrap_err(),
        to_vec(&Day(Date(1 << 31))).unwrap_err(),
        to_vec(&Cents(number("0.125"))).unwrap_err(),
        to_vec(&HiveNumber(number("1e38"))).unwrap_err(),
        to_vec(&HiveNumber(number("1e-39"))).unwrap_err(),
        from_slice::<SqoopNumber>(&too_long).unwrap_err(),
        from_slice::<SqoopTime>(&bytes("0000000000000000 3b9aca00")).unwrap_err(),
        from_slice::<HiveNumber>(&[&[0, 17][..], &[1; 17]].concat()).unwrap_err(),
        from_slice::<HiveNumber>(&[0, 0]).unwrap_err(),
    ];
    let errors = errors.map(|error| error.to_string()).join("\n");
    insta::assert_snapshot!(errors);
}

#[test]
fn the_layout_says_what_a_number_means() {
    #[derive(Writable)]
    struct Order {
        #[writable(with = Seconds<i32>)]
        placed: i32,
        #[writable(with = Days<i32, VInt>)]
        due: Date,
        #[writable(with = Scaled<2>)]
        total: Decimal,
        id: Uuid,
    }

    assert_eq!(
        Layout::of::<Order>().unwrap().to_string(),
        "placed:timestamp<int,s>,due:date<vint>,total:decimal<long,2>,id:uuid"
    );
}
