"""The last archived run of the same run command in the same folder, and a run's groups as compared with it."""

from __future__ import annotations

import shlex
from functools import cache

from fonn import paths
from fonn.engine.observation import Observation
from fonn.engine.reduction import Reduction
from fonn.settings import Settings
from fonn.shell.intent import read_intent
from fonn.shell.run_key import run_key
from fonn.store import recent
from fonn.store.record import ArchiveError, Record, is_note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.groups.census import Census

# The earlier output is read again, which must not use up the hook's time.
_LONGEST = 1_000_000


def last_run(observation: Observation, before: float, is_a_copy: bool = False) -> Record | None:
    """An output that went through a pipe or was cut off does not count, since it cannot tell what was not there."""
    key = run_key(observation.command, observation.shell, observation.folder)
    if key is None or not key.is_whole(is_a_copy):
        return None

    # An agent runs the same few commands again and again.
    key_of = cache(run_key)

    def matches(record: Record) -> bool:
        is_unfinished = record.exit_code is None and observation.exit_code is not None
        if is_unfinished or not record.whole:
            return False
        other = key_of(record.command, observation.shell, record.folder)
        return other is not None and other.is_same_run(key) and other.is_whole(is_note(record.adapters))

    try:
        record = recent.latest(paths.archive_file(), before, matches, _LONGEST)
    except ArchiveError:
        return None
    if record and is_note(record.adapters):
        record.command = shlex.join(key.words)
    return record


def census_since(reduction: Reduction, earlier: Record | None, settings: Settings) -> Census:
    from fonn.engine.groups import news
    from fonn.engine.groups.census import Census

    census = Census(reduction)
    if earlier and census.failing:
        observation = Observation(earlier.original, command=earlier.command)
        before = Census(Reduction(observation, read_intent(earlier.command), settings))
        news.compare(census, before, earlier.id)
    return census
