"""Drives the real local model."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import certifi
import pytest

from tests.support.sidecar import image_bytes

PHOTOGRAPH = (Path(__file__).parents[3] / "docs" / "astronaut.jpg").read_bytes()


@pytest.fixture
def trusted():
    """The machine's own certificates, since the model may have to be downloaded."""
    return os.environ.get("SSL_CERT_FILE") or certifi.where()


def describe(sidecar, image, **fields):
    return sidecar.http.post("/v1/describe", files={"image": image}, data=fields, timeout=900)


def test_with_no_provider_a_photograph_gets_alt_text(start, provider, needs):
    needs(find_spec("torch") and find_spec("transformers"), "needs `make install-local`")
    sidecar = start(**dict.fromkeys(provider.urls))

    with ThreadPoolExecutor() as pool:
        pending = pool.submit(describe, sidecar, PHOTOGRAPH, context="Our <image> crew")
        assert sidecar.http.get("/healthz").is_success
        assert not pending.done()
        answer = pending.result().json()

    assert re.search(r"woman|astronaut|person", answer["alt"], re.IGNORECASE)
    assert answer["description"].endswith(".")
    assert not answer["decorative"]
    assert sidecar.outcomes() == {answer["outcome"]: 1}
    assert describe(sidecar, image_bytes("PNG")).json()["decorative"]
    assert "only English" in describe(sidecar, PHOTOGRAPH, lang="es").text


def test_without_the_extra_the_error_says_what_to_install(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)

    reply = describe(start(describer="local"), PHOTOGRAPH)

    assert (reply.status_code, "'local' extra" in reply.text) == (503, True)
