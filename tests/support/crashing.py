"""`altguard`, with faults planted that quote all that they were handed.

A reply that has a place's name in capitals makes it crash there.
"""

import os
import threading

from guard.editor import Editor
from service.cli.main import main
from service.exchange.format import Format
from service.http.server import Server
from service.shadow.sample import Sample

_last_text = []


def _crash(*handed):
    raise ZeroDivisionError(*handed)


class _Litter:
    def __init__(self, text):
        self._text = text

    def __del__(self):
        _crash(self._text)


def _before(owner, name, fault):
    original = getattr(owner, name)

    def planted(self, *arguments):
        fault(self, *arguments)
        return original(self, *arguments)

    setattr(owner, name, planted)


def _in_filter(_, text, context):
    _last_text[:] = [text]
    if "FILTER" in text:
        _crash(text)
    if "THREAD" in text:
        threading.Thread(target=_crash, args=[text]).start()
    if "DESTRUCTOR" in text:
        _Litter(text)
    if "PROCESS" in text:
        os.abort()


def _in_scorer(sample, _reader):
    if "SCORER" in "".join(sample.raw):
        _crash(sample)


def _in_request(_, texts, body, model=""):
    if b"REQUEST" in body.encode():
        _crash(body.encode(), vars(texts))


def _serve_and_crash(server, serve=Server.serve):
    async def run():
        await serve(server)
        _crash(_last_text)

    return run()


if __name__ == "__main__":
    _before(Editor, "revise", _in_filter)
    _before(Sample, "scores", _in_scorer)
    _before(Format, "__init__", _in_request)
    Server.serve = _serve_and_crash
    main()
