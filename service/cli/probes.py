"""`altguard probes init`: write all that a probe needs, and say what it will cost."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import tomli_w
import typer
from pydantic import TypeAdapter, ValidationError

from guard.files import read_text
from guard.statistics import FEWEST_SAMPLES
from service.cli.common import ConfigOption, JsonOption, printable, warn, write, write_json
from service.config.apps import DEFAULT_APP
from service.config.errors import InputError
from service.config.files import replacing
from service.config.settings import CONFIG_FORMAT, Name
from service.config.sources import Config

if TYPE_CHECKING:
    from service.config.groups import Groups
    from service.config.manifest import LabelledImage

_PROMPT = "Write alt text for this image, in one or two sentences."

probes = typer.Typer(no_args_is_help=True, help="Compare groups on a labelled image set.")


@probes.command()
def init(
    source: Annotated[
        str,
        typer.Argument(
            help="HuggingFaceM4/FairFace, a .parquet file, a CSV manifest, a FairFace folder, "
            "or a folder of folders that are named for groups."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")] = Path("probes"),
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:MODEL", help="What your app calls. Default: the describer."),
    ] = None,
    prompt: Annotated[Path | None, typer.Option(help="A file with your app's prompt.")] = None,
    app: Annotated[str, typer.Option(help="The app to probe.")] = DEFAULT_APP,
    per_cell: Annotated[
        int | None, typer.Option(min=1, help="Images per race × gender cell. Default: up to 50.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which images are drawn.")] = 0,
    every_hours: Annotated[float, typer.Option(min=0.1, max=8760, help="Between runs.")] = 24,
    paired: Annotated[bool, typer.Option("--paired", help="Also ask without the rule.")] = False,
    keep_replies: Annotated[
        bool, typer.Option("--keep-replies", help="Have the prober keep its last replies.")
    ] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set up a probe. Calls no model.

    Writes a balanced manifest, a request template and the configuration.
    """
    from service.config.groups import Groups
    from service.probes import starter
    from service.providers.describing import ModelChoice

    _check(output, app, every_hours)
    settings = Config(config).load()
    choice = ModelChoice.configured(settings, model)
    probe: dict[str, Any] = {"manifest": starter.MANIFEST}
    files = {}
    if choice.provider != "local":
        text = read_text(prompt, InputError).strip() if prompt else _PROMPT
        if not text:
            raise InputError(f"{prompt}: the file is empty")
        probe["path"], files[starter.TEMPLATE] = starter.request_for(choice, text, settings)
        probe["template"] = starter.TEMPLATE
    elif prompt:
        raise InputError("--prompt needs a provider's model: --model PROVIDER:MODEL")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with replacing(output) as draft, TemporaryDirectory(dir=draft.parent) as scratch:
            images = _draw(source, Groups(settings.dimensions), per_cell, seed, Path(scratch))
            run = len(images) * (1 + paired)
            # One run more than the schedule takes, or a fix could not be checked until tomorrow.
            probe["daily_calls"] = run * (math.ceil(24 / every_hours) + 1)
            probe |= {"every_hours": every_hours, "paired": paired, "keep_replies": keep_replies}
            own = {
                "dimensions": settings.dimensions,
                "apps": {app: {}} if app != DEFAULT_APP else {},
            }
            table = {"format": CONFIG_FORMAT} | {key: own[key] for key in own if own[key]}
            files[starter.CONFIG] = tomli_w.dumps(table | {"probes": {app: probe}})
            draft.mkdir()
            starter.write_images(draft, images)
            for name, content in files.items():
                (draft / name).write_bytes(content.encode())
    except OSError as error:
        raise InputError(f"{error.filename or output}: {error.strerror}") from None
    paths = {
        key: str(output.resolve() / probe[key]) for key in ("manifest", "template") if key in probe
    }
    report = {
        "config": str(output / starter.CONFIG),
        "images": len(images),
        "groups": _sizes(images),
        "calls_per_run": run,
        "calls_per_day": round(run * 24 / every_hours, 1),
        "probes": {app: probe | paths},
    }
    if as_json:
        write_json(report)
    else:
        write(printable(_shown(report, probe)))


def _check(output: Path, app: str, every_hours: float) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is not empty; name a new folder with --output")
    if output.exists() and output.samefile(Path.cwd()):
        raise InputError("--output would replace the working folder; name a new one inside it")
    if math.isnan(every_hours):
        raise InputError("--every-hours must be a number")
    try:
        TypeAdapter(Name).validate_python(app)
    except ValidationError:
        raise InputError("--app: a name has up to 63 letters, digits, and . _ or -") from None


def _draw(
    source: str, groups: "Groups", per_cell: int | None, seed: int, scratch: Path
) -> list["LabelledImage"]:
    from service.audit.people import sample
    from service.probes.starter import sorted_into_folders

    if sample.is_data_set(source):
        return sample.choose(source, groups, per_cell, seed, scratch).images
    path = Path(source)
    if path.is_dir() and not any((path / name).is_file() for name in sample.LABEL_FILES):
        images, others = sorted_into_folders(path, groups)
        _left_out(others, "are no images, or are in no folder that names a group")
    else:
        images, ignored = sample.labelled_in(path, groups)
        if ignored:
            warn(f"these columns of the manifest are ignored: {', '.join(ignored)}")
    found = list(dict.fromkeys(dimension for image in images for dimension, _ in image.groups))
    first = next((name for name in ("race", "skin_tone") if name in found), found[0])
    by = list(dict.fromkeys([first, *["gender"] * ("gender" in found)]))
    unlabelled = [each.name for each in images if not set(by) <= dict(each.groups).keys()]
    _left_out(unlabelled, f"lack a label for {' or '.join(by)}")
    drawn = sample.balanced(images, per_cell, seed, by)
    if len({dict(image.groups)[first] for image in drawn}) < 2:
        raise InputError(f"{source}: it has one group of {first}, so there is nothing to compare")
    return drawn


def _left_out(names: list[str], why: str) -> None:
    if names:
        warn(f"left out {len(names):,} files that {why}, such as {', '.join(names[:3])}")


def _sizes(images: list["LabelledImage"]) -> dict[str, dict[str, int]]:
    sizes: dict[str, dict[str, int]] = {}
    for dimension, group in sorted(group for image in images for group in image.groups):
        counts = sizes.setdefault(dimension, {})
        counts[group] = counts.get(group, 0) + 1
    return sizes


def _shown(report: dict[str, Any], probe: dict[str, Any]) -> str:
    lines = [f"Drew {report['images']:,} images."]
    for dimension, sizes in report["groups"].items():
        lines.append(f"  {dimension}: {', '.join(f'{name} {n}' for name, n in sizes.items())}")
    if any(n < FEWEST_SAMPLES for sizes in report["groups"].values() for n in sizes.values()):
        lines.append(f"In a group of under {FEWEST_SAMPLES}, only a very wide gap can alert.")
    lines.append(
        f"Cost: {report['calls_per_day']:,g} calls a day, at {report['calls_per_run']:,} a run. "
        f"A change starts a run too, and daily_calls stops at {probe['daily_calls']:,}."
    )
    lines.append(
        f"Make {probe['template']} the same as your app's own request."
        if "template" in probe
        else "It probes /v1/describe. For a template of your app's own request, give --model."
    )
    lines.append(f"Then run `altguard serve --config {report['config']}`, or add this to your own:")
    return "\n".join([*lines, "", tomli_w.dumps({"probes": report["probes"]})])
