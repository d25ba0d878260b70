"""ZIP archives: read within limits, and write again with only some members changed."""

import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from service.documents.document import DocumentError

MOST_MEMBERS = 50_000
MOST_BYTES = 4 * 2**30
"""All members together, expanded."""
MOST_MEMBER_BYTES = 64 * 2**20
MOST_READ_BYTES = 512 * 2**20
"""Of the members that can hold descriptions: each, and together."""

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = 0x1
_STORED, _DEFLATED = 0, 8


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise DocumentError(f"damaged archive: {error}") from None


class Archive:
    """zipfile expands no member past its stated size, so the stated sizes can be trusted."""

    def __init__(self, file: BinaryIO) -> None:
        if file.read(4) == _COMPOUND_FILE:
            raise DocumentError("encrypted with a password, or in an old binary format")
        with _naming_damage():
            self._zip = ZipFile(file, metadata_encoding="utf-8")
        members = self._zip.infolist()
        self.names = self._zip.namelist()
        if len(members) > MOST_MEMBERS:
            raise DocumentError(f"more than the limit of {MOST_MEMBERS:,} members")
        if sum(member.file_size for member in members) > MOST_BYTES:
            raise DocumentError(f"expands to more than the limit of {MOST_BYTES >> 30} GiB")
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise DocumentError("encrypted with a password")
        if any(member.compress_type not in (_STORED, _DEFLATED) for member in members):
            raise DocumentError("damaged archive: its format allows no compression but Deflate")
        if len(set(self.names)) < len(members):
            raise DocumentError("damaged archive: two members have one name")

    def head(self, name: str) -> bytes:
        with _naming_damage(), self._zip.open(name) as member:
            return member.read(2048)

    def read_all(self, names: list[str]) -> Iterator[tuple[str, bytes]]:
        if sum(self._zip.getinfo(name).file_size for name in names) > MOST_READ_BYTES:
            raise DocumentError(f"its text expands past the limit of {MOST_READ_BYTES >> 20} MiB")
        return ((name, self.read(name)) for name in names)

    def read(self, name: str) -> bytes:
        size = self._zip.getinfo(name).file_size
        if size > MOST_MEMBER_BYTES:
            raise DocumentError(f"{name} expands past the limit of {MOST_MEMBER_BYTES >> 20} MiB")
        with _naming_damage(), self._zip.open(name) as member:
            return member.read(size + 1)

    def write(self, changed: Mapping[str, bytes], out: BinaryIO) -> None:
        """Members keep their order, dates and compression, as EPUB and ODF require."""
        with _naming_damage(), ZipFile(out, "w") as target:
            target.comment = self._zip.comment
            for member in self._zip.infolist():
                with target.open(entry := copy(member), "w") as sink:
                    if member.filename in changed:
                        sink.write(changed[member.filename])
                    else:
                        with self._zip.open(member) as source:
                            shutil.copyfileobj(source, sink)
                entry.external_attr = member.external_attr
