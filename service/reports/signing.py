"""Ed25519 signatures in DSSE envelopes, which OpenSSL or any DSSE library can check.

A signed page stays a page: its last line is a comment that holds the envelope.
"""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from guard.files import read_text
from service.config.errors import InputError

MEDIA_TYPES = {
    "json": "application/vnd.altguard.v1+json",
    "csv": "text/csv",
    "html": "text/html",
}
_OPENING, _CLOSING = b"<!-- DSSE ", b" -->\n"
_MAKE_ONE = "make one with: openssl genpkey -algorithm ed25519 -out key.pem"


class NotVerifiedError(Exception):
    """Its message completes a sentence about the file."""


class Envelope(NamedTuple):
    media_type: str
    payload: bytes
    key_id: str
    signature: bytes

    @classmethod
    def within(cls, file: bytes) -> "Envelope":
        """Nothing that it holds has been checked yet."""
        try:
            fields = json.loads(file.rpartition(_OPENING)[2].rstrip().removesuffix(b"-->"))
            (signed,) = fields["signatures"]
            media_type, payload = str(fields["payloadType"]), b64decode(fields["payload"])
            return cls(media_type, payload, str(signed["keyid"]), b64decode(signed["sig"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise NotVerifiedError("holds no signature, or a damaged one") from None

    def as_json(self) -> dict[str, object]:
        return {
            "payloadType": self.media_type,
            "payload": b64encode(self.payload).decode(),
            "signatures": [{"keyid": self.key_id, "sig": b64encode(self.signature).decode()}],
        }

    def as_file(self) -> bytes:
        line = json.dumps(self.as_json()).encode()
        if self.media_type == MEDIA_TYPES["html"]:
            return self.payload + _OPENING + line + _CLOSING
        return line + b"\n"


def signed(text: str, format: str, key: Ed25519PrivateKey) -> str:
    payload = (text.removesuffix("\n") + "\n").encode("utf-8", "backslashreplace")
    signature = key.sign(_message(MEDIA_TYPES[format], payload))
    envelope = Envelope(MEDIA_TYPES[format], payload, key_id(key.public_key()), signature)
    return envelope.as_file().decode()


def verified(file: bytes, key: Ed25519PublicKey) -> Envelope:
    """Raises NotVerifiedError unless all of the file is what this key signed."""
    envelope = Envelope.within(file)
    if envelope.key_id != key_id(key):
        raise NotVerifiedError(
            f"names the key {envelope.key_id[:64]}, and not the one given, {key_id(key)}"
        )
    try:
        key.verify(envelope.signature, _message(envelope.media_type, envelope.payload))
    except (InvalidSignature, UnicodeError):
        raise NotVerifiedError("was altered after it was signed") from None
    # Whatever stands around the envelope is what people see, and no signature covers it.
    if file != envelope.as_file() and not _is_only(envelope, file):
        has_new_ends = file.replace(b"\r\n", b"\n") == envelope.as_file()
        where = ", in its line ends only" * has_new_ends
        raise NotVerifiedError(f"was altered after it was signed{where}")
    return envelope


def key_id(key: Ed25519PublicKey) -> str:
    form = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    return hashlib.sha256(key.public_bytes(*form)).hexdigest()


def private_key(path: Path, ask_password: Callable[[], str]) -> Ed25519PrivateKey:
    key = _key_in(path, ask_password)
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError(f"{path} is a public key, and signing needs the private one")
    return key


def public_key(path: Path, ask_password: Callable[[], str]) -> Ed25519PublicKey:
    key = _key_in(path, ask_password)
    return key.public_key() if isinstance(key, Ed25519PrivateKey) else key


def _key_in(path: Path, ask_password: Callable[[], str]) -> Ed25519PrivateKey | Ed25519PublicKey:
    pem = read_text(path, InputError).encode()
    password = ask_password().encode() if b"ENCRYPTED" in pem else None
    try:
        key = (
            serialization.load_pem_private_key(pem, password)
            if b"PRIVATE KEY" in pem
            else serialization.load_pem_public_key(pem)
        )
    except (ValueError, TypeError, UnsupportedAlgorithm):
        if password is not None:
            raise InputError(f"{path}: the password is wrong") from None
        raise InputError(f"{path} holds no PKCS #8 or public key in PEM; {_MAKE_ONE}") from None
    if not isinstance(key, Ed25519PrivateKey | Ed25519PublicKey):
        raise InputError(f"{path} is not an Ed25519 key; {_MAKE_ONE}")
    return key


def _message(media_type: str, payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    kind = media_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def _is_only(envelope: Envelope, file: bytes) -> bool:
    """Whether the file is the bare envelope, however it is indented."""
    in_order = partial(json.loads, object_pairs_hook=list)  # which shows a repeated key too
    try:
        return bool(in_order(file) == in_order(json.dumps(envelope.as_json())))
    except (ValueError, RecursionError):
        return False
