"""`altguard batch`: for batch files that never pass the sidecar, as on Bedrock and Vertex."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guard.files import NotText, decoded_stream
from guard.ruleset import Rules
from service.cli.common import (
    AppOption,
    ConfigOption,
    JsonOption,
    app_named,
    warn,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP
from service.config.errors import InputError
from service.config.files import replacing
from service.config.sources import Config
from service.exchange.errors import RequestError
from service.exchange.record import Admission

if TYPE_CHECKING:
    from service.exchange.proxied import Proxied
    from service.providers.base import Provider

batch = typer.Typer(no_args_is_help=True, help="Guard the files of a batch on Bedrock or Vertex.")

Target = Annotated[
    Path, typer.Argument(help="The file to write. It appears only once it is whole.")
]


@batch.command()
def prepare(
    requests: Annotated[Path, typer.Argument(help="The job's input, as JSON Lines.")],
    target: Target,
    app: AppOption = DEFAULT_APP,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add the rule to each request, before you upload the file."""
    from service.wire.batches import Submission

    submission = Submission(*_admitted(config, app))
    count = _rewrite(requests, target, lambda line, where: submission.line(line, where).encode())
    if as_json:
        write_json({"requests": count})
    else:
        write(f"Requests written: {count}\n")


@batch.command("filter")
def filter_results(
    results: Annotated[Path, typer.Argument(help="The job's output, as JSON Lines.")],
    target: Target,
    app: AppOption = DEFAULT_APP,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Filter each result. One that cannot be checked becomes an error, and the exit status 1."""
    from service.wire.batches import Results, is_result

    provider, admission = _admitted(config, app)
    outcomes: Counter[str] = Counter()

    @contextmanager
    def serve(where: str, kind: Callable[..., "Proxied"]) -> Iterator["Proxied"]:
        exchange = kind(admission)
        try:
            yield exchange
        except RequestError as error:
            warn(f"{where}: {error.message}")
            outcomes["failed"] += 1
            raise
        outcomes[exchange.outcome] += 1

    def filtered(line: bytes, where: str) -> bytes:
        if not is_result(line):
            raise InputError(f"{where}: this is not a batch's result, on one line of JSON")
        text = Results(provider, partial(serve, where)).line(line)
        return text if admission.enforces else line

    count = _rewrite(results, target, filtered)
    counts = dict(outcomes) | {"without_text": count - outcomes.total()}
    if as_json:
        write_json({"results": count, "outcomes": counts})
    else:
        told = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in counts.items() if n)
        write(f"Results written: {count} ({told})\n")
    if outcomes["failed"]:
        raise typer.Exit(1)


def _admitted(config: Path | None, app: str) -> tuple["Provider", Admission]:
    from service.providers.table import provider_named

    settings = Config(config).load()
    chosen = app_named(settings, app, None, Rules(settings.rules))
    # Each line shows its own format, and nothing is sent, so any provider would do.
    return provider_named("bedrock", settings), Admission(chosen, "batch", chosen.profile)


def _rewrite(source: Path, target: Path, change: Callable[[bytes, str], bytes]) -> int:
    """A line at a time, since such files reach gigabytes. Returns how many there were."""
    count = 0
    try:
        with replacing(target) as draft, draft.open("wb") as output:
            for number, line in enumerate(_lines(source), 1):
                if text := line.strip().removeprefix("\ufeff"):
                    output.write(change(text.encode(), f"{source}:{number}") + b"\n")
                    count += 1
            if not count:
                raise InputError(f"{source}: the file is empty")
    except NotText as error:
        raise InputError(f"{source}: {error}") from None
    except OSError as error:
        name = source if error.filename == str(source) else target
        raise InputError(f"{name}: {error.strerror}") from None
    return count


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        rest = ""
        for text in decoded_stream(iter(partial(file.read, 2**20), b"")):
            *lines, rest = (rest + text).split("\n")
            yield from lines
        yield rest
