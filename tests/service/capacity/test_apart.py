import contextvars
import os
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from guard.checkpoint import on_checkpoint
from service.capacity.apart import call_apart

MEMORY = 64 * 2**20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")
def test_memory_is_limited():
    assert len(call_apart(os.urandom, 2**20, MEMORY, 60)) == 2**20
    with pytest.raises(ChildProcessError):
        call_apart(os.urandom, 2 * MEMORY, MEMORY, 60)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_checkpoint_ends_the_process():
    children = Path("/proc/thread-self/children")
    before, during = children.read_text(), []

    def leave():
        during.append(children.read_text())
        raise KeyboardInterrupt

    context = contextvars.copy_context()
    context.run(on_checkpoint.set, leave)
    with pytest.raises(KeyboardInterrupt):
        context.run(partial(call_apart, time.sleep, 600, MEMORY, 600))

    assert during != [before] == [children.read_text()]
