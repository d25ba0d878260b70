"""Where long work can be stopped. A thread cannot be interrupted, so it has to ask."""

from collections.abc import Callable
from contextvars import ContextVar

on_checkpoint: ContextVar[Callable[[], None] | None] = ContextVar("on_checkpoint", default=None)
"""Set by whoever runs the work. What it raises ends the work."""


def checkpoint() -> None:
    if check := on_checkpoint.get():
        check()
