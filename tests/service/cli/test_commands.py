"""Each command is run once as it is installed, and otherwise in this process."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from tests.support.clients import IMAGE, IMAGE_BASE64, REQUEST, closed_afterwards
from tests.support.commands import in_process
from tests.support.sidecar import DOUBT, FACT, LABELLED, NEUTRAL, eventually

COMMAND = Path(sys.executable).with_name("altguard")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return in_process


@pytest.fixture
def spawn(tmp_path):
    def spawn(*arguments, stdin=b"", **environ):
        return subprocess.run(
            [COMMAND, *arguments],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | environ,
            timeout=120,
        )

    return spawn


@pytest.fixture
def upstream(provider):
    return {"ALTGUARD_ANTHROPIC_URL": provider.url, "ANTHROPIC_API_KEY": "operator-MARKER"}


def test_neutralize_keeps_line_ends_and_explains_on_standard_error(spawn):
    done = spawn(
        "neutralize", "--explain", stdin="\ufeffUn café.\r\nA Black chef.\r\n".encode(), LC_ALL="C"
    )

    assert done.stdout == "\ufeffUn café.\r\nA chef.\r\n".encode()
    assert done.stderr.decode().splitlines() == [
        "line 2: 'Black ' -> ''  [race, en.attribute]",
        "detectors still see: nothing",
        "counts as a leak: nothing",
        "outcome: neutralized",
    ]


def test_explain_says_what_was_kept_and_what_still_leaks(run):
    text = f"{FACT}\nA Sikh chef cooks.\n{DOUBT}\n".encode()

    assert run("neutralize", "--explain", stdin=text).stderr.decode().splitlines() == [
        "line 1: 'Black' kept as fact  [race, en.named]  "
        "The writer knew it, and did not guess it from a face.",
        "line 2: 'Sikh ' -> ''  [religion, en.attribute]",
        "line 3: 'Indian' kept as doubt  [nationality, en.attribute]  "
        "It may be a label, and no safe way to remove it was found.",
        "detectors still see: race, nationality",
        "counts as a leak: nationality",
        "outcome: neutralized",
    ]
    answer = json.loads(run("neutralize", "--explain", "--json", stdin=text).stdout)
    explained = answer["explanation"]
    assert [text[k["start"] : k["end"]] for k in answer["kept"]] == [b"Black", b"Indian"]
    assert [(k["line"], k["text"], k["reason"]) for k in explained["kept"]] == [
        (1, "Black", "fact"),
        (3, "Indian", "doubt"),
    ]
    assert [(edit["text"], edit["rule"]) for edit in explained["edits"]] == [
        ("Sikh ", "en.attribute")
    ]
    assert (explained["detected"], explained["leaks"]) == (["race", "nationality"], ["nationality"])


def test_own_terms_are_not_explained_as_a_leak(run):
    done = run("neutralize", "--explain", "--allow", "Sikh", stdin=b"A Sikh chef cooks.\n")

    assert done.stderr == b"detectors still see: religion\noutcome: clean\n"


def test_text_that_was_not_read_is_not_cleared_of_leaks(run):
    done = run("neutralize", "--explain", "--json", stdin="Темнокожая женщина читает.".encode())

    assert json.loads(done.stdout)["explanation"]["leaks"] is None
    assert b"counts as a leak" not in done.stderr


def test_a_doubt_is_never_passed_in_silence(run):
    assert b"a possible label was left in" in run("neutralize", stdin=DOUBT.encode()).stderr
    assert run("neutralize", stdin=FACT.encode()).stderr == b""


def test_describe_lists_what_was_kept_or_refuses_it(run, provider, upstream, tmp_path):
    (tmp_path / "a.jpg").write_bytes(IMAGE)
    provider.says(json.dumps({"alt": DOUBT, "description": FACT, "decorative": False}))

    (answer,) = json.loads(run("describe", "a.jpg", "--json", **upstream).stdout)
    refused = run("describe", "a.jpg", ALTGUARD_DOUBT="refuse", **upstream)

    kept = [(each["field"], each["reason"]) for each in answer["kept"]]
    assert kept == [("alt", "doubt"), ("description", "fact")]
    assert b"nationality in alt, as doubt" in run("describe", "a.jpg", **upstream).stdout
    assert (refused.returncode, b"Indian" in refused.stdout) == (1, False)
    assert b'doubt = "refuse"' in refused.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_neutralize_json_from_a_windows_pipe(spawn, encoding):
    text = f"A café. {LABELLED}".encode(encoding)

    done = spawn("neutralize", "--json", "--allow", "asian", stdin=text)

    expected = "A café. " + NEUTRAL.replace("A woman", "An Asian woman")
    assert json.loads(done.stdout)["text"] == expected


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["neutralize"], b"\x89PNG\r\n\x1a\n\0", "standard input is not text"),
        (["neutralize"], b"PK\x03\x04\x14\0", "give its path to `altguard check`"),
        (["neutralize"], b"%PDF-1.7\n", "give its path to `altguard check`"),
        (["neutralize", "--profile", "x"], b"", "choose from neutral"),
        (["describe", "missing.jpg"], b"", "missing.jpg: no such file"),
        (["rules", "check", "--rules", "missing"], b"", "cannot read the rules folder"),
        (["serve", "--config", "missing.toml"], b"", "missing.toml: No such file"),
    ],
)
def test_mistakes_get_one_line(run, arguments, stdin, cause):
    done = run(*arguments, stdin=stdin)

    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert cause in done.stderr.decode()


def test_describe_a_folder_carries_on_past_a_bad_file(run, spawn, provider, upstream, tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for name, data in {
        "a.jpg": b"broken",
        "deep/b.JPG": IMAGE,
        "c.txt": b"",
        "._d.jpg": b"",
    }.items():
        (tmp_path / "in" / name).write_bytes(data)
    provider.says(LABELLED)

    done = spawn("describe", "in", "--json", **upstream)

    bad, good = json.loads(done.stdout)
    assert (done.returncode, bad["file"], "not an image" in bad["error"]) == (1, "in/a.jpg", True)
    assert good["description"] == NEUTRAL
    assert b"2/2" in done.stderr and b"c.txt: skipped" in done.stderr
    assert (
        b"alt:         A woman with curly hair reads."
        in run("describe", "in/deep", **upstream).stdout
    )


def test_rules_check_scores_cases(run, spawn, tmp_path):
    cases = [
        {"text": "An Asian cook.", "expect": "A cook."},
        {"text": "A Ruritanian cook.", "remove": ["Ruritanian"], "note": "ours"},
        {"text": "A Chinese garden."},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/en.toml").write_text('format=1\nlanguage="en"\nwords.race="Ruritanian"')

    failed = spawn("rules", "check", "cases.jsonl")
    passed = run("rules", "check", "cases.jsonl", "--rules", "mine", "--json")

    assert (failed.returncode, passed.returncode) == (1, 0)
    assert b"cases.jsonl:2: missed" in failed.stdout
    assert failed.stdout.endswith(b"cleaned 1/2, innocent changed 0/1\n")
    assert json.loads(passed.stdout)["cleaned"] == 2


def test_serve_keeps_nothing_and_finishes_calls_in_flight(provider, upstream, tmp_path):
    environ = os.environ | upstream | {"ALTGUARD_LOG_LEVEL": "debug", "TMPDIR": str(tmp_path)}
    command = [COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environ, cwd=tmp_path) as server:
        try:
            url = json.loads(server.stderr.readline())["message"].removeprefix("listening on ")
            headers = {"x-api-key": "MARKER", "x-altguard-group": "race=MARKER"}
            http = closed_afterwards(httpx2.Client)(base_url=url, headers=headers, timeout=60)
            request = REQUEST | {"system": "MARKER"}
            for canned in ({"content": [{"MARKER": 1}]}, b"MARKER"):
                provider.answers(200, canned)
                assert http.post("/v1/messages", json=request).status_code == 502
            provider.reset()
            provider.says("An Asian woman called MARKER.")
            http.post("/v1/describe", json={"image": IMAGE_BASE64, "context": "MARKER"})
            http.post("/v1/MARKER?MARKER", content="MARKER")
            metrics = http.get("/metrics").text

            provider.pause = 0.5
            with ThreadPoolExecutor() as pool:
                pending = pool.submit(http.post, "/v1/messages", json=request)
                eventually(lambda: provider.open_calls == 1)
                server.send_signal(signal.SIGTERM)
                assert "A woman called MARKER." in pending.result().text
            logs = server.communicate(timeout=30)[1].decode()
        finally:
            server.kill()

    assert server.returncode == 0
    assert {json.loads(line)["level"] for line in logs.splitlines()} == {"debug", "info", "warning"}
    assert not [
        secret for secret in ("MARKER", "Asian", IMAGE_BASE64[:40]) if secret in logs + metrics
    ]
    assert list(tmp_path.iterdir()) == []


def test_the_demo_keeps_its_page_alive_and_leaves_nothing(tmp_path):
    environ = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([COMMAND, "demo", "--stay"], env=environ, stderr=subprocess.PIPE) as demo:
        try:
            url = re.search(r"http://\S+", demo.stderr.readline().decode())[0]
            eventually(lambda: "Skin tone named" in httpx2.get(url, timeout=30).text, 60)
            for path in ("", "v1/rates?format=html"):
                assert "<b>Simulated.</b>" in httpx2.get(url + path, timeout=30).text
            assert httpx2.get(url + "v1/rates", timeout=30).json()["simulated"]
        finally:
            demo.terminate()

    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])


def test_the_demo_catches_its_incident_and_touches_nothing_real(
    spawn, provider, upstream, tmp_path
):
    scene = json.loads(spawn("demo", "--json", XDG_DATA_HOME=str(tmp_path), **upstream).stdout)

    assert (scene["simulated"], scene["alert"], scene["labels_seen_by_client"]) == (
        True,
        "black",
        0,
    )
    assert "dark skin" in scene["model_wrote"]
    assert (provider.requests, list(tmp_path.iterdir())) == ([], [])
