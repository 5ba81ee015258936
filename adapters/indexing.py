"""Writes `index.json`, from which a hook learns the formats without opening their files.

Run `python -m fonn.adapters.indexing` after adding a format, or after changing its cues or its table.
"""

from __future__ import annotations

import importlib
import json
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

from fonn.adapters.tables import schema

if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry

FOLDER = Path(__file__).parent
INDEX = FOLDER / "index.json"
_NOT_FOR_A_HOOK = ("name", "description", "samples")
# Where two formats claim the same lines, the earlier one wins. Those that are not named here follow, by name.
# The first two fold inside others' failures, and a format whose cues are all in those is not run after them.
_PRECEDENCE = """
    sanitizer valgrind
    pytest unittest django sympy python_traceback python_warnings phpunit pest phpstan mypy ruff pip uv jest vitest
    mocha node_test node rspec tsc cargo go gcc eslint cargo_test go_test ctest apt npm make cmake git maven gradle
    javac kotlinc java_trace dotnet_build dotnet_test dotnet_trace docker_build terraform ansible playwright bun
    deno vite_build webpack next sass biome oxlint prettier istanbul pylint pyright pre_commit coverage access_log
    progress
"""


def table_files() -> dict[str, Path]:
    return {path.stem: path for path in FOLDER.glob("*/*.toml")}


def read_table(path: Path) -> Entry:
    """A built-in table is named by its file."""
    try:
        return schema.checked({"name": path.stem} | tomllib.loads(path.read_text("utf-8")), re.compile, join=True)
    except ValueError as error:
        raise SystemExit(f"{path}: {error}") from None


def index_text() -> str:
    formats: dict[str, Entry] = {}
    for name, path in table_files().items():
        formats[name] = {key: value for key, value in read_table(path).items() if key not in _NOT_FOR_A_HOOK}
    for path in FOLDER.glob("*/*.py"):
        module = f"{path.parent.name}.{path.stem}"
        if path.with_suffix(".toml").exists():
            formats[path.stem]["module"] = module
        elif cues := getattr(importlib.import_module(f"fonn.adapters.{module}"), "CUES", None):
            formats[path.stem] = {"module": module, "cues": cues}
    names = dict.fromkeys([*_PRECEDENCE.split(), *sorted(formats)])
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(formats[name])}' for name in names) + "\n}\n"


if __name__ == "__main__":
    INDEX.write_bytes(index_text().encode())
