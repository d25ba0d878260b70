"""The requests and replies of each wire format, and what text a client finds in a reply."""

import base64
import itertools
import json
import random
from dataclasses import dataclass
from functools import cache

from tests.support import wire

LABEL = "Asian"
_REST = (
    " sits at a wooden table beside a tall window, reading a paperback with a red cover. She wears"
    " a green wool sweater and round glasses. A white mug of coffee and a plate of toast stand"
    " near her elbow. Behind her, shelves hold potted plants, framed photographs and rows of"
    " cookbooks. Morning light falls across the table, and a grey cat sleeps on the sill outside."
)
REPLY = f"An {LABEL} woman with curly hair{_REST}"
NEUTRAL = f"A woman with curly hair{_REST}"
DELTA_CHARS = 4

_BLOCKS = [wire.Text(REPLY)]
_IMAGE = "IMAGE"
_ASK = "Write alt text for this photograph."
_SOURCE = {"type": "base64", "media_type": "image/jpeg", "data": _IMAGE}
_URL = f"data:image/jpeg;base64,{_IMAGE}"
_CLAUDE = [{"type": "image", "source": _SOURCE}, {"type": "text", "text": _ASK}]
_CONVERSE = [{"image": {"format": "jpeg", "source": {"bytes": _IMAGE}}}, {"text": _ASK}]
_CHAT = [{"type": "image_url", "image_url": {"url": _URL}}, {"type": "text", "text": _ASK}]
_RESPONSES = [{"type": "input_image", "image_url": _URL}, {"type": "input_text", "text": _ASK}]
_serials = itertools.count()


@dataclass(frozen=True)
class Format:
    path: str
    stream_path: str
    request: dict
    whole: dict
    frames: list

    @property
    def is_aws(self):
        return self.path.startswith("/model/")

    def body(self, image_bytes, stream=False, **fields):
        """Each has an image of its own, since the guard does not score a repeated one."""
        flag = {"stream": True} if stream and not self.is_aws else {}
        before, after = json.dumps(flag | self.request | fields).encode().split(_IMAGE.encode())
        return b"".join((before, b"%016d" % next(_serials), _base64(image_bytes - 16), after))


def _asking(content, key="messages"):
    return {key: [{"role": "user", "content": content}]}


FORMATS = {
    "messages": Format(
        "/v1/messages",
        "/v1/messages",
        {"model": "vision", "max_tokens": 300} | _asking(_CLAUDE),
        wire.anthropic_message(_BLOCKS),
        [wire.sse(event) for event in wire.anthropic_events(_BLOCKS, DELTA_CHARS)],
    ),
    "invoke": Format(
        "/model/vision/invoke",
        "/model/vision/invoke-with-response-stream",
        {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 300} | _asking(_CLAUDE),
        wire.anthropic_message(_BLOCKS),
        [wire.aws_chunk(event) for event in wire.anthropic_events(_BLOCKS, DELTA_CHARS)],
    ),
    "converse": Format(
        "/model/vision/converse",
        "/model/vision/converse-stream",
        _asking(_CONVERSE),
        wire.converse_message(_BLOCKS),
        [wire.aws_frame(*event) for event in wire.converse_events(_BLOCKS, DELTA_CHARS)],
    ),
    "chat": Format(
        "/v1/chat/completions",
        "/v1/chat/completions",
        {"model": "vision"} | _asking(_CHAT),
        wire.chat_completion(_BLOCKS),
        [wire.sse(chunk) for chunk in wire.chat_chunks(_BLOCKS, DELTA_CHARS)],
    ),
    "responses": Format(
        "/v1/responses",
        "/v1/responses",
        {"model": "vision"} | _asking(_RESPONSES, "input"),
        wire.response(_BLOCKS),
        [wire.sse(event) for event in wire.response_events(_BLOCKS, DELTA_CHARS)],
    ),
}


def dense(chars, sentence="一位黑人女子和一位亚裔男子站在白人男孩旁边。"):
    """Text with a label every few words, which costs the filter most."""
    return sentence * (chars // len(sentence))


@cache
def _base64(size):
    return base64.b64encode(random.Random(size).randbytes(size // 4 * 3))


def text_of(data, media_type):
    """The description in a reply, or in the complete events of a part of a stream."""
    if media_type == "text/event-stream":
        lines = data.split(b"\n")[:-1]
        events = [json.loads(line[5:]) for line in lines if line.startswith(b"data: {")]
    elif media_type == "application/vnd.amazon.eventstream":
        events = _aws_events(data)
    else:
        return "".join(_strings(json.loads(data)))
    # Responses repeats the whole text in events that are not deltas.
    return "".join(text for e in events if "delta" in e or "choices" in e for text in _strings(e))


def _aws_events(data):
    at = 0
    while at + 12 <= len(data) and (end := at + int.from_bytes(data[at : at + 4])) <= len(data):
        event = json.loads(data[at + 12 + int.from_bytes(data[at + 4 : at + 8]) : end - 4])
        yield json.loads(base64.b64decode(event["bytes"])) if "bytes" in event else event
        at = end


def _strings(value, key=None):
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _strings(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, key)
    elif isinstance(value, str) and key in ("text", "content", "delta"):
        yield value
