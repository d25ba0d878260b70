"""What is read in each format, and that a fix changes nothing else."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pikepdf
import pytest

from service.documents import archives
from tests.support import documents as make

OLD, NEW = "An Asian woman reads in a café.", "A woman reads in a café."
PLAIN = "A dog runs along the beach."


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        return [
            (each.filename, each.date_time, each.compress_type, zipped.read(each))
            for each in zipped.infolist()
        ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>{body}</p><IMG SRC=a.jpg ALT='@'>\r\n<!-- <img alt='{body}'> -->"),
        ("a.html", "\ufeff<figure><figcaption>@</figcaption></figure><description>{body}"),
        ("a.html", '<p id="d">@</p><p id="e">{body}</p><img alt="" aria-describedby="d">'),
        ("a.html", "<script>" + "x;" * 600_000 + "'<img alt=\"{body}\">'</script><img alt='@'>"),
        ("a.svg", "<svg:svg xmlns:svg='s'><svg:title>@</svg:title><text>{body}</text></svg:svg>"),
        ("a.md", "{body} `![{body}](a.jpg)` ![@](a.jpg)\n\n```\n![{body}](a.jpg)\n```\n"),
        ("a.md", "    ![{body}](a.jpg)\n\n\\![{body}](a.jpg) ![{body}] [![@](a.jpg)](b)"),
        ("a.md", "\ufeff# ![@](a.jpg) #\r\n\r\n> 1. x\r\n>\t![@](a.jpg '@')\r\n"),
        ("a.md", "| {body} | ![@]({{{{ site.url }}}}/my photo.jpg) |\n|-|-|\n"),
        ("a.md", '![@][r] ![](a.jpg){{fig-alt="@"}}\n\n[r]: a.jpg\n  "@"\n'),
        ("a.md", "![@](data:image/png;base64," + "A" * 9_000 + ' "@")'),
        ("a.md", '`<img alt="{body}">` <img alt="@"> {body}\n\n<div>\n![@](a.jpg)\n</div>'),
        ("a.md", "<figure>\n<figcaption>\n\n@\n\n</figcaption>\n</figure>\n\n{body}"),
        ("a.md", "---\ntitle: {body}\ndescription: {body}\nimage:\n  alt: @\n---\n{body}"),
        ("a.mdx", "<Tab>\n\n    ![@](a.jpg)\n\n</Tab>"),
        ("a.csv", 'id,file,alt,credit\r\n1,a.jpg,@,{body}\r\n\r\n2,b.jpg,"@",Al'),
        ("a.csv", '\ufeffAlt text\n\nSKU;Description;Image Alt Text\n1;"{body}\n""x""";@\n'),
        ("a.csv", "file,alt,description\na.jpg,@,@\n"),
        ("a.csv", "caption\n@\n@\n"),
        ("a.tsv", "image\tcaption\tnote\na.jpg\t@\t{body}\n"),
        ("a.jsonl", '{{"id": 1e400, "n": "{body}", "altText" : "@"}}\r\n\r\n{{"alt": null}}'),
        (
            "a.jsonl",
            '{{"description": "{body}", "price": 1, "images": [{{"alt": {{"en": "@"}}}}]}}',
        ),
        ("a.json", '[\n  {{"image": "a.jpg", "captions": ["@", "@"]}}\n]'),
    ],
    ids=lambda value: value[:40],
)
def test_a_fix_changes_the_descriptions_and_no_other_byte(check, name, content):
    content = content.format(body=make.BODY)

    done = check(name, "--fix", "--json", files={name: content.replace("@", OLD)})

    assert Path(name).read_bytes() == content.replace("@", NEW).encode()
    assert [(f["text"].strip(), f["fixed"]) for f in done.json["findings"]] == [
        (OLD, True)
    ] * content.count("@")
    assert (done.code, check(name).code) == (0, 0)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.md",
            "![A Sikh chef]\n\n[a sikh chef]: a.jpg",
            "![A chef][A Sikh chef]\n\n[a sikh chef]: a.jpg",
        ),
        (
            "a.md",
            "![A Sikh chef][]\n\n[A Sikh chef]: a",
            "![A chef][A Sikh chef]\n\n[A Sikh chef]: a",
        ),
        ("a.md", "> ![A tall Asian\n> woman reads.](a.jpg)", "> ![A tall\n> woman reads.](a.jpg)"),
        ("a.html", "<img alt=Caucasian>", '<img alt="A person.">'),
        (
            "a.html",
            '<img alt="An Asian cook &amp; a &lt;b&gt;">',
            '<img alt="A cook &amp; a &lt;b&gt;">',
        ),
        (
            "a.jsonl",
            r'{"alt": "An Asian cook at \"Caf\u00e9\"."}',
            r'{"alt": "A cook at \"Caf\u00e9\"."}',
        ),
    ],
)
def test_a_mend_keeps_the_syntax_whole(check, name, before, after):
    check("--fix", files={name: before})

    assert Path(name).read_text() == after


