"""Any bytes as server-sent events. Anthropic's SDK must see in our output what we checked."""

import json

from anthropic._streaming import SSEDecoder

from service.wire.sse import COMMENT, DONE, ServerSentEvents
from tests.fuzz.framing import check_framing
from tests.support import wire

SEEDS = [
    *map(wire.sse, wire.anthropic_events([wire.Text("امرأة 女子")])),
    b'\xef\xbb\xbf: hello\r\nevent:a\rdata:{"a":\r\ndata: [1, 2.5e3]}\r\n\r\ndata: [DONE]\n\n',
]
WORDS = [
    *(b"\n", b"\r", b"\r\n", b"\n\n", b":", b"\ndata:", b"\nevent:", b"\nid: 1", b"[DONE]", b"{}"),
    *(b"\xef\xbb\xbf", b"\xe2\x80\xa8", b"\xed\xa0\xbd", b"\\ud83d", b"\0", b":1e999", b":NaN"),
]


def check(data):
    framing = ServerSentEvents()
    for event in check_framing(ServerSentEvents, data):
        seen = list(SSEDecoder().iter_bytes(iter([framing.encode(event)])))
        if event.name == COMMENT:
            assert not seen, data
        elif event.name == DONE:
            assert [each.data for each in seen] == [DONE], data
        else:
            assert [json.loads(each.data) for each in seen] == [event.data], data
