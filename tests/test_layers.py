"""Imports run one way, between rooms and between modules."""

import ast
import tomllib
from graphlib import TopologicalSorter

import pytest
from support import ROOT

# A room may import those in later layers, and itself.
LAYERS = (
    {"__main__"},
    {"hook_entry", "watch_entry"},
    {"commands"},
    {"ui"},
    {"reports"},
    {"hosts"},
    {"install", "run", "library", "watch"},
    {"engine"},
    {"settings"},
    {"shell", "errorlog", "shortcut"},
    {"paths"},
    {"adapters", "store"},
    {"system"},
    {"limits", "nested"},
)
DEPTH = {room: depth for depth, layer in enumerate(LAYERS) for room in layer}


def modules():
    for folder, package in (("fonn", "fonn"), ("adapters", "fonn.adapters"), ("store", "fonn.store")):
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = path.relative_to(ROOT / folder).with_suffix("").parts
            if "assets" not in parts:
                yield ".".join((package, *parts)).removesuffix(".__init__"), path


MODULES = dict(modules())


def imports_of(module):
    """Late imports and those for type checking count too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                found.add(inner if inner in MODULES else node.module)
    return found & MODULES.keys() - {"fonn"}


def room_of(module):
    return module.split(".")[1]


@pytest.mark.parametrize("module", sorted(MODULES.keys() - {"fonn"}))
def test_a_module_imports_only_rooms_below_its_own(module):
    room = room_of(module)
    others = {room_of(name) for name in imports_of(module)} - {room}
    assert [other for other in others if DEPTH[other] <= DEPTH[room]] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module) for module in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert listed == sorted(module for module, path in MODULES.items() if path.name == "__init__.py")