@pytest.mark.parametrize(
    ("content", "encoding", "options"),
    [
        ("\ufeff<img alt='@'>", "utf-16-be", []),
        ("<meta charset=windows-1252><img alt='@'>", "cp1252", []),
        ("<img alt='@'>", "cp1252", []),
        ("<meta charset=latin1><img alt='@'>", "utf-8", []),
        ("<meta charset=iso-8859-2>Łódź<img alt='@'>", "iso-8859-2", []),
        ("<img alt='@'>", "mac-roman", ["--encoding", "macintosh"]),
    ],
)
def test_a_file_keeps_its_encoding(check, content, encoding, options):
    check("--fix", *options, files={"a.html": content.replace("@", OLD).encode(encoding)})

    assert Path("a.html").read_bytes() == content.replace("@", NEW).encode(encoding)


def test_windows_1252_in_an_unused_column_is_read_and_kept(check):
    table = "alt,place\r\nA Black chef cooks.,café".encode("cp1252")

    check("--fix", files={"a.csv": table})

    assert Path("a.csv").read_bytes() == table.replace(b"Black ", b"")


@pytest.mark.parametrize(
    ("suffix", "place"),
    [
        ("epub", "alt"),
        ("docx", "description of Picture 1"),
        ("pptx", "slide 2, description of Picture 3"),
        ("odt", "description of Image1"),
    ],
)
def test_an_archive_keeps_all_else(check, suffix, place):
    build, name, rest = getattr(make, suffix), f"a.{suffix}", '\n\nIt says "R&D <new>".'

    done = check("--fix", "--json", files={name: build(PLAIN, OLD + rest)})

    assert [(f["place"], f["mend"]) for f in done.json["findings"]] == [(place, NEW + rest)]
    assert members(Path(name).read_bytes()) == members(build(PLAIN, NEW + rest))


def test_a_pdf_keeps_its_pages_and_its_links(check):
    done = check("--fix", "--json", files={"a.pdf": make.pdf(PLAIN, f"{OLD} 😀\0")})

    assert [each["place"] for each in done.json["findings"]] == ["page 1, figure 2"]
    with pikepdf.open("a.pdf") as pdf:
        alts = [str(each.Alt) for each in pdf.Root.StructTreeRoot.K]
        assert alts == [PLAIN, f"{NEW} 😀\0", make.BODY]
        assert make.BODY.encode() in pdf.pages[0].Contents.read_bytes()


@pytest.mark.parametrize("suffix", ["docx", "epub", "html"])
def test_pandoc_reopens_its_own_document(check, needs, suffix):
    needs(shutil.which("pandoc"), "needs pandoc")
    image = Path(__file__).parents[3] / "docs" / "astronaut.jpg"
    source = f"{make.BODY} ![{OLD}]({image})".encode()
    subprocess.run(["pandoc", "-M", "title=T", "-o", f"a.{suffix}"], input=source, check=True)
    reopen = ["pandoc", f"a.{suffix}", "-t", "markdown", "--wrap=none"]
    before = subprocess.check_output(reopen).decode()

    assert check("--fix").code == 0
    assert OLD in before
    assert subprocess.check_output(reopen).decode() == before.replace(OLD, NEW)


