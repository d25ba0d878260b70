"""A batch of each kind, with its real SDK."""

import io
import json

import anthropic
import openai
import pytest

from tests.support import clients
from tests.support.batches import FakeBatches, lines
from tests.support.clients import CHAT_MESSAGES, GEMINI_CONTENTS, REQUEST, RESPONSES_INPUT
from tests.support.sidecar import DOUBT, LABELLED, NEUTRAL, eventually

OPENAI_LINES = [
    {
        "custom_id": "a",
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": {"messages": CHAT_MESSAGES},
    },
    {
        "custom_id": "b",
        "method": "POST",
        "url": "/v1/responses",
        "body": {"input": RESPONSES_INPUT},
    },
]


@pytest.fixture
def batches(provider):
    provider.says(LABELLED)
    return FakeBatches(provider)


def run_anthropic(url):
    service = clients.anthropic_client(url).messages.batches
    batch = service.create(requests=[{"custom_id": name, "params": REQUEST} for name in "ab"])
    results = (line.result for line in service.results(batch.id))
    return [
        r.message.content[0].text if r.type == "succeeded" else r.error.error.message
        for r in results
    ]


def run_openai(url, connect=clients.openai_client, data=None):
    client = connect(url)
    file = client.files.create(file=("in.jsonl", data or lines(OPENAI_LINES)), purpose="batch")
    batch = client.batches.create(
        input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h"
    )
    results = list(map(json.loads, client.files.content(batch.output_file_id).iter_lines()))
    if results[0]["error"]:
        return [result["error"]["message"] for result in results]
    chat, response = (result["response"]["body"] for result in results)
    return [chat["choices"][0]["message"]["content"], response["output"][0]["content"][0]["text"]]


def run_azure(url):
    return run_openai(url, clients.azure_client)


def run_gemini_inline(url):
    with clients.gemini_client(url) as client:
        job = client.batches.create(model="gemini-fake", src=[{"contents": GEMINI_CONTENTS}] * 2)
        results = client.batches.get(name=job.name).dest.inlined_responses
    return [result.response.text if result.response else result.error.message for result in results]


def run_gemini_file(url, image="AA"):
    request = {"contents": [{"parts": [{"inline_data": {"data": image}}]}]}
    data = io.BytesIO(lines({"key": name, "request": request} for name in "ab"))
    with clients.gemini_client(url) as client:
        file = client.files.upload(file=data, config={"mime_type": "jsonl"})
        job = client.batches.get(
            name=client.batches.create(model="gemini-fake", src=file.name).name
        )
        results = map(json.loads, client.files.download(file=job.dest.file_name).splitlines())
    return [
        r["error"]["message"]
        if "error" in r
        else r["response"]["candidates"][0]["content"]["parts"][0]["text"]
        for r in results
    ]


@pytest.fixture(params=[run_anthropic, run_openai, run_azure, run_gemini_inline, run_gemini_file])
def run(request):
    return request.param


def rules_in(batches):
    return [json.dumps(line).count("PEOPLE") for line in batches.requests]


def test_the_rule_goes_in_and_the_results_come_out_filtered(start, batches, run):
    sidecar = start("[apps.archive]")

    assert run(f"{sidecar.url}/apps/archive") == [NEUTRAL] * 2
    assert rules_in(batches) == [1, 1]
    assert sidecar.metric("replies_total", app="archive", route="batch", outcome="neutralized") == 2


def test_monitor_mode_changes_nothing_and_counts(start, batches, run):
    sidecar = start(mode="monitor")

    assert run(sidecar.url) == [LABELLED] * 2
    assert (rules_in(batches), sidecar.outcomes()) == ([0, 0], {"flagged": 2})


def test_a_result_that_is_refused_becomes_an_error_in_its_place(start, provider, batches, run):
    sidecar = start(doubt="refuse")
    provider.says(DOUBT)

    assert all("cannot be removed safely" in text for text in run(sidecar.url))
    assert sidecar.outcomes() == {"failed": 2}


