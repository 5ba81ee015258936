"""Whether a command's piped runs would be watched, in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from fonn import hosts
from fonn.engine.observation import Observation
from fonn.hosts.shared.other_hooks import not_harmless
from fonn.install import files
from fonn.install.plan import Entries, InstallError, OwnFile, Setup
from fonn.settings import Settings
from fonn.shell.piped import Watch, plan_watch
from fonn.watch import arming

_WATCHING_HOSTS = ("claude", "opencode", "pi")


def is_watched(observation: Observation, settings: Settings) -> bool:
    return "|" in observation.command and bool(_plan(observation, settings).runs)


def verdict(observation: Observation, settings: Settings) -> str:
    """Only the observation's command, shell, folder and agent count. Without an agent, any that can watch will do."""
    watch = _plan(observation, settings)
    if not watch.runs:
        return f"Not watched. {watch.why_not}"
    names = ", ".join(dict.fromkeys(f"`{run.name}`" for run in watch.runs))
    where = "" if observation.agent in hosts.NAMES else " on Claude Code, OpenCode and pi"
    if settings.mode == "observe":
        return f"Watched{where}: {names}. In observe mode a failing run's note is only recorded."
    sentences = [f"Watched{where}: {names}. A run that fails gets a note after the pipe's text."]
    if hiding := ", ".join(dict.fromkeys(f"`{run.name}`" for run in watch.runs if run.may_hide)):
        sentences.append(f"For {hiding} it gives only the status, since a filter may be there to hide something.")
    agents = [observation.agent] if observation.agent in hosts.NAMES else _WATCHING_HOSTS
    sentences.append("The agent's shell must be bash or zsh.")
    return " ".join([*sentences, *_old_installs(agents, observation.folder, settings), *_redactors(agents, settings)])


def _old_installs(agents: Iterable[str], folder: str, settings: Settings) -> Iterator[str]:
    """A module or plugin is a copy, which an upgrade of fonn does not change."""
    for name in agents:
        host = hosts.load(name)
        for project in (None, *([Path(folder)] if folder else [])):
            if any(map(_is_outdated, host.plan(host.as_installed(Setup(settings, project))).edits)):
                command = f"fonn install {name}{' --project' if project else ''}"
                yield f"On {host.title} there may be no note until you run `{command}` again: it is out of date."
                break


def _is_outdated(edit: Entries | OwnFile) -> bool:
    if not isinstance(edit, OwnFile) or edit.text is None:
        return False
    try:
        return files.read(edit.path).text not in (None, edit.text)
    except InstallError:
        return False


def _redactors(agents: Iterable[str], settings: Settings) -> Iterator[str]:
    """Only the running agent knows for certain which hooks get a call, and in what order."""
    for host in map(hosts.load, agents):
        others = not_harmless(host.other_hooks(Setup(settings)), settings)
        if names := ", ".join(f"`{other.name}`" for other in others):
            yield f"On {host.title} there may be no note, since fonn could undo a redaction by {names}."


def _plan(observation: Observation, settings: Settings) -> Watch:
    if observation.agent in hosts.NAMES and observation.agent not in _WATCHING_HOSTS:
        title = hosts.load(observation.agent).title
        return Watch(why_not=f"{title} offers no way to prepare one call's shell without changing the command.")
    if observation.shell != "posix":
        return plan_watch(observation.command, observation.shell)
    return arming.plan(observation.command, observation.folder, settings)
