"""Installing fonn as users do, outside the checkout. TEST_PYTHONS lists more Pythons to try, as PATH lists folders."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from install.building import INSTALLER_ENV, pip, repository, run, with_pip
from support import ROOT, footer_id

from fonn import hosts

pytestmark = pytest.mark.packaging

TOOLS = Path(sys.executable).parent
PYTHONS = [sys.executable, *filter(None, os.environ.get("TEST_PYTHONS", "").split(os.pathsep))]
SAMPLE = (ROOT / "fonn" / "samples" / "pytest.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A wheel and a git URL."""
    folder = tmp_path_factory.mktemp("source")
    repo = repository(folder / "repo")
    pip("wheel", "--no-deps", "-w", folder, repo)
    return {"wheel": next(folder.glob("fonn-*.whl")), "git": f"git+{repo.as_uri()}"}


def with_pipx(source, folder):
    places = {f"PIPX_{name}": str(folder / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    run(TOOLS / "pipx", "install", source, env=INSTALLER_ENV | places, cwd=folder.parent)
    return folder / "BIN_DIR" / "fonn"


def with_uv(source, folder):
    places = {f"UV_TOOL_{name}": str(folder / name) for name in ("DIR", "BIN_DIR")}
    run(
        TOOLS / "uv",
        "tool",
        "install",
        "--python",
        sys.executable,
        source,
        env=INSTALLER_ENV | places,
        cwd=folder.parent,
    )
    return folder / "BIN_DIR" / "fonn"


def hooked(home):
    """What the model reads of the sample, by way of the installed hook, with no fonn on the PATH."""
    command = json.loads((home / ".claude" / "settings.json").read_text())["hooks"]["PostToolUse"][0]["hooks"][0]
    claude = hosts.load("claude")
    payload = json.dumps(claude.sample(SAMPLE, "pytest -v", str(home)))
    reply = run("sh", "-c", command["command"], stdin=payload, env={"HOME": str(home), "PATH": os.defpath}, cwd=home)
    return claude.delivered(json.loads(reply)) if reply else SAMPLE


def assert_works(fonn, home):
    for name in ("claude", "hermes", "opencode"):
        run(fonn, "install", name, "--yes", cwd=home)
    run(fonn, "doctor", cwd=home)
    footer = hooked(home).splitlines()[-1]
    assert run("sh", "-c", footer.partition("Original: ")[2].partition(", optionally")[0], cwd=home) == SAMPLE
    assert run(fonn, "show", footer_id(run(fonn, "filter", stdin=SAMPLE, cwd=home)), cwd=home) == SAMPLE
    with subprocess.Popen([fonn, "ui", "--port", "0", "--no-open"], stdout=subprocess.PIPE, text=True, cwd=home) as ui:
        try:
            address = next(word for line in ui.stdout for word in line.split() if word.startswith("http://127.0.0.1"))
            assert b"<title>fonn" in urllib.request.urlopen(address).read()
        finally:
            ui.terminate()


@pytest.mark.parametrize("kind", ["wheel", "git"])
@pytest.mark.parametrize("install", [with_pip, with_pipx, with_uv])
def test_each_installer(install, kind, sources, tmp_path, home):
    assert_works(install(sources[kind], tmp_path / "tools"), home)


@pytest.mark.parametrize("python", PYTHONS)
def test_each_python_in_a_path_with_spaces_and_quotes(python, sources, tmp_path, home):
    assert_works(with_pip(sources["wheel"], tmp_path / "my dev's tools", python), home)


def test_an_upgraded_moved_and_removed_install(sources, tmp_path, home):
    first = with_pip(sources["wheel"], tmp_path / "first")
    run(first, "install", "claude", "--yes")
    output_id = footer_id(hooked(home))

    # A newer Python keeps its packages in another folder, so the hook's quick entry is gone.
    (entry,) = tmp_path.glob("first/lib/*/site-packages/fonn")
    (tmp_path / "elsewhere").mkdir()
    entry.rename(tmp_path / "elsewhere" / "fonn")
    entry.with_name("moved.pth").write_text(str(tmp_path / "elsewhere"))
    assert hooked(home) != SAMPLE

    shutil.rmtree(tmp_path / "first")
    assert hooked(home) == SAMPLE

    second = with_pip(sources["wheel"], tmp_path / "second")
    run(second, "install", "claude", "--yes")
    assert f"{tmp_path}/first" not in (home / ".claude" / "settings.json").read_text()
    assert (hooked(home) != SAMPLE, run(second, "show", output_id)) == (True, SAMPLE)
