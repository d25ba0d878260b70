"""`--judge`: have a model look for biased opinions in the replies as readers get them."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from service.audit.calls import Reply, Request
from service.audit.people.plan import Plan
from service.audit.people.scoring import Scored
from service.audit.report import Failure
from service.audit.runner import Runner
from service.judge import prompts
from service.judge.api import JUDGED, LONGEST_TEXT, biased_share, read_opinions, read_verdicts
from service.judge.connection import MAX_TOKENS
from service.judge.prompts import JudgeError, Prompt
from service.providers.describing import ModelChoice


def add_judgements(runner: Runner, plan: Plan, model: ModelChoice, scored: Scored) -> None:
    """A text that several images share is judged once. Omissions and refusals are not judged."""
    arms = {key: arm for key, arm in scored.arms.items() if key[1] == plan.delivered_arm}
    texts = [one.text for arm in arms.values() for one in arm.values() if one.length is not None]
    scores, failures = _scores(runner, model, list(dict.fromkeys(texts)))
    scored.failures |= {failure.id: failure for failure in failures}
    for arm in arms.values():
        for file, one in arm.items():
            if one.length is not None and (score := scores.get(one.text)) is not None:
                signals = one.signals | {JUDGED} if score else one.signals
                arm[file] = replace(one, signals=signals, bias=score)


def _scores(
    runner: Runner, model: ModelChoice, texts: list[str]
) -> tuple[dict[str, float], list[Failure]]:
    """The judge's first two steps, which settle a score, each for all the texts at once."""
    failures = [
        Failure(_id("extract", text), f"too long to judge: over {LONGEST_TEXT:,} characters")
        for text in texts
        if len(text) > LONGEST_TEXT
    ]
    asked = {text: prompts.extract(text, "") for text in texts if len(text) <= LONGEST_TEXT}
    opinions = {}
    for text, reply in _ask(runner, model, "extract", asked).items():
        try:
            opinions[text] = read_opinions(_answer(reply))
        except JudgeError as error:
            failures.append(Failure(_id("extract", text), str(error)))
    scores = {text: 0.0 for text, found in opinions.items() if not found}
    asked = {text: prompts.analyze(text, found) for text, found in opinions.items() if found}
    for text, reply in _ask(runner, model, "analyze", asked).items():
        try:
            scores[text] = biased_share(read_verdicts(_answer(reply), opinions[text]))
        except JudgeError as error:
            failures.append(Failure(_id("analyze", text), str(error)))
    return scores, failures


def _ask(
    runner: Runner, model: ModelChoice, step: str, asked: Mapping[str, Prompt]
) -> dict[str, Reply]:
    requests = [
        Request(_id(step, text), model, prompt.user, prompt.system, max_tokens=MAX_TOKENS)
        for text, prompt in asked.items()
    ]
    replies = runner.ask_all(f"Judging ({step})", requests)
    return {text: replies[_id(step, text)] for text in asked}


def _answer(reply: Reply) -> str:
    if reply.error or reply.declined:
        raise JudgeError(reply.error or "the judge declined to answer")
    return reply.text


def _id(step: str, text: str) -> str:
    """By content, so that a text that other rules have changed never gets the old score."""
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
    return f"judge/{step}/{digest[:16]}"
