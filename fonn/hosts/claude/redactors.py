"""The hooks and plugins of Claude Code whose redaction of an output fonn could undo.

A result passes the modules at `tool.run`, then the PostToolUse hooks, and then the modules at later events. So:

- The PostToolUse hooks get what fonn's module answers, and the output of `show`, unless they are limited to some calls.
- Beside fonn's settings hooks they get the original, and the last reply wins.
- They get no failure, so they are passed by where fonn brings back a part of one that Claude Code cut.
- A module that comes before fonn's turn has seen the result, but not the file or copy that holds the rest of it.
- A module above fonn's at `tool.run` gets a shortened failure as a refusal, which it may not look at.

A PreToolUse hook may pipe a command through a redactor, and of two rewrites only one is used.

A module that redacts only successes, and does not name `classic.PostToolUse`, cannot be told from a harmless one.
"""

from __future__ import annotations

import mmap
import os
import re
from collections.abc import Iterator

from fonn.hosts.claude import running, served
from fonn.hosts.claude.configuration import Configuration
from fonn.hosts.shared import other_hooks
from fonn.hosts.shared.agent_files import changed_at, files_in, text_of
from fonn.hosts.shared.other_hooks import OtherHook, listed
from fonn.nested import Json, at, text_at
from fonn.system import files

_OUR_PLUGIN = "fonn"
# These kinds of hook give a verdict, and no output.
_VERDICTS = ("prompt", "agent")
# Claude Code runs a hook with `if` for any command that it cannot take apart.
_INTRICATE = r"[$`(){}]|<<|\b(?:do|then|esac)\b"
_LOADED_SKILL = rb'Base directory for this skill: ((?:[^"\\\n]|\\\\)+)'


class _Hook:
    """A hook that is not fonn's."""

    def __init__(self, fields: object, matcher: str, place: str, owner: str) -> None:
        """`owner` is `skill` or `agent` for a hook that runs only while that is in use."""
        self.fields = fields
        self.place = place
        self.owner = owner
        self.matcher = re.sub(r"\s*[,|]\s*", "|", matcher) if re.fullmatch(r"[\w\s,|-]+", matcher) else matcher
        self.rule = text_at(fields, "if").strip()

    def gets(self, tool: str) -> bool:
        named = self.rule.partition("(")[0]
        is_named = not named or tool.startswith(named.rstrip("*"))
        return is_named and other_hooks.matches(self.matcher, tool)

    def may_get(self, command: str) -> bool:
        first_word = re.split(r"[\s*:)]", self.rule.partition("(")[2].lstrip(), maxsplit=1)[0]
        unquoted = re.sub(r"""["'\\]""", "", command).lower()
        return re.sub(r"""["'\\]""", "", first_word).lower() in unquoted or bool(re.search(_INTRICATE, command))

    def gets_show(self) -> bool:
        return self.gets("Bash") and self.rule in ("", "Bash", "Bash(*)") and not self.owner


