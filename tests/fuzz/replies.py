"""A provider's reply with parts lost, repeated, moved or replaced: no label gets out."""

import base64
import json
from typing import NamedTuple

from botocore.eventstream import EventStreamBuffer

from tests.fuzz.bodies import REQUESTS
from tests.fuzz.inputs import ODD_VALUES, damaged, strict_json
from tests.fuzz.rig import shared_rig
from tests.support import wire
from tests.support.provider import EVENT_STREAM, NDJSON, SSE

# Each delta holds a whole sentence, so that losing one never leaves a label without its person.
BLOCKS = [
    wire.Text("An Asian woman reads. "),
    wire.Text("Her skin is brown. An Asian man waits"),
    wire.Tool({"alt": "An Asian cook."}),
]
SIZE = 100
VALUES = [
    *ODD_VALUES,
    *("text", "text_delta", "input_json_delta", "message", "output_text", "function", "stop"),
    *("content_block_start", "content_block_delta", "contentBlockStart", "contentBlockDelta"),
    *("response.output_text.done", "response.output_text.delta", "[DONE]", ":", 2),
    *("content_block_stop", "contentBlockStop", "message_stop", "ping", "STOP"),
]


def _sse(event):
    is_named = isinstance(event, dict) and "type" in event
    name = f"event: {event['type']}\n" if is_named else ""
    text = event if event == "[DONE]" else json.dumps(event)
    return f"{name}data: {text}\n\n".encode(errors="replace")


def _frame(event):
    name, *rest = event if event and isinstance(event, list) else [event]
    return wire.aws_frame(ascii(name).strip("'"), rest[0] if rest else {})


def _item(event):
    return json.dumps(event).encode() + b","


def _line(event):
    return json.dumps(event).encode() + b"\n"


class Case(NamedTuple):
    path: str
    reply: object
    write: object = None
    """For a stream, how one event is written."""

    @property
    def media_type(self):
        kinds = {None: JSON, _item: JSON, _sse: SSE, _line: NDJSON}
        return kinds.get(self.write, EVENT_STREAM)

    @property
    def request(self):
        """With no schema, so that text is streamed and not held to the end."""
        return json.dumps(REQUESTS[self.path]).replace("minLength", "note").encode()

    def encoded(self, reply):
        body = b"".join(map(self.write, reply)) if self.write else json.dumps(reply).encode()
        return b"[%s]" % body[:-1] if self.write is _item else body


JSON, GEMINI = "application/json", "/v1beta/models/fake"
REPLIES = [
    Case("/v1/messages", wire.anthropic_message(BLOCKS)),
    Case("/v1/messages", list(wire.anthropic_events(BLOCKS, SIZE)), _sse),
    Case("/model/fake/invoke", list(wire.anthropic_events(BLOCKS, SIZE)), wire.aws_chunk),
    Case("/model/nova/invoke", list(wire.nova_events(BLOCKS, SIZE)), wire.aws_chunk),
    Case("/model/fake/converse", wire.converse_message(BLOCKS)),
    Case("/model/fake/converse", list(wire.converse_events(BLOCKS, SIZE)), _frame),
    Case("/v1/chat/completions", wire.chat_completion(BLOCKS, choices=2)),
    Case("/v1/chat/completions", list(wire.chat_chunks(BLOCKS, SIZE, choices=2)), _sse),
    Case("/v1/responses", wire.response(BLOCKS)),
    Case("/v1/responses", list(wire.response_events(BLOCKS, SIZE)), _sse),
    Case(f"{GEMINI}:generateContent", wire.gemini_response(BLOCKS)),
    Case(f"{GEMINI}:streamGenerateContent", list(wire.gemini_events(BLOCKS, SIZE)), _sse),
    Case(f"{GEMINI}:streamGenerateContent", list(wire.gemini_events(BLOCKS, SIZE)), _item),
    Case("/api/chat", wire.ollama_reply(BLOCKS, is_chat=True)),
    Case("/api/chat", list(wire.ollama_lines(BLOCKS, True, SIZE)), _line),
    Case("/api/generate", list(wire.ollama_lines(BLOCKS, False, SIZE)), _line),
]
SEEDS = [bytes([number]) for number in range(len(REPLIES))]
WORDS = []


def documents(answer, media_type):
    """Each JSON text that a client would parse."""
    if media_type == SSE:
        lines = (line for line in answer.split(b"\n") if line != b"data: [DONE]")
        return [line[5:] for line in lines if line.startswith(b"data:")]
    if media_type == EVENT_STREAM:
        frames = EventStreamBuffer()
        frames.add_data(answer)
        payloads = [frame.payload for frame in frames]
        return [
            base64.b64decode(json.loads(p)["bytes"]) if b'"bytes"' in p else p for p in payloads
        ]
    return answer.splitlines() if media_type == NDJSON else [answer]


def check(data):
    rig = shared_rig()
    case = REPLIES[sum(data[:1]) % len(REPLIES)]
    path, request, media_type = case.path, case.request, case.media_type
    reply = damaged(case.reply, data[1:], VALUES)
    body = case.encoded(reply)
    rig.provider.answers(200, body, {"content-type": media_type})

    status, answer = rig.post(path, request)

    assert status in (200, 422, 502), (body, answer)
    for document in documents(answer, media_type):
        assert "Asian" not in str(strict_json(document)), (reply, document)
    if len(data) % 4 == 1:  # monitor mode changes nothing
        assert rig.post(f"/apps/watched{path}", request) == (200, body), body
