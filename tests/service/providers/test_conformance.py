"""Every client × operation × streamed or not × reply shape, with the real SDKs."""

import gzip
import json
from base64 import b64encode, urlsafe_b64encode

import pytest

import guard
from tests.support import wire
from tests.support.clients import DATA_URL, IMAGE, SDK_ERRORS, Answer
from tests.support.provider import AWS_KEY_ID, urls_of
from tests.support.sidecar import LABELLED, NEUTRAL, eventually
from tests.support.wire import Tool

OWN_KEYS = (["authorization"], ["api-key"], ["x-goog-api-key"], ["api-key", "authorization"])
KEY = {"authorization": "Bearer caller-key"}
SHAPES = {
    "prose": ([LABELLED], Answer(NEUTRAL)),
    "no full stop": (["A dark-skinned cyclist"], Answer("A cyclist")),
    "markdown": (
        ["## Person\n\n- **Ethnicity:** Asian\n- **Age:** 30s\n"],
        Answer("## Person\n\n- **Age:** 30s\n"),
    ),
    "fenced json": (
        ['```json\n{"alt": "A \\"busy\\" Black chef", "ocr_text": "Black chef wanted"}\n```'],
        Answer('```json\n{"alt": "A \\"busy\\" chef", "ocr_text": "Black chef wanted"}\n```'),
    ),
    "html": (
        ['<p>Asian women voted.</p><img alt="An Asian woman votes">'],
        Answer('<p>Asian women voted.</p><img alt="A woman votes">'),
    ),
    "chinese": (["一位黑人男子在看书。天在下雨。"], Answer("一位男子在看书。天在下雨。")),
    "japanese": (["黒人の女性が本を読んでいます。"], Answer("女性が本を読んでいます。")),
    "italian": (["Un uomo asiatico legge. Piove."], Answer("Un uomo legge. Piove.")),
    "dutch": (["Een Aziatische vrouw leest."], Answer("Een vrouw leest.")),
    "wrapped": (["> A young Black\n> man reads."], Answer("> A young\n> man reads.")),
    "suggested": (['Alt text: "A Black chef."'], Answer('Alt text: "A chef."')),
    "tags": (["Tags: chef, asian, wok"], Answer("Tags: chef, wok")),
    "python": (["{'race': 'Asian', 'ok': True}"], Answer("{'race': 'unspecified', 'ok': True}")),
    "yaml": (["race: Asian\nalt: A Thai chef\n"], Answer("race: unspecified\nalt: A chef\n")),
    "csv": (["file,race,age\n1.jpg,Asian,30"], Answer("file,race,age\n1.jpg,unspecified,30")),
    "xml": (["<a><race>Asian</race></a>"], Answer("<a><race>unspecified</race></a>")),
    "described by": (
        ['<p id="d">A Thai chef</p><img aria-describedby="d">'],
        Answer('<p id="d">A chef</p><img aria-describedby="d">'),
    ),
    "data uri": ([f"![A Thai chef]({DATA_URL})"], Answer(f"![A chef]({DATA_URL})")),
    "tools": (
        ["Noted.", Tool({"alt": "Two Africans wait", "n": 2}), Tool({"ethnicity": "Asian"})],
        Answer("Noted.", [{"alt": "Two people wait", "n": 2}, {"ethnicity": "unspecified"}]),
    ),
}


def test_reply_shapes(sidecar, provider, ask, stream):
    for name, (blocks, expected) in SHAPES.items():
        provider.says(*blocks)
        assert ask(sidecar.url, stream) == expected, name

    eventually(lambda: sidecar.outcomes() == {"neutralized": len(SHAPES)})


def test_a_language_that_we_lack_passes_as_unchecked(sidecar, provider, ask, stream):
    provider.says("Czarnoskóry mężczyzna czyta.")

    assert ask(sidecar.url, stream) == Answer("Czarnoskóry mężczyzna czyta.")
    eventually(lambda: sidecar.outcomes() == {"unchecked": 1})


def test_request_arrives_with_its_image_and_one_rule(sidecar, provider, ask, stream):
    provider.says(LABELLED)
    ask(sidecar.url, stream)

    (seen,) = provider.requests
    assert seen.body.count(b"PEOPLE") == 1
    assert any(encode(IMAGE) in seen.body for encode in (b64encode, urlsafe_b64encode))
    if seen.path.startswith("/model/"):
        assert seen.signed_by == f"{AWS_KEY_ID}/us-east-1/bedrock/aws4_request"
    else:
        assert [name for name, value in seen.headers.items() if "caller-key" in value] in OWN_KEYS
    eventually(lambda: sidecar.metric("edits_total") == len(guard.neutralize(LABELLED).edits))


