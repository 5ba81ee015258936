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
    """A conversation whose prompt holds `SCRIPT:name` gets that script's calls, one in each turn.

    A list in a script holds the calls of one turn.
    """

    def __init__(self, **scripts):
        self.scripts = scripts
        self.read = {}
        self._turns = dict.fromkeys(scripts, 0)
        self._lock = threading.Lock()

    def next_calls(self, request):
        """The id, tool and arguments of each call that answers a request. There are none for plain text."""
        messages = request.get("messages") or request.get("contents") or []
        named = re.search(r"SCRIPT:(\w+)", json.dumps([message for message in messages if message["role"] == "user"]))
        # Requests without tools ask for a title or a summary.
        if not named or not request.get("tools"):
            return []
        with self._lock:
            steps, turn = self.scripts[named[1]], self._turns[named[1]]
            self._turns[named[1]] += 1
            if 0 < turn <= len(steps):
                names = [call.name for call in calls_in([steps[turn - 1]])]
                self.read.update(zip(names, _results(messages)[-len(names) :], strict=False))
            calls = []
            for number, call in enumerate(calls_in(steps[turn : turn + 1])):
                arguments = call.arguments(self.read) if callable(call.arguments) else call.arguments
                calls.append((f"call_{named[1]}_{turn}_{number}", call.tool, arguments))
            return calls


def calls_in(steps):
    return [call for step in steps for call in (step if isinstance(step, list) else [step])]


def _results(messages):
    """Strings from chat completions; from Gemini, `{"output": ...}` or `{"error": ...}`."""
    parts = [part for message in messages for part in message.get("parts", [])]
    from_gemini = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    return from_gemini or [message["content"] for message in messages if message["role"] == "tool"]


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
        calls = self.server.model.next_calls(request)
        parts = [{"functionCall": {"name": tool, "args": arguments}} for _, tool, arguments in calls]
        answer = {
            "candidates": [
                {"content": {"role": "model", "parts": parts or [{"text": "done"}]}, "finishReason": "STOP"}
            ],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 105},
        }
        if ":stream" in self.path:
            self._send_events(json.dumps(answer))
        else:
            self._send_json(answer)

    def _answer_as_openai(self, request):
        calls = self.server.model.next_calls(request)
        message = {"role": "assistant", "content": None if calls else "done"}
        for index, (key, tool, arguments) in enumerate(calls):
            function = {"name": tool, "arguments": json.dumps(arguments)}
            call = {"index": index, "id": key, "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call)
        usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
        answer = {"id": "mock", "created": 0, "model": "mock", "usage": usage}
        choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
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
