import base64
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest
from msgspec import Raw

from guard.checkpoint import on_checkpoint
from service.exchange.body import Body

IMAGE = base64.b64encode(random.Random(0).randbytes(30_000)).decode()


def test_an_edited_body_keeps_every_other_field_and_copies_no_image():
    fields = {"before": 1, 'qu"ote': [IMAGE], "system": "a", "after": IMAGE}
    data = json.dumps(fields).encode()
    body = Body(data)

    body.set("system", "b")
    body.set("added", [{"first": 1}, *body.skim('qu"ote', list[Raw])])

    assert json.loads(body.encode()) == fields | {"system": "b", "added": [{"first": 1}, IMAGE]}
    assert sum(len(piece) for piece in body.pieces() if isinstance(piece, bytes)) < 100


def test_an_outline_leaves_the_image_out():
    body = Body(json.dumps({"messages": [{"data": IMAGE, "type": "image"}]}).encode())

    (block,) = body.outline("messages", Any)

    assert (block["type"], len(block["data"]) < 2000) == ("image", True)


def agrees(outline, whole):
    if isinstance(whole, list):
        return len(outline) == len(whole) and all(map(agrees, outline, whole))
    is_cut = isinstance(whole, str) and len(whole) > 1000 and outline.endswith("~")
    return whole.startswith(outline[:-1]) if is_cut else outline == whole


@pytest.mark.parametrize("escapes", [True, False])
def test_an_outline_changes_nothing_but_the_tails_of_long_strings(escapes):
    chance = random.Random(1)
    parts = [IMAGE[:9000], IMAGE[:50], '"', "\\", '"],["', "😀Abcdefg" * 900, "\u0abcDEFGHI" * 900]
    for _ in range(100):
        texts = ["".join(chance.choices(parts, k=chance.randrange(5))) for _ in range(4)]
        whole = [texts[:2], [1e300, True, None] * chance.randrange(900), *texts[2:]]
        data = json.dumps({"input": whole}, ensure_ascii=escapes).replace("1e+300", "1E+300")

        assert agrees(Body(data.encode()).outline("input", Any), whole)


def test_a_body_that_is_being_outlined_does_not_hold_up_another():
    large, small = Body(json.dumps({"a": "a " * 100_000}).encode()), Body(b'{"a": "b"}')
    has_paused, may_go_on = threading.Event(), threading.Event()

    def pause():
        has_paused.set()
        may_go_on.wait()

    def outline_slowly():
        on_checkpoint.set(pause)
        large.outline("a", str)

    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(outline_slowly)
            assert has_paused.wait(30)
            assert pool.submit(small.outline, "a", str).result(10) == "b"
        finally:
            may_go_on.set()
