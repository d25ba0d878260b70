import zlib

import pytest

from service.exchange.errors import ProviderError
from service.wire.eventstream import EventStream
from tests.support import wire


def test_an_event_whose_type_is_not_a_string_is_garbled():
    as_string, as_bytes = b":event-type\x07", b":event-type\x06"
    frame = wire.aws_frame("messageStop", {})[:-4].replace(as_string, as_bytes)

    with pytest.raises(ProviderError, match="an event is damaged"):
        EventStream().decode(frame + zlib.crc32(frame).to_bytes(4))
