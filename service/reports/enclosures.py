"""The results of audits, which an operator may enclose with a report."""

import hashlib
import json
from pathlib import Path
from typing import Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import BaseModel

from guard.files import decoded
from service.config.errors import InputError
from service.reports.display import without_address
from service.reports.figures import Json
from service.reports.signing import Envelope, NotVerifiedError, key_id, verified

# The others can name a path.
_FACTS = ("model", "models", "judge", "profile", "rules", "started", "calls")


class _Audit(BaseModel):
    format: Literal[1]
    audit: str
    verdict: Literal["pass", "fail", "error", "inconclusive"]
    findings: list[str]
    facts: dict[str, str]


def enclosed_audit(path: Path, key: Ed25519PublicKey | None) -> Json:
    """`key` signs the report. An audit that names the same key must be intact."""
    try:
        file = path.read_bytes()
        text, signature = decoded(file), "none"
        fields = json.loads(text)
        if "payload" in fields:
            envelope, signature = Envelope.within(text.encode()), "unchecked"
            if key and envelope.key_id == key_id(key):
                envelope, signature = verified(text.encode(), key), "checked"
            fields = json.loads(envelope.payload)
        audit = _Audit.model_validate(fields)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except NotVerifiedError as error:
        raise InputError(f"{path} {error}") from None
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is not what `altguard audit NAME --json` prints") from None
    return {
        "audit": audit.audit,
        "verdict": audit.verdict,
        "findings": list(map(without_address, audit.findings)),
        "facts": {
            name: without_address(fact)
            for name, fact in audit.facts.items()
            if name in _FACTS or name.endswith("_sha256")
        },
        "sha256": hashlib.sha256(file).hexdigest(),
        "signature": signature,
    }
