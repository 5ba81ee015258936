"""Which of the module and the settings hooks is installed, and what `fonn doctor` says of it."""

import json
import os
from datetime import UTC, datetime

import pytest
from support import run_fonn

from fonn import hosts
from fonn.hosts import dispatcher
from fonn.hosts.claude import module_files
from fonn.install import changes
from fonn.install.plan import Setup
from fonn.settings import Settings

CURRENT = (2, 1, 358)


def install(version=CURRENT, settings=None, **choices):
    setup = Setup(settings or Settings(), agent_version=version, **choices)
    changes.to_install(hosts.load("claude").plan(setup)).apply()
    return setup


def routes(home):
    found = {"hooks"} if "hooks" in json.loads((home / ".claude/settings.json").read_bytes()) else set()
    return found | {"module"} if (home / ".claude/skills").exists() else found


def run_session(home, version, started):
    row = {"type": "user", "version": version, "cwd": str(home)}
    row["timestamp"] = datetime.fromtimestamp(started, UTC).isoformat().replace("+00:00", "Z")
    path = home / ".claude/projects/shop/session.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{"type": "queue-operation"}}\n{json.dumps(row)}\n', encoding="utf-8")


def problems(setup):
    return " ".join(problem.what for problem in hosts.load("claude").problems(setup))


@pytest.mark.parametrize(
    "choices",
    [
        {"version": (2, 1, 200)},
        {"version": None},
        {"hooks_only": True},
        pytest.param({"settings": Settings(rewrite=("claude",))}, marks=pytest.mark.posix),
    ],
    ids=["older", "unknown", "--hooks", "--rewrite"],
)
def test_installing_moves_from_one_route_to_the_other(home, choices):
    install(**choices)
    assert routes(home) == {"hooks"}
    install()
    assert routes(home) == {"hooks", "module"}
    install(**choices)
    assert routes(home) == {"hooks"}


def test_the_module_and_the_installer_agree_on_the_oldest_version():
    version = ".".join(map(str, module_files.OLDEST_VERSION))
    assert f'const OLDEST_VERSION = "{version}";' in module_files.texts(in_project=False)[module_files.MODULE]


def test_uninstall_takes_the_module_away(home):
    install()
    assert run_fonn("uninstall", "claude", "--yes").returncode == 0
    assert not (home / ".claude").exists()


def test_a_projects_module_stays_out_of_its_repository(tmp_path):
    install(project=tmp_path)
    assert "*" in (tmp_path / ".claude/skills/fonn/.gitignore").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(("version", "route"), [(CURRENT, "the hook module"), (None, "settings hooks")])
def test_doctor_names_the_route(version, route):
    install(version)
    finished = run_fonn("doctor")
    assert finished.returncode == 0 and f"route: {route}" in finished.stdout.decode()


def test_doctor_in_the_home_folder_takes_the_users_module_for_no_projects(home):
    install()
    finished = run_fonn("doctor", cwd=home)
    assert finished.returncode == 0 and b"(project)" not in finished.stdout


def test_doctor_judges_by_the_latest_session(home):
    def send(event, session):
        dispatcher.respond("claude", json.dumps({"hook_event_name": event, "session_id": session}).encode())

    def route():
        return next(hosts.load("claude").notes(setup))

    setup = install()
    installed = os.path.getmtime(home / ".claude/skills/fonn/module.json")
    run_session(home, "2.1.358", installed - 60)
    assert not problems(setup)
    send("FonnModuleStart", "earlier")
    run_session(home, "2.1.358", installed + 60)
    assert "ran none of fonn's hooks" in problems(setup)
    send("SessionStart", "session")
    assert not problems(setup) and "did not load the hook module" in route()
    send("FonnModuleStart", "session")
    assert not problems(setup) and route() == "route: the hook module"


def test_doctor_notices_that_an_old_version_runs(home):
    setup = install(hooks_only=True)
    run_session(home, "2.1.110", os.path.getmtime(home / ".claude/settings.json") + 60)
    assert "2.1.110, where fonn can shorten nothing" in problems(setup)


@pytest.mark.windows
@pytest.mark.parametrize("version", [CURRENT, None])
def test_on_windows_the_trap_and_the_rewrite_stay_off_and_say_so(home, version):
    setup = install(version, Settings(rewrite=("claude",)))
    assert any("trap and rewriting are off" in note for note in hosts.load("claude").plan(setup).notes)
    written = "".join(path.read_text(encoding="utf-8") for path in (home / ".claude").rglob("*.json"))
    assert "Bash|PowerShell" in written and not any(event in written for event in ("PreToolUse", "PostToolUseFailure"))
