"""Telling the project's Python files from installed ones."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

_PYTHON = r"/lib(?:64)?/(?:python|pypy)\d[\d.]{0,8}t?/"
# On Windows the library is `Lib`, in the folder of the interpreter or of a conda environment.
_WINDOWS_PYTHON = (
    r"/(?:c?[Pp]ython-?\d[^/]*+|Python|\w*conda\d?|envs/[^/]++|(?:Python|versions)/[\d.]++(?:/x64)?)/[Ll]ib/"
)
_VERSION = re.compile(r"-\d.*")
# The traceback may come from an older or a newer Python than this one.
_IN_OTHER_VERSIONS = ("annotationlib", "asyncore", "compression", "distutils", "imp", "lib2to3")
_STANDARD = "standard library"


def _package(path: str) -> str:
    """The installed package that a file is part of, or nothing. An installed test is still the project's."""
    path = path.replace("\\", "/")
    if path.rpartition("/")[2].startswith("test_"):
        return ""
    _, installed, inside = f"/{path}".replace("/dist-packages/", "/site-packages/").rpartition("/site-packages/")
    if installed:
        return inside.partition("/")[0]
    if "/lib" not in path.lower():
        return _STANDARD if path.startswith("<frozen ") else ""
    has_drive = path[1:2] == ":" or "AppData/" in path
    home = re.search(_PYTHON, path) or (re.search(_WINDOWS_PYTHON, path) if has_drive else None)
    # A project may have a folder of that name, too.
    module = path[home.end() :].partition("/")[0].removesuffix(".py") if home else ""
    is_standard = module in sys.stdlib_module_names or module in _IN_OTHER_VERSIONS
    return _STANDARD if is_standard else ""


def is_library(path: str) -> bool:
    return bool(_package(path))


def _folders(path: str) -> set[str]:
    """The folders above a project's file or above its installed packages, spelt as packages are."""
    above = path.replace("\\", "/").partition("-packages/")[0].lower()
    return {_VERSION.sub("", folder).replace("-", "_") for folder in above.split("/")[:-1]}


def foldable(paths: Sequence[str], root: str = "") -> list[bool]:
    """Which of a traceback's frames are a library's, but for the one that called into the library that raised.

    When two packages do not fit together, that frame names the one to upgrade. A package that is named as the
    project's folder is, or its `root`, is the project itself, as tox and `pip install .` install it. So may be a
    file that is named as one of the project's own in this traceback.
    A project that was installed under another name, without `-e`, cannot be told from a library.
    """
    packages = [_package(path) for path in paths]
    homes = (path for path, package in zip(paths, packages, strict=True) if package != _STANDARD)
    own = {folder for home in {f"{root}/", *homes} for folder in _folders(home)}
    files = [path.replace("\\", "/").rpartition("/")[2] for path in paths]
    own_files = {file for file, package in zip(files, packages, strict=True) if not (package or file.startswith("__"))}
    flags = [
        bool(package) and package.lower() not in own and file not in own_files
        for package, file in zip(packages, files, strict=True)
    ]
    if flags[-1]:
        callers = (index for index in reversed(range(len(paths))) if packages[index] not in (packages[-1], _STANDARD))
        flags[next(callers, len(flags) - 1)] = False
    return flags
