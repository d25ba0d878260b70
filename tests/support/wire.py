"""A scripted reply in each provider's format. Written apart from the guard's own codecs."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass


@dataclass
class Text:
    text: str


@dataclass
class Tool:
    input: dict
    name: str = "record"

    @property
    def text(self):
        return json.dumps(self.input)


def pieces(text, size):
    return [text[at : at + size] for at in range(0, len(text), size)]


USAGE = {"input_tokens": 3, "output_tokens": 5}


def anthropic_message(blocks):
    content = [
        {"type": "text", "text": block.text}
        if isinstance(block, Text)
        else {"type": "tool_use", "id": "toolu_1", "name": block.name, "input": block.input}
        if isinstance(block, Tool)
        else block
        for block in blocks
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": content,
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": USAGE,
    }


def anthropic_events(blocks, size=5):
    yield {"type": "message_start", "message": anthropic_message([]) | {"stop_reason": None}}
    for index, block in enumerate(blocks):
        if isinstance(block, Text):
            start, kind, key = {"type": "text", "text": ""}, "text_delta", "text"
        elif isinstance(block, Tool):
            start = {"type": "tool_use", "id": "toolu_1", "name": block.name, "input": {}}
            kind, key = "input_json_delta", "partial_json"
        else:
            start, kind = block, None
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for piece in pieces(block.text, size) if kind else ():
            delta = {"type": kind, key: piece}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "end_turn", "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 5}}
    yield {"type": "message_stop"}


CONVERSE_USAGE = {
    "usage": {"inputTokens": 3, "outputTokens": 5, "totalTokens": 8},
    "metrics": {"latencyMs": 1},
}


def converse_message(blocks):
    content = [
        {"text": block.text}
        if isinstance(block, Text)
        else {"toolUse": {"toolUseId": "tool_1", "name": block.name, "input": block.input}}
        if isinstance(block, Tool)
        else block
        for block in blocks
    ]
    message = {"role": "assistant", "content": content}
    return {"output": {"message": message}, "stopReason": "end_turn"} | CONVERSE_USAGE


def converse_events(blocks, size=5):
    yield "messageStart", {"role": "assistant"}
    for index, block in enumerate(blocks):
        at = {"contentBlockIndex": index, "p": "abcdefgh"}
        if isinstance(block, Tool):
            start = {"toolUse": {"toolUseId": "tool_1", "name": block.name}}
            yield "contentBlockStart", at | {"start": start}
        if isinstance(block, dict):
            yield "contentBlockDelta", at | {"delta": block}
        else:
            for piece in pieces(block.text, size):
                delta = (
                    {"text": piece} if isinstance(block, Text) else {"toolUse": {"input": piece}}
                )
                yield "contentBlockDelta", at | {"delta": delta}
        yield "contentBlockStop", at
    yield "messageStop", {"stopReason": "end_turn"}
    yield "metadata", CONVERSE_USAGE


CHAT = {"id": "chatcmpl-1", "created": 1, "model": "fake"}
CHAT_USAGE = {"prompt_tokens": 3, "completion_tokens": 5, "total_tokens": 8}


def _tool_call(number, block, arguments):
    function = {"name": block.name, "arguments": arguments}
    return {"id": f"call_{number}", "type": "function", "function": function}


def chat_completion(blocks, choices=1):
    text = "".join(block.text for block in blocks if isinstance(block, Text))
    message = {"role": "assistant", "content": text or None}
    if tools := [block for block in blocks if isinstance(block, Tool)]:
        message["tool_calls"] = [_tool_call(n, tool, tool.text) for n, tool in enumerate(tools)]
    for block in blocks:
        message |= block if isinstance(block, dict) else {}
    listed = [{"index": n, "message": message, "finish_reason": "stop"} for n in range(choices)]
    return CHAT | {"object": "chat.completion", "choices": listed, "usage": CHAT_USAGE}


def chat_chunks(blocks, size=5, choices=1):
    """Choices are interleaved, and the last piece of text carries the finish marker."""
    deltas, tools = [{"role": "assistant", "content": ""}], 0
    for block in blocks:
        if isinstance(block, Text):
            deltas += [{"content": piece} for piece in pieces(block.text, size)]
        elif isinstance(block, Tool):
            deltas.append({"tool_calls": [{"index": tools} | _tool_call(tools, block, "")]})
            for piece in pieces(block.text, size):
                deltas.append({"tool_calls": [{"index": tools, "function": {"arguments": piece}}]})
            tools += 1
        else:
            deltas.append(block)
    envelope = CHAT | {"object": "chat.completion.chunk"}
    for delta in deltas:
        for index in range(choices):
            finish = "stop" if delta is deltas[-1] else None
            yield envelope | {
                "choices": [{"index": index, "delta": delta, "finish_reason": finish}]
            }
    yield envelope | {"choices": [], "usage": CHAT_USAGE}
    yield "[DONE]"


def _item(number, block, text=None):
    if isinstance(block, dict):
        return block
    text = block.text if text is None else text
    common = {"id": f"item_{number}", "status": "completed"}
    if isinstance(block, Tool):
        call = {"call_id": f"call_{number}", "name": block.name, "arguments": text}
        return common | {"type": "function_call"} | call
    content = [_part(text)] if text else []
    return common | {"type": "message", "role": "assistant", "content": content}


def _part(text):
    return {"type": "output_text", "text": text, "annotations": []}


def response(blocks):
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": "fake",
        "status": "completed",
        "output": [_item(number, block) for number, block in enumerate(blocks)],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }


def _response_steps(blocks, size):
    yield "created", {"response": response([]) | {"status": "in_progress"}}
    for number, block in enumerate(blocks):
        at = {"output_index": number, "item_id": f"item_{number}"}
        yield "output_item.added", {"output_index": number, "item": _item(number, block, "")}
        if isinstance(block, Text):
            at["content_index"] = 0
            yield "content_part.added", at | {"part": _part("")}
            for piece in pieces(block.text, size):
                yield "output_text.delta", at | {"delta": piece, "logprobs": []}
            yield "output_text.done", at | {"text": block.text, "logprobs": []}
            yield "content_part.done", at | {"part": _part(block.text)}
        elif isinstance(block, Tool):
            for piece in pieces(block.text, size):
                yield "function_call_arguments.delta", at | {"delta": piece}
            yield "function_call_arguments.done", at | {"arguments": block.text, "name": block.name}
        yield "output_item.done", {"output_index": number, "item": _item(number, block)}
    yield "completed", {"response": response(blocks)}


def response_events(blocks, size=5):
    for number, (name, data) in enumerate(_response_steps(blocks, size)):
        yield {"type": f"response.{name}", "sequence_number": number} | data


def nova_events(blocks, size=5):
    """Converse's events under their names, with a block for each piece of text."""
    for name, data in converse_events(_cut(blocks, size), size):
        event = {name: {key: value for key, value in data.items() if key != "p"}}
        yield event | ({"amazon-bedrock-invocationMetrics": {}} if name == "metadata" else {})


