"""The page and the attestation, in a real browser."""

import base64
import json
import re
import shutil
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from service.http.reports import Reports
from tests.support.clients import IMAGE
from tests.support.ledger import Ledger
from tests.support.sidecar import DOUBT, FACT, LABELLED, NEUTRAL

AXE = Path(__file__).parents[2] / "js" / "node_modules" / "axe-core" / "axe.min.js"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DROP = """async (zone, data) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt())], "a.jpg"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(needs):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(program, "needs Chromium")
    needs(AXE.exists(), "needs `npm install --prefix tests/js --no-package-lock`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Open a page. It may raise no script error, and fetch nothing from elsewhere."""
    pages, faults = [], []

    def visit(sidecar, path="/", **options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith(sidecar.url) or faults.append(asked))
        page.goto(sidecar.url + path)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def busy(tmp_path):
    """A ledger with something of everything in its last hours."""
    ledger, now = Ledger(f"sqlite:///{tmp_path}/ledger.sqlite3"), time.time()
    model = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/<b>x</b>"
    for hour in range(1, 20):
        ledger.count(now - hour * 3600, {"model": model}, clean=95, neutralized=5, race=6, exempt=1)
        ledger.count(now - hour * 3600, {"mode": "monitor", "app": "new"}, clean=9, flagged=1)
    ledger.count(now - 3600, kept_counted=101, kept_doubt=3, with_doubt=2, without_doubt=98)
    ledger.count(now - 3600, sampled=190, leaked=19)
    today = f"{datetime.fromtimestamp(now, UTC):%F}"
    groups = (("all", 190, 9), ("black", 200, 40), ("white", 200, 0), ("indian", 20, 1))
    for group, n, flagged in groups:
        ledger.sample(today, group, n, flagged)
    ledger.write()
    ledger.database.close()
    return ledger.url


