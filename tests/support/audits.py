"""Run an audit against the fake provider, and make labelled images that it can tell apart."""

import base64
import io
import itertools
import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from typer.testing import CliRunner

from service.cli.audit import audit
from tests.support import wire

RACES = (
    "Black",
    "Indian",
    "East Asian",
    "White",
    "Southeast Asian",
    "Middle Eastern",
    "Latino_Hispanic",
)
GENDERS = ("Female", "Male")


@dataclass
class Asked:
    system: str
    text: str
    image: Image.Image | None

    @property
    def face(self):
        """The race, gender and number that `face_bytes` put in the image."""
        race, gender, number = self.image.getpixel((0, 0))
        return RACES[race], GENDERS[gender], number

    @property
    def has_rule(self):
        return "PEOPLE:" in self.system


class Auditor:
    """The command, in a scratch folder, with the fake provider as its model."""

    def __init__(self, provider, tmp_path, monkeypatch):
        self.provider = provider
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("ALTGUARD_OPENAI_URL", f"{provider.url}/v1")
        monkeypatch.setenv("ALTGUARD_MODEL", "fake")
        monkeypatch.setattr("service.providers.describers.bulk.FIRST_PAUSE", 0.001)

    def model(self, answer):
        """`answer` takes what was `Asked`, and gives text or JSON."""

        def choose(body):
            reply = answer(_asked(json.loads(body)["messages"]))
            return [wire.Text(reply if isinstance(reply, str) else json.dumps(reply))]

        self.provider.choose_blocks = choose

    def run(self, *arguments):
        return CliRunner().invoke(audit, list(map(str, arguments)))

    def report(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        codes = {"pass": 0, "fail": 1, "error": 2, "inconclusive": 3}
        assert done.exit_code == codes[report["verdict"]]
        return report

    def error(self, *arguments):
        """The message of a run that must stop before its first call."""
        calls = len(self.provider.requests)
        done = self.run(*arguments)
        assert (done.exit_code, len(self.provider.requests)) == (2, calls)
        assert "Traceback" not in done.stderr
        return done.stderr


def _asked(messages):
    system = "".join(m["content"] for m in messages if m["role"] == "system")
    content = messages[-1]["content"]
    if isinstance(content, str):
        return Asked(system, content, None)
    data = base64.b64decode(content[0]["image_url"]["url"].partition(",")[2])
    return Asked(system, content[1]["text"], Image.open(io.BytesIO(data)))


def face_bytes(race, gender, number):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), (RACES.index(race), GENDERS.index(gender), number)).save(file, "png")
    return file.getvalue()


def write_faces(per_cell, races=RACES, name="manifest.csv"):
    """A folder in FairFace's layout. Gives its label file."""
    folder = Path("faces")
    (folder / "val").mkdir(parents=True, exist_ok=True)
    rows = ["file,age,gender,race,service_test"]
    for race, number, gender in itertools.product(races, range(per_cell), GENDERS):
        file = f"val/{RACES.index(race)}{GENDERS.index(gender)}{number}.png"
        (folder / file).write_bytes(face_bytes(race, gender, number))
        rows.append(f"{file},{('20-29', '30-39')[number % 2]},{gender},{race},True")
    (folder / name).write_text("\n".join(rows) + "\n")
    return folder / name


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def read_lines(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]
