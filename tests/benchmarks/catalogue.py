"""`altguard check` on a large folder, against the library alone; and how fast a command starts.

    python -m tests.benchmarks.catalogue [FILES]

Each file has ten descriptions. The baseline is one process that parses the same files with each
format's parser and calls `guard.neutralize` on what it finds. Exits with 1 if a target is missed.
"""

import csv
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from itertools import cycle, islice
from pathlib import Path
from xml.etree import ElementTree

from tests.support.process import ALTGUARD, ROOT

PLAIN = (
    "A red bicycle leans against a brick wall beside a wooden door.",
    "Two children in yellow raincoats jump over a puddle in the park.",
    "A bar chart shows sales rising from March to October.",
    "A woman in a blue jacket holds a cup of coffee at a train station.",
)
FILLER = '<div class="row"><p>Some words of the page, with <a href="/x">a link</a>.</p></div>\n'


def write_files(folder, count):
    from tests.support import documents as make

    def table(*alts):
        csv.writer(file := io.StringIO()).writerows(
            [("file", "alt"), *(("a.jpg", a) for a in alts)]
        )
        return file.getvalue().encode()

    def page(*alts):
        return make.html(*alts).replace(b"<img", FILLER.encode() * 10 + b"<img")

    def lines(*alts):
        return "".join(json.dumps({"file": "a.jpg", "alt": alt}) + "\n" for alt in alts).encode()

    cases = (ROOT / "tests/guard/cases/en.jsonl").read_text().splitlines()
    texts = (json.loads(line)["text"] for line in cases if line.startswith("{"))
    hard = cycle(text for text in texts if text.isprintable() and not set(text) & set("<[]{`\\"))
    formats = {"html": page, "md": make.markdown, "svg": make.svg, "csv": table, "jsonl": lines}
    formats |= {"epub": make.epub, "docx": make.docx, "pptx": make.pptx, "pdf": make.pdf}
    folder.mkdir()
    for number, (suffix, build) in enumerate(islice(cycle(formats.items()), count)):
        (folder / f"{number}.{suffix}").write_bytes(build(*islice(hard, 2), *PLAIN * 2))


def baseline(folder):
    import pikepdf
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborHTMLParser

    import guard

    def alts(page):
        return [image.attributes["alt"] for image in LexborHTMLParser(page).css("img")]

    def descriptions(path):
        if path.suffix == ".pdf":
            with pikepdf.open(path) as pdf:
                return [str(each.Alt) for each in pdf.Root.StructTreeRoot.K][:-1]
        if path.suffix == ".epub":
            return alts(zipfile.ZipFile(path).read("OEBPS/café.xhtml"))
        if path.suffix in (".docx", ".pptx"):
            part = "word/document.xml" if path.suffix == ".docx" else "ppt/slides/slide1.xml"
            tree = ElementTree.fromstring(zipfile.ZipFile(path).read(part))
            return [each.get("descr") for each in tree.iterfind(".//{*}cNvPr")]
        text = path.read_text()
        if path.suffix == ".md":
            inline = (each for block in markdown.parse(text) for each in block.children or ())
            return [each.content for each in inline if each.type == "image"]
        if path.suffix == ".svg":
            return [each.text for each in ElementTree.fromstring(text).iterfind(".//{*}desc")]
        if path.suffix == ".html":
            return alts(text)
        is_csv, lines = path.suffix == ".csv", text.splitlines()
        return [row["alt"] for row in (csv.DictReader(lines) if is_csv else map(json.loads, lines))]

    markdown = MarkdownIt()
    for path in folder.iterdir():
        for text in descriptions(path):
            guard.neutralize(text)


def cost(command, stdin=b""):
    """CPU seconds, and peak resident megabytes."""
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, cwd=ROOT)
    child.stdin.write(stdin)
    child.stdin.close()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode < 2, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(count=5_000):
    this = [sys.executable, "-m", "tests.benchmarks.catalogue"]
    with tempfile.TemporaryDirectory() as scratch:
        large, small = Path(scratch, "large"), Path(scratch, "small")
        # Linux counts a parent's memory into its child's peak, so this process stays small.
        subprocess.run([*this, "write", large, str(count)], check=True, cwd=ROOT)
        subprocess.run([*this, "write", small, str(count // 10)], check=True, cwd=ROOT)
        library, _ = cost([*this, "baseline", large])
        seconds, peak = cost([*ALTGUARD, "check", large])
        _, small_peak = cost([*ALTGUARD, "check", small])
        fixing, _ = cost([*ALTGUARD, "check", "--fix", large])
    print(f"check: {seconds:.1f} s, {seconds / library:.2f} times the library's (target: 3)")
    print(f"--fix: {fixing:.1f} s, {fixing / library:.2f} times")
    print(f"peak memory: {peak:.0f} MB, and {small_peak:.0f} MB for a tenth of the files")
    starts = [
        (
            cost([*ALTGUARD, "neutralize"], b"An Asian woman reads.")[0],
            cost([sys.executable, "-c", "import pydantic.main, regex, typer"])[0],
        )
        for _ in range(11)
    ]
    start, imports = map(statistics.median, zip(*starts, strict=True))
    print(f"neutralize: {start:.2f} s, {start / imports:.1f} times importing its libraries")
    return seconds <= 3 * library and peak <= 1.2 * small_peak


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, count]:
            write_files(Path(folder), int(count))
        case ["baseline", folder]:
            baseline(Path(folder))
        case arguments:
            sys.exit(not main(*map(int, arguments)))
