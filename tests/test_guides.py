"""Each of the three guides is followed from top to bottom, with the real commands and servers."""

import html
import re
import shutil

from tests.support.ledger import Ledger, at, run_of
from tests.support.newcomer import ROOT, Newcomer, shows
from tests.support.process import free_port
from tests.support.sidecar import DOUBT, FACT, eventually


def test_an_output_must_be_shown_whole():
    assert shows("Rate: 2.0%\n  of ...\nGaps: none\n", "Rate: 2.0% of 50\nreplies\nGaps: none")
    assert not shows("Rate: 2.0%\n", "Rate: 2.0%\nerror")
    assert not shows("Rate: 2.0% ...", "Rate: 210% of 50")
    assert not shows("", "error")


def test_the_developers_guide(provider, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_CONFIG_DIR")  # or the SDK warns that the key overrides it
    provider.says("A white woman in an orange space suit smiles beside a flag.")
    port = str(free_port())
    stand_ins = {"https://api.anthropic.com": provider.url, "8080": port}

    with Newcomer(tmp_path, ALTGUARD_PORT=port) as developer:
        developer.follow("guide-developer.md", stand_ins)

    monitored, enforced = provider.requests
    assert "system" not in monitored.json
    assert "PEOPLE" in str(enforced.json["system"])
    assert "YOUR_KEY" in str(enforced.headers)


def test_the_sres_guide(provider, tmp_path, needs):
    needs(all(map(shutil.which, ("prometheus", "promtool", "jq"))), "needs Prometheus and jq")
    rules = tmp_path / "rules" / "prometheus"
    rules.mkdir(parents=True)
    for file in (ROOT / "rules" / "prometheus").glob("*.yml"):
        hurried = re.sub(r"\b(interval|for): \w+", r"\1: 1s", file.read_text())
        (rules / file.name).write_text(hurried)
    stand_ins = {port: str(free_port()) for port in ("8080", "9464", "9090")}
    stand_ins |= {"https://api.anthropic.com": provider.url, "interval: 15s": "interval: 1s"}

    with Newcomer(tmp_path, ALTGUARD_PORT=stand_ins["8080"]) as sre:
        sre.follow("guide-sre.md", stand_ins)

    assert not provider.requests, "the page says that the drill calls no provider"


def test_the_compliance_guide(start, tmp_path):
    url = f"sqlite:///{tmp_path}/ledger.sqlite3"
    server = start(
        "[apps.photos]\n",
        database_url=url,
        token="operator",
        read_token="READ_TOKEN",
        sample_rate=1,
        reader_cpu=0,
    )
    record_a_quarter(server, url)
    stand_ins = {"postgresql://READER:PASSWORD@HOST/altguard": url}

    with Newcomer(tmp_path) as staff:
        staff.follow("guide-compliance.md", stand_ins)

    # The page names the links and figures in bold.
    seen = server.http.get("/?period=2026-Q3", auth=("anyone", "READ_TOKEN")).text
    named = re.findall(r"\*\*(.+?)\*\*", (ROOT / "docs" / "guide-compliance.md").read_text("utf-8"))
    assert named
    assert not [name for name in named if f">{name}" not in html.unescape(seen)]


def record_a_quarter(server, url):
    """Real replies, filed in August, and a replica that ran from before July until October."""
    server.runtime.ledger.clock = lambda: at("2026-08-15")
    texts = ["A woman reads a book."] * 950 + ["An Asian woman reads a book."] * 40
    texts += [FACT] * 6 + [DOUBT] * 4
    server.http.post(
        "/apps/photos/v1/neutralize",
        json={"texts": texts},
        headers={"x-altguard-token": "operator"},
    )
    ledger = Ledger(url)
    ledger.write(run_of("guard", "2026-06-01", "2026-10-02"))
    eventually(lambda: ledger.report("2026-Q3", now="2026-10-02")["leaks"]["sampled"] == 1000, 60)
    ledger.database.close()
