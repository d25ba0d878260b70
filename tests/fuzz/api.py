"""Fuzz the guard's own routes with schemathesis, on loopback: `python -m tests.fuzz.api`.

Other arguments go to `schemathesis run`, such as `--max-examples 1000` or `--seed 1`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz.rig import TOKEN, Rig, drop_real_credentials

OPTIONS = [
    "--checks=all",
    "--max-examples=300",
    "--workers=1",
    "--request-timeout=120",  # the first image loads an SDK, which is slow on a busy machine
    "--continue-on-failure",
    f"--header=x-altguard-token: {TOKEN}",
]
# A schema cannot say which strings are images, dates or language tags.
_EXCLUDING = "--exclude-checks=positive_data_acceptance"
PARTS = [
    ["--exclude-path=/v1/describe", _EXCLUDING],
    # In a form, the number that is meant to break the schema arrives as a valid string.
    ["--include-path=/v1/describe", f"{_EXCLUDING},negative_data_rejection"],
]


def main():
    drop_real_credentials()
    rig = Rig()
    try:
        rig.post("/v1/neutralize", b'{"text": "An Asian woman reads."}')  # something to report
        program = Path(sys.executable).with_name("schemathesis")
        command = [program, "run", f"{rig.sidecar.url}/openapi.json", *OPTIONS, *sys.argv[1:]]
        with tempfile.TemporaryDirectory() as folder:
            runs = [subprocess.run([*command, *part], cwd=folder, timeout=900) for part in PARTS]
        rig.raise_logged()
    finally:
        rig.stop()
    sys.exit(max(abs(run.returncode) for run in runs))


if __name__ == "__main__":
    main()
