"""The learned reader as the service has it: loaded once, allowed to fail, and held to a budget."""

import logging
import random
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from guard.reader.model import Reader, shipped_folder, version_of

OFF, FAILED = "off", "failed"
"""These stand in for a version where only the word lists ran."""

# The budget is an average over this long, so a burst is read in full.
_SECONDS = 60
_LOW = 0.25
_FALSE_FLAGS, _FALSE_FLAGS_WITH_READER = 13 / 5000, 23 / 5000

log = logging.getLogger(__name__)
_loading = threading.Lock()
_load = cache(Reader)


def shipped_reader() -> Reader | None:
    """The process's one reader, or None if it cannot load. The first call is slow."""
    try:
        with _loading:
            return _load(shipped_folder())
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        log.error(f"the learned reader cannot load, so only word lists measure: {error}")
        return None


def detectors_text(version: str | None) -> str:
    """For reports. Releases before the reader recorded no version."""
    if version == FAILED:
        return "word lists only (the learned reader could not load)"
    if version in (OFF, None):
        return "word lists only"
    return f"word lists and learned reader {version}"


def false_flag_rate(versions: Iterable[str | None]) -> float:
    """The share of ordinary captions that these detectors flag, as docs/reader.md measures it."""
    return _FALSE_FLAGS_WITH_READER if set(versions) - {OFF, FAILED, None} else _FALSE_FLAGS


class BudgetedReader:
    """`cpu` is a share of one core, and 0 turns the reader off."""

    def __init__(self, cpu: float) -> None:
        self._cpu = cpu
        self._lock = threading.Lock()
        self._left, self._counted_at = cpu * _SECONDS, time.monotonic()
        try:
            self.version = version_of(shipped_folder()) if cpu else OFF
        except (OSError, ValueError):
            self.version = FAILED
        self._is_tried = not cpu
        self._reader: Reader | None = None

    def load(self) -> Reader | None:
        """Never call it on the event loop."""
        with self._lock:
            if not self._is_tried:
                self._is_tried, self._reader = True, shipped_reader()
                self.version = self._reader.version if self._reader else FAILED
            return self._reader

    def can_afford(self) -> bool:
        """A lottery whose odds fall with the budget. Taking turns could favour one group."""
        return not self.load() or random.random() * _LOW * self._cpu * _SECONDS < self._spend(0)

    @contextmanager
    def charged(self) -> Iterator[Reader | None]:
        """The CPU time of the block comes out of the budget."""
        reader, began = self.load(), time.thread_time()
        try:
            yield reader
        finally:
            self._spend(time.thread_time() - began)

    def _spend(self, seconds: float) -> float:
        with self._lock:
            now = time.monotonic()
            earned = (now - self._counted_at) * self._cpu
            self._left = min(self._left + earned, self._cpu * _SECONDS) - seconds
            self._counted_at = now
            return self._left
