"""The progress of a long call, as one line on standard error."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeAlias, TypedDict

# A call that ends sooner shows nothing.
DELAY_SECONDS = 0.5


class Status(TypedDict, total=False):
    """How far a call has come. A figure that is not known is `None`, or left out."""

    done: int | None
    total: int | None
    exploitability: float | None
    seconds_left: float | None


Show: TypeAlias = Callable[[Status], None]


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(min(seconds, 1e12)))).removeprefix("0:")


def describe(status: Status, unit: str, seconds: float) -> str:
    done, total = status.get("done"), status.get("total")
    parts = []
    if done is not None:
        parts.append(f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}")
    if (exploitability := status.get("exploitability")) is not None:
        parts.append(f"exploitability {exploitability:.3g}")
    parts.append(_clock(seconds))
    if (left := status.get("seconds_left")) is not None:
        parts.append(f"about {_clock(left)} left")
    return ", ".join(parts)


@contextmanager
def shown(activity: str, wanted: bool | None = None, unit: str = "steps") -> Iterator[Show]:
    """Gives the function that takes each `Status`. By default it shows them if anyone watches."""
    began, is_wanted = time.monotonic(), is_watched() if wanted is None else wanted
    width = 0

    def show(status: Status) -> None:
        nonlocal width
        seconds = time.monotonic() - began
        if is_wanted and seconds >= DELAY_SECONDS:
            # A line that wraps could not be written over.
            room = shutil.get_terminal_size().columns - 1
            line = f"{activity}: {describe(status, unit, seconds)}"[:room]
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
