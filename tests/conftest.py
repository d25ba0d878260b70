import gc

# Importing the SDKs and the tests makes many objects and no garbage; see pytest_runtestloop.
gc.disable()

import os
import shutil
import socket
import subprocess
from pathlib import Path
from uuid import uuid4

import pytest
import trustme

from guard import ruleset
from tests.support import clients
from tests.support import postgres as postgresql
from tests.support.clients import ASKERS
from tests.support.ledger import Ledger
from tests.support.probes import prober
from tests.support.provider import AWS_KEY_ID, AWS_SECRET, FakeProvider
from tests.support.sidecar import Sidecar

_OTHERS = ("AZURE_", "GEMINI_", "GOOGLE_", "OLLAMA_")


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop():
    gc.freeze()  # or every full collection would walk through all that was imported
    gc.set_threshold(10_000)
    gc.enable()


@pytest.fixture(scope="session", autouse=True)
def _shipped_lexicons_compiled_once():
    """An overlay has every language compiled again, though it adds to one at most."""
    compile_lexicon, compiled = ruleset.compile_lexicon, {}

    def remembered(parts):
        if any(file.path.parent != ruleset.shipped_folder() for file, _ in parts):
            return compile_lexicon(parts)
        if (key := tuple(file.text for file, _ in parts)) not in compiled:
            compiled[key] = compile_lexicon(parts)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ruleset, "compile_lexicon", remembered)
        yield


@pytest.fixture(autouse=True)
def _clients_closed():
    with clients.OPENED:
        yield


@pytest.fixture(scope="session")
def trusted(tmp_path_factory):
    """Each SDK client would otherwise load all of the system's certificates anew."""
    file = tmp_path_factory.mktemp("trust") / "ca.pem"
    trustme.CA().cert_pem.write_to_path(file)
    return file


@pytest.fixture(autouse=True)
def nothing_real(monkeypatch, tmp_path_factory, trusted):
    base = tmp_path_factory.getbasetemp()
    for name in list(os.environ):
        if name.startswith(("ALTGUARD_", "ANTHROPIC_", "OPENAI_", "AWS_", "OTEL_", *_OTHERS)):
            monkeypatch.delenv(name)
    dummies = {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": AWS_KEY_ID,
        "AWS_SECRET_ACCESS_KEY": AWS_SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_CONFIG_FILE": str(base / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(base / "none"),
        "ANTHROPIC_CONFIG_DIR": str(base / "none"),
        "GOOGLE_APPLICATION_CREDENTIALS": str(base / "none"),
        "NO_GCE_CHECK": "true",
        "XDG_DATA_HOME": str(base / f"data-{uuid4().hex}"),
        "XDG_CACHE_HOME": str(base / "cache"),
        "SSL_CERT_FILE": str(trusted),
        "GOGC": "400",  # promtool and Prometheus then spend less time collecting garbage
        "NO_PROXY": "127.0.0.1,localhost",
    }
    for name, value in dummies.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def _provider():
    provider = FakeProvider()
    yield provider
    provider.close()


@pytest.fixture
def provider(_provider):
    _provider.reset()
    return _provider


@pytest.fixture
def start(provider, tmp_path):
    """Start a sidecar whose upstreams are all the fake. `toml` is its configuration file."""
    started = []

    def start(toml=None, **settings):
        file = tmp_path / "altguard.toml"
        if toml is not None:
            file.write_text(toml, encoding="utf-8")
        upstreams = provider.urls | {"anthropic_api_key": "operator-key"}
        started.append(Sidecar(None if toml is None else file, **upstreams | settings))
        return started[-1]

    yield start
    for sidecar in started:
        sidecar.stop()


@pytest.fixture
def sidecar(start):
    return start()


@pytest.fixture(params=ASKERS, ids=lambda ask: ask.__name__.removeprefix("ask_"))
def ask(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture(scope="session")
def needs():
    """Skip for want of an outside program, except under CI, which must have them all."""

    def needs(is_present, reason):
        if not is_present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return needs


@pytest.fixture
def closed_port():
    """A loopback port that is ours and takes no connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def node(needs):
    """Run Node.js where the JavaScript AWS SDK is installed, and give what it prints."""
    folder = Path(__file__).parent / "js"
    is_installed = shutil.which("node") and (folder / "node_modules").is_dir()
    needs(is_installed, "needs Node.js and `npm install --prefix tests/js --no-package-lock`")

    def node(*arguments, **environ):
        environ = os.environ | {"AWS_ACCESS_KEY_ID": "AKIDCALLER"} | environ
        command = ["node", *arguments]
        return subprocess.check_output(command, cwd=folder, env=environ, text=True, timeout=60)

    return node


@pytest.fixture(scope="session")
def postgres(needs):
    needs(postgresql.programs(), "needs PostgreSQL's server programs")
    server = postgresql.Postgres()
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/ledger.sqlite3"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def ledger(database_url):
    ledger = Ledger(database_url)
    yield ledger
    ledger.database.close()


@pytest.fixture
def probe(start, tmp_path, monkeypatch):
    monkeypatch.setattr("service.probes.prober._LOOK_SECONDS", 0.05)
    return prober(start, tmp_path)
