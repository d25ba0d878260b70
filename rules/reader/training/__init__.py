"""Rebuilds the reader in ../weights. docs/reader.md gives the command."""

import guard.reader  # noqa: F401  It turns off ONNX Runtime's telemetry, so it must come first.
