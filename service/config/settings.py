"""Every setting, with its default and limits. docs/settings.md describes them."""

import ipaddress
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    SecretStr,
    create_model,
    model_validator,
)

from guard.files import known_format
from guard.rules.profiles import HtmlText
from guard.rules.schema import Categories, Terms
from service.config.location import Location

PROVIDERS: dict[str, str | None] = {
    "anthropic": "ANTHROPIC_API_KEY",
    "bedrock": "AWS_BEARER_TOKEN_BEDROCK",
    "openai": "OPENAI_API_KEY",
    "azure": "AZURE_OPENAI_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "vertex": None,
    "ollama": "OLLAMA_API_KEY",
}
"""Each is a module of `service.providers`, and gets the settings NAME_url and NAME_api_key.

Beside it stands the variable from which its own SDKs read a key.
"""
CONFIG_FORMAT = 1
MOST_APPS = 256
DESCRIBE_PATH = "/v1/describe"


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _base_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must start with http:// or https:// and name a host")
    if parts.query or parts.fragment or parts.username:
        raise ValueError("must have no query, fragment or credentials")
    return url.strip().rstrip("/")


def _usable_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value()
    if not text or not text.isascii() or not text.isprintable() or set(text) & set(" ,"):
        raise ValueError("must be printable ASCII with no spaces or commas")
    return token


def _database_url(url: SecretStr) -> SecretStr:
    Location.parse(url.get_secret_value())
    return url


def _describer(name: str) -> str:
    if name not in (*PROVIDERS, "local"):
        raise ValueError(f"must be one of {', '.join(PROVIDERS)} or local")
    return name


def _few_enough(apps: dict[str, "AppSettings"]) -> dict[str, "AppSettings"]:
    if len(apps) > MOST_APPS:
        raise ValueError(f"a guard serves at most {MOST_APPS} apps, and these are {len(apps)}")
    return apps


