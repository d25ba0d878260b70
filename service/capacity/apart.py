"""Call a function in a process of its own, where its memory is limited and it can be stopped.

The other side is this file, as a script.
"""

import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

_LOOK_SECONDS = 0.1


def call_apart(function: Callable[[bytes], T], data: bytes, memory: int, seconds: float) -> T:
    """Raises TimeoutError, or ChildProcessError if it failed or ran out of memory."""
    # Imported here, so that the script starts without them.
    from guard.checkpoint import checkpoint
    from service.capacity.memory import give_back

    give_back()  # what this process keeps in reserve, the other could not use
    pipe, deadline = subprocess.PIPE, time.monotonic() + seconds
    command = [sys.executable, "-P", __file__, str(memory)]
    # Its errors may quote the data.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        try:
            assert child.stdin
            with suppress(BrokenPipeError), child.stdin as stdin:
                pickle.dump((function, data), stdin)
            child.stdin = output = None
            while output is None:
                checkpoint()
                if time.monotonic() > deadline:
                    raise TimeoutError
                with suppress(subprocess.TimeoutExpired):
                    output = child.communicate(timeout=_LOOK_SECONDS)[0]
        finally:
            child.kill()
    if child.returncode:
        raise ChildProcessError
    result: T = pickle.loads(output)
    return result


def _answer(memory: int) -> Any:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    function, data = pickle.load(sys.stdin.buffer)
    return function(data)


if __name__ == "__main__":
    pickle.dump(_answer(int(sys.argv[1])), sys.stdout.buffer)