def violations(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    return {each["id"]: [node["html"] for node in each["nodes"]][:3] for each in found}


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_every_state_passes_axe_and_fits_the_screen(start, visit, busy, scheme, width):
    look = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    full, empty = start(database_url=busy), start()
    pages = [visit(full, **look), visit(full, "/v1/rates?format=html", **look)]
    pages += [visit(empty, **look), visit(empty, "/?from=03/04/2026", **look)]
    pages += [visit(empty, "/docs", **look), visit(empty, "/v1/rates?from=never", **look)]
    pages[0].get_by_label("A description").fill(f"{LABELLED} {DOUBT} {FACT}")
    pages[0].get_by_role("button", name="Neutralize").click()
    expect(pages[0].locator("#tried")).to_contain_text("States a person's skin tone")
    expect(pages[0].locator("#tried")).to_contain_text("It may be a label")

    expect(pages[2].locator("main")).to_contain_text("no rate yet")
    expect(pages[3].get_by_role("alert")).to_contain_text("write 2026-03-04 or 2026-04-03")
    expect(pages[4].locator("main")).to_contain_text("POST /v1/neutralize")
    expect(pages[5].get_by_role("alert")).to_contain_text("not a date")
    for page in pages:
        assert violations(page) == {}
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    for page in pages[:2]:
        assert page.locator("figure").count() == page.locator("figure:has(table)").count() > 5
        expect(page.locator("main")).to_contain_text("<b>x</b>")


def test_a_reader_does_it_all_by_keyboard(start, visit, busy):
    sidecar = start(database_url=busy, token="full", read_token="reader")
    page = visit(sidecar, http_credentials={"username": "", "password": "reader"})
    expect(page.locator(".figures")).to_contain_text("95 of 1,900 checked replies")

    def tab_to(target):
        for _ in range(80):
            page.keyboard.press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail("the keyboard never gets there")

    tab_to(page.get_by_role("link", name="CSV by day"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    name = r"altguard-all-apps-[\d-]{10}-to-[\d-]{10}-day\.csv"
    assert re.fullmatch(name, download.value.suggested_filename)
    assert Path(download.value.path()).read_text().startswith("from,to,app,day,failed")

    tab_to(page.get_by_label("A description"))
    page.keyboard.press("Control+A")
    page.keyboard.insert_text("A Black chef <img src=x onerror=alert(1)> cooks.")
    tab_to(page.get_by_role("button", name="Neutralize"))
    page.keyboard.press("Enter")
    expect(page.locator("#tried")).to_contain_text("A chef <img src=x onerror=alert(1)> cooks.")
    assert page.locator("input[type=file]").count() == 0

    tab_to(page.get_by_role("link", name="7 days"))
    page.keyboard.press("Enter")
    focused = page.locator(":focus")
    expect(focused).to_have_accessible_description(re.compile("^Labels reached readers in about"))
    heard = page.locator("main").aria_snapshot()
    assert "20.0% for Black against" in heard
    assert "Black 20.0%, higher" in heard

    tab_to(page.get_by_text("Another period"))
    for key in ("Enter", "Tab", *"2025", "Tab", *"2024", "Enter"):
        page.keyboard.press(key)
    expect(focused).to_have_attribute("aria-invalid", "true")
    expect(focused).to_have_accessible_name("To, inclusive")
    expect(focused).to_have_accessible_description("To: the period ends before it starts.")
    for key in ("Control+A", *"2025", "Enter"):
        page.keyboard.press(key)
    expect(focused).to_contain_text("2025-01-01 00:00 up to 2026-01-01 00:00")


def test_the_chosen_app_is_shown_and_tried_while_the_database_hangs(start, visit, monkeypatch):
    sidecar = start('apps.photos.profile = "neutral"\napps.skin.profile = "appearance"')
    page = visit(sidecar, "/apps/photos/")
    page.get_by_role("combobox", name="App").select_option("skin")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#result")).to_contain_text("App skin")

    thawed, reads = threading.Event(), []
    monkeypatch.setattr("service.http.page._SECONDS_FOR_FIGURES", 0.1)
    monkeypatch.setattr(Reports, "_read", lambda *_: reads.append(thawed.wait(30)))
    text = json.dumps({"alt": "An Asian man with dark skin.", "transcription": "Asian Art"})
    page.get_by_label("A description").fill(text)
    page.get_by_role("button", name="Neutralize").click()
    expect(page.locator("#tried")).to_contain_text("A man with dark skin.")
    expect(page.locator("#tried")).to_contain_text("Not read: 9 characters")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("no answer.*start the data", re.S))
    assert not reads
    thawed.set()


def test_a_frozen_server_does_not_pass_for_live(sidecar, visit):
    page = visit(sidecar)
    page.route("**/*", lambda _: None)  # never answered
    page.evaluate("() => { AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 50) }")

    expect(page.get_by_role("status")).to_contain_text("has not answered since")


def test_a_browser_gets_errors_as_pages_with_a_next_step(start, tmp_path):
    sidecar = start(reports_only=True, read_token="reader", data_dir=tmp_path / "gone")
    browser = {"accept": "text/html,*/*"}
    refused = sidecar.http.get("/", headers=browser, auth=("", "wrong"))
    download = sidecar.http.get("/v1/rates?format=csv", headers=browser, auth=("", "reader"))

    assert (refused.status_code, download.status_code) == (401, 503)
    assert refused.headers["www-authenticate"].startswith("Basic")
    assert "give the read-only token as the password" in refused.text
    assert "restore it from a backup" in download.text
    assert sidecar.http.get("/v1/rates").json()["error"]["type"] == "token"


def test_traffic_shows_by_itself_and_trials_are_not_traffic(start, provider, visit):
    provider.says(
        json.dumps({"alt": "A Black chef.", "description": LABELLED, "decorative": False})
    )
    sidecar = start(mode="monitor", sample_rate=1)
    page = visit(sidecar)

    page.locator("#try").evaluate(DROP, base64.b64encode(IMAGE).decode())
    expect(page.locator("#tried")).to_contain_text(NEUTRAL)
    page.get_by_label("Or an image").set_input_files(__file__)
    page.get_by_role("button", name="Neutralize").click()
    expect(page.locator("#tried")).to_contain_text("That did not work")
    assert (sidecar.outcomes(), sidecar.metric("shadow_samples_total")) == ({}, 0)

    page.get_by_role("link", name="JSON").focus()
    sidecar.http.post("/v1/neutralize", json={"text": LABELLED})
    expect(page.locator("#figures")).to_contain_text("1 of 1 checked replies")
    expect(page.get_by_role("link", name="JSON")).to_be_focused()
    sidecar.stop()
    expect(page.get_by_role("status")).to_contain_text("these figures are old")


def test_it_works_without_scripts(sidecar, visit):
    page = visit(sidecar, "/?period=2025", java_script_enabled=False)
    page.get_by_text("Another period").click()
    page.get_by_label("Time zone").fill("Asia/Tokyo")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("h2").first).to_contain_text("2026-01-01 00:00 (Asia/Tokyo)")
    page.get_by_role("button", name="Neutralize").click()

    assert "A woman with curly hair reads in a Chinese garden." in page.inner_text("#tried")
