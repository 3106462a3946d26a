"""The exceptions, which the native module raises by name."""

import os
import sys
import warnings
from types import FrameType


class Error(Exception):
    """The base of this package's exceptions. An attribute that is not known is `None`."""

    file: str | None = None
    """The path or URL of the file."""
    record: int | None = None
    """The number of the record in its file, or of the pair being written, from 1."""
    offset: int | None = None
    """Where the record or its block starts in the file."""
    field: str | None = None
    """The part of the record, such as `value.stops[2].name`."""


class DataError(Error, ValueError):
    """A file is damaged, or a value does not fit its layout or its column."""


class LayoutError(Error, ValueError):
    """A layout, a class definition, a class path or a Hive table is faulty."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class NotFoundError(FileError, FileNotFoundError):
    """There is no such file."""


class ExistsError(FileError, FileExistsError):
    """The output exists, and `force` was not given."""


class AccessError(FileError, PermissionError):
    """Access was denied."""


class WritableWarning(UserWarning):
    """Data was skipped or changed, or is given as bytes because its class has no layout."""


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    package = os.path.dirname(__file__)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WritableWarning, stacklevel=level)
