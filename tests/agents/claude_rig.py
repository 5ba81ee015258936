"""The real Claude Code in a home of its own, with the scripted model as its only contact."""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager

from agents import isolation
from agents.claude_model import Handler, Model
from support import FONN

_VARIABLES = {
    "ANTHROPIC_BASE_URL": isolation.URL,
    "ANTHROPIC_API_KEY": "dummy",
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
}

ROUTES = ("hooks", "module")
PINNED = "node_modules/.bin/claude"
OLDER = {
    "2.1.98": "claude-2.1.98/node_modules/.bin/claude",
    "2.1.110": "claude-2.1.110/node_modules/.bin/claude",
    "2.1.121": "claude-2.1.121/node_modules/.bin/claude",
}

# `noisy STATUS [LINES] [SECONDS]`: output that folds, a summary, and a wait before the end.
_NOISY = """echo start of the run
yes waiting for the database to come up | head -n "${2:-${LINES_OF_NOISE:-200}}"
echo "summary of run $1" >&2
sleep "${3:-0}"
exit "$1"
"""


def hook(command):
    return [{"hooks": [{"type": "command", "command": command}]}]


def footer_command(name):
    """For a call's input: the command in the footer that an earlier call got, on either route."""

    def found(model):
        footers = re.findall(r"^\[fonn: .*: (.+ show \w+), optionally", model.about(name), re.MULTILINE)
        return footers[-1] if footers else ""

    return found


class Rig:
    def __init__(self, folder, settings=None, route="hooks", **variables):
        self.route = route
        self.claude = isolation.installed(PINNED)
        self.home = folder / "home"
        self.project = self.home / "project"
        self.settings = self.home / ".claude" / "settings.json"
        self.module = self.home / ".claude" / "skills" / "fonn"
        for needed in (self.project / "sub", self.home / "bin", self.settings.parent):
            needed.mkdir(parents=True)
        self.settings.write_text(json.dumps(settings or {"permissions": {"allow": ["Bash"]}}))
        # The sandbox puts sockets there, whose paths may have only 108 bytes.
        self._temporary = tempfile.TemporaryDirectory(dir="/tmp")
        (self.home / "tmp").symlink_to(self._temporary.name)
        variables = _VARIABLES | {"TMPDIR": self._temporary.name} | variables
        self.env = isolation.environment(self.home, self.home / "bin", **variables)
        self.add_program("noisy", _NOISY)

    def fonn(self, *arguments, status=0):
        """With no network, as it may ask the Claude Code on the PATH for its version."""
        result = isolation.run([FONN, *arguments], env=self.env, cwd=self.project)
        assert result.returncode == status, result.stdout
        return result.stdout

    def put_on_path(self, claude):
        link = self.home / "bin" / "claude"
        link.unlink(missing_ok=True)
        link.symlink_to(claude)

    def install(self, *flags):
        """With no Claude Code to ask, the installer takes the settings hooks."""
        if self.route == "module":
            self.put_on_path(self.claude)
        self.fonn("install", "claude", "--yes", *flags)
        return self

    def start_fonn_through(self, script):
        """Make both routes start a shell script in Python's place. It gets Python's command as its arguments."""
        self.add_program("in_place_of_python", script)
        wrapper = str(self.home / "bin" / "in_place_of_python")
        if self.route == "module":
            launch = json.loads((self.module / "module.json").read_text())
            launch["commands"] = [[wrapper, *command] for command in launch["commands"]]
            (self.module / "module.json").write_text(json.dumps(launch))
        text = self.settings.read_text()
        for program in (sys.executable, FONN):
            text = text.replace(f" {program} ", f" {wrapper} {program} ")
        self.settings.write_text(text)

    def configure(self, text):
        config = self.home / ".config" / "fonn" / "config.toml"
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(text)
        return config

    def manage_plugins(self, *arguments):
        result = isolation.run([self.claude, "plugin", *arguments], env=self.env, cwd=self.project)
        assert result.returncode == 0, result.stdout

    def turn_modules_off(self):
        """As the rollout flag does, which Claude Code reads only if it may ask for a newer value."""
        del self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]
        flags = {"cachedGrowthBookFeatures": {"tengu_plugin_hooks_modules": False}}
        (self.home / ".claude.json").write_text(json.dumps(flags))

    def hooks(self):
        return json.loads(self.settings.read_text()).get("hooks", {})

    def set_hooks(self, **events):
        settings = json.loads(self.settings.read_text())
        self.settings.write_text(json.dumps(settings | {"hooks": settings.get("hooks", {}) | events}))

    def add_hooks(self, **events):
        self.set_hooks(**{event: self.hooks().get(event, []) + groups for event, groups in events.items()})

    def add_program(self, name, script):
        path = self.home / "bin" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def play(self, steps, subagent_steps=(), arguments=()):
        """Run one turn, and return the model with all that it read."""
        return self.run(Model(steps, subagent_steps), arguments)

    def run(self, model, arguments=()):
        argv = [self.claude, "-p", "Run the steps.", "--permission-mode", "default", *arguments]
        result = isolation.run(argv, env=self.env, cwd=self.project, handler=Handler, model=model)
        assert result.returncode == 0 and not model.steps and not model.subagent_steps, result.stdout
        model.printed = result.stdout
        return model

    @contextmanager
    def conversation(self, steps):
        """A session that is driven as the SDK drives one, so that it can be interrupted and asked to go on."""
        model = Model(steps)
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        argv = [self.claude, "-p", "--permission-mode", "default", "--permission-prompt-tool", "stdio", *streams]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with isolation.started(argv, env=self.env, cwd=self.project, handler=Handler, model=model, **pipes) as process:
            watchdog = threading.Timer(120, process.kill)
            watchdog.start()
            try:
                yield Conversation(process, model)
                process.communicate()
            finally:
                watchdog.cancel()


class Conversation:
    def __init__(self, process, model):
        self.process = process
        self.model = model

    def send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def prompt(self):
        self.send(type="user", message={"role": "user", "content": "Run the steps."})

    def interrupt(self):
        self.send(type="control_request", request_id="interrupt", request={"subtype": "interrupt"})
        self.wait_for("result")

    def wait_until(self, condition):
        while not condition() and self.process.poll() is None:
            time.sleep(0.1)

    def wait_for(self, kind):
        return next(message for message in map(json.loads, self.process.stdout) if message["type"] == kind)