Token = Annotated[SecretStr, AfterValidator(_usable_token)]
Mode = Annotated[Literal["enforce", "monitor"], BeforeValidator(_lower)]
Scope = Annotated[Literal["images", "all"], BeforeValidator(_lower)]
RuleRole = Annotated[Literal["system", "user"], BeforeValidator(_lower)]
Handling = Annotated[Literal["pass", "refuse"], BeforeValidator(_lower)]
BaseUrl = Annotated[str, AfterValidator(_base_url)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$")]
Port = Annotated[int, Field(ge=0, le=65535)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Size = Annotated[ByteSize, Field(gt=0)]


class AppSettings(BaseModel):
    """`[apps.NAME]`. What it leaves out comes from the top-level setting of the same name."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    mode: Mode | None = None
    profile: str | None = None
    scope: Scope | None = None
    rule_role: RuleRole | None = None
    unchecked: Handling | None = None
    doubt: Handling | None = None
    html_text: HtmlText | None = None
    rules: Path | None = None
    categories: Categories | None = None
    transcription_fields: Terms | None = None
    description_fields: Terms | None = None
    caller_profiles: Terms = []
    caller_terms: bool = False


class ProbeSettings(BaseModel):
    """`[probes.APP]`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    manifest: Path
    daily_calls: Annotated[int, Field(gt=0)]
    path: str = DESCRIBE_PATH
    template: Path | None = None
    headers: dict[str, str] = {}
    every_hours: Positive = 24
    paired: bool = False
    baseline: str = ""
    keep_replies: bool = False

    @model_validator(mode="after")
    def _template_has_route(self) -> Self:
        if self.template and self.path == DESCRIBE_PATH:
            raise ValueError("a template needs the path that it is sent to")
        return self


if TYPE_CHECKING:

    class _ProviderSettings: ...

else:
    _ProviderSettings = create_model(
        "_ProviderSettings",
        **{f"{name}_url": (BaseUrl | None, None) for name in PROVIDERS},
        **{f"{name}_api_key": (SecretStr | None, None) for name in PROVIDERS},
    )


class Settings(_ProviderSettings, BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    format: Annotated[int, known_format(CONFIG_FORMAT)] = CONFIG_FORMAT

    host: str = "127.0.0.1"
    port: Port = 8080
    metrics_port: Port | None = None
    metrics_host: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    token: Token | None = None
    read_token: Token | None = None
    allow_unauthenticated: bool = False
    allowed_hosts: Terms = []
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = (
        "info"
    )

    anthropic_on_aws: bool = False
    aws_region: Annotated[str, Field(pattern=r"^[a-z]+(-[a-z]+)+-\d+$")] | None = None
    vertex_project: Annotated[str, Field(pattern=r"^[\w.:-]+$")] | None = None
    vertex_location: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")] = "global"
    describer: Annotated[str, BeforeValidator(_lower), AfterValidator(_describer)] | None = None
    model: str | None = None

    mode: Mode = "enforce"
    profile: str = "neutral"
    scope: Scope = "images"
    rule_role: RuleRole = "system"
    unchecked: Handling = "pass"
    doubt: Handling = "pass"
    html_text: HtmlText = "skip"
    rules: Path | None = None
    apps: Annotated[dict[Name, AppSettings], AfterValidator(_few_enough)] = {}

    sample_rate: Annotated[float, Field(ge=0, le=1)] = 0.1
    reader_cpu: Annotated[float, Field(ge=0, le=1)] = 0.1
    dimensions: dict[Name, Terms] = {}
    probes: dict[Name, ProbeSettings] = {}
    prober: bool = True
    judge_model: Annotated[str, Field(min_length=1)] | None = None
    judge_daily_calls: Annotated[int, Field(ge=2)] | None = None

    data_dir: Path | None = None
    database_url: Annotated[SecretStr, AfterValidator(_database_url)] | None = None
    retention_days: Annotated[int, Field(gt=0, le=36500)] | None = None
    replica: Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,200}$")] | None = None
    reports_only: bool = False
    issuer: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    statement: Annotated[str, Field(min_length=1, max_length=4000)] | None = None

    max_body: Size = ByteSize(160 * 2**20)
    max_reply: Size = ByteSize(64 * 2**20)
    max_in_flight: Size = ByteSize(512 * 2**20)
    max_nesting: Annotated[int, Field(ge=8, le=500)] = 256
    body_timeout: Positive = 120
    provider_timeout: Positive = 900

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("tls_cert and tls_key must be set together")
        if bool(self.judge_model) != bool(self.judge_daily_calls):
            raise ValueError("judge_model and judge_daily_calls must be set together")
        if self.max_in_flight < self.max_body:
            raise ValueError("max_in_flight must be at least max_body")
        if self.metrics_port and self.metrics_port == self.port:
            raise ValueError("metrics_port must differ from port")
        if self.read_token and self.read_token == self.token:
            raise ValueError("read_token must differ from token")
        if self.read_token and not (self.token or self.reports_only):
            raise ValueError("read_token needs token too, or its holders could call providers")
        return self

    @property
    def data_folder(self) -> Path:
        if self.data_dir:
            return self.data_dir.expanduser()
        base = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA")
        # Unlike Path's, this does not raise for a container's user that has no home.
        return Path(base or os.path.expanduser("~/.local/share")) / "altguard"  # noqa: PTH111

    @property
    def ledger(self) -> Location:
        if self.database_url:
            return Location.parse(self.database_url.get_secret_value())
        return Location(self.data_folder / "ledger.sqlite3")

    @property
    def overlays(self) -> list[Path]:
        return [each for each in (self.rules, *(app.rules for app in self.apps.values())) if each]

    def url_of(self, provider: str) -> str | None:
        url: str | None = getattr(self, f"{provider}_url")
        return url

    def key_of(self, provider: str) -> str | None:
        key: SecretStr | None = getattr(self, f"{provider}_api_key")
        return key.get_secret_value() if key else None

    @property
    def providers(self) -> tuple[str, ...]:
        """Those that requests may go to: the ones the operator named, or all if none is."""
        named = tuple(p for p in PROVIDERS if self.url_of(p) or self.describer == p)
        return named if named or self.describer else tuple(PROVIDERS)

    @property
    def chosen_describer(self) -> str:
        return self.describer or next((p for p in PROVIDERS if self.url_of(p)), "local")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
