"""Writes `index.json`, from which a hook learns the formats without opening their files.

Run `python -m fonn.adapters.indexing` after adding a format, or after changing its cues or its table.
"""

from __future__ import annotations

import importlib
import json
from pathlib import Path

FOLDER = Path(__file__).parent
INDEX = FOLDER / "index.json"
# Where two formats claim the same lines, the earlier one wins. Those that are not named here follow, by name.
_PRECEDENCE = """
    pytest unittest django sympy python_traceback python_warnings phpunit pest phpstan mypy ruff pip uv jest vitest
    mocha node_test node rspec tsc cargo go gcc eslint cargo_test go_test ctest apt npm make cmake git maven gradle
    javac kotlinc java_trace dotnet_build dotnet_test dotnet_trace docker_build terraform ansible playwright bun
    deno vite_build webpack next sass biome oxlint prettier istanbul pylint pyright pre_commit coverage access_log
    progress
"""


def index_text() -> str:
    formats: dict[str, object] = {}
    for path in FOLDER.glob("*/*.py"):
        module = f"{path.parent.name}.{path.stem}"
        if cues := getattr(importlib.import_module(f"fonn.adapters.{module}"), "CUES", None):
            formats[path.stem] = {"module": module, "cues": cues}
    names = dict.fromkeys([*_PRECEDENCE.split(), *sorted(formats)])
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(formats[name])}' for name in names) + "\n}\n"


if __name__ == "__main__":
    INDEX.write_bytes(index_text().encode())
