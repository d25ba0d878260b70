import itertools

import pytest

from service.config.errors import SettingsError
from tests.support.clients import REQUEST
from tests.support.sidecar import LABELLED, eventually


@pytest.fixture(autouse=True)
def quick_reloads(monkeypatch):
    monkeypatch.setattr("service.config.reloading._POLL_SECONDS", 0.05)


def neutralize(sidecar, text, prefix=""):
    return sidecar.http.post(f"{prefix}/v1/neutralize", json={"text": text})


def test_mode_and_apps_change_without_a_restart(start, tmp_path):
    sidecar = start('mode = "monitor"')
    assert neutralize(sidecar, LABELLED).json()["outcome"] == "flagged"

    (tmp_path / "altguard.toml").write_text("[apps.new]")

    eventually(lambda: neutralize(sidecar, LABELLED, "/apps/new").is_success)
    assert neutralize(sidecar, LABELLED).json()["outcome"] == "neutralized"


def test_a_bad_overlay_keeps_the_last_good_rules(start, tmp_path):
    (tmp_path / "mine").mkdir()
    overlay = tmp_path / "mine" / "en.toml"
    sidecar = start('rules = "mine"')
    shipped = neutralize(sidecar, "").headers["x-altguard-rules"]

    overlay.write_text('format = 1\nlanguage = "en"\n[words]\nnationality = "Ruritanian"')
    eventually(lambda: neutralize(sidecar, "A Ruritanian cook.").json()["text"] == "A cook.")
    version = neutralize(sidecar, "").headers["x-altguard-rules"]
    assert version != shipped

    overlay.write_text("[words")
    eventually(lambda: sidecar.metric("last_reload_successful") == 0)
    assert neutralize(sidecar, "A Ruritanian cook.").json()["text"] == "A cook."
    assert sidecar.metric("rules_info", version=version) == sidecar.metric("rules_info") == 1

    overlay.unlink()
    eventually(lambda: sidecar.metric("last_reload_successful") == 1)


def test_an_apps_categories_set_both_rule_and_filter(start, provider):
    sidecar = start('[apps.parish]\ncategories = ["race", "skin_tone"]')
    provider.says("A Black Catholic priest.")

    reply = sidecar.http.post("/apps/parish/v1/messages", json=REQUEST)

    assert reply.json()["content"][0]["text"] == "A Catholic priest."
    assert "race, ethnicity or skin tone." in provider.last.json["system"]


def test_an_app_can_say_that_its_descriptions_come_as_html(start):
    sidecar = start('[apps.rich]\nhtml_text = "filter"')
    page = "<p>An Asian <b>man</b> reads.</p><ul><li>Tall</li><li>Dark skin</li></ul>"

    assert neutralize(sidecar, page).json()["outcome"] == "exempt"
    assert neutralize(sidecar, page, "/apps/rich").json()["text"] == (
        "<p>A <b>man</b> reads.</p><ul><li>Tall</li><li></li></ul>"
    )


def test_a_large_data_uri_is_no_reason_to_refuse(start):
    image = f"](data:image/png;base64,{'QUJD' * 400_000})"

    assert neutralize(start(), f"![An Asian man{image}").json()["text"] == f"![A man{image}"


def test_an_apps_own_field_names(start):
    sidecar = start(
        '[apps.scan]\ntranscription_fields = ["pageText"]\n'
        '[apps.pdf]\nprofile = "document"\ndescription_fields = ["figure"]'
    )
    text = '{"page_text": "An Asian man", "figure": "An Asian man"}'
    expected = '{"page_text": "An Asian man", "figure": "A man"}'

    assert neutralize(sidecar, text, "/apps/scan").json()["text"] == expected
    assert neutralize(sidecar, text, "/apps/pdf").json()["text"] == expected


WHOLE = 'mode = "enforce"\n[apps.photos]\n[apps.scans]\n# More to come.\n'


@pytest.mark.parametrize(
    "left", ["", "\ufeff", "# Settings\n", "\0" * 40, WHOLE[:-5], WHOLE[:24]], ids=repr
)
def test_what_an_interrupted_save_leaves_is_never_applied(start, tmp_path, left):
    sidecar = start(WHOLE)

    (tmp_path / "altguard.toml").write_text(left, encoding="utf-8")

    eventually(lambda: sidecar.metric("last_reload_successful") == 0)
    assert neutralize(sidecar, "", "/apps/scans").is_success
    (tmp_path / "altguard.toml").write_text("format = 1\n")
    eventually(lambda: neutralize(sidecar, "", "/apps/scans").status_code == 404)


def test_a_file_that_is_written_line_by_line_is_applied_only_whole(start, tmp_path, monkeypatch):
    sidecar = start(WHOLE)
    lines = f"{WHOLE}[apps.new]\n".splitlines(keepends=True)
    # The writer goes on only at every fourth look, however slow this machine is.
    versions = iter(["".join(lines[:count]) for count in range(len(lines) + 1)])
    stamps, looks = sidecar.runtime.reloader._stamps, itertools.count()

    def look():
        if not next(looks) % 4 and (text := next(versions, None)) is not None:
            (tmp_path / "altguard.toml").write_text(text)
        return stamps()

    monkeypatch.setattr(sidecar.runtime.reloader, "_stamps", look)
    seen, adopt = [], sidecar.runtime._adopt
    monkeypatch.setattr(sidecar.runtime, "_adopt", lambda p: (seen.append(p), adopt(p)))

    eventually(lambda: neutralize(sidecar, "", "/apps/new").is_success)
    assert all({"photos", "scans"} <= policy.apps.keys() for policy in seen)


def test_an_emptied_overlay_keeps_its_words(start, tmp_path):
    (tmp_path / "mine").mkdir()
    overlay = tmp_path / "mine" / "signals.toml"
    overlay.write_text("format = 1\n")
    sidecar = start('rules = "mine"')
    version = neutralize(sidecar, "").headers["x-altguard-rules"]

    overlay.write_text("")

    eventually(lambda: sidecar.metric("last_reload_successful") == 0)
    assert neutralize(sidecar, "").headers["x-altguard-rules"] == version


def test_an_idle_app_has_few_series_and_all_once_it_is_called(start):
    sidecar = start("".join(f"[apps.app{number}]\n" for number in range(256)))

    def series(app):
        return sum(sample.labels.get("app") == app for sample in sidecar.samples())

    assert series("app7") == 10
    assert sidecar.metric("forbidden_info", app="app7") == 4

    neutralize(sidecar, LABELLED, "/apps/app7")

    assert series("app7") >= series("default") > 800
    assert series("app8") == 10


@pytest.mark.parametrize(
    ("count", "table", "cause"),
    [(257, "", "at most 256 apps"), (17, 'rules = "{}"\n', "16 folders of rules")],
)
def test_too_many_apps_are_refused(start, count, table, cause):
    with pytest.raises(SettingsError, match=cause):
        start("".join(f"[apps.app{n}]\n{table.format(n)}" for n in range(count)))


@pytest.mark.parametrize("toml", ['rules = "."', 'apps.shop.rules = "./"'])
def test_an_overlay_beside_the_settings_is_named_as_the_cause(start, toml):
    with pytest.raises(SettingsError, match="give the overlay a folder of its own"):
        start(toml)
