"""A failed call of Claude Code's Bash tool: its whole output, and Claude Code's own words around it.

Claude Code takes the output's first 30,000 bytes without saying so, and puts the exit code and its notes around them.
If that is over 10,000 characters, it takes out the middle.
"""

from __future__ import annotations

import re

from fonn.engine.observation import Observation
from fonn.engine.render import size, size_in_bytes
from fonn.hosts.claude import bash, copies
from fonn.nested import Json, text_at
from fonn.settings import Settings
from fonn.store.record import to_text
from fonn.system import launcher

_SHOWN = 10_000
# Only a copy tells Claude Code's other notes from the output, and none is made on a full disk.
_DISK_NOTES = r"(?:(?:Disk full|Disk quota used up|Nearly out of inodes): .*Claude Code's temporary directory.*\n)*"
_HEADING = rf"Exit code (\d{{1,3}})\n(?!Command timed out|\[Request interrupted){_DISK_NOTES}"
_MIDDLE_CUT = r"\n\n\.\.\. \[(\d+) characters truncated\] \.\.\.\n\n"
# Settings can widen the 30,000 bytes to 150,000.
_COMPARED_BYTES = 200_000
_ANCHOR = 500


class Failure:
    def __init__(self, payload: Json, exit_code: int, heading: str) -> None:
        self.payload = payload
        self.exit_code = exit_code
        self.error = text_at(payload, "error")
        self.before, self.output, self.after = heading, self.error[len(heading) :], ""
        self.is_whole = not _middle_cut(self.error) and size_in_bytes(self.output) < bash.SHOWN - 100
        self.has_more = False
        """Whether the output holds what Claude Code cut, which no other hook has seen."""
        self.room = _SHOWN

    def take_copy(self) -> None:
        candidates = copies.of_call(
            text_at(self.payload, "tool_input", "command"), self.exit_code, self.payload.get("duration_ms")
        )
        fitting = [(copy, place) for copy in candidates if (place := _place(copy.output, self.error))]
        if not fitting:
            return
        copy, place = fitting[0]
        if any(other.output != copy.output for other, _ in fitting):
            # The twin's hook must not be left with one copy, which it would take for its own.
            for other, _ in fitting:
                other.remove()
            return
        copy.remove()
        self.before, self.output, self.after = place.before, to_text(copy.output), place.after
        self.is_whole, self.has_more = True, place.is_cut
        if place.is_cut and not _middle_cut(self.error):
            self.room = min(_SHOWN, size_in_bytes(self.error) // 100 * 100)

    def to_replace(self, failure_budget: int) -> Observation | None:
        """For the module. Claude Code cuts its answer as it does any error."""
        if not self.is_whole:
            return None
        observation = self._observation()
        notes = size(self.before + self.after)
        observation.native_size = size(self.error) - notes
        observation.budget = min(failure_budget, self.room) - notes
        return observation

    def room_after(self) -> int:
        return self.room - size(self.error) - 1

    def replaced(self, shorter: str) -> str:
        return self.before + shorter.removesuffix("\n") + self.after

    def to_add(self, settings: Settings) -> str:
        """For settings hooks, which cannot replace an error: a note of what Claude Code has cut."""
        from fonn.engine.note import noted

        lead = "Claude Code cut the output of that failed command"
        addition = noted(self._observation(), self.error, lead, settings, launcher.show_command())
        return addition if settings.mode == "filter" else ""

    def _observation(self) -> Observation:
        observation = bash.observation_of(self.payload, self.output)
        observation.exit_code = self.exit_code
        return observation


def finished_failure(payload: Json) -> Failure | None:
    """None if the call was refused, interrupted or killed at its timeout."""
    heading = re.match(_HEADING, text_at(payload, "error"))
    if not heading or payload.get("is_interrupt"):
        return None
    failure = Failure(payload, int(heading[1]), heading[0])
    failure.take_copy()
    return failure


class _Place:
    """Where an output stands in an error."""

    def __init__(self, before: str, after: str, is_cut: bool) -> None:
        self.before = before
        self.after = after
        self.is_cut = is_cut


def _middle_cut(error: str) -> re.Match[str] | None:
    """An output may quote such a cut, anywhere but where Claude Code makes its own."""
    cuts = re.finditer(_MIDDLE_CUT, error)
    return next((cut for cut in cuts if abs(size(error[: cut.start()]) - _SHOWN // 2) <= 1), None)


def _place(output: bytes, error: str) -> _Place | None:
    """None if the error was not made from this output."""
    text = output[:_COMPARED_BYTES].decode("utf-8", "replace")
    start = error.find(text[:_ANCHOR], error.index("\n") + 1)
    if start < 0:
        return None
    shown, rest, cut = error[start:], text, _middle_cut(error)
    if cut:
        # Either edge of the cut may hold half of a character.
        if not text.startswith(error[start : cut.start() - 1]):
            return None
        shown = error[cut.end() + 1 :]
        skipped = size(error[start : cut.start()]) + int(cut[1]) + size(error[cut.end() : cut.end() + 1])
        rest = text.encode("utf-16-le")[2 * skipped :].decode("utf-16-le", "replace")
    same = next((at for at, character in enumerate(shown) if character != rest[at : at + 1]), len(shown))
    after = shown[same:].lstrip("\ufffd")
    if after and not after.startswith("\n"):
        # A note starts on a new line, and its first letters may be those with which the output goes on.
        same = max(shown.rfind("\n", 0, same), 0)
        after = shown[same:]
    if same < len(after):
        return None
    return _Place(error[:start], after, is_cut=bool(cut or rest[same:].strip()))
