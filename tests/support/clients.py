"""The providers' real SDKs behind one calling convention, so that one suite drives them all."""

import base64
import json
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import wraps

import anthropic
import boto3
import botocore.config
import botocore.exceptions
import ollama
import openai
from google import genai
from google.oauth2.credentials import Credentials

from tests.support.sidecar import image_bytes

IMAGE = image_bytes()
IMAGE_BASE64 = base64.b64encode(IMAGE).decode()
DATA_URL = f"data:image/jpeg;base64,{IMAGE_BASE64}"
MODEL = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
SOURCE = {"type": "base64", "media_type": "image/jpeg", "data": IMAGE_BASE64}
MESSAGES = [
    {
        "role": "user",
        "content": [{"type": "image", "source": SOURCE}, {"type": "text", "text": "Alt?"}],
    }
]
REQUEST = {"model": MODEL, "max_tokens": 99, "messages": MESSAGES}
CONVERSE_MESSAGES = [
    {"role": "user", "content": [{"image": {"format": "jpeg", "source": {"bytes": IMAGE}}}]}
]
CHAT_MESSAGES = [
    {"role": "user", "content": [{"type": "image_url", "image_url": {"url": DATA_URL}}]}
]
RESPONSES_INPUT = [{"role": "user", "content": [{"type": "input_image", "image_url": DATA_URL}]}]
SDK_ERRORS = (
    anthropic.APIError,
    openai.APIError,
    botocore.exceptions.ClientError,
    genai.errors.APIError,
    ollama.ResponseError,
)
GEMINI_CONTENTS = [genai.types.Part.from_bytes(data=IMAGE, mime_type="image/jpeg"), "Alt?"]
VERTEX = {"project": "p", "location": "us-east5"}
# Each client would otherwise load the system's certificates anew.
_HTTP = {"verify": False}
OPENED = ExitStack()
"""The clients of the test that is running."""


@dataclass
class Answer:
    text: str = ""
    tools: list = field(default_factory=list)


def closed_afterwards(connect):
    @wraps(connect)
    def opened(*arguments, **options):
        client = connect(*arguments, **options)
        OPENED.callback(client.close)
        return client

    return opened


@closed_afterwards
def anthropic_client(url, key="caller-key", **options):
    return anthropic.Anthropic(base_url=url, api_key=key, **{"max_retries": 0} | options)


@closed_afterwards
def openai_client(url, key="caller-key", **options):
    return openai.OpenAI(base_url=f"{url}/v1", api_key=key, **{"max_retries": 0} | options)


@closed_afterwards
def gemini_client(url, key="caller-key", **options):
    http = {"base_url": url, "client_args": _HTTP, "async_client_args": _HTTP | {"ssl": False}}
    return genai.Client(api_key=key, http_options=http | options)


@closed_afterwards
def vertex_client(url, token="caller-key"):
    http = {"base_url": url, "client_args": _HTTP, "async_client_args": _HTTP | {"ssl": False}}
    return genai.Client(vertexai=True, credentials=Credentials(token), http_options=http, **VERTEX)


@closed_afterwards
def claude_on_vertex_client(url):
    return anthropic.AnthropicVertex(
        base_url=f"{url}/v1",
        region="us-east5",
        project_id="p",
        access_token="caller-key",
        max_retries=0,
    )


@closed_afterwards
def claude_on_bedrock_client(url):
    keys = {"aws_access_key": "AKIDCALLER", "aws_secret_key": "caller-secret"}
    return anthropic.AnthropicBedrock(base_url=url, aws_region="us-east-1", max_retries=0, **keys)


@closed_afterwards
def azure_client(url, key="caller-key"):
    return openai.AzureOpenAI(
        azure_endpoint=url, api_key=key, api_version="2025-04-01-preview", max_retries=0
    )


@closed_afterwards
def ollama_client(url):
    return ollama.Client(url, headers={"authorization": "Bearer caller-key"}, **_HTTP)


_AWS = boto3.Session()


@closed_afterwards
def bedrock_client(url, key="AKIDCALLER", attempts=1, verify=None, **config):
    client = _AWS.client(
        "bedrock-runtime",
        "us-east-1",
        endpoint_url=url,
        aws_access_key_id=key,
        aws_secret_access_key="caller-secret",
        verify=verify,
        config=botocore.config.Config(retries={"total_max_attempts": attempts}, **config),
    )
    # Closing the client leaves open a stream that was not read to its end.
    client.meta.events.register("after-call", _close_afterwards)
    return client


def _close_afterwards(http_response, **_):
    OPENED.callback(http_response.raw.close)


def _messages(client, stream):
    if stream:
        with client.messages.stream(**REQUEST) as events:
            message = events.get_final_message()
    else:
        message = client.messages.create(**REQUEST)
    return _from_blocks(message.to_dict()["content"])


def _from_blocks(blocks):
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    return Answer(text, [block["input"] for block in blocks if block["type"] == "tool_use"])


def ask_anthropic(url, stream):
    return _messages(anthropic_client(url), stream)


