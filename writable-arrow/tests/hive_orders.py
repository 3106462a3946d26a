"""A row of `fixtures/hive-orders`, as Spark SQL reads it."""

from datetime import datetime
from decimal import Decimal

ORDER_5 = {
    "id": 5,
    "name": "Zoë 東京",
    "zip": "00005",
    "price": Decimal("6.25"),
    "ts": datetime(2020, 1, 1, 10, 0, 0, 123000),
    "ok": False,
    "tags": ["a", "b", "5"],
    "attrs": {"y": 5, "x": 1},
    "addr": {"city": "Oslo", "n": 5},
    "blob": b"\x00\xff\x01",
    "dt": "2020-01-01",
}
