"""Any bytes as AWS's event stream, bare and inside frames whose checksums are right."""

import struct
import zlib

from service.wire.eventstream import ChunkStream, EventStream
from tests.fuzz.framing import check_framing
from tests.support import wire

_BLOCKS = [wire.Text("A woman."), wire.Tool({"alt": "é"})]
_FRAMES = [
    *(wire.aws_frame(*event) for event in wire.converse_events(_BLOCKS)),
    *map(wire.aws_chunk, wire.anthropic_events(_BLOCKS)),
    wire.aws_frame("throttlingException", {"message": "slow down"}, "exception"),
]
# The length of the headers, then the headers and the payload.
SEEDS = [frame[7:8] + frame[12:-4] for frame in _FRAMES]
WORDS = [
    b"\x0b:event-type" + value
    for value in (b"\x00", b"\x02\x01", b"\x06\x00\x01a", b"\x07\x00\x00", b"\x09" + bytes(16))
]


def sealed(data):
    frame = struct.pack("!II", len(data[1:]) + 16, sum(data[:1]))
    for part in (b"", data[1:]):
        frame += part
        frame += struct.pack("!I", zlib.crc32(frame))
    return frame


def check(data):
    for framing in (EventStream, ChunkStream):
        check_framing(framing, data)
        for event in check_framing(framing, sealed(data) * 2):
            assert isinstance(event.name, str) and isinstance(event.data, dict), data
