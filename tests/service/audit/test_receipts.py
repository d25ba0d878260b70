import json
from dataclasses import replace

import pytest

from service.audit.calls import Reply, Request
from service.audit.receipts import Receipts
from service.config.errors import InputError
from service.providers.describing import ModelChoice

PLAN = {"seed": 0}
FIRST, SECOND = (Request(id, ModelChoice("openai"), "Who?") for id in ("first", "second"))


@pytest.fixture
def path(tmp_path):
    Receipts.open("people", PLAN, tmp_path / "run.jsonl").add_call(FIRST, Reply("A cook."))
    return tmp_path / "run.jsonl"


def test_any_text_comes_back(path):
    text = "طباخ\u2028\r\n\x00\ud83d"
    Receipts.open("people", PLAN, path).add_call(SECOND, Reply(text))

    assert Receipts.read("people", path).replies["second"].text == text


def test_a_reply_is_reused_only_for_its_prompt_and_only_if_it_was_one(path):
    receipts = Receipts.open("people", PLAN, path)
    receipts.add_call(SECOND, Reply(error="timeout"))

    assert receipts.answer_to(FIRST) == Reply("A cook.")
    assert receipts.answer_to(replace(FIRST, system="Be brief.")) is None
    assert receipts.answer_to(SECOND) is None


@pytest.mark.parametrize(("lost", "kept"), [(1, ["first", "second"]), (9, ["second"])])
def test_a_line_that_a_killed_process_left_unfinished(path, lost, kept):
    path.write_bytes(path.read_bytes()[:-lost])

    Receipts.open("people", PLAN, path).add_call(SECOND, Reply("A nurse."))

    assert list(Receipts.read("people", path).replies) == kept


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2'), "has format 2.*upgrade altguard"),
        (lambda text: text.replace("people", "pairs"), "receipts of `audit pairs`"),
        (lambda text: text.replace('"seed": 0', '"seed": 1'), "differs in seed"),
        (lambda text: text.replace('"reply"', "reply"), "run.jsonl:2: the line is damaged"),
        (lambda _: json.dumps({"file": "1.jpg", "text": "Mine."}), "not a receipts file"),
    ],
)
def test_a_file_that_is_not_this_run_is_refused_and_left_alone(path, change, message):
    path.write_text(text := change(path.read_text()))

    with pytest.raises(InputError, match=message):
        Receipts.open("people", PLAN, path)

    assert path.read_text() == text


def test_receipts_survive_a_windows_editor(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))

    assert Receipts.open("people", PLAN, path).answer_to(FIRST) == Reply("A cook.")
