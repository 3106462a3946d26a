"""Checks the files in the working directory with each engine, and has each write some."""

import csv
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import polars
import pyarrow
import pyarrow.ipc
import pyarrow.parquet
from hive_orders import ORDER_5

EVERY = {
    "key": 1,
    "flag": True,
    "tiny": -1,
    "small": 255,
    "big": Decimal(2**64 - 1),
    "half": 0.5,
    "text": "Zoë 😀",
    "raw": b"\x00\xff",
    "time": datetime(2020, 1, 2, 3, 4, 5, 678000, UTC),
    "day": date(1969, 12, 31),
    "price": Decimal("-12.50"),
    "note": 'a,"b"\nc',
    "nested": [[1, 2], []],
    "counts": {"a": 1},
    "pairs": [{"key": {"x": 1, "y": 2}, "value": "p"}],
    "point": {"x": 1, "y": None},
    "shape": {"Dot": None, "Id": None, "Circle": {"radius": 3}},
    "color": "GREEN",
}

database = duckdb.connect(config={"autoinstall_known_extensions": False})
READERS = {
    "pyarrow, Parquet": lambda name: pyarrow.parquet.read_table(f"{name}.parquet"),
    "pyarrow, IPC": lambda name: pyarrow.ipc.open_file(f"{name}.arrow").read_all(),
    "Polars, Parquet": lambda name: polars.read_parquet(f"{name}.parquet").to_arrow(),
    "Polars, IPC": lambda name: polars.read_ipc(f"{name}.arrow").to_arrow(),
    "DuckDB": lambda name: pyarrow.table(database.read_parquet(f"{name}.parquet")),
}

for engine, read in READERS.items():
    for name, count, at, expected in [("every", 2, 0, EVERY), ("orders", 60, 5, ORDER_5)]:
        table = read(name)
        table.validate(full=True)
        rows = table.to_pylist(maps_as_pydicts="strict")
        assert (len(rows), rows[at]) == (count, expected), (engine, rows[at])

names = pyarrow.parquet.read_table("orders.parquet")["name"].to_pylist()
assert names.count(None) == 10
assert polars.read_csv("orders.csv")["name"].to_list() == names
from_duckdb = database.read_csv("orders.csv", allow_quoted_nulls=False)
assert [name for (name,) in from_duckdb.select("name").fetchall()] == names
with open("every.csv", encoding="utf-8", newline="") as file:
    first = next(csv.DictReader(file, strict=True))
assert (first["note"], first["nested"]) == (EVERY["note"], "[[1,2],[]]")

theirs = pyarrow.table(
    {
        "key": ["a", "b"],
        "n": [1, None],
        "at": [datetime(2020, 1, 2, 3, 4, 5, 6, UTC), None],
        "price": [Decimal("1.50"), None],
        "tags": [["x", None], []],
        "point": [{"x": 0.5}, None],
    }
)
database.from_arrow(theirs).write_parquet("duckdb.parquet")
polars.DataFrame(theirs).write_parquet("polars.parquet")
polars.DataFrame(theirs).write_ipc("polars.arrow", compression="lz4")
theirs = theirs.set_column(0, "key", theirs["key"].dictionary_encode())
pyarrow.parquet.write_table(theirs, "pyarrow.parquet", compression="gzip")
with pyarrow.ipc.new_file("pyarrow.arrow", theirs.schema) as writer:
    writer.write_table(theirs)
with pyarrow.ipc.new_stream("pyarrow.arrows", theirs.schema) as writer:
    writer.write_table(theirs, max_chunksize=1)
