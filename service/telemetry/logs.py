"""JSON logs that cannot carry an image, prompt, reply or key."""

import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType

_STANDARD = frozenset(vars(logging.makeLogRecord({}))) | {"message", "color_message"}

log = logging.getLogger(__name__)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        if record.name.startswith("service."):
            entry["message"] = record.getMessage()
            entry |= {key: value for key, value in vars(record).items() if key not in _STANDARD}
        else:
            # Libraries put bodies and headers into their messages, so we give only the place.
            entry["message"] = f"logged at {Path(record.pathname).name}:{record.lineno}"
        if record.exc_info and record.exc_info[0]:
            # An exception's text may quote what it choked on.
            entry["exception"] = record.exc_info[0].__name__
            entry["stack"] = [
                f"{Path(frame.filename).name}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(record.exc_info[2])
            ]
        return json.dumps(entry, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("service").setLevel(level.upper())
    # Python's own last resorts print an exception's text, or a record's arguments.
    logging.raiseExceptions = False
    sys.excepthook = _log_crash
    threading.excepthook = lambda c: _log_crash(c.exc_type, c.exc_value, c.exc_traceback)
    sys.unraisablehook = lambda c: _log_crash(c.exc_type, c.exc_value, c.exc_traceback)


def _log_crash(
    kind: type[BaseException], error: BaseException | None, stack: TracebackType | None
) -> None:
    log.error("an exception was not caught", exc_info=(kind, error or BaseException(), stack))
