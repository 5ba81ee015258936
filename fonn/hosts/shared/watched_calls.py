"""Watching piped runs through one call's environment. assets/watch_calls.js is the half inside the agent."""

from __future__ import annotations

import os
from collections.abc import Mapping

from fonn.engine.observation import Observation
from fonn.hosts.shared import shell_start
from fonn.nested import Json
from fonn.settings import Settings
from fonn.watch import arming, copies


def prepared(call: Observation, shell: str, inherited: Mapping[str, str], settings: Settings) -> Json | None:
    """The variables for the call's shell, its name, and the file that is there afterwards if a run has failed."""
    folder, name = copies.own_folder(), os.urandom(8).hex()
    copies.remove_older(folder)
    if call.stand_back:
        return None
    script = arming.script(arming.plan(call.command, call.folder, settings), folder, name)
    variables = script and shell_start.variables(shell, call.command, script, inherited)
    return {"variables": variables, "name": name, "copy": os.path.join(folder, f"{name}.1")} if variables else None


class FailedCall:
    """A watched call in which a run has failed. What the runs left is removed at once."""

    def __init__(self, name: str, call: Observation, settings: Settings) -> None:
        self._runs = copies.take(copies.own_folder(), name)
        self._call = call
        self._settings = settings

    def with_note(self, text: str) -> str:
        """What the model is about to read, and then the note if there is one."""
        from fonn.watch import notes

        self._call.text = text
        note = notes.note_for(self._runs, self._call, self._settings)
        return notes.after(text, note) if note else text