def test_each_download_is_counted_but_a_result_is_sampled_once(start, batches):
    sidecar = start(sample_rate=1)
    batches.edit_results = lambda results: results[:1]

    run_anthropic(sidecar.url)
    list(clients.anthropic_client(sidecar.url).messages.batches.results("b1"))

    assert sidecar.outcomes() == {"neutralized": 2}
    eventually(lambda: sidecar.metric("shadow_skipped_total", reason="repeat") == 1)


def test_no_copy_of_a_result_or_its_address_leads_past_the_guard(sidecar, batches):
    run_gemini_inline(sidecar.url)

    both = sidecar.http.get("/v1beta/batches/b1", headers={"x-goog-api-key": "k"}).text
    (listed,) = clients.anthropic_client(sidecar.url).messages.batches.list()

    assert (both.count(NEUTRAL), "Asian" in both) == (4, False)
    assert listed.results_url == f"{sidecar.url}/v1/messages/batches/b1/results"


def test_a_gemini_file_of_several_chunks(sidecar, batches):
    image = "A" * 9_000_000

    assert run_gemini_file(sidecar.url, image) == [NEUTRAL] * 2
    assert rules_in(batches) == [1, 1]
    assert batches.requests[1]["request"]["contents"][0]["parts"][0]["inline_data"]["data"] == image


def test_an_unfinished_upload_counts_against_the_budget_and_a_chunk_may_come_twice(
    sidecar, batches
):
    request = {"contents": [{"parts": [{"text": "Describe."}]}]}
    file = lines([{"key": name, "request": request} for name in "ab"])
    key, budget = {"x-goog-api-key": "key"}, sidecar.runtime.budget
    begun = sidecar.http.post(
        "/upload/v1beta/files", headers=key | {"x-goog-upload-command": "start"}
    )

    def send(command, start, end):
        headers = key | {"x-goog-upload-command": command, "x-goog-upload-offset": str(start)}
        url = begun.headers["x-goog-upload-url"]
        assert sidecar.http.post(url, headers=headers, content=file[start:end]).is_success

    for start, end in ((0, 50), (0, 60), (60, 70), (60, 70), (65, 90)):
        send("upload", start, end)
        assert budget.used == end
    send("upload, finalize", 90, None)

    assert (budget.used, rules_in(batches)) == (0, [1, 1])
    assert [each["key"] for each in batches.requests] == ["a", "b"]


def test_a_forms_headers_are_whole_wherever_the_slices_fall(
    sidecar, provider, batches, monkeypatch
):
    monkeypatch.setattr("service.http.batches._SLICE", 7)

    assert run_openai(sidecar.url) == [NEUTRAL] * 2
    assert rules_in(batches) == [1, 1]
    assert (
        b'Content-Disposition: form-data; name="file"; filename="in.jsonl"\r\n'
        in provider.requests[0].body
    )


@pytest.mark.parametrize(
    ("fields", "size", "cause"),
    [(63, 1, "more than 64 parts"), (0, 2**25 + 1, "line 1: it is larger than 32 MiB")],
)
def test_an_upload_past_a_limit_is_refused(sidecar, provider, fields, size, cause):
    form = {"purpose": "batch"} | {str(number): "" for number in range(fields)}

    reply = sidecar.http.post("/v1/files", data=form, files={"file": b"x" * size})

    assert (reply.status_code, provider.requests) == (413, [])
    assert cause in reply.text


def test_an_uploads_address_admits_its_chunks_and_nothing_else(start, provider, batches):
    sidecar = start(token="caller-key", gemini_api_key="operator-key")
    assert run_gemini_file(sidecar.url) == [NEUTRAL] * 2
    assert provider.requests[1].path.endswith("/files?upload_id=u1")

    start_upload = {"x-goog-api-key": "caller-key", "x-goog-upload-command": "start"}
    url = sidecar.http.post("/upload/v1beta/files", headers=start_upload).headers[
        "x-goog-upload-url"
    ]

    for other in (url.replace("=u1", "=u2"), url.replace("/upload/v1beta/files", "/v1/messages")):
        assert sidecar.http.post(other).status_code == 401


