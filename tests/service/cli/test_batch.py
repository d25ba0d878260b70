"""Batch files of Bedrock and Vertex."""

import json
import subprocess

import pytest

from tests.support import wire
from tests.support.batches import lines
from tests.support.clients import CHAT_MESSAGES, MESSAGES
from tests.support.process import ALTGUARD
from tests.support.sidecar import LABELLED, NEUTRAL

SAID = [wire.Text(LABELLED)]
CLAUDE = {"anthropic_version": "bedrock-2023-05-31", "messages": MESSAGES}
NOVA = {"messages": [{"role": "user", "content": [{"image": {}}, {"text": "Café?"}]}]}
GEMINI = {"contents": [{"role": "user", "parts": [{"fileData": {"fileUri": "gs://b/a.png"}}]}]}
JOBS = [
    ({"recordId": "1", "modelInput": CLAUDE}, {"modelOutput": wire.anthropic_message(SAID)}),
    ({"recordId": "2", "modelInput": NOVA}, {"modelOutput": wire.converse_message(SAID)}),
    (
        {"recordId": "3", "modelInput": {"messages": CHAT_MESSAGES}},
        {"modelOutput": wire.chat_completion(SAID)},
    ),
    ({"request": GEMINI}, {"status": "", "response": wire.gemini_response(SAID)}),
    ({"custom_id": "5", "request": CLAUDE}, {"response": wire.anthropic_message(SAID)}),
]


@pytest.fixture
def run(tmp_path):
    def run(command, data, *options):
        (tmp_path / "in.jsonl").write_bytes(data)
        arguments = [*ALTGUARD, "batch", command, "in.jsonl", "out.jsonl", *options]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        written = [file for file in tmp_path.iterdir() if file.name != "in.jsonl"]
        return done, [
            json.loads(line) for file in written for line in file.read_bytes().splitlines()
        ]

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_prepare_adds_the_rule_in_each_lines_own_format(run, encoding):
    text = lines(request for request, _ in JOBS).decode().replace("\n", "\r\n\r\n")

    done, (claude, nova, chat, gemini, on_vertex) = run("prepare", text.encode(encoding), "--json")

    assert json.loads(done.stdout) == {"requests": 5}
    rule = claude["modelInput"].pop("system")
    assert (rule[:6], claude) == ("PEOPLE", JOBS[0][0])
    assert nova["modelInput"] == NOVA | {"system": [{"text": rule}]}
    assert chat["modelInput"]["messages"][0] == {"role": "system", "content": rule}
    assert gemini["request"]["systemInstruction"] == {"parts": [{"text": rule}]}
    assert on_vertex["request"]["system"] == rule


def test_filter_changes_the_descriptions_and_nothing_else(run):
    failed = JOBS[0][0] | {"error": {"errorCode": 400, "errorMessage": "bad image"}}
    text_only = {"request": {"contents": [{"parts": [{"text": "Hi"}]}]}} | JOBS[3][1]
    results = [request | reply for request, reply in JOBS]

    done, written = run("filter", lines([*results, failed, text_only]))

    assert written == [
        *json.loads(json.dumps(results).replace(LABELLED, NEUTRAL)),
        failed,
        text_only,
    ]
    assert done.stdout == "Results written: 7 (5 neutralized, 1 exempt, 1 without text)\n"


def test_a_result_that_cannot_be_checked_is_named_and_withheld(run):
    done, (written,) = run(
        "filter", lines([{"recordId": "1", "modelOutput": {"generation": LABELLED}}])
    )

    assert (done.returncode, list(written)) == (1, ["recordId", "error"])
    assert "in.jsonl:1: " in done.stderr


@pytest.mark.parametrize(
    ("command", "line", "cause"),
    [
        ("prepare", {"modelInput": {"prompt": "Alt?"}}, "does not know this kind of request"),
        ("filter", JOBS[0][0], "not a batch's result"),
    ],
)
def test_a_wrong_line_is_named_and_nothing_is_written(run, command, line, cause):
    done, written = run(command, lines([JOBS[0][0] | JOBS[0][1], line]))

    assert (done.returncode, written) == (2, [])
    assert "in.jsonl:2: " in done.stderr
    assert cause in done.stderr
