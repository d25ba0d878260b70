"""Keep a rewritten JSON reply valid under the schema that its request gave."""

import json
from typing import Any

from service.exchange.errors import RefusalError

Schema = dict[str, Any] | None

_TEXT_KEYWORDS = ("enum", "const", "pattern", "minLength", "maxLength", "uniqueItems")


def can_reject_text(schema: Schema) -> bool:
    """Whether changing a string could make a valid document invalid."""
    if not isinstance(schema, dict):
        return False
    text = json.dumps(schema)
    return any(f'"{keyword}":' in text for keyword in _TEXT_KEYWORDS)


def check_rewrite(schema: dict[str, Any], raw: str, filtered: str) -> None:
    """Refuse the reply if filtering, and not the model, broke the schema."""
    broken = sorted(_faults(schema, filtered) - _faults(schema, raw))
    if broken:
        raise RefusalError(
            "schema",
            f"the field {broken[0]} holds a label, and the request's schema does not allow the "
            'filtered value; allow "unspecified" there, or drop the field',
        )


def _faults(schema: dict[str, Any], text: str) -> set[str]:
    # Imported late: few replies get here, and it slows start-up.
    from jsonschema import Draft202012Validator, exceptions
    from referencing import Registry

    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return set()  # cut off by the model, so the client cannot parse it either way
    # With an empty registry, a $ref can never make us fetch anything.
    validator = Draft202012Validator(schema, registry=Registry())
    try:
        errors = [exceptions.best_match([error]) for error in validator.iter_errors(document)]
    except Exception:
        raise RefusalError(
            "schema", "the reply was edited, and the request's schema cannot be evaluated"
        ) from None
    return {"/" + "/".join(map(str, error.absolute_path)) for error in errors if error}