class Redactors:
    def __init__(self, project: str, payload: Json | None = None, event: str = "PostToolUse") -> None:
        self._event = event
        self._hooks: list[_Hook] = []
        self._modules: list[OtherHook] = []
        configuration = Configuration(project)
        for place, data in configuration.settings.items():
            self._add(data.get("hooks"), place)
        # The module's reading of all settings, some of which are in no file.
        self._add(at(payload, "fonn_hooks"), "")
        for agent in configuration.defined_agents():
            self._add(at(agent, "hooks"), "--agents", "agent")
        roots = [*configuration.scopes, *configuration.added_scopes()]
        for plugin in configuration.plugins():
            if plugin.name == _OUR_PLUGIN:
                continue
            roots.append(plugin.root)
            for file in plugin.hook_files:
                self._add(at(file, "hooks"), plugin.root)
            if plugin.modules:
                self._modules.append(other_hooks.plugin(plugin.name, plugin.root))
            # There a module gets what a settings hook gets, and so no failure.
            if any(re.search(rf"classic\.{event}\b", text_of(path)) for path in plugin.modules):
                self._hooks.append(_Hook({"command": self._modules[-1].name}, "", plugin.root, ""))
        documents = {path: owner for root in roots for owner, path in _documents(root)}
        for path, owner in (dict.fromkeys(_loaded_skills(payload), "skill") | documents).items():
            self._add(_front_matter_hooks(path, event), path, owner)

    def of_call(self, payload: Json, has_failed: bool, has_more: bool) -> Iterator[OtherHook]:
        """`has_more` says that fonn reads a part of the output that is not in the payload."""
        tool, command = text_at(payload, "tool_name"), text_at(payload, "tool_input", "command")
        in_agent = bool(payload.get("agent_id") or payload.get("agent_type"))
        for hook in self._hooks:
            is_passed_by = has_more if has_failed else not (running.is_from_module(payload) and hook.gets_show())
            is_live = in_agent or hook.owner != "agent"
            if is_passed_by and is_live and hook.gets(tool) and (not command or hook.may_get(command)):
                yield other_hooks.hook(hook.fields, hook.place)
        if has_more and "fonn_beneath" not in payload:
            yield from self._modules
        above = listed(payload.get("fonn_above")) if has_failed else []
        beneath = listed(payload.get("fonn_beneath")) if has_more else []
        yield from (other_hooks.plugin(str(name)) for name in [*above, *beneath] if name != _OUR_PLUGIN)

    def of_rewrite(self, command: str = "") -> Iterator[OtherHook]:
        for hook in self._hooks:
            if hook.gets("Bash") and (not command or hook.may_get(command)):
                yield other_hooks.hook(hook.fields, hook.place, "the commands that --rewrite would pipe")

    def of_any_call(self, under_module: bool, with_mcp: bool) -> Iterator[OtherHook]:
        for hook in self._hooks:
            if hook.gets("Bash") or hook.gets("PowerShell"):
                only_for = _limit_of(hook, under_module)
            elif with_mcp and "mcp" in hook.matcher:
                only_for = f"the results of {hook.matcher}"
            else:
                continue
            yield other_hooks.hook(hook.fields, hook.place, only_for)
        only_for = "outputs that Claude Code cuts"
        if under_module:
            only_for = f"failures or {only_for}, if that plugin hooks `tool.run`"
        yield from (OtherHook(module.name, module.place, only_for) for module in self._modules)

    def _add(self, by_event: object, place: str, owner: str = "") -> None:
        for group in listed(at(by_event, self._event)):
            for fields in listed(at(group, "hooks")):
                can_replace = text_at(fields, "type") not in _VERDICTS and at(fields, "async") is not True
                if can_replace and not other_hooks.runs_fonn(fields):
                    self._hooks.append(_Hook(fields, text_at(group, "matcher"), place, owner))


def has_installed_hooks(project: str, payload: Json) -> bool:
    """Whether the settings hold a hook of fonn's for this call, as well as the plugin."""
    event, tool = text_at(payload, "hook_event_name"), text_at(payload, "tool_name")
    # A file that was there at the start, and whose hook did not run then, is one that this session does not read.
    since = served.without_install_at(text_at(payload, "session_id"))
    read = (data for place, data in Configuration(project).settings.items() if changed_at(place) >= since)
    groups = (group for data in read for group in listed(at(data, "hooks", event)))
    matching = (group for group in groups if other_hooks.matches(text_at(group, "matcher"), tool))
    return any(other_hooks.runs_fonn(fields) for group in matching for fields in listed(at(group, "hooks")))


def _limit_of(hook: _Hook, under_module: bool) -> str:
    if hook.owner == "agent":
        return "the calls of subagents"
    if hook.gets_show():
        return "failures that Claude Code cuts" if under_module else ""
    if hook.rule:
        return f"the calls that may match {hook.rule}"
    return "" if hook.gets("Bash") else "the calls of PowerShell"


def _documents(root: str) -> Iterator[tuple[str, str]]:
    """The skills, commands and agents there, whose front matter can hold hooks."""
    yield from (("skill", os.path.join(skill, "SKILL.md")) for skill in files_in(os.path.join(root, "skills"), ""))
    for owner, name in (("skill", "commands"), ("agent", "agents")):
        seen = set()
        for folder, inner, names in os.walk(os.path.join(root, name), followlinks=True):
            seen.add(os.path.realpath(folder))
            inner[:] = [name for name in inner if os.path.realpath(os.path.join(folder, name)) not in seen]
            yield from ((owner, os.path.join(folder, name)) for name in names if name.endswith(".md"))


def _loaded_skills(payload: Json | None) -> Iterator[str]:
    """A session finds skills as it goes, as in the subfolders that it reads. Only its transcripts name them all."""
    session = text_at(payload, "transcript_path").removesuffix(".jsonl")
    for transcript in (session, os.path.join(session, "subagents", f"agent-{text_at(payload, 'agent_id')}")):
        try:
            with files.open_regular(f"{transcript}.jsonl") as file:
                folders = set(re.findall(_LOADED_SKILL, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))
        except (OSError, ValueError):
            continue
        yield from (os.path.join(os.fsdecode(folder.replace(b"\\\\", b"\\")), "SKILL.md") for folder in sorted(folders))


def _front_matter_hooks(path: str, event: str) -> object:
    text = text_of(path).lstrip()
    front_matter = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    if event not in front_matter:
        return None
    from fonn.install import yaml_format

    try:
        return at(yaml_format.parse(front_matter), "hooks")
    except ValueError:
        # Claude Code reads more than strict YAML. Such a hook goes by its file's name.
        return {event: [{"hooks": [{"command": path}]}]} if "\nhooks:" in front_matter else None
