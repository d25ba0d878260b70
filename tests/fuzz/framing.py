"""What holds for both kinds of stream."""

from dataclasses import replace

from service.exchange.errors import ProviderError
from tests.fuzz.inputs import cut


def decoded(framing, chunks):
    """The events, or None if the stream is refused as garbled."""
    decoder = framing()
    try:
        return [event for chunk in chunks for event in decoder.decode(chunk)]
    except ProviderError:
        return None


def check_framing(framing, stream):
    """Cuts change nothing, and what we write reads back as what we read. Gives the events."""
    events = decoded(framing, [stream])
    assert decoded(framing, cut(stream, stream)) == events, stream
    for event in events or ():
        # An event with no data of its own is never rewritten.
        for written in (event, replace(event, raw=b"")) if event.data else (event,):
            (again,) = decoded(framing, [framing().encode(written)])
            assert again.data == event.data, stream
    return events or []
