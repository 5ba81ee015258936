"""A scripted model that speaks Anthropic's Messages API, and keeps what it was given to read."""

import json
import re
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

SUBAGENT_PROMPT = "You are the scripted subagent."
END_OF_TURN = []


@dataclass
class Call:
    name: str
    input: dict
    """A value may be a function of the model, for what depends on earlier results."""
    tool: str = "Bash"


def bash(name, command, **more):
    return Call(name, {"command": command, **more})


def subagent(name):
    return Call(name, {"description": name, "prompt": SUBAGENT_PROMPT, "run_in_background": False}, "Agent")


@dataclass
class Result:
    text: str
    is_error: bool
    added: str = ""
    """What fonn's settings hook has added to the last result of a step."""


class Model:
    """Each step is one call, or a list of calls that are made together."""

    def __init__(self, steps, subagent_steps=()):
        self.steps = list(steps)
        self.subagent_steps = list(subagent_steps)
        self.results = {}
        """By the name of the call."""
        self.messages = []
        """Everything else that was read, such as reminders and notices."""
        self.printed = ""
        """What the agent itself printed."""

    def __getitem__(self, name):
        return self.results[name]

    def about(self, name):
        return f"{self[name].text}\n{self[name].added}"

    def everything_read(self):
        return "\n".join([*self.messages, *(result.text for result in self.results.values())])

    def next_calls(self, request):
        last = None
        for message in request["messages"]:
            if message["role"] != "assistant":
                last = self._read(message["content"], last)
        steps = self.subagent_steps if SUBAGENT_PROMPT in json.dumps(request["messages"][0]) else self.steps
        step = steps.pop(0) if steps and request.get("tools") else END_OF_TURN
        return step if isinstance(step, list) else [step]

    def _read(self, content, last):
        for block in _blocks(content):
            if block["type"] == "tool_result":
                text = "\n".join(part.get("text", f"<{part['type']}>") for part in _blocks(block["content"]))
                result = Result(text, bool(block.get("is_error")))
                last = self.results.setdefault(block["tool_use_id"].removeprefix("toolu_"), result)
            elif block["type"] == "text" and block["text"] not in self.messages:
                self.messages.append(block["text"])
                if added := re.search(r"(?s)additional context: (\[fonn: .*--grep RE\])", block["text"]):
                    last.added = added[1]
        return last


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith("/messages"):
            self.send_error(404)
            return
        events = _events(request, self.server.model)
        data = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _events(request, model):
    calls = model.next_calls(request)
    message = {"id": f"msg_{calls[0].name if calls else len(model.results)}", "type": "message", "role": "assistant"}
    message |= {"model": request["model"], "content": [], "usage": {"input_tokens": 10, "output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    blocks = [_tool_use(call, model) for call in calls]
    words = ({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})
    for index, (block, delta) in enumerate(blocks or [words]):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 1}}
    yield {"type": "message_stop"}


def _tool_use(call, model):
    arguments = {key: value(model) if callable(value) else value for key, value in call.input.items()}
    block = {"type": "tool_use", "id": f"toolu_{call.name}", "name": call.tool, "input": {}}
    return block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
