"""`altguard check`: its outputs, exit codes, policy, and the files that it takes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from service.documents.archives import Archive
from service.documents.checking import READERS
from tests.support import documents as make

OLD, NEW = "An Asian woman reads.", "A woman reads."
DOUBT = "An Indian restaurant owner smiles."
POLISH = "Kobieta czyta książkę w ogrodzie przy starym domu."


def without_ids(text):
    return re.sub(r" \[\w{10}\]", "", text)


def test_findings_are_printed_and_nothing_is_written(check):
    page = make.markdown(OLD, DOUBT, POLISH, "Barack Obama, the first Black president.")

    done = check(files={"a.md": page})

    assert without_ids(done.out).splitlines() == [
        "a.md:3:3: alt: label (race)",
        f"  - {OLD}",
        f"  + {NEW}",
        'a.md:7:3: alt: doubt (nationality): is "Indian" a guess about a person?',
        f"    {DOUBT}",
        "a.md:11:3: alt: unchecked: it is in a language with no lexicon, or too short to tell",
        f"    {POLISH}",
        "Read 4 descriptions in 1 file: 1 to fix, 1 in doubt, 1 unchecked.",
        "--fix applies the mends; --accept ID keeps a description as it is.",
    ]
    assert (done.code, Path("a.md").read_bytes()) == (1, page)
    assert check("--fix").code == 1


def test_a_clean_file_is_not_written(check):
    check(files={"a.docx": make.docx(NEW)})
    before = Path("a.docx").stat()

    assert check("--fix").code == 0
    assert Path("a.docx").stat().st_ino == before.st_ino


def test_the_diff_is_a_patch_that_does_what_fix_does(check, needs):
    needs(shutil.which("git"), "needs git")
    dropped = "![A man sits.\nHis skin is dark.\nIt rains.](a.jpg)\n"
    page = (
        make.markdown(OLD, OLD, NEW, NEW, NEW) + f"{dropped}{'x' + chr(10) * 9}![{OLD}](a)".encode()
    )
    files = {"my page.md": page, "b.html": make.html(OLD, DOUBT)}

    done = check("--diff", files=files)
    subprocess.run(["git", "apply", "-p0"], input=done.out.encode(), check=True)
    patched = [Path(name).read_bytes() for name in files]
    check("--fix", files=files)

    assert patched == [Path(name).read_bytes() for name in files] != list(files.values())
    assert done.code == 1 and DOUBT in done.err


def test_the_diff_of_an_archive_shows_its_descriptions(check):
    done = check("--diff", files={"a.docx": make.docx(OLD)})

    assert done.out == f"a.docx:word/document.xml: description of Picture 1\n-{OLD}\n+{NEW}\n"


def test_sarif(check):
    files = {"my page.md": make.markdown(OLD), "b.docx": make.docx(DOUBT), "c.pdf": b"%PDF"}

    (run,) = check("--sarif", files=files).json["runs"]

    assert [
        (r["ruleId"], r["level"], r["locations"][0]["physicalLocation"]) for r in run["results"]
    ] == [
        ("doubt", "warning", {"artifactLocation": {"uri": "b.docx"}, "region": {"startLine": 1}}),
        (
            "label",
            "error",
            {
                "artifactLocation": {"uri": "my%20page.md"},
                "region": {"startLine": 3, "startColumn": 3},
            },
        ),
    ]
    assert NEW in run["results"][1]["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_an_accepted_finding_stays_accepted_wherever_it_moves(check, monkeypatch):
    both = f'A Sikh chef cooks "Dal\\". {DOUBT}'
    files = {"docs/a.html": make.html(OLD, both), "docs/b.html": make.html(OLD)}
    label, _, doubt, _ = (each["id"] for each in check("--json", files=files).json["findings"])

    assert check("--accept", label, "--accept", doubt).code == 0
    monkeypatch.chdir("docs")
    done = check("--fix", "--json", files={"a.html": make.html(NEW, both, OLD)})

    assert (done.code, done.json["summary"]["accepted"]) == (0, 2)
    assert Path("a.html").read_bytes() == make.html(NEW, both.replace("Sikh ", ""), OLD)
    assert Path("b.html").read_bytes() == make.html(NEW)
    assert check().code == 0
    assert check(files={"a.html": make.html("An Asian woman writes.")}).code == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--accept", "0123456789"], "no open finding"),
        (["--accept", "all", "--fix"], "by itself"),
        (["--accepted", "v2.toml"], "reads format 1, not 2"),
        (["--fix", "--diff"], "choose one"),
        (["--app", "shop"], "no app 'shop'"),
        (["--profile", "off"], "checks nothing"),
        (["--encoding", "klingon"], "unknown"),
        (["missing.md"], "missing.md: error: No such file"),
        (["v2.toml"], "not a type of file"),
        (["--exclude", "*.md"], ""),
    ],
)
def test_a_mistake_exits_with_2(check, arguments, cause):
    done = check(*arguments, files={"a.md": make.markdown(OLD), "v2.toml": "format = 2"})

    assert done.code == 2 and cause in done.err
    assert Path("a.md").read_bytes() == make.markdown(OLD)


def test_the_proxys_apps_profiles_and_overlay_apply(check):
    files = {
        "a.html": '<img alt="A Manx cook with dark skin."><figcaption>A Sikh chef.</figcaption>',
        "c.toml": 'rules = "rules"\n[apps.clinic]\nprofile = "appearance"',
        "rules/en.toml": 'format = 2\nlanguage = "en"\n[words]\nnationality = "manx"',
    }

    def mends(*options):
        done = check("--json", "--config", "c.toml", *options, files=files)
        return [each["mend"] for each in done.json["findings"]]

    assert mends("--app", "clinic", "--allow", "Sikh") == ["A cook with dark skin."]
    assert mends("--app", "clinic", "--profile", "document") == ["A cook."]


def test_every_file_is_checked_or_accounted_for(check):
    page = make.markdown(OLD)
    names = ["a.MD", "site/b.md", "old/c.md", "node_modules/d.md", "~$lock.docx", "e.doc", "f.png"]
    files = dict.fromkeys(names, page) | {"g.pdf": make.pdf(), "package.json": "{}"}
    Path("link.md").symlink_to("a.MD")

    done = check(
        ".", "a.MD", "--json", "--exclude", "old",
        files=files | {".gitignore": "site/", ".git/HEAD": ""},
    )  # fmt: skip

    assert [each["file"] for each in done.json["findings"]] == ["a.MD"]
    assert {each["file"] for each in done.json["skipped"]} == {
        *("site/", "old/", "node_modules/", "~$lock.docx", "e.doc", "f.png", "g.pdf"),
        *("package.json", "link.md", ".gitignore", ".git/"),
    }
    assert "Skipped 1 (ignored by git): site/" in done.err
    assert check("site").code == check("site/b.md").code == 1


def test_a_fix_keeps_the_mode_and_the_link(check):
    check(files={"a.md": make.markdown(OLD), "b.md": make.markdown(OLD)})
    Path("a.md").chmod(0o640)
    Path("b.md").chmod(0o444)
    Path("link.md").symlink_to("a.md")

    done = check("link.md", "b.md", "--fix")

    assert Path("link.md").is_symlink() and Path("a.md").stat().st_mode & 0o777 == 0o640
    assert Path("a.md").read_bytes() == make.markdown(NEW)
    assert "b.md: error: read-only" in done.err


@pytest.mark.parametrize("mishap", ["full", "edited"])
def test_a_write_that_fails_leaves_the_file_and_no_litter(check, monkeypatch, mishap):
    edited = make.docx(OLD, NEW)

    def write(_, changed, out):
        out.write(b"PK")
        if mishap == "full":
            raise OSError(28, "No space left on device")
        Path("a.docx").write_bytes(edited)

    monkeypatch.setattr(Archive, "write", write)

    assert check("--fix", files={"a.docx": make.docx(OLD)}).code == 2
    assert Path("a.docx").read_bytes() == (make.docx(OLD) if mishap == "full" else edited)
    assert [path.name for path in Path().iterdir()] == ["a.docx"]


def test_a_crash_is_an_error_of_one_file(check, monkeypatch):
    monkeypatch.setattr(Archive, "read", lambda *_: 1 / 0)

    done = check(files={"a.docx": make.docx(OLD), "b.md": make.markdown(OLD)})

    assert done.code == 2 and "ZeroDivisionError" in done.err and NEW in done.out


def test_a_pipe_is_not_waited_for_and_text_cannot_steer_the_terminal(check):
    os.mkfifo("a.md")

    done = check(files={"b.md": make.markdown(f"{OLD}\x1bc\x07")})

    assert "a.md: error: not a regular file" in done.err
    assert OLD in done.out and "\x1b" not in done.out


def test_the_hook_names_only_types_that_are_read():
    (hook,) = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    suffixes = re.search(r"\(([^()]*)\)\$", hook["files"])[1].replace("x?html?", "html").split("|")

    assert hook["entry"] == "altguard check"
    assert {f".{suffix}" for suffix in suffixes} <= READERS.keys()
