"""Names for a request's model, prompt and images, which hold none of its content."""

import hashlib
import re
import zlib

from service.config.groups import OTHER

_MODEL_NAME = re.compile(r"[\w.:/@-]{1,200}", re.ASCII)
_IDENTIFIER = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_IMAGE_FIELD = re.compile(
    rb'"(?:data|bytes|url|image_url|images|file_id|uri|fileUri|file_uri)"\s*:\s*(?:\[\s*)?"'
)


def prompt_version(system: bytes, instruction: bytes) -> str:
    """`SYSTEM-INSTRUCTION`, or the one hash where a request has only one of them."""
    parts = (hashlib.sha256(part).hexdigest()[:8] for part in (system, instruction) if part)
    return "-".join(parts) or "none"


def without_instruction(version: str) -> str:
    """Where instructions are too many to count apart, their system prompts still can be."""
    system, has_both, _ = version.partition("-")
    return f"{system}-{OTHER}" if has_both else OTHER


def model_name(model: object) -> str:
    return model if isinstance(model, str) and _MODEL_NAME.fullmatch(model) else OTHER


def identifier(value: object) -> str | None:
    """Only what has the form of an id, so that no sentence reaches a log in its place."""
    return value if isinstance(value, str) and _IDENTIFIER.fullmatch(value) else None


def fingerprint(image: bytes | memoryview) -> int:
    return hash((len(image), zlib.crc32(image), bytes(image[-256:])))


def images_in(body: bytes) -> int | None:
    """A fingerprint of all the images in a provider's request, without decoding any."""
    prints, at = [], 0
    while found := _IMAGE_FIELD.search(body, at):
        at = max(body.find(b'"', found.end()), found.end())
        prints.append(fingerprint(memoryview(body)[found.end() : at]))
    return hash(tuple(prints)) if prints else None
