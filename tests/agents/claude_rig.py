"""The real Claude Code in a home of its own, with the scripted model as its only contact."""

import json
import subprocess
import tempfile

from agents import isolation
from agents.claude_model import Handler, Model
from support import FONN

_VARIABLES = {
    "ANTHROPIC_BASE_URL": isolation.URL,
    "ANTHROPIC_API_KEY": "dummy",
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
}

# `noisy STATUS [LINES] [SECONDS]`: output that folds, a summary, and a wait before the end.
_NOISY = """echo start of the run
yes waiting for the database to come up | head -n "${2:-200}"
echo "summary of run $1" >&2
sleep "${3:-0}"
exit "$1"
"""


def hook(command):
    return [{"hooks": [{"type": "command", "command": command}]}]


class Rig:
    def __init__(self, folder, settings=None, **variables):
        self.home = folder / "home"
        self.project = self.home / "project"
        self.settings = self.home / ".claude" / "settings.json"
        for needed in (self.project / "sub", self.home / "bin", self.settings.parent):
            needed.mkdir(parents=True)
        self.settings.write_text(json.dumps(settings or {"permissions": {"allow": ["Bash"]}}))
        # The sandbox puts sockets there, whose paths may have only 108 bytes.
        self._temporary = tempfile.TemporaryDirectory(dir="/tmp")
        (self.home / "tmp").symlink_to(self._temporary.name)
        variables = _VARIABLES | {"TMPDIR": self._temporary.name} | variables
        self.env = isolation.environment(self.home, self.home / "bin", **variables)
        self.add_program("noisy", _NOISY)

    def fonn(self, *arguments):
        result = subprocess.run([FONN, *arguments], env=self.env, cwd=self.project, capture_output=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.decode()

    def install(self, *flags):
        self.fonn("install", "claude", "--yes", *flags)
        return self

    def hooks(self):
        return json.loads(self.settings.read_text())["hooks"]

    def set_hooks(self, **events):
        settings = json.loads(self.settings.read_text())
        self.settings.write_text(json.dumps(settings | {"hooks": settings.get("hooks", {}) | events}))

    def add_program(self, name, script):
        path = self.home / "bin" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def play(self, steps, subagent_steps=(), arguments=()):
        """Run one turn, and return the model with all that it read."""
        model = Model(steps, subagent_steps)
        claude = isolation.installed("node_modules/.bin/claude")
        argv = [claude, "-p", "Run the steps.", "--permission-mode", "default", *arguments]
        result = isolation.run(argv, env=self.env, cwd=self.project, handler=Handler, model=model)
        assert result.returncode == 0 and not model.steps and not model.subagent_steps, result.stdout
        return model
