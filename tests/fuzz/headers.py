"""Any path, query and headers: no crash, and nothing of the guard's own reaches the provider."""

import json

from tests.fuzz.bodies import REQUESTS
from tests.fuzz.rig import TOKEN, shared_rig
from tests.support import wire

_TOKEN = TOKEN.encode()
_HEADERS = [
    b"x-altguard-group: race=Black; gender=Female, age=70+",
    b"x-altguard-allow: Black, Navajo%20Nation\nx-altguard-profile: appearance",
    b"origin: http://localhost\nconnection: keep-alive, x-one\nx-one: 1\nx-two: 1\nx-two: 2",
    b"authorization: AWS4-HMAC-SHA256 Credential=%s/20250101/us-east-1/bedrock/" % _TOKEN,
    b"authorization: Bearer %s\nanthropic-version: 2023-06-01" % _TOKEN,
    b"traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01\nx-api-key: own",
    b"x-goog-upload-command: upload, finalize\nx-goog-upload-offset: 0\nx-goog-api-key: own",
    b"content-encoding: identity\ncontent-type: multipart/form-data; boundary=x",
]
_TARGETS = [
    *(path.encode() for path in REQUESTS),
    b"/apps/default/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A1%3Aprofile%2Fa.b:0/converse",
    b"/v1/messages/?beta=true",
    b"/v1/files",
    b"/v1beta/models/m:generateContent?alt=sse&key=" + _TOKEN,
    b"/v1/messages/batches",
    b"/upload/v1beta/files?upload_id=1",
    b"/v1/neutralize",
    b"/v1/describe",
]
# The target, the Host, and then header lines.
SEEDS = [b"%s\nlocalhost\n%s" % (target, lines) for target in _TARGETS for lines in _HEADERS]
WORDS = [
    *(b"\n" + line for lines in _HEADERS for line in lines.split(b"\n")),
    *(b"%2F", b"%2e%2e", b"%00", b"%ff", b"?", b"#", b"[", b"::1]", b";", b"=", b"\t", b"\x7f"),
    *(b"\xff", b"\x85", b"\xa0", b"\xb2", b"\xc3\xa9", b"\xed\xa0\xbd"),
]
# These would change where the request ends, and leave the rig waiting.
_FRAMING = (b"content-length", b"transfer-encoding", b"expect", b"upgrade")


def check(data):
    rig = shared_rig()
    target, host, *lines = [*data.replace(b"\r", b"").split(b"\n"), b""]
    lines = [line for line in lines if line and not line.lower().startswith(_FRAMING)]
    headers = b"\r\n".join([b"host: " + host, b"x-altguard-token: " + _TOKEN, *lines])
    body = json.dumps(REQUESTS["/model/fake/invoke"]).encode()
    rig.provider.answers(200, wire.anthropic_message([wire.Text("An Asian woman reads.")]))

    status, answer = rig.send(b"/" + target.removeprefix(b"/"), headers, body)

    assert status != 500, answer
    for seen in rig.provider.requests:
        assert not [name for name in seen.headers if name.startswith("x-altguard-")], data
        assert seen.headers["host"] == rig.provider.url.removeprefix("http://"), data
        assert not {".", ".."} & set(seen.path.partition("?")[0].split("/")), data
        keys = [
            seen.headers.get(name, "")
            for name in ("authorization", "x-api-key", "api-key", "x-goog-api-key")
        ]
        assert not {TOKEN, f"Bearer {TOKEN}"} & set(keys), data
