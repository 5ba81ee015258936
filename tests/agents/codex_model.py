"""A scripted model for Codex: the Responses API, answering each request with the next step."""

import json
import re
from http.server import BaseHTTPRequestHandler


def direct(name, command, **options):
    """A call of the shell tool, as a model makes it when code mode is off."""
    return _function(name, "exec_command", {"cmd": command, **options})


def poll(name):
    """Wait for more output from the last command that was left running."""

    def step(model):
        session = re.findall(r"session ID (\d+)", json.dumps(model.read))[-1]
        return _function(name, "write_stdin", {"session_id": int(session), "chars": "", "yield_time_ms": 120_000})

    return step


def script(name, source):
    return {"type": "custom_tool_call", "call_id": f"call_{name}", "name": "exec", "input": source}


def scripted(name, command, **options):
    """A call in code mode. The script waits for the command's end, and prints every result as JSON."""
    return script(
        name,
        f"""// @exec: {{"yield_time_ms": 300000, "max_output_tokens": 50000}}
        const results = [await tools.exec_command({json.dumps({"cmd": command, **options})})];
        while (results.at(-1).exit_code === undefined)
            results.push(await tools.write_stdin({{session_id: results[0].session_id, chars: ""}}));
        text(results);""",
    )


def _function(name, tool, arguments):
    return {"type": "function_call", "call_id": f"call_{name}", "name": tool, "arguments": json.dumps(arguments)}


class Model:
    def __init__(self, steps):
        self.steps = list(steps)
        self.read = {}
        """What came back for each step, by its name."""

    def results(self, name):
        """What the script of a `scripted` step got from Codex."""
        return json.loads(self.read[name].partition("Output:\n")[2])

    def output(self, name):
        return "".join(result["output"] for result in self.results(name))

    def answer(self, request):
        for item in request["input"]:
            if item.get("type") in ("function_call_output", "custom_tool_call_output"):
                output = item["output"]
                text = output if isinstance(output, str) else "".join(part["text"] for part in output)
                self.read[item["call_id"].removeprefix("call_")] = text
        if not self.steps:
            return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        step = self.steps.pop(0)
        return step(self) if callable(step) else step


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
        events = [
            {"type": "response.created", "response": {"id": "response"}},
            {"type": "response.output_item.done", "item": self.server.model.answer(request)},
            {"type": "response.completed", "response": {"id": "response", "usage": usage}},
        ]
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
