"""The archive, for the page. A look at an original is not a fetch."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from fonn.engine import archiving, forgetting, left_alone
from fonn.reports import explanation, period
from fonn.reports.search import Hit, search
from fonn.reports.stats import Stats, saved_by
from fonn.reports.stats_left_alone import left_alone_since
from fonn.settings.loading import load_settings
from fonn.store.archive import Archive, Entry, RemovedError, UnknownIdError
from fonn.store.record import is_note, tidy_id
from fonn.ui import notes, piped_commands
from fonn.ui.forms import Form

PAGE = 25
# Every time zone's midnight falls on a quarter of an hour, so the browser can sum these into its own days.
_QUARTER_HOUR = 900


def state(query: Form) -> object:
    """Cheap enough to ask for all the time.

    `stamp` changes with the archive, and `counts` with what was left alone. `gone` says why `id` is not archived.
    """
    archive = archiving.opened()
    return {
        "stamp": f"{archive.count()} {_stamp_of(archive.path)}",
        "counts": " ".join(_stamp_of(path) for _, path in left_alone.day_files()),
        "gone": _why_gone(archive, tidy_id(query.text("id"))),
    }


def stats() -> object:
    entries = list(archiving.opened().entries())
    return Stats(entries, left_alone_since(0)).as_json() | {"timeline": _timeline(entries)}


def outputs(query: Form) -> object:
    """A page, or more: all down to the time `past`, so that new outputs push none out. `older` adds a page to those."""
    archive = archiving.opened()
    past, adds_a_page = query.time("past"), bool(query.text("older"))
    listed: list[Hit] = []
    room, more = PAGE, False
    for hit in _hits(archive, query):
        was_listed = past is not None and hit.entry.created >= past
        if room <= 0 and not was_listed:
            more = True
            break
        if not (was_listed and adds_a_page):
            room -= 1
        listed.append(hit)
    advice = None if archive.count() else period.EMPTY_ARCHIVE
    return {"outputs": [hit.as_json() for hit in listed], "more": more, "advice": advice}


def matches(query: Form) -> object:
    """All that a search finds. Removal takes these ids, so it never takes an output that came after the question."""
    text = query.text("search").strip()
    entries = [hit.entry for hit in search(archiving.opened(), text)] if text else []
    return {"outputs": [{"id": entry.id, "command": entry.command, "created": entry.created} for entry in entries]}


def output(output_id: str) -> object:
    record = archiving.find(archiving.opened(), output_id)
    about: dict[str, object] = {"created": record.created, "folder": record.folder, "whole": record.whole}
    if is_note(record.adapters):
        about["markers"] = notes.markers(record.original, record.proposed)
        about["unpiped"] = piped_commands.fields_for(record)
    return explanation.of_record(record, load_settings()).as_json() | about


def forget(form: Form) -> object:
    ids, archive = map(tidy_id, form.texts("ids")), archiving.opened()
    return {"removed": forgetting.forget(archive, ids), "warnings": forgetting.warnings(archive)}


def _hits(archive: Archive, query: Form) -> Iterator[Hit]:
    text = query.text("search").strip()
    return search(archive, text) if text else map(Hit, archive.entries())


def _stamp_of(path: str) -> str:
    with suppress(OSError):
        status = os.stat(path)
        return f"{status.st_mtime_ns}:{status.st_size}"
    return "-"


def _why_gone(archive: Archive, output_id: str) -> str | None:
    if not output_id:
        return None
    # `find` looks in the spool too, but unpacks the texts.
    with suppress(UnknownIdError, RemovedError):
        archive.entry(output_id)
        return None
    try:
        archiving.find(archive, output_id)
    except (UnknownIdError, RemovedError) as error:
        return str(error)
    return None


def _timeline(entries: Iterable[Entry]) -> list[dict[str, object]]:
    saved: Counter[tuple[int, str]] = Counter()
    for entry in entries:
        if is_note(entry.adapters):
            continue
        start = int(entry.created) // _QUARTER_HOUR * _QUARTER_HOUR
        saved[start, "filtered" if entry.mode == "filter" else "observed"] += saved_by(entry)
    return [{"time": start, "series": series, "saved_characters": size} for (start, series), size in saved.items()]
