"""Every test gets a temporary HOME and an environment without the variables of fonn or any agent."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from fonn import hosts
from fonn.system import WINDOWS

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

OPT_IN = ("agent", "browser", "tools", "packaging")
INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTEST_CURRENT_TEST")
if WINDOWS:
    INHERITED += ("COMSPEC", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP")
    collect_ignore = ["run/test_run.py"]


def pytest_addoption(parser):
    parser.addoption("--update-goldens", action="store_true", help="rewrite the .golden files in tests/cases")
    parser.addoption("--all", action="store_true", help=f"also run the tests marked {', '.join(OPT_IN)}")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: cannot apply on Windows, and is deselected there")
    config.addinivalue_line("markers", "windows: applies only on Windows, and is deselected elsewhere")


def pytest_make_parametrize_id(val):
    """pytest keeps a test's id in a variable, whose length Windows limits."""
    if isinstance(val, str | bytes) and len(val) > 200:
        return f"{val[:30]!a} and more"
    return None


def pytest_collection_modifyitems(config, items):
    """Tests that need other programs run with --all or -m. They never skip: a missing program fails them."""
    unwanted = {"posix" if WINDOWS else "windows"}
    if not config.getoption("--all") and not config.getoption("markexpr"):
        unwanted.update(OPT_IN)
    kept, left_out = [], []
    for item in items:
        if unwanted.isdisjoint(marker.name for marker in item.iter_markers()):
            kept.append(item)
        else:
            left_out.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.fixture(scope="session")
def path_without_agents(tmp_path_factory):
    """The PATH, with each folder that holds an agent replaced by links to its other programs.

    `install` and `doctor` ask an agent for its version, and must not start the developer's own.
    """
    agents = {hosts.load(name).program for name in hosts.NAMES}
    folders = []
    for folder in os.get_exec_path():
        if any(shutil.which(agent, path=folder) for agent in agents):
            links = tmp_path_factory.mktemp("bin")
            for program in Path(folder).absolute().iterdir():
                if program.stem not in agents:
                    (links / program.name).symlink_to(program)
            folder = str(links)
        folders.append(folder)
    return os.pathsep.join(folders)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, path_without_agents):
    for name in list(os.environ):
        # TEST_* variables say where the agents and tools under test are installed.
        if name not in INHERITED and not name.startswith(("TEST_", "WINE")):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", path_without_agents)
    if WINDOWS:
        monkeypatch.setenv("USERPROFILE", str(folder))
    return folder
