"""The plugin, installed from a copy of this repository by the real Claude Code. Its builds use local wheels."""

import json
import os
import re
import sys
import tomllib
from pathlib import Path

import pytest
from agents import isolation
from agents.claude_model import bash
from agents.claude_rig import OLDER, Rig, footer_command, hook
from install.building import commit, pip, repository
from support import ROOT

pytestmark = pytest.mark.agent

UV = Path(sys.executable).with_name("uv")
STREAM = ("--output-format", "stream-json", "--verbose")


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    pip("wheel", "-w", folder, *project["project"]["dependencies"], *project["build-system"]["requires"])
    return folder


class Plugin(Rig):
    def __init__(self, folder, wheels, allow=("Bash",)):
        super().__init__(folder, {"permissions": {"allow": list(allow)}}, PIP_NO_INDEX="1", UV_OFFLINE="1")
        self.find_packages_in(wheels)
        self.data = self.home / ".claude" / "plugins" / "data" / "fonn-fonn"
        self.repository = repository(folder / "repository")
        self.add_program("python3", f'exec {os.path.realpath(sys.executable)} "$@"')
        self.put_on_path(self.claude)
        self.manage_plugins("marketplace", "add", self.repository)
        self.manage_plugins("install", "fonn@fonn")

    def find_packages_in(self, folder):
        self.env |= {"PIP_FIND_LINKS": str(folder), "UV_FIND_LINKS": str(folder)}

    def session(self, *steps):
        """The model, and what the user was told."""
        model = self.play(steps, arguments=STREAM)
        events = [json.loads(line) for line in model.printed.splitlines() if line.startswith("{")]
        answers = [event["stdout"] for event in events if event.get("subtype") == "hook_response" and event["stdout"]]
        return model, "\n".join(filter(None, (json.loads(answer).get("systemMessage") for answer in answers)))


def until_built(rig, file="module.json"):
    """On a busy machine a build may outlast the session's patience."""
    wait = f"for turn in $(seq 500); do [ -e '{rig.data}/{file}' ] && break; sleep 0.2; done"
    return bash("built", wait)


def assert_shortened_failure(result):
    assert result.is_error and result.text.startswith("Exit code 3\n") and "summary of run 3" in result.text
    assert result.text.count("[fonn: shortened") == 1 and len(result.text) < 1_000


def assert_native_failure(result):
    assert result.is_error and result.text.startswith("Exit code 3\n") and "fonn" not in result.text


def test_from_the_first_start_through_an_upgrade_to_the_removal(tmp_path, wheels):
    rig = Plugin(tmp_path / "Jo Li", wheels)
    (rig.home / "bin" / "uv").symlink_to(UV)
    rig.manage_plugins("validate", rig.repository)
    rig.add_program("pytest", "noisy 3")
    model, told = rig.session(
        until_built(rig),
        bash("failing", "noisy 3 2000"),
        bash("passing", "noisy 0"),
        bash("show", footer_command("passing")),
        bash("piped", "pytest 2>&1 | tail -1"),
        bash("list", "fonn list"),
        bash("doctor", "fonn doctor"),
    )
    assert_shortened_failure(model["failing"])
    assert model["show"].text.count("waiting for the database") == 200
    assert model["piped"].text.startswith("summary of run 3\n[fonn: pytest exited 3 before the pipe")
    assert "noisy 3 2000" in model["list"].text
    assert "ok       claude (plugin)" in model["doctor"].text and not model["doctor"].is_error
    assert "\nuv = " in (rig.data / "venv" / "pyvenv.cfg").read_text()
    told += rig.session()[1]
    (rule,) = re.findall(r"Bash\(.*:\*\)", told)
    assert "fonn is ready" not in model.everything_read()

    # The rule that the user was told is the one that is needed, and it outlasts an upgrade.
    def allow(*rules):
        settings = json.loads(rig.settings.read_text())
        rig.settings.write_text(json.dumps(settings | {"permissions": {"allow": ["Bash(noisy:*)", *rules]}}))

    allow()
    model, told = rig.session(bash("passing", "noisy 0"), bash("show", footer_command("passing")))
    assert model["show"].is_error and told == ""
    assert rule in rig.fonn("doctor")

    allow("Bash")
    version = rig.repository / "fonn" / "__init__.py"
    version.write_text(re.sub(r'__version__ = ".*"', '__version__ = "99.0"', version.read_text()))
    manifest = rig.repository / ".claude-plugin" / "plugin.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": "99.0.0"}))
    commit(rig.repository)
    rig.manage_plugins("marketplace", "update", "fonn")
    rig.manage_plugins("update", "fonn@fonn")
    model, _ = rig.session(until_built(rig), bash("version", "fonn --version"), bash("failing", "noisy 3 2000"))
    assert "99.0" in model["version"].text
    assert_shortened_failure(model["failing"])
    allow(rule)
    model, _ = rig.session(bash("passing", "noisy 0"), bash("show", footer_command("passing")))
    assert model["show"].text.count("waiting for the database") == 200

    for route in ([], ["--hooks"]):
        rig.install(*route)
        archived = len(json.loads(rig.fonn("list", "--json")))
        assert_shortened_failure(rig.session(bash("failing", "noisy 3 2000"))[0]["failing"])
        assert len(json.loads(rig.fonn("list", "--json"))) == archived + 1

    assert "claude plugin uninstall fonn@fonn" in rig.fonn("uninstall", "--all", "--yes")
    rig.manage_plugins("uninstall", "fonn@fonn")
    assert_native_failure(rig.session(bash("failing", "noisy 3 2000"))[0]["failing"])
    assert not rig.data.exists()


