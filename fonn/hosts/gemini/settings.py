"""What Gemini CLI's settings, policies and agents mean for the hook."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator

from fonn import paths
from fonn.hosts.shared import agent_files, other_hooks
from fonn.hosts.shared.other_hooks import OtherHook
from fonn.nested import Json, at, text_at

# Gemini cuts any tool's result to this, whatever the settings say.
MAX_RESULT_BYTES = 64 * 1024

_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/GeminiCli", "win32": "C:\\ProgramData\\gemini-cli"}
_SYSTEM = _SYSTEM_FOLDERS.get(sys.platform, "/etc/gemini-cli")
_LISTS_OF_POLICIES = ("policyPaths", "adminPolicyPaths")
_KEYS = ("tools", "hooksConfig", "customIgnoreFilePaths", *_LISTS_OF_POLICIES)
_READ_FILE = {"read_file", "ReadFileTool", "*"}


def load(project: str) -> list[Json]:
    """The settings files that have a key of interest, the one that wins first."""
    return [agent_files.settings_naming(path, *_KEYS) for path in _files(project)]


def hooks_beside_fonn(project: str) -> Iterator[OtherHook]:
    """Each gets the original. Gemini then joins their denials, and takes the last one's call of another tool."""
    disabled = names(load(project), "hooksConfig", "disabled")
    for path in _files(project):
        yield from (other_hooks.hook(fields, path) for fields in _after_shell(path, disabled))
    for extension in agent_files.files_in(os.path.join(paths.gemini_folder(), "extensions")):
        install = agent_files.settings_naming(os.path.join(extension, ".gemini-extension-install.json"), "link")
        if _after_shell(os.path.join(text_at(install, "source") or extension, "hooks", "hooks.json"), disabled):
            yield other_hooks.plugin(os.path.basename(extension))


def _after_shell(path: str, disabled: list[str]) -> list[object]:
    groups = at(agent_files.settings_naming(path, "AfterTool"), "hooks", "AfterTool")
    hooks = (fields for _, fields in other_hooks.in_groups(groups, "run_shell_command"))
    return [fields for fields in hooks if (text_at(fields, "name") or text_at(fields, "command")) not in disabled]


def _files(project: str) -> tuple[str, ...]:
    system = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or os.path.join(_SYSTEM, "settings.json")
    defaults = os.path.join(os.path.dirname(system), "system-defaults.json")
    return (
        system,
        os.path.join(project, ".gemini", "settings.json"),
        os.path.join(paths.gemini_folder(), "settings.json"),
        os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or defaults,
    )


def value(settings: list[Json], *keys: str) -> object:
    return next((found for data in settings if (found := at(data, *keys)) is not None), None)


def names(settings: list[Json], *keys: str) -> list[str]:
    """The items of a list that Gemini joins over all its files."""
    return [name for data in settings for name in _strings(at(data, *keys))]


def output_limit(settings: list[Json], default: int) -> int:
    """The size past which Gemini cuts a shell result."""
    limit = value(settings, "tools", "truncateToolOutputThreshold")
    if not isinstance(limit, int | float):
        return default
    return int(limit) if 0 < limit < MAX_RESULT_BYTES else MAX_RESULT_BYTES


def obstacle_to_reading(settings: list[Json], project: str, file: str) -> str:
    """What may take `read_file` away, or make it refuse or ask about a file such as this, if anything does."""
    core = value(settings, "tools", "core")
    if core is not None and "read_file" not in _strings(core):
        return "tools.core leaves out read_file"
    for key in ("exclude", "confirmationRequired"):
        if any(name.partition("(")[0] in _READ_FILE for name in names(settings, "tools", key)):
            return f"tools.{key} names read_file"
    extensions = agent_files.files_in(os.path.join(paths.gemini_folder(), "extensions"))
    for extension in extensions:
        manifest = agent_files.settings_naming(os.path.join(extension, "gemini-extension.json"), "excludeTools")
        if not _READ_FILE.isdisjoint(_strings(manifest.get("excludeTools"))):
            return f"{extension} excludes read_file"
    folders = (paths.gemini_folder(), os.path.join(project, ".gemini"), _SYSTEM, *extensions)
    policies = [os.path.join(folder, "policies") for folder in folders]
    policies += [os.path.expanduser(path) for key in _LISTS_OF_POLICIES for path in names(settings, key)]
    for path in (path for place in policies for path in agent_files.files_in(place, ".toml") or [place]):
        if _restricts_reading(agent_files.text_of(path), file):
            return f"a rule in {path} may refuse read_file"
    # A subagent's calls look like the main agent's, so one subagent that cannot read is enough.
    for path in (path for folder in folders for path in agent_files.files_in(os.path.join(folder, "agents"), ".md")):
        front_matter = agent_files.text_of(path).partition("\n---")[0]
        if "run_shell_command" in front_matter and "read_file" not in front_matter:
            return f"the agent in {path} has a shell but no read_file"
    return ""


def _restricts_reading(policy: str, file: str) -> bool:
    if not policy:
        return False
    import tomllib

    try:
        rules = tomllib.loads(policy).get("rule")
    except (ValueError, RecursionError):
        return False  # Gemini skips such a file too.
    return isinstance(rules, list) and any(_may_refuse(rule, file) for rule in rules)


def _may_refuse(rule: object, file: str) -> bool:
    about_others = at(rule, "mcpName") or at(rule, "commandPrefix") or at(rule, "commandRegex")
    tools = _strings(at(rule, "toolName") or "*")
    if at(rule, "decision") == "allow" or about_others or _READ_FILE.isdisjoint(tools):
        return False
    import regex

    # Gemini matches against the arguments as JSON with sorted keys, each between two NULs.
    pairs = ('"end_line":99', f'"file_path":{json.dumps(file, ensure_ascii=False)}', '"start_line":1')
    arguments = "{" + ",".join(f"\0{pair}\0" for pair in pairs) + "}"
    try:
        return bool(regex.search(text_at(rule, "argsPattern"), arguments, timeout=1))
    except (regex.error, TimeoutError):
        return True


def _strings(found: object) -> list[str]:
    return [item for item in (found if isinstance(found, list) else [found]) if isinstance(item, str)]
