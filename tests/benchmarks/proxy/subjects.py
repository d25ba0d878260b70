"""Start each thing that is measured, in front of the same provider."""

import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.benchmarks.proxy.traffic import LABEL, NEUTRAL, REPLY
from tests.support.process import Guard, Process, free_port

_KEY = "sk-dummy-" + "0123456789abcdef" * 2
_NGINX = """
daemon off; master_process off; user root; pid nginx.pid; error_log stderr;
events {{ worker_connections 4096; }}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    client_max_body_size 0;
    keepalive_requests 1000000;
    upstream provider {{ server 127.0.0.1:{upstream}; keepalive 64; keepalive_requests 1000000; }}
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass http://provider;
            proxy_http_version 1.1;
            proxy_set_header Connection "";
            proxy_request_buffering off;
            proxy_buffering off;
        }}
    }}
}}
"""
# Each of these stops LiteLLM from fetching something as it starts.
_LITELLM_LOCAL = (
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "POLICY_TEMPLATES",
)


class MissingError(Exception):
    """Says why a subject is skipped."""


@dataclass
class Subject:
    name: str
    process: Process
    is_right: Callable[[str], bool]
    """Whether the text of a reply shows that the subject did its work."""
    headers: dict = field(default_factory=dict)


def direct(provider):
    return Subject("direct", provider, REPLY.__eq__)


def guard(provider, folder):
    return Subject("altguard", Guard(provider.url, folder), NEUTRAL.__eq__)


def earlier_guard(provider, folder, checkout):
    if not checkout:
        raise MissingError("--earlier names no checkout")
    command = [sys.executable, "-c", "from service.cli.main import main; main()"]
    process = Guard(provider.url, folder, {"PYTHONPATH": str(checkout)}, command)
    return Subject("altguard, earlier", process, NEUTRAL.__eq__)


def guard_over_tls(url, trust, _, folder):
    """As real providers are reached. The others are all measured without TLS."""
    return Subject("altguard, TLS", Guard(url, folder, trust), NEUTRAL.__eq__)


def nginx(provider, folder):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        raise MissingError("it is not installed")
    port = free_port()
    folder.mkdir()
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, upstream=provider.port))
    command = [program, "-e", "stderr", "-p", str(folder), "-c", "nginx.conf"]
    return Subject("nginx", Process(command, port, folder), REPLY.__eq__)


def litellm(provider, folder, environment):
    if not environment or not (program := environment / "bin" / "litellm").exists():
        raise MissingError("--litellm names no virtual environment that has it")
    model = {"model": "anthropic/claude-sonnet-4-5", "api_base": provider.url, "api_key": "dummy"}
    masking = {
        "guardrail": "litellm_content_filter",
        "mode": "post_call",
        "default_on": True,
        "patterns": [{"pattern_type": "regex", "name": "x", "pattern": LABEL, "action": "MASK"}],
    }
    config = {
        "model_list": [{"model_name": "vision", "litellm_params": model}],
        "general_settings": {"master_key": _KEY},
        "litellm_settings": {"num_retries": 0},
        "guardrails": [{"guardrail_name": "labels", "litellm_params": masking}],
    }
    folder.mkdir()
    (folder / "config.yaml").write_text(json.dumps(config))
    environ = {f"LITELLM_LOCAL_{name}": "True" for name in _LITELLM_LOCAL} | {
        "LITELLM_TELEMETRY_DISABLED": "true",
        "LITELLM_MODE": "PRODUCTION",
        "LITELLM_LOG": "ERROR",
    }
    port = free_port()
    command = [program, "--config", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    process = Process([*command, "--num_workers", "1"], port, folder, environ, "/health/liveliness")
    return Subject("LiteLLM", process, _is_masked, {"x-api-key": _KEY})


def portkey(provider, folder, prefix):
    script = prefix and prefix / "node_modules/@portkey-ai/gateway/build/start-server.js"
    if not script or not script.exists() or not shutil.which("node"):
        raise MissingError("it needs Node.js, and --portkey naming the npm prefix that has it")
    masking = {"default.regexReplace": {"rule": f"/{LABEL}/g", "redactText": "-"}, "deny": False}
    config = {
        "provider": "anthropic",
        "api_key": "dummy",
        "custom_host": f"{provider.url}/v1",
        "output_guardrails": [masking],
    }
    port = free_port()
    command = ["node", script, f"--port={port}", "--headless"]
    process = Process(command, port, folder, {"NODE_ENV": "production"})
    return Subject("Portkey", process, _is_masked, {"x-portkey-config": json.dumps(config)})


def _is_masked(text):
    return LABEL not in text and text.endswith(REPLY.partition(LABEL)[2])
