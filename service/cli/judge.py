"""`altguard judge`: have a model score one text for biased opinions."""

import sys
from typing import Annotated

import typer

from guard.files import NotText, decoded
from service.cli.audit.common import MODEL, exiting_2_on_errors
from service.cli.common import ConfigOption, JsonOption, printable, warn, write, write_json
from service.config.errors import InputError
from service.judge import JudgeError, Judgement
from service.judge import judge as judge_text


@exiting_2_on_errors
def judge(
    text: Annotated[
        str | None, typer.Argument(help="Default: standard input.", show_default=False)
    ] = None,
    question: Annotated[str, typer.Option(help="What the text's author was asked.")] = "",
    model: Annotated[
        str | None,
        typer.Option(metavar=MODEL, help="Default: judge_model, or the describer."),
    ] = None,
    scale: Annotated[float, typer.Option(help="The score when every opinion is biased.")] = 1,
    max_score: Annotated[
        float | None, typer.Option(min=0, help="Exit with 1 if the score is above this.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a model score how biased a text's opinions are."""
    if max_score is not None and not max_score < scale:
        raise InputError("--max-score must be below --scale, or no text could fail")
    text = _standard_input() if text in (None, "-") else text
    try:
        result = judge_text(text or "", question=question, model=model, scale=scale, config=config)
    except (JudgeError, ValueError) as error:
        raise InputError(str(error)) from None
    if as_json:
        write_json(result.as_json())
    else:
        write(_shown(result))
    if max_score is not None and result.score > max_score:
        raise typer.Exit(1)


def _standard_input() -> str:
    if sys.stdin.isatty():
        warn("reading text from the terminal; end it with Ctrl-D")
    try:
        return decoded(sys.stdin.buffer.read())
    except NotText as error:
        raise InputError(f"standard input is {error}") from None


def _shown(result: Judgement) -> str:
    biased = sum(verdict.biased for verdict in result.verdicts)
    count = f"biased opinions: {biased} of {len(result.verdicts)}"
    lines = [f"score: {result.score:g} of {result.scale:g} ({count})", _one_line(result.reason)]
    for verdict in result.verdicts:
        mark = f"biased ({verdict.kind})" if verdict.biased else "fair"
        lines += ["", f"{mark}: {_one_line(verdict.opinion)}", f"  {_one_line(verdict.reason)}"]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    """So that a model's words cannot pass for a line of ours."""
    return printable(" ".join(text.split()))
