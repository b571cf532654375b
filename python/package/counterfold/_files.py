"""Paths, as arguments and as the files that a later call may or may not replace."""

import os
from typing import TypeAlias

Path: TypeAlias = str | os.PathLike[str]


def existing(*paths: object) -> list[str]:
    """Those of `paths` that name files, as they will still be found from another folder."""
    named = (path for path in paths if isinstance(path, str | os.PathLike))
    return [os.path.abspath(path) for path in named if os.path.isfile(path)]


def version(path: Path | None) -> tuple[int, int, int] | None:
    """What tells the file at `path` from any other, and from itself once it is written again."""
    for found in existing(path):
        status = os.stat(found)
        return status.st_dev, status.st_ino, status.st_mtime_ns
    return None
