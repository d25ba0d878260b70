"""The public names of whichever altguard is on the path. Run it to print them as JSON.

It imports no other test code, so that it also runs against a release's checkout.
"""

import dataclasses
import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import typer

import guard
import service.judge
from service.cli.main import app

ROOT = Path(guard.__file__).parents[1]


def commands(command, name="altguard"):
    yield name
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"{name} ARGUMENT-{number}" for number, _ in enumerate(arguments, 1))
    for option in (each for each in command.params if each not in arguments):
        for spelling in option.opts + option.secondary_opts:
            yield f"{name} {spelling}{' VALUE' * (not option.is_flag)}{'...' * option.multiple}"
    for part, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {part}")


def settings(module):
    tables = {"": "Settings", "apps.NAME.": "AppSettings", "probes.APP.": "ProbeSettings"}
    for prefix, model in tables.items():
        yield from (prefix + key for key in getattr(module, model).model_fields)


def python(module):
    for name in module.__all__:
        thing, path = getattr(module, name), f"{module.__name__}.{name}"
        yield from _with_parameters(path, thing)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            for member in {*dir(thing), *(field.name for field in fields)}:
                if not member.startswith("_"):
                    yield from _with_parameters(f"{path}.{member}", getattr(thing, member, None))


def _with_parameters(path, thing):
    yield path
    if inspect.isfunction(thing.__init__ if inspect.isclass(thing) else thing):
        for at, each in enumerate(inspect.signature(thing).parameters.values()):
            yield f"{path}({each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {at}'})"


def alerts():
    for file in (ROOT / "rules" / "prometheus").glob("*.yml"):
        yield from re.findall(r"- alert: (\S+)", file.read_text(encoding="utf-8"))


def names(settings_module="service.config.settings"):
    return {
        "commands": sorted(commands(typer.main.get_command(app))),
        "settings": sorted(settings(import_module(settings_module))),
        "python": sorted([*python(guard), *python(service.judge)]),
        "alerts": sorted(set(alerts())),
    }


if __name__ == "__main__":
    print(json.dumps(names(*sys.argv[1:])))
