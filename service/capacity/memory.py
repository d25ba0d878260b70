"""Fit the interpreter and the allocator to a server that passes large bodies along."""

import asyncio
import ctypes
import gc
import os
import platform
import sys
import traceback
from functools import lru_cache

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MOST_FROM_HEAP = 32 * 2**20
_MOST_KEPT_FREE = 64 * 2**20
_MOST_JOINED_ON_LOOP = 8 * 2**20
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
# While a thread computes, the event loop waits this long after each read or write. Usually 5 ms.
_SWITCH_SECONDS = 0.001


def settle() -> None:
    """Call once, when all that lives for good has been built. It affects the whole process."""
    gc.collect()
    gc.freeze()  # or each full collection walks the libraries and the lexicons again
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    if _GLIBC and not any(name.startswith(("MALLOC_", "GLIBC_TUNABLES")) for name in os.environ):
        # By default each image's pages go back to the kernel, and the next faults them in again.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _MOST_FROM_HEAP)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT_FREE)
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # Python's threads take turns anyway


@lru_cache(1)
def settle_imports(modules: int) -> None:
    """SDKs are imported on first use, and would then make each full collection slow.

    Call between requests, with the number of modules. While that stands still, it does nothing.
    """
    gc.collect()
    gc.freeze()


def let_go(error: BaseException | None) -> None:
    """An error's frames hold the request's body, in cycles that the collector finds too late."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error.__traceback__, error = None, error.__context__


async def joined(chunks: list[bytes]) -> bytes:
    """Empties the list. Unlike other copies, a join lets the other threads run."""
    is_large = sum(map(len, chunks)) > _MOST_JOINED_ON_LOOP
    whole = await asyncio.to_thread(b"".join, chunks) if is_large else b"".join(chunks)
    chunks.clear()
    if len(whole) > _MOST_KEPT_FREE:
        await asyncio.to_thread(give_back)  # the next large copy could not use the chunks' pages
    return whole


def give_back() -> None:
    """Return the pages that a burst of requests has left free."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
