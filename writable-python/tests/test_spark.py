import local_spark
import pyarrow.parquet
import pytest
from hive_orders import ORDER_5
from support import JAR, ORDER_COLUMNS, ORDERS, command

import writable


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with local_spark.start(tmp_path_factory.mktemp("spark"), cores=2) as session:
        writable.spark.register(session)
        yield session


def rows(table):
    return table.to_pylist(maps_as_pydicts="strict")


def test_splits_give_each_record_once_as_export_does(spark, pages, tmp_path):
    size = 400_000
    frame = spark.read.format("writable").option("splitSize", size).load(str(pages))
    assert frame.schema.simpleString() == (
        "struct<key:bigint,url:string,links:array<int>,score:double,"
        "counts:map<string,bigint>,day:string>"
    )
    table = frame.selectExpr("*", "spark_partition_id() as task").toArrow()
    assert len(set(table["task"].to_pylist())) > 6
    assert table["key"].to_pylist() == list(range(30_000))
    command("export", pages, "-o", tmp_path / "pages.parquet")
    exported = pyarrow.parquet.read_table(tmp_path / "pages.parquet")
    assert rows(table.drop_columns("task")) == rows(exported)


def test_small_files_of_hive_rows_share_a_task(spark):
    days = [str(day) for day in sorted(ORDERS.iterdir())]
    frame = spark.read.format("writable").option("hive", ORDER_COLUMNS).load(days)
    found = rows(frame.selectExpr("*", "spark_partition_id() as task").toArrow())
    assert (len(found), found[5]) == (60, ORDER_5 | {"task": 0})
    assert found[-1]["task"] == 0


def test_a_jar_gives_the_columns_and_a_schema_picks_them(spark, out):
    writable.write(out, [(7, b"\0\0\0\3")], value_class="shapes.Shapes$Header")
    reader = spark.read.format("writable").option("classpath", str(JAR))
    assert rows(reader.load(str(out)).toArrow()) == [{"key": 7, "count": 3}]
    assert rows(reader.schema("key string").load(str(out)).toArrow()) == [{"key": "7"}]


def test_a_misspelt_option_is_refused(spark, out):
    with pytest.raises(Exception, match="unknown option clases"):
        spark.read.format("writable").option("clases", "x").load(str(out))


def test_spark_and_this_package_read_each_others_files(spark, tmp_path):
    pairs = [("Zoë", {"n": 1, "big": 2**40, "x": 0.5, "s": "a", "m": {"ok": True}})]
    writable.write(tmp_path / "ours", pairs)
    assert spark.sparkContext.sequenceFile(str(tmp_path / "ours")).collect() == pairs
    spark.sparkContext.parallelize(pairs, 1).saveAsSequenceFile(str(tmp_path / "theirs"))
    assert list(writable.read(tmp_path / "theirs")) == pairs
