"""The keyword arguments, and their conversion for the native module."""

import codecs
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from . import _native
from ._errors import LayoutError

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]


class ClassOptions(TypedDict, total=False):
    """Where layouts come from, and the limits."""

    key: str | None
    value: str | None
    class_: str | Iterable[str] | None
    classes: Paths | Mapping[str, str] | None
    classpath: Paths | None
    bytes_as_text: bool
    max_record_size: int | None
    max_depth: int | None


class ValueOptions(ClassOptions, total=False):
    """The keywords of `MapFile`."""

    invalid_utf8: Literal["error", "replace", "binary"]
    timestamps: Literal["ms", "us", "ns", "text"]


class ReadOptions(ValueOptions, total=False):
    """The keywords of `read`."""

    hive: str | None
    hive_ddl: Path | None
    lenient: bool
    threads: int


class ScanOptions(ReadOptions, total=False):
    """The keywords of `scan` and `splits`."""

    columns: str | Iterable[str] | None
    source_column: str | None
    decimals: str | None
    sample: int | Literal["all"] | None


class WriteOptions(ClassOptions, total=False):
    """The keywords of `write`."""

    key_class: str | None
    value_class: str | None
    codec: str | None
    compress: Literal["block", "record"]
    level: int | None
    metadata: dict[str, str] | None
    map_file: bool
    force: bool
    sync: bool
    key_columns: str | Iterable[str] | None
    columns: str | Iterable[str] | None


def listed(given: Paths) -> list[str]:
    """One string or path, or several, as a list."""
    if isinstance(given, str | bytes | os.PathLike):
        return [os.fsdecode(given)]
    return [os.fsdecode(item) for item in given]


def resolve(options: Mapping[str, Any], known: type) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of `_native.Decoding`, and the others.

    Both are plain data that holds the text of each file named, so another process can use them.
    """
    if unknown := options.keys() - known.__annotations__.keys():
        names = ", ".join(known.__annotations__)
        raise TypeError(f"unexpected keyword {min(unknown)!r}; the keywords are {names}")
    rest = {name: value for name, value in options.items() if value is not None or name == "codec"}
    classes = {name: rest.pop(name) for name in ClassOptions.__annotations__ if name in rest}
    definitions = [("class_", text) for text in listed(classes.pop("class_", ()))]
    files = classes.pop("classes", ())
    if isinstance(files, Mapping):
        definitions += [(name, f"{name} = {layout}") for name, layout in files.items()]
    else:
        definitions += map(_text_of, listed(files))
    classes["definitions"] = definitions
    classes["classpath"] = os.pathsep.join(listed(classes.get("classpath", ()))) or None
    if "hive_ddl" in rest:
        # Old tables have comments in other encodings.
        rest["ddl"] = _text_of(os.fsdecode(rest.pop("hive_ddl")), errors="replace")
    for name in rest.keys() & {"columns", "key_columns"}:
        names = rest[name]
        rest[name] = list(map(str.strip, names.split(",")) if isinstance(names, str) else names)
    return classes, rest


def _text_of(path: str, errors: str = "strict") -> tuple[str, str]:
    data = _native.read_file(path)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return path, data.decode("utf-16" if is_utf16 else "utf-8-sig", errors)
    except UnicodeDecodeError as cause:
        raise LayoutError(f"{path}: it is not UTF-8: save it as UTF-8") from cause
