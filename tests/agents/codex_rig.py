"""The real Codex in a home of its own, driven as `codex exec` or, where it must be able to ask, as its app server."""

import json
import subprocess
from contextlib import contextmanager

from agents import isolation
from agents.codex_model import Handler, Model
from support import FONN

# Codex lets every command write to /tmp, where the tests keep HOME. A user's home is not there.
CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "{isolation.URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[sandbox_workspace_write]
exclude_slash_tmp = true
"""


class Codex:
    def __init__(self, home, trusts_project=True):
        self.home = home
        self.project = home / "project"
        self.config = home / ".codex" / "config.toml"
        self.tools = home / "bin"
        self.env = isolation.environment(home, self.tools, isolation.installed("node_modules/.bin"), MOCK_KEY="dummy")
        self.write("project/.git/HEAD", "ref: refs/heads/main\n")
        # A login shell resets the PATH.
        self.write(".profile", f'PATH="{self.tools}:$PATH"\n')
        trust = f'\n[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n'
        self.write(".codex/config.toml", CONFIG + trust * trusts_project)

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755 if text.startswith("#!") else 0o644)

    def fonn(self, *arguments):
        return isolation.run([FONN, *arguments], env=self.env, cwd=self.project)

    def install(self, *flags):
        """Install fonn, then trust its hooks as the user does with /hooks."""
        done = self.fonn("install", "codex", "--yes", *flags)
        assert done.returncode == 0, done.stdout
        self.trust_hooks()

    def trust_hooks(self):
        with self._server() as server:
            hooks = server.call("hooks/list", cwds=[str(self.project)])["data"][0]["hooks"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            server.call("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")

    def exec(self, steps, *flags):
        model = Model(steps)
        done = isolation.run(
            ["codex", "exec", *flags, "go"], env=self.env, cwd=self.project, handler=Handler, model=model
        )
        assert done.returncode == 0 and not model.steps, done.stdout
        return model

    def converse(self, steps, answer="accept", **thread):
        """One turn with a user who gives `answer` to every question. Returns the model and the commands asked about."""
        model = Model(steps)
        with self._server(model, answer) as server:
            started = server.call("thread/start", cwd=str(self.project), **thread)
            server.call("turn/start", threadId=started["thread"]["id"], input=[{"type": "text", "text": "go"}])
            server.until(lambda message: message.get("method") == "turn/completed")
        assert not model.steps
        return model, server.asked

    @contextmanager
    def _server(self, model=None, answer=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        argv = ["timeout", "600", "codex", "app-server"]
        with isolation.started(argv, env=self.env, cwd=self.project, handler=Handler, model=model, **pipes) as process:
            server = _AppServer(process, answer)
            server.call(
                "initialize", clientInfo={"name": "test", "version": "1"}, capabilities={"experimentalApi": True}
            )
            server.send(method="initialized")
            yield server


class _AppServer:
    def __init__(self, process, answer):
        self.process = process
        self.answer = answer
        self.asked = []

    def send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def call(self, method, **params):
        self.send(id=method, method=method, params=params)
        response = self.until(lambda message: message.get("id") == method)
        assert "result" in response, response
        return response["result"]

    def until(self, is_awaited):
        for message in map(json.loads, self.process.stdout):
            if message.get("method", "").endswith("/requestApproval"):
                self.asked.append(message["params"]["command"])
                self.send(id=message["id"], result={"decision": self.answer})
            elif is_awaited(message):
                return message
        raise AssertionError("Codex ended before it answered")
