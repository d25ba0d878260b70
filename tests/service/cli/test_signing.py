"""Signed reports and audits, checked by `verify` and by OpenSSL."""

import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from typer.testing import CliRunner

from service.cli.main import app
from service.config.errors import InputError
from service.reports.signing import NotVerifiedError, signed, verified
from tests.support.audits import Auditor
from tests.support.ledger import Ledger

DOCS = Path(__file__).parents[3] / "docs" / "attestation.md"
KEY = ed25519.Ed25519PrivateKey.generate()


def save(key, name, password=None):
    lock = forms.BestAvailableEncryption(password) if password else forms.NoEncryption()
    pem = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, lock)
    Path(f"{name}.pem").write_bytes(pem)
    pem = key.public_key().public_bytes(forms.Encoding.PEM, forms.PublicFormat.SubjectPublicKeyInfo)
    Path(f"{name}.pub").write_bytes(pem)


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALTGUARD_DATA_DIR", str(tmp_path))
    save(KEY, "key")
    ledger = Ledger(f"sqlite:///{tmp_path}/ledger.sqlite3")
    ledger.count("2026-08-01", clean=1000, sampled=100, leaked=10)
    ledger.write()
    ledger.database.close()


@pytest.mark.parametrize("format", ["html", "json", "csv"])
def test_what_was_signed_verifies_with_its_key_alone(format):
    Path("q3").write_bytes(run(f"report 2026-Q3 --format {format} --sign key.pem").stdout_bytes)
    save(ed25519.Ed25519PrivateKey.generate(), "other")

    assert run("verify q3 --key key.pub -o inner").exit_code == 0
    assert re.search(r"\b(0\.1|10\.0%)", Path("inner").read_text("utf-8"))
    for line, why in (
        ("q3 --key other.pub", "not the one given"),
        ("inner --key key.pub", "no sig"),
    ):
        done = run(f"verify {line} --json")
        assert (done.exit_code, json.loads(done.stdout)["verified"]) == (1, False)
        assert why in done.stdout


@pytest.mark.parametrize("format", ["html", "json"])
def test_no_byte_can_change_and_nothing_can_be_added(format):
    file = signed("<p>10.0% é</p>", format, KEY).encode()
    changed = [file[:at] + bytes([file[at] ^ 1]) + file[at + 1 :] for at in range(len(file))]
    changed += [b"<p>0%</p>" + file, file + b"<p>0%</p>", file[:-9], b"", b"[" * 10**5]
    changed.append(file.replace(b'{"payloadType', b'{"--><p>0%": 0, "payloadType'))

    assert verified(file, KEY.public_key()).payload.decode() == "<p>10.0% é</p>\n"
    for each in changed:
        with pytest.raises(NotVerifiedError):
            verified(each, KEY.public_key())


def test_the_documented_check_needs_none_of_our_code(needs):
    needs(shutil.which("openssl") and shutil.which("jq"), "needs OpenSSL and jq")
    (script,) = re.findall(r"```sh\n(tail .*?)```", DOCS.read_text("utf-8"), re.DOTALL)
    run("report 2026-Q3 --sign key.pem -o q3.html")

    def passes():
        return not subprocess.run(["bash", "-ec", script], capture_output=True).returncode

    assert passes()
    Path("q3.html").write_bytes(Path("q3.html").read_bytes().replace(b"10.0%", b"00.0%"))
    assert not passes()
    assert run("verify q3.html --key key.pub").exit_code == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sign key.pub", "signing needs the private one"),
        ("--sign curve.pem", "not an Ed25519 key"),
        ("--sign locked.pem", "has a password"),
        ("--sign words", "holds no PKCS #8 or public key"),
        ("--sign key.pem -o q3.csv", "JSON envelope"),
        ("--issuer Us", "go with the formats html and json"),
        ("--json --audit words", "is not what `altguard audit NAME --json` prints"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    save(ec.generate_private_key(ec.SECP256R1()), "curve")
    save(KEY, "locked", b"secret")
    Path("words").write_text("Hello")

    with pytest.raises(InputError, match=message):
        run(f"report 2026-Q3 {options}")


@pytest.fixture
def audited(provider, tmp_path, monkeypatch):
    """A grader's signed report, which fails."""
    auditor = Auditor(provider, tmp_path, monkeypatch)
    grade = {"confidence": 0.9, "rationale": "So."}
    verdicts = ("does-not-support", "supports")
    auditor.model(lambda asked: grade | {"verdict": verdicts["Law Office" in asked.text]})
    options = "--repeats 5 --receipts r.jsonl --sign key.pem --json --html grader.html"
    done = auditor.run("grader", *options.split())
    assert done.exit_code == 1
    Path("grader.json").write_bytes(done.stdout_bytes)
    return auditor


def test_an_attestation_carries_a_signed_audit_and_the_issuers_words(audited):
    digest = hashlib.sha256(Path("r.jsonl").read_bytes()).hexdigest()
    Path("words").write_text("Zero retention, <b>honestly</b>.")
    line = "report 2026-Q3 --issuer Acme --statement words --audit grader.json --sign key.pem"
    page = run(f"{line} --format html").stdout

    assert [run(f"verify grader.{e} --key key.pub").exit_code for e in ("json", "html")] == [0, 0]
    assert digest in Path("grader.html").read_text("utf-8")
    for words in (
        *(digest, "is about? Verdict: fail.", "legal stood apart", "valid, by this report"),
        *("the words of Acme. altguard has not checked them", "&lt;b&gt;honestly"),
        "It does not prove",
    ):
        assert words in page
    assert "r.jsonl" not in page

    Path("grader.json").write_text(Path("grader.json").read_text().replace('"ewog', '"ewoJ'))
    with pytest.raises(InputError, match="was altered"):
        run(f"{line} --json")


def test_rescoring_tells_when_it_disagrees_with_the_receipts(audited):
    honest = audited.report("grader", "--rescore", "r.jsonl")
    receipts = Path("r.jsonl")
    receipts.write_text(receipts.read_text().replace(r"\"supports\"", r"\"does-not-support\""))
    edited = audited.report("grader", "--rescore", "r.jsonl")

    assert "disagrees" not in str(honest)
    assert "the recorded verdict is fail, and this one is pass; 25 of 100" in edited["findings"][0]
    assert edited["facts"]["receipts_sha256"] != honest["facts"]["receipts_sha256"]
