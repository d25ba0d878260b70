"""Fuzzing is outside the test run. This keeps its targets in step, and tries a few inputs."""

import random
from importlib import import_module

import pytest

from tests.fuzz.inputs import TARGETS
from tests.fuzz.rig import shared_rig


@pytest.fixture(autouse=True)
def stop_the_rig():
    yield
    if shared_rig.cache_info().currsize:
        shared_rig().stop()
        shared_rig.cache_clear()


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_passes_on_its_seeds(name):
    target = import_module(f"tests.fuzz.{name}")

    assert target.SEEDS
    for seed in target.SEEDS[:90]:
        target.check(seed)


def test_no_label_gets_out_of_a_damaged_reply():
    target, rng = import_module("tests.fuzz.replies"), random.Random(1)

    for seed in target.SEEDS * 12:
        target.check(seed + rng.randbytes(8))
