import pytest

from service.exchange.errors import ProviderError
from service.wire.sse import ServerSentEvents


@pytest.mark.parametrize(
    "event",
    [
        # Named like a comment or the end marker, these would pass unfiltered.
        b'event: :\ndata: {"text": "An Asian woman"}',
        b'event: [DONE]\ndata: {"text": "An Asian woman"}',
        # No SDK could read these as we do.
        b"event: \xed\ndata: {}",
        b"data: \xef\xbb\xbf{}",
        b'data: {"text": "\xed\xa0\xbd"}',
        b"data: " + "{}".encode("utf-16-le"),
    ],
)
def test_an_event_that_a_client_would_read_otherwise_is_garbled(event):
    with pytest.raises(ProviderError):
        ServerSentEvents().decode(event + b"\n\n")