def test_a_failed_build_is_told_once_and_tried_again_with_pip(tmp_path, wheels):
    rig = Plugin(tmp_path, wheels)
    rig.find_packages_in(tmp_path)
    model, told = rig.session(
        until_built(rig, "built.json"), bash("failing", "noisy 3 2000"), bash("stats", "fonn stats")
    )
    assert_native_failure(model["failing"])
    assert "has not built its environment" in model["stats"].text
    assert "could not be built" in rig.fonn("doctor", status=1)
    told += rig.session()[1]
    assert told.count("could not build") == 1 and "setuptools" in told

    rig.find_packages_in(wheels)
    assert_shortened_failure(rig.session(until_built(rig), bash("failing", "noisy 3 2000"))[0]["failing"])


def test_a_slow_build_holds_nothing_up_and_is_taken_up_once_it_ends(tmp_path, wheels):
    rig = Plugin(tmp_path, wheels)
    rig.add_program("uv", f'until [ -e ~/go ]; do sleep 0.2; done; exec {UV} "$@"')
    model, told = rig.session(
        bash("before", "noisy 3 2000"), bash("go", "touch ~/go"), until_built(rig), bash("after", "noisy 3 2000")
    )
    assert "still building" in told
    assert_native_failure(model["before"])
    assert_shortened_failure(model["after"])


def test_without_python_the_user_is_told_once(tmp_path, wheels):
    rig = Plugin(tmp_path, wheels)
    for name in ("python", "python3", *(f"python3.{minor}" for minor in range(11, 16))):
        rig.add_program(name, "exit 1")
    model, told = rig.session(bash("failing", "noisy 3 2000"))
    assert_native_failure(model["failing"])
    assert "needs Python 3.11" in told and rig.session()[1] == ""


def test_settings_hooks_take_over_once_and_stand_back_for_a_redactor(tmp_path, wheels):
    rig = Plugin(tmp_path, wheels)
    (rig.home / "bin" / "uv").symlink_to(UV)
    rig.turn_modules_off()
    # The build's own trial must get past this hook.
    rig.add_hooks(PostToolUse=hook("cat >/dev/null"))
    steps = [bash("passing", "noisy 0"), bash("failing", "noisy 3 2000")]
    model, told = rig.session(until_built(rig), *steps)
    assert "[fonn" not in model.everything_read() and "could not" not in told
    rig.configure('harmless_hooks = ["cat >/dev/null"]')

    def assert_served(archived):
        model = rig.session(*steps)[0]
        assert "[fonn: shortened" in model["passing"].text and model.everything_read().count("summary of run 3") == 1
        assert len(json.loads(rig.fonn("list", "--json"))) == archived

    assert_served(2)
    assert "did not load the hook module" in " ".join(rig.fonn("doctor").split())
    rig.claude = isolation.installed(OLDER["2.1.121"])
    assert_served(4)
    rig.install("--hooks")
    assert_served(6)
