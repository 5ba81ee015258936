"""The plugin's files agree with the package that they start."""

import json
import runpy
import tomllib

from support import ROOT

import fonn
from fonn.hosts import claude_plugin
from fonn.hosts.claude import module_files, running
from fonn.install.own_commands import UNLESS_MODULE
from fonn.system import shells


def read(name):
    return json.loads((ROOT / name).read_text(encoding="utf-8"))


def test_the_plugin_has_the_module_that_the_installer_writes():
    marketplace, manifest = read(".claude-plugin/marketplace.json"), read(".claude-plugin/plugin.json")
    assert f"{manifest['name']}@{marketplace['name']}" == claude_plugin.NAME
    hooks = read(manifest["hooks"])
    (module,) = hooks["modules"]
    installed = module_files.texts(in_project=False)[module_files.MODULE]
    assert (ROOT / manifest["hooks"]).parent.joinpath(module).read_text(encoding="utf-8") == installed
    for event in ("PostToolUse", "PostToolUseFailure"):
        assert hooks["hooks"][event][0]["hooks"][0]["command"].startswith(UNLESS_MODULE[shells.SH])


def test_the_plugin_has_the_packages_version():
    """Claude Code updates a plugin only when this changes."""
    assert read(".claude-plugin/plugin.json")["version"] == fonn.__version__


def test_the_build_knows_the_oldest_version_and_every_source_folder():
    script = runpy.run_path(str(ROOT / "plugin" / "environment.py"))
    assert script["OLDEST_CLAUDE_CODE"] == running.OLDEST_VERSION
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = {project["project"]["readme"], *project["project"]["license-files"]}
    assert needed | set(project["tool"]["setuptools"]["package-dir"].values()) < set(script["_SOURCES"])
