"""A small learned model that marks labels in any English words. It measures and never edits."""

import os

# Unless this is set before its import, ONNX Runtime writes a device id and reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
