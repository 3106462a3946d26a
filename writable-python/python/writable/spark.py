"""A data source for Spark 4, which gives any Writable class as a typed DataFrame.

>>> writable.spark.register(spark)
>>> spark.read.format("writable").option("classpath", "app.jar").load("job-output/")
"""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import pyarrow
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from ._options import ScanOptions
from ._tables import SPLIT_SIZE, Split, splits

__all__ = ["WritableDataSource", "register"]

# What opening a file costs, in bytes read. Spark's own file sources assume the same.
_OPEN_COST = 4 << 20


def register(spark: SparkSession) -> None:
    """Adds the format `writable` to a session."""
    spark.dataSource.register(WritableDataSource)


class WritableDataSource(DataSource):
    """Its options are the keywords of `writable.splits`, as strings."""

    @classmethod
    def name(cls) -> str:
        return "writable"

    # Spark pickles the source after asking for its schema, so the files are sampled once.
    @cached_property
    def _splits(self) -> list[Split]:
        paths, keywords = _arguments(self.options)
        return splits(paths, **keywords)

    def schema(self) -> StructType:
        return from_arrow_schema(pyarrow.schema(self._splits[0].scan()), prefer_timestamp_ntz=True)

    def reader(self, schema: StructType) -> DataSourceReader:
        names = self._splits[0].scan().column_names
        if missing := [name for name in schema.names if name not in names]:
            raise ValueError(f"there is no column {missing[0]}, only {', '.join(names)}")
        size = _arguments(self.options)[1]["split_size"]
        return _Reader(_gather(self._splits, size), to_arrow_schema(schema, timezone="UTC"))


class _Reader(DataSourceReader):
    def __init__(self, tasks: list[list[Split]], schema: pyarrow.Schema) -> None:
        self._tasks, self._schema = tasks, schema

    def partitions(self) -> list[InputPartition]:
        return [InputPartition(task) for task in self._tasks]

    def read(self, partition: InputPartition) -> Iterator[pyarrow.RecordBatch]:
        for split in partition.value:
            for batch in split.scan():
                yield pyarrow.record_batch(batch).select(self._schema.names).cast(self._schema)


def _gather(found: list[Split], size: int) -> list[list[Split]]:
    """Groups small files into shared tasks, keeping their order."""
    tasks: list[list[Split]] = []
    room = 0
    for split in found:
        cost = split.end - split.start + _OPEN_COST
        if cost > room:
            tasks.append([])
            room = size
        tasks[-1].append(split)
        room -= cost
    return tasks


def _boolean(text: str) -> bool:
    return bool(["false", "true"].index(text.lower()))


_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(ScanOptions.__annotations__, str),
    **dict.fromkeys(["bytes_as_text", "lenient"], _boolean),
    **dict.fromkeys(["max_depth", "max_record_size", "split_size", "threads"], int),
}
_KEYWORDS = {keyword.replace("_", ""): keyword for keyword in _PARSERS}


def _arguments(options: Mapping[str, str]) -> tuple[list[str], dict[str, Any]]:
    paths: list[str] = []
    # Spark already runs a task on each core.
    keywords: dict[str, Any] = {"threads": 1, "split_size": SPLIT_SIZE}
    for option, text in options.items():
        name = option.lower().replace("_", "").replace("-", "")
        if name in ("path", "paths"):
            paths += json.loads(text) if name == "paths" else [text]
        elif keyword := _KEYWORDS.get(name):
            try:
                keywords[keyword] = _PARSERS[keyword](text)
            except ValueError:
                raise ValueError(f"the option {option} cannot be {text!r}") from None
        else:
            raise ValueError(f"unknown option {option}; the options are {', '.join(_PARSERS)}")
    if not paths:
        raise ValueError("give a path to load")
    return paths, keywords
