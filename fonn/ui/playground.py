"""The playground's samples and dry runs. Nothing is stored."""

from __future__ import annotations

import tomllib
from importlib import resources

from fonn import __version__, limits, paths, settings
from fonn.engine.observation import Observation
from fonn.reports import explanation
from fonn.settings.loading import load_settings
from fonn.store.record import to_text
from fonn.ui import pipes
from fonn.ui.forms import Form

_SAMPLES = resources.files("fonn") / "samples"
_SHOW = "fonn show"


def samples() -> dict[str, dict[str, object]]:
    return tomllib.loads((_SAMPLES / "index.toml").read_text(encoding="utf-8"))


def sample(name: str) -> object:
    return {"text": to_text((_SAMPLES / f"{samples()[name].get('file', name)}.txt").read_bytes())}


def start() -> object:
    try:
        in_force = load_settings()
    except settings.SettingsError:
        # The page must load to show the error, which its first run reports.
        in_force = settings.Settings()
    return {
        "version": __version__,
        "level": in_force.level,
        "reads": in_force.reads,
        "max_input": limits.MAX_INPUT,
        "samples": [{"name": name, **about} for name, about in samples().items()],
    }


def tried(form: Form) -> object:
    """As a hook would decide in `folder`, or else where `fonn ui` was started."""
    text, budget = form.text("text"), form.number("budget", limits.MIN_BUDGET, limits.MAX_INPUT)
    command = form.text("command")
    observation = Observation(
        text,
        command=command,
        exit_code=form.number("exit_code", -(2**31), 2**32),
        folder=form.text("folder") or paths.working_folder(),
        native_size=min(len(text), budget or len(text)),
        budget=budget,
        identical_only=command.startswith("mcp__"),
    )
    in_force = load_settings(mode=form.choice("mode", settings.MODES), level=form.choice("level", settings.LEVELS))
    if reads := form.choice("reads", ("exact", "compact")):
        in_force = in_force.replace(reads=reads)
    if tail := form.number("tail", 1, limits.MAX_LINES):
        return pipes.tried(observation, tail, in_force, _SHOW)
    return explanation.of_trial(observation, in_force, _SHOW).as_json()