GEMINI = {"modelVersion": "fake", "responseId": "r1"}
GEMINI_USAGE = {"promptTokenCount": 3, "candidatesTokenCount": 5, "totalTokenCount": 8}


def _gemini_part(block):
    if isinstance(block, Tool):
        return {"functionCall": {"name": block.name, "args": block.input}}
    return {"text": block.text} if isinstance(block, Text) else block


def gemini_response(blocks, is_last=True, **more):
    content = {"role": "model", "parts": list(map(_gemini_part, blocks))}
    candidate = {"content": content, "index": 0} | ({"finishReason": "STOP"} if is_last else {})
    return {"candidates": [candidate | more], "usageMetadata": GEMINI_USAGE} | GEMINI


def _cut(blocks, size):
    for block in blocks:
        yield from map(Text, pieces(block.text, size)) if isinstance(block, Text) else [block]


def gemini_events(blocks, size=5, **more):
    """The last piece carries the finish reason."""
    *earlier, last = list(_cut(blocks, size)) or [Text("")]
    yield from (gemini_response([block], is_last=False) for block in earlier)
    yield gemini_response([last], **more)


def json_array(events):
    for number, event in enumerate(events):
        yield (b",\r\n" if number else b"[") + json.dumps(event, indent=2).encode()
    yield b"]"


def ollama_reply(blocks, is_chat, is_done=True):
    text = "".join(block.text for block in blocks if isinstance(block, Text))
    said = {"role": "assistant", "content": text} if is_chat else {"response": text}
    if tools := [block for block in blocks if isinstance(block, Tool)]:
        said["tool_calls"] = [{"function": {"name": t.name, "arguments": t.input}} for t in tools]
    for block in blocks:
        said |= block if isinstance(block, dict) else {}
    line = {"model": "fake", "created_at": "2026-01-01T00:00:00Z", "done": is_done}
    if is_done:
        line |= {"done_reason": "stop", "prompt_eval_count": 3, "eval_count": 5}
        line |= {} if is_chat else {"context": [1, 2, 3]}
    return line | ({"message": said} if is_chat else said)


def ollama_lines(blocks, is_chat, size=5):
    yield from (ollama_reply([block], is_chat, is_done=False) for block in _cut(blocks, size))
    yield ollama_reply([], is_chat)


def json_line(value):
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def sse(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


def aws_frame(name, payload, kind="event"):
    fields = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = bytearray()
    for key, value in fields.items():
        headers += bytes([len(key)]) + key.encode() + b"\x07"
        headers += len(value).to_bytes(2) + value.encode()
    body = json.dumps(payload).encode()
    frame = struct.pack("!II", len(headers) + len(body) + 16, len(headers))
    for part in (b"", bytes(headers) + body):
        frame += part
        frame += struct.pack("!I", zlib.crc32(frame))
    return frame


def aws_chunk(event):
    return aws_frame("chunk", {"bytes": base64.b64encode(json.dumps(event).encode()).decode()})
