"""Records as Arrow batches, whole or in splits."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._options import Paths, ScanOptions, listed, resolve

if TYPE_CHECKING:
    from typing_extensions import Unpack

SPLIT_SIZE = 64 << 20


class Scan:
    """A lazy table, which reads its files again each time that it is used.

    Pass it to `pyarrow.table` or `polars.DataFrame`, or name it in a DuckDB query. Iterating gives
    its batches.
    """

    def __init__(self, native: _native.Scan) -> None:
        self._native = native

    @property
    def column_names(self) -> list[str]:
        """The names of the columns. `pyarrow.schema(scan)` gives their types too."""
        return self._native.names()

    def __arrow_c_schema__(self) -> object:
        return self._native.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.stream()

    def __iter__(self) -> Iterator[_native.Batch]:
        return self._native.batches()

    def __repr__(self) -> str:
        return f"<writable.Scan of {self.column_names}>"


def scan(paths: Paths, **options: Unpack[ScanOptions]) -> Scan:
    """The records of some files, directories or URLs, as the table that `writable export` gives."""
    classes, rest = resolve(options, ScanOptions)
    return Scan(_native.Scan(listed(paths), _native.Columns(_native.Decoding(**classes), **rest)))


@dataclass(frozen=True)
class _Plan:
    """What the splits of one table share."""

    classes: dict[str, Any]
    columns: dict[str, Any]
    schema: bytes


@dataclass(frozen=True)
class Split:
    """The records in a byte range of one file. It can be pickled, and needs only that file."""

    path: str
    start: int
    end: int
    partitions: tuple[tuple[str, str | None], ...]
    _plan: _Plan = field(repr=False, hash=False)

    def scan(self) -> Scan:
        """Its rows, under the schema of the whole table."""
        plan, split = self._plan, (self.path, self.start, self.end, self.partitions)
        columns = _native.Columns(_native.Decoding(**plan.classes), **plan.columns)
        return Scan(_native.Scan.of_split(split, plan.schema, columns))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.scan().__arrow_c_stream__(requested_schema)


def splits(
    paths: Paths, *, split_size: int = SPLIT_SIZE, **options: Unpack[ScanOptions]
) -> list[Split]:
    """Divides the table of `scan` into splits of at most `split_size` bytes."""
    if split_size < 1:
        raise ValueError("split_size: expected a positive number of bytes")
    classes, rest = resolve(options, ScanOptions)
    decoding = _native.Decoding(**classes)
    schema, found = _native.Scan.splits(
        listed(paths), _native.Columns(decoding, **rest), split_size
    )
    # Workers get the layouts that were found in the jars, and so need no jars.
    classes |= {"classpath": None, "findings": decoding.findings()}
    plan = _Plan(classes, rest, schema)
    return [
        Split(_absolute(path), start, end, tuple(partitions), plan)
        for path, start, end, partitions in found
    ]


def _absolute(path: str) -> str:
    is_url = "://" in path or path.startswith("file:")
    return path if is_url else os.path.join(os.getcwd(), path)
