import pytest

import guard
from service.config import compiled
from service.config.compiled import compiled_rules

TEXT = "A Manx cook. Una mujer asiática lee un libro."


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "altguard" / "rules.pickle"


def test_the_rules_are_compiled_once_and_again_when_the_overlay_changes(
    cache, tmp_path, monkeypatch
):
    def filtered(words):
        (tmp_path / "en.toml").write_text(f'format = 2\nlanguage = "en"\n[words]\n{words}')
        return guard.neutralize(TEXT, rules=compiled_rules(tmp_path)).text

    assert filtered('nationality = "minx"') == "A Manx cook. Una mujer lee un libro."
    assert filtered('nationality = "manx"') == "A cook. Una mujer lee un libro."
    monkeypatch.setattr(compiled, "Rules", None)
    assert filtered('nationality = "manx"') == "A cook. Una mujer lee un libro."


@pytest.mark.parametrize("fault", ["cut", "open to all"])
def test_a_cache_that_cannot_be_trusted_is_not_loaded(cache, monkeypatch, fault):
    version = compiled_rules(None).version
    cache.write_bytes(cache.read_bytes()[:-9]) if fault == "cut" else cache.chmod(0o666)
    monkeypatch.setattr(compiled.pickle, "loads", None)

    assert compiled_rules(None).version == version


def test_no_cache_is_needed(cache):
    cache.parent.parent.write_text("a file, where the folder would be")

    assert "en" in compiled_rules(None).languages
