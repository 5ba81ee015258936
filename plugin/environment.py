"""The plugin's own install of fonn: building it, and telling the user how that went.

This runs before fonn is installed, so it uses only the standard library. In the plugin's data folder it keeps:

    venv/         fonn and its dependencies
    module.json   how the hook module starts fonn. While it is missing, the module does nothing
    hook.sh       how the settings hooks start fonn. While it is missing, they do nothing
    built.json    how the last build ended
    build.log     what the last build printed
    told          the last thing that the user was told
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

OLDEST_CLAUDE_CODE = (2, 1, 121)
# A session waits this long for the build, which then goes on in the background.
PATIENCE_SECONDS = 30
_STEP_SECONDS = 600

_ROOT = Path(__file__).resolve().parent.parent
_SOURCES = ("pyproject.toml", "README.md", "LICENSE", "fonn", "adapters", "store")
# The trial also leaves bytecode for just the modules that a hook and `fonn show` need.
_TRY_AND_DESCRIBE = """
import json
from fonn.hosts.claude_plugin import tried_and_described
print(json.dumps(tried_and_described()))
"""


class BuildError(Exception):
    """The message is the cause, for the user."""


@dataclass
class Outcome:
    sources: str = ""
    """The digest of the sources that were built."""
    show_command: str = ""
    failure: str = ""
    seconds: float = 0


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.venv = folder / "venv"
        self.python = self.venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        self.launch_file = folder / "module.json"
        self.hook_file = folder / "hook.sh"
        self.log = folder / "build.log"
        self.sources = _digest_of_sources()

    def outcome(self) -> Outcome:
        """Of the last build of these sources. It is empty if none has ended."""
        try:
            outcome = Outcome(**json.loads((self.folder / "built.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return Outcome()
        return outcome if outcome.sources == self.sources else Outcome()

    def is_ready(self) -> bool:
        if not self.outcome().show_command or not self.launch_file.exists():
            return False
        # An upgrade of Python can leave a venv without its interpreter or its packages.
        try:
            return subprocess.run([self.python, "-I", "-c", "import fonn"], capture_output=True).returncode == 0
        except OSError:
            return False

    def build(self) -> None:
        # SQLite's lock works on every platform, and ends with its process. Sessions may start together.
        with closing(sqlite3.connect(self.folder / "build.lock", timeout=_STEP_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if self.is_ready():
                self._start_session()
                return
            started, outcome = time.monotonic(), Outcome(self.sources)
            self.withdraw()
            self.log.write_bytes(b"")
            try:
                self._install()
                described = json.loads(self._run(self.python, "-I", "-c", _TRY_AND_DESCRIBE))
                outcome.show_command = described["show_command"]
                _write(self.hook_file, described["hook"])
                self._start_session()
                _write(self.launch_file, described["module"])
            except (BuildError, OSError, ValueError) as error:
                outcome.failure = str(error)
            outcome.seconds = time.monotonic() - started
            _write(self.folder / "built.json", json.dumps(asdict(outcome)))

    def withdraw(self) -> None:
        self.launch_file.unlink(missing_ok=True)
        self.hook_file.unlink(missing_ok=True)

    def _start_session(self) -> None:
        """For the session that began this build, whose own SessionStart hook found no fonn."""
        variables = os.environ | {"CLAUDE_ENV_FILE": _late_env_file()}
        payload = {"hook_event_name": "SessionStart", "session_id": os.environ.get("CLAUDE_CODE_SESSION_ID")}
        subprocess.run(["sh", self.hook_file], input=json.dumps(payload).encode(), env=variables)

    def _install(self) -> None:
        # A build writes into its sources' folder, so it gets a copy.
        with tempfile.TemporaryDirectory(prefix="fonn-build-") as copy:
            for source in _source_files():
                target = Path(copy, source.relative_to(_ROOT))
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
            if uv := shutil.which("uv"):
                # Where uv fails, pip may still know of a mirror: uv does not read its settings.
                with suppress(BuildError):
                    shutil.rmtree(self.venv, ignore_errors=True)
                    self._run(uv, "venv", "--python", sys.executable, self.venv)
                    self._run(uv, "pip", "install", "--python", self.python, copy)
                    return
            self._run(sys.executable, "-I", "-m", "venv", "--clear", self.venv)
            self._run(self.python, "-I", "-m", "pip", "install", "--no-input", "--no-user", "--no-compile", copy)

    def _run(self, *argv: str | Path) -> str:
        """What the program printed on stdout."""
        variables = {"PIP_RETRIES": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", **os.environ, "NO_COLOR": "1"}
        variables.pop("PYTHONPATH", None)
        try:
            done = subprocess.run(
                argv, capture_output=True, encoding="utf-8", errors="replace", env=variables, timeout=_STEP_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise BuildError(f"{argv[0]} took over {_STEP_SECONDS} seconds") from None
        with self.log.open("a", encoding="utf-8") as log:
            log.write(f"$ {shlex.join(map(str, argv))}\n{done.stdout}{done.stderr}\n")
        if done.returncode != 0:
            raise BuildError(_cause_in(done.stdout + done.stderr) or f"{argv[0]} exited with {done.returncode}")
        return done.stdout


def start(environment: Environment) -> None:
    """What a new session does: build where that is due, and give the user any news."""
    # Claude Code's shell is not told where a plugin's data is, and bin/fonn needs to know.
    _before_each_command(f"export FONN_PLUGIN_DATA={shlex.quote(environment.folder.as_posix())}")
    if _claude_code_is_too_old():
        needed = ".".join(map(str, OLDEST_CLAUDE_CODE))
        _tell(environment, "too old", f"fonn's plugin needs Claude Code {needed} or later, so it is off. Upgrade it.")
        return
    if not environment.is_ready():
        _build_in_the_background(environment)
    outcome = environment.outcome()
    if outcome.failure:
        message = (
            f"fonn could not build its environment, so output is not shortened: {outcome.failure}\n"
            f"It tries again at each start. The whole log is {environment.log}"
        )
        _tell(environment, f"failed {environment.sources}", message)
    elif environment.launch_file.exists() and outcome.show_command:
        message = (
            "fonn is ready. To let Claude read originals without asking, add this allow rule with /permissions:\n"
            f"Bash({outcome.show_command}:*)\nFor your savings, run: {outcome.show_command.removesuffix('show')}stats"
        )
        _tell(environment, "ready", message)
    else:
        message = "fonn is still building its environment. Output is not shortened until that is done."
        _tell(environment, f"building {environment.sources}", message)


def _build_in_the_background(environment: Environment) -> None:
    # What an earlier version of the plugin built must not serve this one's module.
    environment.withdraw()
    late = shlex.quote(_late_env_file())
    _before_each_command(f"[ ! -r {late} ] || . {late}")
    last = environment.outcome()
    builder = subprocess.Popen(
        [sys.executable, "-I", "-B", __file__, "build", environment.folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    # A build that is slow to fail would otherwise hold up every session.
    if not last.failure or last.seconds < PATIENCE_SECONDS / 3:
        with suppress(subprocess.TimeoutExpired):
            builder.wait(PATIENCE_SECONDS)


def _claude_code_is_too_old() -> bool:
    found = re.match(r"claude-code[_/](\d+)[-.](\d+)[-.](\d+)", os.environ.get("AI_AGENT", ""))
    return found is not None and tuple(map(int, found.groups())) < OLDEST_CLAUDE_CODE


def _before_each_command(line: str) -> None:
    if env_file := os.environ.get("CLAUDE_ENV_FILE"):
        with open(env_file, "a", encoding="utf-8", newline="\n") as file:
            file.write(f"{line}\n")


def _late_env_file() -> str:
    """Claude Code reads its own file once, when the hook ends. A build may end later."""
    env_file = os.environ.get("CLAUDE_ENV_FILE", "")
    return env_file and f"{env_file}.late"


def _tell(environment: Environment, topic: str, message: str) -> None:
    """Show the user a message, unless the last one had the same topic. The model does not read it."""
    told = environment.folder / "told"
    if not told.exists() or told.read_text(encoding="utf-8") != topic:
        told.write_text(topic, encoding="utf-8")
        print(json.dumps({"systemMessage": message}))


def _cause_in(output: str) -> str:
    """pip names the cause in its first `ERROR:` line, venv at its start, and a traceback at its end."""
    if error := re.search(r"^ *ERROR: (.+)", output, re.MULTILINE):
        return error[1][:300]
    words = " ".join(output.split())
    return words[-300:] if "Traceback" in words else words[:300]


def _source_files() -> list[Path]:
    paths = (path for name in _SOURCES for path in (_ROOT / name, *(_ROOT / name).rglob("*")))
    return sorted(path for path in paths if path.is_file() and path.parent.name != "__pycache__")


def _digest_of_sources() -> str:
    digest = hashlib.sha256()
    for path in _source_files():
        digest.update(os.fsencode(path.relative_to(_ROOT)) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _write(path: Path, text: str) -> None:
    """A reader never sees half of it."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)


if __name__ == "__main__":
    action = {"start": start, "build": Environment.build}[sys.argv[1]]
    action(Environment(Path(sys.argv[2])))
