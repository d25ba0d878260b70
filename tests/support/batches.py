"""The providers' batch services, for the fake provider. A batch ends as soon as it is made."""

import email
import json
import re

from aiohttp import web

from tests.support import wire


def lines(items):
    return b"".join(map(wire.json_line, items))


class FakeBatches:
    def __init__(self, provider):
        self._provider = provider
        self.requests = []
        """The lines of the last batch, as they arrived."""
        self.edit_results = lambda results: results
        self._upload, self._declared_size, self._is_inline = b"", None, False
        provider.handler = self._handle

    def _handle(self, request, body):
        path = request.path
        if "/messages/batches" in path:
            return self._anthropic(path, body)
        if "x-goog-api-key" in request.headers or path.startswith("/upload/"):
            return self._gemini(request, body)
        return self._openai(request, body)

    def _results(self, result_for):
        return web.Response(body=lines(self.edit_results(list(map(result_for, self.requests)))))

    def _anthropic(self, path, body):
        if path.endswith("/results"):
            result = {"type": "succeeded", "message": wire.anthropic_message(self._provider.blocks)}
            return self._results(lambda line: {"custom_id": line["custom_id"], "result": result})
        self.requests = json.loads(body)["requests"] if body else self.requests
        url = f"{self._provider.url}/v1/messages/batches/b1/results"
        batch = {
            "id": "b1",
            "type": "message_batch",
            "processing_status": "ended",
            "results_url": url,
        }
        is_list = path.endswith("/batches") and not body
        return web.json_response({"data": [batch], "has_more": False} if is_list else batch)

    def _openai(self, request, body):
        def result_for(line):
            reply = wire.response if line["url"].endswith("responses") else wire.chat_completion
            response = {"status_code": 200, "body": reply(self._provider.blocks)}
            return {"id": "r", "custom_id": line["custom_id"], "response": response, "error": None}

        if request.path.endswith("/content"):
            return self._results(result_for)
        if request.path.endswith("/files"):
            head = f"content-type: {request.headers['content-type']}\r\n\r\n".encode()
            (file,) = (
                part for part in email.message_from_bytes(head + body).walk() if part.get_filename()
            )
            self.requests = list(map(json.loads, file.get_payload(decode=True).splitlines()))
            return web.json_response({"id": "file-in"})
        return web.json_response({"id": "b1", "status": "completed", "output_file_id": "file-out"})

    def _gemini(self, request, body):
        reply, path = wire.gemini_response(self._provider.blocks), request.path
        if path.startswith("/upload/"):
            return self._gemini_upload(request, body)
        if path.startswith("/download/"):
            return self._results(lambda line: {"key": line["key"], "response": reply})
        if path.endswith(":download"):
            location = f"{self._provider.url}/download{request.path_qs}"
            return web.Response(status=302, headers={"location": location})
        if body:
            inline = json.loads(body)["batch"]["inputConfig"].get("requests")
            self._is_inline, self.requests = (
                bool(inline),
                inline["requests"] if inline else self.requests,
            )
        results = {"inlinedResponses": [{"response": reply} for _ in self.requests]}
        output = (
            {"inlinedResponses": results} if self._is_inline else {"responsesFile": "files/out"}
        )
        done = {
            "metadata": {"state": "BATCH_STATE_SUCCEEDED", "output": output},
            "response": output,
        }
        return web.json_response({"name": "batches/b1"} | ({} if body else done))

    def _gemini_upload(self, request, body):
        """Like Google's, it holds an upload to the size and offsets that were declared."""
        headers = request.headers
        if headers["x-goog-upload-command"] == "start":
            in_body = re.search(rb"size_?bytes\D+(\d+)", body, re.IGNORECASE)
            size = headers.get("x-goog-upload-header-content-length") or (in_body and in_body[1])
            self._upload, self._declared_size = b"", size and int(size)
            url = f"{self._provider.url}{request.path}?upload_id=u1"
            return web.Response(
                headers={"x-goog-upload-url": url, "x-goog-upload-status": "active"}
            )
        is_in_order = int(headers["x-goog-upload-offset"]) == len(self._upload)
        self._upload += body
        if is_in_order and "finalize" not in headers["x-goog-upload-command"]:
            return web.Response(headers={"x-goog-upload-status": "active"})
        status = 200 if is_in_order and self._declared_size in (None, len(self._upload)) else 400
        if self._upload.startswith(b"{"):
            self.requests = list(map(json.loads, self._upload.splitlines()))
        file = {"file": {"name": "files/in", "sizeBytes": len(self._upload)}}
        return web.json_response(file, status=status, headers={"x-goog-upload-status": "final"})
