"""MapFiles as mappings."""

from __future__ import annotations

import itertools
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import DataError
from ._options import Path, ValueOptions, resolve

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class MapFile(Mapping[Any, Any]):
    """A MapFile, or a job's folder of them, as a read-only mapping. Threads may share one.

    A look-up reads only the index and one stretch of the data. `len` and iteration read it all.
    """

    def __init__(self, path: Path, **options: Unpack[ValueOptions]) -> None:
        self._open(path, *resolve(options, ValueOptions))

    def _open(self, path: Path, classes: dict[str, Any], rest: dict[str, Any]) -> None:
        self._arguments = path, classes, rest
        self._files = _native.MapFiles(path, _native.Decoding(**classes), **rest)
        self._len: int | None = None

    def __getitem__(self, key: Any) -> Any:
        try:
            encoded = self._files.encode(key)
        except DataError as cause:
            raise KeyError(key) from cause
        _, values = self._files.find([encoded])
        if not values:
            raise KeyError(key)
        return values[0]

    def get_many(self, keys: Iterable[Any], default: Any = None) -> list[Any]:
        """Looks up many keys in one pass, which is far faster than one look-up for each."""
        found, values = self._files.find([self._files.encode(key) for key in keys])
        remaining = iter(values)
        return [next(remaining) if is_found else default for is_found in found]

    def __iter__(self) -> Iterator[Any]:
        keys = itertools.chain.from_iterable(self._files.records(False))
        return map(itemgetter(0), itertools.groupby(keys))

    def _items(self) -> Iterator[tuple[Any, Any]]:
        """A key that is repeated has its first value, as in a look-up."""
        records = itertools.chain.from_iterable(self._files.records(True))
        return (next(same) for _, same in itertools.groupby(records, itemgetter(0)))

    def __len__(self) -> int:
        if self._len is None:
            self._len = sum(1 for _ in self)
        return self._len

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def items(self) -> ItemsView[Any, Any]:
        return _Items(self)

    def values(self) -> ValuesView[Any]:
        return _Values(self)

    def close(self) -> None:
        """Closes its files, as leaving a `with` block does."""
        self._files.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._open(*arguments)

    def __repr__(self) -> str:
        return f"writable.MapFile({self._arguments[0]!r})"


class _Items(ItemsView[Any, Any]):
    _mapping: MapFile

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return self._mapping._items()


class _Values(ValuesView[Any]):
    _mapping: MapFile

    def __iter__(self) -> Iterator[Any]:
        return map(itemgetter(1), self._mapping._items())
