"""A scripted model that speaks OpenAI's chat completions and Gemini's generateContent."""

import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler


@dataclass
class Call:
    """A tool call for the model to make. What it then reads is kept under `name`."""

    name: str
    tool: str
    arguments: dict | Callable[[dict], dict]
    """A function gets what has been read so far, and runs just before the call is made."""


class Model:
    """A conversation whose prompt holds `SCRIPT:name` gets that script's calls, one in each turn."""

    def __init__(self, **scripts):
        self.scripts = scripts
        self.read = {}
        self._turns = dict.fromkeys(scripts, 0)
        self._lock = threading.Lock()

    def next_call(self, request):
        """The id, tool and arguments of the call that answers a request, or None for plain text."""
        messages = request.get("messages") or request.get("contents") or []
        named = re.search(r"SCRIPT:(\w+)", json.dumps([message for message in messages if message["role"] == "user"]))
        # Requests without tools ask for a title or a summary.
        if not named or not request.get("tools"):
            return None
        with self._lock:
            calls, turn = self.scripts[named[1]], self._turns[named[1]]
            self._turns[named[1]] += 1
            if 0 < turn <= len(calls):
                self.read[calls[turn - 1].name] = _last_result(messages)
            if turn >= len(calls):
                return None
            call = calls[turn]
            arguments = call.arguments(self.read) if callable(call.arguments) else call.arguments
            return f"call_{named[1]}_{turn}", call.tool, arguments


def _last_result(messages):
    """A string from chat completions; from Gemini, `{"output": ...}` or `{"error": ...}`."""
    for message in reversed(messages):
        if message["role"] == "tool":
            return message["content"]
        for part in message.get("parts", []):
            if "functionResponse" in part:
                return part["functionResponse"]["response"]
    return None


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.path.endswith("/v1/models"):
            self._send_json({"object": "list", "data": [{"id": "mock", "context_length": 1_000_000}]})
        else:
            self._send_json({}, 404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if ":countTokens" in self.path:
            self._send_json({"totalTokens": 100})
        elif "generatecontent" in self.path.lower():
            self._answer_as_gemini(json.loads(body))
        elif self.path.endswith("/chat/completions"):
            self._answer_as_openai(json.loads(body))
        else:
            self._send_json({}, 404)

    def _answer_as_gemini(self, request):
        call = self.server.model.next_call(request)
        part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": "done"}
        answer = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 105},
        }
        if ":stream" in self.path:
            self._send_events(json.dumps(answer))
        else:
            self._send_json(answer)

    def _answer_as_openai(self, request):
        call = self.server.model.next_call(request)
        message = {"role": "assistant", "content": None if call else "done"}
        if call:
            function = {"name": call[1], "arguments": json.dumps(call[2])}
            message["tool_calls"] = [{"index": 0, "id": call[0], "type": "function", "function": function}]
        usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
        answer = {"id": "mock", "created": 0, "model": "mock", "usage": usage}
        choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
        if request.get("stream"):
            chunk = answer | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            self._send_events(json.dumps(chunk), "[DONE]")
        else:
            self._send_json(answer | {"object": "chat.completion", "choices": [choice | {"message": message}]})

    def _send_json(self, value, status=200):
        self._send(status, "application/json", json.dumps(value))

    def _send_events(self, *events):
        self._send(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
