import pytest

from guard.files import NotText, decoded, decoded_stream, read_text

WESTERN = [
    "",
    "é",
    "’",
    "£5",
    "€",
    "“a”",
    "¿Qué? ¡Sí!",
    "Größe über",
    "file,race,note\nJosé.jpg,White,café\n",
    '<meta charset="windows-1252">é',
    "Plain words. " * 1000 + "Zoë" + " Plain words." * 1000,
]
OTHER = ["日本人男性", "طباخ", "😀😀😀", "Ã©"]
SAVED = [
    *((text, code) for text in WESTERN + OTHER for code in ("utf-8", "utf-8-sig", "utf-16")),
    *((text, "cp1252") for text in WESTERN),
]
BINARY = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04\x14\0", b"\x81\x8d", b"a\0b\0"]


def test_text_is_read_as_it_was_saved():
    for text, encoding in SAVED:
        assert decoded(text.encode(encoding)) == text, encoding


@pytest.mark.parametrize("size", [1, 3, 4096])
def test_a_stream_is_read_alike_wherever_it_is_cut(size):
    for text, encoding in SAVED:
        data = text[-40:].encode(encoding)
        chunks = [data[start : start + size] for start in range(0, len(data), size)]

        mark = "\ufeff" * (encoding == "utf-8-sig")
        assert "".join(decoded_stream(chunks)) == mark + text[-40:], encoding


def test_a_stream_does_not_wait_for_its_end():
    chunks = iter([b"A ", b"caf\xc3", b"\xa9. ", b"More.", b"Unread."])
    stream = decoded_stream(chunks)

    assert [next(stream) for _ in range(3)] == ["A ", "café. ", "More."]
    assert list(chunks) == [b"Unread."]


def test_a_stream_that_stops_being_utf_8_is_refused():
    with pytest.raises(NotText):
        list(decoded_stream(["café ".encode(), "café.".encode("cp1252")]))


@pytest.mark.parametrize("data", BINARY)
def test_a_binary_file_is_refused_by_name(tmp_path, data):
    (tmp_path / "labels.csv").write_bytes(data)

    with pytest.raises(ValueError, match=r"labels\.csv: not text in UTF-8"):
        read_text(tmp_path / "labels.csv", ValueError)
    with pytest.raises(NotText):
        list(decoded_stream([data]))