def drm(name):
    reference = f'<encryption xmlns="e"><CipherReference URI="{name}"/></encryption>'
    return make.epub(OLD, more={"META-INF/encryption.xml": reference})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", make.docx(OLD)[:300], "damaged archive"),
        ("a.docx", make.docx(OLD, more={"word/header1.xml": "<a>"}), "header1.xml: damaged XML"),
        ("a.docx", make.epub(OLD), "not an Office document"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.docx", make.docx(OLD, more={"_xmlsignatures/sig1.xml": "<s/>"}), "digitally signed"),
        ("a.epub", make.epub(OLD, more={"META-INF/signatures.xml": "<s/>"}), "digitally signed"),
        ("a.epub", drm("OEBPS/caf%C3%A9.xhtml"), "encrypted"),
        ("a.pdf", make.pdf(OLD)[:400], "damaged PDF"),
        ("a.pdf", make.pdf(OLD, is_signed=True), "digitally signed"),
        ("a.pdf", make.pdf(OLD, encryption=pikepdf.Encryption(user="x", owner="y")), "password"),
        ("a.pdf", make.pdf(OLD, encryption=pikepdf.Encryption(owner="y")), "encrypted"),
        ("a.svg", make.svg(OLD)[:-9], "damaged XML"),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0", "not "),
        ("a.csv", f'id,alt\n1,{OLD}\n2,"A dog\n3,A cat\n', "line 3: check the quotes"),
        ("a.csv", f"alt,id\nA dog, a cat,1\n{OLD},2\n", "line 2: more cells than columns"),
        ("a.jsonl", f'{{"alt": "{OLD}"}}\n{{"alt": "A d', "line 2: not valid JSON"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_fixed_is_named_and_left(check, name, content, cause):
    content = content.encode() if isinstance(content, str) else content

    done = check("--fix", "--json", files={name: content, "z.md": make.markdown(OLD)})

    (error,) = done.json["errors"]
    assert (done.code, error["file"]) == (2, name)
    assert cause in error["message"] and cause in done.err
    assert Path(name).read_bytes() == content
    assert Path("z.md").read_bytes() == make.markdown(NEW)
    assert [each["file"] for each in done.json["findings"] if each["fixed"]] == ["z.md"]


def test_an_obfuscated_font_is_no_drm(check):
    assert check(files={"a.epub": drm("OEBPS/font.otf")}).code == 1


@pytest.mark.parametrize(
    "limit", ["MOST_MEMBERS", "MOST_BYTES", "MOST_MEMBER_BYTES", "MOST_READ_BYTES"]
)
def test_an_archive_past_a_limit_is_refused(check, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 2)

    done = check(files={"a.docx": make.docx(OLD)})

    assert done.code == 2 and "the limit of" in done.err


def test_a_column_can_be_named_and_those_left_are_said(check):
    files = {
        "a.csv": f"sku,description,image_alt,Bildtext\n1,{OLD},{PLAIN},{OLD}\n",
        "b.jsonl": f'{{"photo": {{"text": "{OLD}"}}, "text": "{OLD}"}}',
    }
    found = check(files=files)
    told = check("--json", "--column", "bildtext", "--field", "photo.text")

    assert found.code == 0
    assert "read the column 'image_alt', but not 'description'" in found.err
    assert "b.jsonl: skipped: no field has a usual name" in found.err
    assert [f["place"] for f in told.json["findings"]] == ["column Bildtext", "field /photo/text"]
    assert check("b.jsonl").code == 2
    assert "did you mean 'Bildtext'" in check("a.csv", "--column", "Bildtxt").err


def test_html_in_a_cell_is_never_called_clean_unread(check):
    files = {"a.csv": f"file,alt\na.jpg,<p>{OLD}</p>\n", "c.toml": 'html_text = "filter"'}
    files["b.html"] = make.html(PLAIN)

    assert [f["kind"] for f in check("--json", files=files).json["findings"]] == ["unchecked"]
    assert [f["mend"] for f in check("--json", "--config", "c.toml").json["findings"]] == [
        f"<p>{NEW}</p>"
    ]
