import pytest

from service.exchange.errors import ProviderError
from service.wire.jsonstreams import JsonArray, Lines


@pytest.mark.parametrize("size", [1, 3, 100])
def test_lines_are_the_same_wherever_chunks_split(size):
    data, lines = b'{"a": 1}\r\n \r\n\n{"b": 2}', Lines()
    chunks = [data[at : at + size] for at in range(0, len(data), size)]

    found = [line for chunk in (*chunks, b"") for line in lines.feed(chunk)]

    assert found == [b'{"a": 1}\r', b'{"b": 2}']


def test_an_array_may_be_long_but_one_event_has_only_so_many_values():
    array = JsonArray()

    for lead in (b"[", b",", b","):
        assert len(array.decode(lead + b'{"a": [%s0]}' % (b"0," * 300_000))) == 1
    with pytest.raises(ProviderError, match="too many values"):
        array.decode(b',{"a": [%s0]}' % (b"0," * 500_000))
