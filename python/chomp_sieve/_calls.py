"""What all calls share: their keywords, the progress bar, and notes and warnings."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, SupportsIndex, TypedDict

from ._batches import flattened, saved_tables

FileName = str | os.PathLike[str]
Names = str | Sequence[str]
BoardLike = str | int | tuple[int, int]
PositionLike = str | Iterable[SupportsIndex]

SECONDS_BEFORE_A_BAR = 0.5


class JobOptions(TypedDict, total=False):
    """The command's common flags."""

    threads: int
    memory: int | str
    store: FileName
    scratch: FileName
    tune: Names
    quiet: bool


class TableOptions(JobOptions, total=False):
    """With those that shape a table, and that write it to a file as well."""

    with_: Names
    among: str | None
    by: Names
    summary: Names
    where: str | None
    grid: bool
    columns: Names
    column: str
    sort: Names
    output: FileName
    format: str
    caption: str
    label: str
    offset: int


class Listener:
    """Hears from a job, on the thread that called it."""

    def __init__(self, quiet: bool) -> None:
        self.quiet, self.start = quiet, time.monotonic()
        self.bar: Any = None
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def show(self, task: str, share: float) -> None:
        if self.bar is None and not self.quiet and time.monotonic() - self.start >= SECONDS_BEFORE_A_BAR:
            with warnings.catch_warnings():
                # Without ipywidgets tqdm warns, and then draws a perfectly good bar in text.
                warnings.simplefilter("ignore")
                from tqdm.auto import tqdm

            layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
            self.bar = tqdm(total=100, initial=100 * share, desc=task, leave=False, bar_format=layout)
        elif self.bar is not None:
            self.bar.set_description_str(task, refresh=False)
            self.bar.update(100 * share - self.bar.n)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def warn(self, text: str) -> None:
        self.warnings.append(text)


@contextmanager
def job(
    options: Mapping[str, object], known: Mapping[str, object], depth: int, **own: object
) -> Iterator[tuple[dict[str, Any], Listener]]:
    """Gives the keywords for the compiled part. The user's call is `depth` frames above the caller."""
    for name in options:
        if name not in known:
            raise TypeError(f"unexpected keyword {name!r}; those common to all are {', '.join(known)}")
    listener = Listener(bool(options.get("quiet")))
    keywords: dict[str, Any] = {**options, **own, "listener": listener}
    keywords["from_"], keywords["frames"] = saved_tables(own.get("from_"))
    for name in ["boards", "positions"]:
        keywords[name] = flattened(keywords.get(name, ()))
    memory = keywords.get("memory")
    if isinstance(memory, Real) and not isinstance(memory, Integral):
        keywords["memory"] = f"{float(memory):.0f}"
    try:
        yield keywords, listener
    finally:
        if listener.bar is not None:
            listener.bar.close()
    for text in listener.warnings:
        warnings.warn(text, stacklevel=3 + depth)