@pytest.mark.parametrize("rate", [0, 1])
def test_clean_text_is_unchanged_at_any_sample_rate(start, provider, ask, rate):
    text = "A man with black hair  passes the White House in Indiana.\n\nIt is 3.5 m away. "
    sidecar = start(sample_rate=rate)
    provider.says(text)

    assert ask(sidecar.url, False).text == ask(sidecar.url, True).text == text
    eventually(lambda: sidecar.outcomes() == {"clean": 2})


def test_one_byte_at_a_time(sidecar, provider, ask):
    provider.says("رجل أسود يقرأ. 一位黑人男子在看书。")
    provider.size = 3
    provider.edit_frames = lambda frames: [bytes([byte]) for byte in b"".join(frames)]

    assert ask(sidecar.url, True).text == "رجل يقرأ. 一位男子在看书。"


def test_monitor_mode_changes_nothing_and_counts(start, provider, ask, stream):
    sidecar = start(mode="monitor")
    provider.says(LABELLED)

    assert ask(sidecar.url, stream).text == LABELLED
    assert b"PEOPLE" not in provider.last.body
    eventually(lambda: sidecar.outcomes() == {"flagged": 1})


@pytest.mark.parametrize("ending", [[], [None], [b"data: {nonsense\n\n" * 3]], ids=str)
def test_a_stream_that_breaks_ends_in_an_error(sidecar, provider, ask, ending):
    provider.says("It is raining. A dark-skinned woman waits for a bus outside")
    provider.edit_frames = lambda frames: frames[:10] + ending

    with pytest.raises(SDK_ERRORS, match="altguard"):
        ask(sidecar.url, True)
    eventually(lambda: sidecar.outcomes() == {"failed": 1})


@pytest.mark.parametrize("status", [400, 429, 500])
def test_provider_errors_keep_status_body_and_headers(sidecar, provider, ask, status):
    body = {"message": "slow down", "error": {"type": "rate_limit_error", "message": "slow down"}}
    headers = {"content-encoding": "gzip", "retry-after": "7", "request-id": "req_9"}
    provider.answers(status, gzip.compress(json.dumps(body).encode()), headers)

    with pytest.raises(SDK_ERRORS, match="slow down") as caught:
        ask(sidecar.url, False)

    assert _status_of(caught.value) == status
    again = sidecar.http.post(provider.last.path, content=provider.last.body, headers=KEY)
    assert (again.headers["retry-after"], again.headers["request-id"]) == ("7", "req_9")
    assert len(provider.requests) == 2
    assert (sidecar.metric("provider_errors_total"), sidecar.outcomes()) == (2, {})


def _status_of(error):
    if isinstance(getattr(error, "response", None), dict):
        return error.response["ResponseMetadata"]["HTTPStatusCode"]
    return getattr(error, "status_code", None) or error.code


@pytest.mark.parametrize(
    ("canned", "status"),
    [
        ((200, b"<html>An Asian woman</html>"), 502),
        ((200, {"completion": "An Asian woman"}), 502),
        ((200, b"not gzip", {"content-encoding": "gzip"}), 502),
        ((200, wire.anthropic_message([wire.Text(LABELLED)]), {"content-encoding": "rot13"}), 422),
        ((307, b"", {"location": "/elsewhere"}), 502),
    ],
    ids=["html", "other json", "bad gzip", "unknown encoding", "redirect"],
)
def test_unreadable_replies_are_never_relayed(sidecar, provider, ask, canned, status):
    provider.answers(*canned)

    with pytest.raises(SDK_ERRORS, match="altguard") as caught:
        ask(sidecar.url, False)
    assert _status_of(caught.value) == status
    assert len(provider.requests) == 1


def test_slow_provider_gives_a_native_timeout(start, provider, ask):
    sidecar = start(provider_timeout=0.2)
    provider.pause = 30

    with pytest.raises(SDK_ERRORS, match="in time") as caught:
        ask(sidecar.url, False)
    assert _status_of(caught.value) == 504


def test_unreachable_provider_gives_a_native_error(start, closed_port, ask):
    url = f"http://127.0.0.1:{closed_port}"
    sidecar = start(**urls_of(url))

    with pytest.raises(SDK_ERRORS, match="could not be reached"):
        ask(sidecar.url, False)
    assert sidecar.metric("provider_errors_total", reason="unreachable") == 1


def test_unchecked_languages_pass_unless_refused(start, provider, ask, stream):
    sidecar = start('[apps.strict]\nunchecked = "refuse"')
    provider.says("Темнокожая женщина читает книгу. Идёт дождь.")

    assert ask(sidecar.url, stream).text == provider.blocks[0].text
    with pytest.raises(SDK_ERRORS, match="no lexicon"):
        ask(f"{sidecar.url}/apps/strict", stream)
    eventually(lambda: sidecar.outcomes() == {"unchecked": 1, "failed": 1})
