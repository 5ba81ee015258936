"""How far the reads at either end of an output can reach, by what the command says of them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.engine import patches
from fonn.shell.intent import Intent
from fonn.shell.sources import Source
from fonn.shell.traits import Asks, Prints

_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "fatal")
_NUMBERED = re.compile(r" *\d+[\t:]|\s*$|(?:.{0,400}?[:-])?\d+[:-]|--$|Binary file ")
# On a terminal, ripgrep puts the file above its hits.
_UNDER_A_HEADING = re.compile(r"\d+[:-]")
_PROGRAM = re.compile(r"(?:/[\w/]*/)?([\w.-]+):[ \d]")


class Extents:
    def __init__(self, intent: Intent, original: Lines) -> None:
        self._lines = lines = [patches.without_colour(line) for line in original]
        self._names = {source.name for source in intent.sources if source.prints != Prints.RUN}
        self._names.update(intent.silent_programs, _SHELLS)
        self.has_complaints = any(map(self._is_complaint, lines))
        """Whether the shell or a program that is no run has complained, so that part of the chain may not have run."""
        has_patches = any(source.asks == Asks.PATCH for source in intent.sources)
        self._patches = patches.find(lines) if has_patches else []

    def end_of(self, sources: Sequence[Source], section: range) -> int | None:
        """The line by which these sources, which start the section, have surely ended."""
        taken = self._most_lines(sources, section)
        return None if taken is None else section.start + taken

    def start_of(self, sources: Sequence[Source], section: range) -> int | None:
        """The line before which these sources, which end the section, have surely not begun."""
        taken = self._most_lines(sources[::-1], section[::-1])
        return None if taken is None else section.stop - taken

    def _most_lines(self, sources: Sequence[Source], order: range) -> int | None:
        """How many lines they can take, counted from the edge of the section at which `order` starts."""
        taken = 0
        has_lost_count = False
        for source in sources:
            if source.asks == Asks.PATCH:
                taken = max(taken, self._past_patches(order))
            elif source.prints not in (Prints.VIEW, Prints.RUN) and source.most_lines is None:
                # No adapter takes these lines for a tool's, but they push the next source to an unknown line.
                has_lost_count = True
            elif has_lost_count or source.leaks_errors:
                return None
            elif source.is_numbered:
                taken = self._past_numbered_lines(order, taken)
            elif source.most_lines is not None:
                taken += source.most_lines
            else:
                return None
        if any(source.most_lines is not None for source in sources):
            taken += sum(1 for index in order if self._is_complaint(self._lines[index]))
        return min(taken, len(order))

    def _past_patches(self, order: range) -> int:
        edges = (line for patch in self._patches for line in (patch.start, patch.stop - 1) if line in order)
        return max((order.index(line) + 1 for line in edges), default=0)

    def _past_numbered_lines(self, order: range, taken: int) -> int:
        while taken < len(order) and self._belongs_to_numbered_lines(order[taken]):
            taken += 1
        return taken

    def _belongs_to_numbered_lines(self, index: int) -> bool:
        line, following = self._lines[index], "".join(self._lines[index + 1 : index + 2])
        is_heading = _UNDER_A_HEADING.match(following)
        return bool(_NUMBERED.match(line) or is_heading) or self._is_complaint(line)

    def _is_complaint(self, line: str) -> bool:
        found = _PROGRAM.match(line)
        return found is not None and found[1] in self._names
