"""Every test gets a temporary HOME and an environment without the variables of fonn or any agent."""

import os

import pytest
from hypothesis import HealthCheck, settings

from fonn.system import WINDOWS

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

OPT_IN = ("agent", "browser", "tools", "packaging")
INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTEST_CURRENT_TEST")


def pytest_addoption(parser):
    parser.addoption("--update-goldens", action="store_true", help="rewrite the .golden files in tests/cases")
    parser.addoption("--all", action="store_true", help=f"also run the tests marked {', '.join(OPT_IN)}")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: cannot apply on Windows, and is deselected there")
    config.addinivalue_line("markers", "windows: applies only on Windows, and is deselected elsewhere")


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


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        # TEST_* variables say where the agents and tools under test are installed.
        if name not in INHERITED and not name.startswith("TEST_"):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    return folder