def test_other_uploads_pass_as_they_are(sidecar, provider, batches):
    with clients.gemini_client(sidecar.url) as client:
        file = client.files.upload(
            file=io.BytesIO(b"\xff" * 9_000_000), config={"mime_type": "image/png"}
        )
    clients.openai_client(sidecar.url).files.create(
        file=("a.jsonl", lines(OPENAI_LINES)), purpose="user_data"
    )

    assert (file.size_bytes, batches.requests) == (9_000_000, OPENAI_LINES)


def test_a_file_saved_on_windows(sidecar, batches):
    data = b"\xef\xbb\xbf" + lines(OPENAI_LINES).replace(b"\n", b"\r\n\r\n")

    assert run_openai(sidecar.url, data=data) == [NEUTRAL] * 2
    assert rules_in(batches) == [1, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"not json", "not a JSON object"),
        (lines([OPENAI_LINES[0] | {"url": "/v1/completions"}]), "could not filter"),
        (
            lines([OPENAI_LINES[0] | {"body": {"messages": CHAT_MESSAGES, "logprobs": True}}]),
            "logprobs",
        ),
    ],
    ids=["not json", "other endpoint", "logprobs"],
)
def test_a_bad_line_is_named_before_anything_is_paid_for(sidecar, provider, batches, line, cause):
    with pytest.raises(openai.BadRequestError, match=f"line 3: .*{cause}"):
        run_openai(sidecar.url, data=lines(OPENAI_LINES) + line)
    assert provider.requests == []


def test_errors_pass_and_a_line_that_cannot_be_read_does_not(sidecar, batches):
    expired = {"custom_id": "c", "result": {"type": "expired"}}
    odd = {"custom_id": "d", "result": {"type": "succeeded", "message": {"completion": LABELLED}}}
    batches.edit_results = lambda _: [expired, odd, LABELLED]

    text = sidecar.http.get("/v1/messages/batches/b1/results").text

    first, second, third = map(json.loads, text.splitlines())
    assert (first, second["custom_id"], second["result"]["type"]) == (expired, "d", "errored")
    assert "altguard" in third["error"]["message"]
    assert ("Asian" in text, sidecar.outcomes()) == (False, {"failed": 2})


def test_a_new_field_beside_a_result_is_read_too(sidecar, batches):
    batches.edit_results = lambda results: [
        results[0] | {"raw": LABELLED},
        {"status": "", "raw": LABELLED},
    ]
    clients.anthropic_client(sidecar.url).messages.batches.create(
        requests=[{"custom_id": "a", "params": REQUEST}]
    )

    first, second = map(
        json.loads, sidecar.http.get("/v1/messages/batches/b1/results").iter_lines()
    )

    assert (first["raw"], list(first)) == (NEUTRAL, ["custom_id", "result", "raw"])
    assert list(second) == ["status", "error"]


@pytest.mark.parametrize("content", [LABELLED.encode(), lines([{"alt": LABELLED}])])
def test_a_download_that_is_no_batch_is_refused(sidecar, provider, content):
    provider.answers(200, content)

    with pytest.raises(openai.PermissionDeniedError, match="not filtered"):
        clients.openai_client(sidecar.url).files.content("file-1")


def test_results_may_exceed_max_reply_but_one_line_may_not(start, provider, batches):
    sidecar = start(max_reply=2000)
    batches.edit_results = lambda results: results * 20
    assert run_anthropic(sidecar.url) == [NEUTRAL] * 40

    provider.says("It rains. " * 300)
    with pytest.raises(anthropic.APIError, match="max_reply"):
        run_anthropic(sidecar.url)
