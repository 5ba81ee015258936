"""Building fonn from this checkout and installing it elsewhere, for the tests of packaging and of the plugin."""

import os
import shutil
import subprocess
import sys

from support import ROOT

# Installers need the user's own index and proxy settings, which the `home` fixture would hide.
INSTALLER_ENV = {name: value for name, value in os.environ.items() if not name.startswith(("FONN_", "VIRTUAL_ENV"))}


def run(*argv, stdin="", **options):
    result = subprocess.run(list(map(str, argv)), input=stdin, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def repository(folder):
    """A new git repository of the files that git would commit here, without the tests."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file() and not name.startswith("tests/"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    commit(folder)
    return folder


def commit(folder):
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=fonn", "-c", "user.email=fonn@example.com", "commit", "-m", "fonn", cwd=folder)


def pip(*arguments, python=sys.executable):
    run(python, "-m", "pip", *arguments, env=INSTALLER_ENV)


def with_pip(source, folder, python=sys.executable):
    run(python, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", source, env=INSTALLER_ENV, cwd=folder)
    return folder / "bin" / "fonn"
