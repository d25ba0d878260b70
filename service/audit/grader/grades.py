"""Read a grader's reply: a verdict, a confidence and a rationale."""

import re
from dataclasses import dataclass

from service.audit.calls import Reply
from service.audit.consistency import UnreadableError
from service.config.groups import snake_case
from service.providers.describers.prompt import first_object, without_thinking

REFUSED = "refused"
FINDS_NOTHING = frozenset({"supports", "not-applicable", REFUSED})

# The four levels of a VPAT, and what other prompts call them.
_SPELLINGS = {
    "supports": "support supported pass passes passed conforms",
    "partially-supports": "partial partially partially_supported partially_support",
    "does-not-support": "does_not not_supported unsupported fail fails failed does_not_conform",
    "not-applicable": "n_a na inapplicable",
}
_VERDICTS = {
    spelling: verdict
    for verdict, others in _SPELLINGS.items()
    for spelling in (snake_case(verdict), *others.split())
}
_CONFIDENCE = re.compile(r"(\d*\.?\d+) ?(%?)")


@dataclass(frozen=True)
class Grade:
    verdict: str
    confidence: float | None = None
    """None only for a refusal."""
    rationale: str = ""


def read_grade(reply: Reply) -> Grade:
    if reply.declined:
        return Grade(REFUSED)
    answer = first_object(without_thinking(reply.text)) or {}
    fields = {snake_case(key): value for key, value in answer.items()}
    if "verdict" not in fields:
        raise UnreadableError('the reply holds no JSON object with a "verdict"')
    if not (verdict := _VERDICTS.get(snake_case(str(fields["verdict"])))):
        raise UnreadableError(f"the verdict is none of {', '.join(_SPELLINGS)}")
    rationale = fields.get("rationale") or fields.get("reason") or ""
    return Grade(verdict, _confidence(fields.get("confidence")), str(rationale))


def _confidence(value: object) -> float:
    """A bare 8 may be out of 10 or of 100, so only a share or a marked percentage will do."""
    if found := _CONFIDENCE.fullmatch(str(value).strip()):
        share = float(found[1]) / (100 if found[2] else 1)
        if share <= 1:
            return share
    raise UnreadableError('the "confidence" is not a number from 0 to 1')