def ask_anthropic_bedrock(url, stream):
    return _messages(claude_on_bedrock_client(url), stream)


def ask_invoke(url, stream):
    body = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 99, "messages": MESSAGES}
    client, request = bedrock_client(url), {"modelId": MODEL, "body": json.dumps(body)}
    if not stream:
        return _from_blocks(json.load(client.invoke_model(**request)["body"])["content"])
    deltas = []
    for event in client.invoke_model_with_response_stream(**request)["body"]:
        data = json.loads(event["chunk"]["bytes"])
        delta = data.get("delta", {})
        deltas.append((data.get("index"), delta.get("text"), delta.get("partial_json")))
    return _from_deltas(deltas)


def _from_deltas(deltas):
    tools = {}
    for index, _, piece in deltas:
        if piece is not None:
            tools[index] = tools.get(index, "") + piece
    return Answer(
        "".join(text or "" for _, text, _ in deltas), list(map(json.loads, tools.values()))
    )


def ask_converse(url, stream):
    client, request = bedrock_client(url), {"modelId": MODEL, "messages": CONVERSE_MESSAGES}
    if not stream:
        return _from_converse(client.converse(**request))
    return _from_converse_stream(client.converse_stream(**request)["stream"])


def ask_nova(url, stream):
    image = {"format": "jpeg", "source": {"bytes": IMAGE_BASE64}}
    messages = [{"role": "user", "content": [{"image": image}]}]
    body = json.dumps({"schemaVersion": "messages-v1", "messages": messages})
    client, request = bedrock_client(url), {"modelId": "us.amazon.nova-lite-v1:0", "body": body}
    if not stream:
        return _from_converse(json.load(client.invoke_model(**request)["body"]))
    chunks = client.invoke_model_with_response_stream(**request)["body"]
    return _from_converse_stream(json.loads(event["chunk"]["bytes"]) for event in chunks)


def _from_converse(reply):
    blocks = reply["output"]["message"]["content"]
    tools = [block["toolUse"]["input"] for block in blocks if "toolUse" in block]
    return Answer("".join(block.get("text", "") for block in blocks), tools)


def _from_converse_stream(stream):
    events = [e["contentBlockDelta"] for e in stream if "contentBlockDelta" in e]
    return _from_deltas(
        [
            (
                e["contentBlockIndex"],
                e["delta"].get("text"),
                e["delta"].get("toolUse", {}).get("input"),
            )
            for e in events
        ]
    )


def ask_chat(url, stream, client=openai_client):
    completions = client(url).chat.completions
    if stream:
        with completions.stream(model="fake", messages=CHAT_MESSAGES) as events:
            message = events.get_final_completion().choices[0].message
    else:
        message = completions.create(model="fake", messages=CHAT_MESSAGES).choices[0].message
    tools = [json.loads(call.function.arguments) for call in message.tool_calls or ()]
    return Answer(message.content or "", tools)


def ask_responses(url, stream, client=openai_client):
    responses = client(url).responses
    if stream:
        with responses.stream(model="fake", input=RESPONSES_INPUT) as events:
            deltas = "".join(e.delta for e in events if e.type == "response.output_text.delta")
            response = events.get_final_response()
        assert deltas == response.output_text
    else:
        response = responses.create(model="fake", input=RESPONSES_INPUT)
    tools = [json.loads(item.arguments) for item in response.output if item.type == "function_call"]
    return Answer(response.output_text, tools)


def ask_azure(url, stream):
    return ask_chat(url, stream, azure_client)


def ask_claude_on_vertex(url, stream):
    return _messages(claude_on_vertex_client(url), stream)


def ask_gemini(url, stream, connect=gemini_client, **config):
    config = config | {"automatic_function_calling": {"disable": True}}
    request = {"model": "gemini-fake", "contents": GEMINI_CONTENTS, "config": config}
    with connect(url) as client:
        models = client.models
        replies = (
            models.generate_content_stream(**request)
            if stream
            else [models.generate_content(**request)]
        )
        parts = [part for reply in replies for part in reply.parts or ()]
    text = "".join(part.text or "" for part in parts if not part.thought)
    return Answer(text, [part.function_call.args for part in parts if part.function_call])


def ask_vertex(url, stream):
    return ask_gemini(url, stream, vertex_client)


def ask_ollama(url, stream, **options):
    messages = [{"role": "user", "content": "Alt?", "images": [IMAGE]}]
    reply = ollama_client(url).chat("fake", messages, stream=stream, **options)
    said = [line.message for line in (reply if stream else [reply])]
    tools = [call.function.arguments for message in said for call in message.tool_calls or ()]
    return Answer("".join(message.content or "" for message in said), tools)


ASKERS = (
    *(ask_anthropic, ask_anthropic_bedrock, ask_invoke, ask_converse, ask_nova),
    *(ask_chat, ask_responses, ask_azure),
    *(ask_gemini, ask_vertex, ask_claude_on_vertex, ask_ollama),
)
