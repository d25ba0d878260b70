"""Have the released commit write the files that the tests here open.

git worktree add /tmp/released cec1fd3
python -m tests.released.record /tmp/released
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir, closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from tests.released import job
from tests.support.process import Process, free_port
from tests.support.provider import FakeProvider
from tests.support.sidecar import eventually

COMMAND = [sys.executable, "-c", "from service.cli.main import main; main()"]


def serve(environ, mode):
    """Probe once and call every route. Gives the names that the server showed."""
    port = free_port()
    command, environ = [*COMMAND, "serve", "--port", str(port)], environ | {"ALTGUARD_MODE": mode}
    with (
        Process(command, port, Path.cwd(), environ, "/readyz") as server,
        httpx2.Client(base_url=server.url, timeout=60, trust_env=False) as http,
    ):
        eventually(lambda: 'result="ok"} 1' in http.get("/metrics").text, 120)
        routes = sorted(set(job.call_every_route(http)))
        metrics = sorted(set(job.metric_names(http.get("/metrics").text)))
    return {"routes": routes, "metrics": metrics}


def record(checkout, provider):
    environ = job.set_up_here(provider) | {"PYTHONPATH": checkout, "PATH": os.environ["PATH"]}

    def keep(name, line):
        command = [*COMMAND, *line.split(), "--json"]
        printed = subprocess.run(command, env=environ, stdout=subprocess.PIPE)
        (job.WRITTEN / f"{name}.json").write_text(json.dumps(json.loads(printed.stdout)) + "\n")

    # A change of mode starts a second probe run, so the state holds two.
    serve(environ, "monitor")
    served = serve(environ, "enforce")
    lister = [sys.executable, Path(__file__).with_name("names.py"), "service.settings"]
    names = json.loads(subprocess.check_output(lister, env=environ)) | served
    (job.WRITTEN / "names.json").write_text(json.dumps(names, indent=0) + "\n")
    for name, line in job.AUDITS.items():
        keep(name, f"audit {line} --receipts {name}.jsonl")
        shutil.copy(f"{name}.jsonl", job.WRITTEN)
    for name, line in job.REPORTS.items():
        keep(name, line)
    keep("report", f"report {datetime.now(UTC).date()} --by app")
    emptied = shutil.ignore_patterns("*-shm", "*-wal")
    shutil.copytree("data", job.WRITTEN / "data", ignore=emptied, dirs_exist_ok=True)


if __name__ == "__main__":
    released = str(Path(sys.argv[1]).resolve())
    with TemporaryDirectory() as folder, chdir(folder), closing(FakeProvider()) as fake:
        record(released, fake)
