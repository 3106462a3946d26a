import multiprocessing
import pickle
import shutil

import duckdb
import pandas
import polars
import pyarrow
import pytest
from hive_orders import ORDER_5
from support import JAR, ORDER_COLUMNS, ORDERS, command

import writable


def test_each_engine_takes_a_scan():
    orders = writable.scan(ORDERS, hive=ORDER_COLUMNS)
    assert orders.column_names == pyarrow.schema(orders).names == list(ORDER_5)
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    for table in [
        pyarrow.table(orders),
        pyarrow.Table.from_batches(map(pyarrow.record_batch, orders)),
        polars.DataFrame(orders).to_arrow(),
        pyarrow.table(database.sql("select * from orders")),
    ]:
        table.validate(full=True)
        rows = table.to_pylist(maps_as_pydicts="strict")
        assert len(rows) == 60
        assert rows[5] | {"attrs": None} == ORDER_5 | {"attrs": None}
    assert database.sql("select count(*) from orders a join orders b using (id)").fetchall() == [
        (60,)
    ]


def test_an_error_reaches_the_engine(out):
    writable.write(out, [(1, "a"), (2, b"\0\xff")])
    bad = writable.scan(out)
    with pytest.raises(writable.DataError) as caught:
        list(bad)
    assert (caught.value.file, caught.value.record, caught.value.field) == (str(out), 2, "value")
    with pytest.raises(pyarrow.ArrowException, match=r"out\.seq.*invalid_utf8='binary'"):
        pyarrow.table(bad)
    with pytest.raises(duckdb.Error, match=r"out\.seq"):
        duckdb.sql("select * from bad").fetchall()


def test_a_scan_keeps_its_schema(out):
    writable.write(out, [(1, "a")])
    table = writable.scan(out)
    assert pyarrow.table(table).num_rows == 1
    writable.write(out, [(1, 2)], force=True)
    with pytest.raises(writable.DataError, match="changed"):
        list(table)


@pytest.mark.parametrize("make", [pyarrow.table, polars.DataFrame, pandas.DataFrame])
def test_each_engines_table_is_written(out, make):
    table = make({"count": [3, 4], "word": ["apple", "pear"]})
    assert writable.write(out, table, key_columns="word") == 2
    assert command("cat", out) == b"apple\t3\npear\t4\n"


def test_a_scan_gives_its_records_back(out, pages):
    part = shutil.copy(pages / "day=1/part-0", out.parent)
    writable.write(out, writable.scan(part))
    assert command("cat", "--raw", out) == command("cat", "--raw", part)


def test_a_misfit_in_a_table_leaves_nothing(out):
    with pytest.raises(writable.DataError, match="300") as caught:
        writable.write(out, pyarrow.table({"key": [1, 300]}), key="byte")
    assert (caught.value.file, caught.value.record, caught.value.field) == (str(out), 2, "key")
    assert not list(out.parent.iterdir())


def rows_of(split):
    return [key for batch in split.scan() for key in polars.DataFrame(batch)["key"]]


@pytest.mark.parametrize("size", [40_000, 1 << 30])
def test_splits_give_the_rows_of_a_scan(pages, size):
    options = {"columns": "day, key, links", "source_column": "file"}
    splits = pickle.loads(pickle.dumps(writable.splits(pages, split_size=size, **options)))
    assert all(0 < split.end - split.start <= size for split in splits)
    whole = pyarrow.concat_tables(map(pyarrow.table, splits))
    assert whole.equals(pyarrow.table(writable.scan(pages, **options)))


def test_other_processes_read_splits(pages, monkeypatch):
    monkeypatch.chdir(pages)
    splits = writable.splits(".", split_size=500_000)
    monkeypatch.undo()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [key for keys in pool.map(rows_of, splits) for key in keys] == list(range(30_000))


def test_a_jar_gives_the_layout_and_its_splits_do_without_it(out, tmp_path):
    jar = shutil.copy(JAR, tmp_path)
    writable.write(out, [(None, b"\0\0\0\3")], value_class="shapes.Shapes$Header")
    assert list(writable.read(out, classpath=jar)) == [(None, {"count": 3})]
    [split] = writable.splits(out, classpath=[jar])
    (tmp_path / JAR.name).unlink()
    assert pyarrow.table(pickle.loads(pickle.dumps(split))).to_pylist() == [{"count": 3}]
