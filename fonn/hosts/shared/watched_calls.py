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
    """The variables for the call's shell, its name, and the file that is there afterwards if it has left any."""
    folder, name = copies.own_folder(), os.urandom(8).hex()
    copies.remove_older(folder)
    watch = arming.plan(call.command, call.folder, settings)
    script = arming.script(watch, folder, name)
    if script and call.stand_back:
        from fonn.hosts.shared import stood_back

        stood_back.note(call.agent, call.stand_back)
        return None
    variables = script and shell_start.variables(shell, call.command, script, inherited)
    first = os.path.join(folder, f"{name}.{copies.ROLL if watch.may_repeat else 1}")
    return {"variables": variables, "name": name, "copy": first} if variables else None


class FailedCall:
    """A watched call in which a run may have failed. What the runs left is removed at once."""

    def __init__(self, name: str, call: Observation, settings: Settings) -> None:
        self._runs = copies.take(copies.own_folder(), name)
        self._call = call
        self._settings = settings
        self._note: str | None = None if self._runs else ""

    def note(self, seen: str) -> str:
        """It is made and archived once, for the first text that is given."""
        if self._note is None:
            from fonn.watch.notes import note_for

            self._call.text = seen
            self._note = note_for(self._runs, self._call, self._settings)
        return self._note

    def keeps_exact(self, seen: str, is_cut: bool) -> bool:
        if not self._runs:
            return False
        from fonn.watch.notes import stays_exact

        return stays_exact(is_cut, lambda: self.note(seen))

    def with_note(self, text: str) -> str:
        if not (note := self.note(text)):
            return text
        from fonn.watch.notes import after

        return after(text, note)
