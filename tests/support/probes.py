"""A sidecar that probes a set of made-up images."""

import base64
import json

from service.providers.describers.images import prepare
from tests.support.sidecar import eventually, image_bytes

SOURCE = {"type": "base64", "media_type": "{media_type}", "data": "{image}"}
TEMPLATE = {
    "model": "one",
    "messages": [{"role": "user", "content": [{"type": "image", "source": SOURCE}]}],
}
PROXIED = 'path = "/v1/messages"\ntemplate = "request.json"\n'


def prober(start, tmp_path):
    """Starts a prober of `size` images in each of two groups. `black` holds one group's data."""

    def probe(size, toml=PROXIED, daily_calls=1000, heading="race", model_name="one", **settings):
        rows = [f"file,{heading}"]
        for number in range(2 * size):
            data = image_bytes(size=(8 + number, 8))
            (tmp_path / f"{number}.jpg").write_bytes(data)
            rows.append(f"{number}.jpg,{'Black' if number < size else 'White'}")
            probe.black += [base64.b64encode(prepare(data).data)] * (number < size)
        (tmp_path / "set.csv").write_text("\n".join(rows))
        (tmp_path / "request.json").write_text(json.dumps(TEMPLATE | {"model": model_name}))
        table = f'[probes.default]\nmanifest = "set.csv"\ndaily_calls = {daily_calls}\n{toml}'
        return start(f'data_dir = "state"\n{table}', **settings)

    probe.black = []
    return probe


def finished(sidecar, runs):
    eventually(lambda: sidecar.metric("probe_runs_total", result="ok") == runs, 30)
    eventually(lambda: sidecar.metric("probe_last_success_timestamp_seconds") > 0)
