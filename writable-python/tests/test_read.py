import codecs
import json
import pickle
from datetime import datetime, timezone
from decimal import Decimal

import pytest
from hive_orders import ORDER_5
from support import APPLICATIONS, FILES, ORDER_COLUMNS, ORDERS, TABLES, command

import writable

SQOOP = (
    "ORDERS = ID:nullable<int>, PLACED:nullable<sqoop_timestamp>,\n"
    "  TOTAL:nullable<sqoop_decimal>, STATUS:nullable<text_string>\n"
)


@pytest.mark.parametrize("name", ["plain", "record-gzip", "block-snappy", "block-zstd"])
def test_hadoops_files_give_what_the_command_prints(name):
    path = FILES / f"{name}.seq"
    pairs = list(writable.read(path))
    assert pairs[:2] == [(0, ""), (1, "value 1;")]
    lines = map(json.loads, command("cat", "--json", path).splitlines())
    assert pairs == [(line["key"], line["value"]) for line in lines]


def test_trees_and_lists_keep_their_order(pages):
    assert [key for key, _ in writable.read(str(pages))] == list(range(30_000))
    keys = [key for key, _ in writable.read([pages / "day=2", pages / "day=0"], threads=1)]
    assert keys == [*range(20_000, 30_000), *range(10_000)]


@pytest.mark.parametrize(
    "saved",
    [
        SQOOP.encode(),
        codecs.BOM_UTF8 + SQOOP.replace("\n", "\r\n\r\n").encode(),
        SQOOP.encode("utf-16"),
    ],
)
def test_a_class_file_gives_sqoops_rows(tmp_path, saved):
    (tmp_path / "classes").write_bytes(saved)
    pairs = writable.read(APPLICATIONS / "sqoop-orders.seq", classes=tmp_path / "classes")
    placed = datetime(2026, 1, 2, 3, 4, 5, tzinfo=timezone.utc)
    assert [row for _, row in pairs][:2] == [
        {"ID": 1, "PLACED": placed, "TOTAL": Decimal("12.50"), "STATUS": "CLOSED"},
        {"ID": 2, "PLACED": None, "TOTAL": None, "STATUS": "OPEN"},
    ]


def test_a_class_inside_a_map_needs_its_definition():
    path = TABLES / "map-custom.seq"
    [(_, value)] = writable.read(path, class_="Gen$Point = x:int,y:int")
    assert value == {"n": 5, "p": {"x": 3, "y": 4}}
    assert list(writable.read(path, classes={"Gen$Point": "x:int,y:int"})) == [("k", value)]
    with pytest.warns(writable.WritableWarning, match=r"Gen\$Point"):
        [(_, value)] = writable.read(path)
    assert isinstance(value, bytes)


def test_an_unknown_class_gives_bytes_and_one_warning():
    with pytest.warns(writable.WritableWarning, match="ORDERS has no layout") as caught:
        values = [value for _, value in writable.read([APPLICATIONS / "sqoop-orders.seq"] * 2)]
    assert values[1] == b"\0\0\0\0\2\1\1\0\4OPEN"
    assert [warning.filename for warning in caught] == [__file__]


def test_tuples_nest():
    assert list(writable.read(APPLICATIONS / "old-tuple-nested.seq")) == [("k", (("a", 1), "b"))]


def test_hive_rows_are_dicts(tmp_path):
    ddl = tmp_path / "orders.sql"
    ddl.write_text(f"CREATE TABLE orders ({ORDER_COLUMNS}) STORED AS SEQUENCEFILE", "utf-16")
    for options in [{"hive": ORDER_COLUMNS}, {"hive_ddl": ddl}]:
        pairs = list(writable.read(ORDERS, **options))
        assert (len(pairs), pairs[5]) == (60, (None, ORDER_5))


def test_lenient_rows_are_counted(out):
    writable.write(out, [(None, "x")])
    with pytest.raises(writable.DataError, match="lenient=True"):
        list(writable.read(out, hive="id int"))
    with pytest.warns(writable.WritableWarning):
        assert list(writable.read(out, hive="id int", lenient=True)) == [(None, {"id": None})]


def test_an_error_has_its_place_and_follows_the_good_records(out):
    rows = [(1, ([],)), (2, ([("a",), (b"\xff",)],))]
    writable.write(out, rows, value="stops:array<(name:text)>", codec=None)
    pairs = writable.read(out)
    assert next(pairs) == (1, {"stops": []})
    with pytest.raises(writable.DataError, match="invalid_utf8") as caught:
        next(pairs)
    for error in [caught.value, pickle.loads(pickle.dumps(caught.value))]:
        assert (error.file, error.record, error.field) == (str(out), 2, "value.stops[1].name")
        assert error.offset > 0

    assert list(writable.read(out, invalid_utf8="binary"))[1][1]["stops"][1] == {"name": b"\xff"}
    with pytest.warns(writable.WritableWarning, match="FFFD"):
        pairs = list(writable.read(out, invalid_utf8="replace"))
    assert pairs[1][1]["stops"][1] == {"name": "\ufffd"}


@pytest.mark.parametrize(("unit", "count"), [("ns", 1), ("ms", 2**60)])
def test_a_time_that_datetime_cannot_hold_is_never_rounded(out, unit, count):
    writable.write(out, [(None, count)])
    layout = f"timestamp<long,{unit}>"
    with pytest.raises(writable.DataError, match="timestamps='text'"):
        list(writable.read(out, value=layout))
    [(_, text)] = writable.read(out, value=layout, timestamps="text")
    assert text.endswith("Z")


def test_a_cut_file_is_an_error(out):
    out.write_bytes((FILES / "plain.seq").read_bytes()[:-3])
    with pytest.raises(writable.DataError) as caught:
        list(writable.read(out))
    assert caught.value.file == str(out)


def test_bad_arguments_fail_at_once(out):
    with pytest.raises(FileNotFoundError) as caught:
        writable.read(out)
    assert caught.value.file == str(out)
    assert str(out) in str(caught.value)
    with pytest.raises(writable.LayoutError, match=r"^value: .*txet"):
        writable.read(FILES / "plain.seq", value="a:txet")
    with pytest.raises(TypeError):
        writable.read(None)
    with pytest.raises(TypeError, match="clases"):
        writable.read(FILES / "plain.seq", clases="x")


def test_an_empty_part_is_skipped_with_a_warning(tmp_path):
    writable.write(tmp_path / "part-0", [(1, "a")])
    (tmp_path / "part-1").touch()
    with pytest.warns(writable.WritableWarning, match="part-1"):
        assert list(writable.read(tmp_path)) == [(1, "a")]


def test_records_of_very_many_values_all_arrive(out):
    writable.write(out, ((n, [None] * 100_000) for n in range(7)), value="array<null>")
    assert [(n, len(nulls)) for n, nulls in writable.read(out)] == [(n, 100_000) for n in range(7)]
