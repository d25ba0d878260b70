import pytest

from service.config.errors import SettingsError
from service.config.sources import Config
from service.runtime import Runtime


@pytest.fixture
def file(tmp_path):
    return tmp_path / "altguard.toml"


def test_flags_beat_the_environment_which_beats_the_file(file):
    file.write_text('format = 1\nport = 1\nmode = "monitor"\nsample_rate = 0.5\nrules = "mine"')
    environ = {"ALTGUARD_PORT": "2", "ALTGUARD_MODE": "Enforce", "ALTGUARD_CONFIG": str(file)}

    settings = Config(flags={"port": 3, "host": None}, environ=environ).load()

    assert (settings.port, settings.mode, settings.sample_rate) == (3, "enforce", 0.5)
    assert settings.rules == file.parent / "mine"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_editors(file, encoding):
    file.write_bytes("port = 9\r\n[apps.a]\r\n".encode(encoding))

    assert Config(file, environ={}).load().port == 9


@pytest.mark.parametrize(
    ("toml", "environ", "message"),
    [
        ("port = 1\nmdoe = 1", {}, r"altguard.toml:2: mdoe: unknown key \(did you mean 'mode'"),
        ("[apps.a]\n[apps.b]\n\nmode = 'off'", {}, r":4: apps.b.mode: .*'enforce' or 'monitor'"),
        ("port = ", {}, r":1: not valid TOML"),
        ("format = 2", {}, r"reads format 1, not 2"),
        ("[apps.a]\nprofile = 'nuetral'", {}, r"no profile 'nuetral'"),
        ("", {"ALTGUARD_SAMPLERATE": "1"}, r"did you mean 'ALTGUARD_SAMPLE_RATE'"),
        ("", {"ALTGUARD_SAMPLE_RATE": "10"}, r"ALTGUARD_SAMPLE_RATE: .*less than or equal to 1"),
        ("", {"ALTGUARD_OPENAI_URL": "localhost:8000"}, r"must start with http"),
        ("", {"ALTGUARD_TOKEN": "SECRET words"}, r"^ALTGUARD_TOKEN: must be printable"),
    ],
)
def test_mistakes_stop_start_up_and_say_where(file, toml, environ, message):
    file.write_text(toml)

    with pytest.raises(SettingsError, match=message) as caught:
        Runtime(Config(file, environ=environ))
    assert "SECRET" not in str(caught.value)


def test_kubernetes_service_links_are_not_settings():
    environ = {"ALTGUARD_PORT": "tcp://127.0.0.9:80", "ALTGUARD_SERVICE_HOST": "127.0.0.9"}

    assert Config(environ=environ | {"ALTGUARD_PORT_80_TCP_ADDR": "x"}).load().port == 8080


@pytest.mark.parametrize(
    ("environ", "describer", "providers"),
    [
        ({"ANTHROPIC_API_KEY": "k", "ANTHROPIC_BASE_URL": "http://a"}, "local", 7),
        ({"ALTGUARD_OPENAI_URL": "http://localhost/v1"}, "openai", 1),
        ({"ALTGUARD_DESCRIBER": "bedrock"}, "bedrock", 1),
        ({"ALTGUARD_DESCRIBER": "local"}, "local", 0),
    ],
)
def test_only_the_guards_own_settings_name_providers(environ, describer, providers):
    settings = Config(environ=environ).load()

    assert (settings.chosen_describer, len(settings.providers)) == (describer, providers)
