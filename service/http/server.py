"""Listen, serve HTTP/1.1 and HTTP/2, and stop gracefully."""

import asyncio
import logging
import math
import signal
import socket
import ssl
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.auto_zttp_impl import AutoZttpProtocol
from uvicorn.protocols.http.zttp_impl import ZttpProtocol

from service.capacity import memory
from service.config.errors import SettingsError
from service.http.app import create_app, create_status_app
from service.runtime import Runtime

# Longer than clients keep idle connections, so that they never reuse one as we close it.
_KEEP_ALIVE_SECONDS = 75
# Within the 30 seconds that Kubernetes gives a pod.
_DRAIN_SECONDS = 25
_TICKS_PER_SECOND = 10
_GIVE_BACK_SECONDS = 5
_MOST_SOCKETS = 65_536

log = logging.getLogger(__name__)


class _Listener(uvicorn.Server):
    def __init__(self, app: FastAPI, host: str, port: int, patience: float, **options: Any) -> None:
        config = uvicorn.Config(
            app,
            http="zttp",
            http2=True,  # the JavaScript AWS SDK speaks nothing else by default
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
            **options,
        )
        try:
            config.load()
        except (OSError, ssl.SSLError) as error:
            raise SettingsError(f"tls_cert and tls_key cannot be used: {error}") from None
        super().__init__(config)
        self.each_second: Callable[[], None] = lambda: None
        self._patience = patience
        self._waiting: dict[tuple[Any, object], float] = {}
        self.socket = _bind(host, port, patience)
        scheme, shown = "https" if config.is_ssl else "http", f"[{host}]" if ":" in host else host
        self.url = f"{scheme}://{shown}:{self.socket.getsockname()[1]}"

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_PER_SECOND == 0:
            self._close_slow_senders()
            self.each_second()
        if counter % (_GIVE_BACK_SECONDS * _TICKS_PER_SECOND) == 0:
            await asyncio.to_thread(memory.give_back)
        return await super().on_tick(counter)

    def _close_slow_senders(self) -> None:
        """uvicorn itself waits forever for the rest of a request's headers."""
        now = time.monotonic()
        waiting = filter(_awaits_headers, self.server_state.connections)
        # Keyed by its last request too, so that the clock restarts with each one.
        keys = [(each, getattr(each, "cycle", None)) for each in waiting]
        self._waiting = {key: self._waiting.get(key, now) for key in keys}
        for (connection, _), since in self._waiting.items():
            if now - since > self._patience:
                connection.transport.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Server handles them, for both listeners at once


class Server:
    """Binds its ports at once, so that a port in use is an error before anything starts."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        settings = runtime.settings
        tls = {"ssl_certfile": settings.tls_cert, "ssl_keyfile": settings.tls_key}
        self._main = _Listener(
            create_app(runtime), settings.host, settings.port, settings.body_timeout, **tls
        )
        self._status = None
        if settings.metrics_port is not None:
            host = settings.metrics_host or settings.host
            self._status = _Listener(
                create_status_app(runtime), host, settings.metrics_port, settings.body_timeout
            )
        self.url = self._main.url
        self.status_url = self._status.url if self._status else self.url

    async def serve(self) -> None:
        status = self._status
        task = asyncio.create_task(status.serve([status.socket])) if status else None
        try:
            await self._main.serve([self._main.socket])
        finally:
            if status and task:
                status.should_exit = True
                await task

    def stop(self) -> None:
        """Finish the calls in flight. Asked twice, stop at once."""
        self._runtime.is_ready = False
        self._main.force_exit = self._main.should_exit
        self._main.should_exit = True

    def run(self) -> None:
        """Serve until a signal says to stop."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stop())
        memory.settle()
        self._main.each_second = self._settle_if_idle
        self._announce()
        if sys.platform == "win32":
            asyncio.run(self.serve())
        else:
            import uvloop

            _set_limits()
            signal.signal(signal.SIGHUP, lambda *_: self._runtime.reloader.request())
            uvloop.run(self.serve())
        log.info("stopped")

    def _settle_if_idle(self) -> None:
        if not self._runtime.budget.used:
            memory.settle_imports(len(sys.modules))

    def _announce(self) -> None:
        settings = self._runtime.settings
        if settings.reports_only:
            log.info("listening on %s, with the page and the reports only", self.url)
            return
        facts = {
            "describer": settings.chosen_describer,
            "providers": settings.providers,
            "mode": settings.mode,
            "rules": self._runtime.policy.rules.version,
            "metrics": f"{self.status_url}/metrics",
        }
        log.info("listening on %s", self.url, extra=facts)
        if settings.chosen_describer != "local":
            return
        if find_spec("transformers") and find_spec("torch"):
            log.info("/v1/describe uses the local model, which loads at the first request")
        else:
            log.warning(
                "/v1/describe is off: no provider is configured, and no local model installed"
            )


def _awaits_headers(connection: object) -> bool:
    if not isinstance(connection, ZttpProtocol):
        return isinstance(connection, AutoZttpProtocol)  # HTTP/2 has an idle timer of its own
    is_serving = connection.cycle is not None and not connection.cycle.response_complete
    return not is_serving and connection.timeout_keep_alive_task is None


def _set_limits() -> None:
    import resource

    # A core dump would put every key, image and reply in memory into a file.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    # A call takes two sockets, and many systems start a process with room for only 1,024.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_SOCKETS if hard == resource.RLIM_INFINITY else min(hard, _MOST_SOCKETS)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _bind(host: str, port: int, patience: float) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise SettingsError(f"cannot listen on {host} port {port}: {cause}") from None
    # Accepted connections inherit this; without it each small write waits for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # And this: a client that stops reading, or whose host is gone, is not waited for.
        milliseconds = min(math.ceil(patience * 1000), 2**31 - 1)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
    return listener
