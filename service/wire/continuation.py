"""Carry an unfinished text from one Gemini reply to the next, inside its continuation token.

The token passes through the caller, so the text in it is encrypted, with a key of this process.
"""

import base64
import json
import os
import zlib
from typing import Any, NamedTuple

from service.exchange.errors import bad_request

REASON = "CONTINUATION"

_PREFIX = b"altguard:"
_KEY = base64.urlsafe_b64encode(os.urandom(32))


class Resumed(NamedTuple):
    token: str
    """The provider's own."""
    raw: str
    delivered: int
    is_thought: bool


def wrap(resumed: Resumed) -> str:
    sealed = _cipher().encrypt(zlib.compress(json.dumps(resumed).encode()))
    return base64.b64encode(_PREFIX + sealed).decode()


def unwrap(token: object) -> Resumed | None:
    """None for a token that is the provider's own."""
    if not isinstance(token, str) or not token.startswith(base64.b64encode(_PREFIX).decode()):
        return None
    from cryptography.fernet import InvalidToken

    try:
        sealed = base64.urlsafe_b64decode(token + "==").removeprefix(_PREFIX)
        return Resumed(*json.loads(zlib.decompress(_cipher().decrypt(sealed))))
    except (InvalidToken, ValueError):
        message = "this continuation token is from another replica, or from before a restart"
        raise bad_request(message) from None


def _cipher() -> Any:
    from cryptography.fernet import Fernet  # few replies get here, and it takes memory

    return Fernet(_KEY)
